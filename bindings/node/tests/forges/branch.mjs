// A branch whose faults come and go, and what a model and a linter say of them.

import { folder, git, write } from "../scratch.mjs";

const FILE = "app.js";
const SLOTS = 8;

/** The line that the fault in `slot` is. */
const faulty = (slot) => `fault_${slot}(input);`;

/** A model's finding on the fault in `slot`. Its label is that number. */
export const onFault = (slot, more) => ({
  path: FILE,
  quote: faulty(slot),
  rule: `rule-${slot}`,
  evidence: `{${slot}} It trusts its input.`,
  severity: "critical",
  ...more,
});

export const onWholeChange = (label, more) => ({
  path: null,
  evidence: `{${label}}`,
  severity: "critical",
  ...more,
});

/** A linter's log. Each of `results` is a line, a label and a level. */
export const sarif = (results) => ({
  version: "2.1.0",
  runs: [
    {
      tool: { driver: { name: "lint" } },
      results: results.map(([startLine, label, level = "error"]) => ({
        ruleId: "R1",
        level,
        message: { text: `{${label}}` },
        locations: [
          { physicalLocation: { artifactLocation: { uri: FILE }, region: { startLine } } },
        ],
      })),
    },
  ],
});

export function branch(t) {
  const cwd = folder(t);
  let [rows, header] = [[], []];
  function commit(faults, ...flags) {
    const slot = (_, it) => [
      `before_${it}();`,
      faults.includes(it) ? faulty(it) : `sound_${it}();`,
      `after_${it}();`,
    ];
    rows = [...header, ...Array.from({ length: SLOTS }, slot).flat()];
    write(cwd, FILE, `${rows.join("\n")}\n`);
    git(cwd, "add", ".");
    git(cwd, "commit", "--quiet", "--allow-empty", `--message=Change ${header.length}`, ...flags);
    return git(cwd, "rev-parse", "HEAD");
  }
  git(cwd, "init", "--quiet", "--template=", "--initial-branch=main");
  commit([]);
  git(cwd, "checkout", "--quiet", "-b", "topic");

  /** Each commit also shifts every line. */
  function shifted(faults, ...flags) {
    header = [...header, `header_${header.length}();`];
    return commit(faults, ...flags);
  }
  return {
    cwd,
    commit: shifted,
    /** Leaves one commit on the branch, and no other in the clone. */
    rewrite(faults) {
      git(cwd, "reset", "--quiet", "--soft", "main");
      const head = shifted(faults);
      git(cwd, "reflog", "expire", "--expire=now", "--all");
      git(cwd, "gc", "--quiet", "--prune=now");
      return head;
    },
    lineOf: (slot) => rows.indexOf(faulty(slot)) + 1,
  };
}
