// Folders and repositories that last as long as a test.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
/** Where the docs, the examples and the skills are. `cargo xtask compat` names a release's. */
export const MANUAL = process.env.REVIEWPROOF_TEST_MANUAL ?? ROOT;
export const BIN = join(ROOT, "bindings/node/bin/reviewproof.js");

export function folder(t) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "reviewproof é ")));
  t.after(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export function write(root, path, content, options) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content, options);
  return join(root, path);
}

export function git(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const options = { cwd, env, encoding: "utf8", stdio: "pipe" };
  return execFileSync("git", [...identity, ...args], options).trimEnd();
}

/** A repository with `topic` checked out, one commit after `main`, which writes `files`. */
export function repository(t, files = { "src/cart.js": "one\n2\nthree\n" }) {
  const root = folder(t);
  git(root, "init", "--quiet", "--template=", "--initial-branch=main");
  write(root, "src/cart.js", "one\ntwo\nthree\n");
  git(root, "add", ".");
  git(root, "commit", "--quiet", "--message=Start");
  git(root, "checkout", "--quiet", "-b", "topic");
  for (const [path, content] of Object.entries(files)) write(root, path, content);
  git(root, "add", ".");
  git(root, "commit", "--quiet", "--message=Change");
  return root;
}

/** A repository that has been reviewed, and the names of its artifacts. */
export function review(t) {
  const cwd = folder(t);
  const script = join(ROOT, "crates/testkit/sample-review.sh");
  const head = execFileSync("bash", [script], { cwd, encoding: "utf8" }).trim();
  return {
    cwd,
    head,
    scope: ".ephemeral/topic-scope-decision.json",
    findings: `.ephemeral/topic-${head}-findings.json`,
    summary: ".ephemeral/topic-approval-summary.json",
  };
}

/** Runs a program with only `PATH` and `env` in its environment. */
export function spawn(program, args, { env, ...options } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    env: { PATH: process.env.PATH, ...env },
    ...options,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}
