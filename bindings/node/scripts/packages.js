"use strict";

// Lays out the folders to pack, without the install script and the tools that only a checkout needs.
// Usage: packages.js OUT [ADDONS]
//
// Without ADDONS there is one package, which holds this platform's addon. With it, each
// `reviewproof.PLATFORM.node` in that folder gets a package of its own, and the main package has those
// as optional dependencies, so that npm fetches only the one that fits.

const { cpSync, mkdirSync, readdirSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { platformName } = require("../lib/platform.js");

const ROOT = join(__dirname, "../../..");
const LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"];
/** @type {Record<string, string[]>} */
const LIBC = { gnu: ["glibc"], musl: ["musl"] };

/** @type {Record<string, unknown> & {name: string, version: string, files: string[]}} */
const { scripts: _scripts, devDependencies: _tools, ...main } = require(join(ROOT, "package.json"));
const [out, addons] = process.argv.slice(2);
if (out === undefined) throw new Error("usage: packages.js OUT [ADDONS]");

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

/**
 * @param {string} folder
 * @returns {Record<string, string>} The packages, as dependencies.
 */
function layOutPlatforms(folder) {
  const { version, license, engines, repository } = main;
  const packages = readdirSync(folder).flatMap((file) => {
    const platform = /^reviewproof\.(.+)\.node$/.exec(file)?.[1];
    if (platform === undefined) return [];
    const [os, cpu, abi] = platform.split("-");
    const name = `${main.name}-${platform}`;
    const description = `The native addon of ${main.name} for ${platform}`;
    const about = { name, version, description, license, repository, engines };
    layOut({ ...about, main: file, os: [os], cpu: [cpu], libc: LIBC[abi] }, folder, [file]);
    return [[name, version]];
  });
  if (packages.length === 0) throw new Error(`${folder} holds no addon`);
  return Object.fromEntries(packages);
}

const files = ["README.md", ...main.files.filter((file) => !file.includes("*"))];
if (addons === undefined) {
  layOut(main, ROOT, [...files, `bindings/node/reviewproof.${platformName()}.node`]);
} else {
  layOut({ ...main, optionalDependencies: layOutPlatforms(addons) }, ROOT, files);
}
