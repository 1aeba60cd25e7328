//! Random quotations of random code.

use fastrand::Rng;
use serde_json::{Value, json};

use super::tests::{decide, request};

/// Many lines are alike, so that quotations have copies.
fn code(rng: &mut Rng) -> Vec<String> {
    let line = |_| {
        let (indent, name, number) = (
            "  ".repeat(rng.usize(..3)),
            rng.choice(["load", "save", "log"]).unwrap(),
            rng.u8(..40),
        );
        indent
            + &match rng.u8(..7) {
                0 => "return null;".to_owned(),
                1 => format!("// It can’t {name} item {number}"),
                2 => format!("if (a{number} < b && {name} === \"x\") go();"),
                3 => format!("{name}: [{number}, 'it'],"),
                _ => format!("const v{number} = {name}(\"a\", {number})"),
            }
    };
    (0..60).map(line).collect()
}

type Edit = fn(Vec<String>, usize) -> Vec<String>;

fn each(lines: Vec<String>, edit: impl Fn(&str) -> String) -> Vec<String> {
    lines.iter().map(|line| edit(line)).collect()
}

/// In the order in which a writer would make them. Each gets the lines and the number of the first.
const LOOKS: &[&[Edit]] = &[
    &[
        |it, _| each(it, |line| line.replace(['"', '’'], "'")),
        |it, _| each(it, |line| line.replacen('"', "“", 1).replacen('"', "”", 1)),
    ],
    &[
        |it, _| each(it, |line| line.trim_end_matches([';', ',']).to_owned()),
        |it, _| each(it, |line| format!("{line};")),
    ],
    &[|it, _| {
        each(it, |line| line.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"))
    }],
    &[
        |it, _| each(it, |line| line.trim().to_owned()),
        |it, _| each(it, |line| line.replace(", ", ",\n")),
        |it, _| {
            vec![
                it.iter()
                    .map(|line| line.trim().trim_start_matches("// "))
                    .collect::<Vec<_>>()
                    .join(" "),
            ]
        },
        |it, _| vec![it[0].clone(), it[it.len() - 1].clone()].into_iter().take(it.len()).collect(),
        |it, _| {
            each(it, |line| {
                if line.contains("//") || line.contains('&') {
                    line.to_owned()
                } else {
                    format!("{line} // <-- here")
                }
            })
        },
    ],
    &[
        |it, _| each(it, |line| format!("+{line}")),
        |it, first| (first..).zip(it).map(|(number, line)| format!("{number}: {line}")).collect(),
        |it, first| {
            (first..).zip(it).map(|(number, line)| format!("+ {number} │ {line}")).collect()
        },
    ],
    &[|it, _| [vec!["```js".to_owned()], it, vec!["```".to_owned()]].concat()],
];

fn check(code: &[String], findings: Vec<Value>) -> Vec<super::Decision> {
    let file: String = code.iter().map(|line| format!("+{line}\n")).collect();
    decide(&request(), &[("a.js", &file)], &Value::from(findings).to_string())
}

#[test]
fn no_change_of_looks_drops_a_quotation_and_a_new_name_does() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let code = code(&mut rng);
        let mut finding = |is_true: bool| {
            let start = rng.usize(..code.len() - 4);
            let mut lines = code[start..start + rng.usize(1..4)].to_vec();
            if !is_true {
                lines[0] = lines[0].replacen(char::is_alphabetic, "Q", 1);
            }
            for edits in LOOKS {
                if let Some(edit) = edits.get(rng.usize(..2 * edits.len())) {
                    lines = edit(lines, start + 1);
                }
            }
            json!({"path": "a.js", "line": rng.usize(..70), "quote": lines.join("\n")})
        };
        let findings = (0..150).map(|number| finding(number % 3 > 0)).collect();

        for (number, decision) in check(&code, findings).iter().enumerate() {
            assert_eq!(
                decision.is_valid(),
                number % 3 > 0,
                "seed {seed}: {:?}",
                decision.finding.quote
            );
        }
    }
}

#[test]
fn no_suggestion_lands_on_other_lines() {
    let mut applied = 0;
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let code = code(&mut rng);
        let case = |_| {
            let (start, count) = (rng.usize(5..code.len() - 9), rng.usize(1..5));
            let old = &code[start..start + count];
            let new = old.join("\n") + " /* mended */";
            let cited = start + 1 + rng.usize(..7) - 3;
            let mut finding = json!({"path": "a.js", "line": cited, "end_line": cited + count - 1});
            let block = format!("```suggestion\n{new}\n```");
            match rng.u8(..5) {
                0 => {
                    (finding["quote"], finding["replacement"]) = (json!(old.join("\n")), json!(new))
                }
                1 => (finding["quote"], finding["body"]) = (json!(old.join("\n")), json!(block)),
                2 => (finding["quote"], finding["body"]) = (json!(rng.choice(old)), json!(block)),
                3 => finding["body"] = json!(format!("`{}`\n{block}", old[0].trim())),
                _ => finding["body"] = json!(block),
            }
            (finding, (start as u64 + 1, (start + count) as u64))
        };
        let (findings, meant): (Vec<_>, Vec<_>) = (0..150).map(case).unzip();

        for (decision, meant) in check(&code, findings).iter().zip(meant) {
            if decision.has_live_suggestion() {
                let lines = decision.anchor.as_ref().unwrap().place().lines;
                assert_eq!(
                    (lines.start(), lines.end()),
                    meant,
                    "seed {seed}: {:?}",
                    decision.finding
                );
                applied += 1;
            }
        }
    }
    assert!(applied > 200, "{applied}");
}
