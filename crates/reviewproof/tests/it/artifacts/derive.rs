//! `derive`: what it reads, what it refuses and what it saves.

use serde_json::{Value, json};

use super::cases::check;
use super::review::{EVIDENCE, Review, SUMMARY};

const THREADS: &str = "derive prior-threads --threads {at}-threads.json";

/// The items of the pages that `--paginate` joined.
fn pages(joined: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(joined).into_iter().map(Result::unwrap).collect()
}

fn fetched() -> (Review, Vec<Value>) {
    let review = Review::new();
    review.fetch_pull_request();
    let pages = pages(&review.read("{at}-files.json"));
    (review, pages)
}

#[test]
fn every_saved_form_of_a_pull_request_gives_the_same_evidence() {
    let (review, pages) = fetched();
    let evidence = review.run(EVIDENCE).succeeded();
    let mut files: Vec<_> = pages.iter().map(|page| page[0].clone()).collect();
    files[0]["status"] = json!("changed");
    let rest = json!({
        "number": 7, "changed_files": 3, "head": {"sha": review.head},
        "base": {"sha": review.base, "repo": {"full_name": "example/shop"}},
    });
    for (kind, form) in [("files", json!(pages)), ("files", json!(files)), ("pr", rest)] {
        review.write(&format!("{{at}}-{kind}.json"), form.to_string());
        assert_eq!(review.run(EVIDENCE), evidence);
    }
    let digest = reviewproof::Digest::of(review.read("{at}.diff").as_bytes());
    assert_eq!(evidence.json()["provider_diff_sha256"], digest.to_string());
}

#[test]
fn what_github_returned_must_be_whole_and_agree_with_git() {
    let cases = r#"
        files/0/0/additions = 9
        ! provider-mismatch /0/0/additions

        files/0/0/additions = null
        files/1/0/deletions =
        ! wrong-type /0/0/additions
        ! missing-key /1/0/deletions

        pr/baseRefOid =
        ! incomplete-reply

        files/1/0/status = "copied"
        ! unsupported-file-status /1/0/status

        files/2 =
        ! incomplete-reply

        pr/headRefOid = "{last}"
        ! head-not-checked-out /headRefOid

        pr/message = "Not Found"
        ! provider-error /message
    "#;
    let (review, pages) = fetched();
    review.write("{at}-files.json", json!(pages).to_string());
    check(&review, EVIDENCE, cases);

    let diff = review.read("{at}.diff");
    let too_large = r#"{"message": "Sorry, the diff exceeded the maximum number of files (300)."}"#;
    for (diff, verdict, words) in [
        (too_large.to_owned(), "1 provider-error", "too large"),
        (String::new(), "1 provider-error", "too large"),
        (format!("From {}\n\n{diff}", review.head), "1 invalid-diff", "--patch"),
        (diff.replace("src/tax.js", "src/vat.js"), "1 provider-mismatch", "missing `src/tax.js`"),
        (
            diff.replace("+1 @@\n", "+1,2 @@\n+// old\n"),
            "1 provider-mismatch",
            "`additions` of `src/rate.js`",
        ),
    ] {
        review.write("{at}.diff", diff);
        assert_eq!(review.verdict(EVIDENCE), verdict);
        assert!(review.run(EVIDENCE).stderr.contains(words), "{words}");
    }
}

#[test]
fn a_list_that_is_cut_off_or_has_no_statuses_is_refused_with_that_cause() {
    let (review, _) = fetched();
    let file =
        |n| json!({"filename": format!("f{n}"), "status": "added", "additions": 1, "deletions": 0});
    review.write("{at}-files.json", Value::from_iter((0..3000).map(file)).to_string());
    review.write("{at}-pr.json", review.read("{at}-pr.json").replace(":3,", ":3001,"));

    assert_eq!(review.verdict(EVIDENCE), "1 incomplete-reply");
    assert!(review.run(EVIDENCE).stderr.contains("off at 3000"));

    review
        .write("{at}-files.json", r#"{"files": [{"path": "a", "additions": 1, "deletions": 0}]}"#);
    assert_eq!(review.verdict(EVIDENCE), "1 incomplete-reply");
}

#[test]
fn threads_are_classified_and_then_overridden() {
    let review = Review::new();
    review.gh("api graphql --paginate", "{at}-threads.json");
    let overrides = json!([
        {"thread_id": "PRRT_open", "classification": "conversation", "summary": "Asks for a name."},
        {"thread_id": "PRRT_done", "drop_reason": "Done."},
    ]);
    review.write("{at}-overrides.json", overrides.to_string());
    let classes = |flags| {
        let artifact = review.run(&format!("{THREADS} {flags}")).succeeded().json();
        let threads =
            ["threads", "dropped"].iter().flat_map(|list| artifact[list].as_array().unwrap());
        Value::from_iter(threads.map(|it| json!([it["classification"], it["model_context"]])))
    };

    assert_eq!(
        classes(""),
        json!([["actionable", "include"], ["resolved", "drop"], ["bot-boilerplate", "drop"]])
    );
    assert_eq!(
        classes("--overrides {at}-overrides.json"),
        json!([["conversation", "summarize"], ["bot-boilerplate", "drop"], ["resolved", null]])
    );
}

#[test]
fn a_reply_of_threads_must_be_whole_and_for_this_pull_request() {
    let cases = r#"
        threads/2 =
        ! incomplete-reply /1/data/repository/pullRequest/reviewThreads/pageInfo/hasNextPage

        threads/0 =
        ! incomplete-reply /1/data/repository/pullRequest/reviewThreads/totalCount

        threads/0/data/repository/pullRequest/reviewThreads/nodes/0/comments/totalCount = 101
        ! incomplete-reply /0/data/repository/pullRequest/reviewThreads/nodes/0/comments/nodes

        threads/1/errors = [{"message": "API rate limit exceeded"}]
        ! provider-error /1/errors/0/message

        --pr-number 8
        ! provider-mismatch /0/data/repository/pullRequest/number

        --head {last}
        ! head-mismatch /0/data/repository/pullRequest/headRefOid

        overrides/0 = {"thread_id": "PRRC_comment"}
        ! unknown-thread /0

        overrides/0 = {"thread_id": "PRRT_open", "drop_reason": "Long."}
        ! invalid-value /0
    "#;
    let review = Review::new();
    review.gh("api graphql --paginate", "pages.json");
    review.write("{at}-threads.json", json!(pages(&review.read("pages.json"))).to_string());
    review.write("{at}-overrides.json", "[]");
    check(&review, &format!("{THREADS} --overrides {{at}}-overrides.json"), cases);
}

#[test]
fn a_scope_needs_the_callers_judgement_and_something_to_review() {
    let review = Review::new();
    for (flags, verdict) in [
        ("--base main", "2 missing-argument"),
        ("--checked", "2 missing-argument"),
        ("--base main --checked --reason file-count", "2 invalid-argument"),
        ("--base topic --checked", "2 invalid-argument"),
        ("--base main --checked --last-reviewed {head}", "2 invalid-argument"),
        ("--base main --checked --evidence x.json", "2 invalid-argument"),
    ] {
        let command = format!("derive scope --surface branch-review --write {flags}");
        assert_eq!(review.verdict(&command), verdict, "{flags}");
    }
    assert!(!review.repo.path().join(".ephemeral").exists());
}

#[test]
fn write_saves_what_is_printed_and_what_it_links() {
    let review = Review::of_branch("");
    review.write_findings();
    let at = |path| review.repo.path().join(review.fill(path));
    std::fs::rename(at("{at}-findings.json"), at("src/found.json")).unwrap();
    let derive = "-C src derive summary --findings found.json";
    let printed = review.run(derive).succeeded();
    assert_eq!(review.run(derive), printed);
    assert_eq!(review.verdict(SUMMARY), "1 artifact-missing");

    let killed_draft = ".ephemeral/.0123456789abcdef.tmp";
    review.write(killed_draft, "{");
    let saved = review.run(&format!("{derive} --write")).succeeded();

    assert!(!at(killed_draft).exists());
    assert_eq!(saved.text(), review.fill("{at}-approval-summary.json\n"));
    assert_eq!(review.read("{at}-approval-summary.json"), printed.text());
    assert_eq!(review.read("{at}-findings.json"), review.read("src/found.json"));
    assert_eq!(review.verdict(SUMMARY), "0");
}

#[test]
fn nothing_is_derived_from_what_its_check_would_refuse() {
    let review = Review::of_pull_request("");
    review.write_findings();
    assert_eq!(review.verdict("derive summary"), "1 surface-mismatch");

    review.write("{at}-review-body.md", "One nit.");
    review.write("fenced.md", format!("```json\n{}```\n", review.read("{at}-findings.json")));
    assert_eq!(
        review.verdict("derive payload --event COMMENT --findings fenced.md"),
        "1 json-in-fence"
    );
}
