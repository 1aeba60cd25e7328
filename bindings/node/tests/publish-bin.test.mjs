// `reviewproof-publish` in each CI system, and the action around it.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { github } from "./forges/github.mjs";
import { gitlab } from "./forges/gitlab.mjs";
import { labels, many, pushes } from "./forges/pushes.mjs";
import { isWrite, refuse, serve, TOKEN } from "./forges/server.mjs";
import { folder, git, ROOT, spawn, write } from "./scratch.mjs";
import { load } from "./tools/load.mjs";

const { parse } = await load("yaml");
const BIN = join(ROOT, "bindings/node/bin/reviewproof-publish.js");

/** It does not block, since the forge is in this process. */
function run(program, args, cwd, env) {
  return new Promise((done) => {
    const options = { cwd, env: { PATH: process.env.PATH, ...env } };
    execFile(program, args, options, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The last push is checked out, and `findings.json` has two findings. */
async function setUp(t, standIn) {
  const { cwd, heads } = pushes(t);
  const forge = await standIn(t, cwd);
  forge.push?.(heads[2]);
  write(cwd, "findings.json", JSON.stringify(many(2)));
  const event = { pull_request: { number: 7, base: { sha: git(cwd, "rev-parse", "main") } } };
  const actions = {
    GITHUB_ACTIONS: "true",
    GITHUB_SERVER_URL: forge.origin,
    GITHUB_API_URL: `${forge.origin}/api/v3`,
    GITHUB_REPOSITORY: "example/shop",
    GITHUB_EVENT_PATH: write(folder(t), "event.json", JSON.stringify(event)),
  };
  const publish = (env, ...args) => run(process.execPath, [BIN, ...args], cwd, env);
  const inline = () => labels(forge.shown().inline.map(({ body }) => body));
  return { cwd, forge, actions, publish, inline };
}

test("in GitHub Actions it needs only the findings", async (t) => {
  const { actions, publish, inline } = await setUp(t, github);
  const env = { ...actions, GITHUB_TOKEN: TOKEN };

  assert.deepEqual(await publish(env, "findings.json"), {
    status: 0,
    stdout:
      "2 findings validated; 0 false positives suppressed.\n" +
      "Published as github-actions[bot] (comments: 2, summary: written, threads resolved: 0)\n",
    stderr: "",
  });
  assert.deepEqual(inline(), ["many-1", "many-2"]);
  const gated = await publish(env, "findings.json", "--fail-on=warning", "--json");
  const { result, diagnostics } = JSON.parse(gated.stdout);
  assert.deepEqual(
    [gated.status, result.comments, diagnostics[0].code],
    [1, 0, "severity-reached"],
  );
});

test("a review that may not have finished is not published", async (t) => {
  const { cwd, forge, actions, publish } = await setUp(t, github);
  write(cwd, "aborted.json", '{"status": "aborted", "comments": []}');
  const env = { ...actions, GITHUB_TOKEN: TOKEN };

  const { status, stderr } = await publish(env, "aborted.json", "--event=APPROVE");

  assert.deepEqual([status, stderr.split(":")[0]], [1, "error[key-not-read]"]);
  assert.deepEqual(forge.requests.filter(isWrite), []);
});

test("a tool that prints nothing is clean only if its format is named", async (t) => {
  const { cwd, actions, publish } = await setUp(t, github);
  write(cwd, "tsc.txt", "");
  const env = { ...actions, GITHUB_TOKEN: TOKEN };

  const runs = [await publish(env, "tsc.txt"), await publish(env, "tsc.txt", "--from=lines")];

  assert.deepEqual(
    runs.map(({ status }) => status),
    [1, 0],
  );
});

test("in GitLab CI it finds the head behind a trial merge", async (t) => {
  const { cwd, forge, publish, inline } = await setUp(t, gitlab);
  const env = {
    GITLAB_CI: "true",
    GITLAB_TOKEN: TOKEN,
    CI_API_V4_URL: forge.target.api_url,
    CI_MERGE_REQUEST_PROJECT_ID: "42",
    CI_MERGE_REQUEST_IID: "7",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: git(cwd, "merge-base", "main", "HEAD"),
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: git(cwd, "rev-parse", "HEAD"),
  };
  git(cwd, "merge", "--quiet", "--no-edit", "main");

  assert.equal((await publish(env, "findings.json")).status, 0);
  assert.deepEqual(inline(), ["many-1", "many-2"]);
  const moved = await publish({ ...env, CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: "" }, "findings.json");
  assert.deepEqual([moved.status, moved.stderr.split(":")[0]], [2, "error[head-moved]"]);
});

test("Gitea's and Forgejo's Actions are told from GitHub's", async (t) => {
  const { forge, actions, publish } = await setUp(t, () => serve(t, () => refuse(404, "No")));
  for (const name of ["GITEA", "FORGEJO"]) {
    const env = { ...actions, [`${name}_ACTIONS`]: "true", [`${name}_TOKEN`]: TOKEN };
    await publish(env, "findings.json");
    const { path, headers } = forge.requests.pop();
    assert.equal(path, "/api/v1/repos/example/shop/pulls/7");
    assert.equal(headers.authorization, `Bearer ${TOKEN}`);
  }
});

test("a wrong call sends nothing, and says what is missing", async (t) => {
  const { cwd, forge, actions, publish } = await setUp(t, github);
  const env = { ...actions, GITHUB_TOKEN: TOKEN };
  const elsewhere = `--forge=gitea --api-url=${forge.origin} --repository=a/b --pull=1`.split(" ");
  const onPush = { ...env, GITHUB_EVENT_PATH: write(cwd, "push.json", "{}") };
  for (const [variables, args, message] of [
    [{}, ["findings.json"], /there is no `--forge`/],
    [onPush, ["findings.json"], /there is no `--pull`/],
    [env, [], /there is no file of findings/],
    [env, ["absent.json"], /unreadable-file/],
    [env, ["findings.json", "--pull=x"], /`--pull` is not a number/],
    [env, ["findings.json", "--token=x"], /Unknown option '--token'/],
    [env, ["findings.json", ...elsewhere], /no token\n.*REVIEWPROOF_TOKEN or GITEA_TOKEN/],
  ]) {
    const { status, stderr } = await publish(variables, ...args);
    assert.match(stderr, message);
    assert.deepEqual([status, forge.requests], [2, []]);
  }
});

test("what it prints holds no token, and no command but its annotations", async (t) => {
  const { cwd, forge, actions, publish } = await setUp(t, github);
  const evidence = `${TOKEN}\n::add-mask::a ##[group] \u009b`;
  write(cwd, "findings.json", JSON.stringify([{ ...many(1)[0], evidence }]));
  const page = write(cwd, "summary.md", "");
  const env = { ...actions, GITHUB_TOKEN: TOKEN, GITHUB_STEP_SUMMARY: page };

  const dry = await publish(env, "findings.json", "--dry-run");
  assert.match(
    dry.stdout,
    /^POST \S+\/pulls\/7\/reviews \{.*\*\*\*.*\nPOST \S+\/issues\/7\/comments /,
  );
  assert.doesNotMatch(dry.stdout, /^::|##\[|\u009b/m);

  forge.mayWrite = false;
  const fork = await publish(env, "findings.json");
  assert.deepEqual(fork.stdout.match(/^::.*?%0A/gm), [
    "::warning file=src/many.js,line=1,endLine=1::***%0A",
  ]);
  assert.deepEqual([fork.status, fork.stderr.split(":")[0]], [0, "warning[no-write-access]"]);
  assert.match(readFileSync(page, "utf8"), /^1 finding\.\n.*\*\*\*/s);
});

/** Runs the steps of the action as a runner does, and gives the last one that ran. */
async function runAction(cwd, variables, given) {
  const { inputs, runs } = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
  const context = { "github.token": TOKEN, "runner.temp": variables.RUNNER_TEMP };
  const expand = (text) =>
    text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context[name] ?? assert.fail(name));
  for (const [name, input] of Object.entries(inputs)) {
    context[`inputs.${name}`] = given[name] ?? expand(input.default ?? "");
  }
  let ran;
  for (const step of runs.steps) {
    assert.doesNotMatch(step.run, /\$\{\{/, "an input in a script would be run as code");
    const env = Object.entries(step.env).map(([name, value]) => [name, expand(value)]);
    const args = ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run];
    const all = { ...variables, GITHUB_ACTION_PATH: ROOT, ...Object.fromEntries(env) };
    ran = await run(step.shell, args, resolve(cwd, expand(step["working-directory"])), all);
    if (ran.status !== 0) break;
  }
  return ran;
}

test("the action installs the package, and passes its inputs as data", async (t) => {
  const { cwd, actions, inline } = await setUp(t, github);
  const temp = folder(t);
  assert.equal(
    spawn(process.execPath, [join(ROOT, "bindings/node/scripts/packages.js"), join(temp, "packed")])
      .status,
    0,
  );
  const env = {
    ...actions,
    HOME: temp,
    RUNNER_TEMP: temp,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const odd = '--help $(exit 9) "*".json';
  write(cwd, odd, JSON.stringify(many(3).slice(2)));
  const inputs = {
    package: join(temp, "packed/reviewproof"),
    findings: `findings.json\n\n${odd}\n`,
  };

  const dry = await runAction(cwd, env, { ...inputs, "dry-run": "true" });
  assert.deepEqual([dry.status, dry.stderr, inline()], [0, "", []]);
  const unclear = await runAction(cwd, env, { ...inputs, "dry-run": "yes" });
  assert.deepEqual([unclear.status, inline()], [2, []]);
  const named = await runAction(cwd, env, { ...inputs, name: "a --dry-run" });
  assert.match(named.stderr, /`a --dry-run` is no name/);
  const other = await runAction(cwd, env, { ...inputs, from: "lines" });
  assert.match(other.stderr, /not what `from` names/);
  const unsaved = await runAction(cwd, env, { ...inputs, prepared: "unsaved.json" });
  assert.match(unsaved.stderr, /unsaved\.json/);
  const noTool = await runAction(cwd, env, { ...inputs, baseline: "findings.json" });
  assert.match(noTool.stderr, /other-baseline/);
  const uncounted = await runAction(cwd, env, { ...inputs, "max-comments": "few" });
  assert.match(uncounted.stderr, /`--max-comments` is not a number/);
  const gated = await runAction(cwd, env, {
    ...inputs,
    "fail-on": "warning",
    "max-comments": "3",
    "added-lines-only": "true",
    maintainers: "kim,lee",
  });
  assert.deepEqual([gated.status, inline()], [1, ["many-1", "many-2", "many-3"]]);
});
