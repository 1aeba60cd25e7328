"use strict";

// The one loop for an operation that needs the outside: answer what it asks, and call it again.

const { requestJson } = require("./convert.js");

/** @import { Report, Repository } from "../index.js" */

/**
 * What runs the steps: the addon or the WebAssembly module.
 * @typedef {Pick<Repository, "call" | "checkNext" | "publishNext" | "reviewNext">} Core
 */

/**
 * @template Outcome
 * @param {(replies: string) => Promise<Report<{ outcome: Outcome } | object>>} next
 * @param {Record<string, ((asked: never) => Promise<object[]>) | undefined>} answerers
 *   For each kind of result, what gives its replies, in their order.
 * @returns {Promise<Report<Outcome>>}
 */
async function exchange(next, answerers) {
  /** @type {object[]} */
  let replies = [];
  for (;;) {
    const report = await next(JSON.stringify(replies));
    if (report.result === null) return { ...report, ok: false, result: null };
    if ("outcome" in report.result) return { ...report, result: report.result.outcome };
    for (const [kind, asked] of Object.entries(report.result)) {
      const answer = answerers[kind];
      if (answer === undefined) throw new Error(`nothing answers \`${kind}\``);
      replies = replies.concat(await answer(/** @type {never} */ (asked)));
    }
  }
}

/**
 * A copy of `request`, so that nothing the caller changes meanwhile reaches a later step.
 * @param {object} request
 */
function frozen(request) {
  return JSON.parse(requestJson(request));
}

module.exports = { exchange, frozen };
