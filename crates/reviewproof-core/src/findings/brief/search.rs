//! One pass over the head for the nearest definitions and uses of some names. There is no index.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use aho_corasick::AhoCorasick;

use crate::citation::Lines;
use crate::code::{self, Language, Role, is_word};
use crate::git::{CommitId, GitFacts};
use crate::{Error, Result, codes, limits};

const DEFINITIONS: usize = 2;
const USES: usize = 3;
/// A longer line is data or minified.
const LINE_BYTES: usize = 400;

/// A name that a finding in the file `path` turns on.
pub(super) struct Query {
    pub(super) name: String,
    pub(super) path: String,
    pub(super) language: Option<&'static Language>,
    /// The lines of that file that its brief already has.
    pub(super) shown: Option<Lines>,
}

/// The nearest is the least, so the result does not depend on the order of the search.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit {
    distance: Distance,
    pub(super) path: String,
    pub(super) line: u64,
}

/// Whether it is in another file, whether that is a test, and how many folders the two share.
type Distance = (bool, bool, Reverse<usize>);

#[derive(Clone, Default)]
pub(super) struct Found {
    pub(super) definitions: Vec<Hit>,
    pub(super) uses: Vec<Hit>,
}

fn last_word(path: &str) -> &str {
    path.rsplit(['/', '.']).next().unwrap_or(path)
}

impl Query {
    /// The last words of the paths that can mean the same by this name.
    fn file_names(&self) -> impl Iterator<Item = &str> {
        let family = self.language.into_iter().flat_map(Language::family_names);
        family.map(|name| -> &str { name }).chain([last_word(&self.path)])
    }

    fn shows(&self, line: u64) -> bool {
        self.shown.zip(Lines::one(line)).is_some_and(|(shown, it)| shown.contains(it))
    }

    /// Those of its `definitions` that the judge lacks. One in its own file is the one that is meant.
    pub(super) fn meant(&self, definitions: &[Hit]) -> Vec<Hit> {
        let own = Vec::from_iter(definitions.iter().filter(|it| it.path == self.path));
        if own.is_empty() {
            return definitions.to_vec();
        }
        own.into_iter().filter(|it| !self.shows(it.line)).cloned().collect()
    }

    /// The hit at `line` of `path`, and whether it is a definition, unless that line is of no use to the judge.
    fn hit(&self, path: &str, line: u64, role: Role) -> Option<(bool, Hit)> {
        let is_own = path == self.path;
        let is_shown = is_own && self.shows(line);
        let shared = path
            .split('/')
            .zip(self.path.split('/'))
            .take_while(|(one, other)| one == other)
            .count();
        let distance = (!is_own, path.contains("test") || path.contains("spec."), Reverse(shared));
        let is_meant = is_own || role != Role::Local;
        // A definition that is shown still rules its namesakes out.
        (is_meant && (!is_shown || role == Role::Item))
            .then(|| (role != Role::Use, Hit { distance, path: path.to_owned(), line }))
    }
}

impl Found {
    /// Where `hit` would stand, if it is among the nearest.
    fn place(
        &mut self,
        (is_definition, hit): &(bool, Hit),
    ) -> Option<(&mut Vec<Hit>, usize, usize)> {
        let (hits, most) = if *is_definition {
            (&mut self.definitions, DEFINITIONS)
        } else {
            (&mut self.uses, USES)
        };
        let index = hits.binary_search(hit).err().filter(|index| *index < most)?;
        Some((hits, index, most))
    }

    fn add(&mut self, hit: (bool, Hit)) {
        if let Some((hits, index, most)) = self.place(&hit) {
            hits.insert(index, hit.1);
            hits.truncate(most);
        }
    }
}

/// What is found for each of `queries` at `head`.
pub(super) fn run(git: &dyn GitFacts, head: &CommitId, queries: &[Query]) -> Result<Vec<Found>> {
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    let mut by_name = HashMap::<&str, Vec<usize>>::new();
    queries
        .iter()
        .zip(0..)
        .for_each(|(query, index)| by_name.entry(&query.name).or_default().push(index));
    let automaton = AhoCorasick::new(by_name.keys()).map_err(|error| {
        Error::new(codes::LIMIT_EXCEEDED, error.to_string(), "ask for fewer briefs")
    })?;
    let search = Search {
        queries,
        by_name,
        automaton,
        found: Mutex::new(vec![Found::default(); queries.len()]),
    };

    let names = BTreeSet::from_iter(queries.iter().flat_map(Query::file_names));
    let is_plain = |name: &&str| name.chars().all(is_word);
    let patterns = Vec::from_iter(
        names
            .into_iter()
            .filter(is_plain)
            .flat_map(|it| [format!("*.{it}"), format!("*/{it}"), it.into()]),
    );
    if !patterns.is_empty() {
        git.scan(head, &patterns, &|path, bytes, is_binary| {
            if !is_binary && bytes.len() <= limits::LEXED_BYTES {
                search.file(path, &String::from_utf8_lossy(bytes));
            }
            Ok(Vec::new())
        })?;
    }
    Ok(search.found.into_inner().unwrap_or_else(PoisonError::into_inner))
}

struct Search<'a> {
    queries: &'a [Query],
    by_name: HashMap<&'a str, Vec<usize>>,
    automaton: AhoCorasick,
    found: Mutex<Vec<Found>>,
}

impl Search<'_> {
    /// Lexing costs far more than finding a word, so it waits for a file that has one of the nearest, and
    /// stops at the last such.
    fn file(&self, path: &str, text: &str) {
        let mut nearer = self.nearer(path, text);
        let Some(&(end, ..)) = nearer.last() else { return };
        let end = text[end..].find('\n').map_or(text.len(), |at| end + at);
        let mut in_code = BTreeSet::new();
        code::each_word(Language::of(path, text), &text[..end], |number, line, word| {
            if self.by_name.contains_key(&line[word.clone()]) {
                in_code.insert((number, &line[word]));
            }
        });
        nearer.retain(|(_, index, (_, hit))| {
            in_code.contains(&(hit.line, &*self.queries[*index].name))
        });
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        nearer.into_iter().for_each(|(_, index, hit)| found[index].add(hit));
    }

    /// The whole words of `text` that are nearer than what is known, each with its byte and its query.
    fn nearer(&self, path: &str, text: &str) -> Vec<(usize, usize, (bool, Hit))> {
        /// Of one name's definitions, and of its uses, no more in a file are tried.
        const TRIED: usize = 64;

        let (mut nearer, mut tried) = (Vec::new(), HashMap::<_, usize>::new());
        let (mut number, mut line) = (0, 0..0);
        for word in self.automaton.find_overlapping_iter(text).map(|it| it.range()) {
            if text[..word.start].ends_with(is_word) || text[word.end..].starts_with(is_word) {
                continue;
            }
            while line.end <= word.start {
                let end = memchr::memchr(b'\n', &text.as_bytes()[line.end..])
                    .map_or(text.len(), |at| line.end + at + 1);
                (number, line) = (number + 1, line.end..end);
            }
            if line.len() > LINE_BYTES {
                continue;
            }
            let role =
                code::role(&text[line.clone()], word.start - line.start..word.end - line.start);
            for &index in self.by_name.get(&text[word.clone()]).into_iter().flatten() {
                let (query, count) =
                    (&self.queries[index], tried.entry((index, role == Role::Use)).or_default());
                if *count == TRIED {
                    continue;
                }
                let Some(hit) = query.hit(path, number, role) else { continue };
                let is_nearer = self.found.lock().unwrap_or_else(PoisonError::into_inner)[index]
                    .place(&hit)
                    .is_some();
                if is_nearer && query.file_names().any(|name| name == last_word(path)) {
                    *count += 1;
                    nearer.push((word.start, index, hit));
                } else {
                    // Later lines are no nearer.
                    *count = TRIED;
                }
            }
        }
        nearer
    }
}
