use super::*;

#[test]
fn an_assessment_gives_its_risks_and_none_from_its_failures() {
    let status = result(&Memory::with(ASSESSMENT).status());

    assert_eq!(status["pending"], json!([GUESSING, LOGGING, DRAINING]));
    assert_eq!((&status["feature"], &status["run_id"]), (&json!("Gift cards"), &Value::Null));
    let expected = json!({
        "id": GUESSING, "kind": "risk", "title": "Short codes (redeem route)", "severity": "high",
        "category": "enumeration", "rationale": "A short code can be guessed.",
        "recommended_mitigation": null,
        "hints": ["`src/cards/generate.rs`", "rate limiting on the redeem route"],
    });
    assert_eq!(status["risks"][0], expected);
    assert_eq!(status["risks"][2]["kind"], "abuse_case");
}

#[test]
fn other_spellings_give_the_same_status() {
    let expected = Memory::with(ASSESSMENT).status();
    let changes = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" (", "\u{a0}("),
        ("# ", "#\u{a0}"),
        ("- **", "-\u{a0}**"),
        ("# Seezo", "\u{feff}# Seezo"),
        ("**: ", ":** "),
        ("**", ""),
        ("\n- ", "\n* "),
        ("\n- **", "\n**"),
        ("risk_id", "Risk ID"),
        (GUESSING, &format!("`{GUESSING}`")),
        ("completed", "Completed"),
        ("(high)\n", "(low)\n- **severity**: high\n"),
        ("## Risks\n\n### Short", "## Risks (2)\n\n### Urgent\n#### Short"),
        ("## Abuse cases\n\n### ", "### Abuse case: "),
        ("- **state**: open\n\n## Abuse", "#### Notes\nNone.\n## Abuse"),
        ("Status: failed", "```\nnever closed"),
    ];
    for (from, to) in changes {
        let changed = ASSESSMENT.replace(from, to);
        assert_ne!(changed, ASSESSMENT);
        assert_eq!(Memory::with(&changed).status(), expected, "{to:?}");
    }
}

#[test]
fn whatever_could_hide_a_risk_is_a_fault() {
    let changed = |from: &str, to: &str| ASSESSMENT.replacen(from, to, 1);
    let header = "# Seezo Assessment — A\n- **state**: completed\n";
    let cases = [
        (changed(&format!("- **risk_id**: {LOGGING}\n"), ""), "assessment-stale"),
        (changed(LOGGING, "{risk_id}"), "assessment-stale"),
        (changed(LOGGING, GUESSING), "assessment-stale"),
        (changed("abuse_case_id", "risk_id"), "assessment-stale"),
        (changed("completed", "evaluating"), "assessment-unfinished"),
        ("## Status: failed\n".into(), "assessment-unfinished"),
        (format!("{header}\n**Status:** timeout\n"), "assessment-unfinished"),
        ("# Seezo Assessment — A\n".into(), "assessment-unfinished"),
        (String::new(), "assessment-unfinished"),
        (
            changed("### Codes in logs — all levels (low)", "**Codes in logs**"),
            "assessment-malformed",
        ),
        (changed("### Codes", "```\n### Codes"), "assessment-malformed"),
        (changed(ID, "another"), "assessment-malformed"),
        (format!("{header}## Risks\n- Short codes (high)\n"), "assessment-malformed"),
        (format!("{header}## Risks\n|id|title|\n|-|-|\n|1|A|\n"), "assessment-malformed"),
        (format!("{header}- **risk_id**: 1\n"), "assessment-malformed"),
    ];
    for (text, code) in cases {
        let status = Memory::with(&text).status();
        assert_eq!(codes_of(&status), [code], "{text}");
        assert_eq!(result(&status), json!({"state": "unusable", "events": []}));
    }
    for rest in ["", "## Risks\n\n- None found.\n"] {
        assert!(Memory::with(&format!("{header}{rest}")).summary(&[]).ok);
    }
}

#[test]
fn the_named_assessment_comes_first_then_the_active_then_the_only_one() {
    let memory = Memory::default();
    let status = memory.status();
    assert_eq!(codes_of(&status), ["no-assessment"]);
    assert_eq!(result(&status)["options"], json!(["start_assessment", "give_assessment_id"]));

    memory.write(".seezo/a.md", "# Seezo Assessment — One\n- **state**: completed");
    memory.write(".seezo/old.validation.md", "");
    memory.write(".seezo/config.json", r#"{"project_id": "p", "other": 1}"#);
    assert_eq!(result(&memory.status())["assessment_id"], "a");

    memory.write(".seezo/b.md", "- **state**: completed");
    let status = memory.status();
    assert_eq!(codes_of(&status), ["several-assessments"]);
    let candidates =
        json!([{"assessment_id": "a", "feature": "One"}, {"assessment_id": "b", "feature": null}]);
    assert_eq!(result(&status)["candidates"], candidates);

    memory.write(".seezo/config.json", r#"{"project_id": "p", "active_assessment_id": "c"}"#);
    let status = memory.status();
    assert_eq!(codes_of(&status), ["assessment-not-local"]);
    let expected =
        json!({"state": "not_local", "assessment_id": "c", "project_id": "p", "events": []});
    assert_eq!(result(&status), expected);
    assert_eq!(result(&memory.status_of("b"))["assessment_id"], "b");

    memory.write(".seezo/config.json", "{");
    assert_eq!(codes_of(&memory.status()), ["invalid-json"]);
}

#[test]
fn an_id_cannot_name_another_file() {
    let memory = Memory::started();
    for id in ["../a", "a/b", r"a\b", "..", &format!("{ID}.validation")] {
        assert_eq!(codes_of(&memory.status_of(id)), ["invalid-argument"]);
        memory.write(".seezo/config.json", json!({"active_assessment_id": id}).to_string());
        assert_eq!(codes_of(&memory.status()), ["invalid-value"]);
    }
}

pub(super) fn fetch(
    memory: &Memory,
    details: &Value,
    requirements: &Value,
) -> Report<AssessmentStatus> {
    let [details, requirements] =
        [details, requirements].map(|it| Some(Input::bytes(it.to_string())));
    memory.run(&AssessStatusRequest { assessment_id: Some(ID.into()), details, requirements })
}

#[test]
fn a_risk_that_only_the_replies_have_is_added_and_pending() {
    let details = json!({"state": "completed"});
    let risks =
        json!([{"id": GUESSING, "title": "Renamed"}, {"id": "new", "title": "Anyone redeems"}]);
    let riskless = "# Seezo Assessment — A\n- **state**: completed\n## Partial failures\nOne.\n";
    let files = [
        (ASSESSMENT.to_owned(), json!(["new"])),
        (ASSESSMENT.replace('\n', "\r\n"), json!(["new"])),
        (riskless.to_owned(), json!([GUESSING, "new"])),
    ];
    for (file, pending) in files {
        let memory = Memory::with(&file);
        let known = result(&memory.start())["pending"].take();
        for id in known.as_array().unwrap() {
            assert!(memory.record(pass(id.as_str().unwrap())).ok);
        }
        assert!(memory.summary(&[]).ok);

        assert_eq!(codes_of(&fetch(&memory, &details, &risks)), ["risks-added"]);

        let (summary, grown) = (memory.summary(&[]), memory.text(ASSESSMENT_FILE));
        assert_eq!((summary.ok, &result(&summary)["pending"]), (false, &pending));
        let mut lines = grown.split_inclusive('\n');
        assert!(file.split_inclusive('\n').all(|old| lines.any(|line| line == old)), "{grown}");
        assert_eq!(codes_of(&fetch(&memory, &details, &risks)), ["replies-not-used"]);
    }
}

#[test]
fn the_replies_make_the_missing_file_and_replace_none() {
    let details = json!({"state": "completed", "feature": "Cards", "partial_failures": ["## Abuse cases\n### B"]});
    let risks = json!([
        {"id": GUESSING, "name": "Short (codes)", "ranking": "High", "description": "a\n## b", "validation_hints": ["`a.rs`"]},
        {"id": 7, "title": "Logs (all)"},
    ]);
    let as_tool_result =
        |reply: &Value| json!({"content": [{"type": "text", "text": reply.to_string()}]});
    for (details, risks) in [
        (details.clone(), risks.clone()),
        (as_tool_result(&details), as_tool_result(&json!({"requirements": risks, "total": 2}))),
    ] {
        let memory = Memory::default();
        memory.write(".seezo/config.json", r#"{"project_id": "p"}"#);
        let fetched = fetch(&memory, &details, &risks);

        assert_eq!(result(&fetched)["pending"], json!([GUESSING, "7"]));
        assert_eq!(memory.status(), fetched);
        let again = fetch(&memory, &details, &json!([]));
        assert_eq!((codes_of(&again), &again.result), (vec!["replies-not-used"], &fetched.result));
        insta::allow_duplicates! {
            insta::assert_snapshot!(memory.text(ASSESSMENT_FILE), @r"
            # Seezo Assessment — Cards

            - **assessment_id**: 5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24
            - **project_id**: p
            - **state**: completed

            ## Risks

            ### Short (codes) (High)
            - **risk_id**: e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916
            - **rationale**: a \#\# b
            - **validation hints**:
              - `a.rs`

            ### Logs (all) (unknown)
            - **risk_id**: 7

            ## Partial failures / errors

            ```text
            ## Abuse cases
            ### B
            ```
            ");
        }
    }
}

#[test]
fn faulty_replies_write_nothing() {
    let completed = json!({"state": "completed"});
    let cases: [(_, _, &[_]); 7] = [
        (completed.clone(), json!({"items": [], "result": "denied"}), &["wrong-type"]),
        (
            json!({"state": "failed"}),
            json!([{"title": "A"}]),
            &["assessment-unfinished", "assessment-stale"],
        ),
        (json!({"error": "denied"}), json!({"error": "denied"}), &["assessment-malformed"; 2]),
        (json!({"state": "completed", "id": "another"}), json!([]), &["assessment-malformed"]),
        (completed.clone(), json!({"items": [{"id": "a"}], "total": 2}), &["assessment-malformed"]),
        (completed.clone(), json!({"items": [], "has_more": true}), &["assessment-malformed"]),
        (completed, json!([{"id": "a"}, {"id": "a"}]), &["assessment-stale"]),
    ];
    for (details, requirements, codes) in cases {
        let memory = Memory::default();
        assert_eq!(codes_of(&fetch(&memory, &details, &requirements)), codes);
        assert!(memory.files.borrow().is_empty());
    }
}

#[test]
fn a_reply_that_is_an_error_is_not_an_empty_list() {
    let completed = json!({"state": "completed"});
    let content = |text: &str| json!([{"type": "text", "text": text}]);
    let failed = json!({"isError": true, "content": content("[]")});
    let cases = [
        (completed.clone(), failed.clone()),
        (completed.clone(), json!({"result": failed})),
        (completed.clone(), json!({"is_error": true, "structuredContent": {"items": []}})),
        (completed.clone(), json!({"content": content(r#"{"isError": true, "items": []}"#)})),
        (json!({"isError": true, "data": completed}), json!([])),
    ];
    for (details, requirements) in cases {
        let memory = Memory::default();
        assert_eq!(codes_of(&fetch(&memory, &details, &requirements)), ["assessment-malformed"]);
        assert!(memory.files.borrow().is_empty());
    }
    let empty = json!({"isError": false, "content": content("[]")});
    assert!(fetch(&Memory::default(), &completed, &empty).ok);
}

#[test]
fn a_risk_under_another_heading_is_never_passed_over() {
    let with =
        |rest| Memory::with(&format!("# Seezo Assessment — A\n- **state**: completed\n{rest}"));
    let cases = [
        ("## Identified risks\n### SQL injection (high)\nIt is joined.", "assessment-stale"),
        ("## Findings\n### SQL injection\n- **state**: open", "assessment-stale"),
        ("## Security Requirements\n### SQL injection\n- **id**: r1", "assessment-stale"),
        ("## Risks\n### A\n- **risk_id**: 1\n## Other risks\n### B", "assessment-stale"),
        ("## Risks\n### A\n- **risk_id**: 1\n#### B (low)", "assessment-stale"),
        ("## To mend\n### SQL injection", "assessment-stale"),
        ("## Summary\n### SQL injection (high)", "assessment-stale"),
        ("## SQL injection (high)", "assessment-stale"),
        ("## SQL injection\n- **state**: open", "assessment-stale"),
        ("## Findings\n- SQL injection", "assessment-malformed"),
        ("## To mend\n- SQL injection (high)", "assessment-malformed"),
        ("## To mend\n|Title|Severity|\n|-|-|\n|A|high|", "assessment-malformed"),
    ];
    for (rest, code) in cases {
        assert_eq!(codes_of(&with(rest).status()), [code], "{rest}");
        assert!(!with(rest).summary(&[]).ok);
    }
    let read = with("## Findings\n### A (high)\n- **risk_id**: 1\n- **state**: open").status();
    assert_eq!(result(&read)["pending"], json!(["1"]));
    assert!(with("## Scope\n### Included\n- Login\n## Findings\nNone.").summary(&[]).ok);
}

#[test]
fn no_risk_hides_in_the_block_of_another() {
    let with = |rest: &str| {
        let first =
            format!("- **state**: completed\n## Risks\n### A (high)\n- **risk_id**: {GUESSING}");
        Memory::with(&format!("{first}\n- **rationale**: a\n\n{}", rest.replace('①', LOGGING)))
            .status()
    };
    let hidden = [
        "**Abuse case: replay (high)**\n- **abuse_case_id**: ①",
        "Replay\n- **abuse_case_id**: ①",
        "**Abuse case: replay**",
        "**SQL injection (high)**\nIt is joined.",
        "SQL injection\n- **rationale**: b",
        "> ### B\n> - **risk_id**: r2",
        "- B\n  - **risk_id**: ①",
        "Also B, with risk_id: `①`.",
        "#### Notes\n| Risk ID | Title |\n|-|-|\n| r2 | B |",
        "## Summary\n| risk_id | title |\n|-|-|\n| 0f6d2c84 | B |",
        "## Abuse cases\nThey could not be identified.",
        "## Notes\n```json\n{\"risk_id\": \"①\"}\n```",
    ];
    for rest in hidden {
        assert_eq!(codes_of(&with(rest)), ["assessment-malformed"], "{rest}");
    }
    let harmless = [
        &format!("### Abuse case: B\n- **abuse_case_id**: ①\n- **risk_id**: {GUESSING}"),
        "- **validation hints**:\n  - `risk_id`: is checked (high)",
        "## Abuse cases\nThe risks cover them.",
        "## Abuse cases\nNo abuse cases could be identified.",
        &format!("## Summary\n| risk_id | title |\n|-|-|\n| {GUESSING} | A |"),
        "## Summary\n| risk_id | title |\n|-|-|\n| e3a9f6b0-... | A |",
        &format!("{}{}", "-".repeat(200_000), format!(" risk_id: {GUESSING}").repeat(20_000)),
        "## Partial failures\n> - **risk_id**: ①",
    ];
    for rest in harmless {
        assert_eq!(codes_of(&with(rest)), [""; 0], "{rest}");
    }
}

#[test]
fn a_section_without_risks_must_say_that_there_are_none() {
    let cases = [
        ("list_requirements failed: 500", false),
        ("```\n{\"code\": 500}\n```", false),
        ("Codes can be guessed.", false),
        ("- No reply came", false),
        ("No risks could be fetched.", false),
        ("Codes can be guessed. No other risks.", false),
        ("Assessment not completed. No risks found.", false),
        ("Assessment completed.", false),
        ("Assessment completed. No risks found.", true),
        ("Nothing to report.", true),
        ("", true),
        ("_None._", true),
        ("There are no open risks. Only texts change.", true),
    ];
    for (text, is_clear) in cases {
        let memory = Memory::with(&format!("- **state**: completed\n## Risks\n{text}\n"));
        let expected = Vec::from_iter((!is_clear).then_some("assessment-malformed"));
        assert_eq!(codes_of(&memory.summary(&[])), expected, "{text}");
    }
}

#[test]
fn a_reply_is_read_whole_or_refused() {
    let [a, b] = ["a", "b"].map(|id| json!({"id": id, "title": "A"}));
    let blocks = |texts: &[Value]| json!({"content": Vec::from_iter(texts.iter().map(|it| json!({"text": it.to_string()})))});
    let page = |risk, has_next| json!({"items": [risk], "total": 2, "has_next": has_next});
    let completed = json!({"state": "completed"});
    let whole = [
        (blocks(&[json!([a]), json!([b])]), "risk"),
        (blocks(&[a.clone(), b.clone()]), "risk"),
        (blocks(&[page(&a, true), page(&b, false)]), "risk"),
        (json!({"error": null, "data": [a, b], "pagination": {"total": 2, "next": null}}), "risk"),
        (json!({"requirements": [a, b], "data": null}), "risk"),
        (json!({"requirements": [a, b], "result": "ok", "risks": 2, "abuse_cases": 0}), "risk"),
        (json!({"requirements": [a], "abuse_cases": [b]}), "abuse_case"),
        (json!({"data": {"items": [a]}, "abuseCases": [b]}), "abuse_case"),
        (json!([{"id": "a", "abuse_cases": [b]}]), "abuse_case"),
    ];
    for (reply, kind) in whole {
        let status = result(&fetch(&Memory::default(), &completed, &reply));
        let found = (&status["pending"], &status["risks"][1]["kind"]);
        assert_eq!(found, (&json!(["a", "b"]), &json!(kind)), "{reply}");
    }
    let refused = [
        json!({"error": "unauthorized", "requirements": []}),
        json!({"errors": [{"message": "denied"}], "data": {"items": [a]}}),
        json!({"success": false, "items": []}),
        json!({"status": 401, "items": []}),
        json!({"detail": "Not signed in", "items": []}),
        json!({"data": [a], "pagination": {"has_next": true}}),
        json!({"data": {"items": [a]}, "meta": {"totalCount": 30}}),
        json!({"items": [a], "total_pages": 2}),
        json!({"items": [a], "results": 2}),
        json!({"items": [], "result": 500}),
        json!({"content": [{"text": "[]"}, {"text": "Not signed in"}]}),
        json!({"items": [a], "threats": [b]}),
        blocks(&[page(&a, true)]),
        blocks(&[json!([a]), json!({"error": "cut off"})]),
        json!({"content": [{"text": "[]"}, {"type": "resource"}]}),
    ];
    for reply in refused {
        let memory = Memory::default();
        let codes = Vec::from_iter(fetch(&memory, &completed, &reply).errors().map(|it| it.code));
        assert_eq!(codes, ["assessment-malformed"], "{reply}");
        assert!(memory.files.borrow().is_empty());
    }
}

#[test]
fn prose_beside_the_json_of_a_reply_is_named_unless_it_tells_of_a_failure() {
    let one = r#"[{"id": "a"}]"#;
    let cases: [(&[_], _); 5] = [
        (&[one, "Found 1 requirement."], "reply-text-not-read"),
        (&["Here they are:", one], "reply-text-not-read"),
        (&["[]", "No requirements found."], "reply-text-not-read"),
        (&[one, "Error: the second page timed out"], "assessment-malformed"),
        (&["Found 1 requirement."], "invalid-json"),
    ];
    for (texts, code) in cases {
        let reply = json!({"content": Vec::from_iter(texts.iter().map(|it| json!({"text": it})))});
        let status = fetch(&Memory::default(), &json!({"state": "completed"}), &reply);
        assert_eq!((codes_of(&status), status.ok), (vec![code], code == "reply-text-not-read"));
    }
}
