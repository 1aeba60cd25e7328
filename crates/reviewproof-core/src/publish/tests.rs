//! The procedure against scripted replies. Whole forges are in the Node package's tests.

use serde_json::{Value, json};

use super::*;
use crate::findings::Level;
use crate::git::fake::{FakeRepo, HEAD};
use crate::limits;

const API: &str = "https://forge.test/api";
const THREADS: &str = "POST /graphql";
const FINDINGS: &str = r#"[
    {"path": "a.js", "quote": "query(name)", "evidence": "It is not escaped."},
    {"path": "a.js", "quote": "log()", "evidence": "This is noise."}
]"#;

/// A run against a forge on which everything succeeds, but for `exceptions`.
struct Scene<'a> {
    request: PublishNextRequest,
    file: &'a str,
    findings: &'a str,
    /// The end of a request's line, and the reply to the first such request that has none yet. Null is the usual reply.
    exceptions: Vec<(&'a str, Value)>,
    /// The inline comments that it has taken.
    comments: Vec<Value>,
}

struct Ran {
    sent: Vec<HttpRequest>,
    /// A line for each request that is no plain read, and then for each diagnostic.
    transcript: String,
    calls: usize,
    report: Report<PublishNext>,
}

fn reply(status: u16, body: Value) -> Value {
    json!({"status": status, "body": body.to_string()})
}

fn own(id: u64, body: &Value) -> Value {
    let note = json!({"id": id, "node_id": "node", "user": {"login": "Bot"}, "path": "a.js", "body": body});
    json!([note])
}

fn line(request: &HttpRequest) -> String {
    let path = request.url.replace(API, "").replace("/repos/a/b", "");
    let path = path.replace("/projects/a%2Fb/merge_requests/1", "/merge");
    format!("{} {}", request.method, path.split('?').next().unwrap())
}

impl<'a> Scene<'a> {
    fn on(forge: Forge, exceptions: &[(&'a str, Value)]) -> Self {
        Self {
            request: PublishNextRequest::new(
                crate::findings::tests::request(),
                forge,
                API,
                "a/b",
                NonZeroU64::MIN,
            ),
            file: "+query(name)\n+log()\n",
            findings: FINDINGS,
            exceptions: exceptions.to_vec(),
            comments: Vec::new(),
        }
    }

    fn next(&self, replies: &str) -> Report<PublishNext> {
        let mut request = self.request.clone();
        (request.check.findings, request.replies) =
            (Input::bytes(self.findings), Some(Input::bytes(replies)));
        next(&request, &FakeRepo::new(&[("a.js", self.file)]).host())
            .unwrap_or_else(crate::Error::into_report)
    }

    fn answer(&mut self, request: &HttpRequest) -> Value {
        let line = &*line(request);
        let exception = self.exceptions.iter().position(|(it, _)| *it == line);
        if let Some(reply) =
            exception.map(|index| self.exceptions.remove(index).1).filter(|it| !it.is_null())
        {
            return reply;
        }
        let sent: Value = serde_json::from_str(request.body.as_deref().unwrap_or("{}")).unwrap();
        let inline = sent["comments"].as_array().into_iter().flatten();
        for comment in inline.chain(sent.get("position").map(|_| &sent)) {
            self.comments.push(own(100 + self.comments.len() as u64, &comment["body"])[0].take());
        }
        let discussion = |note: &Value| json!({"id": note["id"].to_string(), "notes": [note]});
        let threads = json!({"pageInfo": {"hasNextPage": false}, "nodes": []});
        let refs = json!({"base_sha": HEAD, "start_sha": HEAD, "head_sha": HEAD});
        let body = match line {
            "GET /pulls/1" => json!({"head": {"sha": HEAD}}),
            "GET /merge" => json!({"sha": HEAD, "diff_refs": refs}),
            "GET /user" => json!({"login": "bot"}),
            "GET /pulls/1/comments" => json!(self.comments),
            "GET /merge/discussions" => self.comments.iter().map(discussion).collect(),
            "GET /merge/approvals" => json!({"approved_by": []}),
            THREADS => json!({"data": {"repository": {"pullRequest": {"reviewThreads": threads}}}}),
            _ if line.starts_with("GET") => json!([]),
            _ => json!({"id": 1}),
        };
        reply(200, body)
    }

    fn run(mut self) -> Ran {
        let (mut sent, mut replies, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let mut calls = 0;
        let report = loop {
            calls += 1;
            let report = self.next(&json!(replies).to_string());
            let Some(PublishNext::Requests(due)) = report.result else { break report };
            for request in due {
                let mut reply = self.answer(&request);
                let (status, wait) = (reply["status"].clone(), request.wait_ms);
                if (request.method != "GET" && line(&request) != THREADS)
                    || status != 200
                    || wait > 0
                {
                    let wait = if wait > 0 { format!(" after {wait} ms") } else { String::new() };
                    lines.push(format!("{}{wait}: {status}", line(&request)));
                }
                reply["step"] = request.step.clone().into();
                replies.push(reply);
                sent.push(request);
                if status != 200 {
                    break;
                }
            }
        };
        lines.extend(report.diagnostics.iter().map(|it| format!("{} {}", it.severity, it.code)));
        Ran { sent, transcript: lines.join("\n"), calls, report }
    }
}

impl Ran {
    /// The body of the last request with this line.
    fn body(&self, wanted: &str) -> Value {
        let request = self.sent.iter().rfind(|it| line(it) == wanted).unwrap();
        serde_json::from_str(request.body.as_ref().unwrap()).unwrap()
    }

    fn outcome(&self) -> &Publication {
        match &self.report.result {
            Some(PublishNext::Outcome(outcome)) => outcome,
            _ => panic!("{}", self.transcript),
        }
    }
}

/// The first inline comment that a clean run posts.
fn first_comment() -> Value {
    Scene::on(Forge::Github, &[]).run().body("POST /pulls/1/reviews")["comments"][0]["body"].take()
}

#[test]
fn a_read_is_retried_a_bounded_number_of_times() {
    let failures = vec![("GET /user", json!({"status": null, "body": "reset"})); 9];
    insta::assert_snapshot!(Scene::on(Forge::Gitea, &failures).run().transcript, @r"
    GET /user: null
    GET /user after 250 ms: null
    GET /user after 750 ms: null
    GET /user after 2250 ms: null
    GET /user after 6750 ms: null
    error forge-failed
    ");
}

#[test]
fn a_write_that_may_have_been_done_is_not_repeated_and_its_findings_are_in_the_summary() {
    let outcomes = [Value::Null, reply(500, json!({}))].map(|it| ("POST /merge/discussions", it));
    let ran = Scene::on(Forge::Gitlab, &outcomes).run();

    insta::assert_snapshot!(ran.transcript, @r"
    POST /merge/discussions: 200
    POST /merge/discussions: 500
    POST /merge/notes: 200
    error forge-failed
    ");
    let summary = ran.body("POST /merge/notes");
    let shown = summary["body"].as_str().unwrap().lines().filter(|it| !it.starts_with("<!--"));
    insta::assert_snapshot!(Vec::from_iter(shown).join("\n").trim(), @r"
    ## Nothing blocks

    Reviewed at bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb: 2 open findings. Since the last push: 2 new.

    ### Other findings

    -   `a.js:1` · (warning) · `rc7e14dd8ed` · **new**

        It is not escaped.

    ### More findings, by rule and file

    -   (warning) in `a.js`: 1 finding, at line 2

        Line 2 · `r1a9b9cf98b` · **new**: This is noise.

    <sub>Someone who may write to the repository dismisses a finding by resolving its thread, or with the comment `reviewproof dismiss ID`.</sub>
    ");
}

#[test]
fn a_success_that_is_not_the_forge_s_own_posts_nothing() {
    for body in ["<html>Sign in</html>", "", "{}", "[]", r#"{"id": 1"#] {
        let page = json!({"status": 200, "body": body});
        let ran = Scene::on(Forge::Gitlab, &[("POST /merge/discussions", page.clone())]).run();

        let summary = ran.body("POST /merge/notes")["body"].to_string();
        assert!(summary.contains("words=It is not escaped"), "{summary}");
        assert!(!summary.contains("words=This is noise"), "{summary}");
        assert!(ran.transcript.ends_with("error forge-failed"), "{}", ran.transcript);
        for line in ["POST /pulls/1/reviews", "POST /issues/1/comments"] {
            let ran = Scene::on(Forge::Github, &[(line, page.clone())]).run();
            assert!(ran.transcript.ends_with("error forge-failed"), "{}", ran.transcript);
        }
    }
}

#[test]
fn a_rate_limit_is_waited_for_within_bounds() {
    let limited = |seconds: usize| {
        let reply = json!({"status": 429, "headers": {"retry-after": seconds.to_string()}});
        ("POST /pulls/1/reviews", reply)
    };
    insta::assert_snapshot!(Scene::on(Forge::Github, &[limited(7), limited(301)]).run().transcript, @r"
    POST /pulls/1/reviews: 429
    POST /pulls/1/reviews after 7000 ms: 429
    error rate-limited
    ");
    let endless = Scene::on(Forge::Github, &vec![limited(1); 9]).run().transcript;
    assert_eq!(endless.matches("429").count(), limits::REQUEST_TRIES);
    assert!(endless.ends_with("error rate-limited"));
}

#[test]
fn a_refused_review_goes_in_a_body_unless_the_head_has_moved() {
    let refused = ("POST /pulls/1/reviews", reply(422, json!({"message": "Not in the diff"})));
    let ran = Scene::on(Forge::Github, std::slice::from_ref(&refused)).run();
    insta::assert_snapshot!(ran.transcript, @r"
    POST /pulls/1/reviews: 422
    POST /pulls/1/reviews: 200
    POST /issues/1/comments: 200
    warning position-refused
    ");
    assert_eq!((ran.outcome().posting.comments, ran.outcome().posting.comments_refused), (0, 2));

    let at = |head: &str| ("GET /pulls/1", reply(200, json!({"head": {"sha": head}})));
    let pushed = [at(HEAD), refused.clone(), refused, at(&"c".repeat(40))];
    insta::assert_snapshot!(Scene::on(Forge::Github, &pushed).run().transcript, @r"
    POST /pulls/1/reviews: 422
    POST /pulls/1/reviews: 422
    error head-moved
    ");
}

#[test]
fn with_no_right_to_write_there_are_annotations_and_the_gate_still_holds() {
    let mut scene = Scene::on(Forge::Github, &[("POST /pulls/1/reviews", reply(403, json!({})))]);
    scene.request.check.fail_on = Some(Level::Warning);
    let ran = scene.run();

    insta::assert_snapshot!(ran.transcript, @r"
    POST /pulls/1/reviews: 403
    error severity-reached
    warning no-write-access
    ");
    insta::assert_snapshot!(ran.outcome().check.annotations.as_ref().unwrap(), @r"
    ::warning file=a.js,line=1,endLine=1::It is not escaped.
    ::warning file=a.js,line=2,endLine=2::This is noise.
    ");
}

#[test]
fn what_cannot_be_read_is_never_taken_for_no_comments() {
    for (forge, line, reply, code) in [
        (Forge::Github, "GET /pulls/1/comments", reply(404, json!([])), "forge-refused"),
        (Forge::Github, "GET /pulls/1/comments", reply(200, json!({})), "forge-failed"),
        (Forge::Github, "GET /pulls/1/reviews", reply(200, json!([{}])), "forge-failed"),
        (Forge::Gitea, "GET /user", reply(403, json!({})), "forge-refused"),
        (Forge::Gitea, "GET /user", reply(200, json!({})), "forge-failed"),
        (Forge::Gitlab, "GET /merge", reply(200, json!({"sha": HEAD})), "forge-failed"),
    ] {
        let ran = Scene::on(forge, &[(line, reply)]).run();
        assert!(ran.transcript.ends_with(code) && !ran.transcript.contains("POST"), "{line}");
    }
}

#[test]
fn a_list_that_never_ends_is_refused() {
    let page = |id| ("GET /pulls/1/comments", reply(200, json!([{"id": id}])));
    let pages = Vec::from_iter((0..=limits::FORGE_PAGES).map(page));
    assert_eq!(Scene::on(Forge::Github, &pages).run().transcript, "error limit-exceeded");
}

#[test]
fn a_system_note_in_the_account_s_name_silences_nothing() {
    let posted = |system: bool| {
        let mut notes = own(1, &first_comment());
        notes[0]["system"] = system.into();
        let list = reply(200, json!([{"id": "d", "notes": notes}]));
        Scene::on(Forge::Gitlab, &[("GET /merge/discussions", list)])
            .run()
            .outcome()
            .posting
            .comments
    };
    assert_eq!([false, true].map(posted), [1, 2]);
}

#[test]
fn gitea_s_draft_is_deleted_only_if_no_person_wrote_it() {
    let with_draft = |comment: Value| {
        let draft = json!([{"id": 5, "user": {"login": "bot"}, "state": "PENDING", "body": ""}]);
        let exceptions = [
            ("GET /pulls/1/reviews", reply(200, draft)),
            ("GET /pulls/1/reviews/5/comments", reply(200, own(6, &comment))),
        ];
        Scene::on(Forge::Gitea, &exceptions).run()
    };
    let ran = with_draft(first_comment());
    insta::assert_snapshot!(ran.transcript, @r"
    DELETE /pulls/1/reviews/5: 200
    POST /pulls/1/reviews: 200
    POST /issues/1/comments: 200
    ");
    assert_eq!(ran.outcome().posting.comments, 2);
    insta::assert_snapshot!(with_draft("Not ready.".into()).transcript, @r"
    POST /issues/1/comments: 200
    warning draft-review
    ");
}

#[test]
fn a_refused_event_or_thread_is_only_a_warning() {
    let older = first_comment().as_str().unwrap().replace(HEAD, &"c".repeat(40));
    let exceptions = [
        ("GET /pulls/1/comments", reply(200, own(1, &older.into()))),
        ("POST /pulls/1/reviews", reply(422, json!({}))),
        (THREADS, reply(200, json!({"errors": [{"message": "Not accessible"}]}))),
    ];
    let mut scene = Scene::on(Forge::Github, &exceptions);
    (scene.file, scene.findings) = ("+bound(name)\n+log()\n", "[]");
    scene.request.check.review_event = Some("APPROVE".parse().unwrap());

    insta::assert_snapshot!(scene.run().transcript, @r"
    POST /pulls/1/reviews: 422
    POST /issues/1/comments: 200
    warning event-not-posted
    warning threads-left-open
    ");
}

#[test]
fn many_comments_take_no_more_calls_than_two() {
    let file = String::from_iter((0..100).map(|it| format!("+row_{it}();\n")));
    let finding = |it| json!({"path": "a.js", "quote": format!("row_{it}();"), "evidence": "No."});
    let findings = Value::from_iter((0..100).map(finding)).to_string();

    let mut scene = Scene { file: &file, findings: &findings, ..Scene::on(Forge::Gitlab, &[]) };
    scene.request.check.max_comments = Some(100);

    let many = scene.run();

    assert_eq!(many.outcome().posting.comments, 100);
    assert_eq!(many.calls, Scene::on(Forge::Gitlab, &[]).run().calls);
}

#[test]
fn ten_times_the_pages_take_only_a_few_more_calls() {
    let calls = |pages: u64| {
        let page = |id| ("GET /pulls/1/comments", reply(200, json!([{"id": id}])));
        Scene { findings: "[]", ..Scene::on(Forge::Github, &Vec::from_iter((0..pages).map(page))) }
            .run()
            .calls
    };
    assert_eq!(calls(40), calls(4) + 3);
}

#[test]
fn a_dismissal_needs_the_forge_s_word_and_a_verdict_that_cannot_be_taken_back_is_told() {
    let said = json!({"id": 2, "in_reply_to_id": 1, "user": {"login": "kim"}, "body": "reviewproof dismiss"});
    let body = format!("<!-- reviewproof:event:APPROVE:{HEAD} -->");
    let exceptions = [
        ("GET /pulls/1/comments", reply(200, json!([own(1, &first_comment())[0], said]))),
        (
            "GET /pulls/1/reviews",
            reply(200, json!([{"id": 3, "user": {"login": "bot"}, "body": body}])),
        ),
        ("GET /collaborators/kim/permission", reply(403, json!({}))),
        ("PUT /pulls/1/reviews/3/dismissals", reply(403, json!({"message": "Restricted"}))),
    ];
    let mut scene = Scene { findings: "[]", ..Scene::on(Forge::Github, &exceptions) };
    scene.request.check.fail_on = Some(Level::Warning);
    let ran = scene.run();

    insta::assert_snapshot!(ran.transcript, @r"
    GET /collaborators/kim/permission: 403
    PUT /pulls/1/reviews/3/dismissals: 403
    POST /issues/1/comments: 200
    error blocker-forgotten
    warning right-unknown
    warning verdict-left
    ");
    let summary = ran.body("POST /issues/1/comments")["body"].to_string();
    assert!(
        summary.contains("approval is no longer true") && summary.contains("Restricted"),
        "{summary}"
    );
}

#[test]
fn replies_to_other_requests_are_refused() {
    let mut scene = Scene::on(Forge::Github, &[]);
    let mut replies = Vec::new();
    for request in Scene::on(Forge::Github, &[]).run().sent {
        replies.push(scene.answer(&request));
        replies.last_mut().unwrap()["step"] = request.step.into();
    }
    let (whole, twice) =
        (json!(replies).to_string(), json!([&replies[..]; 2].concat()).to_string());
    assert!(scene.next(&whole).ok);

    let reworded = FINDINGS.replace("noise", "loud");
    for (findings, replies) in [(&*reworded, &*whole), (FINDINGS, &twice), (FINDINGS, "[{}]")] {
        let report = Scene { findings, ..Scene::on(Forge::Github, &[]) }.next(replies);
        assert_eq!((report.ok, report.diagnostics[0].input), (false, Some("replies")));
    }
}
