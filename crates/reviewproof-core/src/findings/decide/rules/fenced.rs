//! A rule for prose does not apply to what is only inside code fences.

use super::phrases::Phrases;
use crate::Result;
use crate::findings::Stream;
use crate::findings::decide::ruling::{Ground, Ruling};
use crate::findings::locate::case::Case;
use crate::findings::locate::facts::Fenced;
use crate::findings::locate::file::File;
use crate::findings::locate::proof::Proved;

pub(super) fn check(
    case: &Case<'_>,
    file: &File<'_>,
    proved: Option<&Proved>,
    about_code: &Phrases,
) -> Result<Option<Ruling>> {
    let is_about_prose = case.stream == Stream::Style
        && !case.finding.details.is_code_block_rule
        && !case.finding.rule.as_deref().is_some_and(|rule| about_code.are_in(rule));
    if !is_about_prose || !file.is_markdown() {
        return Ok(None);
    }
    file.want();
    Ok(Fenced::of(case, file, proved)?.map(|fact| Ruling::Dropped(Ground::InsideFence(fact))))
}

#[test]
fn every_copy_must_be_fenced_whatever_line_is_cited() {
    let page = "+An example:\n+```html\n+<img src=\"cat.png\" /> <b>\n+```\n+<b>That is all.\n";
    crate::findings::tests::expect(
        &[("a.mdx", page), ("a.txt", page)],
        "
        {id: SG-1, path: a.mdx, line: 5, evidence: A raw <img> tag.}     invalid inside-code-fence
        {id: S-1, path: a.mdx, quote: cat}                               valid located 3
        {id: SG-1, path: a.mdx, line: 3, evidence: A raw <b> tag.}       valid located 3
        {id: SG-1, path: a.mdx, line: 3, evidence: Wordy.}               valid unconfirmed 3
        {id: SG-1, path: a.mdx, quote: cat, code_block_rule: true}       valid located 3
        {id: SG-1, path: a.txt, quote: cat}                              valid located 3
        {id: CR-1, path: a.mdx, quote: cat}                              valid located 3
    ",
    );
}
