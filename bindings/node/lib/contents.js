"use strict";

// `check` on a diff, with a callback that supplies the files that would settle a doubt.

const { requestJson } = require("./convert.js");
const { failure } = require("./error.js");

/** @import * as api from "../index.js" */

/** Forges refuse many requests at once. */
const READS_AT_ONCE = 8;

/**
 * `request` with the `contents` that its check wants.
 * @param {api.Repository} repository
 * @param {api.CheckRequest} request
 * @param {api.ReadFile} readFile
 * @returns {Promise<api.CheckRequest>}
 */
async function withContents(repository, request, readFile) {
  if (typeof readFile !== "function") {
    throw failure("invalid-argument", "`read_file` is not a function", "pass one, or leave it out");
  }
  if (request.contents !== undefined && request.contents !== null) {
    throw failure("invalid-argument", "`contents` and `read_file` are both given", "give one");
  }
  // A copy, so that nothing the caller changes meanwhile reaches a later step.
  /** @type {api.CheckRequest} */
  const plain = JSON.parse(requestJson(request));
  /** @type {Map<string, string | null>} */
  const files = new Map();
  // One file can show that another is wanted. Each is read once, so this ends.
  for (;;) {
    const { result } = /** @type {api.Report<api.CheckResult>} */ (
      await repository.call("check", { ...plain, output: undefined })
    );
    const wanted = result?.wanted.filter((path) => !files.has(path)) ?? [];
    if (wanted.length === 0) return plain;
    const queue = wanted.values();
    const reader = async () => {
      for (const path of queue) files.set(path, asText(path, await readFile(path)));
    };
    await Promise.all(Array.from({ length: READS_AT_ONCE }, reader));
    // As text: an object whose one key is `path` would name a file.
    plain.contents = JSON.stringify(Object.fromEntries(files));
  }
}

/**
 * @param {string} path
 * @param {unknown} content
 * @returns {string | null}
 */
function asText(path, content) {
  if (content === null || typeof content === "string") return content;
  if (content instanceof Uint8Array) return Buffer.from(content).toString();
  const message = `\`read_file\` gave no content for ${JSON.stringify(path)}`;
  throw failure("invalid-argument", message, "return text, bytes, or null if there is no file");
}

module.exports = { withContents };
