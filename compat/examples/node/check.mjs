// Checks a model's findings, asks a judge about those that are left, and makes a review to post.

import assert from "node:assert/strict";
import { check } from "reviewproof";

const { result } = await check({
  findings: [
    { path: "tax.js", line: 7, quote: "sum * 1.2", evidence: "The rate is hard-coded." },
    { path: "tax.js", line: 1, quote: "eval(sum)", evidence: "This runs its input." },
    { path: "tax.js", line: 1, evidence: "This might be slow one day." },
  ],
  // In a checkout, give `base: "main"` in place of these two.
  diff: "--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1 @@\n+export const withTax = (sum) => sum * 1.2;\n",
  head: "0123456789abcdef0123456789abcdef01234567",
  output: "github-review",
  // A model would read each finding and its `brief`, and write this.
  judge: async (decisions) => ({
    decisions: decisions.map(({ id, finding }) =>
      finding.text.includes("might")
        ? { id, verdict: "invalid", reason: "It is speculation." }
        : { id, verdict: "valid", reason: "The code is as it says." },
    ),
    summary: "One finding is speculation.",
  }),
});

assert.deepEqual(
  result?.decisions.map(({ code }) => code),
  ["located", "quotation-absent", "judged-invalid"],
);
console.log(result?.github_review);
