//! The ids by which a caller refers to what was read.

use std::collections::HashMap;

const DIGITS: usize = 8;
/// What stands for the kind in the id of an unread entry.
pub(crate) const UNREAD: &str = "unread";

/// The hash in the id of `text`, which stands in the document `source` and belongs to `owner`.
/// Stored judgements depend on it.
pub(crate) fn digits_of(source: &str, owner: &str, text: &str) -> String {
    blake3::hash([source, owner, text].join("\n").as_bytes()).to_hex()[..DIGITS].to_owned()
}

/// Gives out ids such as `criterion-b5598d8c`, and numbers any that repeats.
#[derive(Default)]
pub(crate) struct Ids {
    uses: HashMap<String, usize>,
}

impl Ids {
    pub(crate) fn make(&mut self, kind: &str, digits: &str) -> String {
        let id = format!("{kind}-{digits}");
        match self.uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => id,
            repeat => format!("{id}-{repeat}"),
        }
    }
}
