//! What may stand beside an empty list of findings.
//!
//! No list has every way to say "I objected" or "I stopped". So the lists here name what is harmless,
//! and a word that they lack is a refusal.

use super::keys::{self, Section};
use super::status::{self, Standing};
use super::{loose_number, not_read, unread};
use crate::Change;
use crate::json::{Node, Value};
use crate::text::{folded, is_any};

/// A key that ends so holds a word for how the review came out.
const OUTCOMES: [&str; 4] = ["status", "verdict", "decision", "outcome"];
/// With `files` or `paths`, these name a list of what was reviewed.
#[rustfmt::skip]
const SEEN: [&str; 12] = [
    "", "reviewed", "changed", "modified", "touched", "checked", "read", "analyzed", "analysed", "examined",
    "inspected", "scanned",
];

/// Reports a member of `review`, which has no finding, that may say that it is not clean after all.
pub(super) fn require(review: Node<'_>, change: &Change<'_>) -> Option<()> {
    let Some(member) = review.children().find(|it| is_doubt(*it, change)) else { return Some(()) };
    let message = format!(
        "the key {} is not read, and may say that the review objects or did not finish",
        unread::key_of(member)
    );
    member.report_key(not_read(message, "say that under `verdict` or `status`, or leave it out"));
    None
}

fn is_doubt(member: Node<'_>, change: &Change<'_>) -> bool {
    if let Some(section) = keys::section(member) {
        return section == Section::Error && loose_number(member) > Some(0);
    }
    let key = member.key().unwrap_or_default().to_ascii_lowercase();
    let is_changed = |it: Node<'_>| it.as_str().is_some_and(|path| change.file(path).is_some());
    match member.value() {
        Value::Bool(is_set) => !approves(&key, *is_set),
        Value::String(word) if OUTCOMES.iter().any(|it| key.ends_with(it)) => {
            status::meaning(word) != Some(Standing::Finished)
        }
        // One that holds findings has been reported.
        _ if member.is_list() && !lists_seen_files(&key) && !unread::holds_findings(member) => {
            member.with_descendants().any(is_changed)
        }
        _ => false,
    }
}

/// Whether a flag is known to say that all is well, as `is_complete: true` and `has_issues: false` do.
fn approves(key: &str, is_set: bool) -> bool {
    let claim = ["is", "has"].iter().filter_map(|verb| key.strip_prefix(verb));
    claim.chain([key]).any(|claim| match status::meaning(claim) {
        Some(standing) => is_set == (standing == Standing::Finished),
        None => !is_set && is_any(claim.trim_start_matches('_'), &unread::LIST_ENDINGS),
    })
}

fn lists_seen_files(key: &str) -> bool {
    let seen = |key: &str| {
        let without = |noun: &&str| key.strip_prefix(*noun).or(key.strip_suffix(*noun));
        ["files", "paths"].iter().find_map(without).map(|rest| SEEN.contains(&rest))
    };
    folded(key, seen) == Some(true)
}
