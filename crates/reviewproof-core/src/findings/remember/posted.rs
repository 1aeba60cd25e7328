//! Earlier comments, and the hidden markers by which they record their findings.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::mark::Mark;
use crate::faults::Faults;
use crate::text::quoted;
use crate::{Diagnostic, Document, Result, codes};

/// A marker is its version and its content between these, which may never change.
const OPENING: &str = "<!-- reviewproof:";
const CLOSING: &str = " -->";
const FINGERPRINT_DIGITS: usize = 16;

/// A forge's id for a comment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum CommentId {
    /// As REST APIs give it.
    Number(u64),
    /// As GraphQL gives it.
    Text(String),
}

/// How to find an earlier comment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CommentLink {
    /// Its id, if it was given with one.
    pub id: Option<CommentId>,
    /// Its page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// A comment or a review that was posted earlier.
#[derive(Default)]
pub(crate) struct Posted {
    pub(crate) link: CommentLink,
    pub(crate) body: String,
    /// The file that it is on.
    pub(crate) path: Option<String>,
    /// The forge says that its lines have changed.
    pub(crate) is_outdated: bool,
    pub(crate) markers: Vec<Marker>,
}

pub(crate) enum Marker {
    /// Only a fingerprint.
    V1(String),
    V2(Mark),
}

/// The hidden comment that has `content`, such as `v2:…`.
pub(crate) fn hidden(content: impl std::fmt::Display) -> String {
    format!("{OPENING}{content}{CLOSING}")
}

/// What follows `kind`, such as `by:`, in the first hidden comment of `text` that starts with it.
pub(crate) fn hidden_after<'a>(kind: &str, text: &'a str) -> Option<&'a str> {
    hidden_in(text).find_map(|it| Some(it.strip_prefix(kind)?.split_once(CLOSING)?.0))
}

pub(crate) fn marker(mark: &Mark) -> String {
    hidden(format_args!("v2:{mark}"))
}

/// `text` with a zero-width space in whatever would pass for a marker.
pub(crate) fn without_markers(text: String) -> String {
    if hidden_in(&text).next().is_none() {
        return text;
    }
    text.replace(OPENING, "<!-- reviewproof\u{200b}:")
}

/// What follows each opening of a hidden comment, up to the next.
fn hidden_in(text: &str) -> impl Iterator<Item = &str> {
    static FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(OPENING));

    let mut starts = FINDER.find_iter(text.as_bytes()).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()? + OPENING.len();
        Some(&text[start..starts.peek().copied().unwrap_or(text.len())])
    })
}

impl Posted {
    pub(crate) fn from_text(body: String) -> Self {
        let markers = hidden_in(&body).filter_map(|rest| match rest.split_at_checked(3)? {
            ("v1:", rest) => Some(Marker::V1(rest.get(..FINGERPRINT_DIGITS)?.to_owned())),
            ("v2:", rest) => Mark::parse(rest.split_once(CLOSING)?.0).map(Marker::V2),
            _ => None,
        });
        Self { markers: markers.collect(), body, ..Self::default() }
    }

    /// A comment of GitHub, GitLab or Gitea. Of its texts only `body` counts: others, such as
    /// `diff_hunk`, are the change's author's.
    pub(crate) fn from_object(body: String, object: &Map<String, Value>) -> Self {
        let text = |value: Option<&Value>| value?.as_str().map(str::to_owned);
        let number = object.get("id").and_then(Value::as_u64).map(CommentId::Number);
        let is_page = |url: &String| !url.contains("/api/") && !url.contains("//api.");
        Self {
            link: CommentLink {
                id: number.or_else(|| text(object.get("id")).map(CommentId::Text)),
                url: ["html_url", "web_url", "url"]
                    .iter()
                    .find_map(|key| text(object.get(*key)).filter(is_page)),
            },
            path: text(object.get("path").or_else(|| object.get("position")?.get("new_path"))),
            is_outdated: object.get("line").is_some_and(Value::is_null)
                && object.get("original_line").is_some_and(Value::is_u64),
            ..Self::from_text(body)
        }
    }
}

/// The comments in `documents`, which are JSON or plain text.
pub(crate) fn read(documents: &[Document], faults: &Faults) -> Result<Vec<Posted>> {
    let mut comments = Vec::new();
    for document in documents {
        let source = document.open("posted", faults);
        let text = source.lossy_text()?.unwrap_or_default();
        let pages = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
        let Ok(pages) = pages.collect::<Result<Vec<_>, _>>() else {
            comments.push(Posted::from_text(text.into_owned()));
            continue;
        };
        if let Some(refusal) = pages.iter().find_map(refusal) {
            let message = format!("the earlier comments are the forge's error {}", quoted(refusal));
            source.report(
                Diagnostic::new(codes::UNKNOWN_FORMAT, message)
                    .help("mend the cause, and fetch them again"),
            );
        }
        pages.into_iter().for_each(|page| gather(page, &mut comments));
    }
    // A review's own text is no comment on anything.
    comments.retain(|comment| comment.path.is_some() || !comment.markers.is_empty());
    Ok(comments)
}

/// What a forge said in place of a page. Taken for no comments, it would have everything posted again.
fn refusal(page: &Value) -> Option<&str> {
    if page.get("body").is_some() {
        return None;
    }
    ["/message", "/error", "/errors/0/message"].iter().find_map(|it| page.pointer(it))?.as_str()
}

fn gather(value: Value, comments: &mut Vec<Posted>) {
    match value {
        Value::String(text) => comments.push(Posted::from_text(text)),
        Value::Array(items) => items.into_iter().for_each(|item| gather(item, comments)),
        Value::Object(mut object) => {
            if let Some(Value::String(body)) = object.get_mut("body") {
                comments.push(Posted::from_object(std::mem::take(body), &object));
            }
            object.into_values().filter(|it| !it.is_string()).for_each(|it| gather(it, comments));
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
