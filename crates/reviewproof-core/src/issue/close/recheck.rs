//! Whether a verdict's evidence still holds at the branch's new tip.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use serde::Deserialize;

use super::{Closer, Flow, Stop, VALIDATE_AGAIN};
use crate::citation::{Absence, Citation, Resolution, Resolver};
use crate::git::revision::find;
use crate::git::{CommitId, CommitRange, Renames};
use crate::issue::evidence::{
    Proof, Recorded, misnumbered, proofs, record, show_hits, uncited, unreadable,
};
use crate::issue::gh::tracking_ref;
use crate::issue::pinned::blocked;
use crate::issue::{Grep, IssueCommand, IssueStep, PullStanding, pulls};
use crate::markdown::code_span;
use crate::text::{listed, quoted};
use crate::{Diagnostic, Severity, codes};

/// The proofs under `Evidence:`.
#[derive(Default)]
struct Grounds {
    citations: Vec<Citation>,
    searches: Vec<(Grep, Recorded)>,
    pulls: BTreeSet<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pull {
    merge_commit: Option<MergeCommit>,
    changed_files: usize,
}

#[derive(Deserialize)]
struct MergeCommit {
    oid: CommitId,
}

fn stop_at_any(faults: Vec<Diagnostic>) -> Flow<()> {
    if faults.is_empty() { Ok(()) } else { Err(Stop::Refused(faults)) }
}

impl Closer<'_> {
    /// The commit at which the evidence was found to hold.
    pub(super) fn recheck(&mut self) -> Flow<CommitId> {
        let base = self.base()?;
        let grounds = self.grounds(&base)?;
        let tip = self.fetch_tip(&base)?;
        let range = CommitRange { base, head: tip };
        self.require_same_files(&grounds, &range)?;
        self.require_no_new_hit(&grounds, &range.head)?;

        let tree = self.git.files_of(&range.head)?;
        let (resolver, mut faults) = (Resolver::new(&*tree), Vec::new());
        for citation in &grounds.citations {
            let resolution = resolver.resolve(citation)?;
            faults.extend(resolution.diagnostic(citation).filter(|_| !resolution.holds()));
        }
        stop_at_any(faults).map(|()| range.head.clone())
    }

    /// The verdict's own baseline, which must be an id: a name could have moved since.
    fn base(&self) -> Flow<CommitId> {
        let stated = self.written.parts.baseline.as_ref().map_or("", |note| &note.text);
        let found =
            find(self.git, stated)?.ok().filter(|commit| commit.as_str().starts_with(stated));
        found.ok_or_else(|| {
            let message = format!(
                "the verdict's baseline {} is not the id of a commit in this clone",
                quoted(stated)
            );
            Stop::because(codes::UNKNOWN_REVISION, message, VALIDATE_AGAIN)
        })
    }

    fn grounds(&self, base: &CommitId) -> Flow<Grounds> {
        let tree = self.git.files_of(base)?;
        let (resolver, mut grounds, mut faults) =
            (Resolver::new(&*tree), Grounds::default(), Vec::new());
        for note in &self.written.parts.evidence {
            let mut is_cited = false;
            for proof in proofs(note.evidence()) {
                match proof {
                    Proof::Word(_) => continue,
                    Proof::Citation(citation) => {
                        grounds.citations.push(resolver.resolve_repaired(&citation)?.0)
                    }
                    Proof::Lookalike(citation) => match resolver.resolve_repaired(&citation)? {
                        (_, Resolution::Absent(Absence::File)) => continue,
                        (meant, _) => grounds.citations.push(meant),
                    },
                    Proof::Search(Ok(grep), hits, _) => {
                        grounds.searches.push((grep, hits.unwrap_or_default()))
                    }
                    Proof::Search(Err(error), ..) => faults.push(unreadable(error)),
                    Proof::Misnumbered(place) => faults.push(misnumbered(&place)),
                    Proof::Pull(repo, number) if repo.is(&self.pinned.repo) => {
                        grounds.pulls.insert(number);
                    }
                    Proof::Pull(repo, number) => faults.push(not_a_fix(&repo.pull_url(number))),
                }
                is_cited = true;
            }
            faults.extend((!is_cited).then(|| uncited(&quoted(&note.text))));
        }
        stop_at_any(faults).map(|()| grounds)
    }

    /// A failed fetch leaves the tip at the baseline.
    fn fetch_tip(&mut self, base: &CommitId) -> Flow<CommitId> {
        let Some(branch) = &self.pinned.baseline.branch else {
            return Err(Stop::Refused(vec![blocked("the baseline has no branch")]));
        };
        if self.exchange.run(IssueCommand::fetch(branch))?.is_err() {
            let limitation = format!(
                "Fetching {} failed, so the evidence was checked at the baseline only.",
                code_span(branch)
            );
            self.state.limitations.push(limitation);
            return Ok(base.clone());
        }
        // The tip is a reply, not a look at the ref, so that every replay sees the same one.
        let read = IssueCommand::new(
            IssueStep::ReadTip,
            &["git", "rev-parse", "--verify", &tracking_ref(branch)],
        );
        let tip = self
            .exchange
            .run(read)?
            .and_then(|id| id.trim().parse().map_err(|error: crate::ParseError| error.0));
        tip.map_err(|why| {
            Stop::because(
                codes::CLOSE_FAILED,
                format!("cannot read the new tip: {why}"),
                "try again",
            )
        })
    }

    fn require_same_files(&mut self, grounds: &Grounds, range: &CommitRange) -> Flow<()> {
        let mut paths: HashSet<_> =
            grounds.citations.iter().map(|citation| citation.path.clone()).collect();
        let mut is_whole_tree = false;
        for &number in &grounds.pulls {
            let changed_files = self.confirm_pull(number, &range.base)?;
            if range.base != range.head {
                let path = format!("pulls/{number}/files");
                let list = IssueCommand::api(
                    IssueStep::ListFiles,
                    &self.pinned.repo,
                    &path,
                    &["--jq", ".[].filename"],
                );
                let files = self.exchange.run(list)?.unwrap_or_default();
                let files: HashSet<_> =
                    files.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect();
                is_whole_tree |= files.len() < changed_files;
                paths.extend(files);
            }
        }
        let changes = self.git.changed_files(range, Renames::Canonical)?;
        let changed =
            changes.iter().flat_map(|change| change.previous_path.iter().chain([&change.path]));
        let changed: Vec<_> =
            changed.filter(|path| is_whole_tree || paths.contains(*path)).collect();
        if changed.is_empty() {
            return Ok(());
        }
        let why = if is_whole_tree {
            "a pull request's file list is short, so any file counts, and these"
        } else {
            "these files of the evidence"
        };
        Err(Stop::because(
            codes::EVIDENCE_PATH_CHANGED,
            format!("{why} changed after the baseline: {}", listed(changed)),
            VALIDATE_AGAIN,
        ))
    }

    /// How many files a pull request changed, if it is in the baseline.
    fn confirm_pull(&mut self, number: u64, base: &CommitId) -> Flow<usize> {
        let url = self.pinned.repo.pull_url(number);
        let pull: Pull = self
            .exchange
            .run_for_json(IssueCommand::read_pull(&self.pinned.repo, number))?
            .map_err(|why| {
                Stop::because(codes::CLOSE_FAILED, format!("cannot read {url}: {why}"), "try again")
            })?;
        let mut linked = self.pinned.baseline.pulls.iter().flatten();
        let is_reverted = linked.any(|pull| {
            pull.standing == PullStanding::Reverted && pull.url.eq_ignore_ascii_case(&url)
        });
        match pull.merge_commit {
            Some(merge) if !is_reverted && pulls::contains(self.git, base, &merge.oid)? => {
                Ok(pull.changed_files)
            }
            _ => Err(Stop::Refused(vec![not_a_fix(&url)])),
        }
    }

    fn require_no_new_hit(&self, grounds: &Grounds, tip: &CommitId) -> Flow<()> {
        let faults = RefCell::new(Vec::new());
        let complain = |fault: Diagnostic| {
            faults.borrow_mut().extend((fault.severity == Severity::Error).then_some(fault))
        };
        for (grep, recorded) in &grounds.searches {
            let Some(found) = grep.run(self.git, tip, &complain)? else { continue };
            if !found.idle_paths.is_empty() {
                complain(grep.proves_nothing(&found.idle_paths));
            }
            let hits = record(&found.hits);
            if !hits.is_subset(recorded) {
                let message = format!(
                    "{} has new hits: {}",
                    quoted(grep),
                    show_hits(hits.difference(recorded))
                );
                complain(Diagnostic::new(codes::NEW_SEARCH_HIT, message).help(VALIDATE_AGAIN));
            }
        }
        stop_at_any(faults.into_inner())
    }
}

fn not_a_fix(url: &str) -> Diagnostic {
    Diagnostic::new(codes::PULL_NOT_A_FIX, format!("the change of {url} is not in the baseline"))
        .help(VALIDATE_AGAIN)
}
