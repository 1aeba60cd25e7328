//! Whether a line defines a name, by the words around it. It is a guess, which only sorts lines for a reader.

use std::ops::Range;

use super::is_word;

#[rustfmt::skip]
const ITEM_WORDS: [&str; 16] = [
    "class", "def", "define", "enum", "fn", "fun", "func", "function", "interface", "macro_rules", "mod",
    "module", "record", "struct", "trait", "type",
];
const VARIABLE_WORDS: [&str; 6] = ["const", "let", "mut", "static", "val", "var"];
const FIELD_WORDS: [&str; 4] = ["private", "protected", "public", "readonly"];
/// These start a statement, which may call a name and open a block.
#[rustfmt::skip]
const STATEMENT_WORDS: [&str; 12] =
    ["await", "case", "defer", "else", "for", "go", "if", "match", "new", "return", "switch", "while"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It defines a function, a type, or a variable of the whole file.
    Item,
    /// It defines a variable that other files are unlikely to mean.
    Local,
    Use,
}

/// What `line` does with the word at its bytes `span`.
pub(crate) fn role(line: &str, span: Range<usize>) -> Role {
    let (before, after) = (line[..span.start].trim(), line[span.end..].trim());
    let mut words = before.rsplit(|c| !is_word(c)).filter(|word| !word.is_empty());
    let introducer = match before.strip_suffix("self.") {
        Some(method) if method.ends_with("def ") => "def",
        _ => before.trim_end_matches(['*', '!']).rsplit(|c| !is_word(c)).next().unwrap_or_default(),
    };
    let is_set = after.trim_start_matches(':').starts_with("= ");
    let is_assigned = is_set && before.is_empty();
    let is_field = is_set && FIELD_WORDS.contains(&introducer);
    let is_variable = is_assigned || VARIABLE_WORDS.contains(&introducer);
    let is_go_method =
        before.starts_with("func (") && before.ends_with(')') && after.starts_with('(');
    let is_signature = after.starts_with('(')
        && after.ends_with('{')
        && after.matches('(').count() == after.matches(')').count()
        && !before.contains(['=', '.', '(', '}'])
        && !words.any(|word| STATEMENT_WORDS.contains(&word));
    let is_import =
        ["import ", "use "].iter().any(|it| before.starts_with(it)) || after.contains("require(");
    if is_import {
        Role::Use
    } else if ITEM_WORDS.contains(&introducer) || is_go_method || is_signature || is_field {
        Role::Item
    } else if is_variable {
        if line.starts_with(char::is_whitespace) { Role::Local } else { Role::Item }
    } else {
        Role::Use
    }
}

#[test]
fn a_definition_is_told_from_a_use() {
    for (line, expected) in [
        ("export async function pay(order) {", Role::Item),
        ("  pub(crate) fn pay<T>(", Role::Item),
        ("func (s *Shop) pay(order Order) error {", Role::Item),
        ("  def self.pay(order)", Role::Item),
        ("  public static int pay(Order order) throws Gone {", Role::Item),
        ("pay() {", Role::Item),
        ("pay = 3", Role::Item),
        ("  private pay = (order) => {", Role::Item),
        ("  const pay = 3;", Role::Local),
        ("\tpay := 3", Role::Local),
        ("  if (pay(order)) {", Role::Use),
        ("  if pay(order) {", Role::Use),
        ("  pay(order, () => {", Role::Use),
        ("  self.pay(order)", Role::Use),
        ("const pay = require('./shop');", Role::Use),
        ("import type pay from './shop';", Role::Use),
    ] {
        let at = line.find("pay").unwrap();
        assert_eq!(role(line, at..at + 3), expected, "{line}");
    }
}
