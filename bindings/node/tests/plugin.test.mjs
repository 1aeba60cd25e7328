// The skills, the plugin's manifests and the hooks, each run as its host would run it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { assessRecordSync, assessStartSync } from "reviewproof";
import { assessment, connect, countTokens, LINE, play, RISKS, shop } from "./agent.mjs";
import { BIN, folder, git, MANUAL, ROOT, review, spawn, write } from "./scratch.mjs";
import { load } from "./tools/load.mjs";

const { parse } = await load("yaml");
const read = (...path) => readFileSync(join(...path), "utf8");
const { source } = JSON.parse(read(ROOT, ".claude-plugin/marketplace.json")).plugins[0];
const PLUGIN = join(ROOT, source);
const SKILLS = join(MANUAL, source, "skills");

/** An environment with `reviewproof` on its PATH. */
function installed(t) {
  const bin = folder(t);
  symlinkSync(BIN, join(bin, "reviewproof"));
  return { PATH: bin + delimiter + process.env.PATH };
}

for (const name of readdirSync(SKILLS)) {
  test(`the skill ${name} is short, and its example works as shown`, async (t) => {
    const [page, cwd] = [read(SKILLS, name, "SKILL.md"), shop(t)];
    assessment(cwd);
    const server = JSON.parse(read(PLUGIN, ".mcp.json")).mcpServers.reviewproof;
    const { call } = await connect(t, cwd, { ...server, env: installed(t) });

    assert.equal(parse(page.split("---\n")[1]).name, name);
    assert(countTokens(page) < 1500, `${countTokens(page)} tokens`);
    await play(page, call);
  });
}

test("the Stop hook objects once while a risk fails or is pending", (t) => {
  const [cwd, env] = [shop(t), installed(t)];
  const [{ command }] = JSON.parse(read(PLUGIN, "hooks/hooks.json")).hooks.Stop[0].hooks;
  function stop(stop_hook_active) {
    const input = JSON.stringify({ cwd: join(cwd, "src"), stop_hook_active, session_id: "a" });
    const { status, stdout, stderr } = spawn("sh", ["-c", command], { input, env });
    assert.deepEqual([status, stderr], [0, ""]);
    return stdout && JSON.parse(stdout);
  }
  function assertObjects(code) {
    const [first, again] = [stop(false), stop(true)];
    assert.deepEqual([first.decision, again.decision], ["block", undefined]);
    for (const text of [first.reason, again.systemMessage])
      assert(text.includes(`[${code}]`), text);
  }
  const record = (index, verdict, more) =>
    assert(
      assessRecordSync(
        { verdict: { risk_id: RISKS[index][0], verdict, rationale: "So.", ...more } },
        { cwd },
      ).ok,
    );

  assert.equal(stop(false), "");
  assessment(cwd);
  assertObjects("risk-pending");
  assessStartSync({}, { cwd });
  record(0, "pass", { evidence: [{ path: "src/cart.js", snippet: LINE }] });
  record(1, "fail", { gap: "No check." });
  assertObjects("risk-failed");
  record(1, "unclear", { gap: "Ask the user." });
  assert.deepEqual(Object.keys(stop(false)), ["systemMessage"]);
  assert.match(stop(false).systemMessage, /`A negative count pays the buyer` is unclear/);
  git(cwd, "checkout", "--quiet", "main");
  assertObjects("evidence-stale");
  write(cwd, ".seezo/config.json", "{");
  assertObjects("invalid-json");
  write(cwd, ".seezo/config.json", '{"project_id": "p"}');
  assert.equal(stop(false), "");
});

test("pre-commit's hooks let through only the approved, checked-out commit", (t) => {
  for (const { entry } of parse(read(ROOT, ".pre-commit-hooks.yaml"))) {
    const { cwd, head } = review(t);
    const push = (PRE_COMMIT_TO_REF) =>
      spawn("sh", ["-c", `${entry} --base main`], {
        cwd,
        env: { ...installed(t), PRE_COMMIT_TO_REF },
      });

    assert.match(push(head).stdout, /^passing/);
    assert.deepEqual(push("main"), {
      status: 1,
      stdout: "",
      stderr: "check out main to push it\n",
    });
    git(cwd, "commit", "--quiet", "--allow-empty", "--message=Unreviewed");
    assert.equal(push("HEAD").status, 1);
  }
});
