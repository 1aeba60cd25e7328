//! What a program can see of a change against its documents. None of it fails the change.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::asked::Asked;
use super::item::{ConformanceItemKind, ItemPlace};
use super::read::{Reading, Scenario, mentioned_paths, suffixes};
use super::search::NameSearch;
use super::stated::StatedDocument;
use crate::citation::{Citation, Lines};
use crate::git::FileStatus;
use crate::prose::{Passage, is_documentation};
use crate::{Change, Result};

/// How Spec Kit marks a question that is still open.
const OPEN_QUESTION: &str = "[NEEDS CLARIFICATION";
/// Reversing these costs 50 lines or more, which is too much to decide without asking.
const COSTLY_TIERS: [&str; 3] = ["medium", "large", "xlarge"];

/// Where to look first. A hint asks for judgement, and never fails a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ConformanceHints {
    /// Files that the documents expect to change, and that did not.
    pub unchanged_mapped_files: Vec<NamedFile>,
    /// Other files that the spec or the trace cites, often as background, and that did not change.
    pub unchanged_cited_files: Vec<NamedFile>,
    /// Changed files that neither the issue, the spec nor the trace names.
    pub unnamed_changed_files: Vec<String>,
    /// The tests that the trace plans, and whether the added code has them.
    pub planned_tests: Vec<PlannedTest>,
    /// The ids of the scenarios that have no planned test, where others have.
    pub scenarios_without_tests: Vec<String>,
    /// The endpoints, and the members in transformations, and where the code has them.
    pub names: Vec<SoughtName>,
    /// The ids of the decisions whose tier is `medium` or above.
    pub costly_decisions: Vec<String>,
    /// The ids of the items that hold `[NEEDS CLARIFICATION: …]`.
    pub needs_clarification: Vec<String>,
}

/// A file as a document names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NamedFile {
    /// Its path, or the end of it.
    pub path: String,
    /// Where it is first named.
    pub place: ItemPlace,
}

/// A test that the trace plans.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlannedTest {
    /// Its name.
    pub name: String,
    /// Its category, such as `Sad Path`.
    pub category: Option<String>,
    /// The id of its scenario.
    pub scenario: Option<String>,
    /// Where it is planned.
    pub place: ItemPlace,
    /// Whether an added line has its name, in any letter case and punctuation. Tests are often
    /// renamed, so a miss proves nothing.
    pub found: bool,
    /// The first such line.
    pub found_at: Option<Citation>,
}

/// An identifier or an endpoint that the documents name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SoughtName {
    /// The name.
    pub name: String,
    /// Its first line at the head, in the code that changed or that the documents name.
    pub found_at: Option<Citation>,
}

impl Asked {
    pub(super) fn hints(&self, change: &Change<'_>) -> Result<ConformanceHints> {
        let paths = change.files().iter().flat_map(|file| [Some(&*file.path), file.old_path()]);
        let mut accounted: HashSet<&str> = paths.flatten().flat_map(suffixes).collect();
        accounted.extend(self.feature.paths().flat_map(suffixes));
        let mut unchanged = |files: fn(&Reading) -> &[Passage]| -> Vec<NamedFile> {
            let named = self
                .documents
                .iter()
                .flat_map(|it| files(&it.reading).iter().map(move |file| (it, file)));
            // What a list that is cut short leaves out may have changed.
            let named =
                named.filter(|(_, file)| change.lists_every_file() && accounted.insert(&file.text));
            named
                .map(|(it, file)| NamedFile { path: file.text.clone(), place: it.place(file.line) })
                .collect()
        };
        let is_costly = |tier: &String| COSTLY_TIERS.contains(&tier.as_str());
        let costly = self.items.iter().filter(|item| item.tier.as_ref().is_some_and(is_costly));
        let unsettled = self.items.iter().filter(|item| item.text.contains(OPEN_QUESTION));
        let planned_tests = self.planned_tests(change)?;
        Ok(ConformanceHints {
            unchanged_mapped_files: unchanged(|reading| &reading.mapped_files),
            unchanged_cited_files: unchanged(|reading| &reading.cited_files),
            unnamed_changed_files: self.unnamed_files(change),
            scenarios_without_tests: self.scenarios_without(&planned_tests),
            planned_tests,
            names: self.names(change)?,
            costly_decisions: costly.map(|item| item.id.clone()).collect(),
            needs_clarification: unsettled.map(|item| item.id.clone()).collect(),
        })
    }

    fn unnamed_files(&self, change: &Change<'_>) -> Vec<String> {
        let texts = self.documents.iter().map(|stated| &stated.text);
        let mut named: HashSet<_> = texts.flat_map(|text| mentioned_paths(text)).collect();
        named.extend(self.feature.paths());
        let unnamed = change.files().iter().filter(|file| {
            let paths = [Some(&*file.path), file.old_path()];
            !paths.into_iter().flatten().flat_map(suffixes).any(|name| named.contains(name))
        });
        unnamed.map(|file| file.path.clone()).collect()
    }

    fn planned_tests(&self, change: &Change<'_>) -> Result<Vec<PlannedTest>> {
        let mut tests: Vec<_> =
            self.documents.iter().flat_map(StatedDocument::planned_tests).collect();
        let mut search = NameSearch::new(tests.iter().map(|test| test.name.as_str()))?;
        let paths = if search.is_done() { Vec::new() } else { changed_code(change).collect() };
        let hunks = change.hunks(&paths)?;
        for path in paths {
            let (Some(hunks), Some(text)) = (hunks.get(path), change.new_text(path)?) else {
                continue;
            };
            let added = hunks.iter().flat_map(|hunk| &hunk.edits);
            let added = added.filter_map(|edit| Lines::new(edit.new.start, edit.new.end - 1));
            search.look_in(path, added.flat_map(|lines| text.numbered(lines)));
        }
        for test in &mut tests {
            test.found_at = search.place_of(&test.name);
            test.found = test.found_at.is_some();
        }
        Ok(tests)
    }

    fn scenarios_without(&self, tests: &[PlannedTest]) -> Vec<String> {
        let tested: HashSet<_> = tests.iter().filter_map(|it| it.scenario.as_ref()).collect();
        let scenarios = self
            .items
            .iter()
            .filter(|it| it.kind == ConformanceItemKind::Scenario && !it.withdrawn);
        let untested = scenarios.filter(|item| !tested.is_empty() && !tested.contains(&item.id));
        untested.map(|item| item.id.clone()).collect()
    }

    fn names(&self, change: &Change<'_>) -> Result<Vec<SoughtName>> {
        let chains = self.items.iter().filter(|it| it.kind == ConformanceItemKind::Transformation);
        let endpoints =
            self.documents.iter().flat_map(|it| &it.reading.endpoints).map(|it| &*it.text);
        let names: BTreeSet<_> = chains.flat_map(|it| members(&it.text)).chain(endpoints).collect();
        let mut search = NameSearch::new(names.iter().copied())?;

        let named = self.documents.iter().flat_map(|StatedDocument { reading, .. }| {
            reading.mapped_files.iter().chain(&reading.cited_files).map(|file| file.text.as_str())
        });
        let named: BTreeSet<_> = named.filter(|path| !is_documentation(path)).collect();
        for path in changed_code(change).chain(named) {
            if search.is_done() {
                break;
            }
            if let Some(text) = change.new_text(path)? {
                let all = Lines::new(1, text.line_count()).into_iter();
                search.look_in(path, all.flat_map(|lines| text.numbered(lines)));
            }
        }
        let sought =
            |name: &str| SoughtName { name: name.to_owned(), found_at: search.place_of(name) };
        Ok(names.into_iter().map(sought).collect())
    }
}

impl StatedDocument {
    /// The tests that it lists, not yet looked for.
    fn planned_tests(&self) -> impl Iterator<Item = PlannedTest> {
        let Reading { scenarios, tests, .. } = &self.reading;
        let keys =
            scenarios.iter().zip(0..).filter_map(|(it, index)| Some((it.key.as_ref()?, index)));
        let by_key: HashMap<_, usize> = keys.collect();
        tests.iter().map(move |test| {
            let referred = test.reference.as_ref().and_then(|key| by_key.get(key).copied());
            let scenario = referred.or_else(|| Scenario::around(scenarios, test.name.line));
            PlannedTest {
                name: test.name.text.clone(),
                category: test.category.clone(),
                scenario: scenario.and_then(|index| self.scenario_ids.get(index).cloned()),
                place: self.place(test.name.line),
                found: false,
                found_at: None,
            }
        })
    }
}

/// The trace is often among the changed files, and has every name that it plans.
fn changed_code<'a>(change: &'a Change<'_>) -> impl Iterator<Item = &'a str> {
    let kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
    kept.map(|file| file.path.as_str()).filter(|path| !is_documentation(path))
}

/// The last identifier of each node of `chain` that is not prose: `code` for `Request.code`.
fn members(chain: &str) -> impl Iterator<Item = &str> {
    chain.split('→').flat_map(|part| part.split(" -> ")).filter_map(|node| {
        let node = node.split('(').next()?.trim();
        let is_identifier =
            node.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.".contains(&it));
        node.rsplit('.')
            .next()
            .filter(|name| is_identifier && name.starts_with(char::is_alphabetic))
    })
}
