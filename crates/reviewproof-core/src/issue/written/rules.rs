//! What a verdict must hold to by itself, with no issue and no repository.

use super::{Headline, Note, VerdictText, WrittenVerdict};
use crate::issue::body::{Stated, word_count};
use crate::issue::grades::calls_for_plan;
use crate::issue::pinned::Pinned;
use crate::issue::{GradeAxis, Grades};
use crate::text::quoted;
use crate::{Diagnostic, codes};

pub(in crate::issue) const GOAL_WORDS: usize = 55;

pub(in crate::issue) fn too_many_words(what: &str, text: &str, most: usize) -> Option<Diagnostic> {
    let count = word_count(text);
    (count > most).then(|| {
        Diagnostic::new(codes::TOO_MANY_WORDS, format!("{what} has {count} words"))
            .expected(format!("at most {most}"))
            .actual(count)
            .help("state only the outcome")
    })
}

impl WrittenVerdict {
    /// `unread` names the sections that have a line which was reported as unreadable.
    pub(super) fn audit(&self, page: &VerdictText<'_>, unread: &[&str]) {
        self.audit_layout(page, unread);
        if let Some(goal) = &self.parts.goal {
            too_many_words("the goal", &goal.text, GOAL_WORDS)
                .into_iter()
                .for_each(|fault| page.report(&goal.place, fault));
        }
        for note in &self.parts.evidence {
            if note.has_unrecorded_search() {
                let help = "follow the command with `; hits at BASE:` and each file and line of text, or `none`";
                page.misplaced(&note.place, "the search does not record its hits", help);
            }
        }
        if let Headline::Review { stated, size, .. } = &self.headline.mark {
            self.parts
                .grades()
                .into_iter()
                .for_each(|grades| self.audit_arithmetic(page, stated, grades));
            let expected = self.parts.disposition().size();
            if size.size() != expected && !unread.contains(&"Scope") {
                let fault = Diagnostic::new(
                    codes::VERDICT_CONTRADICTION,
                    "the verdict line and the `Scope:` section disagree",
                );
                page.report(
                    &self.headline.place,
                    fault
                        .expected(expected)
                        .actual(size.size())
                        .help("give both the same disposition"),
                );
            }
        }
        if let Some((note, expected)) =
            self.parts.next_step.as_ref().zip(self.headline.mark.next_step())
            && note.text != expected
        {
            let fault = Diagnostic::new(
                codes::VERDICT_CONTRADICTION,
                "the next-step line is not the one for this verdict",
            );
            page.report(
                &note.place,
                fault.expected(expected).actual(&note.text).help("copy it verbatim"),
            );
        }
    }

    fn audit_layout(&self, page: &VerdictText<'_>, unread: &[&str]) {
        fn first<M>(notes: &[Note<M>]) -> Option<&super::Extent> {
            notes.first().map(|note| &note.place)
        }
        let Self { parts, headline, .. } = self;
        let (is_close, update) = match headline.mark {
            Headline::Blocked => (false, None),
            Headline::Close(_) => (true, None),
            Headline::Review { update, .. } => (false, Some(update)),
        };
        let (is_review, is_blocked) = (update.is_some(), headline.mark == Headline::Blocked);
        let grades_of = |axis: GradeAxis| parts.axes.iter().filter(move |note| note.mark.0 == axis);
        let mut missing = vec![
            (
                headline.text.is_empty(),
                "",
                if is_review { "a driver" } else { "a reason" }.to_owned(),
            ),
            (!is_blocked && parts.claims.is_empty(), "Claims", "a `Claims:` section".to_owned()),
            (!is_blocked && parts.baseline.is_none(), "", "a `Baseline:` line".to_owned()),
            (!is_blocked && parts.next_step.is_none(), "", "a next-step line".to_owned()),
            (is_close && parts.evidence.is_empty(), "", "an `Evidence:` section".to_owned()),
            (
                is_review && parts.goal.is_none(),
                "Proposal",
                "a `Goal:` line under `Proposal:`".to_owned(),
            ),
            (
                parts.has_architecture_gap() && parts.optimal.is_none(),
                "Architecture",
                "an `Optimal:` line".to_owned(),
            ),
            (update == Some(true) && parts.edits.is_empty(), "", "the specific edits".to_owned()),
        ];
        missing.extend(GradeAxis::all().map(|axis| {
            let is_missing = is_review && grades_of(axis).all(|note| note.text.is_empty());
            (
                is_missing,
                "Axes",
                format!("a grade with evidence for {} under `Axes:`", axis.title()),
            )
        }));
        for (_, _, what) in missing
            .iter()
            .filter(|(is_missing, section, _)| *is_missing && !unread.contains(section))
        {
            page.misplaced(&headline.place, format!("the verdict lacks {what}"), "add it");
        }

        let forbidden = [
            (
                first(&parts.axes).filter(|_| !is_review),
                "a verdict that is blocked or closes has no score",
            ),
            (
                first(parts.next_step.as_slice()).filter(|_| is_blocked),
                "a blocked verdict has no next-step line",
            ),
            (
                first(&parts.evidence).filter(|_| is_review),
                "only a verdict that closes has `Evidence:`",
            ),
        ];
        let repeated = GradeAxis::all().map(|axis| {
            (grades_of(axis).nth(1).map(|note| &note.place), "an axis is graded twice")
        });
        for (place, message) in forbidden.into_iter().chain(repeated) {
            place.into_iter().for_each(|place| page.misplaced(place, message, "remove it"));
        }
    }

    fn audit_arithmetic(&self, page: &VerdictText<'_>, stated: &Stated, grades: Grades) {
        let right = Stated::of(grades, false);
        let totals = [
            ("Complexity", stated.score, right.score),
            ("Capability", stated.capability, right.capability),
            ("Volume", stated.volume, right.volume),
        ];
        let grade = |line: &Stated, axis| line.grade(axis).map(u32::from);
        let each =
            GradeAxis::all().map(|axis| (axis.title(), grade(stated, axis), grade(&right, axis)));
        for (name, stated, right) in
            totals.into_iter().chain(each).filter(|(_, stated, right)| stated != right)
        {
            let right = right.unwrap_or_default();
            let fault = Diagnostic::new(
                codes::VERDICT_ARITHMETIC,
                format!("`{name}` does not follow from the grades under `Axes:`"),
            );
            let stated = stated.map_or("nothing".to_owned(), |number| number.to_string());
            page.report(
                &self.headline.place,
                fault.expected(right).actual(stated).help(format!("write `{name}` as {right}")),
            );
        }
    }

    /// The plan signal takes the higher of the title's score and the recomputed one.
    pub(in crate::issue) fn plan_signal(title_score: Option<u8>, grades: Grades) -> bool {
        calls_for_plan(title_score.unwrap_or_default().max(grades.score()))
    }

    /// Reports a verdict that is about another issue or another target than `pinned`.
    pub(in crate::issue) fn require_subject(&self, page: &VerdictText<'_>, pinned: &Pinned) {
        let off = |message: &str| Diagnostic::new(codes::VERDICT_OFF_BASELINE, message);
        if self.number != pinned.baseline.number {
            let fault = off("the verdict is about another issue").expected(pinned.baseline.number);
            page.report(
                &self.headline.place,
                fault.actual(self.number).help("pass the baseline of its own issue"),
            );
        }
        let stated = self.parts.target.as_ref();
        let is_named = match stated {
            Some(stated) => Some(&*stated.text) == pinned.baseline.branch.as_deref(),
            None => pinned.target().is_none_or(|target| page.text.contains(target)),
        };
        if !is_named {
            let help = pinned
                .target()
                .map_or("pin the baseline with that `target`".to_owned(), |target| {
                    format!("write `Target:` and {}", quoted(target))
                });
            let place = stated.map_or(&self.headline.place, |note| &note.place);
            page.report(place, off("the verdict does not name the baseline's target").help(help));
        }
    }
}
