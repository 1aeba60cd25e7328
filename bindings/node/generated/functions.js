// Written by `cargo xtask codegen`. Do not edit.

"use strict";

const { once } = require("../lib/repository.js");

exports.validateScopeDecision = async (request, options) => once(options).validateScopeDecision(request);
exports.validateScopeDecisionSync = (request, options) => once(options).validateScopeDecisionSync(request);
exports.validateDiffAnchors = async (request, options) => once(options).validateDiffAnchors(request);
exports.validateDiffAnchorsSync = (request, options) => once(options).validateDiffAnchorsSync(request);
exports.compareApprovedPayload = async (request, options) => once(options).compareApprovedPayload(request);
exports.compareApprovedPayloadSync = (request, options) => once(options).compareApprovedPayloadSync(request);
exports.validatePriorThreads = async (request, options) => once(options).validatePriorThreads(request);
exports.validatePriorThreadsSync = (request, options) => once(options).validatePriorThreadsSync(request);
exports.validateApprovalSummary = async (request, options) => once(options).validateApprovalSummary(request);
exports.validateApprovalSummarySync = (request, options) => once(options).validateApprovalSummarySync(request);
exports.validateRiskSignals = async (request, options) => once(options).validateRiskSignals(request);
exports.validateRiskSignalsSync = (request, options) => once(options).validateRiskSignalsSync(request);
exports.diff = async (request, options) => once(options).diff(request);
exports.diffSync = (request, options) => once(options).diffSync(request);
exports.conformPlan = async (request, options) => once(options).conformPlan(request);
exports.conformPlanSync = (request, options) => once(options).conformPlanSync(request);
exports.conformVerdict = async (request, options) => once(options).conformVerdict(request);
exports.conformVerdictSync = (request, options) => once(options).conformVerdictSync(request);
exports.assessStatus = async (request, options) => once(options).assessStatus(request);
exports.assessStatusSync = (request, options) => once(options).assessStatusSync(request);
exports.assessStart = async (request, options) => once(options).assessStart(request);
exports.assessStartSync = (request, options) => once(options).assessStartSync(request);
exports.assessLocate = async (request, options) => once(options).assessLocate(request);
exports.assessLocateSync = (request, options) => once(options).assessLocateSync(request);
exports.assessRecord = async (request, options) => once(options).assessRecord(request);
exports.assessRecordSync = (request, options) => once(options).assessRecordSync(request);
exports.assessSummary = async (request, options) => once(options).assessSummary(request);
exports.assessSummarySync = (request, options) => once(options).assessSummarySync(request);
exports.assessTelemetry = async (request, options) => once(options).assessTelemetry(request);
exports.assessTelemetrySync = (request, options) => once(options).assessTelemetrySync(request);
exports.schema = async (request, options) => once(options).schema(request);
exports.schemaSync = (request, options) => once(options).schemaSync(request);
exports.explain = async (request, options) => once(options).explain(request);
exports.explainSync = (request, options) => once(options).explainSync(request);
