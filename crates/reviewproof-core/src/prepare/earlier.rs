//! The part of a prompt that asks about the earlier findings that are still open.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt::{Display, Write};

use super::{OmissionReason, OmittedFile};
use crate::citation::{Lines, MaskedLines};
use crate::faults::Faults;
use crate::findings::locate::file::OpenFiles;
use crate::findings::remember::memory::{Memory, Remembered};
use crate::findings::remember::people::{Subject, answers};
use crate::findings::remember::posted::{Discussion, Posted};
use crate::findings::remember::record::EXCERPT_CHARS;
use crate::findings::remember::settle::Reviewed;
use crate::findings::remember::status::Closure;
use crate::findings::remember::whereabouts::files_for;
use crate::findings::{Level, Overview};
use crate::forge::Forge;
use crate::git::Side;
use crate::markdown::one_line;
use crate::order::Order;
use crate::secrets::masked;
use crate::text::{abridged, counted, path_word, shortened, visible};
use crate::{Change, Result, limits};

pub(crate) const OPENING: &str = include_str!("earlier.md");
const DISMISSED: &str =
    "\nA maintainer has dismissed these findings. Do not report them again, in any words.\n\n";
const TEXT_CHARS: usize = 1000;
const CODE_LINES: u64 = 5;
/// The last answers say where a thread has got to.
const ANSWERS: usize = 4;

/// Nothing, if no finding is open or dismissed.
pub(super) fn questions(
    discussion: &Discussion,
    change: &Change<'_>,
    omitted: &[OmittedFile],
    faults: &Faults,
) -> Result<String> {
    let paths = files_for(&discussion.comments, change).into_iter().collect();
    let files = OpenFiles::open(change, Forge::default(), paths)?;
    let mut memory = Memory::recall(discussion, &mut [], &files, Level::Critical)?;
    // What a review with nothing to say would close needs no asking.
    let silence = Reviewed { head: change.head(), overview: &Overview::default() };
    memory.settle(discussion, &mut [], silence, faults);

    let is_asked = |it: &&Remembered| {
        it.is_open() && it.record.tally.is_none() && it.record.level() > Level::None
    };
    let mut open = Vec::from_iter(memory.findings.iter().filter(is_asked));
    // A tool closes its own findings.
    open.order_by_key(|it| (Reverse(it.record.level()), it.record.tool.is_some()));
    let left_out = omitted.iter().filter(|it| it.reason != OmissionReason::Unchanged);
    let mut asker = Asker {
        text: if open.is_empty() { "" } else { OPENING }.to_owned(),
        answers: answers(&discussion.comments),
        left_out: left_out.map(|it| it.path.as_str()).collect(),
        files: &files,
    };
    open.iter().take(limits::ASKED_FINDINGS).try_for_each(|finding| asker.ask(finding))?;
    if let Some(rest @ 1..) = open.len().checked_sub(limits::ASKED_FINDINGS) {
        let _ = writeln!(asker.text, "\n    and {}", counted(rest, "other"));
    }
    let is_dismissed =
        |it: &&Remembered| matches!(it.recorded_closure(), Some(Closure::Dismissed(_)));
    let dismissed =
        memory.findings.iter().filter(is_dismissed).filter(|it| it.record.tool.is_none());
    for (index, finding) in dismissed.take(limits::ASKED_FINDINGS).enumerate() {
        asker.text += if index == 0 { DISMISSED } else { "" };
        let words = abridged(&finding.record.words, EXCERPT_CHARS);
        asker.row("dismissed", format_args!("{} {words}", path_word(&finding.path)));
    }
    Ok(asker.text)
}

struct Asker<'a> {
    text: String,
    answers: HashMap<Subject<'a>, Vec<&'a Posted>>,
    left_out: HashSet<&'a str>,
    files: &'a OpenFiles<'a>,
}

impl<'a> Asker<'a> {
    fn ask(&mut self, finding: &'a Remembered) -> Result<()> {
        let Remembered { record, path, .. } = finding;
        self.text.push('\n');
        self.row("id", &record.id);
        self.row("severity", record.level());
        if !path.is_empty() {
            let lines = finding.place().map(|it| format!(", {it}")).unwrap_or_default();
            self.row("place", format_args!("{}{lines}", path_word(path)));
        }
        record.rule.iter().for_each(|rule| self.row("rule", rule));
        self.row("finding", &record.words);
        self.show_code(finding)?;

        let answers = finding.subjects().filter_map(|it| self.answers.get(&it)).flatten();
        let answers = Vec::from_iter(answers.copied());
        for Posted { author, body, .. } in &answers[answers.len().saturating_sub(ANSWERS)..] {
            self.row(
                "answer",
                format_args!("{}: {}", author.as_deref().unwrap_or("somebody"), body),
            );
        }
        Ok(())
    }

    /// With `since`, no part may have these lines.
    fn show_code(&mut self, Remembered { path, code, .. }: &Remembered) -> Result<()> {
        let is_shown =
            self.files.change.file(path).is_some() && !self.left_out.contains(path.as_str());
        let (Some(file), Some(place), true) =
            (self.files.get(path), code.places().first(), is_shown)
        else {
            return Ok(());
        };
        let start = place.lines.start();
        let lines = Lines::new(start, place.lines.end().min(start.saturating_add(CODE_LINES - 1)));
        if let Some((text, lines)) = file.version(place.side)?.zip(lines) {
            let label = if place.side == Side::Left { "deleted" } else { "code" };
            MaskedLines::new(&text, [lines])
                .numbered(lines)
                .for_each(|(_, line)| self.row(label, line));
        }
        Ok(())
    }

    fn row(&mut self, label: &str, value: impl Display) {
        push_row(&mut self.text, label, value);
    }
}

/// Adds `value` to a prompt as data: on one line, behind a bar, and with no secret.
pub(crate) fn push_row(prompt: &mut String, label: &str, value: impl Display) {
    let value = one_line(&masked(&value.to_string()));
    let _ = writeln!(prompt, "    {label}| {}", visible(&shortened(&value, TEXT_CHARS)));
}
