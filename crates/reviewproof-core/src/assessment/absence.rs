//! Telling prose that says there is no risk from prose that says the risks could not be had.

use super::regions::{LIST_WORDS, is_one_of};
use crate::prose::has_word;

const NEGATIONS: &str = "no|none|nothing|zero";
const FAILURES: &str = "fail|failed|failure|error|timeout|timed|unable|unavailable|unauthorized|\
    forbidden|denied|truncated|couldn|cannot|yet";
/// Sentences that say it without naming risks.
const EMPTINESS: &str = "n/a|empty|no items|nothing|nothing found|nothing to report|없음";
/// The words of a sentence that may come first.
const COMPLETION: &str = "the|assessment|analysis|scan|is|was|has|complete|completed|successfully";

/// `None.` or `There are no open risks.`, but not `No reply came.`
pub(super) fn says_none(text: &str) -> bool {
    let sentences = text.split(['.', ';']);
    let sentence = sentences
        .map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()))
        .find(|it| !it.split_whitespace().all(|word| has_word(word, COMPLETION)))
        .unwrap_or_default();
    let is_negated = has_word(sentence, NEGATIONS)
        || sentence.starts_with("0 ")
        || sentence.starts_with("Found 0 ");
    let names_risks = has_word(sentence, LIST_WORDS) || has_word(sentence, "risk|abuse|none");
    is_one_of(sentence, EMPTINESS) || (is_negated && names_risks)
}

/// `No risks could be fetched.`, but not `No risks could be identified.`
pub(super) fn says_failed(text: &str) -> bool {
    let found_none =
        || says_none(text) && has_word(text, "identified|found") && !has_word(text, "not");
    has_word(text, FAILURES) || (has_word(text, "could") && !found_none())
}
