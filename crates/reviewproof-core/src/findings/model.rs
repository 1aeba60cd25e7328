//! Findings as every input format gives them, and what is decided about them.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Serialize;

use super::offset::Offset;
use super::place::Place;
use super::{Brief, JudgeOutcome};
use crate::Code;
use crate::artifacts::{ReviewPayload, Side};
use crate::citation::Lines;
use crate::git::CommitId;

keywords! {
    /// The kind of review that a finding comes from.
    pub enum Stream {
        /// A review of code.
        Code = "code",
        /// A review of prose.
        Style = "style",
        /// A review of the pull request's title and description.
        Conventions = "conventions",
    }
}

keywords! {
    /// How severe a finding is, whatever its format calls that.
    #[derive(Default)]
    pub enum Level {
        /// It reports no fault.
        None = "none",
        /// Also `nit`, `note`, `info`, `minor` and `low`.
        Suggestion = "suggestion",
        /// Also `medium`, and a finding with no severity.
        #[default]
        Warning = "warning",
        /// Also `blocking`, `error`, `high` and any word that is not known.
        Critical = "critical",
    }
}

impl Level {
    /// The level that reviewers and linters mean by `word`, in any letter case.
    pub fn from_word(word: &str) -> Option<Self> {
        const WORDS: [(Level, &[&str]); 4] = [
            (Level::None, &["none"]),
            (Level::Suggestion, &["suggestion", "nit", "note", "info", "hint", "minor", "low"]),
            (Level::Warning, &["warning", "warn", "medium"]),
            (Level::Critical, &["critical", "blocking", "blocker", "error", "major", "high"]),
        ];
        WORDS
            .iter()
            .find(|(_, words)| words.iter().any(|known| known.eq_ignore_ascii_case(word.trim())))
            .map(|(level, _)| *level)
    }
}

keywords! {
    /// Whether a finding is kept.
    pub enum FindingVerdict {
        /// It is.
        Valid = "valid",
        /// It is a false positive.
        Invalid = "invalid",
    }
}

keywords! {
    /// How a finding's anchor differs from what it cited.
    pub enum Adjustment {
        /// Its path was written in another way.
        Path = "path",
        /// It was moved to the lines that it quotes.
        Moved = "moved",
        /// What it quotes is at several equally near places, and the first was taken.
        Tie = "tie",
        /// Its range was confined to one hunk.
        Confined = "confined",
        /// Its `suggestion` block is posted as plain code, because its lines are not confirmed.
        SuggestionDisabled = "suggestion-disabled",
    }
}

keywords! {
    /// A form in which valid findings are posted.
    pub enum OutputFormat {
        /// The body of GitHub's request to create a review.
        GithubReview = "github-review",
        /// The input of `reviewdog -f=rdjson`.
        Rdjson = "rdjson",
    }
}

/// A finding, as its reviewer worded it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The file; `pr` or empty if it is about the whole change.
    pub path: String,
    /// The lines that it cites, by number or by an offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    /// Its severity in the reviewer's word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<String>,
    /// Its severity on one scale.
    pub level: Level,
    /// The rule that it cites.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// What it says.
    pub text: String,
    /// What it proposes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// What it quotes of the file, verbatim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(skip)]
    pub(super) traits: Traits,
}

impl Finding {
    /// The lines that it cites by number.
    pub(super) fn cited(&self) -> Option<Place> {
        self.lines.map(if self.traits.is_left { Place::at_base } else { Place::at_head })
    }
}

/// What only some formats say of a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Traits {
    pub(super) id: Option<String>,
    pub(super) stream: Option<Stream>,
    /// A program computed its line numbers.
    pub(super) is_from_tool: bool,
    /// Its lines count in the base.
    pub(super) is_left: bool,
    /// Its text is a whole comment, written to be posted.
    pub(super) is_comment: bool,
    pub(super) is_code_block_rule: bool,
    pub(super) is_suppressed: bool,
    pub(super) offset: Option<Offset>,
}

/// A place for a comment that GitHub will take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Anchor {
    /// The file, as the repository has it.
    pub path: String,
    /// The line, or the last line of a range.
    pub line: NonZeroU64,
    /// The side that the lines count in.
    pub side: Side,
    /// The first line of a range of two or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<NonZeroU64>,
}

/// What was decided about one finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// The finding's id; `F1`, `F2`… by position if it has none, and `F2+` if `F2` is taken.
    pub id: String,
    /// Whether it is kept.
    pub verdict: FindingVerdict,
    /// Why, in a sentence.
    pub reason: String,
    /// Why, as a stable code.
    pub code: Code,
    /// Stays the same when the finding's lines shift or its file is renamed.
    pub fingerprint: String,
    /// Where it can be posted inline.
    pub anchor: Option<Anchor>,
    /// The file that its path means, if there is exactly one.
    pub path: Option<String>,
    /// How the anchor differs from what it cited.
    pub adjustments: Vec<Adjustment>,
    /// Whether it has been posted before, or stands earlier in this input. It is not posted again.
    pub repeat: bool,
    /// The finding itself.
    pub finding: Finding,
    /// What a judge needs to settle the rest, if briefs were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brief: Option<Brief>,
}

impl Decision {
    /// Whether the finding is kept.
    pub fn is_valid(&self) -> bool {
        self.verdict == FindingVerdict::Valid
    }
}

/// One decision for each finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckResult {
    /// The decisions, in the order of the findings.
    pub decisions: Vec<Decision>,
    /// How many findings there were, and how many were dropped.
    pub summary: String,
    /// The merge base, unless there is only a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_sha: Option<CommitId>,
    /// The commit that was checked, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head_sha: Option<CommitId>,
    /// What became of a judge's reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<JudgeOutcome>,
    /// The review to post, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub github_review: Option<ReviewPayload>,
    /// The input for reviewdog, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rdjson: Option<serde_json::Map<String, serde_json::Value>>,
}

impl CheckResult {
    /// The valid findings that are not repeats.
    pub(super) fn to_post(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.is_valid() && !decision.repeat)
    }
}
