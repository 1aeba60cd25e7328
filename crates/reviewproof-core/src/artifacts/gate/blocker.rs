//! One blocker, from the review that found it on.

use schemars::JsonSchema;
use serde::Serialize;

use super::flagged_lines::Sources;
use super::listing::Listing;
use crate::flagged::{FlaggedCode, Place};
use crate::git::CommitId;
use crate::text::{printable_line, quoted, shortened};
use crate::{Diagnostic, Digest, Result, codes};

const ID_DIGITS: usize = 8;
/// A refusal cuts a blocker's words to this. The result has them all.
const SHOWN_CHARS: usize = 1000;

/// A blocker that nothing has closed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OpenBlocker {
    /// What closes it under `resolved`. It stays the same from review to review.
    pub id: String,
    /// Its file at the head.
    pub path: String,
    /// Its line at the head.
    pub line: u64,
    /// What its reviewer said.
    pub text: String,
    /// The commit whose review listed it last.
    pub listed_at: CommitId,
}

/// The review that is being applied.
pub(super) struct Reviewed<'a> {
    pub(super) commit: &'a CommitId,
    pub(super) sources: &'a Sources<'a>,
    /// The file of its findings.
    pub(super) file: &'a str,
}

impl Reviewed<'_> {
    /// The code that `listing` flags, if its last line is at `place`.
    fn code(&self, listing: &Listing, place: Place) -> Result<FlaggedCode> {
        let lines = listing.lines_ending_at(place.line);
        let text = if lines.is_some() { self.sources.file(&place.path)? } else { None };
        Ok(FlaggedCode::new(self.commit, place, text.as_deref().zip(lines)))
    }
}

pub(super) struct Blocker {
    pub(super) id: String,
    /// The first name that a reviewer gave it.
    pub(super) name: Option<(String, CommitId)>,
    found_at: CommitId,
    /// As it was listed last, at which commit and in which file.
    pub(super) listing: Listing,
    pub(super) listed_at: CommitId,
    file: String,
    /// One piece, unless a later review put it elsewhere while the first still stood. The last is the latest.
    pub(super) code: Vec<FlaggedCode>,
    /// Its place at the review before, if it was open there.
    place_before: Option<Place>,
}

impl Blocker {
    pub(super) fn new(listing: Listing, review: &Reviewed<'_>) -> Result<Self> {
        let identity = format!("{}{}", review.commit, listing.identity());
        Ok(Self {
            id: Digest::of(identity.as_bytes()).to_string().chars().take(ID_DIGITS).collect(),
            name: listing.name.clone(),
            found_at: review.commit.clone(),
            code: vec![review.code(&listing, listing.place.clone())?],
            listing,
            listed_at: review.commit.clone(),
            file: review.file.to_owned(),
            place_before: None,
        })
    }

    /// Takes a later review's `listing` of it.
    pub(super) fn relist(&mut self, listing: Listing, review: &Reviewed<'_>) -> Result<()> {
        // An entry that was copied forward still has the line of its own commit.
        let is_copy = listing.is_carried && listing.place == self.listing.place;
        let is_followed = self.code.iter().all(|code| code.stuck_at().is_none());
        let place = if is_copy && is_followed { self.place() } else { &listing.place }.clone();
        self.code.retain(|code| code.has_lines() && !code.is_gone());
        if !self.code.iter().any(|code| *code.place() == place && code.stuck_at().is_none()) {
            self.code.push(review.code(&listing, place)?);
        }
        self.name = self.name.take().or_else(|| listing.name.clone());
        self.listing = listing;
        (self.listed_at, self.file) = (review.commit.clone(), review.file.to_owned());
        Ok(())
    }

    /// Notes where it is, before its code is followed to the next review.
    pub(super) fn remember_place(&mut self) {
        self.place_before = self.place_if_open().cloned();
    }

    pub(super) fn is_open(&self) -> bool {
        self.code.iter().any(|code| !code.is_gone())
    }

    /// The latest piece of its code that stands, or else the latest.
    fn latest_code(&self) -> Option<&FlaggedCode> {
        self.code.iter().rfind(|code| !code.is_gone()).or(self.code.last())
    }

    /// Where it is, or was until its code went.
    pub(super) fn place(&self) -> &Place {
        self.latest_code().map_or(&self.listing.place, FlaggedCode::place)
    }

    pub(super) fn place_if_open(&self) -> Option<&Place> {
        self.is_open().then(|| self.place())
    }

    pub(super) fn place_before(&self) -> Option<&Place> {
        self.place_before.as_ref()
    }

    /// Its place as it was listed, unless it is long gone.
    pub(super) fn listed_place_if_recent(&self) -> Option<&Place> {
        (self.is_open() || self.place_before.is_some()).then_some(&self.listing.place)
    }

    /// The commit that a disposition of it names.
    pub(super) fn origin(&self) -> &CommitId {
        self.name.as_ref().map_or(&self.found_at, |(_, origin)| origin)
    }

    /// It as a result, and as a fault that says how to close it. `head` is the commit at the gate.
    pub(super) fn describe(&self, head: &CommitId) -> (OpenBlocker, Diagnostic) {
        let (Place { path, line }, Listing { body, why, .. }) =
            (self.place().clone(), &self.listing);
        let text = if body.contains(why.trim()) { body.clone() } else { format!("{why} {body}") };
        let (code, which) = if self.listed_at == *head {
            (codes::BLOCKER_OPEN, "a blocker")
        } else {
            (codes::BLOCKER_FORGOTTEN, "an earlier blocker")
        };
        let stuck_at = self.latest_code().and_then(FlaggedCode::stuck_at);
        let commit =
            stuck_at.map(|it| format!(" of `{it}`, which cannot be compared with the head"));
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        let message = format!(
            "{which} is open at {}{}: {}",
            quoted(format_args!("{path}:{line}")),
            commit.unwrap_or_default(),
            printable_line(&shortened(&words, SHOWN_CHARS)),
        );
        let fault = Diagnostic::new(code, message).file(&self.file).help(self.cure());
        (
            OpenBlocker {
                id: self.id.clone(),
                path,
                line,
                text,
                listed_at: self.listed_at.clone(),
            },
            fault,
        )
    }

    fn cure(&self) -> String {
        let mut ways = Vec::new();
        if self.code.iter().all(|code| code.has_lines() && code.stuck_at().is_none()) {
            ways.push("rewrite the flagged code and review that commit".to_owned());
        }
        ways.extend(
            self.listing
                .tool
                .as_ref()
                .map(|tool| format!("review a later commit with {}", quoted(tool))),
        );
        ways.push(format!(
            r#"record a review that has `{{"id": "{}", "reason": "…"}}` under `resolved`"#,
            self.id
        ));
        ways.extend(self.name.as_ref().map(|(id, origin)| {
            format!("list {}, with the origin `{origin}`, under `prior_dispositions`", quoted(id))
        }));
        format!("to close it, {}", ways.join("; or "))
    }
}
