//! What `check` decides about a finding, and the faults of its inputs.

codes! {
    /// The findings are in none of the formats that `check` reads.
    UNKNOWN_FORMAT = "unknown-format", Error;
    /// The reviewer failed, in part or whole, or does not show that it ran. Its findings cannot count as all.
    TOOL_FAILED = "tool-failed", Error;
    /// The findings are YAML that cannot be read.
    INVALID_YAML = "invalid-yaml", Error;
    /// The findings are XML that cannot be read.
    INVALID_XML = "invalid-xml", Error;
    /// A file in `contents` does not have the lines that the diff shows of it.
    CONTENTS_MISMATCH = "contents-mismatch", Error;
    /// A key that is not read holds findings, another commit, a status that is not known, or a text, a line or a severity
    /// that its finding otherwise lacks.
    KEY_NOT_READ = "key-not-read", Error;
    /// A finding has a known key with a value of another kind. It is left out, which changes no verdict.
    KEY_LEFT_OUT = "key-left-out", Warning;
    /// Text beside the findings has a place or a severity that none of them has, and so could be another.
    TEXT_NOT_READ = "text-not-read", Error;
    /// A severity is not a known word. It counts as `critical`, so that it slips under no threshold.
    UNKNOWN_SEVERITY = "unknown-severity", Warning;
    /// The baseline is not the same tool's run at the merge base.
    OTHER_BASELINE = "other-baseline", Error;
    /// A finding is about text that is in the work tree, and not in the commit that is checked. Or a tool read a
    /// file that has uncommitted edits.
    UNCOMMITTED_WORK = "uncommitted-work", Warning;
    /// There are more findings than the output's reader takes. The least severe are left out.
    FINDINGS_LEFT_OUT = "findings-left-out", Warning;
    /// The pull request is no longer at the commit that was checked. A review of its head will follow.
    HEAD_MOVED = "head-moved", Error;
    /// A forge's list of files has the length of a page, so files of the change may be missing from it.
    FILES_MAY_BE_MISSING = "files-may-be-missing", Warning;
    /// A part of the change is not shown, though neither the base nor the caller leaves it out.
    CHANGE_NOT_SHOWN = "change-not-shown", Warning;
    /// A rules file has no `###` heading under `## Rules`.
    NO_RULES = "no-rules", Error;
    /// The base's `reviewproof.toml` is no TOML, or has a key or a value that is no setting. Mend it there, or give
    /// `ignore_settings`.
    INVALID_SETTINGS = "invalid-settings", Error;
    /// The model failed on a part of the change, or its reply could not be read twice. The other parts' findings
    /// are shown, and nothing passes.
    PART_FAILED = "part-failed", Error;
    /// A model's reply is not to the change as it is now: the files were edited while it was reviewed.
    CHANGE_EDITED = "change-edited", Error;
    /// Nothing shows which account's markers in `posted` are the reviewer's, so they silence and close nothing.
    /// Give `posted_by`.
    POSTER_UNKNOWN = "poster-unknown", Warning;
    /// A valid finding is at least as severe as `--fail-on` allows.
    SEVERITY_REACHED = "severity-reached", Error;
    /// The findings name another commit than the head that they are checked against, or another base. They
    /// approve nothing, and for another head only their quotations place them.
    OTHER_COMMIT = "other-commit", Warning;
    /// There are findings, and the change has no files. The base or the head is probably wrong, so
    /// they approve nothing.
    EMPTY_CHANGE = "empty-change", Warning;
    /// The judge gave no usable result, so no finding was dropped on its word.
    JUDGE_FAILED = "judge-failed", Warning;
    /// The judge gave no decision for some findings. They are kept.
    DECISION_MISSING = "decision-missing", Warning;
    /// The judge decided on ids that no finding has. Those decisions are ignored.
    DECISION_UNKNOWN = "decision-unknown", Warning;
    /// The judge called an id both valid and invalid. Its findings are kept.
    DECISION_CONFLICT = "decision-conflict", Warning;

    /// A decision: valid. What the finding flags was found in the change.
    LOCATED = "located", Warning;
    /// A decision: valid. Nothing confirms the finding's place, and nothing refutes it.
    UNCONFIRMED = "unconfirmed", Warning;
    /// A decision: valid. The change does not touch what the finding flags, but its tool calls it new, or did
    /// not report it in the baseline. The change may have broken it from afar.
    NEWLY_REPORTED = "newly-reported", Warning;
    /// A decision: valid. The finding's tool has it as suppressed, and the change itself adds the suppression.
    SUPPRESSION_ADDED = "suppression-added", Warning;
    /// A decision: valid. The finding is about the change as a whole, not about a file.
    WHOLE_CHANGE = "whole-change", Warning;
    /// A decision: valid, with no anchor. The finding's path could mean several files, or only
    /// resembles one.
    AMBIGUOUS_PATH = "ambiguous-path", Warning;
    /// A decision: invalid. The change removes the finding's file, and it quotes none of its lines.
    FILE_REMOVED = "file-removed", Warning;
    /// A decision: invalid. There is no such file at the head.
    FILE_MISSING = "file-missing", Warning;
    /// A decision: invalid. The finding's file is empty at the head.
    FILE_EMPTY = "file-empty", Warning;
    /// A decision: invalid, unless `--keep-pre-existing` is given. The change does not touch the file,
    /// what the finding flags lies outside every hunk, or the baseline has it.
    PRE_EXISTING = "pre-existing", Warning;
    /// A decision: invalid. A prose rule flags something that is only inside code fences.
    INSIDE_CODE_FENCE = "inside-code-fence", Warning;
    /// A decision: invalid. A conventions finding cites a rule that the rules file does not have.
    UNKNOWN_RULE = "unknown-rule", Warning;
    /// A decision: invalid. A code finding's rule is one that CI already enforces.
    CAUGHT_BY_CI = "caught-by-ci", Warning;
    /// A decision: invalid. The tool that reported the finding has it as suppressed or gone, or its own
    /// review calls it `INVALID`.
    SUPPRESSED_AT_SOURCE = "suppressed-at-source", Warning;
    /// A decision: invalid. The judge says so, for the reason given.
    JUDGED_INVALID = "judged-invalid", Warning;
}
