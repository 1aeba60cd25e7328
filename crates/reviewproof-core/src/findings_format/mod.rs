//! `play-review/findings`, in all its versions. The artifacts hold a file to it, and `check` reads one.

mod check_record;
pub(crate) mod presentation;
pub(crate) mod resolved;
pub(crate) mod v3;

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::git::{CommitId, PATH_PATTERN};
pub(crate) use check_record::{CheckRecord, DroppedFinding};
use v3::{
    FindingAssessment, ID_PATTERN, IncompleteReviewRoute, PresentationOverride, PriorDisposition,
    ReviewVerification,
};

keywords! {
    /// The format of a findings envelope.
    pub enum FindingsSchema {
        /// Without incomplete routes.
        V1 = "play-review/findings/v1",
        /// With `incomplete_topical_routes`.
        V2 = "play-review/findings/v2",
        /// With ids, assessments, verification and dispositions.
        V3 = "play-review/findings/v3",
    }
}

keywords! {
    /// How much a finding weighs.
    pub(crate) enum FindingSeverity {
        /// It must be mended before a merge.
        Blocking = "Blocking",
        /// It need not be.
        Nit = "Nit",
    }
}

keywords! {
    /// What a finding is about.
    pub(crate) enum FindingCategory {
        /// Wrong behaviour.
        Logic = "Logic",
        /// Harm to data or security.
        Safety = "Safety",
        /// The structure of the system.
        Architecture = "Architecture",
        /// Missing or weak tests.
        Tests = "Tests",
        /// Code that is hard to change.
        Maintainability = "Maintainability",
        /// Missing or wrong documentation.
        Documentation = "Documentation",
        /// A promise to others.
        Contracts = "Contracts",
    }
}

keywords! {
    /// A second reviewer's verdict on a blocking finding.
    pub(crate) enum Critic {
        /// It stands.
        Valid = "VALID",
        /// It is wrong, and counts for nothing.
        Invalid = "INVALID",
        /// It counts as a nit.
        Downgrade = "DOWNGRADE",
    }
}

keywords! {
    /// Where a finding is posted.
    pub enum AnchorKind {
        /// Inline, on the line that it is about.
        Natural = "natural",
        /// Inline, on a line that stands in for a file that should have changed.
        MissingFile = "missing-file",
        /// In the review's body.
        OutOfDiff = "out-of-diff",
    }
}

keywords! {
    /// A topical review.
    pub(crate) enum TopicalRoute {
        /// Route D7.
        D7 = "D7",
        /// Route D8.
        D8 = "D8",
        /// Route D9.
        D9 = "D9",
    }
}

keywords! {
    /// Why a topical review did not finish.
    pub(crate) enum RouteDisposition {
        /// It lacked context.
        NeedsContext = "NEEDS_CONTEXT",
        /// It said that it failed.
        Failed = "FAILED",
        /// Its controller saw it fail.
        ControllerObservedFailure = "CONTROLLER_OBSERVED_FAILURE",
    }
}

/// What a review found. It and its findings may have other keys too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(extend(
    "if" = {"properties": {"schema": {"const": "play-review/findings/v2"}}},
    "then" = {"required": ["incomplete_topical_routes"]},
    "else" = {
        "properties": {"incomplete_topical_routes": {"maxItems": 0}},
        "if": {"properties": {"schema": {"const": "play-review/findings/v3"}}},
        "then": {
            "required": ["review_head_sha", "verification", "incomplete_review_routes", "prior_dispositions"],
            "properties": {"findings": assessed_findings(), "carry_forward": assessed_findings()},
        },
    },
))]
pub(crate) struct FindingsEnvelope {
    /// The format.
    pub schema: FindingsSchema,
    /// What this review found.
    pub findings: Vec<ReviewFinding>,
    /// What earlier reviews found that is still open.
    pub carry_forward: Vec<ReviewFinding>,
    /// In version 2: the topical reviews that did not finish, each once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<IncompleteRoute>", extend("uniqueItems" = true))]
    pub incomplete_topical_routes: Option<Vec<IncompleteRoute>>,
    /// The blockers of earlier reviews that are mended or wrong.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<ResolvedFinding>")]
    pub resolved: Vec<ResolvedFinding>,
    /// In version 3: the reviewed commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "CommitId")]
    pub review_head_sha: Option<CommitId>,
    /// In version 3: the verification of the selected findings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "ReviewVerification")]
    pub verification: Option<ReviewVerification>,
    /// In version 3: the parts of the review that did not finish, each once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<IncompleteReviewRoute>", extend("uniqueItems" = true))]
    pub incomplete_review_routes: Option<Vec<IncompleteReviewRoute>>,
    /// In version 3: the earlier findings that are settled, each once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<PriorDisposition>", extend("uniqueItems" = true))]
    pub prior_dispositions: Option<Vec<PriorDisposition>>,
    /// In version 3: changes to what is posted, at most one for a finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<PresentationOverride>", extend("uniqueItems" = true))]
    pub presentation_overrides: Option<Vec<PresentationOverride>>,
    /// The check that it was made from. `derive` writes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "CheckRecord")]
    pub reviewproof_check: Option<CheckRecord>,
}

impl FindingsEnvelope {
    /// An envelope of version 1 for the findings of `check`, which are yet to be added.
    pub(crate) fn of_check(check: CheckRecord, resolved: Vec<ResolvedFinding>) -> Self {
        Self {
            schema: FindingsSchema::V1,
            findings: Vec::new(),
            carry_forward: Vec::new(),
            incomplete_topical_routes: None,
            resolved,
            review_head_sha: None,
            verification: None,
            incomplete_review_routes: None,
            prior_dispositions: None,
            presentation_overrides: None,
            reviewproof_check: Some(check),
        }
    }
}

/// What the schema asks of a list of findings in version 3.
fn assessed_findings() -> serde_json::Value {
    serde_json::json!({
        "uniqueItems": true,
        "items": {
            "required": ["id", "origin_head_sha", "critic", "assessment"],
            "properties": {"why": {"pattern": r"\S"}, "recommendation": {"pattern": r"\S"}},
        },
    })
}

/// A blocker of an earlier review that is mended or wrong. Give its `id`, or its `path` and `line`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("if" = {"required": ["id"]}, "else" = {"required": ["path", "line"]}))]
#[non_exhaustive]
pub struct ResolvedFinding {
    /// The id that the gate gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub id: Option<String>,
    /// With its reviewer's own id: the commit that it was first found at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "CommitId")]
    pub origin_head_sha: Option<CommitId>,
    /// Its file, as the gate gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", pattern(PATH_PATTERN))]
    pub path: Option<String>,
    /// Its line, likewise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "NonZeroU64")]
    pub line: Option<NonZeroU64>,
    /// Why it no longer blocks.
    #[schemars(pattern(r"\S"))]
    pub reason: String,
}

/// One finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(extend(
    "if" = {"properties": {"severity": {"const": "Nit"}}},
    "then" = {"required": ["critic"], "properties": {"critic": {"type": "null"}}},
))]
pub(crate) struct ReviewFinding {
    /// The file, from the repository's root.
    #[schemars(pattern(PATH_PATTERN))]
    pub path: String,
    /// The line in the head, or the last line of a range.
    pub line: NonZeroU64,
    /// The first line of a range.
    pub start_line: Option<NonZeroU64>,
    /// How much it weighs.
    pub severity: FindingSeverity,
    /// What it is about.
    pub category: FindingCategory,
    /// A second reviewer's verdict. For a nit it is there, and null.
    pub critic: Option<Critic>,
    /// Where it is posted.
    pub anchor: AnchorKind,
    /// Why it matters.
    pub why: String,
    /// What to do.
    pub recommendation: String,
    /// The text that is posted. In version 3 it is `**SEVERITY | CATEGORY** — WHY`, a blank line, and
    /// `**Recommendation:** RECOMMENDATION`.
    pub body: String,
    /// In version 3: its id, which stands once in a list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", pattern(ID_PATTERN))]
    pub id: Option<String>,
    /// In version 3: the commit that it was first found at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "CommitId")]
    pub origin_head_sha: Option<CommitId>,
    /// In version 3: what it rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "FindingAssessment")]
    pub assessment: Option<FindingAssessment>,
    /// The tool that reported it. `derive` writes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub tool: Option<String>,
}

/// A topical review that did not finish, which blocks approval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct IncompleteRoute {
    /// Which one.
    pub route: TopicalRoute,
    /// Why.
    pub disposition: RouteDisposition,
}
