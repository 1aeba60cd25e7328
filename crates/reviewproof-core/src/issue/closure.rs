//! Whether the statements of a verdict make the case for closing, be it derived or read.

use std::collections::HashSet;

use super::body::{Body, wording};
use super::evidence::{Proof, proofs, split_statement};
use super::sheet::{ClaimStatus, Closure, Note};
use crate::text::{listed, quoted};

/// The one statement by which a merged pull request stands for every criterion.
pub(super) const WHOLE_GOAL: &str = "The whole goal is delivered";

/// Why a case falls short, and what would mend it.
pub(super) struct Shortfall {
    pub(super) cause: String,
    pub(super) cure: String,
}

impl Shortfall {
    fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { cause: cause.into(), cure: cure.into() }
    }
}

/// What keeps `evidence` from closing the issue. Without its `body`, criteria are not compared.
pub(super) fn shortfall(
    closure: Closure,
    claims: &[Note<ClaimStatus>],
    evidence: &[Note],
    body: Option<&Body<'_>>,
) -> Option<Shortfall> {
    let mut relied_on: HashSet<_> = evidence.iter().flat_map(statements).map(wording).collect();
    let needed = match closure {
        Closure::Invalid => ClaimStatus::Refuted,
        Closure::Completed => {
            relied_on.extend(body.iter().flat_map(|body| body.criteria()).map(|it| wording(&it)));
            ClaimStatus::Verified
        }
    };
    let is_relied_on = |claim: &&Note<ClaimStatus>| {
        statements(claim).any(|text| relied_on.contains(&wording(text)))
    };
    let claims: Vec<_> = claims.iter().filter(is_relied_on).collect();
    if let Some(claim) = claims.iter().find(|claim| claim.mark != needed) {
        let text = quoted(split_statement(&claim.text).0);
        return Some(Shortfall::new(
            format!("{closure} needs {text} to be {needed}, and the claim is {}", claim.mark),
            "a goal that holds in part, or any doubt, calls for an update",
        ));
    }
    match closure {
        Closure::Invalid => claims.is_empty().then(|| {
            Shortfall::new(
                "the issue is called Invalid, but the evidence states no Refuted claim",
                "only a Refuted central claim makes it so; give it in the words of `Claims:`",
            )
        }),
        Closure::Completed if evidence.iter().any(delivers_all) => None,
        Closure::Completed => unproved(body?, evidence),
    }
}

fn delivers_all(note: &Note) -> bool {
    statements(note).any(|text| wording(text) == wording(WHOLE_GOAL))
        && proofs(note.evidence()).iter().any(|proof| matches!(proof, Proof::Pull(..)))
}

fn unproved(body: &Body<'_>, evidence: &[Note]) -> Option<Shortfall> {
    if let Some(line) = body.unread_criteria() {
        return Some(Shortfall::new(
            format!(
                "line {line} of the issue mentions acceptance criteria, but none is listed under `## Acceptance criteria`"
            ),
            "edit the issue to list them there, and validate again",
        ));
    }
    let unproved = body.criteria_beyond(evidence.iter().flat_map(statements));
    (!unproved.is_empty()).then(|| {
        Shortfall::new(
            format!("the evidence lacks the acceptance criteria {}", listed(unproved)),
            format!(
                "prove each in the issue's words, or write `{WHOLE_GOAL} — <merged pull request>`; \
                 a goal that holds in part calls for an update"
            ),
        )
    })
}

/// What a line may be stating: it can have a dash of its own, or its evidence in brackets.
fn statements<M>(note: &Note<M>) -> impl Iterator<Item = &str> {
    let first = split_statement(&note.text).0;
    let mark = if first == note.text { " (" } else { " — " };
    note.text.rsplit_once(mark).map(|(longest, _)| longest).into_iter().chain([first])
}
