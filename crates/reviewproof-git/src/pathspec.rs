//! The files that Git's pathspecs select.

use std::path::Path;

use gix::ObjectId;
use gix::bstr::BStr;
use gix::pathspec::{Defaults, Pattern, Search};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result};

use crate::changes::{Changes, Pair};
use crate::store::Objects;

/// Pathspecs that count from the root. None selects everything.
pub(crate) struct Pathspecs(Search);

impl Pathspecs {
    pub(crate) fn new(paths: &[String]) -> Result<Self> {
        let refuse = |path: &str| {
            let message = format!("{} is not a pathspec that can be used here", quoted(path));
            Error::argument(
                "paths",
                message,
                "give a path or a glob from the root, without `:(attr)`",
            )
        };
        let root = Path::new("");
        let patterns = paths.iter().map(|path| {
            let mut pattern = gix::pathspec::parse(path.as_bytes(), Defaults::default())
                .map_err(|_| refuse(path))?;
            pattern.normalize(root, root).map_err(|_| refuse(path))?;
            if pattern.attributes.is_empty() { Ok(pattern) } else { Err(refuse(path)) }
        });
        let mut patterns = patterns.collect::<Result<Vec<_>>>()?;
        // gix would take `.` for a prefix that every selected path starts with.
        if patterns.iter().any(|pattern| pattern.is_nil() && !pattern.is_excluded()) {
            patterns.retain(Pattern::is_excluded);
        }
        Search::from_specs(patterns, None, root).map(Self).map_err(|_| refuse(&paths.join(" ")))
    }

    /// The selected files that differ between two trees. With no old tree, that is all of them.
    pub(crate) fn changes(
        &mut self,
        objects: &Objects,
        trees: (Option<ObjectId>, ObjectId),
    ) -> Result<Vec<Pair>> {
        let enters = |folder: &BStr| self.0.can_match_relative_path(folder, Some(true));
        let mut pairs = Changes::between_trees(objects, trees, false, &enters)?.pairs;
        pairs.retain(|pair| {
            let found = self.0.pattern_matching_relative_path(
                pair.path(),
                Some(false),
                &mut |_, _, _, _| false,
            );
            found.is_some_and(|found| !found.is_excluded())
        });
        Ok(pairs)
    }
}
