//! A change from GitHub's list of a pull request's files.

use std::collections::HashSet;

use super::shown::{Body, Patches, byte_lines};
use crate::github::files::{ListedFile, ListedStatus, MOST_LISTED, listed_files};
use crate::json::{At, Json};
use crate::text::quoted;
use crate::{Diagnostic, codes};

pub(super) fn read<'a>(json: &'a Json<'a>) -> Option<Patches> {
    let files = listed_files(json)?;
    let mut patches = Patches::default();
    patches.is_cut_short = files.len() >= MOST_LISTED;
    // Pages overlap when a push comes between two requests.
    let mut seen = HashSet::new();
    for file in files.iter().filter(|file| seen.insert((file.filename, file.status.value))) {
        if let Some(change) = file.change() {
            patches.push(change, body(file));
        }
    }
    Some(patches)
}

fn body(file: &ListedFile<'_>) -> Option<Body> {
    let mut body = Body::default();
    let Some(patch) = file.patch.filter(|patch| !patch.value.is_empty()) else {
        // A file that is too large can have counts of zero too, so only a rename is believed.
        let is_zero = |count: Option<At<'_, u64>>| count.is_some_and(|count| count.value == 0);
        let is_renamed = file.status.value == ListedStatus::Renamed;
        return (is_renamed && is_zero(file.additions) && is_zero(file.deletions)).then_some(body);
    };
    let mut lines = byte_lines(patch.value);
    while let Some(header) = lines.next() {
        if body.read_hunk(header, &mut lines).is_none() {
            let message = format!("the patch of {} has a broken hunk", quoted(file.filename));
            let help = "save the API's answer as it is, or leave `patch` out";
            patch.node.report(Diagnostic::new(codes::INVALID_DIFF, message).help(help));
            return None;
        }
    }
    Some(body)
}
