// An example makes its own repository, asserts what it shows, and cleans up.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ROOT } from "./scratch.mjs";

const EXAMPLES = join(ROOT, "bindings/node/examples");
const names = readdirSync(EXAMPLES).filter((name) => /\.[cm]?js$/.test(name));
assert.notEqual(names.length, 0);

for (const name of names) {
  test(`the example ${name} runs`, (t) => {
    const cwd = folder(t);
    const env = { PATH: process.env.PATH, HOME: cwd, TMPDIR: cwd, GIT_CONFIG_NOSYSTEM: "1" };
    const ran = spawnSync(process.execPath, [join(EXAMPLES, name)], { cwd, env, encoding: "utf8" });
    assert.equal(ran.status, 0, ran.stdout + ran.stderr);
  });
}
