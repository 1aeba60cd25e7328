//! The finding quotes code that is not there.

use crate::citation::Quotation;
use crate::findings::decide::ruling::{Ground, Ruling};
use crate::findings::locate::case::Case;
use crate::findings::locate::facts::NoContent;
use crate::findings::locate::file::is_searched;
use crate::findings::locate::proof::Refuted;
use crate::text::quoted;
use crate::{Diagnostic, Result, codes};

pub(super) fn ruling(case: &Case<'_>, refuted: &Refuted) -> Result<Ruling> {
    warn_if_uncommitted(case)?;
    let no_content = case.file.and_then(NoContent::of_file).map(Ground::NoContent);
    Ok(Ruling::Dropped(no_content.unwrap_or_else(|| Ground::QuotationAbsent(refuted.clone()))))
}

/// A reviewer that read the work tree is right about it, and the caller should learn why it is dropped.
pub(super) fn warn_if_uncommitted(case: &Case<'_>) -> Result<()> {
    let path = case.path();
    if case.file.map(|file| file.is_uncommitted()).transpose()? == Some(false) {
        return Ok(());
    }
    let Some(on_disk) = case.call.change.uncommitted_text(path)?.filter(|it| is_searched(it))
    else {
        return Ok(());
    };
    let is_there = |quote| Quotation::new(quote).is_in(&on_disk);
    if case.location.quote.as_deref().is_none_or(is_there) {
        let message =
            format!("a dropped finding is about {} as it is in the work tree only", quoted(path));
        let fault = Diagnostic::new(codes::UNCOMMITTED_WORK, message).input("findings");
        case.call.faults.report(fault.help("commit the work, or check it with `worktree`"));
    }
    Ok(())
}

#[test]
fn only_substance_can_be_absent_and_only_from_a_text_that_can_be_read() {
    let files = [
        ("a.js", "-old(1)\n+ask(\"No\")\n"),
        ("latin.php", "+pr\u{fffd}nom\n"),
        ("wide.ps1", "+a\0b\0\n"),
    ];
    crate::findings::tests::expect(
        &files,
        r#"
        {quote: "ask('No');"}                       valid located 1
        {quote: "old(1);"}                          valid located old 1
        {quote: "ask('Yes')"}                       invalid quotation-absent
        {line: 1, quote: N/A}                       valid unconfirmed 1
        {line: 1, evidence: 'It lacks `check()`.'}  valid unconfirmed 1
        {path: latin.php, line: 1, quote: prénom}   valid unconfirmed 1
        {path: wide.ps1, quote: eval}               valid unconfirmed
        {runs: [{results: [{locations: [{physicalLocation: {artifactLocation: {uri: a.js}, region: {startLine: 1, snippet: {text: 'ask(▒▒)'}}}}]}]}]}   valid located 1
    "#,
    );
}
