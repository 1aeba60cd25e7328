// An agent's side of the MCP server, and a repository with work for each of its jobs.

import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";
import { BIN, folder, git, write } from "./scratch.mjs";
import { load } from "./tools/load.mjs";

const { Client } = await load("@modelcontextprotocol/client");
const { StdioClientTransport } = await load("@modelcontextprotocol/client/stdio");
export const { countTokens } = await load("gpt-tokenizer");

export const REVISIONS = ["2025-11-25", "2026-07-28"];
export const ASSESSMENT = "5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24";
export const RISKS = [
  ["e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916", "Counts are ignored"],
  ["7c25b1e9-40d6-4a8f-8e32-d19b6f0a5c74", "A negative count pays the buyer"],
];
export const LINE = "sum += item.price * item.count;";

const cart = (line) =>
  `export function total(items) {\n  let sum = 0;\n  for (const item of items) {\n    ${line}\n  }\n  return sum;\n}\n`;

/** `topic` is checked out, and mends issue 7, whose lookups are in `.ephemeral/`. */
export function shop(t) {
  const cwd = folder(t);
  git(cwd, "init", "--quiet", "--template=", "--initial-branch=main");
  write(cwd, ".gitignore", ".ephemeral/\n.seezo/\n");
  write(cwd, "src/cart.js", cart("sum += item.price;"));
  git(cwd, "add", ".");
  git(cwd, "commit", "--quiet", "--message=Start");
  git(cwd, "remote", "add", "origin", "https://github.com/example/shop.git");
  git(cwd, "update-ref", "refs/remotes/origin/main", "main");
  git(cwd, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");
  git(cwd, "checkout", "--quiet", "-b", "topic");
  write(cwd, "src/cart.js", cart(LINE));
  git(cwd, "commit", "--quiet", "--all", "--message=Count each unit");

  const body = "## Acceptance criteria\n- Totals count each item\n\n## Thanks\nA fine shop.";
  const issue = { title: "Totals ignore counts", body, updatedAt: "2026-01-02T10:00:00Z" };
  const lookups = { issue, repo: { defaultBranchRef: { name: "main" } }, timeline: [] };
  for (const [name, reply] of Object.entries(lookups)) {
    write(cwd, `.ephemeral/${name}.json`, JSON.stringify(reply));
  }
  return cwd;
}

/** Writes an assessment of `risks`, and makes it the active one. */
export function assessment(cwd, risks = RISKS) {
  const block = ([id, title]) =>
    `### ${title} (high)\n- **risk_id**: ${id}\n- **rationale**: It costs money.\n`;
  const text = `# Seezo Assessment — Cart\n\n- **state**: completed\n\n## Risks\n\n${risks.map(block).join("\n")}`;
  write(cwd, `.seezo/${ASSESSMENT}.md`, text);
  write(cwd, ".seezo/config.json", JSON.stringify({ active_assessment_id: ASSESSMENT }));
}

/** The handle or the id that starts with `kind` in a result. */
export const handle = ({ text }, kind) => new RegExp(`(?<![\\w-])${kind}-[0-9a-f]+`).exec(text)[0];

/** Follows `first` through its pages, and gives them all. */
export async function allPages(call, first) {
  const pages = [first];
  while (/Next: This is page/.test(pages.at(-1).text)) {
    pages.push(await call("next_page", { cursor: handle(pages.at(-1), "cursor") }));
  }
  return pages;
}

/** Plays the examples of a skill's `page`. `last` is the result before them. */
export async function play(page, call, last) {
  const blocks = [...page.matchAll(/^```(\w+) ?(\w*)\n(.*?)\n```$/gms)];
  assert.equal(blocks.at(-1)[1], "text");
  let result = last;
  for (const [, language, tool, block] of blocks) {
    if (language === "json") {
      const json = block.replace(/(\w+)-…/, (_, kind) => handle(result, kind));
      result = await call(tool, JSON.parse(json));
    } else {
      const pieces = block.split("…").map((it) => it.replace(/[^\w\s]/g, "\\$&"));
      assert.match(result.text, new RegExp(pieces.join(".*"), "s"));
    }
  }
}

/** Starts the server in `cwd`, by default through the Node bin. */
export async function connect(t, cwd, { revision = REVISIONS[0], ...server } = {}) {
  const options =
    revision === REVISIONS[0] ? {} : { versionNegotiation: { mode: { pin: revision } } };
  const client = new Client({ name: "test", version: "1" }, options);
  const program = { command: process.execPath, args: [BIN, "mcp"], ...server };
  await client.connect(new StdioClientTransport({ ...program, cwd }));
  t.after(() => client.close());
  assert.equal(client.getNegotiatedProtocolVersion(), revision);
  const { tools } = await client.listTools();
  const ajv = new Ajv({ strictTypes: false, strictRequired: false, allowUnionTypes: true });

  /** Calls a tool with arguments that need not fit its schema. */
  async function send(name, args) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const [{ text }] = content;
    assert.match(text, /\nNext: .+$/);
    assert(countTokens(text) < 10_000);
    assert.doesNotMatch(text, /help: .*(`--|`reviewproof |`(assess|derive|issue|conform) )/);
    const codes = [...text.matchAll(/^error\[(.+?)\]/gm)].map(([, code]) => code);
    return { text, isError, codes };
  }
  function call(name, args = {}) {
    const { inputSchema } = tools.find((tool) => tool.name === name);
    assert(ajv.validate(inputSchema, args), `${name}: ${ajv.errorsText()}`);
    return send(name, args);
  }
  return { client, tools, call, send };
}
