//! From flags to the requests of the six artifact commands.

use super::flags::*;
use super::{ArtifactCommand, row};
use crate::artifacts::{
    Approval, FindingsSchema, PriorThreadsSchema, Provider, ReviewPayload, RiskSignalsSchema,
    ScopeSchema, Surface,
};
use crate::cli::Output;
use crate::cli::command::{CommandRow, HasRow};
use crate::git::CommitId;
use crate::operations::{
    CompareApprovedPayloadRequest, ValidateApprovalSummaryRequest, ValidateDiffAnchorsRequest,
    ValidatePriorThreadsRequest, ValidateRiskSignalsRequest, ValidateScopeDecisionRequest,
};
use crate::{Operation, Pattern, Warnings};

/// Of several that are missing, the first is the headline.
const SCOPE_REQUIRED: &[&Flag] =
    &[SCOPE, SURFACE, HEAD, SCHEMA, PRIOR_KIND, PRIOR_PATH, GOVERNED, MAX_FILES];
const SCOPE_OPTIONAL: &[&Flag] = &[BASE, EVIDENCE, CONFIGURED, AMBIGUOUS];
const FINDINGS_OPTIONAL: &[&Flag] = &[FINDINGS_SCHEMA, DENY_WARNINGS];

macro_rules! scope_example {
    ($command:literal $(, $more:literal)?) => {
        concat!(
            "reviewproof ", $command, r#" --surface pr-review --head-sha "$HEAD" --base-ref "$MERGE_BASE" \
    --scope-decision-file "$AT-scope-decision.json" --expected-schema pr-review/scope-decision/v1 \
    --provider-scope-evidence-file "$AT-provider-scope-evidence.json" \
    --expected-prior-context-kind none --expected-prior-context-path null \
    --governed-path-pattern '^docs/adr/' --max-narrow-changed-files 5"#, $(" \\\n    ", $more,)?
            "\n  where AT=.ephemeral/$BRANCH-$HEAD",
        )
    };
}

macro_rules! have_rows {
    ($($request:ident),+) => {
        $(impl HasRow for $request {
            const ROW: CommandRow = row::<Self>();
        })+
    };
}

have_rows!(
    ValidateScopeDecisionRequest,
    ValidateDiffAnchorsRequest,
    CompareApprovedPayloadRequest,
    ValidatePriorThreadsRequest,
    ValidateApprovalSummaryRequest,
    ValidateRiskSignalsRequest
);

impl Flags<'_> {
    fn head(&mut self) -> Option<CommitId> {
        self.read(HEAD, "must be a 40-character lowercase hex SHA", |head| {
            head.parse().ok().filter(CommitId::is_sha1)
        })
    }

    fn pattern(&mut self, flag: &Flag) -> Option<Pattern> {
        self.parsed(flag, "must be a valid extended regular expression")
    }

    /// Whether the surface is `only`, the one that `C` works on.
    fn surface_is<C: Operation>(&mut self, only: Surface) -> bool {
        let message = format!("{} requires --surface {only}", C::NAME);
        self.get(SURFACE) == Some(only.as_str())
            || self.refuse(SURFACE, message, &format!("use `--surface {only}`")).unwrap_or(false)
    }

    fn findings_schema(&mut self) -> Option<FindingsSchema> {
        self.parsed(FINDINGS_SCHEMA, "is invalid")
    }

    /// Callers need silence on success, so as text there are no warnings to look for.
    fn warnings(&self) -> Warnings {
        match (self.get(DENY_WARNINGS), self.get(FORMAT)) {
            (Some(_), _) => Warnings::Deny,
            (None, Some("json")) => Warnings::Report,
            (None, _) => Warnings::Ignore,
        }
    }
}

impl ArtifactCommand for ValidateScopeDecisionRequest {
    const ABOUT: &str =
        "Checks a scope decision, and a pull request's provider evidence, against Git";
    const EXAMPLE: &str = scope_example!("validate-scope-decision");
    const REQUIRED: &[&[&Flag]] = &[SCOPE_REQUIRED];
    const OPTIONAL: &[&[&Flag]] = &[SCOPE_OPTIONAL];

    fn from_flags(flags: &mut Flags<'_>) -> Option<Self> {
        let surface: Option<Surface> = flags.parsed(SURFACE, "must be pr-review or branch-review");
        let head_sha = flags.head();
        let schema: Option<ScopeSchema> = flags.parsed(SCHEMA, "is invalid");
        if let Some(expected) = surface
            .map(Surface::scope_schema)
            .filter(|expected| schema.is_some_and(|schema| schema != *expected))
        {
            flags.refuse::<()>(
                SCHEMA,
                "--expected-schema does not match --surface".to_owned(),
                &format!("use `{expected}`"),
            );
        }
        let prior_kind = flags.parsed(PRIOR_KIND, "is invalid");
        let is_digits = |count: &str| count.bytes().all(|byte| byte.is_ascii_digit());
        let max_narrow_changed_files = flags.read(MAX_FILES, "must be an integer", |count| {
            is_digits(count).then(|| count.parse().unwrap_or(u64::MAX))
        });
        let allow_ambiguous_full_escalation =
            flags.read(AMBIGUOUS, "must be true or false", |value| value.parse().ok());
        let (governed_path_pattern, configured_path_pattern) =
            (flags.pattern(GOVERNED), flags.pattern(CONFIGURED));
        let mut request = Self::new(surface?, head_sha?, flags.file(SCOPE)?);
        request.base_ref = flags.text(BASE);
        request.provider_scope_evidence = flags.file(EVIDENCE);
        request.expected_prior_context_kind = prior_kind?;
        request.expected_prior_context_path = flags.text(PRIOR_PATH).filter(|path| path != "null");
        request.governed_path_pattern = governed_path_pattern;
        request.configured_path_pattern = configured_path_pattern;
        request.max_narrow_changed_files = max_narrow_changed_files;
        request.allow_ambiguous_full_escalation = allow_ambiguous_full_escalation;
        flags.faults.extend(request.conflicts());
        Some(request)
    }
}

fn pull_request_scope<C: Operation>(flags: &mut Flags<'_>) -> Option<ValidateScopeDecisionRequest> {
    flags
        .surface_is::<C>(Surface::PrReview)
        .then(|| ValidateScopeDecisionRequest::from_flags(flags))?
}

impl ArtifactCommand for ValidateDiffAnchorsRequest {
    const ABOUT: &str = "Checks that each inline finding lies in one hunk of the reviewed diff";
    const EXAMPLE: &str =
        scope_example!("validate-diff-anchors", r#"--findings-file "$AT-findings.json""#);
    const REQUIRED: &[&[&Flag]] = &[SCOPE_REQUIRED, &[FINDINGS]];
    const OPTIONAL: &[&[&Flag]] = &[SCOPE_OPTIONAL, FINDINGS_OPTIONAL];

    fn from_flags(flags: &mut Flags<'_>) -> Option<Self> {
        let (scope, findings_schema) = (pull_request_scope::<Self>(flags), flags.findings_schema());
        let mut request = Self::new(scope?, flags.file(FINDINGS)?);
        (request.findings_schema, request.warnings) = (findings_schema, flags.warnings());
        Some(request)
    }
}

impl ArtifactCommand for CompareApprovedPayloadRequest {
    const ABOUT: &str =
        "Checks that an approved payload is the review that the findings give, and prints it";
    const EXAMPLE: &str = scope_example!(
        "compare-approved-payload",
        r#"--findings-file "$AT-findings.json" --review-body-file "$AT-review-body.md" \
    --review-event COMMENT --review-payload-file "$AT-review-payload.json""#
    );
    const REQUIRED: &[&[&Flag]] = &[SCOPE_REQUIRED, &[FINDINGS, BODY, PAYLOAD, EVENT]];
    const OPTIONAL: &[&[&Flag]] = &[SCOPE_OPTIONAL, FINDINGS_OPTIONAL];

    fn from_flags(flags: &mut Flags<'_>) -> Option<Self> {
        let (scope, findings_schema) = (pull_request_scope::<Self>(flags), flags.findings_schema());
        let review_event = flags.parsed(EVENT, "must be APPROVE, REQUEST_CHANGES, or COMMENT");
        let [findings, body, payload] = [FINDINGS, BODY, PAYLOAD].map(|flag| flags.file(flag));
        let mut request = Self::new(scope?, findings?, body?, review_event?, payload?);
        (request.findings_schema, request.warnings) = (findings_schema, flags.warnings());
        Some(request)
    }

    fn print(payload: &ReviewPayload, _: &Flags<'_>, output: &mut Output<'_>) {
        output.exact_json(payload);
    }
}

impl ArtifactCommand for ValidatePriorThreadsRequest {
    const ABOUT: &str = "Checks the review threads that a pull request already has";
    const EXAMPLE: &str = r#"reviewproof validate-prior-threads --surface pr-review --head-sha "$HEAD" --provider github \
    --prior-threads-file .ephemeral/pr-prior-threads.json --expected-schema pr-review/prior-threads/v1"#;
    const REQUIRED: &[&[&Flag]] = &[&[SURFACE, HEAD, THREADS, SCHEMA, PROVIDER]];
    const OPTIONAL: &[&[&Flag]] = &[];

    fn from_flags(flags: &mut Flags<'_>) -> Option<Self> {
        flags.surface_is::<Self>(Surface::PrReview);
        let head = flags.head();
        flags.exactly(SCHEMA, PriorThreadsSchema::V1.as_str());
        flags.exactly(PROVIDER, Provider::Github.as_str());
        Some(Self::new(head?, flags.file(THREADS)?))
    }
}

impl ArtifactCommand for ValidateApprovalSummaryRequest {
    const ABOUT: &str =
        "Checks a branch's approval summary, with the scope decision and findings that it links";
    const EXAMPLE: &str = r#"reviewproof validate-approval-summary --surface branch-review --head-sha "$HEAD" \
    --approval-summary-file ".ephemeral/$BRANCH-$HEAD-approval-summary.json" --emit-gate-result"#;
    const REQUIRED: &[&[&Flag]] = &[&[SURFACE, HEAD, SUMMARY]];
    const OPTIONAL: &[&[&Flag]] =
        &[&[LINKED_FINDINGS, LINKED_SCOPE, CONFIGURED, EMIT_GATE], FINDINGS_OPTIONAL];

    fn from_flags(flags: &mut Flags<'_>) -> Option<Self> {
        flags.surface_is::<Self>(Surface::BranchReview);
        let (head, configured_path_pattern, findings_schema) =
            (flags.head(), flags.pattern(CONFIGURED), flags.findings_schema());
        let mut request = Self::new(head?, flags.file(SUMMARY)?);
        request.expected_scope_decision_file = flags.text(LINKED_SCOPE);
        request.expected_findings_file = flags.text(LINKED_FINDINGS);
        request.configured_path_pattern = configured_path_pattern;
        (request.findings_schema, request.warnings) = (findings_schema, flags.warnings());
        Some(request)
    }

    fn print(approval: &Approval, flags: &Flags<'_>, output: &mut Output<'_>) {
        if flags.get(EMIT_GATE).is_some() {
            let gate = serde_json::json!({"terminal_state": approval.terminal_state, "gate_result": approval.gate_result});
            output.exact(format!("{gate}\n"));
        }
    }
}

impl ArtifactCommand for ValidateRiskSignalsRequest {
    const ABOUT: &str = "Checks an implementer's risk signals against Git";
    const EXAMPLE: &str = r#"reviewproof validate-risk-signals --surface branch-review --head-sha "$HEAD" \
    --risk-signals-file .ephemeral/task-risk-signals.json --expected-schema branch-review/risk-signals/v1 \
    --expected-reviewed-range main...HEAD"#;
    const REQUIRED: &[&[&Flag]] = &[&[SURFACE, HEAD, SIGNALS, SCHEMA, RANGE]];
    const OPTIONAL: &[&[&Flag]] = &[];

    fn from_flags(flags: &mut Flags<'_>) -> Option<Self> {
        flags.allow_only(
            Self::NAME,
            &[&Self::REQUIRED.concat()[..], &[FORMAT, FOLDER, DENY_WARNINGS]].concat(),
        );
        flags.surface_is::<Self>(Surface::BranchReview);
        let head = flags.head();
        flags.exactly(SCHEMA, RiskSignalsSchema::V1.as_str());
        Some(Self::new(head?, flags.file(SIGNALS)?, flags.get(RANGE)?))
    }
}
