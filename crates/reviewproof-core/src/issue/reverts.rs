//! Whether later commits say that they revert a pull request.

use std::collections::HashSet;

use super::reference::{RepoName, is_commit_id, parse_issue};
use crate::git::{CommitId, LoggedCommit};

/// What may stand before `revert` in its clause. Any other word could deny it, or only weigh it.
const OPENERS: &[&str] = &[
    "",
    "also",
    "change",
    "commit",
    "it",
    "partially",
    "patch",
    "pr",
    "temporarily",
    "this",
    "we",
];
/// What may stand between `revert` and what it reverts.
const FILLERS: &[&str] = &[
    "", "and", "change", "changes", "commit", "commits", "from", "in", "merge", "of", "pr", "pull",
    "request", "the",
];

#[derive(PartialEq, Eq, Hash)]
enum Reverted {
    /// An id in lower case, which may be abbreviated.
    Commit(String),
    Pull(u64),
}

/// `log` is newest first. A revert that is itself reverted does not count.
pub(super) fn is_reverted(
    log: &[LoggedCommit],
    repo: &RepoName,
    number: u64,
    merge: &CommitId,
) -> bool {
    let is_among = |undone: &HashSet<Reverted>, commit: &CommitId, pull: Option<u64>| {
        let id = commit.as_str();
        let names = (1..=id.len()).map(|digits| Reverted::Commit(id[..digits].to_owned()));
        !undone.is_empty()
            && names.chain(pull.map(Reverted::Pull)).any(|name| undone.contains(&name))
    };
    let mut undone = HashSet::new();
    for later in log.iter().filter(|later| later.commit != *merge) {
        let pull = later.message.lines().next().and_then(merged_pull);
        if !is_among(&undone, &later.commit, pull) {
            undone.extend(reverted(&later.message, repo));
        }
    }
    is_among(&undone, merge, Some(number))
}

/// The pull request that GitHub merged or squashed into a commit with this subject.
fn merged_pull(subject: &str) -> Option<u64> {
    match subject.strip_prefix("Merge pull request #") {
        Some(rest) => rest.split(' ').next()?.parse().ok(),
        None => subject.trim_end().strip_suffix(')')?.rsplit_once("(#")?.1.parse().ok(),
    }
}

/// What `message` says that it reverts.
fn reverted(message: &str, repo: &RepoName) -> Vec<Reverted> {
    let (mut changes, mut is_opening, mut is_listing) = (Vec::new(), true, false);
    for line in message.lines() {
        // A quoted subject may tell of a revert of its own, which is the one that is undone.
        if let Some(quoted) =
            ["Revert \"", "Reapply \""].iter().find_map(|it| line.strip_prefix(it))
        {
            let subject = quoted.rsplit_once('"').filter(|_| line.starts_with("Revert"));
            changes
                .extend(subject.and_then(|(subject, _)| merged_pull(subject)).map(Reverted::Pull));
            continue;
        }
        // A line that starts in lower case goes on with a wrapped sentence.
        is_opening |= !line.trim_start().starts_with(char::is_lowercase);
        for word in line.split_whitespace().map(str::to_ascii_lowercase) {
            let ends_clause = word.ends_with(['.', ',', ':', ';', '!', ']', '-', '—'])
                || word == "and"
                || word == "by";
            let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '#');
            // GitHub's button makes the branch `revert-<number>-<branch>`.
            let branch = word.split_once("/revert-").and_then(|(_, rest)| rest.split_once('-'));
            changes.extend(branch.and_then(|(number, _)| number.parse().ok()).map(Reverted::Pull));
            match change(word, repo).filter(|_| is_listing) {
                Some(change) => changes.push(change),
                None => {
                    is_listing = (is_opening && word.starts_with("revert"))
                        || (is_listing && FILLERS.contains(&word))
                }
            }
            is_opening = ends_clause || (is_opening && OPENERS.contains(&word));
        }
    }
    changes
}

fn change(word: &str, repo: &RepoName) -> Option<Reverted> {
    if is_commit_id(word) {
        return Some(Reverted::Commit(word.to_owned()));
    }
    let (home, number) = match RepoName::from_page(word, "pull") {
        Some((home, number)) => (Some(home), number),
        None => parse_issue(word, Some(repo)).filter(|_| word.contains('#'))?,
    };
    home?.is(repo).then_some(Reverted::Pull(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revert_names_the_merge_commit_or_the_pull_request() {
        let squashed = "Revert \"Fix\" (#13)\n\nReverts example/shop#12";
        // Oldest first. The merge is `aaa…`, and the first of these `111…`.
        let cases: &[(&[&str], bool)] = &[
            (&[squashed], true),
            (&["Revert \"Fix\"\n\nThis reverts commit aaaaaaa (Fix (#12), 2026-01-01)."], true),
            (&["Undo\n\nThis reverts commits bbbbbbb and\nAAAAAAAAA."], true),
            (&["Revert \"Fix (#12)\" (#13)"], true),
            (&["revert: PR #12"], true),
            (&["Reverts https://github.com/Example/shop/pull/12."], true),
            (&["Merge pull request #13 from example/revert-12-fix"], true),
            (&["[hotfix] Partially revert #12"], true),
            (&["Fix the crash by reverting #12"], true),
            (&["Fix totals\n\nIt did not work. This PR reverts #12."], true),
            (&["Fix totals (#14)\n\n* Add a test\n* revert #12"], true),
            (&["Do not revert #12"], false),
            (&["Don't revert aaaaaaa"], false),
            (&["Follow up\n\nThis does not revert the changes in #12."], false),
            (&["Follow up\n\nThis does not\nrevert #12."], false),
            (&["Fix a test\n\nWe considered reverting #12 but kept it."], false),
            (&["Reverts other/shop#12"], false),
            (&["Reverts #120, as #12 is enough"], false),
            (&["Revert 12 files"], false),
            (&["This reverts commit bbbbbbb, reversing\nchanges made to aaaaaaa."], false),
            (&[squashed, "Again (#14)\n\nReverts example/shop#13"], false),
            (&[squashed, "Revert \"Revert \"Fix (#12)\" (#13)\" (#14)"], false),
            (&[squashed, "Reapply \"Fix (#12)\"\n\nThis reverts commit 1111111."], false),
            (&[squashed, "Reverts #13", "Reverts 2222222"], true),
        ];
        let id = |digit: char| digit.to_string().repeat(40).parse::<CommitId>().unwrap();
        let repo = RepoName::parse("example/shop").unwrap();
        for (messages, expected) in cases {
            let log = messages.iter().zip('1'..);
            let mut log: Vec<_> =
                log.map(|(text, digit)| LoggedCommit::new(id(digit), 0, (*text).into())).collect();
            log.reverse();
            assert_eq!(is_reverted(&log, &repo, 12, &id('a')), *expected, "{messages:?}");
        }
    }
}
