//! `check-next`: a check that asks its caller for files, and for a judge's word.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::Given;
use super::{CheckRequest, CheckResult, Decision, Judge, run};
use crate::exchange::{Exchange, Halt, Step, read_replies};
use crate::faults::Faults;
use crate::text::quoted;
use crate::{Change, Document, Error, Host, Input, Report, Result, Warnings, codes};

/// A path follows it.
const FILE_STEP: &str = "file:";
/// The change's commits follow it, if it has any.
const JUDGE_STEP: &str = "judge:";

request! {
    /// Runs `check` in steps, asking first for the files that would settle a doubt and then for a judge's decisions.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct CheckNextRequest {
        /// The check.
        #[command(flatten)]
        pub check: CheckRequest,
    } optional {
        /// With `diff`: ask for files, in place of `contents`.
        #[arg(long)]
        pub read_file: bool,
        /// Ask a judge about the valid findings, if there are any.
        #[arg(long)]
        pub judge: bool,
        /// A list of `{step, body, error?}`, one for each request so far.
        #[arg(long, value_name = "FILE")]
        pub replies: Option<Input>,
    }
}

/// What to answer next, or what came of it all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CheckNext {
    /// Answer each of these, and call again with the replies added.
    Requests(Vec<CheckQuestion>),
    /// Nothing is left to ask.
    Outcome(Box<CheckResult>),
}

/// What a check asks of its caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum CheckQuestion {
    /// The reply's `body` is a file's text at the head, or null if it is not there.
    File {
        /// Names it. Its reply must have the same.
        step: String,
        /// The file.
        path: String,
    },
    /// The reply's `body` is what a judge says. If it says nothing, that is null, and `error` may say why.
    Judge {
        /// Names it. Its reply must have the same.
        step: String,
        /// The valid decisions, each with its `brief`.
        decisions: Vec<Decision>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    step: String,
    /// It must be written, since null says that there is no such file.
    #[serde(deserialize_with = "Option::deserialize")]
    body: Option<String>,
    error: Option<String>,
}

impl Step for Reply {
    fn step(&self) -> &str {
        &self.step
    }
}

/// Runs `check-next`. For each later call, set `replies` and change nothing else.
pub fn check_next(request: &CheckNextRequest, host: &dyn Host) -> Result<Report<CheckNext>> {
    if request.read_file && request.check.contents.is_some() {
        return Err(Error::argument(
            "contents",
            "`contents` and `read_file` are both given",
            "give one",
        ));
    }
    let replies = host.read_optional("replies", &request.replies)?;
    let read = |faults: &Faults| read_replies(replies.as_ref(), "{step, body, error?}", faults);
    let replies: Vec<Reply> = Faults::collect(Warnings::Ignore, read)?.into_result()?;

    // A commit that is made while the judge thinks must change nothing.
    let mut request = request.clone();
    let judged = replies.last().and_then(|reply| reply.step.strip_prefix(JUDGE_STEP));
    if let Some((base, head)) = judged.and_then(|commits| commits.split_once("..")) {
        (request.check.base, request.check.head) = (Some(base.into()), Some(head.into()));
    }
    request.check.open(host, request.check.forge(), |change, given| {
        match converse(&request, change, given, &Exchange::new(&replies)) {
            Ok(report) => Ok(report.map(|result| CheckNext::Outcome(Box::new(result)))),
            Err(halt) => Ok(Report::valid(CheckNext::Requests(halt.questions()?))),
        }
    })
}

fn converse(
    request: &CheckNextRequest,
    mut change: Change<'_>,
    given: &Given<'_>,
    exchange: &Exchange<'_, Reply>,
) -> Result<Report<CheckResult>, Halt<CheckQuestion>> {
    let mut answered = HashSet::new();
    while let Some(reply) =
        exchange.take_if(|step| request.read_file && step.starts_with(FILE_STEP))
    {
        let path = &reply.step[FILE_STEP.len()..];
        if let Some(cause) = &reply.error {
            let message = format!("cannot read {}: {}", quoted(path), quoted(cause));
            return Err(Error::new(
                codes::UNREADABLE_FILE,
                message,
                "mend the cause, and ask again",
            )
            .into());
        }
        change.add_file(path, reply.body.as_deref())?;
        answered.insert(path);
    }
    let step = JUDGE_STEP.to_owned() + &change.range().map(ToString::to_string).unwrap_or_default();
    let judgement = exchange.take_if(|it| request.judge && it == step);
    exchange.end()?;

    let conclude = |judge: Judge<'_>| Ok(run(&change, &request.check, given, judge)?);
    if let Some(Reply { body, error, .. }) = judgement {
        let body = body.as_deref().map(Document::new);
        return conclude(body.as_ref().map_or(Judge::Silent(error.as_deref()), Judge::Replied));
    }
    let trial = CheckRequest { briefs: request.judge, output: None, ..request.check.clone() };
    let Some(CheckResult { mut wanted, mut decisions, .. }) =
        run(&change, &trial, given, Judge::None)?.result
    else {
        return conclude(Judge::None);
    };
    // One file can show that another is wanted. Each is asked for once, so this ends.
    wanted.retain(|path| !answered.contains(path.as_str()));
    if request.read_file && !wanted.is_empty() {
        let ask = |path| CheckQuestion::File { step: format!("{FILE_STEP}{path}"), path };
        return Err(Halt::Ask(wanted.into_iter().map(ask).collect()));
    }
    decisions.retain(Decision::is_valid);
    if request.judge && !decisions.is_empty() {
        return Err(Halt::Ask(vec![CheckQuestion::Judge { step, decisions }]));
    }
    conclude(Judge::None)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::MemoryHost;

    const DIFF: &str = "--- a/a.js\n+++ b/a.js\n@@ -2,0 +3 @@\n+added();\n";
    const FILE: &str = "one();\ntwo();\nadded();\n";

    fn next(replies: Value) -> Value {
        let findings =
            json!([{"path": "a.js", "quote": "added()"}, {"path": "a.js", "quote": "eval()"}]);
        let check =
            CheckRequest { diff: Some(Input::bytes(DIFF)), ..CheckRequest::new(findings.into()) };
        let request =
            CheckNextRequest { check, read_file: true, judge: true, replies: Some(replies.into()) };
        json!(check_next(&request, &MemoryHost::default()).unwrap_or_else(Error::into_report))
    }

    #[test]
    fn files_are_asked_for_first_and_the_judge_sees_what_they_leave_valid() {
        let asked = json!([{"kind": "file", "step": "file:a.js", "path": "a.js"}]);
        assert_eq!(next(json!([]))["result"]["requests"], asked);

        let file = json!({"step": "file:a.js", "body": FILE});
        let asked = &next(json!([file]))["result"]["requests"][0];
        assert_eq!(asked["decisions"].as_array().unwrap().len(), 1);
        assert_eq!(
            asked["decisions"][0]["brief"]["head"]["text"],
            "1: one();\n2: two();\n3: added();\n"
        );

        let said = r#"{"decisions": [{"id": "F1", "verdict": "invalid", "reason": "No."}], "summary": ""}"#;
        let done = &next(json!([file, {"step": asked["step"], "body": said}]))["result"]["outcome"];
        let codes = [0, 1].map(|index| &done["decisions"][index]["code"]);
        assert_eq!(codes, ["judged-invalid", "quotation-absent"]);
    }

    #[test]
    fn a_reply_that_does_not_answer_is_never_taken_for_an_answer() {
        for (replies, code) in [
            (json!([{"step": "file:a.js"}]), "invalid-argument"),
            (json!([{"step": "file:a.js", "body": null, "error": "offline"}]), "unreadable-file"),
            (json!([{"step": "file:a.js", "body": "other();\n"}]), "contents-mismatch"),
            (json!([{"step": "other", "body": ""}]), "invalid-argument"),
            (
                json!([{"step": "judge:", "body": ""}, {"step": "file:a.js", "body": FILE}]),
                "invalid-argument",
            ),
        ] {
            let report = next(replies);
            assert_eq!(
                [&report["outcome"], &report["diagnostics"][0]["code"]],
                ["unchecked", code]
            );
        }
    }
}
