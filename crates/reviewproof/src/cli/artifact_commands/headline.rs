//! The first line of stderr, which existing callers match. Some of these lines mislead; the
//! diagnostics under them say the true thing.

use reviewproof_core::text::printable_line;

use crate::codes::*;
use crate::{Code, Diagnostic};
use When::{Always, At, Expecting, Saying, Under, Within};

#[derive(Clone, Copy)]
enum When {
    Always,
    /// The fault has this JSON Pointer.
    At(&'static str),
    /// Its pointer starts so.
    Under(&'static str),
    /// Its pointer leads through one of these keys.
    Within(&'static [&'static str]),
    Expecting(&'static str),
    /// Its message has these words. This is for two headlines that share a code and a place.
    Saying(&'static str),
}

/// `{flag}`, `{expected}` and `{actual}` in a headline are filled in from the diagnostic.
type Row = (&'static [Code], When, &'static str);

const ANY_CODE: &[Code] = &[];
const SYNTAX: &[Code] = &[
    INVALID_ENCODING,
    UTF16,
    INVALID_JSON,
    JSON_IN_FENCE,
    JSON_COMMENT,
    TRAILING_COMMA,
    DUPLICATE_KEY,
    NOT_AN_OBJECT,
];
const MALFORMED: &[Code] = &[INVALID_VALUE, WRONG_TYPE, MISSING_KEY];
const UNRESOLVED: &[Code] = &[UNKNOWN_REVISION, NO_MERGE_BASE, INVALID_RANGE];

/// What version 3 adds to findings.
const TARGETED_KEYS: &[&str] = &[
    "review_head_sha",
    "verification",
    "incomplete_review_routes",
    "prior_dispositions",
    "presentation_overrides",
    "id",
    "origin_head_sha",
    "assessment",
];
const TARGETED: &str = "findings envelope validation failed: targeted review evidence";

#[rustfmt::skip]
const BY_INPUT: &[(&str, &[Row])] = &[
    ("head_sha", &[(&[UNKNOWN_REVISION], Always, "--head-sha does not resolve to a commit")]),
    ("expected_prior_context_path", &[(&[INVALID_PATH], Always, "--expected-prior-context-path must be repo-relative or null")]),
    ("base_ref", &[
        (&[MISSING_ARGUMENT], Always, "--base-ref is required for pr-review"),
        (&[UNKNOWN_REVISION], Always, "base ref does not resolve"),
        (&[BASE_MISMATCH], Always, "pr-review base ref must equal provider PR diff base"),
    ]),
    ("scope_decision", &[
        (SYNTAX, Always, "scope decision JSON validation failed"),
        (&[SURFACE_MISMATCH], Always, "scope decision surface mismatch"),
        (&[HEAD_MISMATCH], Always, "scope decision head mismatch"),
        (&[INVALID_PATH], Under("/changed_files/"), "scope changed files contain invalid path identity"),
        (&[UNKNOWN_KEY], At("/scope_reason_codes"), "scope decision schema mismatch: scope_reason_codes is not allowed for pr-review"),
        (&[UNKNOWN_KEY], At("/scope_explanation"), "scope decision schema mismatch: scope_explanation is not allowed for pr-review"),
        (&[WRONG_TYPE, EMPTY_TEXT, MISSING_KEY], At("/candidate_narrow_range"), "scope decision schema mismatch: candidate_narrow_range must be a nonempty string"),
        (&[MISSING_KEY], At("/scope_explanation"), "scope_explanation is required"),
        (&[EMPTY_TEXT], At("/scope_explanation"), "scope_explanation must not be empty"),
        (&[MISSING_KEY], At("/scope_reason_codes"), "scope_reason_codes is required"),
        (&[WRONG_TYPE], At("/scope_reason_codes"), "scope_reason_codes must be an array"),
        (&[WRONG_TYPE, EMPTY_TEXT], Under("/scope_reason_codes/"), "scope_reason_codes must contain non-empty strings"),
        (&[INVALID_VALUE], Under("/scope_reason_codes/"), "unknown scope reason code: {actual}"),
        (&[DUPLICATE_ITEM], Under("/scope_reason_codes/"), "duplicate scope reason code: {actual}"),
        (&[RESERVED_REASON_CODE], Always, "reserved scope reason code: {actual}"),
        (&[LINKED_FILE_MISMATCH], Always, "provider scope evidence file mismatch"),
        (&[DIGEST_MISMATCH], Always, "provider scope evidence digest mismatch"),
        (&[UNKNOWN_ESCALATION_REASON], Always, "unknown escalation reason"),
        (&[SEMANTICS_UNCHECKED], Always, "semantic decision must be checked"),
        (&[INVALID_RANGE], Always, "full range must end at HEAD"),
        (&[INVALID_BASE], Always, "full range base ref is invalid"),
        (&[BASE_MISMATCH], Always, "full range does not match caller base ref"),
        (UNRESOLVED, Always, "review range does not resolve"),
        (&[RANGE_MISMATCH], At("/full_range"), "full range must use provider PR diff base"),
        (&[RANGE_MISMATCH], Always, "full escalation selected_range must equal full_range"),
        (&[USABILITY_MISMATCH], Always, "follow-up usability does not match git"),
        (&[MODE_MISMATCH], Expecting("initial"), "full baseline requires initial mode"),
        (&[MODE_MISMATCH], Always, "full follow-up requires follow-up mode"),
        (&[NARROW_IN_INITIAL_MODE], Always, "narrow scope requires follow-up mode"),
        (&[NARROW_WITHOUT_LAST_REVIEW], Always, "narrow scope requires last_reviewed_sha"),
        (&[NARROW_FROM_UNUSABLE_COMMIT], Always, "narrow scope requires usable follow-up sha"),
        (&[NARROW_RANGE_MISMATCH], Always, "narrow scope must use last-reviewed-sha..HEAD"),
        (&[INITIAL_CANDIDATE_MISMATCH], Always, "initial candidate_narrow_range must equal full_range"),
        (&[UNUSABLE_CANDIDATE_MISMATCH], Always, "unusable follow-up scope must use full range"),
        (&[NARROW_WITH_ESCALATION], At("/escalation_reasons"), "narrow scope cannot contain escalation reasons"),
        (&[NARROW_WITH_ESCALATION], Always, "narrow scope cannot claim full escalation"),
        (&[FULL_WITHOUT_REASON], Always, "full follow-up requires escalation reason"),
        (&[AMBIGUOUS_BUT_NARROW], Always, "ambiguous semantic scope requires full review"),
        (&[AMBIGUITY_NOT_ALLOWED], Always, "ambiguous semantic scope requires explicit allowance"),
        (&[CHANGED_FILES_MISMATCH, DUPLICATE_ITEM], Always, "changed files do not match selected range"),
        (&[COUNT_MISMATCH], Saying("since the last review"), "changed file count does not match candidate range"),
        (&[COUNT_MISMATCH], Always, "changed file count does not match selected range"),
        (&[CANDIDATE_COUNT_MISMATCH], Always, "changed file count does not match candidate range"),
        (&[LANGUAGE_HINTS_MISMATCH], Always, "language hints do not match selected range"),
        (&[FULL_REVIEW_REQUIRED], Expecting("file-count"), "file count requires full review"),
        (&[FULL_REVIEW_REQUIRED], Expecting("governance-path"), "governed path requires full review"),
        (&[FULL_REVIEW_REQUIRED], Always, "configured path requires full review"),
        (&[ESCALATION_REASON_MISSING], Always, "{expected} escalation reason missing"),
        (&[ESCALATION_REASON_UNFOUNDED], Always, "{actual} escalation reason missing"),
        (&[FOLLOW_UP_REASON_IN_FIRST_REVIEW], Always, "not-followup escalation reason missing"),
        (&[MECHANICAL_FACT_MISMATCH], At("/mechanical_facts/mechanical_escalate_full"), "mechanical escalation does not match git"),
        (&[MECHANICAL_FACT_MISMATCH], Always, "mechanical escalation reason does not match git"),
        (&[NARROW_CODE_ON_FULL_REVIEW], Always, "narrow_allowed requires narrow follow-up scope"),
        (&[INITIAL_REASON_CODE_MISSING], Always, "initial full review requires scope_reason_codes range_validation"),
        (&[REASON_CODES_MISMATCH], Expecting("`narrow_allowed`"), "narrow follow-up requires scope_reason_codes narrow_allowed"),
        (&[REASON_CODES_MISMATCH], Always, "scope reason codes do not match escalation reasons"),
        (&[PRIOR_PATH_WITHOUT_KIND], Always, "none prior context requires null path"),
        (&[PRIOR_CONTEXT_IN_FIRST_REVIEW], Always, "initial scope requires no prior context"),
        (&[PRIOR_CONTEXT_MISMATCH], At("/prior_context/kind"), "prior context kind mismatch"),
        (&[PRIOR_CONTEXT_MISMATCH], Always, "prior context path mismatch"),
        (ANY_CODE, Under(""), "scope decision schema mismatch"),
    ]),
    ("provider_scope_evidence", &[
        (&[MISSING_ARGUMENT], Always, "--provider-scope-evidence-file is required for pr-review"),
        (&[ARTIFACT_MISNAMED], Always, "provider scope evidence path mismatch"),
        (SYNTAX, Always, "provider evidence JSON validation failed"),
        (MALFORMED, At("/baseRefOid"), "provider evidence baseRefOid is malformed"),
        (MALFORMED, At("/headRefOid"), "provider evidence headRefOid is malformed"),
        (MALFORMED, At("/provider_pr_diff_base_sha"), "provider evidence provider_pr_diff_base_sha is malformed"),
        (MALFORMED, At("/local_review_head_sha"), "provider evidence local_review_head_sha is malformed"),
        (&[HEAD_MISMATCH], At("/headRefOid"), "provider evidence head mismatch"),
        (&[HEAD_MISMATCH], Always, "provider evidence local head mismatch"),
        (&[RANGE_MISMATCH], Always, "provider evidence full range mismatch"),
        (&[UNKNOWN_REVISION], At("/baseRefOid"), "provider baseRefOid does not resolve"),
        (&[UNKNOWN_REVISION], Always, "provider PR diff base does not resolve"),
        (&[NOT_THE_MERGE_BASE], Always, "provider PR diff base must equal single merge base"),
        (&[PATH_NOT_UTF8], Always, "invalid UTF-8 in git name-status output"),
        (&[DUPLICATE_ITEM], Always, "provider evidence contains duplicate file entries"),
        (&[FILE_LISTS_DISAGREE], Always, "provider/local file evidence mismatch"),
        (&[FILE_EVIDENCE_MISMATCH], Always, "local provider evidence does not match git"),
        (&[PATCH_EVIDENCE_MISMATCH], Always, "provider/local patch evidence mismatch"),
        (&[DIFF_DIGESTS_DISAGREE], Always, "provider/local diff digest mismatch"),
        (&[DIFF_DIGEST_MISMATCH], Always, "local diff digest does not match git"),
        (ANY_CODE, Under(""), "provider evidence schema mismatch"),
    ]),
    ("findings", &[
        (SYNTAX, Always, "findings envelope JSON validation failed"),
        (&[ANCHOR_OUTSIDE_DIFF], Always, "inline anchor is outside selected review diff"),
        (&[ANCHOR_CROSSES_HUNKS], Always, "inline anchor range crosses selected review diff hunks"),
        (&[ANCHOR_OUTSIDE_GITHUB_DIFF, ONE_LINE_RANGE, EMPTY_BODY, BODY_TOO_LONG], Always, "GitHub would refuse this review"),
        (&[HEAD_MISMATCH], Always, "findings review head mismatch"),
        (&[CANNOT_APPROVE], Always, "incomplete or blocking review cannot approve"),
        (&[REVIEW_EVIDENCE_MISMATCH, EMPTY_TEXT], Always, TARGETED),
        (&[DUPLICATE_ITEM], Within(&["findings", "carry_forward"]), TARGETED),
        (ANY_CODE, Within(TARGETED_KEYS), TARGETED),
        (ANY_CODE, Under(""), "findings envelope validation failed"),
    ]),
    ("review_body", &[
        (&[ARTIFACT_PATH_TRAVERSAL], Always, "review body path validation failed: {actual}"),
        (&[FOLDER_IS_SYMLINK], Always, "review body must not be reached through a symlink: {actual}"),
        (&[EMPTY_BODY, BODY_TOO_LONG], Always, "GitHub would refuse this review"),
        (SYNTAX, Always, "review body must be UTF-8"),
    ]),
    ("review_payload", &[
        (SYNTAX, Always, "review payload JSON validation failed"),
        (ANY_CODE, Under(""), "approved review payload does not match generated payload"),
    ]),
    ("approval_summary", &[
        (SYNTAX, Always, "approval summary JSON validation failed"),
        (&[GATE_PASSED_FORBIDDEN], Always, "approval summary contains forbidden field: gate_passed"),
        (&[INVALID_VALUE], At("/terminal_state"), "approval summary terminal_state is invalid"),
        (&[HEAD_MISMATCH], Always, "approval summary head mismatch"),
        (&[INVALID_BASE], Always, "approval summary base_ref is invalid"),
        (&[RANGE_MISMATCH], Always, "approval summary full range does not match base_ref"),
        (UNRESOLVED, At("/base_ref"), "approval summary base_ref does not resolve"),
        (UNRESOLVED, Always, "review range does not resolve"),
        (&[LINKED_FILE_MISMATCH], At("/findings_file"), "approval summary linked findings path mismatch"),
        (&[LINKED_FILE_MISMATCH], Always, "approval summary linked scope-decision path mismatch"),
        (&[ARTIFACT_MISNAMED], Always, "findings path mismatch"),
        (&[LINKED_RANGE_MISMATCH], At("/selected_range"), "linked scope decision selected range mismatch"),
        (&[LINKED_RANGE_MISMATCH], Always, "linked scope decision full range mismatch"),
        (&[VERIFICATION_STATE_MISMATCH], Always, "approval verification state mismatch"),
        (&[DIGEST_MISMATCH], At("/findings_sha256"), "approval summary findings digest mismatch"),
        (&[DIGEST_MISMATCH], Always, "approval summary scope-decision digest mismatch"),
        (&[COUNT_MISMATCH], At("/blocker_count"), "approval summary blocker count mismatch"),
        (&[COUNT_MISMATCH], At("/nit_count"), "approval summary nit count mismatch"),
        (&[COUNT_MISMATCH], At("/carry_forward_count"), "approval summary carry-forward count mismatch"),
        (&[COUNT_MISMATCH], Always, "approval summary incomplete topical count mismatch"),
        (&[TERMINAL_STATE_MISMATCH], Always, "approval summary terminal_state contradicts counts"),
        (ANY_CODE, Under(""), "approval summary schema mismatch"),
    ]),
    ("risk_signals", &[
        (SYNTAX, Always, "risk-signals JSON validation failed"),
        (&[INVALID_VALUE], At("/reviewed_head_sha"), "risk-signals head is malformed"),
        (&[HEAD_MISMATCH], Always, "risk-signals head mismatch"),
        (&[RANGE_MISMATCH, INVALID_RANGE], Always, "risk-signals reviewed range mismatch"),
        (UNRESOLVED, At("/reviewed_base_sha"), "risk-signals base sha does not resolve"),
        (UNRESOLVED, Always, "review range does not resolve"),
        (&[BASE_MISMATCH], At("/reviewed_base_ref"), "risk-signals base ref mismatch"),
        (&[BASE_MISMATCH], Always, "risk-signals base sha mismatch"),
        (&[DUPLICATE_ITEM], Always, "risk-signals changed files contain duplicates"),
        (&[CHANGED_FILES_MISMATCH], Always, "risk-signals changed files do not match expected range"),
        (ANY_CODE, Under(""), "risk-signals schema mismatch"),
    ]),
    ("prior_threads", &[
        (SYNTAX, Always, "prior-thread shape validation failed"),
        (&[INVERTED_LINES], Always, "prior-thread line range is inverted"),
        (&[INVALID_TIMESTAMP], Always, "prior-thread timestamp validation failed"),
        (&[MODEL_CONTEXT_MISMATCH], Always, "prior-thread model-context eligibility validation failed"),
        (ANY_CODE, Under("/dropped/"), "dropped-thread shape validation failed"),
        (ANY_CODE, Under(""), "prior-thread shape validation failed"),
    ]),
];

/// Tried last, whatever the input.
#[rustfmt::skip]
const OTHERWISE: &[Row] = &[
    (&[NOT_A_REPOSITORY], Always, "failed to determine git repository root"),
    (&[NOT_REPOSITORY_ROOT], Always, "must run from the repository root"),
    (&[HISTORY_OVERRIDDEN], Always, "canonical Git object graph hardening failed"),
    (&[LOCAL_ATTRIBUTES], Always, "canonical diff driver discovery failed"),
    (&[LOCAL_DIFF_CONFIG], Always, "canonical Git local interpretation hardening failed"),
    (&[HEAD_NOT_CHECKED_OUT], Always, "--head-sha must match current repository HEAD"),
    (&[ARTIFACT_PATH_TRAVERSAL], Always, "path traversal: {actual}"),
    (&[ARTIFACT_PATH_NESTED], Always, "nested {flag} path rejected: {actual}"),
    (&[ARTIFACT_PATH_INVALID], Always, "{flag} path validation failed: {actual}"),
    (&[ARTIFACT_MISSING], Always, "{flag} missing or not a regular file: {actual}"),
    (&[ARTIFACT_IS_SYMLINK], Always, "{flag} must not be a symlink: {actual}"),
    (&[FOLDER_IS_SYMLINK], Always, ".ephemeral must be a directory, not a symlink"),
    (&[PATH_NOT_UTF8], Always, "invalid UTF-8 in git changed files output"),
];

/// The headline of the first row that fits `fault`, or else its own message.
pub(super) fn of(fault: &Diagnostic) -> String {
    let fits = |(codes, when, _): &&Row| {
        (codes.is_empty() || codes.contains(&fault.code))
            && match *when {
                Always => true,
                At(pointer) => fault.pointer.as_deref() == Some(pointer),
                Under(start) => {
                    fault.pointer.as_deref().is_some_and(|pointer| pointer.starts_with(start))
                }
                Within(keys) => {
                    fault.pointer.iter().flat_map(|it| it.split('/')).any(|key| keys.contains(&key))
                }
                Expecting(value) => fault.expected.as_deref() == Some(value),
                Saying(words) => fault.message.contains(words),
            }
    };
    let own = BY_INPUT
        .iter()
        .filter(|(input, _)| Some(*input) == fault.input)
        .flat_map(|(_, rows)| *rows);
    let headline =
        own.chain(OTHERWISE).find(fits).map_or(fault.message.clone(), |(_, _, headline)| {
            let values = [
                ("{flag}", Some(&flag(fault))),
                ("{expected}", fault.expected.as_ref()),
                ("{actual}", fault.actual.as_ref()),
            ];
            values.iter().fold((*headline).to_owned(), |line, (slot, value)| {
                line.replace(slot, value.map_or("", String::as_str))
            })
        });
    printable_line(&headline).into_owned()
}

/// The flag that names the faulty file. A file that a summary links goes by the flag of its kind.
fn flag(fault: &Diagnostic) -> String {
    match fault.input.unwrap_or_default() {
        "review_body" => "review body".to_owned(),
        field => format!("--{}-file", field.trim_end_matches("_file").replace('_', "-")),
    }
}
