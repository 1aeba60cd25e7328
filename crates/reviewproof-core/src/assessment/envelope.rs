//! What a reply of the server has around its content: wrappers, content blocks, errors and paging.

use super::absence::{says_failed, says_none};
use super::regions::is_one_of;
use crate::document::Source;
use crate::json::{self, Node, Value};
use crate::secrets;
use crate::text::quoted;
use crate::{Diagnostic, Document, Result, codes};

/// The keys under which a reply may wrap what it is about.
const WRAPPERS: &[&str] = &["result", "structuredContent", "data"];
/// The keys under which it may list risks, or count them.
pub(super) const RISK_LISTS: &str = "requirements|risks|items|results|data|result";
/// The objects in which a reply may say which page it is.
const PAGING: &str = "pagination|paging|page|pageinfo|meta|metadata|links";
const SUCCESSES: &str = "ok|success|succeeded|completed";

/// The JSON of a reply, or of one content block of a tool call's result.
pub(super) struct Payload<'a> {
    /// From the root inwards. The last is `content`.
    pub(super) layers: Vec<Node<'a>>,
    pub(super) content: Node<'a>,
    pub(super) is_block: bool,
    /// Only the last payload has it: the layers around all the blocks, and the blocks of prose.
    closing: Option<Vec<Node<'a>>>,
}

/// Hands `read` the reply, or the JSON of each block if it is the result of a tool call.
pub(super) fn each_payload(
    source: Source<'_>,
    input: &'static str,
    mut read: impl FnMut(Payload<'_>),
) -> Result<()> {
    json::read_lenient(source, |json| {
        let Some((outer, reply)) = json.root().and_then(unwrapped) else { return Ok(Some(())) };
        let content = reply.get("content").filter(|content| content.is_list());
        let blocks: Vec<_> = content.into_iter().flat_map(Node::children).collect();
        if !blocks.iter().any(|block| block.get("text").is_some()) {
            read(Payload {
                closing: Some(Vec::new()),
                layers: outer,
                content: reply,
                is_block: false,
            });
            return Ok(Some(()));
        }
        let (mut prose, mut blocks): (Vec<_>, Vec<_>) =
            blocks.into_iter().partition(|block| prose_of(*block).is_some());
        if blocks.is_empty() {
            // Then the prose stands in place of the JSON.
            blocks.append(&mut prose);
        }
        prose.iter().for_each(|block| report_prose(*block));
        for (index, block) in blocks.iter().enumerate() {
            let Some(text) = block.get("text").and_then(Node::as_str) else {
                block.report(malformed(
                    "a block of the reply has no text",
                    "give its JSON as `text`",
                ));
                continue;
            };
            json::read_lenient(Document::new(text).open(input, source.faults), |json| {
                if let Some((layers, content)) = json.root().and_then(unwrapped) {
                    let closing = (index + 1 == blocks.len()).then(|| [&*outer, &*prose].concat());
                    read(Payload { layers, content, is_block: true, closing });
                }
                Ok(Some(()))
            })?;
        }
        Ok(Some(()))
    })
    .map(drop)
}

fn prose_of(block: Node<'_>) -> Option<&str> {
    block.get("text")?.as_str().filter(|text| !text.contains(['{', '[']))
}

fn report_prose(block: Node<'_>) {
    let text = prose_of(block).unwrap_or_default();
    if says_failed(text) {
        block.report(failed_call());
    } else {
        let message = format!("no risk is read from the text {}", quoted(secrets::masked(text)));
        let help = "if it tells of more risks, fetch them, and delete the assessment's file";
        block.report(Diagnostic::new(codes::REPLY_TEXT_NOT_READ, message).help(help));
    }
}

fn failed_call() -> Diagnostic {
    let help = "call the server again, and give a reply that is no error";
    malformed("the reply says that the call failed", help)
}

pub(super) fn malformed(message: &str, help: &str) -> Diagnostic {
    Diagnostic::new(codes::ASSESSMENT_MALFORMED, message).help(help)
}

/// Whether the key of `member` is one of `names`, in any letter case and with or without `_`.
pub(super) fn is_keyed(member: Node<'_>, names: &str) -> bool {
    let key = member.key().unwrap_or_default().replace(['_', '-'], "");
    is_one_of(&key, names)
}

pub(super) fn is_set(node: Node<'_>) -> bool {
    match node.value() {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => *number != 0.0,
        Value::String(text) => !text.is_empty(),
        Value::Array | Value::Object => node.children().next().is_some(),
    }
}

/// The wrappers of `reply` and what they wrap, unless one says that the call failed.
fn unwrapped(mut reply: Node<'_>) -> Option<(Vec<Node<'_>>, Node<'_>)> {
    let mut layers = Vec::new();
    loop {
        // Beside a `state`, an error is about the assessment or a risk, not about the call.
        let has_state = reply.get("state").is_some() && reply.get("requirements").is_none();
        let is_failure = |member: &Node<'_>| match member.value() {
            _ if is_keyed(*member, "iserror") => is_set(*member),
            _ if has_state => false,
            _ if is_keyed(*member, "error|errors|errorcode|errormessage") => is_set(*member),
            Value::Bool(flag) => !flag && is_keyed(*member, "ok|success"),
            Value::Number(code) => *code >= 400.0 && is_keyed(*member, "status|statuscode|code"),
            Value::String(word) => {
                is_keyed(*member, "status") && ["error", "failed"].contains(&&*word.to_lowercase())
            }
            _ => false,
        };
        if let Some(flag) = reply.children().find(is_failure) {
            flag.report(failed_call());
            return None;
        }
        layers.push(reply);
        match WRAPPERS.iter().find_map(|key| reply.get(key).filter(|it| it.is_object())) {
            Some(inner) => reply = inner,
            None => return Some((layers, reply)),
        }
    }
}

impl Payload<'_> {
    /// If this is the last payload, reports any sign that `count` risks on `pages` are not all.
    pub(super) fn require_all(&self, count: usize, pages: usize) {
        let Some(outer) = &self.closing else { return };
        let own = outer.iter().chain(&self.layers).flat_map(|layer| layer.children());
        let paging = own.clone().filter(|it| is_keyed(*it, PAGING)).flat_map(Node::children);
        if let Some(member) = own.clone().chain(paging).find(|it| promises_more(*it, count, pages))
        {
            let help = "fetch every page, and give the risks as one list";
            member.report(malformed("the reply has only some of the risks", help));
        } else if let Some(remark) = own.clone().find(|it| count == 0 && is_remark(*it)) {
            let help = "call the server again; if it really found no risk, give `[]`";
            remark.report(malformed(
                "the reply has no risks, and a remark that may be an error",
                help,
            ));
        }
    }
}

fn promises_more(member: Node<'_>, count: usize, pages: usize) -> bool {
    let number = |node: Node<'_>| match node.value() {
        Value::Number(number) => Some(*number),
        _ => node.as_str()?.parse().ok(),
    };
    let totals = "total|totalcount|totalitems|totalresults|count";
    if is_keyed(member, totals) || is_keyed(member, RISK_LISTS) {
        return number(member).is_some_and(|total| total > count as f64);
    }
    if is_keyed(member, "totalpages|pages") {
        return number(member).is_some_and(|total| total > pages as f64);
    }
    let more = "hasmore|hasnext|hasnextpage|truncated|next|nextcursor|nextpage|nextpagetoken|\
        nexttoken|nextoffset";
    is_keyed(member, more) && is_set(member)
}

/// Whether `member` only says that all went well, or how many risks there are.
pub(super) fn is_harmless(member: Node<'_>) -> bool {
    match member.value() {
        Value::Null | Value::Number(_) => true,
        Value::Bool(flag) => *flag,
        Value::String(text) => {
            is_one_of(text, SUCCESSES) || (says_none(text) && !says_failed(text))
        }
        Value::Array | Value::Object => false,
    }
}

fn is_remark(member: Node<'_>) -> bool {
    is_keyed(member, "message|msg|detail|reason|warning|warnings|status|state|code|text")
        && is_set(member)
        && !is_harmless(member)
}
