//! Advice for an agent, which has tools in place of commands and flags.

use crate::{Code, Diagnostic, codes};

const REVIEW_IT: &str = "review it with `prepare`, `check` and `record_review`";
const REVIEW_ALL: &str = "review the whole branch: call `prepare` without `since`";

/// Faults whose cure is another one for an agent.
const CURES: [(Code, &str); 9] = [
    (codes::APPROVAL_MISSING, REVIEW_IT),
    (codes::EARLIER_REVIEW_MISSING, REVIEW_ALL),
    (codes::BASE_MISMATCH, "give `prepare`, `check` and `gate` the same `base`"),
    (
        codes::CHANGE_NOT_SHOWN,
        "tell the user: only the base's `reviewproof.toml` can exclude a file",
    ),
    (codes::PLAN_OUTDATED, "call `conform_plan` again; an item whose text stands keeps its id"),
    (codes::ISSUE_CHANGED, "read it again, and validate it again from `issue_baseline`"),
    (codes::EVIDENCE_COMMENT_MISSING, "call `issue_close` again with the handle below"),
    (
        codes::CLOSE_UNCONFIRMED,
        "look at the issue, or call `issue_close` again with the handle below",
    ),
    (
        codes::ASSESSMENT_NOT_LOCAL,
        "wait for it to finish, or give `assess_start` its id with the server's replies to \
         `get_assessment_details` and `list_requirements`",
    ),
];

/// Words of the command line in any other advice, and the tools' words for them.
const WORDS: [(&str, &str); 13] = [
    ("`assess start --resume`", "`assess_start` and `resume`"),
    ("`assess start`", "`assess_start`"),
    ("`assess record`", "`assess_record`"),
    ("`--assessment-id`", "`assessment_id`"),
    ("`--accept`", "`accept`"),
    ("`--base` (`base`)", "`base`"),
    ("`--from`", "`from`"),
    ("; until then, give `--ignore-settings`", ""),
    ("see `reviewproof schema settings`; ", ""),
    ("review the whole branch: derive its scope without `--last-reviewed`", REVIEW_ALL),
    ("review the full range; `reviewproof derive scope` writes that decision", REVIEW_ALL),
    ("leave `last_reviewed` out", "leave `since` out"),
    ("record a review that has", "give `record_review`"),
];

pub(super) fn reword(fault: &mut Diagnostic) {
    if let Some((_, cure)) = CURES.iter().find(|(code, _)| *code == fault.code) {
        fault.help = Some((*cure).to_owned());
    } else if let Some(help) =
        fault.help.as_mut().filter(|it| it.starts_with("`reviewproof schema"))
    {
        *help = "give it as the tool's schema says".to_owned();
    } else if let Some(help) = &mut fault.help {
        WORDS.iter().for_each(|(command, tool)| *help = help.replace(command, tool));
    }
}
