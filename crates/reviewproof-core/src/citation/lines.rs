//! A run of lines.

use std::fmt;
use std::num::NonZeroU64;
use std::ops::Range;
use std::str::FromStr;

use crate::ParseError;
use crate::json::{Node, Read, malformed};
use crate::text::quoted;

/// One or more consecutive lines, counted from 1. It is written `12` or `12-20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lines {
    start: u64,
    end: u64,
}

impl Lines {
    /// The lines from `start` to `end`, both included, if `1 <= start <= end`.
    pub fn new(start: u64, end: u64) -> Option<Self> {
        (1 <= start && start <= end).then_some(Self { start, end })
    }

    /// The first line.
    pub fn start(self) -> u64 {
        self.start
    }

    /// The last line.
    pub fn end(self) -> u64 {
        self.end
    }

    /// How many lines there are.
    pub fn count(self) -> u64 {
        self.end - self.start + 1
    }

    pub(crate) fn one(line: u64) -> Option<Self> {
        Self::new(line, line)
    }

    /// The lines of `range`, unless it is empty.
    pub(crate) fn of_range(range: Range<u64>) -> Option<Self> {
        Self::new(range.start, range.end.saturating_sub(1))
    }

    /// These lines and `margin` more on each side.
    pub(crate) fn widened(self, margin: u64) -> Self {
        Self {
            start: self.start.saturating_sub(margin).max(1),
            end: self.end.saturating_add(margin),
        }
    }

    /// From the first line of either to the last.
    pub(crate) fn joined(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.distance(other) == 0
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// Those of these lines that are in `range`.
    pub(crate) fn within(self, range: &Range<u64>) -> Option<Self> {
        Self::new(self.start.max(range.start), self.end.min(range.end.saturating_sub(1)))
    }

    pub(crate) fn distance(self, other: Self) -> u64 {
        self.start.saturating_sub(other.end).max(other.start.saturating_sub(self.end))
    }
}

impl From<NonZeroU64> for Lines {
    fn from(line: NonZeroU64) -> Self {
        Self { start: line.get(), end: line.get() }
    }
}

/// Also reads `L12-L20`, and an en dash.
impl FromStr for Lines {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let number = |text: &str| text.trim().trim_start_matches(['L', 'l']).parse().ok();
        let (start, end) = text.split_once(['-', '–']).unwrap_or((text, text));
        let lines = number(start).zip(number(end)).and_then(|(start, end)| Self::new(start, end));
        lines.ok_or_else(|| {
            ParseError(format!("{} is not a line or a range of lines", quoted(text)))
        })
    }
}

/// A number, or a text such as `12-20`.
impl Read<'_> for Lines {
    fn read(node: Node<'_>) -> Option<Self> {
        let Some(text) = node.as_str() else { return node.read::<NonZeroU64>().map(Self::from) };
        text.parse().ok().or_else(|| malformed(node, text, "a line or a range such as `12-20`"))
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.start == self.end {
            write!(f, "{}", self.start)
        } else {
            write!(f, "{}-{}", self.start, self.end)
        }
    }
}

json_string!(Lines, {
    "description": "A line, or a range of lines such as `12-20`, counted from 1.",
    "type": "string",
    "pattern": "^L?[1-9][0-9]*(-L?[1-9][0-9]*)?$",
});
