// Written by `cargo xtask codegen`. Do not edit.

import type { Report } from "../index.js";
import type * as types from "./types.js";

/** The methods of a `Repository`. */
export abstract class Operations {
  /** Diffs two commits, byte for byte as Git does. */
  diff(request: types.DiffRequest): Promise<Report<types.DiffResult>>;
  /** Diffs two commits, byte for byte as Git does. */
  diffSync(request: types.DiffRequest): Report<types.DiffResult>;
  /** Gives the JSON Schema of a document, a request or a result, or lists the names. */
  schema(request?: types.SchemaRequest): Promise<Report<types.SchemaResult>>;
  /** Gives the JSON Schema of a document, a request or a result, or lists the names. */
  schemaSync(request?: types.SchemaRequest): Report<types.SchemaResult>;
  /** Says what a diagnostic code means and how to mend the fault. */
  explain(request?: types.ExplainRequest): Promise<Report<types.ExplainResult>>;
  /** Says what a diagnostic code means and how to mend the fault. */
  explainSync(request?: types.ExplainRequest): Report<types.ExplainResult>;
}
