// Takes an issue from validation to closing, with a failed close and a retried comment.
// `gh` is the stand-in in support/, and `origin` is a folder, so nothing leaves this machine.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { issueBaseline, issueClose, issueRestamp, issueVerdict } from "reviewproof";

const root = mkdtempSync(join(tmpdir(), "shop-"));
process.on("exit", () => rmSync(root, { recursive: true }));
const [cwd, remote, github] = [join(root, "clone"), join(root, "remote"), join(root, "gh.json")];
const GH = fileURLToPath(new URL("support/gh.mjs", import.meta.url));
const signature = { model: "Opus 5.5", effort: "high", harness: "Node" };

/**
 * Runs a command of the library's, with no shell.
 * @param {{argv: string[], stdin?: string | null}} command
 */
function run({ argv: [program = "", ...args], stdin }) {
  const { status, stdout, stderr } = spawnSync(
    program === "gh" ? process.execPath : program,
    program === "gh" ? [GH, ...args] : args,
    {
      cwd,
      input: stdin ?? "",
      encoding: "utf8",
      env: { ...process.env, GH_STATE: github, GIT_ALLOW_PROTOCOL: "file" },
    },
  );
  return { status, stdout, stderr };
}

/** @param {string[]} args */
const git = (...args) => assert.equal(run({ argv: ["git", ...args] }).status, 0);

/** @param {string} code */
function merge(code) {
  writeFileSync(join(remote, "cart.js"), `export const cost = (item) => ${code};\n`);
  git("-C", remote, "add", ".");
  const author = ["-c", "user.name=Shop", "-c", "user.email=shop@example.com"];
  git("-C", remote, ...author, "commit", "--message=Change the cost");
}

mkdirSync(cwd);
git("init", "--initial-branch=main", remote);
git("init");
git("remote", "add", "origin", "https://github.com/example/shop.git");
git("config", `url.${remote}.insteadOf`, "https://github.com/example/shop.git");
merge("item.price");
const filed = {
  title: "Costs ignore counts",
  body: "## Acceptance criteria\n- A cost includes the count\n",
  state: "OPEN",
  updatedAt: "2026-01-02T10:00:00.000Z",
  comments: [],
};
const failures = ["close", "comment", "comment-late"];
writeFileSync(github, JSON.stringify({ issue: filed, failures }));
const onGithub = () => JSON.parse(readFileSync(github, "utf8")).issue;

/** Answers the baseline's lookups, pins it, and reads the issue. */
async function pin() {
  /** @type {import("reviewproof").IssueBaselineRequest} */
  const request = { reference: "#7" };
  const tried = new Set();
  for (;;) {
    const { result: baseline } = await issueBaseline(request, { cwd });
    const command = baseline?.commands.find(({ argv }) => !tried.has(argv.join(" ")));
    assert(baseline && command);
    tried.add(command.argv.join(" "));
    const { status, stdout } = run(command);
    if (command.step === "read-issue") return { baseline, issue: stdout, readIssue: command };
    // A lookup that fails stays unanswered, and the verdict says so.
    if (status !== 0) continue;
    if (command.step === "repo-view") request.repo_view = stdout;
    if (command.step === "remote-heads") request.remote_heads = stdout;
    if (command.step === "fetch") request.fetched = true;
    if (command.step === "timeline") request.timeline = stdout;
    if (command.step === "read-pull") request.pulls = `${request.pulls ?? ""}${stdout}`;
  }
}

/**
 * The claim of the issue, as a model would mark it.
 * @param {string} status
 */
const claims = (status) => [
  { text: "A cost ignores the count", status, central: true, evidence: "cart.js:1" },
];

// The issue is right, and lacks only its score.
{
  const { baseline, issue, readIssue } = await pin();
  const axes = {
    scope: { grade: 0, evidence: "one line" },
    coupling: { grade: 0, evidence: "self-contained" },
    risk: { grade: 4, evidence: "it sets what is charged" },
    uncertainty: { grade: 0, evidence: "all settled" },
    verification: { grade: 1, evidence: "a small fixture" },
  };
  const judgement = { claims: claims("verified"), goal: "A cost counts each item.", axes };
  const { result } = await issueVerdict({ baseline, issue, judgement }, { cwd });
  assert(result);
  assert.deepEqual([result.decision, result.reasons], ["update", ["missing-prefix"]]);
  console.log(result.markdown);

  const [verdict, current] = [result.markdown, run(readIssue).stdout];
  const edit = await issueRestamp({ baseline, verdict, issue, current, ...signature }, { cwd });
  assert(edit.result?.command);
  run(edit.result.command);
  assert.equal(onGithub().title, "[C77] Costs ignore counts");
}

// Someone fixes it, and it is validated again.
merge("item.price * item.count");
const { baseline, issue } = await pin();
const evidence = [
  { path: "cart.js", quote: "* item.count" },
  { search: "price;", expect: "none" },
];
const criteria = [{ text: "A cost includes the count", status: "verified", evidence }];
const judgement = { claims: claims("refuted"), close: { reason: "It is fixed", criteria } };
const { result } = await issueVerdict({ baseline, issue, judgement }, { cwd });
assert(result?.decision === "completed");
const verdict = result.markdown;
console.log(verdict);

/**
 * One attempt to close it, which only the user's word may start.
 * @param {import("reviewproof").IssueClosing | null} [earlier] How the last attempt ended.
 */
async function attempt(earlier) {
  const retry = { closed_earlier: earlier?.closed ?? false, comment: earlier?.comment ?? null };
  const replies = [];
  for (;;) {
    const request = { baseline, verdict, issue, replies, ...retry, ...signature };
    const { diagnostics, result } = await issueClose(request, { cwd });
    if (!result?.command) return { stop: diagnostics[0]?.code, result };
    replies.push({ step: result.command.step, ...run(result.command) });
  }
}
const state = () => [onGithub().state, onGithub().comments.length];

const refused = await attempt();
assert.deepEqual([refused.stop, ...state()], ["close-failed", "OPEN", 0]);

const silent = await attempt(refused.result);
assert.deepEqual([silent.stop, ...state()], ["evidence-comment-missing", "CLOSED", 0]);

// This time the comment lands, but the reply is lost.
const unsure = await attempt(silent.result);
assert.deepEqual([unsure.stop, ...state()], ["evidence-comment-missing", "CLOSED", 1]);

const done = await attempt(unsure.result);
assert.deepEqual([done.stop, ...state()], [undefined, "CLOSED", 1]);
console.log(done.result?.comment_url);
