//! Finding the proofs in a line of a verdict, and writing them so that they are found again.

use std::collections::{BTreeSet, HashSet};

use super::Grep;
use crate::citation::Citation;
use crate::citation::scan::{FileLines, MOST_LINES_LISTED, bare, pieces, without_lines};
use crate::git::{CommitId, GrepHit};
use crate::issue::PinnedCommit;
use crate::issue::reference::RepoName;
use crate::markdown::{code_span, one_line, unescaped};
use crate::text::{printable_line, quoted};
use crate::{Diagnostic, ParseError, codes};

const HITS: &str = "hits at ";

/// The hits of a search by file and text, without line numbers or indentation.
pub(in crate::issue) type Recorded = BTreeSet<(String, String)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::issue) enum Proof {
    Citation(Citation),
    /// Something like `configure:3` or `retries:3`, which is a citation only if there is such a file.
    Lookalike(Citation),
    /// A citation such as `a.js:0` or `a.js:20-10`.
    Misnumbered(String),
    Search(Result<Grep, ParseError>, Option<Recorded>, Revision),
    Pull(RepoName, u64),
    /// Any other word, which may name a pinned commit.
    Word(String),
}

/// Where a search runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::issue) enum Revision {
    /// It says `BASE`, which outranks a pinned commit that its line names.
    Baseline,
    OfLine,
}

impl Revision {
    /// From what its command names, or else the label of its hits.
    fn named(word: Option<&String>) -> Self {
        let is_base = word.is_some_and(|word| word.trim_matches(['$', '{', '}']) == "BASE");
        if is_base { Self::Baseline } else { Self::OfLine }
    }

    /// The pinned commit to search, on a line that names `pin`.
    pub(in crate::issue) fn pin(self, pin: Option<&PinnedCommit>) -> Option<&PinnedCommit> {
        pin.filter(|_| self == Self::OfLine)
    }
}

/// The searches whose hits `proofs` record. A mention that names no commit can mean any record.
pub(in crate::issue) fn recorded_searches(proofs: &[Proof]) -> HashSet<(String, Revision)> {
    let recorded = proofs.iter().filter_map(|proof| match proof {
        Proof::Search(Ok(grep), Some(_), at) => {
            Some([(grep.to_string(), *at), (grep.to_string(), Revision::OfLine)])
        }
        _ => None,
    });
    recorded.flatten().collect()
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

/// `pin` is the commit that was searched, if not the baseline.
pub(in crate::issue) fn write_search(
    grep: &Grep,
    hits: &Recorded,
    pin: Option<&CommitId>,
) -> String {
    let hit = |(path, text): &(String, String)| match text.as_str() {
        "" => code_span(path),
        text => format!("{}: {}", code_span(path), code_span(text)),
    };
    let hits = hits.iter().map(hit).collect::<Vec<_>>().join(", ");
    let hits = if hits.is_empty() { "none" } else { &hits };
    let command = pin.map_or_else(|| grep.to_string(), |pin| grep.command(pin.as_str()));
    format!(
        "search {}; {HITS}{}: {hits}",
        code_span(&command),
        pin.map_or("BASE", CommitId::as_str)
    )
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
    let (mut cursor, mut proofs, mut code_label) = (Cursor::new(text), Vec::new(), None);
    while let Some(token) = cursor.next() {
        let label = code_label.take();
        match token {
            Token::Code(code) => match code.strip_prefix("git grep ").map(Grep::parse) {
                Some(Ok((grep, mut revisions))) => {
                    revisions.extend(cursor.before_hits().map(|(commit, _)| commit.to_owned()));
                    let at = Revision::named(revisions.first());
                    proofs.extend(revisions.into_iter().map(Proof::Word));
                    proofs.push(Proof::Search(Ok(grep), cursor.hits(), at));
                }
                Some(Err(error)) => {
                    proofs.push(Proof::Search(Err(error), cursor.hits(), Revision::OfLine))
                }
                None => {
                    code_label = FileLines::in_code(code);
                    add(&mut proofs, code, code_label, || cursor.quotation());
                }
            },
            Token::Word(word) => {
                let word = unescaped(word);
                let (mut pieces, mut label) = (pieces(&word).peekable(), label);
                while let Some((piece, is_target)) = pieces.next() {
                    let place = FileLines::in_prose(piece);
                    if !(is_target && place.is_some_and(|place| place.is_only_a_link(label))) {
                        let is_last = pieces.peek().is_none();
                        add(&mut proofs, piece, place, || is_last.then(|| cursor.quotation())?);
                    }
                    label = place;
                }
            }
        }
    }
    without_repeated_searches(proofs)
}

/// Adds what `word` is: a pull request, the citations of its `place`, or just a word.
fn add(
    proofs: &mut Vec<Proof>,
    word: &str,
    place: Option<FileLines<'_>>,
    quotation: impl FnOnce() -> Option<String>,
) {
    match (RepoName::from_page(word, "pull"), place) {
        (Some((repo, number)), _) => proofs.push(Proof::Pull(repo, number)),
        (None, Some(place)) => proofs.extend(cited(place, quotation)),
        (None, None) => proofs.push(Proof::Word(word.to_owned())),
    }
}

/// A proof for each line or range. `quotation` takes the one that follows the word, if any.
fn cited(place: FileLines<'_>, quotation: impl FnOnce() -> Option<String>) -> Vec<Proof> {
    let quote =
        place.rest.is_empty().then(quotation).flatten().filter(|_| !place.lines.contains(','));
    let kind = if place.names_a_file() { Proof::Citation } else { Proof::Lookalike };
    let mut proofs: Vec<_> = match place.citations() {
        Some(all) => {
            all.into_iter().map(|it| kind(Citation { quote: quote.clone(), ..it })).collect()
        }
        None if place.names_a_file() => {
            vec![Proof::Misnumbered(format!("{}:{}", place.path, place.lines))]
        }
        None => Vec::new(),
    };
    proofs.extend((!place.rest.is_empty()).then(|| Proof::Word(place.rest.to_owned())));
    proofs
}

/// The fault of a citation whose lines no file can have.
pub(in crate::issue) fn misnumbered(place: &str) -> Diagnostic {
    let help = format!(
        "count from 1, start a range at its first line, and list at most {MOST_LINES_LISTED}"
    );
    Diagnostic::new(codes::CITED_LINE_MISSING, format!("{} names no usable lines", quoted(place)))
        .help(help)
}

/// A search that prose mentions needs no hits of its own where the line also records them.
fn without_repeated_searches(mut proofs: Vec<Proof>) -> Vec<Proof> {
    let recorded = recorded_searches(&proofs);
    proofs.retain(|proof| {
        !matches!(proof, Proof::Search(Ok(grep), None, at) if recorded.contains(&(grep.to_string(), *at)))
    });
    proofs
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

    /// Takes `` reads `…` ``, or a text in double quotes with or without `reads`, if one comes next.
    fn quotation(&mut self) -> Option<String> {
        const QUOTES: [char; 3] = ['"', '“', '”'];

        if let Some(quote) = [" reads ", " reads: "].iter().find_map(|lead| self.span_after(lead)) {
            return Some(quote.to_owned());
        }
        let rest = self.rest.strip_prefix(" reads").unwrap_or(self.rest);
        let opened = rest.trim_start_matches([' ', ':', '(']).strip_prefix(QUOTES)?;
        let (quote, rest) =
            opened.split_once(QUOTES).filter(|(quote, _)| !quote.trim().is_empty())?;
        self.rest = rest;
        Some(unescaped(quote).into_owned())
    }

    /// The commit of `; hits at <commit>:`, if that comes next, and what follows.
    fn before_hits(&self) -> Option<(&'a str, &'a str)> {
        let at = self.rest.trim_start_matches([' ', ';', ',']).strip_prefix(HITS)?;
        let (commit, rest) = at.split_at(at.find(|c: char| !c.is_alphanumeric())?);
        Some((commit, rest.strip_prefix(':')?))
    }

    /// Takes the recorded hits, if they come next.
    fn hits(&mut self) -> Option<Recorded> {
        self.rest = self.before_hits()?.1.trim_start();
        if bare(self.rest.split(' ').next().unwrap_or_default()).eq_ignore_ascii_case("none") {
            return Some(Recorded::new());
        }
        let mut hits = Recorded::new();
        let mut next = self.span_after("");
        while let Some(first) = next {
            hits.insert(match self.span_after(": ") {
                Some(text) => recorded(without_lines(first), text),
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

/// Reads `path: text`, as an agent writes it.
fn loose_hit(hit: &str) -> Option<(String, String)> {
    let (path, text) = hit.trim().split_once(": ").filter(|(path, _)| !path.contains(' '))?;
    Some(recorded(without_lines(path), text.trim().trim_matches('`')))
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

    fn described(text: &str) -> String {
        let describe = |proof: &Proof| match proof {
            Proof::Citation(citation) => write_citation(citation),
            Proof::Lookalike(citation) => format!("{citation}?"),
            Proof::Misnumbered(place) => format!("{place}!"),
            other => panic!("{other:?}"),
        };
        found(text).iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn citations_are_found_as_agents_write_them() {
        let text = r#"see (src/a.rs:3), `b c.rs:4-5`, [app/(x)/d.ts#L6](u), f(e.rs:7:2); \_\_g.py:8,9.
            h.rs:1 "say so" at 10:30 on example.com:443, not a/b#12 or http://x.y/z:1"#;
        let expected = "`src/a.rs:3` b c.rs:4-5? `app/(x)/d.ts:6` `e.rs:7` `__g.py:8` `__g.py:9` \
                        `h.rs:1` reads `say so` 10:30? example.com:443?";
        assert_eq!(described(text), expected);
    }

    #[test]
    fn no_punctuation_hides_a_citation() {
        let cases = [
            ("a/b.js:9—the loop", "`a/b.js:9`"),
            ("loop—b.js:9;c.js:2", "`b.js:9` `c.js:2`"),
            ("[the loop](a/b.js#L4)", "`a/b.js:4`"),
            ("[`loop`](b.js#L4-L6).", "`b.js:4-6`"),
            ("[b.js:4](/srv/b.js#L4)", "`b.js:4`"),
            ("[b.js:4](ab.js#L4)", "`b.js:4` `ab.js:4`"),
            (
                "b.js:9's, (c.js:1)'s b.js:2? ‘b.js:3’ a/b.js:4ff",
                "`b.js:9` `c.js:1` `b.js:2` `b.js:3` `a/b.js:4`",
            ),
            ("`a/b.js:9: x()` `a.b:1 + 2`", "`a/b.js:9`"),
            ("b.js:20-10 b.js:0 b.js:1,0 retries:0 a.b:-1", "b.js:20-10! b.js:0! b.js:1,0!"),
            (r#"`b.js:4` reads "x" b.js:5 reads: `y`"#, "`b.js:4` reads `x` `b.js:5` reads `y`"),
            ("ghcr.io/node:20-slim http://a.b:80/c.js {a.b:1}", "ghcr.io/node:20?"),
        ];
        for (text, expected) in cases {
            assert_eq!(described(text), expected, "{text}");
        }
    }

    #[test]
    fn links_output_and_fields_are_not_held_to_the_repository() {
        let cases = [
            ("[`a/b.js:4`](/srv/shop/a/b.js#L4)", "`a/b.js:4`"),
            ("[`a/b.js:4`](shop/a/b.js#L4)", "`a/b.js:4`"),
            ("[a/b.js:3-4](/srv/a/b.js:3) [x](../blob/main/b.js#L4)", "`a/b.js:3-4`"),
            ("[`a/b.js:4`](a/c.js#L4)", "`a/b.js:4` `a/c.js:4`"),
            ("`b.js:4` a/b.js:4 /srv/b.js:4", "`b.js:4` `a/b.js:4` `/srv/b.js:4`"),
            ("`at total (dist/app.js:120:5)`", ""),
            ("`opts.timeout:0` opts.retries:0", ""),
            ("`opts.timeout:30` arr[a.start:10]", "opts.timeout:30? a.start:10?"),
            ("a/b.odd:1 b.odd:1", "`a/b.odd:1` b.odd:1?"),
        ];
        for (text, expected) in cases {
            assert_eq!(described(text), expected, "{text}");
        }
    }

    #[test]
    fn hits_are_read_without_code_spans() {
        let text = "search `git grep -nE 'a|b' \"$BASE\" src`; hits at BASE: a.js:3: x; y;; b/c: z";
        let [Proof::Search(Ok(grep), Some(hits), _)] = &found(text)[..] else { panic!() };
        assert_eq!(
            write_search(grep, hits, None),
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

            let line =
                format!("{}; {}", write_search(&grep, &hits, None), write_citation(&citation));
            assert_eq!(
                found(&line),
                [
                    Proof::Search(Ok(grep), Some(hits), Revision::Baseline),
                    Proof::Citation(citation)
                ]
            );
        }
    }
}
