//! No secret, and no path of the checkout, is in what `prepare` and `check` give.

use super::*;
use crate::{TOKEN, reviewproof};

const PASSWORD: &str = "swordfish";

fn with_secrets() -> Scratch {
    let lines = format!("const key = \"{TOKEN}\";\nconst password = \"{PASSWORD}\";\nlogin();\n");
    change(&[("a.js", "login();\n")], &[("a.js", &lines)])
}

#[test]
fn a_masked_line_checks_out_and_its_fix_is_offered_unless_that_has_a_mask() {
    let repo = with_secrets();
    let shown = reviewproof(&repo, "prepare --base main").succeeded();
    let (first, second) =
        ("+1| const key = \"[secret-hidden]\";", "+2| const password = \"[secret-hidden]\";");
    assert_eq!(shown.text(), format!("## a.js (modified)\n{first}\n{second}\n 3| login();\n\n"));

    let findings = json!([
        {"path": "a.js", "quote": first, "replacement": "const key = process.env.KEY;"},
        {"path": "a.js", "quote": second, "replacement": "let password = \"[secret-hidden]\";"},
        {"path": "a.js", "quote": "const key", "replacement": "let name"},
        {"path": "a.js", "quote": "login();", "replacement": format!("login(\"{TOKEN}\");")},
        {"path": "a.js", "quote": "const other = \"[secret-hidden]\";"},
    ]);
    let expected = [
        "valid located RIGHT:1",
        "valid located RIGHT:2 suggestion-disabled",
        "valid located RIGHT:1 suggestion-disabled",
        "valid located RIGHT:3 suggestion-disabled",
        "valid unconfirmed",
    ];
    assert_eq!(outlines(&repo, "", &findings), expected);
    assert_eq!(review(&repo, "", &findings).to_string().matches("```suggestion").count(), 1);
}

#[test]
fn no_output_repeats_a_secret_or_the_place_of_the_checkout() {
    let repo = with_secrets();
    let root = repo.path().display();
    let findings = json!({"summary": format!("It has {PASSWORD} and {TOKEN}, in {root}."), "findings": [
        {"path": format!("{root}/a.js"), "quote": TOKEN, "rule": TOKEN, "evidence": format!("file://{root}/a.js has {TOKEN}.")},
        {"path": "/ci/shop/a.js", "line": 2, "quote": PASSWORD, "evidence": format!("/ci/shop/a.js has {PASSWORD}.")},
        {"path": format!("{root}/"), "evidence": "It has no tests."},
    ]});
    let formats = [
        "text",
        "github-review",
        "gitlab",
        "gitea",
        "annotations",
        "sarif",
        "codequality",
        "markdown",
        "rdjson",
    ];
    for format in formats {
        let run = check(&repo, &format!("--format {format}"), &findings).succeeded();
        for leak in [TOKEN, PASSWORD, &root.to_string(), "/ci/shop"] {
            assert!(!run.text().contains(leak), "{format}: {}", run.text());
        }
    }
    let decisions = decisions(&repo, "--briefs", &findings);
    let texts =
        json!(["a.js has [secret-hidden].", "a.js has [secret-hidden].", "It has no tests."]);
    assert_eq!(column(&decisions, "/finding/text"), texts);
    assert!(
        text(&decisions[0]["brief"]["head"]["text"])
            .starts_with("1: const key = \"[secret-hidden]\";\n")
    );
    assert!([TOKEN, PASSWORD].iter().all(|leak| !json!(decisions).to_string().contains(leak)));
}

#[test]
fn a_root_that_could_be_a_route_or_that_the_code_has_is_left() {
    let repo = change(&[("a", "")], &[("a.js", "get('/app/users');\n")]);
    let evidence = "/app/a.js serves /app/users.";
    let found = decisions(
        &repo,
        "",
        &json!([{"path": "/app/a.js", "quote": "get(", "evidence": evidence}]),
    );
    assert_eq!(found[0]["finding"]["text"], "a.js serves /app/users.");

    let line = format!("WORKDIR {}/src", repo.path().display());
    repo.commit(&[("Dockerfile", &line)]);
    let found =
        decisions(&repo, "", &json!([{"path": "Dockerfile", "quote": line, "evidence": line}]));
    assert_eq!(found[0]["finding"]["text"], line);
}

#[test]
fn a_masked_finding_is_known_again_and_is_not_one_with_another_secret() {
    let repo = with_secrets();
    let finding = |token: &str| json!([{"path": "a.js", "quote": "const key", "evidence": format!("Found {token}.")}]);
    repo.write(".ephemeral/posted.json", review(&repo, "", &finding(TOKEN)).to_string());
    let is_repeat = |token| {
        decisions(&repo, "--posted .ephemeral/posted.json", &finding(token))[0]["repeat"] == true
    };
    assert_eq!([is_repeat(TOKEN), is_repeat(&TOKEN.replace('3', "4"))], [true, false]);
}

#[test]
fn a_refusal_does_not_repeat_one() {
    let repo = with_secrets();
    let replies = [
        format!("[]\nCritical: a.js:1 has {TOKEN}"),
        format!(r#"[{{"path": "a.js", "quote": "password = \"{PASSWORD}\"" "line": 2}}]"#),
    ];
    for reply in replies {
        let run = check(&repo, "", &json!(reply));
        assert_eq!(run.status, 1);
        assert!(
            !run.stderr.contains(&TOKEN[..12]) && !run.stderr.contains(PASSWORD),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn nothing_that_is_printed_is_a_command_for_a_runner() {
    let repo = change(&[("a", "")], &[("a.js", "run(); // ##[error]x\n")]);
    let evidence = "See:\n ::error::one\n```\n::stop-commands::two\n```\n##vso[task.complete]";
    let findings = json!([{"path": "a.js", "quote": "run(); // ##[error]x", "evidence": evidence}]);
    let page = check(&repo, "--format markdown", &findings).succeeded();
    assert!(page.text().ends_with(
        "See:\n \\::error::one\n> ```\n> ::stop-commands::two\n> ```\n##vso\\[task.complete]\n"
    ));

    let report = check(&repo, "--format json", &findings).succeeded();
    assert_eq!(report.json()["result"]["decisions"][0]["finding"]["text"], evidence);
    for run in [report, reviewproof(&repo, "prepare --base main")] {
        assert!(!run.text().contains("##[") && !run.text().contains("##vso["));
    }
}
