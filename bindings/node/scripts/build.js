"use strict";

// Builds the addon, and puts it where `lib/addon.js` looks.
// Usage: build.js [--debug | --from FOLDER], where FOLDER holds a library that Cargo has built.

const { spawnSync } = require("node:child_process");
const { copyFileSync, renameSync } = require("node:fs");
const { join } = require("node:path");
const { parseArgs } = require("node:util");
const { platformName } = require("../lib/platform.js");

const PACKAGE = join(__dirname, "..");
/** @type {Record<string, string>} */
const LIBRARY_NAMES = { darwin: "libreviewproof_node.dylib", win32: "reviewproof_node.dll" };
const LIBRARY = LIBRARY_NAMES[process.platform] ?? "libreviewproof_node.so";

/**
 * @param {string} profile
 * @returns {string} The library's path, which Cargo's configuration can move.
 */
function build(profile) {
  const args = [
    "build",
    "--locked",
    "--profile",
    profile,
    "--message-format=json-render-diagnostics",
  ];
  const cargo = spawnSync("cargo", args, {
    cwd: PACKAGE,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (cargo.error) {
    fail(`cannot run cargo (${cargo.error.message}): install Rust, or install a packed tarball`);
  }
  if (cargo.status !== 0) fail("cargo could not build the addon");
  /** @type {string[]} */
  const files = cargo.stdout
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.find((file) => file.endsWith(LIBRARY)) ?? fail(`cargo built no ${LIBRARY}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`reviewproof: ${message}`);
  process.exit(1);
}

const { debug, from } = parseArgs({
  options: { debug: { type: "boolean" }, from: { type: "string" } },
}).values;
const library = from === undefined ? build(debug ? "dev" : "release") : join(from, LIBRARY);
const addon = join(PACKAGE, `reviewproof.${platformName()}.node`);
// Writing over an addon would crash every process that has it loaded.
copyFileSync(library, `${addon}.new`);
renameSync(`${addon}.new`, addon);
