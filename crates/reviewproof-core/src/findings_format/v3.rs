//! What `play-review/findings/v3` adds to the earlier versions.

use schemars::JsonSchema;
use serde::Serialize;

use super::{FindingCategory, FindingSeverity, RouteDisposition};
use crate::git::CommitId;
use crate::json::{Node, Nullable, Read, malformed};

/// The form of a finding's id, for schemas.
pub(super) const ID_PATTERN: &str = "^[A-Za-z0-9_-]+$";

#[derive(Clone, Copy)]
pub(crate) struct FindingId<'a>(pub(crate) &'a str);

impl<'a> Read<'a> for FindingId<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        let id: &str = node.read()?;
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        if id.is_empty() || !id.bytes().all(is_allowed) {
            return malformed(node, id, "an id of ASCII letters, digits, `_` and `-`");
        }
        Some(Self(id))
    }
}

keywords! {
    /// How far the verification of findings got.
    pub enum VerificationState {
        /// None was selected for it.
        NotRequired = "not-required",
        /// It gave its verdicts.
        Completed = "completed",
        /// It did not finish.
        Incomplete = "incomplete",
    }
}

keywords! {
    /// A part of a review.
    pub(crate) enum ReviewRoute {
        /// The review of the change.
        IndependentReview = "independent-review",
        /// The verification of selected findings.
        TargetedVerification = "targeted-verification",
        /// What earlier producers call `independent-review`.
        D7 = "D7",
        /// What earlier producers call `targeted-verification`.
        D10 = "D10",
    }
}

impl ReviewRoute {
    /// The same route under its present name.
    pub(crate) fn renamed(self) -> Self {
        match self {
            Self::IndependentReview | Self::D7 => Self::IndependentReview,
            Self::TargetedVerification | Self::D10 => Self::TargetedVerification,
        }
    }
}

keywords! {
    /// When a finding was last judged.
    pub(crate) enum FindingFreshness {
        /// At the review's head.
        Fresh = "fresh",
        /// Earlier, and it was checked to hold at the head. Only a nit is reused.
        Reused = "reused",
    }
}

keywords! {
    /// Why a blocking finding was sent to the verifier.
    pub(crate) enum VerificationSelection {
        /// It was not.
        None = "none",
        /// Much depends on it.
        Consequential = "consequential",
        /// Somebody disagrees.
        Disputed = "disputed",
        /// The reviewer is not sure.
        Uncertain = "uncertain",
    }
}

keywords! {
    /// How an earlier finding was settled.
    pub(crate) enum PriorStatus {
        /// It is mended.
        Resolved = "resolved",
        /// It was wrong.
        Invalid = "invalid",
    }
}

/// The verification of a review's selected findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReviewVerification {
    /// How far it got, which is the same for every selected finding.
    pub state: VerificationState,
    /// Why.
    #[schemars(pattern(r"\S"))]
    pub reason: String,
    /// The ids of the selected findings of both lists.
    #[schemars(extend("uniqueItems" = true), inner(pattern(ID_PATTERN)))]
    pub selected_ids: Vec<String>,
}

/// A part of a review that did not finish, which blocks approval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct IncompleteReviewRoute {
    /// Which one.
    pub route: ReviewRoute,
    /// Why.
    pub disposition: RouteDisposition,
}

/// What a finding rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FindingAssessment {
    /// When it was last judged.
    pub state: FindingFreshness,
    /// The commit that it was judged at; if it is fresh, the review's head.
    pub assessed_head_sha: CommitId,
    /// If it is reused, the review's head; otherwise null.
    #[schemars(with = "Nullable<CommitId>")]
    pub reuse_checked_head_sha: Option<CommitId>,
    /// What was looked at.
    #[schemars(pattern(r"\S"))]
    pub basis: String,
    /// Why it was sent to the verifier, if it was.
    pub selection: VerificationSelection,
    /// How far that got. The finding has a `critic` exactly when it is `completed`.
    pub verification: VerificationState,
}

/// An earlier finding that is settled. It closes that blocker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PriorDisposition {
    /// The finding's id.
    #[schemars(pattern(ID_PATTERN))]
    pub id: String,
    /// The commit that it was first found at.
    pub origin_head_sha: CommitId,
    /// How it was settled.
    pub status: PriorStatus,
    /// The review's head.
    pub assessed_head_sha: CommitId,
    /// Why.
    #[schemars(pattern(r"\S"))]
    pub reason: String,
}

/// A change to how a finding is posted. It changes no count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "action", rename_all = "lowercase", deny_unknown_fields)]
#[expect(dead_code, reason = "only the schema is made from it")]
pub(crate) enum PresentationOverride {
    /// It is not posted.
    Drop {
        /// The finding's id.
        #[schemars(pattern(ID_PATTERN))]
        id: String,
    },
    /// It is posted under another heading.
    Reclassify {
        /// The finding's id.
        #[schemars(pattern(ID_PATTERN))]
        id: String,
        /// The severity to show.
        severity: FindingSeverity,
        /// The category to show.
        category: FindingCategory,
    },
}
