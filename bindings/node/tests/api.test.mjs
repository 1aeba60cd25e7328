import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import * as reviewproof from "reviewproof";
import { folder, git, ROOT, repository, review, spawn, write } from "./scratch.mjs";

const { Repository, ReviewproofError, diff, diffSync, run, runSync } = reviewproof;
const require = createRequire(import.meta.url);
const RANGE = { range: "main...HEAD" };
const codes = (report) => report.diagnostics.map((fault) => fault.code);

test("every operation is a function and a method, in both module systems", () => {
  const { default: _, "module.exports": __, ...imported } = reviewproof;
  assert.deepEqual(imported, { ...require("reviewproof") });

  const requests = reviewproof.schemaSync().result.entries.filter(({ kind }) => kind === "request");
  assert.notEqual(requests.length, 0);
  for (const { name } of requests) {
    const camel = name.replace(/-request$/, "").replace(/-(.)/g, (_, next) => next.toUpperCase());
    for (const owner of [reviewproof, new Repository()]) {
      assert.deepEqual(
        [typeof owner[camel], typeof owner[`${camel}Sync`]],
        ["function", "function"],
      );
    }
  }
});

test("the npm package and the crates have one version", () => {
  assert.equal(reviewproof.version, require("reviewproof/package.json").version);
});

test("every way to call gives the same report", async (t) => {
  const cwd = repository(t);
  const request = { ...RANGE, include_patch: true };
  const expected = diffSync(request, { cwd });
  assert.equal(expected.result.patch, `${git(cwd, "diff", "--full-index", "main...HEAD")}\n`);

  const handle = new Repository(pathToFileURL(cwd));
  const ran = runSync(["call", "diff"], { cwd, input: JSON.stringify(request) });
  const reports = [
    diff(request, { cwd: join(cwd, "src") }),
    handle.diffSync(request),
    handle.callSync("diff", request),
    JSON.parse(ran.stdout),
    ...Array.from({ length: 16 }, () => handle.diff(request)),
  ];
  for (const report of await Promise.all(reports)) assert.deepEqual(report, expected);
});

test("a handle sees new commits", (t) => {
  const cwd = repository(t);
  const handle = new Repository(cwd);
  assert.equal(handle.diffSync(RANGE).result.files.length, 1);
  git(cwd, "reset", "--quiet", "--hard", "main");
  assert.equal(handle.diffSync(RANGE).result.files.length, 0);
});

test("a Promise is settled by the thread pool, not before the call returns", async (t) => {
  let settled = false;
  const running = diff(RANGE, { cwd: repository(t) }).then(() => {
    settled = true;
  });
  for (let microtask = 0; microtask < 100; microtask++) await null;
  assert.equal(settled, false);
  await running;
});

test("a document is a path, a URL, a string, bytes or an object", (t) => {
  const { cwd, head, summary } = review(t);
  const bytes = readFileSync(join(cwd, summary));
  const padded = Uint8Array.from([0, ...bytes, 0]);
  const forms = [
    { path: summary },
    pathToFileURL(join(cwd, summary)),
    bytes.toString(),
    bytes,
    padded.subarray(1, -1),
    padded.buffer.slice(1, -1),
    JSON.parse(bytes),
  ];
  for (const approval_summary of forms) {
    const request = Object.freeze({ head_sha: head, approval_summary });
    const { diagnostics, result } = reviewproof.validateApprovalSummarySync(request, { cwd });
    assert.deepEqual([diagnostics, result.gate_result], [[], "passing"]);
  }
});

test("an absolute path is held to the rules for artifacts, and the command refuses it", (t) => {
  const { cwd, head, summary } = review(t);
  const [elsewhere, alias] = [folder(t), join(folder(t), "alias")];
  write(elsewhere, summary, readFileSync(join(cwd, summary)));
  symlinkSync(cwd, alias);
  symlinkSync(".", join(cwd, "loop"));
  const faultsAt = (path) =>
    codes(
      reviewproof.validateApprovalSummarySync(
        { head_sha: head, approval_summary: { path } },
        { cwd },
      ),
    );
  assert.deepEqual(faultsAt(join(alias, summary)), []);
  assert.deepEqual(faultsAt(join(elsewhere, summary)), ["artifact-path-invalid"]);
  assert.deepEqual(faultsAt(join(cwd, "loop", summary)), ["artifact-path-invalid"]);
  assert.deepEqual(faultsAt(`${cwd}/src/../${summary}`), ["artifact-path-traversal"]);

  const command = ["validate-approval-summary", "--surface", "branch-review", "--head-sha", head];
  const statusAt = (path) =>
    runSync([...command, "--approval-summary-file", path], { cwd }).exitCode;
  assert.deepEqual([statusAt(summary), statusAt(join(cwd, summary))], [0, 1]);
});

test("an invalid document resolves to a report", async (t) => {
  const { cwd, head, summary } = review(t);
  const valid = JSON.parse(readFileSync(join(cwd, summary)));
  const cases = [
    [{ ...valid, nit_count: "1", extra: 1 }, ["wrong-type", "unknown-key"]],
    [summary, ["invalid-json"]],
    [Buffer.from([0x7b, 0xff]), ["invalid-encoding"]],
  ];
  for (const [approval_summary, expected] of cases) {
    const request = { head_sha: head, approval_summary };
    const report = await reviewproof.validateApprovalSummary(request, { cwd });
    assert.deepEqual([report.ok, report.outcome, codes(report)], [false, "invalid", expected]);
  }
});

test("could-not-check and misuse throw or reject, with a code", async (t) => {
  const cwd = repository(t);
  const circular = { ...RANGE };
  circular.range = circular;
  const cases = [
    ["not-a-repository", RANGE, { cwd: folder(t) }],
    ["not-a-repository", RANGE, { cwd: join(cwd, "absent") }],
    ["missing-argument", undefined, { cwd }],
    ["unknown-argument", { ...RANGE, includePatch: true }, { cwd }],
    ["unknown-argument", RANGE, { folder: cwd }],
    ["invalid-argument", RANGE, cwd],
    ["invalid-argument", RANGE, { cwd: 7 }],
    ["invalid-argument", RANGE, { cwd: null }],
    ...[null, "main...HEAD", ["main...HEAD"], circular].map((it) => [
      "invalid-argument",
      it,
      { cwd },
    ]),
    ...[7, 7n, "\ud800"].map((range) => ["invalid-argument", { range }, { cwd }]),
  ];
  for (const [code, request, options] of cases) {
    const expected = (error) => {
      assert(error instanceof ReviewproofError && error instanceof Error, error);
      assert.deepEqual([error.code, error.diagnostics.at(-1).code], [code, code], error.message);
      return true;
    };
    assert.throws(() => diffSync(request, options), expected);
    await assert.rejects(diff(request, options), expected);
  }
  assert.throws(() => new Repository(join(cwd, "absent")), { code: "not-a-repository" });
  await assert.rejects(new Repository(cwd).call("dif"), { code: "unknown-operation" });
});

test("a value that JSON would lose in silence is refused", () => {
  for (const lost of [Number.NaN, Promise.resolve("{}"), new Set(["a"]), new Map([["a", 1]])]) {
    assert.throws(() => diffSync({ range: [lost] }), { message: /^cannot use the request: / });
  }
});

test("a command line gives its status, and text or exact bytes", async (t) => {
  const cwd = repository(t, { "latin1.txt": Buffer.from("caf\xe9\n", "latin1") });
  const { stdout } = await run(["diff", "main...HEAD"], { cwd, encoding: "buffer" });
  assert.equal(stdout.subarray(-6).toString("latin1"), "+caf\xe9\n");

  const version = `reviewproof ${reviewproof.version}\n`;
  assert.deepEqual(runSync(["--version"]), { exitCode: 0, stdout: version, stderr: "" });
  const { exitCode, stderr } = runSync(["diff", "main...HEAD"], { cwd: folder(t) });
  assert.deepEqual([exitCode, stderr.startsWith("error[not-a-repository]")], [2, true]);

  for (const args of [["diff"], [[7]], [[], { input: 7 }], [[], { encoding: "hex" }]]) {
    assert.throws(() => runSync(...args), { code: "invalid-argument" });
    await assert.rejects(run(...args), { code: "invalid-argument" });
  }
});

test("workers can use it, and can be ended in the middle of calls", async (t) => {
  const cwd = repository(t);
  const program = `
    const { parentPort, workerData } = require("node:worker_threads");
    const handle = new (require(workerData.root).Repository)(workerData.cwd);
    const again = () => handle.diff(workerData.request).then(again);
    again().then(again);
    handle.diff(workerData.request).then((report) => parentPort.postMessage(report));`;
  const work = async () => {
    const worker = new Worker(program, {
      eval: true,
      workerData: { root: ROOT, cwd, request: RANGE },
    });
    const [report] = await once(worker, "message");
    await worker.terminate();
    return report;
  };
  for (const report of await Promise.all([work(), work(), work(), work()])) {
    assert.deepEqual(report, diffSync(RANGE, { cwd }));
  }
});

test("10,000 calls leave memory flat", (t) => {
  const cwd = repository(t, { "long.txt": `${"x".repeat(16_384)}\n` });
  const script = fileURLToPath(new URL("memory.mjs", import.meta.url));
  // V8 would otherwise grow its young generation, once, by a few MiB.
  const flags = ["--expose-gc", "--max-semi-space-size=1"];
  const ran = spawn(process.execPath, [...flags, script], { cwd });
  assert.equal(ran.status, 0, ran.stderr);
  t.diagnostic(`resident memory grew by ${ran.stdout.trim()} KiB`);
  // A report holds 16 KiB, so keeping those of even one kind of call would cost 32,000 KiB.
  assert(Number(ran.stdout) < 16_000, ran.stdout);
});
