// Written by `cargo xtask codegen`. Do not edit.

import type { Input } from "../index.js";

/** A stable diagnostic code. */
export type Code = string;

/** What one diagnostic code means. */
export interface CodeExplanation {
  /** The code. */
  code: Code;
  /** Whether it fails a check. */
  severity: Severity;
  /** The heading that it is listed under. */
  group: string;
  /** What it means and how to mend it. */
  explanation: string;
}

/** A full commit id. */
export type CommitId = string;

/** One fault: what is wrong, where, and how to mend it. Its code is stable; its wording may improve. */
export interface Diagnostic {
  /** The kind of fault. `reviewproof explain CODE` describes it. */
  code: Code;
  /** Whether it fails the check. */
  severity: Severity;
  /** What is wrong, in one line. */
  message: string;
  /** The request field that holds the faulty document or value, such as `findings`. */
  input?: string;
  /** The file that holds the fault. */
  file?: string;
  /** The JSON Pointer of the faulty value, or of the key that is missing. */
  pointer?: string;
  /** The line in the document, from 1. */
  line?: number;
  /** The column in characters, from 1. */
  column?: number;
  /** What would be right. */
  expected?: string;
  /** What is there. */
  actual?: string;
  /** How to mend it. */
  help?: string;
}

/** The settings that shape a diff's hunks. */
export type Dialect =
  /** `canonical-git-diff/v1`, which digests are taken of: no indent heuristic. */
  | "canonical"
  /**
   * The hunks that GitHub shows and takes comments on: with the indent heuristic, and joined
   * across one more line.
   */
  | "github";

/** Diffs two commits, byte for byte as Git does. */
export interface DiffRequest {
  /** `A..B`, or `A...B` to start from their merge base. */
  range: string;
  /**
   * `canonical` for the patch that digests are taken of, or `github` for the hunks that GitHub shows.
   * @default "canonical"
   */
  dialect?: Dialect | undefined;
  /**
   * Put the patch itself into the JSON result.
   * @default false
   */
  include_patch?: boolean | undefined;
}

/** The files, counts, digests and hunks of a range. */
export interface DiffResult {
  /** The old side: the merge base, for `A...B`. */
  base: CommitId;
  /** The new side. */
  head: CommitId;
  /** The settings that shaped the hunks. */
  dialect: Dialect;
  /** The digest of the whole patch. */
  sha256: Digest;
  /** The changed files, in the patch's order. */
  files: FileDiff[];
  /** The patch, if it was asked for and is UTF-8. */
  patch?: string;
  /** The patch in Base64, if it was asked for and is not UTF-8. */
  patch_base64?: string;
}

/** A SHA-256 digest. */
export type Digest = string;

/** Says what a diagnostic code means and how to mend the fault. */
export interface ExplainRequest {
  /** A code such as `wrong-type`. Without one, every code is explained. */
  code?: string | null | undefined;
}

/** The explanations that were asked for. */
export interface ExplainResult {
  /** The code that was named, or every code, group by group. */
  codes: CodeExplanation[];
}

/** One changed file, with its counts, digest and hunks. */
export interface FileDiff {
  /** The new path; for a removed file, the old one. */
  path: string;
  /** What happened to it. */
  status: FileStatus;
  /** The old path of a renamed file. */
  previous_path: string | null;
  /** Whether Git treats it as binary. */
  binary: boolean;
  /** The lines added; 0 for a binary file. */
  additions: number;
  /** The lines deleted; 0 for a binary file. */
  deletions: number;
  /** The digest of the patch that Git prints when it is given this file's paths. */
  patch_sha256: Digest;
  /** Its hunks, in order. */
  hunks: Hunk[];
}

/** What happened to a file. */
export type FileStatus =
  /** It is new. */
  | "added"
  /** Its content, mode or type changed. */
  | "modified"
  /** It is gone. */
  | "removed"
  /** It has a new path, and perhaps new content. */
  | "renamed";

/** One hunk, with the numbers of its `@@` line. */
export interface Hunk {
  /** Its first line in the old file; if it has none there, the line before. */
  old_start: number;
  /** How many lines of the old file it shows. */
  old_lines: number;
  /** Its first line in the new file; if it has none there, the line before. */
  new_start: number;
  /** How many lines of the new file it shows. */
  new_lines: number;
}

/** How a check ended. Only `valid` passes a gate. */
export type Outcome =
  /** Everything was checked, and nothing is wrong. */
  | "valid"
  /** The input has faults. */
  | "invalid"
  /** The check could not be made. */
  | "unchecked";

/** The name of a schema, and what it describes. */
export interface SchemaEntry {
  /** The name to ask for. */
  name: string;
  /** What kind of value it describes. */
  kind: SchemaKind;
  /** The first paragraph of its description. */
  summary: string;
}

/** What kind of value a schema describes. */
export type SchemaKind =
  /** An artifact, or a document that a reviewer writes. */
  | "document"
  /** The request of an operation. */
  | "request"
  /** The result of an operation. */
  | "result"
  /** The report around every result. */
  | "report";

/** Gives the JSON Schema of a document, a request or a result, or lists the names. */
export interface SchemaRequest {
  /** A name such as `findings` or `diff-request`. Without one, all names are listed. */
  name?: string | null | undefined;
}

/** One schema, or the list of them. */
export interface SchemaResult {
  /** The schema that was named, or every schema if none was. */
  entries: SchemaEntry[];
  /** The JSON Schema (draft 2020-12) that was named. It refers to nothing outside itself. */
  schema: Record<string, unknown> | null;
}

/** Whether a diagnostic fails the check. */
export type Severity =
  /** It fails the check. */
  | "error"
  /** It does not, unless warnings are denied. */
  | "warning";

/** The outcome of an operation, every fault that it found, and its result. */
export interface UntypedReport {
  /** Whether the outcome is `valid`. */
  ok: boolean;
  /** How the check ended. */
  outcome: Outcome;
  /** The errors in the order of the checks, then the warnings; at most 100 of each. */
  diagnostics: Diagnostic[];
  /** How many more diagnostics there are. */
  omitted: number;
  /**
   * What the operation computed. It is always there when `ok` is true, and also when the result
   * itself is what fails, as with a blocked gate.
   */
  result: unknown;
}
