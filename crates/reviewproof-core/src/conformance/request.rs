//! The requests of `conform-plan` and `conform-verdict`, and the documents that they name.

use crate::{Change, Document, Error, Host, Input, Pattern, RealPath, Result, codes};

/// The change and the documents that a request names, once they are read.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub(super) issue: &'a Document,
    pub(super) change: &'a Change<'a>,
    /// The folder of the feature's documents, from the root.
    pub(super) docs: Option<&'a str>,
    pub(super) spec: Option<&'a Document>,
    pub(super) trace: Option<&'a Document>,
    pub(super) test_path_pattern: Option<&'a Pattern>,
    pub(super) ticked: bool,
}

/// Declares a request that has its own fields beside those that both operations take.
macro_rules! conform_request {
    ($(#[$meta:meta])* pub struct $name:ident { $($required:tt)* } optional { $($optional:tt)* } $($rest:tt)*) => {
        request! {
            $(#[$meta])*
            #[cfg_attr(feature = "clap", derive(clap::Args))]
            pub struct $name {
                /// The issue: Markdown, plain text, or the JSON of `gh issue view`.
                #[arg(long, value_name = "FILE")]
                pub issue: Input,
                $($required)*
            } optional {
                ..change,
                /// The feature's folder at the head, of STV, Spec Kit, Kiro or OpenSpec. By default it is found from the change.
                #[arg(long, value_name = "DIR")]
                pub docs: Option<String>,
                /// The spec, in place of the `spec.md` at the head.
                #[arg(long, value_name = "FILE")]
                pub spec: Option<Input>,
                /// The trace, in place of the `trace.md` at the head.
                #[arg(long, value_name = "FILE")]
                pub trace: Option<Input>,
                /// Paths that are test files, besides those that the common conventions name.
                #[arg(long, value_name = "REGEX")]
                pub test_path_pattern: Option<Pattern>,
                /// Judge only the tasks that the change ticks, and the requirements that they name.
                #[arg(long)]
                pub ticked: bool,
                $($optional)*
            } $($rest)*
        }

        impl $name {
            pub(super) fn open<T>(
                &self,
                host: &dyn Host,
                then: impl FnOnce(&Given<'_>) -> Result<T>,
            ) -> Result<T> {
                if self.base.is_none() && self.head.is_some() {
                    let help = "give both, or only `diff`";
                    return Err(Error::argument("head", "`head` has no `base`", help));
                }
                let issue = host.read("issue", &self.issue)?;
                let spec = host.read_optional("spec", &self.spec)?;
                let trace = host.read_optional("trace", &self.trace)?;
                let docs = self.docs.as_deref().map(|docs| folder_from_root(host, docs));
                self.named_change().open(host, &None, |change| {
                    then(&Given {
                        issue: &issue,
                        change: &change,
                        docs: docs.as_deref(),
                        spec: spec.as_ref(),
                        trace: trace.as_ref(),
                        test_path_pattern: self.test_path_pattern.as_ref(),
                        ticked: self.ticked,
                    })
                })
            }
        }
    };
}

conform_request! {
    /// Lists what an issue and its spec ask of a change, with hints on where to look.
    pub struct ConformPlanRequest {} optional {}
}

conform_request! {
    /// Checks a judgement of every item against the change, and gives the verdict and its report.
    pub struct ConformVerdictRequest {
        /// The judgement of each item of the plan, what is dismissed, and any gaps.
        #[arg(long, value_name = "FILE")]
        pub judgement: Input,
    } optional {
        /// What the report calls the change, such as its URL; by default its commits.
        #[arg(long, value_name = "URL")]
        pub pr: Option<String>,
        /// The plan's `change_id`. The judgement is then refused if the change has moved on.
        #[arg(long, value_name = "ID")]
        pub change_id: Option<String>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
    } without new
}

impl ConformVerdictRequest {
    /// The verdict on `judgement`, which answers the plan that `plan` asks for.
    pub fn new(plan: ConformPlanRequest, judgement: Input) -> Self {
        Self {
            issue: plan.issue,
            base: plan.base,
            head: plan.head,
            staged: plan.staged,
            worktree: plan.worktree,
            diff: plan.diff,
            docs: plan.docs,
            spec: plan.spec,
            trace: plan.trace,
            test_path_pattern: plan.test_path_pattern,
            ticked: plan.ticked,
            judgement,
            pr: None,
            change_id: None,
            strict: false,
        }
    }

    pub(super) fn require_planned(&self, change: &Change<'_>) -> Result<()> {
        if self.change_id.is_none() || self.change_id == change.id().map(|id| id.to_string()) {
            return Ok(());
        }
        let (message, help) =
            ("the change is not the one that was planned", "plan again, and judge what is new");
        Err(Error::new(codes::PLAN_OUTDATED, message, help))
    }
}

/// The path from the root of `folder`, if it leads from the caller's folder into the work tree.
/// If not, it may be from the root already, or in a head that is not checked out.
fn folder_from_root(host: &dyn Host, folder: &str) -> String {
    match host.require_work_tree().and_then(|tree| tree.real_path(&host.folder().join(folder))) {
        Ok(RealPath::Inside(path)) => path,
        _ => folder.to_owned(),
    }
}
