"use strict";

// What the variables of a CI job say of its pull request.

const { readFileSync } = require("node:fs");
const { argument } = require("./convert.js");

/**
 * @typedef {Partial<Record<"forge" | "api-url" | "repository" | "pull" | "base" | "head", string | undefined>>} Job
 * @typedef {NodeJS.ProcessEnv} Env
 */

/**
 * The variable that shows each system. Gitea and Forgejo also set GitHub's, so they come first.
 * @type {[string, (env: Env) => Job][]}
 */
const SYSTEMS = [
  ["GITEA_ACTIONS", giteaActions],
  ["FORGEJO_ACTIONS", giteaActions],
  ["GITHUB_ACTIONS", githubActions],
  ["GITLAB_CI", gitlabCi],
];

/**
 * A forge gets only a token that was named for it, or for us.
 * @type {Map<string | undefined, string[]>}
 */
const TOKENS = new Map([
  ["github", ["GITHUB_TOKEN", "GH_TOKEN"]],
  ["gitlab", ["GITLAB_TOKEN"]],
  ["gitea", ["GITEA_TOKEN", "FORGEJO_TOKEN"]],
]);

/**
 * @param {Env} env
 * @returns {Job}
 */
function githubActions(env) {
  const path = env.GITHUB_EVENT_PATH;
  const read = () => (path ? JSON.parse(readFileSync(path, "utf8")).pull_request : undefined);
  const pull = argument("GITHUB_EVENT_PATH", "let it name the job's event", read);
  return {
    forge: "github",
    "api-url": env.GITHUB_API_URL,
    repository: env.GITHUB_REPOSITORY,
    pull: pull?.number?.toString(),
    base: pull?.base?.sha,
  };
}

/**
 * @param {Env} env
 * @returns {Job}
 */
function giteaActions(env) {
  const server = env.GITHUB_SERVER_URL?.replace(/\/$/, "");
  return { ...githubActions(env), forge: "gitea", "api-url": server && `${server}/api/v1` };
}

/**
 * @param {Env} env
 * @returns {Job}
 */
function gitlabCi(env) {
  return {
    forge: "gitlab",
    "api-url": env.CI_API_V4_URL,
    repository: env.CI_MERGE_REQUEST_PROJECT_ID,
    pull: env.CI_MERGE_REQUEST_IID,
    base: env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
    // It is set only where a trial merge is checked out, and is otherwise empty.
    head: env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || undefined,
  };
}

/**
 * The job that `env` is of. It says nothing of a pull request on another `forge`.
 * @param {Env} env
 * @param {string | undefined} forge
 * @returns {Job}
 */
function findJob(env, forge) {
  const job = SYSTEMS.find(([variable]) => env[variable] === "true")?.[1](env) ?? {};
  return forge === undefined || forge === job.forge ? job : {};
}

/**
 * The variables that may hold the token, in order.
 * @param {string | undefined} forge
 */
function tokenVariables(forge) {
  return ["REVIEWPROOF_TOKEN", ...(TOKENS.get(forge) ?? [])];
}

module.exports = { findJob, tokenVariables };
