//! The bar for closing an issue, which a derived verdict and a written one must both clear.

use std::collections::HashSet;

use super::body::{Demands, IssuePassage, wording};
use super::evidence::{Proof, proofs, split_statement};
use super::written::{ClaimStatus, CloseAs, Parts, after_word, first_word};
use crate::prose::undismissible;
use crate::text::{listed, quoted, words};
use crate::{Diagnostic, codes};

/// Why a case falls short, and what would mend it.
pub(super) struct Shortfall {
    pub(super) cause: String,
    pub(super) cure: &'static str,
}

/// What a verdict offers for closing.
pub(super) struct ClosingEvidence<'a> {
    pub(super) close_as: CloseAs,
    /// Each claim, with the ways in which its words can be read.
    pub(super) claims: Vec<(ClaimStatus, Vec<&'a str>)>,
    /// What the evidence is said to prove.
    pub(super) statements: Vec<&'a str>,
    /// The ids of the criteria and unread entries that are proved or dismissed by id.
    pub(super) ids: HashSet<&'a str>,
    /// Whether a merged pull request stands for every criterion.
    pub(super) is_delivered_whole: bool,
}

impl CloseAs {
    /// The status of the claims that closing rests on.
    fn needs(self) -> ClaimStatus {
        match self {
            Self::Invalid => ClaimStatus::Refuted,
            Self::Completed => ClaimStatus::Verified,
        }
    }
}

impl<'a> ClosingEvidence<'a> {
    /// The plea of a verdict that was read from its text.
    pub(super) fn read(close_as: CloseAs, parts: &'a Parts) -> Self {
        let lines = || parts.evidence.iter().map(|note| unlabelled(&note.text, close_as.needs()));
        let stated = parts.evidence.iter().map(|note| &*note.text).chain(lines());
        let ids = lines().chain(parts.dismissed.iter().map(|note| &*note.text));
        Self {
            close_as,
            claims: parts
                .claims
                .iter()
                .map(|it| (it.mark, statements(&it.text).collect()))
                .collect(),
            statements: stated.flat_map(statements).collect(),
            ids: ids.map(first_word).collect(),
            is_delivered_whole: lines().any(|line| {
                statements(line).any(|text| delivers_all(text, &proofs(split_statement(line).1)))
            }),
        }
    }

    /// What keeps it from closing the issue. Without its `demands`, criteria are not compared.
    pub(super) fn shortfall(&self, demands: Option<&Demands>) -> Option<Shortfall> {
        let (close_as, needed) = (self.close_as, self.close_as.needs());
        let demands = demands.filter(|_| close_as == CloseAs::Completed);
        let criteria = demands.iter().flat_map(|it| &it.criteria).map(|criterion| &*criterion.text);
        let stated = || self.statements.iter().copied();
        let mut relied_on = self.claims_among(stated().chain(criteria), wording);
        // Brackets may be all that tells two claims apart, so they are dropped only as a last resort.
        if close_as == CloseAs::Invalid && relied_on.is_empty() {
            relied_on = self.claims_among(stated(), |text| wording(unbracketed(text)));
        }
        if let Some((status, readings)) = relied_on.iter().find(|(status, _)| *status != needed) {
            let text = quoted(readings.last().copied().unwrap_or_default());
            return Some(Shortfall {
                cause: format!("{close_as} needs {text} to be {needed}, and the claim is {status}"),
                cure: "a goal that holds in part, or any doubt, calls for an update",
            });
        }
        match close_as {
            CloseAs::Invalid => relied_on.is_empty().then(|| Shortfall {
                cause: "the issue is called Invalid, but the evidence states no Refuted claim"
                    .into(),
                cure: "only a Refuted central claim makes it so; give it in the words of `Claims:`",
            }),
            CloseAs::Completed => self.unproved(demands.filter(|_| !self.is_delivered_whole)?),
        }
    }

    /// The claims that have the `key` of one of `texts`.
    fn claims_among<'t>(
        &self,
        texts: impl Iterator<Item = &'t str>,
        key: fn(&str) -> String,
    ) -> Vec<&(ClaimStatus, Vec<&'a str>)> {
        let keys: HashSet<_> = texts.map(key).collect();
        let is_among = |readings: &[&str]| readings.iter().any(|text| keys.contains(&key(text)));
        self.claims.iter().filter(|(_, readings)| is_among(readings)).collect()
    }

    fn is_left(&self, passage: &IssuePassage) -> bool {
        !self.ids.contains(&*passage.id)
    }

    fn unproved(&self, demands: &Demands) -> Option<Shortfall> {
        if let Some((_, line)) = demands.missed_criteria().find(|(it, _)| self.is_left(it)) {
            return Some(Shortfall {
                cause: format!(
                    "the text at line {line} of the issue mentions acceptance criteria, but none is listed under `## Acceptance criteria`"
                ),
                cure: "edit the issue to list them there, or prove or dismiss that text by its id",
            });
        }
        let mut unproved = demands.criteria_beyond(&self.statements);
        unproved.retain(|criterion| self.is_left(criterion));
        (!unproved.is_empty()).then(|| Shortfall {
            cause: format!("the evidence lacks the acceptance criteria {}", listed(unproved.iter().map(|it| &it.text))),
            cure: "prove each in the issue's words, or write `All acceptance criteria — <merged pull request>`; \
                   a goal that holds in part calls for an update",
        })
    }

    /// Whether the central claim of a plea of Completed must still hold, whichever that is: all
    /// claims do, and not all just repeat the evidence.
    pub(super) fn leaves_every_claim_standing(&self) -> bool {
        let repeats = self.claims_among(self.statements.iter().copied(), wording).len();
        self.close_as == CloseAs::Completed
            && self.claims.iter().all(|(status, _)| status.holds())
            && repeats < self.claims.len()
    }

    /// A fault for each unread entry that a plea of Completed neither proves nor dismisses.
    pub(super) fn unaccounted(&self, demands: &Demands) -> Vec<Diagnostic> {
        let mut left = demands.unread_beyond(&self.statements);
        left.retain(|entry| self.close_as == CloseAs::Completed && self.is_left(entry));
        let fault = |IssuePassage { id, text, line, .. }: &IssuePassage| {
            let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
            let message = format!("`{id}`{place} of the issue is not read: {}", quoted(text));
            let help = "prove it under `close.criteria`, or give its id under `close.dismissed`; \
                        in a verdict, start a line of `Evidence:` or `Dismissed:` with the id";
            Diagnostic::new(codes::SECTION_NOT_READ, message).expected(id).help(help).into_error()
        };
        left.into_iter().map(fault).collect()
    }
}

/// The fault of naming `id`, which the issue does not have.
pub(super) fn unknown_id(id: &str) -> Diagnostic {
    let message = format!("the issue has no criterion or unread entry {}", quoted(id));
    let help = "take the ids from a baseline that was given the same snapshot";
    Diagnostic::new(codes::ITEM_NOT_IN_PLAN, message).actual(id).help(help)
}

/// The fault, if any, of dismissing `id`, which is that of `passage`.
pub(super) fn refuse_dismissal(id: &str, passage: Option<&IssuePassage>) -> Option<Diagnostic> {
    match passage {
        Some(passage) => (!passage.dismissible).then(|| undismissible(&passage.text)),
        None => Some(unknown_id(id)),
    }
}

impl ClaimStatus {
    /// Whether what is claimed is so, if only under some configuration.
    pub(super) fn holds(self) -> bool {
        matches!(self, Self::Verified | Self::Conditional)
    }
}

/// The fault of Completed beside a central claim that holds.
pub(super) fn still_there(claim: &str) -> Diagnostic {
    let message = format!("the issue is called Completed, but {claim} still holds");
    Diagnostic::new(codes::CENTRAL_CLAIM_HOLDS, message).help(
        "the central claim is the behaviour to change: once that is gone, the claim is Refuted",
    )
}

/// Whether the statement `text` with its `proofs` says that a pull request delivers everything.
pub(super) fn delivers_all(text: &str, proofs: &[Proof]) -> bool {
    means_all(text) && proofs.iter().any(|proof| matches!(proof, Proof::Pull(..)))
}

/// Whether `text` says "everything" and no more. Any other word could name a part or an exception.
fn means_all(text: &str) -> bool {
    const FILLERS: &str =
        "acceptance|are|criteria|criterion|delivered|delivers|goal|is|it|merged|met|of|pr|the|them";

    let is_filler = |word: &str| FILLERS.split('|').any(|filler| filler.eq_ignore_ascii_case(word));
    let rest: Vec<_> = words(text).filter(|word| !is_filler(word)).map(str::to_lowercase).collect();
    matches!(&rest[..], [word] if ["all", "each", "every", "whole"].contains(&&**word))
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
