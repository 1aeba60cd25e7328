//! Prior threads from GitHub's reply and the caller's overrides.

use std::collections::HashMap;
use std::num::NonZeroU64;

use schemars::JsonSchema;

use super::threads_reply::ThreadsReply;
use super::{Derived, named_head};
use crate::artifacts::{
    ArtifactKind, DroppedThread, ModelContext, PriorThread, PriorThreads, PriorThreadsSchema,
    Provider, ThreadClass, shared, threads,
};
use crate::faults::Faults;
use crate::json::{At, Node, NonBlank, Read, read_lenient};
use crate::text::quoted;
use crate::{Diagnostic, Host, Input, Report, Result, Warnings, codes};

request! {
    /// Writes a pull request's prior threads from GitHub's GraphQL reply.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct DerivePriorThreadsRequest {
        /// The reply to the `reviewThreads` query, in one page or many.
        #[arg(long, value_name = "FILE")]
        pub threads: Input,
    } optional {
        /// A list of `{thread_id, classification?, summary?, drop_reason?}`, in place of the mechanical classes.
        #[arg(long, value_name = "FILE")]
        pub overrides: Option<Input>,
        /// The pull request's number, if the reply does not give it.
        #[arg(long, value_name = "N")]
        pub pr_number: Option<NonZeroU64>,
        /// The commit under review. The default is `HEAD`.
        #[arg(long, value_name = "REV")]
        pub head: Option<String>,
        /// Save it under its canonical name in `.ephemeral/`.
        #[arg(long)]
        pub write: bool,
    }
}

/// The caller's judgement of one thread, in place of the mechanical one.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ThreadOverride {
    /// The thread.
    pub thread_id: String,
    /// What it is.
    pub classification: Option<ThreadClass>,
    /// What it says, in short. A thread that is not open is shown to the reviewer only through this.
    pub summary: Option<String>,
    /// Leaves it out altogether, for this reason. An actionable thread cannot be left out.
    pub drop_reason: Option<String>,
}

impl Read<'_> for ThreadOverride {
    fn read(node: Node<'_>) -> Option<Self> {
        node.closed(|object| {
            let (thread_id, classification) =
                (object.value("thread_id"), object.optional_value("classification"));
            let mut text = |key| object.optional_value(key).map(|NonBlank(text)| text.to_owned());
            Some(Self {
                summary: text("summary"),
                drop_reason: text("drop_reason"),
                thread_id: thread_id?,
                classification,
            })
        })?
    }
}

/// Runs `derive-prior-threads`.
///
/// A thread is `resolved`, else `outdated`, else `bot-boilerplate` if only bots wrote in it, else
/// `actionable`, so that nothing a person asked for is hidden unless an override says so.
pub fn derive_prior_threads(
    request: &DerivePriorThreadsRequest,
    host: &dyn Host,
) -> Result<Report<Derived<PriorThreads>>> {
    let reply = host.read("threads", &request.threads)?;
    let (overrides, git) = (host.read_optional("overrides", &request.overrides)?, host.git()?);
    let head = &named_head(git, &request.head)?;
    let report = Faults::collect(Warnings::Report, |faults| {
        shared::require_head(git, head)?;
        let reply = read_lenient(reply.open("threads", faults), |json| {
            Ok(ThreadsReply::read(json, request.pr_number).map(|reply| {
                shared::check_head(reply.heads.iter().find(|claimed| claimed.value != head), head);
                (reply.number, reply.threads)
            }))
        })?;
        let Some((pr_number, found)) = reply else { return Ok(None) };
        let overrides = overrides.map(|overrides| {
            read_lenient(overrides.open("overrides", faults), |json| {
                Ok(json.root().and_then(|root| read_overrides(root, &found)))
            })
        });
        let mut overrides = overrides.transpose()?.flatten().unwrap_or_default();
        if faults.count() > 0 {
            return Ok(None);
        }

        let mut artifact = PriorThreads {
            schema: PriorThreadsSchema::V1,
            provider: Provider::Github,
            pr_number,
            head_sha: head.clone(),
            threads: Vec::new(),
            dropped: Vec::new(),
        };
        for thread in found {
            let judgement = overrides.remove(&thread.thread_id);
            file_thread(&mut artifact, thread, judgement);
        }
        let derived = Derived::new(git, ArtifactKind::PriorThreads, head, artifact)?;
        threads::check(git, faults, &derived.document(), head)?;
        Ok(Some(derived))
    })?;
    report.saved(host, request.write, None, &[])
}

fn read_overrides(
    root: Node<'_>,
    threads: &[PriorThread],
) -> Option<HashMap<String, ThreadOverride>> {
    let list = root.list(ThreadOverride::read)?;
    list.forbid_repeats(|judgement| Some(&judgement.thread_id));
    let by_id: HashMap<_, _> = threads.iter().map(|thread| (&thread.thread_id, thread)).collect();
    for At { value: judgement, node } in &list.items {
        let Some(thread) = by_id.get(&judgement.thread_id) else {
            let fault = Diagnostic::new(
                codes::UNKNOWN_THREAD,
                format!("the reply has no thread {}", quoted(&judgement.thread_id)),
            );
            node.report(fault.help("use the `id` of a thread, not of a comment"));
            continue;
        };
        let class = judgement.classification.unwrap_or(mechanical_class(thread).0);
        if judgement.drop_reason.is_some() && class == ThreadClass::Actionable {
            let fault =
                Diagnostic::new(codes::INVALID_VALUE, "an actionable thread is never dropped");
            node.report(fault.help("give it another `classification`, or remove `drop_reason`"));
        }
    }
    Some(
        list.into_whole()?
            .into_iter()
            .map(|judgement| (judgement.thread_id.clone(), judgement))
            .collect(),
    )
}

/// The class that follows from GitHub's facts, and why the thread no longer applies.
fn mechanical_class(thread: &PriorThread) -> (ThreadClass, &'static str) {
    if thread.is_resolved {
        (ThreadClass::Resolved, "The thread is resolved.")
    } else if thread.is_outdated {
        (ThreadClass::Outdated, "The lines that the thread is about have changed.")
    } else if !thread.comments.is_empty() && thread.comments.iter().all(|comment| comment.is_bot) {
        (ThreadClass::BotBoilerplate, "")
    } else {
        (ThreadClass::Actionable, "")
    }
}

fn file_thread(
    artifact: &mut PriorThreads,
    mut thread: PriorThread,
    judgement: Option<ThreadOverride>,
) {
    let (class, staleness) = mechanical_class(&thread);
    let (judged, summary, drop_reason) = judgement
        .map(|judged| (judged.classification, judged.summary, judged.drop_reason))
        .unwrap_or_default();
    thread.classification = judged.unwrap_or(class);
    if let Some(reason) = drop_reason {
        return artifact.dropped.push(DroppedThread {
            thread_id: thread.thread_id,
            classification: thread.classification,
            reason,
        });
    }
    thread.model_context =
        match threads::is_open(thread.classification, thread.is_resolved, thread.is_outdated) {
            true => ModelContext::Include,
            false if summary.is_some() => ModelContext::Summarize,
            false => ModelContext::Drop,
        };
    if thread.model_context != ModelContext::Include {
        thread.comments.clear();
    }
    artifact.threads.push(PriorThread {
        staleness_reason: staleness.to_owned(),
        summary: summary.unwrap_or_default(),
        ..thread
    });
}
