//! The verdict on an issue that stays open: its score, its size, and whether it needs an update.

use std::collections::HashSet;

use super::judgement::{Axes, Trait, Wanted};
use super::{Case, Ending, UpdateReason};
use crate::issue::body::{Body, Stated, title_score};
use crate::issue::gh::Snapshot;
use crate::issue::pinned::Pinned;
use crate::issue::written::{
    Consistency, GOAL_WORDS, Headline, Note, Parts, WrittenVerdict, too_many_words,
};
use crate::issue::{GradeAxis, GradeDifference, Grades, ScopeDisposition};
use crate::json::At;
use crate::markdown::inline;
use crate::text::counted;
use crate::{Diagnostic, Result, codes};

/// The fewest files that make Scope 1, 2, 3 and 4.
const SCOPE_FILES: [usize; 4] = [2, 3, 6, 15];
const TRAIT_FLOORS: [(Trait, GradeAxis, u8); 3] = [
    (Trait::Enforcing, GradeAxis::Risk, 4),
    (Trait::Safety, GradeAxis::Risk, 3),
    (Trait::OmittedSite, GradeAxis::Uncertainty, 2),
];
const DESIGN_DEFECT_CAPABILITY: u8 = 2;

/// The grades that the issue states, and states otherwise. One that it lacks is no difference.
pub(in crate::issue) fn differences(issue: &Snapshot, grades: Grades) -> Vec<GradeDifference> {
    let line = Stated::in_body(&issue.body);
    let stated = GradeAxis::all().filter_map(|axis| {
        Some(GradeDifference { axis, stated: line.grade(axis)?, traced: grades.get(axis) })
    });
    stated.filter(|grade| grade.stated != grade.traced).collect()
}

/// The reasons for an update that take no judgement of what is material.
pub(in crate::issue) fn evident_reasons(
    parts: &Parts,
    grades: Grades,
    issue: &Snapshot,
    pinned: &Pinned,
) -> Vec<UpdateReason> {
    let title = title_score(&issue.title);
    let reasons = [
        (UpdateReason::ArchitectureGap, parts.has_architecture_gap()),
        (
            UpdateReason::ConsistencyGap,
            parts.consistency.iter().any(|note| note.mark != Consistency::Consistent),
        ),
        (
            UpdateReason::Restructure,
            parts.disposition() == ScopeDisposition::Checklist
                && Body::new(&issue.body).checklist().is_empty(),
        ),
        (UpdateReason::MissingPrefix, title.is_none() && !pinned.baseline.unscored_titles),
        (
            UpdateReason::ScoreDiffers,
            title.is_some_and(|score| score != grades.score())
                || Stated::in_body(&issue.body).scores_otherwise(grades),
        ),
        (UpdateReason::GradesDiffer, !differences(issue, grades).is_empty()),
    ];
    reasons.into_iter().filter(|(_, holds)| *holds).map(|(reason, _)| reason).collect()
}

impl Case<'_, '_> {
    pub(super) fn review(&mut self, issue: &Snapshot) -> Result<Option<Ending>> {
        let judgement = self.judgement;
        // With a fault in either, it is not known whether the issue stays open.
        let is_decided = self.central().count() == 1 && !matches!(judgement.close, Wanted::Faulty);
        let why = "the issue stays open";
        let goal = if is_decided {
            judgement.goal.require(judgement.node, why)
        } else {
            judgement.goal.given()
        };
        let axes = if is_decided {
            judgement.axes.require(judgement.node, why)
        } else {
            judgement.axes.given()
        };
        if let Some(goal) = goal {
            too_many_words("the goal", goal.value.0, GOAL_WORDS)
                .into_iter()
                .for_each(|fault| goal.node.report(fault));
            self.parts.goal = Some(Note::new((), inline(goal.value.0)));
        }
        self.assess_proposal()?;
        self.assess_size(issue);
        let Some(grades) = axes.map(|axes| self.grade(axes)).transpose()?.flatten() else {
            return Ok(None);
        };

        self.parts.differs =
            differences(issue, grades).into_iter().map(|differs| Note::new(differs, "")).collect();
        self.reasons.extend(
            judgement.traits.contains(&Trait::OmittedSite).then_some(UpdateReason::MissingScope),
        );
        self.reasons.extend(evident_reasons(self.parts, grades, issue, self.prover.pinned));
        self.list_edits(grades);

        let stated =
            Stated::of(grades, WrittenVerdict::plan_signal(title_score(&issue.title), grades));
        let size = self.parts.disposition().on_verdict_line();
        let driver = match (judgement.driver, grades.driver()) {
            (Some(driver), _) => inline(driver.0),
            (None, GradeAxis::Coupling) => "set by the Coupling floor".to_owned(),
            (None, axis) => format!("set by {}", axis.title()),
        };
        let headline = Headline::Review { update: !self.reasons.is_empty(), stated, size };
        Ok(Some((Note::new(headline, driver), std::mem::take(&mut self.reasons))))
    }

    fn assess_proposal(&mut self) -> Result<()> {
        let judgement = self.judgement;
        for finding in &judgement.architecture {
            self.parts
                .architecture
                .push(Note::new(finding.status, finding.prove_in_brackets(self.prover)?.0));
        }
        for gap in judgement.consistency.iter().filter(|gap| gap.status != Consistency::Consistent)
        {
            self.parts
                .consistency
                .push(Note::new(gap.status, gap.prove_in_brackets(self.prover)?.0));
        }
        let optimal = match self.parts.has_architecture_gap() {
            true => judgement
                .optimal
                .require(judgement.node, "the architecture is not viable as it stands"),
            false => judgement.optimal.given(),
        };
        self.parts.optimal = optimal.map(|optimal| Note::new((), inline(optimal.value.0)));
        Ok(())
    }

    fn assess_size(&mut self, issue: &Snapshot) {
        let Some(division) = &self.judgement.scope else { return };
        let disposition = division.decide();
        if disposition == ScopeDisposition::Checklist
            && !division.is_listed_in(&Body::new(&issue.body).checklist())
        {
            self.reasons.push(UpdateReason::Restructure);
        }
        self.parts.scope = (disposition != ScopeDisposition::Ok)
            .then(|| Note::new(disposition, division.describe(disposition)));
    }

    fn grade(&mut self, axes: &At<'_, Axes<'_>>) -> Result<Option<Grades>> {
        let traits = &self.judgement.traits;
        let files = self.judgement.touched_files.iter().collect::<HashSet<_>>().len();
        let by_files = (
            GradeAxis::Scope,
            SCOPE_FILES.partition_point(|least| *least <= files) as u8,
            counted(files, "touched file"),
        );
        let by_traits = TRAIT_FLOORS.iter().filter(|(name, ..)| traits.contains(name));
        let floors: Vec<_> = by_traits
            .map(|(name, axis, least)| (*axis, *least, format!("the trait `{name}`")))
            .chain([by_files])
            .collect();
        for graded in &axes.value.0 {
            let (axis, grade) = (graded.axis, graded.grade.value.0);
            if let Some((_, least, cause)) =
                floors.iter().find(|(floored, least, _)| *floored == axis && grade < *least)
            {
                graded.grade.node.report(below_floor(axis.title(), grade, *least, cause));
            }
            let evidence = graded.evidence.prove(self.prover, None, &[])?.markdown;
            if graded.evidence.is_empty() {
                let fault = Diagnostic::new(codes::EMPTY_TEXT, format!("`{axis}` has no evidence"));
                graded.grade.node.report(fault.help("say what sets the grade"));
            }
            self.parts.axes.push(Note::new((axis, grade), evidence));
        }
        let grades = self.parts.grades();
        let capability =
            grades.map(Grades::capability).filter(|_| traits.contains(&Trait::DesignDefect));
        if let Some(capability) =
            capability.filter(|capability| *capability < DESIGN_DEFECT_CAPABILITY)
        {
            axes.node.report(below_floor(
                "Capability",
                capability,
                DESIGN_DEFECT_CAPABILITY,
                "the trait `design-defect`",
            ));
        }
        Ok(grades)
    }

    /// The agent's edits, then those that follow from the rules.
    fn list_edits(&mut self, grades: Grades) {
        let Self { judgement, reasons, .. } = self;
        let given = judgement.edits.given().filter(|edits| !edits.value.is_empty());
        if reasons.is_empty() {
            let warning = Diagnostic::new(
                codes::EDITS_UNCALLED_FOR,
                "nothing calls for an update, so the edits are left out",
            );
            return given.into_iter().for_each(|edits| {
                edits
                    .node
                    .report(warning.clone().help("give the material claim or concern behind them"))
            });
        }
        let takes_words = reasons
            .iter()
            .find(|reason| !reason.is_rescore() && **reason != UpdateReason::Restructure);
        if let Some(reason) = takes_words.filter(|_| given.is_none()) {
            let why = format!("the issue needs an update for `{reason}`");
            if let Some(empty) = judgement.edits.require(judgement.node, &why) {
                empty.node.report(Diagnostic::new(codes::EMPTY_TEXT, "`edits` is empty").help(why));
            }
        }
        let mut edits: Vec<_> =
            given.iter().flat_map(|edits| &edits.value).map(|edit| inline(edit.0)).collect();
        if reasons.contains(&UpdateReason::Restructure) {
            edits.push("Add a checklist of the parts under Scope to the body.".to_owned());
        }
        if reasons.iter().any(|reason| reason.is_rescore()) {
            edits.push(format!(
                "Restamp the title prefix, the rationale line and any Execution block to C{}.",
                grades.score()
            ));
        }
        self.parts.edits = edits.into_iter().map(|edit| Note::new((), edit)).collect();
    }
}

fn below_floor(name: &str, actual: u8, least: u8, cause: &str) -> Diagnostic {
    Diagnostic::new(codes::GRADE_BELOW_FLOOR, format!("{name} is too low for {cause}"))
        .expected(format!("at least {least}"))
        .actual(actual)
        .help("when two grades fit, the higher applies")
}
