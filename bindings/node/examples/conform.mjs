// Checks a change against its issue: plan, judge each item, account for the rest, get the verdict.

import assert from "node:assert/strict";
import { conformPlan, conformVerdict } from "reviewproof";

// In a checkout, give `base: "main"` in place of the diff.
const inputs = {
  issue: {
    number: 12,
    title: "Add tax",
    body: "Thanks!\n\n## Acceptance criteria\n- [x] Totals include tax\n\n## Tasks\n- [x] Document the rate\n",
  },
  diff: "--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1 @@\n+export const withTax = (sum) => sum * 1.2;\n",
};

const plan = await conformPlan(inputs);
assert(plan.ok);

// A model would read the change and write this.
const items = plan.result.items.map(({ id, kind }) =>
  kind === "criterion"
    ? { id, status: "met", citations: [{ path: "tax.js", quote: "sum * 1.2" }] }
    : { id, status: "unmet", note: "no page mentions it" },
);
const dismissed = plan.result.unread.map(({ id }) => ({ id, reason: "It asks for no work." }));

const hasty = await conformVerdict({ ...inputs, judgement: { items } });
assert.equal(hasty.diagnostics[0]?.code, "section-not-read");

const { ok, result } = await conformVerdict({ ...inputs, judgement: { items, dismissed } });
assert.deepEqual([ok, result?.verdict], [false, "PARTIAL"]);
console.log(result?.markdown);
