//! Refs, which are never cached.

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::hash::Prefix;
use reviewproof_core::Result;

use crate::Repo;
use crate::objects::{internal, unreadable};

impl Repo {
    pub(crate) fn has_reftable(&self) -> bool {
        self.gix
            .config_snapshot()
            .string("extensions.refStorage")
            .is_some_and(|format| format != "files")
    }

    /// The id at the end of the ref that Git would take `name` for. No object is read.
    pub(crate) fn ref_target(&self, name: &str) -> Option<ObjectId> {
        Some(self.gix.try_find_reference(name).ok()??.follow_to_object().ok()?.detach())
    }

    /// The id that starts with `prefix`, if a ref is known to point at one. No process is started.
    pub(crate) fn ref_target_like(&self, prefix: Prefix) -> Result<Option<ObjectId>> {
        if self.has_reftable() {
            return Ok(None);
        }
        let failed = |error| unreadable("the refs", &error);
        let refs = self.gix.references().map_err(failed)?;
        let targets = refs.all().map_err(failed)?.flatten().filter_map(|found| found.try_id());
        let mut targets = targets.map(gix::Id::detach).chain(self.ref_target("HEAD"));
        Ok(targets.find(|id| prefix.cmp_oid(id).is_eq()))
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
