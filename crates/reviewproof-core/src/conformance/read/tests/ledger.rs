//! Nothing that a document says is lost.

use super::*;

#[test]
fn what_gives_no_item_is_unread_under_its_title() {
    let cases = [
        ("## Must-haves\n- a\n- b\n## Rules\n|x|\n|-|\n|y|", "Must-haves: a; b | Rules: |x| |y|"),
        ("## Must have: counts are positive\n## Tasks\n- a", "Must have: counts are positive"),
        (
            "## References\nSee it.\n### Old\n- b\n## Non-goals\n- [ ] c",
            "References: See it. Old: b | Non-goals: c",
        ),
        (
            "## Requirements\n- a\n- Security: N/A\n\n---\nIt is fast.",
            "Requirements: Security: N/A | It is fast.",
        ),
        ("Requirements:\n- a\nExpected behavior:\n- b", "Expected behavior: b"),
        ("## Log\n```text\nTypeError", "Log: TypeError"),
        (
            "<details><summary>Only admins</summary>\n\nmay export</details>",
            "Only admins may export</details>",
        ),
        ("<h2>Tasks</h2><ul><li>a</li></ul><h2>More</h2><p>b</p>", "More: <p>b</p>"),
        ("## Tasks\n- a\n\n---\nValidated with LLM: a | b | Harness: c", ""),
        ("## Tasks\n<!-- list them -->\n### Version\n_No response_\n## Notes", ""),
    ];
    for (body, expected) in cases {
        for role in [ISSUE, Role::Spec] {
            let found = unread(&read(&format!("# Title\n{body}"), role));
            assert_eq!(found, expected, "{body}");
        }
    }
}

#[test]
fn only_the_title_of_a_whole_document_asks_for_nothing() {
    let left = [false, true]
        .map(|is_body| unread(&read("# Counts are positive", Role::Issue { is_body })));
    assert_eq!(left, ["", "Counts are positive"]);
}

#[test]
fn a_dimension_that_does_not_apply_leaves_its_items_unread() {
    let reading = Reading::new("## Decisions\n- Use cents", Role::Spec, &[Dimension::Completeness]);
    assert_eq!(
        (texts(reading.passages()), unread(&reading)),
        ("".into(), "Decisions: Use cents".into())
    );
}

/// Lines that steer a reader. Each `§` becomes a word that no other line has.
const STEERING: &str = "\
## Acceptance criteria|### Requirements|## Tasks|## Out of scope|## Goal|## Architecture|\
## Decisions|### AD-1: One|## Trade-offs|## Scenarios|## Scenario 1: a|### Layer Flow|### Flow|\
#### 3a. Handler|## Delta Log|## Table of Contents|### Contract Tests|## ADDED Requirements|\
## REMOVED Requirements|### Requirement: A b|#### Scenario: A|#### Acceptance Criteria|## Other|\
Acceptance criteria:|**Tasks**|Notes|**Acceptance Scenarios**:|- Requirements:|Mapping:|\
- Mapping:|<details><summary>Tasks</summary>|</details>|<!-- hidden -->|---|```|  ```||||";
const TEXTS: &str = "\
§|§.|§:|**§**|- §|  - §|    - §|  §|- [ ] §|  - [x] §|1. §|> §|> - §|• §|Given §|Then §|\
AS-IS: §|- TO-BE: §|Acceptance criteria: §|- Acceptance criteria: §|- **FR-001**: §|- Security: N/A (§)|\
- **Decision:** §|- **Rationale**: §|- Trade-off: §|- Mapping: § → §|§ → §|Flow: §|<li>§</li>§|\
<details><summary>§</summary>§|<!-- hidden --> §|[§]: §|¦ a ¦ b ¦\n¦-¦-¦\n¦ § ¦ § ¦|¦ § ¦ § ¦";
const ROLES: [Role; 7] =
    [ISSUE, Role::Spec, Role::Trace, Role::Requirements, Role::Delta, Role::Tasks, Role::Design];

#[test]
fn every_word_outside_a_heading_is_in_an_item_or_unread() {
    let forms: Vec<_> =
        STEERING.split('|').chain(TEXTS.split('|')).chain(TEXTS.split('|')).collect();
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let lines: Vec<_> =
            (0..random.usize(1..25)).map(|_| forms[random.usize(..forms.len())]).collect();
        // A rule right below a line would make a heading of it.
        let marked = lines.join("\n").replace("\n---", "\n\n---").replace('¦', "|");
        let words: Vec<_> = (0..marked.matches('§').count()).map(|it| format!("w{it}x")).collect();
        let text = words.iter().fold(marked, |text, word| text.replacen('§', word, 1));
        for role in ROLES {
            let reading = read(&text, role);
            let accounted = texts(reading.passages()) + &unread(&reading);
            let lost: Vec<_> = words.iter().filter(|word| !accounted.contains(*word)).collect();
            assert!(lost.is_empty(), "seed {seed}: as {role:?}, {lost:?} are lost from\n{text}");
        }
    }
}
