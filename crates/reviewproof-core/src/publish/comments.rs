//! The inline comments: which there is room for, posting them, and which are to go.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::conversation::Refusal;
use super::note::{Author, Note};
use super::reading::Reading;
use super::writer::{Stop, View, Writer};
use crate::findings::Level;
use crate::findings::remember::record::Version;
use crate::findings::render::body;
use crate::findings::render::review::{Comment, Review};
use crate::order::Order;
use crate::text::counted;
use crate::{Error, Result, codes};

/// The most that are open at once, unless the caller says otherwise.
const USUAL_MOST: usize = 30;

/// The open comments of one reading.
struct Open {
    /// Those that could make room, with their indices: the most severe first, and then the oldest.
    movable: Vec<(usize, Level)>,
    /// How many there may be beside the others.
    room: usize,
}

impl Open {
    /// A comment stays if anybody has answered it, or if the summary could not stand in for it.
    fn of(reading: &Reading, review: &Review<'_>) -> Self {
        let (memory, mut fixed) = (&review.checked.memory, reading.touched());
        let closed = memory.findings.iter().filter(|it| !it.is_open());
        fixed.extend(closed.flat_map(|it| &it.comments));
        let is_movable = |(index, _): &(usize, Level)| {
            let records = &reading.discussion.comments[*index].records;
            *index < reading.notes.len()
                && !fixed.contains(index)
                && records.iter().all(|it| it.version == Version::V3)
        };
        let (mut movable, staying): (Vec<_>, Vec<_>) =
            memory.open_comments().into_iter().partition(is_movable);
        movable.order_by_key(|(_, level)| Reverse(*level));
        let most = review.call.request.max_comments.unwrap_or(USUAL_MOST);
        Self { movable, room: most.saturating_sub(staying.len()) }
    }
}

/// How many of the new comments of `review` are to be posted. One takes the place of a less severe one.
pub(super) fn room(reading: &Reading, review: &Review<'_>) -> usize {
    let Open { movable, room } = Open::of(reading, review);
    let old = movable.into_iter().map(|(_, level)| (Reverse(level), false));
    let mut all =
        Vec::from_iter(old.chain(review.comments.iter().map(|it| (Reverse(it.level()), true))));
    all.sort();
    all.into_iter().take(room).filter(|(_, is_new)| *is_new).count()
}

/// The indices of the comments that are too many.
pub(super) fn displaced(View { reading, review, planned, .. }: View<'_>) -> BTreeSet<usize> {
    let Open { movable, room } = Open::of(reading, review);
    movable.into_iter().skip(room.saturating_sub(planned.len())).map(|(index, _)| index).collect()
}

/// Our comments that say what an older one says, and that nobody has answered.
pub(super) fn doubles<'r>(reading: &'r Reading, author: &Author<'_>) -> Vec<&'r Note> {
    let (touched, mut posted, mut last_replies) =
        (reading.touched(), HashSet::new(), HashMap::new());
    let mut doubles = Vec::new();
    for (index, note, comment) in reading.each().filter(|(_, note, _)| author.wrote(note)) {
        let is_double = match comment.root {
            Some(root) => {
                !comment.is_by_hand() && last_replies.insert(root, note.body()) == Some(note.body())
            }
            None if comment.path.is_some() => {
                let is_known = |all, id| !posted.insert(id) && all;
                comment.records.iter().map(|it| &it.id).fold(true, is_known)
                    && comment.records.iter().all(|it| it.version == Version::V3)
                    && !touched.contains(&index)
            }
            None => false,
        };
        doubles.extend(is_double.then_some(note));
    }
    doubles
}

impl Writer<'_, '_> {
    /// What the forge refuses for its position goes in a plain text, with its markers.
    pub(super) fn post_comments(&mut self, review: &Review<'_>) -> Result<(), Stop> {
        let batches = Vec::from_iter(review.comments.chunks(self.api.batch()));
        let (mut refused, mut first_reason) = (Vec::new(), None);
        self.forge.ask_each(self.api.comments(review)?, |number, answer| {
            match answer {
                Ok(_) => self.done.comments += batches[number].len(),
                // It does not say which comment is at fault.
                Err(Refusal { status: Some(400 | 422), message }) => {
                    refused.push(batches[number]);
                    first_reason.get_or_insert(message);
                }
                Err(refusal) => return Err(Stop::from(refusal)),
            }
            Ok(())
        })?;
        let Some(reason) = first_reason else { return Ok(()) };

        let requests = refused.iter().map(|batch| Ok(self.api.plain(in_place_of(review, batch)?)));
        self.forge.ask_each(requests.collect::<Result<_, Error>>()?, |number, answer| {
            answer?;
            self.done.comments_refused += refused[number].len();
            Ok::<(), Stop>(())
        })?;
        let count = counted(self.done.comments_refused, "comment");
        let help = "check that `base` is the branch that the pull request merges into";
        self.warn(codes::POSITION_REFUSED, format!("{count} went in a body: {reason}"), help);
        Ok(())
    }
}

fn in_place_of(review: &Review<'_>, batch: &[Comment<'_>]) -> Result<String> {
    let entries =
        review.entries(&Vec::from_iter(batch.iter().flat_map(|it| it.findings.iter().copied())))?;
    let sections = [("Findings that could not be posted on their lines", &entries[..])];
    body::compose(review.signature, &sections, review.call.forge.body_chars())
}
