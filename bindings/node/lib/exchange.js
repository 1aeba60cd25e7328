"use strict";

// The one loop for an operation that needs the outside: answer what it asks, and call it again.

/** @import { Report } from "../index.js" */

/**
 * @template Question, Outcome
 * @param {(replies: string) => Promise<Report<{ requests: Question[] } | { outcome: Outcome }>>} next
 * @param {(questions: Question[]) => Promise<object[]>} answer Gives the replies, in their order.
 * @returns {Promise<Report<Outcome>>}
 */
async function exchange(next, answer) {
  /** @type {object[]} */
  let replies = [];
  for (;;) {
    const report = await next(JSON.stringify(replies));
    if (report.result === null) return { ...report, ok: false, result: null };
    if ("outcome" in report.result) return { ...report, result: report.result.outcome };
    replies = replies.concat(await answer(report.result.requests));
  }
}

module.exports = { exchange };
