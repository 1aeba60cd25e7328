"use strict";

// JavaScript values to the JSON that the core takes, and back.

const { ReviewproofError, failure } = require("./error.js");
const { base64Of, pathOf } = require("./runtime.js");

/** @import { Report } from "../index.js" */

const REQUEST_HELP = "pass an object of JSON values, bytes and `file:` URLs";

/**
 * Runs a conversion of the caller's value `name`, whose failure is a misuse.
 * @template T
 * @param {string} name
 * @param {string} help
 * @param {() => T} convert
 * @returns {T}
 */
function argument(name, help, convert) {
  try {
    return convert();
  } catch (cause) {
    const reason = String(cause instanceof Error ? cause.message : cause).split("\n")[0];
    throw failure("invalid-argument", `cannot use ${name}: ${reason}`, help, { cause });
  }
}

/**
 * Refuses an option that would otherwise be dropped in silence.
 * @template {object} T
 * @param {T | undefined} options
 * @param {string[]} known
 * @returns {Partial<T>}
 */
function checkedOptions(options, known) {
  if (options === undefined) return {};
  const help = `the options are ${known.map((key) => `\`${key}\``).join(", ")}`;
  if (typeof options !== "object" || options === null || options instanceof URL) {
    throw failure("invalid-argument", "the options are not a plain object", help);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return options;
  throw failure("unknown-argument", `there is no option ${JSON.stringify(unknown)}`, help);
}

/**
 * `value` with bytes as `{base64}` and `file:` URLs as `{path}`. Only what changes is copied.
 * @param {unknown} value
 * @returns {unknown}
 */
function withJsonDocuments(value) {
  // `JSON.stringify` would make it `null`, which for a limit means "none".
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`JSON has no ${value}`);
  }
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) {
    return { base64: base64Of(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) };
  }
  if (value instanceof URL) return value.protocol === "file:" ? { path: pathOf(value) } : value;

  const fields = /** @type {Record<string, unknown>} */ (value);
  const keys = Object.keys(fields);
  if (keys.length === 0) return withoutFields(value);
  let copy = fields;
  for (const key of keys) {
    const field = fields[key];
    const converted = withJsonDocuments(field);
    if (converted === field) continue;
    if (copy === fields) copy = Array.isArray(value) ? Object.assign([], fields) : { ...fields };
    copy[key] = converted;
  }
  return copy;
}

/**
 * Looks closer at an object that `JSON.stringify` would write as `{}`, whatever it holds.
 * @param {object} value
 * @returns {unknown}
 */
function withoutFields(value) {
  // Unlike `instanceof`, the tag also tells a value of another realm.
  const tag = Reflect.get(value, Symbol.toStringTag);
  if (tag === "ArrayBuffer" || tag === "SharedArrayBuffer") {
    return withJsonDocuments(new Uint8Array(/** @type {ArrayBuffer} */ (value)));
  }
  if (tag === "Promise") throw new TypeError("it holds a Promise that was not awaited");
  if (tag === "Map" || tag === "Set") throw new TypeError("JSON has no Map or Set");
  return value;
}

/**
 * @template T
 * @param {T} request
 */
function checkedRequest(request) {
  if (typeof request === "object" && request !== null && !Array.isArray(request)) return request;
  throw failure("invalid-argument", "cannot use the request: it is not an object", REQUEST_HELP);
}

/**
 * @param {unknown} given
 * @returns {string}
 */
function requestJson(given = {}) {
  const request = checkedRequest(given);
  return argument("the request", REQUEST_HELP, () => {
    // `JSON.stringify` would leave it out in silence.
    const callback = Object.entries(request).find(([, value]) => typeof value === "function");
    if (callback) throw new TypeError(`this call takes no function, and \`${callback[0]}\` is one`);
    return JSON.stringify(withJsonDocuments(request));
  });
}

/**
 * Reads a report, and throws if it says that the check could not be made.
 * @param {string} json
 * @returns {Report<unknown>}
 */
function checkedReport(json) {
  const report = /** @type {Report<unknown>} */ (JSON.parse(json));
  if (report.outcome === "unchecked") throw new ReviewproofError(report.diagnostics);
  return report;
}

module.exports = {
  argument,
  checkedOptions,
  checkedReport,
  checkedRequest,
  requestJson,
};
