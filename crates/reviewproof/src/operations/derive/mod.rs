//! The operations that write review artifacts, and the gate.

mod branch;
mod provider;
mod review;
mod scope;

pub use branch::{DeriveRiskSignalsRequest, DeriveSummaryRequest, GateRequest};
pub use provider::{DeriveEvidenceRequest, DerivePriorThreadsRequest};
pub use review::DerivePayloadRequest;
pub use scope::DeriveScopeRequest;

use reviewproof_core::Document;

use crate::artifacts::{self, ARTIFACT_FOLDER, ArtifactKind, Derived, NewReview};
use crate::context::Context;
use crate::files::Entry;
use crate::git::{CommitId, resolve_commit};
use crate::{Input, Report, Result};

impl Context<'_> {
    /// The commit that `head` names; by default, the checked-out one.
    fn head(&self, head: Option<&str>) -> Result<CommitId> {
        resolve_commit(self.git()?, head.unwrap_or("HEAD"))
    }

    /// The canonical path of `kind`, and the request's field `name` or else the artifact at that path.
    fn given_or_filed(
        &self,
        name: &'static str,
        input: Option<&Input>,
        kind: ArtifactKind,
        head: &CommitId,
    ) -> Result<(String, Document)> {
        let path = kind.canonical_path(self.git()?, head)?;
        let document = match input {
            Some(input) => self.read(name, input)?.unfiled(),
            None => {
                let save = match kind {
                    ArtifactKind::ScopeDecision => "run `reviewproof derive scope --write`",
                    ArtifactKind::ProviderScopeEvidence => {
                        "run `reviewproof derive evidence --write`"
                    }
                    _ => "save it there",
                };
                let help = format!("{save}, or give it with `--{}`", name.replace('_', "-"));
                self.artifact_or_advise(kind, &path, &help)?
            }
        };
        Ok((path, document))
    }

    /// Lends `derive` the findings envelope and its canonical path. The report of `check` is made into one.
    fn with_findings<T>(
        &self,
        input: Option<&Input>,
        head: &CommitId,
        derive: impl FnOnce(String, &Document) -> Result<Report<T>>,
    ) -> Result<Report<T>> {
        let (path, given) = self.given_or_filed("findings", input, ArtifactKind::Findings, head)?;
        artifacts::findings_envelope(&given, head)?.and_then(|envelope| derive(path, &envelope))
    }

    /// If `write` is set and the artifact is valid, saves it. The documents that go with it are saved
    /// first, under their canonical names, so that it never links what is not there.
    fn save<T>(
        &self,
        report: Report<Derived<T>>,
        write: bool,
        companions: &[(String, &Document)],
    ) -> Result<Report<Derived<T>>> {
        self.save_review(report, write, None, companions)
    }

    /// [`save`](Self::save), after the records that keep `review` and the ones that it would replace.
    fn save_review<T>(
        &self,
        report: Report<Derived<T>>,
        write: bool,
        review: Option<NewReview<'_>>,
        companions: &[(String, &Document)],
    ) -> Result<Report<Derived<T>>> {
        let Some(derived) = report.result.as_ref().filter(|_| write) else { return Ok(report) };
        let root = self.work_tree()?;
        // Two reviewers that finish at once must not take the same number.
        let _lock = root.lock(ARTIFACT_FOLDER)?;
        let mut records = Vec::new();
        if let Some(review) = review {
            let (names, files) =
                (root.names(ARTIFACT_FOLDER)?, |kind, path: &str| self.artifact_at(kind, path));
            records = artifacts::records_to_write(self.git()?, review, &names, &files)?;
        }
        let records = records.iter().map(|(path, document)| (path, document));
        let companions = records
            .chain(companions.iter().map(|(path, document)| (path, *document)))
            .filter_map(|(path, document)| Some((path.as_str(), document.bytes()?)));
        for (path, bytes) in companions.chain([(derived.path.as_str(), derived.text.as_bytes())]) {
            if !matches!(root.read(path)?, Entry::File(saved) if saved == bytes) {
                let (folder, name) = path.split_once('/').unwrap_or_default();
                root.write(folder, name, bytes)?;
            }
        }
        Ok(report)
    }
}
