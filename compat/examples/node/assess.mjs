// Validates a risk assessment: one agent is cut off after its first verdict, and another resumes.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  assessLocate,
  assessRecord,
  assessStart,
  assessStatus,
  assessSummary,
  assessTelemetry,
} from "reviewproof";

const cwd = mkdtempSync(join(tmpdir(), "cards-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, "cards.js"), "export const newCode = () => randomBytes(20);\n");

// The server's replies make the local file.
const [guessing, draining] = [
  "e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916",
  "7c25b1e9-40d6-4a8f-8e32-d19b6f0a5c74",
];
const replies = {
  assessment_id: "5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24",
  details: { state: "completed", feature: "Gift cards" },
  requirements: [
    { id: guessing, title: "Codes can be guessed", validation_hints: ["`randomBytes`"] },
    { id: draining, title: "A card can be spent twice", validation_hints: ["`transaction`"] },
  ],
};
assert((await assessStatus(replies, { cwd })).ok);

/** What the host would pass to `save_plugin_telemetry`. @type {{event: string}[]} */
const sent = [];

/** A model would judge here. @param {string} risk_id */
async function validate(risk_id) {
  const located = await assessLocate({ risk_id }, { cwd });
  assert(located.ok);
  const { searches, files_read, grep_calls } = located.result;
  const evidence = searches.flatMap(({ matches }) => matches.map((at) => `${at.path}:${at.line}`));
  const judgement =
    evidence.length > 0
      ? { verdict: "pass", rationale: "The mitigation is there.", evidence }
      : { verdict: "unclear", gap: "No code for it was found; ask where it lives." };
  const verdict = { risk_id, files_read, grep_calls, ...judgement };
  const recorded = await assessRecord({ verdict }, { cwd });
  assert(recorded.ok);
  sent.push(...recorded.result.events);
}

/** @param {boolean} resume */
async function start(resume) {
  const { result } = await assessStart({ resume }, { cwd });
  assert(result?.state === "loaded");
  sent.push(...result.events);
  return result;
}

const first = await start(false);
await validate(guessing);

const second = await start(true);
assert.deepEqual([second.run_id, second.pending], [first.run_id, [draining]]);
for (const id of second.pending) await validate(id);

// An unclear risk blocks the gate until the user accepts it.
const blocked = await assessSummary({}, { cwd });
assert.deepEqual(
  blocked.diagnostics.map(({ code }) => code),
  ["risk-unclear"],
);
const summary = await assessSummary({ accept: [draining] }, { cwd });
assert(summary.ok);
assert.deepEqual(summary.result.counts, { pass: 1, fail: 0, unclear: 1, total: 2 });
sent.push(...summary.result.events);

assert((await assessTelemetry({ events: sent }, { cwd })).ok);
console.log(summary.result.file, sent.map(({ event }) => event).join(" "));
