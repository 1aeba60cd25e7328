//! The five grades of an issue's complexity, and the score that they give.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::json::{Node, Read, malformed};
use crate::keyword::Keyword;
use crate::{Diagnostic, Error, Result, codes};

pub(super) const TOP_GRADE: u8 = 4;
pub(super) const TOP_BAND: u8 = 3;
const BAND_WIDTH: u8 = 25;

keywords! {
    /// One of the five things that are graded.
    pub enum GradeAxis {
        /// How much is touched.
        Scope = "scope",
        /// How much else must agree with it.
        Coupling = "coupling",
        /// What a mistake costs.
        Risk = "risk",
        /// How much is unsettled.
        Uncertainty = "uncertainty",
        /// How hard it is to prove right.
        Verification = "verification",
    }
}

impl GradeAxis {
    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        Self::VALUES.iter().copied()
    }

    /// Its name in verdicts and rationale lines.
    pub(super) fn title(self) -> &'static str {
        ["Scope", "Coupling", "Risk", "Uncertainty", "Verification"][self as usize]
    }
}

/// Five grades, each from 0 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Grades {
    /// How much is touched.
    scope: u8,
    /// How much else must agree with it.
    coupling: u8,
    /// What a mistake costs.
    risk: u8,
    /// How much is unsettled.
    uncertainty: u8,
    /// How hard it is to prove right.
    verification: u8,
}

impl Grades {
    /// The grades, if none is above 4.
    pub fn new(
        scope: u8,
        coupling: u8,
        risk: u8,
        uncertainty: u8,
        verification: u8,
    ) -> Result<Self> {
        let grades = Self { scope, coupling, risk, uncertainty, verification };
        let too_high = GradeAxis::all().filter(|axis| grades.get(*axis) > TOP_GRADE).map(|axis| {
            Diagnostic::new(
                codes::INVALID_ARGUMENT,
                format!("`{axis}` cannot be {}", grades.get(axis)),
            )
            .input(axis.as_str())
            .help("give a grade from 0 to 4")
        });
        Error::any(too_high.collect()).map(|()| grades)
    }

    /// The grades that `grade` gives, if it gives all five. It is asked for each.
    pub(super) fn gather(mut grade: impl FnMut(GradeAxis) -> Option<u8>) -> Option<Self> {
        use GradeAxis::*;
        let [s, c, r, u, v] = [Scope, Coupling, Risk, Uncertainty, Verification].map(&mut grade);
        Self::new(s?, c?, r?, u?, v?).ok()
    }

    /// One of them.
    pub fn get(self, axis: GradeAxis) -> u8 {
        [self.scope, self.coupling, self.risk, self.uncertainty, self.verification][axis as usize]
    }

    fn own_capability(self) -> u8 {
        self.risk.max(self.uncertainty).saturating_sub(1)
    }

    pub(super) fn capability(self) -> u8 {
        self.own_capability().max(if self.coupling >= 3 { 2 } else { 0 })
    }

    pub(super) fn volume(self) -> u8 {
        (self.scope + self.coupling + self.verification) * 2
    }

    pub(super) fn score(self) -> u8 {
        BAND_WIDTH * self.capability() + self.volume()
    }

    /// The axis that sets the capability.
    pub(super) fn driver(self) -> GradeAxis {
        if self.capability() > self.own_capability() {
            GradeAxis::Coupling
        } else if self.uncertainty > self.risk {
            GradeAxis::Uncertainty
        } else {
            GradeAxis::Risk
        }
    }
}

/// The band of any score that a title may carry.
pub(super) fn band(score: u8) -> u8 {
    (score / BAND_WIDTH).min(TOP_BAND)
}

pub(super) fn calls_for_plan(score: u8) -> bool {
    band(score) == TOP_BAND
}

/// A number from 0 to 4.
#[derive(Clone, Copy)]
pub(super) struct Grade(pub(super) u8);

impl Read<'_> for Grade {
    fn read(node: Node<'_>) -> Option<Self> {
        let number: u64 = node.read()?;
        let grade = u8::try_from(number).ok().filter(|grade| *grade <= TOP_GRADE);
        grade.map(Self).or_else(|| malformed(node, number, "a grade from 0 to 4"))
    }
}

impl Read<'_> for Grades {
    fn read(node: Node<'_>) -> Option<Self> {
        node.closed(|object| {
            Self::gather(|axis| object.value(axis.as_str()).map(|Grade(grade)| grade))
        })?
    }
}

/// A grade that the rationale line has wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GradeDifference {
    /// The axis.
    pub axis: GradeAxis,
    /// The grade.
    pub stated: u8,
    /// The validator's.
    pub traced: u8,
}

/// Its `Differs:` line.
impl fmt::Display for GradeDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Differs: {} {} → {}", self.axis.title(), self.stated, self.traced)
    }
}

/// Every one of the 3,125 combinations.
#[cfg(test)]
pub(super) fn every_combination() -> impl Iterator<Item = Grades> {
    let digit = |index: u32, axis| (index / 5_u32.pow(axis as u32) % 5) as u8;
    (0..3125).filter_map(move |index| {
        Grades::gather(|axis: GradeAxis| Some(digit(index, axis as usize)))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_combination_follows_the_table() {
        for grades in every_combination() {
            let Grades { scope, coupling, risk, uncertainty, verification } = grades;
            let mapped = [0, 0, 1, 2, 3][usize::from(risk.max(uncertainty))];
            let capability = if coupling >= 3 && mapped < 2 { 2 } else { mapped };
            let volume = 2 * scope + 2 * coupling + 2 * verification;
            assert_eq!((grades.capability(), grades.volume()), (capability, volume), "{grades:?}");
            assert_eq!(
                (grades.score(), band(grades.score())),
                (25 * capability + volume, capability)
            );
            assert_eq!(grades.driver() == GradeAxis::Coupling, capability != mapped);
        }
        assert_eq!(every_combination().count(), 3125);
    }

    #[test]
    fn only_48_scores_can_be_computed() {
        let runs = [0..=20, 25..=45, 50..=74, 75..=99];
        let expected: BTreeSet<u8> = runs.into_iter().flat_map(|run| run.step_by(2)).collect();
        assert_eq!(every_combination().map(Grades::score).collect::<BTreeSet<_>>(), expected);
        assert_eq!(expected.len(), 48);
    }
}
