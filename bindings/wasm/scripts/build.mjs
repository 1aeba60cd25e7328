// Builds the module, and bundles it with its JavaScript into `dist/`.
// Usage: build.mjs [--debug] [--optional]
//
// With `--optional`, a Rust that lacks the target is no failure: importing the bundle then says so.
// `REVIEWPROOF_WASM_TOOLCHAIN` names the folder of another Rust's `cargo` and `rustc`.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const HERE = fileURLToPath(new URL("..", import.meta.url));
const DIST = join(HERE, "dist");
const MODULE = join(DIST, "reviewproof.wasm");

const require = createRequire(import.meta.url);

/**
 * @param {string} program
 * @param {string[]} args
 */
function rust(program, args) {
  const PATH = [process.env.REVIEWPROOF_WASM_TOOLCHAIN, process.env.PATH].filter(Boolean);
  return execFileSync(program, args, {
    cwd: HERE,
    env: { ...process.env, PATH: PATH.join(delimiter) },
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

/**
 * It has an output folder of its own, so that it can run beside another build.
 * @param {string} profile
 * @returns {string} The module's path.
 */
function compile(profile) {
  const metadata = JSON.parse(rust("cargo", ["metadata", "--format-version=1", "--no-deps"]));
  const folder = join(metadata.target_directory, "webassembly");
  const flags = [`--profile=${profile}`, `--target=${TARGET}`, `--target-dir=${folder}`];
  rust("cargo", ["build", "--locked", ...flags]);
  return join(folder, TARGET, profile === "dev" ? "debug" : profile, "reviewproof_wasm.wasm");
}

/** @param {string} path */
function shrink(path) {
  const optimiser = require.resolve("binaryen/bin/wasm-opt");
  /** @param {string[]} args */
  const optimise = (...args) =>
    execFileSync(process.execPath, [optimiser, ...args, "-o", MODULE], { stdio: "inherit" });
  // By name, like functions end up side by side, where gzip finds their repeats. Then the names can go.
  optimise(path, "-Oz", "--debuginfo", "--reorder-functions-by-name");
  optimise(MODULE, "--strip-debug", "--strip-producers");
}

/**
 * @param {string} name The bundle's.
 * @param {string} source The file in `lib/compiled/` that gives it the module.
 * @param {Uint8Array} gzipped
 */
function bundle(name, source, gzipped = new Uint8Array()) {
  /** @param {string} file */
  const ours = (file) => () => ({ path: join(HERE, "lib", file) });
  return build({
    absWorkingDir: HERE,
    entryPoints: ["lib/main.mjs"],
    outfile: join(DIST, `${name}.mjs`),
    bundle: true,
    format: "esm",
    target: "es2022",
    keepNames: true,
    // It cannot resolve a `node:` module, so none can slip in.
    platform: "browser",
    external: ["*.wasm"],
    define: { PACKAGE_VERSION: JSON.stringify(require("../../../package.json").version) },
    plugins: [
      {
        name: "reviewproof",
        setup({ onLoad, onResolve }) {
          onResolve({ filter: /^\.\/runtime\.js$/ }, ours("runtime.mjs"));
          onResolve({ filter: /^reviewproof-compiled$/ }, ours(`compiled/${source}.mjs`));
          onResolve({ filter: /^reviewproof-gzipped$/ }, ({ path }) => ({ path, namespace: "gz" }));
          onLoad({ filter: /./, namespace: "gz" }, () => ({ contents: gzipped, loader: "binary" }));
        },
      },
    ],
  });
}

const { debug, optional } = parseArgs({
  options: { debug: { type: "boolean" }, optional: { type: "boolean" } },
}).values;
const hasTarget = existsSync(rust("rustc", ["--print=target-libdir", `--target=${TARGET}`]));
if (!hasTarget) {
  console.error(`reviewproof: WebAssembly is left out; it needs \`rustup target add ${TARGET}\``);
  if (!optional) process.exit(1);
}
const compiled = hasTarget ? compile(debug ? "dev" : "wasm") : undefined;

rmSync(DIST, { recursive: true, force: true });
mkdirSync(DIST);
if (compiled === undefined) {
  await Promise.all([bundle("workerd", "absent"), bundle("embedded", "absent")]);
} else {
  if (debug) copyFileSync(compiled, MODULE);
  else shrink(compiled);
  const gzipped = gzipSync(readFileSync(MODULE), { level: debug ? 1 : 9 });
  await Promise.all([bundle("workerd", "workerd"), bundle("embedded", "embedded", gzipped)]);
  console.error(`reviewproof: the WebAssembly module is ${gzipped.length} bytes gzipped`);
}
