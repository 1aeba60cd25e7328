// A stand-in for GitHub Enterprise Server, with pull request 7 of example/shop and a token of Actions.

import assert from "node:assert/strict";
import { load } from "../tools/load.mjs";
import { assertDescribed, GRAPHQL } from "./github-schemas.mjs";
import { diffRows, isWrite, page, refuse, route, serve, TOKEN } from "./server.mjs";

const { graphql } = await load("graphql");

const BOT = "github-actions[bot]";
const PULL = "/repos/{owner}/{repo}/pulls/{pull_number}";
const ISSUES = "/repos/{owner}/{repo}/issues";
const STATES = { COMMENT: "COMMENTED", APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" };
const FORBIDDEN = refuse(403, "Resource not accessible by integration");

const isBody = (text) => text?.trim() && [...text].length <= 65_536;

export async function github(t, cwd) {
  const [comments, reviews, notes] = [[], [], []];
  let [head, rows, lastId] = [undefined, [], 0];

  function add(list, fields, login = BOT) {
    lastId += 1;
    list.push({ id: lastId, node_id: `node-${lastId}`, user: { login }, ...fields });
    return { body: list.at(-1) };
  }

  function isInDiff({ path, line, side, start_line, start_side }) {
    const hunkAt = (number, side) =>
      rows.find(
        (row) =>
          row.path === path &&
          (side === "LEFT" ? row.sign !== "+" && row.old : row.sign !== "-" && row.now) === number,
      )?.hunk;
    const hunk = hunkAt(line, side);
    if (hunk === undefined || forge.hiddenFiles.includes(path)) return false;
    return (
      start_line === undefined || (start_line < line && hunkAt(start_line, start_side) === hunk)
    );
  }

  function review({ body: { commit_id, event, body, comments: inline = [] } }) {
    assert(commit_id && event, "a review must be pinned, and not left pending");
    if (inline.length > 30) return refuse(403, "Forbidden");
    if (!isBody(body) || !inline.every((it) => isBody(it.body))) return refuse(422, "Bad body");
    if (!inline.every(isInDiff)) return refuse(422, "Line could not be resolved");
    if (event === "APPROVE" && !forge.mayApprove) return refuse(422, "Not permitted to approve");
    for (const comment of inline) add(comments, comment);
    return add(reviews, { commit_id, body, state: STATES[event] });
  }

  function edit({ body: { body } }, { comment_id }) {
    const note = notes.find(({ id }) => id === Number(comment_id));
    if (note?.user.login !== BOT) return FORBIDDEN;
    return isBody(body) ? { body: Object.assign(note, { body }) } : refuse(422, "Bad body");
  }

  const routes = {
    "GET /user": () => FORBIDDEN,
    [`GET ${PULL}`]: () => ({ body: { number: 7, head: { sha: head } } }),
    [`GET ${PULL}/comments`]: ({ query }) => page(comments, query),
    [`GET ${PULL}/reviews`]: ({ query }) => page(reviews, query),
    [`POST ${PULL}/reviews`]: review,
    [`GET ${ISSUES}/{issue_number}/comments`]: ({ query }) => page(notes, query),
    [`POST ${ISSUES}/{issue_number}/comments`]: ({ body }) =>
      isBody(body.body) ? { status: 201, ...add(notes, body) } : refuse(422, "Bad body"),
    [`PATCH ${ISSUES}/comments/{comment_id}`]: edit,
  };

  const thread = (comment) => ({
    id: `thread-${comment.id}`,
    isResolved: comment.resolved === true,
    viewerCanResolve: forge.mayResolve,
    comments: { nodes: [{ id: comment.node_id }] },
  });
  function reviewThreads({ first, after }) {
    const end = Number(after ?? 0) + first;
    const pageInfo = { hasNextPage: end < comments.length, endCursor: String(end) };
    return { pageInfo, nodes: comments.slice(end - first, end).map(thread) };
  }
  const rootValue = {
    viewer: { login: BOT },
    repository: { pullRequest: { reviewThreads } },
    resolveReviewThread({ input }) {
      const comment = comments.find((it) => thread(it).id === input.threadId);
      return { thread: thread(Object.assign(comment, { resolved: true })) };
    },
  };

  const forge = await serve(t, async (request) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return refuse(401, "Bad credentials");
    if (isWrite(request) && !forge.mayWrite) return FORBIDDEN;
    if (request.path === "/api/graphql") {
      const { query: source, variables: variableValues } = request.body;
      const body = await graphql({ schema: GRAPHQL, source, rootValue, variableValues });
      assert.equal(body.errors, undefined);
      return { body };
    }
    const path = request.path.replace(/^\/api\/v3/, "");
    const { key, handler, parameters } = route(routes, { ...request, path });
    assertDescribed(key, parameters, request);
    const { owner = "example", repo = "shop", pull_number = "7", issue_number = "7" } = parameters;
    const isOurs = [owner, repo, pull_number, issue_number].join() === "example,shop,7,7";
    return isOurs ? handler(request, parameters) : refuse(404, "Not Found");
  });

  return Object.assign(forge, {
    target: {
      forge: "github",
      api_url: `${forge.origin}/api/v3`,
      repository: "example/shop",
      pull: 7,
    },
    mayWrite: true,
    mayResolve: true,
    mayApprove: true,
    /** Files whose diff is not shown, and which so take no comment. */
    hiddenFiles: [],
    push(commit) {
      [head, rows] = [commit, diffRows(cwd, commit, "--inter-hunk-context=1")];
    },
    addStrangersComment: (body) =>
      add(comments, { path: "src/cart.js", line: 1, body }, "stranger"),
    addStrangersNote: (body) => add(notes, { body }, "stranger"),
    /** What the bot has put on the pull request. */
    shown() {
      const own = (list) => list.filter(({ user }) => user.login === BOT);
      return {
        inline: own(comments).map(({ body, resolved = false }) => ({ body, resolved })),
        plain: own([...reviews, ...notes]).map(({ body }) => body),
        approvals: reviews.filter(({ state }) => state === "APPROVED").length,
      };
    },
  });
}
