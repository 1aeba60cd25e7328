// A repository for an example, which is removed when the process ends.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @param {Record<string, string>} files Those of the first commit on `main`. */
export function scratchRepository(files) {
  const cwd = mkdtempSync(join(tmpdir(), "shop-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  const identity = ["-c", "user.name=Shop", "-c", "user.email=shop@example.com"];
  /** @param {string[]} args */
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
  /** @param {Record<string, string>} written */
  const commit = (written) => {
    for (const [path, text] of Object.entries(written)) writeFileSync(join(cwd, path), text);
    git("add", ".");
    git("commit", "--allow-empty", "--message=Change");
    return git("rev-parse", "HEAD").trim();
  };
  git("init", "--initial-branch=main");
  commit(files);
  return { cwd, git, commit };
}
