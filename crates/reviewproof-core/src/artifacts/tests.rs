//! The rules on documents in memory, with no repository behind them.

use std::sync::Arc;

use serde_json::json;

use super::*;
use crate::git::{
    CommitId, CommitRange, Dialect, Diff, FileChange, FileDiff, FileStatus, GitFacts,
};
use crate::{Digest, Document, Result};

/// The branch `topic` is one commit after `main`, and that commit adds `src/tax.js`.
struct TwoCommits;

fn commit(digit: &str) -> CommitId {
    digit.repeat(40).parse().unwrap()
}

impl GitFacts for TwoCommits {
    fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        let named = [("main", commit("1")), ("HEAD", commit("2"))];
        Ok(named
            .into_iter()
            .find(|(name, id)| [*name, id.as_str()].contains(&revision))
            .map(|(_, id)| id))
    }

    fn branch(&self) -> Result<Option<String>> {
        Ok(Some("topic".to_owned()))
    }

    fn merge_bases(&self, _: &CommitId, _: &CommitId) -> Result<Vec<CommitId>> {
        Ok(vec![commit("1")])
    }

    fn diff(&self, _: &CommitRange, _: Dialect) -> Result<Arc<Diff>> {
        let (added, digest) =
            (FileChange::new("src/tax.js", FileStatus::Added, None), Digest::of(b"patch"));
        Ok(Arc::new(Diff::new(
            digest,
            vec![FileDiff::new(added, Some((0, 0)), digest, Vec::new())],
        )))
    }
}

fn first_review() -> Derived<ScopeDecision> {
    let judgement = ScopeJudgement { checked: true, ..ScopeJudgement::default() };
    let (base, policy) = (ScopeBase::Branch("main"), ScopePolicy::default());
    derive_scope(&TwoCommits, &commit("2"), base, &policy, &judgement).unwrap().result.unwrap()
}

#[test]
fn a_fault_of_shape_does_not_hide_one_of_fact() {
    let text = first_review().text.replace("tax.js", "vat.js").replace("\"initial\"", "1");
    let (decision, head, policy) = (Document::new(text), commit("2"), ScopePolicy::default());
    let check =
        ScopeInputs::new(&decision, &head, SurfaceInputs::Branch { base_ref: None }, &policy);

    let report = validate_scope_decision(&TwoCommits, &check).unwrap();

    let faults =
        report.errors().map(|fault| (fault.code.as_str(), fault.pointer.as_deref(), fault.line));
    assert_eq!(
        faults.collect::<Vec<_>>(),
        [
            ("wrong-type", Some("/mode"), Some(4)),
            ("changed-files-mismatch", Some("/changed_files"), Some(15))
        ]
    );
}

#[test]
fn equal_findings_count_once_and_refuted_ones_not_at_all() {
    let finding = |critic| {
        json!({
            "path": "src/tax.js", "line": 1, "severity": "Blocking", "category": "Logic",
            "critic": critic, "anchor": "natural", "why": "", "recommendation": "", "body": "",
        })
    };
    let findings = json!({
        "schema": "play-review/findings/v2",
        "findings": [finding("VALID"), finding("DOWNGRADE")],
        "carry_forward": [finding("VALID"), finding("VALID"), finding("INVALID")],
        "incomplete_topical_routes": [],
    });
    let (scope, findings) =
        (Document::new(first_review().text), Document::new(findings.to_string()));
    let head = commit("2");
    let derived = derive_summary(&TwoCommits, &head, &DeriveSummaryInputs::new(&scope, &findings));
    let summary = Document::new(derived.unwrap().result.unwrap().text);
    let linked =
        |kind, _: &str| Ok(if kind == ArtifactKind::Findings { &findings } else { &scope }.clone());

    let report =
        validate_approval_summary(&TwoCommits, &SummaryInputs::new(&summary, &head), &linked);

    let counts = FindingCounts {
        blocker_count: 1,
        nit_count: 1,
        carry_forward_count: 2,
        incomplete_topical_count: Some(0),
    };
    let approval = Approval {
        terminal_state: TerminalState::Blocked,
        gate_result: GateResult::Blocking,
        counts,
    };
    assert_eq!(report.unwrap().result, Some(approval));
}
