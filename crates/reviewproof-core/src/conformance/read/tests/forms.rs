//! The many ways to set out the same requirements.

use super::*;

fn asked(text: &str, role: Role) -> String {
    texts(read(text, role).requirements.iter().map(|(_, requirement)| &requirement.passage))
}

fn in_issue(body: &str) -> String {
    asked(&format!("# Title\n\n{body}"), ISSUE)
}

fn in_spec(body: &str) -> String {
    asked(&format!("# Title\n\n{body}"), Role::Spec)
}

fn scenarios(text: &str) -> String {
    texts(read(text, Role::Spec).scenarios.iter().map(|scenario| &scenario.passage))
}

#[test]
fn criteria_are_found_under_any_title() {
    let titles = [
        "## Technical Constraints",
        "## Technical requirements & constraints",
        "## Requirements - Backend",
        "## Requirements for v1",
        "## Definition of Done checklist",
        "# Acceptance criteria for v2",
        "# :dart: Acceptance Criteria",
        "<h2>Acceptance criteria</h2>",
        "<details><summary>Acceptance criteria</summary>\n",
        "Acceptance criteria for this issue:",
        "## Out of scope\nTax.\n\n**Acceptance Criteria**",
        "## User Stories\n### US-1\n**Acceptance Criteria:**",
    ];
    let bodies = titles.map(|title| format!("{title}\n- a\n- b\n")).into_iter().chain([
        "- **Acceptance criteria**:\n  - a\n  - b\n- **Owner**: me".into(),
        "- Story\n  - Acceptance criteria\n    - a\n    - b\n  - Size".into(),
        "<h3><b>Requirements</b></h3><ul><li>a</li>\n<li>b</li>\n</ul>".into(),
    ]);
    for body in bodies {
        assert_eq!([in_issue(&body), in_spec(&body)], ["a | b"; 2], "{body}");
    }
    for title in ["# Relax password requirements", "# Acceptance criteria are lost"] {
        assert_eq!(asked(&format!("{title}\n- a"), ISSUE), "");
    }
}

#[test]
fn every_criterion_of_a_section_is_read_and_nothing_else() {
    let cases = [
        ("- a\n\nWhen the cart is empty:\n- b", "a | b"),
        ("- a\n\n**Edge cases**\n- b\n\nThe API rejects:\n- c", "a | b | c"),
        ("- a\n\nIf it fails:\n- b\n\nGuests can:\n- c\n\nAC4:\n- d", "a | b | c | d"),
        ("Backend:\n- a\n\nFrontend:\n- b", "a | b"),
        ("- No price shows: N/A\n- Status: TBD", "No price shows: N/A"),
        ("One.\n\n---\nUpdated with LLM: a | b | Harness: c", "One."),
        ("One.\n\n---\nValidated with LLM: a | b | Harness: c", "One."),
        ("Given a\nThen b\n\n---\n\nGiven c\nThen d", "Given a Then b | Given c Then d"),
        ("One.\n\n---\nTwo.\n\n---\nCreated with LLM: a model", "One. | Two."),
        ("- a\n\n---\nGiven b\nThen c", "a | Given b Then c"),
        ("- a\n```gherkin\nScenario: b\n Given c\n```\n```js\nd()\n```", "a | Scenario: b Given c"),
        ("- a\n- Security: N/A (internal)\n- Downtime: none", "a | Downtime: none"),
        ("- a\n- Out of scope: tax\n\nOut of scope for v1:\n- b", "a"),
        ("> [!IMPORTANT]\n> - a", "a"),
    ];
    let headed = [
        ("### AC1: Refunds are capped\n- a", "AC1: Refunds are capped | a"),
        ("### Refunds are capped\n#### UI\n- a", "Refunds are capped | a"),
        ("### Requirement: Cap refunds\n- a", "Requirement: Cap refunds | a"),
        ("### Phase 1: Backend\n- a\n### Out of scope\n- b\n### Errors\n- c", "a | c"),
        ("### 1. Totals count units\n- a\n### 2. Backend\n- b", "1. Totals count units | a | b"),
        ("### Happy path cases\n- a\n### Error handling and logging\n- b", "a | b"),
        (
            "### Nice to have\n- a\n### Must have (MVP)\n- b\n### Backend / API / DB\n- c",
            "a | b | c",
        ),
        ("### When the cart is empty\n- a\n### Phase 1: Set up the database\n- b", "a | b"),
        ("### Legal constraints\nNo tax.", "Legal constraints: No tax."),
    ];
    let titles = ["## Acceptance Criteria", "Acceptance Criteria:", "**Acceptance Criteria**"];
    let all = titles.iter().flat_map(|title| cases.map(|case| (title, case)));
    for (title, (list, expected)) in all.chain(headed.map(|case| (&titles[0], case))) {
        let body = format!("{title}\n{list}\n");
        assert_eq!([in_issue(&body), in_spec(&body)], [expected; 2], "{body}");
    }
    let prose = "Acceptance Criteria\n\nIt counts\nIt rejects:\n- a\n\n**It is fast**";
    assert_eq!(in_issue(prose), "It counts | a | **It is fast**");
    assert_eq!(in_issue("## Requirements\n- Constraints:\n  - a"), "Constraints: a");
    assert_eq!(in_spec("## Schema\nConstraint: unique\n## Future work\nRequirements:\n- a"), "");
}

#[test]
fn a_hash_is_a_number_or_a_heading() {
    let cases = [
        ("T\n\n*Acceptance Criteria*\n# a\n## b\n# c\n\n*Tasks*\n* t", "a; b | c | t"),
        ("T\n\n*Acceptance Criteria*\n# a\n\n# b\n\n*Tasks*\n* t", "a | b | t"),
        ("# T\n# Acceptance Criteria\n- a\n# Tasks\n- [ ] t", "a | t"),
        ("# T\n# Acceptance Criteria\n# a\n# b", "a | b"),
        ("T\nAcceptance Criteria:\n- a\n\n# Rollout\n- b", "a"),
    ];
    for (text, expected) in cases {
        assert_eq!(asked(text, ISSUE), expected);
    }
}

#[test]
fn a_fence_that_hides_structure_is_found() {
    let cases = [
        ("## Log\n```\na\n## Requirements\n- b", Some(2)),
        ("## Log\n```\na\n## Requirements\n```js\nb\n```", Some(2)),
        ("````md\n```js\n- a\n```\n````", None),
        ("## Log\n```\nTypeError", None),
        ("```\n```js\na\n```", None),
    ];
    for (body, line) in cases {
        assert_eq!(
            [ISSUE, Role::Spec].map(|role| read(body, role).unclosed_fence),
            [line; 2],
            "{body}"
        );
    }
}

#[test]
fn a_bullet_runs_on_in_an_unindented_line_but_not_in_a_label() {
    let body = "## Acceptance criteria\n- Rows are exported\nas CSV\n- b\nTasks:\n- c";
    assert_eq!([in_issue(body), in_spec(body)], ["Rows are exported as CSV | b | c"; 2]);
}

#[test]
fn a_chain_may_be_fenced_or_plain_below_its_label() {
    let cases = [
        ("- Mapping:\n  ```\n  a → b\n\n  c\n    → d\n  ```\n- Calls e → f", "a → b | c → d"),
        ("**Mapping:**\na → b\n\nThen:\n```\nc → d\n```", "a → b"),
        ("- Mapping:\n  - a → b\n```\nc() → d()\n```", "a → b"),
    ];
    for (text, expected) in cases {
        assert_eq!(texts(&read(text, Role::Spec).transformations), expected, "{text}");
    }
}

#[test]
fn another_label_ends_pasted_criteria_and_is_named() {
    let body = "Acceptance criteria:\n- a\n\nRelated issues:\n- #12\n\nFiles to change:\n- src/a.js\n\n\
        Nice to have:\n- dark mode\n\nRisks:\n- slow\n\nWorkaround:\nrestart";
    assert_eq!([in_issue(body), in_spec(body)], ["a"; 2]);
    let left = "Related issues: #12 Files to change: src/a.js Nice to have: dark mode Risks: slow Workaround: restart";
    assert_eq!(unread(&read(body, ISSUE)), left);
    assert_eq!(
        in_issue("Requirements:\n- a\n\n**Totals round down**"),
        "a | **Totals round down**"
    );
}

#[test]
fn what_only_looks_like_a_fence_hides_nothing() {
    for example in
        ["    x = f(a)\n        ~~~^^^", "```md\n1. step\n    ```js\n    f()\n    ```\n```"]
    {
        let body = format!("{example}\n## Acceptance criteria\n- a\n");
        assert_eq!([in_issue(&body), in_spec(&body)], ["a"; 2], "{body}");
        assert_eq!(read(&body, Role::Spec).unclosed_fence, None);
    }
}

#[test]
fn the_constraints_of_an_architecture_ask_for_nothing() {
    let cases = [
        ("## 5. Architecture\n### 5.4 DB Schema\n- cards\n  - Constraints:\n    - a", ""),
        ("## 5. Architecture\n**Constraints:**\n- a\n#### Indexes and constraints\n- b", ""),
        ("## Architecture Decisions\n### AD-1: One table\n**Constraints:**\n- a", ""),
        ("## Architecture\n**Acceptance criteria:**\n- a\n## Legal constraints\n- b", "a | b"),
    ];
    for (body, expected) in cases {
        assert_eq!(in_spec(body), expected, "{body}");
    }
}

#[test]
fn an_index_of_scenarios_adds_none() {
    let indices = [
        "1. Paying\n2. Money back",
        "- Redeem\n- Refund",
        "These scenarios pass.\nScenarios need a user.\n- Refund a card (small)",
        "| # | Scenario | Size |\n|-|-|-|\n| 2 | Money back | small |",
    ];
    for index in indices {
        let text = format!("## Scenarios\n{index}\n## S1 — Redeem a card\n## S2 — Refund a card");
        assert_eq!(scenarios(&text), "S1 — Redeem a card | S2 — Refund a card", "{index}");
    }
}
