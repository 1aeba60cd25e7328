import assert from "node:assert/strict";
import { chmodSync, cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { version } from "reviewproof";
import { BIN, folder, ROOT, spawn, write } from "./scratch.mjs";

const NAME = "play-validate-review-artifacts";
const SKILL = join(ROOT, "bindings/node/skill", NAME);
const SCRIPT = "scripts/review-artifacts.sh";
const WORKS = { status: 0, stdout: `reviewproof ${version}\n`, stderr: "" };
const MISSING = { status: 1, stdout: "", stderr: `${NAME} validator missing\n` };

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
  return path;
}

/** An environment whose PATH holds only `programs`. */
function only(t, ...programs) {
  const PATH = folder(t);
  for (const name of programs) {
    const found =
      name === "reviewproof" ? BIN : spawn("bash", ["--norc", "-c", `command -v ${name}`]).stdout;
    link(found.trim(), join(PATH, name));
  }
  return { PATH };
}

test("the shim works directly, through a linked folder, and through a chain of links", (t) => {
  const cwd = folder(t);
  link(SKILL, join(cwd, "skills", NAME));
  link(relative(join(cwd, "a"), join(cwd, "skills", NAME, SCRIPT)), join(cwd, "a/first.sh"));
  link("a/first.sh", join(cwd, "second.sh"));
  const env = only(t, "bash", "node", "readlink");
  for (const script of [join(SKILL, SCRIPT), join("skills", NAME, SCRIPT), "second.sh"]) {
    assert.deepEqual(spawn("bash", [script, "--version"], { cwd, env }), WORKS);
  }
});

test("a copy of the shim uses PATH, and never the folder under review", (t) => {
  const cwd = folder(t);
  cpSync(SKILL, join(cwd, ".agents/skills", NAME), { recursive: true });
  link(BIN, join(cwd, "node_modules/.bin/reviewproof"));
  const args = [join(".agents/skills", NAME, SCRIPT), "--version"];
  assert.deepEqual(
    spawn("bash", args, { cwd, env: only(t, "bash", "node", "reviewproof") }),
    WORKS,
  );

  const { status, stdout, stderr } = spawn("bash", args, { cwd, env: only(t, "bash", "node") });
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /runtime missing: link this skill/);
});

test("an unknown command gets the usage line that adapters match", (t) => {
  const env = only(t, "bash", "node");
  const stderr =
    "usage: review-artifacts.sh validate-scope-decision|validate-prior-threads|validate-diff-anchors|compare-approved-payload|validate-approval-summary|validate-risk-signals\n";
  for (const args of [[], [""], ["validate"], ["--surface", "pr-review"]]) {
    const ran = spawn("bash", [join(SKILL, SCRIPT), ...args], { env });
    assert.deepEqual(ran, { status: 1, stdout: "", stderr });
  }
  assert.equal(spawn("bash", [join(SKILL, SCRIPT), "explain", "internal"], { env }).status, 0);
});

test("without Node the shim says so", (t) => {
  const { status, stderr } = spawn("bash", [join(SKILL, SCRIPT)], { env: only(t, "bash") });
  assert.equal(status, 1);
  assert.match(stderr, /runtime missing: put Node.js/);
});

/** Writes an adapter, which prints its validator, into the skills folder `skills`. */
function adapter(skills) {
  const script = `set -euo pipefail
    source "$RESOLVER"
    validator=$(resolve_review_artifacts_validator) || exit 1
    echo "$validator"`;
  return write(skills, "pr-review/scripts/adapter.sh", script);
}

const validator = (skills) => write(skills, join(NAME, SCRIPT), "", { mode: 0o755 });
const found = (path) => ({ status: 0, stdout: `${path}\n`, stderr: "" });

function resolve(script, { cwd, ...env } = {}) {
  const RESOLVER = join(SKILL, "scripts/resolve-validator.sh");
  return spawn("bash", [script], { cwd, env: { RESOLVER, ...env } });
}

test("the variable comes first, and a wrong one is never passed over", (t) => {
  const skills = folder(t);
  const [script, sibling, named] = [adapter(skills), validator(skills), validator(folder(t))];
  const naming = (path) => resolve(script, { PLAY_VALIDATE_REVIEW_ARTIFACTS_SCRIPT: path });
  assert.deepEqual(naming(named), found(named));
  assert.deepEqual(naming(""), found(sibling));
  chmodSync(named, 0o644);
  for (const wrong of [named, skills, join(skills, "absent")])
    assert.deepEqual(naming(wrong), MISSING);
});

for (const linked of ["pr-review", "pr-review/scripts/adapter.sh"]) {
  test(`with ${linked} linked, the logical sibling comes before the physical one`, (t) => {
    const [source, installed] = [folder(t), folder(t)];
    adapter(source);
    link(relative(dirname(join(installed, linked)), join(source, linked)), join(installed, linked));
    const script = join(installed, "pr-review/scripts/adapter.sh");
    assert.deepEqual(resolve(script), MISSING);

    const physical = validator(source);
    assert.deepEqual(resolve(script), found(physical));
    const logical = validator(installed);
    assert.deepEqual(resolve(script), found(logical));
    assert.deepEqual(resolve(relative(installed, script), { cwd: installed }), found(logical));
  });
}
