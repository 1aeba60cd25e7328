//! The literals that no pair of marks describes.

use super::language::{Blocks, DOUBLE, Form, Language, Quote, RUBY_HOLES};
use super::lexer::{
    Heredoc, Lexer, Line, NAME_BYTES, Next, Open, Text, Token, closer_of, first_word, is_word,
};
use super::markup;

/// C++ allows no longer word around a raw string.
const RAW_WORD_BYTES: usize = 16;
const ANY_MARGIN: &[char] = &[' ', '\t'];

impl Form {
    /// Reads it, if `line` is at one.
    pub(super) fn read(self, lexer: &mut Lexer, line: &mut Line<'_>) -> Option<Token> {
        let rest = line.rest();
        let (after, open) = match self {
            Self::Markup => return markup::start(lexer, line),
            Self::Regex => (regex(lexer.next, line)?, None),
            Self::Lifetime => (lifetime(rest)?, None),
            Self::DigitSeparator => (digit_separator(line)?, None),
            Self::RubySigil => (ruby_sigil(lexer.next, rest)?, None),
            Self::ShellEscape => (after_char(rest.strip_prefix('\\')?)?, None),
            Self::Heredoc => (heredoc(lexer, line)?, None),
            Self::PhpHeredoc => {
                (heredoc_word(rest.strip_prefix("<<<")?.trim_start(), ANY_MARGIN, line)?, None)
            }
            Self::RustRaw => rust_raw(rest)?,
            Self::CppRaw => cpp_raw(rest)?,
            Self::RubyRegex => {
                let after =
                    rest.strip_prefix('/').filter(|after| is_operand(lexer.next, line, after))?;
                (after, Some(Quote::new("/", "/").long().with(RUBY_HOLES).into()))
            }
            Self::Percent => percent(lexer.next, line)?,
        };
        (line.at, lexer.next) = (line.text.len() - after.len(), Next::Operator);
        open.into_iter().for_each(|open| lexer.push(open));
        Some(Token::Text)
    }
}

/// What follows the start of a literal, and what it leaves open.
type Opened<'a> = (&'a str, Option<Open>);

fn after_char(text: &str) -> Option<&str> {
    text.strip_prefix(|_: char| true)
}

fn regex<'a>(next: Next, line: &mut Line<'a>) -> Option<&'a str> {
    let body = line.rest().strip_prefix('/')?;
    if next == Next::Operator || line.lacks_regex {
        return None;
    }
    let (mut chars, mut is_in_class) = (body.chars(), false);
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '[' | ']' => is_in_class = c == '[',
            '/' if !is_in_class => return Some(chars.as_str()),
            _ => {}
        }
    }
    line.lacks_regex = true;
    None
}

fn lifetime(rest: &str) -> Option<&str> {
    let name = rest.strip_prefix('\'')?;
    let after = name.trim_start_matches(is_word);
    (after.len() < name.len() && !after.starts_with('\'')).then_some(after)
}

fn digit_separator<'a>(line: &Line<'a>) -> Option<&'a str> {
    let after = line.rest().strip_prefix('\'')?;
    let number = line.before().trim_end_matches(is_word).len();
    let is_number = line.before()[number..].starts_with(|c: char| c.is_ascii_digit())
        || line.before()[..number].ends_with('\'') && number < line.at;
    (is_number && after.starts_with(|c: char| c.is_ascii_hexdigit())).then_some(after)
}

fn ruby_sigil(next: Next, rest: &str) -> Option<&str> {
    match rest.as_bytes() {
        [b'$', sign, ..] if sign.is_ascii_punctuation() => after_char(&rest[1..]),
        [b'?', b'\\', ..] if next != Next::Operator => after_char(&rest[2..]),
        [b'?', sign, ..] if next != Next::Operator && sign.is_ascii_punctuation() => {
            after_char(&rest[1..])
        }
        [b':', b'/' | b'%' | b'`', ..] if next != Next::Operator => Some(&rest[2..]),
        _ => None,
    }
}

fn heredoc<'a>(lexer: &Lexer, line: &mut Line<'a>) -> Option<&'a str> {
    let after = line.rest().strip_prefix("<<")?;
    let word = after.strip_prefix(['-', '~']).unwrap_or(after);
    let is_plain = word.len() == after.len();
    if lexer.language.blocks == Blocks::Ruby {
        let is_shift =
            is_plain && !word.starts_with(|c: char| c.is_uppercase() || "'\"".contains(c));
        return if is_shift {
            None
        } else {
            heredoc_word(word, if is_plain { &[] } else { ANY_MARGIN }, line)
        };
    }
    let is_arithmetic = lexer.open.ends_with(&[Open::Bracket(b')'), Open::Bracket(b')')]);
    if is_arithmetic || line.before().ends_with('<') {
        return None;
    }
    heredoc_word(
        word.trim_start().trim_start_matches('\\'),
        if is_plain { &[] } else { &['\t'] },
        line,
    )
}

/// Notes the word that `text` starts with, bare or quoted, and gives what follows it.
fn heredoc_word<'a>(
    text: &'a str,
    margin: &'static [char],
    line: &mut Line<'a>,
) -> Option<&'a str> {
    let (word, after) = match text.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split_once(['\'', '"'])?,
        None => text.split_at(first_word(text).len()),
    };
    (word.len() <= NAME_BYTES && word.starts_with(|c: char| !c.is_ascii_digit())).then(|| {
        line.heredocs.push(Heredoc { word: word.to_owned(), margin });
        after
    })
}

/// Whether a line with the word of a heredoc, and then `after`, ends it. Only PHP goes on there.
pub(super) fn ends_heredoc(language: &Language, after: &str) -> bool {
    after.is_empty() || (language.forms.contains(&Form::PhpHeredoc) && !after.starts_with(is_word))
}

fn raw(after: &str, close: String) -> Opened<'_> {
    (after, Some(Open::Text(Text { quote: DOUBLE.raw(), close: close.into(), nests: None })))
}

fn rust_raw(rest: &str) -> Option<Opened<'_>> {
    let hashes = rest.strip_prefix(['b', 'c']).unwrap_or(rest).strip_prefix('r')?;
    let quoted =
        Some(hashes.trim_start_matches('#')).filter(|it| hashes.len() - it.len() <= NAME_BYTES)?;
    Some(raw(quoted.strip_prefix('"')?, format!("\"{}", &hashes[..hashes.len() - quoted.len()])))
}

fn cpp_raw(rest: &str) -> Option<Opened<'_>> {
    let quoted =
        ["R\"", "LR\"", "uR\"", "UR\"", "u8R\""].iter().find_map(|it| rest.strip_prefix(it))?;
    let length = quoted.bytes().take(RAW_WORD_BYTES + 1).position(|byte| byte == b'(')?;
    Some(raw(&quoted[length + 1..], format!("){}\"", &quoted[..length])))
}

/// Whether the Ruby sign that `line` is at starts a value. It does in `split /,/`, and not in `a / b`.
fn is_operand(next: Next, line: &Line<'_>, after: &str) -> bool {
    let call = line.before().strip_suffix(' ').filter(|before| before.ends_with(is_word));
    match next {
        Next::Operator => {
            call.is_some_and(|it| !it.ends_with("def")) && after.starts_with(|c| !" =".contains(c))
        }
        _ => !line.before().ends_with('.'),
    }
}

fn percent<'a>(next: Next, line: &Line<'a>) -> Option<Opened<'a>> {
    let kind = line.rest().strip_prefix('%').filter(|after| is_operand(next, line, after))?;
    let marked = kind.strip_prefix(|c| "qQwWiIrsx".contains(c)).unwrap_or(kind);
    let opener = marked.bytes().next().filter(|it| it.is_ascii_punctuation() && *it != b'=')?;
    let closer = if opener == b'<' { Some(b'>') } else { closer_of(opener) };
    let holes = if kind.starts_with(['q', 'w', 'i', 's']) { &[] } else { RUBY_HOLES };
    let close = char::from(closer.unwrap_or(opener)).to_string().into();
    let text = Text { quote: DOUBLE.long().with(holes), close, nests: closer.map(|_| opener) };
    Some((&marked[1..], Some(Open::Text(text))))
}
