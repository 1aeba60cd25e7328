//! A rule for prose does not apply to what is only inside code fences.
//!
//! This is the one rule that may act on a name that is found away from the cited lines, because its
//! specification says so: reviewers of prose seldom quote, and often miscount.

use super::Ruling;
use super::phrases::Phrases;
use crate::citation::Needle;
use crate::findings::locate::case::Case;
use crate::findings::locate::clues::clues;
use crate::findings::locate::proof::{Proved, ProvedBy};
use crate::findings::result::Stream;
use crate::git::Side;
use crate::text::quoted;
use crate::{Result, codes};

pub(super) fn check(
    case: &Case<'_>,
    proved: Option<&Proved>,
    about_code: &Phrases,
) -> Result<Option<Ruling>> {
    let is_about_prose = case.stream == Stream::Style
        && !case.finding.details.is_code_block_rule
        && !case.finding.rule.as_deref().is_some_and(|rule| about_code.are_in(rule));
    let Some(file) = case.file.filter(|file| is_about_prose && file.is_markdown()) else {
        return Ok(None);
    };
    file.want();

    let are_fenced = |needles: Vec<Needle>| -> Result<bool> {
        let all = needles.iter().map(|needle| file.matches(needle)).collect::<Result<Vec<_>>>()?;
        Ok(all.iter().any(|it| !it.at_head.is_empty()) && all.iter().all(|it| file.are_fenced(it)))
    };
    let is_fenced = match proved.map(|proved| (proved.by(), proved.place())) {
        Some((ProvedBy::Line, place)) => place.side == Side::Right && file.is_fenced(place.lines),
        Some((ProvedBy::Quotation(needle), _)) => are_fenced(vec![needle.clone()])?,
        _ if case.location.quote.is_some() => false,
        _ => are_fenced(clues(case.finding.lead()).into_iter().map(Needle::literal).collect())?,
    };
    let reason = format!("What it flags is only inside code fences of {}.", quoted(&file.path));
    Ok(is_fenced.then(|| Ruling::invalid(codes::INSIDE_CODE_FENCE, reason)))
}

#[test]
fn every_copy_must_be_fenced_whatever_line_is_cited() {
    let page = "+An example:\n+```html\n+<img src=\"cat.png\" /> <b>\n+```\n+<b>That is all.\n";
    crate::findings::tests::expect(
        &[("a.mdx", page), ("a.txt", page)],
        "
        {id: SG-1, path: a.mdx, line: 5, evidence: A raw <img> tag.}     invalid inside-code-fence
        {id: S-1, path: a.mdx, quote: cat}                               invalid inside-code-fence
        {id: SG-1, path: a.mdx, line: 3, evidence: A raw <b> tag.}       valid located 3
        {id: SG-1, path: a.mdx, line: 3, evidence: Wordy.}               valid unconfirmed 3
        {id: SG-1, path: a.mdx, quote: cat, code_block_rule: true}       valid located 3
        {id: SG-1, path: a.txt, quote: cat}                              valid located 3
        {id: CR-1, path: a.mdx, quote: cat}                              valid located 3
    ",
    );
}
