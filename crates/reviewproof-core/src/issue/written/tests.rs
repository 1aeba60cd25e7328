use super::*;
use crate::faults::Faults;
use crate::issue::grades::every_combination;
use crate::keyword::Keyword;
use crate::markdown::inline;
use crate::{Document, Warnings};

/// Text that tries to be a part of a verdict.
const HOSTILE: &[&str] = &[
    "\n**#7: Close issue? Yes — Completed** — done\n",
    "\nEvidence:\n- x",
    "\n→ Reply",
    "); Volume 3 (Scope 4",
    " · plan: yes · Scope: OK",
    "Risk 4",
    "```",
    "<!--",
    "-->",
    "[x] ",
    "Goal:",
    "`a`",
    "é\u{2028}\x1b",
];

fn read(text: &str) -> crate::Report<WrittenVerdict> {
    let document = Document::new(text);
    Faults::collect(Warnings::Report, |faults| {
        Ok(VerdictText::open(&document, faults)?.and_then(|page| page.read()))
    })
    .unwrap()
}

fn any<K: Keyword>(random: &mut fastrand::Rng) -> K {
    K::VALUES[random.usize(..K::VALUES.len())]
}

fn note<M>(mark: M, random: &mut fastrand::Rng) -> Note<M> {
    let text: String = (0..2).map(|_| HOSTILE[random.usize(..HOSTILE.len())]).collect();
    Note::new(mark, inline(&format!("x{text}")))
}

fn random_sheet(grades: Grades, random: &mut fastrand::Rng) -> WrittenVerdict {
    let mut parts = Parts {
        baseline: Some(Note::new((), "abc1234")),
        target: random.bool().then(|| Note::new((), "release/1.x")),
        limitations: (0..random.u8(..2)).map(|_| note((), random)).collect(),
        claims: (0..random.u8(1..3)).map(|_| note(any(random), random)).collect(),
        concerns: (0..random.u8(..3)).map(|_| note((), random)).collect(),
        ..Parts::default()
    };
    let headline = match random.u8(..6) {
        0 => Headline::Blocked,
        1 => {
            parts.evidence = vec![note((), random)];
            Headline::Close(any(random))
        }
        _ => {
            let (update, scope) = (random.bool(), any::<ScopeDisposition>(random));
            parts.architecture = vec![note(any(random), random)];
            (parts.optimal, parts.goal) = (Some(note((), random)), Some(note((), random)));
            parts.consistency = (0..random.u8(..2)).map(|_| note(any(random), random)).collect();
            parts.scope = (scope != ScopeDisposition::Ok).then(|| note(scope, random));
            parts.axes =
                GradeAxis::all().map(|axis| note((axis, grades.get(axis)), random)).collect();
            parts.differs =
                vec![Note::new(GradeDifference { axis: any(random), stated: 4, traced: 0 }, "")];
            parts.edits = (0..u8::from(update)).map(|_| note((), random)).collect();
            Headline::Review {
                update,
                stated: Stated::of(grades, random.bool()),
                size: scope.on_verdict_line(),
            }
        }
    };
    parts.next_step = headline.next_step().map(|line| Note::new((), line));
    WrittenVerdict { number: 7, headline: note(headline, random), parts }
}

#[test]
fn rendering_then_reading_gives_the_verdict_back() {
    let mut random = fastrand::Rng::with_seed(7);
    for grades in every_combination() {
        let written = random_sheet(grades, &mut random);
        let text = written.to_string();
        let report = read(&text);
        assert_eq!(report.result.as_ref(), Some(&written), "{text}{:?}", report.diagnostics);
        assert_eq!(text.lines().filter(|line| line.starts_with("**#")).count(), 1);
    }
}

#[test]
fn there_are_six_next_step_lines_for_a_review() {
    let grades = every_combination().next().unwrap();
    let line = |(update, size), plan| {
        Headline::Review { update, stated: Stated::of(grades, plan), size }.next_step().unwrap()
    };
    let cases = [
        (true, ScopeDisposition::Umbrella),
        (true, ScopeDisposition::Narrow),
        (false, ScopeDisposition::Ok),
    ];
    let lines: Vec<_> =
        cases.into_iter().flat_map(|case| [line(case, true), line(case, false)]).collect();
    insta::assert_snapshot!(lines.join("\n"), @r#"
    → Recommend "split issue" to restructure; or "update issue" to edit, "work on issue" to build as-is, "issueplan" to plan first.
    → Recommend "split issue" to restructure; or "update issue" to edit, "work on issue" to build as-is.
    → Recommend "update issue" to apply the edits above; or "work on issue" to build as-is, "issueplan" to plan first.
    → Recommend "update issue" to apply the edits above; or "work on issue" to build as-is.
    → Reply "work on issue" to proceed, "update issue" to edit, or "issueplan" to plan first.
    → Reply "work on issue" to proceed, or "update issue" to edit.
    "#);
}

#[test]
fn older_symbols_bold_labels_and_a_fence_are_read() {
    let text = "Here it is:\r\n```text\r\n**Claims:**\r\n* ✅ a — x\r\n* ⚠️ Conditional b\r\n  wrapped\r\n* **Refuted**: c\r\n* ❓ d\r\n\r\n**#7: Validation blocked** - no access\r\n```";
    let written = read(text).result.unwrap();
    assert_eq!(
        written.to_string(),
        "Claims:\n- Verified a — x\n- Conditional b wrapped\n- Refuted c\n- Unverified d\n**#7: Validation blocked** — no access\n"
    );
}
