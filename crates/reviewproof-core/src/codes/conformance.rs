//! Faults of a change against its issue and spec, and of the judgement of it.

codes! {
    /// The issue has no text, or only a link, which is never followed. Give its title and body.
    ISSUE_WITHOUT_TEXT = "issue-without-text", Error;
    /// The folder given as `docs` has neither `spec.md` nor `trace.md` at the head, or the one that
    /// the issue gives as `Spec: path` is not there. Mend the path, or commit them.
    DOCS_MISSING = "docs-missing", Error;
    /// The change points to several folders with a `spec.md`. Name the right one with `docs`.
    DOCS_AMBIGUOUS = "docs-ambiguous", Error;
    /// A spec or a trace that may be the change's was not used, because too little ties it to this
    /// issue. If it belongs to the change, name its folder with `docs`.
    DOCS_NOT_USED = "docs-not-used", Warning;
    /// A diff shows one of `spec.md` and `trace.md`, and cannot show whether the other exists. If it
    /// does, give it as `spec` or `trace`.
    DOCS_PERHAPS_UNSEEN = "docs-perhaps-unseen", Warning;
    /// The check needs a file or lines that the diff does not show. Give `base` in place of `diff`.
    NOT_SHOWN_BY_DIFF = "not-shown-by-diff", Error;
    /// There is a `trace.md` but no `spec.md` beside it, as with debugging notes. Only completeness
    /// is checked.
    TRACE_WITHOUT_SPEC = "trace-without-spec", Warning;
    /// The issue, the spec or the trace has a code block that is never closed, and hides a heading
    /// or a list item. Close it.
    FENCE_NOT_CLOSED = "fence-not-closed", Error;
    /// The issue or the spec has a section, a footer or an unclosed code block that gives no item. If
    /// it states requirements, put them under `Acceptance criteria` or `Tasks`.
    SECTION_NOT_READ = "section-not-read", Warning;
    /// A dimension applies, but the documents list nothing for it. It is marked N/A, not passed.
    NOTHING_TO_CHECK = "nothing-to-check", Warning;
    /// No document lists anything to judge. State what the issue asks under `requirements`, and judge
    /// each.
    REQUIREMENTS_NEEDED = "requirements-needed", Error;
    /// The judgement skips an item of the plan. Judge every item, if only as `unmet`.
    ITEM_NOT_JUDGED = "item-not-judged", Error;
    /// The judgement has an item that the plan does not. An id changes with its item's text, so make
    /// the plan again after any edit.
    ITEM_NOT_IN_PLAN = "item-not-in-plan", Error;
    /// An item is called met with no citation, or with only the spec or the trace. Cite the code.
    MET_WITHOUT_CITATION = "met-without-citation", Error;
    /// A criterion is called met, but cites no line that the change touches. Cite one, or set
    /// `already_satisfied` if it held before the change.
    NO_CHANGED_LINE_CITED = "no-changed-line-cited", Error;
    /// A scenario is called met, but cites no test file. Cite its test, or judge it `partial`.
    NO_TEST_CITED = "no-test-cited", Error;
    /// What is cited as `removed` is not something that the change removes. Cite a deleted file, or
    /// deleted lines by their numbers at the base.
    CITED_TEXT_NOT_REMOVED = "cited-text-not-removed", Error;
    /// The judgement is sound, and its verdict is not PASS. The report lists the required actions.
    NOT_CONFORMANT = "not-conformant", Error;
}
