//! Reading back a result of our own, through the type that wrote it.

use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

use super::{Node, Value};
use crate::text::brief;
use crate::{Diagnostic, codes};

impl Node<'_> {
    /// This object as a `T`, without its member `except`. The first fault is reported, with `help`.
    pub(crate) fn typed<T: DeserializeOwned>(self, except: &str, help: &str) -> Option<T> {
        let mut value = self.to_serde();
        value.as_object_mut().map(|members| members.shift_remove(except));
        let error = match serde_path_to_error::deserialize(value) {
            Ok(typed) => return Some(typed),
            Err(error) => error,
        };
        let node = error.path().iter().fold(self, |node, segment| {
            let child = match segment {
                Segment::Seq { index } => node.children().nth(*index),
                Segment::Map { key } => node.get(key),
                Segment::Enum { .. } | Segment::Unknown => None,
            };
            child.unwrap_or(node)
        });
        let message = format!("{} cannot be read: {}", node.name(), brief(error.inner()));
        node.report(Diagnostic::new(codes::INVALID_VALUE, message).help(help));
        None
    }

    fn to_serde(self) -> serde_json::Value {
        let member = |it: Self| (it.key().unwrap_or_default().to_owned(), it.to_serde());
        match *self.value() {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => value.into(),
            Value::Number(number) if number >= 0.0 && number.fract() == 0.0 => {
                (number as u64).into()
            }
            Value::Number(number) => number.into(),
            Value::String(ref text) => (**text).into(),
            Value::Array => self.children().map(Self::to_serde).collect(),
            Value::Object => self.children().map(member).collect(),
        }
    }
}
