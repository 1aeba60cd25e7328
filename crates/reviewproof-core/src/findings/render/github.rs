//! One review that GitHub will take.

use super::review::{Comment, Review};
use crate::Result;
use crate::forge::github::review::{ReviewComment, ReviewPayload};

pub(super) fn review(review: &Review<'_>) -> Result<ReviewPayload> {
    Ok(ReviewPayload {
        commit_id: review.head()?,
        event: review.event(),
        body: review.body()?,
        comments: review.comments.iter().map(|it| comment(review, it)).collect::<Result<_>>()?,
    })
}

pub(crate) fn comment(review: &Review<'_>, comment: &Comment<'_>) -> Result<ReviewComment> {
    let anchor = comment.anchor;
    Ok(ReviewComment {
        path: anchor.path.clone(),
        line: anchor.line,
        side: anchor.side,
        body: review.text_of(comment)?,
        start_line: anchor.start_line,
        start_side: anchor.start_line.map(|_| anchor.side),
    })
}
