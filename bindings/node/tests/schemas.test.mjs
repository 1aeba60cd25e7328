// Holds the schemas to the readers, with Ajv as the judge of what a schema allows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { schemaSync } from "reviewproof";
import { answers } from "./answers.mjs";
import { artifacts } from "./artifacts.mjs";

const ajv = new Ajv({ validateFormats: false, strictTypes: false, strictTuples: false });
const schemaOf = (name) => schemaSync({ name }).result.schema;

function assertFits(name, value) {
  assert(ajv.validate(schemaOf(name), value), `${name}: ${ajv.errorsText()}`);
}

const OTHER_VALUES = [
  null,
  true,
  false,
  0,
  -1,
  1,
  1.5,
  "",
  " ",
  "other",
  "../up",
  ".../..a/.b",
  "a//b",
  [],
  {},
  [null],
];
const SHAPE_CODES = [
  "missing-key",
  "unknown-key",
  "wrong-type",
  "not-an-object",
  "empty-text",
  "invalid-path",
  "duplicate-item",
];

/** Every fixed word of a schema. */
function keywords(schema) {
  if (typeof schema !== "object" || schema === null) return [];
  const own = [schema.const, ...(schema.enum ?? [])].filter((word) => typeof word === "string");
  return [...own, ...Object.values(schema).flatMap(keywords)];
}

/** Every copy of `value` that differs from it in one place, with the name of the change. */
function* changes(value, words, at = "") {
  for (const other of typeof value === "string" ? [...OTHER_VALUES, ...words] : OTHER_VALUES) {
    if (at !== "") yield [`${at} = ${JSON.stringify(other)}`, other];
  }
  if (typeof value !== "object" || value === null) return;
  const isList = Array.isArray(value);
  if (!isList) yield [`${at}/extra added`, { ...value, extra: 1 }];
  else if (value.length > 0) yield [`${at}/0 repeated`, [...value, value[0]]];
  for (const [key, inner] of Object.entries(value)) {
    const put = (it) => (isList ? value.with(key, it) : { ...value, [key]: it });
    if (!isList) yield [`${at}/${key} removed`, put(undefined)];
    for (const [name, changed] of changes(inner, words, `${at}/${key}`)) yield [name, put(changed)];
  }
}

test("the judgement in docs/issues.md fits its schema, and not without its claims", () => {
  const page = readFileSync(new URL("../../../docs/issues.md", import.meta.url), "utf8");
  const judgement = JSON.parse(page.match(/judgement\.json <<'END'\n(.*?)^END/ms)[1]);
  assertFits("issue-judgement", judgement);
  assert(!ajv.validate(schemaOf("issue-judgement"), { ...judgement, claims: undefined }));
});

test("every schema is one that Ajv accepts, and has a summary if it is a document's", () => {
  for (const { name, kind, summary } of schemaSync().result.entries) {
    assert.doesNotThrow(() => ajv.compile(schemaOf(name)), name);
    assert(kind !== "document" || summary !== "", name);
  }
});

/** Tries every small change of each row's document, and fails on those for which `disagrees`. */
async function compare(t, { repo, rows }, disagrees) {
  for (const [format, valid, operation, request] of rows) {
    await t.test(`${format} as ${valid.schema ?? "JSON"}`, () => {
      const report = repo.callSync(operation, request(valid));
      assert.deepEqual(report.diagnostics, []);
      assertFits(format, valid);
      assertFits(`${operation}-request`, request(valid));
      assertFits(`${operation}-result`, report.result);
      assertFits("report", report);

      const schema = schemaOf(format);
      const allows = ajv.compile(schema);
      const disagreements = [];
      for (const [name, changed] of changes(valid, new Set(keywords(schema)))) {
        const document = JSON.parse(JSON.stringify(changed));
        const { ok, diagnostics } = repo.callSync(operation, request(document));
        const codes = diagnostics.map(({ code }) => code);
        if (disagrees(allows(document), ok, codes)) disagreements.push(`${name}: ${codes}`);
      }
      assert.deepEqual(disagreements, []);
    });
  }
}

test("an artifact's schema and its reader agree on every small change", (t) =>
  compare(t, artifacts(t), (allowed, ok, codes) =>
    allowed ? codes.some((code) => SHAPE_CODES.includes(code)) : ok,
  ));

// These readers forgive more than their schemas ask for, and want some keys only for some verdicts.
test("what a model writes to a schema has keys and types that its reader knows", (t) =>
  compare(
    t,
    answers(t),
    (allowed, _, codes) =>
      allowed && codes.some((code) => ["unknown-key", "wrong-type"].includes(code)),
  ));
