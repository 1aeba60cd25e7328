"use strict";

// The command line, without a child process.

const { addon } = require("./addon.js");
const { argument, checkedOptions } = require("./convert.js");
const { folderPath } = require("./folder.js");
const { failure, guarded, rethrowAsInternal } = require("./error.js");

/** @import { RunOptions, RunResult } from "../index.js" */

/**
 * @param {readonly string[]} argv
 * @param {RunOptions} [options]
 */
function prepare(argv, options) {
  const {
    cwd,
    input = "",
    encoding = "utf8",
  } = checkedOptions(options, ["cwd", "input", "encoding"]);
  if (!Array.isArray(argv) || [...argv].some((arg) => typeof arg !== "string")) {
    throw failure(
      "invalid-argument",
      "`argv` is not a list of strings",
      'pass one like `["--help"]`',
    );
  }
  if (encoding !== "utf8" && encoding !== "buffer") {
    throw failure("invalid-argument", "the encoding is unknown", "use `utf8` or `buffer`");
  }
  const stdin = argument("the input", "pass a string or bytes", () => Buffer.from(input));
  return { args: [...argv], folder: folderPath(cwd), stdin, encoding };
}

/**
 * @param {import("./addon.js").Ran} ran
 * @param {RunOptions["encoding"]} encoding
 * @returns {RunResult<string | Uint8Array>}
 */
function decoded({ exitCode, stdout, stderr }, encoding) {
  if (encoding === "buffer") return { exitCode, stdout, stderr };
  return { exitCode, stdout: stdout.toString(), stderr: stderr.toString() };
}

/**
 * @param {readonly string[]} argv
 * @param {RunOptions} [options]
 */
async function run(argv, options) {
  const { args, folder, stdin, encoding } = prepare(argv, options);
  const running = guarded(() => addon.run(args, folder, stdin));
  return decoded(await running.catch(rethrowAsInternal), encoding);
}

/**
 * @param {readonly string[]} argv
 * @param {RunOptions} [options]
 */
function runSync(argv, options) {
  const { args, folder, stdin, encoding } = prepare(argv, options);
  return decoded(
    guarded(() => addon.runSync(args, folder, stdin)),
    encoding,
  );
}

module.exports = { run, runSync };
