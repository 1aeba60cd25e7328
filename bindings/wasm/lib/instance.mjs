// One instance of the module, which is replaced after a trap.

import compiled from "reviewproof-compiled";
import { failure } from "../../node/lib/error.js";

/**
 * @typedef {object} Exports Those of `src/lib.rs`.
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} reserve
 * @property {() => number} buffer_start
 * @property {() => number} buffer_length
 * @property {(nameLength: number) => void} call
 */

/** JavaScript holds a request several times over, beside the module's memory. */
const REQUEST_MIB = 12;
/** `build.rs` sets it. */
const MEMORY_MIB = 64;
const SMALLER = "give less at a time, or run it in a checkout, with the addon";

/** @type {Exports | undefined} */
let instance;

/**
 * @param {string} operation
 * @param {string} json
 * @returns {string} Its report.
 */
export function callModule(operation, json) {
  const [name, request] = [operation, json].map((text) => new TextEncoder().encode(text));
  if (request.length > REQUEST_MIB << 20) {
    const message = `the request is past the limit of ${REQUEST_MIB} MiB for WebAssembly`;
    throw failure("limit-exceeded", message, SMALLER);
  }
  instance ??= instantiate();
  const current = instance;
  try {
    current.reserve(name.length + request.length);
    buffer(current).set(name);
    buffer(current).set(request, name.length);
    current.call(name.length);
  } catch (trap) {
    // Nothing has unwound, so its stack and its locks are as the trap left them.
    instance = undefined;
    throw explain(operation, current, trap);
  }
  return text(current);
}

function instantiate() {
  try {
    return /** @type {Exports} */ (new WebAssembly.Instance(compiled).exports);
  } catch (cause) {
    const message = `cannot start the WebAssembly module: ${cause}`;
    throw failure("internal", message, "free some memory, and call again", { cause });
  }
}

/**
 * A new view each time, since growing the memory ends the old ones.
 * @param {Exports} exports
 */
function buffer({ memory, buffer_start, buffer_length }) {
  return new Uint8Array(memory.buffer, buffer_start(), buffer_length());
}

/** @param {Exports} exports */
function text(exports) {
  return new TextDecoder().decode(buffer(exports));
}

/**
 * @param {string} operation
 * @param {Exports} trapped
 * @param {unknown} cause
 */
function explain(operation, trapped, cause) {
  const reason = cause instanceof WebAssembly.RuntimeError ? lastWords(trapped) : String(cause);
  if (reason === "") {
    const message = `\`${operation}\` needs more than the ${MEMORY_MIB} MiB that WebAssembly has`;
    return failure("limit-exceeded", message, SMALLER, { cause });
  }
  const message = `the WebAssembly module failed: ${reason}`;
  return failure("internal", message, "report this, with the input", { cause });
}

/**
 * A panic's message, or nothing if an allocation failed. With its stack used up, it traps again.
 * @param {Exports} trapped
 */
function lastWords(trapped) {
  try {
    return text(trapped);
  } catch (again) {
    return String(again);
  }
}
