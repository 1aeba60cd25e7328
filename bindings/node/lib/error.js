"use strict";

/** @import { Diagnostic } from "../generated/types.js" */

/** The check could not be made, or the call was wrong. */
class ReviewproofError extends Error {
  /** @override */
  name = "ReviewproofError";

  /**
   * @param {Diagnostic[]} diagnostics The faults found before the check stopped, then the cause.
   * @param {ErrorOptions} [options]
   */
  constructor(diagnostics, options) {
    const { code, message, help, file, input } = /** @type {Diagnostic} */ (diagnostics.at(-1));
    const place = file ?? input;
    super(`${place ? `${place}: ` : ""}${message}${help ? ` (${help})` : ""}`, options);
    this.code = code;
    this.diagnostics = diagnostics;
  }
}

/**
 * An error that arises in JavaScript.
 * @param {string} code
 * @param {string} message
 * @param {string} help
 * @param {ErrorOptions} [options]
 */
function failure(code, message, help, options) {
  return new ReviewproofError([{ code, severity: "error", message, help }], options);
}

/**
 * What the addon throws is a panic, or a value that could not cross.
 * @param {unknown} cause
 * @returns {never}
 */
function rethrowAsInternal(cause) {
  throw failure("internal", `the addon failed: ${cause}`, "report this, with the input", { cause });
}

/**
 * @template T
 * @param {() => T} callAddon
 * @returns {T}
 */
function guarded(callAddon) {
  try {
    return callAddon();
  } catch (cause) {
    rethrowAsInternal(cause);
  }
}

module.exports = { ReviewproofError, failure, guarded, rethrowAsInternal };
