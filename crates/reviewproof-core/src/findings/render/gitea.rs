//! One review that Gitea or Forgejo will take. They accept GitHub's words too, and ignore them.

use serde_json::{Map, Value, json};

use super::members;
use crate::forge::github::review::{ReviewComment, ReviewEvent, ReviewPayload};
use crate::git::Side;

pub(crate) fn review(review: &ReviewPayload) -> Map<String, Value> {
    // There are no ranges, so a comment goes on its last line.
    let comment = |ReviewComment { path, line, side, body, .. }: &ReviewComment| {
        let position = if *side == Side::Left { "old_position" } else { "new_position" };
        json!({"path": path, "body": body, position: line})
    };
    members(json!({
        "commit_id": review.commit_id,
        "event": if review.event == ReviewEvent::Approve { "APPROVED" } else { review.event.as_str() },
        "body": review.body,
        "comments": Vec::from_iter(review.comments.iter().map(comment)),
    }))
}
