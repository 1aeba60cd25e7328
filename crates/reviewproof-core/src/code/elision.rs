//! New code that leaves lines out, and only says that they stay. Applied, it would delete them.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::lexer::is_word;
use super::{Parts, Spot, is_led};
use crate::pattern::constant;
use crate::text::shared_ends;

const GAP: &str = "...";

/// How a comment says so without an ellipsis.
static SAYS_UNCHANGED: LazyLock<Regex> = LazyLock::new(|| {
    constant(concat!(
        r"(?i-u)^(?:the |keep (?:the )?)?(?:(?:rest|remainder) of (?:the )?(?:\w+ )?",
        r"(?:code|function|method|file|class|logic|implementation|body)\b",
        r"|(?:existing|remaining|other|previous|original|unchanged) (?:code|logic|lines|implementation|methods|fields)",
        r"(?: (?:goes )?here)?$|(?:\w+ ){0,4}(?:unchanged|omitted|as before|as is|(?:stays?|remains?) the same)",
        r"(?: for brevity)?$|same as (?:before|above)$|snip$)",
    ))
});

/// Whether `new`, in place of `old`, has a comment or an ellipsis where code should be. Without a `spot`, comments
/// are known only by the commonest marks.
pub(crate) fn elides(old: &str, new: &str, spot: Option<&Spot<'_>>) -> bool {
    let [old, new] = [old, new].map(|code| Version {
        lines: code.lines().map(str::trim).collect(),
        parts: Parts::of_lines(code, spot),
    });
    let (old_lines, new_lines) = (old.line_set(), new.line_set());
    let old_comments: HashSet<_> = old.parts.iter().map(|it| it.comment.trim()).collect();
    let called: HashSet<_> = old.parts.iter().flat_map(|it| callees(&it.code, "(")).collect();
    let had_gap = old.parts.iter().any(|it| it.code.contains(GAP));
    let loses_lines = old.lines.iter().any(|line| *line != "pass" && !new_lines.contains(line));

    let is_gap = |(line, Parts { code, comment }): (&&str, &Parts)| {
        // A long string loses its lines in the same way.
        let comment = if code == "\"" && is_led(line) { line } else { comment.as_str() };
        let is_bare = code.trim_end_matches([',', ';']) == GAP;
        let skips_inside =
            code.contains("{...}") || callees(code, "(...)").any(|it| called.contains(it));
        !old_lines.contains(line)
            && ((is_bare && (loses_lines || spot.is_none_or(|it| !it.is_indented())))
                || (skips_inside && !had_gap)
                || (!old_comments.contains(comment.trim())
                    && is_gap_comment(comment, comment.trim() == *line)))
    };
    new.lines.iter().zip(&new.parts).any(is_gap)
        || (spot.is_some() && has_only_a_comment_for_code(&old, &new))
}

struct Version<'a> {
    lines: Vec<&'a str>,
    parts: Vec<Parts>,
}

impl<'a> Version<'a> {
    fn line_set(&self) -> HashSet<&'a str> {
        self.lines.iter().copied().collect()
    }
}

/// The names that stand before `arguments` in `code`.
fn callees<'a>(code: &'a str, arguments: &'a str) -> impl Iterator<Item = &'a str> {
    let calls = code.match_indices(arguments).map(|(at, _)| &code[..at]);
    calls
        .map(|before| &before[before.trim_end_matches(is_word).len()..])
        .filter(|name| !name.is_empty())
}

fn is_gap_comment(comment: &str, stands_alone: bool) -> bool {
    let comment = comment.replace('…', GAP);
    let words = comment.trim_matches(|c: char| !c.is_alphanumeric());
    let lead = &comment[..comment.find(char::is_alphanumeric).unwrap_or(comment.len())];
    (lead.contains(GAP) && (stands_alone || words.is_empty()))
        || (stands_alone && SAYS_UNCHANGED.is_match(words))
}

/// Whether, between the lines that both start and end with, code gives way to a comment that does not repeat it.
/// That needs no knowledge of its words.
fn has_only_a_comment_for_code(old: &Version<'_>, new: &Version<'_>) -> bool {
    let (same_start, same_end) = shared_ends(&old.lines, &new.lines);
    let (gone, added) =
        (same_start..old.lines.len() - same_end, same_start..new.lines.len() - same_end);

    let (known, comments) = (old.line_set(), new.lines[added.clone()].concat());
    let first_lost = gone.into_iter().find(|index| !old.parts[*index].code.is_empty());
    first_lost.is_some_and(|index| !comments.contains(old.lines[index]))
        && new.parts[added.clone()].iter().all(|it| it.code.is_empty())
        && new.lines[added].iter().any(|line| !line.is_empty() && !known.contains(line))
}
