use super::*;
use crate::assessment::validation::{Stored, with_stored};
use crate::markdown::one_line;

const PIECES: &[&str] = &[
    "```",
    "````",
    "~~~",
    "`",
    "### ",
    "## Risks",
    "# ",
    "- ",
    "---",
    " — ",
    " — pass",
    " - fail",
    "(",
    ")",
    " (high)",
    "**",
    "- **gap**: ",
    "- **risk_id**: x",
    "|",
    "\\",
    "<!--",
    "-->",
    "> ",
    "&amp;",
    "_",
    ": ",
    "\n",
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "a",
    "é",
    "限",
    "1.",
    "...",
];

fn text(random: &mut fastrand::Rng) -> String {
    let count = random.usize(..9);
    let mut pieces: Vec<_> = (0..count).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
    pieces.insert(random.usize(..=count), "word");
    pieces.concat()
}

#[test]
fn any_text_reads_back_as_it_was_written() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let memory = Memory::default();
        let titles = [(); 3].map(|()| text(&mut random));
        let ids = [GUESSING, LOGGING, DRAINING];
        let requirements = json!([
            {"id": GUESSING, "title": titles[0], "severity": format!("high{}", text(&mut random))},
            {"id": LOGGING, "title": titles[1], "description": text(&mut random)},
            {"abuse_case_id": DRAINING, "title": titles[2], "validation_hints": [text(&mut random)]},
        ]);
        let details =
            json!({"state": "completed", "feature": titles[0], "partial_failures": titles[1]});
        assert_eq!(
            codes_of(&loading::fetch(&memory, &details, &requirements)),
            [""; 0],
            "seed {seed}"
        );
        let status = result(&memory.start());
        assert_eq!(status["feature"], one_line(&titles[0]), "seed {seed}");
        assert_eq!(
            status["risks"][0]["severity"],
            one_line(requirements[0]["severity"].as_str().unwrap())
        );
        for (index, title) in titles.iter().enumerate() {
            assert_eq!(status["risks"][index]["title"], one_line(title), "seed {seed}");
        }

        let mut expected = [None, None, None];
        for step in 0..5 {
            let (index, path) = (random.usize(..3), format!("é ({step}) `#1`.md"));
            let snippet = text(&mut random).trim_matches('\n').to_owned();
            memory.write(
                &path,
                format!("top\n{snippet}\nend").replace('\n', ["\n", "\r\n"][step % 2]),
            );
            let verdict =
                [RiskVerdict::Pass, RiskVerdict::Fail, RiskVerdict::Unclear][random.usize(..3)];
            let rationale = text(&mut random);
            let gap = (verdict != RiskVerdict::Pass).then(|| text(&mut random));
            let recorded = memory.record(json!({
                "risk_id": ids[index], "verdict": verdict, "rationale": rationale, "gap": gap,
                "evidence": [{"path": path, "snippet": snippet}, format!("{path}:1")],
            }));
            let evidence = recorded.result.unwrap_or_else(|| panic!("seed {seed}")).evidence;
            assert_eq!(evidence[0].quote, Some(snippet), "seed {seed}");
            let (rationale, gap) = (Some(one_line(&rationale)), gap.as_deref().map(one_line));
            expected[index] = Some((verdict, rationale, gap, evidence));
        }

        let host = MemoryHost { files: memory.files.clone(), ..MemoryHost::default() };
        let (workspace, faults) = (workspace::Workspace::open(&host).unwrap(), Faults::default());
        let Ok(Ok(assessment)) = pick::load(&workspace, None, &faults) else {
            panic!("seed {seed}")
        };
        let compare = |stored: Stored<'_>| {
            let Stored::Present(validation) = stored else { panic!("seed {seed}") };
            assert_eq!(validation.blocks.len(), expected.iter().flatten().count(), "seed {seed}");
            let found = validation.judgements(&assessment).into_iter().map(|judgement| {
                judgement.cloned().map(|it| (it.verdict, it.rationale, it.gap, it.evidence))
            });
            assert_eq!(found.collect::<Vec<_>>(), expected, "seed {seed}");
            Ok(())
        };
        with_stored(&workspace, &assessment, &faults, compare).unwrap();
        let codes = codes_of(&memory.summary(&[]));
        assert!(codes.iter().all(|code| code.starts_with("risk-")), "seed {seed}: {codes:?}");
    }
}

#[test]
fn a_control_character_is_stored_as_a_gap_and_still_holds() {
    let memory = Memory::started();
    memory.write("a.sh", "\u{feff}echo '\x1b[1m'\r### a — fail\n");

    let recorded =
        memory.record(json!({"risk_id": GUESSING, "verdict": "pass", "evidence": ["a.sh:1"]}));

    assert_eq!(result(&recorded)["evidence"][0]["quote"], "echo '…[1m'…### a — fail");
    assert_eq!(codes_of(&memory.summary(&[])), ["risk-pending"; 2]);
}
