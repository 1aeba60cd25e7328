//! `derive-scope`

use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::{
    self, ArtifactKind, Derived, EscalationReason, ScopeBase, ScopeDecision, ScopeJudgement,
    Surface,
};
use crate::context::Context;
use crate::git::{resolve_commit, resolve_from_merge_base};
use crate::operations::artifacts::policy;
use crate::{Diagnostic, Error, Input, Pattern, Report, Result, codes};

/// Chooses a narrow or a full review, and writes the scope decision with its grounds.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DeriveScopeRequest {
    /// `branch-review` or `pr-review`.
    #[cfg_attr(feature = "cli", arg(long))]
    pub surface: Surface,
    /// States that you have judged the change for reasons to escalate. Nothing is derived without it.
    #[cfg_attr(feature = "cli", arg(long))]
    pub checked: bool,
    /// The revision that the change will merge into. A pull request has it from its evidence.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub base: Option<String>,
    /// For a pull request: its provider evidence. The default is the one in `.ephemeral/`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", visible_alias = "evidence"))]
    pub provider_scope_evidence: Option<Input>,
    /// The commit under review. The default is `HEAD`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub head: Option<String>,
    /// For a follow-up: the commit that was last reviewed. A full id need not exist any more.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub last_reviewed: Option<String>,
    /// For a follow-up: the path in `.ephemeral/` of the earlier findings or of the prior threads.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub prior_context: Option<String>,
    /// Your reasons for a full review, such as `public-api` or `ambiguous-classification`.
    #[serde(default)]
    #[cfg_attr(
        feature = "cli",
        arg(long = "reason", value_name = "REASON", value_delimiter = ',')
    )]
    pub reasons: Vec<EscalationReason>,
    /// Your notes on the judgement.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", allow_hyphen_values = true))]
    pub notes: Option<String>,
    /// A follow-up that changes a matching path is full. The default is branch review's own.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
    pub governed_path_pattern: Option<Pattern>,
    /// So is one that changes a path that matches this.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
    pub configured_path_pattern: Option<Pattern>,
    /// So is one that changes more files than this. The default is 5.
    #[cfg_attr(feature = "cli", arg(long, value_name = "COUNT"))]
    pub max_narrow_changed_files: Option<u64>,
    /// Whether `ambiguous-classification` is allowed. The default is true.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOOL"))]
    pub allow_ambiguous_full_escalation: Option<bool>,
    /// Save it, with its evidence, under its canonical name in `.ephemeral/`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub write: bool,
}

impl DeriveScopeRequest {
    /// A first review on `surface`. `checked` states that the change was judged for reasons to escalate.
    pub fn new(surface: Surface, checked: bool) -> Self {
        Self {
            surface,
            checked,
            base: None,
            provider_scope_evidence: None,
            head: None,
            last_reviewed: None,
            prior_context: None,
            reasons: Vec::new(),
            notes: None,
            governed_path_pattern: None,
            configured_path_pattern: None,
            max_narrow_changed_files: None,
            allow_ambiguous_full_escalation: None,
            write: false,
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<Derived<ScopeDecision>>> {
        let (git, head) = (context.git()?, context.head(self.head.as_deref())?);
        let mut judgement = ScopeJudgement::default();
        judgement.checked = self.checked;
        judgement.reasons.clone_from(&self.reasons);
        judgement.notes = self.notes.clone().unwrap_or_default();
        judgement.prior_context.clone_from(&self.prior_context);
        judgement.last_reviewed = self
            .last_reviewed
            .as_deref()
            .map(|last| last.parse().or_else(|_| resolve_commit(git, last)))
            .transpose()?;
        let policy = policy(
            self.governed_path_pattern.as_ref(),
            self.configured_path_pattern.as_ref(),
            self.max_narrow_changed_files,
            self.allow_ambiguous_full_escalation,
        );
        let derive = |base| artifacts::derive_scope(git, &head, base, &policy, &judgement);

        match (self.surface, self.base.as_deref()) {
            (Surface::PrReview, base) => {
                let (given, kind) =
                    (self.provider_scope_evidence.as_ref(), ArtifactKind::ProviderScopeEvidence);
                let (path, evidence) =
                    context.given_or_filed("provider_scope_evidence", given, kind, &head)?;
                let report = derive(ScopeBase::PullRequest(&evidence))?;
                let wanted = base
                    .map(|base| resolve_from_merge_base(git, base, head.as_str()))
                    .transpose()?;
                if wanted.zip(report.result.as_ref()).is_some_and(|(wanted, derived)| {
                    wanted.to_string() != derived.artifact.full_range
                }) {
                    let message =
                        "`base` has another merge base than the one that the evidence proves";
                    return Err(Error::argument(
                        "base",
                        message,
                        "leave it out, or fetch the base branch",
                    ));
                }
                context.save(report, self.write, &[(path, &evidence)])
            }
            _ if self.provider_scope_evidence.is_some() => Err(Error::argument(
                "provider_scope_evidence",
                "only a pull request has provider evidence",
                "leave it out, or use the surface `pr-review`",
            )),
            (_, Some(base)) => context.save(derive(ScopeBase::Branch(base))?, self.write, &[]),
            (_, None) => Err(Diagnostic::new(codes::MISSING_ARGUMENT, "a branch needs `base`")
                .input("base")
                .help("name the branch that it will merge into")
                .into()),
        }
    }
}
