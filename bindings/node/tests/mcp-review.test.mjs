// An approval through the MCP server rests on what the server has shown, not on the agent's word.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { allPages, connect, handle, LINE, shop } from "./agent.mjs";
import { git, write } from "./scratch.mjs";

const base = "main";
const critical = (quote) => ({
  path: "src/cart.js",
  quote,
  rule: "logic",
  evidence: "It is wrong.",
  replacement: null,
  severity: "critical",
});

async function reviewer(t) {
  const cwd = shop(t);
  const { call } = await connect(t, cwd);
  const saved = (kind) => readdirSync(join(cwd, ".ephemeral")).filter((it) => it.endsWith(kind));
  const read = (kind) => JSON.parse(readFileSync(join(cwd, ".ephemeral", saved(kind)[0]), "utf8"));
  const save = (checked, more) =>
    call("record_review", { findings: handle(checked, "findings"), ...more });
  return {
    cwd,
    call,
    read,
    save,
    summaries: () => saved("approval-summary.json").length,
    commit(files) {
      for (const [path, text] of Object.entries(files)) write(cwd, path, text);
      git(cwd, "add", ".");
      git(cwd, "commit", "--quiet", "--message=More");
    },
    prepare: async (more) => allPages(call, await call("prepare", { base, ...more })),
    record: async (findings = [], more = {}) => save(await call("check", { base, findings }), more),
    passes: async () => !(await call("gate", { base })).isError,
  };
}

test("nothing is approved that was not served in full before it was checked", async (t) => {
  const { call, commit, passes, prepare, record, save, summaries } = await reviewer(t);
  const isRefused = async () => assert.deepEqual((await record()).codes, ["unsound-review"]);

  await isRefused();
  await prepare();
  commit({ "rows.js": Array.from({ length: 1500 }, (_, it) => `row(${it});\n`).join("") });
  await isRefused();
  await prepare({ base: "HEAD~" });
  await isRefused();
  await prepare({ exclude: ["rows.js"] });
  assert.match((await record()).text, /has not shown `rows.js`/);
  const first = await call("prepare", { base, exclude: ["src"] });
  const early = await call("check", { base, findings: [] });
  await isRefused();
  assert((await allPages(call, first)).length > 1);
  assert.deepEqual([(await save(early)).codes, summaries()], [["unsound-review"], 0]);

  assert.deepEqual([(await record()).codes, await passes()], [[], true]);
});

test("a file that cannot be shown needs the base's word", async (t) => {
  const { commit, cwd, prepare, record } = await reviewer(t);
  commit({ "src/cart.js": "\0".repeat(70_000) });
  await prepare();
  await prepare({ exclude: ["src/cart.js"] });
  assert.deepEqual((await record()).codes, ["unsound-review"]);

  git(cwd, "checkout", "--quiet", base);
  commit({ "reviewproof.toml": 'exclude = ["src/cart.js"]\n' });
  git(cwd, "checkout", "--quiet", "topic");
  await prepare();
  assert.deepEqual((await record()).codes, []);
});

test("only the checked-out commit is approved", async (t) => {
  const { call, commit, prepare, record, save, summaries } = await reviewer(t);
  await prepare();
  const old = await call("check", { base, findings: [] });
  commit({ "late.js": "wipe();\n" });
  await prepare();
  await record();

  assert.deepEqual([(await save(old)).codes, summaries()], [["head-mismatch"], 1]);
});

test("a blocker is kept however little was read, and no approval is recorded over it", async (t) => {
  const { commit, passes, prepare, record, summaries } = await reviewer(t);
  assert.match((await record([critical(LINE)])).text, /Recorded as a full review: blocked/);
  commit({ "guard.js": "requireCount();\n" });

  const [{ text }] = await prepare();
  const [, id] = /From an earlier review: .*`src\/cart.js:4`.*"id": "(\w+)"/.exec(text);
  assert.deepEqual([(await record()).codes, summaries()], [["blocker-forgotten"], 1]);
  await record([], { resolved: [{ id, reason: "The guard sets it." }] });
  assert(await passes());
});

test("a follow-up is narrow only on a sound review, and within the policy", async (t) => {
  const { commit, cwd, passes, prepare, record } = await reviewer(t);
  async function followUp(files) {
    const since = git(cwd, "rev-parse", "--short", "HEAD");
    commit(files);
    assert.doesNotMatch((await prepare({ since }))[0].text, /item.price/);
    return record();
  }

  assert.deepEqual((await followUp({ "a.js": "a();\n" })).codes, ["earlier-review-missing"]);
  await prepare();
  await record();
  assert.match((await followUp({ "b.js": "b();\n" })).text, /narrow follow-up: approved/);
  assert(await passes());
  const many = Object.fromEntries([..."cdefgh"].map((it) => [`${it}.js`, `${it}();\n`]));
  assert.deepEqual([(await followUp(many)).codes, await passes()], [["unsound-review"], false]);
});

test("a judge gets briefs, and each dropped blocker stays in the record with its ground", async (t) => {
  const { call, passes, prepare, read, save } = await reviewer(t);
  const findings = [critical(LINE), critical("eval(item)")];
  await prepare();

  const briefed = await call("check", { base, findings, briefs: true });
  assert.match(briefed.text, /## Brief of F1\n.*is-real\nAt the base:\n.*4: +sum \+= item.price;/s);
  assert.doesNotMatch(briefed.text, /Brief of F2/);
  const decisions = [{ id: "F1", verdict: "invalid", reason: "The count is always set." }];
  await save(await call("check", { base, findings, decisions }));

  const dropped = read("-findings.json").reviewproof_check.dropped_findings;
  assert.deepEqual(
    dropped.map(({ quote, text, code }) => [quote, text, code]),
    [
      [LINE, "It is wrong.", "judged-invalid"],
      ["eval(item)", "It is wrong.", "quotation-absent"],
    ],
  );
  assert.match(dropped[0].reason, /The count is always set/);
  assert(await passes());
});
