//! The forms that one line of a verdict can have.

use super::write::capitalised;
use super::{CloseAs, Headline};
use crate::issue::body::{Stated, number_after, yes_or_no};
use crate::issue::grades::TOP_GRADE;
use crate::issue::reference::is_commit_id;
use crate::issue::{GradeAxis, GradeDifference, ScopeDisposition};
use crate::keyword::Keyword;
use crate::text::one_of;

const SYMBOLS: [char; 4] = ['✅', '⚠', '❌', '❓'];
/// What may stand between a line's first word and its text.
const GAP: [char; 7] = [' ', '*', ':', '—', '–', '-', '\u{fe0f}'];

/// What follows `word` at the start of `text`.
pub(in crate::issue) fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (first, rest) =
        text.trim_start_matches([' ', '*', '\u{fe0f}']).split_at_checked(word.len())?;
    let is_word = first.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic);
    is_word.then(|| rest.trim_start_matches(GAP))
}

/// A status word, a symbol, or a symbol and then the word.
pub(super) fn status<K: Keyword>(text: &str) -> Result<(K, &str), String> {
    let text = text.trim_start_matches('*');
    let rest = text.trim_start_matches(SYMBOLS);
    let word = K::WORDS
        .iter()
        .zip(K::VALUES)
        .find_map(|(word, status)| Some((*status, after_word(rest, word)?)));
    let symbol = SYMBOLS.iter().zip(K::VALUES).find(|(symbol, _)| text.starts_with(**symbol));
    word.or(symbol.map(|(_, status)| (*status, rest.trim_start_matches(GAP)))).ok_or_else(|| {
        let words: Vec<_> = K::WORDS.iter().map(capitalised).collect();
        one_of(&words.iter().map(String::as_str).collect::<Vec<_>>())
    })
}

pub(super) fn disposition(text: &str) -> Option<(ScopeDisposition, &str)> {
    let text = after_word(text, "too large").unwrap_or(text);
    let (disposition, rest) = status::<ScopeDisposition>(text.trim_start_matches(SYMBOLS)).ok()?;
    let checklist = after_word(rest, "restructure as in-body checklist");
    Some(checklist.map_or((disposition, rest), |rest| (ScopeDisposition::Checklist, rest)))
}

fn grade(text: &str) -> Option<(u8, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok().filter(|grade| *grade <= TOP_GRADE)?, rest))
}

/// `Risk 3 — evidence`
pub(super) fn graded(text: &str) -> Option<((GradeAxis, u8), &str)> {
    let (axis, rest) =
        GradeAxis::all().find_map(|axis| Some((axis, after_word(text, axis.title())?)))?;
    grade(rest).map(|(grade, rest)| ((axis, grade), rest.trim_start_matches(GAP)))
}

/// `Risk 2 → 3`
pub(super) fn difference(text: &str) -> Option<GradeDifference> {
    let ((axis, stated), rest) = graded(text)?;
    let (traced, _) = grade(rest.strip_prefix(['→', '>'])?.trim_start())?;
    Some(GradeDifference { axis, stated, traced })
}

/// The number and the rest of a line that starts as a verdict line does.
pub(super) fn split_headline(line: &str) -> Option<(u64, &str)> {
    const KINDS: [&str; 3] = ["Validation blocked", "Close issue", "Update issue description"];

    let line = line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line);
    let (number, rest) = line.trim_start_matches([' ', '*']).strip_prefix('#')?.split_once(':')?;
    let number = number.parse().ok()?;
    KINDS.iter().any(|kind| after_word(rest, kind).is_some()).then_some((number, rest))
}

/// The headline and its text, or what it lacks.
pub(super) fn read_headline(text: &str) -> Result<(Headline, &str), &'static str> {
    if let Some(missing) = after_word(text, "Validation blocked") {
        return Ok((Headline::Blocked, missing));
    }
    if let Some(answer) = after_word(text, "Close issue?") {
        let close_as = after_word(answer, "Yes").and_then(|rest| status::<CloseAs>(rest).ok());
        let (close_as, reason) = close_as.ok_or("`Yes — Completed` or `Yes — Invalid`")?;
        return Ok((Headline::Close(close_as), reason));
    }
    let answer = text.split_once('?').and_then(|(_, answer)| yes_or_no(answer));
    let (update, _) = answer.ok_or("`Yes` or `No` after the question")?;
    let size = text.rsplit_once("Scope:").and_then(|(_, size)| disposition(size));
    let (size, _) =
        size.ok_or("`Scope: OK`, or `Scope: too large — ` and `split`, `umbrella` or `narrow`")?;
    let size = size.on_verdict_line();
    number_after(text, "Complexity").ok_or("`Complexity: <score>/100`")?;
    Ok((
        Headline::Review { update, stated: Stated::read(text), size },
        driver(text).unwrap_or_default(),
    ))
}

fn driver(headline: &str) -> Option<&str> {
    let rest = headline.split_once("Uncertainty ")?.1.rsplit_once("); Volume")?.0;
    Some(grade(rest)?.1.trim_start_matches(GAP))
}

/// Whether `text` starts with a status, behind any decoration.
pub(super) fn has_status<K: Keyword>(text: &str) -> bool {
    status::<K>(text.trim_start_matches(|c: char| !c.is_alphanumeric() && !SYMBOLS.contains(&c)))
        .is_ok()
}

/// Whether `text` only announces what follows, or is a rule.
pub(super) fn is_title(text: &str) -> bool {
    let is_bold = text.strip_prefix("**").and_then(|it| it.strip_suffix("**"));
    is_bold.is_some_and(|inner| !inner.contains("**") && inner.split(' ').count() <= 3)
        || text.trim_end_matches('*').ends_with(':')
        || !text.contains(char::is_alphanumeric)
}

pub(in crate::issue) fn first_word(text: &str) -> &str {
    let word = text.split_whitespace().next().unwrap_or_default();
    word.trim_end_matches(['.', ',', ';', ':']).trim_matches('`')
}

/// The id in `abc1234` or `origin/main @ abc1234`, or else the first word.
pub(super) fn commit_id(text: &str) -> String {
    let words = text.split([' ', '@', '(', '=', '[', ']']);
    let mut words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let id = words.find(|word| is_commit_id(word));
    id.map_or_else(|| first_word(text).to_owned(), str::to_ascii_lowercase)
}
