//! A position in a parsed document: the value there, and the means to report a fault at it.

use std::fmt::Display;
use std::ops::Range;

use super::locate::Place;
use super::{Json, Value, tape::Slot};
use crate::document::Source;
use crate::order::Order;
use crate::text::quoted;
use crate::{Code, Diagnostic, codes};

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(super) json: &'a Json<'a>,
    pub(super) index: usize,
}

/// A value that was read, and where.
#[derive(Clone, Copy)]
pub(crate) struct At<'a, T> {
    pub(crate) value: T,
    pub(crate) node: Node<'a>,
}

impl<'a, T> At<'a, T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> At<'a, U> {
        At { value: change(self.value), node: self.node }
    }
}

impl<T: Display> At<'_, T> {
    /// Whether the value is `expected`. If not, reports that it is not `what`.
    pub(crate) fn must_be<E>(&self, expected: E, code: Code, what: &str) -> bool
    where
        T: PartialEq<E>,
        E: Display,
    {
        let holds = self.value == expected;
        if !holds {
            let name = self.node.name();
            let help = format!("set {name} to {}", quoted(&expected));
            let fault = Diagnostic::new(code, format!("{name} is not {what}"));
            self.node.report(fault.expected(expected).actual(&self.value).help(help));
        }
        holds
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(json: &'a Json<'a>, index: usize) -> Self {
        Self { json, index }
    }

    pub(super) fn siblings(
        json: &'a Json<'a>,
        mut rest: Range<usize>,
    ) -> impl Iterator<Item = Self> + Clone {
        std::iter::from_fn(move || {
            let node = (!rest.is_empty()).then(|| Self::new(json, rest.start))?;
            rest.start = node.slot().end as usize;
            Some(node)
        })
    }

    pub(super) fn slot(self) -> &'a Slot<'a> {
        &self.json.slots[self.index]
    }

    pub(crate) fn value(self) -> &'a Value<'a> {
        &self.slot().value
    }

    pub(crate) fn key(self) -> Option<&'a str> {
        self.slot().key.as_deref()
    }

    pub(super) fn parent(self) -> Option<Self> {
        self.slot().parent.map(|index| Self::new(self.json, index as usize))
    }

    /// The items of a list or the members of an object; nothing for any other value.
    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        Self::siblings(self.json, self.index + 1..self.slot().end as usize)
    }

    /// The items of a list, or else this one value.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone {
        Self::siblings(
            self.json,
            self.index + usize::from(self.is_list())..self.slot().end as usize,
        )
    }

    /// This value and all that it holds, at any depth.
    pub(crate) fn with_descendants(self) -> impl Iterator<Item = Self> + Clone {
        (self.index..self.slot().end as usize).map(move |index| Self::new(self.json, index))
    }

    /// The value that `keys` lead to.
    pub(crate) fn below(self, keys: &[&str]) -> Option<Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The string that `keys` lead to.
    pub(crate) fn text_at(self, keys: &[&str]) -> Option<&'a str> {
        self.below(keys)?.as_str()
    }

    /// This value, which is a whole document, if it is an object.
    pub(crate) fn whole_object(self) -> Option<Self> {
        if self.is_object() {
            return Some(self);
        }
        let fault = Diagnostic::new(codes::NOT_AN_OBJECT, "the document is not a JSON object");
        self.report(fault.expected("an object").actual(self.kind()).help("start it with `{`"));
        None
    }

    /// The document that it is in.
    pub(crate) fn source(self) -> Source<'a> {
        self.json.source
    }

    /// The member `key`, without reporting anything.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.children().find(|child| child.key() == Some(key))
    }

    /// The string here, without reporting anything.
    pub(crate) fn as_str(self) -> Option<&'a str> {
        match self.value() {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_null(self) -> bool {
        matches!(self.value(), Value::Null)
    }

    pub(crate) fn is_object(self) -> bool {
        matches!(self.value(), Value::Object)
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self.value(), Value::Array)
    }

    pub(crate) fn kind(self) -> &'static str {
        match self.value() {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array => "a list",
            Value::Object => "an object",
        }
    }

    /// How many siblings come before it.
    pub(super) fn position(self) -> usize {
        let first = self.parent().map_or(0, |parent| parent.index + 1);
        Self::siblings(self.json, first..self.index).count()
    }

    /// What a message calls it: "`line`", or "an item of `findings`".
    pub(crate) fn name(self) -> String {
        match (self.key(), self.parent()) {
            (Some(key), _) => quoted(key),
            (None, Some(list)) if list.key().is_some() => format!("an item of {}", list.name()),
            (None, Some(_)) => "an item".to_owned(),
            (None, None) => "the document".to_owned(),
        }
    }

    fn pointer(self) -> String {
        let Some(parent) = self.parent() else { return String::new() };
        match self.key() {
            Some(key) => child_pointer(parent.pointer(), key),
            None => format!("{}/{}", parent.pointer(), self.position()),
        }
    }

    /// A hash that two values share exactly when they are equal as JSON, whatever their key order.
    pub(crate) fn identity(self) -> blake3::Hash {
        let mut bytes = Vec::new();
        self.encode(&mut bytes);
        blake3::hash(&bytes)
    }

    fn encode(self, out: &mut Vec<u8>) {
        let tagged = |out: &mut Vec<u8>, tag: &str, bytes: &[u8]| {
            out.extend([tag.as_bytes(), &bytes.len().to_le_bytes(), bytes].into_iter().flatten());
        };
        match self.value() {
            Value::Bool(value) => tagged(out, self.kind(), &[u8::from(*value)]),
            Value::Number(value) => tagged(out, self.kind(), &value.to_le_bytes()),
            Value::String(text) => tagged(out, self.kind(), text.as_bytes()),
            Value::Null | Value::Array | Value::Object => {
                let mut children: Vec<_> = self.children().collect();
                children.order_by_key(|child| child.key());
                tagged(out, self.kind(), &children.len().to_le_bytes());
                for child in children {
                    tagged(out, "", child.key().unwrap_or_default().as_bytes());
                    child.encode(out);
                }
            }
        }
    }

    pub(crate) fn report(self, fault: Diagnostic) {
        self.report_at(Part::Value, fault);
    }

    /// Reports a fault in the key of this member.
    pub(crate) fn report_key(self, fault: Diagnostic) {
        self.report_at(Part::Key, fault);
    }

    /// Reports a fault in this object that concerns its absent member `key`.
    pub(crate) fn report_absent(self, key: &str, fault: Diagnostic) {
        self.report_at(Part::AbsentMember(key), fault);
    }

    fn report_at(self, part: Part<'_>, fault: Diagnostic) {
        let Json { source, text, lines, .. } = self.json;
        source.faults.report_placed(fault, |fault| {
            let pointer = match part {
                Part::AbsentMember(key) => child_pointer(self.pointer(), key),
                Part::Key | Part::Value => self.pointer(),
            };
            let fault = Diagnostic { pointer: Some(pointer), ..source.name(fault) };
            if let Some(lines) = lines.as_ref().map(|all| all[self.index]) {
                let line = if matches!(part, Part::Key) { lines.key } else { lines.value };
                return Diagnostic { line: Some(line), ..fault };
            }
            let Place { key, value } = self.place();
            let span = match part {
                Part::Value => value,
                Part::Key => key.unwrap_or(value),
                Part::AbsentMember(_) => value.start..value.start + 1,
            };
            fault.spanning(text, span)
        });
    }
}

/// What of a node a fault is about.
#[derive(Clone, Copy)]
enum Part<'k> {
    Value,
    Key,
    AbsentMember(&'k str),
}

fn child_pointer(parent: String, key: &str) -> String {
    parent + "/" + &crate::text::shortened(key, 200).replace('~', "~0").replace('/', "~1")
}
