//! Faults of a change against its issue and spec, and of the judgement of it.

codes! {
    /// The issue has no text, or only a link, which is never followed. Give its title and body.
    ISSUE_WITHOUT_TEXT = "issue-without-text", Error;
    /// The folder given as `docs` has no spec, trace or tasks at the head, or the file that
    /// the issue gives as `Spec: path` is not there. Mend the path, or commit them.
    DOCS_MISSING = "docs-missing", Error;
    /// The change points to several folders with a spec. Name the right one with `docs`.
    DOCS_AMBIGUOUS = "docs-ambiguous", Error;
    /// A spec or a trace that may be the change's was not used, because too little ties it to this
    /// issue. If it belongs to the change, name its folder with `docs`.
    DOCS_NOT_USED = "docs-not-used", Warning;
    /// A diff shows some of a feature's documents, and cannot show whether there are others. If there
    /// are, give `base` in place of `diff`, or give them as `spec` and `trace`.
    DOCS_PERHAPS_UNSEEN = "docs-perhaps-unseen", Warning;
    /// The check needs a file or lines that the diff does not show. Give `base` in place of `diff`.
    NOT_SHOWN_BY_DIFF = "not-shown-by-diff", Error;
    /// There is a `trace.md` but no `spec.md` beside it, as with debugging notes. Only completeness
    /// is checked.
    TRACE_WITHOUT_SPEC = "trace-without-spec", Warning;
    /// The issue, the spec or the trace has a code block that is never closed, and hides a heading
    /// or a list item. Close it.
    FENCE_NOT_CLOSED = "fence-not-closed", Error;
    /// Text of the issue or its documents gave no item, and may still ask for something. Judge or
    /// dismiss each unread entry. A plan warns of it, and a verdict refuses it.
    SECTION_NOT_READ = "section-not-read", Warning;
    /// A dimension applies, but the documents list nothing for it. It is marked N/A, not passed.
    NOTHING_TO_CHECK = "nothing-to-check", Warning;
    /// The judgement judges nothing, which is no pass. Judge an unread entry, or state what the issue
    /// asks under `requirements`.
    REQUIREMENTS_NEEDED = "requirements-needed", Error;
    /// The judgement skips an item of the plan. Judge every item, if only as `unmet`.
    ITEM_NOT_JUDGED = "item-not-judged", Error;
    /// The judgement has an item that the plan does not. An id changes with its item's text, so make
    /// the plan again after any edit.
    ITEM_NOT_IN_PLAN = "item-not-in-plan", Error;
    /// The change is not the one that the plan's `change_id` stands for. Plan again.
    PLAN_OUTDATED = "plan-outdated", Error;
    /// With `ticked`, the change ticks no box of the feature's documents. Tick what is done, or judge
    /// the whole feature.
    NOTHING_TICKED = "nothing-ticked", Error;
    /// A stated acceptance criterion or scenario is dismissed. Judge it, or take it out of its document.
    CRITERION_DISMISSED = "criterion-dismissed", Error;
    /// An item is called met by a change that is empty, or that has only the feature's own documents.
    /// Commit the work.
    MET_WITHOUT_CHANGE = "met-without-change", Error;
    /// An item is called met with no citation, or with only the feature's own documents. Cite the code.
    MET_WITHOUT_CITATION = "met-without-citation", Error;
    /// An item is called met with only comments, docstrings, brackets or documentation. Cite the code,
    /// or set `documentation` if that is what the item asks for.
    MET_WITHOUT_CODE = "met-without-code", Error;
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
