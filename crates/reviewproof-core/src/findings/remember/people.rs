//! What people have said of a finding. Only one who may write to the repository dismisses it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::mark::is_id;
use super::posted::Posted;
use crate::text::words;

/// A comment that starts with these words asks to dismiss its thread, or the findings whose ids follow.
pub(crate) const COMMAND: [&str; 2] = ["reviewproof", "dismiss"];

/// Who may write to the repository.
#[derive(Clone, Default)]
pub(crate) struct Rights {
    /// By login, in small letters. Of anybody else it is not known.
    may_write: BTreeMap<String, bool>,
    /// The comments show every dismissal, so one that they do not show has been taken back.
    pub(crate) is_all_seen: bool,
}

impl Rights {
    /// Those that a caller states.
    pub(super) fn of(maintainers: &[String]) -> Self {
        let mut rights = Self::default();
        maintainers.iter().for_each(|login| rights.learn(login, true));
        rights
    }

    pub(crate) fn learn(&mut self, login: &str, may_write: bool) {
        self.may_write.insert(login.to_lowercase(), may_write);
    }

    pub(crate) fn may_write(&self, login: &str) -> Option<bool> {
        self.may_write.get(&login.to_lowercase()).copied()
    }
}

/// GitHub names an app with `[bot]` in one API, and at times without in the other.
pub(crate) fn is_same_login(one: &str, other: &str) -> bool {
    one.trim_end_matches("[bot]").eq_ignore_ascii_case(other.trim_end_matches("[bot]"))
}

/// What somebody speaks of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Subject<'a> {
    /// The findings of the comment with this index.
    Thread(usize),
    Finding(&'a str),
}

/// Each wish to dismiss something, with its person's login.
pub(crate) fn claims(comments: &[Posted]) -> Vec<(Subject<'_>, &str)> {
    let mut claims = Vec::new();
    for (index, comment) in comments.iter().enumerate() {
        let author = comment.author.as_deref();
        // We resolve threads too, and a run may be cut off before it says why.
        let is_person = |login: &&str| author.is_none_or(|author| !is_same_login(author, login));
        let resolver = comment.resolved_by.as_deref().filter(is_person);
        if comment.opens_thread() {
            claims.extend(resolver.map(|login| (Subject::Thread(index), login)));
        }
        let Some((ids, login)) = dismissal(&comment.body).zip(author) else { continue };
        if comment.is_by_hand() {
            let thread = comment.root.filter(|_| ids.is_empty()).map(Subject::Thread);
            claims
                .extend(ids.into_iter().map(Subject::Finding).chain(thread).map(|it| (it, login)));
        }
    }
    claims
}

/// The logins of those who ask to dismiss each thing.
pub(super) fn claimants(comments: &[Posted]) -> HashMap<Subject<'_>, Vec<&str>> {
    let mut claimants = HashMap::<_, Vec<_>>::new();
    for (subject, login) in claims(comments) {
        claimants.entry(subject).or_default().push(login);
    }
    claimants
}

/// What people have written in each thread, and of each id.
pub(crate) fn answers(comments: &[Posted]) -> HashMap<Subject<'_>, Vec<&Posted>> {
    let mut answers = HashMap::<_, Vec<_>>::new();
    for comment in comments.iter().filter(|it| it.is_by_hand()) {
        let named = words(&comment.body).filter(|word| is_id(word)).map(Subject::Finding);
        for subject in
            comment.root.map_or_else(|| named.collect(), |it| HashSet::from([Subject::Thread(it)]))
        {
            answers.entry(subject).or_default().push(comment);
        }
    }
    answers
}

/// The ids that `text` names, if its first line that is no quotation is the command. More such lines may follow.
pub(super) fn dismissal(text: &str) -> Option<Vec<&str>> {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('>'));
    lines.map_while(command).reduce(|one, other| [one, other].concat())
}

/// The ids between the command and any reason.
fn command(line: &str) -> Option<Vec<&str>> {
    let mut words = words(line).filter(|word| *word != "and");
    let is_command =
        COMMAND.iter().all(|it| words.next().is_some_and(|word| word.eq_ignore_ascii_case(it)));
    is_command.then(|| words.take_while(|word| is_id(word)).collect())
}

#[test]
fn only_a_comment_that_opens_with_the_command_dismisses() {
    use super::marker::without_markers;

    for (text, ids) in [
        ("reviewproof dismiss", Some(0)),
        ("> It runs its input.\r\n\r\n`Reviewproof dismiss`: the input is ours.", Some(0)),
        ("/reviewproof dismiss `r0123456789`, rabcdef0123 as r9999999999 shows", Some(2)),
        (
            "reviewproof dismiss r0123456789; r1123456789 and r2123456789\nreviewproof dismiss r3123456789",
            Some(4),
        ),
        ("Reply `reviewproof dismiss` if so.", None),
        ("> reviewproof dismiss\n\nNo.", None),
        ("```\nreviewproof dismiss\n```", None),
        ("reviewproof dismissed it", None),
    ] {
        assert_eq!(dismissal(text).map(|ids| ids.len()), ids, "{text}");
        assert_eq!(dismissal(&without_markers(text.into())), None, "{text}");
    }
}
