//! The outputs for GitLab, Gitea and CI.

use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

use super::{change, check, column, decisions, list, outlines, rows, text};

/// `old.js` becomes `new.js`, with a line added on top and its line 20 replaced.
fn renamed() -> Scratch {
    let repo = change(&[("old.js", &rows(&[]))], &[]);
    repo.git(&["mv", "old.js", "new.js"]);
    repo.commit(&[("new.js", &format!("top();\n{}", rows(&[(20, "query(name);\n")])))]);
    repo
}

/// On an added, a deleted and an unchanged line, and on the whole change.
fn findings() -> Value {
    let on = |quote| json!({"path": "new.js", "quote": quote, "evidence": format!("About {quote}"), "rule": "R1"});
    json!([on("query(name)"), on("row_20()"), on("row_22()"), {"path": null, "evidence": "No tests.", "severity": "nit"}])
}

fn output(repo: &Scratch, flags: &str, findings: &Value) -> Value {
    check(repo, &format!("--format {flags}"), findings).succeeded().json()
}

#[test]
fn gitlab_gets_the_numbers_that_each_kind_of_line_has() {
    let repo = renamed();
    let base = repo.git(&["rev-parse", "main"]);
    repo.git(&["checkout", "--quiet", "main"]);
    let target = repo.commit(&[("later.js", "")]);
    repo.git(&["checkout", "--quiet", "topic"]);
    let mut findings = findings();
    findings[0] =
        json!({"path": "new.js", "quote": "row_19();\nquery(name);", "replacement": "bound();"});

    let discussions = output(&repo, "gitlab", &findings);

    let file = "578c522e8a3e283cd1023a199770eb99835433c4";
    let expected = json!({
        "position_type": "text", "base_sha": base, "start_sha": target, "head_sha": repo.git(&["rev-parse", "HEAD"]),
        "old_path": "old.js", "new_path": "new.js", "new_line": 21,
        "line_range": {
            "start": {"line_code": format!("{file}_19_20"), "type": "old", "old_line": 19, "new_line": 20},
            "end": {"line_code": format!("{file}_21_21"), "type": "new", "new_line": 21},
        },
    });
    assert_eq!(discussions[0]["position"], expected);
    assert!(text(&discussions[0]["body"]).starts_with("```suggestion:-1+0\nbound();\n```"));
    assert_eq!(column(list(&discussions), "/position/old_line"), json!([null, 20, 22, null]));
    assert_eq!(column(list(&discussions), "/position/new_line"), json!([21, null, 23, null]));
    assert!(text(&discussions[3]["body"]).contains("No tests."));
}

#[test]
fn gitlab_s_own_diffs_refs_and_discussions_are_read() {
    let repo = renamed();
    let [base, head] = ["main", "HEAD"].map(|it| repo.git(&["rev-parse", it]));
    let patch = repo.git(&["diff", "main", "HEAD"]);
    let diffs = json!([{"old_path": "old.js", "new_path": "new.js", "renamed_file": true, "diff": patch[patch.find("@@").unwrap()..]}]);
    repo.write(".ephemeral/diffs.json", diffs.to_string());
    let refs = |head| {
        json!({"iid": 7, "diff_refs": {"base_sha": base, "start_sha": base, "head_sha": head}})
            .to_string()
    };
    repo.write(".ephemeral/refs.json", refs(&head));
    let flags = "gitlab --diff .ephemeral/diffs.json --diff-refs .ephemeral/refs.json";

    let discussions = output(&repo, flags, &findings());
    assert_eq!(discussions, output(&repo, "gitlab", &findings()));

    let threads: Vec<_> =
        list(&discussions).iter().map(|note| json!({"id": "ab12", "notes": [note]})).collect();
    repo.write(".ephemeral/posted.json", json!(threads).to_string());
    assert_eq!(
        output(&repo, &format!("{flags} --posted .ephemeral/posted.json"), &findings()),
        json!([])
    );

    repo.write(".ephemeral/refs.json", refs(&base));
    let ran = check(&repo, "--diff-refs .ephemeral/refs.json --format json", &findings());
    assert_eq!((ran.status, ran.codes()), (2, vec!["head-moved".into()]));
}

#[test]
fn only_github_shows_the_line_between_two_hunks() {
    let repo = change(&[("a.js", &rows(&[]))], &[("a.js", &rows(&[(10, "x\n"), (18, "y\n")]))]);
    let finding = json!({"path": "a.js", "line": 14, "evidence": "Odd."});
    assert_eq!(outlines(&repo, "", &finding), ["valid unconfirmed RIGHT:14"]);
    assert_eq!(output(&repo, "gitea", &finding)["comments"], json!([]));
    assert_eq!(column(list(&output(&repo, "gitlab", &finding)), "/position"), json!([null]));
}

#[test]
fn gitea_gets_its_own_words_and_no_suggestion() {
    let mut findings = findings();
    findings[0]["replacement"] = json!("bound()");

    let review = output(&renamed(), "gitea --event APPROVE", &findings);

    let comments = list(&review["comments"]);
    assert_eq!(review["event"], "APPROVED");
    assert_eq!(
        [column(comments, "/old_position"), column(comments, "/new_position")],
        [json!([null, 20, null]), json!([21, null, 23])]
    );
    assert!(text(&comments[0]["body"]).contains("```\nbound()\n```"));
}

#[test]
fn annotations_stay_one_line_each_and_list_what_does_not_fit() {
    let repo = renamed();
    let mut findings = findings();
    (findings[0]["evidence"], findings[0]["rule"]) =
        (json!("100% wrong\r\n::stop-commands::x\u{1b}"), json!("a,b:c"));
    let expected = "\
::warning file=new.js,line=21,endLine=21,title=a%2Cb%3Ac::100%25 wrong%0D%0A::stop-commands::x\\u{1b}
::warning file=new.js,line=21,endLine=21,title=R1::About row_20()
::warning file=new.js,line=23,endLine=23,title=R1::About row_22()
::notice::No tests.
";
    assert_eq!(check(&repo, "--format annotations", &findings).text(), expected);

    let many: Value =
        (1..=12).map(|line| json!({"path": "new.js", "line": line, "evidence": "Odd."})).collect();
    let ran = check(&repo, "--format annotations", &many);
    let rest =
        "::warning title=3 findings more::new.js:10: Odd.%0Anew.js:11: Odd.%0Anew.js:12: Odd.";
    assert_eq!(ran.text().lines().skip(9).collect::<Vec<_>>(), [rest]);
}

#[test]
fn reports_have_every_valid_finding_and_sarif_reads_back() {
    let repo = renamed();
    let mut findings = findings();
    findings[0]["evidence"] = json!("Is {0} in [this](1)?");

    let read_back = decisions(&repo, "", &output(&repo, "sarif", &findings));
    let quality = output(&repo, "codequality", &findings);
    let page = check(&repo, "--format markdown", &findings);

    assert_eq!(column(&read_back, "/finding/text"), column(list(&findings), "/evidence"));
    assert_eq!(column(&read_back, "/anchor/line"), json!([21, 21, 23, 1]));
    assert_eq!(column(list(&quality), "/location/lines/begin"), json!([21, 21, 23, 1]));
    assert_eq!(column(list(&quality), "/severity"), json!(["major", "major", "major", "minor"]));
    assert!(
        page.text()
            .starts_with("4 findings.\n\n## Findings\n\n### `F1` · `new.js:21` · **R1**\n\nIs {0}")
    );
    assert!(page.text().ends_with("### `F4` · (nit)\n\nNo tests.\n"));
}

#[test]
fn a_log_that_github_would_refuse_loses_its_least_severe_results() {
    let mild = (0..25_000).map(|line| json!({"path": "pr", "line": line + 1, "severity": "nit"}));
    let findings: Vec<_> = mild.chain([json!({"path": "pr", "severity": "high"})]).collect();

    let ran = check(&renamed(), "--format sarif", &json!(findings)).succeeded();

    assert!(ran.stderr.starts_with("warning[findings-left-out]: the log leaves out 1 finding"));
    assert_eq!(
        (ran.text().matches("\"note\"").count(), ran.text().matches("\"error\"").count()),
        (24_999, 1)
    );
}
