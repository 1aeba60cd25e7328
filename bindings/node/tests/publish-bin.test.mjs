// `reviewproof publish` in each CI system, by npm's name for it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createProxy } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { createServer as createTls } from "node:tls";
import { github } from "./forges/github.mjs";
import { gitlab } from "./forges/gitlab.mjs";
import { setUp } from "./forges/job.mjs";
import { many } from "./forges/pushes.mjs";
import { isWrite, refuse, serve, TOKEN } from "./forges/server.mjs";
import { folder, git, spawn, write } from "./scratch.mjs";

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
  const gated = await publish(env, "findings.json", "--fail-on=medium", "--json");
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
    [env, [], /required arguments were not provided:\n {2}<FINDINGS>/],
    [env, ["absent.json"], /unreadable-file/],
    [env, ["findings.json", "--pull=x"], /invalid value 'x' for '--pull/],
    [env, ["findings.json", "--token=x"], /unexpected argument '--token'/],
    [env, ["findings.json", ...elsewhere], /no token\n.*REVIEWPROOF_TOKEN or GITEA_TOKEN/s],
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

test("a comment's or a workflow's event finds its pull request, and a merge queue only checks", async (t) => {
  const { cwd, forge, actions, publish, inline } = await setUp(t, github);
  const [base_sha, head_sha] = ["main", "HEAD"].map((it) => git(cwd, "rev-parse", it));
  const on = (event) => ({
    ...actions,
    GITHUB_EVENT_PATH: write(folder(t), "event.json", JSON.stringify(event)),
  });

  const queued = await publish(
    on({ merge_group: { base_sha } }),
    "findings.json",
    "--fail-on=warning",
  );
  assert.deepEqual([queued.status, forge.requests], [1, []]);
  assert.match(queued.stderr, /nothing is posted.*severity-reached/s);

  const commented = { ...on({ issue: { number: 7, pull_request: {} } }), GITHUB_TOKEN: TOKEN };
  assert.deepEqual(
    [(await publish(commented, "findings.json")).status, inline()],
    [0, ["many-1", "many-2"]],
  );
  git(cwd, "checkout", "--quiet", "main");
  const forked = { ...on({ workflow_run: { head_sha, pull_requests: [] } }), GITHUB_TOKEN: TOKEN };
  assert.match((await publish(forked, "findings.json")).stderr, /there is no `--pull`/);
  assert.equal(
    (await publish(forked, "findings.json", "--pull=7", `--head=${head_sha}`)).status,
    0,
  );
});

async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return server.address().port;
}

function pipeTo(port, client) {
  const server = connect(port, "127.0.0.1");
  for (const it of [client, server]) it.on("error", () => it.destroy());
  client.pipe(server).pipe(client);
}

test("it trusts only the system's certificates, and goes through a proxy", async (t) => {
  const { forge, actions, publish, inline } = await setUp(t, github);
  const keys = folder(t);
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=forge -days 2";
  const extensions =
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
  assert.equal(spawn("openssl", `${request} ${extensions}`.split(" "), { cwd: keys }).status, 0);
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(keys, name)));
  const port = await listen(
    t,
    createTls({ key, cert }, (it) => pipeTo(new URL(forge.origin).port, it)),
  );
  const tunnels = [];
  const proxy = createProxy().on("connect", ({ url }, client) => {
    tunnels.push(url);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeTo(port, client);
  });
  const env = {
    ...actions,
    GITHUB_TOKEN: TOKEN,
    GITHUB_API_URL: `https://127.0.0.1:${port}/api/v3`,
  };

  const untrusted = await publish(env, "findings.json");
  assert.deepEqual([untrusted.status, forge.requests], [2, []]);
  assert.match(untrusted.stderr, /certificate/);

  const trusting = {
    ...env,
    SSL_CERT_FILE: join(keys, "cert"),
    HTTPS_PROXY: `http://127.0.0.1:${await listen(t, proxy)}`,
  };
  assert.deepEqual(
    [(await publish({ ...trusting, NO_PROXY: "127.0.0.1" }, "findings.json")).status, tunnels],
    [0, []],
  );
  assert.equal((await publish(trusting, "findings.json")).status, 0);
  assert.deepEqual([tunnels[0], inline()], [`127.0.0.1:${port}`, ["many-1", "many-2"]]);
});

test("it follows no redirect to another host", async (t) => {
  const { forge, actions, publish } = await setUp(t, github);
  const other = await serve(t, () => ({ body: {} }));
  forge.intercept = ({ path }) => refuse(307, "Moved", { location: other.origin + path });

  const { status } = await publish({ ...actions, GITHUB_TOKEN: TOKEN }, "findings.json");

  assert.deepEqual([status, other.requests], [2, []]);
});
