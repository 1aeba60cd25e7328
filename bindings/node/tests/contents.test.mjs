import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { check } from "reviewproof";
import { git, repository, write } from "./scratch.mjs";

/** A change of the last line of a long file that is called `path`, as the key for a file is. */
function change(t) {
  const rows = Array.from({ length: 30 }, (_, at) => `row${at + 1}();\n`).join("");
  const cwd = repository(t, { path: rows });
  git(cwd, "branch", "--force", "main");
  write(cwd, "path", `${rows}added();\n`);
  git(cwd, "commit", "--quiet", "--all", "--message=Add");
  const findings = ["added()", "row2()", "eval()"].map((quote) => ({ path: "path", quote }));
  return { cwd, findings, diff: `${git(cwd, "diff", "main")}\n` };
}

test("with read_file, a diff is decided as a checkout is", async (t) => {
  const { cwd, findings, diff } = change(t);
  const asked = [];
  const read_file = (path) => asked.push(path) && readFile(join(cwd, path));

  const { result } = await check({ findings, diff, read_file });

  const checkout = await check({ findings, base: "main" }, { cwd });
  assert.deepEqual(result.decisions, checkout.result.decisions);
  assert.deepEqual(
    result.decisions.map(({ code }) => code),
    ["located", "pre-existing", "quotation-absent"],
  );
  assert.deepEqual([asked, result.wanted], [["path"], []]);
});

test("a judge sees only what the files leave valid", async (t) => {
  const { cwd, findings, diff } = change(t);
  let seen;
  const judge = (decisions) => {
    seen = decisions.map(({ id }) => id);
    return { decisions: [{ id: "F1", verdict: "invalid", reason: "No." }], summary: "" };
  };
  const read_file = (path) => readFile(join(cwd, path), "utf8");
  const { result } = await check({ findings, diff, judge, read_file });
  assert.deepEqual([seen, result.decisions[0].code], [["F1"], "judged-invalid"]);
});

test("a read that fails or gives nothing is never taken for a missing file", async (t) => {
  const { findings, diff } = change(t);
  const failing = () => Promise.reject(new Error("offline"));
  await assert.rejects(check({ findings, diff, read_file: failing }), /offline/);
  for (const wrong of [
    { read_file: () => {} },
    { read_file: 1 },
    { read_file() {}, contents: {} },
  ]) {
    await assert.rejects(check({ findings, diff, ...wrong }), { code: "invalid-argument" });
  }
});
