//! Parses JSON with `serde_json` into one flat list, keeping repeated keys.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::{Error, limits};

const WHITE_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// A value without its children, which follow it in the list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    /// Every number is a double, as in JavaScript: `3`, `3.0` and `3e0` are one value.
    Number(f64),
    String(Cow<'a, str>),
    Array,
    Object,
}

pub(super) struct Slot<'a> {
    pub(super) key: Option<Cow<'a, str>>,
    pub(super) value: Value<'a>,
    pub(super) parent: Option<u32>,
    /// The index after its last descendant.
    pub(super) end: u32,
    /// Whether a reader has asked for this key.
    pub(super) claimed: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Tape<'a> {
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) starts: Vec<usize>,
    pub(super) repeated: Vec<usize>,
}

/// The lines of one value of a document that is no JSON, from 1.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) key: usize,
    pub(super) value: usize,
}

pub(super) enum Failure {
    Syntax { offset: usize, cause: String },
    Limit(Error),
}

/// Parses the bytes `span` of `text`. With `several`, more values may follow the first.
pub(super) fn parse(text: &str, span: Range<usize>, several: bool) -> Result<Tape<'_>, Failure> {
    let (tape, end) = parse_leading(text, span.clone(), |_| several)?;
    let rest = text[end..span.end].trim_start_matches(WHITE_SPACE);
    if rest.is_empty() {
        return Ok(tape);
    }
    let cause = "there is more text after the value".to_owned();
    Err(Failure::Syntax { offset: span.end - rest.len(), cause })
}

/// Parses the value that starts `span`, and more for as long as the rest `goes_on`. Gives their end too.
pub(super) fn parse_leading(
    text: &str,
    span: Range<usize>,
    goes_on: impl Fn(&str) -> bool,
) -> Result<(Tape<'_>, usize), Failure> {
    let mut builder = Builder { tape: Tape::default(), limit: None };
    let mut rest = text[span.clone()].trim_start_matches(WHITE_SPACE);
    loop {
        let start = span.end - rest.len();
        builder.tape.starts.push(start);
        let mut parser = serde_json::Deserializer::from_str(rest);
        let seed = Seed { builder: &mut builder, key: None, parent: None, depth: 0 };
        if let Err(error) = seed.deserialize(&mut parser) {
            return Err(builder.limit.map_or_else(|| syntax(rest, start, &error), Failure::Limit));
        }
        let length = parser.into_iter::<de::IgnoredAny>().byte_offset();
        rest = rest.get(length..).unwrap_or_default().trim_start_matches(WHITE_SPACE);
        if rest.is_empty() || !goes_on(rest) {
            return Ok((builder.tape, start + length));
        }
    }
}

fn syntax(text: &str, start: usize, error: &serde_json::Error) -> Failure {
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let after = lines.map(str::len).sum::<usize>() + error.column();
    let offset = if error.is_eof() { text.trim_end().len() } else { after.saturating_sub(1) };
    let cause =
        if error.is_eof() { "it ends too soon".to_owned() } else { super::message_of(error) };
    Failure::Syntax { offset: start + offset, cause }
}

struct Builder<'a> {
    tape: Tape<'a>,
    /// The limit at which the parser was stopped.
    limit: Option<Error>,
}

impl<'a> Tape<'a> {
    /// Adds a value that is `depth` levels down, and gives its index.
    pub(super) fn push(
        &mut self,
        key: Option<Cow<'a, str>>,
        value: Value<'a>,
        parent: Option<u32>,
        depth: usize,
    ) -> Result<usize, Error> {
        let index = self.slots.len();
        if index >= limits::JSON_VALUES {
            return Err(Error::limit("the document", limits::JSON_VALUES, "values", "split it"));
        }
        if depth > limits::JSON_DEPTH {
            return Err(Error::limit(
                "the document",
                limits::JSON_DEPTH,
                "nested levels",
                "flatten it",
            ));
        }
        self.slots.push(Slot {
            key,
            value,
            parent,
            end: index as u32 + 1,
            claimed: Cell::new(false),
        });
        Ok(index)
    }

    /// Ends the list or the object at `index`, which has so many `children`.
    pub(super) fn close(&mut self, index: usize, children: usize) {
        self.slots[index].end = self.slots.len() as u32;
        if self.slots[index].value == Value::Object {
            self.find_repeated_keys(index, children);
        }
    }

    fn find_repeated_keys(&mut self, object: usize, members: usize) {
        /// Up to here, comparing every pair is faster than hashing.
        const FEW: usize = 24;

        let Self { slots, repeated, .. } = self;
        let next = |index: &usize| Some(slots[*index].end as usize);
        let indices =
            std::iter::successors(Some(object + 1), |i| slots.get(*i).and_then(|_| next(i)));
        let keys = indices.take(members).map(|index| (index, slots[index].key.as_deref()));
        if members <= FEW {
            let mut seen = [None; FEW];
            for (count, (index, key)) in keys.enumerate() {
                if seen[..count].contains(&key) {
                    repeated.push(index);
                }
                seen[count] = key;
            }
        } else {
            let mut seen = HashSet::with_capacity(members);
            repeated.extend(keys.filter(|(_, key)| !seen.insert(*key)).map(|(index, _)| index));
        }
    }
}

struct Seed<'b, 'a> {
    builder: &'b mut Builder<'a>,
    key: Option<Cow<'a, str>>,
    parent: Option<u32>,
    depth: usize,
}

impl<'a> Seed<'_, 'a> {
    fn push<E: de::Error>(&mut self, value: Value<'a>) -> Result<usize, E> {
        self.builder.tape.push(self.key.take(), value, self.parent, self.depth).map_err(|limit| {
            self.builder.limit = Some(limit);
            E::custom("past a limit")
        })
    }

    fn leaf<E: de::Error>(mut self, value: Value<'a>) -> Result<(), E> {
        self.push(value).map(drop)
    }

    fn child(&mut self, parent: usize, key: Option<Cow<'a, str>>) -> Seed<'_, 'a> {
        Seed { builder: self.builder, key, parent: Some(parent as u32), depth: self.depth + 1 }
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

/// A key, borrowed from the document unless it has escapes.
#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for Seed<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.leaf(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.leaf(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<(), E> {
        // Adding zero turns -0 into 0.
        self.leaf(Value::Number(value + 0.0))
    }

    fn visit_borrowed_str<E: de::Error>(self, value: &'a str) -> Result<(), E> {
        self.leaf(Value::String(value.into()))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.leaf(Value::String(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        let index = self.push(Value::Array)?;
        let mut count = 0;
        while items.next_element_seed(self.child(index, None))?.is_some() {
            count += 1;
        }
        self.builder.tape.close(index, count);
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        let index = self.push(Value::Object)?;
        let mut count = 0;
        while let Some(Key(key)) = members.next_key()? {
            members.next_value_seed(self.child(index, Some(key)))?;
            count += 1;
        }
        self.builder.tape.close(index, count);
        Ok(())
    }
}
