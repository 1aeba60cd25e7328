//! The lines that a suggestion replaces, and whether its code can stand in their place.

use super::copied::{self, Neighbours};
use super::reindent::{self, filled_lines, indent};
use crate::citation::Lines;
use crate::code::{self, Flaw, Spot};
use crate::findings::locate::file::File;

keywords! {
    /// Why a suggestion is not offered, though the lines that it replaces are known.
    pub enum SuggestionFault {
        /// It would leave a bracket or a tag unmatched.
        Bracket = "bracket",
        /// It would leave a string open.
        String = "string",
        /// It would leave a comment open, or put code in one.
        Comment = "comment",
        /// Its blocks or its indentation do not fit the code around it.
        Block = "block",
        /// It would leave a block with no body.
        EmptyBlock = "empty-block",
        /// It would cut a statement short, or run it into the next.
        Statement = "statement",
        /// It has a comment or an ellipsis in place of code.
        Elision = "elision",
        /// It repeats a line beside those that it replaces.
        Repeat = "repeat",
        /// It has line numbers or a diff's marks.
        Gutter = "gutter",
        /// Its edits are far apart, so it is shown as a diff.
        FarApart = "far-apart",
    }
}

impl SuggestionFault {
    /// The end of a sentence for the reader of its comment.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Bracket => "it would leave a bracket unmatched",
            Self::String => "it would leave a string open",
            Self::Comment => "it would leave a comment open, or put code in one",
            Self::Block => "its blocks or its indentation do not fit the code around it",
            Self::EmptyBlock => "it would leave a block with no body",
            Self::Statement => "it would cut a statement short, or run it into the next",
            Self::Elision => "it has a comment or an ellipsis in place of code",
            Self::Repeat => "it repeats a line beside those that it replaces",
            Self::Gutter => "it has line numbers or a diff's marks",
            Self::FarApart => "it edits lines that are far apart",
        }
    }
}

impl From<Flaw> for SuggestionFault {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Bracket => Self::Bracket,
            Flaw::String => Self::String,
            Flaw::Comment => Self::Comment,
            Flaw::Block => Self::Block,
            Flaw::EmptyBlock => Self::EmptyBlock,
            Flaw::Statement => Self::Statement,
        }
    }
}

/// Code that leaves its file as sound as it was. Only this file can make it.
pub(super) struct Sound {
    lines: Lines,
    code: String,
    is_mended: bool,
}

impl Sound {
    pub(super) fn lines(&self) -> Lines {
        self.lines
    }

    pub(super) fn code(&self) -> &str {
        &self.code
    }

    /// Whether more than its indentation was put right.
    pub(super) fn is_mended(&self) -> bool {
        self.is_mended
    }
}

pub(super) type Vetted = Result<Sound, SuggestionFault>;

/// How its writer gave the code.
#[derive(Clone, Copy)]
pub(super) enum Written<'a> {
    /// In a `suggestion` block, which is applied as it stands.
    Block,
    /// For this quotation, which shows how the writer copies indentation.
    For(&'a str),
}

pub(super) struct Replaced<'a> {
    lines: Lines,
    old: &'a str,
    neighbours: Neighbours<'a>,
    /// Unless the lexer cannot read the file.
    spot: Option<Spot<'a>>,
}

impl<'a> Replaced<'a> {
    pub(super) fn new(file: &'a File<'_>, lines: Lines) -> Self {
        let spot = file.source().and_then(|it| it.spot(file.text.text(), file.text.span(lines)));
        Self {
            lines,
            old: file.text.slice(lines),
            neighbours: Neighbours::of(&file.text, lines),
            spot,
        }
    }

    /// A program means every byte of its `code`, and may empty a block where the language allows that.
    pub(super) fn by_tool(&self, code: String, is_mended: bool) -> Vetted {
        let flaw = self.spot.as_ref().and_then(|spot| {
            spot.flaw(&code).filter(|flaw| *flaw != Flaw::EmptyBlock || spot.is_indented())
        });
        flaw.map_or(Ok(Sound { lines: self.lines, code, is_mended }), |flaw| Err(flaw.into()))
    }

    /// Whole lines from a person or a model, mended where that has one meaning.
    pub(super) fn by_writer(&self, code: &str, written: Written<'_>) -> Vetted {
        let bare = copied::without_gutter(code, self.old, self.lines)?;
        let mut fault = None;
        for reading in self.neighbours.readings(&bare, self.old)? {
            for placed in self.indented(reading, written) {
                // What is put right until it changes nothing was meant otherwise.
                if placed.lines().eq(self.old.lines()) && bare.trim_end() != self.old.trim_end() {
                    continue;
                }
                let is_shifted = filled_lines(&placed).next() != filled_lines(reading).next();
                let vetted = match is_shifted && self.neighbours.are_echoed(&placed, self.old) {
                    true => Err(SuggestionFault::Repeat),
                    false => self.as_it_is(placed),
                };
                match vetted {
                    Ok(sound) => return Ok(Sound { is_mended: reading != code, ..sound }),
                    Err(found) => fault = fault.or(Some(found)),
                }
            }
        }
        Err(fault.unwrap_or(SuggestionFault::Block))
    }

    /// `code` in place of what stands between `before` and `after` on the one line, unless it is more than that part.
    pub(super) fn by_part(&self, [before, code, after]: [&str; 3]) -> Option<Vetted> {
        let repeats = |beside: &str| !beside.trim().is_empty() && code.contains(beside.trim());
        let assigns_twice = before.contains(" = ")
            && code.matches(" = ").count() > self.old[before.len()..].matches(" = ").count();
        if repeats(before) || repeats(after) || assigns_twice {
            return None;
        }
        let has_comment = |code: &str| code::has_comment(code, self.spot.as_ref());
        let old_start = &self.old[..self.old.len() - after.len()];
        if !after.trim().is_empty()
            && has_comment(&[before, code].concat())
            && !has_comment(old_start)
        {
            return Some(Err(SuggestionFault::Comment));
        }
        Some(self.as_it_is([before, code, after].concat()))
    }

    fn as_it_is(&self, code: String) -> Vetted {
        if code::elides(self.old, &code, self.spot.as_ref()) {
            return Err(SuggestionFault::Elision);
        }
        let flaw = match &self.spot {
            Some(spot) => spot.flaw(&code),
            None => (depth(&code) != depth(self.old)).then_some(Flaw::Bracket),
        };
        flaw.map_or(
            Ok(Sound { lines: self.lines, code, is_mended: false }),
            |flaw| Err(flaw.into()),
        )
    }

    /// The ways in which `code` may be meant to be indented, the likeliest first.
    fn indented(&self, code: &str, written: Written<'_>) -> Vec<String> {
        let first_indent = |code| filled_lines(code).next().map(indent);
        let (given, wanted) = (first_indent(code), first_indent(self.old));
        let as_written = String::from_iter(code.lines().flat_map(|line| [line, "\n"]));
        if given.is_none() || given == wanted || wanted.is_none() {
            return vec![as_written];
        }
        let (quoted, copies_indentation) = match written {
            Written::Block if self.spot.is_none() => return Vec::new(),
            Written::Block => ("", true),
            Written::For(quoted) => (quoted, first_indent(quoted) == wanted),
        };
        let fitted = reindent::fitted(code, quoted, self.old, self.spot.is_some());
        let fitted = fitted.and_then(|fitted| self.with_own_strings(fitted, code, quoted));
        // Writers often leave the first indentation out, and seldom make one up.
        let is_meant = (copies_indentation && given != Some(""))
            || fitted.as_ref().is_some_and(|it| it.lines().eq(self.old.lines()));
        let as_written = (is_meant && self.spot.is_some()).then_some(as_written);
        as_written.into_iter().chain(fitted).collect()
    }

    /// `code` as it was `fitted`, but for the lines inside its strings. Those move only if the writer moved the old
    /// ones in what is `quoted`; with none to go by, there is no telling.
    fn with_own_strings(&self, fitted: String, code: &str, quoted: &str) -> Option<String> {
        let (Some(spot), code) = (&self.spot, code.trim_matches(['\r', '\n'])) else {
            return Some(fitted);
        };
        let lines = Vec::from_iter(code.lines().zip(fitted.lines()).zip(spot.lines_in_text(code)));
        if !lines.iter().any(|((written, fitted), is_in_text)| *is_in_text && written != fitted) {
            return Some(fitted);
        }
        let old = self.old.lines().zip(spot.lines_in_text(self.old));
        let (in_text, _) =
            old.into_iter().find(|(line, is_in_text)| *is_in_text && !line.trim().is_empty())?;
        let are_moved = quoted.lines().all(|line| line != in_text);
        let line = |((written, fitted), is_in_text)| {
            [if is_in_text && !are_moved { written } else { fitted }, "\n"]
        };
        (!quoted.is_empty()).then(|| lines.into_iter().flat_map(line).collect())
    }
}

/// How many more brackets `code` opens than it closes. Code for other lines seldom has the same.
fn depth(code: &str) -> isize {
    code.matches(['(', '[', '{']).count() as isize - code.matches([')', ']', '}']).count() as isize
}

#[cfg(test)]
mod tests {
    use crate::findings::tests::expect;

    const SCRIPT: &str = "+function ship(box) {\n+  // Weigh it.\n+  if (box.heavy) {\n+    log(box)\n+    bill(box)\n+  }\n+  if (box.late)\n+    warn(box)\n+  return box\n+}\n";
    const PYTHON: &str = "+def pay(order):\n+    if order.due:\n+        charge(order)\n+    log(order)\n+    return order\n";

    #[test]
    fn what_would_break_the_file_is_plain_code_with_its_reason() {
        expect(
            &[("a.js", SCRIPT), ("a.py", PYTHON)],
            r#"
            {quote: log(box), replacement: 'log(box, ":-) {")'}          valid located 4 applies "    log(box, \":-) {\")\n"
            {quote: log(box), replacement: 'log(box]'}                   valid located 4 suggestion-disabled bracket
            {quote: log(box), replacement: 'log(box) /* twice'}          valid located 4 suggestion-disabled comment
            {quote: log(box), replacement: 'log(`a)'}                    valid located 4 suggestion-disabled string
            {quote: log(box), replacement: 'ok = log(box) &&'}           valid located 4 suggestion-disabled statement
            {quote: "log(box)\nbill(box)", replacement: ''}              valid located 4-5 suggestion-disabled empty-block
            {quote: warn(box), replacement: ''}                          valid located 8 suggestion-disabled statement
            {quote: "log(box)\nbill(box)", replacement: "tell(box)\n// ... rest unchanged"}   valid located 4-5 suggestion-disabled elision
            {path: a.py, quote: log(order), replacement: 'if order:'}    valid located 4 suggestion-disabled empty-block
            {path: a.py, quote: 'if order.due:', replacement: 'due()'}   valid located 2 suggestion-disabled block
        "#,
        );
    }

    #[test]
    fn a_deletion_and_a_change_of_indentation_are_offered_where_they_are_sound() {
        expect(
            &[("a.js", SCRIPT), ("a.py", PYTHON), ("a.yml", "+a:\n+  b: 1\n")],
            r#"
            {quote: log(box), replacement: ''}                                        valid located 4 applies ""
            {existing_code: log(box), improved_code: ''}                              valid located 4 applies ""
            {quote: log(box), suggestion_code: ''}                                    valid located 4
            {quote: box.heavy, replacement: ''}                                       valid located 3
            {path: a.py, quote: '    log(order)', replacement: '        log(order)'}  valid located 4 applies "        log(order)\n"
            {path: a.py, quote: '    log(order)', replacement: '  tell(order)'}       valid located 4 applies "    tell(order)\n"
            {path: a.py, quote: '    return order', replacement: 'return None'}       valid located 5 applies "    return None\n"
            {path: a.py, quote: log(order), body: "```suggestion\n        log(order)\n```"}   valid located 4 applies
            {path: a.yml, quote: 'b: 1', body: "```suggestion\n    b: 1\n```"}        valid located 2 suggestion-disabled block
        "#,
        );
    }

    #[test]
    fn nothing_is_put_right_against_its_writer_s_meaning() {
        let shell = "+f() {\n+  cat <<END\n+hi\n+END\n+  rm $d/x && ok\n+}\n";
        expect(
            &[
                ("a.js", SCRIPT),
                ("a.py", PYTHON),
                ("a.sh", shell),
                ("a.yml", "+a:\n+    b: 1\n"),
                ("b.js", "+const a = get(b);\n"),
            ],
            r#"
            {path: a.sh, quote: "cat <<END\nhi\nEND", replacement: "cat <<END\nho\nEND"}   valid located 2-4 applies "  cat <<END\nho\nEND\n"
            {quote: log(box), replacement: "log(`a\nb`)"}                              valid located 4 suggestion-disabled block
            {path: a.sh, quote: $d/x, replacement: '"$d/x" # quoted'}                     valid located 5 suggestion-disabled comment
            {path: b.js, quote: get(b), replacement: 'let a = await get(b)'}              valid located 1 suggestion-disabled
            {path: a.yml, quote: '    b: 1', replacement: '  b: 1'}                       valid located 2 suggestion-disabled block
            {path: a.py, quote: return order, replacement: "return\n\ndef h():\n    pass"}   valid located 5 suggestion-disabled block
            {quote: '    bill(box)', replacement: "    log(box)\n    bill(box)"}          valid located 5 applies "    log(box)\n    bill(box)\n"
            {quote: bill(box), replacement: "bill(box)\n    tell(box)"}                   valid located 5 applies "    bill(box)\n    tell(box)\n"
        "#,
        );
    }

    #[test]
    fn what_was_copied_along_is_taken_off() {
        expect(
            &[("a.js", SCRIPT)],
            r#"
            {quote: '  if (box.heavy) {', replacement: "  // Weigh it.\n  if (box.big) {"}   valid located 3 suggestion-mended applies "  if (box.big) {\n"
            {quote: '    bill(box)', replacement: "    bill(box, 2)\n  }"}                   valid located 5 suggestion-mended applies "    bill(box, 2)\n"
            {quote: '    bill(box)', replacement: "  }\n  if (box.big) {\n    bill(box)"}    valid located 5 applies "  }\n  if (box.big) {\n    bill(box)\n"
            {quote: log(box), replacement: "if (box.heavy) {\n  tell(box)\n}"}               valid located 4 suggestion-disabled repeat
            {quote: '+4|     log(box)', replacement: '+4|     tell(box)'}                    valid located 4 suggestion-mended applies "    tell(box)\n"
            {quote: log(box), body: "```suggestion\n+4|     tell(box)\n```"}                 valid located 4 suggestion-mended applies
            {quote: log(box), replacement: "+4|     tell(box)\n    more()"}                  valid located 4 suggestion-disabled gutter
            {quote: log(box), replacement: "-    log(box)\n+    tell(box)"}                  valid located 4 suggestion-disabled gutter
        "#,
        );
    }
}
