//! Reading JSON so that one run finds every fault.
//!
//! A document is parsed once into a flat list of values. Typed values are then read off its
//! [`Node`]s: a read that fails reports the fault and gives `None`, and rules check whatever could
//! be read. So a mistyped field hides nothing beside it, and is never reported twice.

mod locate;
mod node;
mod object;
mod read;
pub(crate) mod schema;
mod syntax;
mod tape;
mod typed;
mod xml;
mod yaml;

use std::borrow::Cow;

use schemars::JsonSchema;

pub(crate) use node::{At, Node};
pub(crate) use object::Object;
pub(crate) use read::{List, NonBlank, NonEmpty, Read, malformed};
pub(crate) use syntax::{Malformed, is_bare, is_json_language};
pub(crate) use tape::Value;

use crate::document::Source;
use crate::text::quoted;
use crate::{Diagnostic, Result, codes, limits};

/// A parsed document.
pub(crate) struct Json<'a> {
    source: Source<'a>,
    text: &'a str,
    slots: Vec<tape::Slot<'a>>,
    /// Where each top-level value starts in `text`.
    starts: Vec<usize>,
    lenient: bool,
    /// If `text` is YAML or XML, where each value is. JSON is searched again for that.
    lines: Option<Vec<tape::Lines>>,
    spans: locate::Spans,
}

/// A part of a text as values, and the byte after it; or why it is none.
pub(crate) type Parsed<'a> = std::result::Result<(Json<'a>, usize), Malformed>;

impl<'a> Json<'a> {
    /// Parses exactly one value of RFC 8259, with no repeated key.
    pub(crate) fn exactly(source: Source<'a>) -> Result<Option<Self>> {
        let Some(text) = source.utf8_text()? else { return Ok(None) };
        Self::parse(source, text, 0..text.len(), false)
    }

    /// Parses the JSON that a model or a shell wrote: one or more values, bare or in one fenced
    /// block among prose. Its nodes also take numbers in strings, and keywords in any case.
    /// `text` is the [lenient text](Source::lenient_text) of `source`.
    pub(crate) fn lenient(source: Source<'a>, text: &'a str) -> Result<Option<Self>> {
        let Some(span) = syntax::json_span(source, text) else { return Ok(None) };
        Self::parse(source, text, span, true)
    }

    /// Parses the value at the byte `start`, and more for as long as the rest `goes_on`.
    pub(crate) fn leading(
        source: Source<'a>,
        text: &'a str,
        start: usize,
        goes_on: impl Fn(&str) -> bool,
    ) -> Result<Parsed<'a>> {
        match tape::parse_leading(text, start..text.len(), goes_on) {
            Ok((tape, end)) => Ok(Ok((Self::of_tape(source, text, tape, true, None), end))),
            Err(tape::Failure::Limit(error)) => Err(source.named(error)),
            Err(tape::Failure::Syntax { offset, cause }) => {
                Ok(Err(Malformed::json(source, text, offset, &cause)))
            }
        }
    }

    fn parse(
        source: Source<'a>,
        text: &'a str,
        span: std::ops::Range<usize>,
        lenient: bool,
    ) -> Result<Option<Self>> {
        let tape = match tape::parse(text, span, lenient) {
            Ok(tape) => tape,
            Err(tape::Failure::Limit(error)) => return Err(source.named(error)),
            Err(tape::Failure::Syntax { offset, cause }) => {
                syntax::report(source, text, offset, &cause);
                return Ok(None);
            }
        };
        Ok(Some(Self::of_tape(source, text, tape, lenient, None)))
    }

    fn of_tape(
        source: Source<'a>,
        text: &'a str,
        tape::Tape { slots, starts, repeated }: tape::Tape<'a>,
        lenient: bool,
        lines: Option<Vec<tape::Lines>>,
    ) -> Self {
        let json =
            Self { source, text, slots, starts, lenient, lines, spans: locate::Spans::default() };
        for index in repeated {
            let node = Node::new(&json, index);
            let message = format!("the key {} is repeated", quoted(node.key().unwrap_or_default()));
            let help = "keep one: readers disagree on which of two equal keys counts";
            node.report_key(Diagnostic::new(codes::DUPLICATE_KEY, message).help(help));
        }
        json
    }

    /// The top-level values, of which an artifact has one.
    pub(crate) fn roots(&'a self) -> impl Iterator<Item = Node<'a>> + Clone {
        Node::siblings(self, 0..self.slots.len())
    }

    /// The only top-level value.
    pub(crate) fn root(&'a self) -> Option<Node<'a>> {
        let mut roots = self.roots();
        let root = roots.next()?;
        let Some(second) = roots.next() else { return Some(root) };
        second.report(second_value());
        None
    }

    /// The only top-level value, which must be an object.
    pub(crate) fn root_object(&'a self) -> Option<Node<'a>> {
        self.root()?.whole_object()
    }

    /// How many bytes its keys and texts have.
    pub(crate) fn text_bytes(&'a self) -> usize {
        let nodes = self.roots().flat_map(Node::with_descendants);
        nodes.flat_map(|it| [it.key(), it.as_str()]).flatten().map(str::len).sum()
    }

    /// How many values it has.
    pub(crate) fn size(&self) -> usize {
        self.slots.len()
    }
}

/// Parses `source` [leniently](Json::lenient) and hands it to `read`.
pub(crate) fn read_lenient<T>(
    source: Source<'_>,
    read: impl for<'a> FnOnce(&'a Json<'a>) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let text: Option<Cow<'_, str>> = source.lenient_text()?;
    let Some(text) = &text else { return Ok(None) };
    Json::lenient(source, text)?.map_or(Ok(None), |json| read(&json))
}

pub(crate) fn second_value() -> Diagnostic {
    Diagnostic::new(codes::INVALID_JSON, "the document has a second JSON value")
        .help("keep one value")
}

/// How many values `text` has, or none if it is not JSON. `serde_json` alone would take any number.
pub(crate) fn count_values(text: &str) -> Result<Option<usize>> {
    match tape::parse(text, 0..text.len(), false) {
        Ok(tape) => Ok(Some(tape.slots.len())),
        Err(tape::Failure::Limit(error)) => Err(error),
        Err(tape::Failure::Syntax { .. }) => Ok(None),
    }
}

/// Refuses JSON past the limits, before it is given to `serde_json`.
pub(crate) fn require_bounded(text: &str) -> Result<()> {
    if text.len() > limits::JSON_VALUES { count_values(text).map(drop) } else { Ok(()) }
}

/// The one written form of a document: two-space indent, and a final newline.
pub(crate) fn pretty(value: &impl serde::Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value).map_err(|error| {
        crate::Error::new(codes::INTERNAL, format!("cannot write JSON: {error}"), "report this")
    })?;
    Ok(text + "\n")
}

/// What `error` says, without its place, which we show in our own way.
pub(crate) fn message_of(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&place, "")
}

/// The schema of a key that must be there and may be null. That of `Option` lets it be absent.
pub(crate) struct Nullable<T>(std::marker::PhantomData<T>);

impl<T: JsonSchema> JsonSchema for Nullable<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Option::<T>::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Option::<T>::json_schema(generator)
    }
}

#[cfg(test)]
mod tests;
