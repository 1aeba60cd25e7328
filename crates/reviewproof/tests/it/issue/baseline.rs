use reviewproof_testkit::{git_command, run};

use super::*;

fn steps(baseline: &Value) -> Vec<&str> {
    baseline["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|command| command["step"].as_str().unwrap())
        .collect()
}

#[test]
fn offline_the_last_fetched_ref_is_pinned_and_each_skipped_check_is_named() {
    let shop = Scratch::sample();
    let offline = result(call(&shop, "baseline", json!({"reference": "#7"})));
    assert_eq!(offline["commit"], shop.git(&["rev-parse", "origin/main"]));
    assert_eq!(steps(&offline), ["repo-view", "fetch", "timeline", "read-issue"]);
    assert_eq!(
        (offline["limitations"].as_array().unwrap().len(), &offline["pulls"]),
        (2, &Value::Null)
    );

    let online =
        result(pin(&shop, json!({"reference": "https://github.com/Example/Shop/issues/7"})));
    assert_eq!((&online["limitations"], &online["pulls"]), (&json!([]), &json!([])));
    assert_eq!(steps(&online), ["read-issue"]);
}

#[test]
fn the_default_branch_is_githubs_then_the_callers_then_the_local_one() {
    let shop = Scratch::sample();
    shop.git(&["update-ref", "refs/remotes/origin/next", "topic"]);
    let branch = |changes| result(pin(&shop, changes))["branch"].clone();
    assert_eq!(branch(json!({"default_branch": "next"})), "main");
    assert_eq!(branch(json!({"default_branch": "next", "repo_view": null})), "next");

    let failed = pin(&shop, json!({"repo_view": ""}));
    assert_eq!(
        (codes(&failed), &failed["result"]["branch"]),
        (vec!["lookup-failed"], &json!("main"))
    );
    shop.git(&["symbolic-ref", "--delete", "refs/remotes/origin/HEAD"]);
    assert_eq!(codes(&pin(&shop, json!({"repo_view": null}))), ["validation-blocked"]);
}

#[test]
fn a_target_never_falls_back_to_the_default_branch() {
    let shop = Scratch::sample();
    let unfetched = pin(&shop, json!({"target": "topic", "fetched": false}));
    assert_eq!(
        (codes(&unfetched), &unfetched["result"]["commit"]),
        (vec!["validation-blocked"], &Value::Null)
    );
    assert_eq!(steps(&unfetched["result"]), ["remote-heads", "fetch", "read-issue"]);

    shop.git(&["update-ref", "refs/remotes/origin/topic", "topic"]);
    let listed = |heads: &str| pin(&shop, json!({"target": "topic", "remote_heads": heads}));
    assert_eq!(
        result(listed("1\trefs/heads/topic\r\n"))["commit"],
        shop.git(&["rev-parse", "topic"])
    );
    for heads in ["", "1\trefs/heads/x/refs/heads/topic\n"] {
        assert_eq!(codes(&listed(heads)), ["validation-blocked"]);
    }
}

#[test]
fn a_target_is_refused_where_git_refuses_it_and_where_a_shell_could_misread_it() {
    let shop = Scratch::sample();
    let is_refused =
        |name: &str| codes(&pin(&shop, json!({"target": name}))) == ["invalid-target-branch"];
    for name in [
        "a/b", "a@b+c", "a..b", "a.lock", "a.lock/b", "a/.b", "a//b", "a/", "a.", "a./b", "HEAD",
        "1-",
    ] {
        let git = run(git_command(shop.path()).args(["check-ref-format", "--branch", name]), b"");
        assert_eq!(is_refused(name), git.status != 0, "{name}");
    }
    assert!(["", "-x", "_a", "a;b", "a$b", "é"].into_iter().all(is_refused));
}

#[test]
fn another_repositorys_code_is_never_cited() {
    let shop = Scratch::sample();
    assert_eq!(codes(&pin(&shop, json!({"reference": "other/shop#7"}))), ["wrong-repository"]);
    assert_eq!(codes(&pin(&shop, json!({"reference": "seven"}))), ["invalid-argument"]);

    let baseline = pin(&shop, json!({}));
    shop.git(&["remote", "set-url", "origin", "https://me:hunter2@github.com/other/shop"]);
    let report = decide(&shop, &baseline, &issue(), json!({}));
    assert_eq!(
        (codes(&report), &report["outcome"]),
        (vec!["wrong-repository"], &json!("unchecked"))
    );
    assert!(!report.to_string().contains("hunter2"));
}

#[test]
fn a_pull_request_is_a_fix_only_when_it_is_merged_and_in_the_baseline() {
    let shop = Scratch::sample();
    let [undone, redone] = ["a", "b"].map(|name| shop.commit(&[(name, "x")]));
    for commit in [&undone, &redone, "HEAD"] {
        shop.git(&["revert", "--no-edit", commit]);
    }
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let later = shop.commit(&[("c", "x")]);

    let merged = |number| mention("shop", number, "closed", true);
    let first_page =
        json!([{"event": "labeled"}, merged(1), merged(2), merged(3), merged(4), merged(1)]);
    let an_issue = json!({"event": "cross-referenced", "source": {"issue": {"number": 9}}});
    let second_page = json!([
        mention("fork", 2, "closed", true),
        mention("shop", 5, "open", false),
        mention("shop", 6, "closed", false),
        an_issue
    ]);
    let pulls: String = [undone, redone, later]
        .iter()
        .zip(1..)
        .map(|(oid, number)| json!({"number": number, "mergeCommit": {"oid": oid}}).to_string())
        .collect();

    for timeline in [json!(format!("{first_page}{second_page}")), json!([first_page, second_page])]
    {
        let baseline = result(pin(&shop, json!({"timeline": timeline, "pulls": pulls})));
        let standings: Vec<_> =
            baseline["pulls"].as_array().unwrap().iter().map(|pull| &pull["standing"]).collect();
        assert_eq!(
            standings,
            ["reverted", "fix", "elsewhere", "unconfirmed", "elsewhere", "open", "closed"]
        );
        assert_eq!(steps(&baseline), ["read-pull", "read-issue"]);
    }
}

#[test]
fn a_failed_lookup_is_never_none() {
    let shop = Scratch::sample();
    for output in ["", "[{\"event\":", r#"[]{"message": "API rate limit exceeded"}"#, "HTTP 502"] {
        let baseline = pin(&shop, json!({"timeline": output}));
        assert_eq!(
            (codes(&baseline), &baseline["result"]["pulls"]),
            (vec!["lookup-failed"], &Value::Null)
        );
        let verdict = result(decide(&shop, &baseline, &issue(), json!({})));
        assert!(
            verdict["markdown"]
                .as_str()
                .unwrap()
                .contains("Concerns:\n- The lookup of linked pull requests failed")
        );
    }
}

#[test]
fn a_pull_request_that_is_linked_by_hand_is_a_limitation() {
    let shop = Scratch::sample();
    let count = |events: &[&str]| {
        let timeline = Vec::from_iter(events.iter().map(|event| json!({"event": event})));
        result(pin(&shop, json!({"timeline": timeline})))["limitations"].as_array().unwrap().len()
    };
    assert_eq!([count(&["connected"]), count(&["connected", "disconnected"])], [1, 0]);
}

#[test]
fn the_text_of_a_trace_is_capped_and_its_json_is_not() {
    let shop = Scratch::sample();
    shop.commit(&[("a.txt", &format!("{}\n", "needle ".repeat(100)).repeat(250))]);
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    shop.write(".ephemeral/baseline.json", pin(&shop, json!({})).to_string());
    let trace = "issue trace --baseline .ephemeral/baseline.json -e needle";

    let run = crate::reviewproof(&shop, trace).succeeded();

    assert_eq!(run.text().lines().filter(|line| line.len() < 320).count(), 201);
    assert!(run.text().contains("… and 50 more hits"));
    let report = crate::reviewproof(&shop, &format!("{trace} --format json")).json();
    assert_eq!(report["result"]["hits"].as_array().unwrap().len(), 250);
}
