//! The reasons to drop a finding, one to a file. Each needs a [`Ground`]; doubt means valid.

mod absent;
pub(super) mod baseline;
mod caught_by_ci;
mod fenced;
mod no_file;
mod phrases;
mod pre_existing;
pub(super) mod suppressed;
mod unknown_convention;

use std::ops::ControlFlow;

use super::ruling::{Ground, Ruling};
use crate::Result;
use crate::findings::Call;
use crate::findings::locate::case::Case;
use crate::findings::locate::file::File;
use crate::findings::locate::guess::Guess;
use crate::findings::locate::proof::Proof;
use crate::findings::read::BaseRun;
pub(crate) use baseline::InBaseline;
pub(crate) use caught_by_ci::CaughtByCi;
use phrases::Phrases;
pub(crate) use suppressed::{AddedSuppressions, Retracted};
use unknown_convention::Conventions;
pub(crate) use unknown_convention::UnknownRule;

/// What the caller says about the rules that findings cite, and about what was reported before.
pub(crate) struct Policy {
    pub(super) baseline: Option<BaseRun>,
    conventions: Option<Conventions>,
    ci_catches: Phrases,
    code_block_rules: Phrases,
}

impl Policy {
    pub(crate) fn read(call: Call<'_>, baseline: Option<BaseRun>) -> Result<Self> {
        Ok(Self {
            baseline,
            conventions: Conventions::read(call)?,
            ci_catches: Phrases::new(&call.request.ci_catches),
            code_block_rules: Phrases::new(&call.request.code_block_rules),
        })
    }

    /// The ruling that holds wherever in its file the finding points, or else that file.
    pub(crate) fn before_search<'c>(
        &self,
        case: &Case<'c>,
    ) -> Result<ControlFlow<Ruling, &'c File<'c>>> {
        let ground = (Retracted::of(case).map(Ground::Retracted))
            .or_else(|| InBaseline::of(case).map(Ground::InBaseline))
            .or_else(|| UnknownRule::of(case, self.conventions.as_ref()?).map(Ground::UnknownRule))
            .or_else(|| CaughtByCi::of(case, &self.ci_catches).map(Ground::CaughtByCi));
        match ground {
            Some(ground) => Ok(ControlFlow::Break(Ruling::Dropped(ground))),
            None => no_file::check(case),
        }
    }

    /// The ruling on a finding whose `file` has been searched, unless it simply stands.
    pub(crate) fn after_search(
        &self,
        case: &Case<'_>,
        file: &File<'_>,
        proof: &Proof,
        guess: Option<Guess>,
    ) -> Result<Option<Ruling>> {
        Ok(match proof {
            Proof::Refuted(refuted) => Some(absent::ruling(case, refuted)?),
            _ => fenced::check(case, file, proof.proved(), &self.code_block_rules)?
                .or_else(|| pre_existing::check(case, file, proof.proved(), guess)),
        })
    }
}
