import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ROOT, spawn, write } from "../../node/tests/scratch.mjs";

function succeeds(program, args, options) {
  const { status, stdout, stderr } = spawn(program, args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

test("the packed package runs the manual's program, with no addon and none of Node's modules", (t) => {
  const cwd = folder(t);
  // As in a release, the addon is a package of its own.
  write(cwd, "addons/reviewproof.linux-x64-gnu.node", "");
  succeeds(process.execPath, [join(ROOT, "bindings/node/scripts/packages.js"), "out", "addons"], {
    cwd,
  });
  write(cwd, "package.json", "{}");
  const npm = (...args) =>
    succeeds("npm", [...args, "--offline", "--silent"], { cwd, env: { HOME: cwd } });
  npm("install", "--omit=optional", `./${npm("pack", "./out/reviewproof").trim()}`);

  const page = readFileSync(join(ROOT, "docs/wasm.md"), "utf8");
  const [, program, printed] = /^```js\n(.*?)^```\n\n```text\n(.*?)^```/ms.exec(page);
  const bare = write(cwd, "bare.mjs", "delete globalThis.process;");
  const args = ["--no-addons", `--import=${bare}`, write(cwd, "page.mjs", program)];
  assert.equal(succeeds(process.execPath, args, { cwd }), printed);
  for (const bundle of ["embedded", "workerd"]) {
    const path = join(cwd, `node_modules/reviewproof/bindings/wasm/dist/${bundle}.mjs`);
    assert.doesNotMatch(readFileSync(path, "utf8"), /"node:|\bBuffer\.|\bprocess\./);
  }
});

test("without the target, an install goes on, and the import says what is missing", (t) => {
  const cwd = folder(t);
  const sources = ["node/lib", "node/generated", "wasm/lib", "wasm/generated", "wasm/scripts"];
  for (const path of ["package.json", ...sources.map((it) => `bindings/${it}`)]) {
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  write(cwd, "rust/rustc", "#!/bin/sh\necho no-such-folder\n", { mode: 0o755 });
  const options = { cwd, env: { REVIEWPROOF_WASM_TOOLCHAIN: join(cwd, "rust") } };
  const node = (...args) => spawn(process.execPath, args, options);

  assert.equal(node("bindings/wasm/scripts/build.mjs").status, 1);
  assert.equal(node("bindings/wasm/scripts/build.mjs", "--optional").status, 0);

  const { stderr } = node(write(cwd, "use.mjs", 'import { check } from "reviewproof/wasm";'));
  assert.match(stderr, /ReviewproofError: .*no WebAssembly module.*rustup target add wasm32/);
});
