// A whole review bot, taken through three more pushes: a rebase, a reworded repeat and a fix.

import assert from "node:assert/strict";
import { check, prepare } from "reviewproof";
import { scratchRepository } from "./support/repository.mjs";

const { cwd, git, commit } = scratchRepository({ "a.js": "start();\n\n\n\nend();\n" });
/** What a forge would remember. @type {{ since?: string | undefined, posted: object[] }} */
const pull = { posted: [] };

/** Reviews one push. @param {(prompt: string) => Promise<string>} model */
async function review(model) {
  const prepared = await prepare({ base: "main", since: pull.since, max_bytes: 100_000 }, { cwd });
  assert(prepared.ok);
  const { prompt, parts, head_sha: head } = prepared.result;
  const replies = await Promise.all(parts.map(({ text }) => model(`${prompt}\n${text}`)));
  const [findings = [], ...more_findings] = replies;
  const request = { findings, more_findings, prepared, base: "main", head, posted: pull.posted };
  const { result } = await check({ ...request, output: "github-review" }, { cwd });
  assert(result?.github_review);
  // A real bot posts it here.
  if (result.anything_to_post) pull.posted.push(result.github_review);
  pull.since = head;
  const lines = result.github_review.comments.map(({ line }) => line);
  return { parts: parts.length, lines, first: result.earlier[0]?.state };
}

/** Stands for a model that objects to `eval` in these words. @param {string} evidence */
const objecting = (evidence) => async (/** @type {string} */ prompt) => {
  const quotes = prompt.split("\n").filter((line) => line.includes("eval("));
  return JSON.stringify(quotes.map((quote) => ({ path: "a.js", quote, rule: "eval", evidence })));
};

git("checkout", "-b", "topic");
commit({ "a.js": "start();\n\n\n\neval(input);\nend();\n" });
assert.deepEqual((await review(objecting("This runs its input."))).lines, [5]);

// A rebase leaves nothing to review, and silence is no fix.
git("checkout", "main");
commit({ "a.js": "setUp();\nstart();\n\n\n\nend();\n" });
git("rebase", "main", "topic");
assert.deepEqual(await review(assert.fail), { parts: 0, lines: [], first: "not-reported" });

// The same objection in other words is no second comment.
commit({ "a.js": "setUp();\nstart();\n\n\n\neval(input);\nend();\nlog();\n" });
const reworded = await review(objecting("A caller can inject code here."));
assert.deepEqual(reworded, { parts: 1, lines: [], first: "standing" });

commit({ "a.js": "setUp();\nstart();\n\n\n\nJSON.parse(input);\nend();\nlog();\n" });
assert.deepEqual(await review(async () => "[]"), { parts: 1, lines: [], first: "code-changed" });
