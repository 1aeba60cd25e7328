//! Parses YAML into the flat list that JSON gives, so that one reader serves both.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::tape::{Lines, Slot, Tape, Value};
use super::{Json, Malformed, Parsed};
use crate::document::Source;
use crate::{Diagnostic, Error, Result, codes, limits};

/// What a value that an alias copies counts for, besides its text.
const BYTES_PER_COPY: usize = 4;

/// A list or a mapping whose end has not come yet.
struct Open<'a> {
    index: usize,
    anchor: usize,
    children: usize,
    /// The key whose value is due, and its line.
    key: Option<(Cow<'a, str>, usize)>,
}

/// What an anchor stands for.
#[derive(Clone)]
enum Anchored<'a> {
    Key(Cow<'a, str>),
    Slot(usize),
}

#[derive(Default)]
struct Builder<'a> {
    tape: Tape<'a>,
    lines: Vec<Lines>,
    open: Vec<Open<'a>>,
    anchored: HashMap<usize, Anchored<'a>>,
    copied_bytes: usize,
}

enum Failure {
    Syntax(String),
    Limit(Error),
}

impl From<Error> for Failure {
    fn from(limit: Error) -> Self {
        Self::Limit(limit)
    }
}

impl<'a> Json<'a> {
    /// Parses the bytes `span` of `text`, which have so many lines `above` them, as YAML. Its nodes are
    /// as [lenient](Self::lenient) as a model's JSON. The caller holds it to `YAML_BYTES`.
    pub(crate) fn from_yaml(
        source: Source<'a>,
        text: &'a str,
        span: Range<usize>,
        above: usize,
    ) -> Result<Parsed<'a>> {
        let yaml = &text[span.clone()];
        let refuse = |line: usize, cause: &str| {
            let start: usize =
                yaml.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
            let fault =
                Diagnostic::new(codes::INVALID_YAML, format!("the document is not YAML: {cause}"));
            let help = "put a text that has `: ` or several lines in a block, after `|`";
            Ok(Err(Malformed::new(span.start + start..span.end, fault.help(help))))
        };
        let mut builder = Builder::default();
        for event in Parser::new_from_str(yaml) {
            let (event, line) = match event {
                Ok((event, at)) => (event, at.start.line()),
                Err(error) => return refuse(error.marker().line(), error.info()),
            };
            match builder.take(event, above + line) {
                Ok(()) => {}
                Err(Failure::Syntax(cause)) => return refuse(line, &cause),
                Err(Failure::Limit(error)) => return Err(source.named(error)),
            }
        }
        if builder.tape.slots.is_empty() {
            return refuse(1, "it has no value");
        }
        Ok(Ok((Self::of_tape(source, text, builder.tape, true, Some(builder.lines)), span.end)))
    }
}

impl<'a> Builder<'a> {
    fn take(&mut self, event: Event<'a>, line: usize) -> Result<(), Failure> {
        match event {
            Event::Scalar(text, _, anchor, _) if self.is_key_due() => {
                self.anchored.insert(anchor, Anchored::Key(text.clone()));
                self.add(Value::String(text), line)?;
            }
            Event::Scalar(text, style, anchor, _) => {
                self.anchored.insert(anchor, Anchored::Slot(self.tape.slots.len()));
                self.add(scalar(text, style), line)?;
            }
            Event::SequenceStart(anchor, _) => self.begin(Value::Array, anchor, line)?,
            Event::MappingStart(anchor, _) => self.begin(Value::Object, anchor, line)?,
            Event::SequenceEnd | Event::MappingEnd => self.end(),
            Event::Alias(anchor) => match self.anchored.get(&anchor).cloned() {
                Some(Anchored::Slot(index)) => self.copy(index, line)?,
                Some(Anchored::Key(text)) => {
                    self.count_copy(text.len())?;
                    self.add(Value::String(text), line)?;
                }
                None => self.add(Value::Null, line)?,
            },
            _ => {}
        }
        Ok(())
    }

    fn is_key_due(&self) -> bool {
        self.open
            .last()
            .is_some_and(|it| it.key.is_none() && self.tape.slots[it.index].value == Value::Object)
    }

    /// Adds the key or the value that is due.
    fn add(&mut self, value: Value<'a>, line: usize) -> Result<(), Failure> {
        let (is_key, depth) = (self.is_key_due(), self.open.len());
        match (self.open.last_mut(), value) {
            (Some(mapping), Value::String(key)) if is_key => mapping.key = Some((key, line)),
            _ if is_key => return Err(Failure::Syntax("a key is no text".to_owned())),
            (parent, value) => {
                let (parent, key) = parent.map_or((None, None), |parent| {
                    parent.children += 1;
                    (Some(parent.index as u32), parent.key.take())
                });
                let (key, key_line) = key.unzip();
                self.tape.push(key, value, parent, depth)?;
                self.lines.push(Lines { key: key_line.unwrap_or(line), value: line });
            }
        }
        Ok(())
    }

    fn begin(&mut self, value: Value<'a>, anchor: usize, line: usize) -> Result<(), Failure> {
        let index = self.tape.slots.len();
        self.add(value, line)?;
        self.open.push(Open { index, anchor, children: 0, key: None });
        Ok(())
    }

    fn end(&mut self) {
        if let Some(Open { index, anchor, children, .. }) = self.open.pop() {
            self.tape.close(index, children);
            self.anchored.insert(anchor, Anchored::Slot(index));
        }
    }

    /// Adds the value at `index` again, with all that it holds.
    fn copy(&mut self, index: usize, line: usize) -> Result<(), Failure> {
        let Slot { value, end, .. } = &self.tape.slots[index];
        let (value, end) = (value.clone(), *end as usize);
        self.count_copy(if let Value::String(text) = &value { text.len() } else { 0 })?;
        if !matches!(value, Value::Array | Value::Object) {
            return self.add(value, line);
        }
        // No alias has the anchor 0.
        self.begin(value, 0, line)?;
        let mut child = index + 1;
        while child < end {
            if let Some(key) = self.tape.slots[child].key.clone() {
                self.count_copy(key.len())?;
                self.add(Value::String(key), line)?;
            }
            self.copy(child, line)?;
            child = self.tape.slots[child].end as usize;
        }
        self.end();
        Ok(())
    }

    fn count_copy(&mut self, text_bytes: usize) -> Result<()> {
        self.copied_bytes += BYTES_PER_COPY + text_bytes;
        if self.copied_bytes > limits::YAML_ALIAS_BYTES {
            let what = "what the aliases stand for";
            return Err(Error::limit(what, limits::YAML_ALIAS_BYTES, "bytes", "write it out"));
        }
        Ok(())
    }
}

/// Only what JSON would write the same is more than text, so `1.10` and `no` stay as they are.
fn scalar(text: Cow<'_, str>, style: ScalarStyle) -> Value<'_> {
    match &*text {
        _ if style != ScalarStyle::Plain => Value::String(text),
        "" | "~" | "null" => Value::Null,
        "true" => Value::Bool(true),
        "false" => Value::Bool(false),
        _ => match text.parse::<u32>() {
            Ok(number) if number.to_string() == text => Value::Number(number.into()),
            _ => Value::String(text),
        },
    }
}
