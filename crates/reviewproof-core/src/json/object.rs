//! Reading the members of an object, and reporting those that are missing or unknown.

use super::{At, Node, Read};
use crate::text::{closest, quoted};
use crate::{Diagnostic, codes};

/// An object that is being read.
pub(crate) struct Object<'a> {
    pub(crate) node: Node<'a>,
    /// Keys that were asked for and are not there, and whether each is required.
    absent: Vec<(&'static str, bool)>,
    /// The [`sketch`] of each key that it has. Most keys that are asked for in vain have another.
    sketches: u64,
}

impl<'a> Node<'a> {
    /// Reads an object that has no keys but those that `read` asks for.
    pub(crate) fn closed<T>(self, read: impl FnOnce(&mut Object<'a>) -> T) -> Option<T> {
        self.object(true, read)
    }

    /// Reads an object that may have other keys too.
    pub(crate) fn open<T>(self, read: impl FnOnce(&mut Object<'a>) -> T) -> Option<T> {
        self.object(false, read)
    }

    fn object<T>(self, is_closed: bool, read: impl FnOnce(&mut Object<'a>) -> T) -> Option<T> {
        let mut object = self.open_object()?;
        let value = read(&mut object);
        object.finish(is_closed);
        Some(value)
    }

    fn open_object(self) -> Option<Object<'a>> {
        if !self.is_object() {
            return self.wrong_type("an object");
        }
        let sketches = self.children().filter_map(Node::key).fold(0, |all, key| all | sketch(key));
        Some(Object { node: self, absent: Vec::new(), sketches })
    }
}

impl<'a> Object<'a> {
    fn claim(&mut self, key: &'static str, is_required: bool) -> Option<Node<'a>> {
        let other_spelling = || {
            let is_same = |child: &Node<'_>| same_word(child.key().unwrap_or_default(), key);
            self.node.json.lenient.then(|| self.node.children().find(is_same)).flatten()
        };
        let may_have = self.sketches & sketch(key) != 0;
        let member = may_have.then(|| self.node.get(key).or_else(other_spelling)).flatten();
        match member {
            Some(member) => member.slot().claimed.set(true),
            None => self.absent.push((key, is_required)),
        }
        member
    }

    /// The member `key`, which must be there.
    pub(crate) fn member(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.claim(key, true)
    }

    /// The member `key`, if it is there. In a lenient document, null counts as absent.
    pub(crate) fn optional_member(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.claim(key, false).filter(|member| !(member.json.lenient && member.is_null()))
    }

    /// The value of the member `key`, which must be there.
    pub(crate) fn required<T: Read<'a>>(&mut self, key: &'static str) -> Option<At<'a, T>> {
        self.member(key)?.at()
    }

    /// The value of the member `key`, if it is there and can be read.
    pub(crate) fn optional<T: Read<'a>>(&mut self, key: &'static str) -> Option<At<'a, T>> {
        self.optional_member(key)?.at()
    }

    /// [`required`](Self::required), for a value that no rule will point at.
    pub(crate) fn value<T: Read<'a>>(&mut self, key: &'static str) -> Option<T> {
        self.member(key)?.read()
    }

    /// [`optional`](Self::optional), for a value that no rule will point at.
    pub(crate) fn optional_value<T: Read<'a>>(&mut self, key: &'static str) -> Option<T> {
        self.optional_member(key)?.read()
    }

    /// The member `key`, which must be a string that is not empty.
    pub(crate) fn filled(&mut self, key: &'static str) -> Option<At<'a, &'a str>> {
        Some(self.required(key)?.map(|super::NonEmpty(text)| text))
    }

    /// Reads the member `key`, which must be a [closed](Node::closed) object.
    pub(crate) fn closed_member<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.member(key)?.closed(read)
    }

    /// Reads the member `key`, which must be an [open](Node::open) object.
    pub(crate) fn open_member<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.member(key)?.open(read)
    }

    /// Checks that the member `key` is the string `word`.
    pub(crate) fn literal(&mut self, key: &'static str, word: &str) {
        if let Some(member) = self.required::<&str>(key) {
            member.must_be(word, codes::INVALID_VALUE, "the value that this format fixes");
        }
    }

    /// Checks that the member `key` is `true`.
    pub(crate) fn affirmed(&mut self, key: &'static str) {
        if let Some(member) = self.required::<bool>(key).filter(|member| !member.value) {
            let fault = Diagnostic::new(codes::INVALID_VALUE, format!("`{key}` is false"));
            let help = "make it hold, then write the document again";
            member.node.report(fault.expected(true).actual(false).help(help));
        }
    }

    /// A misspelt key is one fault, not an unknown key and a missing one.
    fn finish(mut self, is_closed: bool) {
        if !is_closed && !self.absent.iter().any(|(_, is_required)| *is_required) {
            return;
        }
        let mut claimed = None;
        for member in self.node.children().filter(|member| !member.slot().claimed.get()) {
            let key = member.key().unwrap_or_default();
            let claimed: &Vec<_> = claimed.get_or_insert_with(|| {
                self.node
                    .children()
                    .filter(|member| member.slot().claimed.get())
                    .map(Node::key)
                    .collect()
            });
            if claimed.contains(&Some(key)) {
                continue; // reported as a repeated key
            }
            let wanted = self.absent.iter().filter(|(_, is_required)| is_closed || *is_required);
            let meant = closest(key, &wanted.map(|(key, _)| *key).collect::<Vec<_>>());
            self.absent.retain(|(key, _)| Some(*key) != meant);
            let fault =
                Diagnostic::new(codes::UNKNOWN_KEY, format!("the key {} is unknown", quoted(key)));
            match meant {
                Some(meant) => member.report_key(
                    fault.expected(meant).actual(key).help(format!("did you mean `{meant}`?")),
                ),
                None if is_closed => member.report_key(fault.actual(key).help("remove it")),
                None => {}
            }
        }
        for (key, _) in self.absent.iter().filter(|(_, is_required)| *is_required) {
            let message = format!("{} has no `{key}`", self.node.name());
            let fault = Diagnostic::new(codes::MISSING_KEY, message).expected(key);
            self.node.report_absent(key, fault.help(format!("add `{key}`")));
        }
    }
}

/// Whether two words differ only in letter case and separators, as `startLine` and `start_line` do.
pub(super) fn same_word(one: &str, other: &str) -> bool {
    letters(one).eq(letters(other))
}

/// One bit, from the first and the last letter, that every spelling of `word` has.
fn sketch(word: &str) -> u64 {
    let [first, last] =
        [letters(word).next(), letters(word).next_back()].map(|it| u32::from(it.unwrap_or(0)));
    1 << ((7 * first + last) % u64::BITS)
}

fn letters(word: &str) -> impl DoubleEndedIterator<Item = u8> {
    word.bytes().filter(|b| !matches!(b, b'_' | b'-' | b' ')).map(|b| b.to_ascii_lowercase())
}
