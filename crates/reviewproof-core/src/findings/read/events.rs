//! CodeRabbit's stream, whose findings stand among other events.

use super::reported::Reported;
use super::{Reader, failed, filled, finding, loose_number, status, unread};
use crate::json::Node;
use crate::reply::unfinished;

const PROGRESS: [&str; 3] = ["review_context", "status", "heartbeat"];
const END: &str = "complete";
const ERROR: &str = "error";

fn kind(node: Node<'_>) -> Option<&str> {
    let kind = node.text_at(&["type"])?;
    ((PROGRESS.contains(&kind) || [END, ERROR].contains(&kind)) && !finding::has_place(node))
        .then_some(kind)
}

pub(super) fn is_event(node: Node<'_>) -> bool {
    kind(node).is_some()
}

pub(super) fn read(reader: &mut Reader<'_>, event: Node<'_>) -> Option<Vec<Reported>> {
    let is_troubled = || event.children().any(|it| status::trouble(it).is_some());
    match kind(event)? {
        ERROR if !is_troubled() => return failed(event, event.get("message").and_then(filled)),
        // While it runs, its status is any word.
        kind if kind == END || is_troubled() => status::require_finished(event)?,
        _ => {}
    }
    event
        .children()
        .filter(|it| it.children().next().is_some())
        .for_each(|it| unread::member(reader, it));
    Some(Vec::new())
}

/// Reports a stream that does not end with its end, or lacks findings that it counts there.
pub(super) fn require_end(items: &[Node<'_>], findings: usize) -> Option<()> {
    let mut events = items.iter().filter_map(|item| Some((kind(*item)?, *item)));
    let ends = events.clone().filter(|(kind, _)| *kind == END);
    let counted =
        ends.filter_map(|(_, end)| loose_number(end.get("findings")?)).fold(0, u64::saturating_add);
    let (last, sign) = match events.next_back() {
        None => return Some(()),
        Some((END, _)) if counted <= findings as u64 => return Some(()),
        Some((END, end)) => (end, "it counts more findings than it has"),
        Some(_) => (*items.last()?, "its stream has no `complete` event"),
    };
    last.report(unfinished(Some(sign)));
    None
}
