//! `check-next`: a check that asks its caller for files, and for a judge's word.

use schemars::JsonSchema;
use serde::Serialize;

use super::asking::Asking;
use super::{Call, CheckQuestion, CheckRequest, CheckResult, run};
use crate::exchange::{Exchange, read_replies};
use crate::faults::Faults;
use crate::{Host, Input, Report, Result};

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

/// Runs `check-next`. For each later call, set `replies` and change nothing else.
pub fn check_next(request: &CheckNextRequest, host: &dyn Host) -> Result<Report<CheckNext>> {
    let mut replies = read_replies(host, &request.replies)?;
    let asking =
        Asking::new(&request.check.contents, [request.read_file, request.judge], &mut replies)?;
    let request = &Asking::pinned(request.check.clone().with_settings(host)?, &replies);
    let (exchange, forge) = (Exchange::new(&replies), request.forge());
    request.open(host, forge, |mut change, given| {
        asking.add_files(&mut change)?;
        let quiet =
            Call { change: &change, request, given: &given, forge, faults: &Faults::default() };
        let opinion = match asking.consult(quiet, &quiet.discussion()?, &exchange) {
            Ok(opinion) => opinion,
            Err(halt) => return Ok(Report::valid(CheckNext::Requests(halt.questions()?))),
        };
        exchange.end()?;
        Ok(run(&change, request, &given, opinion.judge())?
            .map(|it| CheckNext::Outcome(Box::new(it))))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{Error, MemoryHost};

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
