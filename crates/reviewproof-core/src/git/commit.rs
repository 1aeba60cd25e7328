//! Commit ids, and ranges between two of them.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use crate::ParseError;
use crate::digest::hex_value;
use crate::json::{Node, Read, malformed};
use crate::text::quoted;

const SHA1_DIGITS: usize = 40;
const SHA256_DIGITS: usize = 64;

/// The full id of a commit: 40 lower-case hex digits, or 64 in a SHA-256 repository.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CommitId(Box<str>);

impl CommitId {
    /// The hex digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// An id of the same length that stands for no commit.
    pub(crate) fn zeroed(&self) -> Self {
        Self("0".repeat(self.0.len()).into())
    }

    /// Whether it has 40 digits, as the artifact formats require.
    #[doc(hidden)]
    pub fn is_sha1(&self) -> bool {
        self.0.len() == SHA1_DIGITS
    }
}

impl FromStr for CommitId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_hex = text.bytes().all(|digit| hex_value(digit).is_some());
        if is_hex && matches!(text.len(), SHA1_DIGITS | SHA256_DIGITS) {
            return Ok(Self(text.into()));
        }
        Err(ParseError(format!("{} is not a full commit id in lower-case hex", quoted(text))))
    }
}

/// As the artifact formats have it: 40 digits.
impl Read<'_> for CommitId {
    fn read(node: Node<'_>) -> Option<Self> {
        let text: &str = node.read()?;
        let id = text.parse().ok().filter(Self::is_sha1);
        id.or_else(|| malformed(node, text, "a commit id of 40 lower-case hex digits"))
    }
}

impl PartialEq<&CommitId> for CommitId {
    fn eq(&self, other: &&CommitId) -> bool {
        self == *other
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

json_string!(CommitId, {
    "description": "A full commit id.",
    "type": "string",
    "pattern": "^[0-9a-f]{40}([0-9a-f]{24})?$",
});

/// The two commits that a diff compares.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct CommitRange {
    /// The old side.
    pub base: CommitId,
    /// The new side.
    pub head: CommitId,
}

impl fmt::Display for CommitRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.base, self.head)
    }
}
