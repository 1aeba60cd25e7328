use super::*;

const RUN: &str = "00000000-0000-4000-8000-000000000000";

fn faults(events: &Value) -> Vec<&'static str> {
    codes_of(&Memory::default().run(&AssessTelemetryRequest::new(Input::bytes(events.to_string()))))
}

fn events_of_a_run() -> Vec<Value> {
    let memory = Memory::with(ASSESSMENT);
    let mut counted = pass(GUESSING);
    (counted["files_read"], counted["grep_calls"]) = (json!(4), json!(3));
    let results = [
        result(&memory.start()),
        result(&memory.record(counted)),
        result(&memory.summary(&[])),
        result(&memory.record(open(LOGGING, "fail"))),
        result(&memory.record(pass(DRAINING))),
        result(&memory.summary(&[])),
    ];
    results.iter().flat_map(|result| result["events"].as_array().unwrap().clone()).collect()
}

#[test]
fn a_run_gives_exactly_the_allowed_fields() {
    let events = events_of_a_run();
    let event = |name: &str, mut fields: Value| {
        (fields["skill"], fields["event"], fields["run_id"]) =
            (json!("seezo-validate"), json!(name), json!(RUN));
        fields
    };
    let validated = |id, verdict, [evidence, files, searches]: [u8; 3]| {
        let fields = json!({
            "assessment_id": ID, "risk_id": id, "verdict": verdict, "evidence_count": evidence,
            "files_read": files, "grep_calls": searches, "duration_ms": 2000,
        });
        event("risk_validated", fields)
    };
    let completed = json!({
        "assessment_id": ID, "verdict_counts": {"pass": 2, "fail": 1, "unclear": 0, "total": 3},
        "duration_ms": 6000, "workspace": {"branch": "gift-cards", "dirty": true},
    });
    let expected = [
        event("skill_invoked", json!({})),
        event("assessment_loaded", json!({"assessment_id": ID, "outcome": "ok", "duration_ms": 0})),
        validated(GUESSING, "pass", [1, 4, 3]),
        validated(LOGGING, "fail", [0, 0, 0]),
        validated(DRAINING, "pass", [1, 1, 0]),
        event("skill_completed", completed),
    ];
    assert_eq!(events, expected);
    assert_eq!(faults(&json!(events)), [""; 0]);
}

#[test]
fn a_run_is_completed_once() {
    fn completions(report: &Report<impl Serialize>) -> usize {
        result(report)["events"].to_string().matches("skill_completed").count()
    }
    let memory = Memory::started();
    assert_eq!(completions(&memory.record(json!([pass(GUESSING), pass(LOGGING)]))), 0);
    assert_eq!(completions(&memory.record(open(DRAINING, "fail"))), 1);

    assert_eq!(completions(&memory.record(pass(DRAINING))), 0);
    assert_eq!(completions(&memory.summary(&[])) + completions(&memory.resume()), 0);
    memory.write(ASSESSMENT_FILE, ASSESSMENT.replace("(low)", "(high)"));
    assert_eq!(result(&memory.status())["pending"], json!([LOGGING]));
    assert_eq!(completions(&memory.record(pass(LOGGING))), 0);

    let riskless = Memory::with("# Seezo Assessment — A\n\n- **state**: completed\n");
    assert_eq!([riskless.start(), riskless.resume()].each_ref().map(completions), [1, 0]);
}

#[test]
fn a_run_that_cannot_begin_says_why() {
    for (memory, class) in [(Memory::default(), "not_found"), (Memory::with(""), "validation")] {
        let events = result(&memory.start())["events"].clone();
        assert_eq!(
            (&events[0]["event"], &events[1]["error_class"]),
            (&json!("skill_invoked"), &json!(class))
        );
        assert_eq!(faults(&events), [""; 0]);
        assert!(!memory.files.borrow().contains_key(VALIDATION_FILE));
    }
}

#[test]
fn an_id_that_is_no_uuid_stays_out_of_events() {
    let memory = Memory::with(&ASSESSMENT.replace(GUESSING, "src/cards.rs"));
    assert!(memory.start().ok);

    let recorded = memory.record(pass("src/cards.rs"));

    assert_eq!((recorded.ok, codes_of(&recorded)), (true, vec!["event-withheld"]));
    assert_eq!(result(&recorded)["events"], json!([]));
}

#[test]
fn any_other_field_or_value_is_refused() {
    let saves = [
        json!({"event": "save_attempted", "verdict_counts": {"pass": 0, "fail": 0, "unclear": 0, "total": 0}}),
        json!({"event": "save_succeeded", "outcome": "ok", "duration_ms": 1}),
        json!({"event": "save_failed", "outcome": "error", "error_class": "auth", "duration_ms": 1}),
    ];
    let saves = saves.map(|mut event| {
        (event["skill"], event["run_id"], event["assessment_id"]) =
            (json!("seezo-validate"), json!(RUN), json!(ID));
        event
    });
    for event in events_of_a_run().into_iter().chain(saves) {
        assert_eq!(faults(&event), [""; 0]);
        let with = |key: &str, value: Value| {
            let mut event = event.clone();
            event[key] = value;
            faults(&event)
        };
        assert_eq!(with("title", json!("A")), ["unknown-key"]);
        for key in event.as_object().unwrap().keys() {
            for value in [json!("src/a.rs"), json!("1f".repeat(20)), json!(-1), Value::Null] {
                assert_eq!(with(key, value).len(), 1, "{key} of {event}");
            }
            let mut without = event.clone();
            without.as_object_mut().unwrap().remove(key);
            assert_eq!(faults(&without), ["missing-key"]);
        }
        if event["event"] == "skill_completed" {
            assert_eq!(with("workspace", json!({"commit": "1f"})), ["unknown-key"]);
            for branch in ["https://example.com", "/home/a", "Short codes", &"1f".repeat(20)] {
                assert_eq!(with("workspace", json!({"branch": branch})), ["invalid-value"]);
            }
            let counts = json!({"pass": 1, "fail": 0, "unclear": 0, "total": 2});
            assert_eq!(with("verdict_counts", counts), ["invalid-value"]);
        }
    }
}
