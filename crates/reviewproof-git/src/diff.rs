//! Assembles the diff of a range from its files' patches, through the cache.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gix::bstr::ByteSlice;
use gix::objs::tree::EntryKind;
use reviewproof_core::git::{
    CommitRange, Dialect, Diff, FileDiff, FileKind, FileVersions, HunksByPath, Renames,
};
use reviewproof_core::{Digest, Digester, Result};

use crate::Repo;
use crate::changes::{Changes, Pair, Side};
use crate::objects::commit_id;
use crate::patch::Detail;
use crate::renames::{self, Detection};

impl Repo {
    /// The one setting of the repository that canonical patches depend on, through attributes.
    fn ignores_case(&self) -> bool {
        self.gix.config_snapshot().boolean("core.ignoreCase").unwrap_or(false)
    }

    fn changes(&self, range: &CommitRange) -> Result<Arc<Changes>> {
        let ignore_case = self.ignores_case();
        self.cache.get_or_compute(("changes", range, ignore_case), || {
            Changes::between(&self.objects, range, ignore_case)
        })
    }

    /// The entries of the diff, in Git's order.
    pub(crate) fn pairs(&self, range: &CommitRange, renames: Renames) -> Result<Arc<Vec<Pair>>> {
        let changes = self.changes(range)?;
        let detection = match renames {
            _ if !renames::are_possible(&changes.pairs) => Detection::Off,
            Renames::Configured => self.configured_detection()?.simplified(changes.pairs.len()),
            Renames::Gitlab => Detection::GITLAB,
            _ => Detection::CANONICAL,
        };
        let key = ("pairs", range, self.ignores_case(), detection);
        self.cache.get_or_compute(key, || self.detect_renames(&changes.pairs, detection))
    }

    pub(crate) fn versions_of(&self, range: &CommitRange) -> Result<HashMap<String, FileVersions>> {
        let (changes, pairs) = (self.changes(range)?, self.pairs(range, Renames::Canonical)?);
        let paths = || pairs.iter().flat_map(|pair| [pair.old_path(), pair.path()]);
        let at_base = changes.old_attributes.of_review(&self.objects, paths())?;
        let at_head = changes.attributes.of_review(&self.objects, pairs.iter().map(Pair::path))?;

        let kind = |side: Option<&Side>| -> Result<_> {
            Ok(match side.map(|side| (side.kind, side.id)) {
                Some((EntryKind::BlobExecutable, _)) => FileKind::Executable,
                Some((EntryKind::Link, _)) => FileKind::Link,
                Some((EntryKind::Commit, id)) => FileKind::Submodule(Some(commit_id(&id)?)),
                Some((EntryKind::Blob | EntryKind::Tree, _)) | None => FileKind::Plain,
            })
        };
        let versions = |pair: &Pair| {
            let (old, new, mut versions) = (pair.old(), pair.new_side(), FileVersions::default());
            (versions.old_kind, versions.new_kind) = (kind(old)?, kind(new)?);
            for (side, attributes) in [(old, &at_base), (new, &at_base), (new, &at_head)] {
                let of = |side: &Side| attributes.get(side.path.as_bstr()).copied();
                versions.attributes.extend(side.map(|side| of(side).unwrap_or_default()));
            }
            Ok((pair.path().to_string(), versions))
        };
        pairs.iter().map(versions).collect()
    }

    pub(crate) fn stream_patch(
        &self,
        range: &CommitRange,
        dialect: Dialect,
        out: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let pairs = self.pairs(range, dialect.renames())?;
        self.each_patch(
            &Vec::from_iter(&*pairs),
            dialect,
            Detail::Text,
            |_, patch| out(&patch.text),
        )
    }

    pub(crate) fn whole_diff(&self, range: &CommitRange, dialect: Dialect) -> Result<Arc<Diff>> {
        self.cache.get_or_compute(("diff", range, self.ignores_case(), dialect), || {
            let (changes, pairs) = (self.changes(range)?, self.pairs(range, dialect.renames())?);
            let (mut whole, mut files) = (Digester::default(), Vec::with_capacity(pairs.len()));
            self.each_patch(&Vec::from_iter(&*pairs), dialect, Detail::Digest, |pair, patch| {
                whole.update(&patch.text);
                let digest = self
                    .digest_with_neighbours(&changes, pair, dialect)?
                    .unwrap_or_else(|| patch.digest());
                files.push(FileDiff::new(pair.describe()?, patch.lines, digest, patch.hunks));
                Ok(())
            })?;
            Ok(Diff::new(whole.finish(), files))
        })
    }

    /// A file's digest is of what Git prints for its paths. Where a file gave way to a folder, or the
    /// reverse, they select other files too, and renames are looked for again among those.
    fn digest_with_neighbours(
        &self,
        changes: &Changes,
        pair: &Pair,
        dialect: Dialect,
    ) -> Result<Option<Digest>> {
        let paths = [pair.old_path(), pair.path()];
        let selected = || paths.into_iter().flat_map(|path| changes.selected_by(path));
        if selected().all(|other| paths.contains(&other.path())) {
            return Ok(None);
        }
        let mut selected: Vec<_> = selected().cloned().collect();
        selected.sort_by(|one, other| one.path().cmp(other.path()));
        selected.dedup_by(|one, other| one.path() == other.path());
        let selected = self.detect_renames(
            &selected,
            if dialect == Dialect::Gitlab { Detection::GITLAB } else { Detection::CANONICAL },
        )?;
        let mut digest = Digester::default();
        self.each_patch(&Vec::from_iter(&selected), dialect, Detail::Text, |_, patch| {
            digest.update(&patch.text);
            Ok(())
        })?;
        Ok(Some(digest.finish()))
    }

    pub(crate) fn hunks_of(
        &self,
        range: &CommitRange,
        dialect: Dialect,
        paths: &[&str],
    ) -> Result<Arc<HunksByPath>> {
        self.cache.get_or_compute(("hunks", range, self.ignores_case(), dialect, paths), || {
            let wanted: HashSet<_> = paths.iter().map(|path| path.as_bytes()).collect();
            let pairs = self.pairs(range, dialect.renames())?;
            let pairs: Vec<_> =
                pairs.iter().filter(|pair| wanted.contains(pair.path().as_bytes())).collect();
            let mut hunks = HunksByPath::with_capacity(pairs.len());
            self.each_patch(&pairs, dialect, Detail::Hunks, |pair, patch| {
                hunks.insert(pair.path().to_string(), patch.hunks);
                Ok(())
            })?;
            Ok(hunks)
        })
    }
}
