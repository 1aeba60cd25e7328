//! Findings and earlier comments, across pushes.

use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

use super::{change, check, column, list, pipe, result, review, rows, text};

const BUG: &str = "query(sql + name);\n";
const POSTED: &str = "--posted .ephemeral/posted.json";

fn finding(quote: &str, rule: &str, words: &str) -> Value {
    json!({"path": "a.js", "quote": quote, "rule": rule, "evidence": words, "severity": "critical"})
}

fn injection() -> Value {
    finding(BUG, "Injection", "The name is not escaped.")
}

/// A change, on which `findings` have been posted as the comments 1, 2…
fn reviewed(lines: &[(usize, &str)], findings: &Value) -> Scratch {
    let repo = change(&[("a.js", &rows(&[]))], &[("a.js", &rows(lines))]);
    let mut comments = review(&repo, "", findings)["comments"].take();
    for (id, comment) in (1..).zip(comments.as_array_mut().unwrap()) {
        (comment["id"], comment["html_url"]) =
            (json!(id), json!(format!("https://example.com/c#{id}")));
    }
    repo.write(".ephemeral/posted.json", comments.to_string());
    repo
}

fn states(result: &Value) -> Value {
    column(list(&result["earlier"]), "/state")
}

#[test]
fn each_earlier_comment_gets_its_state_and_silence_is_no_fix() {
    let lines = [(10, BUG), (20, "clear();\n"), (30, "sleep();\n")];
    let findings = json!([
        injection(),
        finding("clear()", "Cache", "Too wide."),
        finding("sleep()", "Speed", "It waits."),
        finding("row_10()", "Loss", "It was needed.")
    ]);
    let repo = reviewed(&lines, &findings);
    repo.commit(&[("a.js", &format!("first();\n{}", rows(&lines[..2])))]);

    let again = result(&repo, POSTED, &injection());

    assert_eq!(states(&again), json!(["standing", "not-reported", "code-changed", "not-reported"]));
    assert_eq!(
        (&again["earlier"][0]["id"], &again["anything_to_post"]),
        (&json!(1), &json!(false))
    );
    repo.write(
        ".ephemeral/posted.json",
        r#"[{"path": "a.js", "body": "By hand."}, {"body": "A review."}]"#,
    );
    assert_eq!(states(&result(&repo, POSTED, &json!([]))), json!(["unknown"]));
}

#[test]
fn a_reworded_finding_is_listed_with_a_link_still_fails_and_is_put_to_the_judge() {
    let repo = reviewed(&[(10, BUG)], &injection());
    let again = finding(BUG, "injection", "A quote could change this query.");

    let posted = review(&repo, POSTED, &again);
    let decision = &result(&repo, &format!("{POSTED} --briefs"), &again)["decisions"][0];

    assert_eq!(posted["comments"], json!([]));
    assert!(
        text(&posted["body"])
            .contains("like [comment 1](https://example.com/c#1)\n\nA quote could")
    );
    assert_eq!(check(&repo, &format!("{POSTED} --fail-on critical"), &again).status, 1);
    assert_eq!(decision["brief"]["questions"], json!(["is-real", "is-repeat"]));
    assert!(text(&decision["brief"]["earlier"]).ends_with("The name is not escaped."));
    for (is_repeat, comments, body) in [(false, 1, "1 finding."), (true, 0, "No new findings.")] {
        let reply = json!({"decisions": [{"id": "F1", "verdict": "valid", "reason": "", "repeat": is_repeat}], "summary": ""});
        repo.write(".ephemeral/reply.json", reply.to_string());
        let command = format!(
            "merge-decisions - --base main {POSTED} --decisions .ephemeral/reply.json --format github-review"
        );
        let judged = pipe(&repo, &command, &again).succeeded().json();
        assert_eq!((list(&judged["comments"]).len(), text(&judged["body"])), (comments, body));
    }
}

#[test]
fn a_copy_of_the_flagged_line_is_new_wherever_it_is_added() {
    let at = |line: u64| json!({"path": "a.js", "line": line, "quote": BUG, "evidence": "It is not escaped."});
    let repo = reviewed(&[(20, BUG)], &at(20));
    repo.commit(&[("a.js", &rows(&[(5, BUG), (20, BUG), (35, BUG)]))]);
    let posted = review(&repo, POSTED, &json!([at(5), at(20), at(35)]));
    assert_eq!(column(list(&posted["comments"]), "/line"), json!([5, 35]));

    // The same line between others may have moved, or may be new. It is shown either way.
    repo.commit(&[("a.js", &rows(&[(35, BUG)]))]);
    let decision = &result(&repo, POSTED, &at(35))["decisions"][0];
    assert_eq!((&decision["repeat"], &decision["similar_to"]["id"]), (&json!(false), &json!(1)));
}

#[test]
fn an_added_file_keeps_its_comments_when_it_is_renamed() {
    let repo = change(&[], &[("one.js", &rows(&[(10, BUG)]))]);
    let at = |path| json!({"path": path, "quote": BUG, "evidence": "It is not escaped."});
    repo.write(".ephemeral/posted.json", review(&repo, "", &at("one.js")).to_string());
    repo.git(&["mv", "one.js", "two.js"]);
    repo.commit(&[]);

    assert_eq!(result(&repo, POSTED, &at("two.js"))["decisions"][0]["repeat"], true);
    assert_eq!(states(&result(&repo, POSTED, &json!([]))), json!(["not-reported"]));
}

#[test]
fn a_first_version_marker_stays_with_its_own_file() {
    let repo = change(&[], &[("zone.js", BUG)]);
    let at = |path| json!({"path": path, "quote": BUG, "evidence": "It is not escaped."});
    let fingerprint = &result(&repo, "", &at("zone.js"))["decisions"][0]["fingerprint"];
    let comment = json!({"path": "zone.js", "body": format!("<!-- reviewproof:v1:{} -->", text(fingerprint))});
    repo.write(".ephemeral/posted.json", comment.to_string());
    repo.commit(&[("area.js", BUG)]);

    let posted = review(&repo, POSTED, &json!([at("area.js"), at("zone.js")]));

    assert_eq!(column(list(&posted["comments"]), "/path"), json!(["area.js"]));
}

#[test]
fn two_inputs_share_a_comment_and_no_id() {
    let repo = change(&[], &[("a.js", BUG)]);
    let with_id = |mut finding: Value| {
        finding["id"] = json!(1);
        finding
    };
    repo.write(".ephemeral/other.json", with_id(finding(BUG, "injection", "Bind it.")).to_string());
    let (flags, first) = (".ephemeral/other.json", with_id(injection()));

    let posted = review(&repo, flags, &first);

    assert_eq!(column(list(&result(&repo, flags, &first)["decisions"]), "/id"), json!(["1", "1+"]));
    let [comment] = list(&posted["comments"]) else { panic!("{posted}") };
    assert!(
        ["not escaped.", "Bind it."].iter().all(|words| text(&comment["body"]).contains(words))
    );
    repo.write(".ephemeral/posted.json", posted.to_string());
    assert_eq!(result(&repo, &format!("{flags} {POSTED}"), &first)["anything_to_post"], false);
}
