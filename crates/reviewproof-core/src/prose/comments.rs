//! The comments on an issue. Any may ask for more, so each is an unread entry.

use super::ids::{Ids, UNREAD, digits_of};
use crate::json::Object;
use crate::markdown::one_line;

/// The text of each comment of `issue`, as `gh` prints it. The REST API has only their number there.
pub(crate) fn comments_of(issue: &mut Object<'_>) -> Vec<String> {
    let comments = issue.optional_member("comments").into_iter().flat_map(|it| it.children());
    comments.filter_map(|it| it.get("body").unwrap_or(it).as_str()).map(str::to_owned).collect()
}

/// The id and the text of the entry for each of `comments`.
pub(crate) fn comment_entries(comments: &[String]) -> impl Iterator<Item = (String, String)> {
    let mut ids = Ids::default();
    comments.iter().map(|it| one_line(it)).filter(|it| !it.is_empty()).map(move |comment| {
        (ids.make(UNREAD, &digits_of("comment", "", &comment)), format!("A comment: {comment}"))
    })
}
