//! The reasons to drop a finding, one to a file. Each needs proof; doubt means valid.

mod absent;
mod caught_by_ci;
mod fenced;
mod no_file;
mod phrases;
mod pre_existing;
mod suppressed;
mod unknown_convention;

use crate::findings::Call;
use crate::findings::locate::case::Case;
use crate::findings::locate::guess::Guess;
use crate::findings::locate::proof::Proof;
use crate::findings::result::FindingVerdict;
use crate::{Code, Result};
use phrases::Phrases;
use unknown_convention::Conventions;

/// The verdict on one finding.
pub(crate) struct Ruling {
    pub(crate) verdict: FindingVerdict,
    pub(crate) code: Code,
    pub(crate) reason: String,
}

impl Ruling {
    pub(crate) fn valid(code: Code, reason: impl Into<String>) -> Self {
        Self { verdict: FindingVerdict::Valid, code, reason: reason.into() }
    }

    /// Private, so that only a rule can drop a finding.
    fn invalid(code: Code, reason: impl Into<String>) -> Self {
        Self { verdict: FindingVerdict::Invalid, code, reason: reason.into() }
    }
}

/// What the caller says about the rules that findings cite.
pub(crate) struct Policy {
    conventions: Option<Conventions>,
    ci_catches: Phrases,
    code_block_rules: Phrases,
}

impl Policy {
    pub(crate) fn read(call: Call<'_>) -> Result<Self> {
        Ok(Self {
            conventions: Conventions::read(call)?,
            ci_catches: Phrases::new(&call.request.ci_catches),
            code_block_rules: Phrases::new(&call.request.code_block_rules),
        })
    }

    /// The ruling that holds wherever in its file the finding points, if any.
    pub(crate) fn before_search(&self, case: &Case<'_>) -> Result<Option<Ruling>> {
        let ruling = suppressed::check(case)
            .or_else(|| unknown_convention::check(case, self.conventions.as_ref()?))
            .or_else(|| caught_by_ci::check(case, &self.ci_catches));
        ruling.map_or_else(|| no_file::check(case), |ruling| Ok(Some(ruling)))
    }

    /// The ruling on a finding whose file has been searched, unless it simply stands.
    pub(crate) fn after_search(
        &self,
        case: &Case<'_>,
        proof: &Proof,
        guess: Option<Guess>,
    ) -> Result<Option<Ruling>> {
        Ok(match proof {
            Proof::Refuted(refuted) => Some(absent::ruling(case, refuted)?),
            _ => fenced::check(case, proof.proved(), &self.code_block_rules)?
                .or_else(|| pre_existing::check(case, proof.proved(), guess)),
        })
    }
}
