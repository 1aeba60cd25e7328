// A stand-in for GitLab, with merge request 7 of example/shop, which is project 42.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { git } from "../scratch.mjs";
import {
  diffRows,
  isWrite,
  MAINTAINER,
  page,
  refuse,
  remove,
  route,
  serve,
  TOKEN,
} from "./server.mjs";

const BOT = "project_42_bot";
const PROJECT = "/api/v4/projects/{project}";
const MERGE = `${PROJECT}/merge_requests/7`;
const USERS = [BOT, MAINTAINER, "author", "stranger"];

const user = (username) => ({ id: USERS.indexOf(username), username });
const isOwn = ({ author }) => author.username === BOT;

export async function gitlab(t, cwd) {
  const discussions = [];
  let [refs, rows, approvers, lastId] = [undefined, [], [], 0];

  function checked(body) {
    assert.doesNotMatch(body, /^\/[a-z]/m, "GitLab would run this line as a quick action");
    assert(body.trim() && [...body].length <= 1_000_000);
    return body;
  }

  function note(fields, username = BOT) {
    lastId += 1;
    return { id: lastId, author: user(username), system: false, resolved: false, ...fields };
  }

  function start(fields, username) {
    const first = note(fields, username);
    discussions.push({ id: `d${first.id}`, notes: [first] });
    return { status: 201, body: discussions.at(-1) };
  }

  const notesOf = (id) => discussions.find((it) => it.id === `d${id}`)?.notes;

  function reply(id, body, username) {
    if (!notesOf(id)) return refuse(404, "404 Not found");
    notesOf(id).push(note({ body }, username));
    return { status: 201, body: notesOf(id).at(-1) };
  }

  function resolve(id, username) {
    if (!notesOf(id)) return refuse(404, "404 Not found");
    const state = { resolved: username !== null, resolved_by: username && user(username) };
    return { body: Object.assign(notesOf(id)[0], state) };
  }

  function deleteNote(_, { id }) {
    const index = discussions.findIndex(({ notes }) => notes.some((it) => it.id === Number(id)));
    const answer = remove(discussions[index]?.notes ?? [], id, isOwn);
    if (discussions[index]?.notes.length === 0) discussions.splice(index, 1);
    return answer;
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
    [`GET ${MERGE}`]: () => ({
      body: {
        iid: 7,
        ...forge.about,
        web_url: "https://gitlab.test/7",
        sha: refs.head_sha,
        diff_refs: refs,
      },
    }),
    [`GET ${MERGE}/discussions`]: ({ query }) => page(discussions, query),
    [`POST ${MERGE}/discussions`]: ({ body: { body, position } }) =>
      position === undefined || isInDiff(position)
        ? start({ body: checked(body), position, resolvable: true })
        : refuse(400, `400 Bad request - Note {:line_code=>["can't be blank"]}`),
    [`PUT ${MERGE}/discussions/{id}`]({ body: { resolved } }, { id }) {
      if (!forge.mayResolve) return refuse(403, "403 Forbidden");
      return resolve(id.slice(1), resolved ? BOT : null);
    },
    [`POST ${MERGE}/discussions/{id}/notes`]: ({ body }, { id }) =>
      reply(id.slice(1), checked(body.body)),
    [`DELETE ${MERGE}/notes/{id}`]: deleteNote,
    [`GET ${PROJECT}/members/all/{id}`]: (_, { id }) =>
      USERS[id] === "stranger"
        ? refuse(404, "404 Not found")
        : { body: { access_level: USERS[id] === "author" ? 20 : 30 } },
    [`POST ${MERGE}/notes`]: ({ body }) => start({ body: checked(body.body), resolvable: false }),
    [`PUT ${MERGE}/notes/{id}`]({ body }, { id }) {
      const note = firstNotes().find((it) => it.id === Number(id));
      if (note === undefined) return refuse(404, "404 Not found");
      if (!isOwn(note)) return refuse(403, "403 Forbidden");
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
    about: { title: "Count items", description: null },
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
    addNote: (body, username) => start({ body, resolvable: false }, username),
    reply,
    /** A `username` of null opens it again. */
    resolve,
    /** Everybody's, as `--posted` takes them. */
    listed: () => [discussions],
    /** What the bot has put on the merge request. */
    shown() {
      const own = firstNotes().filter(isOwn);
      const replies = (id) =>
        notesOf(id)
          .slice(1)
          .filter(isOwn)
          .map(({ body }) => body);
      return {
        inline: own
          .filter((it) => it.position)
          .map(({ id, body, resolved }) => ({ id, body, resolved, replies: replies(id) })),
        plain: own.filter((it) => !it.position).map(({ body }) => body),
        approvals: approvers.length,
        verdict: approvers.length > 0 ? "approves" : undefined,
      };
    },
  });
}
