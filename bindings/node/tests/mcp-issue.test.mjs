// An agent takes an issue to its end, with a shell and the stand-in for `gh`.

import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { connect, handle, LINE, play, shop } from "./agent.mjs";
import { folder, git, ROOT, spawn, write } from "./scratch.mjs";

const SIGNATURE = { model: "Opus 5.5", effort: "high", harness: "Node" };
const FIELDS = { "repo-view": "repo_view", timeline: "timeline", "read-issue": "issue" };
const commands = ({ text }) => [...text.matchAll(/^([a-z-]+): ((?:gh|git) .*)/gm)];

/** An agent in a clone of the shop, whose `main` is the fix if it `isFixed`. */
async function agent(t, { isFixed = false, failures = [] } = {}) {
  const [remote, cwd, bin] = [shop(t), shop(t), folder(t)];
  git(remote, "checkout", "--quiet", "-B", "main", isFixed ? "topic" : "main");
  git(cwd, "config", `url.${remote}.insteadOf`, "https://github.com/example/shop.git");
  const issue = JSON.parse(readFileSync(join(cwd, ".ephemeral/issue.json"), "utf8"));
  const state = { issue: { ...issue, state: "OPEN", comments: [] }, failures, remote };
  const GH_STATE = write(bin, "state.json", JSON.stringify(state));
  symlinkSync(join(ROOT, "bindings/node/examples/support/gh.mjs"), join(bin, "gh"));
  const env = { PATH: bin + delimiter + process.env.PATH, GH_STATE, GIT_ALLOW_PROTOCOL: "file" };
  const shell = (command) => spawn("sh", ["-c", command], { cwd, env });
  const run = (command) => {
    const { status, stdout, stderr } = shell(command);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const { call, client } = await connect(t, cwd);

  async function pin(reference = "#7") {
    const request = { reference };
    for (;;) {
      const result = await call("issue_baseline", request);
      if (commands(result).length === 0) return result;
      for (const [, step, command] of commands(result)) {
        const path = `.ephemeral/${step}.out`;
        run(`${command} > ${path}`);
        if (step === "fetch") request.fetched = true;
        if (step in FIELDS) request[FIELDS[step]] = { path };
      }
    }
  }
  /** One attempt to close it: the steps that it took, and its last result. */
  async function close(from, signature) {
    const steps = [];
    let result = await call("issue_close", { verdict: handle(from, "verdict"), ...signature });
    while (commands(result).length > 0) {
      const [[, step, command]] = commands(result);
      const { status, stdout, stderr } = shell(command);
      steps.push(step);
      const reply = status === 0 ? { output: stdout } : { output: stderr, failed: true };
      result = await call("issue_close", { verdict: handle(result, "verdict"), ...reply });
    }
    return { ...result, steps: steps.join(" ") };
  }
  const judge = (pinned, judgement) =>
    call("issue_verdict", { baseline: handle(pinned, "baseline"), judgement });
  const github = () => JSON.parse(readFileSync(GH_STATE, "utf8"));
  return { call, client, close, cwd, github, judge, pin, remote, run };
}

const claims = (status) => [
  { text: "Counts are ignored", status, central: true, evidence: "src/cart.js:4" },
];
const done = (pinned) => ({
  claims: claims("refuted"),
  close: {
    reason: "It is done",
    criteria: [
      {
        id: handle(pinned, "criterion"),
        text: "It counts",
        status: "verified",
        evidence: { path: "src/cart.js", quote: LINE },
      },
    ],
    dismissed: [{ id: handle(pinned, "unread"), reason: "Thanks." }],
  },
});
const GRADES = { scope: 0, coupling: 0, risk: 3, uncertainty: 0, verification: 0 };
const open = (more) => ({
  claims: claims("verified"),
  goal: "The total counts each unit.",
  driver: "it is stored",
  axes: Object.fromEntries(
    Object.entries(GRADES).map(([axis, grade]) => [axis, { grade, evidence: "as read" }]),
  ),
  ...more,
});

test("an issue is closed, and its comment is posted once after a failure", async (t) => {
  const failures = ["comment-late"];
  const { call, close, cwd, github, judge, pin } = await agent(t, { isFixed: true, failures });
  const pinned = await pin();
  const verdict = await judge(pinned, done(pinned));
  const [, path] = /^\*\*#7: Close issue.*\n→ .*\nReport: (.*)\n\nNext/.exec(verdict.text);
  assert.match(readFileSync(join(cwd, path), "utf8"), /^Claims:/);

  assert.deepEqual((await close(verdict)).codes, [
    "missing-argument",
    "missing-argument",
    "missing-argument",
  ]);
  const asked = await call("issue_close", { verdict: handle(verdict, "verdict"), ...SIGNATURE });
  assert.deepEqual((await close(asked)).codes, ["invalid-argument"]);
  const first = await close(verdict, SIGNATURE);
  const second = await close(first);

  assert.deepEqual(
    [first, second].map(({ steps, codes }) => [steps, codes]),
    [
      ["read-state fetch close read-back comment", ["evidence-comment-missing"]],
      ["read-state list-comments", []],
    ],
  );
  const { state, comments } = github().issue;
  assert.deepEqual([state, comments.length], ["CLOSED", 1]);
  assert.match(comments[0].body, /- “Totals count each item” — /);
  assert.doesNotMatch(comments[0].body, /criterion-|unread-/);
});

test("an issue stays open once its evidence has changed", async (t) => {
  const { close, github, judge, pin, remote } = await agent(t, { isFixed: true });
  const pinned = await pin();
  const verdict = await judge(pinned, done(pinned));
  git(remote, "revert", "--no-edit", "HEAD");

  const { steps, codes } = await close(verdict, SIGNATURE);

  assert.deepEqual([steps, codes], ["read-state fetch", ["evidence-path-changed"]]);
  assert.equal(github().issue.state, "OPEN");
});

test("the skill's example of closing works as shown", async (t) => {
  const { call, judge, pin } = await agent(t, { isFixed: true });
  const pinned = await pin();
  const page = readFileSync(
    join(ROOT, "plugin/skills/validate-issue/references/acting.md"),
    "utf8",
  );
  await play(page, call, await judge(pinned, done(pinned)));
});

test("an issue of another repository is traced and closed in a clone of its own", async (t) => {
  const { call, client, close, cwd, github, judge, pin } = await agent(t, { isFixed: true });
  git(cwd, "remote", "set-url", "origin", "https://github.com/example/other.git");

  const pinned = await pin("example/shop#7");
  const [, clone] = /`git -C (\S+) show/.exec(pinned.text);
  const trace = (more) => call("issue_trace", { baseline: handle(pinned, "baseline"), ...more });

  assert.match((await trace({ patterns: ["count"] })).text, /^src\/cart.js:4:.*\nHits: 1\n/);
  assert.match((await trace({ paths: ["src"] })).text, /^\w{40} Count each unit\n.*Start\n.*: 2\n/);
  const closed = await close(await judge(pinned, done(pinned)), SIGNATURE);
  assert.deepEqual([closed.isError, github().issue.state], [false, "CLOSED"]);
  assert.doesNotMatch(closed.text, /Limitation/);
  await client.close();
  assert(!clone.startsWith(cwd) && !existsSync(dirname(clone)));
});

test("an issue is split, and its parent is restamped", async (t) => {
  const { call, github, judge, pin, run } = await agent(t);
  const part = (title, core) => ({ title, core, grades: GRADES, ships_alone: true });
  const parts = [part("Count", true), part("Store")];
  const judged = await judge(
    await pin(),
    open({ scope: { reason: "Two jobs", changed_lines: 900, parts } }),
  );
  const verdict = handle(judged, "verdict");
  const split = (child) =>
    call("issue_split", { verdict, children: child && [{ part: "Store", ...child }] });

  assert.match(
    (await split()).text,
    /`Store` has no child.*`\[C50\]`.*\*\*Complexity: 50\/100\*\* — Capability 2 \(Risk 3.*JSON Schema of `children`/s,
  );
  const sections = ["Problem", "Goal", "Approach", "Acceptance criteria", "Plain simple English"];
  const body = [
    "**Complexity: 50/100** — Capability 2 (Risk 3, Uncertainty 0 — stored); Volume 0 (Scope 0, Coupling 0, Verification 0) — Opus 5.5, high · plan: no",
    ...sections.map((it) => `## ${it}\n- It's \`stored\`.`),
    "---\nCreated with LLM: Opus 5.5 | high | Harness: Node\n",
  ].join("\n\n");
  const title = "[C50] Store it's $(count)";
  const url = run(commands(await split({ title, body }))[0][2]);
  assert.deepEqual(github().filed, [{ title, body }]);
  const [section] = /## Split off\n\n- #8 Store\n/.exec(
    (await split({ number: Number(url.split("/").at(-1)) })).text,
  );

  const current = () => run("gh issue view 7 --json title,body,comments,updatedAt");
  const edited = `${github().issue.body}\n\n${section}`;
  const update = () =>
    call("issue_update", { verdict, current: current(), body: edited, ...SIGNATURE });
  run(commands(await update())[0][2]);
  assert.equal(github().issue.title, "[C50] Totals ignore counts");
  assert.match(github().issue.body, /^\*\*Complexity: 50.*- #8 Store.*Validated with LLM/s);
  assert.deepEqual(commands(await update()), []);
});

test("an issue is not signed as validated with its faults left in", async (t) => {
  const { call, judge, pin } = await agent(t);
  const judged = await judge(await pin(), open({ claims: claims("refuted"), edits: ["Say so."] }));
  const current = { path: ".ephemeral/read-issue.out" };

  assert.match(judged.text, /^- Say so\.$/m);
  const update = await call("issue_update", {
    verdict: handle(judged, "verdict"),
    current,
    ...SIGNATURE,
  });
  assert.deepEqual([update.codes, commands(update)], [["invalid-argument"], []]);
});

test("an issue that cannot be read is blocked, and offers nothing to act on", async (t) => {
  const { call, judge } = await agent(t);
  const { text, codes } = await judge(await call("issue_baseline", { reference: "7" }), {
    claims: [],
  });
  assert.deepEqual(codes, ["validation-blocked"]);
  assert.doesNotMatch(text, /"verdict-/);
});
