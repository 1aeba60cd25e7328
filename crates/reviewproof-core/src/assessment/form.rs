//! The layout that assessments and validation files share: headings, each with its `key: value` fields.

use std::ops::Range;

use crate::document::Source;
use crate::markdown::{self, Field, Heading, Line, Span, inline, one_line, unescaped};
use crate::prose::{Block, chapters, is_nothing};
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// The keys that make a field even where a model has left out the bold.
const KEYS: &[&str] = &[
    "abuse_case_id",
    "assessment_id",
    "assessment_url",
    "category",
    "evidence",
    "gap",
    "project_id",
    "rationale",
    "recommended_mitigation",
    "risk_id",
    "run_id",
    "severity",
    "state",
    "validation_hints",
    "verdict",
];

/// A heading and what follows it up to the next, or what stands before the first.
pub(super) struct Chapter<'b, 'a> {
    pub(super) heading: Option<Heading<'a>>,
    pub(super) body: &'b [Block<'a>],
    /// Its bytes, with the blank lines after it.
    pub(super) span: Range<usize>,
    pub(super) entries: Vec<FormField<'b, 'a>>,
}

/// A field, and the blocks up to the next field that is not nested in it.
pub(super) struct FormField<'b, 'a> {
    pub(super) field: Field<'a>,
    pub(super) first: &'b Block<'a>,
    pub(super) below: &'b [Block<'a>],
}

/// Cuts the `blocks` of `text` at every heading. The parts cover the whole text.
pub(super) fn parts<'b, 'a>(text: &str, blocks: &'b [Block<'a>]) -> Vec<Chapter<'b, 'a>> {
    let chunks: Vec<_> = chapters(blocks).collect();
    let ends = chunks.iter().skip(1).map(|next| next[0].line().start).chain([text.len()]);
    let mut start = 0;
    let part = |(chunk, end): (&&'b [Block<'a>], usize)| {
        let (heading, body) = match chunk {
            [Block::Heading(heading), body @ ..] => (Some(*heading), body),
            body => (None, *body),
        };
        Chapter {
            heading,
            body,
            span: std::mem::replace(&mut start, end)..end,
            entries: entries(body),
        }
    };
    chunks.iter().zip(ends).map(part).collect()
}

fn entries<'b, 'a>(body: &'b [Block<'a>]) -> Vec<FormField<'b, 'a>> {
    let mut entries: Vec<FormField<'_, '_>> = Vec::new();
    let (mut depth, mut start) = (usize::MAX, 0);
    for (index, block) in body.iter().enumerate() {
        let found = match block {
            Block::Item(item) => field(item.text).map(|field| (field, item.depth)),
            Block::Prose(line) => field(line.text).map(|field| (field, 0)),
            _ => None,
        };
        if let Some((field, level)) = found.filter(|(_, level)| *level <= depth) {
            entries.push(FormField { field, first: block, below: &[] });
            (depth, start) = (level, index + 1);
        } else if let Some(open) = entries.last_mut() {
            open.below = &body[start..=index];
        }
    }
    entries
}

fn field(text: &str) -> Option<Field<'_>> {
    Field::parse(text).or_else(|| {
        let (key, value) = text.split_once(':')?;
        let key = key.split(" (").next()?.trim_matches([' ', '\t', '*', '`']);
        Some(Field { key, value: value.trim() })
            .filter(|field| KEYS.iter().any(|key| field.is(key)))
    })
}

impl<'b, 'a> Chapter<'b, 'a> {
    pub(super) fn title(&self) -> &'a str {
        self.heading.map_or("", |heading| heading.title)
    }

    /// 0 without a heading.
    pub(super) fn level(&self) -> usize {
        self.heading.map_or(0, |heading| heading.level)
    }

    /// The bytes of its heading.
    pub(super) fn place(&self) -> Range<usize> {
        self.heading.map_or(self.span.start..self.span.start, |heading| heading.line.span())
    }

    /// Whether its title starts with `words`, in any letter case and whatever decorates it.
    pub(super) fn is_titled(&self, words: &str) -> bool {
        let title = self.title().trim_start_matches(|c: char| !c.is_alphabetic());
        title.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words))
    }

    pub(super) fn entry(&self, key: &str) -> Option<&FormField<'b, 'a>> {
        self.entries.iter().find(|entry| entry.field.is(key))
    }
}

impl<'a> FormField<'_, 'a> {
    pub(super) fn line(&self) -> Line<'a> {
        self.first.line()
    }

    /// The value on its own line, out of any backticks, unless it says nothing.
    pub(super) fn label(&self) -> Option<String> {
        let label = match markdown::spans(self.field.value)[..] {
            [Span::Text(""), Span::Code(code), Span::Text("")] => one_line(code),
            _ => plain(self.field.value),
        };
        Some(label).filter(|label| !is_nothing(label))
    }

    /// The value as an id, a URL or a time, unless it only holds the place of one.
    pub(super) fn word(&self) -> Option<String> {
        let word = self.label()?;
        let is_placeholder = word.starts_with(['{', '<', '(', '$']) && !word.starts_with("<http");
        (!is_placeholder).then(|| word.trim_matches(['<', '>']).to_owned())
    }

    /// The value as a paragraph, with what is wrapped or listed below it, unless it says nothing.
    pub(super) fn paragraph(&self) -> Option<String> {
        let mut text = self.field.value.to_owned();
        if let Block::Item(item) = self.first {
            text.extend(item.continuation.iter().flat_map(|line| [" ", line.text]));
        }
        for block in self.below {
            match block {
                Block::Item(item) => text.extend([" ", &item.whole_text()]),
                Block::Prose(line) if !line.is_rule() && !line.text.starts_with('>') => {
                    text.extend([" ", line.text]);
                }
                _ => {}
            }
        }
        Some(plain(&text)).filter(|text| !is_nothing(text))
    }
}

/// The text that a line of Markdown stands for.
pub(super) fn plain(markdown: &str) -> String {
    one_line(&unescaped(markdown))
}

/// Adds a field with a user's text, if there is any.
pub(super) fn push_field(out: &mut String, key: &str, value: Option<&str>) {
    if let Some(value) = value {
        out.extend(["- **", key, "**: ", &inline(value), "\n"]);
    }
}

/// A document's text, and the means to report a fault in it.
#[derive(Clone, Copy)]
pub(super) struct FormText<'a> {
    pub(super) source: Source<'a>,
    pub(super) text: &'a str,
}

impl FormText<'_> {
    pub(super) fn report(self, place: Range<usize>, fault: Diagnostic) {
        self.source.report_in(self.text, place, fault);
    }

    /// A fence left open hides all that follows. Only one that opens before the byte `end` counts.
    pub(super) fn require_closed_fences(self, end: usize) {
        let last = markdown::fences(self.text).last();
        if let Some(open) =
            last.filter(|it| it.content.end == self.text.len() && it.span.start < end)
        {
            let fault =
                Diagnostic::new(codes::ASSESSMENT_MALFORMED, "a code block is never closed");
            self.report(open.span, fault.help("close its fence"));
        }
    }

    /// A file that was copied or renamed says whose it really is.
    pub(super) fn require_assessment(self, header: &[Chapter<'_, '_>], id: &str) {
        if let Some(entry) = header.iter().find_map(|part| part.entry("assessment_id"))
            && let Some(other) = entry.word().filter(|other| !other.eq_ignore_ascii_case(id))
        {
            let message = format!("the file is for the assessment {}", quoted(&other));
            let fault = Diagnostic::new(codes::ASSESSMENT_MALFORMED, message).expected(id);
            let help = "name the file after the id that it holds";
            self.report(entry.line().span(), fault.actual(other).help(help));
        }
    }
}
