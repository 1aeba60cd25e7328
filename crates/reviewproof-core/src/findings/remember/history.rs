//! Which findings were posted before, and what became of each earlier comment.
//!
//! A finding is a repeat only if a comment has its very words on its very code. A mere likeness is a
//! guess, so such a finding is still shown.

use std::collections::{BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fingerprint;
use super::mark::{Copies, Mark};
use super::posted::{CommentLink, Marker, Posted};
use super::wording::Wording;
use crate::findings::brief::Question;
use crate::findings::locate::file::OpenFiles;
use crate::findings::locate::place::Place;
use crate::findings::result::Decision;
use crate::git::{FileStatus, Side};
use crate::text::shortened;
use crate::{Change, Result};

/// No more lines of a range, and no more comments on one line, are compared for a likeness.
const MOST_COMPARED: usize = 32;
const EARLIER_CHARS: usize = 2000;

keywords! {
    /// What became of an earlier comment. The first that holds for any finding in it is taken.
    pub enum EarlierState {
        /// Its finding was reported again.
        Standing = "standing",
        /// Nobody reports it now, but its code is still there.
        NotReported = "not-reported",
        /// Nothing shows what became of it.
        Unknown = "unknown",
        /// The code that it flagged is gone.
        CodeChanged = "code-changed",
    }
}

/// One comment of `posted`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EarlierComment {
    /// Its id and its page.
    #[serde(flatten)]
    pub link: CommentLink,
    /// What became of it.
    pub state: EarlierState,
}

fn marks(posted: &[Posted]) -> impl Iterator<Item = (usize, &Mark)> {
    let markers = posted
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.markers.iter().map(move |it| (index, it)));
    markers.filter_map(|(index, marker)| match marker {
        Marker::V2(mark) => Some((index, mark)),
        Marker::V1(_) => None,
    })
}

/// The files in which the code that `posted` flags may now be.
pub(crate) fn files_for<'a>(posted: &'a [Posted], change: &'a Change<'_>) -> Vec<&'a str> {
    let with_code = marks(posted).filter(|(_, mark)| mark.code.is_some());
    let paths: BTreeSet<_> = with_code.map(|(_, mark)| mark.path.as_str()).collect();
    // Git cannot tell that a file which the change adds has been renamed since.
    let has_orphan = paths.iter().any(|path| change.file(path).is_none());
    let mut files = Vec::from_iter(paths.into_iter().map(|path| present_name(path, change)));
    if has_orphan {
        files.extend(added_files(change));
    }
    files
}

fn present_name<'a>(path: &'a str, change: &'a Change<'_>) -> &'a str {
    change.file(path).map_or(path, |file| &file.path)
}

fn added_files<'a>(change: &'a Change<'_>) -> impl Iterator<Item = &'a str> {
    change
        .files()
        .iter()
        .filter(|file| file.status == FileStatus::Added)
        .map(|file| file.path.as_str())
}

pub(crate) struct History<'a> {
    posted: &'a [Posted],
    /// The state of each comment, if nobody reports it again.
    unreported: Vec<EarlierState>,
    /// A decision, and a comment that it repeats or resembles, by their indices.
    echoes: Vec<(usize, usize)>,
}

type FileLine<'a> = (&'a str, Option<(Side, u64)>);

/// The earlier marks, by where their code is now. Each value is the index of a comment.
#[derive(Default)]
struct Index<'a> {
    exact: HashMap<(&'a str, Option<Place>, u64), Vec<usize>>,
    /// By each line; or by none, if their code was never known.
    near: HashMap<FileLine<'a>, Vec<(usize, Wording)>>,
    fingerprints: HashMap<&'a str, Vec<usize>>,
}

impl<'a> History<'a> {
    /// Marks those of `decisions` that repeat or resemble a comment in `posted`.
    pub(crate) fn recall(
        posted: &'a [Posted],
        decisions: &mut [Decision],
        files: &OpenFiles<'_>,
    ) -> Result<Self> {
        let has_only_marks = |it: &Posted| {
            !it.markers.is_empty() && it.markers.iter().all(|it| matches!(it, Marker::V2(_)))
        };
        let weakest =
            |it| if has_only_marks(it) { EarlierState::CodeChanged } else { EarlierState::Unknown };
        let mut history =
            Self { posted, unreported: posted.iter().map(weakest).collect(), echoes: Vec::new() };
        if posted.is_empty() {
            return Ok(history);
        }
        let index = history.index(files)?;
        for (number, decision) in decisions.iter_mut().enumerate().filter(|(_, it)| it.is_valid()) {
            let mark = Mark::of(decision, files)?;
            let path = present_name(&mark.path, files.change);
            let exact = index.exact.get(&(path, mark.place, mark.wording.exact));
            let mut same = Vec::from_iter(exact.into_iter().flatten().copied().take(MOST_COMPARED));
            same.extend(history.by_fingerprint(decision, &index, files.change));
            let alike = index.alike(path, &mark);
            decision.repeat = !same.is_empty();
            if same.is_empty()
                && let Some(earlier) = alike.first().map(|it| &posted[*it])
            {
                decision.similar_to = Some(earlier.link.clone());
                if let Some(brief) = &mut decision.brief {
                    brief.questions.push(Question::IsRepeat);
                    brief.earlier = earlier
                        .body
                        .split("<!--")
                        .next()
                        .map(|it| shortened(it.trim(), EARLIER_CHARS).into());
                }
            }
            history.echoes.extend(same.into_iter().chain(alike).map(|comment| (number, comment)));
        }
        Ok(history)
    }

    /// Looks for the code of each mark, and notes what that shows of its comment.
    fn index<'f>(&mut self, files: &'f OpenFiles<'_>) -> Result<Index<'f>>
    where
        'a: 'f,
    {
        let (mut index, mut moved) = (Index::default(), HashMap::new());
        for (comment, mark) in marks(self.posted) {
            let (path, copies) = locate(mark, files, &mut moved)?;
            let is_all_seen = files.get(path).map_or(
                files.change.knows_absent(path) || files.change.file(path).is_some(),
                |it| it.text.is_whole(),
            );
            let state = match &copies {
                Some(_) => EarlierState::NotReported,
                None if mark.code.is_some() && is_all_seen => EarlierState::CodeChanged,
                None => EarlierState::Unknown,
            };
            self.unreported[comment] = self.unreported[comment].min(state);
            let (sure, lines): (_, Vec<_>) = match copies {
                Some(Copies { places, has_a_neighbour }) => (
                    has_a_neighbour.then(|| places.first().copied()),
                    places
                        .iter()
                        .flat_map(|place| lines_of(*place))
                        .take(MOST_COMPARED)
                        .map(Some)
                        .collect(),
                ),
                None if state == EarlierState::Unknown => (Some(mark.place), vec![None]),
                None => continue,
            };
            if state == EarlierState::Unknown
                && mark.code.is_some()
                && let Some(file) = files.get(path)
            {
                file.want();
            }
            sure.into_iter().for_each(|it| {
                index.exact.entry((path, it, mark.wording.exact)).or_default().push(comment)
            });
            lines.into_iter().for_each(|it| {
                index.near.entry((path, it)).or_default().push((comment, mark.wording))
            });
        }
        for (comment, posted) in self.posted.iter().enumerate() {
            for marker in &posted.markers {
                if let Marker::V1(fingerprint) = marker {
                    index.fingerprints.entry(fingerprint).or_default().push(comment);
                }
            }
        }
        Ok(index)
    }

    /// The comment with a marker of the first version that `decision` repeats. Such a marker knows an
    /// added file only by its lines and its order among its like, and an unproved place not at all.
    fn by_fingerprint(
        &self,
        decision: &Decision,
        index: &Index<'_>,
        change: &Change<'_>,
    ) -> Option<usize> {
        let with =
            |fingerprint: &str| index.fingerprints.get(fingerprint).into_iter().flatten().copied();
        let path = decision.shown_path();
        let is_elsewhere = |it: &Posted| {
            it.path.as_deref().and_then(|it| change.file(it)).is_some_and(|it| it.path != path)
        };
        let counts =
            |it: &Posted| !is_elsewhere(it) && (decision.ties.is_proved || !it.is_outdated);
        with(&decision.fingerprint).find(|it| counts(&self.posted[*it])).or_else(|| {
            // Its own number is taken by a file that was added since.
            let is_displaced =
                !index.fingerprints.is_empty() && change.file(path)?.status == FileStatus::Added;
            if !is_displaced {
                return None;
            }
            let others = (0..MOST_COMPARED as u64)
                .map(|it| fingerprint::numbered(&decision.ties.identity, it));
            let is_free = |comment: &usize| {
                self.echoes.iter().rev().take(MOST_COMPARED).all(|(_, it)| it != comment)
            };
            let mut comments = others.flat_map(|it| with(&it).collect::<Vec<_>>()).filter(is_free);
            comments.find(|it| self.posted[*it].path.as_deref() == Some(path))
        })
    }

    /// The states, once a judge has had its say on `decisions`.
    pub(crate) fn states(mut self, decisions: &[Decision]) -> Vec<EarlierComment> {
        for (decision, comment) in self.echoes {
            if decisions[decision].is_valid()
                && (decisions[decision].repeat || decisions[decision].similar_to.is_some())
            {
                self.unreported[comment] = EarlierState::Standing;
            }
        }
        let comments = self.posted.iter().zip(self.unreported);
        comments
            .map(|(posted, state)| EarlierComment { link: posted.link.clone(), state })
            .collect()
    }
}

impl Index<'_> {
    /// The comments on the same code that have the rule of `mark`, or much its words.
    fn alike(&self, path: &str, mark: &Mark) -> Vec<usize> {
        let at = |line| self.near.get(&(path, line)).into_iter().flatten().take(MOST_COMPARED);
        let lines = mark.code.and(mark.place).into_iter().flat_map(lines_of).map(Some);
        let on_code = lines.flat_map(at).filter(|(_, earlier)| earlier.resembles(mark.wording));
        // With no code to go by, one rule in one file is not enough.
        let in_file = at(None)
            .filter(|(_, earlier)| mark.code.is_none() && earlier.has_words_of(mark.wording));
        on_code.chain(in_file).map(|(comment, _)| *comment).take(MOST_COMPARED).collect()
    }
}

fn lines_of(place: Place) -> impl Iterator<Item = (Side, u64)> {
    (place.lines.start()..=place.lines.end())
        .take(MOST_COMPARED)
        .map(move |line| (place.side, line))
}

/// The present name of the file of `mark`, and its code there. `moved` remembers where files went.
fn locate<'a>(
    mark: &'a Mark,
    files: &'a OpenFiles<'_>,
    moved: &mut HashMap<&'a str, &'a str>,
) -> Result<(&'a str, Option<Copies>)> {
    let path = moved.get(&*mark.path).copied().unwrap_or(present_name(&mark.path, files.change));
    let copies_in = |path| files.get(path).map_or(Ok(None), |file| mark.copies(file));
    let is_orphan = mark.code.is_some()
        && files.change.file(path).is_none()
        && files.get(path).is_none_or(|it| !it.text.is_whole());
    if is_orphan {
        for added in added_files(files.change) {
            if let Some(copies) = copies_in(added)?.filter(|copies| copies.has_a_neighbour) {
                moved.insert(&mark.path, added);
                return Ok((added, Some(copies)));
            }
        }
    }
    Ok((path, copies_in(path)?))
}
