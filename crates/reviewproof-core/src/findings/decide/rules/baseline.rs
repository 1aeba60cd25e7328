//! The same tool reported the same at the base. What it did not is new, in whatever file.

use std::collections::HashMap;
use std::fmt;

use crate::Result;
use crate::citation::{FileText, Lines};
use crate::findings::Call;
use crate::findings::locate::case::Case;
use crate::findings::locate::place::Place;
use crate::findings::locate::subject::Subjects;
use crate::findings::read::BaseRun;
use crate::findings::read::reported::Novelty;
use crate::findings::result::Finding;
use crate::git::Side;

/// No more of a flagged line is compared.
const LINE_BYTES: usize = 1024;

/// A finding of the baseline is this one, and no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InBaseline(());

impl InBaseline {
    pub(super) fn of(case: &Case<'_>) -> Option<Self> {
        let Novelty::Old(fact) = case.finding.details.novelty else { return None };
        (!case.is_silenced && !case.call.request.keep_pre_existing).then_some(fact)
    }
}

impl fmt::Display for InBaseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Its tool reported it on the same code at the base.")
    }
}

/// What two findings must share to be one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Kind {
    /// The file's present name.
    path: String,
    /// Of its tool, its rule and its words. Numbers are left out, since a message may name lines.
    said: blake3::Hash,
}

impl Kind {
    fn of(path: &str, finding: &Finding) -> Self {
        let words = finding.lead().replace(|c: char| c.is_ascii_digit(), "");
        let parts = [finding.tool.as_deref(), finding.rule.as_deref(), Some(&words)];
        let said = parts.map(Option::unwrap_or_default).join("\0");
        Self { path: path.to_owned(), said: blake3::hash(said.as_bytes()) }
    }
}

/// How the place of a finding is known again, from the surest.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Trace {
    /// The number that its first line had at the base; none for a whole file.
    Line(Option<u64>),
    /// That line without its white space, for code that was moved or indented.
    Code(blake3::Hash),
}

impl Trace {
    fn of_code(text: &FileText, line: u64) -> Option<Self> {
        let line = text.slice(Lines::one(line)?);
        let code: String =
            line[..line.floor_char_boundary(LINE_BYTES)].split_whitespace().collect();
        (!code.is_empty()).then(|| Self::Code(blake3::hash(code.as_bytes())))
    }
}

/// What the baseline shows of each of `cases`. One of its findings stands for one of theirs, so a further
/// copy of an old fault is new.
pub(crate) fn compare(call: Call<'_>, run: &BaseRun, cases: &[Case<'_>]) -> Result<Vec<Novelty>> {
    let (mut subjects, mut earlier) = (Subjects::new(call), HashMap::<_, Vec<usize>>::new());
    for (index, reported) in
        run.findings.iter().enumerate().filter(|(_, it)| it.finding.details.retraction.is_none())
    {
        let (subject, location) = (subjects.of(&reported.location, true)?, &reported.location);
        let kind = Kind::of(subject.file().unwrap_or(&location.path.path), &reported.finding);
        let line = location.lines.filter(|_| !location.is_empty_region).map(Lines::start);
        let text = subject.file().map(|path| call.change.old_text(path)).transpose()?.flatten();
        let code = text.zip(line).and_then(|(text, line)| Trace::of_code(&text, line));
        for trace in [Trace::Line(line)].into_iter().chain(code) {
            earlier.entry((kind.clone(), trace)).or_default().push(index);
        }
    }

    let traced = Vec::from_iter(
        cases.iter().map(|case| if run.covers(case.finding) { traces(case) } else { None }),
    );
    let unless_matched = |(case, traces): (&Case<'_>, &Option<_>)| match traces {
        Some(_) => Novelty::New,
        None => case.finding.details.novelty,
    };
    let mut novelties = Vec::from_iter(cases.iter().zip(&traced).map(unless_matched));
    let mut is_taken = vec![false; run.findings.len()];
    for step in 0..2 {
        for ((case, traces), novelty) in cases.iter().zip(&traced).zip(&mut novelties) {
            let (Some(trace), Novelty::New) =
                (traces.as_ref().and_then(|it| it[step].clone()), &novelty)
            else {
                continue;
            };
            let Some(alike) = earlier.get_mut(&(Kind::of(case.path(), case.finding), trace)) else {
                continue;
            };
            if std::iter::from_fn(|| alike.pop())
                .any(|index| !std::mem::replace(&mut is_taken[index], true))
            {
                *novelty = Novelty::Old(InBaseline(()));
            }
        }
    }
    Ok(novelties)
}

/// By its line and by its code, unless its lines prove nothing.
fn traces(case: &Case<'_>) -> Option<[Option<Trace>; 2]> {
    let stated = case.location.lines.filter(|_| !case.location.is_empty_region).map(Lines::start);
    let (Some(file), Some(_)) = (case.file, stated) else {
        return Some([Some(Trace::Line(stated)), None]);
    };
    let line = case.cited.computed()?.lines.start();
    let place = Place::at_head(Lines::one(line)?);
    let is_kept = file.shows_every_edit && !place.is_edited(file.hunks());
    let at_base = if is_kept { place.on(Side::Left, file.hunks()) } else { None };
    Some([at_base.map(|it| Trace::Line(Some(it.lines.start()))), Trace::of_code(&file.text, line)])
}
