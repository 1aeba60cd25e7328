// Prints by how many KiB 10,000 calls of every kind raise resident memory, after a warm-up.

import { setImmediate } from "node:timers/promises";
import { diffSync, Repository, run } from "reviewproof";

const handle = new Repository();
const request = { range: "main...HEAD", include_patch: true };
const input = JSON.stringify(request);
const calls = [
  () => handle.diff(request),
  () => handle.diffSync(request),
  () => diffSync(request),
  () => new Repository().diff({ range: "absent...HEAD" }).catch(() => {}),
  () => run(["call", "diff"], { input }),
];

async function residentAfter(count) {
  for (let index = 0; index < count; index++) {
    await calls[index % calls.length]();
    if (index % 500 === 0) globalThis.gc();
  }
  globalThis.gc();
  await setImmediate();
  return process.memoryUsage.rss() / 1024;
}

const warm = await residentAfter(1_000);
console.log(Math.round((await residentAfter(10_000)) - warm));
