//! What the fuzz targets share: how an input becomes documents, what counts as a crash, and a
//! repository in memory.

mod shop;

use reviewproof_core::text::printable_line;
use reviewproof_core::{Diagnostic, Document, Error, Outcome, Report, Result, codes};

pub use shop::{Files, Shop};

/// The line between two documents of one input.
const SEPARATOR: &[u8] = b"\n=====\n";

/// Cuts `input` into `N` parts. The last takes the rest, and those that are missing are empty.
pub fn parts<const N: usize>(mut input: &[u8]) -> [&[u8]; N] {
    std::array::from_fn(|index| {
        let end = input.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        let (part, rest) = match end.filter(|_| index + 1 < N) {
            Some(end) => (&input[..end], &input[end + SEPARATOR.len()..]),
            None => (input, &[][..]),
        };
        input = rest;
        part
    })
}

/// [`parts`], as documents.
pub fn documents<const N: usize>(input: &[u8]) -> [Document; N] {
    parts(input).map(Document::new)
}

/// `document`, unless it is empty.
pub fn given(document: &Document) -> Option<&Document> {
    Some(document).filter(|document| document.bytes() != Some(b""))
}

/// Gives the result of a call, and panics if its report is one that no input may cause.
pub fn sound<T>(answer: Result<Report<T>>) -> Option<T> {
    let report = answer.unwrap_or_else(Error::into_report);
    assert_eq!(report.ok, report.outcome == Outcome::Valid);
    assert_eq!(report.ok, report.errors().next().is_none(), "{:?}", report.diagnostics);
    report.diagnostics.iter().for_each(sound_diagnostic);
    report.result
}

/// [`sound`], for a step that has no report of its own.
pub fn sound_step<T>(answer: Result<T>) -> Option<T> {
    sound(answer.map(Report::valid))
}

fn sound_diagnostic(fault: &Diagnostic) {
    assert_ne!(fault.code, codes::INTERNAL, "{fault}");
    assert_printable(&fault.to_string());
    if let Some(excerpt) = &fault.excerpt {
        assert_printable(&excerpt.text);
        assert!(excerpt.text.get(excerpt.highlight.clone()).is_some(), "{excerpt:?}");
    }
}

/// Panics if a terminal would act on a character of `line`.
pub fn assert_printable(line: &str) {
    assert_eq!(printable_line(line), line, "a raw control character");
}
