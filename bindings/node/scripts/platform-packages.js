"use strict";

// Lays out what is published: a package for each addon, and the main package, which holds no addon
// and has those as optional dependencies, so that npm fetches only the one that fits.
// Usage: platform-packages.js ADDONS OUT, where ADDONS holds files named `reviewproof.PLATFORM.node`.

const { cpSync, mkdirSync, readdirSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

const ROOT = join(__dirname, "../../..");
const LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"];
/** @type {Record<string, string[]>} */
const LIBC = { gnu: ["glibc"], musl: ["musl"] };

/** @type {Record<string, unknown> & {name: string, version: string, files: string[]}} */
const { scripts: _scripts, devDependencies: _tools, ...main } = require(join(ROOT, "package.json"));
const [addons, out] = process.argv.slice(2);
if (out === undefined) throw new Error("usage: platform-packages.js ADDONS OUT");

/**
 * @param {{name: string} & Record<string, unknown>} manifest
 * @param {string} from
 * @param {string[]} files
 */
function layOut(manifest, from, files) {
  const folder = join(out, manifest.name);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  for (const file of LICENCES) cpSync(join(ROOT, file), join(folder, file));
  for (const file of files) cpSync(join(from, file), join(folder, file), { recursive: true });
}

/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const file of readdirSync(addons).sort()) {
  const platform = /^reviewproof\.(.+)\.node$/.exec(file)?.[1];
  if (platform === undefined) continue;
  const [os, cpu, abi] = platform.split("-");
  const { version, license, engines, repository } = main;
  const name = `${main.name}-${platform}`;
  const description = `The native addon of ${main.name} for ${platform}`;
  const about = { name, version, description, license, repository, engines };
  layOut({ ...about, main: file, os: [os], cpu: [cpu], libc: LIBC[abi] }, addons, [file]);
  optionalDependencies[name] = version;
}
if (Object.keys(optionalDependencies).length === 0) throw new Error(`${addons} holds no addon`);

const files = main.files.filter((file) => !file.includes("*"));
layOut({ ...main, optionalDependencies }, ROOT, [...files, "README.md"]);
