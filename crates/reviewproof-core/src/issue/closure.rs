//! Whether the statements of a verdict make the case for closing, be it derived or read.

use std::collections::HashSet;

use super::body::{Body, wording};
use super::evidence::{Proof, proofs, split_statement};
use super::sheet::{ClaimStatus, Closure, Note, after_word};
use crate::text::{listed, quoted};

/// How a derived verdict says that a merged pull request stands for every criterion.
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
    let needed = match closure {
        Closure::Invalid => ClaimStatus::Refuted,
        Closure::Completed => ClaimStatus::Verified,
    };
    let stated: Vec<_> = evidence
        .iter()
        .flat_map(|note| statements(&note.text).chain(statements(unlabelled(&note.text, needed))))
        .collect();
    let criteria = body.filter(|_| closure == Closure::Completed).map(Body::criteria);
    let relied_on =
        stated.iter().copied().chain(criteria.into_iter().flatten().map(String::as_str));
    let mut relied_on = claims_among(claims, relied_on, wording);
    // Brackets may be all that tells two claims apart, so they are dropped only as a last resort.
    if closure == Closure::Invalid && relied_on.is_empty() {
        relied_on = claims_among(claims, stated.iter().copied(), |text| wording(unbracketed(text)));
    }
    if let Some(claim) = relied_on.iter().find(|claim| claim.mark != needed) {
        let text = quoted(split_statement(&claim.text).0);
        return Some(Shortfall::new(
            format!("{closure} needs {text} to be {needed}, and the claim is {}", claim.mark),
            "a goal that holds in part, or any doubt, calls for an update",
        ));
    }
    match closure {
        Closure::Invalid => relied_on.is_empty().then(|| {
            Shortfall::new(
                "the issue is called Invalid, but the evidence states no Refuted claim",
                "only a Refuted central claim makes it so; give it in the words of `Claims:`",
            )
        }),
        Closure::Completed if evidence.iter().any(delivers_all) => None,
        Closure::Completed => unproved(body?, &stated),
    }
}

/// The claims that have the `key` of one of `texts`.
fn claims_among<'c, 't>(
    claims: &'c [Note<ClaimStatus>],
    texts: impl Iterator<Item = &'t str>,
    key: fn(&str) -> String,
) -> Vec<&'c Note<ClaimStatus>> {
    let keys: HashSet<_> = texts.map(key).collect();
    claims.iter().filter(|it| statements(&it.text).any(|text| keys.contains(&key(text)))).collect()
}

/// Whether `text` says "everything" and no more. Any other word could name a part or an exception.
fn means_all(text: &str) -> bool {
    const ALL: &[&str] = &["all", "each", "every", "whole"];
    const FILLERS: &[&str] = &[
        "",
        "acceptance",
        "are",
        "criteria",
        "criterion",
        "delivered",
        "delivers",
        "goal",
        "is",
        "it",
        "merged",
        "met",
        "of",
        "pr",
        "the",
        "them",
    ];

    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !FILLERS.contains(word));
    matches!(words.collect::<Vec<_>>()[..], [word] if ALL.contains(&word))
}

fn delivers_all(note: &Note) -> bool {
    statements(unlabelled(&note.text, ClaimStatus::Verified)).any(means_all)
        && proofs(note.evidence()).iter().any(|proof| matches!(proof, Proof::Pull(..)))
}

fn unproved(body: &Body<'_>, stated: &[&str]) -> Option<Shortfall> {
    if let Some(line) = body.unread_criteria() {
        return Some(Shortfall::new(
            format!(
                "line {line} of the issue mentions acceptance criteria, but none is listed under `## Acceptance criteria`"
            ),
            "edit the issue to list them there, and validate again",
        ));
    }
    let unproved = body.criteria_beyond(stated.iter().copied());
    (!unproved.is_empty()).then(|| {
        Shortfall::new(
            format!("the evidence lacks the acceptance criteria {}", listed(unproved)),
            "prove each in the issue's words, or write `All acceptance criteria — <merged pull request>`; \
             a goal that holds in part calls for an update",
        )
    })
}

/// What a line may be stating: it can have a dash of its own, or its evidence in brackets.
fn statements(line: &str) -> impl Iterator<Item = &str> {
    let first = split_statement(line).0;
    let mark = if first == line { " (" } else { " — " };
    line.rsplit_once(mark).map(|(longest, _)| longest).into_iter().chain([first])
}

/// `line` without a label such as `Refuted:` or `Central claim refuted:`.
fn unlabelled(line: &str, status: ClaimStatus) -> &str {
    let line = after_word(line, "Central claim").unwrap_or(line);
    after_word(line, status.as_str()).unwrap_or(line)
}

/// `text` without the remarks in brackets that end it, such as a Refuted claim's real symbol.
fn unbracketed(text: &str) -> &str {
    let mut text = text.trim_end_matches(['.', '*']);
    while let Some((before, _)) = text.strip_suffix(')').and_then(|it| it.rsplit_once(" (")) {
        text = before;
    }
    text
}
