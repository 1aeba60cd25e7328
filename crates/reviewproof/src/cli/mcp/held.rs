//! What one call keeps for a later one, so that an agent copies only a short handle.

use std::collections::{HashMap, VecDeque};

use reviewproof_core::text::quoted;
use serde::Serialize;
use serde_json::json;

use crate::{Digest, Error, Result, limits};

const HANDLE_DIGITS: usize = 12;

/// Values as JSON, by their handles.
#[derive(Default)]
pub(super) struct Held {
    values: HashMap<String, String>,
    oldest_first: VecDeque<String>,
    bytes: usize,
}

impl Held {
    /// Gives a handle for the argument `name`. It is made from `value`, so one from an earlier run
    /// of the server cannot stand for anything else.
    pub(super) fn keep(&mut self, name: &str, value: &impl Serialize) -> String {
        let json = json!(value).to_string();
        let handle = format!("{name}-{:.HANDLE_DIGITS$}", Digest::of(json.as_bytes()).to_string());
        if !self.values.contains_key(&handle) {
            self.bytes += json.len();
            self.values.insert(handle.clone(), json);
            self.oldest_first.push_back(handle.clone());
        }
        handle
    }

    /// The JSON that `handle` stands for, as the argument `name`.
    pub(super) fn get(&self, name: &'static str, handle: &str) -> Result<&str> {
        let json = if handle.starts_with(name) { self.values.get(handle) } else { None };
        json.map(String::as_str).ok_or_else(|| {
            let message =
                format!("{} is no handle that the server holds for `{name}`", quoted(handle));
            Error::argument(
                name,
                message,
                "copy it from the earlier result, or make that call again",
            )
        })
    }

    /// Forgets the oldest, until what is left is within the limit.
    pub(super) fn trim(&mut self) {
        while self.bytes > limits::HELD_BYTES
            && let Some(handle) = self.oldest_first.pop_front()
        {
            self.bytes -= self.values.remove(&handle).map_or(0, |json| json.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_serves_its_own_argument_until_it_is_the_oldest_past_the_limit() {
        let mut held = Held::default();
        let [old, new] = [1, 2].map(|it| held.keep("plan", &json!({"base": it})));
        assert_eq!(held.keep("plan", &json!({"base": 1})), old);
        assert_eq!(held.get("plan", &old).unwrap(), r#"{"base":1}"#);
        assert!(held.get("baseline", &old).is_err());

        held.bytes = limits::HELD_BYTES + 1;
        held.trim();
        assert_eq!([&old, &new].map(|it| held.get("plan", it).is_ok()), [false, true]);
    }
}
