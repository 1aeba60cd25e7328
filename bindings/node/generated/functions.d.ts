// Written by `cargo xtask codegen`. Do not edit.

import type { Options, Report } from "../index.js";
import type * as types from "./types.js";

/** Diffs two commits, byte for byte as Git does. */
export function diff(request: types.DiffRequest, options?: Options): Promise<Report<types.DiffResult>>;
/** Diffs two commits, byte for byte as Git does. */
export function diffSync(request: types.DiffRequest, options?: Options): Report<types.DiffResult>;

/** Gives the JSON Schema of a document, a request or a result, or lists the names. */
export function schema(request?: types.SchemaRequest, options?: Options): Promise<Report<types.SchemaResult>>;
/** Gives the JSON Schema of a document, a request or a result, or lists the names. */
export function schemaSync(request?: types.SchemaRequest, options?: Options): Report<types.SchemaResult>;

/** Says what a diagnostic code means and how to mend the fault. */
export function explain(request?: types.ExplainRequest, options?: Options): Promise<Report<types.ExplainResult>>;
/** Says what a diagnostic code means and how to mend the fault. */
export function explainSync(request?: types.ExplainRequest, options?: Options): Report<types.ExplainResult>;
