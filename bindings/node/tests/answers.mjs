// Documents that a model writes, in the rows that `artifacts.mjs` describes.

import { Repository } from "reviewproof";
import { repository } from "./scratch.mjs";

const PATH = "src/cart.js";

export function answers(t) {
  const repo = new Repository(repository(t, { [PATH]: "one\nthe second line\nthree\n" }));

  const issue = { number: 1, title: "Count", body: "## Acceptance criteria\n- [x] Counts\n" };
  const [{ id }] = repo.conformPlanSync({ issue, base: "main" }).result.items;
  const citations = [{ path: PATH, lines: "2", quote: "the second line" }, `${PATH}:2`];
  const flags = { core: true, already_satisfied: false, suspected_bug: false };
  const judged = { status: "met", citations, removed: [`${PATH}:2`], note: "It does.", ...flags };
  const judgement = { items: [{ id, ...judged }], requirements: [], gaps: [] };

  const risk_id = "e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916";
  repo.assessStatusSync({
    assessment_id: "5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24",
    details: { state: "completed", feature: "Counting" },
    requirements: [{ id: risk_id, title: "A line is skipped" }],
  });
  const { run_id } = repo.assessStartSync({}).result;
  const verdict = {
    ...{ risk_id, run_id, verdict: "pass", rationale: "Each is there." },
    ...{ files_read: 1, grep_calls: 1, duration_ms: 5 },
    evidence: [{ path: PATH, lines: "2", snippet: "the second line" }, `${PATH}:2`],
  };

  const rows = [
    [
      "conformance-judgement",
      judgement,
      "conform-verdict",
      (it) => ({ issue, base: "main", judgement: it }),
    ],
    ["risk-verdict", verdict, "assess-record", (it) => ({ verdict: it })],
  ];
  return { repo, rows };
}
