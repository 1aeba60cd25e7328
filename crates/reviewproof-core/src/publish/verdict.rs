//! The account's approval, or its request for changes: given when the caller asks and it is true, and taken back
//! when it no longer is.
//!
//! A forge counts one verdict for an account. So each reviewer's summary says whether that reviewer objects, and
//! none approves or lifts a request over another's objection.

use std::collections::BTreeMap;

use super::conversation::Flow;
use super::forges::ForgeApi;
use super::note::{Author, Note};
use super::procedure::Stamp;
use super::reading::Reading;
use super::writer::{Stop, View, Writer};
use crate::findings::remember::marker::{fields, hidden, hidden_after, is_summary, push_field};
use crate::findings::remember::posted::VERDICT;
use crate::findings::render::comment::PARAGRAPH;
use crate::findings::render::joined;
use crate::findings::{Level, gate};
use crate::forge::github::review::ReviewEvent::{self, Approve, Comment, RequestChanges};
use crate::git::CommitId;
use crate::text::listed;
use crate::{Diagnostic, codes};

const EVENT: &str = "event:";
const LEVEL: &str = "level:";
const UNNAMED: &str = "a reviewer with no name";
const OBJECTS: &str = "objects";
const CLEAR: &str = "clear";
const WITHDRAWN: &str = "withdrawn";
const REVIEWED: &str = "reviewed";
const BARS: &str = "bars";

/// A verdict that the account has given.
#[derive(Clone)]
pub(super) struct Given {
    /// That of its review.
    pub(super) id: u64,
    event: ReviewEvent,
    commit: String,
    name: Option<String>,
    /// A request for changes is true while a finding of this level is open.
    level: Level,
    is_dismissed: bool,
}

impl Given {
    pub(super) fn approval_of(head: &CommitId) -> Self {
        let commit = head.to_string();
        Self { id: 0, event: Approve, commit, name: None, level: Level::None, is_dismissed: false }
    }

    fn in_review(review: &Note) -> Option<Self> {
        let (event, commit) = hidden_after(EVENT, review.body())?.split_once(':')?;
        let level = hidden_after(LEVEL, review.body()).and_then(|it| it.parse().ok());
        Some(Self {
            id: review.id,
            event: event.parse().ok()?,
            commit: commit.to_owned(),
            name: review.name().map(str::to_owned),
            level: level.unwrap_or(Level::Suggestion),
            is_dismissed: review.text("state") == Some("DISMISSED") || review.is("dismissed"),
        })
    }
}

/// The least level of a blocker, for each reviewer of one summary that has it below `critical`.
type Bars = BTreeMap<String, Level>;

/// What a summary's marker says.
pub(super) struct Stated<'n> {
    pub(super) head: &'n str,
    objects: bool,
    /// The id of the last review that its reviewer took back.
    withdrawn: Option<u64>,
    reviewed: Option<String>,
    bars: Bars,
}

impl<'n> Stated<'n> {
    pub(super) fn in_summary(summary: &'n Note) -> Option<Self> {
        let (start, fields) = fields(hidden_after(VERDICT, summary.body())?);
        let (fields, (head, word)) = (Vec::from_iter(fields), start.split_once(':')?);
        let field =
            |wanted| fields.iter().find(|(key, _)| *key == wanted).map(|(_, it)| it.to_string());
        let withdrawn = field(WITHDRAWN).and_then(|id| id.parse().ok());
        let bar = |text: &str| {
            let (reviewer, level) = text.split_once(':')?;
            Some((reviewer.to_owned(), level.parse().ok()?))
        };
        let bars = field(BARS).unwrap_or_default().split(',').filter_map(bar).collect();
        Some(Self { head, objects: word != CLEAR, withdrawn, reviewed: field(REVIEWED), bars })
    }
}

/// This reviewer's verdict on the head.
#[derive(Clone)]
pub(super) struct Verdict {
    bars: Bars,
    /// The lowest of those, so that no reviewer passes what another blocks.
    pub(super) least: Level,
    /// The first thing in the way of a pass.
    pub(super) obstacle: Option<Box<Diagnostic>>,
    /// It requests changes, now or in a review that is still true.
    requests_changes: bool,
    withdrawn: Option<u64>,
    /// How far a model has reviewed.
    reviewed: Option<String>,
    /// A verdict that is no longer true and still stands, and the forge's reason.
    pub(super) left: Option<(ReviewEvent, String)>,
}

impl Verdict {
    pub(super) fn of(view: View<'_>, author: &Author<'_>) -> Self {
        let own =
            summaries(view, author).filter(|it| author.wrote(it)).filter_map(Stated::in_summary);
        let mut bars: Bars = own.flat_map(|it| it.bars).collect();
        bars.insert(view.reviewer(), view.review.call.request.blocks_from());
        bars.retain(|_, level| *level < Level::Critical);
        let (result, least) =
            (&view.review.checked.result, bars.values().copied().min().unwrap_or(Level::Critical));
        let given = reviews(view.reading, author);
        let is_own = |it: &&Given| it.event == RequestChanges && it.name.as_deref() == author.name;
        let summaries = summaries(view, author).filter_map(Stated::in_summary);
        Self {
            bars,
            least,
            obstacle: gate::pass(least, result).err(),
            requests_changes: standing(&given)
                .filter(is_own)
                .any(|it| gate::worst(result) >= it.level),
            withdrawn: summaries.filter_map(|it| it.withdrawn).max(),
            reviewed: last_reviewed(view.reading, author),
            left: None,
        }
    }

    pub(super) fn stamp(&mut self, stamp: &Stamp, view: View<'_>) {
        if stamp.reviewed.is_some() && view.review.checked.result.gaps.is_empty() {
            self.reviewed.clone_from(&stamp.reviewed);
        }
    }

    /// The same after a later reading.
    pub(super) fn again(&self, view: View<'_>, author: &Author<'_>) -> Self {
        let Self { bars, least, obstacle, .. } = Self::of(view, author);
        Self { bars, least, obstacle, ..self.clone() }
    }

    pub(super) fn objects(&self) -> bool {
        self.obstacle.is_some() || self.requests_changes
    }

    /// Whether a summary has to record it.
    pub(super) fn is_notable(&self) -> bool {
        self.objects() || self.withdrawn.is_some() || self.reviewed.is_some() || self.left.is_some()
    }

    pub(super) fn marker(&self, head: &CommitId) -> String {
        let mut content =
            format!("{VERDICT}{head}:{}", if self.objects() { OBJECTS } else { CLEAR });
        push_field(
            &mut content,
            WITHDRAWN,
            &self.withdrawn.map(|id| id.to_string()).unwrap_or_default(),
        );
        push_field(&mut content, REVIEWED, self.reviewed.as_deref().unwrap_or_default());
        let bars = self.bars.iter().map(|(reviewer, level)| format!("{reviewer}:{level}"));
        push_field(&mut content, BARS, &Vec::from_iter(bars).join(","));
        hidden(content)
    }
}

/// How far the newest of this reviewer's summaries says that a model has reviewed.
pub(super) fn last_reviewed(reading: &Reading, author: &Author<'_>) -> Option<String> {
    let own = reading.notes.iter().filter(|it| is_summary(it.body()) && author.wrote(it));
    own.filter_map(|it| Some((it.id, Stated::in_summary(it)?.reviewed?))).max().map(|(_, it)| it)
}

/// The summaries of all the account's reviewers.
fn summaries<'v>(view: View<'v>, author: &Author<'_>) -> impl Iterator<Item = &'v Note> {
    view.reading.notes.iter().filter(|it| is_summary(it.body()) && author.has_account_of(it))
}

fn reviews(reading: &Reading, author: &Author<'_>) -> Vec<Given> {
    reading
        .notes
        .iter()
        .filter(|it| author.has_account_of(it))
        .filter_map(Given::in_review)
        .collect()
}

/// The last of `given`, and those before it that it only repeats, but for any that is dismissed.
fn standing(given: &[Given]) -> impl Iterator<Item = &Given> {
    let last = given.last().map(|it| it.event);
    given.iter().rev().take_while(move |it| Some(it.event) == last).filter(|it| !it.is_dismissed)
}

/// The names of the account's other reviewers that object. Where a summary does not say, its request does.
fn objectors<'v>(view: View<'v>, author: &Author<'_>, given: &'v [Given]) -> Vec<&'v str> {
    let stated =
        summaries(view, author).filter_map(|it| Some((it.name(), Stated::in_summary(it)?.objects)));
    let stated = Vec::from_iter(stated);
    let requests =
        standing(given).filter(|it| it.event == RequestChanges).map(|it| it.name.as_deref());
    let unstated = requests.filter(|name| stated.iter().all(|(other, _)| other != name));
    let names =
        stated.iter().filter(|(_, objects)| *objects).map(|(name, _)| *name).chain(unstated);
    names.filter(|name| *name != author.name).map(|name| name.unwrap_or(UNNAMED)).collect()
}

/// For a review that cannot be read: takes back the approval of any earlier commit, which it would have renewed.
pub(super) fn withdraw_unrenewed(
    api: &dyn ForgeApi<'_>,
    reading: &Reading,
    author: &Author<'_>,
) -> Flow<()> {
    let (given, head) = (api.verdicts(author, reviews(reading, author))?, &api.about().head);
    // GitLab does not say which commit was approved.
    let is_unrenewed =
        |it: &&Given| it.event == Approve && (it.commit != head.as_str() || it.id == 0);
    for approval in standing(&given).filter(is_unrenewed) {
        // The run fails in any case.
        let _ = api
            .withdraw(approval, &format!("Taken back: the review of {head} could not be read."))?;
    }
    Ok(())
}

impl Writer<'_, '_> {
    pub(super) fn keep_verdict_true(
        &mut self,
        verdict: &mut Verdict,
        view: View<'_>,
        may_give: bool,
    ) -> Result<(), Stop> {
        let reviews = reviews(view.reading, self.author);
        let (mut objectors, mut wanted) =
            (objectors(view, self.author, &reviews), view.review.event());
        verdict.requests_changes =
            wanted == RequestChanges || (verdict.requests_changes && wanted != Approve);
        objectors.extend(verdict.obstacle.as_ref().map(|_| self.author.name.unwrap_or(UNNAMED)));
        if wanted == Approve && !objectors.is_empty() {
            let message =
                format!("nothing is approved: on this account, {} objects", listed(&objectors));
            self.warn(
                codes::EVENT_NOT_POSTED,
                message,
                "close its blockers, and run it and this again",
            );
            wanted = Comment;
        }
        let is_objected = verdict.objects() || !objectors.is_empty();
        // With neither, only a request for changes can be untrue, and each of those is a review.
        let given = match wanted == Comment && !is_objected {
            true => reviews.clone(),
            false => self.api.verdicts(self.author, reviews.clone())?,
        };
        if may_give && self.is_due(wanted, &given, verdict, view) && self.give(wanted, view)? {
            return Ok(());
        }

        for untrue in standing(&given).filter(|it| (it.event == Approve) == is_objected) {
            let why = if is_objected {
                "does not pass"
            } else {
                "has none of the findings that this was for"
            };
            match self.api.withdraw(untrue, &format!("Taken back: {} {why}.", view.head))? {
                Ok(_) => {
                    (self.done.withdrawn, verdict.withdrawn) =
                        (Some(untrue.event), verdict.withdrawn.max(Some(untrue.id)))
                }
                Err(refusal) => verdict.left = Some((untrue.event, refusal.message)),
            }
        }
        if let Some((event, reason)) = &verdict.left {
            let message =
                format!("the event `{event}` is no longer true, and still stands: {reason}");
            self.warn(codes::VERDICT_LEFT, message, "dismiss that review, or let the token do so");
        }
        Ok(())
    }

    /// One that a person has dismissed does not come back for the same commit.
    fn is_due(
        &self,
        wanted: ReviewEvent,
        given: &[Given],
        verdict: &Verdict,
        view: View<'_>,
    ) -> bool {
        let is_said = |last: &Given| match last.is_dismissed {
            true => last.commit == view.head.as_str() && verdict.withdrawn < Some(last.id),
            false if wanted == Approve => last.commit == view.head.as_str(),
            false => standing(given).any(|it| it.name.as_deref() == self.author.name),
        };
        wanted != Comment && !given.last().is_some_and(|last| last.event == wanted && is_said(last))
    }

    /// Gives whether the forge took it.
    fn give(
        &mut self,
        event: ReviewEvent,
        View { review, head, .. }: View<'_>,
    ) -> Result<bool, Stop> {
        let level = gate::worst(&review.checked.result).min(self.call.request.blocks_from());
        let (words, level) = match event {
            Approve => ("Approved", String::new()),
            _ => ("Changes requested", hidden(format_args!("{LEVEL}{level}"))),
        };
        let (text, marker) =
            (format!("{words} at {head}."), hidden(format_args!("{EVENT}{event}:{head}")));
        match self.api.give(event, joined(&[&text, &marker, &level, self.signature], PARAGRAPH))? {
            Ok(_) => self.done.event = Some(event),
            Err(refusal) => {
                let message = format!("the event `{event}` was not posted: {}", refusal.message);
                self.warn(codes::EVENT_NOT_POSTED, message, "to block a change, use `fail_on`");
            }
        }
        Ok(self.done.event.is_some())
    }
}
