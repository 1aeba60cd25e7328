//! The findings that were posted before, each once, whatever comments have it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::echo::{Echo, Index};
use super::people::{self, Subject};
use super::posted::{CommentLink, Discussion};
use super::record::{Record, Version};
use super::status::{Closure, Event, Turn};
use super::whereabouts::{self, Presence};
use crate::Result;
use crate::findings::locate::file::OpenFiles;
use crate::findings::locate::place::Place;
use crate::findings::result::{Decision, Level};
use crate::git::CommitId;

#[derive(Default)]
pub(crate) struct Memory {
    /// In the order of their comments.
    pub(crate) findings: Vec<Remembered>,
    ids: HashSet<String>,
}

/// One earlier finding.
#[derive(Default)]
pub(crate) struct Remembered {
    /// The fullest of its records.
    pub(crate) record: Record,
    /// No comment but a summary has that record.
    pub(crate) needs_summary: bool,
    /// The indices of the comments that have it.
    pub(crate) comments: Vec<usize>,
    /// The first of those that is no summary.
    pub(crate) home: Option<Home>,
    pub(super) is_doubted: bool,
    /// Its file now. It is empty for a finding about the whole change.
    pub(crate) path: String,
    pub(crate) code: Presence,
    /// The finding with a comment of its own that it seems to repeat.
    pub(crate) like: Option<usize>,
    pub(super) dismissed_by: Option<String>,
    pub(super) echo: Echo,
    /// The last thing that happened to it, once it is settled in this very review too.
    pub(crate) turn: Option<Turn>,
    /// That is not on record yet.
    pub(crate) has_turned: bool,
}

/// The comment that shows a finding.
pub(crate) struct Home {
    pub(crate) comment: usize,
    pub(crate) link: CommentLink,
    pub(crate) is_inline: bool,
}

impl Remembered {
    /// How it is closed. Until it is settled, that is what the record says.
    pub(crate) fn recorded_closure(&self) -> Option<&Closure> {
        self.turn.as_ref()?.closure()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.recorded_closure().is_none()
    }

    /// Whether this review has it again.
    pub(crate) fn is_reported(&self) -> bool {
        self.echo == Echo::Same
    }

    /// Where its code is, or else where it was.
    pub(crate) fn place(&self) -> Option<Place> {
        self.code.places().first().copied().or(self.record.mark.place)
    }

    /// The ways in which people can speak of it.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        self.comments
            .iter()
            .copied()
            .map(Subject::Thread)
            .chain([Subject::Finding(&self.record.id)])
    }

    pub(crate) fn is_inline(&self) -> bool {
        self.home.as_ref().is_some_and(|home| home.is_inline)
    }
}

impl Memory {
    /// Reads `discussion`, and marks those of `decisions` that repeat or resemble one of its findings.
    pub(crate) fn recall(
        discussion: &Discussion,
        decisions: &mut [Decision],
        files: &OpenFiles<'_>,
        blocks_from: Level,
    ) -> Result<Self> {
        let mut memory = Self::gather(discussion);
        if memory.findings.is_empty() {
            return Ok(memory);
        }
        memory.hear(discussion);
        whereabouts::find(&mut memory.findings, files)?;
        let index = Index::of(&memory.findings, blocks_from);
        memory.relate(&index);
        index.recognise(&mut memory.findings, discussion, decisions, files)?;
        Ok(memory)
    }

    fn gather(Discussion { comments, .. }: &Discussion) -> Self {
        let (mut findings, mut numbers) = (Vec::<Remembered>::new(), HashMap::new());
        for (index, comment) in comments.iter().enumerate() {
            // A stranger's record must not take the place of one with its id.
            let doubted = if comment.is_doubted { comment.author.as_deref() } else { None };
            let in_summary = comment.is_summary();
            for record in &comment.records {
                let number = *numbers.entry((&*record.id, doubted)).or_insert(findings.len());
                if number == findings.len() {
                    findings
                        .push(Remembered { is_doubted: comment.is_doubted, ..Default::default() });
                }
                let finding = &mut findings[number];
                let fullness = |it: &Record, in_summary: bool| (it.level, it.version, !in_summary);
                if finding.comments.is_empty()
                    || fullness(record, in_summary)
                        > fullness(&finding.record, finding.needs_summary)
                {
                    (finding.record, finding.needs_summary) = (record.clone(), in_summary);
                }
                finding.comments.push(index);
                if !in_summary && finding.home.is_none() {
                    let (link, is_inline) = (comment.link.clone(), comment.path.is_some());
                    finding.home = Some(Home { comment: index, link, is_inline });
                }
            }
        }
        for turn in comments.iter().flat_map(|it| &it.turns) {
            let Some(number) = numbers.get(&(&*turn.id, None)) else { continue };
            let last = &mut findings[*number].turn;
            if last.as_ref().is_none_or(|last| turn.rank() > last.rank()) {
                *last = Some(turn.clone());
            }
        }
        Self { ids: findings.iter().map(|it| it.record.id.clone()).collect(), findings }
    }

    /// Notes who has dismissed each finding.
    fn hear(&mut self, Discussion { comments, rights }: &Discussion) {
        let claimants = people::claimants(comments);
        for finding in self.findings.iter_mut().filter(|it| !it.is_doubted) {
            let logins = Vec::from_iter(
                finding.subjects().filter_map(|it| claimants.get(&it)).flatten().copied(),
            );
            let recorded = match finding.recorded_closure() {
                Some(Closure::Dismissed(login)) => Some(login.as_str()),
                _ => None,
            };
            // One that is on record holds until it is seen to be taken back.
            let holds = |login: &&str| {
                !rights.is_all_seen || (logins.contains(login) && rights.may_write(login).is_none())
            };
            let writer = logins.iter().copied().find(|login| rights.may_write(login) == Some(true));
            finding.dismissed_by = writer.or(recorded.filter(holds)).map(str::to_owned);
        }
    }

    /// A finding that was only listed, as like another, is dismissed with that.
    fn relate(&mut self, index: &Index) {
        for number in 0..self.findings.len() {
            let finding = &self.findings[number];
            if finding.is_inline() || finding.record.version == Version::V1 {
                continue;
            }
            let like = index.like(number, &self.findings);
            let dismissed_by = like.and_then(|it| self.findings[it].dismissed_by.clone());
            let finding = &mut self.findings[number];
            (finding.like, finding.dismissed_by) =
                (like, finding.dismissed_by.take().or(dismissed_by));
        }
    }

    /// The inline comments that have an open finding, by their indices, each with its highest level.
    pub(crate) fn open_comments(&self) -> BTreeMap<usize, Level> {
        let mut comments = BTreeMap::new();
        for finding in self.findings.iter().filter(|it| it.is_open()) {
            let Some(home) = finding.home.as_ref().filter(|home| home.is_inline) else { continue };
            let level = comments.entry(home.comment).or_insert(Level::None);
            *level = finding.record.level().max(*level);
        }
        comments
    }

    /// The findings that this review closes or opens again, where no later one could tell so from the code.
    pub(crate) fn news(&self) -> impl Iterator<Item = (&Remembered, &Turn)> {
        let turns = self.findings.iter().filter_map(|it| Some((it, it.turn.as_ref()?)));
        turns.filter(|(finding, turn)| {
            finding.has_turned
                && !matches!(turn.event, Event::Reported | Event::Closed(Closure::CodeGone))
        })
    }

    /// The record for a valid `decision`. One that was posted before keeps its id.
    pub(crate) fn record_of(
        &self,
        decision: &Decision,
        files: &OpenFiles<'_>,
        head: Option<&CommitId>,
    ) -> Result<Record> {
        let earlier = decision.ties.same.map(|number| &self.findings[number].record);
        if let Some(earlier) = earlier.filter(|it| it.version == Version::V3) {
            return Ok(earlier.clone().reported_as(decision));
        }
        let record = Record::of(decision, files, head)?;
        Ok(match earlier {
            Some(Record { id, level, .. }) => {
                Record { id: id.clone(), level: record.level.max(*level), is_older: true, ..record }
            }
            None => {
                let mut ids = (0..).map(|attempt| record.mark.id(attempt));
                Record { id: ids.find(|id| !self.ids.contains(id)).unwrap_or_default(), ..record }
            }
        })
    }
}
