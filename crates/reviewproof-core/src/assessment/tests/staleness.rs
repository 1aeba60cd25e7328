use super::*;

/// Written by the release that knew no anchors, and fewer forms of secret.
const FORMAT_1: &str = include_str!("format-1-evidence.validation.md");
/// Every later release must read this file.
const FORMAT_2: &str = include_str!("format-2.validation.md");

const APP: &str = "\
@route('/admin')
@login_required
def admin(user):
    if user.is_admin:
        audit()
        delete_all()

class Me:
    @login_required
    def get(self): pass
";
const CONFIG: &str = "key = os.getenv('SECRET', 'swordfish')\n";

fn workspace() -> Memory {
    let memory = Memory::started();
    memory.write("app.py", APP);
    memory.write("config.py", CONFIG);
    memory
}

fn stale_count(memory: &Memory) -> usize {
    memory.summary(&[]).result.unwrap().stale.len()
}

/// Whether the `lines` of `before` are stale once the file is `after`.
fn goes_stale(path: &str, lines: &str, before: &str, after: &str) -> bool {
    let memory = Memory::started();
    memory.write(path, before);
    let evidence = [format!("{path}:{lines}")];
    assert!(
        memory.record(json!({"risk_id": GUESSING, "verdict": "pass", "evidence": evidence})).ok
    );
    assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 2]);
    memory.write(path, after);
    stale_count(&memory) == 1
}

#[test]
fn evidence_inside_a_comment_or_a_docstring_is_gone() {
    let around =
        |open: &str, close: &str| format!("read()\n{open}\nescape(cell)\n{close}\nwrite()\n");
    let cases = [
        ("a.js", around("/*", "*/"), true),
        ("a.js", around("/* a */", "/* b */"), false),
        ("a.py", around("'''", "'''"), true),
        ("a.py", around("'''a'''", ""), false),
        ("a.vue", around("<!--", "-->"), true),
    ];
    for (path, after, expected) in cases {
        assert_eq!(goes_stale(path, "3", &around("", ""), &after), expected, "{path}: {after}");
    }
}

#[test]
fn a_copy_does_not_stand_in_for_the_cited_lines() {
    let first_gone = APP.replacen("@login_required\n", "", 1);
    let second_gone = APP.replace("    @login_required\n", "");
    let another = "\n@login_required\ndef other(): pass\n";
    let cases = [
        ("2", first_gone.clone(), true),
        ("2", first_gone.clone() + another, true),
        ("9", second_gone.clone(), true),
        ("2", second_gone, false),
        ("9", first_gone, false),
        ("2", APP.to_owned() + another, false),
        ("9", "\n".repeat(7) + APP, false),
    ];
    for (lines, after, expected) in cases {
        assert_eq!(goes_stale("app.py", lines, APP, &after), expected, "{lines} {after}");
    }
    let twins = "a\nguard\nb\na\nguard\nb\n";
    assert!(goes_stale("a.js", "2", twins, "a\nb\na\nguard\nb\n"));
}

#[test]
fn nesting_counts_where_the_language_may_give_it_a_meaning() {
    let dedented = APP.replace("        delete", "    delete");
    let cases = [
        ("app.py", dedented.clone(), true),
        ("script", dedented.clone(), true),
        ("app.js", dedented, false),
        ("app.py", APP.replace("    ", "\t"), false),
        ("app.py", APP.replace('\n', "\r\n\r\n  "), false),
    ];
    for (path, after, expected) in cases {
        assert_eq!(goes_stale(path, "4-6", APP, &after), expected, "{path} {after}");
    }
}

#[test]
fn the_second_format_adds_anchors() {
    let memory = workspace();
    let secret = json!({"path": "config.py", "snippet": "os.getenv('SECRET', '...')"});
    let evidence = json!([secret, "app.py:2", "app.py:4-6"]);
    assert!(
        memory.record(json!({"risk_id": GUESSING, "verdict": "pass", "evidence": evidence})).ok
    );
    assert_eq!(memory.without_digests(), FORMAT_2);

    memory.write("config.py", CONFIG.replace("swordfish", "hunter22"));
    assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 2]);
}

#[test]
fn evidence_of_the_first_format_is_no_staler_than_it_was() {
    let memory = workspace();
    memory.write(VALIDATION_FILE, FORMAT_1);
    assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 2]);
    assert!(memory.record(pass(LOGGING)).ok && memory.record(pass(DRAINING)).ok);
    assert_eq!(codes_of(&memory.summary(&[])), [""; 0]);

    memory.write("app.py", APP.replace("    ", "").replace("/admin", "/root"));
    assert!(memory.summary(&[]).ok);
    memory.write("config.py", format!("# {CONFIG}"));
    assert_eq!(stale_count(&memory), 1);
}

#[test]
fn a_secret_that_the_first_format_let_in_is_reported_and_loses_no_verdict() {
    let memory = workspace();
    memory.write(VALIDATION_FILE, FORMAT_1.replace("'...'", "'swordfish'"));
    let summary = memory.summary(&[]);
    assert_eq!(codes_of(&summary), ["risk-pending", "risk-pending", "secret-in-verdict"]);
    assert_eq!((summary.result.unwrap().counts.pass, stale_count(&memory)), (1, 0));
}

#[test]
fn an_agents_inline_snippet_is_checked() {
    let cases = [
        "\n  - `app.py:L5` — `①`",
        "\n  - app.py:L5: `①`",
        " `app.py:L5` → `①`.",
        "\n  - `app.py:L5`\n    `①`",
        "\n  - `app.py:L5`\n\n    `①`",
        "\n  - `app.py:L4-L5` — `user.is_admin`, `①`",
        "\n  - `config.py:L9` — `key`, and `app.py:L5` — `①`",
        "\n  - `app.py:L5` is no `print`\n    ```\n    ①\n    ```",
    ];
    for evidence in cases {
        for (snippet, expected) in [("audit()", 0), ("limit(user)", 1)] {
            let (memory, evidence) = (workspace(), evidence.replace('①', snippet));
            let block =
                format!("### Short codes (redeem route) — pass\n- **evidence**:{evidence}\n");
            memory.write(VALIDATION_FILE, block);
            assert_eq!(stale_count(&memory), expected, "{evidence}");
        }
    }
}

#[test]
fn code_in_an_agents_remark_is_no_snippet() {
    let remarks = [
        "guards `POST /admin`",
        "— `f()` checks the role",
        "— returns 403, no longer uses `eval`",
        "— no longer uses\n    `eval`",
        "— see also `README.md`",
        "(`is_allowed()`)",
    ];
    for remark in remarks {
        let memory = workspace();
        let evidence = format!("- **evidence**:\n  - `app.py:L4-L5` {remark}\n");
        memory.write(VALIDATION_FILE, format!("### Short codes (redeem route) — pass\n{evidence}"));
        let expected = ["verdict-not-recorded", "risk-pending", "risk-pending"];
        assert_eq!(codes_of(&memory.summary(&[])), expected, "{remark}");
    }
}

#[test]
fn a_snippet_may_end_in_the_indentation_of_the_next_line() {
    let (memory, code) =
        (workspace(), "def f(u):\n    if not u.admin:\n        abort(403)\n    return 1\n");
    memory.write("a.py", code);
    let evidence = [json!({"path": "a.py", "quote": "if not u.admin:\n        abort(403)\n    "})];
    assert!(
        memory.record(json!({"risk_id": GUESSING, "verdict": "pass", "evidence": evidence})).ok
    );
    assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 2]);
    memory.write("a.py", code.replace("    abort", "abort"));
    assert_eq!(stale_count(&memory), 1);
}

#[test]
fn whatever_is_recorded_holds_in_an_unchanged_tree() {
    const LINES: &[&str] = &["if a:", "b()", "b()", "b() b()", "", "...", "```", "é = 1", "}"];
    let mut accepted = 0;
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (count, ending) = (random.usize(1..12), ["\n", "\n", "\r\n", " \n"][random.usize(..4)]);
        let mut line = || {
            ["", "  ", "    ", "\t"][random.usize(..4)].to_owned()
                + LINES[random.usize(..LINES.len())]
                + ending
        };
        let code: String = (0..count).map(|_| line()).collect();
        let mut cuts = [(); 4].map(|()| code.floor_char_boundary(random.usize(..=code.len())));
        cuts.sort_unstable();
        let [start, gap, resume, end] = cuts;
        let quote = match random.usize(..4) {
            0 => None,
            1 => Some(format!("{}...{}", &code[start..gap], &code[resume..end])),
            _ => Some(code[start..end].to_owned()),
        };
        let first = random.usize(1..=count);
        let lines = format!("{first}-{}", random.usize(first..=count));
        let lines = (quote.is_none() || random.bool()).then_some(lines);
        let (memory, path) = (Memory::started(), ["a.py", "a.js"][random.usize(..2)]);
        memory.write(path, &*code);
        let evidence = [json!({"path": path, "lines": lines, "quote": quote})];
        if memory.record(json!({"risk_id": GUESSING, "verdict": "pass", "evidence": evidence})).ok {
            accepted += 1;
            assert_eq!(stale_count(&memory), 0, "seed {seed}: {evidence:?} in {code:?}");
        }
    }
    assert!(accepted > 700, "{accepted}");
}

#[test]
fn a_verdict_is_stale_once_its_risk_is_rewritten() {
    let (title, rationale) = ("Short codes", "- **rationale**: ");
    // What is changed, and whether a verdict is stale with its digest and without.
    let cases = [
        (title, "Long codes", [true, true]),
        ("(high)", "(critical)", [true, true]),
        (rationale, "- **rationale**: Also refunds. ", [true, false]),
        (title, "short  codes", [false, false]),
        ("\n", "\r\n", [false, false]),
    ];
    for (from, to, expected) in cases {
        let found = [true, false].map(|has_digest| {
            let memory = Memory::started();
            assert!(memory.record(pass(GUESSING)).ok && ASSESSMENT.contains(from));
            if !has_digest {
                memory.write(VALIDATION_FILE, memory.without_digests());
            }
            memory.write(ASSESSMENT_FILE, ASSESSMENT.replace(from, to));
            let is_stale = codes_of(&memory.summary(&[])).contains(&"verdict-stale");
            assert_eq!(result(&memory.status())["pending"][0] == GUESSING, is_stale);
            assert!(memory.record(pass(GUESSING)).ok);
            assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 2]);
            is_stale
        });
        assert_eq!(found, expected, "{to}");
    }
}

#[test]
fn a_fingerprint_holds_whichever_secrets_its_release_knew() {
    // The release before this one took the placeholder for a secret, and so left it out of the hash.
    let (memory, line) = (workspace(), "key = os.getenv('SECRET', 'your-secret-here')\n");
    memory.write("config.py", line);
    memory.write(VALIDATION_FILE, FORMAT_2);
    assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 2]);
}

#[test]
fn a_pass_that_was_written_by_hand_blocks_until_it_is_recorded() {
    let memory = workspace();
    memory.write(
        VALIDATION_FILE,
        "### Short codes (redeem route) — pass\n- **evidence**: `app.py:L5`\n",
    );
    assert!(memory.record(json!([pass(LOGGING), pass(DRAINING)])).ok);
    assert_eq!(codes_of(&memory.summary(&[])), ["verdict-not-recorded"]);
    assert!(memory.record(pass(GUESSING)).ok && memory.summary(&[]).ok);
}
