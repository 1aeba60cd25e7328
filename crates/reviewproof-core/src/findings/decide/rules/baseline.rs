//! The same tool reported the same at the base. What it did not is new, in whatever file.

use std::collections::HashMap;
use std::fmt;

use crate::Result;
use crate::citation::{FileText, Lines};
use crate::findings::Call;
use crate::findings::locate::case::Case;
use crate::findings::locate::file::OpenFiles;
use crate::findings::locate::place::{Place, shown};
use crate::findings::locate::subject::Subjects;
use crate::findings::read::BaseRun;
use crate::findings::read::reported::Novelty;
use crate::findings::result::Finding;
use crate::git::{Hunk, Side};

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
    /// Of its tool, rule, level and words. Numbers and folders are left out, since a message may name its place.
    said: blake3::Hash,
}

impl Kind {
    fn of(path: &str, finding: &Finding) -> Self {
        let names =
            finding.lead().split_whitespace().filter_map(|word| word.rsplit(['/', '\\']).next());
        let words = names.flat_map(|it| it.split_inclusive(|c: char| !c.is_alphanumeric()));
        let mut said = blake3::Hasher::new();
        let parts =
            [finding.tool.as_deref(), finding.rule.as_deref(), Some(finding.level.as_str())];
        for part in parts.map(Option::unwrap_or_default).into_iter().chain(words) {
            said.update(part.trim_start_matches(|c: char| c.is_ascii_digit()).as_bytes())
                .update(b"\0");
        }
        Self { path: path.to_owned(), said: said.finalize() }
    }
}

/// How the place of a finding is known again. Code that was moved or indented is known by its line without
/// white space and by one thing more, since a new fault may well be written as a mended one was.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Trace {
    /// The number that its first line had at the base; none for a whole file.
    Line(Option<u64>),
    InHunk(blake3::Hash, usize),
    /// With the line above, or with the one below.
    Below(blake3::Hash, blake3::Hash),
    Above(blake3::Hash, blake3::Hash),
}

/// From the surest.
type Traces = [Option<Trace>; 4];

fn traces_of(by_line: Option<Trace>, text: &FileText, place: Place, hunks: &[Hunk]) -> Traces {
    let code_at = |number| {
        let line = text.slice(Lines::one(number)?);
        let code: String =
            line[..line.floor_char_boundary(LINE_BYTES)].split_whitespace().collect();
        code.contains(char::is_alphanumeric).then(|| blake3::hash(code.as_bytes()))
    };
    let line = place.lines.start();
    let (code, hunk) =
        (code_at(line), hunks.partition_point(|it| shown(it, place.side).end <= line));
    [
        by_line,
        code.filter(|_| place.touches(hunks)).map(|code| Trace::InHunk(code, hunk)),
        code.zip(code_at(line - 1)).map(|(code, above)| Trace::Below(code, above)),
        code.zip(code_at(line.saturating_add(1))).map(|(code, below)| Trace::Above(code, below)),
    ]
}

/// What the baseline shows of each of `cases`. One of its findings stands for one of theirs, so a further
/// copy of an old fault is new.
pub(crate) fn compare(
    call: Call<'_>,
    run: &BaseRun,
    cases: &[Case<'_>],
    files: &OpenFiles<'_>,
) -> Result<Vec<Novelty>> {
    let (mut subjects, mut earlier) = (Subjects::new(call), HashMap::<_, Vec<usize>>::new());
    for (index, reported) in
        run.findings.iter().enumerate().filter(|(_, it)| it.finding.details.retraction.is_none())
    {
        let (subject, location) = (subjects.of(&reported.location, true)?, &reported.location);
        let kind = Kind::of(subject.file().unwrap_or(&location.path.path), &reported.finding);
        let line = location.lines.filter(|_| !location.is_empty_region).map(Lines::start);
        let file = subject.file().and_then(|path| files.get(path));
        let text = file.map(|file| file.version(Side::Left)).transpose()?.flatten();
        let traces = match (file, text, line.and_then(Lines::one)) {
            (Some(file), Some(text), Some(at)) => {
                traces_of(Some(Trace::Line(line)), &text, Place::at_base(at), file.hunks())
            }
            _ => [Some(Trace::Line(line)), None, None, None],
        };
        for trace in traces.into_iter().flatten() {
            earlier.entry((kind.clone(), trace)).or_default().push(index);
        }
    }

    let (mut novelties, mut traced) = (Vec::new(), Vec::new());
    for (number, case) in cases.iter().enumerate() {
        let traces = if run.covers(case.finding) { traces(case) } else { None };
        novelties.push(if traces.is_some() { Novelty::New } else { case.finding.details.novelty });
        traced.extend(traces.map(|traces| (number, Kind::of(case.path(), case.finding), traces)));
    }
    let mut is_taken = vec![false; run.findings.len()];
    for step in 0..Traces::default().len() {
        for (number, kind, traces) in &mut traced {
            let (Some(trace), Novelty::New) = (traces[step].take(), novelties[*number]) else {
                continue;
            };
            let Some(alike) = earlier.get_mut(&(kind.clone(), trace)) else { continue };
            if std::iter::from_fn(|| alike.pop())
                .any(|index| !std::mem::replace(&mut is_taken[index], true))
            {
                novelties[*number] = Novelty::Old(InBaseline(()));
            }
        }
    }
    Ok(novelties)
}

/// By its line and by its code, unless its lines prove nothing.
fn traces(case: &Case<'_>) -> Option<Traces> {
    let stated = case.location.lines.filter(|_| !case.location.is_empty_region).map(Lines::start);
    let (Some(file), Some(_)) = (case.file, stated) else {
        return Some([Some(Trace::Line(stated)), None, None, None]);
    };
    let line = case.cited.computed()?.lines.start();
    let place = Place::at_head(Lines::one(line)?);
    let is_kept = file.shows_every_edit && !place.is_edited(file.hunks());
    let at_base = if is_kept { place.on(Side::Left, file.hunks()) } else { None };
    Some(traces_of(
        at_base.map(|it| Trace::Line(Some(it.lines.start()))),
        &file.text,
        place,
        file.hunks(),
    ))
}
