// Written by `cargo xtask codegen`. Do not edit.

"use strict";

exports.Operations = class Operations {
  validateScopeDecision(request) { return this.call("validate-scope-decision", request); }
  validateScopeDecisionSync(request) { return this.callSync("validate-scope-decision", request); }
  validateDiffAnchors(request) { return this.call("validate-diff-anchors", request); }
  validateDiffAnchorsSync(request) { return this.callSync("validate-diff-anchors", request); }
  compareApprovedPayload(request) { return this.call("compare-approved-payload", request); }
  compareApprovedPayloadSync(request) { return this.callSync("compare-approved-payload", request); }
  validatePriorThreads(request) { return this.call("validate-prior-threads", request); }
  validatePriorThreadsSync(request) { return this.callSync("validate-prior-threads", request); }
  validateApprovalSummary(request) { return this.call("validate-approval-summary", request); }
  validateApprovalSummarySync(request) { return this.callSync("validate-approval-summary", request); }
  validateRiskSignals(request) { return this.call("validate-risk-signals", request); }
  validateRiskSignalsSync(request) { return this.callSync("validate-risk-signals", request); }
  deriveEvidence(request) { return this.call("derive-evidence", request); }
  deriveEvidenceSync(request) { return this.callSync("derive-evidence", request); }
  deriveScope(request) { return this.call("derive-scope", request); }
  deriveScopeSync(request) { return this.callSync("derive-scope", request); }
  derivePayload(request) { return this.call("derive-payload", request); }
  derivePayloadSync(request) { return this.callSync("derive-payload", request); }
  deriveSummary(request) { return this.call("derive-summary", request); }
  deriveSummarySync(request) { return this.callSync("derive-summary", request); }
  deriveRiskSignals(request) { return this.call("derive-risk-signals", request); }
  deriveRiskSignalsSync(request) { return this.callSync("derive-risk-signals", request); }
  derivePriorThreads(request) { return this.call("derive-prior-threads", request); }
  derivePriorThreadsSync(request) { return this.callSync("derive-prior-threads", request); }
  gate(request) { return this.call("gate", request); }
  gateSync(request) { return this.callSync("gate", request); }
  check(request) { return this.call("check", request); }
  checkSync(request) { return this.callSync("check", request); }
  mergeDecisions(request) { return this.call("merge-decisions", request); }
  mergeDecisionsSync(request) { return this.callSync("merge-decisions", request); }
  diff(request) { return this.call("diff", request); }
  diffSync(request) { return this.callSync("diff", request); }
  conformPlan(request) { return this.call("conform-plan", request); }
  conformPlanSync(request) { return this.callSync("conform-plan", request); }
  conformVerdict(request) { return this.call("conform-verdict", request); }
  conformVerdictSync(request) { return this.callSync("conform-verdict", request); }
  assessStatus(request) { return this.call("assess-status", request); }
  assessStatusSync(request) { return this.callSync("assess-status", request); }
  assessStart(request) { return this.call("assess-start", request); }
  assessStartSync(request) { return this.callSync("assess-start", request); }
  assessLocate(request) { return this.call("assess-locate", request); }
  assessLocateSync(request) { return this.callSync("assess-locate", request); }
  assessRecord(request) { return this.call("assess-record", request); }
  assessRecordSync(request) { return this.callSync("assess-record", request); }
  assessSummary(request) { return this.call("assess-summary", request); }
  assessSummarySync(request) { return this.callSync("assess-summary", request); }
  assessTelemetry(request) { return this.call("assess-telemetry", request); }
  assessTelemetrySync(request) { return this.callSync("assess-telemetry", request); }
  schema(request) { return this.call("schema", request); }
  schemaSync(request) { return this.callSync("schema", request); }
  explain(request) { return this.call("explain", request); }
  explainSync(request) { return this.callSync("explain", request); }
};
