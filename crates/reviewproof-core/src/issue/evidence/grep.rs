//! `git grep` on a commit, in process, and as the command line that a verdict records.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use regex::bytes::{Regex, RegexBuilder};

use super::Complain;
use crate::git::CommitId;
use crate::issue::{GrepHit, IssueFacts};
use crate::pattern::{Flavor, compile, translate};
use crate::text::{listed, quoted, shell_word};
use crate::{Diagnostic, Error, ParseError, Result, codes, limits};

keywords! {
    /// How a search reads its patterns.
    #[derive(Default)]
    pub enum GrepSyntax {
        /// POSIX basic expressions, as `git grep` does by default.
        #[default]
        Basic = "basic",
        /// POSIX extended expressions: `git grep -E`.
        Extended = "extended",
        /// Plain text: `git grep -F`.
        Fixed = "fixed",
    }
}

/// A search with the results of `git grep` in a UTF-8 locale. Back-references are refused.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Grep {
    /// A line is a hit if any of these matches.
    pub patterns: Vec<String>,
    /// How they are read.
    pub syntax: GrepSyntax,
    /// `git grep -i`
    pub ignore_case: bool,
    /// `git grep -w`
    pub whole_words: bool,
    /// Pathspecs, from the root; none means every file.
    pub paths: Vec<String>,
}

/// What a search found.
pub(in crate::issue) struct Searched {
    pub(in crate::issue) hits: Vec<GrepHit>,
    /// Whether its paths selected any file.
    pub(in crate::issue) has_files: bool,
}

type SetFlag = fn(&mut Grep);

/// Each flag's long name and letter. `-n` changes only how hits are printed.
const FLAGS: &[(&str, char, SetFlag)] = &[
    ("basic-regexp", 'G', |grep| grep.syntax = GrepSyntax::Basic),
    ("extended-regexp", 'E', |grep| grep.syntax = GrepSyntax::Extended),
    ("fixed-strings", 'F', |grep| grep.syntax = GrepSyntax::Fixed),
    ("ignore-case", 'i', |grep| grep.ignore_case = true),
    ("word-regexp", 'w', |grep| grep.whole_words = true),
    ("line-number", 'n', |_| {}),
];

impl Grep {
    fn compile(&self) -> Result<Regex, ParseError> {
        let source = self.patterns.join("\n");
        let build = |pattern: &str| {
            let mut builder = RegexBuilder::new(pattern);
            builder.case_insensitive(self.ignore_case).multi_line(true);
            builder.size_limit(limits::COMPILED_PATTERN_BYTES).build()
        };
        compile(&source, || {
            let branches = source.split('\n').map(|pattern| match self.syntax {
                GrepSyntax::Basic => translate(pattern, Flavor::Basic),
                GrepSyntax::Extended => translate(pattern, Flavor::Extended),
                GrepSyntax::Fixed => regex::escape(pattern),
            });
            let any = branches.collect::<Vec<_>>().join("|");
            // Alone first, so that a stray parenthesis cannot pair with one of the wrapper's.
            let plain = build(&any)?;
            if self.whole_words {
                return build(&format!(r"(?-u:\b{{start-half}})(?:{any})(?-u:\b{{end-half}})"));
            }
            Ok(plain)
        })
    }

    /// The hits at `commit`, or `None` if the search is refused.
    pub(in crate::issue) fn run(
        &self,
        git: &dyn IssueFacts,
        commit: &CommitId,
        complain: Complain<'_>,
    ) -> Result<Option<Searched>> {
        let Ok(regex) = self.compile().map_err(|error| complain(unusable(error))) else {
            return Ok(None);
        };
        let count = AtomicUsize::new(0);
        let files = git.scan(commit, &self.paths, &|path, content, is_binary| {
            let counted = hits(&regex, path, content, is_binary).map(|hit| {
                let help = "narrow its pattern or its paths";
                let too_many = || Error::limit("the search", limits::SEARCH_HITS, "hits", help);
                (count.fetch_add(1, Relaxed) < limits::SEARCH_HITS)
                    .then_some(hit)
                    .ok_or_else(too_many)
            });
            counted.collect()
        })?;
        if files.is_empty() && !self.paths.is_empty() {
            let message = format!("no file is selected by {}", listed(&self.paths));
            let warning = Diagnostic::new(codes::SEARCH_WITHOUT_FILES, message);
            complain(warning.help("give paths from the repository's root"));
        }
        Ok(Some(Searched { hits: files.concat(), has_files: !files.is_empty() }))
    }

    /// The fault of closing an issue on this search when it has read no file.
    pub(in crate::issue) fn proves_nothing(&self) -> Diagnostic {
        let message = format!("{} reads no file, so it is no evidence for closing", quoted(self));
        Diagnostic::new(codes::CLAIM_UNCITED, message).help(
            "give paths from the repository's root; for a path that is gone, search its parent",
        )
    }

    /// Reads what follows `git grep` in a recorded command. Its revision is taken to be the baseline.
    pub(super) fn parse(arguments: &str) -> Result<Self, ParseError> {
        let refuse = |why: String| ParseError(format!("the search cannot be run: {why}"));
        let words =
            shlex::split(arguments).ok_or_else(|| refuse("a quote is not closed".into()))?;
        let (mut grep, mut words, mut operands) = (Self::default(), words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let unknown = || refuse(format!("the flag {} is not supported", quoted(&word)));
            if word == "--" {
                grep.paths.extend(words.by_ref());
            } else if let Some(name) = word.strip_prefix("--") {
                FLAGS.iter().find(|flag| flag.0 == name).ok_or_else(unknown)?.2(&mut grep);
            } else if let Some(letters) = word.strip_prefix('-') {
                let (letters, pattern) = letters
                    .split_once('e')
                    .map_or((letters, None), |(letters, rest)| (letters, Some(rest)));
                for letter in letters.chars() {
                    FLAGS.iter().find(|flag| flag.1 == letter).ok_or_else(unknown)?.2(&mut grep);
                }
                grep.patterns.extend(match pattern {
                    Some("") => words.next(),
                    attached => attached.map(str::to_owned),
                });
            } else {
                operands.push(word);
            }
        }
        let mut operands = operands.into_iter();
        if grep.patterns.is_empty() {
            grep.patterns.push(operands.next().ok_or_else(|| refuse("it has no pattern".into()))?);
        }
        grep.paths.extend(operands.filter(|word| !looks_like_revision(word)));
        Ok(grep)
    }
}

fn looks_like_revision(word: &str) -> bool {
    let is_id = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id || word.starts_with('$') || word.starts_with("origin/") || matches!(word, "BASE" | "HEAD")
}

pub(in crate::issue) fn unusable(error: ParseError) -> Diagnostic {
    Diagnostic::new(codes::UNUSABLE_SEARCH, error.0)
        .help("use a fixed, basic or extended pattern without back-references")
}

fn hits<'a>(
    regex: &'a Regex,
    path: &'a str,
    content: &'a [u8],
    is_binary: bool,
) -> impl Iterator<Item = GrepHit> + 'a {
    // Most files have no hit, and one pass over the whole is faster than one for each line.
    let content = if regex.is_match(content) { content } else { &[] };
    let lines = content.split_inclusive(|byte| *byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line)).zip(1..);
    let matching = lines.filter(|(line, _)| regex.is_match(line));
    matching.take(if is_binary { 1 } else { usize::MAX }).map(move |(line, number)| GrepHit {
        path: path.to_owned(),
        line: (!is_binary).then_some(number),
        text: if is_binary { String::new() } else { String::from_utf8_lossy(line).into_owned() },
    })
}

/// The command that gives the same hits, with the baseline as `"$BASE"`.
impl fmt::Display for Grep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [
            (self.syntax == GrepSyntax::Extended, " -E"),
            (self.syntax == GrepSyntax::Fixed, " -F"),
            (self.ignore_case, " -i"),
            (self.whole_words, " -w"),
        ];
        f.write_str("git grep")?;
        flags.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, flag)| f.write_str(flag))?;
        for pattern in &self.patterns {
            let needs_flag = self.patterns.len() > 1 || pattern.starts_with('-');
            write!(f, "{} {}", if needs_flag { " -e" } else { "" }, shell_word(pattern))?;
        }
        f.write_str(r#" "$BASE" --"#)?;
        match self.paths.as_slice() {
            [] => f.write_str(" ."),
            paths => paths.iter().try_for_each(|path| write!(f, " {}", shell_word(path))),
        }
    }
}
