//! Findings as every input format gives them, and what is decided about them.

use std::collections::HashSet;
use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::decide::suggestion::Applicable;
use super::locate::place::Place;
use super::read::reported::Details;
use super::{Brief, CommentLink, EarlierComment, EarlierFinding, JudgeOutcome, SuggestionFault};
use crate::Code;
use crate::change::OmittedFile;
use crate::citation::Lines;
use crate::findings_format::{AnchorKind, ResolvedFinding};
use crate::forge::Forge;
use crate::forge::github::review::ReviewPayload;
use crate::git::{CommitId, Side};
use crate::pass::ReviewGap;
use crate::text::folded;

/// A document in a format that somebody else defines.
type Foreign = serde_json::Map<String, serde_json::Value>;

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
        /// Also `nit`, `note`, `info`, `minor`, `low`, `P3` and the like.
        Suggestion = "suggestion",
        /// Also `medium`, and a finding with no severity.
        #[default]
        Warning = "warning",
        /// Also `blocking`, `error`, `high` and any word that is not known.
        Critical = "critical",
    }
}

impl Level {
    /// The level that reviewers and linters mean by `word`, in any letter case and with any separators.
    pub fn from_word(word: &str) -> Option<Self> {
        #[rustfmt::skip]
        const WORDS: [(Level, &[&str]); 4] = [
            (Level::None, &["none", "praise"]),
            (Level::Suggestion, &[
                "suggestion", "nit", "note", "info", "hint", "minor", "low", "nitpick", "trivial", "informational",
                "information", "notice", "optional", "style", "cosmetic", "nonblocking", "nicetohave", "question",
                "advisory", "improvement", "p3", "p4",
            ]),
            (Level::Warning, &["warning", "warn", "medium", "moderate", "p2"]),
            (Level::Critical, &[
                "critical", "blocking", "blocker", "error", "major", "high", "important", "fatal", "p0", "p1",
            ]),
        ];
        folded(word.trim(), |word| {
            WORDS.iter().find(|(_, words)| words.contains(&word)).map(|(level, _)| *level)
        })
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
        /// Its suggestion is posted as plain code: the lines that it replaces are not proved, or it has a
        /// `suggestion_fault`.
        SuggestionDisabled = "suggestion-disabled",
        /// Its suggestion is offered without what was copied along, such as a neighbouring line or a gutter.
        SuggestionMended = "suggestion-mended",
        /// It is not posted, because its review has an override that drops it. It still counts.
        Withheld = "withheld",
    }
}

keywords! {
    /// A form in which valid findings are posted.
    pub enum OutputFormat {
        /// The body of GitHub's request to create a review.
        GithubReview = "github-review",
        /// The input of `reviewdog -f=rdjson`.
        Rdjson = "rdjson",
        /// The bodies of GitLab's requests to start a discussion.
        Gitlab = "gitlab",
        /// The body of Gitea's or Forgejo's request to create a review.
        Gitea = "gitea",
        /// GitHub's workflow commands, which need no token.
        Annotations = "annotations",
        /// SARIF 2.1.0.
        Sarif = "sarif",
        /// GitLab's Code Quality report.
        Codequality = "codequality",
        /// One page, such as a step's summary.
        Markdown = "markdown",
    }
}

impl OutputFormat {
    pub(crate) fn forge(self) -> Forge {
        match self {
            Self::Gitlab | Self::Codequality => Forge::Gitlab,
            Self::Gitea => Forge::Gitea,
            _ => Forge::Github,
        }
    }
}

/// A finding, as its reviewer worded it, but with no secret and no path of the checkout's place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// The tool that reported it, if its format names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The commit that it was first found at, if its format says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin_head_sha: Option<CommitId>,
    /// Where its review says to post it, in version 3 of `play-review/findings`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stated_anchor: Option<AnchorKind>,
    /// Its keys that were not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
    #[serde(skip)]
    pub(crate) details: Details,
}

/// A place for a comment that the forge will take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// What is wrong with the code of its suggestion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion_fault: Option<SuggestionFault>,
    /// Whether it has been posted before, or stands earlier in this input. It is not posted again.
    pub repeat: bool,
    /// An earlier comment that seems to say the same. It is then listed in the body, and is no comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similar_to: Option<CommentLink>,
    /// Who dismissed it, or an earlier finding that it is like. It is then a `repeat`, and blocks nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dismissed_by: Option<String>,
    /// The id of the finding on the same code whose comment it shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub merged_into: Option<String>,
    /// The finding itself.
    pub finding: Finding,
    /// If it is valid: its title and its words, as Markdown that is safe to post at its anchor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// What a judge needs to settle the rest, if briefs were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brief: Option<Brief>,
    #[serde(skip)]
    pub(crate) ties: Ties,
}

/// What ties a decision to the code, and to other decisions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ties {
    /// The lines that it is taken to be about.
    pub(crate) flagged: Option<Place>,
    pub(crate) is_proved: bool,
    pub(crate) is_about_conventions: bool,
    /// Where its suggestion can be applied.
    pub(crate) applicable: Option<Applicable>,
    /// What its fingerprint is made from.
    pub(crate) identity: [u8; 32],
    /// The index of the decision that [`Decision::merged_into`] names.
    pub(crate) lead: Option<usize>,
    /// The numbers of the earlier finding that it is, of the one that it is `similar_to`, and of all that it resembles.
    pub(crate) same: Option<usize>,
    pub(crate) like: Option<usize>,
    pub(crate) alike: Vec<usize>,
    /// It was posted before, as less severe.
    pub(crate) is_raised: bool,
}

impl Anchor {
    pub(crate) fn place(&self) -> Place {
        let last = Lines::from(self.line);
        Place {
            side: self.side,
            lines: self.start_line.map_or(last, |first| last.joined(first.into())),
        }
    }
}

impl Decision {
    /// Whether the finding is kept.
    pub fn is_valid(&self) -> bool {
        self.verdict == FindingVerdict::Valid
    }

    /// Whether it is kept, and nobody has dismissed it.
    pub fn stands(&self) -> bool {
        self.is_valid() && self.dismissed_by.is_none()
    }

    /// Whether it stands, and its review lets it be shown.
    pub(crate) fn is_shown(&self) -> bool {
        self.stands() && !self.finding.details.is_withheld
    }

    /// Whether it is shown, and has not been posted before.
    pub(crate) fn is_news(&self) -> bool {
        self.is_shown() && !self.repeat
    }

    /// Its file, or the path that it gave.
    pub(crate) fn shown_path(&self) -> &str {
        self.path.as_deref().unwrap_or(&self.finding.path)
    }
}

/// One decision for each finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckResult {
    /// The decisions, in the order of the findings.
    pub decisions: Vec<Decision>,
    /// How many findings there were, and how many were dropped.
    pub summary: String,
    /// Whether any valid finding has not been posted before, or a review has to say that an earlier one is
    /// closed or back.
    pub anything_to_post: bool,
    /// What became of each comment in `posted`.
    pub earlier: Vec<EarlierComment>,
    /// The findings of those comments, each open or closed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_findings: Vec<EarlierFinding>,
    /// With only a diff: the files whose `contents` would settle a doubt.
    pub wanted: Vec<String>,
    /// The merge base, unless there is only a diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_sha: Option<CommitId>,
    /// The commit that was checked, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head_sha: Option<CommitId>,
    /// The reviewers' own words on the whole change.
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
    /// Why the review approves nothing, whatever it found. Any of these fails `fail_on`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<ReviewGap>,
    /// With `prepared`: the changed files that the reviewer was not shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<OmittedFile>,
    /// The tools that ran, where their reports name them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
    /// The blockers of earlier reviews that it says are closed, for `derive summary`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resolved: Vec<ResolvedFinding>,
    /// What became of a judge's reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<JudgeOutcome>,
    /// The review to post, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub github_review: Option<ReviewPayload>,
    /// The input for reviewdog, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rdjson: Option<Foreign>,
    /// GitLab's discussions, if that output was asked for. Each is the body of one request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gitlab: Option<Vec<Foreign>>,
    /// Gitea's review, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gitea: Option<Foreign>,
    /// GitHub's workflow commands, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<String>,
    /// A SARIF log, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sarif: Option<Foreign>,
    /// GitLab's Code Quality report, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub codequality: Option<Vec<Foreign>>,
    /// A page with every valid finding, if that output was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
}

impl CheckResult {
    /// The earlier findings that no finding of this review repeats. A result that was read from JSON gives all.
    #[doc(hidden)]
    pub fn unreported(&self) -> impl Iterator<Item = &EarlierFinding> {
        let repeated: HashSet<_> = self
            .decisions
            .iter()
            .filter(|it| it.is_valid())
            .filter_map(|it| it.ties.same)
            .collect();
        let numbered = self.earlier_findings.iter().enumerate();
        numbered.filter(move |(number, _)| !repeated.contains(number)).map(|(_, finding)| finding)
    }
}
