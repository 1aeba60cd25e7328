// What `tsc --strict` must accept and refuse. It is never run.

import { type CheckResult, check, checkSync, ReviewproofError, review } from "reviewproof/wasm";

const report = await check({ diff: "", findings: [], read_file: async () => null });
if (report.ok) report.result satisfies CheckResult;
await review({ diff: "", model: async (prompt) => prompt, fetch });

// @ts-expect-error: only the asynchronous form can wait for a file
checkSync({ diff: "", findings: [], read_file: () => null });
// @ts-expect-error: there is no folder
await check({ diff: "", findings: [] }, { cwd: "." });

export const codeOf = (error: unknown) => error instanceof ReviewproofError && error.code;
