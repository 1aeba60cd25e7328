//! The verdict on one finding. To be dropped, it needs a ground.

use super::judge::Objection;
use super::rules::{CaughtByCi, InBaseline, Retracted, UnknownRule};
use crate::findings::FindingVerdict;
use crate::findings::locate::facts::{Fenced, NoContent, Untouched};
use crate::findings::locate::proof::Refuted;
use crate::{Code, codes};

pub(crate) enum Ruling {
    /// With why, as a code and in a sentence.
    Kept(Code, String),
    Dropped(Ground),
}

/// Why a finding is false. Each variant holds the fact that shows it. Those have private fields, so
/// only the code that checks a fact can make it.
pub(crate) enum Ground {
    NoContent(NoContent),
    QuotationAbsent(Refuted),
    PreExisting(Untouched),
    InBaseline(InBaseline),
    InsideFence(Fenced),
    UnknownRule(UnknownRule),
    CaughtByCi(CaughtByCi),
    Retracted(Retracted),
    Judged(Objection),
}

impl Ruling {
    /// Nothing shows that it is true, and nothing that it is false.
    pub(crate) fn in_doubt(reason: impl Into<String>) -> Self {
        Self::Kept(codes::UNCONFIRMED, reason.into())
    }

    pub(crate) fn is_kept(&self) -> bool {
        matches!(self, Self::Kept(..))
    }

    pub(crate) fn is_pre_existing(&self) -> bool {
        match self {
            Self::Kept(code, _) => *code == codes::PRE_EXISTING,
            Self::Dropped(ground) => matches!(ground, Ground::PreExisting(_)),
        }
    }

    /// What a decision says of it. Nothing else gives the verdict `invalid`.
    pub(crate) fn into_words(self) -> (FindingVerdict, Code, String) {
        let (code, reason) = match self {
            Self::Kept(code, reason) => return (FindingVerdict::Valid, code, reason),
            Self::Dropped(ground) => match ground {
                Ground::NoContent(fact) => (fact.code(), fact.to_string()),
                Ground::QuotationAbsent(fact) => (codes::QUOTATION_ABSENT, fact.to_string()),
                Ground::PreExisting(fact) => (codes::PRE_EXISTING, fact.to_string()),
                Ground::InBaseline(fact) => (codes::PRE_EXISTING, fact.to_string()),
                Ground::InsideFence(fact) => (codes::INSIDE_CODE_FENCE, fact.to_string()),
                Ground::UnknownRule(fact) => (codes::UNKNOWN_RULE, fact.to_string()),
                Ground::CaughtByCi(fact) => (codes::CAUGHT_BY_CI, fact.to_string()),
                Ground::Retracted(fact) => (codes::SUPPRESSED_AT_SOURCE, fact.to_string()),
                Ground::Judged(fact) => (codes::JUDGED_INVALID, fact.to_string()),
            },
        };
        (FindingVerdict::Invalid, code, reason)
    }
}
