import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { check, checkSync, Repository, schemaSync } from "reviewproof";
import { git, repository, write } from "./scratch.mjs";

const findings = [
  { id: "real", path: "src/cart.js", line: 2, severity: "warning", evidence: "A digit." },
  { id: "guess", path: "src/cart.js", line: 1, severity: "critical", evidence: "It may be slow." },
  { id: "invented", path: "src/cart.js", quote: "four" },
];
const request = { findings, base: "main" };
const reply = {
  decisions: [
    { id: "real", verdict: "valid", reason: "It is one." },
    { id: "guess", verdict: "invalid", reason: "It is speculation." },
  ],
  summary: "One is dropped.",
};
const JUDGED = ["unconfirmed", "judged-invalid", "quotation-absent"];
const codes = (report) => report.result.decisions.map(({ code }) => code);

test("a judge gets the valid decisions with briefs, and its word counts in the output", async (t) => {
  const cwd = repository(t);
  const seen = [];
  const judge = async (decisions) => {
    seen.push(...decisions.map(({ id, brief }) => [id, brief.base.text, brief.head.text]));
    return reply;
  };
  const strict = { ...request, judge, fail_on: "critical", output: "github-review" };
  const report = await new Repository(cwd).check(strict);
  const windows = ["1: one\n2: two\n3: three\n", "1: one\n2: 2\n3: three\n"];
  assert.deepEqual(seen, [
    ["real", ...windows],
    ["guess", ...windows],
  ]);
  assert.deepEqual([report.ok, report.diagnostics, codes(report)], [true, [], JUDGED]);
  assert.equal(report.result.github_review.comments.length, 1);
  assert.equal(report.result.decisions[0].brief, undefined);
});

test("a model's text is a reply too", async (t) => {
  const judge = () => `Here it is:\n\`\`\`json\n${JSON.stringify(reply)}\n\`\`\`\n`;
  assert.deepEqual(codes(await check({ ...request, judge }, { cwd: repository(t) })), JUDGED);
});

test("the commits and the findings are pinned while the judge thinks", async (t) => {
  const cwd = repository(t);
  const head = git(cwd, "rev-parse", "HEAD");
  const own = [...findings];
  const judge = () => {
    own.length = 0;
    git(cwd, "branch", "--force", "main", "HEAD");
    git(cwd, "rm", "--quiet", "src/cart.js");
    git(cwd, "commit", "--quiet", "--message=Remove");
    return reply;
  };
  const report = await check({ findings: own, base: "main", judge }, { cwd });
  assert.deepEqual([report.result.head_sha, codes(report)], [head, JUDGED]);
});

test("a judge that fails drops nothing more", async (t) => {
  const cwd = repository(t);
  const path = write(cwd, "reply.json", JSON.stringify(reply));
  const untilAborted = (_, { signal }) =>
    new Promise((resolve) => signal.addEventListener("abort", () => resolve(reply)));
  const failures = [
    [() => assert.fail("no credit"), /no credit/],
    [() => Promise.reject(Object.create(null)), /no reply/],
    [untilAborted, /more than 20 ms/],
    [() => new Promise(() => {}), /more than 20 ms/],
    [() => undefined, /no JSON object/],
    [() => "All fine!", /JSON/],
    [() => ({ ...reply, summary: 1n }), /BigInt/],
    [() => ({ decisions: reply.decisions }), /summary/],
    [() => ({ path }), /decisions/],
  ];
  for (const [judge, cause] of failures) {
    const report = await check({ ...request, judge, judge_timeout_ms: 20 }, { cwd });
    assert.deepEqual(codes(report), ["unconfirmed", "unconfirmed", "quotation-absent"]);
    assert.deepEqual([report.ok, report.result.judge.failed], [true, true]);
    assert.equal(report.diagnostics[0].code, "judge-failed");
    assert.match(report.diagnostics[0].message, cause);
  }
});

test("a judge is not called when there is nothing to judge", async (t) => {
  const cwd = repository(t);
  const judge = t.mock.fn();
  for (const none of [[], findings.slice(2)]) {
    const report = await check({ ...request, findings: none, judge, output: "rdjson" }, { cwd });
    assert.deepEqual([report.diagnostics, report.result.rdjson.diagnostics], [[], []]);
  }
  assert.equal((await check({ ...request, findings: "", judge }, { cwd })).ok, false);
  assert.equal(judge.mock.callCount(), 0);
});

test("a judge that could not be asked is refused, not ignored", async (t) => {
  const cwd = repository(t);
  const judge = () => reply;
  const refusal = { code: "invalid-argument" };
  assert.throws(() => checkSync({ ...request, judge }, { cwd }), refusal);
  await assert.rejects(check({ ...request, judge: "model" }, { cwd }), refusal);
  await assert.rejects(check({ ...request, judge, judge_timeout_ms: 0 }, { cwd }), refusal);
});

test("findings, replies and results fit their schemas", async (t) => {
  const ajv = new Ajv({ validateFormats: false, strictTypes: false });
  const fits = (name, value) => ajv.validate(schemaSync({ name }).result.schema, value);
  const judged = { ...request, findings: { findings }, briefs: true, judge: () => reply };
  const { result } = await check(judged, { cwd: repository(t) });
  assert(fits("check-findings", { findings }), ajv.errorsText());
  assert(!fits("check-findings", { findings: [{ line: 1 }] }));
  const strict = { findings: [], summary: null, resolved: [{ id: "F1", reason: "It is gone." }] };
  assert(fits("strict-findings", strict), ajv.errorsText());
  // `claude --json-schema` refuses a schema that names its draft.
  assert(!("$schema" in schemaSync({ name: "strict-findings" }).result.schema));
  assert(fits("judge-decisions", reply), ajv.errorsText());
  assert(fits("check-result", result), ajv.errorsText());
});
