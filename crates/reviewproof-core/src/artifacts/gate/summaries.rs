//! Finding the approval summary of a commit among the files in `.ephemeral/`.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use crate::artifacts::{ARTIFACT_FOLDER, ArtifactKind, LinkedFiles, TerminalState, summary};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts};
use crate::json::Json;
use crate::text::listed;
use crate::{Diagnostic, Digest, Document, Result, codes};

const KIND: ArtifactKind = ArtifactKind::ApprovalSummary;

/// What a summary says it is about. Nothing of it is trusted until the summary is validated.
pub(super) struct Subject {
    review_head_sha: String,
    pub(super) findings_file: String,
    pub(super) findings_sha256: Option<Digest>,
    pub(super) terminal_state: Option<TerminalState>,
    pub(super) blocker_count: Option<u64>,
}

impl Subject {
    fn of(summary: &Document) -> Option<Self> {
        let unheard = Faults::default();
        let json = Json::exactly(summary.open(summary::INPUT, &unheard)).ok()??;
        json.root_object()?.open(|object| {
            Some(Self {
                review_head_sha: object.value("review_head_sha")?,
                findings_file: object.value("findings_file")?,
                findings_sha256: object.value("findings_sha256"),
                terminal_state: object.value("terminal_state"),
                blocker_count: object.value("blocker_count"),
            })
        })?
    }
}

pub(super) struct Summaries<'a> {
    git: &'a dyn GitFacts,
    files: LinkedFiles<'a>,
    paths: BTreeSet<String>,
    subjects: OnceCell<Vec<(String, Subject)>>,
}

impl<'a> Summaries<'a> {
    pub(super) fn new(git: &'a dyn GitFacts, names: &[String], files: LinkedFiles<'a>) -> Self {
        let paths = names.iter().map(|name| format!("{ARTIFACT_FOLDER}/{name}"));
        let paths = paths.filter(|path| KIND.path_fault(path).is_none()).collect();
        Self { git, files, paths, subjects: OnceCell::new() }
    }

    /// The summary under the canonical name, or else the only one that is about this branch and
    /// `commit`, or the fault that says why there is none. That calls the commit `name`.
    pub(super) fn of(
        &self,
        commit: &CommitId,
        name: &str,
    ) -> Result<Result<Document, Box<Diagnostic>>> {
        let canonical = KIND.canonical_path(self.git, commit)?;
        if self.paths.contains(&canonical) {
            return (self.files)(KIND, &canonical).map(Ok);
        }
        let findings = ArtifactKind::Findings.canonical_path(self.git, commit)?;
        let (own, of_other_branches): (Vec<_>, Vec<_>) = (self.subjects()?.iter())
            .filter(|(_, subject)| subject.review_head_sha == commit.as_str())
            .partition(|(_, subject)| subject.findings_file == findings);
        let paths = |found: &[&(String, Subject)]| listed(found.iter().map(|(path, _)| path));
        let review_it = "review it, then run `reviewproof derive summary --write`";
        let (message, help) = match (&*own, &*of_other_branches) {
            ([(only, _)], _) => return (self.files)(KIND, only).map(Ok),
            ([], []) if self.paths.is_empty() => {
                (format!("{name} has no approval summary"), review_it)
            }
            ([], []) => {
                let others = listed(&self.paths);
                (
                    format!("the approval is stale: no summary is about {name}, only {others}"),
                    review_it,
                )
            }
            ([], others) => (
                format!("{name} was reviewed under another branch's name: {}", paths(others)),
                "check out that branch; in CI, check out the branch and not only its commit",
            ),
            (own, _) => {
                (format!("{name} has several approval summaries: {}", paths(own)), "keep one")
            }
        };
        let fault = Diagnostic::new(codes::APPROVAL_MISSING, message);
        Ok(Err(Box::new(fault.expected(canonical).help(help))))
    }

    /// Each summary that can be read, with its path.
    pub(super) fn subjects(&self) -> Result<&[(String, Subject)]> {
        if let Some(subjects) = self.subjects.get() {
            return Ok(subjects);
        }
        let mut subjects = Vec::new();
        for path in &self.paths {
            subjects.extend(Subject::of(&(self.files)(KIND, path)?).map(|it| (path.clone(), it)));
        }
        Ok(self.subjects.get_or_init(|| subjects))
    }
}
