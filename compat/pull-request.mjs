// pull-request.mjs BINARY FLAG…: has a released binary publish on an empty pull request of Gitea, and
// prints what the forge would then answer, by path.

import { execFileSync } from "node:child_process";

const [binary = "", ...flags] = process.argv.slice(2);
const REPOSITORY = "/api/v1/repos/example/shop";
const user = { login: "bot" };
const sha = execFileSync("git", ["rev-parse", "HEAD"], { encoding: "utf8" }).trim();
const forge = { "/api/v1/user": user, [`${REPOSITORY}/pulls/7`]: { head: { sha } } };
let lastId = 0;

function add(path, { comments = [], ...fields }) {
  const id = ++lastId;
  forge[path] = [...(forge[path] ?? []), { id, user, ...fields }];
  for (const comment of comments) add(`${path}/${id}/comments`, comment);
  return { id };
}

function answer({ method, url, body }) {
  const { pathname, searchParams } = new URL(url);
  if (method === "POST") return add(pathname, typeof body === "string" ? JSON.parse(body) : body);
  return Number(searchParams.get("page")) > 1 ? [] : (forge[pathname] ?? []);
}

for (const replies = []; ; ) {
  const args = ["publish-next", ...flags, "--replies", "-", "--format", "json"];
  const { result } = JSON.parse(execFileSync(binary, args, { input: JSON.stringify(replies) }));
  if (!result.requests) break;
  for (const request of result.requests) {
    const body = JSON.stringify(answer(request));
    replies.push({ step: request.step, status: 200, headers: {}, body });
  }
}
console.log(JSON.stringify(forge, null, 2));
