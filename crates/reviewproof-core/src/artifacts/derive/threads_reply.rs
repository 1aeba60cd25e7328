//! GitHub's GraphQL reply for a pull request's `reviewThreads`, in one page or many.

use std::collections::HashSet;
use std::num::NonZeroU64;

use crate::artifacts::{ModelContext, PriorThread, ThreadClass, ThreadComment};
use crate::forge::github::pull_request::refuse_error;
use crate::git::CommitId;
use crate::json::{At, Json, Node, Object};
use crate::{Diagnostic, codes};

/// What GitHub calls an author whose account is gone.
const DELETED_AUTHOR: &str = "ghost";

pub(super) struct ThreadsReply<'a> {
    pub(super) number: NonZeroU64,
    pub(super) heads: Vec<At<'a, CommitId>>,
    /// Each is unclassified, and has all its comments.
    pub(super) threads: Vec<PriorThread>,
}

struct Page<'a> {
    number: Option<At<'a, NonZeroU64>>,
    head: Option<At<'a, CommitId>>,
    total: Option<At<'a, u64>>,
    has_more: Option<At<'a, bool>>,
    threads: Option<Vec<PriorThread>>,
}

impl<'a> ThreadsReply<'a> {
    /// Reads the pages one after another, as `--paginate` prints them, or in a list, as `--slurp` does.
    /// Without `number`, the reply must give it.
    pub(super) fn read(json: &'a Json<'a>, number: Option<NonZeroU64>) -> Option<Self> {
        let roots = json
            .roots()
            .flat_map(|root| if root.is_list() { root.children().collect() } else { vec![root] });
        let roots: Vec<_> = roots.collect();
        if roots.is_empty() {
            json.root()?.report(incomplete("the reply has no page"));
        }
        let pages = roots.iter().map(|root| Page::read(*root, number.is_none()));
        let pages: Vec<_> = pages.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let mut numbers = pages.iter().filter_map(|page| page.number).peekable();
        let number = number.or(numbers.peek().map(|first| first.value))?;
        if let Some(other) = numbers.find(|other| other.value != number) {
            let fault = Diagnostic::new(
                codes::PROVIDER_MISMATCH,
                "these are the threads of another pull request",
            );
            other.node.report(fault.expected(number).actual(other.value).help("fetch them again"));
        }
        let (total, has_more) = (pages.last()?.total, pages.last()?.has_more);
        let mut reply = Self { number, heads: Vec::new(), threads: Vec::new() };
        for page in pages {
            reply.heads.extend(page.head);
            reply.threads.extend(page.threads?);
        }
        // Pages overlap when one was saved twice.
        let mut seen = HashSet::new();
        reply.threads.retain(|thread| seen.insert(thread.thread_id.clone()));
        if let Some(more) = has_more.filter(|more| more.value) {
            more.node.report(incomplete("the reply says that there are more threads"));
        } else if let Some(total) = total.filter(|total| total.value > seen.len() as u64) {
            total.node.report(incomplete(&format!(
                "the reply has {} of {} threads",
                seen.len(),
                total.value
            )));
        }
        Some(reply)
    }
}

impl<'a> Page<'a> {
    fn read(root: Node<'a>, needs_number: bool) -> Option<Self> {
        refuse_error(root)?;
        // `--jq` may have taken the outer objects off.
        let pull_request = ["data", "repository", "pullRequest", "node"]
            .iter()
            .fold(root, |node, key| node.get(key).unwrap_or(node));
        pull_request.open(|object| {
            let number =
                if needs_number { object.required("number") } else { object.optional("number") };
            let head = object.optional("headRefOid");
            object.open_member("reviewThreads", |threads| Self {
                number,
                head,
                total: threads.optional("totalCount"),
                has_more: threads
                    .open_member("pageInfo", |page| page.required("hasNextPage"))
                    .flatten(),
                threads: threads
                    .member("nodes")
                    .and_then(|nodes| nodes.list(|thread| thread.open(read_thread)?)?.into_whole()),
            })
        })?
    }
}

fn incomplete(message: &str) -> Diagnostic {
    Diagnostic::new(codes::INCOMPLETE_REPLY, message)
        .help("fetch every page, with `gh api graphql --paginate`")
}

fn read_thread(thread: &mut Object<'_>) -> Option<PriorThread> {
    let (id, path) = (thread.value("id"), thread.value("path"));
    let (is_resolved, is_outdated) = (thread.value("isResolved"), thread.value("isOutdated"));
    let mut range = |start, last| {
        let last = thread.optional_value::<NonZeroU64>(last);
        // A range from a deleted to an added line counts its two ends in different files.
        (
            thread
                .optional_value::<NonZeroU64>(start)
                .filter(|start| last.is_none_or(|last| *start <= last)),
            last,
        )
    };
    let ((start_line, line), (original_start_line, original_line)) =
        (range("startLine", "line"), range("originalStartLine", "originalLine"));
    let comments = thread.open_member("comments", |comments| {
        let list = comments.member("nodes")?.list(|comment| comment.open(read_comment)?)?;
        let more = comments
            .node
            .get("pageInfo")
            .and_then(|page| page.get("hasNextPage")?.read())
            .unwrap_or(false);
        let total = comments.optional_value::<u64>("totalCount").unwrap_or(0);
        if more || total > list.node.children().count() as u64 {
            list.node.report(
                incomplete("the reply says that this thread has more comments")
                    .help("fetch the rest, and add them to `nodes`"),
            );
        }
        list.into_whole()
    });
    Some(PriorThread {
        thread_id: id?,
        is_resolved: is_resolved?,
        is_outdated: is_outdated?,
        path: path?,
        line,
        original_line,
        start_line,
        original_start_line,
        classification: ThreadClass::Unknown,
        model_context: ModelContext::Drop,
        staleness_reason: String::new(),
        summary: String::new(),
        comments: comments??,
    })
}

fn read_comment(comment: &mut Object<'_>) -> Option<ThreadComment> {
    let author = comment.optional_member("author");
    let about_author = |key| author?.get(key)?.as_str();
    let login = about_author("login").unwrap_or(DELETED_AUTHOR);
    let (created_at, body) = (comment.value::<String>("createdAt"), comment.value("body"));
    Some(ThreadComment {
        author: login.to_owned(),
        author_association: comment.optional_value("authorAssociation"),
        updated_at: comment.optional_value("updatedAt").or(created_at.clone())?,
        created_at: created_at?,
        body: body?,
        is_bot: about_author("__typename") == Some("Bot") || login.ends_with("[bot]"),
        minimized_reason: comment.optional_value("minimizedReason"),
    })
}
