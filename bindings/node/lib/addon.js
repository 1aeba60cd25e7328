"use strict";

const { failure } = require("./error.js");
const { platformName } = require("./platform.js");

/**
 * @typedef {object} Handle
 * @typedef {{exitCode: number, stdout: Buffer, stderr: Buffer}} Ran
 *
 * @typedef {object} Addon The exports of `src/lib.rs`.
 * @property {string} VERSION
 * @property {(folder: string) => Handle | string} open
 * @property {(target: Handle | string, operation: string, request: string) => Promise<string>} call
 * @property {(target: Handle | string, operation: string, request: string) => string} callSync
 * @property {(args: string[], folder: string, stdin: Uint8Array) => Promise<Ran>} run
 * @property {(args: string[], folder: string, stdin: Uint8Array) => Ran} runSync
 * @property {(args: string[]) => number} main
 */

/**
 * Loads the addon that this package holds, or else that of the platform's own package.
 * @returns {Addon}
 */
function load() {
  const platform = platformName();
  let reason = "none is installed";
  for (const id of [`../reviewproof.${platform}.node`, `reviewproof-${platform}`]) {
    try {
      return require(id);
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code !== "MODULE_NOT_FOUND") reason = message;
    }
  }
  throw failure(
    "unsupported-platform",
    `cannot load reviewproof's native addon for ${platform}: ${reason}`,
    "reinstall without `--omit=optional` and `--ignore-scripts`; if there is no build for this " +
      "platform, install Rust, then install reviewproof from its Git URL to build it from source",
  );
}

module.exports = { addon: load() };
