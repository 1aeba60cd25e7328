//! Which lines of a file do something, and which only remark on it.

use super::language::{Blocks, Language};
use super::lexer::{Lexer, Token};

/// Words that only delimit a block, as a brace does.
const DELIMITERS: [&str; 7] = ["else", "end", "fi", "done", "esac", "do", "then"];
const CARRYING_ON: &str = "()[]{}<>-+=|&,.";
/// What may stand before the quotes of a docstring.
const STRING_PREFIXES: [&str; 4] = ["r", "u", "R", "U"];

/// What the lines of one file are.
#[derive(Default)]
pub(crate) struct CodeLines {
    /// In order: those with a name or a value outside comments and docstrings.
    code: Vec<u64>,
    /// In order: each line's comments and docstrings, without white space.
    remarks: Vec<(u64, String)>,
}

impl CodeLines {
    /// Reads the numbered `lines` of a file. After a gap in the numbers, nothing is known to be open.
    pub(crate) fn read<'a>(
        language: &'static Language,
        lines: impl Iterator<Item = (u64, &'a str)>,
    ) -> Self {
        let (mut found, mut reader, mut next) = (Self::default(), Reader::new(language, true), 1);
        for (number, line) in lines {
            if number != next {
                reader = Reader::new(language, false);
            }
            next = number + 1;
            let (is_code, remark) = reader.line(line.trim_start_matches('\u{feff}'));
            if is_code {
                found.code.push(number);
            }
            if !remark.is_empty() {
                found.remarks.push((number, remark));
            }
        }
        found
    }

    /// Whether any line from `first` to `last` is code.
    pub(crate) fn any_within(&self, first: u64, last: u64) -> bool {
        self.code.get(self.code.partition_point(|line| *line < first)).is_some_and(|it| *it <= last)
    }

    /// The comments and docstrings from `first` to `last`, without white space.
    pub(crate) fn remarks_within(&self, first: u64, last: u64) -> String {
        let later = &self.remarks[self.remarks.partition_point(|(line, _)| *line < first)..];
        later.iter().take_while(|(line, _)| *line <= last).map(|(_, text)| &**text).collect()
    }
}

struct Reader {
    lexer: Lexer,
    /// It began at the file's first line, so all that is open is known.
    is_from_start: bool,
    /// The statement so far is only a string.
    in_docstring: bool,
}

impl Reader {
    fn new(language: &'static Language, is_from_start: bool) -> Self {
        Self { lexer: Lexer::new(language), is_from_start, in_docstring: false }
    }

    /// Whether `line` is code, and what it remarks.
    fn line(&mut self, line: &str) -> (bool, String) {
        if self.lexer.is_between_statements() {
            // In an excerpt, quotes that stand alone may as well close a docstring.
            let may_open = self.is_from_start
                || self.lexer.indents.expects_body
                || line.contains(char::is_alphanumeric);
            self.in_docstring = self.lexer.language.blocks == Blocks::Indentation && may_open;
        }
        let mut tokens = Vec::new();
        self.lexer.line(line, |token, span| tokens.push((token, span)));
        let is_unknown = self.lexer.language.names.is_empty();
        if (!self.is_from_start && is_margin_of_comment(line)) || (is_unknown && is_marked(line)) {
            tokens = vec![(Token::Comment, 0..line.len())];
        }
        self.in_docstring &= tokens.iter().all(|(token, span)| match token {
            Token::Comment | Token::Text => true,
            Token::Word => {
                STRING_PREFIXES.contains(&&line[span.clone()])
                    && line[span.end..].starts_with(['"', '\''])
            }
            Token::Sign => false,
        });

        let (mut is_code, mut remark) = (false, String::new());
        for (token, span) in tokens {
            let text = &line[span];
            match token {
                _ if self.in_docstring => remark.extend(text.split_whitespace()),
                Token::Comment => remark.extend(text.split_whitespace()),
                Token::Word => is_code |= !DELIMITERS.contains(&text),
                Token::Text => is_code |= text.contains(|c| !is_frame_of_string(c)),
                Token::Sign => {}
            }
        }
        (is_code, remark)
    }
}

fn is_frame_of_string(c: char) -> bool {
    c.is_whitespace() || "\"'`".contains(c)
}

/// Whether signs set off the rest of the line, as they do a comment in most languages. Those that
/// start a list's entry or go on with an expression do not count.
fn is_marked(line: &str) -> bool {
    let mark = line.split_whitespace().next().unwrap_or_default();
    mark.chars().all(|c| c.is_ascii_punctuation()) && mark.contains(|c| !CARRYING_ON.contains(c))
}

/// A later line of a block comment whose start may be out of sight.
fn is_margin_of_comment(line: &str) -> bool {
    let line = line.trim();
    line == "*" || line == "*/" || line.starts_with("* ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line starts with `+` if it is code, and `-` if it is not.
    fn check(path: &str, first: u64, marked: &str) {
        let lines = || (first..).zip(marked.lines());
        let language = Language::for_comments(path, "");
        let found = CodeLines::read(language, lines().map(|(number, line)| (number, &line[1..])));
        for (number, line) in lines() {
            assert_eq!(found.any_within(number, number), line.starts_with('+'), "{path}: {line}");
        }
    }

    #[test]
    fn comments_docstrings_and_delimiters_are_no_code() {
        let files = [
            ("a.js", "-\u{feff}// a\n+if (a) {\n-} else {\n-  /*\n-  b()\n+  */ c()\n-});\n-"),
            ("a.js", "+const url = 'http://a/*';\n+b()\n+run(`\n+  SELECT 1\n-`);"),
            ("a.jsx", "+<a>\n-  {/* b */}\n+  Save\n+</a>"),
            ("a.rs", "-/// a\n+#[test]\n-/* /* a */\n-b() */\n+c()"),
            ("a.py", "-'''a\n-b()\n-'''\n+def f():\n-    r\"\"\"\n-    c\n-    \"\"\"\n+    d()"),
            ("a.py", "+sql = '''\n+a\n-'''\n+f(\n+    'b'\n-)\n+'c'.join(d)\n-'e'  # f\n+r"),
            ("a.rb", "-=begin\n-a\n-=end\n+def a\n-end"),
            ("a.sh", "-#!/bin/sh\n+if a; then\n+  b $#\n-fi"),
            ("a.css", "+#a {\n-/*\n-b: c;\n-*/\n+d: url(http://e);\n-}"),
            ("a.svelte", "-<!--\n-<a>b</a>\n--->\n+<p>It's</p>\n-// c"),
            ("a.sql", "---a\n-/*\n-b\n-*/\n+SELECT 1"),
            ("a.lua", "---[[\n-a()\n-]]\n--- b\n+c()\n-end"),
            ("a.yml", "-# a\n+b: /*\n+c: d#e"),
            ("a.erl", "-%% a\n+b() ->\n+  [ c\n+  | d ]."),
            ("a.clj", "-;; a\n+(b c)"),
            ("a.ml", "-(* a *)\n+| b -> c\n+|> d"),
            ("a.yml", "+- a\n+- { b: c }\n+\"d\": e"),
            ("Dockerfile", "-# a\n+COPY /* b\n+RUN c"),
        ];
        files.into_iter().for_each(|(path, marked)| check(path, 1, marked));
    }

    #[test]
    fn an_excerpt_may_start_inside_a_comment_or_a_docstring() {
        check("a.js", 9, "- * a\n- */\n+b()");
        check("a.py", 9, "-    \"\"\"\n+    a()");
        check("a.py", 9, "+def a():\n-    \"\"\"\n-    b\n-    \"\"\"\n+    c()");
    }
}
