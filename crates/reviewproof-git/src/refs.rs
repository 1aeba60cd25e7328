//! Revisions and refs, which are never cached.

use gix::bstr::ByteSlice;
use gix::objs::Kind;
use gix::revision::plumbing::Spec;
use reviewproof_core::Result;
use reviewproof_core::git::CommitId;
use reviewproof_core::text::quoted;

use crate::Repo;
use crate::objects::{commit_id, internal, unreadable};

impl Repo {
    pub(crate) fn has_reftable(&self) -> bool {
        self.gix
            .config_snapshot()
            .string("extensions.refStorage")
            .is_some_and(|format| format != "files")
    }

    pub(crate) fn resolve_revision(&self, revision: &str) -> Result<Option<CommitId>> {
        let is_full_id = revision.len() == self.gix.object_hash().len_in_hex();
        let id = match gix::ObjectId::from_hex(revision.as_bytes()).ok().filter(|_| is_full_id) {
            Some(id) => Some(id),
            None => self.parse_revision(revision)?,
        };
        let Some(mut id) = id else { return Ok(None) };
        let failed = |error| unreadable(quoted(revision), &error);
        loop {
            match self.gix.try_find_header(id).map_err(failed)?.map(|header| header.kind()) {
                Some(Kind::Commit) => return commit_id(&id).map(Some),
                Some(Kind::Tag) => {
                    id = self
                        .gix
                        .find_object(id)
                        .and_then(|tag| tag.peel_tags_to_end())
                        .map_err(failed)?
                        .id
                }
                _ => return Ok(None),
            }
        }
    }

    fn parse_revision(&self, revision: &str) -> Result<Option<gix::ObjectId>> {
        let searches_messages = revision.starts_with(":/") || revision.contains("^{/");
        if self.has_reftable() || searches_messages {
            let why = format!("to resolve {}", quoted(revision));
            let id = self.ask_git(
                &why,
                &["rev-parse", "--verify", "--quiet", "--end-of-options", revision],
            )?;
            return Ok(id.and_then(|id| gix::ObjectId::from_hex(id.trim()).ok()));
        }
        match self.gix.rev_parse(revision).map(|spec| spec.detach()) {
            Ok(Spec::Include(id)) => Ok(Some(id)),
            Err(error)
                if error.is_corrupted()
                    || error.is_permission_denied()
                    || error.is_resource_exhausted() =>
            {
                Err(unreadable(quoted(revision), &error))
            }
            Ok(_) | Err(_) => Ok(None),
        }
    }

    pub(crate) fn current_branch(&self) -> Result<Option<String>> {
        let name = if self.has_reftable() {
            self.ask_git("to read reftable refs", &["symbolic-ref", "--quiet", "HEAD"])?
        } else {
            let head = self.gix.head_name().map_err(|error| unreadable("`HEAD`", &error))?;
            head.map(|name| name.as_bstr().to_vec())
        };
        Ok(name.and_then(|name| {
            Some(name.trim_ascii_end().strip_prefix(b"refs/heads/")?.to_str_lossy().into_owned())
        }))
    }

    /// The full names of the refs below `prefix`, which ends in `/`.
    pub(crate) fn ref_names(&self, prefix: &str) -> Result<Vec<String>> {
        if self.has_reftable() {
            let names = self.ask_git(
                "to read reftable refs",
                &["for-each-ref", "--format=%(refname)", prefix],
            )?;
            return Ok(names
                .unwrap_or_default()
                .lines()
                .map(|name| name.to_str_lossy().into_owned())
                .collect());
        }
        let failed = |error| unreadable("the refs", &error);
        let refs = self.gix.references().map_err(failed)?;
        let named = refs.prefixed(prefix).map_err(failed)?;
        named.map(|found| Ok(found.map_err(internal)?.name().as_bstr().to_string())).collect()
    }
}
