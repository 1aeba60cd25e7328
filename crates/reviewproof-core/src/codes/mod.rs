//! Every diagnostic code. A code never changes its name or its meaning.

use std::borrow::Cow;
use std::fmt;

use crate::Severity;
use crate::text::quoted;

/// Declares codes: `NAME = "name", Severity;` under the doc comment that `explain` prints.
macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $constant:ident = $name:literal, $severity:ident;)+) => {
        $(
            $(#[doc = $doc])+
            pub const $constant: super::Code = super::Code(&super::Definition {
                name: $name,
                severity: crate::Severity::$severity,
                explanation: concat!($($doc),+),
            });
        )+
        pub(super) const ALL: &[super::Code] = &[$($constant),+];
    };
}

/// Declares the modules that hold codes, each with the heading that the reference gives it.
macro_rules! groups {
    ($($module:ident = $title:literal,)+) => {
        $(mod $module; pub use $module::*;)+
        const GROUPS: &[(&str, &[Code])] = &[$(($title, $module::ALL)),+];
    };
}

groups! {
    call = "Could not check",
    document = "Any document",
    citation = "Citations",
    artifacts = "Review artifacts",
    conformance = "Spec conformance",
    assessment = "Risk assessments",
    derive = "Deriving artifacts, and the gate",
    findings = "Checking findings",
    publish = "Publishing findings",
    issue = "Issue validation",
}

struct Definition {
    name: &'static str,
    severity: Severity,
    explanation: &'static str,
}

/// The stable name of a kind of fault, such as `wrong-type`.
#[derive(Clone, Copy)]
pub struct Code(&'static Definition);

impl Code {
    /// Every code, group by group.
    pub fn all() -> impl Iterator<Item = Self> {
        GROUPS.iter().flat_map(|(_, codes)| codes.iter().copied())
    }

    /// Its name.
    pub const fn as_str(self) -> &'static str {
        self.0.name
    }

    /// Whether it fails a check.
    pub const fn severity(self) -> Severity {
        self.0.severity
    }

    /// What it means and how to mend it.
    pub const fn explanation(self) -> &'static str {
        self.0.explanation.trim_ascii()
    }

    /// The heading that it is listed under.
    pub fn group(self) -> &'static str {
        GROUPS.iter().find(|(_, codes)| codes.contains(&self)).map_or("", |(title, _)| title)
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Code {}

impl PartialEq<&str> for Code {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }
}

impl<'de> serde::Deserialize<'de> for Code {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        let unknown = || serde::de::Error::custom(format!("there is no code {}", quoted(&name)));
        Self::all().find(|code| code.as_str() == name).ok_or_else(unknown)
    }
}

/// A plain string, because later releases add codes.
impl schemars::JsonSchema for Code {
    fn schema_name() -> Cow<'static, str> {
        "Code".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"description": "A stable diagnostic code.", "type": "string"})
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn names_are_unique_and_in_kebab_case() {
        let mut seen = std::collections::HashSet::new();
        for name in Code::all().map(Code::as_str) {
            assert!(seen.insert(name), "{name} is declared twice");
            assert!(name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-')), "{name}");
        }
    }
}
