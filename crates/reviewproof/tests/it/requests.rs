//! Requests in JSON, as Node, C and `reviewproof call` give them.

use reviewproof::Repository;

fn faults(operation: &str, request: &str) -> String {
    let error = Repository::open(".").unwrap().call(operation, request.as_bytes()).unwrap_err();
    let line = |it: &reviewproof::Diagnostic| format!("{} {}\n", it.code, it.message);
    error.into_report::<()>().diagnostics.iter().map(line).collect()
}

#[test]
fn a_wrong_request_gets_all_its_faults_with_the_first_as_the_cause() {
    let request = r#"{"chek": 1, "check": {"base": 7, "fail_on": "all", "posted": [{}, 2]}, "pull": 0,
        "forge": "gitea", "repository": "a/b"}"#;
    insta::assert_snapshot!(faults("publish-next", request), @r#"
    invalid-argument the field `check.base` is wrong: invalid type: integer `7`, expected a string
    invalid-argument the field `check.fail_on` is wrong: unknown variant `all`, expected one of `none`, `suggestion`, `warning`, `critical`
    invalid-argument the field `check.posted` is wrong: a document is well-formed text, `{"path": …}`, `{"base64": …}`, an object or a list
    missing-argument the field `check.findings` is missing
    invalid-argument the field `pull` is wrong: invalid value: integer `0`, expected a nonzero u64
    missing-argument the field `api_url` is missing
    unknown-argument the field `chek` is unknown
    "#);
}

#[test]
fn a_fault_of_the_json_itself_is_the_cause() {
    insta::assert_snapshot!(faults("diff", r#"{"range": "a", "range": "b", "more": 1}"#), @r"
    unknown-argument the field `more` is unknown
    invalid-argument the request for `diff` is wrong: duplicate field `range` at line 1 column 22
    ");
    insta::assert_snapshot!(faults("diff", r#"{"range": "#), @"invalid-argument the request for `diff` is wrong: EOF while parsing a value at line 1 column 10");
}
