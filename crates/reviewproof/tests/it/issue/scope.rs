//! When a verdict divides an issue.

use super::*;

pub(super) fn parts(grades: &[[u8; 5]], changes: Value) -> Value {
    let part = |(grades, index): (&[u8; 5], u8)| json!({"title": format!("Part {index}"), "grades": per_axis(*grades, Value::from), "ships_alone": true, "core": index == 1});
    let parts: Vec<_> = grades.iter().zip(1..).map(part).collect();
    json!({"scope": with(json!({"reason": "It is large", "changed_lines": 501, "parts": parts}), changes)})
}

pub(super) const C39: [u8; 5] = [4, 1, 2, 0, 2];
pub(super) const C41: [u8; 5] = [4, 2, 2, 0, 2];
pub(super) const C50: [u8; 5] = [0, 0, 3, 0, 0];

#[test]
fn dividing_takes_all_three_gates() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let changed = |mut judgement: Value, key: &str, value: bool| {
        judgement["scope"]["parts"][1][key] = value.into();
        judgement
    };
    let small = || parts(&[C41, C41], json!({"changed_lines": 500}));
    let cases = [
        (parts(&[C41, C41], json!({})), "split"),
        (small(), "ok"),
        (changed(small(), "sensitive", true), "split"),
        (parts(&[C41, C50], json!({"changed_lines": 1})), "split"),
        (changed(parts(&[C41, C50], json!({})), "ships_alone", false), "ok"),
        (parts(&[C41, C50], json!({"one_root_cause": true})), "ok"),
        (parts(&[C41, C50], json!({"coordinated": true})), "umbrella"),
        (parts(&[C41, C50, C39], json!({})), "umbrella"),
        (parts(&[C41, C39], json!({})), "checklist"),
        (parts(&[C39, C39], json!({"narrow": true, "one_root_cause": true})), "narrow"),
    ];
    for (changes, scope) in cases {
        let verdict = sound(&shop, &baseline, &issue(), changes);
        assert_eq!(codes(&verdict), if scope == "ok" { &["issue-kept-whole"][..] } else { &[] });
        let reasons = if scope == "checklist" { json!(["restructure"]) } else { json!([]) };
        assert_eq!(
            (&verdict["result"]["scope"], &verdict["result"]["reasons"]),
            (&json!(scope), &reasons)
        );
    }
    let listed = snapshot("[C33] x", "- [ ] part 1\n- [x] Part 2, later");
    assert_eq!(
        result(sound(&shop, &baseline, &listed, parts(&[C41, C39], json!({}))))["decision"],
        "no-update"
    );
}
