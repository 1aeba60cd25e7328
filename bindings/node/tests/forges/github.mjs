// A stand-in for GitHub Enterprise Server, with pull request 7 of example/shop and a token of Actions.

import assert from "node:assert/strict";
import { git } from "../scratch.mjs";
import { load } from "../tools/load.mjs";
import { assertDescribed, GRAPHQL } from "./github-schemas.mjs";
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

const { graphql } = await load("graphql");

const BOT = "github-actions[bot]";
const REPOSITORY = "/repos/{owner}/{repo}";
const PULL = `${REPOSITORY}/pulls/{pull_number}`;
const ISSUES = `${REPOSITORY}/issues`;
const STATES = { COMMENT: "COMMENTED", APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" };
const FORBIDDEN = refuse(403, "Resource not accessible by integration");

const isDraft = ({ state }) => state === "PENDING";
const isBody = (text) => text?.trim() && [...text].length <= 65_536;

export async function github(t, cwd) {
  const [comments, reviews, notes] = [[], [], []];
  /** Who resolved the thread of each first comment. */
  const resolvers = new Map();
  let [head, rows, lastId] = [undefined, [], 0];

  function add(list, fields, login = BOT) {
    lastId += 1;
    const html_url = `https://github.test/example/shop/pull/7#${fields.path ?? "note"}`;
    list.push({ id: lastId, node_id: `node-${lastId}`, html_url, user: { login }, ...fields });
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
    if (reviews.some(isDraft)) return refuse(422, "User can only have one pending review");
    if (inline.length > 30) return refuse(403, "Forbidden");
    if (!isBody(body) || !inline.every((it) => isBody(it.body))) return refuse(422, "Bad body");
    if (!inline.every(isInDiff)) return refuse(422, "Line could not be resolved");
    if (event === "APPROVE" && !forge.mayApprove) return refuse(422, "Not permitted to approve");
    for (const comment of inline) add(comments, comment);
    return add(reviews, { commit_id, body, state: STATES[event] });
  }

  function edit({ body: { body } }, { comment_id }) {
    const note = notes.find(({ id }) => id === Number(comment_id));
    if (note === undefined) return refuse(404, "Not Found");
    if (note.user.login !== BOT) return FORBIDDEN;
    return isBody(body) ? { body: Object.assign(note, { body }) } : refuse(422, "Bad body");
  }

  function reply(id, body, login) {
    const first = firstComments().find((it) => it.id === Number(id));
    if (first === undefined) return refuse(404, "Not Found");
    return {
      status: 201,
      ...add(comments, { path: first.path, in_reply_to_id: first.id, body }, login),
    };
  }

  function dismiss({ body: { message } }, { review_id }) {
    const review = reviews.find(({ id }) => id === Number(review_id));
    if (!forge.mayDismiss) return refuse(403, "Dismissing reviews is restricted");
    if (!message || !["APPROVED", "CHANGES_REQUESTED"].includes(review.state)) {
      return refuse(422, "Can not dismiss this review");
    }
    return { body: Object.assign(review, { state: "DISMISSED" }) };
  }

  function files() {
    const STATUSES = { A: "added", D: "removed", M: "modified", R: "renamed" };
    const diff = (...flags) =>
      git(cwd, "diff", "--inter-hunk-context=1", `main...${head}`, ...flags);
    return diff("--name-status")
      .split("\n")
      .map((row) => row.split("\t"))
      .map(([[letter], ...paths]) => ({
        filename: paths.at(-1),
        previous_filename: paths.at(-2),
        status: STATUSES[letter],
        patch: /^@@.*/ms.exec(diff("--", ...paths))?.[0],
      }));
  }

  function content({ query: { ref }, headers }, { path }) {
    assert.match(headers.accept, /raw/);
    const file = decodeURIComponent(path);
    if (git(cwd, "ls-tree", ref, "--", file) === "") return refuse(404, "Not Found");
    return { text: `${git(cwd, "show", `${ref}:${file}`)}\n` };
  }

  const firstComments = () => comments.filter((it) => it.in_reply_to_id === undefined);
  const isOwn = ({ user }) => user.login === BOT;
  const routes = {
    "GET /user": () => FORBIDDEN,
    [`GET ${PULL}`]: () => ({
      body: {
        number: 7,
        ...forge.about,
        head: { sha: head },
        base: { sha: git(cwd, "rev-parse", "main") },
      },
    }),
    [`GET ${PULL}/files`]: ({ query }) => page(files(), query),
    [`GET ${REPOSITORY}/contents/{path}`]: content,
    [`GET ${PULL}/comments`]: ({ query }) => page(comments, query),
    [`GET ${PULL}/reviews`]: ({ query }) => page(reviews, query),
    [`POST ${PULL}/reviews`]: review,
    [`GET ${ISSUES}/{issue_number}/comments`]: ({ query }) => page(notes, query),
    [`POST ${ISSUES}/{issue_number}/comments`]: ({ body }) =>
      isBody(body.body) ? { status: 201, ...add(notes, body) } : refuse(422, "Bad body"),
    [`PATCH ${ISSUES}/comments/{comment_id}`]: edit,
    [`DELETE ${ISSUES}/comments/{comment_id}`]: (_, { comment_id }) =>
      remove(notes, comment_id, isOwn),
    [`DELETE ${REPOSITORY}/pulls/comments/{comment_id}`]: (_, { comment_id }) =>
      remove(comments, comment_id, isOwn),
    [`POST ${PULL}/comments/{comment_id}/replies`]: ({ body }, { comment_id }) =>
      reply(comment_id, body.body),
    [`GET ${PULL}/reviews/{review_id}/comments`]: ({ query }, { review_id }) =>
      page(
        comments.filter((it) => it.pull_request_review_id === Number(review_id)),
        query,
      ),
    [`DELETE ${PULL}/reviews/{review_id}`]: (_, { review_id }) =>
      remove(reviews, review_id, isDraft),
    [`PUT ${PULL}/reviews/{review_id}/dismissals`]: dismiss,
    [`GET ${REPOSITORY}/collaborators/{username}/permission`]: (_, { username }) => ({
      body: { permission: username === MAINTAINER ? "write" : "read" },
    }),
  };

  const thread = (comment) => ({
    id: `thread-${comment.id}`,
    isResolved: resolvers.has(comment.id),
    resolvedBy: resolvers.has(comment.id) ? { login: resolvers.get(comment.id) } : null,
    viewerCanResolve: forge.mayResolve && !resolvers.has(comment.id),
    viewerCanUnresolve: forge.mayResolve && resolvers.has(comment.id),
    comments: { nodes: [{ id: comment.node_id }] },
  });
  function reviewThreads({ first, after }) {
    const end = Number(after ?? 0) + first;
    const pageInfo = { hasNextPage: end < firstComments().length, endCursor: String(end) };
    return {
      pageInfo,
      nodes: firstComments()
        .slice(end - first, end)
        .map(thread),
    };
  }
  function resolve(id, login) {
    if (login === null) resolvers.delete(id);
    else resolvers.set(id, login);
  }
  const mutation =
    (login) =>
    ({ input }) => {
      resolve(Number(input.threadId.replace("thread-", "")), login);
      return { thread: { id: input.threadId } };
    };
  const rootValue = {
    viewer: { login: BOT },
    repository: { pullRequest: { reviewThreads } },
    resolveReviewThread: mutation(BOT),
    unresolveReviewThread: mutation(null),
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
    about: { title: "Count items", body: null },
    mayWrite: true,
    mayResolve: true,
    mayApprove: true,
    mayDismiss: true,
    /** Files whose diff is not shown, and which so take no comment. */
    hiddenFiles: [],
    push(commit) {
      [head, rows] = [commit, diffRows(cwd, commit, "--inter-hunk-context=1")];
    },
    addStrangersComment: (body) =>
      add(comments, { path: "src/cart.js", line: 1, body }, "stranger"),
    addNote: (body, login) => add(notes, { body }, login),
    addDraft(...bodies) {
      const { id } = add(reviews, { body: "", state: "PENDING" }).body;
      for (const body of bodies) add(comments, { path: "a", body, pull_request_review_id: id });
    },
    reply,
    /** A `login` of null opens it again. */
    resolve,
    /** Everybody's, as `--posted` takes them. */
    listed: () => [comments, reviews, notes],
    /** What the bot has put on the pull request. */
    shown() {
      const replies = ({ id }) => comments.filter((it) => it.in_reply_to_id === id && isOwn(it));
      const verdicts = reviews.filter(({ state }) => !["COMMENTED", "PENDING"].includes(state));
      return {
        inline: firstComments()
          .filter(isOwn)
          .map((it) => ({
            id: it.id,
            body: it.body,
            resolved: resolvers.has(it.id),
            replies: replies(it).map(({ body }) => body),
          })),
        plain: [...reviews, ...notes].filter(isOwn).map(({ body }) => body),
        approvals: reviews.filter(({ state }) => state === "APPROVED").length,
        verdict: { APPROVED: "approves", CHANGES_REQUESTED: "objects" }[verdicts.at(-1)?.state],
      };
    },
  });
}
