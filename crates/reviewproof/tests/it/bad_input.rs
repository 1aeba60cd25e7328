//! Every kind of command, on files that are not what it expects.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use reviewproof::{Repository, limits};
use reviewproof_core::text::printable;
use reviewproof_testkit::{Run, Scratch, run};
use serde_json::json;

use crate::BINARY;

pub(crate) const RISK: &str = "e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916";
const ASSESSMENT: &str = "5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24";
/// Clears the screen, rings, starts a sequence in eight bits, and turns the text round.
const CONTROLS: &str = "\u{1b}[2J\u{7}\u{9b}\u{202e}\u{8}";
/// A name that the artifact commands accept.
const FILE: &str = ".ephemeral/topic-risk-signals.json";

/// Commands that read the document `@` as JSON.
const JSON_READERS: &[&str] = &[
    "validate-risk-signals --surface branch-review --head-sha HEAD --risk-signals-file @ \
     --expected-schema branch-review/risk-signals/v1 --expected-reviewed-range main...HEAD",
    "derive evidence --pull-request @ --files @ --diff @",
    "derive summary --findings @",
    "derive prior-threads --threads @",
    "check @ --base main",
    "issue baseline 7 --timeline @",
    "issue trace --baseline @ -e a",
    "issue route --issue @",
    "issue verdict --baseline baseline.json --issue issue.json --judgement @",
    "issue split --baseline baseline.json --judgement @",
    "conform verdict --issue issue.json --base main --judgement @",
    "assess record @",
    "assess telemetry @",
];
/// Commands that read it as text.
const TEXT_READERS: &[&str] = &[
    "check timeline.json --diff @",
    "issue check --baseline baseline.json --issue issue.json --verdict @",
    "conform plan --issue issue.json --spec @ --trace @ --base main",
];

/// Runs the binary with 2 GB of address space and a minute of CPU time, where the system can cap them.
pub(crate) fn capped(shop: &Scratch, args: &[&str], stdin: &[u8]) -> Run {
    let script = r#"ulimit -v 2000000 2>/dev/null; ulimit -t 60; exec "$@""#;
    let ran = run(shop.command("sh").args(["-c", script, "sh", BINARY]).args(args), stdin);
    assert!((0..=2).contains(&ran.status), "{args:?}: {}", ran.stderr);
    ran
}

/// The sample shop, with an assessment, an issue and its baseline.
pub(crate) fn shop() -> Scratch {
    let shop = Scratch::sample();
    assess(&shop, "Counts");
    shop.write("timeline.json", "[]");
    let issue =
        json!({"title": "Count", "body": "- [ ] Count", "updatedAt": "2026-01-02T10:00:00Z"});
    shop.write("issue.json", issue.to_string());
    shop.write("baseline.json", command(&shop, "issue baseline 7 --format json", "").stdout);
    let _ =
        command(&shop, "derive scope --surface branch-review --base main --checked --write", "");
    shop
}

fn assess(shop: &Scratch, title: &str) {
    let head = format!("- **assessment_id**: {ASSESSMENT}\n- **state**: completed");
    let risk = format!("### {title} (high)\n- **risk_id**: {RISK}");
    let text = format!("# Seezo Assessment — {title}\n{head}\n## Risks\n{risk}\n");
    shop.write(&format!(".seezo/{ASSESSMENT}.md"), text);
}

/// Runs `line` with `value` in place of `@`, and requires that all it prints is safe for a terminal.
fn command(shop: &Scratch, line: &str, value: &str) -> Run {
    let head =
        if line.contains(" HEAD") { shop.git(&["rev-parse", "HEAD"]) } else { String::new() };
    let word = |word| match word {
        "@" => value,
        "HEAD" => &head,
        _ => word,
    };
    let ran = capped(shop, &line.split_whitespace().map(word).collect::<Vec<_>>(), b"");
    for text in [ran.text(), &ran.stderr] {
        assert_eq!(printable(text), text, "{line}");
        assert!(!text.contains("[internal]"), "{line}: {text}");
    }
    ran
}

fn readers<'a>() -> impl Iterator<Item = &'a str> {
    JSON_READERS.iter().chain(TEXT_READERS).copied()
}

#[test]
fn nested_brackets_are_refused() {
    let shop = shop();
    shop.write(FILE, "[".repeat(100_000));
    for line in JSON_READERS {
        let ran = command(&shop, line, FILE);
        assert!(ran.status != 0 && ran.stderr.contains("100 nested levels"), "{line}: {ran:?}");
    }
    TEXT_READERS.iter().for_each(|line| drop(command(&shop, line, FILE)));
}

#[test]
fn a_fifo_or_a_device_is_refused_without_a_wait() {
    let shop = shop();
    let _ = shop.run("mkfifo", &[FILE]).succeeded();
    for (line, path) in readers().flat_map(|line| [(line, FILE), (line, "/dev/zero")]) {
        let ran = command(&shop, line, path);
        assert!(ran.status != 0 && ran.stderr.contains(path), "{line}: {ran:?}");
    }
}

#[test]
fn control_characters_are_shown_as_escapes() {
    let shop = shop();
    let odd = format!("a{CONTROLS}.js");
    shop.commit(&[(&odd, &format!("counts {CONTROLS}\r\r\n"))]);
    shop.git(&["commit", "--quiet", "--amend", "--message", CONTROLS]);
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    shop.write("baseline.json", command(&shop, "issue baseline 7 --format json", "").stdout);
    assess(&shop, CONTROLS);
    let finding = json!({"path": odd, "quote": "counts", "message": CONTROLS, "id": CONTROLS});
    shop.write("findings.json", json!([finding]).to_string());
    shop.write("issue.md", format!("# {CONTROLS}\n- [ ] {CONTROLS}"));

    let shown = [
        "check findings.json --base main",
        "conform plan --issue issue.md --base main",
        "issue trace --baseline baseline.json -e counts --now 2026-01-02T00:00:00Z",
        "assess status",
        &format!("assess locate {RISK} --term counts"),
        "check findings.json --base @",
        "gate --base main -C @",
        "diff @",
        "explain @",
        "schema @",
        "@",
    ];
    for line in shown.into_iter().chain(readers()) {
        let ran = command(&shop, line, &format!("no{CONTROLS}"));
        assert!((ran.text().to_owned() + &ran.stderr).contains("\\u{9b}"), "{line}: {ran:?}");
    }
    for content in [json!({CONTROLS: CONTROLS}).to_string(), format!("{{\"a\": {CONTROLS}")] {
        shop.write(FILE, content);
        readers().for_each(|line| drop(command(&shop, line, FILE)));
    }
}

#[test]
fn a_pattern_does_not_backtrack() {
    let shop = shop();
    let name = "a".repeat(200) + "!";
    shop.commit(&[(&name, &("a".repeat(100_000) + "!"))]);
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    shop.write("baseline.json", command(&shop, "issue baseline 7 --format json", "").stdout);
    let lines = [
        "issue trace --baseline baseline.json --syntax extended -e @",
        "conform plan --issue issue.json --base main --test-path-pattern @",
        "derive scope --surface branch-review --base main --last-reviewed main --checked \
         --governed-path-pattern @",
    ];
    lines.iter().for_each(|line| drop(command(&shop, line, "^(a+)+$").succeeded()));
}

/// To search the line for secrets once for each piece would take longer than the cap allows.
#[test]
fn evidence_in_one_long_line_shares_its_checks() {
    let shop = shop();
    shop.write("bundle.js", "var token=f(a,b);".repeat(120_000));
    let evidence = vec![json!({"path": "bundle.js", "snippet": "f(a,b)"}); limits::RISK_EVIDENCE];
    let verdict =
        json!({"risk_id": RISK, "verdict": "pass", "rationale": "Yes.", "evidence": evidence});
    shop.write("verdict.json", verdict.to_string());
    let _ = command(&shop, "assess start", "").succeeded();
    let _ = command(&shop, "assess record verdict.json", "").succeeded();
}

#[test]
fn a_link_that_is_swapped_in_is_never_followed() {
    let (shop, outside) = (shop(), Scratch::folder());
    let _ = command(&shop, "assess start", "").succeeded();
    let signals = command(&shop, "derive risk-signals --base main", "").succeeded();
    outside.write("valid", signals.stdout);
    let repo = Repository::open(shop.path()).unwrap();
    let evidence = json!([{"path": FILE, "snippet": "user_facing_behavior"}]);
    let verdict =
        json!({"risk_id": RISK, "verdict": "pass", "rationale": "Yes.", "evidence": evidence});
    let head = shop.git(&["rev-parse", "HEAD"]);
    let requests = [
        ("assess-record", json!({"verdict": verdict})),
        (
            "validate-risk-signals",
            json!({"risk_signals": {"path": FILE}, "head_sha": head, "expected_reviewed_range": "main...HEAD"}),
        ),
    ];
    let passes = |(operation, request): &(&str, serde_json::Value)| {
        repo.call(operation, request.to_string().as_bytes()).is_ok_and(|report| report.ok)
    };
    std::fs::copy(outside.path().join("valid"), shop.path().join(FILE)).unwrap();
    shop.git(&["add", "--force", FILE]);
    assert!(requests.iter().all(passes), "what is behind the link would pass");
    shop.write(FILE, "{}");

    let (draft, is_done) = (shop.path().join("draft"), AtomicBool::new(false));
    let passed = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                std::os::unix::fs::symlink(outside.path().join("valid"), &draft).unwrap();
                std::fs::rename(&draft, shop.path().join(FILE)).unwrap();
                shop.write("draft", "{}");
                std::fs::rename(&draft, shop.path().join(FILE)).unwrap();
            }
        });
        let passed = requests.iter().cycle().take(200).find(|request| passes(request));
        is_done.store(true, Relaxed);
        passed
    });
    assert_eq!(passed, None);
}
