//! The types that can be read off a [`Node`].

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;
use std::num::NonZeroU64;

use super::object::same_word;
use super::{At, Node, Value};
use crate::keyword::Keyword;
use crate::text::{did_you_mean, one_of, quoted};
use crate::{Diagnostic, Digest, codes};

/// The largest integer that every JSON reader holds exactly.
const MAX_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(crate) trait Read<'a>: Sized {
    /// Gives the value, or reports why there is none.
    fn read(node: Node<'a>) -> Option<Self>;
}

impl<'a> Node<'a> {
    pub(crate) fn read<T: Read<'a>>(self) -> Option<T> {
        T::read(self)
    }

    pub(crate) fn at<T: Read<'a>>(self) -> Option<At<'a, T>> {
        Some(At { value: self.read()?, node: self })
    }

    pub(crate) fn wrong_type<T>(self, expected: &str) -> Option<T> {
        self.report_type(expected);
        None
    }

    fn report_type(self, expected: &str) {
        let fault =
            Diagnostic::new(codes::WRONG_TYPE, format!("{} is not {expected}", self.name()));
        let help = match self
            .as_str()
            .map(|text| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok())
        {
            Some(true) => "remove the quotes".to_owned(),
            _ => format!("write {expected} here"),
        };
        self.report(fault.expected(expected).actual(self.kind()).help(help));
    }

    /// Reads a list with `read` for its items.
    pub(crate) fn list<T>(self, mut read: impl FnMut(Self) -> Option<T>) -> Option<List<'a, T>> {
        if !self.is_list() {
            return self.wrong_type("a list");
        }
        let mut list = List { node: self, items: Vec::new(), is_whole: true };
        for node in self.children() {
            match read(node) {
                Some(value) => list.items.push(At { value, node }),
                None => list.is_whole = false,
            }
        }
        Some(list)
    }

    fn integer(self, least: u64) -> Option<u64> {
        let in_string = || self.as_str().filter(|_| self.json.lenient)?.trim().parse().ok();
        let number = match *self.value() {
            Value::Number(number) => Some(number),
            _ => in_string(),
        };
        let number: f64 = number.or_else(|| self.wrong_type("an integer"))?;
        if number.fract() == 0.0 && (least as f64..=MAX_INTEGER).contains(&number) {
            return Some(number as u64);
        }
        malformed(self, number, &format!("a whole number from {least} up"))
    }
}

/// Reports that the value `actual` at `node` has the right type but not the form `expected`.
pub(crate) fn malformed<T>(node: Node<'_>, actual: impl Display, expected: &str) -> Option<T> {
    let fault = Diagnostic::new(codes::INVALID_VALUE, format!("{} is not {expected}", node.name()));
    node.report(fault.expected(expected).actual(actual).help(format!("write {expected} here")));
    None
}

/// The items of a list that could be read.
pub(crate) struct List<'a, T> {
    pub(crate) node: Node<'a>,
    pub(crate) items: Vec<At<'a, T>>,
    /// Whether that is all of them. If not, nothing can be concluded from an item's absence.
    pub(crate) is_whole: bool,
}

impl<'a, T> List<'a, T> {
    pub(crate) fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.items.iter().map(|item| &item.value)
    }

    pub(crate) fn map<U>(self, change: impl Fn(T) -> U) -> List<'a, U> {
        let items = self.items.into_iter().map(|item| item.map(&change)).collect();
        List { node: self.node, items, is_whole: self.is_whole }
    }

    pub(crate) fn into_whole(self) -> Option<Vec<T>> {
        self.is_whole.then(|| self.items.into_iter().map(|item| item.value).collect())
    }

    /// Reports each item whose `key` an earlier item has.
    pub(crate) fn forbid_repeats<'s, K: Eq + Hash + Display>(
        &'s self,
        key: impl Fn(&'s T) -> Option<K>,
    ) {
        let mut seen = HashSet::with_capacity(self.items.len());
        for item in &self.items {
            if let Some(repeat) = key(&item.value).and_then(|key| seen.replace(key)) {
                let message = format!("{} lists {} again", self.node.name(), quoted(&repeat));
                item.node.report(
                    Diagnostic::new(codes::DUPLICATE_ITEM, message)
                        .actual(repeat)
                        .help("list it once"),
                );
            }
        }
    }
}

impl<'a, T: Read<'a>> Read<'a> for List<'a, T> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.list(T::read)
    }
}

impl<'a, T: Read<'a>> Read<'a> for Vec<T> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.list(T::read)?.into_whole()
    }
}

/// Null, or a `T`.
impl<'a, T: Read<'a>> Read<'a> for Option<T> {
    fn read(node: Node<'a>) -> Option<Self> {
        if node.is_null() { Some(None) } else { node.read().map(Some) }
    }
}

impl<K: Keyword> Read<'_> for K {
    fn read(node: Node<'_>) -> Option<K> {
        K::VALUES.get(position_among(K::WORDS, node)?).copied()
    }
}

fn position_among(words: &[&str], node: Node<'_>) -> Option<usize> {
    let text: &str = node.read()?;
    let leniently =
        || words.iter().position(|word| node.json.lenient && same_word(word, text.trim()));
    let position = words.iter().position(|word| *word == text).or_else(leniently);
    if position.is_none() {
        let (choice, message) =
            (one_of(words), format!("{} cannot be {}", node.name(), quoted(text)));
        let help = did_you_mean(text, words).unwrap_or_else(|| format!("use {choice}"));
        node.report(
            Diagnostic::new(codes::INVALID_VALUE, message).expected(choice).actual(text).help(help),
        );
    }
    position
}

impl<'a> Read<'a> for &'a str {
    fn read(node: Node<'a>) -> Option<Self> {
        node.as_str().or_else(|| node.wrong_type("a string"))
    }
}

impl Read<'_> for String {
    fn read(node: Node<'_>) -> Option<Self> {
        node.read::<&str>().map(str::to_owned)
    }
}

impl Read<'_> for bool {
    fn read(node: Node<'_>) -> Option<Self> {
        let in_string =
            || node.as_str().filter(|_| node.json.lenient)?.to_ascii_lowercase().parse().ok();
        match *node.value() {
            Value::Bool(value) => Some(value),
            _ => in_string().or_else(|| node.wrong_type("a boolean")),
        }
    }
}

impl Read<'_> for u64 {
    fn read(node: Node<'_>) -> Option<Self> {
        node.integer(0)
    }
}

impl Read<'_> for NonZeroU64 {
    fn read(node: Node<'_>) -> Option<Self> {
        node.integer(1).and_then(Self::new)
    }
}

impl Read<'_> for Digest {
    fn read(node: Node<'_>) -> Option<Self> {
        let text: &str = node.read()?;
        text.parse().ok().or_else(|| malformed(node, text, "a digest of 64 lower-case hex digits"))
    }
}

/// A string with at least one character.
#[derive(Clone, Copy)]
pub(crate) struct NonEmpty<'a>(pub(crate) &'a str);

/// A string with more than white space.
#[derive(Clone, Copy)]
pub(crate) struct NonBlank<'a>(pub(crate) &'a str);

fn filled<'a>(node: Node<'a>, is_empty: fn(&str) -> bool) -> Option<&'a str> {
    let text: &str = node.read()?;
    if is_empty(text) {
        let fault = Diagnostic::new(codes::EMPTY_TEXT, format!("{} has no text", node.name()));
        node.report(fault.help("fill it in"));
        return None;
    }
    Some(text)
}

impl<'a> Read<'a> for NonEmpty<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        filled(node, str::is_empty).map(Self)
    }
}

impl<'a> Read<'a> for NonBlank<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        filled(node, |text| {
            text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').is_empty()
        })
        .map(Self)
    }
}
