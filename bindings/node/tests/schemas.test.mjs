// Holds the schemas to the readers, with Ajv as the judge of what a schema allows.

import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { schemaSync } from "reviewproof";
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

test("every schema is one that Ajv accepts, and has a summary if it is a document's", () => {
  for (const { name, kind, summary } of schemaSync().result.entries) {
    assert.doesNotThrow(() => ajv.compile(schemaOf(name)), name);
    assert(kind !== "document" || summary !== "", name);
  }
});

test("an artifact's schema and its reader agree on every small change", async (t) => {
  const { repo, rows } = artifacts(t);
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
      const words = new Set(
        Array.from(JSON.stringify(schema).matchAll(/"const":"(.*?)"/g), (it) => it[1]),
      );
      const disagreements = [];
      for (const [name, changed] of changes(valid, words)) {
        const document = JSON.parse(JSON.stringify(changed));
        const { ok, diagnostics } = repo.callSync(operation, request(document));
        const shapeFault = diagnostics.find(({ code }) => SHAPE_CODES.includes(code));
        if (allows(document) ? shapeFault : ok) {
          disagreements.push(`${name}: ${shapeFault?.code ?? "only the schema refuses it"}`);
        }
      }
      assert.deepEqual(disagreements, []);
    });
  }
});
