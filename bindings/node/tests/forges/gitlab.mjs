// A stand-in for GitLab, with merge request 7 of example/shop, which is project 42.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { git } from "../scratch.mjs";
import { diffRows, isWrite, page, refuse, route, serve, TOKEN } from "./server.mjs";

const BOT = "project_42_bot";
const MERGE = "/api/v4/projects/{project}/merge_requests/7";

export async function gitlab(t, cwd) {
  const discussions = [];
  let [refs, rows, approvers] = [undefined, [], []];

  function checked(body) {
    assert.doesNotMatch(body, /^\/[a-z]/m, "GitLab would run this line as a quick action");
    assert(body.trim() && [...body].length <= 1_000_000);
    return body;
  }

  function start(fields, username = BOT) {
    const id = discussions.length + 1;
    const note = { id, author: { username }, system: false, resolved: false, ...fields };
    discussions.push({ id: `d${id}`, notes: [note] });
    return { status: 201, body: discussions.at(-1) };
  }

  function isInDiff(position) {
    const rowAt = ({ old_line, new_line }) =>
      rows.find(
        (row) =>
          row.oldPath === position.old_path &&
          row.path === position.new_path &&
          old_line === (row.sign === "+" ? undefined : row.old) &&
          new_line === (row.sign === "-" ? undefined : row.now),
      );
    const file = createHash("sha1").update(position.new_path).digest("hex");
    const hasItsCode = (end) => end.line_code === `${file}_${rowAt(end)?.old}_${rowAt(end)?.now}`;
    return (
      position.position_type === "text" &&
      Object.entries(refs).every(([key, commit]) => position[key] === commit) &&
      !forge.hiddenFiles.includes(position.new_path) &&
      rowAt(position) !== undefined &&
      Object.values(position.line_range ?? {}).every(hasItsCode)
    );
  }

  const firstNotes = () => discussions.map(({ notes }) => notes[0]);
  const routes = {
    "GET /api/v4/user": () => ({ body: { username: BOT } }),
    [`GET ${MERGE}`]: () => ({ body: { iid: 7, sha: refs.head_sha, diff_refs: refs } }),
    [`GET ${MERGE}/discussions`]: ({ query }) => page(discussions, query),
    [`POST ${MERGE}/discussions`]: ({ body: { body, position } }) =>
      position === undefined || isInDiff(position)
        ? start({ body: checked(body), position, resolvable: true })
        : refuse(400, `400 Bad request - Note {:line_code=>["can't be blank"]}`),
    [`PUT ${MERGE}/discussions/{id}`]({ body: { resolved } }, { id }) {
      if (!forge.mayResolve) return refuse(403, "403 Forbidden");
      return { body: Object.assign(discussions.find((it) => it.id === id).notes[0], { resolved }) };
    },
    [`POST ${MERGE}/notes`]: ({ body }) => start({ body: checked(body.body), resolvable: false }),
    [`PUT ${MERGE}/notes/{id}`]({ body }, { id }) {
      const note = firstNotes().find((it) => it.id === Number(id));
      if (note.author.username !== BOT) return refuse(403, "403 Forbidden");
      return { body: Object.assign(note, { body: checked(body.body) }) };
    },
    [`GET ${MERGE}/approvals`]: () => ({ body: { approved_by: approvers } }),
    [`POST ${MERGE}/approve`]({ body }) {
      if (approvers.length > 0 || !forge.mayApprove) return refuse(401, "401 Unauthorized");
      if (body.sha !== refs.head_sha) return refuse(409, "SHA does not match HEAD");
      approvers = [{ user: { username: BOT } }];
      return { status: 201, body: {} };
    },
    [`POST ${MERGE}/unapprove`]() {
      approvers = [];
      return { status: 201, body: {} };
    },
  };

  const forge = await serve(t, (request) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return refuse(401, "401 Unauthorized");
    if (isWrite(request) && !forge.mayWrite) return refuse(403, "insufficient_scope");
    const { handler, parameters } = route(routes, request);
    const isOurs = [undefined, "42", "example%2Fshop"].includes(parameters.project);
    return isOurs ? handler(request, parameters) : refuse(404, "404 Project Not Found");
  });

  return Object.assign(forge, {
    target: {
      forge: "gitlab",
      api_url: `${forge.origin}/api/v4`,
      repository: "example/shop",
      pull: 7,
    },
    mayWrite: true,
    mayResolve: true,
    mayApprove: true,
    /** Files whose diff is not shown, and which so take no comment. */
    hiddenFiles: [],
    push(commit) {
      const [base_sha, start_sha] = [
        git(cwd, "merge-base", "main", commit),
        git(cwd, "rev-parse", "main"),
      ];
      [refs, rows, approvers] = [
        { base_sha, start_sha, head_sha: commit },
        diffRows(cwd, commit),
        [],
      ];
    },
    addStrangersComment: (body) => start({ body, resolvable: true }, "stranger"),
    addStrangersNote: (body) => start({ body, resolvable: false }, "stranger"),
    /** What the bot has put on the merge request. */
    shown() {
      const own = firstNotes().filter(({ author }) => author.username === BOT);
      return {
        inline: own.filter((it) => it.position).map(({ body, resolved }) => ({ body, resolved })),
        plain: own.filter((it) => !it.position).map(({ body }) => body),
        approvals: approvers.length,
      };
    },
  });
}
