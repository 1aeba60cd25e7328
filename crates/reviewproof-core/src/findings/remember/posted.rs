//! Earlier comments, and the hidden markers by which they record their findings.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mark::Mark;
use crate::faults::Faults;
use crate::json::{Json, Node, Value, is_bare};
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

    /// A comment of GitHub, GitLab or Gitea, where `field` gives the value that some keys lead to. Of its
    /// texts only `body` counts: others, such as `diff_hunk`, are the change's author's.
    pub(crate) fn from_fields<'a>(
        body: &str,
        field: impl Fn(&[&str]) -> Option<Value<'a>>,
    ) -> Self {
        let text = |keys: &[&str]| match field(keys)? {
            Value::String(text) => Some(text.into_owned()),
            _ => None,
        };
        let number = |key| match field(&[key])? {
            Value::Number(number) => Some(number as u64),
            _ => None,
        };
        let is_page = |url: &String| !url.contains("/api/") && !url.contains("//api.");
        Self {
            link: CommentLink {
                id: number("id")
                    .map(CommentId::Number)
                    .or_else(|| text(&["id"]).map(CommentId::Text)),
                url: ["html_url", "web_url", "url"]
                    .iter()
                    .find_map(|key| text(&[key]).filter(is_page)),
            },
            path: text(&["path"]).or_else(|| text(&["position", "new_path"])),
            is_outdated: field(&["line"]) == Some(Value::Null) && number("original_line").is_some(),
            ..Self::from_text(body.to_owned())
        }
    }
}

/// The comments in `documents`, which are JSON or a text with markers.
pub(crate) fn read(documents: &[Document], faults: &Faults) -> Result<Vec<Posted>> {
    let mut comments = Vec::new();
    // A review's own text is no comment on anything.
    let mut keep = |comment: Posted| {
        if comment.path.is_some() || !comment.markers.is_empty() {
            comments.push(comment);
        }
    };
    for document in documents {
        let source = document.open("posted", faults);
        let Some(text) = source.lossy_text()? else { continue };
        let is_json = is_bare(&text) || text.trim_start().starts_with('"');
        match is_json.then(|| Json::leading(source, &text, 0, |_| true)).transpose()? {
            Some(Ok((json, _))) => json.roots().for_each(|page| gather(page, &mut keep)),
            Some(Err(malformed)) if is_bare(&text) => malformed.report(source, &text),
            _ if hidden_in(&text).next().is_some() => keep(Posted::from_text(text.to_string())),
            _ => source.report_in(
                &text,
                0..text.len(),
                no_comments("are neither JSON nor a text with a marker"),
            ),
        }
    }
    Ok(comments)
}

/// Taken for no comments, what is no list of them would have everything posted again.
fn no_comments(what: &str) -> Diagnostic {
    let fault = Diagnostic::new(codes::UNKNOWN_FORMAT, format!("the earlier comments {what}"));
    fault.help("fetch them again; if there are none, give `[]`")
}

fn gather(page: Node<'_>, keep: &mut dyn FnMut(Posted)) {
    let is_comment = |node: Node<'_>| node.get("body").is_some();
    for item in page.items().filter(|item| !is_comment(*item)) {
        let error = item.get("errors").and_then(|errors| errors.items().next()).unwrap_or(item);
        if let Some(said) = ["message", "error"].iter().find_map(|key| error.text_at(&[key])) {
            return item.report(no_comments(&format!("are the forge's error {}", quoted(said))));
        }
    }
    if page.as_str().is_none() && !page.with_descendants().any(|it| it.is_list() || is_comment(it))
    {
        return page.report(no_comments("have no list and no comment"));
    }
    for node in page.with_descendants() {
        match (node.as_str(), node.text_at(&["body"])) {
            (Some(text), _) if node.key().is_none() => keep(Posted::from_text(text.to_owned())),
            (_, Some(body)) => {
                keep(Posted::from_fields(body, |keys| Some(node.below(keys)?.value().clone())))
            }
            _ => {}
        }
    }
}
