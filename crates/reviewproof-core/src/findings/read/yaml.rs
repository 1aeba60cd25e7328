//! Findings in YAML, turned into the JSON that the other readers take.

use std::collections::HashMap;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::document::Source;
use crate::json::is_bare;
use crate::markdown::fences;
use crate::{Diagnostic, Error, Result, codes, limits};

/// The part of `text` that is YAML: its one YAML block, or all of it if it starts with a key.
pub(super) fn span(text: &str) -> Option<Range<usize>> {
    if is_bare(text) {
        return None;
    }
    let first = text
        .lines()
        .map(str::trim_end)
        .find(|it| !it.is_empty() && !it.starts_with('#') && *it != "---")?;
    let (key, value) =
        first.strip_prefix("- ").unwrap_or(first).split_once(':').unwrap_or_default();
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_key && (value.is_empty() || value.starts_with(' ')) && !text.contains("\n```json") {
        // A prompt may open the fence, so that the model only closes it.
        return Some(0..text.trim_end().strip_suffix("\n```").map_or(text.len(), str::len));
    }
    let opening = fences(text)
        .next()
        .filter(|it| ["yaml", "yml"].contains(&it.language().to_lowercase().as_str()))?;
    // A block of code inside the YAML is indented, and does not close it.
    let rest = &text[opening.content.start..];
    let is_only_block = !rest.contains("\n```json") && !rest.contains("\n```y");
    is_only_block.then(|| {
        opening.content.start
            ..opening.content.start + rest.find("\n```").map_or(rest.len(), |it| it + 1)
    })
}

/// The list or the mapping that is being written.
struct Open {
    is_mapping: bool,
    written: usize,
    anchor: usize,
    start: usize,
}

#[derive(Default)]
struct Writer {
    json: String,
    lines: usize,
    open: Vec<Open>,
    /// The JSON of each value that has an anchor.
    anchored: HashMap<usize, Range<usize>>,
    copied: usize,
}

/// The bytes `span` of `text` as JSON in which each value is on its own line of `text`.
pub(super) fn to_json(
    source: Source<'_>,
    text: &str,
    span: Range<usize>,
) -> Result<Option<String>> {
    let (before, yaml) = (text[..span.start].matches('\n').count(), &text[span.clone()]);
    let mut writer = Writer::default();
    for event in Parser::new_from_str(yaml) {
        match event {
            Ok((event, at)) => writer
                .write(event, before + at.start.line())
                .map_err(|it| it.map_cause(|cause| source.name(cause)))?,
            Err(error) => {
                let line_start: usize = yaml
                    .split_inclusive('\n')
                    .take(error.marker().line().saturating_sub(1))
                    .map(str::len)
                    .sum();
                let fault = Diagnostic::new(
                    codes::INVALID_YAML,
                    format!("the findings are not YAML: {}", error.info()),
                );
                let help = "put a text that has `: ` or several lines in a block, after `|`";
                source.report_in(text, span.start + line_start..span.end, fault.help(help));
                return Ok(None);
            }
        }
    }
    Ok(Some(writer.json))
}

impl Writer {
    fn write(&mut self, event: Event<'_>, line: usize) -> Result<()> {
        match event {
            Event::Scalar(text, style, anchor, _) => {
                let is_key = self.start_value(line);
                let start = self.json.len();
                let is_plain = style == ScalarStyle::Plain && !is_key;
                match &*text {
                    "" | "~" if is_plain => self.json += "null",
                    "null" | "true" | "false" if is_plain => self.json += &text,
                    _ if is_plain && text.parse::<u32>().is_ok_and(|it| it.to_string() == text) => {
                        self.json += &text
                    }
                    _ => self.json += &serde_json::Value::from(text).to_string(),
                }
                self.anchored.insert(anchor, start..self.json.len());
            }
            Event::SequenceStart(anchor, _) => self.begin(false, anchor, line)?,
            Event::MappingStart(anchor, _) => self.begin(true, anchor, line)?,
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { is_mapping, anchor, start, .. }) = self.open.pop() else {
                    return Ok(());
                };
                self.json.push(if is_mapping { '}' } else { ']' });
                self.anchored.insert(anchor, start..self.json.len());
            }
            Event::Alias(anchor) => {
                self.start_value(line);
                let copy =
                    self.anchored.get(&anchor).map_or("null", |span| &self.json[span.clone()]);
                self.copied += copy.len();
                if self.copied > limits::YAML_ALIAS_BYTES {
                    return Err(Error::limit(
                        "what the aliases stand for",
                        limits::YAML_ALIAS_BYTES,
                        "bytes",
                        "write it out",
                    ));
                }
                self.json += &copy.replace('\n', "");
            }
            _ => {}
        }
        Ok(())
    }

    fn begin(&mut self, is_mapping: bool, anchor: usize, line: usize) -> Result<()> {
        if self.open.len() >= limits::JSON_DEPTH {
            return Err(Error::limit(
                "the document",
                limits::JSON_DEPTH,
                "nested levels",
                "flatten it",
            ));
        }
        self.start_value(line);
        self.open.push(Open { is_mapping, written: 0, anchor, start: self.json.len() });
        self.json.push(if is_mapping { '{' } else { '[' });
        Ok(())
    }

    /// Writes what comes before a value on `line`, and says whether the value is a key.
    fn start_value(&mut self, line: usize) -> bool {
        let (separator, is_key) = self.open.last_mut().map_or((" ", false), |open| {
            open.written += 1;
            let is_key = open.is_mapping && open.written % 2 == 1;
            (
                if open.written == 1 {
                    ""
                } else if open.is_mapping && !is_key {
                    ":"
                } else {
                    ","
                },
                is_key,
            )
        });
        let breaks = line.saturating_sub(self.lines + 1);
        self.json.extend([separator, &"\n".repeat(breaks)]);
        self.lines += breaks;
        is_key
    }
}
