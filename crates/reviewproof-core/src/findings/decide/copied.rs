//! What a writer copies along with new code: the gutter of a listing, and the lines beside it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::reindent::filled_lines;
use super::replaced::SuggestionFault;
use crate::citation::{FileText, Lines};
use crate::order::Order;
use crate::pattern::constant;

/// No more lines on one side are taken for a repeat.
const MOST_REPEATED: u64 = 20;
/// A gutter's first number is this near the lines that are replaced.
const GUTTER_REACH: u64 = 3;

/// As `prepare` and a brief write it, and as editors do.
static GUTTER: LazyLock<Regex> =
    LazyLock::new(|| constant(r"^ *(?<mark>[+=-]?) *(?<number>[0-9]+) ?(?:[|:│](?: |$)|[→\t])"));

/// `code` without the numbers of its lines. It is to replace the `old` code at `lines`.
pub(super) fn without_gutter<'a>(
    code: &'a str,
    old: &str,
    lines: Lines,
) -> Result<Cow<'a, str>, SuggestionFault> {
    let first = code.lines().find_map(|line| GUTTER.captures(line)?["number"].parse().ok());
    let is_near =
        first.and_then(Lines::one).is_some_and(|it| lines.widened(GUTTER_REACH).contains(it));
    if !is_near || old.lines().any(|line| GUTTER.is_match(line)) {
        return if is_diff(code, old) { Err(SuggestionFault::Gutter) } else { Ok(code.into()) };
    }
    let mut bare = String::new();
    for line in code.lines() {
        match GUTTER.captures(line) {
            Some(gutter) if &gutter["mark"] == "-" => {}
            Some(gutter) => bare.extend([&line[gutter[0].len()..], "\n"]),
            None if line.trim().is_empty() => bare.push('\n'),
            None => return Err(SuggestionFault::Gutter),
        }
    }
    Ok(bare.into())
}

/// Whether each line has a diff's mark, which `old` does not explain as a list or a sum.
fn is_diff(code: &str, old: &str) -> bool {
    filled_lines(code).all(|line| line.starts_with(['+', '-', ' ']))
        && code.lines().any(|line| line.starts_with('+') && !line.starts_with("++"))
        && !old.lines().any(|line| line.trim_start().starts_with('+'))
}

/// The lines above and below those that are replaced, each in the file's order.
pub(super) struct Neighbours<'a> {
    above: Vec<&'a str>,
    below: Vec<&'a str>,
}

impl<'a> Neighbours<'a> {
    pub(super) fn of(text: &'a FileText, lines: Lines) -> Self {
        let line = |number| {
            Lines::one(number).filter(|it| text.holds(*it)).map(|it| text.slice(it).trim_end())
        };
        let mut above = Vec::from_iter(
            (1..=MOST_REPEATED).map_while(|it| line(lines.start().checked_sub(it)?)),
        );
        above.reverse();
        Self { above, below: (1..=MOST_REPEATED).map_while(|it| line(lines.end() + it)).collect() }
    }

    /// `code` without those that it repeats and `old` does not, and then with them: a closing bracket may
    /// well be new.
    pub(super) fn readings<'c>(
        &self,
        code: &'c str,
        old: &str,
    ) -> Result<Vec<&'c str>, SuggestionFault> {
        let (whole, old) = (
            Vec::from_iter(code.split_inclusive('\n')),
            Vec::from_iter(old.lines().map(str::trim_end)),
        );
        let new = Vec::from_iter(whole.iter().map(|line| line.trim_end()));
        let longest = |is_repeated: &dyn Fn(usize) -> bool, most| {
            (1..=most).rev().find(|it| is_repeated(*it)).unwrap_or(0)
        };
        let has_code = |lines: &[&str]| lines.iter().any(|line| !line.is_empty());
        let head = longest(
            &|count| {
                let above = &self.above[self.above.len() - count..];
                new.starts_with(above) && !old.starts_with(above) && has_code(above)
            },
            self.above.len(),
        );
        let tail = longest(
            &|count| {
                let below = &self.below[..count];
                new[head..].ends_with(below) && !old.ends_with(below) && has_code(below)
            },
            self.below.len(),
        );
        if head + tail > 0 && !has_code(&new[head..new.len() - tail]) {
            // It may mean a deletion, or a copy.
            return Err(SuggestionFault::Repeat);
        }
        let bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let (start, end) = (bytes(&whole[..head]), bytes(&whole[..whole.len() - tail]));
        let mut spans = vec![start..end, start..code.len(), 0..end, 0..code.len()];
        spans.order_by_key(|span| span.len());
        spans.dedup();
        Ok(spans.into_iter().map(|span| &code[span]).collect())
    }

    /// Whether `code` starts or ends with the words of the line beside it, however those are indented.
    pub(super) fn are_echoed(&self, code: &str, old: &str) -> bool {
        let ends = |code| {
            [filled_lines(code).next(), filled_lines(code).last()].map(|it| it.map(str::trim))
        };
        let beside = [self.above.last(), self.below.first()].map(|it| it.map(|line| line.trim()));
        let (new, old) = (ends(code), ends(old));
        (0..2).any(|end| {
            new[end] == beside[end]
                && old[end] != beside[end]
                && beside[end].is_some_and(|it| it.contains(char::is_alphanumeric))
        })
    }
}
