// Written by `cargo xtask codegen`. Do not edit.

import type * as types from "../../node/generated/types.js";
import type { Report } from "../../node/index.js";

/** Checks a scope decision, and on a pull request its provider evidence, against Git and a policy. */
export function validateScopeDecision(request: types.ValidateScopeDecisionRequest): Promise<Report<types.ReviewScope>>;
/** Checks a scope decision, and on a pull request its provider evidence, against Git and a policy. */
export function validateScopeDecisionSync(request: types.ValidateScopeDecisionRequest): Report<types.ReviewScope>;

/** Checks a pull request's scope, and that each inline finding lies in one hunk of the reviewed diff. */
export function validateDiffAnchors(request: types.ValidateDiffAnchorsRequest): Promise<Report<types.ReviewScope>>;
/** Checks a pull request's scope, and that each inline finding lies in one hunk of the reviewed diff. */
export function validateDiffAnchorsSync(request: types.ValidateDiffAnchorsRequest): Report<types.ReviewScope>;

/**
 * Checks a pull request's scope and anchors, and that an approved payload is the review that the
 * findings give.
 */
export function compareApprovedPayload(request: types.CompareApprovedPayloadRequest): Promise<Report<types.ReviewPayload>>;
/**
 * Checks a pull request's scope and anchors, and that an approved payload is the review that the
 * findings give.
 */
export function compareApprovedPayloadSync(request: types.CompareApprovedPayloadRequest): Report<types.ReviewPayload>;

/** Checks the review threads that a pull request already has. */
export function validatePriorThreads(request: types.ValidatePriorThreadsRequest): Promise<Report<null>>;
/** Checks the review threads that a pull request already has. */
export function validatePriorThreadsSync(request: types.ValidatePriorThreadsRequest): Report<null>;

/**
 * Checks a branch's approval summary with the scope decision and the findings that it links. A valid
 * summary can still be blocking.
 */
export function validateApprovalSummary(request: types.ValidateApprovalSummaryRequest): Promise<Report<types.Approval>>;
/**
 * Checks a branch's approval summary with the scope decision and the findings that it links. A valid
 * summary can still be blocking.
 */
export function validateApprovalSummarySync(request: types.ValidateApprovalSummaryRequest): Report<types.Approval>;

/** Checks an implementer's risk signals against Git. */
export function validateRiskSignals(request: types.ValidateRiskSignalsRequest): Promise<Report<types.CommitRange>>;
/** Checks an implementer's risk signals against Git. */
export function validateRiskSignalsSync(request: types.ValidateRiskSignalsRequest): Report<types.CommitRange>;

/** Writes provider evidence for the checked-out commit from what GitHub returned. */
export function deriveEvidence(request: types.DeriveEvidenceRequest): Promise<Report<types.DerivedProviderEvidence>>;
/** Writes provider evidence for the checked-out commit from what GitHub returned. */
export function deriveEvidenceSync(request: types.DeriveEvidenceRequest): Report<types.DerivedProviderEvidence>;

/** Chooses a narrow or a full review, and writes the scope decision with its grounds. */
export function deriveScope(request: types.DeriveScopeRequest): Promise<Report<types.DerivedScopeDecision>>;
/** Chooses a narrow or a full review, and writes the scope decision with its grounds. */
export function deriveScopeSync(request: types.DeriveScopeRequest): Report<types.DerivedScopeDecision>;

/** Writes the review to post from findings, a body and an event, unless GitHub would refuse it. */
export function derivePayload(request: types.DerivePayloadRequest): Promise<Report<types.DerivedReviewPayload>>;
/** Writes the review to post from findings, a body and an event, unless GitHub would refuse it. */
export function derivePayloadSync(request: types.DerivePayloadRequest): Report<types.DerivedReviewPayload>;

/** Writes a branch's approval summary, with its counts, digests and terminal state. */
export function deriveSummary(request?: types.DeriveSummaryRequest): Promise<Report<types.DerivedApprovalSummary>>;
/** Writes a branch's approval summary, with its counts, digests and terminal state. */
export function deriveSummarySync(request?: types.DeriveSummaryRequest): Report<types.DerivedApprovalSummary>;

/** Writes risk signals for the checked-out commit. Each signal is `none`, `present` or `unknown`. */
export function deriveRiskSignals(request: types.DeriveRiskSignalsRequest): Promise<Report<types.DerivedRiskSignals>>;
/** Writes risk signals for the checked-out commit. Each signal is `none`, `present` or `unknown`. */
export function deriveRiskSignalsSync(request: types.DeriveRiskSignalsRequest): Report<types.DerivedRiskSignals>;

/** Writes a pull request's prior threads from GitHub's GraphQL reply. */
export function derivePriorThreads(request: types.DerivePriorThreadsRequest): Promise<Report<types.DerivedPriorThreads>>;
/** Writes a pull request's prior threads from GitHub's GraphQL reply. */
export function derivePriorThreadsSync(request: types.DerivePriorThreadsRequest): Report<types.DerivedPriorThreads>;

/** Passes only if the checked-out commit is approved, and no blocker of any review of its branch is open. */
export function gate(request?: types.GateRequest): Promise<Report<types.GateVerdict>>;
/** Passes only if the checked-out commit is approved, and no blocker of any review of its branch is open. */
export function gateSync(request?: types.GateRequest): Report<types.GateVerdict>;

/** Lists a change for a model to review, with every line numbered so that `check` finds what it quotes. */
export function prepare(request?: types.PrepareRequest): Promise<Report<types.Prepared>>;
/** Lists a change for a model to review, with every line numbered so that `check` finds what it quotes. */
export function prepareSync(request?: types.PrepareRequest): Report<types.Prepared>;

/**
 * Drops a reviewer's findings that are provably false, and anchors the rest where a forge takes them.
 *
 * With `diff`, `head` is the full id of the commit to pin a review to.
 */
export function check(request: types.CheckRequest): Promise<Report<types.CheckResult>>;
/**
 * Drops a reviewer's findings that are provably false, and anchors the rest where a forge takes them.
 *
 * With `diff`, `head` is the full id of the commit to pin a review to.
 */
export function checkSync(request: types.CheckRequest): Report<types.CheckResult>;

/** Checks findings as `check` does, then also drops those that a judge calls invalid. */
export function mergeDecisions(request: types.MergeDecisionsRequest): Promise<Report<types.CheckResult>>;
/** Checks findings as `check` does, then also drops those that a judge calls invalid. */
export function mergeDecisionsSync(request: types.MergeDecisionsRequest): Report<types.CheckResult>;

/** Runs `check` in steps, asking first for the files that would settle a doubt and then for a judge's decisions. */
export function checkNext(request: types.CheckNextRequest): Promise<Report<types.CheckNext>>;
/** Runs `check` in steps, asking first for the files that would settle a doubt and then for a judge's decisions. */
export function checkNextSync(request: types.CheckNextRequest): Report<types.CheckNext>;

/** Gives the next HTTP requests that publish findings on a pull request, and sends none. */
export function publishNext(request: types.PublishNextRequest): Promise<Report<types.PublishNext>>;
/** Gives the next HTTP requests that publish findings on a pull request, and sends none. */
export function publishNextSync(request: types.PublishNextRequest): Report<types.PublishNext>;

/**
 * Reviews a change in steps: asks for a model's reply to each part, checks them, and records or publishes the result.
 *
 * `base` is by default the pull request's, or else `origin/HEAD`.
 */
export function reviewNext(request?: types.ReviewNextRequest): Promise<Report<types.ReviewNext>>;
/**
 * Reviews a change in steps: asks for a model's reply to each part, checks them, and records or publishes the result.
 *
 * `base` is by default the pull request's, or else `origin/HEAD`.
 */
export function reviewNextSync(request?: types.ReviewNextRequest): Report<types.ReviewNext>;

/** Diffs two commits, byte for byte as Git does. */
export function diff(request: types.DiffRequest): Promise<Report<types.DiffResult>>;
/** Diffs two commits, byte for byte as Git does. */
export function diffSync(request: types.DiffRequest): Report<types.DiffResult>;

/** Pins the commit that an issue is validated against, and sorts its linked pull requests. */
export function issueBaseline(request: types.IssueBaselineRequest): Promise<Report<types.IssueBaseline>>;
/** Pins the commit that an issue is validated against, and sorts its linked pull requests. */
export function issueBaselineSync(request: types.IssueBaselineRequest): Report<types.IssueBaseline>;

/** Searches the baseline as `git grep` does, and lists the last seven days of commits. */
export function issueTrace(request: types.IssueTraceRequest): Promise<Report<types.IssueTrace>>;
/** Searches the baseline as `git grep` does, and lists the last seven days of commits. */
export function issueTraceSync(request: types.IssueTraceRequest): Report<types.IssueTrace>;

/** Scores the complexity of an issue from five grades. */
export function issueScore(request: types.IssueScoreRequest): Promise<Report<types.IssueScore>>;
/** Scores the complexity of an issue from five grades. */
export function issueScoreSync(request: types.IssueScoreRequest): Report<types.IssueScore>;

/** Says which model validates, plans, builds and reviews an issue, and at what effort. */
export function issueRoute(request?: types.IssueRouteRequest): Promise<Report<types.IssueRouting>>;
/** Says which model validates, plans, builds and reviews an issue, and at what effort. */
export function issueRouteSync(request?: types.IssueRouteRequest): Report<types.IssueRouting>;

/** Checks an agent's claims at the baseline, and derives and renders the verdict. */
export function issueVerdict(request: types.IssueVerdictRequest): Promise<Report<types.IssueVerdict>>;
/** Checks an agent's claims at the baseline, and derives and renders the verdict. */
export function issueVerdictSync(request: types.IssueVerdictRequest): Report<types.IssueVerdict>;

/** Checks a verdict that an agent wrote against the arithmetic, the rules and the code. */
export function issueCheck(request: types.IssueCheckRequest): Promise<Report<types.IssueVerdict>>;
/** Checks a verdict that an agent wrote against the arithmetic, the rules and the code. */
export function issueCheckSync(request: types.IssueCheckRequest): Report<types.IssueVerdict>;

/** Gives an issue its verdict's score, in the title, rationale line and Execution block. */
export function issueRestamp(request: types.IssueRestampRequest): Promise<Report<types.IssueEdit>>;
/** Gives an issue its verdict's score, in the title, rationale line and Execution block. */
export function issueRestampSync(request: types.IssueRestampRequest): Report<types.IssueEdit>;

/** Checks the children of a divided issue, and says what to file and what the parent gains. */
export function issueSplit(request: types.IssueSplitRequest): Promise<Report<types.IssueSplit>>;
/** Checks the children of a divided issue, and says what to file and what the parent gains. */
export function issueSplitSync(request: types.IssueSplitRequest): Report<types.IssueSplit>;

/** Gives the next command for closing an issue, or the reason to stop. */
export function issueClose(request: types.IssueCloseRequest): Promise<Report<types.IssueClosing>>;
/** Gives the next command for closing an issue, or the reason to stop. */
export function issueCloseSync(request: types.IssueCloseRequest): Report<types.IssueClosing>;

/** Lists what an issue and its spec ask of a change, with hints on where to look. */
export function conformPlan(request: types.ConformPlanRequest): Promise<Report<types.ConformancePlan>>;
/** Lists what an issue and its spec ask of a change, with hints on where to look. */
export function conformPlanSync(request: types.ConformPlanRequest): Report<types.ConformancePlan>;

/** Checks a judgement of every item against the change, and gives the verdict and its report. */
export function conformVerdict(request: types.ConformVerdictRequest): Promise<Report<types.ConformanceResult>>;
/** Checks a judgement of every item against the change, and gives the verdict and its report. */
export function conformVerdictSync(request: types.ConformVerdictRequest): Report<types.ConformanceResult>;

/** Picks an assessment, and lists its risks that have no verdict yet. */
export function assessStatus(request?: types.AssessStatusRequest): Promise<Report<types.AssessmentStatus>>;
/** Picks an assessment, and lists its risks that have no verdict yet. */
export function assessStatusSync(request?: types.AssessStatusRequest): Report<types.AssessmentStatus>;

/** Begins a fresh run, which sets any earlier verdicts aside, or resumes the last one. */
export function assessStart(request?: types.AssessStartRequest): Promise<Report<types.AssessmentStatus>>;
/** Begins a fresh run, which sets any earlier verdicts aside, or resumes the last one. */
export function assessStartSync(request?: types.AssessStartRequest): Report<types.AssessmentStatus>;

/** Searches the working tree, as it is, for the hints of one risk. */
export function assessLocate(request: types.AssessLocateRequest): Promise<Report<types.RiskLocations>>;
/** Searches the working tree, as it is, for the hints of one risk. */
export function assessLocateSync(request: types.AssessLocateRequest): Report<types.RiskLocations>;

/** Checks one verdict or several, with their evidence, and checkpoints them in the validation file. */
export function assessRecord(request: types.AssessRecordRequest): Promise<Report<types.RecordedVerdict>>;
/** Checks one verdict or several, with their evidence, and checkpoints them in the validation file. */
export function assessRecordSync(request: types.AssessRecordRequest): Report<types.RecordedVerdict>;

/** Counts the verdicts, rechecks their evidence, and says whether the work may be called done. */
export function assessSummary(request?: types.AssessSummaryRequest): Promise<Report<types.AssessmentSummary>>;
/** Counts the verdicts, rechecks their evidence, and says whether the work may be called done. */
export function assessSummarySync(request?: types.AssessSummaryRequest): Report<types.AssessmentSummary>;

/** Checks that telemetry events have exactly their allowed fields and values. */
export function assessTelemetry(request: types.AssessTelemetryRequest): Promise<Report<types.CheckedEvents>>;
/** Checks that telemetry events have exactly their allowed fields and values. */
export function assessTelemetrySync(request: types.AssessTelemetryRequest): Report<types.CheckedEvents>;

/** Gives the JSON Schema of a document, a request or a result, or lists the names. */
export function schema(request?: types.SchemaRequest): Promise<Report<types.SchemaResult>>;
/** Gives the JSON Schema of a document, a request or a result, or lists the names. */
export function schemaSync(request?: types.SchemaRequest): Report<types.SchemaResult>;

/** Says what a diagnostic code means and how to mend the fault. */
export function explain(request?: types.ExplainRequest): Promise<Report<types.ExplainResult>>;
/** Says what a diagnostic code means and how to mend the fault. */
export function explainSync(request?: types.ExplainRequest): Report<types.ExplainResult>;
