// What the stand-ins share: a loopback server that can fail on demand, pages, and Git's own diff.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { git } from "../scratch.mjs";

export const TOKEN = "token-of-the-bot";
/** The one person who may write to the repository. */
export const MAINTAINER = "maintainer";

export const refuse = (status, message, headers) => ({ status, headers, body: { message } });

/**
 * Serves `answer(request)` until the test ends. `requests` lists what came. A test can set
 * `intercept(request, answer)` to reply in its place; `null` drops the connection.
 */
export async function serve(t, answer) {
  const forge = { requests: [], intercept: (request) => answer(request) };
  const faults = [];
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const { pathname: path, searchParams } = new URL(incoming.url, forge.origin);
    try {
      const body = Number(headers["content-length"]) > 0 ? await json(incoming) : undefined;
      if (body !== undefined) assert.equal(headers["content-type"], "application/json");
      const request = { method, path, query: Object.fromEntries(searchParams), headers, body };
      forge.requests.push(request);
      const reply = await forge.intercept(request, answer);
      if (reply === null) return response.destroy();
      response.writeHead(reply.status ?? 200, reply.headers);
      response.end(reply.text ?? JSON.stringify(reply.body));
    } catch (fault) {
      faults.push(fault);
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close().closeAllConnections();
    assert.deepEqual(faults, []);
  });
  forge.origin = `http://127.0.0.1:${server.address().port}`;
  return forge;
}

/** The entry of `routes` for `request`, with what the `{parameters}` of its key stand for. */
export function route(routes, { method, path }) {
  for (const [key, handler] of Object.entries(routes)) {
    const match = new RegExp(`^${key.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(
      `${method} ${path}`,
    );
    if (match) return { key, handler, parameters: { ...match.groups } };
  }
  assert.fail(`no such endpoint: ${method} ${path}`);
}

export function page(items, { page = 1, per_page = 20 }) {
  const size = Math.min(per_page, 100);
  return { body: items.slice((page - 1) * size, page * size) };
}

/** Deletes the one of `items` that has `id`, which must be one that `mayGo`. */
export function remove(items, id, mayGo) {
  const index = items.findIndex((it) => it.id === Number(id));
  if (index < 0) return refuse(404, "Not Found");
  assert(mayGo(items[index]), `${id} is not the bot's to delete`);
  items.splice(index, 1);
  return { status: 204 };
}

export const isWrite = ({ method, body }) => method !== "GET" && !body?.query?.startsWith("query");

/** Each line that Git shows of `main...head`, with the counters that run down its hunk. */
export function diffRows(cwd, head, ...flags) {
  const rows = [];
  for (const patch of git(cwd, "diff", ...flags, `main...${head}`)
    .split(/^diff --git /m)
    .slice(1)) {
    const [header, ...hunks] = patch.split(/^@@ /m);
    const [, oldPath, path] = /^a\/(\S+) b\/(\S+)/.exec(header);
    for (const hunk of hunks) {
      const [numbers, ...lines] = hunk.split("\n");
      let [old, now] = /^-(\d+)\S* \+(\d+)/.exec(numbers).slice(1).map(Number);
      for (const [sign] of lines.filter((line) => /^[-+ ]/.test(line))) {
        rows.push({ oldPath, path, hunk, sign, old, now });
        if (sign !== "+") old += 1;
        if (sign !== "-") now += 1;
      }
    }
  }
  return rows;
}
