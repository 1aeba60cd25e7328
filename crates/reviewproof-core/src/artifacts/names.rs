//! Where artifacts live, and what they are called.

use crate::git::{CommitId, GitFacts, is_repository_path};
use crate::keyword::Keyword;
use crate::text::quoted;
use crate::{Diagnostic, Result, codes};

/// The folder, at the root of the work tree, that holds every artifact.
pub const ARTIFACT_FOLDER: &str = ".ephemeral";

keywords! {
    /// A kind of artifact, spelt as it is at the end of a file name.
    pub(crate) enum ArtifactKind {
        /// What a review covers, and why.
        ScopeDecision = "scope-decision",
        /// The provider's account of a pull request's diff.
        ProviderScopeEvidence = "provider-scope-evidence",
        /// The review threads that a pull request already has.
        PriorThreads = "prior-threads",
        /// What a review found.
        Findings = "findings",
        /// The review as it is posted.
        ReviewPayload = "review-payload",
        /// The outcome of a branch review.
        ApprovalSummary = "approval-summary",
        /// What an implementer says a change touches.
        RiskSignals = "risk-signals",
        /// The text of a review.
        ReviewBody = "review-body",
        /// A copy of a review's findings, which is never replaced.
        ReviewRecord = "review-record",
        /// The lines that the blockers of such a record flag.
        FlaggedLines = "flagged-lines",
    }
}

impl ArtifactKind {
    fn suffix(self) -> String {
        format!("-{self}.{}", if self == Self::ReviewBody { "md" } else { "json" })
    }

    /// `.ephemeral/<branch>-<head>-<kind>.json`, for the checked-out branch.
    pub(crate) fn canonical_path(self, git: &dyn GitFacts, head: &CommitId) -> Result<String> {
        Ok(Stem::of(git, head)?.path(self))
    }

    /// Why `path` cannot name an artifact of this kind, if it cannot.
    pub(super) fn path_fault(self, path: &str) -> Option<Diagnostic> {
        let name = file_name(path);
        let (has_right_name, place) = match self {
            Self::ReviewBody => (
                name.is_some() || path.ends_with(".md") || path.ends_with(".markdown"),
                format!(
                    "a file directly in `{ARTIFACT_FOLDER}/`, or a `.md` file in the work tree"
                ),
            ),
            _ => (
                name.is_some_and(|name| name.ends_with(&self.suffix())),
                format!("`{ARTIFACT_FOLDER}/<name>{}`", self.suffix()),
            ),
        };
        let (code, problem) = match name {
            _ if path.contains("..") => (codes::ARTIFACT_PATH_TRAVERSAL, "has `..` in it"),
            Some(name) if name.contains('/') => {
                (codes::ARTIFACT_PATH_NESTED, "is in a nested folder")
            }
            _ if !has_right_name || path.contains('\\') || !is_repository_path(path) => {
                (codes::ARTIFACT_PATH_INVALID, "is not an allowed path")
            }
            _ => return None,
        };
        let fault = Diagnostic::new(code, format!("{} {problem}", quoted(path)))
            .expected(place)
            .actual(path);
        Some(fault.help("move the file there, and count its path from the repository's root"))
    }

    /// The fault of an artifact that has one allowed name, `expected`, and is filed under `path`.
    pub(super) fn misnamed(path: &str, expected: &str) -> Diagnostic {
        Diagnostic::new(
            codes::ARTIFACT_MISNAMED,
            format!("{} is not named for this branch and head", quoted(path)),
        )
        .expected(expected)
        .actual(path)
        .help("rename it, or check out the branch that was reviewed")
    }
}

/// What the canonical names of one review's artifacts share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Stem {
    /// The branch, as a file name has it.
    pub(super) branch: String,
    pub(super) commit: CommitId,
}

impl Stem {
    /// That of `commit` on the checked-out branch.
    pub(super) fn of(git: &dyn GitFacts, commit: &CommitId) -> Result<Self> {
        Ok(Self { branch: slug(git.branch()?.as_deref()), commit: commit.clone() })
    }

    fn parse(text: &str) -> Option<Self> {
        let (branch, commit) = text.rsplit_once('-')?;
        Some(Self { branch: branch.to_owned(), commit: commit.parse().ok()? })
    }

    pub(super) fn path(&self, kind: ArtifactKind) -> String {
        self.path_with("", kind)
    }

    fn path_with(&self, middle: &str, kind: ArtifactKind) -> String {
        format!("{ARTIFACT_FOLDER}/{}-{}{middle}{}", self.branch, self.commit, kind.suffix())
    }
}

/// The name of a file with a review's findings: the canonical one, or a record's,
/// `<branch>-<head>-<number>[-invalid]-review-record.json`.
pub(super) struct ReviewName {
    pub(super) stem: Stem,
    /// A record's place in the order of all the folder's records.
    pub(super) number: Option<u64>,
    pub(super) is_invalid: bool,
}

impl ReviewName {
    const INVALID: &str = "-invalid";

    pub(super) fn from_path(path: &str) -> Option<Self> {
        Self::from_name(file_name(path)?)
    }

    pub(super) fn from_name(name: &str) -> Option<Self> {
        if let Some(stem) = name.strip_suffix(&ArtifactKind::Findings.suffix()) {
            return Some(Self { stem: Stem::parse(stem)?, number: None, is_invalid: false });
        }
        let rest = name.strip_suffix(&ArtifactKind::ReviewRecord.suffix())?;
        let (stem, number) = rest.strip_suffix(Self::INVALID).unwrap_or(rest).rsplit_once('-')?;
        let (number, is_invalid) = (Some(number.parse().ok()?), rest.ends_with(Self::INVALID));
        Some(Self { stem: Stem::parse(stem)?, number, is_invalid })
    }

    pub(super) fn kind(&self) -> ArtifactKind {
        if self.number.is_some() { ArtifactKind::ReviewRecord } else { ArtifactKind::Findings }
    }

    /// The path of the lines that its blockers flag.
    pub(super) fn lines_path(&self) -> String {
        self.stem.path_with(&self.shown_number(), ArtifactKind::FlaggedLines)
    }

    fn shown_number(&self) -> String {
        self.number.map(|number| format!("-{number}")).unwrap_or_default()
    }

    pub(super) fn path(&self) -> String {
        let number = self.shown_number();
        self.stem
            .path_with(&(number + if self.is_invalid { Self::INVALID } else { "" }), self.kind())
    }
}

fn file_name(path: &str) -> Option<&str> {
    path.strip_prefix(ARTIFACT_FOLDER)?.strip_prefix('/')
}

/// Whether `path` names a file directly in the artifact folder.
pub(super) fn is_in_folder(path: &str) -> bool {
    is_repository_path(path) && file_name(path).is_some_and(|name| !name.contains('/'))
}

/// Whether `path` is one that an artifact may have.
pub(crate) fn is_artifact_path(path: &str) -> bool {
    is_in_folder(path) && ArtifactKind::VALUES.iter().any(|kind| path.ends_with(&kind.suffix()))
}

fn slug(branch: Option<&str>) -> String {
    let Some(branch) = branch else { return "detached".to_owned() };
    let mut slug = branch.replace('/', "-");
    slug.retain(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-'));
    if slug.is_empty() || slug.starts_with(['-', '.']) { "unnamed".to_owned() } else { slug }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slug_keeps_what_is_safe_in_a_file_name() {
        let branches = [Some("fix/#12/naïve+v1.2_b"), Some("修正"), Some("é/x"), None];
        assert_eq!(
            branches.map(super::slug),
            ["fix-12-navev1.2_b", "unnamed", "unnamed", "detached"]
        );
    }
}
