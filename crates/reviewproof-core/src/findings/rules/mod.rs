//! The reasons to drop a finding, one to a file. Each needs proof; doubt means valid.

mod absent;
mod caught_by_ci;
mod fenced;
mod no_file;
mod phrases;
mod pre_existing;
mod suppressed;
mod unknown_convention;

use super::Call;
use super::case::Case;
use super::guess::Guess;
use super::model::FindingVerdict;
use super::proof::Sight;
use crate::{Code, Result};
use phrases::Phrases;
use unknown_convention::Conventions;

/// The verdict on one finding.
pub(super) struct Ruling {
    pub(super) verdict: FindingVerdict,
    pub(super) code: Code,
    pub(super) reason: String,
}

impl Ruling {
    pub(super) fn valid(code: Code, reason: impl Into<String>) -> Self {
        Self { verdict: FindingVerdict::Valid, code, reason: reason.into() }
    }

    /// Private, so that only a rule can drop a finding.
    fn invalid(code: Code, reason: impl Into<String>) -> Self {
        Self { verdict: FindingVerdict::Invalid, code, reason: reason.into() }
    }
}

/// What the caller says about the rules that findings cite.
pub(super) struct Policy {
    conventions: Option<Conventions>,
    ci_catches: Phrases,
    code_block_rules: Phrases,
}

impl Policy {
    pub(super) fn read(call: Call<'_>) -> Result<Self> {
        Ok(Self {
            conventions: Conventions::read(call)?,
            ci_catches: Phrases::new(call.options.ci_catches),
            code_block_rules: Phrases::new(call.options.code_block_rules),
        })
    }

    /// The ruling that holds wherever in its file the finding points, if any.
    pub(super) fn before_search(&self, case: &Case<'_>) -> Result<Option<Ruling>> {
        let ruling = suppressed::check(case)
            .or_else(|| unknown_convention::check(case, self.conventions.as_ref()?))
            .or_else(|| caught_by_ci::check(case, &self.ci_catches));
        ruling.map_or_else(|| no_file::check(case), |ruling| Ok(Some(ruling)))
    }

    /// The ruling on a finding whose file has been searched, unless it simply stands.
    pub(super) fn after_search(
        &self,
        case: &Case<'_>,
        sight: &Sight,
        guess: Option<Guess>,
    ) -> Result<Option<Ruling>> {
        Ok(match sight {
            Sight::Refuted(refuted) => Some(absent::ruling(case, refuted)?),
            _ => fenced::check(case, sight.proved(), &self.code_block_rules)?
                .or_else(|| pre_existing::check(case, sight.proved(), guess)),
        })
    }
}
