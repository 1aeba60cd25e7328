//! The envelopes and events in which the `claude`, `codex` and `gemini` commands print a reply.

use super::{Reply, failure, unfinished};
use crate::Diagnostic;
use crate::json::{Node, Value, second_value};

/// What a model said in one run.
pub(super) struct Said<'a> {
    /// The key that `text` is under.
    pub(super) key: &'static str,
    pub(super) text: &'a str,
    /// The answer, if the command has parsed it.
    pub(super) data: Option<Node<'a>>,
}

/// What a command printed of a model's runs.
#[derive(Default)]
pub(super) struct Runs<'a> {
    pub(super) replies: Vec<Said<'a>>,
    /// The texts that the model sent on its way to them.
    pub(super) earlier: Vec<Node<'a>>,
}

/// What one event says of its run.
enum Event<'a> {
    /// It can come at any time.
    Aside,
    Start,
    Progress,
    /// A text, which is the reply unless another follows it.
    Message(Node<'a>),
    /// A list of texts and calls of tools.
    Turn(Node<'a>),
    End(Option<Said<'a>>),
    Failed(Option<&'a str>),
}

/// Each gives nothing for a value that is none of its command's events.
const COMMANDS: [fn(Node<'_>) -> Option<Event<'_>>; 3] = [claude, codex, gemini];

fn said<'a>(holder: Node<'a>, key: &'static str) -> Said<'a> {
    Said { key, text: holder.text_at(&[key]).unwrap_or_default(), data: None }
}

/// `claude -p --output-format json`, or `stream-json`.
fn claude(event: Node<'_>) -> Option<Event<'_>> {
    let has = |key| event.get(key).is_some();
    let subtype = event.text_at(&["subtype"]);
    match (event.text_at(&["type"])?, subtype) {
        ("result", _) if has("subtype") || has("is_error") => {}
        ("system", Some("init")) => return Some(Event::Start),
        ("assistant", _) if has("message") => {
            // A helper's words are for the model to weigh.
            let is_own = event.get("parent_tool_use_id").is_none_or(Node::is_null);
            let content = event.below(&["message", "content"]).filter(|_| is_own);
            return Some(content.map_or(Event::Progress, Event::Turn));
        }
        _ => return has("session_id").then_some(Event::Aside),
    }
    let is_error = event.get("is_error").is_some_and(|it| *it.value() != Value::Bool(false));
    if is_error || subtype != Some("success") {
        return Some(Event::Failed(event.text_at(&["result"]).or(subtype)));
    }
    let data = event.get("structured_output").filter(|it| !it.is_null());
    Some(Event::End(Some(Said { data, ..said(event, "result") })))
}

/// The findings that a `part` of a turn hands to the tool of Claude's own review.
fn reported(part: Node<'_>) -> Option<Node<'_>> {
    part.get("input").filter(|_| part.text_at(&["name"]) == Some("ReportFindings"))
}

/// `codex exec --json`
fn codex(event: Node<'_>) -> Option<Event<'_>> {
    let item = event.get("item").filter(|it| it.text_at(&["type"]) == Some("agent_message"));
    Some(match (event.text_at(&["type"])?.split_once('.')?, item) {
        (("item", "completed"), Some(message)) => Event::Message(message),
        (("turn", "completed"), _) => Event::End(None),
        (("turn", "failed"), _) => Event::Failed(event.text_at(&["error", "message"])),
        (("thread", "started"), _) => Event::Start,
        (("thread" | "turn" | "item", _), _) => Event::Progress,
        _ => return None,
    })
}

/// Codex also tells of an error that it gets over.
fn is_retried(event: Node<'_>) -> bool {
    event.text_at(&["type"]) == Some("error")
        && event.children().all(|it| matches!(it.key(), Some("type" | "message")))
}

/// `gemini --output-format json`
fn gemini(event: Node<'_>) -> Option<Event<'_>> {
    const KEYS: [&str; 5] = ["response", "stats", "error", "session_id", "warnings"];

    let is_own = |member: Node<'_>| member.key().is_some_and(|key| KEYS.contains(&key));
    event
        .get("response")
        .filter(|it| it.children().next().is_none() && event.children().all(is_own))?;
    Some(match event.get("error").filter(|error| !error.is_null()) {
        Some(error) => Event::Failed(error.as_str().or(error.text_at(&["message"]))),
        None => Event::End(Some(said(event, "response"))),
    })
}

/// The reply of each run, if `reply` is what a command printed. What has failed is reported.
pub(super) fn replies<'a>(reply: &Reply<'a>) -> Option<Runs<'a>> {
    let parsed = reply.blocks.iter().filter_map(|block| block.json.as_ref().ok());
    let mut values = parsed.flat_map(|json| json.roots().flat_map(Node::items)).peekable();
    let first = *values.peek()?;
    let command = COMMANDS.into_iter().find(|command| command(first).is_some())?;
    if let Some(malformed) = reply.blocks.iter().find_map(|block| block.json.as_ref().err()) {
        malformed.report(reply.source, reply.text);
    }

    let (mut runs, mut unended) = (Runs::default(), None);
    let (mut messages, mut lists) = (Vec::new(), Vec::new());
    for value in values {
        match command(value).or_else(|| is_retried(value).then_some(Event::Aside)) {
            Some(Event::Aside) => {}
            // The run before this one was cut short.
            Some(Event::Start) if unended.is_some() => break,
            Some(Event::Start | Event::Progress) => unended = Some(value),
            Some(Event::Message(message)) => {
                messages.push(message);
                unended = Some(value);
            }
            Some(Event::Turn(content)) => {
                messages.extend(content.children());
                lists.extend(content.children().filter_map(reported));
                unended = Some(value);
            }
            Some(Event::End(reply)) => {
                let Some(mut reply) = reply.or_else(|| Some(said(*messages.last()?, "text")))
                else {
                    return refuse(value, unfinished(Some("its run has no reply")));
                };
                let texts = messages.drain(..).filter_map(|message| message.get("text"));
                runs.earlier.extend(texts.filter(|text| text.as_str() != Some(reply.text)));
                reply.data = reply.data.or_else(|| lists.pop());
                let others =
                    lists.drain(..).map(|it| Said { key: "input", text: "", data: Some(it) });
                runs.replies.extend(others.chain([reply]));
                unended = None;
            }
            Some(Event::Failed(said)) => return refuse(value, failure(said)),
            None => return refuse(value, second_value()),
        }
    }
    match unended.or(runs.replies.is_empty().then_some(first)) {
        Some(last) => refuse(last, unfinished(Some("its events stop before the end of its run"))),
        None => Some(runs),
    }
}

fn refuse<'a>(event: Node<'_>, fault: Diagnostic) -> Option<Runs<'a>> {
    event.report(fault);
    Some(Runs::default())
}
