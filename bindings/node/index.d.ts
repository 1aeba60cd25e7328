import { Operations } from "./generated/operations.js";
import type {
  CheckRequest,
  CheckResult,
  Decision,
  Diagnostic,
  JudgeReply,
  Publication,
  PublishNextRequest,
  PullRequest,
  ReviewNextRequest,
  ReviewOutcome,
  UntypedReport,
} from "./generated/types.js";

export * from "./generated/functions.js";
export type * from "./generated/types.js";

/** The version of the library. */
export const version: string;

/** A `URL` whose protocol is `file:`. */
export interface FileUrl {
  readonly href: string;
  readonly protocol: string;
}

/** A folder, by path or by URL. */
export type Folder = string | FileUrl;

/**
 * A document. `{ path }` or a `file:` URL names a file. A string or bytes are the content, and any
 * other object or list stands for its JSON. A string is never taken for a path.
 */
export type Input = string | Uint8Array | { path: string } | { base64: string } | FileUrl | object;

/** The outcome of an operation, every fault that it found, and its result. */
export type Report<T> = Omit<UntypedReport, "ok" | "result"> &
  (
    | {
        /** Everything was checked, and nothing is wrong. */
        ok: true;
        /** What the operation computed. */
        result: T;
      }
    | {
        /** The input has faults. */
        ok: false;
        /** Set if the result itself is what fails, as with a blocked gate. */
        result: T | null;
      }
  );

/** Where a function runs. */
export interface Options {
  /** The folder from which paths count. The default is the process's own. */
  cwd?: Folder | undefined;
}

/**
 * Settles what a program cannot. It gets the valid decisions, each with its `brief`, and replies with
 * a `JudgeReply`, or a model's text that holds one. `prompt` puts them to a model, and `signal` aborts when
 * its time is up.
 */
export type Judge = (
  decisions: Decision[],
  context: { signal: AbortSignal; prompt: string },
) => JudgeReply | string | PromiseLike<JudgeReply | string>;

/** Gives a file's content at the head, or null if it is not there. What it throws, `check` throws. */
export type ReadFile = (
  path: string,
) => string | Uint8Array | null | PromiseLike<string | Uint8Array | null>;

/** A check that can also ask a judge, and for files. */
export interface JudgedCheckRequest extends CheckRequest {
  /**
   * Called once, unless no finding is valid. If it throws, replies badly or runs out of time, nothing
   * more is dropped, and the report has the warning `judge-failed`.
   */
  judge?: Judge | undefined;
  /** How long the judge may take. The default is 5 minutes. */
  judge_timeout_ms?: number | undefined;
  /** With `diff`: called once for each file that would settle a doubt, in place of `contents`. */
  read_file?: ReadFile | undefined;
}

/** Drops a reviewer's findings that are provably false, and anchors the rest where GitHub takes them. */
export function check(request: JudgedCheckRequest, options?: Options): Promise<Report<CheckResult>>;

/** The fields of an exchange that its driver sets. */
type Driven = "replies" | "judge" | "read_file";

/** Sends one request to a forge, as the global `fetch` does. It must not follow a redirect. */
export type Fetch = (url: string, init: RequestInit) => PromiseLike<Response>;

/** What to publish, and where. */
export interface PublishRequest
  extends Omit<PublishNextRequest, "check" | Driven>,
    Pick<JudgedCheckRequest, "judge" | "judge_timeout_ms" | "read_file"> {
  /** The check whose valid findings are published. Its `judge` and `read_file` may stand beside it instead. */
  check: JudgedCheckRequest;
  /** It is sent only to the host of `api_url`. */
  token: string;
  /** The default is the global one. */
  fetch?: Fetch | undefined;
}

/**
 * Checks findings, and publishes the valid ones on a pull request. If it throws, call it again: what
 * was posted is not posted twice.
 */
export function publish(request: PublishRequest, options?: Options): Promise<Report<Publication>>;

/**
 * Gives a model's reply to `prompt`, which shows the files at `paths`: its text, or the value of its JSON.
 * `signal` aborts when its time is up.
 */
export type Model = (
  prompt: string,
  context: { signal: AbortSignal; paths: string[] },
) => string | object | PromiseLike<string | object>;

/** What to review, and with which model. */
export interface ReviewRequest
  extends Omit<ReviewNextRequest, "publish" | Driven>,
    Pick<JudgedCheckRequest, "judge" | "judge_timeout_ms" | "read_file"> {
  /**
   * Called for each part, and once more if its reply cannot be read. If it throws or runs out of time, the
   * other parts' findings are kept, and the report has the error `part-failed`.
   */
  model: Model;
  /** How many parts are reviewed at a time. The default is 4. */
  jobs?: number | undefined;
  /** How long the model may take for one. The default is 10 minutes. */
  model_timeout_ms?: number | undefined;
  /** The pull request to publish on. The token is sent only to the host of its `api_url`. */
  publish?: (PullRequest & { token: string }) | undefined;
  /** What publishes. The default is the global one. */
  fetch?: Fetch | undefined;
}

/** Has a model review a change, checks what it says, and can record or publish that. */
export function review(request: ReviewRequest, options?: Options): Promise<Report<ReviewOutcome>>;

/** The check could not be made, or the call was wrong. Faults in a document never throw. */
export class ReviewproofError extends Error {
  private constructor();
  /** The stable code of the cause, such as `shallow-clone`. */
  readonly code: string;
  /** The faults that were found before the check stopped, then the cause. */
  readonly diagnostics: Diagnostic[];
}

/**
 * A folder in a repository, and a cache of its diffs, which makes repeated calls faster. Calls may
 * overlap. Refs, configuration and files are read afresh by each.
 */
export class Repository extends Operations {
  /** Opens `folder`, from which paths count. The default is the process's own. */
  constructor(folder?: Folder);
  /** Drops the findings that are provably false, anchors the rest, and can ask a judge about them. */
  check(request: JudgedCheckRequest): Promise<Report<CheckResult>>;
  /** Runs the operation called `operation`, such as `derive-scope`, on the thread pool. */
  call(operation: string, request?: object): Promise<Report<unknown>>;
  /** Runs the operation called `operation`, such as `derive-scope`. */
  callSync(operation: string, request?: object): Report<unknown>;
}

/** How to run a command line. */
export interface RunOptions extends Options {
  /** Its standard input. The default is none. */
  input?: string | Uint8Array | undefined;
  /** `buffer` gives the exact bytes of the output, since a patch need not be UTF-8. */
  encoding?: "utf8" | "buffer" | undefined;
}

/** What a command line did. */
export interface RunResult<Output = string> {
  /** 0 for fine, 1 for faults, 2 for could-not-check. The six artifact commands give 0 or 1. */
  exitCode: number;
  /** Its standard output. */
  stdout: Output;
  /** Its standard error. */
  stderr: Output;
}

/** Runs a command line on the thread pool. `argv` leaves out the program's name. */
export function run(
  argv: readonly string[],
  options: RunOptions & { encoding: "buffer" },
): Promise<RunResult<Uint8Array>>;
export function run(
  argv: readonly string[],
  options?: RunOptions & { encoding?: "utf8" },
): Promise<RunResult>;

/** Runs a command line in this process. `argv` leaves out the program's name. */
export function runSync(
  argv: readonly string[],
  options: RunOptions & { encoding: "buffer" },
): RunResult<Uint8Array>;
export function runSync(
  argv: readonly string[],
  options?: RunOptions & { encoding?: "utf8" },
): RunResult;
