//! Which of a review's findings were posted before.
//!
//! A finding is a repeat only if an earlier one has its very words on its very code. A mere likeness is a
//! guess, so such a finding is still shown, unless a person has dismissed what it is like.

use std::collections::{HashMap, HashSet};

use super::fingerprint;
use super::mark::Mark;
use super::memory::Remembered;
use super::posted::{Discussion, Posted};
use super::record::Version;
use super::whereabouts::{Presence, present_name};
use super::wording::Wording;
use crate::findings::brief::Question;
use crate::findings::locate::file::OpenFiles;
use crate::findings::locate::place::Place;
use crate::findings::result::{Decision, Level};
use crate::git::{FileStatus, Side};
use crate::text::shortened;
use crate::{Change, Result};

/// No more lines of a range, and no more findings on one line, are compared for a likeness.
const MOST_COMPARED: usize = 32;
const EARLIER_CHARS: usize = 2000;

/// How surely this review has an earlier finding.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Echo {
    #[default]
    None,
    Alike,
    Same,
}

/// A line of a file, or none for code that was never known.
type Line = Option<(Side, u64)>;

/// The earlier findings by their numbers, where their code is now.
#[derive(Default)]
pub(super) struct Index {
    /// The least level of a blocker.
    blocks_from: Level,
    files: HashMap<String, FileIndex>,
    /// Those that have a marker of the first version.
    fingerprints: HashMap<String, Vec<usize>>,
}

#[derive(Default)]
struct FileIndex {
    exact: HashMap<(Option<Place>, u64), Vec<usize>>,
    near: HashMap<Line, Vec<(usize, Wording)>>,
}

/// What a finding is compared by.
#[derive(Clone, Copy)]
struct Sought<'a> {
    path: &'a str,
    /// Its lines, if their code is known.
    code: Option<Place>,
    wording: Wording,
    level: Level,
    blocks_from: Level,
}

impl<'a> Sought<'a> {
    fn earlier(finding: &'a Remembered, blocks_from: Level) -> Self {
        let Remembered { record, path, code, .. } = finding;
        let code = code.places().first().copied();
        Self { path, code, wording: record.wording(), level: record.level(), blocks_from }
    }

    /// It blocks, and whoever read the `earlier` finding, or dismissed it, was not told so.
    fn outgrows(self, earlier: &Remembered) -> bool {
        let crosses = |bar| earlier.record.level.is_some_and(|it| it < bar) && bar <= self.level;
        crosses(Level::Critical) || crosses(self.blocks_from)
    }

    /// Whether it is like a finding that was dismissed. A model says one thing in many ways, and only its code then
    /// ties the two. A tool that says something else means something else.
    fn shares_dismissal(self, earlier: &Remembered) -> bool {
        let has_its_words = self.wording.has_only_words_of(earlier.record.wording());
        let may_differ = self.code.is_some() && !earlier.record.is_plain;
        earlier.dismissed_by.is_some() && !is_stray(earlier) && (may_differ || has_its_words)
    }
}

impl Index {
    pub(super) fn of(findings: &[Remembered], blocks_from: Level) -> Self {
        let mut index = Self { blocks_from, ..Self::default() };
        for (number, finding) in findings.iter().enumerate() {
            let mark = &finding.record.mark;
            if finding.record.version == Version::V1 {
                index.fingerprints.entry(mark.fingerprint.clone()).or_default().push(number);
                continue;
            }
            // A dismissal is of one place, and not of each copy of its line.
            let copies = if finding.dismissed_by.is_some() { 1 } else { MOST_COMPARED };
            let places = finding.code.places().iter().take(copies);
            let lines = places.flat_map(|place| lines_of(*place)).take(MOST_COMPARED).map(Some);
            let (sure, lines) = match &finding.code {
                Presence::InPlace(places) => (Some(places.first().copied()), lines.collect()),
                Presence::Moved(_) => (None, lines.collect()),
                Presence::Unknown => (Some(mark.place), vec![None]),
                Presence::Gone => continue,
            };
            let file = index.files.entry(finding.path.clone()).or_default();
            if let Some(place) = sure {
                file.exact.entry((place, mark.wording.exact)).or_default().push(number);
            }
            for line in lines {
                file.near.entry(line).or_default().push((number, mark.wording));
            }
        }
        index
    }

    /// The findings on the same code that have the rule of `sought`, or much its words.
    fn alike(&self, sought: Sought<'_>) -> Vec<usize> {
        let Some(file) = self.files.get(sought.path) else { return Vec::new() };
        let at = |line| file.near.get(&line).into_iter().flatten().take(MOST_COMPARED);
        let lines = sought.code.into_iter().flat_map(lines_of).map(Some);
        let on_code = lines.flat_map(at).filter(|(_, earlier)| earlier.resembles(sought.wording));
        // With no code to go by, one rule in one file is not enough.
        let in_file = at(None)
            .filter(|(_, earlier)| sought.code.is_none() && earlier.has_words_of(sought.wording));
        on_code.chain(in_file).map(|(number, _)| *number).take(MOST_COMPARED).collect()
    }

    /// The finding that the earlier one with this `number` seems to repeat.
    pub(super) fn like(&self, number: usize, findings: &[Remembered]) -> Option<usize> {
        if matches!(findings[number].code, Presence::Gone) {
            return None;
        }
        let sought = Sought::earlier(&findings[number], self.blocks_from);
        let mut others = self.alike(sought);
        others.retain(|other| *other != number);
        stands_for(sought, &others, findings)
    }

    /// Ties each valid one of `decisions` to the earlier `findings` that it repeats or resembles.
    pub(super) fn recognise(
        &self,
        findings: &mut [Remembered],
        discussion: &Discussion,
        decisions: &mut [Decision],
        files: &OpenFiles<'_>,
    ) -> Result<()> {
        let mut claimed = HashSet::new();
        for decision in decisions.iter_mut().filter(|it| it.is_valid()) {
            let mark = Mark::of(decision, files)?;
            let sought = Sought {
                path: present_name(&mark.path, files.change),
                code: mark.code.and(mark.place),
                wording: mark.wording,
                level: decision.finding.level,
                blocks_from: self.blocks_from,
            };
            let file = self.files.get(sought.path);
            let exact = file.and_then(|file| file.exact.get(&(mark.place, mark.wording.exact)));
            let mut exact =
                Vec::from_iter(exact.into_iter().flatten().copied().take(MOST_COMPARED));
            let comment_of = |number: usize| &discussion.comments[findings[number].comments[0]];
            exact.extend(self.by_fingerprint(decision, comment_of, &claimed, files.change));
            claimed.extend(exact.iter().copied());

            let is_same =
                |it: &&usize| !findings[**it].is_doubted && !sought.outgrows(&findings[**it]);
            let same = exact.iter().filter(is_same).copied().max_by_key(|number| {
                let finding = &findings[*number];
                (finding.record.level, finding.home.is_some(), finding.is_open())
            });
            let mut alike = [exact, self.alike(sought)].concat();
            alike.retain(|number| Some(*number) != same);

            // A summary is rewritten, so what only that has is posted as soon as it can be.
            decision.repeat = same.is_some_and(|it| findings[it].home.is_some());
            let like = if decision.repeat { None } else { stands_for(sought, &alike, findings) };
            if let Some(earlier) = like {
                liken(decision, &findings[earlier], comment_of(earlier));
            }
            let ties = &mut decision.ties;
            ties.is_raised =
                same.is_none() && alike.iter().any(|it| sought.outgrows(&findings[*it]));
            (ties.same, ties.like, ties.alike) = (same, like, alike);
        }
        self.forget_strays(findings, decisions);
        Ok(())
    }

    /// Code that was gone, and is now among other lines, is no longer the old finding's if another finding
    /// flags it there.
    fn forget_strays(&self, findings: &mut [Remembered], decisions: &[Decision]) {
        let mut reported = vec![None; findings.len()];
        for Decision { ties, finding, .. } in decisions {
            ties.alike.iter().for_each(|it| reported[*it] = reported[*it].max(Some(finding.level)));
        }
        for (number, reported) in reported.into_iter().enumerate() {
            if !is_stray(&findings[number]) {
                continue;
            }
            let sought = Sought::earlier(&findings[number], self.blocks_from);
            let others = self.alike(sought).into_iter().map(|it| &findings[it]);
            let levels = others.filter(|it| !is_stray(it)).map(|it| it.record.level());
            if levels.chain(reported).any(|level| level >= sought.level) {
                findings[number].code = Presence::Gone;
            }
        }
    }

    /// The finding with a marker of the first version that `decision` repeats. Such a marker knows an
    /// added file only by its lines and its order among its like, and an unproved place not at all.
    fn by_fingerprint<'p>(
        &self,
        decision: &Decision,
        comment_of: impl Fn(usize) -> &'p Posted,
        claimed: &HashSet<usize>,
        change: &Change<'_>,
    ) -> Option<usize> {
        if self.fingerprints.is_empty() {
            return None;
        }
        let with =
            |fingerprint: &str| self.fingerprints.get(fingerprint).into_iter().flatten().copied();
        let path = decision.shown_path();
        let is_elsewhere = |it: &Posted| {
            it.path.as_deref().and_then(|it| change.file(it)).is_some_and(|it| it.path != path)
        };
        let counts =
            |it: &Posted| !is_elsewhere(it) && (decision.ties.is_proved || !it.is_outdated);
        with(&decision.fingerprint).find(|it| counts(comment_of(*it))).or_else(|| {
            // Its own number is taken by a file that was added since.
            if change.file(path)?.status != FileStatus::Added {
                return None;
            }
            let others = (0..MOST_COMPARED as u64)
                .map(|it| fingerprint::numbered(&decision.ties.identity, it));
            let mut others = others.flat_map(|it| with(&it).collect::<Vec<_>>());
            others.find(|it| !claimed.contains(it) && comment_of(*it).path.as_deref() == Some(path))
        })
    }
}

fn is_stray(finding: &Remembered) -> bool {
    finding.was_gone() && matches!(finding.code, Presence::Moved(_))
}

/// The one of `alike` that a reader would take `sought` for: one that was dismissed, or else one that is open
/// and has a comment.
fn stands_for(sought: Sought<'_>, alike: &[usize], findings: &[Remembered]) -> Option<usize> {
    let equals = || alike.iter().copied().filter(|it| !sought.outgrows(&findings[*it]));
    let is_shown = |it: &Remembered| it.home.is_some() && it.is_open() && it.dismissed_by.is_none();
    equals()
        .find(|it| sought.shares_dismissal(&findings[*it]))
        .or_else(|| equals().find(|it| is_shown(&findings[*it])))
}

/// Notes that `decision` seems to say what `earlier` says in `comment`, and has a judge asked.
fn liken(decision: &mut Decision, earlier: &Remembered, comment: &Posted) {
    decision.similar_to = Some(earlier.home.as_ref().map_or(&comment.link, |it| &it.link).clone());
    if let Some(brief) = &mut decision.brief {
        let shown = comment.body.split("<!--").next().filter(|_| comment.path.is_some());
        let words = shown.unwrap_or(&earlier.record.words).trim();
        brief.questions.push(Question::IsRepeat);
        brief.earlier = Some(shortened(words, EARLIER_CHARS).into());
    }
}

pub(super) fn lines_of(place: Place) -> impl Iterator<Item = (Side, u64)> {
    (place.lines.start()..=place.lines.end())
        .take(MOST_COMPARED)
        .map(move |line| (place.side, line))
}
