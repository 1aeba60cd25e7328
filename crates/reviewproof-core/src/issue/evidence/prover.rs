//! Holding proofs to the baseline.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::grep::Searched;
use super::{Cited, Complain, Grep, Proof, Recorded, misnumbered, proofs, record, unreadable};
use crate::citation::{Absence, Citation, Resolution, Resolver};
use crate::git::{CommitId, GitFacts};
use crate::issue::pinned::Pinned;
use crate::issue::reference::{RepoName, is_commit_id};
use crate::issue::{PinnedCommit, PullStanding};
use crate::text::{listed, quoted};
use crate::{Diagnostic, Result, codes};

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

/// Whether `word` is the id of `pin`. Of one that is missing, only the digits given are known.
fn is_id_of(word: &str, pin: &PinnedCommit) -> bool {
    let id = pin.commit.as_ref().map_or(&*pin.revision, CommitId::as_str);
    let agrees =
        || word.bytes().zip(id.bytes()).all(|(one, other)| one.eq_ignore_ascii_case(&other));
    is_commit_id(word)
        && id.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !id.is_empty()
        && agrees()
}

/// Each search that has run, or has been refused.
type Searches = HashMap<(CommitId, Grep), Option<Rc<Searched>>>;

pub(in crate::issue) struct Prover<'a> {
    git: &'a dyn GitFacts,
    pub(in crate::issue) pinned: &'a Pinned,
    resolvers: HashMap<&'a CommitId, Resolver<'a>>,
    standings: HashMap<String, PullStanding>,
    searches: RefCell<Searches>,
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
        git: &dyn GitFacts,
        pinned: &Pinned,
        check: impl FnOnce(&Prover<'_>) -> Result<T>,
    ) -> Result<T> {
        let pins = pinned.baseline.pins.iter().flat_map(|pin| &pin.commit);
        let trees = pinned.baseline.commit.iter().chain(pins).map(|id| Ok((id, git.files_of(id)?)));
        let trees = trees.collect::<Result<Vec<_>>>()?;
        let resolvers = trees.iter().map(|(id, tree)| (*id, Resolver::new(&**tree))).collect();
        let pulls = pinned.baseline.pulls.iter().flatten();
        let standings = pulls.map(|pull| (pull.url.to_ascii_lowercase(), pull.standing)).collect();
        check(&Prover { git, pinned, resolvers, standings, searches: RefCell::default() })
    }

    /// The pinned commit that `word` names.
    pub(in crate::issue) fn pin(&self, word: &str) -> Option<&PinnedCommit> {
        self.pinned.baseline.pins.iter().find(|pin| pin.revision == word || is_id_of(word, pin))
    }

    /// The commit of `pin`, or else of the baseline, if it is in this clone.
    fn commit<'p>(&'p self, pin: Option<&'p PinnedCommit>) -> Option<&'p CommitId> {
        pin.map_or(&self.pinned.baseline.commit, |pin| &pin.commit).as_ref()
    }

    /// `citation` repaired and resolved at `pin`, or else at the baseline. `None` if the commit is not there.
    pub(in crate::issue) fn resolve(
        &self,
        citation: &Citation,
        pin: Option<&PinnedCommit>,
    ) -> Result<Option<(Citation, Resolution)>> {
        let resolver = self.commit(pin).and_then(|commit| self.resolvers.get(commit));
        resolver.map(|resolver| resolver.resolve_repaired(citation)).transpose()
    }

    /// The hits of `grep` at `pin`, or else at the baseline. Each search runs, and is complained of, once.
    pub(in crate::issue) fn search(
        &self,
        grep: &Grep,
        pin: Option<&PinnedCommit>,
        complain: Complain<'_>,
    ) -> Result<Option<Recorded>> {
        Ok(self.outcome(grep, pin, complain)?.map(|outcome| record(&outcome.hits)))
    }

    fn outcome(
        &self,
        grep: &Grep,
        pin: Option<&PinnedCommit>,
        complain: Complain<'_>,
    ) -> Result<Option<Rc<Searched>>> {
        let Some(commit) = self.commit(pin) else { return Ok(None) };
        let key = (commit.clone(), grep.clone());
        if let Some(known) = self.searches.borrow().get(&key) {
            return Ok(known.clone());
        }
        let outcome = grep.run(self.git, commit, complain)?.map(Rc::new);
        self.searches.borrow_mut().insert(key, outcome.clone());
        Ok(outcome)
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

    /// The last pinned commit that `proofs` name, unless they name one that is missing.
    pub(in crate::issue) fn pin_among(&self, proofs: &[Proof]) -> Option<&PinnedCommit> {
        let named = proofs.iter().rev().filter_map(|proof| match proof {
            Proof::Word(word) => self.pin(word).or_else(|| {
                let parts = word.split(|c: char| !c.is_alphanumeric());
                parts.filter(|part| is_commit_id(part)).find_map(|id| self.pin(id))
            }),
            _ => None,
        });
        named.min_by_key(|pin| pin.commit.is_some())
    }

    /// Checks every proof in `text`. Its citations are read at the pinned commit that it names, if any.
    pub(in crate::issue) fn check(&self, text: &str, complain: Complain<'_>) -> Result<Support> {
        let proofs = proofs(text);
        self.check_at(&proofs, self.pin_among(&proofs), &Cited::among(&proofs), complain)
    }

    /// Reports each pull request in the evidence for closing that is no fix.
    pub(in crate::issue) fn require_fixes(&self, proofs: &[Proof], complain: Complain<'_>) {
        for proof in proofs {
            if let Proof::Pull(repo, number) = proof {
                self.not_a_fix(repo, *number).into_iter().for_each(complain);
            }
        }
    }

    /// Reports each search with a path that selects no file, in evidence for closing that has been checked.
    pub(in crate::issue) fn require_files(
        &self,
        proofs: &[Proof],
        pin: Option<&PinnedCommit>,
        complain: Complain<'_>,
    ) -> Result<()> {
        for proof in proofs {
            if let Proof::Search(Ok(grep), _, at) = proof
                && let Some(outcome) = self.outcome(grep, at.pin(pin), &drop)?
                && !outcome.idle_paths.is_empty()
            {
                complain(grep.proves_nothing(&outcome.idle_paths));
            }
        }
        Ok(())
    }

    /// Checks `proofs`, which are some of those of a line that names `pin` and cites `cited`.
    pub(in crate::issue) fn check_at(
        &self,
        proofs: &[Proof],
        pin: Option<&PinnedCommit>,
        cited: &Cited,
        complain: Complain<'_>,
    ) -> Result<Support> {
        if self.pinned.missing().is_some() || pin.is_some_and(|pin| pin.commit.is_none()) {
            return Ok(Support::Unavailable);
        }
        proofs.iter().try_fold(Support::Nothing, |support, proof| {
            Ok(support.max(self.check_one(proof, pin, cited, complain)?))
        })
    }

    fn check_one(
        &self,
        proof: &Proof,
        pin: Option<&PinnedCommit>,
        cited: &Cited,
        complain: Complain<'_>,
    ) -> Result<Support> {
        let in_code = if pin.is_some() { Support::AtPinnedCommit } else { Support::AtBaseline };
        Ok(match proof {
            Proof::Citation(citation) | Proof::Lookalike(citation) => {
                let resolution = self.resolve(citation, pin)?.map(|(_, found)| found);
                let has_no_file = resolution == Some(Resolution::Absent(Absence::File));
                if has_no_file && matches!(proof, Proof::Lookalike(_)) {
                    return Ok(Support::Nothing);
                }
                resolution
                    .and_then(|found| found.diagnostic(citation))
                    .into_iter()
                    .for_each(complain);
                in_code
            }
            Proof::Misnumbered(place) => {
                complain(misnumbered(place));
                in_code
            }
            Proof::Search(Err(error), ..) => {
                complain(unreadable(error.clone()));
                in_code
            }
            Proof::Search(Ok(grep), recorded, at) => {
                let Some(found) = self.outcome(grep, at.pin(pin), complain)? else {
                    return Ok(in_code);
                };
                let hits = record(&found.hits);
                match recorded {
                    Some(recorded) if hits != *recorded => complain(hits_differ(&hits, recorded)),
                    // The words around a bare search cannot be read, so it claims the cited hits only.
                    None if !found.hits.iter().all(|hit| cited.has(hit)) => {
                        complain(hits_unrecorded(grep, &hits))
                    }
                    _ => {}
                }
                in_code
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
    Diagnostic::new(
        codes::SEARCH_HITS_DIFFER,
        "the recorded hits are not those that the search finds",
    )
    .expected(show_hits(hits))
    .actual(show_hits(recorded))
    .help("record each hit's file and whole line")
}

fn hits_unrecorded(grep: &Grep, hits: &Recorded) -> Diagnostic {
    Diagnostic::new(codes::SEARCH_HITS_DIFFER, format!("{} has hits that are neither cited nor recorded", quoted(grep)))
        .expected(show_hits(hits))
        .help("cite each as `file:line`, or follow it with `; hits at BASE:` and each file and line of text; in a judgement, give it as a `search`")
}

/// The fault of a statement whose evidence has no proof.
pub(in crate::issue) fn uncited(what: &str) -> Diagnostic {
    Diagnostic::new(
        codes::CLAIM_UNCITED,
        format!("{what} has no `file:line`, search or merged pull request"),
    )
    .help("cite the code at the baseline; a claim that you could not trace is Unverified")
}
