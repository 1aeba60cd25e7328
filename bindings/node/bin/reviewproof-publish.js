#!/usr/bin/env node
"use strict";

const { appendFileSync } = require("node:fs");
const { ReviewproofError } = require("../lib/error.js");
const { USAGE, parseFlags, toRequest } = require("../lib/publish-flags.js");
const { print } = require("../lib/publish-output.js");
const { masked } = require("../lib/token.js");

/** @import * as api from "../index.js" */

const STATUS = { valid: 0, invalid: 1, unchecked: 2 };

/** @param {string[]} args */
async function main(args) {
  const style = { json: args.includes("--json"), token: "" };
  /** @type {api.Report<api.Publication>} */
  let report;
  try {
    const flags = parseFlags(args);
    if (flags.values.help) return console.log(USAGE);
    const request = toRequest(flags, process.env);
    style.token = request.token;
    // Loaded here, so that a missing addon is reported like any other error.
    report = await require("../lib/publish.js").publish(request);
    const [path, page] = [process.env.GITHUB_STEP_SUMMARY, report.result?.check.markdown];
    if (path && page) appendFileSync(path, masked(page, request.token));
  } catch (error) {
    report = unchecked(error);
  }
  print(report, style);
  process.exitCode = STATUS[report.outcome];
}

/**
 * @param {unknown} error
 * @returns {api.Report<api.Publication>}
 */
function unchecked(error) {
  const { code = "internal", message } = /** @type {NodeJS.ErrnoException} */ (error);
  /** @type {api.Diagnostic[]} */
  const diagnostics =
    error instanceof ReviewproofError ? error.diagnostics : [{ severity: "error", code, message }];
  return { ok: false, outcome: "unchecked", diagnostics, omitted: 0, result: null };
}

main(process.argv.slice(2));
