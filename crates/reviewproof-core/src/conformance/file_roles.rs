//! Which files are tests, which are documentation, and which are the logic.

use schemars::JsonSchema;
use serde::Serialize;

use super::Given;
use crate::citation::FileText;
use crate::git::FileChange;
use crate::prose::is_documentation;

const TEST_FOLDERS: [&str; 8] =
    ["test", "tests", "__tests__", "spec", "e2e", "testdata", "__snapshots__", "cypress"];
const TEST_WORDS: [&str; 5] = ["test", "tests", "spec", "cy", "unittest"];
const TEST_CLASS_ENDINGS: [&str; 4] = ["Test", "Tests", "Spec", "IT"];

/// The changed files, by what they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedFileGroups {
    /// Code, configuration and everything else.
    pub logic: Vec<FileChange>,
    /// Tests and their data.
    pub tests: Vec<FileChange>,
    /// Documentation.
    pub docs: Vec<FileChange>,
}

impl Given<'_> {
    pub(super) fn is_test_file(&self, path: &str) -> bool {
        self.test_path_pattern.is_some_and(|pattern| pattern.is_match(path))
            || (is_conventional_test(path) && !is_documentation(path))
    }

    pub(super) fn changed_file_groups(&self) -> ChangedFileGroups {
        let mut groups = ChangedFileGroups::default();
        for file in self.change.files() {
            let group = match &file.path {
                path if self.is_test_file(path) => &mut groups.tests,
                path if is_documentation(path) => &mut groups.docs,
                _ => &mut groups.logic,
            };
            group.push(file.clone());
        }
        groups
    }
}

fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn is_conventional_test(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let is_test_folder = |folder: &str| {
        let last_word = folder.rsplit('.').next().unwrap_or_default();
        TEST_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(last_word))
    };
    // `spec.rs` and `api-spec.yaml` are no tests, though `cart.spec.ts` and `cart_spec.rb` are.
    let last_word = stem.rsplit_once(['.', '_']).map(|(_, word)| word);
    path.split('/').rev().skip(1).any(is_test_folder)
        || last_word.is_some_and(|word| TEST_WORDS.contains(&word) || word == "e2e-spec")
        || matches!(stem, "test" | "tests" | "conftest")
        || ["test_", "test-"].iter().any(|start| stem.starts_with(start))
        || stem.ends_with("-test")
        || TEST_CLASS_ENDINGS.iter().any(|ending| {
            stem.strip_suffix(ending).is_some_and(|class| class.ends_with(char::is_lowercase))
        })
        || matches!(extension, "feature" | "bats")
}

/// The line where a Rust file's own module of tests starts.
pub(super) fn inline_tests(path: &str, file: &FileText) -> Option<u64> {
    const MARK: &str = "#[cfg(test)]";
    let text = path.ends_with(".rs").then(|| file.text())?;
    let opens_module = |at: &usize| {
        let next = text[at + MARK.len()..].trim_start().strip_prefix("mod ");
        let rest = next.map(|it| it.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'));
        rest.is_some_and(|rest| rest.trim_start().starts_with('{'))
    };
    let at = text.match_indices(MARK).map(|(at, _)| at).find(opens_module)?;
    Some(file.lines_of(at..at)?.start())
}
