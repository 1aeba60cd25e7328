//! The ways to read a quotation. It is absent only when its substance is, under every one of them.

use std::cell::OnceCell;

use pulldown_cmark::{Event, Parser};

use super::{FileText, listing, substance};
use crate::code::without_remark;
use crate::git::Side;
use crate::markdown;

pub(super) const GAP: &str = "...";

/// A reviewer's quotation of a file.
pub(crate) struct Quotation<'a> {
    written: &'a str,
    needles: OnceCell<Vec<Needle>>,
}

/// One reading of a quotation, and how it is compared.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Needle {
    text: String,
    manner: Manner,
}

/// From the strictest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Manner {
    /// Character for character, but for white space and gaps.
    Literal,
    /// By substance.
    Substance,
    /// By substance, with `...` as a gap.
    Gapped,
    /// By substance, line by line: without remarks behind them, and with anything between them.
    Skipping,
}

impl<'a> Quotation<'a> {
    pub(crate) fn new(written: &'a str) -> Self {
        Self { written, needles: OnceCell::new() }
    }

    pub(crate) fn written(&self) -> &'a str {
        self.written
    }

    /// The line number that was copied with it.
    pub(crate) fn numbered(&self) -> Option<(Side, u64)> {
        listing::first_number(without_wrapping(self.written))
    }

    /// Whether `text` has it, under any reading.
    pub(crate) fn is_in(&self, text: &FileText) -> bool {
        self.needles().iter().any(|needle| !text.find(needle).is_empty())
    }

    /// What to search for, strictest first.
    pub(crate) fn needles(&self) -> &[Needle] {
        self.needles.get_or_init(|| {
            let readings = readings(self.written);
            let manners = [Manner::Literal, Manner::Substance, Manner::Gapped, Manner::Skipping];
            let all = manners.into_iter().flat_map(|manner| {
                readings.iter().map(move |text| Needle { text: text.clone(), manner })
            });
            all.filter(Needle::adds_something).collect()
        })
    }
}

impl Needle {
    /// `text` as it is written.
    pub(crate) fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), manner: Manner::Literal }
    }

    /// The same reading, compared at least as loosely as by substance.
    pub(crate) fn by_substance(&self) -> Self {
        let manner = match self.manner {
            Manner::Literal if gapped(&self.text).is_some() => Manner::Gapped,
            Manner::Literal => Manner::Substance,
            looser => looser,
        };
        Self { text: self.text.clone(), manner }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn is_literal(&self) -> bool {
        self.manner == Manner::Literal
    }

    /// Whether it can match with a part of the quotation, or of the file, unread.
    pub(crate) fn skips(&self) -> bool {
        self.manner == Manner::Skipping
    }

    fn adds_something(&self) -> bool {
        match self.manner {
            Manner::Literal | Manner::Substance => true,
            Manner::Gapped => gapped(&self.text).is_some(),
            Manner::Skipping => {
                self.text.trim().contains('\n') || without_remark(&self.text) != self.text
            }
        }
    }

    fn pieces(&self) -> Vec<&str> {
        fn between_gaps(text: &str) -> Vec<&str> {
            gapped(text).unwrap_or(vec![text])
        }
        match self.manner {
            Manner::Literal | Manner::Substance => vec![&self.text],
            Manner::Gapped => between_gaps(&self.text),
            Manner::Skipping => {
                self.text.lines().map(without_remark).flat_map(between_gaps).collect()
            }
        }
    }

    /// The substance of each piece, unless it is compared literally.
    pub(super) fn substance(&self) -> Option<Vec<String>> {
        let pieces = || self.pieces().into_iter().map(substance::of).filter(|it| !it.is_empty());
        (!self.is_literal()).then(|| pieces().collect())
    }

    /// Whether it is all of `lines`, with nothing left out.
    pub(crate) fn is_all_of(&self, lines: &str) -> bool {
        let with_comment_marks = |text: &str| {
            let mut substance = String::new();
            text.lines().for_each(|line| substance::push_text(line, &mut substance));
            substance
        };
        with_comment_marks(&self.text) == with_comment_marks(lines)
    }
}

/// The pieces between the gaps of `text`, if it has any gap.
pub(super) fn gapped(text: &str) -> Option<Vec<&str>> {
    let pieces = || text.split(GAP).flat_map(|piece| piece.split('…'));
    pieces().nth(1).map(|_| pieces().filter(|piece| !piece.is_empty()).collect())
}

/// The quotation, then the same without each thing that a reviewer may have added in copying.
fn readings(written: &str) -> Vec<String> {
    let bare = without_wrapping(written);
    let unescaped = (!bare.contains('\n')).then(|| bare.replace("\\n", "\n").replace("\\t", "\t"));
    let unnumbered = listing::without_numbers(bare);
    let unmarked = [Some(bare), unnumbered.as_deref()].map(|it| it.map(listing::without_marks));
    let [unmarked, neither] = unmarked;
    let copies = [Some(bare.to_owned()), unmarked, unnumbered, neither, unescaped];
    let copies: Vec<_> = copies.into_iter().flatten().collect();

    // Nothing but gaps would match any `...` in the file.
    let has_text = |reading: &str| reading.split(GAP).any(|piece| !piece.trim().is_empty());
    let mut readings = vec![written.to_owned()];
    let gapped = copies.iter().map(|copy| with_plain_gaps(copy));
    let decoded =
        copies.iter().filter(|copy| copy.contains('&')).map(|copy| without_entities(copy));
    for reading in copies.iter().cloned().chain(gapped).chain(decoded) {
        if has_text(&reading) && !readings.iter().any(|known| known.trim() == reading.trim()) {
            readings.push(reading);
        }
    }
    readings
}

/// Without the fence, the backticks or the quote marks around it.
fn without_wrapping(quote: &str) -> &str {
    let trimmed = quote.trim();
    let between = |(open, close)| trimmed.strip_prefix(open)?.strip_suffix(close);
    match markdown::fences(quote).next() {
        Some(fence) => &quote[fence.content],
        None if trimmed.starts_with('`') => trimmed.trim_matches('`'),
        None => {
            [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(between).unwrap_or(quote)
        }
    }
}

/// With `...` for a gap that is written as `[...]`, or as a comment such as `// ... more checks`.
fn with_plain_gaps(quote: &str) -> String {
    let is_gap = |line: &str| {
        line.split_once(GAP).is_some_and(|(mark, after)| {
            let is_spread = mark.trim_end().ends_with(['(', '[', '{', ','])
                && after.starts_with(|c: char| !c.is_whitespace());
            !(mark.trim().is_empty() || mark.contains(char::is_alphanumeric) || is_spread)
        })
    };
    let quote = quote.replace('…', GAP).replace("[...]", GAP);
    let lines = quote.split('\n').map(|line| if is_gap(line) { GAP } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

/// With the character for each of HTML's named entities.
fn without_entities(quote: &str) -> String {
    let mut pieces = quote.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        let rest = after.strip_prefix(';').unwrap_or(after);
        for event in Parser::new(&format!("&{}", &piece[..piece.len() - rest.len()])) {
            if let Event::Text(text) = event {
                plain += &text;
            }
        }
        plain += rest;
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::Quotation;
    use crate::citation::FileText;

    const FILE: &str = "\
const answer = ask(
  \"Pay now?\",
  sum,
)
if (answer === \"No\") { // or closed
  log(\"declined\")
  return null
}
";

    fn place(quote: &str) -> Option<String> {
        let file = FileText::new(FILE.into());
        let quotation = Quotation::new(quote);
        let mut places = quotation.needles().iter().map(|needle| file.find(needle));
        places.find_map(|places| places.first().map(ToString::to_string))
    }

    #[test]
    fn a_quotation_is_found_whatever_its_looks() {
        for (quote, lines) in [
            ("if (answer === 'No') {", "5"),
            ("\"return null\"", "7"),
            ("```js\n+  return null;\n```", "7"),
            ("5 +if (answer === &quot;No&quot;) {", "5"),
            ("+ 6 │   log('declined');\n+ 7 │   return null;", "6-7"),
            ("log(\"declined\")  # <-- wrong level", "6"),
            ("return null // BUG: it's falsy", "7"),
            ("if (answer === 'No') {\n  return null;\n}", "5-8"),
            ("const answer = ask('Pay now?', sum);", "1-4"),
            ("ask(…'Pay now?'\n// ... the rest\n)", "1-4"),
            ("sum,\n(* ... the rest *)\nreturn null", "3-7"),
            ("ask&lpar;&ldquo;Pay now&quest;&rdquo;", "1-2"),
            ("log(\\\"declined\\\")\\n  return null", "6-7"),
        ] {
            assert_eq!(place(quote).as_deref(), Some(lines), "{quote}");
        }
    }

    #[test]
    fn another_name_value_operator_or_order_is_not() {
        for quote in [
            "if (answer == 'No') {",
            "if (reply === 'No') {",
            "if (answer === 'Yes') { // or closed",
            "return null\nlog('declined')",
            "eval(x) // return null",
            "// ... eval(x)",
            "sum,\n[...others]\nreturn null",
            "[...]",
            ";",
        ] {
            assert_eq!(place(quote), None, "{quote}");
        }
    }
}
