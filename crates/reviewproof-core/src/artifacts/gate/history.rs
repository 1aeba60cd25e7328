//! Every review of a branch, in the order in which they were made.
//!
//! The canonical name holds only the last findings of a commit, and after a rebase Git does not say
//! which of two reviews came first. So `--write` also keeps each review as a numbered record, which is
//! never replaced. Findings that have no record, such as another program's, count too.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::flagged_lines::Sources;
use super::listing::listings;
use super::summaries::{Subject, Summaries};
use crate::artifacts::findings::{self, PartialFindings};
use crate::artifacts::names::{ReviewName, Stem};
use crate::artifacts::{ArtifactKind, LinkedFiles, TerminalState, validate_findings};
use crate::citation::Resolver;
use crate::faults::Faults;
use crate::flagged::if_readable;
use crate::git::revision::{has_commit, is_ancestor};
use crate::git::{CommitId, CommitRange, GitFacts, Tree};
use crate::json::Json;
use crate::order::Order;
use crate::text::{counted, quoted};
use crate::{Diagnostic, Digest, Document, Error, Result, codes, limits};

/// The findings of one review, which are valid.
pub(super) struct Recorded {
    name: ReviewName,
    pub(super) findings: Document,
    /// Whether its word can close a blocker: it is not marked as invalid, and is not about work that
    /// the head has taken back.
    pub(super) is_trusted: bool,
}

impl Recorded {
    pub(super) fn commit(&self) -> &CommitId {
        &self.name.stem.commit
    }

    /// The files of its commit, if they can be read.
    pub(super) fn files<'g>(&self, git: &'g dyn GitFacts) -> Result<Option<Box<dyn Tree + 'g>>> {
        if !has_commit(git, self.commit())? {
            return Ok(None);
        }
        if_readable(git.files_of(self.commit()))
    }

    /// The lines that were kept beside its record.
    pub(super) fn kept_lines(&self, files: LinkedFiles<'_>) -> Result<Option<Document>> {
        if_readable(files(ArtifactKind::FlaggedLines, &self.name.lines_path()))
    }

    /// The same as a document to save, if it has a blocker that flags any.
    fn lines_to_keep(&self, git: &dyn GitFacts) -> Result<Option<Document>> {
        let Some(tree) = self.files(git)? else { return Ok(None) };
        let faults = Faults::default();
        let json = Json::exactly(self.findings.open(findings::INPUT, &faults))?;
        Sources::Commit(Resolver::new(&*tree))
            .keep(&listings(&PartialFindings::read(json.as_ref(), None)))
    }

    fn identity(&self) -> (Stem, Option<Digest>) {
        (self.name.stem.clone(), self.findings.digest())
    }
}

pub(super) struct History {
    /// The earliest first.
    pub(super) reviews: Vec<Recorded>,
    /// A fault for each review that may have had a blocker, and whose findings cannot be read.
    pub(super) lost: Vec<Diagnostic>,
}

/// Where a reviewed commit stands to the change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// The base has it, so its review is not about this change.
    Merged,
    /// It was rebased or amended, or this clone lacks it.
    Replaced,
    /// It follows the head.
    TakenBack,
    InChange,
}

impl Standing {
    fn of(git: &dyn GitFacts, commit: &CommitId, change: &CommitRange) -> Result<Self> {
        if *commit == change.head {
            return Ok(Self::InChange);
        }
        if !has_commit(git, commit)? {
            return Ok(Self::Replaced);
        }
        let shared = git.merge_bases(commit, &change.head)?;
        Ok(if shared.contains(&change.head) {
            Self::TakenBack
        } else if !shared.contains(commit) {
            Self::Replaced
        } else if is_ancestor(git, commit, &change.base)? {
            Self::Merged
        } else {
            Self::InChange
        })
    }
}

impl History {
    /// The reviews that bear on `change`: those of this branch that the base does not have, and those
    /// of its commits, or of what they were before a rebase, under any other branch's name.
    pub(super) fn read(
        git: &dyn GitFacts,
        change: &CommitRange,
        names: &[String],
        files: LinkedFiles<'_>,
        summaries: &Summaries<'_>,
    ) -> Result<Self> {
        let branch = Stem::of(git, &change.head)?.branch;
        let mut standings = HashMap::new();
        let stems = Vec::from_iter(
            names.iter().filter_map(|name| ReviewName::from_name(name)).map(|it| it.stem),
        );
        let mut standing = |commit: &CommitId| -> Result<Standing> {
            if !standings.contains_key(commit) {
                standings.insert(commit.clone(), Standing::of(git, commit, change)?);
            }
            Ok(standings[commit])
        };
        let mut former_heads = BTreeSet::new();
        for Stem { commit, .. } in stems.iter().filter(|stem| stem.branch == branch) {
            if standing(commit)? == Standing::Replaced && has_commit(git, commit)? {
                former_heads.insert(commit);
            }
        }
        let bears_on_change = |stem: &Stem| {
            Ok(match standing(&stem.commit)? {
                Standing::Merged => false,
                Standing::InChange => true,
                _ if stem.branch == branch => true,
                Standing::TakenBack => false,
                Standing::Replaced => is_below_any(git, &stem.commit, &former_heads)?,
            })
        };
        let mut history =
            Self::gather(git, &change.head, names, files, summaries, bears_on_change)?;
        if history.reviews.len() > limits::BRANCH_REVIEWS {
            let help = "move the files of its earliest reviews out of `.ephemeral/`, if their blockers are closed";
            return Err(Error::limit("the branch", limits::BRANCH_REVIEWS, "reviews", help));
        }
        for review in &mut history.reviews {
            review.is_trusted &= standings.get(review.commit()) != Some(&Standing::TakenBack);
        }
        history.forget_repeats();
        Ok(history)
    }

    fn gather(
        git: &dyn GitFacts,
        head: &CommitId,
        names: &[String],
        files: LinkedFiles<'_>,
        summaries: &Summaries<'_>,
        mut is_wanted: impl FnMut(&Stem) -> Result<bool>,
    ) -> Result<Self> {
        let mut subjects = HashMap::<_, Vec<_>>::new();
        for (path, subject) in summaries.subjects()? {
            if let Some(ReviewName { stem, .. }) = ReviewName::from_path(&subject.findings_file)
                && is_wanted(&stem)?
            {
                subjects.entry(stem).or_default().push((path.as_str(), subject));
            }
        }

        let (mut reviews, mut lost) = (Vec::new(), Vec::new());
        for name in names.iter().filter_map(|name| ReviewName::from_name(name)) {
            if !is_wanted(&name.stem)? {
                continue;
            }
            let findings = files(name.kind(), &name.path())?;
            let summaries = subjects.get(&name.stem).filter(|_| name.number.is_none());
            let mut summaries =
                summaries.into_iter().flatten().map(|(_, subject)| subject).peekable();
            match validate_findings(&findings, None)?.errors().next() {
                // Their summary says whether anything is lost with them.
                Some(_) if summaries.peek().is_some() => {}
                Some(fault) => lost.push(unreadable(fault.clone())),
                None => {
                    let is_invalid = name.is_invalid
                        || summaries.any(|it| it.terminal_state == Some(TerminalState::Invalid));
                    reviews.push(Recorded { name, findings, is_trusted: !is_invalid });
                }
            }
        }

        let present: HashSet<_> = reviews.iter().map(Recorded::identity).collect();
        for (stem, summaries) in subjects {
            let is_lost = |it: &Subject| {
                it.blocker_count != Some(0)
                    && !present.contains(&(stem.clone(), it.findings_sha256))
            };
            lost.extend(
                summaries.iter().filter(|(_, it)| is_lost(it)).map(|(path, it)| unlinked(path, it)),
            );
        }
        lost.order_by(|one, other| one.file.cmp(&other.file));
        Ok(Self { reviews: in_order(git, head, reviews)?, lost })
    }

    /// A review that was recorded again counts once, at its later place.
    fn forget_repeats(&mut self) {
        let mut seen = HashSet::new();
        self.reviews.reverse();
        self.reviews.retain(|review| seen.insert(review.identity()));
        self.reviews.reverse();
    }
}

fn is_below_any(
    git: &dyn GitFacts,
    commit: &CommitId,
    heads: &BTreeSet<&CommitId>,
) -> Result<bool> {
    for head in heads {
        if is_ancestor(git, commit, head)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Records by their numbers. Each `--write` records all the findings of its branch, so those that
/// still have no record are later. It does not record another branch's, which are earlier.
fn in_order(git: &dyn GitFacts, head: &CommitId, reviews: Vec<Recorded>) -> Result<Vec<Recorded>> {
    let (mut records, mut others): (Vec<_>, Vec<_>) =
        reviews.into_iter().partition(|review| review.name.number.is_some());
    records.order_by_key(|record| record.name.number);
    let last: HashMap<_, _> = records.iter().map(Recorded::identity).collect();
    others.retain(|review| last.get(&review.name.stem) != Some(&review.findings.digest()));

    let branch = Stem::of(git, head)?.branch;
    let (own, foreign) = others.into_iter().partition(|review| review.name.stem.branch == branch);
    let (own, foreign) = (by_commit(git, head, own)?, by_commit(git, head, foreign)?);
    Ok(foreign.into_iter().chain(records).chain(own).collect())
}

/// In the order of their commits: by time, and within one second by ancestry. The head's is last.
fn by_commit(git: &dyn GitFacts, head: &CommitId, reviews: Vec<Recorded>) -> Result<Vec<Recorded>> {
    let mut keys = Vec::with_capacity(reviews.len());
    for commit in reviews.iter().map(Recorded::commit) {
        let time = if has_commit(git, commit)? { Some(git.committed_at(commit)?) } else { None };
        keys.push((commit == head, time, is_ancestor(git, commit, head)?));
    }
    let mut ranked = Vec::with_capacity(reviews.len());
    for (review, key) in reviews.iter().zip(&keys) {
        let mut ancestors = 0;
        if has_commit(git, review.commit())? {
            for (other, _) in reviews.iter().zip(&keys).filter(|(_, other)| *other == key) {
                ancestors += usize::from(is_ancestor(git, other.commit(), review.commit())?);
            }
        }
        ranked.push((*key, ancestors));
    }
    let mut reviews = Vec::from_iter(ranked.into_iter().zip(reviews));
    reviews.order_by_key(|(rank, _)| *rank);
    Ok(reviews.into_iter().map(|(_, review)| review).collect())
}

fn unreadable(fault: Diagnostic) -> Diagnostic {
    let message =
        format!("an earlier review may have a blocker, and cannot be read: {}", fault.message);
    Diagnostic { message, ..fault.recoded(codes::EARLIER_REVIEW_INVALID) }
        .help("mend or restore the file; delete it only if it holds no open blocker")
}

fn unlinked(path: &str, summary: &Subject) -> Diagnostic {
    let blockers =
        summary.blocker_count.map_or("blockers".into(), |it| counted(it as usize, "blocker"));
    let message = format!(
        "an earlier review counts {blockers}, and its findings {} are gone or changed",
        quoted(&summary.findings_file)
    );
    Diagnostic::new(codes::EARLIER_REVIEW_INVALID, message)
        .file(path)
        .help("restore the findings; delete this summary only if its blockers are closed")
}

/// A review that is about to be saved.
#[derive(Clone, Copy)]
pub(in crate::artifacts) struct NewReview<'a> {
    pub(in crate::artifacts) head: &'a CommitId,
    /// Its findings, which are valid.
    pub(in crate::artifacts) findings: &'a Document,
    /// Whether it cannot be trusted.
    pub(in crate::artifacts) is_invalid: bool,
}

/// The records to save before `new`, each with its path, so that saving it loses no review. `names`
/// are those of the files in `.ephemeral/`.
pub(in crate::artifacts) fn records_to_write(
    git: &dyn GitFacts,
    new: NewReview<'_>,
    names: &[String],
    files: LinkedFiles<'_>,
) -> Result<Vec<(String, Document)>> {
    let (stem, summaries) = (Stem::of(git, new.head)?, Summaries::new(git, names, files));
    let is_own = |other: &Stem| Ok(other.branch == stem.branch);
    let History { mut reviews, mut lost } =
        History::gather(git, new.head, names, files, &summaries, is_own)?;
    // The summary that is about to be replaced is the last trace of its blockers.
    lost.retain(|fault| fault.file == Some(stem.path(ArtifactKind::ApprovalSummary)));
    Error::any(lost)?;

    let new = Recorded {
        name: ReviewName { stem, number: None, is_invalid: false },
        findings: new.findings.clone(),
        is_trusted: !new.is_invalid,
    };
    // Findings that the caller has saved under their canonical name are the new review itself.
    reviews.retain(|review| review.name.number.is_some() || review.identity() != new.identity());
    let is_same =
        |it: &Recorded| (it.identity(), it.is_trusted) == (new.identity(), new.is_trusted);
    if !reviews.last().is_some_and(is_same) {
        reviews.push(new);
    }

    let last = names.iter().filter_map(|name| ReviewName::from_name(name)?.number).max();
    let numbers = (1..).map(|step| last.unwrap_or(0).saturating_add(step));
    let unrecorded = reviews.into_iter().filter(|review| review.name.number.is_none());
    let mut records = Vec::new();
    for (mut review, number) in unrecorded.zip(numbers) {
        (review.name.number, review.name.is_invalid) = (Some(number), !review.is_trusted);
        records.extend(review.lines_to_keep(git)?.map(|lines| (review.name.lines_path(), lines)));
        records.push((review.name.path(), review.findings));
    }
    Ok(records)
}
