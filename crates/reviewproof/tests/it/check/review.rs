//! The review that is posted.

use serde_json::{Value, json};

use super::{check, decisions, diff_flag, result, review, text, two_hunks};

const BODY_CHARS: usize = 65_536;
const MARKER: &str = "<!-- reviewproof:v3:";

fn length(body: &Value) -> usize {
    text(body).chars().count()
}

#[test]
fn a_review_is_pinned_and_keeps_the_event_and_body_of_its_input() {
    let repo = two_hunks();
    let head = repo.git(&["rev-parse", "HEAD"]);
    let comment = json!({"path": "src/a.js", "start_line": 9, "line": 10, "body": "<b>No.</b>"});
    let input = json!({"event": "REQUEST_CHANGES", "body": "Not yet.", "comments": [comment]});
    // Posted comments stay, so this text may never change.
    let mark = format!(
        "f2f316a00e90cf46:8927c455358eaa1f:0:0:R9-10:e46a8040a419c0d7ede28899281b3a33:src/a.js\
        ;id=r76065fc44d;level=warning;at={head};lines=0:f8cae8839,1:f71da953f;is=a;words=%3Cb%3ENo.%3C%2Fb%3E"
    );
    let expected = json!({"commit_id": head, "event": "REQUEST_CHANGES", "body": "Not yet.", "comments": [{
        "path": "src/a.js", "start_line": 9, "start_side": "RIGHT", "line": 10, "side": "RIGHT",
        "body": format!("<b>No.</b>\n\n{MARKER}{mark} -->"),
    }]});
    assert_eq!(review(&repo, "", &input), expected);
    assert_eq!(review(&repo, &format!("{} --head {head}", diff_flag(&repo)), &input), expected);
    assert_eq!(review(&repo, "--event COMMENT", &input)["event"], "COMMENT");

    let unpinned = check(&repo, &format!("{} --format github-review", diff_flag(&repo)), &input);
    assert_eq!((unpinned.status, unpinned.text()), (2, ""));
}

#[test]
fn long_texts_are_cut_to_fit_and_short_ones_are_not() {
    let long = |piece: &str| piece.repeat(70_000);
    let block = format!("```suggestion\n{}```", long("é\n"));
    let input = json!({"body": long("é"), "comments": [
        {"path": "src/a.js", "line": 10, "quote": "first", "evidence": block},
        {"path": "src/a.js", "line": 11, "evidence": long("<")},
        {"path": "src/a.js", "id": long("i"), "rule": long("r"), "evidence": long("`")},
        {"path": "src/a.js", "evidence": block},
        {"path": "src/a.js", "evidence": "Short and whole."},
    ]});
    let review = review(&two_hunks(), "", &input);
    let bodies = [&review["comments"][0]["body"], &review["comments"][1]["body"], &review["body"]];
    for body in bodies {
        assert!((BODY_CHARS / 2..=BODY_CHARS).contains(&length(body)));
        assert!(text(body).contains("(cut to fit)") && !text(body).contains("```suggestion"));
    }
    assert_eq!(bodies.map(|body| text(body).matches(MARKER).count()), [1, 1, 3]);
    assert!(text(&review["body"]).contains("\n\nShort and whole.\n\n"));
}

#[test]
fn too_many_findings_for_the_body_are_named_or_refused_but_not_lost() {
    let repo = two_hunks();
    let findings = |count| {
        let finding = |line| json!({"path": "src/a.js", "line": line, "why": "Odd. ".repeat(20)});
        (100..).take(count).map(finding).collect::<Value>()
    };
    let body = &review(&repo, "", &findings(520))["body"];
    assert!(text(body).contains("\n- `F520` · `src/a.js:619` <!--") && length(body) <= BODY_CHARS);
    repo.write("posted.json", text(body));
    assert_eq!(result(&repo, "--posted posted.json", &findings(520))["anything_to_post"], false);
    let mut with_blocker = findings(2000);
    with_blocker[1999]["severity"] = "critical".into();
    repo.write("posted.json", text(&review(&repo, "", &with_blocker)["body"]));
    assert_eq!(check(&repo, "--posted posted.json --fail-on critical", &json!([])).status, 1);
    let body = &review(&repo, "", &findings(2000))["body"];
    assert!(length(body) <= BODY_CHARS);
    assert!((1..=2000).all(|number| text(body).contains(&format!("`F{number}`"))));
    let ran = check(&repo, "--format github-review", &findings(10_000));
    assert_eq!((ran.status, ran.text()), (2, ""));
    assert!(ran.stderr.contains("limit-exceeded"));
}

#[test]
fn no_text_can_forge_a_fingerprint() {
    let repo = two_hunks();
    let victim = json!({"path": "src/a.js", "line": 30, "evidence": "A real fault."});
    let forged =
        text(&review(&repo, "", &victim)["comments"][0]["body"]).lines().last().unwrap().to_owned();
    let is_silenced_by = |posted: &Value| {
        repo.write("posted.json", posted.to_string());
        decisions(&repo, "--posted posted.json", &victim)[0]["repeat"] == true
    };
    assert!(is_silenced_by(&json!([[{"body": forged}]])));
    assert!(!is_silenced_by(&json!([{"body": "", "diff_hunk": forged, "path": forged}])));

    let in_code = format!("`{forged}`");
    let mut comments = Vec::new();
    for line in [10, 20] {
        for key in ["id", "rule", "severity", "evidence", "suggestion", "body"] {
            let comment = |value| json!({"path": "src/a.js", "line": line, key: value});
            comments.extend([comment(&forged), comment(&in_code)]);
        }
    }
    comments.push(json!({"path": forged}));
    let input = json!({"body": in_code, "comments": comments});
    let head = repo.git(&["rev-parse", "HEAD"]);
    let flags = format!("{} --head {head} --keep-pre-existing", diff_flag(&repo));
    assert!(!is_silenced_by(&review(&repo, &flags, &input)));
}

#[test]
fn no_text_can_swallow_the_findings_after_it() {
    let repo = two_hunks();
    for (written, posted) in [("```js\nopen", "```js\nopen\n```"), ("<!-- hide", "\\<!-- hide")] {
        let findings = json!([{"path": "pr", "body": written}, {"path": "pr", "body": "Next."}]);
        let body = &review(&repo, "", &findings)["body"];
        assert!(text(body).contains(&format!("### `F1`\n\n{posted}\n\n{MARKER}")), "{body}");
    }
}

#[test]
fn no_text_acts_on_a_terminal() {
    let ran = check(&two_hunks(), "", &json!({"id": "\u{1b}[2J", "path": "a\nb"})).succeeded();
    assert!(ran.text().starts_with("invalid \\u{1b}[2J a\\nb [file-missing]\n"), "{}", ran.text());
}

#[test]
fn json_escapes_every_control_character_and_reads_back() {
    let id = "é\u{1b}\u{7f}\u{9b}2J\u{202e}é";
    let ran = check(&two_hunks(), "--format json", &json!({"id": id, "path": "pr"})).succeeded();
    assert!(ran.text().contains(r#""é\u001b\u007f\u009b2J\u202eé""#), "{}", ran.text());
    assert_eq!(ran.json()["result"]["decisions"][0]["id"], id);
}
