//! A fix that comes as data: a tool's edits, or new code for the quoted code.

use crate::citation::{FileText, Lines, MaskedLines};
use crate::findings::locate::offset::{Offsets, Unit};
use crate::order::Order;
use crate::secrets;
use crate::text::shared_ends;

/// A fix that spans more is not offered.
const MOST_BYTES: usize = 64 << 10;

/// Edits with more lines than this between them are no one suggestion.
const NEAR_LINES: u64 = 10;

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

/// Whole lines, and what they become.
pub(super) type Step = (Lines, String);

pub(super) enum Applied {
    Near {
        step: Step,
        is_mended: bool,
    },
    /// They are far from one another, or from their finding.
    Apart(Vec<Step>),
}

/// The bytes that an edit deletes, and its text.
type Span<'a> = (usize, usize, &'a str);

/// What `edits` make of their lines. A suggestion takes in the lines of its finding, which are `also`.
pub(super) fn apply(
    (edits, unit): (&[TextEdit], Unit),
    also: Option<Lines>,
    (text, offsets): (&FileText, &Offsets),
) -> Option<Applied> {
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
    let spans = edits.iter().map(|edit| Some((byte(edit.start)?, byte(edit.end)?, &*edit.text)));
    let mut spans: Vec<_> = spans.collect::<Option<_>>()?;
    spans.order_by_key(|(start, end, _)| (*start, *end));
    // Edits that overlap are alternatives, and not one fix.
    if spans.iter().any(|it| it.1 < it.0) || spans.windows(2).any(|pair| pair[1].0 < pair[0].1) {
        return None;
    }
    let mended = if let [only] = spans[..] { whole_lines(only, text) } else { None };
    let spans = mended.map_or(spans, |span| vec![span]);

    let is_near = |from, to| text.lines_of(from..to).is_some_and(|it| it.count() <= NEAR_LINES + 2);
    let groups = spans.chunk_by(|one, next| is_near(one.1, next.0));
    let steps: Vec<_> = groups.map(|group| step(group, None, text)).collect::<Option<_>>()?;
    let [(lines, _)] = steps[..] else { return Some(Applied::Apart(steps)) };
    let more = also.map_or(0, |also| lines.joined(also).count() - lines.count());
    let also = match also {
        Some(also) if more > NEAR_LINES && !also.contains(lines) => {
            return Some(Applied::Apart(steps));
        }
        _ if more > NEAR_LINES => None,
        also => also,
    };
    Some(Applied::Near { step: step(&spans, also, text)?, is_mended: mended.is_some() })
}

/// Semgrep deletes some columns, and gives the whole of their mended lines as the new text.
fn whole_lines<'a>((start, end, inserted): Span<'a>, text: &FileText) -> Option<Span<'a>> {
    let whole = text.span(text.lines_of(start..end)?);
    let (before, after) =
        (text.text().get(whole.start..start)?, text.text().get(end..whole.end)?.trim_end());
    let between = inserted.strip_prefix(before)?.trim_end().strip_suffix(after)?;
    let has_word = [before, after].iter().any(|it| it.contains(char::is_alphanumeric));
    let repeats_indent = !before.is_empty()
        && before.trim().is_empty()
        && between.starts_with(|c: char| !c.is_whitespace());
    let was_code = text.text()[start..end].starts_with(|c: char| !c.is_whitespace());
    let is_reindented = between == &text.text()[start..end];
    (was_code && !is_reindented && (has_word || repeats_indent))
        .then(|| (whole.start, end + after.len(), inserted.trim_end()))
}

fn step(spans: &[Span<'_>], also: Option<Lines>, text: &FileText) -> Option<Step> {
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
    for &(start, end, inserted) in spans {
        new.extend([text.text().get(done..start)?, inserted]);
        done = end;
    }
    Some((lines, new + text.text().get(done..whole.end)?))
}

/// `steps` as a short diff, with the secrets of each side masked before it gets its marks.
pub(super) fn diff(steps: &[Step], text: &FileText) -> String {
    const MOST_ROWS: usize = 30;

    let mut rows = Vec::new();
    for (lines, new) in steps.iter().take(MOST_ROWS) {
        // What shows a value to be a secret may stand on other lines of the file.
        let known = secrets::find_in(text.text(), text.span(*lines));
        let known = Vec::from_iter(known.into_iter().map(|it| text.text()[it.span].to_owned()));
        let (masked, new) = (
            MaskedLines::new(text, [*lines]),
            secrets::masked_with(new, &known).unwrap_or_else(|| new.clone()),
        );
        let old = Vec::from_iter(masked.numbered(*lines).map(|(_, line)| line));
        let new = Vec::from_iter(new.lines());
        let (start, end) = shared_ends(&old, &new);
        rows.push(format!("@@ line {} @@\n", lines.start() + start as u64));
        rows.extend(old[start..old.len() - end].iter().map(|line| format!("-{line}\n")));
        rows.extend(new[start..new.len() - end].iter().map(|line| format!("+{line}\n")));
    }
    let cut = if rows.len() > MOST_ROWS { "@@ and more @@\n" } else { "" };
    rows.into_iter().take(MOST_ROWS).collect::<String>() + cut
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
        let (edits, text) = (
            Vec::from_iter(edits.iter().map(edit)),
            FileText::new(
                format!("one\né two\nthree\n{}  if (a > b) {{\n  f(a)\n", "x\n".repeat(16)).into(),
            ),
        );
        Some(match apply((&edits, Unit::Byte), None, (&text, &Offsets::default()))? {
            Applied::Near { step: (lines, new), .. } => format!("{lines} {new}"),
            Applied::Apart(steps) => diff(&steps, &text),
        })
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
    fn edits_that_are_far_apart_are_a_diff() {
        let edits = [([1, 1, 1, 1], "zero\n"), ([20, 9, 20, 10], ">=")];
        assert_eq!(
            applied(&edits).unwrap(),
            "@@ line 1 @@\n+zero\n@@ line 20 @@\n-  if (a > b) {\n+  if (a >= b) {\n"
        );
    }

    #[test]
    fn a_diff_hides_a_secret_whose_name_is_on_another_line() {
        let text = FileText::new("DB_PASSWORD =\n  'swordfish'\n".into());
        let steps = [(Lines::one(2).unwrap(), "  'swordfish';\n".to_owned())];
        assert_eq!(
            diff(&steps, &text),
            "@@ line 2 @@\n-  '[secret-hidden]'\n+  '[secret-hidden]';\n"
        );
    }

    #[test]
    fn a_whole_line_in_place_of_some_columns_is_that_line() {
        assert_eq!(
            applied(&[([20, 7, 20, 12], "  if (a >= b) {")]).unwrap(),
            "20   if (a >= b) {\n"
        );
        assert_eq!(applied(&[([21, 3, 21, 7], "  g(a)")]).unwrap(), "21   g(a)\n");
        assert_eq!(applied(&[([21, 3, 21, 7], "  f(a)")]).unwrap(), "21     f(a)\n");
    }

    #[test]
    fn a_fix_is_whole_or_nothing() {
        assert_eq!(applied(&[([1, 1, 1, 3], "a"), ([1, 2, 1, 4], "b")]), None);
        assert_eq!(applied(&[([1, 1, 1, 2], "a"), ([99, 1, 99, 2], "b")]), None);
        assert_eq!(applied(&[([2, 2, 2, 3], "half a letter")]), None);
    }
}
