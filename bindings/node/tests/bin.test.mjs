import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runSync, version } from "reviewproof";
import { platformName } from "../lib/platform.js";
import { BIN, folder, ROOT, repository, spawn, write } from "./scratch.mjs";

const LARGE = { "large.txt": "a line of the patch\n".repeat(50_000) };

/** Runs `script` with the bin as `reviewproof`, after Node has made its pipes non-blocking. */
function shell(script, cwd) {
  const touch = "data:text/javascript,process.stdout;process.stdin";
  const define = `reviewproof() { node --import '${touch}' "$BIN" "$@"; }`;
  return spawn("bash", ["--norc", "-o", "pipefail", "-c", `${define}; ${script}`], {
    cwd,
    env: { BIN },
  });
}

test("all output reaches a slow reader", (t) => {
  const cwd = repository(t, LARGE);
  const { stdout } = runSync(["diff", "main...HEAD"], { cwd });
  const ran = shell(
    "reviewproof diff main...HEAD | { read -r first; sleep 0.2; echo $first; cat; }",
    cwd,
  );
  assert(ran.stdout === stdout && stdout.length > 1e6, ran.stderr);
});

test("a reader that goes away is no error", (t) => {
  const ran = shell("reviewproof diff main...HEAD | head -c 4", repository(t, LARGE));
  assert.deepEqual(ran, { status: 0, stdout: "diff", stderr: "" });
});

test("input from a slow writer is waited for", (t) => {
  const ran = shell(
    `{ sleep 0.3; echo '{"code": "internal"}'; } | reviewproof call explain`,
    folder(t),
  );
  assert.equal(JSON.parse(ran.stdout).result.codes[0].code, "internal");
});

test("output that is lost is an error", { skip: !existsSync("/dev/full") }, (t) => {
  const { status, stderr } = shell("reviewproof explain >/dev/full", folder(t));
  assert.deepEqual([status, stderr.startsWith("error[write-failed]")], [2, true]);
});

test("the published package finds its platform's addon, and says what to do without one", (t) => {
  const cwd = folder(t);
  const [modules, aside] = [join(cwd, "node_modules"), join(cwd, "aside")];
  const script = join(ROOT, "bindings/node/scripts/packages.js");
  assert.equal(spawn(process.execPath, [script, aside, join(ROOT, "bindings/node")]).stderr, "");
  const platform = `reviewproof-${platformName()}`;
  const manifest = (name) => JSON.parse(readFileSync(join(aside, name, "package.json")));
  assert.deepEqual(manifest("reviewproof").optionalDependencies, { [platform]: version });
  assert.deepEqual(manifest(platform).os, [process.platform]);

  const install = (name) => cpSync(join(aside, name), join(modules, name), { recursive: true });
  const bin = () =>
    spawn(join(modules, "reviewproof/bindings/node/bin/reviewproof.js"), ["--version"]);
  install("reviewproof");
  assert.equal(bin().status, 2);
  assert.match(bin().stderr, /^error\[unsupported-platform\]: .* none is installed .*Git URL.*\n$/);

  install(platform);
  assert.deepEqual(bin(), { status: 0, stdout: `reviewproof ${version}\n`, stderr: "" });

  write(modules, join(platform, manifest(platform).main), "damaged");
  assert.match(bin().stderr, /^error\[unsupported-platform\]: .*\.node/);
});
