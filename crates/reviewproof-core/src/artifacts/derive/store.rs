//! What is derived from: a document that is given, or else the one in `.ephemeral/`. And saving there.

use super::{Derived, checked};
use crate::artifacts::gate::{NewReview, records_to_write};
use crate::artifacts::{ARTIFACT_FOLDER, ArtifactKind};
use crate::git::CommitId;
use crate::{Document, Host, Input, Report, Result, WorkTreeEntry};

/// A document, and the canonical path that it has or will be saved under.
pub(super) struct Filed {
    pub(super) path: String,
    pub(super) document: Document,
}

impl Filed {
    /// The request's field `name`, or else the artifact of `kind` for `head`.
    pub(super) fn read(
        host: &dyn Host,
        (name, input): (&'static str, &Option<Input>),
        kind: ArtifactKind,
        head: &CommitId,
    ) -> Result<Self> {
        let path = kind.canonical_path(host.git()?, head)?;
        if let Some(given) = host.read_optional(name, input)? {
            return Ok(Self { path, document: given.unfiled() });
        }
        let save = match kind {
            ArtifactKind::ScopeDecision => "run `reviewproof derive scope --write`",
            ArtifactKind::ProviderScopeEvidence => "run `reviewproof derive evidence --write`",
            _ => "save it there",
        };
        let help = format!("{save}, or give it with `--{}`", name.replace('_', "-"));
        Ok(Self { document: kind.read_or_advise(host, &path, &help)?, path })
    }

    /// The findings envelope. The result of `check` is made into one.
    pub(super) fn findings(
        host: &dyn Host,
        input: &Option<Input>,
        head: &CommitId,
    ) -> Result<Report<Self>> {
        let Self { path, document } =
            Self::read(host, ("findings", input), ArtifactKind::Findings, head)?;
        Ok(checked::findings_envelope(document, head)?.map(|document| Self { path, document }))
    }
}

impl<T> Report<Derived<T>> {
    /// If `write` is set and the artifact is valid, saves it. First go the records that keep `review`
    /// and those that it would replace, then its `companions`, so that it never links what is not there.
    pub(super) fn saved(
        self,
        host: &dyn Host,
        write: bool,
        review: Option<NewReview<'_>>,
        companions: &[&Filed],
    ) -> Result<Self> {
        let (Some(derived), true) = (&self.result, write) else { return Ok(self) };
        let tree = host.require_work_tree()?;
        // Two reviewers that finish at once must not take the same number.
        let _lock = tree.lock(ARTIFACT_FOLDER)?;
        let mut records = Vec::new();
        if let Some(review) = review {
            let files = |kind: ArtifactKind, path: &str| kind.read_at(host, path);
            records = records_to_write(host.git()?, review, &tree.names(ARTIFACT_FOLDER)?, &files)?;
        }
        let records = records.iter().map(|(path, document)| (path, document));
        let companions = records
            .chain(companions.iter().map(|it| (&it.path, &it.document)))
            .filter_map(|(path, document)| Some((path, document.bytes()?)));
        for (path, bytes) in companions.chain([(&derived.path, derived.text.as_bytes())]) {
            if !matches!(tree.entry(path)?, WorkTreeEntry::File(saved) if saved == bytes) {
                let (folder, name) = path.split_once('/').unwrap_or_default();
                tree.write(folder, name, bytes)?;
            }
        }
        Ok(self)
    }
}
