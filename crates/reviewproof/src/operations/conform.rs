//! `conform-plan` and `conform-verdict`: a change against its issue and its spec.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::change::NamedChange;
use crate::conformance::{self, ConformanceInputs, ConformancePlan, ConformanceResult};
use crate::context::Context;
use crate::{Error, Input, Pattern, Report, Result};

/// Declares a request that has its own fields after those that both operations take.
macro_rules! conform_request {
    ($(#[$meta:meta])* $name:ident { $($own:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Deserialize, JsonSchema)]
        #[cfg_attr(feature = "cli", derive(clap::Args))]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            /// The issue: Markdown, plain text, or the JSON of `gh issue view`.
            #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
            pub issue: Input,
            /// The branch to merge into. The change starts at its merge base with the head.
            #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
            pub base: Option<String>,
            /// The last commit of the change; by default `HEAD`.
            #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
            pub head: Option<String>,
            /// End the change at the index. `base` is then `HEAD` by default.
            #[serde(default)]
            #[cfg_attr(feature = "cli", arg(long))]
            pub staged: bool,
            /// End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
            #[serde(default)]
            #[cfg_attr(feature = "cli", arg(long))]
            pub worktree: bool,
            /// In place of `base`: the change as a unified diff, or as GitHub's list of files.
            #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
            pub diff: Option<Input>,
            /// The feature's folder at the head, of STV, Spec Kit, Kiro or OpenSpec. By default it is found from the change.
            #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
            pub docs: Option<String>,
            /// The spec, in place of the `spec.md` at the head.
            #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
            pub spec: Option<Input>,
            /// The trace, in place of the `trace.md` at the head.
            #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
            pub trace: Option<Input>,
            /// Paths that are test files, besides those that the common conventions name.
            #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
            pub test_path_pattern: Option<Pattern>,
            $($own)*
        }

        impl $name {
            fn with_inputs<T>(
                &self,
                context: &Context<'_>,
                check: impl FnOnce(&ConformanceInputs<'_>) -> Result<T>,
            ) -> Result<T> {
                let (base, head) = (self.base.as_deref(), self.head.as_deref());
                if base.is_none() && head.is_some() {
                    return Err(Error::argument("head", "`head` has no `base`", "give both, or only `diff`"));
                }
                let issue = context.read("issue", &self.issue)?;
                let spec = context.read_optional("spec", self.spec.as_ref())?;
                let trace = context.read_optional("trace", self.trace.as_ref())?;
                let docs = self.docs.as_deref();
                let from_root = docs.and_then(|docs| folder_from_root(context, docs));
                let Self { staged, worktree, .. } = *self;
                let diff = self.diff.as_ref();
                let named = NamedChange { base, head, staged, worktree, diff, contents: None };
                context.with_change(named, |change| {
                    let mut inputs = ConformanceInputs::new(&issue, change);
                    inputs.docs = from_root.as_deref().or(docs);
                    (inputs.spec, inputs.trace) = (spec.as_ref(), trace.as_ref());
                    inputs.test_path_pattern = self.test_path_pattern.as_ref();
                    check(&inputs)
                })
            }
        }
    };
}

conform_request! {
    /// Lists what an issue and its spec ask of a change, with hints on where to look.
    ConformPlanRequest {}
}

conform_request! {
    /// Checks a judgement of every item against the change, and gives the verdict and its report.
    ConformVerdictRequest {
        /// The judgement of each item of the plan, what is dismissed, and any gaps.
        #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
        pub judgement: Input,
        /// What the report calls the change, such as its URL; by default its commits.
        #[cfg_attr(feature = "cli", arg(long, value_name = "URL"))]
        pub pr: Option<String>,
        /// Fail on a warning about the input too.
        #[serde(default)]
        #[cfg_attr(feature = "cli", arg(long))]
        pub strict: bool,
    }
}

/// The path from the root of `folder`, if it leads from the caller's folder into the work tree.
/// If not, it may be from the root already, or in a head that is not checked out.
fn folder_from_root(context: &Context<'_>, folder: &str) -> Option<String> {
    let root = context.root().ok()?.canonicalize().ok()?;
    let folder = context.folder().join(folder).canonicalize().ok()?;
    folder.strip_prefix(root).ok()?.to_str().map(str::to_owned)
}

impl ConformPlanRequest {
    /// The plan for `issue`. Set `base` or `diff` to name the change.
    pub fn new(issue: Input) -> Self {
        Self {
            issue,
            base: None,
            head: None,
            staged: false,
            worktree: false,
            diff: None,
            docs: None,
            spec: None,
            trace: None,
            test_path_pattern: None,
        }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<ConformancePlan>> {
        self.with_inputs(context, conformance::plan)
    }
}

impl ConformVerdictRequest {
    /// The verdict on `judgement`, which answers the plan that `plan` asks for.
    pub fn new(plan: ConformPlanRequest, judgement: Input) -> Self {
        let ConformPlanRequest {
            issue,
            base,
            head,
            staged,
            worktree,
            diff,
            docs,
            spec,
            trace,
            test_path_pattern,
        } = plan;
        Self {
            issue,
            base,
            head,
            staged,
            worktree,
            diff,
            docs,
            spec,
            trace,
            test_path_pattern,
            judgement,
            pr: None,
            strict: false,
        }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<ConformanceResult>> {
        let judgement = context.read("judgement", &self.judgement)?;
        self.with_inputs(context, |inputs| {
            let report = conformance::verdict(inputs, &judgement, self.pr.as_deref())?;
            Ok(report.failing_on_warnings(self.strict))
        })
    }
}
