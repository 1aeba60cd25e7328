//! Holding proofs to the baseline.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::grep::unusable;
use super::{Complain, Grep, Proof, Recorded, proofs, record};
use crate::citation::{Absence, Citation, Resolution, Resolver};
use crate::git::CommitId;
use crate::issue::pinned::Pinned;
use crate::issue::reference::RepoName;
use crate::issue::{IssueFacts, PinnedCommit, PullStanding};
use crate::text::listed;
use crate::{Diagnostic, Result, codes};

/// The shortest abbreviation of a commit id that is taken for one in prose.
const ID_DIGITS: usize = 7;

/// What a piece of evidence offers, weakest first. A proof that fails is reported as a fault of its
/// own, and still counts here so that it is not reported again as missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::issue) enum Support {
    #[default]
    Nothing,
    AtPinnedCommit,
    AtBaseline,
    MergedPull,
    /// It rests on a commit that this clone lacks, which no other proof makes up for.
    Unavailable,
}

fn names_commit(word: &str, commit: &CommitId) -> bool {
    word.len() >= ID_DIGITS && commit.as_str().starts_with(word)
}

pub(in crate::issue) struct Prover<'a> {
    git: &'a dyn IssueFacts,
    pub(in crate::issue) pinned: &'a Pinned,
    resolvers: HashMap<&'a CommitId, Resolver<'a>>,
    standings: HashMap<String, PullStanding>,
    searches: RefCell<HashMap<Grep, Option<Recorded>>>,
    /// The searches that have run and read no file.
    fileless: RefCell<HashSet<Grep>>,
}

impl Support {
    /// Only the baseline's own code can close an issue.
    pub(in crate::issue) fn can_close(self) -> bool {
        matches!(self, Self::AtBaseline | Self::MergedPull)
    }
}

impl Prover<'_> {
    /// Runs `check` with a prover for the commits of `pinned`.
    pub(in crate::issue) fn with<T>(
        git: &dyn IssueFacts,
        pinned: &Pinned,
        check: impl FnOnce(&Prover<'_>) -> Result<T>,
    ) -> Result<T> {
        let pins = pinned.baseline.pins.iter().flat_map(|pin| &pin.commit);
        let trees = pinned.baseline.commit.iter().chain(pins).map(|id| Ok((id, git.files(id)?)));
        let trees = trees.collect::<Result<Vec<_>>>()?;
        let resolvers = trees.iter().map(|(id, tree)| (*id, Resolver::new(&**tree))).collect();
        let pulls = pinned.baseline.pulls.iter().flatten();
        let standings = pulls.map(|pull| (pull.url.to_ascii_lowercase(), pull.standing)).collect();
        let (searches, fileless) = Default::default();
        check(&Prover { git, pinned, resolvers, standings, searches, fileless })
    }

    /// The pinned commit that `word` names.
    pub(in crate::issue) fn pin(&self, word: &str) -> Option<&PinnedCommit> {
        self.pinned.baseline.pins.iter().find(|pin| {
            let id = pin.commit.clone().or_else(|| pin.revision.parse().ok());
            pin.revision == word || id.is_some_and(|id| names_commit(word, &id))
        })
    }

    /// Resolves `citation` at `pin`, or else at the baseline. `None` if the commit is not there.
    pub(in crate::issue) fn resolve(
        &self,
        citation: &Citation,
        pin: Option<&PinnedCommit>,
    ) -> Result<Option<Resolution>> {
        let commit = pin.map_or(&self.pinned.baseline.commit, |pin| &pin.commit);
        let resolver = commit.as_ref().and_then(|commit| self.resolvers.get(commit));
        resolver.map(|resolver| resolver.resolve(citation)).transpose()
    }

    /// The hits of `grep` at the baseline. Each search runs, and is complained of, once.
    pub(in crate::issue) fn search(
        &self,
        grep: &Grep,
        complain: Complain<'_>,
    ) -> Result<Option<Recorded>> {
        let Some(commit) = &self.pinned.baseline.commit else { return Ok(None) };
        if let Some(known) = self.searches.borrow().get(grep) {
            return Ok(known.clone());
        }
        let found = grep.run(self.git, commit, complain)?;
        if found.as_ref().is_some_and(|found| !found.has_files) {
            self.fileless.borrow_mut().insert(grep.clone());
        }
        let hits = found.map(|found| record(&found.hits));
        self.searches.borrow_mut().insert(grep.clone(), hits.clone());
        Ok(hits)
    }

    /// Why a pull request is no fix, or `None` if it is one.
    pub(in crate::issue) fn not_a_fix(&self, repo: &RepoName, number: u64) -> Option<Diagnostic> {
        let url = repo.pull_url(number);
        let why = match self.standings.get(&url.to_ascii_lowercase()) {
            Some(PullStanding::Fix) => return None,
            Some(PullStanding::Open) => "is still open",
            Some(PullStanding::Closed) => "was closed without being merged",
            Some(PullStanding::Elsewhere) => "is not in the baseline",
            Some(PullStanding::Reverted) => "was reverted",
            Some(PullStanding::Unconfirmed) => "is merged, but its merge commit was not looked up",
            None => "is not among the baseline's linked pull requests",
        };
        let help = "cite the code instead, or pin the baseline with `timeline` and `pulls`";
        Some(Diagnostic::new(codes::PULL_NOT_A_FIX, format!("{url} {why}")).help(help))
    }

    /// The last pinned commit that `proofs` name.
    pub(in crate::issue) fn pin_among(&self, proofs: &[Proof]) -> Option<&PinnedCommit> {
        proofs.iter().rev().find_map(|proof| match proof {
            Proof::Word(word) => self.pin(word),
            _ => None,
        })
    }

    /// Checks every proof in `text`. Its citations are read at the pinned commit that it names, if any.
    pub(in crate::issue) fn check(&self, text: &str, complain: Complain<'_>) -> Result<Support> {
        let proofs = proofs(text);
        self.check_at(&proofs, self.pin_among(&proofs), complain)
    }

    /// Reports each pull request in the evidence for closing that is no fix.
    pub(in crate::issue) fn require_fixes(&self, text: &str, complain: Complain<'_>) {
        for proof in proofs(text) {
            if let Proof::Pull(repo, number) = proof {
                self.not_a_fix(&repo, number).into_iter().for_each(complain);
            }
        }
    }

    /// Reports each search that reads no file, in evidence for closing that has been checked.
    pub(in crate::issue) fn require_files(&self, text: &str, complain: Complain<'_>) -> Result<()> {
        for proof in proofs(text) {
            let Proof::Search(Ok(grep), _) = proof else { continue };
            self.search(&grep, &drop)?;
            if self.fileless.borrow().contains(&grep) {
                complain(grep.proves_nothing());
            }
        }
        Ok(())
    }

    pub(in crate::issue) fn check_at(
        &self,
        proofs: &[Proof],
        pin: Option<&PinnedCommit>,
        complain: Complain<'_>,
    ) -> Result<Support> {
        if self.pinned.missing().is_some() || pin.is_some_and(|pin| pin.commit.is_none()) {
            return Ok(Support::Unavailable);
        }
        proofs.iter().try_fold(Support::Nothing, |support, proof| {
            Ok(support.max(self.check_one(proof, pin, complain)?))
        })
    }

    fn check_one(
        &self,
        proof: &Proof,
        pin: Option<&PinnedCommit>,
        complain: Complain<'_>,
    ) -> Result<Support> {
        Ok(match proof {
            Proof::Citation(citation) | Proof::Lookalike(citation) => {
                let resolution = self.resolve(citation, pin)?;
                let has_no_file = resolution == Some(Resolution::Absent(Absence::File));
                if has_no_file && matches!(proof, Proof::Lookalike(_)) {
                    return Ok(Support::Nothing);
                }
                resolution
                    .and_then(|found| found.diagnostic(citation))
                    .into_iter()
                    .for_each(complain);
                if pin.is_some() { Support::AtPinnedCommit } else { Support::AtBaseline }
            }
            Proof::Search(Err(error), _) => {
                complain(unusable(error.clone()));
                Support::AtBaseline
            }
            Proof::Search(Ok(grep), recorded) => {
                let hits = self.search(grep, complain)?;
                if let Some((hits, recorded)) = hits.zip(recorded.as_ref())
                    && hits != *recorded
                {
                    complain(hits_differ(&hits, recorded));
                }
                Support::AtBaseline
            }
            Proof::Pull(repo, number) if self.not_a_fix(repo, *number).is_none() => {
                Support::MergedPull
            }
            Proof::Pull(..) | Proof::Word(_) => Support::Nothing,
        })
    }
}

pub(in crate::issue) fn show_hits<'a>(
    hits: impl IntoIterator<Item = &'a (String, String)>,
) -> String {
    listed(hits.into_iter().map(|(path, text)| format!("{path}: {text}")))
}

fn hits_differ(hits: &Recorded, recorded: &Recorded) -> Diagnostic {
    Diagnostic::new(codes::SEARCH_HITS_DIFFER, "the recorded hits are not those at the baseline")
        .expected(show_hits(hits))
        .actual(show_hits(recorded))
        .help("record each hit's file and whole line")
}

/// The fault of a statement whose evidence has no proof.
pub(in crate::issue) fn uncited(what: &str) -> Diagnostic {
    Diagnostic::new(
        codes::CLAIM_UNCITED,
        format!("{what} has no `file:line`, search or merged pull request"),
    )
    .help("cite the code at the baseline; a claim that you could not trace is Unverified")
}
