//! What releases stored still opens, whole. `compat/store.sh` had their binaries write the files.

use std::path::{Path, PathBuf};

use reviewproof_testkit::{Run, Scratch, git_command, run};
use serde_json::{Value, json};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../compat/stored");

/// A checkout of the repository that a release worked in, with what it was given and wrote in `old/`.
struct Release {
    repo: Scratch,
    folder: PathBuf,
}

fn releases() -> Vec<Release> {
    let folders = std::fs::read_dir(STORED).unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = folders.map(Release::check_out).collect();
    assert!(!releases.is_empty());
    releases
}

/// Those that stored `name`.
fn releases_with(name: &str) -> Vec<Release> {
    let mut releases = releases();
    releases.retain(|release| release.folder.join(name).exists());
    assert!(!releases.is_empty());
    releases
}

impl Release {
    fn check_out(folder: PathBuf) -> Self {
        let repo = Scratch::repository();
        let history = std::fs::read(folder.join("history")).unwrap();
        let _ =
            run(git_command(repo.path()).args(["fast-import", "--quiet"]), &history).succeeded();
        repo.git(&["remote", "add", "origin", "https://github.com/example/shop.git"]);
        repo.git(&["checkout", "--quiet", "--force", "topic"]);
        let release = Self { repo, folder };
        release.lay("", "old");
        release.lay("given", "given");
        release
    }

    /// Copies the files of the stored folder `from` into the work tree.
    fn lay(&self, from: &str, to: &str) {
        for entry in std::fs::read_dir(self.folder.join(from)).unwrap().map(Result::unwrap) {
            if let Ok(content) = std::fs::read(entry.path()) {
                self.repo.write(Path::new(to).join(entry.file_name()).to_str().unwrap(), content);
            }
        }
    }

    /// `$HEAD` and `$BASE` in `args` are those commits, and `$AT` is how artifacts' paths start.
    fn run(&self, args: &str) -> Run {
        let args = (args.replace("$AT", ".ephemeral/topic-$HEAD"))
            .replace("$HEAD", &self.repo.git(&["rev-parse", "HEAD"]))
            .replace("$BASE", &self.repo.git(&["rev-parse", "main"]));
        crate::reviewproof(&self.repo, &args)
    }

    /// The result of a command that has nothing to remark.
    fn result(&self, args: &str) -> Value {
        let mut report = self.run(&format!("{args} --format json")).succeeded().json();
        assert_eq!(report["diagnostics"], json!([]), "{args}");
        report["result"].take()
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.repo.read(path)).unwrap()
    }
}

fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_branch_s_artifacts_pass_the_gate() {
    for release in releases() {
        release.lay("branch", ".ephemeral");

        let approval = release.result("gate --base main");
        release.result(
            "validate-risk-signals --surface branch-review --head-sha $HEAD
            --risk-signals-file $AT-risk-signals.json --expected-reviewed-range main...HEAD
            --expected-schema branch-review/risk-signals/v1",
        );

        assert_eq!(approval["terminal_state"], "approved_with_nits");
    }
}

#[test]
fn a_chain_s_blocker_is_still_read_and_still_resolved() {
    for release in releases_with("chain") {
        release.repo.git(&["checkout", "--quiet", "chain"]);
        release.lay("chain", ".ephemeral");

        assert_eq!(release.result("gate --base main")["terminal_state"], "approved");
        release.repo.git(&["reset", "--quiet", "--hard", "HEAD~"]);
        assert_eq!(release.run("gate --base main").status, 1);
    }
}

#[test]
fn a_pull_request_s_artifacts_give_their_payload() {
    for release in releases() {
        release.lay("pull-request", ".ephemeral");

        let payload = release.result(
            "compare-approved-payload --surface pr-review --head-sha $HEAD --base-ref $BASE
            --scope-decision-file $AT-scope-decision.json --expected-schema pr-review/scope-decision/v1
            --provider-scope-evidence-file $AT-provider-scope-evidence.json
            --expected-prior-context-kind none --expected-prior-context-path null
            --governed-path-pattern ^docs/adr/ --max-narrow-changed-files 5
            --findings-file $AT-findings.json --review-body-file $AT-review-body.md
            --review-event COMMENT --review-payload-file $AT-review-payload.json",
        );
        release.result(
            "validate-prior-threads --surface pr-review --head-sha $HEAD --provider github
            --prior-threads-file $AT-prior-threads.json --expected-schema pr-review/prior-threads/v1",
        );

        let head = release.repo.git(&["rev-parse", "HEAD"]);
        assert_eq!(payload, release.json(&format!(".ephemeral/topic-{head}-review-payload.json")));
    }
}

#[test]
fn each_posted_marker_keeps_its_finding_from_being_posted_again() {
    for release in releases() {
        let review = release.json("old/review.json");
        let mut posted = review["comments"].as_array().unwrap().clone();
        posted.push(json!({"body": review["body"]}));
        release.repo.write("posted.json", Value::from(posted).to_string());
        let check = "check given/findings.json --base main --format github-review";

        let fresh = release.run(check).succeeded().json();
        let again = release.run(&format!("{check} --posted posted.json")).succeeded().json();

        assert_eq!(column(&fresh["comments"], "line"), column(&review["comments"], "line"));
        assert_eq!((&again["comments"], &again["body"]), (&json!([]), &json!("No new findings.")));
    }
}

/// The method and the path of each request that would change the stored pull request.
fn writes_to_gitea(release: &Release, flags: &str) -> Vec<String> {
    let (forge, mut replies) = (release.json("old/gitea.json"), Vec::new());
    let path = |request: &Value| {
        let url = request["url"].as_str().unwrap().trim_start_matches("https://git.example.com");
        url.split('?').next().unwrap().to_owned()
    };
    loop {
        release.repo.write("replies.json", json!(replies).to_string());
        let next = release.result(&format!(
            "publish-next {flags} --base main --name style --forge gitea --pull 7 --dry-run
            --api-url https://git.example.com/api/v1 --repository example/shop --replies replies.json"
        ));
        let Some(requests) = next["requests"].as_array() else {
            let planned = next["outcome"]["planned"].as_array().unwrap().iter();
            return planned
                .map(|it| format!("{} {}", it["method"].as_str().unwrap(), path(it)))
                .collect();
        };
        replies.extend(requests.iter().map(|request| {
            let is_past_the_end = request["url"].as_str().unwrap().contains("page=2");
            let body = forge.get(path(request)).filter(|_| !is_past_the_end);
            let body = body.map_or("[]".to_owned(), Value::to_string);
            json!({"step": request["step"], "status": 200, "headers": {}, "body": body})
        }));
    }
}

#[test]
fn a_pull_request_s_comments_summary_and_verdict_are_not_posted_again() {
    const PULL: &str = "/api/v1/repos/example/shop";

    for release in releases_with("gitea.json") {
        let summary = &release.json("old/gitea.json")[format!("{PULL}/issues/7/comments")][0];
        release.repo.write("none.json", "[]");

        let same = writes_to_gitea(&release, "given/findings.json --event REQUEST_CHANGES");
        let other = writes_to_gitea(&release, "none.json --event APPROVE");

        assert!(same.iter().all(|write| !write.starts_with("POST")), "{same:?}");
        let edit = format!("PATCH {PULL}/issues/comments/{}", summary["id"]);
        assert_eq!(other, [format!("POST {PULL}/pulls/7/reviews"), edit]);
    }
}

#[test]
fn each_posted_finding_is_still_open_with_its_words() {
    let assert_open = |release: &Release, posted: &str| {
        release.repo.write("none.json", "[]");
        let check = format!("check none.json --base main --posted {posted} --posted-by bot");
        let result = release.result(&check);

        let texts = |list: &Value, key| {
            let mut texts =
                Vec::from_iter(list.as_array().unwrap().iter().map(|it| it[key].to_string()));
            texts.sort();
            texts
        };
        assert_eq!(
            texts(&result["earlier_findings"], "text"),
            texts(&release.json("given/findings.json"), "body")
        );
        assert_eq!(release.run(&format!("{check} --fail-on warning")).status, 1);
    };
    releases().iter().for_each(|release| assert_open(release, "old/review.json"));
    // Its summary lists a finding with no marker.
    releases_with("gitea.json").iter().for_each(|release| assert_open(release, "old/gitea.json"));
}

#[test]
fn a_validation_file_knows_when_its_risk_was_rewritten() {
    const FILE: &str = ".seezo/5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24";

    let mut with_digest = 0;
    for release in releases() {
        release.lay("assessment", ".seezo");
        let has_digest =
            release.repo.read(&format!("{FILE}.validation.md")).contains("risk_digest");
        let risks = release.repo.read(&format!("{FILE}.md"));
        let is_stale = || {
            release.run("assess summary --format json").codes().contains(&"verdict-stale".into())
        };

        assert!(!is_stale());
        release.repo.write(&format!("{FILE}.md"), risks.replace("(high)", "(critical)"));
        assert!(is_stale() || !has_digest);
        with_digest += usize::from(has_digest);
    }
    assert_ne!(with_digest, 0);
}

#[test]
fn a_judgement_s_ids_are_still_the_plan_s() {
    for release in releases() {
        let inputs = "--issue given/issue.md --base main";

        let plan = release.result(&format!("conform plan {inputs}"));
        let verdict =
            release.result(&format!("conform verdict {inputs} --judgement old/judgement.json"));

        let judged = column(&release.json("old/judgement.json")["items"], "id");
        assert_eq!((column(&plan["items"], "id"), &verdict["verdict"]), (judged, &json!("PASS")));
    }
}

#[test]
fn an_issue_s_baseline_and_verdict_read_as_they_did() {
    for release in releases() {
        let check = "issue check --baseline old/baseline.json --issue given/issue.json
            --verdict old/verdict.md --format json";

        let today = release.run(check).succeeded().json();

        for (field, value) in
            release.json("old/verdict-as-read.json")["result"].as_object().unwrap()
        {
            assert_eq!(today["result"][field], *value, "{field}");
        }
    }
}

#[test]
fn a_validation_file_keeps_its_verdicts_and_still_guards_their_evidence() {
    let releases = releases();
    // The first release also has a file from before there were anchors.
    let files = releases.iter().flat_map(|it| [(it, "assessment"), (it, "assessment-1")]);
    for (release, version) in files.filter(|(it, version)| it.folder.join(version).exists()) {
        release.lay(version, ".seezo");
        let codes = release.run("assess summary --format json").codes();
        assert_eq!(codes, ["risk-failed"], "{version}");
        let summary = || release.run("assess summary --format json").json()["result"].take();
        let source = release.repo.read("src/cart.js");

        let untouched = summary();
        release.repo.write("src/cart.js", source.replace(" * item.count", ""));
        let edited = summary();
        release.repo.write("src/cart.js", source);

        let counts = ["pass", "fail", "total"].map(|verdict| &untouched["counts"][verdict]);
        assert_eq!(counts, [1, 1, 2], "{version}: {untouched}");
        assert_eq!([untouched, edited].map(|it| it["stale"].as_array().unwrap().len()), [0, 1]);
    }
}
