//! The merge that GitHub or GitLab makes to try a pull request out.
//!
//! Its review ends at the pull request's own head, so whatever else the merge brings goes unseen.
//! Anyone can write its subject, and so that alone proves nothing.

use std::collections::{HashMap, HashSet};

use super::revision::{DEFAULT_BRANCH, is_ancestor};
use super::{CommitId, CommitRange, Dialect, Edit, FileChange, FileStatus, GitFacts, Renames};
use crate::Result;

/// Where a checkout keeps a forge's own merges. No push can make such a ref.
const FORGES_REFS: [&str; 3] = ["refs/remotes/pull/", "refs/pull/", "refs/merge-requests/"];

/// The head of the pull request, if `commit` is a trial merge of it into `base` and nothing more.
pub(crate) fn pull_request_head(
    git: &dyn GitFacts,
    commit: &CommitId,
    base: &str,
) -> Result<Option<CommitId>> {
    let Some([target, head]) = parents_in_subject(git, commit)? else { return Ok(None) };
    let is_trial =
        is_vouched_for(git, commit, &target, base)? && only_joins(git, commit, [&target, &head])?;
    Ok(is_trial.then_some(head))
}

/// Whether `commit` is a trial merge of `head`. The caller has named that head, so none need vouch for the target.
pub(crate) fn is_trial_merge_of(
    git: &dyn GitFacts,
    commit: &CommitId,
    head: &CommitId,
) -> Result<bool> {
    let Some([target, merged]) = parents_in_subject(git, commit)? else { return Ok(false) };
    Ok(merged == *head && only_joins(git, commit, [&target, head])?)
}

fn only_joins(
    git: &dyn GitFacts,
    commit: &CommitId,
    [target, head]: [&CommitId; 2],
) -> Result<bool> {
    for fork in git.merge_bases(target, head)? {
        if (Merge { git, fork: &fork, target, head, commit }).has_no_edit()? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Its two parents, if its subject is `Merge SECOND into FIRST` or `Merge branch 'SOURCE' into 'TARGET'`.
fn parents_in_subject(git: &dyn GitFacts, commit: &CommitId) -> Result<Option<[CommitId; 2]>> {
    let subject = git.subject(commit)?;
    let Some((source, target)) =
        subject.strip_prefix("Merge ").and_then(|it| it.split_once(" into "))
    else {
        return Ok(None);
    };
    let parent = |number: u8| git.resolve(&format!("{commit}^{number}"));
    let (Some(first), Some(second), None) = (parent(1)?, parent(2)?, parent(3)?) else {
        return Ok(None);
    };
    let branch = target.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
    let is_trial = match branch.filter(|_| source.starts_with("branch '")) {
        // GitLab's real merges have the same subject.
        Some(branch) => !has_landed(git, commit, branch)?,
        None => [target, source] == [first.as_str(), second.as_str()],
    };
    Ok(is_trial.then_some([first, second]))
}

/// Whether `merge` is on the `branch` that it names, or on the one that is checked out.
fn has_landed(git: &dyn GitFacts, merge: &CommitId, branch: &str) -> Result<bool> {
    let names = [format!("refs/heads/{branch}"), format!("refs/remotes/origin/{branch}")];
    let checked_out = git.branch()?.map(|_| "HEAD");
    let is_plain = |name: &&str| !name.contains([':', '^', '~', '@', ' ']) && !name.contains("..");
    for name in
        names.iter().map(String::as_str).filter(is_plain).chain(checked_out).chain([DEFAULT_BRANCH])
    {
        if let Some(tip) = git.resolve(name)?
            && is_ancestor(git, merge, &tip)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `target`, the first parent of `merge`, is no work of the change's author. The base that a
/// CI event names can be behind it.
fn is_vouched_for(
    git: &dyn GitFacts,
    merge: &CommitId,
    target: &CommitId,
    base: &str,
) -> Result<bool> {
    for branch in [base, DEFAULT_BRANCH] {
        if let Some(tip) = git.resolve(branch)?
            && is_ancestor(git, target, &tip)?
        {
            return Ok(true);
        }
    }
    for folder in FORGES_REFS {
        for name in git.refs_below(folder)?.iter().filter(|name| name.ends_with("/merge")) {
            if git.resolve(name)?.as_ref() == Some(merge) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

struct Merge<'a> {
    git: &'a dyn GitFacts,
    fork: &'a CommitId,
    target: &'a CommitId,
    head: &'a CommitId,
    commit: &'a CommitId,
}

fn range(base: &CommitId, head: &CommitId) -> CommitRange {
    CommitRange { base: base.clone(), head: head.clone() }
}

fn names(file: &FileChange) -> impl Iterator<Item = &str> {
    [file.path.as_str()].into_iter().chain(file.previous_path.as_deref())
}

/// The name by which two changes from one commit know the same file.
fn name_at_fork(file: &FileChange) -> &str {
    file.previous_path.as_deref().unwrap_or(&file.path)
}

impl Merge<'_> {
    /// Whether it has what both parents changed since the fork, and nothing else.
    fn has_no_edit(&self) -> Result<bool> {
        let changes = |from, to| self.git.changed_files(&range(from, to), Renames::Canonical);
        let (proposed, landed) = (changes(self.fork, self.head)?, changes(self.fork, self.target)?);
        let (brought, unlike_head) =
            (changes(self.target, self.commit)?, changes(self.head, self.commit)?);
        let landed: HashMap<_, _> = landed.iter().map(|file| (name_at_fork(file), file)).collect();
        let unlike_head: HashSet<_> = unlike_head.iter().flat_map(names).collect();

        let (mut expected, mut on_both_sides) = (HashSet::new(), Vec::new());
        for file in proposed.iter() {
            expected.extend(names(file));
            if let Some(other) = landed.get(name_at_fork(file)) {
                expected.extend(names(other));
                on_both_sides.push([file, *other]);
            } else if names(file).any(|name| unlike_head.contains(name)) {
                return Ok(false);
            }
        }
        Ok(brought.iter().flat_map(names).all(|name| expected.contains(name))
            && self.joins(&on_both_sides)?)
    }

    /// Whether each file that the head and the target both changed has the edits of both.
    fn joins(&self, files: &[[&FileChange; 2]]) -> Result<bool> {
        if files.is_empty() {
            return Ok(true);
        }
        let trees =
            [self.fork, self.head, self.target, self.commit].map(|it| self.git.files_of(it));
        let [fork, head, target, merged] = trees;
        let (fork, head, target, merged) = (fork?, head?, target?, merged?);
        let hunks = |side: usize, commit| {
            let paths = Vec::from_iter(files.iter().map(|pair| pair[side].path.as_str()));
            self.git.hunks(&range(self.fork, commit), Dialect::Github, &paths)
        };
        let hunks = [hunks(0, self.head)?, hunks(1, self.target)?];

        for &[proposed, landed] in files {
            let name = if proposed.status == FileStatus::Renamed { proposed } else { landed };
            let old = fork.read(name_at_fork(proposed))?;
            let new = [head.read(&proposed.path)?, target.read(&landed.path)?];
            let edits = [(0, proposed), (1, landed)].map(|(side, file)| {
                let hunks = hunks[side].get(&file.path).into_iter().flatten();
                Vec::from_iter(hunks.flat_map(|hunk| &hunk.edits))
            });
            let expected = match (&old, &new) {
                // A submodule has no content to compare.
                (None, [None, None]) => return Ok(false),
                (_, [one, other]) if one == other || *other == old => one.clone(),
                (_, [one, other]) if *one == old => other.clone(),
                (Some(old), [Some(one), Some(other)]) if edits.iter().all(|it| !it.is_empty()) => {
                    let Some(text) = joined(old, [one, other], edits) else { return Ok(false) };
                    Some(text)
                }
                _ => return Ok(false),
            };
            for former in names(proposed).chain(names(landed)).filter(|it| *it != name.path) {
                if merged.read(former)?.is_some() {
                    return Ok(false);
                }
            }
            if merged.read(&name.path)? != expected {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// `old` with the `edits` that lead to each of its two `new` versions, unless they conflict.
fn joined(old: &[u8], new: [&[u8]; 2], edits: [Vec<&Edit>; 2]) -> Option<Vec<u8>> {
    fn lines(text: &[u8]) -> Vec<&[u8]> {
        text.split_inclusive(|byte| *byte == b'\n').collect()
    }
    let indices = |numbers: &std::ops::Range<u64>| {
        let index = |number: u64| usize::try_from(number).ok()?.checked_sub(1);
        Some((index(numbers.start)?, index(numbers.end)?))
    };
    let (old, new) = (lines(old), new.map(lines));
    let mut replacements = Vec::new();
    for (edits, lines) in edits.iter().zip(&new) {
        for edit in edits {
            let (start, end) = indices(&edit.new)?;
            replacements.push((indices(&edit.old)?, lines.get(start..end)?));
        }
    }
    replacements.sort_unstable();
    replacements.dedup();
    if replacements.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return None;
    }
    let (mut text, mut next) = (Vec::<&[u8]>::new(), 0);
    for ((start, end), lines) in replacements {
        text.extend(old.get(next..start)?.iter().chain(lines));
        next = end;
    }
    text.extend(old.get(next..)?);
    Some(text.concat())
}
