// Lists the hunks of a change: the lines that a review can comment on.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { diff } from "reviewproof";

const cwd = mkdtempSync(join(tmpdir(), "shop-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
/** @param {string[]} args */
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=Shop", "-c", "user.email=shop@example.com", ...args], {
    cwd,
  });

git("init", "--quiet");
git("commit", "--quiet", "--allow-empty", "--message=Start");
writeFileSync(join(cwd, "tax.js"), "export const rate = 0.2;\n");
git("add", ".");
git("commit", "--quiet", "--message=Add tax");

const report = await diff({ range: "HEAD~..HEAD", dialect: "github" }, { cwd });
assert(report.ok);
const hunks = report.result.files.flatMap(({ path, hunks }) =>
  hunks.map((hunk) => `${path} +${hunk.new_start},${hunk.new_lines}`),
);
assert.deepEqual(hunks, ["tax.js +1,1"]);
console.log(hunks.join("\n"));
