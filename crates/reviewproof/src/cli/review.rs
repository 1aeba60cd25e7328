//! `reviewproof review-next`

use super::Output;
use super::command::Command;
use crate::operations::ReviewNextRequest;
use crate::review::ReviewNext;

impl Command for ReviewNextRequest {
    const EXAMPLE: &str = "reviewproof review-next --base main --replies replies.json";

    /// Only a program can act on it, so it is JSON in any format.
    fn print(&self, next: &ReviewNext, _: &str, output: &mut Output<'_>) {
        output.json(next);
    }
}
