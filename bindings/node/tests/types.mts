// What `tsc --strict` must accept and refuse. It is never run.

import {
  check,
  checkSync,
  diff,
  diffSync,
  Repository,
  ReviewproofError,
  runSync,
  type ScopeDecision,
  validateApprovalSummary,
} from "reviewproof";

const report = await diff({ range: "main...HEAD" }, { cwd: new URL("file:///") });
// @ts-expect-error: there is a result only once `ok` has been looked at
report.result.files;
if (report.ok) report.result.files[0].hunks[0].new_start satisfies number;

// @ts-expect-error: `range` is required
diffSync({});
// @ts-expect-error: there is no such dialect
new Repository().diffSync({ range: "a..b", dialect: "svn" });

for (const approval_summary of ["{}", Buffer.from("{}"), { path: "a" }, new URL("file:///a"), {}]) {
  await validateApprovalSummary({ head_sha: "", approval_summary });
}
// @ts-expect-error: a number is no document
await validateApprovalSummary({ head_sha: "", approval_summary: 7 });

await check({
  findings: [],
  base: "main",
  judge: async (decisions, { signal }) => ({
    decisions: decisions.map(({ id }) => ({ id, verdict: "valid", reason: `${signal.aborted}` })),
    summary: "",
  }),
});
// @ts-expect-error: a judge must reply
await new Repository().check({ findings: [], judge: async () => {} });
// @ts-expect-error: only the asynchronous form can wait for a judge
checkSync({ findings: [], judge: () => "" });

runSync(["--help"]).stdout satisfies string;
runSync(["--help"], { encoding: "buffer" }).stdout satisfies Uint8Array;

"follow-up" satisfies ScopeDecision["mode"];
// @ts-expect-error: there is no such mode
"followup" satisfies ScopeDecision["mode"];

export function codeOf(error: unknown): string | undefined {
  return error instanceof ReviewproofError ? error.code : undefined;
}
