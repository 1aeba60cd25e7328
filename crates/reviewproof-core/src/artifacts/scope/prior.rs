//! The prior context of a scope decision. The file that it names is not read.

use super::draft::PartialScope;
use super::format::{PriorContext, PriorContextKind, ScopeMode, Surface};
use crate::{Diagnostic, codes};

/// Without `expected`, any context that fits the surface and the mode will do.
pub(super) fn check(
    draft: &PartialScope<'_>,
    surface: Surface,
    mode: Option<ScopeMode>,
    expected: Option<&PriorContext>,
) {
    let Some(kind) = draft.prior_kind else { return };
    let is_none = kind.value == PriorContextKind::None;
    let path = draft
        .prior_path
        .map(|path| (path.value.is_some(), path.map(|path| path.unwrap_or("null"))));

    if let Some((true, path)) = path.filter(|_| is_none) {
        let fault = Diagnostic::new(
            codes::PRIOR_PATH_WITHOUT_KIND,
            "a prior context of the kind `none` has a path",
        );
        return path.node.report(
            fault
                .expected("null")
                .actual(path.value)
                .help("make the path null, or name the kind of file that it is"),
        );
    }
    if !is_none && mode == Some(ScopeMode::Initial) {
        let fault = Diagnostic::new(
            codes::PRIOR_CONTEXT_IN_FIRST_REVIEW,
            "a first review has prior context",
        );
        return kind.node.report(
            fault
                .expected(PriorContextKind::None)
                .actual(kind.value)
                .help("give the last-reviewed commit, or no prior context"),
        );
    }
    if expected.is_some_and(|expected| {
        !kind.must_be(
            expected.kind,
            codes::PRIOR_CONTEXT_MISMATCH,
            "the kind that the caller expects",
        )
    }) {
        return;
    }
    if let Some(other) = kind.value.surface().filter(|only| *only != surface) {
        let fault = Diagnostic::new(
            codes::PRIOR_CONTEXT_MISMATCH,
            format!("only `{other}` has the prior context `{}`", kind.value),
        );
        return kind
            .node
            .report(fault.actual(kind.value).help("name this surface's kind of prior context"));
    }
    if let Some(((_, path), expected)) = path.zip(expected) {
        path.must_be(
            expected.path.as_deref().unwrap_or("null"),
            codes::PRIOR_CONTEXT_MISMATCH,
            "the path that the caller expects",
        );
    }
}
