//! Earlier comments, as the forges list them.

use std::collections::HashMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::marker::{is_summary, markers};
use super::people::Rights;
use super::record::{self, Record};
use super::status::{self, Turn};
use super::{older, trust};
use crate::faults::Faults;
use crate::json::{Json, Node, Value, is_bare};
use crate::order::Order;
use crate::text::quoted;
use crate::{Diagnostic, Document, Result, codes};

/// What GitHub calls those who belong to a repository.
const MEMBERS: [&str; 3] = ["OWNER", "MEMBER", "COLLABORATOR"];
/// A summary with this marker has a record for each finding that it lists.
pub(crate) const VERDICT: &str = "verdict:";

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

impl fmt::Display for CommentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(id) => id.fmt(f),
            Self::Text(id) => id.fmt(f),
        }
    }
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

/// All that has been said on a pull request.
#[derive(Default)]
pub(crate) struct Discussion {
    pub(crate) comments: Vec<Posted>,
    pub(crate) rights: Rights,
}

/// A comment or a review, of ours or of anybody's.
#[derive(Default)]
pub(crate) struct Posted {
    pub(crate) link: CommentLink,
    pub(crate) body: String,
    /// The file that it is on.
    pub(crate) path: Option<String>,
    /// The forge says that its lines have changed.
    pub(crate) is_outdated: bool,
    pub(crate) author: Option<String>,
    pub(super) standing: Standing,
    /// Who resolved its thread, if that is resolved.
    pub(crate) resolved_by: Option<String>,
    pub(crate) parent: Option<Parent>,
    /// The index of the comment that it answers.
    pub(crate) root: Option<usize>,
    pub(crate) records: Vec<Record>,
    pub(crate) turns: Vec<Turn>,
    /// Its markers may be a stranger's.
    pub(super) is_doubted: bool,
}

/// What the forge says of an author.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    #[default]
    Unknown,
    Member,
    Bot,
}

/// How a comment names its thread.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Parent {
    Comment(u64),
    /// Gitea has no threads. It shows the comments on one line together, and puts a reply in the review that it
    /// answers. A line has a new or an old number.
    Line {
        numbers: (u64, u64),
        review: Option<u64>,
    },
}

impl Posted {
    fn from_text(body: &str, path: Option<String>) -> Self {
        let mut comment = Self { body: body.to_owned(), path, ..Self::default() };
        let (mut has_older, mut has_verdict) = (false, false);
        for marker in markers(body) {
            let after = |kind| marker.content.strip_prefix(kind);
            comment.records.extend(after(record::KIND).and_then(Record::parse));
            comment.turns.extend(after(status::KIND).and_then(Turn::parse));
            has_older |= after("v1:").or(after("v2:")).is_some();
            has_verdict |= after(VERDICT).is_some();
        }
        if has_older {
            comment.records.extend(older::of_markers(body, comment.path.as_deref()));
        }
        if is_summary(body) && !has_verdict {
            comment.records.extend(older::of_summary(body));
        }
        comment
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
        let login = |key| text(&[key, "login"]).or_else(|| text(&[key, "username"]));
        let is_page = |url: &String| !url.contains("/api/") && !url.contains("//api.");
        let standing = || {
            let kind = text(&["user", "type"]).or_else(|| text(&["author", "__typename"]));
            let tie = text(&["author_association"]).or_else(|| text(&["authorAssociation"]));
            match (kind.as_deref(), tie.as_deref()) {
                (Some("Bot"), _) => Standing::Bot,
                (_, Some(tie)) if MEMBERS.contains(&tie) => Standing::Member,
                _ => Standing::Unknown,
            }
        };
        let line = || {
            field(&["resolver"])?;
            let numbers = (number("position")?, number("original_position")?);
            Some(Parent::Line { numbers, review: number("pull_request_review_id") })
        };
        let author = login("user").or_else(|| login("author"));
        let is_open = field(&["resolved"]) == Some(Value::Bool(false));
        Self {
            link: CommentLink {
                id: number("id")
                    .map(CommentId::Number)
                    .or_else(|| text(&["id"]).map(CommentId::Text)),
                url: ["html_url", "web_url", "url"]
                    .iter()
                    .find_map(|key| text(&[key]).filter(is_page)),
            },
            is_outdated: field(&["line"]) == Some(Value::Null) && number("original_line").is_some(),
            standing: if author.is_some() { standing() } else { Standing::Unknown },
            author,
            resolved_by: if is_open {
                None
            } else {
                login("resolved_by").or_else(|| login("resolver"))
            },
            parent: number("in_reply_to_id").map(Parent::Comment).or_else(line),
            ..Self::from_text(body, text(&["path"]).or_else(|| text(&["position", "new_path"])))
        }
    }

    /// The next run replaces it, so it does not count as having posted a finding.
    pub(crate) fn is_summary(&self) -> bool {
        is_summary(&self.body)
    }

    /// Whether what is said below it is about its findings.
    pub(crate) fn opens_thread(&self) -> bool {
        !self.records.is_empty() && !self.is_summary()
    }

    /// Whatever we write has a marker.
    pub(crate) fn is_by_hand(&self) -> bool {
        markers(&self.body).next().is_none()
    }

    pub(crate) fn forget_markers(&mut self) {
        (self.records, self.turns) = Default::default();
    }
}

impl Discussion {
    /// The comments in `documents`, which are JSON or a text with markers. Only those of `account` count.
    pub(crate) fn read(
        documents: &[Document],
        account: Option<&str>,
        maintainers: &[String],
        faults: &Faults,
    ) -> Result<Self> {
        let mut comments = Vec::new();
        for document in documents {
            let source = document.open("posted", faults);
            let Some(text) = source.lossy_text()? else { continue };
            let is_json = is_bare(&text) || text.trim_start().starts_with('"');
            match is_json.then(|| Json::leading(source, &text, 0, |_| true)).transpose()? {
                Some(Ok((json, _))) => json.roots().for_each(|page| gather(page, &mut comments)),
                Some(Err(malformed)) if is_bare(&text) => malformed.report(source, &text),
                _ if markers(&text).next().is_some() => {
                    comments.push(Posted::from_text(&text, None))
                }
                _ => source.report_in(
                    &text,
                    0..text.len(),
                    no_comments("are neither JSON nor a text with a marker"),
                ),
            }
        }
        trust::keep_one_account(&mut comments, account, faults);
        Ok(Self::new(comments, Rights::of(maintainers)))
    }

    /// Links each of `comments` to the finding's comment that it answers.
    pub(crate) fn new(mut comments: Vec<Posted>, rights: Rights) -> Self {
        let number = |comment: &Posted| match comment.link.id {
            Some(CommentId::Number(id)) => Some(id),
            _ => None,
        };
        let mut order = Vec::from_iter(0..comments.len());
        order.order_by_key(|index| number(&comments[*index]));
        let mut roots = HashMap::new();
        for index in order {
            let comment = &comments[index];
            let keys = match comment.parent {
                Some(Parent::Line { numbers, review }) => {
                    let key =
                        |review| Some((Parent::Line { numbers, review }, comment.path.clone()));
                    [key(review), key(None)]
                }
                parent => [parent.map(|it| (it, None)), None],
            };
            let mut keys = keys.into_iter().flatten();
            if comment.opens_thread() {
                let own = number(comment).map(|id| (Parent::Comment(id), None));
                roots.extend(keys.chain(own).map(|key| (key, index)));
            } else {
                comments[index].root = keys.find_map(|key| roots.get(&key).copied());
            }
        }
        Self { comments, rights }
    }
}

/// Taken for no comments, what is no list of them would have everything posted again.
fn no_comments(what: &str) -> Diagnostic {
    let fault = Diagnostic::new(codes::UNKNOWN_FORMAT, format!("the earlier comments {what}"));
    fault.help("fetch them again; if there are none, give `[]`")
}

fn gather(page: Node<'_>, comments: &mut Vec<Posted>) {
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
    let from_fields = |node: Node<'_>| {
        let body = node.text_at(&["body"])?;
        // GitLab writes system notes in an account's name, and they quote other people's text.
        let is_system = node.get("system").is_some_and(|it| *it.value() == Value::Bool(true));
        (!is_system)
            .then(|| Posted::from_fields(body, |keys| Some(node.below(keys)?.value().clone())))
    };
    // The first note of the discussion of GitLab that is being read, and how many of its notes are left.
    let (mut first, mut notes_left) = (None, 0_usize);
    for node in page.with_descendants() {
        if node.key() == Some("notes") {
            (first, notes_left) = (None, node.children().filter(|it| is_comment(*it)).count());
        } else if let (Some(text), None) = (node.as_str(), node.key()) {
            comments.push(Posted::from_text(text, None));
        } else if is_comment(node) {
            let is_note = notes_left > 0;
            notes_left = notes_left.saturating_sub(1);
            let Some(mut comment) = from_fields(node) else { continue };
            if let (Some(CommentId::Number(id)), true) = (&comment.link.id, is_note) {
                comment.parent = first.map(Parent::Comment);
                first.get_or_insert(*id);
            }
            comments.push(comment);
        }
    }
}
