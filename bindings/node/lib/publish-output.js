"use strict";

// What `reviewproof-publish` prints.

const { masked } = require("./token.js");

/** @import * as api from "../index.js" */

/** @type {Record<api.PublicationState, string>} */
const HEADLINES = {
  published: "Published as",
  "dry-run": "Would publish as",
  "read-only": "May not write as",
};

/**
 * @param {api.Report<api.Publication>} report
 * @param {{json: boolean, token: string}} style
 */
function print(report, { json, token }) {
  /** @param {string[]} lines */
  const text = (lines) => lines.map((line) => `${inert(masked(line, token))}\n`).join("");
  if (json) {
    process.stdout.write(text([JSON.stringify(report)]));
    return;
  }
  if (report.result !== null) {
    process.stdout.write(masked(report.result.check.annotations ?? "", token));
    process.stdout.write(text(describe(report.result)));
  }
  process.stderr.write(text(report.diagnostics.flatMap(explain)));
}

/** @param {api.Publication} done */
function describe(done) {
  const counts = [
    `comments: ${done.comments}`,
    done.comments_refused > 0 && `in a body: ${done.comments_refused}`,
    `summary: ${done.summary_written ? "written" : "unchanged"}`,
    done.event !== null && `event: ${done.event}`,
    done.withdrawn !== null && `taken back: ${done.withdrawn}`,
    `threads resolved: ${done.threads_resolved}`,
    done.threads_reopened > 0 && `opened again: ${done.threads_reopened}`,
  ];
  return [
    ...done.planned.map(({ method, url, body }) => `${method} ${url} ${body ?? ""}`),
    done.check.summary,
    `${HEADLINES[done.state]} ${done.account} (${counts.filter(Boolean).join(", ")})`,
  ];
}

/** @param {api.Diagnostic} diagnostic */
function explain({ severity, code, file, input, line, message, expected, actual, help }) {
  const place = [file ?? input, line].filter(Boolean).join(":");
  const notes = Object.entries({ at: place, expected, actual, help }).filter(([, text]) => text);
  return [`${severity}[${code}]: ${message}`, ...notes.map(([name, text]) => `  ${name}: ${text}`)];
}

/**
 * A runner obeys `##[` anywhere in a line, and a terminal obeys control characters. With these
 * escapes, JSON stays JSON.
 * @param {string} line
 */
function inert(line) {
  return line.replace(
    /(?<=##)\[|\p{Cc}|\p{Bidi_Control}/gu,
    (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

module.exports = { print };
