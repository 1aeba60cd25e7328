//! Whose markers count. Anyone can write one, so only one account's do.

use std::collections::BTreeSet;

use super::posted::{Posted, Standing};
use crate::faults::Faults;
use crate::text::listed;
use crate::{Diagnostic, codes};

/// Takes the markers out of all `comments` but those of `account`, and those that name no author.
///
/// With no account, it is the only one with markers that the forge calls a bot, or else a member. If there
/// is no such one, every marker is in doubt.
pub(super) fn keep_one_account(comments: &mut [Posted], account: Option<&str>, faults: &Faults) {
    let marked = comments.iter().filter(|it| !it.records.is_empty() || !it.turns.is_empty());
    let authors =
        BTreeSet::from_iter(marked.filter_map(|it| Some((it.standing, it.author.as_deref()?))));
    let Some((best, _)) = authors.last().copied() else { return };
    let likeliest = Vec::from_iter(authors.iter().filter(|it| it.0 == best).map(|it| it.1));
    let account = match (account, &likeliest[..]) {
        (Some(account), _) => Some(account.to_owned()),
        (None, [only]) if best > Standing::Unknown => Some((*only).to_owned()),
        (None, _) => {
            let message = format!(
                "nothing shows that the markers of {} are this reviewer's, so they silence and close nothing",
                listed(likeliest)
            );
            let fault = Diagnostic::new(codes::POSTER_UNKNOWN, message).input("posted");
            faults.report(fault.help("give `posted_by`, the login that posts the findings"));
            None
        }
    };
    for comment in comments {
        match (&comment.author, &account) {
            (None, _) => {}
            (Some(author), Some(account)) if author.eq_ignore_ascii_case(account) => {}
            (Some(_), Some(_)) => comment.forget_markers(),
            (Some(_), None) => {
                comment.is_doubted = true;
                comment.turns.clear();
            }
        }
    }
}
