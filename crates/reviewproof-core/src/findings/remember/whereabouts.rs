//! Where the code of each earlier finding is now.
//!
//! Most is found by its hashes, where it was. The rest is [followed](flagged) as the
//! gate follows it, so only proof calls it gone.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::mark::{Copies, Mark};
use super::memory::Remembered;
use super::posted::Posted;
use super::record::{Record, Version};
use super::status::Closure;
use crate::citation::Lines;
use crate::findings::locate::file::{OpenFiles, is_searched};
use crate::findings::locate::place::Place;
use crate::findings::locate::subject::is_whole_change;
use crate::flagged::{self, FlaggedCode, Passage, Substance, Target, if_readable};
use crate::git::revision::has_commit;
use crate::git::{CommitRange, FileStatus, Renames};
use crate::order::Order;
use crate::{Change, Result, limits};

/// What became of the code that a finding flags.
#[derive(Clone, Default)]
pub(crate) enum Presence {
    /// It is as it was, beside a line that it stood beside. The likeliest place comes first.
    InPlace(Vec<Place>),
    /// It stands in another form, or among other lines.
    Moved(Vec<Place>),
    /// The finding flags none, or nothing shows what became of it.
    #[default]
    Unknown,
    Gone,
}

impl Presence {
    pub(crate) fn places(&self) -> &[Place] {
        match self {
            Self::InPlace(places) | Self::Moved(places) => places,
            Self::Unknown | Self::Gone => &[],
        }
    }
}

/// The files in which the code that `comments` flag may now be.
pub(crate) fn files_for<'a>(comments: &'a [Posted], change: &'a Change<'_>) -> Vec<&'a str> {
    let marks = comments.iter().flat_map(|it| &it.records).map(|it| &it.mark);
    let paths: BTreeSet<_> = marks.filter(|it| it.code.is_some()).map(|it| &*it.path).collect();
    // Git cannot tell that a file which the change adds has been renamed since.
    let has_orphan = paths.iter().any(|path| change.file(path).is_none());
    let mut files = Vec::from_iter(paths.into_iter().map(|path| present_name(path, change)));
    if has_orphan {
        files.extend(added_files(change));
    }
    files
}

/// The name that the file at `path` has now. The change as a whole has none.
pub(crate) fn present_name<'a>(path: &'a str, change: &'a Change<'_>) -> &'a str {
    match change.file(path) {
        Some(file) => &file.path,
        None if is_whole_change(path, change) => "",
        None => path,
    }
}

fn added_files<'a>(change: &'a Change<'_>) -> impl Iterator<Item = &'a str> {
    let added = change.files().iter().filter(|file| file.status == FileStatus::Added);
    added.map(|file| file.path.as_str())
}

/// Sets the `path` and the `code` of each of `findings`.
pub(super) fn find(findings: &mut [Remembered], files: &OpenFiles<'_>) -> Result<()> {
    let (mut renamed, mut displaced) = (HashMap::new(), Vec::new());
    for finding in findings.iter_mut() {
        let record = &finding.record;
        let (path, copies) = copies_of(&record.mark, files, &mut renamed)?;
        (finding.code, finding.path) = (by_hashes(record, &path, copies, files)?, path);
        // Among equal lines, only a diff can tell which is its own. A dismissal hides what it covers, so there
        // even the old line number is not enough.
        let is_where_it_was = matches!(&finding.code, Presence::InPlace(it) if it.first() == record.mark.place.as_ref());
        if !record.lines.is_empty() && (!is_where_it_was || finding.dismissed_by.is_some()) {
            displaced.push(finding);
        }
    }

    displaced.order_by_key(|it| (it.is_in_place(), it.was_gone(), Reverse(it.record.level())));
    for finding in displaced.split_off(displaced.len().min(limits::FOLLOWED_FINDINGS)) {
        if finding.was_gone() && !finding.is_in_place() {
            finding.code = Presence::Gone;
        }
    }
    let has_history =
        |it: &&mut Remembered| it.record.commit.is_some() && !files.change.is_only_diff();
    let (with_history, without) = displaced.into_iter().partition(has_history);
    follow(with_history, files)?;
    search(without, files)?;

    // Code that a review saw gone is not known to be back.
    let is_unseen = |it: &Remembered| it.code.places().is_empty() && !it.record.is_on_file;
    for finding in findings.iter_mut().filter(|it| it.was_gone() && is_unseen(it)) {
        finding.code = Presence::Gone;
    }
    Ok(())
}

/// What the `copies` of its very code in the file at `path` show.
fn by_hashes(
    record: &Record,
    path: &str,
    mut copies: Option<Copies>,
    files: &OpenFiles<'_>,
) -> Result<Presence> {
    let file = files.get(path);
    if let Some(file) = file.filter(|file| record.is_deletion && file.shows_every_edit) {
        copies.iter_mut().for_each(|it| it.places.retain(|at| at.is_deleted(file.hunks())));
        // The base may have edited those lines, and the change may delete them still.
        let deletes_any = file.hunks().iter().flat_map(|it| &it.edits).any(|it| !it.old.is_empty());
        if copies.as_ref().map_or(!deletes_any, |it| it.places.is_empty()) {
            return Ok(Presence::Gone);
        }
    }
    Ok(match copies {
        Some(Copies { places, has_a_neighbour: true }) => Presence::InPlace(places),
        Some(Copies { places, .. }) => Presence::Moved(places),
        None if record.is_on_file && is_removed(record, path, files.change)? => Presence::Gone,
        None if record.mark.code.is_none() => Presence::Unknown,
        None if record.version == Version::V2 && is_all_seen(path, files) => Presence::Gone,
        None => {
            file.into_iter().for_each(|file| file.want());
            Presence::Unknown
        }
    })
}

/// Whether the file of `record` is not at the head, by the name `path` or by a later one.
fn is_removed(record: &Record, path: &str, change: &Change<'_>) -> Result<bool> {
    if !matches!(if_readable(change.new_text(path))?, Some(None)) {
        return Ok(false);
    }
    let (Some((git, range)), Some(commit)) = (change.repository(), &record.commit) else {
        return Ok(true);
    };
    if !has_commit(git, commit)? {
        return Ok(true);
    }
    let since = CommitRange { base: commit.clone(), head: range.head.clone() };
    let name = record.renamed.as_ref().unwrap_or(&record.mark.path);
    Ok(git
        .changed_files(&since, Renames::Canonical)?
        .iter()
        .all(|it| it.previous_path.as_ref() != Some(name)))
}

/// Whether no line of the file at `path` is unseen.
fn is_all_seen(path: &str, files: &OpenFiles<'_>) -> bool {
    match files.get(path) {
        Some(file) => file.text.is_whole(),
        None => files.change.knows_absent(path) || files.change.file(path).is_some(),
    }
}

/// The present name of the file of `mark`, and its very code there. `renamed` remembers where files went.
fn copies_of(
    mark: &Mark,
    files: &OpenFiles<'_>,
    renamed: &mut HashMap<String, String>,
) -> Result<(String, Option<Copies>)> {
    let path = renamed.get(&mark.path).map_or(present_name(&mark.path, files.change), |it| it);
    let copies_in = |path| files.get(path).map_or(Ok(None), |file| mark.copies(file));
    let is_orphan = mark.code.is_some()
        && files.change.file(path).is_none()
        && files.get(path).is_none_or(|it| !it.text.is_whole());
    if is_orphan {
        for added in added_files(files.change) {
            if let Some(copies) = copies_in(added)?.filter(|copies| copies.has_a_neighbour) {
                renamed.insert(mark.path.clone(), added.to_owned());
                return Ok((added.to_owned(), Some(copies)));
            }
        }
    }
    Ok((path.to_owned(), copies_in(path)?))
}

impl Remembered {
    pub(super) fn was_gone(&self) -> bool {
        self.recorded_closure() == Some(&Closure::CodeGone)
    }

    fn is_in_place(&self) -> bool {
        matches!(self.code, Presence::InPlace(_))
    }

    /// Notes that its code stands in `path`, and ends at `line` if it is as it was.
    fn stands_at(&mut self, path: &str, line: u64, files: &OpenFiles<'_>) {
        let count = self.record.mark.place.map_or(1, |it| it.lines.count());
        let place = Lines::new(line.saturating_sub(count - 1).max(1), line).map(Place::at_head);
        let is_as_it_was = place
            .zip(files.get(path))
            .is_some_and(|(place, file)| self.record.mark.is_at(place, file));
        let presence = if is_as_it_was { Presence::InPlace } else { Presence::Moved };
        (self.path, self.code) = (path.to_owned(), presence(Vec::from_iter(place)));
    }
}

fn substances(record: &Record) -> impl Iterator<Item = (u64, Substance)> {
    let first = record.mark.place.map_or(1, |it| it.lines.start());
    record
        .lines
        .iter()
        .map(move |(offset, it)| (first.saturating_add(*offset), Substance::Hashed(*it)))
}

/// Follows their code from the commits that they were found at.
fn follow(mut findings: Vec<&mut Remembered>, files: &OpenFiles<'_>) -> Result<()> {
    let Some((git, range)) = files.change.repository() else { return Ok(()) };
    // Without the commit there is no diff, and a line's neighbours say more than its substance.
    let commits: BTreeSet<_> = findings.iter().filter_map(|it| it.record.commit.clone()).collect();
    let mut known = BTreeSet::new();
    for commit in commits {
        known.extend(has_commit(git, &commit)?.then_some(commit));
    }
    findings.retain(|it| {
        !it.is_in_place() || it.record.commit.as_ref().is_some_and(|it| known.contains(it))
    });
    let flagged_by = |finding: &Remembered| {
        let Record { mark, renamed, commit, .. } = &finding.record;
        let path = renamed.as_ref().unwrap_or(&mark.path).clone();
        let place = flagged::Place { path, line: mark.place?.lines.end() };
        let code = FlaggedCode::of_lines(commit.as_ref()?, place, substances(&finding.record));
        Some(if finding.was_gone() { code.seen_gone() } else { code })
    };
    let mut followed =
        Vec::from_iter(findings.into_iter().filter_map(|it| Some((flagged_by(it)?, it))));
    let to = Target { commit: &range.head, is_reviewed: false, base: &range.base };
    flagged::follow(git, followed.iter_mut().map(|(code, _)| code), &to)?;
    for (code, finding) in followed {
        if code.is_gone() {
            finding.code = Presence::Gone;
        } else if code.stuck_at().is_none() {
            finding.stands_at(&code.place().path, code.place().line, files);
        }
    }
    Ok(())
}

/// With no commit to start from, their code is looked for in its own file, and in all that the change shows.
fn search(findings: Vec<&mut Remembered>, files: &OpenFiles<'_>) -> Result<()> {
    let change = files.change;
    let mut passages = HashMap::new();
    for finding in
        findings.into_iter().filter(|it| !it.is_in_place() && is_all_seen(&it.path, files))
    {
        let own = finding.path.clone();
        let others = if finding.was_gone() { &[] } else { change.files() };
        let mut found = None;
        for path in [&own].into_iter().chain(others.iter().map(|file| &file.path)) {
            if !passages.contains_key(path) {
                passages.insert(path.clone(), passage_of(path, change)?);
            }
            let (passage, numbers) = &passages[path];
            let copy = substances(&finding.record).find_map(|(_, it)| {
                passage
                    .copies(&it)
                    .find(|it| it.stands_alone() || (*path == own && !it.is_rewritten))
            });
            found = copy.map(|copy| (path, numbers[copy.line as usize]));
            if found.is_some() {
                break;
            }
        }
        match found {
            Some((path, line)) => finding.stands_at(path, line, files),
            None if change.lists_every_file() => finding.code = Presence::Gone,
            None => {}
        }
    }
    Ok(())
}

/// The known lines of the file at `path`, and their numbers.
fn passage_of(path: &str, change: &Change<'_>) -> Result<(Passage, Vec<u64>)> {
    let text = if_readable(change.new_text(path))?.flatten().filter(|text| is_searched(text));
    let lines = text.iter().zip(Lines::new(1, u64::MAX)).flat_map(|(text, all)| text.numbered(all));
    let (numbers, lines): (_, Vec<_>) = lines.unzip();
    Ok((Passage::new(lines.into_iter()), numbers))
}
