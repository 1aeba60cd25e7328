//! What is known of a finding's place. Only this file can make a [`Proved`] or a [`Refuted`], and
//! whatever moves a finding, offers its suggestion or drops it for its lines needs one.

use std::fmt;

use super::case::{Case, Nearest, Prefer};
use super::clues::clues;
use super::file::File;
use super::place::Place;
use crate::Result;
use crate::citation::{FileText, Lines, Needle, Quotation, Resolution};
use crate::findings::result::Adjustment;
use crate::git::Side;
use crate::secrets::MASK;
use crate::text::quoted;

/// The lines around a citation are tried before the whole file, unless they are longer than this.
const GLANCE_BYTES: usize = 16 << 10;
/// How many more lines than a quotation has its code may take, when it was joined.
const JOINED_LINES: u64 = 8;

pub(crate) enum Proof {
    Proved(Proved),
    Refuted(Refuted),
    Unproved,
}

/// Lines that the finding is known to be about.
pub(crate) struct Proved {
    found: Nearest,
    by: ProvedBy,
}

pub(crate) enum ProvedBy {
    /// Its quotation is there, read in this way.
    Quotation(Needle),
    /// A program computed them.
    Line,
    /// It cites them, and they have a name that its text gives.
    Name,
}

/// The finding's quotation is in neither version of a file that is all known.
#[derive(Clone)]
pub(crate) struct Refuted {
    path: String,
}

impl fmt::Display for Refuted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Its quotation is nowhere in {}, nor among its deleted lines.",
            quoted(&self.path)
        )
    }
}

impl Proved {
    pub(crate) fn place(&self) -> Place {
        self.found.place
    }

    pub(crate) fn by(&self) -> &ProvedBy {
        &self.by
    }

    /// How the place differs from the cited lines.
    pub(crate) fn adjustment(&self) -> Option<Adjustment> {
        self.found.adjustment
    }

    /// Whether it, or another copy of what is quoted, is in the change.
    pub(crate) fn is_in_change(&self) -> bool {
        self.found.is_in_change
    }
}

impl Proof {
    pub(crate) fn of(case: &Case<'_>, file: &File<'_>) -> Result<Self> {
        let computed = case.cited.computed();
        // A tool's lines stand where a diff does not show them, whatever else looks like them.
        let is_unseen =
            computed.is_some_and(|it| !file.text.is_whole() && !it.touches(file.hunks()));
        let is_from_tool = case.finding.details.is_from_tool;
        let quote = case.location.quote.as_deref();
        if let Some(quote) = quote.filter(|quote| !(is_unseen || is_from_tool && is_masked(quote)))
        {
            let quotation = Quotation::new(quote);
            if let Some(proved) = by_quotation(&quotation, case.cited.place, file)? {
                return Ok(Self::Proved(proved));
            }
            // A tool may have masked its snippet in a way of its own.
            // Our own mask may have stood for more or less in the lines that were shown.
            let is_refutable = !is_from_tool && !quote.contains(MASK);
            if is_refutable && is_all_known(file)? && !file.may_have(&quotation)? {
                return Ok(Self::Refuted(Refuted { path: file.path.clone() }));
            }
        }
        let by_line =
            computed.map(|place| Proved { found: Nearest::at(place, file), by: ProvedBy::Line });
        let proved = by_line.map_or_else(|| by_name(case, file), |it| Ok(Some(it)))?;
        Ok(proved.map_or(Self::Unproved, Self::Proved))
    }

    pub(crate) fn proved(&self) -> Option<&Proved> {
        match self {
            Self::Proved(proved) => Some(proved),
            Self::Refuted(_) | Self::Unproved => None,
        }
    }
}

fn is_masked(snippet: &str) -> bool {
    snippet.contains("***") || snippet.contains("REDACTED")
}

fn is_all_known(file: &File<'_>) -> Result<bool> {
    let is_known = |text: &FileText| text.is_whole() && text.is_legible();
    Ok(is_known(&file.text) && file.version(Side::Left)?.is_none_or(|old| is_known(&old)))
}

fn by_quotation(
    quotation: &Quotation<'_>,
    cited: Option<Place>,
    file: &File<'_>,
) -> Result<Option<Proved>> {
    let proved =
        |found, needle: &Needle| Some(Proved { found, by: ProvedBy::Quotation(needle.clone()) });
    if let Some(found) = cited.and_then(|cited| Nearest::verbatim(quotation.written(), cited, file))
    {
        return Ok(proved(found, &Needle::literal(quotation.written())));
    }
    // A number that was copied with the line is surer than one that was counted.
    let copied = quotation
        .numbered()
        .and_then(|(side, line)| Some(Place { side, lines: Lines::one(line)? }));
    for near in [copied, cited].into_iter().flatten() {
        if let Some((place, needle)) = glance(quotation, near, file)? {
            let found = Nearest::among(place.side, &[place.lines], cited, file);
            return Ok(found.and_then(|found| proved(found, needle)));
        }
    }
    for needle in quotation.needles() {
        if let Some(found) = Nearest::of(needle, cited.or(copied), Prefer::Near, file)? {
            // Code that differs only in looks must not hide what the change has.
            let loose = || file.matches(&needle.by_substance()).map(|it| !it.in_hunks.is_empty());
            return Ok(proved(
                Nearest { is_in_change: found.is_in_change || loose()?, ..found },
                needle,
            ));
        }
    }
    Ok(None)
}

/// The place of `quotation`, and the reading that finds it, if that is at `near`.
fn glance<'q>(
    quotation: &'q Quotation<'_>,
    near: Place,
    file: &File<'_>,
) -> Result<Option<(Place, &'q Needle)>> {
    let around = near.lines.widened(quotation.written().lines().count() as u64 + JOINED_LINES);
    let text = file.version(near.side)?.filter(|text| text.span(around).len() <= GLANCE_BYTES);
    let Some(excerpt) = text.map(|text| text.excerpt(around)) else { return Ok(None) };
    let mut needles = quotation.needles().iter().filter(|needle| !needle.skips());
    Ok(needles.find_map(|needle| {
        match Resolution::among(&excerpt.find(needle), Some(near.lines)) {
            Resolution::Exact(lines) => Some((Place { lines, ..near }, needle)),
            _ => None,
        }
    }))
}

/// A name in the prose may be mentioned in passing, so it counts only where the finding points.
fn by_name(case: &Case<'_>, file: &File<'_>) -> Result<Option<Proved>> {
    let (Some(cited), names) = (case.cited.usable(), clues(case.finding.lead())) else {
        return Ok(None);
    };
    if names.is_empty() {
        return Ok(None);
    }
    let text =
        file.version(cited.side)?.filter(|text| text.span(cited.lines).len() <= GLANCE_BYTES);
    let Some(excerpt) = text.map(|text| text.excerpt(cited.lines)) else { return Ok(None) };
    let lines = names
        .into_iter()
        .find_map(|name| excerpt.find(&Needle::literal(name).by_substance()).first().copied());
    Ok(lines.map(|lines| Proved {
        found: Nearest::at(Place { lines, ..cited }, file),
        by: ProvedBy::Name,
    }))
}

#[cfg(test)]
mod tests {
    use crate::findings::tests::{expect, rows};

    #[test]
    fn a_name_proves_a_place_only_on_the_cited_lines() {
        expect(
            &[("a.js", &rows(&[(10, "+load(id);\n")]))],
            "
            {line: 10, evidence: '`load` can fail.'}        valid located 10
            {line: 10, evidence: '`loa` can fail.'}         valid unconfirmed 10
            {line: 9, evidence: '`load` can fail.'}         valid unconfirmed 9
            {line: 20, evidence: '`load` can fail.'}        valid unconfirmed
            {line: 20, evidence: '`row_20` is slow.'}       invalid pre-existing
            {line: 21, evidence: '`row_20` is slow.'}       valid unconfirmed
            {evidence: '`row_20` is slow.'}                 valid unconfirmed
            {line: 999, evidence: '`load` can fail.'}       valid unconfirmed 10 moved
        ",
        );
    }

    #[test]
    fn a_comment_mark_that_is_not_known_drops_nothing() {
        let file = "+% It is drained once and\n+% never blocks.\n+sum = price * count\n+last = all.length\n+return\n-old = f(x)\n";
        expect(
            &[("a.js", file)],
            r#"
            {line: 1, quote: 'drained once and never blocks'}          valid unconfirmed 1
            {line: 3, quote: 'sum = price * count  % may be unset'}    valid unconfirmed 3
            {line: 3, quote: '+3| sum = price * count <- is unset'}    valid unconfirmed 3
            {quote: "sum = price * count\nlast = all.length (off by one)"}  valid unconfirmed
            {quote: 'old = f(x) ! was needed'}                         valid unconfirmed
            {line: 1, quote: 'drained twice and never blocks'}         invalid quotation-absent
            {line: 3, quote: 'sum = price + count  % may be unset'}    invalid quotation-absent
            {line: 4, quote: 'last = all.length - 1'}                  invalid quotation-absent
            {line: 5, quote: 'return (new Error)'}                     invalid quotation-absent
            {quote: "last = all.length\nsum = price * count"}          invalid quotation-absent
        "#,
        );
    }

    #[test]
    fn a_number_that_was_copied_chooses_among_copies() {
        expect(
            &[("a.js", "+stop();\n+go();\n+stop();\n"), ("b.js", "-stop();\nstop();\n")],
            "
            {quote: 'stop();'}                     valid located 1 tie
            {quote: '+3| stop();'}                 valid located 3
            {line: 1, quote: '+3| stop();'}        valid located 3 moved
            {path: b.js, quote: '-1| stop();'}     valid located old 1
        ",
        );
    }
}
