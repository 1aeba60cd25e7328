//! `git grep` on a commit, in process.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use regex::bytes::{Regex, RegexBuilder};

use super::Complain;
use crate::git::{CommitId, GitFacts, GrepHit};
use crate::pattern::{Flavor, compile, translate};
use crate::text::{listed, quoted};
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
///
/// Three quirks of Git are not copied. With `-w` it tries only the longest match, with `-i` it finds
/// nothing for `\d`, and `^$` can match a line after a file's last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Grep {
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
    /// Those of its paths that select no file.
    pub(in crate::issue) idle_paths: Vec<String>,
}

impl Grep {
    fn compile(&self) -> Result<Regex, ParseError> {
        let source = self.patterns.join("\n");
        let build = |pattern: &str| {
            let mut builder = RegexBuilder::new(pattern);
            builder.case_insensitive(self.ignore_case).multi_line(true);
            builder.size_limit(limits::COMPILED_PATTERN_BYTES).build()
        };
        let branches = source.split('\n').map(|pattern| match self.syntax {
            GrepSyntax::Basic => translate(pattern, Flavor::Basic),
            GrepSyntax::Extended => translate(pattern, Flavor::Extended),
            GrepSyntax::Fixed => Ok(regex::escape(pattern)),
        });
        compile(&source, || {
            let any = branches.collect::<Result<Vec<_>, _>>()?.join("|");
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
        git: &dyn GitFacts,
        commit: &CommitId,
        complain: Complain<'_>,
    ) -> Result<Option<Searched>> {
        let Ok(regex) = self.compile().map_err(|error| complain(unusable(error))) else {
            return Ok(None);
        };
        let count = AtomicUsize::new(0);
        let read = Mutex::new(BTreeSet::new());
        let files = git.scan(commit, &self.paths, &|path, content, is_binary| {
            if self.paths.len() > 1 {
                read.lock().unwrap_or_else(PoisonError::into_inner).insert(format!("{path}/"));
            }
            let counted = hits(&regex, path, content, is_binary).map(|hit| {
                let help = "narrow its pattern or its paths";
                let too_many = || Error::limit("the search", limits::SEARCH_HITS, "hits", help);
                (count.fetch_add(1, Relaxed) < limits::SEARCH_HITS)
                    .then_some(hit)
                    .ok_or_else(too_many)
            });
            counted.collect()
        })?;
        let idle_paths = match files.is_empty() {
            true => self.paths.clone(),
            false => self.idle_paths(
                git,
                commit,
                &read.into_inner().unwrap_or_else(PoisonError::into_inner),
            )?,
        };
        if !idle_paths.is_empty() {
            let message = format!("no file is selected by {}", listed(&idle_paths));
            let warning = Diagnostic::new(codes::SEARCH_WITHOUT_FILES, message);
            complain(warning.help("give paths from the repository's root"));
        }
        Ok(Some(Searched { hits: files.concat(), idle_paths }))
    }

    /// The paths that select nothing beside others that do. `read` has each file that was read, with
    /// a final slash, and spares a plain path a scan of its own.
    fn idle_paths(
        &self,
        git: &dyn GitFacts,
        commit: &CommitId,
        read: &BTreeSet<String>,
    ) -> Result<Vec<String>> {
        let mut idle = Vec::new();
        for path in self.paths.iter().filter(|path| self.paths.len() > 1 && !is_exclusion(path)) {
            let folder = format!("{}/", path.trim_end_matches('/'));
            let was_read =
                read.range(folder.clone()..).next().is_some_and(|file| file.starts_with(&folder));
            if !was_read
                && git
                    .scan(commit, std::slice::from_ref(path), &|_, _, _| Ok(Vec::new()))?
                    .is_empty()
            {
                idle.push(path.clone());
            }
        }
        Ok(idle)
    }

    /// The fault of closing an issue on this search when `idle_paths` select no file.
    pub(in crate::issue) fn proves_nothing(&self, idle_paths: &[String]) -> Diagnostic {
        let message = format!(
            "{} reads no file in {}, so it is no evidence for closing",
            quoted(self),
            listed(idle_paths)
        );
        Diagnostic::new(codes::CLAIM_UNCITED, message).help(
            "give paths from the repository's root; for a path that is gone, search its parent",
        )
    }
}

/// Whether a pathspec takes files away.
fn is_exclusion(path: &str) -> bool {
    let Some(magic) = path.strip_prefix(':') else { return false };
    match magic.strip_prefix('(').and_then(|long| long.split_once(')')) {
        Some((words, _)) => words.split(',').any(|word| word == "exclude"),
        None => magic.trim_start_matches('/').starts_with(['!', '^']),
    }
}

pub(in crate::issue) fn unusable(error: ParseError) -> Diagnostic {
    Diagnostic::new(codes::UNUSABLE_SEARCH, error.0)
        .help("use a fixed, basic or extended pattern, without back-references, `[=x=]` or `[.x.]`")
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
