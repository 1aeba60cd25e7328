import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ROOT, spawn, write } from "../../node/tests/scratch.mjs";
import { generatedChange } from "./support/changes.mjs";

const [addon, wasm] = [await import("reviewproof"), await import("reviewproof/wasm")];

const BINARY = process.env.REVIEWPROOF_TEST_BINARY ?? join(ROOT, "target/debug/reviewproof");
const SEEDS = Number(process.env.REVIEWPROOF_TEST_SEEDS ?? 6);
const DIFF =
  "--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1 @@\n+export const tax = (sum) => sum * 1.2;\n";
const FINDINGS = [{ path: "tax.js", quote: "sum * 1.2", evidence: "Name the rate." }];
const ISSUE = { number: 12, title: "Add tax", body: "## Acceptance criteria\n- Totals have tax\n" };

/** A report, or the diagnostics that were thrown. */
const outcome = (running) =>
  running.catch(({ name, code, diagnostics }) => ({ name, code, diagnostics }));
const firstCode = async () =>
  (await wasm.check({ diff: DIFF, findings: FINDINGS })).result.decisions[0].code;

test("its reports are the binary's, and with `read_file` its decisions are a checkout's", async (t) => {
  const codes = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { cwd, diff, findings } = generatedChange(t, seed);
    const elsewhere = folder(t);
    const [diffFile, findingsFile] = [
      write(elsewhere, "diff", diff),
      write(elsewhere, "json", findings),
    ];
    const binary = (...args) =>
      JSON.parse(spawn(BINARY, [...args, "--format=json"], { cwd }).stdout);
    const read_file = (path) =>
      existsSync(join(cwd, path)) ? readFileSync(join(cwd, path)) : null;

    assert.deepEqual(
      await wasm.prepare({ diff }),
      binary("prepare", "--diff", diffFile),
      `seed ${seed}`,
    );
    const report = await wasm.check({ diff, findings });
    assert.deepEqual(report, binary("check", findingsFile, "--diff", diffFile), `seed ${seed}`);
    const { decisions } = (await wasm.check({ diff, findings, read_file })).result;
    // A file that the change does not touch is not read, so only the verdict on it is the same.
    const comparable = (it, index) =>
      JSON.parse(findings)[index].path.startsWith("src/kept") ? it.verdict : it;
    const inCheckout = binary("check", findingsFile, "--base=main").result.decisions;
    assert.deepEqual(decisions.map(comparable), inCheckout.map(comparable), `seed ${seed}`);
    const rendered = { diff, findings, output: "github-review", head: "1".repeat(40) };
    assert.deepEqual(await wasm.check(rendered), await addon.check(rendered, { cwd: elsewhere }));
    for (const { code } of decisions) codes.add(code);
  }
  for (const code of ["located", "pre-existing", "quotation-absent"]) assert(codes.has(code), code);
});

test("each operation that it serves gives what the addon gives", async (t) => {
  const cwd = folder(t);
  const { items } = (await wasm.conformPlan({ diff: DIFF, issue: ISSUE })).result;
  const met = items.map(({ id }) => ({
    id,
    status: "met",
    citations: [{ path: "tax.js", line: 1 }],
  }));
  const decisions = { decisions: [{ id: "F1", verdict: "invalid", reason: "No." }], summary: "" };
  const grades = { scope: 1, coupling: 2, risk: 4, uncertainty: 2, verification: 2 };
  const change = { diff: DIFF, findings: FINDINGS };
  const utf16 = Buffer.from(`\ufeff${JSON.stringify(FINDINGS).padEnd(20_000)}`, "utf16le");
  for (const [name, request] of [
    ["check", { diff: new TextEncoder().encode(DIFF).buffer, findings: utf16 }],
    ["check", { ...change, judge: () => decisions }],
    ["mergeDecisions", { check: change, decisions }],
    ["review", { diff: DIFF, model: () => FINDINGS }],
    ["conformPlan", { diff: DIFF, issue: ISSUE }],
    ["conformVerdict", { diff: DIFF, issue: ISSUE, judgement: { items: met } }],
    ["issueScore", grades],
    ["issueRoute", { issue: { ...ISSUE, title: "[C40] Add tax" } }],
    ["assessTelemetry", { events: [] }],
    ["explain", { code: "limit-exceeded" }],
  ]) {
    const report = await wasm[name](request);
    assert(report.ok, `${name}: ${JSON.stringify(report.diagnostics)}`);
    assert.deepEqual(report, await addon[name](request, { cwd }), name);
  }
  assert.deepEqual(wasm.checkSync(change), addon.checkSync(change, { cwd }));
});

test("a wrong call throws what the addon throws", async (t) => {
  const cwd = folder(t);
  for (const [name, request] of [
    ["check", { diff: DIFF, finding: [], fail_on: "all" }],
    ["check", { diff: DIFF, findings: new Map() }],
    ["check", null],
    ["prepare", { diff: DIFF, exclude: ["["] }],
    ["issueRestamp", {}],
    ["issueSplit", {}],
    ["review", { diff: DIFF }],
    ["publish", { check: { diff: DIFF, findings: [] } }],
  ]) {
    const thrown = await outcome(wasm[name](request));
    assert.equal(thrown.name, "ReviewproofError", name);
    assert.deepEqual(thrown, await outcome(addon[name](request, { cwd })), name);
  }
  await assert.rejects(wasm.check({}), wasm.ReviewproofError);
});

test("it has the addon's names, and what needs a repository or a file says so", async () => {
  const missing = Object.keys(addon).filter((name) => !(name in wasm) && /^\w+$/.test(name));
  assert.deepEqual(missing, ["Repository", "default", "run", "runSync"]);
  assert.equal(wasm.version, addon.version);

  const refusal = (name) => ({ code: "not-a-repository", message: new RegExp(`^\`${name}\` `) });
  await assert.rejects(wasm.gate({ base: "main" }), refusal("gate"));
  await assert.rejects(wasm.issueClose({}), refusal("issue-close"));
  await assert.rejects(
    wasm.check({ base: "main", findings: [], fail_on: "critical" }),
    refusal("check"),
  );
  await assert.rejects(wasm.prepare({ worktree: true }), refusal("prepare"));
  await assert.rejects(wasm.review({ model: () => [] }), refusal("review-next"));
  await assert.rejects(wasm.prepare({ diff: new URL("file:///diff") }), /has no files/);
  assert.notEqual((await outcome(wasm.prepare({ diff: { path: "diff" } }))).ok, true);
});

test("a call past a limit is refused, and the next one works", async () => {
  const long = "x".repeat(12 << 20);
  await assert.rejects(wasm.prepare({ diff: long }), { code: "limit-exceeded", message: /12 MiB/ });
  assert.equal(await firstCode(), "located");

  const findings = `[${"[],".repeat(1_900_000)}[]]`;
  const exhausted = { code: "limit-exceeded", message: /^`check` needs more than the 64 MiB/ };
  await assert.rejects(wasm.check({ diff: DIFF, findings }), exhausted);
  assert.equal(await firstCode(), "located");
});
