//! What the fuzz targets share: how an input becomes documents, what counts as a crash, and a
//! repository in memory.

use reviewproof_core::git::fake::FakeRepo;
use reviewproof_core::text::printable_line;
use reviewproof_core::{Diagnostic, Error, Host, Input, Operation, Outcome, Report, Result, codes};

const CART: &str = "\
export function total(items) {
  let sum = 0;
  for (const item of items) {
-    sum += item.price;
+    sum += item.price * item.count;
  }
  return sum;
}
// 합계 — 💶\r
";
const TAX: &str = "+export function withTax(sum) {\n+  return sum * 1.2;\n+}\n";

/// The repository of the manual's examples. The seeds cite its files and commits.
pub fn shop() -> FakeRepo {
    let mut shop = FakeRepo::new(&[("src/cart.js", CART), ("src/tax.js", TAX)]);
    shop.origin = Some("https://github.com/example/shop.git".to_owned());
    shop
}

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
pub fn documents<const N: usize>(input: &[u8]) -> [Input; N] {
    parts(input).map(Input::bytes)
}

/// `document`, unless it is empty.
pub fn given(document: Input) -> Option<Input> {
    (document != Input::bytes("")).then_some(document)
}

/// Gives the result of `request`, and panics if its report is one that no input may cause.
pub fn sound<O: Operation>(request: &O, host: &dyn Host) -> Option<O::Output> {
    sound_report(request.run(host))
}

/// [`sound`], for a check that is no operation.
pub fn sound_report<T>(answer: Result<Report<T>>) -> Option<T> {
    let report = answer.unwrap_or_else(Error::into_report);
    assert_eq!(report.ok, report.outcome == Outcome::Valid);
    assert_eq!(report.ok, report.errors().next().is_none(), "{:?}", report.diagnostics);
    report.diagnostics.iter().for_each(sound_diagnostic);
    report.result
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
