//! The rationale line, and the verdict line that shares its formula.

use crate::issue::grades::{TOP_GRADE, calls_for_plan};
use crate::issue::{GradeAxis, Grades, Stage};
use crate::markdown::{self, Line, inline};

/// The numbers that a line states. Real lines stray, so any may be absent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::issue) struct Stated {
    pub(in crate::issue) score: Option<u32>,
    pub(in crate::issue) capability: Option<u32>,
    pub(in crate::issue) volume: Option<u32>,
    pub(in crate::issue) plan: Option<bool>,
    grades: [Option<u8>; 5],
}

impl Stated {
    /// What a line should state.
    pub(in crate::issue) fn of(grades: Grades, plan: bool) -> Self {
        let mut stated = Self {
            score: Some(grades.score().into()),
            capability: Some(grades.capability().into()),
            volume: Some(grades.volume().into()),
            plan: Some(plan),
            grades: [None; 5],
        };
        GradeAxis::all().for_each(|axis| stated.grades[axis as usize] = Some(grades.get(axis)));
        stated
    }

    /// Reads each `<Axis> <digit>` wherever it stands. Prose before `Volume` may mention the grades
    /// of the volume, so for those the part after it is looked at first.
    pub(in crate::issue) fn read(line: &str) -> Self {
        let volume = line.rfind("; Volume ").map_or(line, |at| &line[at..]);
        let signal = line.rsplit_once("plan:").map(|(_, signal)| signal);
        let mut stated = Self {
            score: number_after(line, "Complexity"),
            capability: number_after(line, "Capability"),
            volume: number_after(volume, "Volume"),
            plan: signal.and_then(yes_or_no).map(|(signal, _)| signal),
            grades: [None; 5],
        };
        for axis in GradeAxis::all() {
            let first = if matches!(axis, GradeAxis::Risk | GradeAxis::Uncertainty) {
                line
            } else {
                volume
            };
            let grade = [first, line].into_iter().find_map(|text| number_after(text, axis.title()));
            stated.grades[axis as usize] =
                grade.and_then(|grade| grade.try_into().ok()).filter(|grade| *grade <= TOP_GRADE);
        }
        stated
    }

    /// What the rationale line of `body` states; nothing, if it has none.
    pub(in crate::issue) fn in_body(body: &str) -> Self {
        rationale_line(body).map(|line| Self::read(line.text)).unwrap_or_default()
    }

    pub(in crate::issue) fn grade(&self, axis: GradeAxis) -> Option<u8> {
        self.grades[axis as usize]
    }
}

/// The number after the first `name` that has one.
pub(in crate::issue) fn number_after(text: &str, name: &str) -> Option<u32> {
    text.split(name).skip(1).find_map(|rest| {
        let rest = rest.trim_start_matches([' ', '\u{a0}', ':', '*']);
        rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())].parse().ok()
    })
}

/// The answer that `text` starts with, and its word.
pub(in crate::issue) fn yes_or_no(text: &str) -> Option<(bool, &str)> {
    let word =
        text.trim_start_matches([' ', '*', '`']).split(|c: char| !c.is_alphabetic()).next()?;
    let answers = [(true, "yes"), (false, "no")];
    answers
        .into_iter()
        .find(|(_, name)| word.eq_ignore_ascii_case(name))
        .map(|(answer, _)| (answer, word))
}

/// It belongs first, and is found anywhere before the first section.
pub(in crate::issue) fn rationale_line(body: &str) -> Option<Line<'_>> {
    let is_rationale = |line: &Line<'_>| {
        let text = line.text.trim_start_matches(['\u{feff}', ' ', '*']);
        text.starts_with("Complexity") && text.contains("/100")
    };
    markdown::lines(body)
        .take_while(|line| line.heading().is_none_or(|heading| heading.level == 1))
        .find(is_rationale)
}

/// `Capability … (…); Volume … (…)`. `driver` is Markdown.
pub(in crate::issue) fn formula(stated: &Stated, driver: &str) -> String {
    let grade =
        |axis: GradeAxis| format!("{} {}", axis.title(), stated.grade(axis).unwrap_or_default());
    format!(
        "Capability {} ({}, {} — {driver}); Volume {} ({}, {}, {})",
        stated.capability.unwrap_or_default(),
        grade(GradeAxis::Risk),
        grade(GradeAxis::Uncertainty),
        stated.volume.unwrap_or_default(),
        grade(GradeAxis::Scope),
        grade(GradeAxis::Coupling),
        grade(GradeAxis::Verification),
    )
}

/// The one form that is written.
pub(in crate::issue) fn write_rationale(grades: Grades, driver: &str, build: &Stage) -> String {
    let plan = calls_for_plan(grades.score());
    format!(
        "**Complexity: {}/100** — {} — {}, {} · plan: {}",
        grades.score(),
        formula(&Stated::of(grades, plan), driver),
        inline(&build.stamp()),
        build.effort,
        if plan { "yes" } else { "no" },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stray_lines_give_the_grades_that_they_have() {
        let cases = [
            (
                "Capability 2 (Risk 3, Uncertainty 1 — Scope 4 soon); Volume 10 (Scope 2, Coupling 1, Verification 2) — Opus 5.5, high · plan: no",
                "21312",
                Some(false),
            ),
            (
                "Capability 2 (Risk 3, Uncertainty 1 - x); Volume 10 (Scope 2 + Coupling 1 + Verification 2) - Opus 5, xhigh · fableplan: yes",
                "21312",
                Some(true),
            ),
            (
                "Capability 2 (Risk 3 — refunds; Uncertainty 2 — limit unknown); Volume 12",
                "--32-",
                None,
            ),
            (
                "Capability 2 (Coupling 3); Volume 12 (Scope 3: api, db, docs; Coupling 3: one cache; Verification 0)",
                "33--0",
                None,
            ),
            ("Capability 2 (Risk 1, Coupling 4); Volume 12 (Scope 14 files)", "-41--", None),
            ("scope: large (3 apps); risk: medium (x); uncertainty: low (y)", "-----", None),
        ];
        for (rest, grades, plan) in cases {
            let stated =
                Stated::in_body(&format!("\r\n**Complexity: 45/100** — {rest}\r\n## Problem"));
            let digit = |axis| stated.grade(axis).map_or('-', |grade| char::from(b'0' + grade));
            let found: String = GradeAxis::all().map(digit).collect();
            assert_eq!((stated.score, &*found, stated.plan), (Some(45), grades, plan), "{rest}");
        }
    }

    #[test]
    fn a_line_that_a_section_quotes_is_not_the_rationale() {
        assert_eq!(
            Stated::in_body("## Problem\n**Complexity: 45/100** — Risk 3"),
            Stated::default()
        );
    }
}
