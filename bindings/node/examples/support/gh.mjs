#!/usr/bin/env node
// A stand-in for `gh` that uses no network.
//
// Pull request 7 of example/shop is the checked-out commit, against `origin/main`.
//
// Its one issue is kept in the JSON file named by GH_STATE. Each entry of `failures` in that file makes
// one call fail: `close` before it takes effect, `comment` before, and `comment-late` after. Issues
// that are filed go to its list `filed`, and `remote` is the folder that any repository is cloned from.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const RANGE = "origin/main...HEAD";
/** @type {Record<string, string>} */
const STATUSES = { A: "added", D: "removed", M: "modified", R: "renamed", T: "changed" };
const THREADS = [
  { id: "PRRT_open", isResolved: false, login: "reviewer", body: "Name the rate." },
  { id: "PRRT_done", isResolved: true, login: "reviewer", body: "Add a test." },
  { id: "PRRT_bot", isResolved: false, login: "coverage", body: "This line is not covered." },
];

const args = process.argv.slice(2);
/** @param {string} name */
const flag = (name) => args[args.indexOf(name) + 1] ?? "";
const stdin = () => readFileSync(0, "utf8");
const draft = () => ({
  title: args.find((arg) => arg.startsWith("--title="))?.slice("--title=".length),
  body: stdin(),
});
/** @param {unknown} value */
const print = (value) => console.log(JSON.stringify(value));
/** @param {string[]} words */
const git = (...words) => execFileSync("git", words, { encoding: "utf8" }).split("\n").slice(0, -1);
const head = () => git("rev-parse", "HEAD")[0];

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Paths must need no quoting. */
function files() {
  const counts = git("diff", "-M", "--numstat", RANGE);
  return git("diff", "-M", "--name-status", RANGE).map((line, index) => {
    const [status, ...paths] = line.split("\t");
    const [additions, deletions] = counts[index].split("\t").map((it) => Number(it) || 0);
    return {
      filename: paths.pop(),
      status: STATUSES[status[0]],
      additions,
      deletions,
      changes: additions + deletions,
      previous_filename: paths.pop(),
    };
  });
}

/** @param {(typeof THREADS)[number]} thread */
function threadPage({ id, isResolved, login, body }) {
  const comment = {
    author: { __typename: login === "coverage" ? "Bot" : "User", login },
    authorAssociation: "NONE",
    body,
    createdAt: "2026-01-01T09:00:00Z",
    updatedAt: "2026-01-01T09:00:00Z",
    minimizedReason: null,
  };
  const lines = { line: 2, originalLine: 2, startLine: null, originalStartLine: null };
  const comments = { totalCount: 1, nodes: [comment] };
  const reviewThreads = {
    totalCount: THREADS.length,
    pageInfo: { hasNextPage: id !== THREADS.at(-1)?.id, endCursor: id },
    nodes: [{ id, isResolved, isOutdated: false, path: "src/tax.js", ...lines, comments }],
  };
  return {
    data: { repository: { pullRequest: { number: 7, headRefOid: head(), reviewThreads } } },
  };
}

function openIssue() {
  const file = process.env.GH_STATE ?? "";
  const { issue, failures, filed = [], remote } = JSON.parse(readFileSync(file, "utf8"));
  process.on("exit", () => writeFileSync(file, JSON.stringify({ issue, failures, filed, remote })));
  return {
    issue,
    filed,
    remote,
    /** @param {string} name */
    mayFail: (name) => failures[0] === name && fail(`HTTP 502 (${failures.shift()})`),
    /** @param {object} changes */
    update(changes) {
      const updatedAt = new Date(Date.parse(issue.updatedAt) + 1000).toISOString();
      Object.assign(issue, changes, { updatedAt });
    },
  };
}

/**
 * What each command line matches.
 * @type {Record<string, () => void>}
 */
const COMMANDS = {
  "^repo view": () => print({ defaultBranchRef: { name: "main" } }),
  "^repo clone"() {
    const [{ remote }, url, folder] = [openIssue(), `https://${args[2]}.git`, args[3] ?? ""];
    git("clone", "--quiet", `--config=url.${remote}.insteadOf=${url}`, url, folder);
  },
  "^pr view.*--json": () =>
    print({
      baseRefOid: git("rev-parse", "origin/main")[0],
      changedFiles: files().length,
      headRefOid: head(),
      number: 7,
      url: "https://github.com/example/shop/pull/7",
    }),
  "^pr diff": () =>
    execFileSync("git", ["diff", "-M", "--inter-hunk-context=1", RANGE], { stdio: "inherit" }),
  // One list for each file, as `--paginate` joins its pages.
  "^api .*/pulls/7/files": () =>
    console.log(
      files()
        .map((file) => JSON.stringify([file]))
        .join("") || "[]",
    ),
  "^api .*/pulls/7/reviews.*--input -": () =>
    JSON.parse(stdin()).commit_id === head() ? print({ id: 1 }) : fail("HTTP 422"),
  "^api .*/timeline": () => print([{ event: "labeled" }]),
  "^api graphql"() {
    const isPaginated = args.includes("--paginate");
    for (const thread of isPaginated ? THREADS : THREADS.slice(0, 1)) print(threadPage(thread));
  },
  "^issue view"() {
    const { issue } = openIssue();
    print(
      Object.fromEntries(
        flag("--json")
          .split(",")
          .map((name) => [name, issue[name]]),
      ),
    );
  },
  "^issue list"() {
    const { issue, filed } = openIssue();
    print([issue, ...filed].map(({ title }, index) => ({ number: 7 + index, title })));
  },
  "^issue edit": () => openIssue().update(draft()),
  "^issue create": () =>
    console.log(`https://github.com/example/shop/issues/${7 + openIssue().filed.push(draft())}`),
  "^issue close"() {
    const { mayFail, update } = openIssue();
    mayFail("close");
    update({ state: "CLOSED", stateReason: flag("--reason").toUpperCase().replace(" ", "_") });
  },
  "^issue comment"() {
    const [{ issue, mayFail, update }, body] = [openIssue(), stdin()];
    mayFail("comment");
    const url = `https://github.com/example/shop/issues/7#issuecomment-${issue.comments.length + 1}`;
    update({ comments: [...issue.comments, { body, url }] });
    mayFail("comment-late");
    console.log(url);
  },
};

const line = args.join(" ");
const command = Object.entries(COMMANDS).find(([pattern]) => new RegExp(pattern).test(line));
command ? command[1]() : fail(`gh: the stand-in does not know \`${line}\``);
