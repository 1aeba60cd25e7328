//! The rationale line, and the verdict line that shares its formula.

use crate::issue::grades::{TOP_GRADE, calls_for_plan};
use crate::issue::{GradeAxis, Grades};
use crate::markdown::{self, Line, inline};

const PADDING: [char; 3] = [' ', '\u{a0}', '*'];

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

    /// Reads each `<Axis> <digit>` wherever it stands. Prose may mention a grade too, so the one that
    /// is most set apart counts, and among equals the one in its own part of the formula.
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
            let found = [first, line].into_iter().flat_map(|text| mentions(text, axis.title()));
            let grade = found.min_by_key(|(_, in_prose)| *in_prose).map(|(grade, _)| grade);
            stated.grades[axis as usize] =
                grade.and_then(|grade| grade.try_into().ok()).filter(|grade| *grade <= TOP_GRADE);
        }
        stated
    }

    /// What the rationale line of `body` states; nothing, if it has none.
    pub(in crate::issue) fn in_body(body: &str) -> Self {
        rationale_line(body).map(|line| Self::read(line.text)).unwrap_or_default()
    }

    /// Whether it states a score, a capability or a volume that `grades` do not give.
    pub(in crate::issue) fn scores_otherwise(&self, grades: Grades) -> bool {
        let totals = |line: &Self| [line.score, line.capability, line.volume];
        let mut pairs = totals(self).into_iter().zip(totals(&Self::of(grades, false)));
        pairs.any(|(stated, right)| stated.is_some() && stated != right)
    }

    pub(in crate::issue) fn grade(&self, axis: GradeAxis) -> Option<u8> {
        self.grades[axis as usize]
    }
}

/// The number after the first `name` that has one.
pub(in crate::issue) fn number_after(text: &str, name: &str) -> Option<u32> {
    mentions(text, name).next().map(|(number, _)| number)
}

/// Each number after `name`, and whether words run up to the name and on from the number.
fn mentions<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = (u32, [bool; 2])> + 't {
    text.match_indices(name).filter_map(move |(at, _)| {
        let (number, rest) = leading_number(&text[at + name.len()..])?;
        let before = text[..at].trim_end_matches(PADDING);
        let is_led_up_to = !(before.is_empty() || before.ends_with(['(', ',', ';', '+', '·']));
        Some((
            number,
            [is_led_up_to, rest.trim_start_matches(PADDING).starts_with(char::is_alphabetic)],
        ))
    })
}

/// The number that follows a name, and what follows the number.
fn leading_number(text: &str) -> Option<(u32, &str)> {
    let text = text.trim_start_matches(|c| c == ':' || c == '~' || PADDING.contains(&c));
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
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

/// It belongs first, and is found anywhere before the first section. A restamp overwrites it, so a
/// line that could be prose is not taken for it.
pub(in crate::issue) fn rationale_line(body: &str) -> Option<Line<'_>> {
    let first = markdown::all_lines(body).find(|line| !line.is_blank())?;
    markdown::lines(body)
        .take_while(|line| line.heading().is_none_or(|heading| heading.level == 1))
        .find(|line| is_rationale(line, line.number == first.number))
}

fn is_rationale(line: &Line<'_>, is_first: bool) -> bool {
    let text = line.text.trim_start_matches(['\u{feff}', ' ']);
    let named = text.trim_start_matches('*').strip_prefix("Complexity");
    let score = named.and_then(|rest| leading_number(rest.trim_start_matches(" score")));
    let scale = score.and_then(|(_, rest)| rest.trim_start().strip_prefix('/'));
    let Some(rest) = scale.and_then(|it| it.trim_start().strip_prefix("100")) else { return false };
    let (words, is_bold) = (rest.trim_start_matches(PADDING), text.starts_with("**"));
    let is_set_apart = words.is_empty() || words.starts_with(['—', '–', '-', '·']);
    let is_punctuated = words.starts_with(['(', ':', ';', '.', '|']);
    let has_formula =
        ["Capability", "Volume"].iter().any(|name| number_after(rest, name).is_some());
    has_formula || (is_set_apart && (is_first || is_bold)) || (is_punctuated && is_first && is_bold)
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
pub(in crate::issue) fn write_rationale(
    grades: Grades,
    driver: &str,
    (model, effort): (&str, &str),
) -> String {
    let plan = calls_for_plan(grades.score());
    format!(
        "**Complexity: {}/100** — {} — {}, {} · plan: {}",
        grades.score(),
        formula(&Stated::of(grades, plan), driver),
        inline(model),
        effort,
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
            ("(Risk 3 — keeps Uncertainty 0 out of reach; Uncertainty 2 — limit)", "--32-", None),
            ("(Risk 3 — refunds, Uncertainty 0 is far; Uncertainty 2 — limit)", "--32-", None),
            (
                "(Coupling 3); Volume 8 (Scope 1: as with Coupling 0, and Verification 2)",
                "13--2",
                None,
            ),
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
    fn prose_is_not_the_rationale() {
        let cases = [
            ("Complexity grows quadratically: 40/1000 requests time out", false),
            ("Complexity: 40/1000", false),
            ("Complexity 40/100 is what the linter says", false),
            ("**Complexity: 40/100** is what the linter says", false),
            ("* Complexity of `total()` is 87/100", false),
            ("* Complexity: 87/100", false),
            ("The linter says:\n\nComplexity: 87/100", false),
            ("Complexity: 87/100 (the limit is 20)", false),
            ("The linter says:\n\n**Complexity: 87/100** (the limit is 20)", false),
            ("**Complexity: 40/100**, says the linter", false),
            ("**Complexity: 45/100** (scope: large; risk: medium)", true),
            ("**Complexity: 45/100**: scope: large", true),
            ("**Complexity: 45/100.** scope: large", true),
            ("**Complexity: ~45/100** — scope: large", true),
            ("**Complexity score: 45 / 100** — scope: large", true),
            ("Complexity: 45/100 - scope: large", true),
            ("\u{feff}**Complexity:** 45/100", true),
            ("# Title\n**Complexity: 45/100** — scope: large", true),
            ("Hello\nComplexity: 45/100, Capability 1", true),
        ];
        for (body, expected) in cases {
            assert_eq!(rationale_line(body).is_some(), expected, "{body}");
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
