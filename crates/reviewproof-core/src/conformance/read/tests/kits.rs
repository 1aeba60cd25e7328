//! The templates of Spec Kit, Kiro and OpenSpec.

use super::*;

/// Each item and unread entry, with `!` after what cannot be dismissed.
fn plan(text: &str, role: Role) -> String {
    with_lines(&read(text, role)).join("\n")
}

fn with_lines(reading: &Reading) -> Vec<String> {
    let show = |kind: &str, it: &Passage| format!("{} {kind} {}", it.line, it.text);
    let requirements = reading.requirements.iter().map(|(kind, it)| {
        show(&format!("{kind}{}", if it.is_binding { "!" } else { "" }), &it.passage)
    });
    requirements
        .chain(reading.scenarios.iter().map(|it| show(Kind::Scenario.as_str(), &it.passage)))
        .chain(reading.decisions.iter().map(|it| show(Kind::Decision.as_str(), &it.passage)))
        .chain(reading.unread.iter().map(|it| show("unread", &it.passage)))
        .collect()
}

#[test]
fn a_spec_kit_spec_gives_its_numbered_requirements_and_its_scenarios() {
    insta::assert_snapshot!(plan("\
# Feature Specification: Export
**Status**: Draft
## User Scenarios & Testing *(mandatory)*
<!-- from the template -->
### User Story 1 - Export (Priority: P1)
An admin wants a file.

**Acceptance Scenarios**:

1. **Given** a guest, **When** they export,
   **Then** they get 403.

---
### Edge Cases
- What if it is empty?
## Requirements *(mandatory)*
### Functional Requirements
- **FR-001**: System MUST export [NEEDS CLARIFICATION: as what?]
- **FR-A1** (later) It streams
### Key Entities *(include if feature involves data)*
- **Row**: one order
## Success Criteria *(mandatory)*
### Measurable Outcomes
- **SC-001**: It takes a second", Role::Spec), @r"
    18 criterion! **FR-001**: System MUST export [NEEDS CLARIFICATION: as what?]
    19 criterion! **FR-A1** (later) It streams
    24 criterion! **SC-001**: It takes a second
    10 scenario **Given** a guest, **When** they export, **Then** they get 403.
    2 unread **Status**: Draft
    6 unread User Scenarios & Testing *(mandatory)*: User Story 1 - Export (Priority: P1): An admin wants a file.
    15 unread Edge Cases: What if it is empty?
    21 unread Requirements *(mandatory)*: Key Entities *(include if feature involves data)*: **Row**: one order
    ");
}

#[test]
fn each_box_is_a_task_with_its_detail() {
    insta::assert_snapshot!(plan("\
# Implementation Plan
## Format
- **[P]**: in parallel
## Phase 1
- [X] T001 [P] Write it
- [ ] 1. Check the role
  - [-] 1.1 Read the session
    - from the cookie
  - _Requirements: 1.1_
- [ ]* 2. Test it", Role::Tasks), @r"
    5 task T001 [P] Write it
    6 task 1. Check the role; _Requirements: 1.1_
    7 task 1.1 Read the session; from the cookie
    10 task 2. Test it
    3 unread Format: **[P]**: in parallel
    ");
}

#[test]
fn kiro_numbers_its_criteria_in_any_language() {
    insta::assert_snapshot!(plan("\
# Requirements Document
## Requirements
### Requirement 1: Export
**User Story:** As an admin, I want files.
#### Acceptance Criteria
1. WHEN a guest exports THEN the system SHALL refuse
### Anforderung 2
#### Abnahmekriterien
1. 空なら拒否すること
### Requirement 3
**Acceptance Criteria:**
- It is quick", Role::Requirements), @r"
    6 criterion! WHEN a guest exports THEN the system SHALL refuse
    9 criterion! 空なら拒否すること
    12 criterion! It is quick
    4 unread Requirements: Requirement 1: Export: **User Story:** As an admin, I want files.
    ");
}

#[test]
fn an_openspec_requirement_and_a_scenario_are_one_item_each() {
    let text = "\
## Purpose
Files.
## MODIFIED Requirements
### Requirement: Export
The system SHALL export:
- rows
#### Scenario: Plain
- **WHEN** a user exports
- **THEN** it is done
## REMOVED Requirements
### Requirement: Fax
**Reason**: unused
#### Scenario: Old
- **WHEN** it rings
## RENAMED Requirements
- FROM: `Dump`";
    insta::assert_snapshot!(plan(text, Role::Delta), @r"
    4 criterion! Requirement: Export: The system SHALL export: rows
    11 criterion! REMOVED Requirement: Fax: **Reason**: unused. Scenario: Old: **WHEN** it rings
    7 scenario Scenario: Plain: **WHEN** a user exports; **THEN** it is done
    2 unread Purpose: Files.
    16 unread RENAMED Requirements: FROM: `Dump`
    ");
    assert_eq!(plan(text, Role::Spec), plan(text, Role::Delta));
}

#[test]
fn a_design_gives_only_its_decisions() {
    insta::assert_snapshot!(plan("## Requirements\n- a\n## Decisions\n### 1. Stream it\nFiles are large.", Role::Design), @r"
    4 decision 1. Stream it — Files are large.
    2 unread Requirements: a
    ");
}
