//! The numbers that requirements and scenarios are given, such as `AC-1` and `Scenario 2`.

use super::words::{folded, is_named, labelled};

/// What one requirement is called, before any number.
const SINGULARS: &str = "ac|acceptance criterion|criterion|requirement|req|fr|nfr|constraint";
/// What stands before the number of a scenario, longest first.
const SCENARIO: &[&str] = &["scenario #", "scenario s", "scenario ", "시나리오 ", "s-", "s", "t"];

/// Whether `title` is itself a requirement, like `AC1: Refunds are capped`.
pub(super) fn states_requirement(title: &str) -> bool {
    labelled(title).or_else(|| title.split_once(['—', '–'])).is_some_and(|(label, text)| {
        let label = folded(label);
        let name = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        SINGULARS.split('|').any(|it| it == name) && text.split_whitespace().nth(1).is_some()
    })
}

/// Whether `title` starts with the number of a requirement: `AC-1`, `FR2.` or `3.`
pub(super) fn is_numbered(title: &str) -> bool {
    let word = title.trim_start_matches(['*', ' ']).split(' ').next().unwrap_or_default();
    word.split_once(|c: char| c.is_ascii_digit()).is_some_and(|(name, _)| match name {
        "" => word.ends_with(['.', ')']),
        _ => is_named(name, SINGULARS),
    })
}

/// The key of the `Scenario 2`, `Scenario B`, `S2`, `M1-S2` or `T2` that starts `text`, and the rest.
pub(crate) fn scenario_number(text: &str) -> Option<(String, &str)> {
    // The number of its section may come first.
    let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let milestone = number(text, &["m"]).and_then(|(it, rest)| Some((it, rest.strip_prefix('-')?)));
    let (number, rest) = number(milestone.map_or(text, |(_, rest)| rest), SCENARIO)?;
    let key =
        milestone.map_or(number.to_owned(), |(milestone, _)| format!("m{milestone}-{number}"));
    Some((key.to_lowercase(), rest))
}

/// The number or capital letter after one of `words`, and the rest.
fn number<'a>(text: &'a str, words: &[&str]) -> Option<(&'a str, &'a str)> {
    let rest = words.iter().find_map(|word| {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some(rest)
    })?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
    let is_letter = end == 1 && text[..text.len() - rest.len()].ends_with(' ');
    let starts_key = |c: char| c.is_ascii_digit() || (is_letter && c.is_ascii_uppercase());
    rest.starts_with(starts_key).then(|| rest.split_at(end))
}
