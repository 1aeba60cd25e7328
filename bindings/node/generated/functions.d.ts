// Written by `cargo xtask codegen`. Do not edit.

import type { Options, Report } from "../index.js";
import type * as types from "./types.js";

/** Checks a scope decision, and on a pull request its provider evidence, against Git and a policy. */
export function validateScopeDecision(request: types.ValidateScopeDecisionRequest, options?: Options): Promise<Report<types.ReviewScope>>;
/** Checks a scope decision, and on a pull request its provider evidence, against Git and a policy. */
export function validateScopeDecisionSync(request: types.ValidateScopeDecisionRequest, options?: Options): Report<types.ReviewScope>;

/** Checks a pull request's scope, and that each inline finding lies in one hunk of the reviewed diff. */
export function validateDiffAnchors(request: types.ValidateDiffAnchorsRequest, options?: Options): Promise<Report<types.ReviewScope>>;
/** Checks a pull request's scope, and that each inline finding lies in one hunk of the reviewed diff. */
export function validateDiffAnchorsSync(request: types.ValidateDiffAnchorsRequest, options?: Options): Report<types.ReviewScope>;

/**
 * Checks a pull request's scope and anchors, and that an approved payload is the review that the
 * findings give.
 */
export function compareApprovedPayload(request: types.CompareApprovedPayloadRequest, options?: Options): Promise<Report<types.ReviewPayload>>;
/**
 * Checks a pull request's scope and anchors, and that an approved payload is the review that the
 * findings give.
 */
export function compareApprovedPayloadSync(request: types.CompareApprovedPayloadRequest, options?: Options): Report<types.ReviewPayload>;

/** Checks the review threads that a pull request already has. */
export function validatePriorThreads(request: types.ValidatePriorThreadsRequest, options?: Options): Promise<Report<null>>;
/** Checks the review threads that a pull request already has. */
export function validatePriorThreadsSync(request: types.ValidatePriorThreadsRequest, options?: Options): Report<null>;

/**
 * Checks a branch's approval summary with the scope decision and the findings that it links. A valid
 * summary can still be blocking.
 */
export function validateApprovalSummary(request: types.ValidateApprovalSummaryRequest, options?: Options): Promise<Report<types.Approval>>;
/**
 * Checks a branch's approval summary with the scope decision and the findings that it links. A valid
 * summary can still be blocking.
 */
export function validateApprovalSummarySync(request: types.ValidateApprovalSummaryRequest, options?: Options): Report<types.Approval>;

/** Checks an implementer's risk signals against Git. */
export function validateRiskSignals(request: types.ValidateRiskSignalsRequest, options?: Options): Promise<Report<types.CommitRange>>;
/** Checks an implementer's risk signals against Git. */
export function validateRiskSignalsSync(request: types.ValidateRiskSignalsRequest, options?: Options): Report<types.CommitRange>;

/** Writes provider evidence for the checked-out commit from what GitHub returned. */
export function deriveEvidence(request: types.DeriveEvidenceRequest, options?: Options): Promise<Report<types.DerivedProviderEvidence>>;
/** Writes provider evidence for the checked-out commit from what GitHub returned. */
export function deriveEvidenceSync(request: types.DeriveEvidenceRequest, options?: Options): Report<types.DerivedProviderEvidence>;

/** Chooses a narrow or a full review, and writes the scope decision with its grounds. */
export function deriveScope(request: types.DeriveScopeRequest, options?: Options): Promise<Report<types.DerivedScopeDecision>>;
/** Chooses a narrow or a full review, and writes the scope decision with its grounds. */
export function deriveScopeSync(request: types.DeriveScopeRequest, options?: Options): Report<types.DerivedScopeDecision>;

/** Writes the review to post from findings, a body and an event, unless GitHub would refuse it. */
export function derivePayload(request: types.DerivePayloadRequest, options?: Options): Promise<Report<types.DerivedReviewPayload>>;
/** Writes the review to post from findings, a body and an event, unless GitHub would refuse it. */
export function derivePayloadSync(request: types.DerivePayloadRequest, options?: Options): Report<types.DerivedReviewPayload>;

/** Writes a branch's approval summary, with its counts, digests and terminal state. */
export function deriveSummary(request?: types.DeriveSummaryRequest, options?: Options): Promise<Report<types.DerivedApprovalSummary>>;
/** Writes a branch's approval summary, with its counts, digests and terminal state. */
export function deriveSummarySync(request?: types.DeriveSummaryRequest, options?: Options): Report<types.DerivedApprovalSummary>;

/** Writes risk signals for the checked-out commit. Each signal is `none`, `present` or `unknown`. */
export function deriveRiskSignals(request: types.DeriveRiskSignalsRequest, options?: Options): Promise<Report<types.DerivedRiskSignals>>;
/** Writes risk signals for the checked-out commit. Each signal is `none`, `present` or `unknown`. */
export function deriveRiskSignalsSync(request: types.DeriveRiskSignalsRequest, options?: Options): Report<types.DerivedRiskSignals>;

/** Writes a pull request's prior threads from GitHub's GraphQL reply. */
export function derivePriorThreads(request: types.DerivePriorThreadsRequest, options?: Options): Promise<Report<types.DerivedPriorThreads>>;
/** Writes a pull request's prior threads from GitHub's GraphQL reply. */
export function derivePriorThreadsSync(request: types.DerivePriorThreadsRequest, options?: Options): Report<types.DerivedPriorThreads>;

/** Passes only if the checked-out commit is approved, and no blocker of any review of its branch is open. */
export function gate(request?: types.GateRequest, options?: Options): Promise<Report<types.GateVerdict>>;
/** Passes only if the checked-out commit is approved, and no blocker of any review of its branch is open. */
export function gateSync(request?: types.GateRequest, options?: Options): Report<types.GateVerdict>;

/** Lists a change for a model to review, with every line numbered so that `check` finds what it quotes. */
export function prepare(request?: types.PrepareRequest, options?: Options): Promise<Report<types.Prepared>>;
/** Lists a change for a model to review, with every line numbered so that `check` finds what it quotes. */
export function prepareSync(request?: types.PrepareRequest, options?: Options): Report<types.Prepared>;

/**
 * Drops a reviewer's findings that are provably false, and anchors the rest where a forge takes them.
 *
 * With `diff`, `head` is the full id of the commit to pin a review to.
 */
export function check(request: types.CheckRequest, options?: Options): Promise<Report<types.CheckResult>>;
/**
 * Drops a reviewer's findings that are provably false, and anchors the rest where a forge takes them.
 *
 * With `diff`, `head` is the full id of the commit to pin a review to.
 */
export function checkSync(request: types.CheckRequest, options?: Options): Report<types.CheckResult>;

/** Checks findings as `check` does, then also drops those that a judge calls invalid. */
export function mergeDecisions(request: types.MergeDecisionsRequest, options?: Options): Promise<Report<types.CheckResult>>;
/** Checks findings as `check` does, then also drops those that a judge calls invalid. */
export function mergeDecisionsSync(request: types.MergeDecisionsRequest, options?: Options): Report<types.CheckResult>;

/** Runs `check` in steps, asking first for the files that would settle a doubt and then for a judge's decisions. */
export function checkNext(request: types.CheckNextRequest, options?: Options): Promise<Report<types.CheckNext>>;
/** Runs `check` in steps, asking first for the files that would settle a doubt and then for a judge's decisions. */
export function checkNextSync(request: types.CheckNextRequest, options?: Options): Report<types.CheckNext>;

/** Gives the next HTTP requests that publish findings on a pull request, and sends none. */
export function publishNext(request: types.PublishNextRequest, options?: Options): Promise<Report<types.PublishNext>>;
/** Gives the next HTTP requests that publish findings on a pull request, and sends none. */
export function publishNextSync(request: types.PublishNextRequest, options?: Options): Report<types.PublishNext>;

/**
 * Reviews a change in steps: asks for a model's reply to each part, checks them, and records or publishes the result.
 *
 * `base` is by default the pull request's, or else `origin/HEAD`.
 */
export function reviewNext(request?: types.ReviewNextRequest, options?: Options): Promise<Report<types.ReviewNext>>;
/**
 * Reviews a change in steps: asks for a model's reply to each part, checks them, and records or publishes the result.
 *
 * `base` is by default the pull request's, or else `origin/HEAD`.
 */
export function reviewNextSync(request?: types.ReviewNextRequest, options?: Options): Report<types.ReviewNext>;

/** Diffs two commits, byte for byte as Git does. */
export function diff(request: types.DiffRequest, options?: Options): Promise<Report<types.DiffResult>>;
/** Diffs two commits, byte for byte as Git does. */
export function diffSync(request: types.DiffRequest, options?: Options): Report<types.DiffResult>;

/** Pins the commit that an issue is validated against, and sorts its linked pull requests. */
export function issueBaseline(request: types.IssueBaselineRequest, options?: Options): Promise<Report<types.IssueBaseline>>;
/** Pins the commit that an issue is validated against, and sorts its linked pull requests. */
export function issueBaselineSync(request: types.IssueBaselineRequest, options?: Options): Report<types.IssueBaseline>;

/** Searches the baseline as `git grep` does, and lists the last seven days of commits. */
export function issueTrace(request: types.IssueTraceRequest, options?: Options): Promise<Report<types.IssueTrace>>;
/** Searches the baseline as `git grep` does, and lists the last seven days of commits. */
export function issueTraceSync(request: types.IssueTraceRequest, options?: Options): Report<types.IssueTrace>;

/** Scores the complexity of an issue from five grades. */
export function issueScore(request: types.IssueScoreRequest, options?: Options): Promise<Report<types.IssueScore>>;
/** Scores the complexity of an issue from five grades. */
export function issueScoreSync(request: types.IssueScoreRequest, options?: Options): Report<types.IssueScore>;

/** Says which model validates, plans, builds and reviews an issue, and at what effort. */
export function issueRoute(request?: types.IssueRouteRequest, options?: Options): Promise<Report<types.IssueRouting>>;
/** Says which model validates, plans, builds and reviews an issue, and at what effort. */
export function issueRouteSync(request?: types.IssueRouteRequest, options?: Options): Report<types.IssueRouting>;

/** Checks an agent's claims at the baseline, and derives and renders the verdict. */
export function issueVerdict(request: types.IssueVerdictRequest, options?: Options): Promise<Report<types.IssueVerdict>>;
/** Checks an agent's claims at the baseline, and derives and renders the verdict. */
export function issueVerdictSync(request: types.IssueVerdictRequest, options?: Options): Report<types.IssueVerdict>;

/** Checks a verdict that an agent wrote against the arithmetic, the rules and the code. */
export function issueCheck(request: types.IssueCheckRequest, options?: Options): Promise<Report<types.IssueVerdict>>;
/** Checks a verdict that an agent wrote against the arithmetic, the rules and the code. */
export function issueCheckSync(request: types.IssueCheckRequest, options?: Options): Report<types.IssueVerdict>;

/** Gives an issue its verdict's score, in the title, rationale line and Execution block. */
export function issueRestamp(request: types.IssueRestampRequest, options?: Options): Promise<Report<types.IssueEdit>>;
/** Gives an issue its verdict's score, in the title, rationale line and Execution block. */
export function issueRestampSync(request: types.IssueRestampRequest, options?: Options): Report<types.IssueEdit>;

/** Checks the children of a divided issue, and says what to file and what the parent gains. */
export function issueSplit(request: types.IssueSplitRequest, options?: Options): Promise<Report<types.IssueSplit>>;
/** Checks the children of a divided issue, and says what to file and what the parent gains. */
export function issueSplitSync(request: types.IssueSplitRequest, options?: Options): Report<types.IssueSplit>;

/** Gives the next command for closing an issue, or the reason to stop. */
export function issueClose(request: types.IssueCloseRequest, options?: Options): Promise<Report<types.IssueClosing>>;
/** Gives the next command for closing an issue, or the reason to stop. */
export function issueCloseSync(request: types.IssueCloseRequest, options?: Options): Report<types.IssueClosing>;

/** Lists what an issue and its spec ask of a change, with hints on where to look. */
export function conformPlan(request: types.ConformPlanRequest, options?: Options): Promise<Report<types.ConformancePlan>>;
/** Lists what an issue and its spec ask of a change, with hints on where to look. */
export function conformPlanSync(request: types.ConformPlanRequest, options?: Options): Report<types.ConformancePlan>;

/** Checks a judgement of every item against the change, and gives the verdict and its report. */
export function conformVerdict(request: types.ConformVerdictRequest, options?: Options): Promise<Report<types.ConformanceResult>>;
/** Checks a judgement of every item against the change, and gives the verdict and its report. */
export function conformVerdictSync(request: types.ConformVerdictRequest, options?: Options): Report<types.ConformanceResult>;

/** Picks an assessment, and lists its risks that have no verdict yet. */
export function assessStatus(request?: types.AssessStatusRequest, options?: Options): Promise<Report<types.AssessmentStatus>>;
/** Picks an assessment, and lists its risks that have no verdict yet. */
export function assessStatusSync(request?: types.AssessStatusRequest, options?: Options): Report<types.AssessmentStatus>;

/** Begins a fresh run, which sets any earlier verdicts aside, or resumes the last one. */
export function assessStart(request?: types.AssessStartRequest, options?: Options): Promise<Report<types.AssessmentStatus>>;
/** Begins a fresh run, which sets any earlier verdicts aside, or resumes the last one. */
export function assessStartSync(request?: types.AssessStartRequest, options?: Options): Report<types.AssessmentStatus>;

/** Searches the working tree, as it is, for the hints of one risk. */
export function assessLocate(request: types.AssessLocateRequest, options?: Options): Promise<Report<types.RiskLocations>>;
/** Searches the working tree, as it is, for the hints of one risk. */
export function assessLocateSync(request: types.AssessLocateRequest, options?: Options): Report<types.RiskLocations>;

/** Checks one verdict or several, with their evidence, and checkpoints them in the validation file. */
export function assessRecord(request: types.AssessRecordRequest, options?: Options): Promise<Report<types.RecordedVerdict>>;
/** Checks one verdict or several, with their evidence, and checkpoints them in the validation file. */
export function assessRecordSync(request: types.AssessRecordRequest, options?: Options): Report<types.RecordedVerdict>;

/** Counts the verdicts, rechecks their evidence, and says whether the work may be called done. */
export function assessSummary(request?: types.AssessSummaryRequest, options?: Options): Promise<Report<types.AssessmentSummary>>;
/** Counts the verdicts, rechecks their evidence, and says whether the work may be called done. */
export function assessSummarySync(request?: types.AssessSummaryRequest, options?: Options): Report<types.AssessmentSummary>;

/** Checks that telemetry events have exactly their allowed fields and values. */
export function assessTelemetry(request: types.AssessTelemetryRequest, options?: Options): Promise<Report<types.CheckedEvents>>;
/** Checks that telemetry events have exactly their allowed fields and values. */
export function assessTelemetrySync(request: types.AssessTelemetryRequest, options?: Options): Report<types.CheckedEvents>;

/** Gives the JSON Schema of a document, a request or a result, or lists the names. */
export function schema(request?: types.SchemaRequest, options?: Options): Promise<Report<types.SchemaResult>>;
/** Gives the JSON Schema of a document, a request or a result, or lists the names. */
export function schemaSync(request?: types.SchemaRequest, options?: Options): Report<types.SchemaResult>;

/** Says what a diagnostic code means and how to mend the fault. */
export function explain(request?: types.ExplainRequest, options?: Options): Promise<Report<types.ExplainResult>>;
/** Says what a diagnostic code means and how to mend the fault. */
export function explainSync(request?: types.ExplainRequest, options?: Options): Report<types.ExplainResult>;
