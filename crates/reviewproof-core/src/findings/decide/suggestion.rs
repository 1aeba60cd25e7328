//! Whether a suggestion can be applied: only to lines that are proved, from the first to the last, and
//! only if its code is sound there.

use super::fix::{self, Applied, Fix, TextEdit};
use super::replaced::{Replaced, Sound, SuggestionFault, Vetted, Written};
use crate::Result;
use crate::citation::{Lines, Needle, Quotation, may_be_masked};
use crate::findings::locate::case::Case;
use crate::findings::locate::cited::LineTrust;
use crate::findings::locate::file::{File, OpenFiles};
use crate::findings::locate::offset::Unit;
use crate::findings::locate::place::Place;
use crate::findings::locate::proof::{Proved, ProvedBy};
use crate::findings::remember::marker;
use crate::findings::remember::wording::Wording;
use crate::findings::result::Finding;
use crate::git::Side;
use crate::markdown::contain::{self, SUGGESTION};
use crate::markdown::fenced;
use crate::secrets::MASK;
use crate::text::{is_control, visible};

/// What a finding proposes as code.
#[derive(Default)]
pub(crate) struct Offer {
    shown: Shown,
    pub(crate) applicable: Option<Applicable>,
    pub(crate) fault: Option<SuggestionFault>,
    pub(crate) is_mended: bool,
    pub(crate) has_block: bool,
}

/// How the finding's words change to show it.
#[derive(Default)]
enum Shown {
    #[default]
    AsWritten,
    /// Code that came as data is added as a block.
    Code(String),
    Diff(String),
    /// The one block that it has gets other code.
    Rewritten {
        block: String,
        code: String,
    },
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
        let blocks =
            if case.finding.details.is_from_tool { Vec::new() } else { blocks(case.finding) };
        let proof = case.file.zip(proved.filter(|it| it.place().side == Side::Right));
        let is_deletion =
            matches!(&case.location.fix, Some(Fix::Replacement(new)) if new.trim().is_empty());
        // An empty replacement beside a block only says that the block is the suggestion.
        let fix = case.location.fix.as_ref().filter(|_| !is_deletion || blocks.is_empty());

        let (shown, vetted) = match (fix, proof) {
            (None, _) if blocks.is_empty() => return Ok(Self::default()),
            (None, Some((file, proved))) => of_blocks(&blocks, case, file, proved)?,
            (Some(Fix::Edits(edits, unit)), Some((file, proved))) => {
                of_edits((edits, *unit), case, (file, files), proved)?
            }
            (Some(Fix::Rewrite { before, after }), proof) => {
                let lines = proof.map(|(file, proved)| (file, proved.place().lines));
                let lines = lines.filter(|(file, lines)| {
                    file.text.is_legible() && file.text.slice(*lines).lines().eq(before.lines())
                });
                let vetted = lines
                    .map(|(file, lines)| Replaced::new(file, lines).by_tool(after.clone(), false));
                (Shown::Code(after.clone()), vetted)
            }
            (Some(Fix::Replacement(new)), proof) => {
                let vetted = match proof {
                    Some((file, proved)) if blocks.is_empty() => {
                        of_replacement(new, case, file, proved)?
                    }
                    _ => None,
                };
                // Unless it is known to be whole lines, an empty text is as likely to mean no suggestion.
                if is_deletion && vetted.is_none() {
                    return Ok(Self::default());
                }
                let sound = vetted.as_ref().and_then(|it| it.as_ref().ok());
                (Shown::Code(sound.map_or(&**new, Sound::code).to_owned()), vetted)
            }
            (_, None) => (Shown::AsWritten, None),
        };
        let (sound, fault) = match vetted {
            Some(Ok(sound)) if is_postable(&sound, &blocks, case) => (Some(sound), None),
            Some(Err(fault)) => (None, Some(fault)),
            Some(Ok(_)) | None => (None, None),
        };
        Ok(Self {
            has_block: !matches!(shown, Shown::AsWritten) || !blocks.is_empty(),
            applicable: sound.as_ref().map(|it| Applicable(it.lines())),
            is_mended: sound.is_some_and(|it| it.is_mended()),
            fault,
            shown,
        })
    }

    /// Puts its code among the words of `finding`.
    pub(crate) fn write_into(&self, finding: &mut Finding) {
        let block = match &self.shown {
            Shown::AsWritten => return,
            Shown::Code(code) if code.trim().is_empty() && self.applicable.is_none() => {
                "Delete these lines.".to_owned()
            }
            Shown::Code(code) => fenced(SUGGESTION, code),
            Shown::Diff(diff) => fenced("diff", diff),
            Shown::Rewritten { block, code } => {
                // A repeat is known by the words that its reviewer gave.
                finding.details.wording = Some(Wording::of(finding));
                for text in [&mut finding.text].into_iter().chain(&mut finding.suggestion) {
                    *text = with_code(text, block, code);
                }
                return;
            }
        };
        let advice = finding.suggestion.take().map(|advice| advice + "\n\n").unwrap_or_default();
        finding.suggestion = Some(advice + &block);
    }
}

/// The code of each `suggestion` block in the words of `finding`.
pub(crate) fn blocks(finding: &Finding) -> Vec<String> {
    texts(finding).flat_map(|text| contain::suggestions(text)).collect()
}

fn texts(finding: &Finding) -> impl Iterator<Item = &String> {
    [&finding.text].into_iter().chain(&finding.suggestion)
}

/// `text` with `code` in the suggestion that has `block`.
fn with_code(text: &str, block: &str, code: &str) -> String {
    text.replacen(&format!("{SUGGESTION}\n{block}"), &format!("{SUGGESTION}\n{code}"), 1)
}

fn is_postable(sound: &Sound, blocks: &[String], case: &Case<'_>) -> bool {
    let (lines, mut codes) =
        (sound.lines(), blocks.iter().map(String::as_str).chain([sound.code()]));
    lines.count() <= case.call.forge.suggestion_lines()
        && case.file.is_some_and(|file| Place::at_head(lines).is_in_one(file.hunks()))
        && codes.all(|code| is_posted_as_it_is(code) && !has_what_was_only_shown(code, lines, case))
}

/// A block replaces the lines of its comment, so it is known to fit only if the proof spans as many.
fn of_blocks(
    blocks: &[String],
    case: &Case<'_>,
    file: &File<'_>,
    proved: &Proved,
) -> Result<(Shown, Option<Vetted>)> {
    let (lines, cited) = (proved.place().lines, case.cited.place.map(|it| it.lines));
    let is_spanned = match proved.by() {
        ProvedBy::Line => true,
        ProvedBy::Name => false,
        ProvedBy::Quotation(needle) => {
            cited.is_none_or(|cited| cited.count() == lines.count())
                && (is_all_of(needle, lines, file) || (cited == Some(lines) && !needle.skips()))
                && is_only_copy(needle, lines, case, file)?
        }
    };
    if !is_spanned || !file.text.holds(lines) {
        return Ok((Shown::AsWritten, None));
    }
    let (replaced, mut outcome) = (Replaced::new(file, lines), (Shown::AsWritten, None));
    for block in blocks {
        let sound = match replaced.by_writer(block, Written::Block) {
            Ok(sound) => sound,
            Err(fault) => return Ok((Shown::AsWritten, Some(Err(fault)))),
        };
        let code = sound.code().to_owned();
        if code.lines().ne(block.lines()) {
            let rewritten = texts(case.finding)
                .flat_map(|it| contain::suggestions(&with_code(it, block, &code)));
            if !rewritten.eq([code.clone()]) {
                return Ok((Shown::AsWritten, None));
            }
            outcome.0 = Shown::Rewritten { block: block.clone(), code };
        }
        outcome.1 = Some(Ok(sound));
    }
    Ok(outcome)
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
) -> Result<Option<Vetted>> {
    let (ProvedBy::Quotation(needle), lines) = (proved.by(), proved.place().lines) else {
        return Ok(None);
    };
    if !is_only_copy(needle, lines, case, file)? {
        return Ok(None);
    }
    let (quoted, actual, replaced) =
        (needle.text(), file.text.slice(lines), Replaced::new(file, lines));
    if is_all_of(needle, lines, file) {
        return Ok(Some(
            replaced.by_writer(with_own_blank_lines(new, quoted), Written::For(quoted)),
        ));
    }
    // A part of a line is replaced within it, unless the new code is itself the whole line.
    let is_one_line = |code: &str| !code.trim().is_empty() && !code.trim().contains('\n');
    let part = actual.split_once(quoted.trim()).filter(|(_, after)| !after.contains(quoted.trim()));
    let part = if is_one_line(new) && is_one_line(quoted) { part } else { None };
    Ok(part.and_then(|(before, after)| replaced.by_part([before, new.trim(), after])))
}

/// `new` without the blank lines at its ends that `quoted` has too, since those are not among the lines that
/// it replaces.
fn with_own_blank_lines<'a>(new: &'a str, quoted: &str) -> &'a str {
    let (mut new, mut quoted) = (if new.trim().is_empty() { "" } else { new }, quoted);
    while let (Some(code), Some(old)) =
        (new.strip_prefix(['\r', '\n']), quoted.strip_prefix(['\r', '\n']))
    {
        (new, quoted) = (code, old);
    }
    while let (Some(code), Some(old)) = (new.strip_suffix("\n\n"), quoted.strip_suffix("\n\n")) {
        (new, quoted) = (&new[..=code.len()], &quoted[..=old.len()]);
    }
    new
}

/// A tool's edits count in the file that it read, which must be the one that is checked.
fn of_edits(
    edits: (&[TextEdit], Unit),
    case: &Case<'_>,
    (file, files): (&File<'_>, &OpenFiles<'_>),
    proved: &Proved,
) -> Result<(Shown, Option<Vetted>)> {
    if case.cited.computed().is_none() || proved.adjustment().is_some() || !file.text.is_legible() {
        return Ok(Default::default());
    }
    let unmerging = files.unmerging(file, &case.finding.details);
    let merged = unmerging.map(|_| files.change.merged_text(&file.path)).transpose()?.flatten();
    let (seen, hunks) = (merged.as_ref().unwrap_or(&file.text), unmerging.unwrap_or_default());
    let at_head = |lines| {
        let place = Place::at_base(lines);
        if place.is_edited(hunks) { None } else { Some(place.on(Side::Right, hunks)?.lines) }
    };
    let outcome =
        fix::apply(edits, case.location.lines, (seen, &file.offsets)).and_then(|applied| {
            match applied {
                Applied::Near { step: (lines, code), is_mended } => {
                    let vetted =
                        Replaced::new(file, at_head(lines)?).by_tool(code.clone(), is_mended);
                    Some((Shown::Code(code), Some(vetted)))
                }
                Applied::Apart(steps) => {
                    let steps =
                        steps.into_iter().map(|(lines, code)| Some((at_head(lines)?, code)));
                    let diff = fix::diff(&steps.collect::<Option<Vec<_>>>()?, &file.text);
                    Some((Shown::Diff(diff), Some(Err(SuggestionFault::FarApart))))
                }
            }
        });
    Ok(outcome.unwrap_or_default())
}

/// Posting escapes control characters and markers, which would then be applied escaped.
fn is_posted_as_it_is(code: &str) -> bool {
    !code.lines().any(|line| line.contains(|c| is_control(c) && c != '\t'))
        && marker::without_markers(code.to_owned()) == code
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
            {line: 2, quote: log(no), body: "```suggestion\nwarn(no)\n```"}                valid located 2 applies
            {line: 3, quote: return null, body: "```suggestion\n  return\n```"}            valid located 3 suggestion-disabled
            {quote: '+3|   return null', body: "```suggestion\n  return\n```"}             valid located 3 applies
            {line: 1, end_line: 3, quote: log(no), body: "```suggestion\nif (a) {\n```"}   valid located 1-3 suggestion-disabled
            {line: 1, quote: 'if (no) {', body: "```suggestion\nif (a) {\n}\n```"}         valid located 1 suggestion-disabled bracket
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
