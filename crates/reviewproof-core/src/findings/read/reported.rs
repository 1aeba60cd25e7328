//! A finding as it is read, before anything is decided.

use crate::citation::Lines;
use crate::citation::paths::WrittenPath;
use crate::findings::decide::fix::Fix;
use crate::findings::decide::rules::InBaseline;
use crate::findings::locate::offset::Offset;
use crate::findings::remember::wording::Wording;
use crate::findings::result::{Finding, Stream};

/// A finding, whose path, lines and quotation will be those of one of its locations.
#[derive(Default)]
pub(crate) struct Reported {
    pub(crate) finding: Finding,
    pub(crate) location: Location,
    /// Its other locations.
    pub(crate) elsewhere: Vec<Location>,
}

/// Where a finding says that it is.
#[derive(Default)]
pub(crate) struct Location {
    pub(crate) path: WrittenPath,
    pub(crate) lines: Option<Lines>,
    pub(crate) offset: Option<Offset>,
    pub(crate) quote: Option<String>,
    pub(crate) fix: Option<Fix>,
    /// Its lines count in the base.
    pub(crate) is_left: bool,
    /// It is the very start of the file, which is how some tools say "this file".
    pub(crate) is_empty_region: bool,
    /// It explains the finding, and is not itself the fault.
    pub(crate) is_related: bool,
}

/// What only some formats say of a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Details {
    pub(crate) id: Option<String>,
    pub(crate) stream: Option<Stream>,
    pub(crate) version: Version,
    /// Its main text, where others were added to that.
    pub(crate) lead: Option<String>,
    /// A program computed its line numbers, and its text is not Markdown.
    pub(crate) is_from_tool: bool,
    /// Its text is a whole comment, written to be posted.
    pub(crate) is_comment: bool,
    pub(crate) is_code_block_rule: bool,
    pub(crate) retraction: Option<Retraction>,
    pub(crate) novelty: Novelty,
    /// Its review knows that it is outside the diff: it says so, or carries it forward.
    pub(crate) is_meant_outside: bool,
    /// It is about the form of its lines, which matters only where the change writes them.
    pub(crate) is_for_edited_lines: bool,
    /// Its review asks that it is not posted. It still counts.
    pub(crate) is_withheld: bool,
    /// That of its words as they were, once something has been taken out of them.
    pub(crate) wording: Option<Wording>,
}

/// How a finding's own source has taken it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Retraction {
    /// A comment or an annotation in its file suppresses it.
    InSource,
    /// The tool has it as gone, or as suppressed elsewhere.
    ByTool,
    /// The review's verifier calls it `INVALID`.
    Refuted,
}

/// Whether its tool reported it before the change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Novelty {
    #[default]
    Unknown,
    New,
    Old(InBaseline),
}

/// The version of the files that a finding's lines count in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Version {
    /// It does not say: whatever is checked out.
    #[default]
    CheckedOut,
    /// The commit under review.
    Head,
    /// Some other commit.
    Other,
}

/// Whether `text` could be what a model writes in a field that it has nothing for, such as `none` or `N/A`:
/// one plain word at most. That nothing has it proves nothing.
pub(crate) fn may_be_filler(text: &str) -> bool {
    let word = text.trim().trim_start_matches(['(', '<', '[', '-']);
    let word =
        if word.len() < text.trim().len() { word.trim_end_matches([')', '>', ']']) } else { word };
    let is_plain = word.chars().all(char::is_alphabetic)
        && (word.chars().skip(1).all(char::is_lowercase) || word.chars().all(char::is_uppercase));
    is_plain || matches!(word.as_bytes(), [_, b'/', _])
}

impl Finding {
    /// The text that it is located and known by.
    pub(crate) fn lead(&self) -> &str {
        self.details.lead.as_deref().unwrap_or(&self.text)
    }
}
