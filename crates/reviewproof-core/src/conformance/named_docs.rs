//! The `spec.md` and `trace.md` files that an issue names.

use std::collections::BTreeSet;

use super::layout::folder_of_design;
use super::read::{labelled_paths, mentioned_paths};
use crate::Change;
use crate::git::is_repository_path;

#[derive(Default)]
pub(super) struct NamedDocs {
    /// Their paths at the head. With only a diff, also the labelled ones that it does not show.
    pub(super) present: BTreeSet<String>,
    /// Those that were not found.
    pub(super) absent: BTreeSet<String>,
    /// Those that the issue gives as its own. Any other may be an example, or another project's.
    pub(super) labelled: BTreeSet<String>,
}

impl NamedDocs {
    /// `paths` are those at the head.
    pub(super) fn find(change: &Change<'_>, paths: &[String], issue: &str) -> Self {
        // `docs/{feature}/spec.md` is a pattern.
        let is_design = |path: &&str| {
            folder_of_design(path).is_some_and(|folder| !folder.is_empty())
                && !path.contains(['{', '<', '[', '*', '$'])
        };
        let mentions: BTreeSet<_> = mentioned_paths(issue).filter(is_design).collect();
        let mut named = Self::default();
        if mentions.is_empty() {
            return named;
        }
        let has_host =
            |path: &&str| path.split('/').next().is_some_and(|it| it.rfind('.') > Some(0));
        named.labelled = labelled_paths(issue).filter(|it| !has_host(it)).map(Into::into).collect();
        let designs: Vec<_> = paths.iter().filter(|it| folder_of_design(it).is_some()).collect();
        let ends_with =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|it| it.ends_with('/'));
        for mention in &mentions {
            let path = change.file(mention).map_or(*mention, |file| &file.path);
            let is_link = mention.starts_with("//");
            // A link has more before the path, and a short form less.
            let mut matches = designs.iter().filter(|design| match is_link {
                true => design.contains('/') && ends_with(path, design),
                false => change.file(mention).is_none() && ends_with(design, path),
            });
            if designs.iter().any(|design| *design == path) {
                named.present.insert(path.to_owned());
            } else if let Some(first) = matches.next() {
                named.present.extend([first].into_iter().chain(matches).copied().cloned());
            } else if is_repository_path(path) && !path.contains(' ') {
                let is_unseen = change.is_only_diff() && change.file(mention).is_none();
                let is_trusted = is_unseen && named.labelled.contains(*mention);
                let list = if is_trusted { &mut named.present } else { &mut named.absent };
                list.insert((*mention).to_owned());
            }
        }
        named
    }
}
