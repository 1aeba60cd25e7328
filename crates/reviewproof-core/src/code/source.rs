//! A file that the lexer can read, and what new lines would do to it.

use std::ops::Range;

use super::lexer::{Lexer, Next, Open, Token};
use super::{Flaw, Language, Parts};
use crate::limits;

/// The lexer's state is kept this often, so that an edit costs its own lines and not the file's.
const CHECKPOINT_BYTES: usize = 4 << 10;
/// The code below an edit is looked for within this.
const LOOKAHEAD_BYTES: usize = 16 << 10;

/// What is known of a file in which all that opens also closes.
pub(crate) struct Source {
    /// The state at the starts of some lines, in order.
    checkpoints: Vec<(usize, Lexer)>,
}

/// The state before some lines of a [`Source`].
pub(crate) struct Spot<'a> {
    before: Lexer,
    old: &'a str,
    below: &'a str,
}

impl Source {
    /// Reads `text`, unless it is too large, or is unsound to the lexer as it is.
    pub(crate) fn read(language: &'static Language, text: &str) -> Option<Self> {
        if text.len() > limits::LEXED_BYTES {
            return None;
        }
        let (mut lexer, mut at, mut checkpoints) = (Lexer::new(language), 0, Vec::new());
        for line in text.split_inclusive('\n') {
            if checkpoints.last().is_none_or(|(last, _)| at - last >= CHECKPOINT_BYTES) {
                checkpoints.push((at, lexer.clone()));
            }
            lexer.line(line, |_, _| {});
            at += line.len();
        }
        lexer.end().is_none().then_some(Self { checkpoints })
    }

    /// The whole lines `span` of the `text` that was read.
    pub(crate) fn spot<'a>(&self, text: &'a str, span: Range<usize>) -> Option<Spot<'a>> {
        let earlier = self.checkpoints.partition_point(|(at, _)| *at <= span.start);
        let (at, lexer) = self.checkpoints[..earlier].last()?;
        let before = after(lexer.clone(), &text[*at..span.start]);
        Some(Spot { before, below: &text[span.end..], old: &text[span] })
    }
}

fn after(mut lexer: Lexer, code: &str) -> Lexer {
    code.lines().for_each(|line| lexer.line(line, |_, _| {}));
    lexer
}

impl Spot<'_> {
    /// What would be wrong with the file if `new` took the place of these lines.
    pub(crate) fn flaw(&self, new: &str) -> Option<Flaw> {
        let [mut was, mut is] = [self.old, new].map(|code| after(self.before.clone(), code));
        let near = &self.below[..self.below.floor_char_boundary(LOOKAHEAD_BYTES)];
        let mut below = near.lines();
        // A tag may get another name if it closes itself.
        while let (Some(Open::Tag(old)), Some(Open::Tag(new))) = (was.open.last(), is.open.last())
            && old != new
            && let Some(line) = below.next()
        {
            [was, is] = [was, is].map(|lexer| after(lexer, line));
        }
        if is.flaw.is_some() {
            return is.flaw;
        }
        if is.open != was.open {
            let shared =
                is.open.iter().zip(&was.open).take_while(|(one, other)| one == other).count();
            return is.open[shared..].last().or(was.open.last()).map(|open| open.flaw());
        }
        let goes_on = |lexer: &Lexer| lexer.next == Next::MustGoOn || lexer.is_continued;
        if goes_on(&is) != goes_on(&was) {
            return Some(Flaw::Statement);
        }
        // Whether a block has a body shows only at the next statement.
        let mut has_reached_code = false;
        for line in below {
            let starts_statement = !was.language.is_indented() || was.is_between_statements();
            was.line(line, |token, _| {
                has_reached_code |= starts_statement && token != Token::Comment
            });
            is.line(line, |_, _| {});
            if has_reached_code {
                break;
            }
        }
        if is.empty_blocks > was.empty_blocks {
            Some(Flaw::EmptyBlock)
        } else if !has_reached_code && near.len() == self.below.len() {
            is.end()
        } else {
            is.flaw.or((!is.indents.can_replace(&was.indents)).then_some(Flaw::Block))
        }
    }

    /// Whether a line's indentation is a part of its meaning here.
    pub(crate) fn is_indented(&self) -> bool {
        self.before.language.is_indented()
    }

    /// Whether each line of `code` in this place starts inside a string, so that its indentation is data.
    pub(crate) fn lines_in_text(&self, code: &str) -> Vec<bool> {
        let mut lexer = self.before.clone();
        let is_in_text = |line| {
            let is_in_text = matches!(lexer.open.last(), Some(Open::Text(_) | Open::Heredoc(_)));
            lexer.line(line, |_, _| {});
            is_in_text
        };
        code.lines().map(is_in_text).collect()
    }

    /// Each line of `code` in this place.
    pub(super) fn parts(&self, code: &str) -> Vec<Parts> {
        let mut lexer = self.before.clone();
        code.lines().map(|line| Parts::of(&mut lexer, line)).collect()
    }
}
