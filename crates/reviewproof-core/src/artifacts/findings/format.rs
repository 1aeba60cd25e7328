//! `play-review/findings/v1` and `/v2`.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::git::PATH_PATTERN;

keywords! {
    /// The format of a findings envelope.
    pub enum FindingsSchema {
        /// Without incomplete routes.
        V1 = "play-review/findings/v1",
        /// With `incomplete_topical_routes`.
        V2 = "play-review/findings/v2",
    }
}

keywords! {
    /// How much a finding weighs.
    pub enum FindingSeverity {
        /// It must be mended before a merge.
        Blocking = "Blocking",
        /// It need not be.
        Nit = "Nit",
    }
}

keywords! {
    /// What a finding is about.
    pub enum FindingCategory {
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
    pub enum Critic {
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
    pub enum TopicalRoute {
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
    pub enum RouteDisposition {
        /// It lacked context.
        NeedsContext = "NEEDS_CONTEXT",
        /// It said that it failed.
        Failed = "FAILED",
        /// Its controller saw it fail.
        ControllerObservedFailure = "CONTROLLER_OBSERVED_FAILURE",
    }
}

/// What a review found. It and its findings may have other keys too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend(
    "if" = {"properties": {"schema": {"const": "play-review/findings/v2"}}},
    "then" = {"required": ["incomplete_topical_routes"]},
    "else" = {"properties": {"incomplete_topical_routes": {"maxItems": 0}}},
))]
#[non_exhaustive]
pub struct FindingsEnvelope {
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
    /// In a follow-up: the earlier blockers that are mended.
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "well_formed")]
    #[schemars(with = "Vec<ResolvedFinding>")]
    pub resolved: Vec<ResolvedFinding>,
}

/// An envelope is valid even if `resolved` holds something else, which then resolves nothing.
fn well_formed<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<ResolvedFinding>, D::Error> {
    let list = serde_json::Value::deserialize(list)?;
    let entries = list.as_array().into_iter().flatten();
    Ok(entries.filter_map(|entry| ResolvedFinding::deserialize(entry).ok()).collect())
}

/// A blocker of an earlier review that is mended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ResolvedFinding {
    /// Its file, as the review that last listed it gives it.
    #[schemars(pattern(PATH_PATTERN))]
    pub path: String,
    /// Its line, likewise.
    pub line: NonZeroU64,
    /// How it was mended.
    #[schemars(pattern(r"\S"))]
    pub reason: String,
}

/// One finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend(
    "if" = {"properties": {"severity": {"const": "Nit"}}},
    "then" = {"required": ["critic"], "properties": {"critic": {"type": "null"}}},
))]
#[non_exhaustive]
pub struct ReviewFinding {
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
    /// The text that is posted.
    pub body: String,
}

/// A topical review that did not finish, which blocks approval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IncompleteRoute {
    /// Which one.
    pub route: TopicalRoute,
    /// Why.
    pub disposition: RouteDisposition,
}
