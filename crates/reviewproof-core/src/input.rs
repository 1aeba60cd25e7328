//! A document in a request: a file, or the content itself.

use std::borrow::Cow;
use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;

use base64::Engine as _;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// A document: a file, or the content itself.
///
/// In a JSON request it is `{"path": …}` for a file, a string or `{"base64": …}` for the content, or
/// any other object or list for that JSON. A string is never taken for a path.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A file.
    Path(PathBuf),
    /// The content.
    Bytes(Vec<u8>),
}

impl Input {
    /// The file at `path`.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::Path(path.into())
    }

    /// The text or bytes `content`.
    pub fn bytes(content: impl Into<Vec<u8>>) -> Self {
        Self::Bytes(content.into())
    }
}

/// A JSON value, written as artifacts are, so it has the digest of the file that it would be.
impl From<serde_json::Value> for Input {
    fn from(value: serde_json::Value) -> Self {
        Self::bytes(format!("{value:#}\n"))
    }
}

/// A flag names a file.
impl FromStr for Input {
    type Err = Infallible;

    fn from_str(path: &str) -> Result<Self, Infallible> {
        Ok(Self::path(path))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Wrapped {
    Path(PathBuf),
    Base64(String),
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(from)?;
        let raw = raw.get();
        if !raw.starts_with(['{', '[']) {
            return serde_json::from_str::<String>(raw).map(Self::bytes).map_err(|_| {
                D::Error::custom("a document is well-formed text, `{\"path\": …}`, `{\"base64\": …}`, an object or a list")
            });
        }
        match serde_json::from_str(raw) {
            Ok(Wrapped::Path(path)) => Ok(Self::Path(path)),
            Ok(Wrapped::Base64(text)) => base64::prelude::BASE64_STANDARD
                .decode(text)
                .map(Self::Bytes)
                .map_err(D::Error::custom),
            Err(_) => Ok(Self::Bytes(indented(raw).unwrap_or_else(|| raw.into()))),
        }
    }
}

/// Rewrites the layout only. A repeated key stays, for the reader to report.
fn indented(json: &str) -> Option<Vec<u8>> {
    // Its reader refuses what is past the limits, and the indentation could be most of it.
    crate::json::require_bounded(json).ok()?;
    let mut out = Vec::with_capacity(2 * json.len());
    serde_transcode::transcode(
        &mut serde_json::Deserializer::from_str(json),
        &mut serde_json::Serializer::pretty(&mut out),
    )
    .ok()?;
    out.push(b'\n');
    Some(out)
}

impl JsonSchema for Input {
    fn schema_name() -> Cow<'static, str> {
        "Input".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A document: `{\"path\": …}` for a file, a string or `{\"base64\": …}` for its content, or any other object or list for that JSON.",
            "type": ["string", "object", "array"],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Input;

    #[test]
    fn each_json_form_has_one_meaning() {
        let cases = [
            (r#"{"path": "a.json"}"#, Input::path("a.json")),
            (r#""a.json""#, Input::bytes("a.json")),
            (r#"{"base64": "/wA="}"#, Input::bytes([0xff, 0])),
            (r#"{"path":"a","line":1}"#, serde_json::json!({"path": "a", "line": 1}).into()),
            (r#"{"a":1,"a":2}"#, Input::bytes("{\n  \"a\": 1,\n  \"a\": 2\n}\n")),
        ];
        for (json, expected) in cases {
            assert_eq!(serde_json::from_str::<Input>(json).unwrap(), expected, "{json}");
        }
        assert!(serde_json::from_str::<Input>("7").is_err());
    }
}
