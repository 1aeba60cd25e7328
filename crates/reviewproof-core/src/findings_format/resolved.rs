//! The earlier blockers that a review says are closed: the key `resolved`, and version 3's dispositions.
//!
//! An envelope may have any other key, so one that has `resolved` in another shape is still valid. It
//! gets a warning, and resolves nothing.

use std::num::NonZeroU64;

use super::ResolvedFinding;
use crate::git::is_repository_path;
use crate::json::{At, Node, Value};
use crate::{Diagnostic, codes};

/// The entries of `list` that name a blocker and give a reason.
pub(crate) fn read<'a>(
    list: Node<'a>,
    report: impl Fn(Node<'a>, Diagnostic),
) -> Vec<At<'a, ResolvedFinding>> {
    let refuse = |node: Node<'a>, problem: &str| {
        let fault =
            Diagnostic::new(codes::INVALID_RESOLUTION, format!("{} {problem}", node.name()));
        let help =
            "list each as its `id` and a `reason`, or as its `path`, its `line` and a `reason`";
        report(node, fault.help(help));
    };
    if !list.is_list() {
        refuse(list, "is not a list");
        return Vec::new();
    }
    let entry = |node| resolution(node).map_err(|problem| refuse(node, problem)).ok();
    list.children().filter_map(|node| Some(At { value: entry(node)?, node })).collect()
}

fn resolution(entry: Node<'_>) -> Result<ResolvedFinding, &'static str> {
    let text = |key| entry.get(key)?.as_str().filter(|text| !text.trim().is_empty());
    let path = text("path").filter(|path| is_repository_path(path));
    let line = entry.get("line").and_then(|line| match *line.value() {
        Value::Number(number) if number.fract() == 0.0 => NonZeroU64::new(number as u64),
        _ => line.as_str()?.parse().ok(),
    });
    // A forge's id for a comment is a number.
    let id = entry.get("id").and_then(|id| match *id.value() {
        Value::Number(number) => Some(number.to_string()),
        _ => text("id").map(str::to_owned),
    });
    if id.is_none() && path.and(line).is_none() {
        return Err("names no blocker");
    }
    Ok(ResolvedFinding {
        id,
        origin_head_sha: text("origin_head_sha").and_then(|id| id.parse().ok()),
        path: path.map(str::to_owned),
        line,
        reason: text("reason").ok_or("gives no reason")?.to_owned(),
    })
}
