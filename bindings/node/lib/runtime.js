"use strict";

// All that the files which `bindings/wasm` shares need of Node. Its build swaps this one for its own.

const { fileURLToPath } = require("node:url");
const { inspect } = require("node:util");

/** @param {Uint8Array} bytes */
function base64Of(bytes) {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString("base64");
}

/** @param {URL} url */
function pathOf(url) {
  return fileURLToPath(url);
}

/** @param {unknown} thrown */
function describe(thrown) {
  return inspect(thrown);
}

module.exports = { base64Of, describe, pathOf };
