//! When a follow-up must be a full review.

use crate::Pattern;

const GOVERNED_PATHS: &str = r"^(docs/(adr|arch|product-requirements|specs|guidelines)/|MAP\.md$|AGENTS\.md$|CONTRIBUTING\.md$)";
const MAX_NARROW_FILES: u64 = 5;

pub(in crate::artifacts) struct ScopePolicy {
    /// A change to a path that matches needs a full review.
    pub(super) governed_path_pattern: Pattern,
    /// So does a change to a path that matches this.
    pub(super) configured_path_pattern: Option<Pattern>,
    /// So does a change to more files than this.
    pub(super) max_narrow_changed_files: u64,
    /// Whether a reviewer may escalate because it could not classify the change.
    pub(super) allow_ambiguous_full_escalation: bool,
}

impl ScopePolicy {
    /// Branch review's own policy, with whatever the caller sets in its place.
    #[expect(clippy::expect_used, reason = "a constant, which every test of a summary parses")]
    pub(in crate::artifacts) fn new(
        governed: Option<&Pattern>,
        configured: Option<&Pattern>,
        max_files: Option<u64>,
        allow_ambiguous: Option<bool>,
    ) -> Self {
        let own = || GOVERNED_PATHS.parse().expect("a valid pattern");
        Self {
            governed_path_pattern: governed.cloned().unwrap_or_else(own),
            configured_path_pattern: configured.cloned(),
            max_narrow_changed_files: max_files.unwrap_or(MAX_NARROW_FILES),
            allow_ambiguous_full_escalation: allow_ambiguous.unwrap_or(true),
        }
    }
}
