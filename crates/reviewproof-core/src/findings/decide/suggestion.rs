//! Whether a suggestion can be applied: only to lines that are proved, from the first to the last.

use super::fix::{self, Fix, TextEdit};
use super::reindent::{self, filled_lines, indent};
use crate::Result;
use crate::citation::{Lines, Needle, Quotation, may_be_masked};
use crate::findings::locate::case::Case;
use crate::findings::locate::cited::LineTrust;
use crate::findings::locate::file::{File, OpenFiles};
use crate::findings::locate::offset::Unit;
use crate::findings::locate::place::Place;
use crate::findings::locate::proof::{Proved, ProvedBy};
use crate::findings::read::reported::Version;
use crate::findings::remember::posted;
use crate::git::Side;
use crate::markdown::contain;
use crate::secrets::MASK;
use crate::text::{is_control, visible};

/// What a finding proposes as code.
#[derive(Default)]
pub(crate) struct Offer {
    /// Code that came as data, and is to be added as a block.
    pub(crate) added: Option<String>,
    pub(crate) applicable: Option<Applicable>,
    pub(crate) has_block: bool,
}

/// The lines that a suggestion is proved to replace. Only this file can make one, and without one no
/// block is posted as a suggestion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Applicable(Lines);

impl Applicable {
    pub(crate) fn place(self) -> Place {
        Place::at_head(self.0)
    }
}

impl Offer {
    pub(crate) fn of(
        case: &Case<'_>,
        proved: Option<&Proved>,
        files: &OpenFiles<'_>,
    ) -> Result<Self> {
        let mut blocks = Vec::new();
        if !case.finding.details.is_from_tool {
            let texts = [&case.finding.text].into_iter().chain(&case.finding.suggestion);
            blocks.extend(texts.flat_map(|text| contain::suggestions(text)));
        }
        let proof = case.file.zip(proved.filter(|it| it.place().side == Side::Right));

        let (added, lines) = match (&case.location.fix, proof) {
            (None, _) if blocks.is_empty() => return Ok(Self::default()),
            (None, Some((file, proved))) => (None, of_blocks(&blocks, case, file, proved)?),
            (Some(Fix::Edits(edits, unit)), Some((file, proved))) => {
                let applied = of_edits((edits, *unit), case, (file, files), proved)?;
                applied.map(|(lines, new)| (new, lines)).unzip()
            }
            (Some(Fix::Rewrite { before, after }), proof) => {
                let lines = proof.map(|(file, proved)| (file, proved.place().lines));
                let is_as_before = |(file, lines): &(&File<'_>, Lines)| {
                    file.text.is_legible() && file.text.slice(*lines).lines().eq(before.lines())
                };
                (Some(after.clone()), lines.filter(is_as_before).map(|(_, lines)| lines))
            }
            (Some(Fix::Replacement(new)), Some((file, proved))) if blocks.is_empty() => {
                let (lines, fitted) = of_replacement(new, case, file, proved)?.unzip();
                (Some(fitted.unwrap_or_else(|| new.clone())), lines)
            }
            (Some(Fix::Replacement(new)), _) => (Some(new.clone()), None),
            (_, None) => (None, None),
        };
        let is_postable = |lines: &Lines| {
            lines.count() <= case.call.forge.suggestion_lines()
                && case.file.is_some_and(|file| Place::at_head(*lines).is_in_one(file.hunks()))
                && blocks.iter().chain(&added).all(|code| {
                    is_posted_as_it_is(code) && !has_what_was_only_shown(code, *lines, case)
                })
        };
        let applicable = lines.filter(is_postable).map(Applicable);
        Ok(Self { has_block: added.is_some() || !blocks.is_empty(), added, applicable })
    }
}

/// A block replaces the lines of its comment, so it is known to fit only if the proof spans as many.
fn of_blocks(
    blocks: &[String],
    case: &Case<'_>,
    file: &File<'_>,
    proved: &Proved,
) -> Result<Option<Lines>> {
    let lines = proved.place().lines;
    let (cited, old) = (case.cited.place.map(|it| it.lines), file.text.slice(lines));
    let is_spanned = match proved.by() {
        ProvedBy::Line => true,
        ProvedBy::Name => false,
        ProvedBy::Quotation(needle) => {
            cited.is_none_or(|cited| cited.count() == lines.count())
                && (is_all_of(needle, lines, file) || (cited == Some(lines) && !needle.skips()))
                && is_only_copy(needle, lines, case, file)?
        }
    };
    let first_indent = |code| filled_lines(code).next().map(indent);
    let fits = |new| {
        first_indent(new).is_none_or(|it| Some(it) == first_indent(old)) && depth(new) == depth(old)
    };
    Ok((is_spanned && file.text.holds(lines) && blocks.iter().all(|new| fits(new)))
        .then_some(lines))
}

/// Whether `needle` is all of `lines`, as they are or as they are shown.
fn is_all_of(needle: &Needle, lines: Lines, file: &File<'_>) -> bool {
    needle.is_all_of(file.text.slice(lines))
        || (may_be_masked(needle.text()) && needle.is_all_of(file.text.masked().slice(lines)))
}

/// Whether `code` has a mask, or may have copied an escape that stood for a character of `lines`.
fn has_what_was_only_shown(code: &str, lines: Lines, case: &Case<'_>) -> bool {
    let has_unseen =
        |file: &File<'_>| file.text.slice(lines).lines().any(|line| visible(line) != line);
    code.contains(MASK) || (may_be_masked(code) && case.file.is_some_and(has_unseen))
}

/// How many more brackets `code` opens than it closes. Code for other lines seldom has the same.
fn depth(code: &str) -> isize {
    code.matches(['(', '[', '{']).count() as isize - code.matches([')', ']', '}']).count() as isize
}

/// Between copies of a quotation only a line number chooses, and a counted one is no proof.
fn is_only_copy(needle: &Needle, lines: Lines, case: &Case<'_>, file: &File<'_>) -> Result<bool> {
    let copied = case.location.quote.as_deref().and_then(|quote| Quotation::new(quote).numbered());
    if copied == Some((Side::Right, lines.start())) && case.cited.trust != LineTrust::Stale {
        return Ok(true);
    }
    if !file.text.is_whole() && case.cited.place != Some(Place::at_head(lines)) {
        return Ok(false);
    }
    has_no_copy(needle, lines, file)
}

fn has_no_copy(needle: &Needle, lines: Lines, file: &File<'_>) -> Result<bool> {
    let loose = needle.by_substance();
    for needle in [needle, &loose] {
        // A search does not list a copy that overlaps the one before.
        let later = Lines::new(lines.start() + 1, lines.end() + lines.count());
        if file.matches(needle)?.at_head.iter().any(|place| *place != lines)
            || later.is_some_and(|later| !file.text.excerpt(later).find(needle).is_empty())
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn of_replacement(
    new: &str,
    case: &Case<'_>,
    file: &File<'_>,
    proved: &Proved,
) -> Result<Option<(Lines, String)>> {
    let (ProvedBy::Quotation(needle), lines) = (proved.by(), proved.place().lines) else {
        return Ok(None);
    };
    if !is_only_copy(needle, lines, case, file)? {
        return Ok(None);
    }
    let (quoted, actual) = (needle.text(), file.text.slice(lines));
    let is_one_line = |code: &str| !code.trim().contains('\n');
    let fitted = if is_all_of(needle, lines, file) {
        reindent::fitted(new, quoted, actual)
    } else {
        // A part of a line is replaced within it, unless the new code is itself the whole line.
        let part =
            actual.split_once(quoted.trim()).filter(|(_, after)| !after.contains(quoted.trim()));
        let repeats = |beside: &str| !beside.trim().is_empty() && new.contains(beside.trim());
        let part = part.filter(|(before, after)| {
            is_one_line(new) && is_one_line(quoted) && !repeats(before) && !repeats(after)
        });
        part.map(|(before, after)| [before, new.trim(), after].concat())
    };
    Ok(fitted.filter(|new| depth(new) == depth(actual)).map(|new| (lines, new)))
}

/// A tool's edits count in the file that it read, which must be the one that is checked.
fn of_edits(
    edits: (&[TextEdit], Unit),
    case: &Case<'_>,
    (file, files): (&File<'_>, &OpenFiles<'_>),
    proved: &Proved,
) -> Result<Option<(Lines, String)>> {
    if case.cited.computed().is_none() || proved.adjustment().is_some() || !file.text.is_legible() {
        return Ok(None);
    }
    let is_of_checkout = case.finding.details.version == Version::CheckedOut;
    let unmerging = if is_of_checkout { files.unmerging.get(&file.path) } else { None };
    let merged = unmerging.map(|_| files.change.merged_text(&file.path)).transpose()?.flatten();
    let applied = fix::apply(
        edits,
        case.location.lines,
        (merged.as_ref().unwrap_or(&file.text), &file.offsets),
    );
    Ok(applied.and_then(|(lines, new)| {
        let (seen, hunks) = (Place::at_base(lines), unmerging.map_or(&[][..], Vec::as_slice));
        if seen.is_edited(hunks) { None } else { Some((seen.on(Side::Right, hunks)?.lines, new)) }
    }))
}

/// Posting escapes control characters and markers, which would then be applied escaped.
fn is_posted_as_it_is(code: &str) -> bool {
    !code.lines().any(|line| line.contains(|c| is_control(c) && c != '\t'))
        && posted::without_markers(code.to_owned()) == code
}

#[cfg(test)]
mod tests {
    use crate::findings::tests::expect;

    const FILE: &str = "+if (no) {\n+  log(no)\n+  return null\n+}\n+pay(sum * 2)\n+return null\n";

    #[test]
    fn a_block_applies_only_where_all_that_it_replaces_is_proved() {
        expect(
            &[("a.js", FILE)],
            r#"
            {line: 2, quote: log(no), body: "```suggestion\n  warn(no)\n```"}              valid located 2 applies
            {line: 4, quote: log(no), body: "```suggestion\n  warn(no)\n```"}              valid located 2 moved applies
            {line: 5, quote: sum * 2, body: "```suggestion\npay(sum)\n```"}                valid located 5 applies
            {line: 4, quote: sum * 2, body: "```suggestion\npay(sum)\n```"}                valid located 5 moved suggestion-disabled
            {line: 2, quote: log(no), body: "```suggestion\nwarn(no)\n```"}                valid located 2 suggestion-disabled
            {line: 3, quote: return null, body: "```suggestion\n  return\n```"}            valid located 3 suggestion-disabled
            {quote: '+3|   return null', body: "```suggestion\n  return\n```"}             valid located 3 applies
            {line: 1, end_line: 3, quote: log(no), body: "```suggestion\nif (a) {\n```"}   valid located 1-3 suggestion-disabled
            {line: 1, quote: 'if (no) {', body: "```suggestion\nif (a) {\n}\n```"}         valid located 1 suggestion-disabled
            {line: 2, body: "`log` is quiet.\n```suggestion\n  warn(no)\n```"}             valid located 2 suggestion-disabled
            {line: 2, body: "```suggestion\n  warn(no)\n```"}                              valid unconfirmed 2 suggestion-disabled
        "#,
        );
    }

    #[test]
    fn new_code_replaces_exactly_the_old() {
        expect(
            &[("a.js", FILE)],
            r#"
            {existing_code: log(no), improved_code: warn(no)}                    valid located 2 applies "  warn(no)\n"
            {existing_code: sum * 2, improved_code: sum}                         valid located 5 applies "pay(sum)\n"
            {existing_code: sum * 2, improved_code: pay(sum)}                    valid located 5 suggestion-disabled
            {existing_code: "if (no) {\n...\n}", improved_code: x}               valid located 1-4 suggestion-disabled
            {line: 1, existing_code: "if (no) {\n  log(no)", improved_code: 'if (no) {'}   valid located 1-2 applies "if (no) {\n"
            {line: 2, improved_code: warn(no)}                                   valid unconfirmed 2 suggestion-disabled
        "#,
        );
    }
}
