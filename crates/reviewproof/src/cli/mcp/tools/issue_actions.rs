//! The tools that act on an issue's verdict. They give commands, and run none.

use reviewproof_core::text::{printable_line, shell_word};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::issue::Pinned;
use crate::cli::mcp::call::{Call, Flow};
use crate::cli::mcp::schema;
use crate::cli::mcp::tool::Argument::{Handle, Optional, Own, Plain, Required};
use crate::cli::mcp::tool::{Effect, Fields, Tool};
use crate::issue::{self, IssueClosing, IssueCommand, IssueStep, IssueVerdict};
use crate::operations::{IssueCloseRequest, IssueRestampRequest, IssueSplitRequest};
use crate::{Error, Input, Operation, Report, Result};

const SIGNATURE: &[&str] = &["model", "effort", "harness"];
const VERDICT: &str = "The handle that `issue_verdict` gave.";

pub(super) const UPDATE: Tool = Tool {
    name: "issue_update",
    about: "On the user's word: gives the command that restamps an issue with its verdict's score, \
            and saves any new `title` or `body`.",
    effect: Effect::Adds,
    arguments: &[
        Handle("verdict", VERDICT),
        Required(IssueRestampRequest::NAME, &["current", "model", "effort", "harness"]),
        Plain(IssueRestampRequest::NAME, &["title"]),
        Optional(IssueRestampRequest::NAME, &["body"]),
    ],
    run: update,
};

pub(super) const SPLIT: Tool = Tool {
    name: "issue_split",
    about: "On the user's word: checks the children of a divided issue, and gives the commands that \
            file them. Without `children`, says what they need.",
    effect: Effect::Adds,
    arguments: &[
        Handle("verdict", VERDICT),
        Own("children", || schema::of("array", "A draft or a number for each part.")),
    ],
    run: split,
};

pub(super) const CLOSE: Tool = Tool {
    name: "issue_close",
    about: "On the user's word: gives each next command for closing an issue, or the reason to stop. \
            Sign the first call as for `issue_update`; give each later one what the command printed.",
    effect: Effect::Adds,
    arguments: &[
        Handle("verdict", "The handle that `issue_verdict` or the last call gave."),
        Plain(IssueCloseRequest::NAME, SIGNATURE),
        Own("output", schema::input),
        Own("failed", || schema::of("boolean", "The command did not exit 0.")),
    ],
    run: close,
};

/// What `issue_verdict` keeps, and how far closing has come.
#[derive(Serialize, Deserialize)]
pub(super) struct Judged {
    pinned: Pinned,
    judgement: Value,
    verdict: String,
    /// Whether the verdict calls for more than a new score.
    needs_prose: bool,
    attempt: Attempt,
}

#[derive(Default, Serialize, Deserialize)]
struct Attempt {
    /// The signature, and what an earlier attempt left.
    fields: Fields,
    replies: Vec<Value>,
    /// The step whose command the agent has been given.
    asked: Option<String>,
}

impl Judged {
    pub(super) fn new(pinned: Pinned, judgement: Value, verdict: IssueVerdict) -> Self {
        let needs_prose = verdict.reasons.iter().any(|reason| !reason.is_rescore());
        Self {
            pinned,
            judgement,
            verdict: verdict.markdown,
            needs_prose,
            attempt: Attempt::default(),
        }
    }

    /// The fields that restamping and closing share.
    fn subject(&self) -> Value {
        json!({"baseline": self.pinned.baseline, "issue": self.pinned.issue, "verdict": self.verdict})
    }

    /// Shows `command` for a shell in the served folder, with its input in a file.
    fn give(&self, call: &mut Call<'_>, mut command: IssueCommand) -> Result<()> {
        self.pinned.checkout.direct(&mut command);
        let stem = format!("issue-{}-{}", self.pinned.baseline["number"], command.step);
        let file = command.stdin.as_ref().map(|body| call.save(&stem, body)).transpose()?;
        let input = file.map(|path| format!(" < {}", shell_word(&path))).unwrap_or_default();
        call.say(&printable_line(&format!("{}: {command}{input}", command.step)));
        Ok(())
    }
}

fn update(call: &mut Call<'_>) -> Flow<String> {
    let judged: Judged = call.kept()?;
    let request = call.request::<IssueRestampRequest>(judged.subject())?;
    // Or text that was found wrong would be signed as validated.
    if judged.needs_prose && request.body.is_none() && request.title.is_none() {
        let message = "the verdict calls for edits beyond the score, and the call has none";
        return Err(Error::argument("body", message, "make them, and give the new `body`").into());
    }
    let edit = call.run(&request)?;
    let Some(command) = edit.command else {
        call.write(|output| output.fields("Title", [&edit.title]));
        return Ok("The issue already has this title and body. Tell the user so.".into());
    };
    judged.give(call, command)?;
    Ok("Run this command as it stands, and tell the user how it went.".into())
}

fn split(call: &mut Call<'_>) -> Flow<String> {
    const CHILD: &str = "Call again with a child for each part that the faults above name. Look for an issue \
        that has it already (`gh issue list --search`), and give that `number`. Otherwise draft one: a \
        title with its prefix; a body of its rationale line, `## Problem`, `## Goal`, \
        `## Approach`, `## Acceptance criteria`, `## Plain simple English`, `---` and \
        `Created with LLM: <model> | <effort> | Harness: <harness>`.";

    let judged: Judged = call.kept()?;
    let fixed = json!({"baseline": judged.pinned.baseline, "judgement": judged.judgement});
    let request = call.request::<IssueSplitRequest>(fixed)?;
    let Ok(split) = call.conclude(request.run(call.host)?) else {
        call.say(&schema::told("`children`", issue::children_schema()));
        return Ok(CHILD.to_owned());
    };
    call.write(|output| output.fields("Disposition", [split.disposition]));
    let is_filed = split.commands.is_empty();
    split.commands.into_iter().try_for_each(|command| judged.give(call, command))?;
    call.write(|output| split.parent_section.iter().for_each(|section| output.text(section)));
    Ok(match (is_filed, &split.parent_section) {
        (false, _) => "Run these commands once, and call again with each child's `number` in place of its draft.",
        (true, Some(_)) => {
            "Put this section in the parent's body, in place of what has moved out. Read the issue \
             again, and call `issue_update` with that `body`, and a `title` if the old one no longer \
             fits. Its score is still that of the whole, so offer to validate what is left."
        }
        (true, None) => "The issue stays whole. Tell the user so.",
    }
    .to_owned())
}

fn close(call: &mut Call<'_>) -> Flow<String> {
    let mut judged: Judged = call.kept()?;
    let (output, failed) = (call.take("output"), call.take("failed"));
    if let Some(step) = judged.attempt.asked.take() {
        judged.attempt.replies.push(reply(call, &step, output, failed)?);
    }
    judged.attempt.fields.extend(std::mem::take(&mut call.fields));
    call.fields = judged.attempt.fields.clone();

    let closing = call.conclude(next_step(call, &mut judged)?)?;
    call.write(|output| output.fields("Limitation", &closing.limitations));
    let Some(command) = closing.command else {
        let state = if closing.closed { "closed" } else { "not closed by this verdict" };
        call.say(&format!("The issue is {state}."));
        call.write(|output| output.fields("Comment", &closing.comment_url));
        if call.ok {
            return Ok("Tell the user, with the comment's address and any limitation.".into());
        }
        let Attempt { fields, replies, .. } = &mut judged.attempt;
        replies.clear();
        fields.insert("closed_earlier".into(), closing.closed.into());
        fields.insert("comment".into(), closing.comment.into());
        let handle = call.keep("verdict", &judged);
        return Ok(format!(
            "Stop, and tell the user why. If they want another try, call again with only verdict \"{handle}\"."
        ));
    };
    judged.attempt.asked = Some(command.step.to_string());
    judged.give(call, command)?;
    let handle = call.keep("verdict", &judged);
    Ok(format!(
        "Run this command as it stands. Call again with verdict \"{handle}\" and its `output`, even \
         if that is empty, and `failed` if it did."
    ))
}

/// What came of the command of `step`.
fn reply(
    call: &Call<'_>,
    step: &str,
    output: Option<Value>,
    failed: Option<Value>,
) -> Result<Value> {
    let refusal = || {
        let message = format!("the call does not say what came of the command `{step}`");
        Error::argument("output", message, "run it, and give its `output`, or `failed: true`")
    };
    let failed = failed.map_or(Some(false), |it| it.as_bool()).ok_or_else(refusal)?;
    let output = output.or(failed.then(|| "".into())).ok_or_else(refusal)?;
    let output: Input = serde_json::from_value(output).map_err(|_| refusal())?;
    let document = call.host.read("output", &output)?;
    let text = String::from_utf8_lossy(document.bytes().unwrap_or_default());
    Ok(json!({"step": step, "status": u8::from(failed), "stdout": text, "stderr": text}))
}

/// Replays the closing. The new tip is a fact of the repository, so the agent is not asked for it.
fn next_step(call: &Call<'_>, judged: &mut Judged) -> Result<Report<IssueClosing>> {
    let checkout = judged.pinned.checkout.clone();
    checkout.with(call, |host| {
        loop {
            let mut fixed = judged.subject();
            fixed["replies"] = json!(judged.attempt.replies);
            let report = call.request::<IssueCloseRequest>(fixed)?.run(host)?;
            let command = report.result.as_ref().and_then(|closing| closing.command.as_ref());
            let Some(IssueCommand { step: step @ IssueStep::ReadTip, argv, .. }) = command else {
                return Ok(report);
            };
            let tip = host.git()?.resolve(argv.last().map_or("", String::as_str))?;
            let reply = json!({"step": step, "status": u8::from(tip.is_none()), "stdout": tip});
            judged.attempt.replies.push(reply);
        }
    })
}
