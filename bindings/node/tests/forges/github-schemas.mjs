// GitHub's published descriptions of its two APIs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { ROOT } from "../scratch.mjs";
import { load } from "../tools/load.mjs";

const { schema } = await load("@octokit/graphql-schema");
const { buildClientSchema } = await load("graphql");
const TOOLS = join(ROOT, "bindings/node/tests/tools/node_modules");

// The package's own module would load every edition.
const REST = join(TOOLS, "@octokit/openapi/generated/api.github.com.json");
const { paths, components } = JSON.parse(readFileSync(REST, "utf8"));
const strict = new Ajv({ strict: false, validateFormats: false });
const coercing = new Ajv({ strict: false, validateFormats: false, coerceTypes: true });
const validators = new Map();

export const GRAPHQL = buildClientSchema(schema.json);

/** GitHub ignores a key that it does not know, so a misspelt one has to be caught here. */
function closed(part) {
  const close = (_, it) => (it?.properties ? { ...it, additionalProperties: false } : it);
  return JSON.parse(JSON.stringify(part, close));
}

function compile(key) {
  const [method, path] = key.split(" ");
  const { parameters = [], requestBody } = paths[path][method.toLowerCase()];
  const named = parameters.map((it) => components.parameters[it.$ref?.split("/").at(-1)] ?? it);
  const properties = Object.fromEntries(named.map((it) => [it.name, it.schema]));
  return {
    url: coercing.compile(closed({ properties })),
    body: strict.compile(closed(requestBody?.content["application/json"].schema ?? false)),
  };
}

/** `key` is a method and a path as the description writes it. */
export function assertDescribed(key, parameters, { query, body }) {
  if (!validators.has(key)) validators.set(key, compile(key));
  const fits = validators.get(key);
  assert(fits.url({ ...parameters, ...query }), `${key}: ${strict.errorsText(fits.url.errors)}`);
  assert(
    /^(GET|DELETE)/.test(key) ? body === undefined : fits.body(body),
    `${key}: ${strict.errorsText(fits.body.errors)}`,
  );
}
