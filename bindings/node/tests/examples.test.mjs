import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, MANUAL, ROOT, review, spawn, write } from "./scratch.mjs";

const EXAMPLES = join(MANUAL, "bindings/node/examples");
const names = readdirSync(EXAMPLES).filter((name) => /\.[cm]?js$/.test(name));
assert.notEqual(names.length, 0);

// An example makes its own repository, asserts what it shows, and cleans up.
for (const name of names) {
  test(`the example ${name} runs`, (t) => {
    const cwd = folder(t);
    const env = { HOME: cwd, TMPDIR: cwd, GIT_CONFIG_NOSYSTEM: "1" };
    const ran = spawn(process.execPath, [join(EXAMPLES, name)], { cwd, env });
    assert.equal(ran.status, 0, ran.stdout + ran.stderr);
  });
}

test("each program in docs/node.md prints what the page shows", (t) => {
  const { cwd } = review(t);
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/reviewproof"));
  const page = readFileSync(join(MANUAL, "docs/node.md"), "utf8");
  const blocks = [...page.matchAll(/^```js\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];
  assert.notEqual(blocks.length, 0);
  for (const [, program, stdout = ""] of blocks) {
    const ran = spawn(process.execPath, [write(cwd, "page.mjs", program)], { cwd });
    assert.deepEqual(ran, { status: 0, stdout, stderr: "" });
  }
});
