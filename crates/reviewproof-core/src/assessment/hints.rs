//! What to search for, given a hint that was written for a person.

use crate::markdown::{self, Span};

/// Words that say how to look, not what for.
const FILLER: &str = "all also and any are before between but can check code confirm does each ensure \
    every file files for from has have how into its look make must not only should such sure than that \
    the their them then there these this under use used uses using verify via was what when where \
    whether which with within without";

/// Endings that are cut from a word, so that `limiting` finds `limiter`.
const ENDINGS: [&str; 6] = ["ations", "ation", "ing", "ed", "es", "s"];
const SHORTEST_WORD: usize = 3;
const SHORTEST_STEM: usize = 4;

/// One search. All of it is in lower case.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Query {
    /// Code and paths, any one of which is a match.
    pub(super) phrases: Vec<String>,
    /// The stems of the other words, which count only together.
    pub(super) words: Vec<String>,
}

impl Query {
    pub(super) fn literal(text: &str) -> Self {
        Self { phrases: vec![text.to_lowercase()], words: Vec::new() }
    }

    pub(super) fn of_hint(hint: &str) -> Self {
        let (mut phrases, mut words) = (Vec::new(), Vec::new());
        for span in markdown::spans(hint) {
            match span {
                Span::Code(code) => phrases.push(phrase(code)),
                Span::Text(text) => {
                    for token in markdown::unescaped(text).split_whitespace() {
                        let token = token.trim_end_matches(['.', ',', ';', ':', '!', '?', '\\']);
                        let token = token.trim_matches(['(', ')', '"', '\'', '`']);
                        if is_code(token) {
                            phrases.push(phrase(token));
                        }
                        if !token.contains(['.', '_', '*']) {
                            words.extend(
                                token.split(|c: char| !c.is_alphanumeric()).filter_map(stem),
                            );
                        }
                    }
                }
            }
        }
        for terms in [&mut phrases, &mut words] {
            terms.retain(|term| !term.is_empty());
            terms.sort_unstable();
            terms.dedup();
        }
        Self { phrases, words }
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = &str> {
        self.phrases.iter().chain(&self.words).map(String::as_str)
    }

    /// Whether a phrase is the file `path`, a folder above it, or a pattern with `*` for it.
    pub(super) fn names(&self, path: &str) -> bool {
        let path = format!("/{path}/");
        self.phrases.iter().any(|phrase| {
            let pattern = format!("/{}/", phrase.trim_matches('/')).replace("/**/", "/*");
            let mut pieces = pattern.split('*');
            phrase.contains(char::is_alphanumeric)
                && pieces.try_fold(&*path, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
        })
    }
}

/// A path, a file name or an identifier that was written without backticks.
fn is_code(token: &str) -> bool {
    token.len() > "e.g.".len() && token.trim_matches(['*', '_']).contains(['/', '.', '_'])
}

/// Without what would keep it from matching: `./`, a line number, or the `()` of a function.
fn phrase(code: &str) -> String {
    let path = crate::citation::Citation::from_text(code).path;
    path.strip_suffix("()").unwrap_or(&path).to_lowercase()
}

fn stem(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    if word.len() < SHORTEST_WORD || FILLER.split(' ').any(|filler| filler == word) {
        return None;
    }
    let stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    Some({ stems }.find(|stem| stem.len() >= SHORTEST_STEM).unwrap_or(&word).to_owned())
}

#[cfg(test)]
mod tests {
    use super::Query;

    #[test]
    fn a_hint_gives_phrases_and_stems() {
        let query =
            Query::of_hint("Check `Guard::new()` and ./src/a.rs:12 for rate-limiting, e.g. 限流");
        assert_eq!(query.phrases, ["guard::new", "src/a.rs"]);
        assert_eq!(query.words, ["limit", "rate", "限流"]);
    }

    #[test]
    fn a_phrase_names_files_by_whole_segments() {
        let names = |hint| Query::of_hint(hint).names("app/src/cards/generate.rs");
        for hint in ["`generate.rs`", "src/cards/", "`src/**/*.rs`", "`cards/gen*`"] {
            assert!(names(hint), "{hint}");
        }
        for hint in ["`rate.rs`", "`src/card`", "`*.js`", "`*`", "cards"] {
            assert!(!names(hint), "{hint}");
        }
    }
}
