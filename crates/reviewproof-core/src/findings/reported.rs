//! A finding as it is read, before anything is decided.

use super::fix::Fix;
use super::model::{Finding, Stream};
use super::offset::Offset;
use crate::citation::Lines;
use crate::citation::paths::WrittenPath;

/// A finding, whose path, lines and quotation will be those of one of its locations.
#[derive(Default)]
pub(super) struct Reported {
    pub(super) finding: Finding,
    pub(super) location: Location,
    /// Its other locations.
    pub(super) elsewhere: Vec<Location>,
}

/// Where a finding says that it is.
#[derive(Default)]
pub(super) struct Location {
    pub(super) path: WrittenPath,
    pub(super) lines: Option<Lines>,
    pub(super) offset: Option<Offset>,
    pub(super) quote: Option<String>,
    pub(super) fix: Option<Fix>,
    /// Its lines count in the base.
    pub(super) is_left: bool,
    /// It is the very start of the file, which is how some tools say "this file".
    pub(super) is_empty_region: bool,
    /// It explains the finding, and is not itself the fault.
    pub(super) is_related: bool,
}

/// What only some formats say of a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Traits {
    pub(super) id: Option<String>,
    pub(super) stream: Option<Stream>,
    pub(super) version: Version,
    /// Its main text, where others were added to that.
    pub(super) lead: Option<String>,
    /// A program computed its line numbers, and its text is not Markdown.
    pub(super) is_from_tool: bool,
    /// Its text is a whole comment, written to be posted.
    pub(super) is_comment: bool,
    pub(super) is_code_block_rule: bool,
    pub(super) retraction: Option<Retraction>,
    /// Its review knows that it is outside the diff: it says so, or carries it forward.
    pub(super) is_meant_outside: bool,
    /// Its review asks that it is not posted. It still counts.
    pub(super) is_withheld: bool,
}

/// How a finding's own source has taken it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Retraction {
    /// The tool has it as suppressed or gone.
    Suppressed,
    /// The review's verifier calls it `INVALID`.
    Refuted,
}

/// The version of the files that a finding's lines count in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Version {
    /// It does not say: whatever is checked out.
    #[default]
    CheckedOut,
    /// The commit under review.
    Head,
    /// Some other commit.
    Other,
}

impl Finding {
    /// The text that it is located and known by.
    pub(super) fn lead(&self) -> &str {
        self.traits.lead.as_deref().unwrap_or(&self.text)
    }
}
