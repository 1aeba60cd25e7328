//! Finding the proofs in a line of a verdict, and writing them so that they are found again.

use std::collections::BTreeSet;

use super::Grep;
use crate::ParseError;
use crate::citation::Citation;
use crate::issue::GrepHit;
use crate::issue::reference::RepoName;
use crate::markdown::{code_span, one_line, unescaped};
use crate::text::printable_line;

const HITS: &str = "hits at BASE:";
/// `example.com:443` looks like a citation, and is none.
const DOMAINS: &[&str] = &["com", "dev", "io", "local", "net", "org"];
/// Names with no extension that can only mean a file.
const FILE_NAMES: &[&str] = &[
    "CODEOWNERS",
    "Containerfile",
    "Dockerfile",
    "Gemfile",
    "Jenkinsfile",
    "Justfile",
    "LICENSE",
    "Makefile",
    "Procfile",
    "README",
    "Rakefile",
    "Vagrantfile",
];

/// The hits of a search by file and text, without line numbers or indentation.
pub(in crate::issue) type Recorded = BTreeSet<(String, String)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::issue) enum Proof {
    Citation(Citation),
    /// Something like `configure:3` or `retries:3`, which is a citation only if there is such a file.
    Lookalike(Citation),
    Search(Result<Grep, ParseError>, Option<Recorded>),
    Pull(RepoName, u64),
    /// Any other word, which may name a pinned commit.
    Word(String),
}

pub(in crate::issue) fn record(hits: &[GrepHit]) -> Recorded {
    hits.iter().map(|hit| recorded(&hit.path, &hit.text)).collect()
}

fn recorded(path: &str, text: &str) -> (String, String) {
    (printable_line(path).into_owned(), printable_line(&one_line(text)).into_owned())
}

pub(in crate::issue) fn write_citation(citation: &Citation) -> String {
    let place = code_span(&citation.to_string());
    match &citation.quote {
        Some(quote) => format!("{place} reads {}", code_span(&one_line(quote))),
        None => place,
    }
}

pub(in crate::issue) fn write_search(grep: &Grep, hits: &Recorded) -> String {
    let hit = |(path, text): &(String, String)| match text.as_str() {
        "" => code_span(path),
        text => format!("{}: {}", code_span(path), code_span(text)),
    };
    let hits = hits.iter().map(hit).collect::<Vec<_>>().join(", ");
    let hits = if hits.is_empty() { "none" } else { &hits };
    format!("search {}; {HITS} {hits}", code_span(&grep.to_string()))
}

/// The statement and the evidence of `<statement> — <evidence>`. With no dash, all is evidence.
pub(in crate::issue) fn split_statement(text: &str) -> (&str, &str) {
    let at_dash = |dashes: &[&str]| {
        let mut cursor = Cursor::new(text);
        while let Some(token) = cursor.next() {
            if matches!(token, Token::Word(word) if dashes.contains(&word)) {
                let before =
                    text[..text.len() - cursor.rest.len()].trim_end_matches(['—', '–', '-']);
                return Some((before.trim(), cursor.rest.trim()));
            }
        }
        None
    };
    at_dash(&["—"]).or_else(|| at_dash(&["–", "-", "--"])).unwrap_or((text, text))
}

/// The proofs in `text`, in order.
pub(in crate::issue) fn proofs(text: &str) -> Vec<Proof> {
    let (mut cursor, mut proofs) = (Cursor::new(text), Vec::new());
    while let Some(token) = cursor.next() {
        let word = match token {
            Token::Code(code) => code.to_owned(),
            Token::Word(word) => bare(&unescaped(word)).to_owned(),
        };
        if let Some(arguments) = word.strip_prefix("git grep ") {
            proofs.push(Proof::Search(Grep::parse(arguments), cursor.hits()));
        } else if let Some((repo, number)) = RepoName::from_page(&word, "pull") {
            proofs.push(Proof::Pull(repo, number));
        } else if let Some((path, lines)) = place(&word) {
            let (kind, quote) = (kind_of(path), cursor.quotation());
            let quote = quote.filter(|_| !lines.contains(','));
            proofs.extend(
                lines
                    .split(',')
                    .map(|lines| {
                        let path = path.trim_start_matches("./").to_owned();
                        match lines.parse() {
                            Ok(lines) => {
                                kind(Citation { path, lines: Some(lines), quote: quote.clone() })
                            }
                            Err(_) => Proof::Word(lines.to_owned()),
                        }
                    })
                    .take(MOST_LINES_LISTED),
            );
        } else {
            proofs.push(Proof::Word(word));
        }
    }
    proofs
}

/// Each line of `path:1,5,9` copies the path, so the list is bounded.
const MOST_LINES_LISTED: usize = 32;

/// `word` without the punctuation of its sentence.
fn bare(word: &str) -> &str {
    let word = match word.split_once("](") {
        Some((_, url)) if url.contains("/pull/") => url,
        Some((label, _)) => label,
        None => word,
    };
    let word = word.trim_end_matches([')', ']', '>', ',', ';', ':', '.', '*', '"']);
    let is_unclosed = |open, close| word.matches(open).count() > word.matches(close).count();
    let opened =
        [('(', ')'), ('[', ']')].into_iter().find(|(open, close)| is_unclosed(*open, *close));
    let word = opened.and_then(|(open, _)| word.split_once(open)).map_or(word, |(_, rest)| rest);
    word.trim_start_matches(['<', '*', '"'])
}

/// The two parts of `path:12`, `path:12-20`, `path:12,20`, `path#L12` or `path:12:5`.
fn place(word: &str) -> Option<(&str, &str)> {
    let is_lines = |text: &str| {
        text.ends_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || "L-–,".contains(c))
    };
    let split = |word| str::rsplit_once(word, ':').filter(|(_, lines)| is_lines(lines));
    let anchor = || word.rsplit_once("#L").filter(|(_, lines)| is_lines(lines));
    let (path, lines) = split(word).map(|last| split(last.0).unwrap_or(last)).or_else(anchor)?;
    (!path.is_empty() && !path.contains("://")).then_some((path, lines))
}

fn kind_of(path: &str) -> fn(Citation) -> Proof {
    let has_extension = path.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|c: char| c.is_ascii_alphabetic()) && !DOMAINS.contains(&extension)
    });
    let is_path =
        (has_extension || path.contains('/') || FILE_NAMES.contains(&path)) && !path.contains(' ');
    if is_path { Proof::Citation } else { Proof::Lookalike }
}

enum Token<'a> {
    /// The content of a code span.
    Code(&'a str),
    Word(&'a str),
}

struct Cursor<'a> {
    rest: &'a str,
    /// After one span that never closes no other is looked for, which keeps the scan linear.
    has_spans: bool,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, has_spans: true }
    }

    fn next(&mut self) -> Option<Token<'a>> {
        self.rest = self.rest.trim_start();
        if let Some(code) = self.span_after("") {
            return Some(Token::Code(code));
        }
        let mut is_escaped = false;
        let ends_word = |c: char| {
            let ends = c.is_whitespace() || (c == '`' && self.has_spans && !is_escaped);
            is_escaped = c == '\\' && !is_escaped;
            ends
        };
        let (word, rest) = self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        self.rest = rest;
        (!word.is_empty()).then_some(Token::Word(word))
    }

    /// Takes `lead` and a code span, if both come next.
    fn span_after(&mut self, lead: &str) -> Option<&'a str> {
        let marks = |text: &str| text.len() - text.trim_start_matches('`').len();
        let text = self.rest.strip_prefix(lead).filter(|text| self.has_spans && marks(text) > 0)?;
        let (opening, mut at) = (marks(text), marks(text));
        while let Some(found) = text[at..].find('`') {
            let (end, closing) = (at + found, marks(&text[at + found..]));
            at = end + closing;
            if closing == opening {
                self.rest = &text[at..];
                let code = &text[opening..end];
                return Some(
                    code.strip_prefix(' ').and_then(|code| code.strip_suffix(' ')).unwrap_or(code),
                );
            }
        }
        self.has_spans = false;
        None
    }

    /// Takes `` reads `…` `` or a text in double quotes, if one comes next.
    fn quotation(&mut self) -> Option<String> {
        const QUOTES: [char; 3] = ['"', '“', '”'];

        if let Some(quote) = self.span_after(" reads ") {
            return Some(quote.to_owned());
        }
        let opened = self.rest.trim_start_matches([' ', ':', '(']).strip_prefix(QUOTES)?;
        let (quote, rest) =
            opened.split_once(QUOTES).filter(|(quote, _)| !quote.trim().is_empty())?;
        self.rest = rest;
        Some(unescaped(quote).into_owned())
    }

    /// Takes the recorded hits, if they come next.
    fn hits(&mut self) -> Option<Recorded> {
        self.rest = self.rest.trim_start_matches([' ', ';', ',']).strip_prefix(HITS)?.trim_start();
        if bare(self.rest.split(' ').next().unwrap_or_default()).eq_ignore_ascii_case("none") {
            return Some(Recorded::new());
        }
        let mut hits = Recorded::new();
        let mut next = self.span_after("");
        while let Some(first) = next {
            hits.insert(match self.span_after(": ") {
                Some(text) => recorded(without_line(first), text),
                None => loose_hit(first).unwrap_or_else(|| recorded(first, "")),
            });
            next = self.span_after(", ");
        }
        if hits.is_empty() {
            let end = self.rest.find("; search `").unwrap_or(self.rest.len());
            hits = loose_hits(&self.rest[..end]);
            self.rest = &self.rest[end..];
        }
        Some(hits)
    }
}

fn without_line(path: &str) -> &str {
    place(path).map_or(path, |(path, _)| path)
}

/// Reads `path: text`, as an agent writes it.
fn loose_hit(hit: &str) -> Option<(String, String)> {
    let (path, text) = hit.trim().split_once(": ").filter(|(path, _)| !path.contains(' '))?;
    Some(recorded(without_line(path), text.trim().trim_matches('`')))
}

/// Reads `path: text; path: text`, where a text may have semicolons of its own.
fn loose_hits(list: &str) -> Recorded {
    let starts_hit = |rest: &str| {
        let first = rest.split(' ').next().unwrap_or_default();
        first.ends_with(':') && first.contains(['.', '/'])
    };
    let breaks = list.match_indices("; ").filter(|(at, _)| starts_hit(&list[at + 2..]));
    let mut start = 0;
    let ends = breaks.map(|(at, _)| at).chain([list.len()]);
    ends.filter_map(|end| loose_hit(&list[std::mem::replace(&mut start, end + 2)..end])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::issue::GrepSyntax;

    fn found(text: &str) -> Vec<Proof> {
        proofs(text).into_iter().filter(|proof| !matches!(proof, Proof::Word(_))).collect()
    }

    #[test]
    fn citations_are_found_as_agents_write_them() {
        let text = r#"see (src/a.rs:3), `b c.rs:4-5`, [app/(x)/d.ts#L6](u), f(e.rs:7:2); \_\_g.py:8,9.
            h.rs:1 "say so" at 10:30 on example.com:443, not a/b#12 or http://x.y/z:1"#;
        let describe = |proof: &Proof| match proof {
            Proof::Citation(citation) => write_citation(citation),
            Proof::Lookalike(citation) => format!("{citation}?"),
            other => panic!("{other:?}"),
        };
        let found: Vec<_> = found(text).iter().map(describe).collect();
        let expected = "`src/a.rs:3` b c.rs:4-5? `app/(x)/d.ts:6` `e.rs:7` `__g.py:8` `__g.py:9` \
                        `h.rs:1` reads `say so` 10:30? example.com:443?";
        assert_eq!(found.join(" "), expected);
    }

    #[test]
    fn hits_are_read_without_code_spans() {
        let text = "search `git grep -nE 'a|b' \"$BASE\" src`; hits at BASE: a.js:3: x; y;; b/c: z";
        let [Proof::Search(Ok(grep), Some(hits))] = &found(text)[..] else { panic!() };
        assert_eq!(
            write_search(grep, hits),
            "search `git grep -E 'a|b' \"$BASE\" -- src`; hits at BASE: `a.js`: `x; y;`, `b/c`: `z`"
        );
    }

    #[test]
    fn any_search_and_any_quotation_read_back() {
        let pieces =
            ["`", "'", "\"", "\\", " ", "-", "a", "é", "; ", ", ", "$x", "#", "b.rs:1", " — "];
        let mut random = fastrand::Rng::with_seed(7);
        let mut text =
            || (0..4).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>() + "x";
        for _ in 0..2000 {
            let (patterns, paths) = (vec![text()], vec![text(), text()]);
            let grep = Grep { patterns, paths, syntax: GrepSyntax::Fixed, ..Grep::default() };
            let hits = Recorded::from([recorded("a b", &text()), recorded("c.bin", "")]);
            let quote = Some(one_line(&text()));
            let citation = Citation { quote, ..Citation::from_text("a.rs:1-2") };

            let line = format!("{}; {}", write_search(&grep, &hits), write_citation(&citation));
            assert_eq!(
                found(&line),
                [Proof::Search(Ok(grep), Some(hits)), Proof::Citation(citation)]
            );
        }
    }
}
