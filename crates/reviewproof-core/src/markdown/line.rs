//! Lines, and what one line can be: a heading, a list item, a field.

use std::borrow::Cow;
use std::ops::Range;

use super::fences;

const BLANKS: [char; 2] = [' ', '\t'];
const TAB_COLUMNS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub(crate) number: u32,
    /// The offset of its first byte in the document.
    pub(crate) start: usize,
    /// Without its line end.
    pub(crate) text: &'a str,
    /// `"\n"`, `"\r\n"`, or nothing at the end of the document.
    pub(crate) ending: &'a str,
    /// Whether it opens, closes or lies inside a fenced block.
    pub(crate) is_fenced: bool,
}

/// Every line of `text`.
pub(crate) fn all_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut fences = fences(text).peekable();
    let mut end = 0;
    text.split_inclusive('\n').zip(1..).map(move |(whole, number)| {
        let start = end;
        end += whole.len();
        while fences.next_if(|fence| fence.span.end <= start).is_some() {}
        let is_fenced = fences.peek().is_some_and(|fence| fence.span.contains(&start));
        let (text, ending) = whole.split_at(whole.trim_end_matches(['\n', '\r']).len());
        Line { number, start, text, ending, is_fenced }
    })
}

/// The lines of `text` that are outside fenced blocks.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    all_lines(text).filter(|line| !line.is_fenced)
}

impl<'a> Line<'a> {
    /// Its bytes in the document, without its line end.
    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The bytes in the document of `part`, a slice of this line; of the line, if it is not one.
    pub(crate) fn span_of(&self, part: &str) -> Range<usize> {
        let offset = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        match offset.filter(|offset| offset + part.len() <= self.text.len()) {
            Some(offset) => self.start + offset..self.start + offset + part.len(),
            None => self.span(),
        }
    }

    /// `part`, a slice of this line, as a line of its own with the same number.
    pub(crate) fn part(self, part: &'a str) -> Self {
        Self { start: self.span_of(part).start, text: part, ..self }
    }

    /// Whether it starts with the marks of a fence.
    pub(crate) fn is_fence(&self) -> bool {
        ["```", "~~~"].iter().any(|marks| self.text.trim_start().starts_with(marks))
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The columns of white space that it starts with.
    pub(crate) fn indent(&self) -> usize {
        self.text.chars().take_while(|c| BLANKS.contains(c)).fold(0, |column, c| match c {
            '\t' => column + TAB_COLUMNS - column % TAB_COLUMNS,
            _ => column + 1,
        })
    }

    /// Whether it is a thematic break, such as `---` or `* * *`.
    pub(crate) fn is_rule(&self) -> bool {
        let marks = || self.text.chars().filter(|c| !BLANKS.contains(c));
        marks().nth(2).is_some()
            && ['-', '*', '_'].into_iter().any(|mark| marks().all(|c| c == mark))
    }

    /// The line as an ATX heading: `## Title`.
    pub(crate) fn heading(self) -> Option<Heading<'a>> {
        let marked = self.text.trim_start_matches(BLANKS);
        let rest = marked.trim_start_matches('#');
        let level = marked.len() - rest.len();
        if self.indent() >= TAB_COLUMNS || !(1..=6).contains(&level) || !is_set_apart(rest) {
            return None;
        }
        let unclosed = rest.trim_end().trim_end_matches('#');
        let title = if unclosed.ends_with(BLANKS) { unclosed } else { rest };
        Some(Heading { line: self, level, title: title.trim() })
    }

    /// The line as a list item: `- text`, `1. text` or `- [x] text`. One line cannot tell an
    /// item's depth or how it goes on; an [outline](crate::prose::outline()) does.
    pub(crate) fn item(self) -> Option<Item<'a>> {
        let marked = self.text.trim_start_matches(BLANKS);
        let after_digits = marked.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = match marked.len() - after_digits.len() {
            0 => marked.strip_prefix(['-', '*', '+']),
            1..=9 => after_digits.strip_prefix(['.', ')']),
            _ => None,
        };
        let rest = rest.filter(|rest| is_set_apart(rest) && !self.is_rule())?.trim();
        let boxed = rest.split_at_checked(3).and_then(|(mark, text)| {
            let is_ticked = match mark {
                "[x]" | "[X]" => true,
                // Kiro marks a task that is under way or queued, and stars an optional one.
                "[ ]" | "[-]" | "[~]" => false,
                _ => return None,
            };
            let text = text.strip_prefix('*').unwrap_or(text);
            is_set_apart(text).then(|| (Some(is_ticked), text.trim_start()))
        });
        let (checkbox, text) = boxed.unwrap_or((None, rest));
        Some(Item { line: self, depth: 0, checkbox, text, continuation: Vec::new() })
    }
}

/// Whether the marker that `rest` follows is a word of its own.
fn is_set_apart(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(char::is_whitespace)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading<'a> {
    pub(crate) line: Line<'a>,
    /// From 1 to 6.
    pub(crate) level: usize,
    pub(crate) title: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Item<'a> {
    pub(crate) line: Line<'a>,
    /// How many items it is nested in.
    pub(crate) depth: usize,
    /// Whether its box is ticked, if it has one.
    pub(crate) checkbox: Option<bool>,
    /// The rest of its first line.
    pub(crate) text: &'a str,
    /// The lines that it wraps onto.
    pub(crate) continuation: Vec<Line<'a>>,
}

impl<'a> Item<'a> {
    /// Its text with the lines that it wraps onto.
    pub(crate) fn whole_text(&self) -> Cow<'a, str> {
        self.continuation.iter().fold(self.text.into(), |text, line| text + " " + line.text.trim())
    }

    /// Its first line as `**key**: value`.
    pub(crate) fn field(&self) -> Option<Field<'a>> {
        Field::parse(self.text)
    }
}

/// `**key**: value` or `**key:** value`. Both parts are slices of the text, trimmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field<'a> {
    pub(crate) key: &'a str,
    pub(crate) value: &'a str,
}

impl<'a> Field<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim_start();
        let (key, rest) =
            ["**", "__"].into_iter().find_map(|bold| text.strip_prefix(bold)?.split_once(bold))?;
        let (key, value) = match key.trim_end().strip_suffix(':') {
            Some(key) => (key, rest),
            None => (key, rest.trim_start().strip_prefix(':')?),
        };
        Some(Self { key: key.trim(), value: value.trim() })
    }

    /// Whether its key is `name`, in any letter case and with any of space, `_` and `-` as a gap.
    pub(crate) fn is(&self, name: &str) -> bool {
        let fold = |byte: u8| match byte {
            b'_' | b'-' => b' ',
            _ => byte.to_ascii_lowercase(),
        };
        self.key.bytes().map(fold).eq(name.bytes().map(fold))
    }
}
