"use strict";

// The flags of `reviewproof-publish`, and the request that they make together with CI's variables.

const { parseArgs } = require("node:util");
const { findJob, tokenVariables } = require("./ci.js");
const { argument } = require("./convert.js");
const { failure } = require("./error.js");

/** @import * as api from "../index.js" */

const USAGE = `Checks findings, and publishes the valid ones on a pull request

Usage: reviewproof-publish [OPTIONS] FINDINGS...

In GitHub Actions, GitLab CI, and Gitea or Forgejo Actions, these come from the job:
  --forge FORGE         github, gitlab or gitea
  --api-url URL         The root of the forge's REST API
  --repository NAME     OWNER/NAME; on GitLab, the project's whole path or its id
  --pull NUMBER         The pull request
  --base REV            What it merges into

Options:
  --dry-run             Only read, and print the requests that would write
  --name NAME           Tells this reviewer from others on the same account
  --account LOGIN       The token's login, if the forge will not say
  --event EVENT         COMMENT, APPROVE or REQUEST_CHANGES
  --max-comments COUNT  The most inline comments that are open at once; by default 30
  --json                Print the whole report, and nothing else
  -h, --help            Print this

As for \`reviewproof check\`:
  --from, --head, --diff, --contents, --prepared, --baseline, --stream, --trust-lines,
  --keep-pre-existing, --added-lines-only, --rules, --ci-catches, --code-block-rules,
  --maintainers, --fail-on, --strict

The token is read from REVIEWPROOF_TOKEN, or else from the forge's own variable: GITHUB_TOKEN,
GH_TOKEN, GITLAB_TOKEN, GITEA_TOKEN or FORGEJO_TOKEN.`;

const TEXT = /** @type {const} */ ({ type: "string" });
const SWITCH = /** @type {const} */ ({ type: "boolean" });
const FLAGS = {
  forge: TEXT,
  "api-url": TEXT,
  repository: TEXT,
  pull: TEXT,
  base: TEXT,
  "dry-run": SWITCH,
  name: TEXT,
  account: TEXT,
  event: TEXT,
  "max-comments": TEXT,
  json: SWITCH,
  help: { ...SWITCH, short: "h" },
  from: TEXT,
  head: TEXT,
  diff: TEXT,
  contents: TEXT,
  prepared: TEXT,
  baseline: { ...TEXT, multiple: /** @type {const} */ (true) },
  stream: TEXT,
  "trust-lines": SWITCH,
  "keep-pre-existing": SWITCH,
  "added-lines-only": SWITCH,
  maintainers: TEXT,
  rules: TEXT,
  "ci-catches": TEXT,
  "code-block-rules": TEXT,
  "fail-on": TEXT,
  strict: SWITCH,
};

/** @param {string[]} args */
function parseFlags(args) {
  const parse = () => parseArgs({ args, options: FLAGS, allowPositionals: true });
  return argument("the arguments", "see `--help`", parse);
}

/**
 * The library checks each value, so they are passed on as they are.
 * @param {ReturnType<typeof parseFlags>} parsed
 * @param {NodeJS.ProcessEnv} env
 * @returns {api.PublishRequest}
 */
function toRequest({ values, positionals }, env) {
  const flags = { ...findJob(env, values.forge), ...values };
  /** @param {"forge" | "api-url" | "repository" | "pull"} name */
  const required = (name) =>
    flags[name] || missing(`\`--${name}\``, "give it, or run in a CI job for a pull request");
  /** @param {string | undefined} path */
  const file = (path) => (path === undefined ? undefined : { path });

  const [findings, ...more] = positionals;
  const most = flags["max-comments"];
  const variables = tokenVariables(flags.forge);
  return /** @type {api.PublishRequest} */ ({
    check: {
      findings: file(findings) ?? missing("file of findings", "name one; see `--help`"),
      more_findings: more.map(file),
      from: flags.from,
      base: flags.diff === undefined ? flags.base : values.base,
      head: flags.head,
      diff: file(flags.diff),
      contents: file(flags.contents),
      prepared: file(flags.prepared),
      baseline: flags.baseline?.map(file),
      stream: flags.stream,
      trust_lines: flags["trust-lines"],
      keep_pre_existing: flags["keep-pre-existing"],
      added_lines_only: flags["added-lines-only"],
      max_comments: most === undefined ? undefined : number("max-comments", most),
      maintainers: flags.maintainers?.split(","),
      rules: file(flags.rules),
      ci_catches: flags["ci-catches"]?.split(","),
      code_block_rules: flags["code-block-rules"]?.split(","),
      fail_on: flags["fail-on"],
      strict: flags.strict,
      review_event: flags.event,
    },
    forge: required("forge"),
    api_url: required("api-url"),
    repository: required("repository"),
    pull: number("pull", required("pull")),
    account: flags.account,
    name: flags.name,
    dry_run: flags["dry-run"],
    token:
      variables.map((name) => env[name]?.trim()).find(Boolean) ??
      missing("token", `set ${variables.join(" or ")}`),
  });
}

/**
 * @param {string} flag
 * @param {string} text
 */
function number(flag, text) {
  if (/^\d+$/.test(text)) return Number(text);
  throw failure("invalid-argument", `\`--${flag}\` is not a number`, "give one such as `7`");
}

/**
 * @param {string} what
 * @param {string} help
 * @returns {never}
 */
function missing(what, help) {
  throw failure("missing-argument", `there is no ${what}`, help);
}

module.exports = { USAGE, parseFlags, toRequest };
