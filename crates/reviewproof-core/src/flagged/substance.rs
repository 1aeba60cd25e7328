//! What a flagged line is known by, and where that stands among other lines.

use std::fmt;
use std::ops::Range;

use crate::citation::{FileText, Lines, code_substance, continues_expression};

/// The base of a [`Trace`]'s hash. It may never change, since old comments stay.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The names, values and operators of one line.
#[derive(Clone)]
pub(crate) enum Substance {
    Text(String),
    Hashed(Trace),
}

/// Enough to find a substance again, and not to read it: source must not be hidden in a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trace {
    bytes: u32,
    hash: u32,
}

/// The substance of those of `lines` that can show whether the code stands, with their numbers.
pub(crate) fn telling_lines(text: &FileText, lines: Lines) -> Vec<(u64, String)> {
    let mut lines =
        Vec::from_iter(text.numbered(lines).map(|(number, line)| (number, code_substance(line))));
    // A lone bracket outlives most rewrites, and says nothing beside lines that have words.
    let has_word = |(_, substance): &(u64, String)| substance.contains(char::is_alphanumeric);
    if lines.iter().any(has_word) {
        lines.retain(has_word);
    }
    lines.retain(|(_, substance)| !substance.is_empty());
    lines
}

/// The sum of some bytes and one more. A byte that is `n` from the end weighs `BASE` to the power of `n`.
fn rolled(sum: u64, byte: &u8) -> u64 {
    sum.wrapping_add(u64::from(*byte)).wrapping_mul(BASE)
}

impl Trace {
    pub(crate) fn of(substance: &str) -> Option<Self> {
        let sum = substance.as_bytes().iter().fold(0, rolled);
        Some(Self { bytes: substance.len().try_into().ok()?, hash: (sum >> 32) as u32 })
    }

    /// Reads what [`Display`](fmt::Display) writes.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (hash, bytes) = text.split_at_checked(8)?;
        let [hash, bytes] = [hash, bytes].map(|digits| u32::from_str_radix(digits, 16).ok());
        Some(Self { bytes: bytes.filter(|bytes| *bytes > 0)?, hash: hash? })
    }

    /// One pass over `text`. A false match only keeps a finding open.
    fn spans_in(self, text: &str) -> Vec<Range<usize>> {
        let (bytes, length) = (text.as_bytes(), self.bytes as usize);
        let oldest_weight = BASE.wrapping_pow(self.bytes);
        let (mut sum, mut spans) = (0, Vec::new());
        for (end, byte) in (1_usize..).zip(bytes) {
            sum = rolled(sum, byte);
            let Some(start) = end.checked_sub(length) else { continue };
            if (sum >> 32) as u32 == self.hash && text.get(start..end).is_some() {
                spans.push(start..end);
            }
            sum = sum.wrapping_sub(u64::from(bytes[start]).wrapping_mul(oldest_weight));
        }
        spans
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}{:x}", self.hash, self.bytes)
    }
}

/// The substance of a run of lines, as one text.
pub(crate) struct Passage {
    substance: String,
    /// Where in that each line ends.
    ends: Vec<usize>,
}

/// The substance of a flagged line, in a passage.
pub(crate) struct Occurrence {
    /// The index of the line that it starts in.
    pub(crate) line: u64,
    starts_its_line: bool,
    /// An operator and more words follow it on its line, so it is only a part of new code.
    pub(crate) is_rewritten: bool,
}

impl Occurrence {
    /// Whether it is the same code even in another file.
    pub(crate) fn stands_alone(&self) -> bool {
        self.starts_its_line && !self.is_rewritten
    }
}

impl Passage {
    pub(crate) fn new<'t>(lines: impl Iterator<Item = &'t str>) -> Self {
        let (mut substance, mut ends) = (String::new(), Vec::new());
        for line in lines {
            substance += &code_substance(line);
            ends.push(substance.len());
        }
        Self { substance, ends }
    }

    pub(crate) fn copies(&self, wanted: &Substance) -> impl Iterator<Item = Occurrence> {
        let spans = match wanted {
            Substance::Text(text) => {
                self.substance.match_indices(text).map(|(at, _)| at..at + text.len()).collect()
            }
            Substance::Hashed(trace) => trace.spans_in(&self.substance),
        };
        let line_of = |byte: usize| self.ends.partition_point(|end| *end <= byte);
        spans.into_iter().filter_map(move |Range { start, end }| {
            let line = line_of(start);
            let rest = &self.substance[end..*self.ends.get(line_of(end.checked_sub(1)?))?];
            Some(Occurrence {
                line: line as u64,
                starts_its_line: line.checked_sub(1).map_or(0, |above| self.ends[above]) == start,
                is_rewritten: continues_expression(rest),
            })
        })
    }
}

#[test]
fn a_trace_finds_what_its_text_finds_and_is_the_same_in_every_version() {
    let passage = Passage::new(
        ["größe();", "if (a) run(", "  input); // why", "run(input) * 2", "run(inputs)"]
            .into_iter(),
    );
    let text = code_substance("run(input);");
    let trace = Trace::of(&text).unwrap();
    let found =
        |wanted| Vec::from_iter(passage.copies(&wanted).map(|it| (it.line, it.is_rewritten)));

    assert_eq!(found(Substance::Text(text)), [(1, false), (3, true)]);
    assert_eq!(found(Substance::Hashed(trace)), [(1, false), (3, true)]);
    assert_eq!(Trace::parse(&trace.to_string()), Some(trace));
    insta::assert_snapshot!(trace, @"8afcbe1ce");
}
