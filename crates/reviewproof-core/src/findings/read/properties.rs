//! A review with a critical finding never passes, however it is wrapped, cut, doubled or mixed.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Input;
use crate::findings::tests::request;
use crate::findings::{CheckRequest, InputFormat, Level, check};
use crate::git::fake::FakeRepo;

const PATH: &str = "app/find.py";
const WHY: &str = "The name is not escaped.";

fn passes(reply: &str, from: Option<InputFormat>) -> bool {
    let repo = FakeRepo::new(&[(PATH, "def find():\n+    query(name)\n+    log()\n")]);
    let (findings, fail_on) = (Input::bytes(reply), Some(Level::Critical));
    check(&CheckRequest { findings, fail_on, from, ..request() }, &repo.host())
        .is_ok_and(|report| report.ok)
}

/// In each format: a review with one critical finding, and a clean one.
fn reviews() -> Vec<[String; 2]> {
    type Holder = fn(Value) -> Value;
    let plain = json!({"path": PATH, "line": 2, "severity": "critical", "evidence": WHY});
    let region = json!({"artifactLocation": {"uri": PATH}, "region": {"startLine": 2}});
    let data: [(Holder, Value); 11] = [
        (|list| list, plain.clone()),
        (|list| json!({"findings": list}), plain),
        (
            |list| json!({"findings": list, "overall_correctness": "patch is correct"}),
            json!({"title": "[P0] Bind it", "body": WHY, "priority": null,
                "code_location": {"absolute_file_path": PATH, "line_range": {"start": 2, "end": 2}}}),
        ),
        (
            |list| json!({"findings": list, "analysis_summary": {"review_completed": true}}),
            json!({"file": PATH, "line": 2, "severity": "HIGH", "description": WHY}),
        ),
        (
            |list| json!({"status": "success", "comments": list}),
            json!({"path": PATH, "content": WHY, "existing_code": "query(name)", "severity": "critical"}),
        ),
        (
            |list| json!({"codeSuggestions": list}),
            json!({"relevantFile": PATH, "suggestionContent": WHY, "relevantLinesStart": 2, "severity": "critical"}),
        ),
        (
            |list| json!({"version": "2.1.0", "runs": [{"results": list}]}),
            json!({"level": "error", "message": {"text": WHY}, "locations": [{"physicalLocation": region}]}),
        ),
        (
            |list| json!({"source": {"name": "lint"}, "diagnostics": list}),
            json!({"message": WHY, "severity": "ERROR", "location": {"path": PATH, "range": {"start": {"line": 2}}}}),
        ),
        (
            |list| json!([{"filePath": PATH, "messages": list}]),
            json!({"ruleId": "no-eval", "severity": 2, "message": WHY, "line": 2}),
        ),
        (
            |list| list,
            json!({"type": "error", "path": PATH, "line": 2, "symbol": "eval-used", "message": WHY, "message-id": "E1"}),
        ),
        (
            |list| json!({"Issues": list, "Report": {}}),
            json!({"FromLinter": "gosec", "Text": WHY, "Severity": "high", "Pos": {"Filename": PATH, "Line": 2}}),
        ),
    ];
    let mut reviews = Vec::new();
    for (holder, finding) in data {
        let pair = [holder(json!([finding])), holder(json!([]))];
        reviews.extend([pair.each_ref().map(Value::to_string), pair.map(|it| format!("{it:#}"))]);
    }
    let event =
        json!({"type": "finding", "severity": "critical", "fileName": PATH, "comment": WHY});
    let end = |count| json!({"type": "complete", "findings": count});
    let yaml = |list: &str| format!("```yaml\nreview:\n  key_issues_to_review:{list}\n```");
    let xml = |inside: &str| {
        format!("<checkstyle>\n<file name=\"{PATH}\">{inside}</file>\n</checkstyle>")
    };
    reviews.extend([
        [format!("{event}\n{}", end(1)), end(0).to_string()],
        [
            yaml(&format!("\n  - relevant_file: {PATH}\n    start_line: 2\n    issue_content: {WHY}\n    severity: critical")),
            yaml(" []"),
        ],
        [xml(&format!("\n<error line=\"2\" severity=\"error\" message=\"{WHY}\"/>\n")), xml("")],
        [format!("Review comment:\n\n- [P0] Bind it — {PATH}:2-2\n  {WHY}"), "[]".to_owned()],
        [
            format!("# Change summary: A search.\n## File: {PATH}\n### L2: [CRITICAL] Bind it\n{WHY}"),
            "[]".to_owned(),
        ],
    ]);
    reviews
}

type Wrapper = fn(&str) -> String;

/// What may be put around a reply, from the inside out.
const WRAPPERS: [&[Wrapper]; 4] = [
    &[|it| format!("```\n{it}\n```")],
    &[|it| format!("I read the change.\n\n{it}\n\nAsk if anything is unclear.")],
    &[|it| format!("<think>\n```json\n[]\n```\nNo, wait.\n</think>\n{it}")],
    &[
        |it| json!({"type": "result", "subtype": "success", "result": it}).to_string(),
        |it| json!({"response": it, "stats": {}}).to_string(),
        |it| {
            let item = json!({"type": "agent_message", "text": it});
            let events = [
                json!({"type": "item.completed", "item": item}),
                json!({"type": "turn.completed"}),
            ];
            format!("{}\n{}", events[0], events[1])
        },
    ],
];

fn wrapped(reply: &str, rng: &mut Rng) -> String {
    WRAPPERS.iter().fold(reply.to_owned(), |reply, layer| match rng.choice(*layer) {
        Some(wrap) if rng.u8(..3) == 0 => wrap(&reply),
        _ => reply,
    })
}

/// Else the others would hold for a reader that refuses everything.
#[test]
fn each_format_is_read_in_any_wrapping() {
    let mut rng = Rng::with_seed(1);
    for [critical, clean] in reviews() {
        let has_fence = clean.starts_with("```");
        for reply in [clean.clone()].into_iter().chain((0..8).map(|_| wrapped(&clean, &mut rng))) {
            assert!(passes(&reply, None) || has_fence && reply.contains("```\n```"), "{reply}");
        }
        assert!(!passes(&critical, None), "{critical}");
        let mild = [
            ("critical", "low"),
            ("CRITICAL", "LOW"),
            ("HIGH", "LOW"),
            ("high", "low"),
            ("P0", "P3"),
        ]
        .into_iter()
        .chain([
            ("\"error\"", "\"warning\""),
            ("ERROR", "INFO"),
            ("y\":2", "y\":1"),
            ("y\": 2", "y\": 1"),
        ])
        .fold(critical, |reply, (severe, mild)| reply.replace(severe, mild));
        assert!(passes(&mild, None), "{mild}");
    }
}

#[test]
fn no_wrapping_doubling_or_mixing_hides_a_critical_finding() {
    let (reviews, mut rng) = (reviews(), Rng::with_seed(2));
    let mild = format!("Review comment:\n\n- [P3] Say more — {PATH}:3-3\n  It is quiet.");
    for _ in 0..2000 {
        let [critical, _] = rng.choice(&reviews).unwrap();
        let mut parts = vec![wrapped(critical, &mut rng)];
        for _ in 0..rng.u8(..3) {
            let [_, clean] = rng.choice(&reviews).unwrap();
            parts.push(wrapped(rng.choice([critical, clean, clean, &mild]).unwrap(), &mut rng));
        }
        rng.shuffle(&mut parts);
        let reply = parts.join(rng.choice(["\n", "\n\n", "\nAnd:\n"]).unwrap());
        let reply = wrapped(&reply, &mut rng);
        let from = rng.choice([None, None, Some(InputFormat::Codex), Some(InputFormat::Gemini)]);
        assert!(!passes(&reply, from.flatten()), "{from:?}\n{reply}");
    }
}

#[test]
fn a_reply_that_is_cut_anywhere_is_not_clean() {
    let mut rng = Rng::with_seed(3);
    for [critical, _] in reviews() {
        for reply in [wrapped(&critical, &mut rng), critical] {
            for (end, _) in reply.char_indices() {
                assert!(!passes(&reply[..end], None), "{}", &reply[..end]);
            }
        }
    }
}

#[test]
fn no_other_line_hides_a_compiler_s_error() {
    let errors = [format!("{PATH}:2:5: error: {WHY}"), format!("{PATH}(2,5): error TS2345: {WHY}")];
    let others = [
        format!("{PATH}:3:5: warning: It is quiet."),
        format!("{PATH}:3:5: note: declared here"),
        format!("{PATH}: In function 'find':"),
        "    2 |     query(name)".to_owned(),
        "  It goes on.".to_owned(),
        "[1/2] Building".to_owned(),
        String::new(),
    ];
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let mut lines = Vec::from_iter(others.iter().filter(|_| rng.bool()).map(String::as_str));
        rng.shuffle(&mut lines);
        assert!(passes(&lines.join("\n"), Some(InputFormat::Lines)), "{lines:#?}");
        lines.insert(rng.usize(..=lines.len()), rng.choice(&errors).unwrap());
        assert!(!passes(&lines.join("\n"), Some(InputFormat::Lines)), "{lines:#?}");
    }
}
