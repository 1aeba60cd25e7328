//! The work tree as it is on disk: its files, and whether it differs from `HEAD`.

use std::fs;
use std::path::Path;

use gix::bstr::ByteSlice;
use gix::glob::pattern::Case;
use gix::ignore::Search;
use gix::status::{Item, Platform, Submodule, UntrackedFiles, tree_index::TrackRenames};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes, limits};

use crate::Repo;
use crate::objects::unreadable;

impl Repo {
    /// Whether `git status --porcelain` would print anything. No filter program is run and the
    /// index is not refreshed; a submodule counts only when it is at another commit.
    pub(crate) fn has_uncommitted_work(&self) -> Result<bool> {
        let (repo, _) = self.without_filters()?;
        let status = || {
            let status = self.status(&repo, UntrackedFiles::Collapsed)?;
            for change in status.tree_index_track_renames(TrackRenames::Disabled).into_iter([])? {
                if !matches!(change?, Item::IndexWorktree(item) if item.summary().is_none()) {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        status().map_err(|error| unreadable("the status of the work tree", &error))
    }

    /// The comparison of the files of `repo` with this one's index, which a hook may have named.
    pub(crate) fn status<'r>(
        &self,
        repo: &'r gix::Repository,
        untracked: UntrackedFiles,
    ) -> gix::Result<Platform<'r, gix::progress::Discard>> {
        let ignore = gix::submodule::config::Ignore::Dirty;
        Ok(repo
            .status(gix::progress::Discard)?
            .index(self.gix.index_or_empty()?.into())
            .untracked_files(untracked)
            .index_worktree_submodules(Submodule::Given { ignore, check_dirty: true }))
    }

    /// The rules of `core.excludesFile` and `info/exclude`.
    fn standing_rules(&self) -> Result<Search> {
        let configured =
            self.with_user_config()?.config_snapshot().trusted_path("core.excludesFile");
        let file = configured
            .map_err(|error| unreadable("`core.excludesFile`", &error))?
            .or_else(|| gix::path::env::xdg_config("ignore", &mut gix::path::env::var));
        let rules =
            Search::from_git_dir(self.gix.common_dir(), file, &mut Vec::new(), Default::default());
        // Git, too, goes on without a file of rules that it cannot read.
        Ok(rules.unwrap_or_default())
    }
}

/// The regular files below `root` that are tracked or not ignored, in byte order. `repo` is the
/// repository of that work tree; without one, `.gitignore` files still count.
///
/// No symbolic link is followed, and paths that are not UTF-8 are left out. A folder that cannot be
/// listed stands in for its files, so that whoever tries to read it learns why they are missing.
pub fn work_tree_paths(root: &Path, repo: Option<&Repo>) -> Result<Vec<String>> {
    let mut walk = Walk::new(root, repo)?;
    walk.folder("", 0)?;
    let mut paths = walk.paths;
    paths.sort_unstable();
    if let Some(repo) = repo {
        let index = repo.gix.index_or_empty().map_err(|error| unreadable("the index", &error))?;
        let tracked = index.entries().iter().filter_map(|entry| entry.path(&index).to_str().ok());
        let tracked_though_ignored: Vec<_> = tracked
            .filter(|path| paths.binary_search_by(|known| known.as_str().cmp(path)).is_err())
            .filter(|path| root.join(path).symlink_metadata().is_ok_and(|file| file.is_file()))
            .map(str::to_owned)
            .collect();
        paths.extend(tracked_though_ignored);
        paths.sort();
        paths.dedup();
    }
    Ok(paths)
}

/// Whether `path` is a file that the rules keep out of [`work_tree_paths`]. Only its folders are read.
pub fn is_ignored(root: &Path, repo: Option<&Repo>, path: &str) -> Result<bool> {
    let mut walk = Walk::new(root, repo)?;
    let folders = || path.match_indices('/').map(|(at, _)| &path[..at]);
    walk.add_rules(&root.join(".gitignore"));
    let in_ignored_folder = folders().any(|folder| {
        let is_ignored = walk.ignores(folder, true);
        walk.add_rules(&root.join(folder).join(".gitignore"));
        is_ignored
    });
    if !(in_ignored_folder || walk.ignores(path, false)) || !root.join(path).is_file() {
        return Ok(false);
    }
    let Some(repo) = repo else { return Ok(true) };
    let index = repo.gix.index_or_empty().map_err(|error| unreadable("the index", &error))?;
    // A folder that is an entry is a submodule, whose files are its own.
    let is_entry = |name: &str| index.entry_range(name.into()).is_some();
    Ok(!folders().chain([path]).any(is_entry))
}

struct Walk<'a> {
    root: &'a Path,
    rules: Search,
    case: Case,
    paths: Vec<String>,
}

impl<'a> Walk<'a> {
    fn new(root: &'a Path, repo: Option<&Repo>) -> Result<Self> {
        let rules = repo.map(Repo::standing_rules).transpose()?.unwrap_or_default();
        let folds = repo.and_then(|repo| repo.gix.config_snapshot().boolean("core.ignoreCase"));
        let case = if folds == Some(true) { Case::Fold } else { Case::Sensitive };
        Ok(Self { root, rules, case, paths: Vec::new() })
    }

    /// Adds the files below `prefix`, which is empty or ends in `/`.
    fn folder(&mut self, prefix: &str, depth: usize) -> Result<()> {
        let (what, help) = ("the work tree", "list what is not source in `.gitignore`");
        if depth > limits::TREE_DEPTH {
            return Err(Error::limit(what, limits::TREE_DEPTH, "nested folders", help));
        }
        let folder = self.root.join(prefix);
        let entries = fs::read_dir(&folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let entries = match (entries, prefix.strip_suffix('/')) {
            (Ok(entries), _) => entries,
            (Err(_), Some(path)) => {
                self.paths.push(path.to_owned());
                return Ok(());
            }
            (Err(error), None) => {
                let message = format!("cannot list {}: {error}", quoted(folder.display()));
                return Err(Error::new(codes::UNREADABLE_FILE, message, "mend its permissions"));
            }
        };
        let outer_rules = self.rules.patterns.len();
        self.add_rules(&folder.join(".gitignore"));
        for entry in entries {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else {
                continue;
            };
            let path = format!("{prefix}{name}");
            if name == ".git" || self.ignores(&path, kind.is_dir()) {
                continue;
            }
            if kind.is_dir() {
                self.folder(&(path + "/"), depth + 1)?;
            } else if kind.is_file() {
                self.paths.push(path);
            }
            if self.paths.len() > limits::FILES {
                return Err(Error::limit(what, limits::FILES, "files", help));
            }
        }
        self.rules.patterns.truncate(outer_rules);
        Ok(())
    }

    /// Like Git, goes on without a file that is a link or cannot be read.
    fn add_rules(&mut self, file: &Path) {
        let is_usable = file
            .symlink_metadata()
            .is_ok_and(|found| found.is_file() && found.len() <= limits::DOCUMENT_BYTES as u64);
        if is_usable && let Ok(rules) = fs::read(file) {
            let _ =
                self.rules.add_patterns_buffer(&rules, file, Some(self.root), Default::default());
        }
    }

    fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let rule =
            self.rules.pattern_matching_relative_path(path.into(), Some(is_folder), self.case);
        rule.is_some_and(|rule| !rule.pattern.is_negative())
    }
}

#[cfg(test)]
mod tests {
    use reviewproof_core::git::GitFacts;
    use reviewproof_testkit::Scratch;

    use super::*;

    fn open(scratch: &Scratch) -> Repo {
        Repo::discover(scratch.path(), Default::default()).unwrap()
    }

    #[test]
    fn the_paths_are_those_that_git_lists() {
        let scratch = Scratch::repository();
        scratch.commit(&[("out/kept.gen", ""), ("a.rs", ""), ("a/b.rs", "")]);
        scratch.write(".gitignore", "out/\n*.gen\n/top\n");
        scratch.write("é [1]/.gitignore", "!own.gen\r\nlocal\n");
        scratch.write(".git/info/exclude", "private\n");
        for path in ["out/new", "top", "a/top", "local", "private", ".hidden/x", "z/own.gen"] {
            scratch.write(path, "");
        }
        for name in ["own.gen", "other.gen", "local"] {
            scratch.write(&format!("é [1]/{name}"), "");
        }

        let listed = scratch.git(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
        let mut expected: Vec<_> = listed.split_terminator('\0').collect();
        expected.sort_unstable();
        assert_eq!(work_tree_paths(scratch.path(), Some(&open(&scratch))).unwrap(), expected);

        let ignored =
            scratch.git(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard"]);
        let is_ignored = |path| is_ignored(scratch.path(), Some(&open(&scratch)), path).unwrap();
        assert_eq!(ignored.split_terminator('\0').filter(|path| is_ignored(path)).count(), 6);
        assert!(!expected.iter().chain(&["out/absent"]).any(|path| is_ignored(path)));

        expected.retain(|path| *path != "out/kept.gen");
        expected.push("private");
        expected.sort_unstable();
        assert_eq!(work_tree_paths(scratch.path(), None).unwrap(), expected);
    }

    #[test]
    fn dirty_means_what_it_means_to_git() {
        type Change = fn(&Scratch);

        let changes: [(Change, bool); 8] = [
            (|_| (), false),
            (|it| it.write("a", "1\n"), false),
            (|it| it.write("ignored", ""), false),
            (|it| fs::create_dir(it.path().join("empty")).unwrap(), false),
            (|it| it.write("a", "2\n"), true),
            (|it| it.write("new/file", ""), true),
            (|it| fs::remove_file(it.path().join("a")).unwrap(), true),
            (|it| drop(it.git(&["mv", "a", "b"])), true),
        ];
        for (case, (change, is_dirty)) in changes.into_iter().enumerate() {
            let scratch = Scratch::repository();
            assert!(!open(&scratch).is_dirty().unwrap());
            scratch.commit(&[("a", "1\n"), (".gitignore", "ignored\n")]);
            change(&scratch);

            assert_eq!(open(&scratch).is_dirty().unwrap(), is_dirty, "case {case}");
            assert_eq!(!scratch.git(&["status", "--porcelain"]).is_empty(), is_dirty);
        }
    }

    #[test]
    fn a_hooks_own_index_counts() {
        let scratch = Scratch::repository();
        scratch.commit(&[("a", "1\n")]);
        let index_file = scratch.path().join(".git/next-index");
        fs::copy(scratch.path().join(".git/index"), &index_file).unwrap();
        scratch.git(&["rm", "--quiet", "--cached", "a"]);
        let environment = crate::Environment { index_file: Some(index_file), ..Default::default() };

        let in_hook = Repo::discover_in(scratch.path(), &environment, Default::default()).unwrap();

        assert_eq!([open(&scratch), in_hook].map(|repo| repo.is_dirty().unwrap()), [true, false]);
    }

    #[test]
    fn no_filter_program_is_run() {
        let scratch = Scratch::repository();
        scratch.commit(&[("a", "1\n"), (".gitattributes", "a filter=mark\n")]);
        let mark = scratch.path().join(".git/ran");
        scratch.git(&["config", "filter.mark.clean", &format!("tee '{}'", mark.display())]);
        scratch.write("a", "2\n");

        assert!(open(&scratch).is_dirty().unwrap());
        assert!(!mark.exists());
        scratch.git(&["diff"]);
        assert!(mark.exists());
    }
}
