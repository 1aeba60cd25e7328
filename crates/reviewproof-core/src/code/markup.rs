//! JSX, whose text may hold any quote mark or bracket, and whose tags must pair.

use super::Flaw;
use super::language::{DOUBLE, SINGLE};
use super::lexer::{Lexer, Line, NAME_BYTES, Next, Open, Token, is_word};

fn name(text: &str) -> (&str, &str) {
    let after = text.trim_start_matches(|c| is_word(c) || "-.:$".contains(c));
    (&text[..text.floor_char_boundary(NAME_BYTES.min(text.len() - after.len()))], after)
}

/// Opens a tag, if `line` is at one in code.
pub(super) fn start(lexer: &mut Lexer, line: &mut Line<'_>) -> Option<Token> {
    let (name, after) = name(line.rest().strip_prefix('<')?);
    let is_type = [",", " extends ", " = "].iter().any(|it| after.starts_with(it))
        || (name.len() == 1 && name.starts_with(char::is_uppercase) && after.starts_with(">("));
    let is_tag =
        name.starts_with(char::is_alphabetic) || (name.is_empty() && after.starts_with('>'));
    let is_operator = lexer.next == Next::Operator || line.before().ends_with('<');
    (is_tag && !is_type && !is_operator).then(|| open_tag(lexer, line))
}

fn open_tag(lexer: &mut Lexer, line: &mut Line<'_>) -> Token {
    line.skip(1);
    let (name, after) = name(line.rest());
    line.at = line.text.len() - after.len();
    lexer.push(Open::Tag(name.to_owned()));
    Token::Word
}

fn open_code(lexer: &mut Lexer) -> Token {
    lexer.push(Open::Bracket(b'}'));
    lexer.next = Next::Anything;
    Token::Sign
}

pub(super) fn in_tag(lexer: &mut Lexer, line: &mut Line<'_>) -> Token {
    if let Some(quote) = [DOUBLE, SINGLE].into_iter().find(|quote| line.eat(quote.open)) {
        lexer.push(quote.raw().into());
    } else if line.eat("{") {
        return open_code(lexer);
    } else if line.eat("/>") {
        lexer.close_value();
    } else if line.eat(">") {
        if let Some(Open::Tag(name)) = lexer.open.pop() {
            lexer.push(Open::Element(name));
        }
    } else if line.before().ends_with(is_word) && line.eat("<") {
        // The type in `<Select<T>`.
        line.at += line.rest().find('>').map_or(line.rest().len(), |end| end + 1);
    } else {
        if line.rest().starts_with(['<', '}']) {
            lexer.fail(Flaw::Bracket);
        }
        line.skip(1);
    }
    Token::Text
}

pub(super) fn in_element(lexer: &mut Lexer, line: &mut Line<'_>) -> Token {
    if line.eat("{") {
        return open_code(lexer);
    } else if line.eat("</") {
        let (name, after) = name(line.rest());
        line.at = line.text.len() - after.len();
        let is_its_own = matches!(lexer.open.last(), Some(Open::Element(open)) if open == name);
        if !(line.eat(">") && is_its_own) {
            lexer.fail(Flaw::Bracket);
        }
        lexer.close_value();
    } else if line.rest().starts_with('<') {
        return open_tag(lexer, line);
    } else if line.eat("}") {
        lexer.fail(Flaw::Bracket);
    } else {
        line.at += line.rest().find(['{', '}', '<']).unwrap_or(line.rest().len());
    }
    Token::Text
}
