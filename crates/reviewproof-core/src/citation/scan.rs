//! Finding `path:line` in text, however it is punctuated.

use super::Citation;

/// With any other ending, a name could as well be a host or a field: `example.com:443`, `opts.timeout:0`.
const EXTENSIONS: &str = "bash c cc cfg cjs clj cmake conf cpp cs css csv cxx dart erl ex exs go \
    gradle graphql h hpp hs htm html ini java js json jsx kt kts lua md mdx mjs ml mts php pl proto \
    ps1 py pyi rb rs rst sass scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig";
/// Names with no extension that can only mean a file.
const FILE_NAMES: &str = "CODEOWNERS Containerfile Dockerfile Gemfile Jenkinsfile Justfile LICENSE \
    Makefile Procfile README Rakefile Vagrantfile";
/// Each line of `path:1,5,9` copies the path, so the list is bounded.
pub(crate) const MOST_LINES_LISTED: usize = 32;

/// Whether `path` ends in a name that can only be that of a file.
pub(crate) fn has_file_name(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    match name.rsplit_once('.') {
        Some((_, extension)) => EXTENSIONS.split(' ').any(|known| known == extension),
        None => FILE_NAMES.split(' ').any(|known| known == name),
    }
}

/// `text` without any lines after its path.
pub(crate) fn without_lines(text: &str) -> &str {
    FileLines::whole(text).map_or(text, |found| found.path)
}

/// `path:12`, `path:12-20`, `path:12,20`, `path#L12` or `path:12:5`.
#[derive(Clone, Copy)]
pub(crate) struct FileLines<'a> {
    pub(crate) path: &'a str,
    pub(crate) lines: &'a str,
    /// What clings to the lines, such as `'s`.
    pub(crate) rest: &'a str,
}

impl<'a> FileLines<'a> {
    /// The one that is all of `word`.
    pub(crate) fn whole(word: &'a str) -> Option<Self> {
        let is_lines = |text: &str| !text.is_empty() && leading_lines(text) == text;
        let split = |word| str::rsplit_once(word, ':').filter(|(_, lines)| is_lines(lines));
        let anchor = || word.rsplit_once("#L").filter(|(_, lines)| is_lines(lines));
        let (path, lines) =
            split(word).map(|last| split(last.0).unwrap_or(last)).or_else(anchor)?;
        (!path.is_empty() && !path.contains("://")).then_some(Self { path, lines, rest: "" })
    }

    /// The one that `word` starts with.
    fn leading(word: &'a str) -> Option<Self> {
        let (at, lines) = word.match_indices([':', '#']).find_map(|(at, mark)| {
            let lines = leading_lines(&word[at + 1..]);
            (!lines.is_empty() && (mark == ":" || lines.starts_with('L'))).then_some((at, lines))
        })?;
        let (path, rest) = (unopened(&word[..at]), &word[at + 1 + lines.len()..]);
        let is_plain = |c: char| c.is_alphanumeric() || "/._-+@$()[]".contains(c);
        (!path.is_empty() && path.chars().all(is_plain)).then_some(Self { path, lines, rest })
    }

    pub(crate) fn in_prose(word: &'a str) -> Option<Self> {
        Self::whole(word).or_else(|| Self::leading(word))
    }

    /// Code is full of things like `a.b:1`, and quoted output names files of its own, so one that is
    /// not all of `code` must start it with a sure path.
    pub(crate) fn in_code(code: &'a str) -> Option<Self> {
        let is_cited = |found: &Self| found.is_surely_a_file() && code.starts_with(found.path);
        Self::whole(code).or_else(|| Self::leading(code).filter(is_cited))
    }

    /// Whether, as the target of a link, it is `label` again or no path from the repository's root.
    pub(crate) fn is_only_a_link(&self, label: Option<Self>) -> bool {
        let repeats = |label: Self| {
            self.path.rsplit('/').take(label.path.split('/').count()).eq(label.path.rsplit('/'))
                && self.lines.replace('L', "") == label.lines.replace('L', "")
        };
        self.path.starts_with('/') || self.path.starts_with("../") || label.is_some_and(repeats)
    }

    fn is_surely_a_file(&self) -> bool {
        self.path.contains('/') && has_file_name(self.path)
    }

    /// Whether it can only mean a file. An image such as `library/node:20-slim` does not.
    pub(crate) fn names_a_file(&self) -> bool {
        if self.rest.trim_start_matches(['.', '-', '_', '/']).starts_with(char::is_alphanumeric) {
            return self.is_surely_a_file();
        }
        (has_file_name(self.path) || self.path.contains('/')) && !self.path.contains(' ')
    }

    /// A citation for each line or range, unless one is such as no file can have.
    pub(crate) fn citations(&self) -> Option<Vec<Citation>> {
        let listed = self.lines.split(',').enumerate().map(|(index, lines)| {
            let lines = lines.parse().ok().filter(|_| index < MOST_LINES_LISTED)?;
            Some(Citation {
                lines: Some(lines),
                ..Citation::new(self.path.trim_start_matches("./"))
            })
        });
        listed.collect()
    }
}

/// The `12`, `L12-L20` or `12,20` that `text` starts with, or nothing.
fn leading_lines(text: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit();
    if !text.strip_prefix('L').unwrap_or(text).starts_with(is_digit) {
        return "";
    }
    let end = text.find(|c| !is_digit(c) && !"L-–,".contains(c)).unwrap_or(text.len());
    text[..end].trim_end_matches(|c| !is_digit(c))
}

/// The words that `word` runs together, and whether each is the target of a link.
pub(crate) fn pieces(word: &str) -> impl Iterator<Item = (&str, bool)> {
    let pieces = word.split("](").enumerate().flat_map(|(links, part)| {
        let pieces = part.split(['—', '…', '→', ';', '|']).enumerate();
        pieces.map(move |(index, piece)| (bare(piece), links > 0 && index == 0))
    });
    pieces.filter(|(piece, _)| !piece.is_empty())
}

/// `word` without the punctuation of its sentence.
pub(crate) fn bare(word: &str) -> &str {
    unopened(word.trim_end_matches([')', ']', '>', ',', ';', ':', '.', '!', '?', '*', '"', '”']))
}

/// `word` without the brackets and quotes that are open at its end.
fn unopened(word: &str) -> &str {
    let is_unclosed = |open, close| word.matches(open).count() > word.matches(close).count();
    let opened =
        [('(', ')'), ('[', ']')].into_iter().find(|(open, close)| is_unclosed(*open, *close));
    let word = opened.and_then(|(open, _)| word.split_once(open)).map_or(word, |(_, rest)| rest);
    word.trim_start_matches(['<', '*', '"', '“', '\'', '‘'])
}
