// Prints the median times, in milliseconds, of one check in WebAssembly and in the addon.
// Usage: wasm.mjs FINDINGS < DIFF

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { checkSync as inAddon } from "reviewproof";
import { checkSync as inWasm } from "reviewproof/wasm";

const WARM_UP = 50;
const ROUNDS = 200;

const request = {
  findings: readFileSync(process.argv[2], "utf8"),
  diff: await text(process.stdin),
};
assert.deepEqual(inWasm(request), inAddon(request));

const rounds = Array.from({ length: WARM_UP + ROUNDS }, () =>
  [inWasm, inAddon].map((check) => {
    const start = performance.now();
    assert(check(request).ok);
    return performance.now() - start;
  }),
).slice(WARM_UP);
const median = (side) => rounds.map((it) => it[side]).sort((a, b) => a - b)[ROUNDS / 2];
console.log(JSON.stringify([median(0), median(1)]));
