//! Reads code line by line, and keeps only what is open. It never looks past the line, so a copy of it
//! can go on with other lines.

use std::borrow::Cow;
use std::ops::Range;

use super::indents::Indents;
use super::language::{Blocks, Language, PHP_TEXT, Quote};
use super::{Flaw, forms, keywords, markup};

/// Code that nests deeper is not read.
const MOST_OPEN: usize = 256;
/// No more is kept of the name of something open, since the lexer is copied often.
pub(super) const NAME_BYTES: usize = 128;
/// An expression may start after these, so a `/` or a `<` is no operator there.
#[rustfmt::skip]
const OPERATOR_WORDS: [&str; 17] = [
    "and", "await", "case", "default", "do", "elsif", "if", "in", "not", "of", "or", "return", "then",
    "typeof", "unless", "when", "yield",
];
/// A statement follows the brackets after these.
const CONDITION_WORDS: [&str; 4] = ["if", "for", "foreach", "while"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Comment,
    Text,
    Word,
    Sign,
}

/// Something that has begun and not ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Open {
    /// With the byte that closes it.
    Bracket(u8),
    /// The bracket of an `if` or a loop.
    Condition,
    /// With the word that closes it.
    Keyword(&'static str),
    Comment(&'static str, &'static str),
    Text(Text),
    Heredoc(Heredoc),
    /// Between `<name` and `>`.
    Tag(String),
    /// Between `<name>` and `</name>`.
    Element(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Text {
    pub(super) quote: Quote,
    /// It may differ from that of `quote`, where the writer chooses it.
    pub(super) close: Cow<'static, str>,
    /// The bracket that nests inside it.
    pub(super) nests: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Heredoc {
    /// That of its last line.
    pub(super) word: String,
    /// What may stand before that word.
    pub(super) margin: &'static [char],
}

/// What the code so far lets come next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    Anything,
    Operator,
    /// The bracket after `if`.
    Condition,
    /// An operand, or the body of an `if` with no braces.
    MustGoOn,
}

#[derive(Clone)]
pub(super) struct Lexer {
    pub(super) language: &'static Language,
    pub(super) open: Vec<Open>,
    pub(super) next: Next,
    pub(super) indents: Indents,
    /// The last line ended with a backslash.
    pub(super) is_continued: bool,
    /// The last line that is not blank opened a block.
    has_just_opened: bool,
    /// How many blocks of several lines had nothing in them.
    pub(super) empty_blocks: usize,
    /// The first thing that was wrong. Reading goes on, as well as it can.
    pub(super) flaw: Option<Flaw>,
}

/// One line, as far as it has been read.
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    /// Those that start below it.
    pub(super) heredocs: Vec<Heredoc>,
    /// A search for the end of a regular expression has failed, and is not made again.
    pub(super) lacks_regex: bool,
    /// It has begun a loop, whose `do` then opens nothing.
    pub(super) has_loop: bool,
}

impl<'a> Line<'a> {
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn before(&self) -> &'a str {
        &self.text[..self.at]
    }

    /// Passes over `mark`, if that comes next.
    pub(super) fn eat(&mut self, mark: &str) -> bool {
        let is_next = self.rest().starts_with(mark);
        self.at += if is_next { mark.len() } else { 0 };
        is_next
    }

    /// Passes over so many characters, or to the end.
    pub(super) fn skip(&mut self, count: usize) {
        self.at += self.rest().chars().take(count).map(char::len_utf8).sum::<usize>();
    }

    pub(super) fn is_read(&self) -> bool {
        self.at == self.text.len()
    }
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The word that `text` starts with, which may be empty.
pub(super) fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_word).len()]
}

pub(super) fn closer_of(opener: u8) -> Option<u8> {
    b"([{".iter().position(|it| *it == opener).map(|index| b")]}"[index])
}

impl From<Quote> for Open {
    fn from(quote: Quote) -> Self {
        Self::Text(Text { quote, close: quote.close.into(), nests: None })
    }
}

impl Lexer {
    /// At the start of a file.
    pub(super) fn new(language: &'static Language) -> Self {
        Self {
            language,
            open: Vec::from_iter(language.quotes.contains(&PHP_TEXT).then(|| PHP_TEXT.into())),
            next: Next::Anything,
            indents: Indents::default(),
            is_continued: false,
            has_just_opened: false,
            empty_blocks: 0,
            flaw: None,
        }
    }

    /// Reads one line, and gives each of its tokens with its bytes to `emit`.
    pub(super) fn line(&mut self, text: &str, mut emit: impl FnMut(Token, Range<usize>)) {
        let text = text.trim_end();
        let mut line =
            Line { text, at: 0, heredocs: Vec::new(), lacks_regex: false, has_loop: false };
        let is_statement = self.is_between_statements();
        if self.next == Next::Operator && !self.is_continued && self.language.blocks == Blocks::Ruby
        {
            self.next = Next::Anything;
        }
        let (depth, mut code_end) = (self.open.len(), None);
        while !line.is_read() {
            if !matches!(self.open.last(), Some(Open::Text(_))) {
                line.at = text.len() - line.rest().trim_start().len();
            }
            let (start, was_deeper) = (line.at, self.open.len());
            let token = self.token(&mut line);
            if std::mem::take(&mut self.has_just_opened) && self.open.len() < was_deeper {
                self.empty_blocks += 1;
            }
            if token != Token::Comment {
                if code_end.is_none() && is_statement && self.language.is_indented() {
                    let flaw = self.indents.statement(&text[..start], first_word(&text[start..]));
                    self.flaw = self.flaw.or(flaw);
                }
                code_end = Some((token, line.at));
            }
            emit(token, start..line.at);
        }
        self.end_line(line, code_end, depth);
    }

    /// `code_end` is the last token that is no comment, and `depth` how much was open before the line.
    fn end_line(&mut self, line: Line<'_>, code_end: Option<(Token, usize)>, depth: usize) {
        if let Some(Open::Text(text)) = self.open.last()
            && !text.quote.spans_lines
            && !line.text.ends_with('\\')
        {
            self.open.pop();
            self.fail(Flaw::String);
        }
        self.is_continued = false;
        if let Some((token, end)) = code_end {
            let ends_with = |mark: &&str| token == Token::Sign && line.text[..end].ends_with(mark);
            self.is_continued = ends_with(&"\\");
            if self.language.joiners.iter().any(ends_with) {
                self.next = Next::MustGoOn;
            }
            let is_in_keywords = matches!(self.open.last(), Some(Open::Keyword(_)));
            self.has_just_opened = match self.language.blocks {
                Blocks::Indentation => false,
                _ => ends_with(&"{") || (is_in_keywords && self.open.len() > depth),
            };
            if self.language.is_indented() && self.open.is_empty() {
                self.indents.expects_body = ends_with(&":");
            }
        }
        line.heredocs.into_iter().rev().for_each(|heredoc| self.push(Open::Heredoc(heredoc)));
    }

    /// Whether the next line starts a statement, in a language whose blocks are indented.
    pub(super) fn is_between_statements(&self) -> bool {
        self.open.is_empty() && !self.is_continued
    }

    /// What is wrong, if the file ends here.
    pub(super) fn end(mut self) -> Option<Flaw> {
        self.open.pop_if(|open| *open == PHP_TEXT.into());
        self.flaw.or(self.open.last().map(Open::flaw)).or(self.indents.statement("", ""))
    }

    pub(super) fn push(&mut self, open: Open) {
        if self.open.len() < MOST_OPEN { self.open.push(open) } else { self.fail(open.flaw()) }
    }

    pub(super) fn fail(&mut self, flaw: Flaw) {
        self.flaw.get_or_insert(flaw);
    }

    /// Ends the innermost thing, which is a value.
    pub(super) fn close_value(&mut self) {
        self.open.pop();
        self.next = Next::Operator;
    }

    fn token(&mut self, line: &mut Line<'_>) -> Token {
        match self.open.last() {
            Some(&Open::Comment(open, close)) => self.in_comment(line, open, close),
            Some(Open::Text(text)) => self.in_text(line, text.clone()),
            Some(Open::Heredoc(Heredoc { word, margin })) => {
                let after = line.text.trim_start_matches(*margin).strip_prefix(word.as_str());
                match after.filter(|after| forms::ends_heredoc(self.language, after)) {
                    Some(after) => {
                        line.at = line.text.len() - after.len();
                        self.close_value();
                    }
                    None => line.at = line.text.len(),
                }
                Token::Text
            }
            Some(Open::Tag(_)) => self.comment(line).unwrap_or_else(|| markup::in_tag(self, line)),
            Some(Open::Element(_)) => markup::in_element(self, line),
            // Most tokens are words, and only a raw string starts with a letter.
            _ if line
                .rest()
                .starts_with(|c: char| c.is_ascii_alphanumeric() && !"rbcRLuU".contains(c)) =>
            {
                self.code(line)
            }
            _ => {
                self.comment(line).or_else(|| self.literal(line)).unwrap_or_else(|| self.code(line))
            }
        }
    }

    fn in_comment(
        &mut self,
        line: &mut Line<'_>,
        open: &'static str,
        close: &'static str,
    ) -> Token {
        while !line.is_read() {
            if line.eat(close) {
                self.open.pop();
                break;
            } else if self.language.comments_nest && line.eat(open) {
                self.push(Open::Comment(open, close));
            } else {
                line.skip(1);
            }
        }
        Token::Comment
    }

    fn in_text(&mut self, line: &mut Line<'_>, text: Text) -> Token {
        while let Some(&byte) = line.rest().as_bytes().first() {
            if line.eat(&text.close) {
                self.close_value();
            } else if let Some(hole) = text.quote.holes.iter().find(|hole| line.eat(hole)) {
                let quote = self.language.quotes.iter().find(|quote| quote.open == *hole);
                let bracket = hole.bytes().last().and_then(closer_of).map(Open::Bracket);
                quote
                    .map(|it| Open::from(*it))
                    .or(bracket)
                    .into_iter()
                    .for_each(|it| self.push(it));
                self.next = Next::Anything;
            } else if text.nests == Some(byte) {
                line.skip(1);
                self.push(Open::Text(text));
            } else {
                line.skip(if byte == b'\\' && text.quote.has_escapes { 2 } else { 1 });
                continue;
            }
            break;
        }
        Token::Text
    }

    fn comment(&mut self, line: &mut Line<'_>) -> Option<Token> {
        let (language, rest) = (self.language, line.rest());
        if language.comments_stand_apart && line.before().ends_with(|c: char| !c.is_whitespace()) {
            return None;
        }
        // PHP has both `#` and attributes.
        let is_attribute = language.family == "php" && rest.starts_with("#[");
        let is_shebang = line.at == 0 && rest.starts_with("#!/");
        if is_shebang
            || (!is_attribute && language.line_comments.iter().any(|it| rest.starts_with(it)))
        {
            line.at = line.text.len();
            return Some(Token::Comment);
        }
        let &(open, close) = language.block_comments.iter().find(|(open, _)| line.eat(open))?;
        self.push(Open::Comment(open, close));
        Some(self.in_comment(line, open, close))
    }

    fn literal(&mut self, line: &mut Line<'_>) -> Option<Token> {
        let language = self.language;
        language.forms.iter().find_map(|form| form.read(self, line)).or_else(|| {
            let quote = language.quotes.iter().find(|quote| line.eat(quote.open))?;
            self.push((*quote).into());
            Some(Token::Text)
        })
    }

    fn code(&mut self, line: &mut Line<'_>) -> Token {
        let word = first_word(line.rest());
        if word.is_empty() {
            self.next = self.sign(line);
            line.skip(1);
            return Token::Sign;
        }
        let is_member = line.before().ends_with('.');
        let has_braces = self.language.blocks == Blocks::Braces;
        let next = match word {
            _ if is_member => Next::Operator,
            _ if has_braces && CONDITION_WORDS.contains(&word) => Next::Condition,
            "else" if has_braces && !line.before().ends_with('#') => Next::MustGoOn,
            "return" | "yield" if !has_braces => Next::Operator,
            _ if OPERATOR_WORDS.contains(&word) => Next::Anything,
            _ => Next::Operator,
        };
        keywords::read(self, line, word);
        (self.next, line.at) = (next, line.at + word.len());
        Token::Word
    }

    /// Takes the sign that `line` is at, and gives what may follow it.
    fn sign(&mut self, line: &Line<'_>) -> Next {
        let Some(&byte) = line.rest().as_bytes().first() else { return self.next };
        if let Some(closer) = closer_of(byte) {
            let is_condition = byte == b'(' && self.next == Next::Condition;
            self.push(if is_condition { Open::Condition } else { Open::Bracket(closer) });
            return Next::Anything;
        }
        match (byte, self.open.last()) {
            (b')', Some(Open::Condition)) => {
                self.open.pop();
                Next::MustGoOn
            }
            (b')', Some(Open::Keyword("esac"))) => Next::Anything,
            (b')' | b']' | b'}', open) => {
                if open != Some(&Open::Bracket(byte)) {
                    self.fail(Flaw::Bracket);
                }
                self.open.pop_if(|open| matches!(open, Open::Bracket(_) | Open::Condition));
                Next::Operator
            }
            // These can end a value: `a++`, `a!`, `a?`.
            (b'+' | b'-', _) if line.before().as_bytes().last() == Some(&byte) => Next::Operator,
            (b'!' | b'?', _) if line.before().ends_with(is_word) => Next::Operator,
            (b'\\', _) => self.next,
            _ => Next::Anything,
        }
    }
}

impl Open {
    /// What is wrong if it is left open, or is closed too early.
    pub(super) fn flaw(&self) -> Flaw {
        match self {
            Self::Bracket(_) | Self::Condition | Self::Tag(_) | Self::Element(_) => Flaw::Bracket,
            Self::Keyword(_) => Flaw::Block,
            Self::Comment(..) => Flaw::Comment,
            Self::Text(_) | Self::Heredoc(_) => Flaw::String,
        }
    }
}
