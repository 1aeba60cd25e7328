//! The hidden markers by which comments record what has been posted.

use std::collections::HashSet;

use serde_json::Value;

use super::model::Decision;
use crate::faults::Faults;
use crate::text::quoted;
use crate::{Diagnostic, Document, Result, codes};

/// Posted comments carry the fingerprint between these, which may never change.
const OPENING: &str = "<!-- reviewproof:v1:";
const CLOSING: &str = " -->";
const DIGITS: usize = 16;

/// The hidden comment that records that `decision` was posted.
pub(super) fn marker(decision: &Decision) -> String {
    format!("{OPENING}{}{CLOSING}", decision.fingerprint)
}

/// `text` with a zero-width space in whatever would pass for a marker.
pub(super) fn without_markers(text: &str) -> String {
    text.replace(OPENING, &OPENING.replacen(':', "\u{200b}:", 1))
}

/// The fingerprints in earlier comments, which are JSON or plain text.
pub(super) fn fingerprints(documents: &[Document], faults: &Faults) -> Result<HashSet<String>> {
    let mut found = HashSet::new();
    for document in documents {
        let source = document.open("posted", faults);
        let text = source.lossy_text()?.unwrap_or_default();
        let pages = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
        let Ok(pages) = pages.collect::<Result<Vec<_>, _>>() else {
            found.extend(in_text(&text));
            continue;
        };
        pages.iter().for_each(|page| in_bodies(page, &mut found));
        if let Some(refusal) = pages.iter().find_map(refusal) {
            let message = format!("the earlier comments are GitHub's error {}", quoted(refusal));
            source.report(
                Diagnostic::new(codes::UNKNOWN_FORMAT, message)
                    .help("mend the cause, and fetch them again"),
            );
        }
    }
    Ok(found)
}

/// What GitHub said in place of a page. Taken for no comments, it would have everything posted again.
fn refusal(page: &Value) -> Option<&str> {
    let message = page.get("message").or_else(|| page.pointer("/errors/0/message"));
    message.filter(|_| page.get("body").is_none())?.as_str()
}

/// Of an object's texts only `body` counts: others, such as `diff_hunk`, are the change's author's.
fn in_bodies(value: &Value, found: &mut HashSet<String>) {
    match value {
        Value::String(text) => found.extend(in_text(text)),
        Value::Array(items) => items.iter().for_each(|item| in_bodies(item, found)),
        Value::Object(members) => members
            .iter()
            .filter(|(key, member)| *key == "body" || !member.is_string())
            .for_each(|(_, member)| in_bodies(member, found)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn in_text(text: &str) -> impl Iterator<Item = String> {
    text.split(OPENING).skip(1).filter_map(|rest| rest.get(..DIGITS)).map(str::to_owned)
}

/// Marks the valid findings that are among those `posted`, or stand earlier in `decisions`.
pub(super) fn mark_repeats(decisions: &mut [Decision], posted: &HashSet<String>) {
    let mut seen = HashSet::with_capacity(decisions.len());
    for Decision { fingerprint, repeat, .. } in decisions.iter_mut().filter(|it| it.is_valid()) {
        *repeat = posted.contains(fingerprint) || !seen.insert(fingerprint);
    }
}
