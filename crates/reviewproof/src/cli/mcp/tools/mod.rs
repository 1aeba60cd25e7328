//! The tools. Each runs operations, and says what to do next.
//!
//! Their listing is in every prompt, so a judgement's schema comes with the step before it.

mod assessment;
mod briefs;
mod conformance;
mod issue;
mod issue_actions;
mod review;

use super::call::{Call, Flow, Page};
use super::tool::Argument::Handle;
use super::tool::{Effect, Tool};

/// The fields that name a change.
const CHANGE: &[&str] = &["base", "head", "staged", "worktree"];

pub(super) const TOOLS: &[Tool] = &[
    review::PREPARE,
    review::CHECK,
    review::RECORD,
    review::GATE,
    issue::BASELINE,
    issue::TRACE,
    issue::VERDICT,
    issue_actions::UPDATE,
    issue_actions::SPLIT,
    issue_actions::CLOSE,
    conformance::PLAN,
    conformance::VERDICT,
    assessment::START,
    assessment::RECORD,
    assessment::SUMMARY,
    NEXT_PAGE,
];

const NEXT_PAGE: Tool = Tool {
    name: "next_page",
    about: "Gives what an earlier result has a cursor for.",
    effect: Effect::Reads,
    arguments: &[Handle("cursor", "That cursor.")],
    run: next_page,
};

fn next_page(call: &mut Call<'_>) -> Flow<String> {
    let Page { text, next, ends } = call.kept()?;
    call.resume(text);
    call.listing = ends;
    Ok(next)
}
