// Lists the hunks of a change: the lines that a review can comment on.

import assert from "node:assert/strict";
import { diff } from "reviewproof";
import { scratchRepository } from "./support/repository.mjs";

const { cwd, commit } = scratchRepository({});
commit({ "tax.js": "export const rate = 0.2;\n" });

const report = await diff({ range: "HEAD~..HEAD", dialect: "github" }, { cwd });
assert(report.ok);
const hunks = report.result.files.flatMap(({ path, hunks }) =>
  hunks.map((hunk) => `${path} +${hunk.new_start},${hunk.new_lines}`),
);
assert.deepEqual(hunks, ["tax.js +1,1"]);
console.log(hunks.join("\n"));
