//! The sizes past which a call is refused with `limit-exceeded`, or its output is cut.

/// The most bytes in one document.
pub const DOCUMENT_BYTES: usize = 64 << 20;
/// The most levels of nested lists and objects in a JSON document.
pub const JSON_DEPTH: usize = 100;
/// The most values in a JSON document, which also bounds the length of any list.
pub const JSON_VALUES: usize = 2_000_000;
/// The most bytes of YAML in one reply, whose parser holds many times its size.
pub const YAML_BYTES: usize = 2 << 20;
/// The most blocks of JSON, YAML or XML in one reply.
pub const REPLY_BLOCKS: usize = 10_000;
/// The most bytes of prose in the findings of one check, and of texts in them that are not read.
pub const REPLY_TEXT_BYTES: usize = 8 << 20;
/// The most lines that a compiler or a formatter prints.
pub const TOOL_LINES: usize = 1_000_000;
/// The most files in a diff that is given as a document.
pub const DIFF_FILES: usize = 100_000;
/// The most different places and severities that the text beside findings speaks of.
pub const REPLY_MENTIONS: usize = 1000;
/// The most values in what a forge replies to one reading of a pull request.
pub const FORGE_VALUES: usize = 1_000_000;
/// The most findings in one check.
pub const FINDINGS: usize = 100_000;
/// The most bytes in the paths of those findings.
pub const FINDING_PATH_BYTES: usize = 16 << 20;
/// The most bytes of Markdown in an issue with its comments, a feature's specs, a verdict or an assessment.
pub const PROSE_BYTES: usize = 4 << 20;
/// The most lines of such Markdown, and so the most blocks.
pub const PROSE_LINES: usize = 200_000;
/// The most bytes that the aliases of a YAML document stand for.
pub const YAML_ALIAS_BYTES: usize = 1 << 20;
/// The most bytes in a regular expression.
pub const PATTERN_BYTES: usize = 16 << 10;
/// The most bytes in a compiled regular expression.
pub const COMPILED_PATTERN_BYTES: usize = 10 << 20;
/// The most bytes read of one file of a commit or work tree. Git calls a larger file binary.
pub const BLOB_BYTES: usize = 512 << 20;
/// The most bytes in the changed and untracked files of a work tree that is reviewed.
pub const UNCOMMITTED_BYTES: usize = 512 << 20;
/// The most lines that `prepare` shows above a hunk to reach its heading.
pub const HEADING_LINES: usize = 100;
/// The most bytes in the patch of a lock file or a minified file that `prepare` shows.
pub const MADE_PATCH_BYTES: usize = 4 << 10;
/// The most bytes in a source file that `prepare` shows when much of it is no text.
pub const ODD_FILE_BYTES: usize = 64 << 10;
/// The most left-out files that a prompt or a summary names.
pub const NAMED_OMISSIONS: usize = 100;
/// The most bytes in a file that the lexer reads.
pub const LEXED_BYTES: usize = 4 << 20;
/// The most names that one brief shows the definitions and uses of.
pub const BRIEF_NAMES: usize = 4;
/// The most bytes of those in one brief.
pub const BRIEF_NAME_BYTES: usize = 4 << 10;
/// The most names that one check searches for.
pub const BRIEF_SEARCHES: usize = 1_000;
/// The most characters of a pull request's description, and of its template, in a brief.
pub const BRIEF_TEXT_CHARS: usize = 8_000;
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
/// The most bytes in a file that `check` searches. What is said of a larger one stays in doubt.
pub const SEARCHED_FILE_BYTES: usize = 32 << 20;
/// The most lines in a file that `check` searches.
pub const SEARCHED_FILE_LINES: usize = 1_000_000;
/// The most GiB scanned in one file, over all passes, for what is not at the lines that findings cite.
pub const SEARCHED_GIB: usize = 32;
/// The most lines, old and new together, of a changed file that is compared in this process.
pub const COMPARED_LINES: usize = 2_000_000;
/// The most narrow reviews that the gate follows back to a full one.
pub const NARROW_REVIEWS: usize = 100;
/// The most reviews of one branch that the gate reads.
pub const BRANCH_REVIEWS: usize = 1000;
/// The most lines of one blocker that the gate follows. Only a resolution closes a longer one.
pub const FLAGGED_LINES: usize = 500;
/// The most lines of a posted finding that its marker follows. Rewriting a longer one does not close it.
pub const MARKED_LINES: usize = 50;
/// The most earlier findings whose code one call follows from where it was. The rest stay as they are.
pub const FOLLOWED_FINDINGS: usize = 500;
/// The most characters of a finding that a summary shows and keeps.
pub const REMEMBERED_CHARS: usize = 4000;
/// The most characters of records in a summary. The least severe findings past it are kept as a count.
pub const SUMMARY_RECORD_CHARS: usize = 30_000;
/// The most open findings that a prompt asks about.
pub const ASKED_FINDINGS: usize = 50;
/// The most people whose right to dismiss a finding one run looks up.
pub const DISMISSERS: usize = 100;
/// The most bytes in `reviewproof.toml`, and in `REVIEW.md`.
pub const SETTINGS_BYTES: usize = 256 << 10;
/// The most characters of a pull request's description, or of its commits' messages, in a prompt.
pub const AUTHOR_CHARS: usize = 8_000;
/// The most parts of one review.
pub const REVIEW_PARTS: usize = 1000;
/// The most bytes that a model's command prints for one prompt.
pub const MODEL_OUTPUT_BYTES: usize = 4 << 20;
/// The most files in the folder of one feature.
pub const FEATURE_FILES: usize = 1000;
/// The most hits, and the most commits, that the text output of a trace lists. It counts the rest.
pub const TRACE_LINES: usize = 200;
/// The most verdicts on risks that one call records.
pub const RECORDED_VERDICTS: usize = 1000;
/// The most times that one request to a forge is sent, over all waits and redirects.
pub const REQUEST_TRIES: usize = 5;
/// The most seconds that are waited at a time for a forge's rate limit.
pub const RATE_LIMIT_SECONDS: usize = 300;
/// The most pages that are read of one list of a forge.
pub const FORGE_PAGES: usize = 200;
/// The most bytes in one message to the MCP server.
pub const MESSAGE_BYTES: usize = 16 << 20;
/// The most tokens, as estimated, in one page of a result of the MCP server.
pub const PAGE_TOKENS: usize = 9000;
/// The most bytes of baselines, plans, checks and pages that the MCP server keeps for later calls.
pub const HELD_BYTES: usize = 256 << 20;
