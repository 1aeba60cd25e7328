// The action's steps, run as a runner would run them.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { version } from "reviewproof";
import { github } from "./forges/github.mjs";
import { run, setUp } from "./forges/job.mjs";
import { many } from "./forges/pushes.mjs";
import { TOKEN } from "./forges/server.mjs";
import { BIN, folder, git, ROOT, spawn, write } from "./scratch.mjs";
import { load } from "./tools/load.mjs";

const { parse } = await load("yaml");
const TAG = `v${version}`;
const ARCHIVE = "reviewproof-x86_64-unknown-linux-gnu.tar.gz";
const PROGRAM = `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`;

/** Runs the steps of the action as a runner does, and gives the last one that ran. */
async function runAction(cwd, variables, given, ref = TAG) {
  const { inputs, runs } = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
  const context = {
    "github.token": TOKEN,
    "runner.temp": variables.RUNNER_TEMP,
    "github.action_repository": "example/reviewproof",
    "github.action_ref": ref,
  };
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

/** A job whose server has this version's release, and whose `rustup` and `cargo` only note what they are asked. */
async function job(t) {
  const { cwd, actions, inline } = await setUp(t, github);
  const [temp, tools] = [folder(t), folder(t)];
  write(tools, "release/bin/reviewproof", PROGRAM, { mode: 0o755 });
  assert.equal(spawn("tar", ["-czf", ARCHIVE, "release"], { cwd: tools }).status, 0);
  const archive = readFileSync(join(tools, ARCHIVE));
  const release = {
    [ARCHIVE]: archive,
    SHA256SUMS: `${createHash("sha256").update(archive).digest("hex")}  ${ARCHIVE}\n`,
  };
  const server = createServer(({ url }, response) => {
    const file = release[url.replace(`/example/reviewproof/releases/download/${TAG}/`, "")];
    response.writeHead(file ? 200 : 404).end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());

  write(tools, "rustup", "#!/bin/sh\n", { mode: 0o755 });
  write(
    tools,
    "cargo",
    `#!/bin/sh\necho "$@" > "${tools}/built" && cp -R "${tools}/release/bin" .\n`,
    { mode: 0o755 },
  );
  const env = {
    ...actions,
    PATH: `${tools}:${process.env.PATH}`,
    GITHUB_SERVER_URL: `http://127.0.0.1:${server.address().port}`,
    RUNNER_TEMP: temp,
    RUNNER_OS: "Linux",
    RUNNER_ARCH: "X64",
  };
  const built = () =>
    existsSync(join(tools, "built")) && readFileSync(join(tools, "built"), "utf8");
  return { cwd, env, inline, release, built };
}

test("it runs its own ref: a release with the right digest, or else a build", async (t) => {
  const { cwd, env, inline, release, built } = await job(t);
  const inputs = { findings: "findings.json", "dry-run": "true" };
  assert.deepEqual([(await runAction(cwd, env, inputs)).status, built()], [0, false]);

  release[ARCHIVE] = Buffer.concat([release[ARCHIVE], Buffer.alloc(512)]);
  const tampered = await runAction(cwd, env, inputs);
  assert.deepEqual([tampered.status, built()], [2, false]);
  assert.match(tampered.stderr, /does not have the digest/);

  assert.deepEqual([(await runAction(cwd, env, inputs, "main")).status, inline()], [0, []]);
  assert(built().includes(`install --locked --path ${join(ROOT, "crates/reviewproof")} `), built());
});

test("with a model it reviews, also a pull request that is not checked out", async (t) => {
  const { cwd, env, inline } = await job(t);
  const head = git(cwd, "rev-parse", "HEAD");
  git(cwd, "checkout", "--quiet", "main");
  const model = `grep -q many_3 && ! env | grep -q '${TOKEN.slice(0, -1)}[t]' && echo '${JSON.stringify(many(3).slice(2))}'`;
  const elsewhere = { ...env, GITHUB_EVENT_PATH: write(cwd, "event.json", "{}") };

  const ran = await runAction(cwd, elsewhere, {
    model,
    findings: "findings.json",
    pull: "7",
    head,
  });

  assert.deepEqual([ran.status, ran.stderr, inline()], [0, "", ["many-1", "many-2", "many-3"]]);
});

test("it passes its inputs as data", async (t) => {
  const { cwd, env, inline } = await job(t);
  const odd = '--help $(exit 9) "*".json';
  write(cwd, odd, JSON.stringify(many(3).slice(2)));
  const inputs = {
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
  assert.match(uncounted.stderr, /invalid value 'few' for '--max-comments/);
  const gated = await runAction(cwd, env, {
    ...inputs,
    "fail-on": "warning",
    "max-comments": "3",
    "added-lines-only": "true",
    maintainers: "kim,lee",
  });
  assert.deepEqual([gated.status, inline()], [1, ["many-1", "many-2", "many-3"]]);
});
