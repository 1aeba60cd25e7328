import type {
  CheckResult,
  JudgedCheckRequest,
  Publication,
  PublishRequest,
  Report,
  ReviewOutcome,
  ReviewRequest,
} from "../node/index.js";

export type * from "../node/generated/types.js";
export type {
  Fetch,
  Input,
  Judge,
  JudgedCheckRequest,
  Model,
  PublishRequest,
  ReadFile,
  Report,
  ReviewRequest,
} from "../node/index.js";
export { ReviewproofError, version } from "../node/index.js";
export * from "./generated/functions.mjs";

/** Drops a reviewer's findings that are provably false, and anchors the rest where GitHub takes them. */
export function check(request: JudgedCheckRequest): Promise<Report<CheckResult>>;

/**
 * Checks findings, and publishes the valid ones on a pull request. If it throws, call it again: what
 * was posted is not posted twice.
 */
export function publish(request: PublishRequest): Promise<Report<Publication>>;

/** Has a model review a diff, checks what it says, and can publish that. */
export function review(request: ReviewRequest): Promise<Report<ReviewOutcome>>;
