//! A fix that comes as data: a tool's edits, or new code for the quoted code.

use crate::citation::{FileText, Lines};
use crate::findings::locate::offset::{Offsets, Unit};

/// A fix that spans more is not offered.
const MOST_BYTES: usize = 64 << 10;

pub(crate) enum Fix {
    /// What takes the place of the quotation.
    Replacement(String),
    /// What its lines become, if they are as they were `before`.
    Rewrite { before: String, after: String },
    /// Edits that work only together.
    Edits(Vec<TextEdit>, Unit),
}

pub(crate) struct TextEdit {
    pub(crate) start: Point,
    /// Exclusive.
    pub(crate) end: Point,
    pub(crate) text: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Point {
    /// Both count from 1.
    At { line: u64, column: u64 },
    /// Just before the line's break.
    EndOf { line: u64 },
    /// Into the file, from 0.
    Offset(u64),
}

/// The whole lines that `edits` touch, with `also`, and what they become.
pub(crate) fn apply(
    (edits, unit): (&[TextEdit], Unit),
    also: Option<Lines>,
    (text, offsets): (&FileText, &Offsets),
) -> Option<(Lines, String)> {
    let byte = |point| {
        let (line, before) = match point {
            Point::At { line, column } => (line, Some(column.checked_sub(1)?)),
            Point::EndOf { line } => (line, None),
            Point::Offset(offset) => {
                offsets.point(offset, unit, text).map(|(line, it)| (line, Some(it)))?
            }
        };
        // The start of a line is known even if only the line before it is.
        let held = |line| Lines::one(line).filter(|it| text.holds(*it)).map(|it| text.span(it));
        let Some(span) = held(line).filter(|span| span.len() <= MOST_BYTES) else {
            return if before == Some(0) { Some(held(line.checked_sub(1)?)?.end) } else { None };
        };
        let span = span.start.max(unit.origin(text))..span.end;
        let content = &text.text()[span.clone()];
        let into = before.map_or(Some(content.trim_end_matches(['\r', '\n']).len()), |it| {
            unit.bytes(content, it)
        });
        Some(span.start + into?)
    };
    let spans = edits.iter().map(|edit| Some((byte(edit.start)?, byte(edit.end)?, &edit.text)));
    let mut spans: Vec<_> = spans.collect::<Option<_>>()?;
    spans.sort_by_key(|(start, end, _)| (*start, *end));

    let (first, last) = (spans.first()?, spans.last()?);
    let mut lines = text.lines_of(first.0..last.1)?;
    // An edit that takes a line's break away joins the next line to it.
    let is_line_start = |at: usize| at == 0 || text.text()[..at].ends_with('\n');
    let ends_a_line = last.2.ends_with('\n') || (last.2.is_empty() && is_line_start(last.0));
    if is_line_start(last.1) && (!ends_a_line || last.0 == last.1) && last.1 < text.text().len() {
        lines = lines.joined(text.lines_of(last.1..last.1)?);
    }
    let lines = also.map_or(lines, |also| lines.joined(also));
    let whole =
        Some(text.span(lines)).filter(|span| text.holds(lines) && span.len() <= MOST_BYTES)?;

    let (mut new, mut done) = (String::new(), whole.start);
    for (start, end, inserted) in spans {
        if end < start {
            return None;
        }
        // Edits that overlap are alternatives, and not one fix.
        new.extend([text.text().get(done..start)?, inserted]);
        done = end;
    }
    Some((lines, new + text.text().get(done..whole.end)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(edits: &[([u64; 4], &str)]) -> Option<String> {
        let edit = |([a, b, c, d], text): &([u64; 4], &str)| TextEdit {
            start: Point::At { line: *a, column: *b },
            end: Point::At { line: *c, column: *d },
            text: (*text).to_owned(),
        };
        let (edits, text) =
            (Vec::from_iter(edits.iter().map(edit)), FileText::new("one\né two\nthree\n".into()));
        apply((&edits, Unit::Byte), None, (&text, &Offsets::default()))
            .map(|(lines, new)| format!("{lines} {new}"))
    }

    #[test]
    fn edits_become_whole_lines() {
        assert_eq!(applied(&[([2, 4, 2, 7], "2")]).unwrap(), "2 é 2\n");
        assert_eq!(applied(&[([3, 1, 4, 1], "")]).unwrap(), "3 ");
        assert_eq!(
            applied(&[([3, 1, 3, 1], "x\n"), ([1, 1, 2, 1], "")]).unwrap(),
            "1-3 é two\nx\nthree\n"
        );
        assert_eq!(applied(&[([1, 4, 2, 1], " ")]).unwrap(), "1-2 one é two\n");
    }

    #[test]
    fn a_fix_is_whole_or_nothing() {
        assert_eq!(applied(&[([1, 1, 1, 3], "a"), ([1, 2, 1, 4], "b")]), None);
        assert_eq!(applied(&[([1, 1, 1, 2], "a"), ([9, 1, 9, 2], "b")]), None);
        assert_eq!(applied(&[([2, 2, 2, 3], "half a letter")]), None);
    }
}
