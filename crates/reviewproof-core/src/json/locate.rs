//! Finds where a value stands in the text. Valid documents never pay for this.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use serde::Deserializer as _;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Node;

#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) key: Option<Range<usize>>,
    pub(super) value: Range<usize>,
}

/// The places of the children of each container that has been scanned, by the container's index.
#[derive(Default)]
pub(super) struct Spans(RefCell<HashMap<usize, Vec<Place>>>);

impl Node<'_> {
    pub(super) fn place(self) -> Place {
        let (text, position) = (self.json.text, self.position());
        let Some(parent) = self.parent() else {
            let start = self.json.starts.get(position).copied().unwrap_or_default();
            return Place { key: None, value: start..text.ceil_char_boundary(start + 1) };
        };
        let start = parent.place().value.start;
        let mut spans = self.json.spans.0.borrow_mut();
        let children = spans.entry(parent.index).or_insert_with(|| {
            let mut parser = serde_json::Deserializer::from_str(&text[start..]);
            parser.deserialize_any(Children(text)).unwrap_or_default()
        });
        children.get(position).cloned().unwrap_or_default()
    }
}

/// Collects the places of a container's children. Raw values are slices of the text.
struct Children<'a>(&'a str);

impl Children<'_> {
    fn span(&self, raw: &RawValue) -> Range<usize> {
        let start = raw.get().as_ptr().addr() - self.0.as_ptr().addr();
        start..start + raw.get().len()
    }
}

impl<'a> Visitor<'a> for Children<'a> {
    type Value = Vec<Place>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut places = Vec::new();
        while let Some(value) = items.next_element()? {
            places.push(Place { key: None, value: self.span(value) });
        }
        Ok(places)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut places = Vec::new();
        while let Some((key, value)) = members.next_entry()? {
            places.push(Place { key: Some(self.span(key)), value: self.span(value) });
        }
        Ok(places)
    }
}
