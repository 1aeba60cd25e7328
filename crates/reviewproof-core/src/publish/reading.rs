//! The pull request as it is at one moment.

use std::collections::{BTreeSet, HashSet};

use super::conversation::Flow;
use super::forges::{ForgeApi, Listing};
use super::note::{Author, Note};
use super::request::Request;
use crate::findings::Call;
use crate::findings::remember::people::{self, Rights};
use crate::findings::remember::posted::{Discussion, Posted};
use crate::text::listed;
use crate::{Diagnostic, codes, limits};

pub(super) struct Reading {
    pub(super) notes: Vec<Note>,
    /// A comment for each note, with only this reviewer's markers. The caller's `posted` follow them.
    pub(super) discussion: Discussion,
    pub(super) cleanup: Vec<Request>,
    pub(super) has_own_draft: bool,
}

impl Reading {
    /// A later reading takes the `known` rights of the first.
    pub(super) fn of(
        api: &dyn ForgeApi<'_>,
        author: &Author<'_>,
        call: Call<'_>,
        known: Option<&Rights>,
    ) -> Flow<Self> {
        let Listing { notes, cleanup, has_own_draft } = api.list(author)?;
        let account = call.request.posted_by.as_ref().unwrap_or(&author.account);
        let given = Discussion::read(
            &call.given.posted,
            Some(account),
            &call.request.maintainers,
            call.faults,
        )?;
        let posted = |note: &Note| {
            let mut comment = note.posted();
            if !author.wrote(note) {
                comment.forget_markers();
            }
            comment
        };
        let comments = notes.iter().map(posted).chain(given.comments).collect();
        let mut discussion = Discussion::new(comments, known.cloned().unwrap_or(given.rights));
        // They have found their threads, and are no earlier comments of ours.
        let others = discussion.comments.iter_mut().filter(|it| it.records.is_empty());
        others.for_each(|it| it.path = None);

        let mut reading = Self { notes, discussion, cleanup, has_own_draft };
        if known.is_none() {
            reading.look_up_rights(api, call)?;
        }
        Ok(reading)
    }

    fn look_up_rights(&mut self, api: &dyn ForgeApi<'_>, call: Call<'_>) -> Flow<()> {
        let Discussion { comments, rights } = &mut self.discussion;
        let mut seen = BTreeSet::new();
        let mut logins =
            Vec::from_iter(people::claims(comments).into_iter().map(|(_, login)| login));
        logins.retain(|login| rights.may_write(login).is_none() && seen.insert(*login));

        let asked = &logins[..logins.len().min(limits::DISMISSERS)];
        for (login, may_write) in asked.iter().zip(api.may_write(asked, &self.notes)?) {
            may_write.into_iter().for_each(|it| rights.learn(login, it));
        }
        rights.is_all_seen = api.threads().is_none_or(|it| it.obstacle().is_none());

        logins.retain(|login| rights.may_write(login).is_none());
        if !logins.is_empty() {
            let message = format!(
                "the forge does not say whether {} may write, so they dismiss nothing",
                listed(logins)
            );
            let help = "name them in `maintainers`, or let the token read the repository's members";
            call.faults.report(Diagnostic::new(codes::RIGHT_UNKNOWN, message).help(help));
        }
        Ok(())
    }

    /// Each note with its index, and what it records.
    pub(super) fn each(&self) -> impl Iterator<Item = (usize, &Note, &Posted)> {
        let pairs = self.notes.iter().zip(&self.discussion.comments).enumerate();
        pairs.map(|(index, (note, comment))| (index, note, comment))
    }

    /// The indices of the comments that somebody has answered or resolved.
    pub(super) fn touched(&self) -> HashSet<usize> {
        let resolved =
            self.each().filter(|(.., it)| it.resolved_by.is_some()).map(|(index, ..)| index);
        resolved.chain(self.each().filter_map(|(.., it)| it.root)).collect()
    }
}
