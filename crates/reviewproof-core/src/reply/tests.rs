use serde_json::{Value, json};

use super::{PROMPT_OPENING, read_judgement};
use crate::faults::Faults;
use crate::{Document, Warnings};

const YES: &str = r#"{"passed": "yes"}"#;
const NO: &str = r#"{"passed": "no"}"#;

/// What `reply` gives as `passed`, or else its first fault.
fn judgement(reply: &str) -> String {
    let report = Faults::collect(Warnings::Report, |faults| {
        read_judgement(Document::new(reply).open("judgement", faults), |root| {
            Ok(root.text_at(&["passed"]).map(str::to_owned))
        })
    });
    let report = report.unwrap_or_else(crate::Error::into_report);
    match report.diagnostics.first() {
        Some(fault) => format!("{}: {}", fault.code, fault.message),
        None => report.result.unwrap(),
    }
}

fn fenced(json: &str) -> String {
    format!("```json\n{json}\n```\n")
}

fn stream(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

fn message(text: &str) -> Value {
    json!({"type": "item.completed", "item": {"type": "agent_message", "text": text}})
}

fn result(text: &str) -> Value {
    json!({"type": "result", "subtype": "success", "is_error": false, "result": text})
}

#[test]
fn only_what_follows_the_reasoning_counts() {
    let draft = fenced(YES);
    for reply in [
        format!("<think>\n{draft}No, wait.\n</think>\n{NO}"),
        format!("<thinking>{YES}</thinking>\n<think>{YES}</think>\nHere:\n{}", fenced(NO)),
        // The chat template wrote the opening tag.
        format!("Let me see.\n{draft}</think>\n\n{NO}"),
        r#"{"passed": "no", "why": "It prints </think> and <think>."}"#.to_owned(),
    ] {
        assert_eq!(judgement(&reply), "no", "{reply}");
    }
    insta::assert_snapshot!(
        [format!("<think>\n{draft}"), format!("<think>\n{draft}</think>\n")].map(|it| judgement(&it)).join("\n"),
        @r"
    tool-failed: the reviewer did not finish: its reasoning has no end
    tool-failed: the reviewer did not finish: there is only reasoning
    "
    );
}

#[test]
fn an_answer_in_an_unknown_tag_may_be_a_draft() {
    let block = fenced(YES);
    for draft in [
        format!("<scratchpad>\n{block}No, wait"),
        format!("<seed:think>\n{block}</seed:think>\nIt is broken."),
        format!("<think></think>\n<thought>\n{block}</thought>"),
    ] {
        assert!(judgement(&draft).ends_with("a tag that may hold reasoning"), "{draft}");
    }
    for reply in [
        format!("<code_review>\n{block}</code_review>"),
        format!("<scratchpad>\nLet me see.\n</scratchpad>\n{block}"),
        format!("<scratchpad>\n{block}</scratchpad>\n{block}"),
    ] {
        assert_eq!(judgement(&reply), "yes", "{reply}");
    }
}

#[test]
fn a_second_block_must_say_what_the_first_says() {
    let yaml = |word| format!("```yaml\npassed: '{word}'\n```\n");
    for second in [fenced(NO), fenced("{\n  \"passed\":\"no\"\n}"), yaml("no"), NO.to_owned()] {
        assert_eq!(judgement(&format!("{}Again:\n{second}", fenced(NO))), "no", "{second}");
        let other = judgement(&format!("{}Or:\n{second}", fenced(YES)));
        assert!(other.starts_with("several-json-blocks"), "{second}: {other}");
    }
    // A stray fence does not hide what follows it.
    let hidden = judgement(&format!("{}```\n{}", yaml("yes"), fenced(NO)));
    assert!(hidden.starts_with("several-json-blocks"), "{hidden}");
}

#[test]
fn a_fence_may_be_written_carelessly() {
    for (opening, closing) in [
        ("```", "```"),
        ("```", "```</answer>"),
        ("```", "``` done"),
        ("````", "```"),
        ("  ```", "```"),
        ("~~~", "~~~"),
    ] {
        for (language, content) in [("json", NO), ("yaml", "passed: 'no'")] {
            let reply = format!("Here:\n{opening}{language}\n{content}\n{closing}\n");
            assert_eq!(judgement(&reply), "no", "{reply}");
        }
    }
}

#[test]
fn each_command_s_envelope_is_opened() {
    let (start, end) = (json!({"type": "thread.started"}), json!({"type": "turn.completed"}));
    let init = json!({"type": "system", "subtype": "init", "session_id": "1"});
    let mut structured = result("Done.");
    structured["structured_output"] = json!({"passed": "no"});
    for reply in [
        result(&fenced(NO)).to_string(),
        structured.to_string(),
        stream(&[init.clone(), result(NO)]),
        json!([init, result(NO)]).to_string(),
        stream(&[start, message(YES), json!({"type": "error"}), message(NO), end]),
        format!("Loaded cached credentials.\n{:#}", json!({"response": NO, "stats": {}})),
        result(&format!("<think>{YES}</think>{NO}")).to_string(),
    ] {
        assert_eq!(judgement(&reply), "no", "{reply}");
    }
}

#[test]
fn a_command_that_failed_gives_no_reply() {
    let with = |key: &str, value: Value| {
        let mut result = result(YES);
        result[key] = value;
        result.to_string()
    };
    let replies = [
        with("is_error", true.into()),
        json!({"type": "result", "subtype": "error_max_turns"}).to_string(),
        stream(&[message(YES)]),
        stream(&[message(YES), json!({"type": "turn.failed", "error": {"message": "No quota"}})]),
        stream(&[json!({"type": "turn.started"}), json!({"type": "turn.completed"})]),
        json!({"response": YES, "error": {"message": "No key"}}).to_string(),
        stream(&[result(YES), result(NO)]),
        "<html><body>502 Bad Gateway</body></html>".to_owned(),
    ];
    insta::assert_snapshot!(replies.map(|it| judgement(&it)).join("\n"), @r#"
    tool-failed: the reviewer failed: `{"passed": "yes"}`
    tool-failed: the reviewer failed: `error_max_turns`
    tool-failed: the reviewer did not finish: its events stop before the end of its run
    tool-failed: the reviewer failed: `No quota`
    tool-failed: the reviewer did not finish: its run has no reply
    tool-failed: the reviewer failed: `No key`
    invalid-json: the document has a second JSON value
    invalid-json: the document is markup, such as an error page
    "#);
}

#[test]
fn the_prompt_starts_with_what_shows_its_echo() {
    assert!(include_str!("../prepare/prompt.md").starts_with(PROMPT_OPENING));
}
