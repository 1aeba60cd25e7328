//! Finds the JSON, YAML and XML in a reply.
//!
//! Models nest and close their fences carelessly, so here a fence hides nothing. It only says whether
//! what it holds is data, or is code that is quoted.

use std::ops::Range;

use crate::document::Source;
use crate::json::{Json, Malformed, Parsed, is_bare, is_json_language};
use crate::markdown::fence_marks;
use crate::text::{is_any, line_ends};
use crate::{Error, Result, limits};

/// One or more values that stand together.
pub(crate) struct Block<'a> {
    pub(super) span: Range<usize>,
    pub(crate) setting: Setting,
    pub(crate) json: Result<Json<'a>, Malformed>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    /// In no fence, and at the margin.
    Bare,
    /// In a fence at the margin.
    Fenced,
    /// In an indented fence, and so perhaps a part of something else.
    Nested,
}

struct Finder<'a> {
    source: Source<'a>,
    text: &'a str,
    blocks: Vec<Block<'a>>,
    values: usize,
    yaml_bytes: usize,
    /// How many lines there are before a byte, so that none is counted twice.
    counted: (usize, usize),
}

/// The blocks from the byte `start` on.
pub(super) fn find<'a>(source: Source<'a>, text: &'a str, start: usize) -> Result<Vec<Block<'a>>> {
    let finder =
        || Finder { source, text, blocks: Vec::new(), values: 0, yaml_bytes: 0, counted: (0, 0) };
    let mut found = finder();
    found.scan(start)?;
    // What is indented is then a text of the YAML.
    if found.blocks.iter().all(|it| it.setting == Setting::Nested)
        && starts_with_key(&text[start..])
    {
        found = finder();
        // A prompt may open the fence, so that the model only closes it.
        let end = closing_line(text, start, 0).unwrap_or(text.len());
        found.yaml(start..end, Setting::Bare)?;
    }
    Ok(found.blocks)
}

impl<'a> Finder<'a> {
    fn scan(&mut self, start: usize) -> Result<()> {
        let text = self.text;
        let first = text.len() - text[start..].trim_start().len();
        let mut at = first;
        // The language of the fence that is open, and where it stands.
        let mut open: Option<(&str, Setting)> = None;
        while let Some(line) = text[at..].split_inclusive('\n').next() {
            let (next, indent) = (at + line.len(), indent_of(line));
            let Some((_, info)) = fence_marks(without_bullet(line)) else {
                let rest = &text[at + indent..];
                at = match open {
                    _ if line.trim().is_empty() => next,
                    None if at == first && is_bare(rest) && !starts_task(rest) => {
                        self.json(at, Setting::Bare)?
                    }
                    None if indent == 0 && starts_json(rest) => self.json(at, Setting::Bare)?,
                    None if indent == 0 && starts_xml(rest) => self.xml(at, Setting::Bare)?,
                    Some(("", setting)) if starts_json(rest) => self.json(at, setting)?,
                    Some(("" | "xml", setting)) if starts_xml(rest) => {
                        self.xml(at + indent, setting)?
                    }
                    _ => next,
                };
                continue;
            };
            let language = info.split_whitespace().next().unwrap_or_default();
            let is_at_margin = fence_marks(line).is_some() && indent == 0;
            let setting = if is_at_margin { Setting::Fenced } else { Setting::Nested };
            open = if open.is_some() && info.is_empty() { None } else { Some((language, setting)) };
            at = if is_json_language(language) {
                self.json(next, setting)?
            } else if is_any(language, &["yaml", "yml"]) {
                self.fenced_yaml(
                    next,
                    line.len() - without_bullet(line).trim_start().len(),
                    setting,
                )?
            } else {
                next
            };
        }
        Ok(())
    }

    /// Each of these gives the byte at which to go on.
    fn json(&mut self, start: usize, setting: Setting) -> Result<usize> {
        self.add(start, setting, Json::leading(self.source, self.text, start, starts_json)?)
    }

    fn xml(&mut self, start: usize, setting: Setting) -> Result<usize> {
        let above = self.lines_before(start);
        self.add(start, setting, Json::from_xml(self.source, self.text, start, above)?)
    }

    fn yaml(&mut self, span: Range<usize>, setting: Setting) -> Result<usize> {
        let above = self.lines_before(span.start);
        self.yaml_bytes += span.len();
        if self.yaml_bytes > limits::YAML_BYTES {
            let error = Error::limit("the YAML", limits::YAML_BYTES, "bytes", "give it as JSON");
            return Err(self.source.named(error));
        }
        let parsed = Json::from_yaml(self.source, self.text, span.clone(), above)?;
        // Aliases make a block larger than it is written.
        let held = parsed.as_ref().map_or(0, |(json, _)| json.text_bytes());
        self.yaml_bytes += held.saturating_sub(span.len());
        self.add(span.start, setting, parsed)?;
        Ok(span.end)
    }

    /// Any start of a YAML document is one too, so only its fence shows that it is whole.
    fn fenced_yaml(&mut self, start: usize, indent: usize, setting: Setting) -> Result<usize> {
        if let Some(end) = closing_line(self.text, start, indent) {
            return self.yaml(start..end, setting);
        }
        let end = self.text.trim_end().len();
        let cut = Malformed::new(end..end, super::unfinished(Some("its YAML block has no end")));
        self.add(start, setting, Err(cut)).map(|_| self.text.len())
    }

    fn add(&mut self, start: usize, setting: Setting, parsed: Parsed<'a>) -> Result<usize> {
        let text = self.text;
        let parsed_whole = parsed.is_ok();
        let end = match &parsed {
            Ok((_, end)) => *end,
            // The line of the fault may start something else.
            Err(malformed) => match text[start..malformed.span.start.max(start)].rfind('\n') {
                Some(last) => start + last + 1,
                None => next_line(text, start),
            },
        };
        self.values += parsed.as_ref().map_or(0, |(json, _)| json.size());
        let counts = [
            (self.blocks.len() + 1, limits::REPLY_BLOCKS, "blocks"),
            (self.values, limits::JSON_VALUES, "values"),
        ];
        if let Some((_, limit, unit)) = counts.into_iter().find(|(count, limit, _)| count > limit) {
            return Err(self.source.named(Error::limit("the reply", limit, unit, "split it")));
        }
        self.blocks.push(Block { span: start..end, setting, json: parsed.map(|(json, _)| json) });
        Ok(if parsed_whole { next_line(text, end) } else { end })
    }

    fn lines_before(&mut self, at: usize) -> usize {
        let (byte, lines) = self.counted;
        self.counted = (at, lines + line_ends(&self.text[byte..at]));
        self.counted.1
    }
}

fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// A fence can open on the line of a list item.
fn without_bullet(line: &str) -> &str {
    line.trim_start_matches(|c: char| c.is_ascii_digit() || " .-*".contains(c))
}

/// Where the first fence line from `start` on is. One with more `indent` is code inside the YAML.
fn closing_line(text: &str, start: usize, indent: usize) -> Option<usize> {
    let mut at = start;
    for line in text[start..].split_inclusive('\n') {
        if indent_of(line) <= indent && fence_marks(line).is_some() {
            return Some(at);
        }
        at += line.len();
    }
    None
}

/// Whether `text` surely starts JSON, and not prose such as `[1] a note`, `[ ] a task` or `{braces}`.
fn starts_json(text: &str) -> bool {
    match text.split_at_checked(1).map(|(mark, rest)| (mark, rest.trim_start())) {
        Some(("{", rest)) => rest.is_empty() || rest.starts_with(['"', '}']),
        Some(("[", rest)) => {
            rest.is_empty() || rest.starts_with(['{', '"', ']']) && !starts_task(text)
        }
        _ => false,
    }
}

/// Whether an empty pair of brackets opens a sentence.
fn starts_task(text: &str) -> bool {
    let after = ["[]", "[ ]"].iter().find_map(|it| text.strip_prefix(it));
    after.is_some_and(|it| {
        it.trim_start_matches(' ').starts_with(|c: char| c.is_alphanumeric() || "`*".contains(c))
    })
}

fn starts_xml(text: &str) -> bool {
    text.starts_with("<?xml") || text.starts_with("<checkstyle")
}

/// Whether `text` starts as YAML does. Prose has capitals, or more words, before its colon.
fn starts_with_key(text: &str) -> bool {
    let is_filled = |line: &&str| !line.is_empty() && !line.starts_with('#') && *line != "---";
    let first = text.lines().map(str::trim_end).find(is_filled).unwrap_or_default();
    let (key, value) =
        first.strip_prefix("- ").unwrap_or(first).split_once(':').unwrap_or_default();
    key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && (value.is_empty() || value.starts_with(' '))
}
