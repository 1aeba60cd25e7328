//! Searching the working tree for where a risk's mitigation would be.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use memchr::memmem;
use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::hints::Query;
use super::pick;
use super::risk::AssessedRisk;
use super::workspace::{FOLDER, Workspace};
use crate::citation::{FileText, Lines};
use crate::order::Order;
use crate::prose::is_documentation;
use crate::secrets::{self, MASK, Masks};
use crate::text::{quoted, shortened};
use crate::{Diagnostic, Error, Host, Report, Result, codes, limits};

/// So that one file cannot crowd out the others.
const LINES_PER_FILE: usize = 3;
const SHOWN_CHARS: usize = 200;
/// Git, too, calls a file binary if it has a NUL this early.
const SNIFFED_BYTES: usize = 8000;
/// People write no code with lines this long on average.
const MINIFIED_LINE_BYTES: usize = 300;
/// A phrase says more than any few words.
const PHRASE_WEIGHT: usize = 4;

/// Where to look for the mitigation of one risk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RiskLocations {
    /// The risk.
    pub risk: AssessedRisk,
    /// One search for each hint, or for the title if there is none, and for each further term.
    pub searches: Vec<HintSearch>,
    /// How many files were read. Add your own, and give the sum with the verdict.
    pub files_read: usize,
    /// How many searches were made. Add your own, and give the sum with the verdict.
    pub grep_calls: usize,
}

/// What one hint leads to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HintSearch {
    /// The hint or term.
    pub hint: String,
    /// The files that it names.
    pub files: Vec<String>,
    /// The lines that match it, best first, and at most three of a file.
    pub matches: Vec<HintMatch>,
    /// How many more files and lines there are.
    pub omitted: usize,
}

/// A line that matches a hint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HintMatch {
    /// Its file, from the workspace's root.
    pub path: String,
    /// Its number, from 1.
    pub line: u64,
    /// Its start, with `[secret-hidden]` in place of a secret.
    pub text: String,
}

request! {
    /// Searches the working tree, as it is, for the hints of one risk.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct AssessLocateRequest {
        /// The id of the risk or abuse case.
        pub risk_id: String,
    } optional {
        /// Further text to search for, literally and in any letter case.
        #[arg(long = "term", value_name = "TEXT", allow_hyphen_values = true)]
        pub terms: Vec<String>,
        /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
        #[arg(long, value_name = "ID")]
        pub assessment_id: Option<String>,
    }
}

/// Runs `assess-locate`.
///
/// Letter case is ignored. Code and paths in a hint are searched for as they are; its other words
/// count where a file has at least two of them. Source comes before documentation, and binary and
/// minified files are passed over.
pub fn locate(request: &AssessLocateRequest, host: &dyn Host) -> Result<Report<RiskLocations>> {
    let (workspace, assessment_id) = (&Workspace::open(host)?, request.assessment_id.as_deref());
    super::operate(|faults| {
        let Ok(assessment) = pick::load(workspace, assessment_id, faults)? else { return Ok(None) };
        let risk = assessment.require_risk("risk_id", &request.risk_id)?.clone();
        let mut searches = searches(&risk, &request.terms)?;
        let mut files_read = 0;
        let mut paths = workspace.files.paths()?;
        paths.order_by_key(|path| is_documentation(path));
        for path in paths.iter().filter(|path| path.split('/').next() != Some(FOLDER)) {
            let lower_path = path.to_lowercase();
            searches.iter_mut().for_each(|search| search.name(path, &lower_path));
            let bytes = workspace.files.read(path).unwrap_or_else(|error| {
                let message =
                    format!("{} was not searched: {}", quoted(path), error.cause().message);
                faults.report(Diagnostic::new(codes::FILE_NOT_SEARCHED, message).file(path));
                None
            });
            files_read += usize::from(bytes.is_some());
            let is_text = |bytes: &Vec<u8>| !bytes[..bytes.len().min(SNIFFED_BYTES)].contains(&0);
            if let Some(text) =
                bytes.filter(is_text).map(FileText::new).filter(|it| !is_minified(path, it))
            {
                let lower = FileText::new(text.text().to_lowercase().into_bytes());
                let file =
                    SearchedFile { path, lower_path: &lower_path, text: &text, lower: &lower };
                searches.iter_mut().for_each(|search| search.scan(&file));
            }
        }
        let mut searches: Vec<_> = searches.into_iter().map(HintScan::finish).collect();
        mask_filtered(&mut searches, workspace)?;
        Ok(Some(RiskLocations { risk, files_read, grep_calls: searches.len(), searches }))
    })
}

/// What Git stores through a filter may be encrypted there, so all of such a line is a secret.
fn mask_filtered(searches: &mut [HintSearch], workspace: &Workspace<'_>) -> Result<()> {
    let paths = searches.iter().flat_map(|search| &search.matches).map(|it| it.path.as_str());
    let filtered = HashSet::<_>::from_iter(workspace.files.filtered(&Vec::from_iter(paths))?);
    let matches = searches.iter_mut().flat_map(|search| &mut search.matches);
    matches.filter(|it| filtered.contains(&it.path)).for_each(|it| it.text = MASK.to_owned());
    Ok(())
}

/// A generated bundle matches every search, and cannot be cited. A paragraph of prose is one line too.
fn is_minified(path: &str, text: &FileText) -> bool {
    let has_long_lines = text.text().len() > MINIFIED_LINE_BYTES * (text.line_count() as usize + 2);
    path.rsplit('/').next().is_some_and(|name| name.contains(".min."))
        || (has_long_lines && !is_documentation(path))
}

fn searches(risk: &AssessedRisk, terms: &[String]) -> Result<Vec<HintScan>> {
    if terms.iter().any(|term| term.trim().is_empty()) {
        return Err(Error::argument("terms", "a term is blank", "give the text to search for"));
    }
    let hints = if risk.hints.is_empty() { std::slice::from_ref(&risk.title) } else { &risk.hints };
    let hints = hints.iter().map(|hint| HintScan::new(hint, Query::of_hint(hint)));
    let searches: Vec<_> =
        hints.chain(terms.iter().map(|it| HintScan::new(it, Query::literal(it)))).collect();
    let count: usize = searches.iter().map(|search| search.query.terms().count().max(1)).sum();
    if count > limits::SEARCH_TERMS {
        let help = "shorten the hints, or give fewer terms";
        return Err(Error::limit("the search", limits::SEARCH_TERMS, "words and phrases", help));
    }
    Ok(searches)
}

struct SearchedFile<'a> {
    path: &'a str,
    lower_path: &'a str,
    text: &'a FileText,
    /// The same lines in lower case.
    lower: &'a FileText,
}

impl SearchedFile<'_> {
    /// The lines that have `term`.
    fn lines_with(&self, term: &str) -> impl Iterator<Item = Lines> {
        let (finder, mut from) = (memmem::Finder::new(term), 0);
        std::iter::from_fn(move || {
            let at = from + finder.find(&self.lower.text().as_bytes()[from..])?;
            let line = self.lower.lines_of(at..at)?;
            from = self.lower.span(line).end;
            Some(line)
        })
    }

    fn shown(&self, line: Lines) -> String {
        let (text, span) = (self.text.text(), self.text.span(line));
        let start = span.end - text[span.clone()].trim_start_matches([' ', '\t', '\u{feff}']).len();
        let end = text.ceil_char_boundary(start + 8 * SHOWN_CHARS).min(span.end);
        let shown = Masks::new(secrets::find_in(text, start..end)).apply(text, start..end);
        shortened(shown.trim_end(), SHOWN_CHARS).into_owned()
    }
}

/// Whether a line is source, the weight of its terms, then that of its file's.
type Score = (bool, usize, usize);

struct HintScan {
    query: Query,
    result: HintSearch,
    /// The best lines so far, best first.
    best: Vec<(Score, HintMatch)>,
    found: usize,
}

impl HintScan {
    fn new(hint: &str, query: Query) -> Self {
        let result = HintSearch {
            hint: hint.to_owned(),
            files: Vec::new(),
            matches: Vec::new(),
            omitted: 0,
        };
        Self { query, result, best: Vec::new(), found: 0 }
    }

    fn name(&mut self, path: &str, lower_path: &str) {
        if self.query.names(lower_path) {
            self.found += 1;
            if self.result.files.len() < limits::SEARCH_RESULTS {
                self.result.files.push(path.to_owned());
            }
        }
    }

    fn scan(&mut self, file: &SearchedFile<'_>) {
        let Query { phrases, words } = &self.query;
        let is_present = |word: &&String| {
            file.lower_path.contains(*word) || file.lines_with(word).next().is_some()
        };
        let mut present: Vec<_> = words.iter().filter(is_present).collect();
        let is_named = self.query.names(file.lower_path);
        if present.len() < words.len().min(2) && !is_named {
            present.clear();
        }
        let file_weight = present.len() + PHRASE_WEIGHT * usize::from(is_named);

        let mut weights: BTreeMap<Lines, usize> = BTreeMap::new();
        let phrases = phrases.iter().map(|phrase| (phrase, PHRASE_WEIGHT));
        for (term, weight) in phrases.chain(present.into_iter().map(|word| (word, 1))) {
            file.lines_with(term).for_each(|line| *weights.entry(line).or_default() += weight);
        }
        self.found += weights.len();
        let mut lines: Vec<_> = weights.into_iter().collect();
        lines.order_by_key(|(_, weight)| Reverse(*weight));
        for (line, weight) in lines.into_iter().take(LINES_PER_FILE) {
            let score = (!is_documentation(file.path), weight, file_weight);
            let rank = self.best.partition_point(|(other, _)| *other >= score);
            if rank < limits::SEARCH_RESULTS {
                let (path, text) = (file.path.to_owned(), file.shown(line));
                self.best.insert(rank, (score, HintMatch { path, line: line.start(), text }));
                self.best.truncate(limits::SEARCH_RESULTS);
            }
        }
    }

    fn finish(self) -> HintSearch {
        let matches: Vec<_> = self.best.into_iter().map(|(_, found)| found).collect();
        let omitted = self.found - matches.len() - self.result.files.len();
        HintSearch { matches, omitted, ..self.result }
    }
}
