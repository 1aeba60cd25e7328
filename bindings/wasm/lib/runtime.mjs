// Stands in for `bindings/node/lib/runtime.js`, with only what every runtime has.

/** @import * as node from "../../node/lib/runtime.js" */

/** A call takes only so many arguments. It is a multiple of 3, so that no piece is padded. */
const BYTES_AT_ONCE = 3 << 12;

/** @type {typeof node.base64Of} */
export function base64Of(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE) {
    text += btoa(String.fromCharCode(...bytes.subarray(at, at + BYTES_AT_ONCE)));
  }
  return text;
}

/** @type {typeof node.pathOf} */
export function pathOf(url) {
  throw new TypeError(`WebAssembly has no files, so give the content of ${url}`);
}

/** @type {typeof node.describe} */
export function describe(thrown) {
  try {
    return JSON.stringify(thrown) ?? String(thrown);
  } catch {
    return Object.prototype.toString.call(thrown);
  }
}
