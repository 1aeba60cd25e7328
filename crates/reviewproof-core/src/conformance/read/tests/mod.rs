mod forms;
mod kits;
mod ledger;

use super::planned_tests::ListedTest;
use super::*;
use crate::conformance::{ConformanceItemKind as Kind, Dimension};
use crate::keyword::Keyword;
use crate::prose::Passage;

const ISSUE: Role = Role::Issue { is_body: false };

fn read(text: &str, role: Role) -> Reading {
    Reading::new(&crate::document::with_line_feeds(text), role, Dimension::VALUES)
}

fn texts<'a>(passages: impl IntoIterator<Item = &'a Passage>) -> String {
    Vec::from_iter(passages.into_iter().map(|passage| &*passage.text)).join(" | ")
}

fn unread(reading: &Reading) -> String {
    texts(reading.unread.iter().map(|entry| &entry.passage))
}

/// What `show` gives for `text`, which must be the same with other line ends.
fn with_any_line_end(text: &str, show: fn(&str) -> Vec<String>) -> String {
    for ending in ["\r\n", "\r"] {
        assert_eq!(show(text), show(&text.replace('\n', ending)));
    }
    show(text).join("\n")
}

fn issue(text: &str) -> String {
    with_any_line_end(text, |text| {
        let (statement, Reading { requirements, .. }) =
            (IssueStatement::of(None, text), read(text, ISSUE));
        let head = format!("{} | {:?} | {:?}", statement.title, statement.as_is, statement.to_be);
        let items = requirements
            .iter()
            .map(|(kind, it)| format!("{} {kind} {}", it.passage.line, it.passage.text));
        [head].into_iter().chain(items).collect()
    })
}

fn design(text: &str) -> String {
    with_any_line_end(text, |text| {
        let design = read(text, Role::Spec);
        let mut lines = Vec::new();
        let mut show = |what: &str, entries: &[Passage]| {
            lines.extend(entries.iter().map(|it| format!("{} {what} {}", it.line, it.text)));
        };
        for (kind, requirement) in &design.requirements {
            show(kind.as_str(), std::slice::from_ref(&requirement.passage));
        }
        for decision in &design.decisions {
            show(&format!("decision {:?}", decision.tier), std::slice::from_ref(&decision.passage));
        }
        show("trade-off", &design.trade_offs);
        for scenario in &design.scenarios {
            show(&format!("scenario {:?}", scenario.key), std::slice::from_ref(&scenario.passage));
            show("flow", scenario.flow.as_slice());
            show("chain", &scenario.transformations);
        }
        show("loose chain", &design.transformations);
        for ListedTest { name, category, reference } in &design.tests {
            let within = Scenario::around(&design.scenarios, name.line);
            show(
                &format!("test {category:?} {reference:?} {within:?}"),
                std::slice::from_ref(name),
            );
        }
        show("mapped", &design.mapped_files);
        show("endpoint", &design.endpoints);
        show("deviation", &design.deviations);
        lines
    })
}

#[test]
fn reads_an_issue_in_markdown() {
    insta::assert_snapshot!(issue("\
# 상품권 사용
<!--
- [ ] from the template
-->
## Problem
상품권을 쓸 수 없다.
## 목표 (Goal)
- 결제에서 쓴다
## ✅ Acceptance criteria (must)
All of these:
- [x] 잔액이 줄어든다
  and is saved
  - in cents
  - [ ] never below zero
### Errors
1. Spent cards are refused
```md
## Tasks
- [ ] quoted
```
## Out of scope
- [ ] Refunds
## Approach
- no checkbox
- [ ] Migrate the table
## Requirements
| # | Requirement | Status |
|---|---|---|
| 1 | Accept `a\\|b` | done |
## Tasks
_No response_

---
Created with LLM: a model"), @r#"
    상품권 사용 | Some("상품권을 쓸 수 없다.") | Some("결제에서 쓴다")
    11 criterion 잔액이 줄어든다 and is saved; in cents
    14 criterion never below zero
    16 criterion Spent cards are refused
    25 task Migrate the table
    29 criterion Accept `a|b`
    "#);
}

#[test]
fn reads_an_issue_as_it_is_pasted() {
    insta::assert_snapshot!(issue("\
SHOP-12 Gift cards
AS-IS: cards cannot be used
**TO-BE**
Cards pay for orders

Acceptance Criteria
The balance goes down
Expected result: a receipt
Given a spent card
When it is used
Then it is refused

Reporter:
Someone
Tasks:
•\u{a0}Add the table
◦ with an index
☐ Write the docs
Notes
Not a task"), @r#"
    SHOP-12 Gift cards | Some("cards cannot be used") | Some("Cards pay for orders")
    7 criterion The balance goes down
    8 criterion Expected result: a receipt
    9 criterion Given a spent card When it is used Then it is refused
    16 task Add the table; with an index
    18 task Write the docs
    "#);
    insta::assert_snapshot!(issue("\
Cards
h2. Acceptance Criteria
# First
## detail
# Second
{code:java}
h2. Tasks
{code}
h2. Change
| As-Is | To-Be |
|---|---|
| cash | cards |"), @r#"
    Cards | Some("cash") | Some("cards")
    3 criterion First; detail
    5 criterion Second
    "#);
    insta::assert_snapshot!(issue("\
Cards
- AS-IS: cash
- TO-BE: cards

*Acceptance criteria:*
Backend:
* stores it

Frontend:
* shows it"), @r#"
    Cards | Some("cash") | Some("cards")
    7 criterion stores it
    10 criterion shows it
    "#);
}

#[test]
fn reads_the_spec_template() {
    insta::assert_snapshot!(design("\
# Gift Cards — Spec
> STV Spec | Created: 2026-03-02
## 2. User Stories
- As a buyer I pay by card
## 4. Acceptance Criteria
1. 잔액이 줄어든다
2. Spent cards fail
## 5. Architecture
### 5.2 API Endpoints
| Method | Path | Handler |
|---|---|---|
| POST | `/cards/redeem` | redeem |
~~~
## 7. Auto-Decisions
- quoted
~~~
## 7. Auto-Decisions
Decided without asking.

| Decision | Tier | Rationale |
|---|---|---|
| Split on `a \\| b` | small (~10 lines) | 단순함 |

### Auto-Decision: Codes
- **Decision:** upper case
- **switching cost**: Medium (50)
- **Trade-off**: fewer codes
## 8. Open Questions
- [ ] Refunds?
## File Manifest
| Action | File |
|---|---|
| new | `src/a.ts` (NEW) |
| edit | b.ts:12 |"), @r#"
    6 criterion 잔액이 줄어든다
    7 criterion Spent cards fail
    22 decision Some("small") Split on `a | b`
    24 decision Some("medium") Auto-Decision: Codes — upper case
    27 trade-off fewer codes
    33 mapped src/a.ts
    34 mapped b.ts
    12 endpoint /cards/redeem
    "#);
}

#[test]
fn reads_a_free_form_spec() {
    insta::assert_snapshot!(design("\
# Spec: Cards
## Success Signal
Cards pay.
## Architecture Decisions
### AD-1: One table
It is enough.
### Use cents
- **Rationale**: exact
- Round down
## Risks & Trade-offs
- Slower writes
## Scenarios
- Pay in full
## Affected Files
- src/a.ts — uses `card.code`
- `my docs/b.md`"), @r"
    3 criterion Cards pay.
    5 decision None AD-1: One table — It is enough.
    7 decision None Use cents — Round down
    11 trade-off Slower writes
    13 scenario None Pay in full
    15 mapped src/a.ts
    16 mapped my docs/b.md
    ");
}

#[test]
fn reads_the_trace_template() {
    insta::assert_snapshot!(design("\
# Gift Cards — Vertical Trace
## Table of Contents
1. [Scenario 1 — Redeem](#scenario-1)
## Implementation Status
| Scenario | Status |
|---|---|
| 1. Redeem | ✅ GREEN |
## Scenario 1 — 카드 사용
### 3. Layer Flow
#### 3a. Controller/Handler
- File: `src/api.ts:40-72`
- Transformation: Request.code → Redeem.cardCode (upper-cased)
- Calls redeem() → result
#### 3c. CardStore
- **Column mapping:**
  - `Card.balance` → `cards.balance_cents`
  - `Card.id → cards.id`
- Persisted files:
  - `src/store.ts` — card storage
- Pattern: `src/old.ts`
### 4. Side Effects
- UPDATE `cards.balance` in `db/schema.sql:3`
- Reads `src/config.ts`
### 5. Error Paths
| Condition | Error | HTTP Status |
|---|---|---|
| spent → refused | Spent | 409 |
### Contract Tests (RED)
| Test Name | Category | Trace Reference |
|---|---|---|
| `redeem_rejectsSpentCard` | Sad Path | Scenario 1, Section 5 |
| shows the balance | Contract | S2, 3a |
## S2: Balance
> Compact trace: read only

GET /balance → CardStore.find → 200

Files: `src/balance.ts`, `ui.tsx (NEW)`
### Contract Test
```ts
it('returns zero', () => {
```
## Delta Log
### 2026-03-04 — more
#### ADDED Scenarios
##### Scenario 9 — History
## Trace Deviations
None
## Next Step
→ Proceed"), @r#"
    8 scenario Some("1") Scenario 1 — 카드 사용
    9 flow 3a. Controller/Handler → 3c. CardStore
    12 chain Request.code → Redeem.cardCode (upper-cased)
    16 chain Card.balance → cards.balance_cents
    17 chain Card.id → cards.id
    33 scenario Some("2") S2: Balance
    36 flow GET /balance → CardStore.find → 200
    31 test Some("Sad Path") Some("1") Some(0) redeem_rejectsSpentCard
    32 test Some("Contract") Some("2") Some(0) shows the balance
    41 test None None Some(1) returns zero
    19 mapped src/store.ts
    22 mapped db/schema.sql
    38 mapped src/balance.ts
    38 mapped ui.tsx
    "#);
}

#[test]
fn reads_every_form_of_scenario_heading_and_flow() {
    insta::assert_snapshot!(design("\
# Trace: Cards
## Table of Contents
- all
### Scenario 1: a
#### Call Stack
```
redeem()
  └─ save()
## S7 — fenced
```
## S2 — b
### Parameter Flow
Transformation rules:
- a.x -> b.y
## M1-S1 · c
## S3 buckets
## Trace: holder
### T1. d
## Trace: e
## Trace Deviations
- Saved later"), @r#"
    4 scenario Some("1") Scenario 1: a
    5 flow redeem() save() ## S7 — fenced
    11 scenario Some("2") S2 — b
    12 flow Transformation rules: - a.x -> b.y
    14 chain a.x -> b.y
    15 scenario Some("m1-1") M1-S1 · c
    18 scenario Some("1") T1. d
    19 scenario None Trace: e
    21 deviation Saved later
    "#);
}

#[test]
fn no_form_of_requirement_is_passed_over() {
    let text = "\
# Cards
## Security requirements
- a
## 6. Non-Functional Requirements (NFR)
- b
## Out-of-scope requirements
- no
## Notes
<details><summary><b>Acceptance criteria</b></summary>

- c
### Errors
- d
</details>

- no
## Acceptance criteria
All of these:
- e

It is fast.
> - f

---
A footer";
    let expected = "3 criterion a\n5 criterion b\n11 criterion c\n13 criterion d\n\
        19 criterion e\n21 criterion It is fast.\n22 criterion f";
    assert_eq!(design(text), expected);
    assert_eq!(issue(text), format!("Cards | None | None\n{expected}"));
    assert_eq!(issue("Cards\nSecurity requirements:\n- a"), "Cards | None | None\n3 criterion a");
}

#[test]
fn a_scenario_may_have_a_section_number_a_letter_or_only_a_name() {
    insta::assert_snapshot!(design("\
## 4. Scenario 4 — Big
## Scenario B — Letter
## 6. Scenario: Named
## Scenario II — Roman
## S5: Password requirements
- no criterion
## To do"), @r#"
    1 scenario Some("4") 4. Scenario 4 — Big
    2 scenario Some("b") Scenario B — Letter
    3 scenario None 6. Scenario: Named
    4 scenario None Scenario II — Roman
    5 scenario Some("5") S5: Password requirements
    "#);
}
