// Seeded changes, with findings that are true, misplaced or invented.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { folder, git, spawn, write } from "../../../node/tests/scratch.mjs";

const ENDINGS = ["js", "py", "rs", "md"];
const SHAPES = [
  (n) => `const total_${n} = sum(items, ${n});`,
  (n) => `    return "größe ${n} 修";`,
  (n) => `// Step ${n}: ﬁnd the rate`,
  (n) => `\tif (a[${n}] < b) { retry(); }\r`,
  () => "",
];

export function generatedChange(t, seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % bound;
  };
  const pick = (items) => items[below(items.length)];
  const line = () => pick(SHAPES)(below(1000));
  const lines = () => Array.from({ length: 20 + below(60) }, line);
  const edited = (rows) => rows.flatMap((it) => (below(12) ? [it] : pick([[], [line(), line()]])));

  const cwd = folder(t);
  function commit(files) {
    rmSync(join(cwd, "src"), { recursive: true, force: true });
    for (const [path, rows] of files) write(cwd, path, `${rows.join("\n")}\n`);
    git(cwd, "add", "--all");
    git(cwd, "commit", "--quiet", "--message=Change");
  }
  const name = (stem) => `src/${stem}.${pick(ENDINGS)}`;
  const old = ["a", "b c", "é", "moved", "gone", "kept"].map((stem) => [name(stem), lines()]);
  const now = [
    ...old.slice(0, 3).map(([path, rows]) => [path, [...edited(rows), "end();"]]),
    [name("deep/moved"), edited(old[3][1])],
    old[5],
    [name("new"), [...lines(), `key = "ghp_${"a1B2c3D4e5F6".repeat(3)}"`]],
  ];
  git(cwd, "init", "--quiet", "--template=", "--initial-branch=main");
  commit(old);
  git(cwd, "checkout", "--quiet", "-b", "topic");
  commit(now);

  const findings = Array.from({ length: 40 }, (_, index) => {
    const [path, rows] = pick([...old, ...now, ...now]);
    const at = below(rows.length);
    return {
      path,
      line: at + 1 + pick([0, 0, 3]),
      quote: below(6) ? rows[at] : "eval(input)",
      replacement: below(4) ? undefined : line(),
      severity: pick(["critical", "warning", "suggestion"]),
      evidence: `Fault ${index}.`,
    };
  });
  const diff = spawn("git", ["diff", "--inter-hunk-context=1", "main", "topic"], { cwd }).stdout;
  return { cwd, diff, findings: JSON.stringify(findings, null, 2) };
}
