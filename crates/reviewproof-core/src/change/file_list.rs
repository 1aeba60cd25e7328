//! A change from a forge's list of a pull request's files.

use std::collections::HashSet;

use super::shown::{Body, Patches, byte_lines};
use crate::forge::github::files::{ListedFile, ListedStatus, MOST_LISTED, listed_files};
use crate::forge::gitlab::ListedDiff;
use crate::json::{At, Json, Node};
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// A list does not say that it is cut short. These are the lengths of a usual page, and the most that
/// a comparison and a pull request list.
const GITHUB_ENDS: [usize; 4] = [30, 100, 300, MOST_LISTED];
const GITLAB_ENDS: [usize; 4] = [20, 30, 100, 1000];

pub(super) fn read<'a>(json: &'a Json<'a>) -> Option<Patches> {
    let mut entries = Vec::new();
    json.roots().for_each(|root| gitlab_entries(root, &mut entries));
    if entries.first().is_some_and(|entry| entry.get("new_path").is_some()) {
        from_gitlab(&entries)
    } else {
        from_github(&listed_files(json)?)
    }
}

fn from_github(files: &[ListedFile<'_>]) -> Option<Patches> {
    let mut patches = Patches::default();
    patches.is_cut_short = may_be_cut(files.len(), GITHUB_ENDS);
    // Pages overlap when a push comes between two requests.
    let mut seen = HashSet::new();
    for file in files.iter().filter(|file| seen.insert((file.filename, file.status.value))) {
        // A file that is too large can have counts of zero too, so only a rename is believed.
        let is_zero = |count: Option<At<'_, u64>>| count.is_some_and(|count| count.value == 0);
        let is_only_renamed = file.status.value == ListedStatus::Renamed
            && is_zero(file.additions)
            && is_zero(file.deletions);
        let body = match file.patch.filter(|patch| !patch.value.is_empty()) {
            Some(patch) => Some(body(file.filename, patch)?),
            None => is_only_renamed.then(Body::default),
        };
        if let Some(change) = file.change() {
            patches.push(change, body);
        }
    }
    Some(patches)
}

fn gitlab_entries<'a>(node: Node<'a>, entries: &mut Vec<Node<'a>>) {
    match node.get("changes").or(node.get("diffs")).unwrap_or(node) {
        page if page.is_list() => page.children().for_each(|child| gitlab_entries(child, entries)),
        entry => entries.push(entry),
    }
}

fn from_gitlab(entries: &[Node<'_>]) -> Option<Patches> {
    let mut patches = Patches::default();
    patches.is_cut_short = may_be_cut(entries.len(), GITLAB_ENDS);
    let mut seen = HashSet::new();
    for entry in entries {
        let ListedDiff { change, diff, modes } = entry.read()?;
        let is_text = |diff: &At<'_, &str>| !diff.value.starts_with("Binary files ");
        let body = match diff.filter(is_text) {
            Some(diff) => Some(body(&change.path, diff)?),
            None => None,
        };
        patches.binary.extend(diff.filter(|it| !is_text(it)).map(|_| change.path.clone()));
        patches.note_modes(&change.path, modes);
        if seen.insert((change.path.clone(), change.status)) {
            patches.push(change, body);
        }
    }
    Some(patches)
}

fn may_be_cut(length: usize, ends: [usize; 4]) -> bool {
    ends.contains(&length) || ends.iter().all(|end| length > *end)
}

fn body(path: &str, patch: At<'_, &str>) -> Option<Body> {
    let (mut body, mut lines) = (Body::default(), byte_lines(patch.value));
    for header in ["--- ", "+++ "] {
        lines.next_if(|line| line.starts_with(header.as_bytes()));
    }
    while let Some(header) = lines.next() {
        if body.read_hunk(header, &mut lines).is_none() {
            let message = format!("the patch of {} has a broken hunk", quoted(path));
            let help = "save the API's answer as it is, or leave the patch out";
            patch.node.report(Diagnostic::new(codes::INVALID_DIFF, message).help(help));
            return None;
        }
    }
    Some(body)
}
