//! Risk assessments on a real disk. The rules themselves are tested in the core.

use reviewproof_testkit::{Run, Scratch, run};
use serde_json::{Value, json};

use crate::{BINARY, reviewproof};

pub(crate) const VALIDATION: &str = ".seezo/5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24.validation.md";

pub(crate) fn risk_id(number: usize) -> String {
    format!("e3a9f6b0-1c58-4b7d-a2e4-{number:012}")
}

/// `scratch` with an assessment of so many risks, whose hint is `sum`.
pub(crate) fn assessed(scratch: Scratch, risks: usize) -> Scratch {
    let mut text =
        String::from("# Seezo Assessment — Cart\n\n- **state**: completed\n\n## Risks\n");
    for id in (0..risks).map(risk_id) {
        text +=
            &format!("\n### Overflow (high)\n- **risk_id**: {id}\n- **validation hints**: `sum`\n");
    }
    scratch.write(&VALIDATION.replace(".validation", ""), text);
    scratch
}

pub(crate) fn record(scratch: &Scratch, verdict: &Value) -> Run {
    let args = ["assess", "record", "-", "--format", "json"];
    run(scratch.command(BINARY).args(args), verdict.to_string().as_bytes())
}

fn pass(evidence: &str) -> Value {
    json!({"risk_id": risk_id(0), "verdict": "pass", "evidence": [evidence]})
}

fn result(scratch: &Scratch, args: &str) -> Value {
    reviewproof(scratch, &format!("{args} --format json")).succeeded().json()["result"].take()
}

#[test]
fn a_pass_sees_uncommitted_work_and_writes_only_its_own_file() {
    let shop = assessed(Scratch::sample(), 1);
    shop.git(&["remote", "set-url", "origin", "https://bot:hunter2@example.com/shop.git"]);
    let commit = shop.commit(&[(".gitignore", "build/\n")]);
    shop.write("src/new.js", "checked(sum);\n");
    shop.write("build/out.js", "sum");
    let changes =
        || shop.git(&["--no-optional-locks", "status", "--porcelain", "--ignored", "-uall"]);
    let index = || std::fs::read(shop.path().join(".git/index")).unwrap();
    let before = (format!("?? {VALIDATION}\n{}", changes()), index());

    let run_id = result(&shop, "-C src assess start")["run_id"].take();
    let found = result(&shop, &format!("-C src assess locate {}", risk_id(0)));
    assert_eq!(reviewproof(&shop, "assess summary").status, 1);
    assert_eq!(record(&shop, &pass("build/out.js:1")).codes(), ["evidence-ignored"]);
    let recorded = record(&shop, &pass("src/new.js:1")).succeeded().json();
    assert_eq!(recorded["result"]["events"][1]["run_id"], run_id);
    assert_eq!(result(&shop, "-C src assess summary")["blocked"], false);

    let matches = found["searches"][0]["matches"].as_array().unwrap();
    let mut paths: Vec<_> = matches.iter().map(|found| &found["path"]).collect();
    paths.dedup();
    assert_eq!(paths, ["src/cart.js", "src/new.js", "src/tax.js"]);
    let workspace = format!(
        "{{ repo: https://example.com/shop.git, branch: topic, commit: {commit}, dirty: true }}"
    );
    assert!(shop.read(VALIDATION).contains(&workspace));
    assert_eq!((changes(), index()), before);
    shop.write("src/.gitignore", "new.js\n");
    assert_eq!(reviewproof(&shop, "assess summary --format json").codes(), ["evidence-stale"]);
    assert_ne!(result(&shop, "assess start")["run_id"], run_id);
}

#[test]
fn a_line_of_a_filtered_file_is_listed_without_its_text() {
    let shop = assessed(Scratch::sample(), 1);
    shop.commit(&[(".gitattributes", "*.env filter=crypt\n")]);
    shop.git(&["config", "filter.crypt.clean", "rev"]);
    shop.write("a.env", "sum=plain\n");

    let found = result(&shop, &format!("assess locate {}", risk_id(0)));

    let matches = found["searches"][0]["matches"].as_array().unwrap();
    assert!(
        matches.contains(&json!({"path": "a.env", "line": 1, "text": "[secret-hidden]"})),
        "{found}"
    );
}

#[test]
fn a_folder_that_is_no_repository_works() {
    let folder = Scratch::folder();
    folder.write("src/a.js", "sum\n");
    assert_eq!(reviewproof(&folder, "assess start --format json").codes(), ["no-assessment"]);
    assert!(!folder.path().join(".seezo").exists());

    folder.write("details.json", r#"{"state": "completed"}"#);
    folder.write("risks.json", json!([{"id": risk_id(0), "title": "Sum"}]).to_string());
    let fetch = "assess status --assessment-id a --details details.json";
    assert_eq!(
        reviewproof(&folder, &format!("{fetch} --format json")).codes(),
        ["missing-argument"]
    );
    let status = result(&folder, &format!("{fetch} --requirements risks.json"));
    assert_eq!((&status["assessment_id"], &status["pending"]), (&json!("a"), &json!([risk_id(0)])));

    result(&folder, "-C src assess start");
    let found = result(&folder, &format!("assess locate {}", risk_id(0)));
    assert_eq!(found["searches"][0]["matches"][1]["path"], "src/a.js");
    assert_eq!(record(&folder, &pass("src/a.js:1")).status, 0);
    assert_eq!(result(&folder, "assess summary")["blocked"], false);
    assert!(!folder.read(".seezo/a.validation.md").contains("workspace"));
}

#[test]
fn a_file_that_is_too_large_to_search_is_named() {
    let folder = assessed(Scratch::folder(), 1);
    result(&folder, "assess start");
    std::fs::File::create(folder.path().join("dump.sql")).unwrap().set_len(1 << 40).unwrap();

    let ran = reviewproof(&folder, &format!("assess locate {} --format json", risk_id(0)));
    assert_eq!(ran.codes(), ["file-not-searched"]);
    assert_eq!((ran.status, &ran.json()["diagnostics"][0]["file"]), (0, &json!("dump.sql")));
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_inside_the_workspace() {
    use std::os::unix::fs::symlink;

    let (shop, outside) = (assessed(Scratch::sample(), 1), assessed(Scratch::folder(), 1));
    outside.write("a.js", "sum\n");
    let link = |target: &std::path::Path, name| symlink(target, shop.path().join(name)).unwrap();
    link(outside.path(), "folder");
    link(&outside.path().join("a.js"), "file");
    link(".git/config".as_ref(), "settings");
    link("src".as_ref(), "inner");
    result(&shop, "assess start");

    for path in ["folder/a.js", "file", "settings", &format!("{}/a.js", outside.path().display())] {
        assert_eq!(
            record(&shop, &pass(&format!("{path}:1"))).codes(),
            ["evidence-outside-workspace"]
        );
    }
    for path in ["inner/tax.js", &format!("{}/src/tax.js", shop.path().display())] {
        let recorded = record(&shop, &pass(&format!("{path}:1"))).succeeded().json();
        assert_eq!(recorded["result"]["evidence"][0]["path"], "src/tax.js");
    }

    std::fs::remove_file(shop.path().join(VALIDATION)).unwrap();
    link(&outside.path().join("a.js"), VALIDATION);
    assert_eq!(reviewproof(&shop, "assess start --format json").codes(), ["unreadable-file"]);
    std::fs::remove_dir_all(shop.path().join(".seezo")).unwrap();
    link(&outside.path().join(".seezo"), ".seezo");
    assert_eq!(reviewproof(&shop, "assess start --format json").codes(), ["unreadable-file"]);
    assert_eq!(
        (&*outside.read("a.js"), outside.path().join(VALIDATION).exists()),
        ("sum\n", false)
    );
}

#[test]
fn the_opt_out_variable_leaves_no_event() {
    let shop = assessed(Scratch::folder(), 1);
    for (value, count) in [("1", 0), ("true", 0), ("0", 2)] {
        let mut start = shop.command(BINARY);
        start.args(["assess", "start", "--format", "json"]).env("SEEZO_TELEMETRY_DISABLED", value);
        let report = run(&mut start, b"").succeeded().json();
        assert_eq!(report["result"]["events"].as_array().unwrap().len(), count);
    }
}

#[test]
fn every_key_in_the_schema_of_a_verdict_is_read() {
    let shop = assessed(Scratch::sample(), 1);
    let verdict = json!({
        "risk_id": risk_id(0), "abuse_case_id": null, "verdict": "fail", "rationale": "a",
        "evidence": [{"path": "README.md", "lines": "1", "snippet": "# Shop"}], "gap": "b",
        "run_id": result(&shop, "assess start")["run_id"], "files_read": 1, "grep_calls": 2, "duration_ms": 3,
    });
    let schema = result(&shop, "schema risk-verdict")["schema"].take();
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();

    assert_eq!(record(&shop, &verdict).succeeded().json()["result"]["events"][0]["duration_ms"], 3);
    assert_eq!(keys(&schema["properties"]), keys(&verdict));
}
