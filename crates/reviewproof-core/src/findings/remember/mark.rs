//! The hashes in a finding's record: enough to tell it from any other, and to find its very code
//! again. The written form and what is hashed may never change, since old comments stay.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::wording::{Wording, hash, short};
use crate::Result;
use crate::citation::{FileText, Lines};
use crate::findings::locate::file::{File, OpenFiles};
use crate::findings::locate::place::Place;
use crate::findings::result::Decision;
use crate::git::Side;
use crate::order::Order;
use crate::text::shortened;

const PATH_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_');
const PATH_CHARS: usize = 1000;
/// An id starts with a letter, so that no reader takes it for a number.
const ID_START: char = 'r';
const ID_DIGITS: usize = 10;
/// No more is hashed of the flagged lines, or of a neighbour.
const HASHED_BYTES: usize = 2048;
/// A neighbour is the nearest line with text, within this many.
const NEIGHBOURHOOD: u64 = 3;
/// Of very many equal lines, only this many on each side of the recorded one are looked at.
const MOST_COPIES: usize = 32;

#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) fingerprint: String,
    pub(crate) wording: Wording,
    /// The file's name at the base, if it had one, so that a rename does not lose it.
    pub(crate) path: String,
    pub(crate) place: Option<Place>,
    pub(crate) code: Option<Code>,
}

/// Hashes of the flagged lines and their neighbours, without white space.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Code {
    first_line: u32,
    all_lines: u32,
    above: u32,
    below: u32,
}

/// The lines of one version of a file, sorted by their hashes.
pub(crate) struct LineIndex(Vec<(u32, u64)>);

/// Where a mark's code is now.
pub(crate) struct Copies {
    /// The copies that have the most of its neighbours, the nearest first.
    pub(crate) places: Vec<Place>,
    pub(crate) has_a_neighbour: bool,
}

pub(super) fn is_id(word: &str) -> bool {
    let digits = word.strip_prefix(ID_START).unwrap_or_default();
    digits.len() == ID_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn hash_of(text: &str) -> u32 {
    short(hash(
        text.bytes()
            .take(HASHED_BYTES * 2)
            .filter(|byte| !byte.is_ascii_whitespace())
            .take(HASHED_BYTES),
    ))
}

impl Code {
    fn at(lines: Lines, text: &FileText) -> Option<Self> {
        let (first, last) = (lines.start(), lines.end());
        let beside = |lines: Option<Lines>| {
            lines.into_iter().flat_map(|it| text.numbered(it)).map(|(_, line)| line)
        };
        let is_filled = |line: &&str| !line.trim_ascii_start().is_empty();
        let above = beside(Lines::new(first.saturating_sub(NEIGHBOURHOOD).max(1), first - 1))
            .rfind(is_filled);
        let below = beside(Lines::new(last.saturating_add(1), last.saturating_add(NEIGHBOURHOOD)))
            .find(is_filled);
        let first_line = hash_of(Lines::one(first).map_or("", |line| text.slice(line)));
        text.holds(lines).then(|| Self {
            first_line,
            all_lines: if first == last { first_line } else { hash_of(text.slice(lines)) },
            above: above.map_or(0, hash_of),
            below: below.map_or(0, hash_of),
        })
    }
}

impl Mark {
    pub(crate) fn of(decision: &Decision, files: &OpenFiles<'_>) -> Result<Self> {
        let (path, flagged) = (decision.shown_path(), decision.ties.flagged);
        let file = decision.path.as_deref().and_then(|path| files.get(path));
        let text =
            file.zip(flagged).map(|(file, place)| file.version(place.side)).transpose()?.flatten();
        let old_path = files.change.file(path).and_then(|file| file.old_path());
        Ok(Self {
            fingerprint: decision.fingerprint.clone(),
            wording: Wording::of(&decision.finding),
            path: shortened(old_path.unwrap_or(path), PATH_CHARS).into_owned(),
            place: flagged.or(decision.finding.lines.map(Place::at_head)),
            code: text.zip(flagged).and_then(|(text, place)| Code::at(place.lines, &text)),
        })
    }

    /// An id for its finding. It has no line number, so two runs at two commits give the same. Another
    /// `attempt` gives another.
    pub(super) fn id(&self, attempt: u32) -> String {
        let code = self.code.map(|it| it.to_string()).unwrap_or_default();
        let hash =
            blake3::hash(format!("{}:{code}:{attempt}:{}", self.fingerprint, self.path).as_bytes());
        format!("{ID_START}{}", &hash.to_hex()[..ID_DIGITS])
    }

    /// Its code in `file`, if that is still there.
    pub(crate) fn copies(&self, file: &File<'_>) -> Result<Option<Copies>> {
        let Some((code, place)) = self.code.zip(self.place) else { return Ok(None) };
        let Some(text) = file.version(place.side)? else { return Ok(None) };
        let scored = |lines: Lines| {
            let now = Code::at(lines, &text).filter(|now| now.all_lines == code.all_lines)?;
            Some((u8::from(now.above == code.above) + u8::from(now.below == code.below), lines))
        };
        // Most code has not moved, and so costs no pass over its file.
        let mut found = Vec::from_iter(scored(place.lines).filter(|(score, _)| *score == 2));
        if found.is_empty() {
            let LineIndex(index) =
                file.line_indices[place.side as usize].get_or_init(|| LineIndex::of(&text));
            let middle =
                index.partition_point(|entry| *entry < (code.first_line, place.lines.start()));
            let near =
                &index[middle.saturating_sub(MOST_COPIES)..index.len().min(middle + MOST_COPIES)];
            let starts =
                near.iter().filter(|(hash, _)| *hash == code.first_line).map(|(_, start)| *start);
            let lines = starts
                .filter_map(|start| Lines::new(start, start.checked_add(place.lines.count() - 1)?));
            found.extend(lines.filter_map(scored));
        }
        let Some(best) = found.iter().map(|(score, _)| *score).max() else { return Ok(None) };
        found.retain(|(score, _)| *score == best);
        found.order_by_key(|(_, lines)| lines.start().abs_diff(place.lines.start()));
        let places = found.into_iter().map(|(_, lines)| Place { lines, ..place }).collect();
        Ok(Some(Copies { places, has_a_neighbour: best > 0 }))
    }

    /// Whether its very code is at `place` in `file`, beside a line that it stood beside.
    pub(crate) fn is_at(&self, place: Place, file: &File<'_>) -> bool {
        let codes = self.code.zip(Code::at(place.lines, &file.text));
        codes.is_some_and(|(then, now)| {
            now.all_lines == then.all_lines && (now.above == then.above || now.below == then.below)
        })
    }

    /// Reads what [`Display`](fmt::Display) writes.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let fields: Vec<_> = text.splitn(7, ':').collect();
        let [fingerprint, exact, rule, sketch, place, code, path] = fields[..] else { return None };
        let hex = |text: &str| u128::from_str_radix(text, 16).ok();
        let side = if place.starts_with('L') { Side::Left } else { Side::Right };
        let word = |packed: u128, index: u32| (packed >> (96 - 32 * index)) as u32;
        let code = hex(code).map(|it| Code {
            first_line: word(it, 0),
            all_lines: word(it, 1),
            above: word(it, 2),
            below: word(it, 3),
        });
        Some(Self {
            fingerprint: fingerprint.to_owned(),
            wording: Wording {
                exact: hex(exact)? as u64,
                rule: hex(rule)? as u32,
                sketch: hex(sketch)?,
            },
            path: percent_decode_str(path).decode_utf8().ok()?.into_owned(),
            place: place
                .get(1..)
                .and_then(|lines| lines.parse().ok())
                .map(|lines| Place { side, lines }),
            code,
        })
    }
}

/// `FINGERPRINT:TEXT:RULE:WORDS:R12-14:CODE:PATH`
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Wording { exact, rule, sketch } = self.wording;
        write!(f, "{}:{exact:x}:{rule:x}:{sketch:x}:", self.fingerprint)?;
        if let Some(Place { side, lines }) = self.place {
            write!(f, "{}{lines}", if side == Side::Left { 'L' } else { 'R' })?;
        }
        f.write_str(":")?;
        if let Some(code) = self.code {
            write!(f, "{code}")?;
        }
        write!(f, ":{}", utf8_percent_encode(&self.path, PATH_ESCAPES))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { first_line, all_lines, above, below } = self;
        write!(f, "{first_line:08x}{all_lines:08x}{above:08x}{below:08x}")
    }
}

impl LineIndex {
    fn of(text: &FileText) -> Self {
        let lines = Lines::new(1, u64::MAX).into_iter().flat_map(|all| text.numbered(all));
        let mut index: Vec<_> = lines.map(|(number, line)| (hash_of(line), number)).collect();
        index.sort_unstable();
        Self(index)
    }
}
