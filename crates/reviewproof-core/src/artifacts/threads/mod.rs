//! Prior threads: their shape, and which of them a reviewer may see.

pub(super) mod format;

use std::num::NonZeroU64;

use super::{ArtifactKind, Provider, shared};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, RepoPath};
use crate::json::{At, Json, Node, NonEmpty, Object, malformed};
use crate::{Diagnostic, Document, Host, Input, Report, Result, Warnings, citation, codes};
use format::{ModelContext, PriorThreadsSchema, ThreadClass};

request! {
    /// Checks the review threads that a pull request already has.
    pub struct ValidatePriorThreadsRequest {
        /// The commit under review.
        pub head_sha: CommitId,
        /// The prior threads.
        pub prior_threads: Input,
    }
}

/// Runs `validate-prior-threads`.
pub fn validate_prior_threads(
    request: &ValidatePriorThreadsRequest,
    host: &dyn Host,
) -> Result<Report<()>> {
    let threads = ArtifactKind::PriorThreads.read(host, &request.prior_threads)?;
    Faults::collect(Warnings::Report, |faults| {
        check(host.git()?, faults, &threads, &request.head_sha)
    })
}

pub(super) fn check(
    git: &dyn GitFacts,
    faults: &Faults,
    threads: &Document,
    head: &CommitId,
) -> Result<Option<()>> {
    shared::require_head(git, head)?;
    let json = Json::exactly(threads.open("prior_threads", faults))?;
    let lists = json.as_ref().and_then(Json::root_object).and_then(|root| {
        root.closed(|object| {
            object.value::<PriorThreadsSchema>("schema");
            object.value::<Provider>("provider");
            object.value::<NonZeroU64>("pr_number");
            shared::check_head(object.required("head_sha").as_ref(), head);
            (object.member("threads"), object.member("dropped"))
        })
    });
    Ok(lists.map(|(threads, dropped)| {
        threads.and_then(|list| list.list(check_thread));
        dropped.and_then(|list| list.list(|thread| thread.closed(check_dropped)));
    }))
}

/// Whether a reviewer must see the whole thread.
pub(super) fn is_open(class: ThreadClass, is_resolved: bool, is_outdated: bool) -> bool {
    class == ThreadClass::Actionable && !is_resolved && !is_outdated
}

fn check_id(thread: &mut Object<'_>) {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_+=/-".contains(&byte);
    if let Some(id) = thread.filled("thread_id").filter(|id| !id.value.bytes().all(is_allowed)) {
        malformed::<()>(id.node, id.value, "an id of letters, digits and `_+=/-`");
    }
}

fn check_thread(thread: Node<'_>) -> Option<()> {
    let (context, must_include, summary, comments) = thread.closed(|object| {
        check_id(object);
        let (is_resolved, is_outdated) = (object.value("is_resolved"), object.value("is_outdated"));
        object.value::<RepoPath<'_>>("path");
        for (start, last) in [("start_line", "line"), ("original_start_line", "original_line")] {
            let (start, last) = (
                object.required::<Option<NonZeroU64>>(start),
                object.value::<Option<NonZeroU64>>(last),
            );
            if let (Some(At { value: Some(first), node }), Some(Some(last))) = (start, last)
                && first > last
            {
                node.report(citation::inverted(first, last.get()));
            }
        }
        let state = object.value("classification").zip(is_resolved).zip(is_outdated);
        object.value::<&str>("staleness_reason");
        let comments = object
            .member("comments")
            .and_then(|list| list.list(|comment| comment.closed(check_comment).or(Some(()))));
        let must_include = state
            .map(|((class, is_resolved), is_outdated)| is_open(class, is_resolved, is_outdated));
        (
            object.required::<ModelContext>("model_context"),
            must_include,
            object.required::<&str>("summary"),
            comments,
        )
    })?;
    let (context, comments) = (context?, comments?);
    let is_included = context.value == ModelContext::Include;
    let (node, message, help) = match must_include {
        Some(true) if !is_included => (
            context.node,
            "an open, actionable thread is not included",
            "set `model_context` to `include`",
        ),
        Some(false) if is_included => {
            (context.node, "only an open, actionable thread is included", "summarize or drop it")
        }
        _ if is_included && comments.items.is_empty() => {
            (comments.node, "an included thread has no comments", "add them")
        }
        _ if !is_included && !comments.items.is_empty() => {
            (comments.node, "a thread that is not included keeps comments", "remove them")
        }
        _ if context.value == ModelContext::Summarize && summary?.value.trim().is_empty() => {
            (summary?.node, "a summarized thread has no summary", "write one")
        }
        _ => return Some(()),
    };
    node.report(Diagnostic::new(codes::MODEL_CONTEXT_MISMATCH, message).help(help));
    None
}

fn check_comment(comment: &mut Object<'_>) {
    comment.filled("author");
    comment.optional::<Option<NonEmpty<'_>>>("author_association");
    for time in
        ["created_at", "updated_at"].map(|key| comment.required::<&str>(key)).into_iter().flatten()
    {
        if !is_timestamp(time.value) {
            let fault = Diagnostic::new(
                codes::INVALID_TIMESTAMP,
                format!("{} is not a real time in UTC", time.node.name()),
            );
            time.node.report(
                fault
                    .expected("YYYY-MM-DDTHH:MM:SS[.fraction]Z")
                    .actual(time.value)
                    .help("copy the time as GitHub gives it"),
            );
        }
    }
    comment.value::<&str>("body");
    comment.value::<bool>("is_bot");
    comment.optional::<Option<&str>>("minimized_reason");
}

fn check_dropped(thread: &mut Object<'_>) {
    check_id(thread);
    if let Some(class) = thread
        .required::<ThreadClass>("classification")
        .filter(|class| class.value == ThreadClass::Actionable)
    {
        shared::unfit::<()>(
            class.node,
            class.value,
            "another class",
            "an actionable thread is never dropped",
        );
    }
    thread.filled("reason");
}

/// jiff knows the calendar, but takes other layouts and a leap second too.
fn is_timestamp(text: &str) -> bool {
    const LAYOUT: &[u8] = b"9999-99-99T99:99:59";

    let Some(time) = text.strip_suffix('Z') else { return false };
    let (whole, fraction) = time.split_once('.').unwrap_or((time, "0"));
    let fits = |(byte, most): (u8, &u8)| {
        if most.is_ascii_digit() { (b'0'..=*most).contains(&byte) } else { byte == *most }
    };
    whole.len() == LAYOUT.len()
        && whole.bytes().zip(LAYOUT).all(fits)
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
        && whole.parse::<jiff::civil::DateTime>().is_ok()
}
