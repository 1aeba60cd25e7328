// A CI job on a pull request.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { folder, git, ROOT, write } from "../scratch.mjs";
import { labels, many, pushes } from "./pushes.mjs";

const BIN = join(ROOT, "bindings/node/bin/reviewproof-publish.js");

/** It does not block, since the forge is in this process. */
export function run(program, args, cwd, env) {
  return new Promise((done) => {
    const options = { cwd, env: { PATH: process.env.PATH, ...env } };
    execFile(program, args, options, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The last push is checked out, and `findings.json` has two findings. */
export async function setUp(t, standIn) {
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
