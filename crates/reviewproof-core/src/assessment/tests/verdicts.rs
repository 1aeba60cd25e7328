use super::*;

/// Every later release must read this file. A change of layout adds another.
const FORMAT_1: &str = include_str!("format-1.validation.md");

const BY_AN_AGENT: &str = "\
# Seezo Validation — Gift cards

Checked after lunch.

## Summary

| Verdict | Count |
| --- | --- |
| pass | 2 |

## Verdicts

### Short codes (redeem route) - ✅ **PASS**
* **Evidence:**
  * src/cards/generate.rs:L4-L6 is where codes are made
  ```rust
  pub fn generate() -> Code {
  ...
  Code::from(OsRng
  ```

### Abuse case: Draining a card twice — unclear
- **gap** (only when verdict is `fail` or `unclear`): No test
  covers it.

## Notes

Ask about refunds.
";

#[test]
fn a_run_writes_the_first_format_and_the_digest_of_each_risk() {
    let memory = Memory::started();
    for verdict in [open(DRAINING, "unclear"), pass(GUESSING), open(LOGGING, "fail")] {
        assert_eq!(codes_of(&memory.record(verdict)), [""; 0]);
    }
    assert_eq!(memory.without_digests(), FORMAT_1);
}

#[test]
fn a_list_of_verdicts_is_stored_whole_or_not_at_all() {
    let memory = Memory::started();
    let before = memory.text(VALIDATION_FILE);
    assert_eq!(codes_of(&memory.record(json!([pass(GUESSING), pass("other")]))), ["unknown-risk"]);
    assert_eq!(
        codes_of(&memory.record(json!([pass(GUESSING), pass(GUESSING)]))),
        ["duplicate-item"]
    );
    assert_eq!(codes_of(&memory.record(json!([]))), ["not-an-object"]);
    assert_eq!(codes_of(&memory.record(json!(vec![pass(GUESSING); 1001]))), ["limit-exceeded"]);
    assert_eq!(memory.text(VALIDATION_FILE), before);

    assert!(memory.record(pass(LOGGING)).ok);
    let all = json!([open(DRAINING, "unclear"), pass(GUESSING), open(LOGGING, "fail")]);
    let recorded = memory.record(all).result.unwrap();
    assert_eq!((recorded.others.len(), recorded.events.len(), recorded.pending.len()), (2, 4, 0));
    let timeless = |text: &str| {
        Vec::from_iter(text.lines().filter(|it| !it.contains("recorded_at"))).join("\n")
    };
    assert_eq!(timeless(&memory.without_digests()), timeless(FORMAT_1));
}

#[test]
fn a_fresh_run_keeps_what_it_replaces() {
    let memory = Memory::started();
    assert_eq!(codes_of(&memory.start()), [""; 0]);
    assert!(memory.record(pass(GUESSING)).ok);
    assert_eq!(codes_of(&memory.resume()), [""; 0]);
    let (first, fresh) = (memory.text(VALIDATION_FILE), memory.start());
    assert_eq!((fresh.ok, codes_of(&fresh)), (true, vec!["verdicts-dropped"]));
    let unreadable = "- **assessment_id**: another\n";
    memory.write(VALIDATION_FILE, unreadable);
    let [one, two] = [fresh, memory.start()].map(|it| it.diagnostics[0].file.clone().unwrap());

    assert_eq!([memory.text(&one), memory.text(&two)], [&*first, unreadable]);
    assert_eq!(two, format!(".seezo/{ID}.replaced-2.validation.md"));
    assert_eq!(result(&memory.status())["pending"], json!([GUESSING, LOGGING, DRAINING]));
}

#[test]
fn a_pass_rests_on_no_comment() {
    let memory = Memory::started();
    memory.write("a.js", "// escape(a)\nwrite(b) // escape(b)\n}\n");
    memory.write("SECURITY.md", "# Codes expire\n");
    let record = |verdict: &str, evidence: Value| {
        let gap = (verdict != "pass").then_some("It is only planned.");
        let verdict =
            json!({"risk_id": GUESSING, "verdict": verdict, "evidence": [evidence], "gap": gap});
        codes_of(&memory.record(verdict))
    };
    for evidence in
        [json!("a.js:1"), json!("a.js:3"), json!({"path": "a.js", "snippet": "escape(b)"})]
    {
        assert_eq!(record("pass", evidence.clone()), ["evidence-empty"], "{evidence}");
        assert_eq!(record("fail", evidence), [""; 0]);
    }
    for evidence in ["a.js:1-2", "SECURITY.md:1"] {
        assert_eq!(record("pass", json!(evidence)), [""; 0]);
    }
}

#[test]
fn a_secret_is_named_by_its_line() {
    let memory = Memory::started();
    memory.write("a.js", "a()\nb()\npassword = 'swordfish'\n");
    let refusal = |evidence: Value| {
        let verdict = json!({"risk_id": GUESSING, "verdict": "pass", "evidence": [evidence]});
        memory.record(verdict).diagnostics.remove(0).message
    };
    assert!(refusal(json!("a.js:2-3")).starts_with("the evidence at line 3 of `a.js` holds"));
    let absent = json!({"path": "a.js", "snippet": "c()\npassword = 'hunter22'"});
    assert!(refusal(absent).starts_with("line 2 of the snippet of `a.js` holds"));
}

#[test]
fn the_first_format_is_read_and_gated() {
    let memory = Memory::with(ASSESSMENT);
    memory.write(VALIDATION_FILE, FORMAT_1);
    let summary = memory.summary(&[]);

    assert_eq!(codes_of(&summary), ["risk-failed", "risk-unclear"]);
    assert_eq!(result(&summary)["counts"], json!({"pass": 1, "fail": 1, "unclear": 1, "total": 3}));
    let failing = json!([{
        "risk_id": LOGGING, "title": "Codes in logs — all levels",
        "gap": "Nothing was found. Add it.", "accepted": false,
    }]);
    assert_eq!(result(&summary)["failing"], failing);
    assert_eq!(codes_of(&memory.summary(&[LOGGING, DRAINING])), ["risk-failed"]);
    assert_eq!(codes_of(&memory.summary(&["other"])), ["unknown-risk"]);

    assert!(memory.record(pass(LOGGING)).ok);
    let summary = memory.summary(&[DRAINING]);
    assert_eq!((codes_of(&summary), &result(&summary)["blocked"]), (vec![], &json!(false)));
}

#[test]
fn a_resume_keeps_the_run_and_a_fresh_start_ends_it() {
    let memory = Memory::with(ASSESSMENT);
    assert_eq!(codes_of(&memory.resume()), ["run-not-started"]);
    assert_eq!(codes_of(&memory.record(pass(GUESSING))), ["run-not-started"]);
    assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 3]);

    let mut verdict = pass(GUESSING);
    verdict["run_id"] = result(&memory.start())["run_id"].clone();
    assert!(memory.record(verdict.clone()).ok);
    let resumed = result(&memory.resume());
    assert_eq!(
        (&resumed["run_id"], &resumed["pending"]),
        (&verdict["run_id"], &json!([LOGGING, DRAINING]))
    );

    assert_eq!(result(&memory.start())["pending"], json!([GUESSING, LOGGING, DRAINING]));
    assert_eq!(codes_of(&memory.record(verdict)), ["run-superseded"]);
}

#[test]
fn every_fault_of_a_verdict_is_reported_and_nothing_is_written() {
    let memory = Memory::started();
    memory.write("long.txt", "a\n".repeat(19) + "b\nc\n\n");
    memory.write("wide.txt", "a".repeat(20_000));
    let with =
        |evidence: Value| json!({"risk_id": GUESSING, "verdict": "pass", "evidence": evidence});
    let cases: [(Value, &[&str]); 11] = [
        (with(json!([])), &["pass-without-evidence"]),
        (with(json!("long.txt:1")), &["wrong-type"]),
        (
            json!({"risk_id": "other", "verdict": "fail", "gap": " "}),
            &["gap-missing", "unknown-risk"],
        ),
        (json!({"risk_id": GUESSING, "verdict": "unclear", "gap": 1}), &["wrong-type"]),
        (
            json!({"risk_id": "a", "abuse_case_id": "b", "verdict": "ok"}),
            &["unknown-key", "invalid-value"],
        ),
        (
            json!({"risk_id": GUESSING, "verdict": "pass", "gap": "a"}),
            &["pass-without-evidence", "invalid-value"],
        ),
        (
            with(json!(["gone.rs:1", "long.txt:23", {"path": "long.txt", "snippet": "z"}])),
            &["cited-file-missing", "cited-line-missing", "quotation-absent"],
        ),
        (with(json!(["long.txt", "long.txt:22"])), &["evidence-empty"; 2]),
        (
            with(
                json!(["long.txt:1-21", "wide.txt:1", {"path": "long.txt", "snippet": "a\n".repeat(19) + "...c"}]),
            ),
            &["evidence-too-long"; 3],
        ),
        (
            with(json!(["../a:1", "/a:1", ".git/config:1", format!("{ASSESSMENT_FILE}:1")])),
            &["evidence-outside-workspace"; 4],
        ),
        (with(json!(vec!["long.txt:1"; 101])), &["limit-exceeded"]),
    ];
    let before = memory.text(VALIDATION_FILE);
    for (verdict, codes) in cases {
        assert_eq!(codes_of(&memory.record(verdict.clone())), codes, "{verdict}");
        assert_eq!(memory.text(VALIDATION_FILE), before);
    }
    assert!(memory.record(with(json!(["long.txt:1-20"]))).ok);
}

#[test]
fn a_secret_is_refused_and_never_repeated() {
    let (memory, secret) = (Memory::started(), "Zk4qT9".repeat(6));
    memory.write("a.env", format!("DB=postgres://app:{secret}@db/shop\n"));
    memory.write("a.pem", format!("-----BEGIN {} KEY-----\n{secret}\n{secret}\n", "PRIVATE"));
    let token = format!("ghp_{secret}");
    let evidence = json!([
        "a.env:1", "a.pem:3", {"path": "a.env", "snippet": secret[..20]}, {"path": "gone", "snippet": token},
    ]);
    let verdict =
        json!({"risk_id": token, "verdict": token, "gap": token, "evidence": evidence, &token: 1});

    let report = memory.record(verdict);

    let leaks = codes_of(&report).into_iter().filter(|code| *code == "secret-in-verdict");
    assert_eq!((leaks.count(), report.diagnostics.len()), (5, 8));
    assert!(!format!("{report:?}").contains("Zk4q"), "{report:?}");
    let elided = [json!({"path": "a.env", "snippet": "DB=postgres://app:...@db/shop"})];
    assert!(memory.record(json!({"risk_id": GUESSING, "verdict": "pass", "evidence": elided})).ok);
}

#[test]
fn evidence_that_moves_still_holds_and_evidence_that_is_gone_is_stale() {
    let memory = Memory::with(ASSESSMENT);
    memory.write(VALIDATION_FILE, FORMAT_1);
    let unclear = json!({"risk_id": LOGGING, "verdict": "unclear", "gap": "a", "evidence": ["src/cards/generate.rs:6"]});
    assert!(memory.record(unclear).ok);

    memory.write("src/cards/generate.rs", "\n".repeat(9) + GENERATE);
    let summary = memory.summary(&[LOGGING, DRAINING]);
    assert_eq!((summary.ok, codes_of(&summary)), (true, vec!["quotation-moved"; 2]));

    memory.write("src/cards/generate.rs", GENERATE.replace("20", "2"));
    let summary = memory.summary(&[LOGGING, DRAINING]);
    assert_eq!(codes_of(&summary), ["evidence-stale"]);
    let stale = |id, lines| json!({"risk_id": id, "path": "src/cards/generate.rs", "lines": lines});
    assert_eq!(result(&summary)["stale"], json!([stale(GUESSING, "1-7"), stale(LOGGING, "6")]));
}

#[test]
fn an_agents_file_is_checked_and_continued_without_loss() {
    for ending in ["\n", "\r\n"] {
        let memory = Memory::with(ASSESSMENT);
        memory.write(VALIDATION_FILE, BY_AN_AGENT.replace('\n', ending));
        let summary = memory.summary(&[DRAINING]);
        assert_eq!(
            codes_of(&summary),
            ["verdict-not-recorded", "risk-pending", "verdicts-miscounted"]
        );
        assert_eq!(result(&summary)["unclear"][0]["gap"], "No test covers it.");

        let run_id = result(&memory.resume())["run_id"].clone();
        assert!(memory.record(pass(LOGGING)).ok);

        assert_eq!(result(&memory.status())["run_id"], run_id);
        assert_eq!(codes_of(&memory.summary(&[DRAINING])), ["verdict-not-recorded"]);
        let text = memory.text(VALIDATION_FILE);
        let mut lines = text.split(ending);
        assert!(BY_AN_AGENT.lines().all(|old| lines.any(|line| line == old)), "{text}");
    }
}

#[test]
fn an_agents_faults_block_the_gate() {
    let again = "### Short codes (redeem route) — fail\n- **gap**: a\n## Notes";
    let cases: [(_, _, &[_]); 8] = [
        ("Code::from(OsRng", "invented()", &["evidence-stale"]),
        ("**Evidence:**", "**Remarks:**", &["pass-without-evidence"]),
        ("**gap**", "**note**", &["gap-missing"]),
        ("No test", "token=abc123def,\n  token=abc123def", &["secret-in-verdict"]),
        ("## Notes", "### Another risk — pass", &["unknown-risk"]),
        ("## Notes", again, &["risk-failed", "risk-judged-twice"]),
        ("✅ **PASS**", "does not pass", &["risk-pending", "assessment-malformed"]),
        (
            "* **Evidence",
            "* **verdict**: fail\n* **Evidence",
            &["risk-pending", "assessment-malformed"],
        ),
    ];
    for (from, to, codes) in cases {
        let memory = Memory::with(ASSESSMENT);
        memory.write(VALIDATION_FILE, BY_AN_AGENT.replace(from, to));
        assert!(memory.record(pass(LOGGING)).ok);
        let mut found = codes_of(&memory.summary(&[DRAINING]));
        found.retain(|code| *code != "verdict-not-recorded");
        assert_eq!(found, codes, "{to}");
    }
}

#[test]
fn a_file_that_was_cut_off_takes_no_verdict_unless_it_can_give_it_back() {
    for end in (0..=FORMAT_1.len()).filter(|end| FORMAT_1.is_char_boundary(*end)).step_by(3) {
        let memory = Memory::with(ASSESSMENT);
        memory.write(VALIDATION_FILE, &FORMAT_1[..end]);
        let recorded = memory.record(open(DRAINING, "fail"));
        if recorded.ok {
            let failing = memory.summary(&[]).result.unwrap().failing;
            assert!(failing.iter().any(|risk| risk.risk_id == DRAINING), "{end}");
        } else {
            assert_eq!(codes_of(&recorded), ["assessment-malformed"]);
        }
    }
}

#[test]
fn blocks_without_ids_take_equal_titles_in_order() {
    let memory = Memory::with(
        &ASSESSMENT.replace("Codes in logs — all levels", "Short codes (redeem route)"),
    );
    let block = "### Short codes (redeem route) — fail\n- **gap**: a\n";
    memory.write(VALIDATION_FILE, block);
    assert_eq!(result(&memory.status())["pending"], json!([LOGGING, DRAINING]));

    memory.write(VALIDATION_FILE, block.repeat(3));
    assert!(memory.record(pass(LOGGING)).ok);
    let summary = memory.summary(&[]);
    assert_eq!(codes_of(&summary), ["risk-failed", "risk-pending"]);
    assert_eq!(result(&summary)["failing"][0]["risk_id"], GUESSING);
}

#[test]
fn a_snippet_that_is_still_there_is_stale_once_its_lines_have_changed() {
    let memory = Memory::started();
    let code = "TRIES = 5\nthrottle(user)\nlog(user)\ndone()\n";
    memory.write("a.py", code);
    let evidence = json!(["a.py:1", {"path": "a.py", "snippet": "throttle(user) ... done()"}]);
    assert!(
        memory.record(json!({"risk_id": GUESSING, "verdict": "pass", "evidence": evidence})).ok
    );

    let changes = [("5", "5000", 1), ("thr", "# thr", 1), ("log", "allow", 1), ("\n", "\r\n  ", 0)];
    for (from, to, stale) in changes {
        memory.write("a.py", code.replace(from, to));
        assert_eq!(memory.summary(&[]).result.unwrap().stale.len(), stale, "{to}");
    }
}

#[test]
fn an_agents_snippet_may_have_fences_as_long_as_its_own() {
    for snippet in ["```js\n### a — fail\n```", "a\n```\n\n- `b`"] {
        let memory = Memory::with(ASSESSMENT);
        memory.write("a.md", snippet);
        let fenced = format!("```md\n{snippet}\n```").replace('\n', "\n    ");
        let evidence = format!("- **evidence**:\n  - `a.md`\n    {fenced}\n");
        let titles = ["Short codes (redeem route)", "Codes in logs — all levels"];
        memory.write(
            VALIDATION_FILE,
            titles.map(|it| format!("### {it} — pass\n{evidence}")).concat(),
        );

        assert!(memory.record(pass(DRAINING)).ok);
        assert_eq!(codes_of(&memory.summary(&[])), ["verdict-not-recorded"; 2]);
    }
}
