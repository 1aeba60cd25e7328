//! The sizes past which a call is refused with `limit-exceeded`, or its output is cut.

/// The most bytes in one document.
pub const DOCUMENT_BYTES: usize = 64 << 20;
/// The most levels of nested lists and objects in a JSON document.
pub const JSON_DEPTH: usize = 100;
/// The most values in a JSON document, which also bounds the length of any list.
pub const JSON_VALUES: usize = 2_000_000;
/// The most bytes in a regular expression.
pub const PATTERN_BYTES: usize = 16 << 10;
/// The most bytes in a compiled regular expression.
pub const COMPILED_PATTERN_BYTES: usize = 10 << 20;
/// The most bytes read of one file of a commit or work tree. Git calls a larger file binary.
pub const BLOB_BYTES: usize = 512 << 20;
/// The most bytes of diffs that a repository handle remembers.
pub const CACHE_BYTES: usize = 64 << 20;
/// The most errors, and the most warnings, that a report lists. It counts the rest.
pub const DIAGNOSTICS: usize = 100;
/// The most files that one range changes, or that one commit is searched through.
pub const FILES: usize = 1_000_000;
/// The most levels of nested folders in a commit.
pub const TREE_DEPTH: usize = 512;
/// The most lines in one piece of evidence for a risk.
pub const SNIPPET_LINES: usize = 20;
/// The most bytes in one piece of evidence for a risk.
pub const SNIPPET_BYTES: usize = 16 << 10;
/// The most pieces of evidence for one risk.
pub const RISK_EVIDENCE: usize = 100;
/// The most words and phrases that the hints of one risk are searched for.
pub const SEARCH_TERMS: usize = 256;
/// The most files, and the most lines, that the search for one hint lists. It counts the rest.
pub const SEARCH_RESULTS: usize = 20;
/// The most hits of one search at an issue's baseline.
pub const SEARCH_HITS: usize = 100_000;
/// The most parts that one issue is divided into.
pub const ISSUE_PARTS: usize = 100;
/// The most GiB scanned in one file, over all passes, for what is not at the lines that findings cite.
pub const SEARCHED_GIB: usize = 32;
