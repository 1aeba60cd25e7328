//! What a small lexer knows of code: its comments, strings, brackets and blocks.
//!
//! There is no parser. A table has the languages, and a file that does not read as sound by it is one
//! of which nothing is claimed.

mod definition;
mod elision;
mod forms;
mod indents;
mod keywords;
mod language;
mod lexer;
mod markup;
mod remarks;
mod source;
#[cfg(test)]
mod tests;

pub(crate) use definition::{Role, role};
pub(crate) use elision::elides;
use language::ANY;
pub(crate) use language::Language;
pub(crate) use lexer::is_word;
use lexer::{Lexer, Token};
pub(crate) use remarks::CodeLines;
pub(crate) use source::{Source, Spot};

/// What goes on with a comment or a quotation on each of its later lines.
const MARGINS: [&str; 2] = ["* ", "> "];

/// Why code is not sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Bracket,
    String,
    Comment,
    /// A block that words or indentation delimit does not fit.
    Block,
    EmptyBlock,
    /// A statement is cut short, or runs into the next.
    Statement,
}

/// One line, by the kinds of its tokens.
#[derive(Default)]
struct Parts {
    /// Without white space, and with a quote mark for each string.
    code: String,
    comment: String,
}

impl Parts {
    /// Each line of `code` at `spot`. With none, each is read alone, by the commonest marks.
    fn of_lines(code: &str, spot: Option<&Spot<'_>>) -> Vec<Self> {
        match spot {
            Some(spot) => spot.parts(code),
            None => code.lines().map(|line| Self::of(&mut Lexer::new(&ANY), line)).collect(),
        }
    }

    fn of(lexer: &mut Lexer, line: &str) -> Self {
        let mut parts = Self::default();
        lexer.line(line, |token, span| match token {
            Token::Comment => parts.comment += &line[span],
            Token::Text => parts.code.push('"'),
            Token::Word if parts.code.ends_with(is_word) => parts.code.extend([" ", &line[span]]),
            Token::Word | Token::Sign => parts.code += &line[span].replace('…', "..."),
        });
        parts
    }
}

/// Gives `emit` each word of `text` that is outside comments and strings, with the number and the text of its line,
/// and its place in that.
pub(crate) fn each_word<'a>(
    language: Option<&'static Language>,
    text: &'a str,
    mut emit: impl FnMut(u64, &'a str, std::ops::Range<usize>),
) {
    let mut lexer = Lexer::new(language.unwrap_or(&ANY));
    for (number, line) in (1..).zip(text.lines()) {
        lexer.line(line, |token, span| {
            if token == Token::Word {
                emit(number, line, span);
            }
        });
    }
}

/// The lines of `text` that have only a comment, each with its number.
pub(crate) fn comment_lines<'a>(
    language: Option<&'static Language>,
    text: &'a str,
) -> impl Iterator<Item = (u64, &'a str)> {
    let mut lexer = Lexer::new(language.unwrap_or(&ANY));
    (1..).zip(text.lines()).filter(move |(_, line)| {
        let Parts { code, comment } = Parts::of(&mut lexer, line);
        code.is_empty() && !comment.is_empty()
    })
}

/// Whether the first line at `spot`, if it starts with `code`, has a comment there.
pub(crate) fn has_comment(code: &str, spot: Option<&Spot<'_>>) -> bool {
    Parts::of_lines(code, spot).last().is_some_and(|line| !line.comment.is_empty())
}

/// `line`, of any language, up to the comment that stands behind its code.
pub(crate) fn without_remark(line: &str) -> &str {
    // A line that is all comment is what its writer quotes, and may have a remark too.
    let code = line.trim_start();
    let start = code.find(char::is_whitespace).filter(|_| is_led(code)).unwrap_or(0);
    let mut remark = None;
    Lexer::new(&ANY).line(&code[start..], |token, span| {
        if token == Token::Comment {
            remark = Some(start + span.start);
        }
    });
    remark.map_or(line, |at| code[..at].trim_end())
}

fn is_led(line: &str) -> bool {
    ANY.line_comments.iter().any(|mark| line.starts_with(mark))
}

/// `line`, of any language, without the mark that makes it a comment, so that a sentence can run across lines.
pub(crate) fn without_leader(line: &str) -> &str {
    if line.starts_with(is_word) {
        return line;
    }
    let comment = ANY.line_comments.iter().find_map(|mark| {
        let after = line.strip_prefix(mark)?;
        let after = after.strip_prefix(['/', '!', ':']).unwrap_or(after);
        // `#include` is code.
        (*mark != "#" || after.starts_with(' ')).then_some(after)
    });
    comment.or_else(|| MARGINS.iter().find_map(|mark| line.strip_prefix(mark))).unwrap_or(line)
}
