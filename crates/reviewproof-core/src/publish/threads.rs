//! Keeps each thread in step with its findings: resolved when all are closed, and open when one is back.
//!
//! Our last reply shows whose a thread is. It is resolved before we say so, and opened after. So one that is open
//! below our word that it is closed was opened by a person, whatever run was cut short, and we leave it.

use std::collections::{BTreeMap, HashMap};

use super::conversation::Refusal;
use super::forges::Threads;
use super::note::{Note, Thread};
use super::writer::{Stop, View, Writer};
use crate::codes;
use crate::findings::remember::marker::{hidden, hidden_after};
use crate::findings::remember::memory::Remembered;
use crate::findings::remember::people::is_same_login;
use crate::findings::remember::status::Turn;
use crate::findings::render::comment::PARAGRAPH;
use crate::findings::render::joined;
use crate::findings::render::row::remark;

const KIND: &str = "thread:";

keywords! {
    /// What a reply of ours says of its thread.
    enum Word {
        Closed = "closed",
        Open = "open",
    }
}

/// What one thread needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Need {
    /// To be resolved, and then told why.
    Resolve,
    /// To be told why it is resolved.
    Explain,
    /// To be opened, and first told why if it has not been.
    Reopen { is_told: bool },
}

/// `is_older` if a release that did not say why may have resolved it.
fn need(
    thread: &Thread,
    account: &str,
    said: Option<Word>,
    is_closed: bool,
    is_older: bool,
) -> Option<Need> {
    let is_ours = thread.resolved_by.as_deref().is_none_or(|login| is_same_login(login, account));
    match (thread.is_resolved, is_closed, said) {
        (true, ..) if !is_ours => None,
        (false, false, _) | (_, true, Some(Word::Closed)) => None,
        (false, true, _) => Some(Need::Resolve),
        (true, true, None) if is_older => None,
        (true, true, _) => Some(Need::Explain),
        (true, false, _) => Some(Need::Reopen { is_told: said == Some(Word::Open) }),
    }
}

struct Due<'v> {
    first: &'v Note,
    thread: &'v Thread,
    findings: Vec<&'v Remembered>,
    need: Need,
}

impl Writer<'_, '_> {
    /// Gives whether it has replied in any.
    pub(super) fn tend_threads(&mut self, view: View<'_>) -> Result<bool, Stop> {
        let Some(threads) = self.api.threads() else { return Ok(false) };
        let (due, barred): (Vec<_>, Vec<_>) = self
            .due(view)
            .into_iter()
            .partition(|it| it.thread.may_change || it.need == Need::Explain);
        let has_closed =
            view.review.checked.memory.findings.iter().any(|it| it.is_inline() && !it.is_open());
        let mut obstacle = match threads.obstacle() {
            Some(reason) if has_closed => Some(reason.to_owned()),
            _ => barred.first().map(|_| "the token lacks `contents: write`".to_owned()),
        };
        let with = |is_wanted: fn(Need) -> bool| {
            Vec::from_iter(due.iter().filter(|it| is_wanted(it.need)))
        };

        let resolved = change(threads, with(|it| it == Need::Resolve), true, &mut obstacle)?;
        let owed = with(|it| matches!(it, Need::Explain | Need::Reopen { is_told: false }));
        let replies =
            resolved.iter().chain(&owed).map(|it| threads.reply(it.first, self.reply(it, view)));
        let answers = self.forge.ask_all(replies.collect())?;
        let has_replied = answers.iter().any(Result::is_ok);
        obstacle = obstacle.or(answers.into_iter().find_map(Result::err).map(|it| it.message));
        let reopened =
            change(threads, with(|it| matches!(it, Need::Reopen { .. })), false, &mut obstacle)?;

        (self.done.threads_resolved, self.done.threads_reopened) = (resolved.len(), reopened.len());
        if let Some(reason) = obstacle {
            let message =
                format!("some threads do not show whether their findings are closed: {reason}");
            self.warn(codes::THREADS_LEFT_OPEN, message, "let the token resolve threads");
        }
        Ok(has_replied)
    }

    fn due<'v>(&self, View { reading, review, .. }: View<'v>) -> Vec<Due<'v>> {
        let own = reading.each().filter(|(_, note, _)| self.author.wrote(note));
        let said: HashMap<_, _> = own
            .filter_map(|(_, note, it)| {
                Some((it.root?, hidden_after(KIND, note.body())?.parse().ok()?))
            })
            .collect();
        let mut by_comment = BTreeMap::<_, Vec<_>>::new();
        for finding in &review.checked.memory.findings {
            finding
                .comments
                .iter()
                .for_each(|index| by_comment.entry(*index).or_default().push(finding));
        }
        let due = |(index, findings): (usize, Vec<&'v Remembered>)| {
            let (first, comment) = (reading.notes.get(index)?, &reading.discussion.comments[index]);
            let thread = first.thread.as_ref().filter(|_| comment.opens_thread())?;
            let is_closed = findings.iter().all(|it| !it.is_open());
            let is_older = comment.records.iter().all(|it| it.is_older);
            let need =
                need(thread, &self.author.account, said.get(&index).copied(), is_closed, is_older)?;
            Some(Due { first, thread, findings, need })
        };
        by_comment.into_iter().filter_map(due).collect()
    }

    fn reply(&self, Due { findings, need, .. }: &Due<'_>, View { head, .. }: View<'_>) -> String {
        let turns = Vec::from_iter(findings.iter().filter_map(|it| it.turn.as_ref()));
        let (word, text) = if matches!(need, Need::Reopen { .. }) {
            let how = "Someone who may write to the repository can reply `reviewproof dismiss`.";
            (Word::Open, format!("This is open again at {head}. {how}"))
        } else {
            let mut remarks = Vec::from_iter(turns.iter().map(|it| remark(&it.event)));
            remarks.dedup();
            (Word::Closed, format!("Closed at {head}. {}", remarks.join(" ")))
        };
        let markers = turns.into_iter().map(Turn::marker);
        let markers =
            markers.chain([hidden(format_args!("{KIND}{word}")), self.signature.to_owned()]);
        joined(&[text, joined(&Vec::from_iter(markers), "\n")], PARAGRAPH)
    }
}

/// Resolves or opens each of `due`, and gives those for which the forge has done so.
fn change<'d, 'v>(
    threads: &dyn Threads,
    due: Vec<&'d Due<'v>>,
    is_resolved: bool,
    obstacle: &mut Option<String>,
) -> Result<Vec<&'d Due<'v>>, Stop> {
    let answers =
        threads.set_resolved(&Vec::from_iter(due.iter().map(|it| &*it.thread.id)), is_resolved)?;
    let mut changed = Vec::new();
    for (due, answer) in due.into_iter().zip(answers) {
        match answer {
            Ok(()) => changed.push(due),
            Err(Refusal { message, .. }) => *obstacle = Some(message),
        }
    }
    Ok(changed)
}

#[test]
fn a_thread_is_changed_only_while_it_is_ours() {
    use Need::{Explain, Reopen, Resolve};

    let (closed, open) = (Some(Word::Closed), Some(Word::Open));
    for (resolved_by, said, is_closed, expected) in [
        (None, None, false, None),
        (None, None, true, Some(Resolve)),
        (None, open, true, Some(Resolve)),
        (None, closed, true, None),
        (None, closed, false, None),
        (Some("kim"), None, true, None),
        (Some("sam"), None, false, None),
        (Some("bot"), None, true, Some(Explain)),
        (Some("bot"), closed, true, None),
        (Some("bot"), closed, false, Some(Reopen { is_told: false })),
        (Some("bot"), open, false, Some(Reopen { is_told: true })),
    ] {
        let (is_resolved, resolved_by) = (resolved_by.is_some(), resolved_by.map(str::to_owned));
        let thread = Thread { id: String::new(), is_resolved, resolved_by, may_change: true };
        let found = need(&thread, "Bot[bot]", said, is_closed, false);
        assert_eq!(found, expected, "{:?} {said:?} {is_closed}", thread.resolved_by);
    }
}
