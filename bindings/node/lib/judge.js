"use strict";

// `check` with a judge: check, ask the judge, merge its decisions.

const { inspect } = require("node:util");
const { requestJson } = require("./convert.js");
const { failure } = require("./error.js");

/** @import * as api from "../index.js" */

const DEFAULT_TIMEOUT_MS = 5 * 60 * 1000;
/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * @param {api.Repository} repository
 * @param {api.JudgedCheckRequest} request
 * @returns {Promise<api.Report<api.CheckResult>>}
 */
async function checkWithJudge(repository, request) {
  /** @param {object} plain */
  const check = (plain) =>
    /** @type {Promise<api.Report<api.CheckResult>>} */ (repository.call("check", plain));
  if (typeof request !== "object" || request === null) return check(request);

  const { judge, judge_timeout_ms: timeout = DEFAULT_TIMEOUT_MS, ...rest } = request;
  if (judge === undefined) return check(rest);
  if (typeof judge !== "function") {
    throw failure("invalid-argument", "`judge` is not a function", "pass one, or leave it out");
  }
  if (typeof timeout !== "number" || !(timeout > 0)) {
    throw failure("invalid-argument", "`judge_timeout_ms` is not a time", "pass a number above 0");
  }

  // A copy, so that nothing the caller changes meanwhile reaches the second step.
  /** @type {api.CheckRequest} */
  const plain = JSON.parse(requestJson(rest));
  const first = await check({ ...plain, briefs: true, output: undefined });
  if (first.result === null) return first;
  const { base_sha: base, head_sha: head, decisions } = first.result;
  const pinned = base && head ? { ...plain, base, head } : plain;
  const valid = decisions.filter(({ verdict }) => verdict === "valid");
  if (valid.length === 0) return check(pinned);

  let reply;
  try {
    reply = await ask(judge, valid, timeout);
  } catch (cause) {
    return withCause(await repository.mergeDecisions({ check: pinned }), cause);
  }
  return repository.mergeDecisions({ check: pinned, decisions: reply });
}

/**
 * The judge's reply as bytes: as an object, one such as `{ path }` would name a file.
 * @param {api.Judge} judge
 * @param {api.Decision[]} decisions
 * @param {number} timeout
 * @returns {Promise<Uint8Array>}
 */
async function ask(judge, decisions, timeout) {
  const controller = new AbortController();
  const { signal } = controller;
  const expiry = new Promise((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
  });
  const expire = () => controller.abort(new Error(`it took more than ${timeout} ms`));
  const timer = setTimeout(expire, Math.min(timeout, LONGEST_TIMEOUT_MS));
  try {
    const reply = await Promise.race([expiry, judge(decisions, { signal })]);
    return Buffer.from(typeof reply === "string" ? reply : JSON.stringify(reply ?? null));
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Adds why the judge gave no reply to the warning that says so.
 * @param {api.Report<api.CheckResult>} report
 * @param {unknown} cause
 */
function withCause(report, cause) {
  const warning = report.diagnostics.find(({ code }) => code === "judge-failed");
  const reason = cause instanceof Error ? cause.message : inspect(cause);
  if (warning) warning.message += `: ${JSON.stringify(reason)}`;
  return report;
}

module.exports = { checkWithJudge };
