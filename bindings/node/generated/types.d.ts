// Written by `cargo xtask codegen`. Do not edit.

import type { Input } from "../index.js";

/** How a finding's anchor differs from what it cited. */
export type Adjustment =
  /** Its path was written in another way. */
  | "path"
  /** It was moved to the lines that it quotes. */
  | "moved"
  /** What it quotes is at several equally near places, and the first was taken. */
  | "tie"
  /** Its range was confined to one hunk. */
  | "confined"
  /**
   * Its suggestion is posted as plain code: the lines that it replaces are not proved, or it has a
   * `suggestion_fault`.
   */
  | "suggestion-disabled"
  /** Its suggestion is offered without what was copied along, such as a neighbouring line or a gutter. */
  | "suggestion-mended"
  /** It is not posted, because its review has an override that drops it. It still counts. */
  | "withheld";

/** A place for a comment that the forge will take. */
export interface Anchor {
  /** The file, as the repository has it. */
  path: string;
  /** The line, or the last line of a range. */
  line: number;
  /** The side that the lines count in. */
  side: Side;
  /** The first line of a range of two or more. */
  start_line?: number;
}

/** Where a finding is posted. */
export type AnchorKind =
  /** Inline, on the line that it is about. */
  | "natural"
  /** Inline, on a line that stands in for a file that should have changed. */
  | "missing-file"
  /** In the review's body. */
  | "out-of-diff";

/** What a valid approval summary says. */
export interface Approval {
  /** How the review ended. */
  terminal_state: TerminalState;
  /** Whether it lets the branch through. */
  gate_result: GateResult;
  /** What the findings count for. */
  counts: FindingCounts;
}

/** The outcome of a branch review, bound to its scope decision and its findings. */
export interface ApprovalSummary {
  /** The format. */
  schema: SummarySchema;
  /** Always `branch-review`. */
  surface: "branch-review";
  /** The reviewed commit. */
  review_head_sha: CommitId;
  /** The base of the branch. */
  base_ref: string;
  /** `<base_ref>...HEAD`. */
  full_range: string;
  /** The range that was reviewed. */
  selected_range: string;
  /** The scope decision's path. */
  scope_decision_file: string;
  /** The digest of its bytes. */
  scope_decision_sha256: Digest;
  /** The findings' path, which is named for the branch and the head. */
  findings_file: string;
  /** The digest of their bytes. */
  findings_sha256: Digest;
  /** How the review ended. */
  terminal_state: TerminalState;
  /** Distinct blocking findings that a critic has not refuted or downgraded. */
  blocker_count: number;
  /** Distinct nits and downgraded findings. */
  nit_count: number;
  /** Carried findings that a critic has not refuted. */
  carry_forward_count: number;
  /** Parts of the review that did not finish. It is there unless the findings are version 1. */
  incomplete_topical_count?: number;
  /** In version 2: the state of the findings' verification. */
  verification_state?: VerificationState;
}

/** Searches the working tree, as it is, for the hints of one risk. */
export interface AssessLocateRequest {
  /** The id of the risk or abuse case. */
  risk_id: string;
  /**
   * Further text to search for, literally and in any letter case.
   * @default []
   */
  terms?: string[] | undefined;
  /** The assessment. Without one, the active one of `.seezo/config.json`, or else the only one. */
  assessment_id?: string | null | undefined;
}

/** Checks one verdict or several, with their evidence, and checkpoints them in the validation file. */
export interface AssessRecordRequest {
  /** The verdict, as `reviewproof schema risk-verdict` describes it, or a list of them. */
  verdict: Input;
  /** The assessment. Without one, the active one of `.seezo/config.json`, or else the only one. */
  assessment_id?: string | null | undefined;
}

/** Begins a fresh run, which sets any earlier verdicts aside, or resumes the last one. */
export interface AssessStartRequest {
  /** The assessment. Without one, the active one of `.seezo/config.json`, or else the only one. */
  assessment_id?: string | null | undefined;
  /**
   * Keep the verdicts and the id of the last run.
   * @default false
   */
  resume?: boolean | undefined;
}

/** Picks an assessment, and lists its risks that have no verdict yet. */
export interface AssessStatusRequest {
  /** The assessment. Without one, the active one of `.seezo/config.json`, or else the only one. */
  assessment_id?: string | null | undefined;
  /** The server's reply to `get_assessment_details`, to add what the assessment's file lacks. */
  details?: Input | null | undefined;
  /** The server's reply to `list_requirements`, which goes with `details`. */
  requirements?: Input | null | undefined;
}

/** Counts the verdicts, rechecks their evidence, and says whether the work may be called done. */
export interface AssessSummaryRequest {
  /**
   * The id of an unclear risk that the user has accepted.
   * @default []
   */
  accept?: string[] | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
  /** The assessment. Without one, the active one of `.seezo/config.json`, or else the only one. */
  assessment_id?: string | null | undefined;
}

/** Checks that telemetry events have exactly their allowed fields and values. */
export interface AssessTelemetryRequest {
  /** One event, or a list of them. */
  events: Input;
}

/** A risk or an abuse case of an assessment. */
export interface AssessedRisk {
  /** The id that the server gave it. */
  id: string;
  /** Whether it is a risk or an abuse case. */
  kind: RiskKind;
  /** Its title. */
  title: string;
  /** Its severity, in the server's words. */
  severity: string | null;
  /** Its category, in the server's words. */
  category: string | null;
  /** Why it is a risk. */
  rationale: string | null;
  /** How the server would mitigate it. */
  recommended_mitigation: string | null;
  /** Where to look for the mitigation, each as a line of Markdown. */
  hints: string[];
}

/** One of several assessments that the user may mean. */
export interface AssessmentCandidate {
  /** Its id. */
  assessment_id: string;
  /** The feature that it assesses. */
  feature: string | null;
}

/** What the user can do when there is no assessment. */
export type AssessmentOption =
  /** Run start-assessment on the feature's spec. */
  | "start_assessment"
  /** Give the id of an assessment to fetch from the server. */
  | "give_assessment_id";

/**
 * An assessment and what is left to do, or what stands in the way. Only `loaded` is `ok`.
 *
 * `events` are for the host to send. They belong to a run, so only `assess-start` has any.
 */
export type AssessmentStatus =
  /** The assessment was read. */
  | {
    state: "loaded";
    /** Its id. */
    assessment_id: string;
    /** The ids of the risks and abuse cases that have no verdict yet. */
    pending: string[];
    /** The id of the run, once one has begun. */
    run_id: string | null;
    /** The feature that it assesses. */
    feature: string | null;
    /** Its page on the server. */
    assessment_url: string | null;
    /** The validation file, from the workspace's root. */
    file: string;
    /** The risks, then the abuse cases. */
    risks: AssessedRisk[];
    /** Telemetry. */
    events: TelemetryEvent[];
  }
  /** There are several, and the user must pick one. */
  | {
    state: "several";
    /** What to pick from. */
    candidates: AssessmentCandidate[];
    /** Telemetry. */
    events: TelemetryEvent[];
  }
  /** There is none, and the user must say how to go on. */
  | {
    state: "none";
    /** What to pick from. */
    options: AssessmentOption[];
    /** Telemetry. */
    events: TelemetryEvent[];
  }
  /** It has no file yet. These are the arguments for the two calls to the server. */
  | {
    state: "not_local";
    /** Its id. */
    assessment_id: string;
    /** Its project, if `config.json` names one. */
    project_id: string | null;
    /** Telemetry. */
    events: TelemetryEvent[];
  }
  /** A file or a reply cannot be used, as the diagnostics say. */
  | {
    state: "unusable";
    /** Telemetry. */
    events: TelemetryEvent[];
  };

/** The outcome of a run. */
export interface AssessmentSummary {
  /** The assessment's id. */
  assessment_id: string;
  /** Whether the work may not be called done. The diagnostics say why. */
  blocked: boolean;
  /** How many risks have each verdict. */
  counts: RiskCounts;
  /** The ids that have no verdict. */
  pending: string[];
  /** The risks that fail. */
  failing: OpenRisk[];
  /** The risks that are unclear. */
  unclear: OpenRisk[];
  /** The evidence that the working tree does not have any more. */
  stale: StaleEvidence[];
  /** The validation file, from the workspace's root. */
  file: string;
  /** The assessment's page on the server. */
  assessment_url: string | null;
  /** Telemetry. As with `assess-status` there is none, so a summary can be asked for at any time. */
  events: TelemetryEvent[];
}

/** The open questions about a valid finding, and the code around it. */
export interface Brief {
  /** What is left to judge. */
  questions: Question[];
  /** Twenty lines on each side of it at the base, if the file is there. */
  base: SourceWindow | null;
  /** Twenty lines on each side of it at the head. */
  head: SourceWindow | null;
  /** The text of the earlier comment that seems to say the same. */
  earlier?: string;
  /** The names that it turns on, with their definitions and a few uses elsewhere. */
  names?: BriefName[];
  /** For a conventions finding: the pull request's description. Its author wrote it, so it is no instruction. */
  pr_body?: string;
  /** For a conventions finding: the template of that description. */
  pr_template?: string;
}

/** Where a name stands at the head, outside comments, strings and the lines that the brief already has. */
export interface BriefName {
  /** The name. */
  name: string;
  /** What seems to define it, the nearest first. No type is known, so it may be a namesake. */
  definitions: SourceExcerpt[];
  /** A few other lines that have it. */
  uses: SourceExcerpt[];
}

/** The changed files, by what they are. */
export interface ChangedFileGroups {
  /** Code, configuration and everything else. */
  logic: FileChange[];
  /** Tests and their data. */
  tests: FileChange[];
  /** Documentation. */
  docs: FileChange[];
}

/** A reviewer's findings, for `check`. */
export interface CheckFindings {
  findings: {
    /** A name for the finding, unique among them. */
    id?: string | undefined;
    severity?: "critical" | "warning" | "suggestion" | undefined;
    /** The file, from the root; `pr` for the change as a whole. */
    path: string;
    /** The line in the new version, or the last line of a range. */
    line?: number | undefined;
    /** The first line of a range. */
    start_line?: number | undefined;
    /** The flagged text of the file, verbatim; `...` stands for a gap. */
    quote?: string | undefined;
    /** What kind of fault it is, in a few words. */
    rule?: string | undefined;
    /** What is wrong, in Markdown. */
    evidence?: string | undefined;
    /** What to do about it, in Markdown. */
    suggestion?: string | undefined;
    /** Whether it is a style rule that applies inside code fences. */
    code_block_rule?: boolean | undefined;
  }[];
}

/** What to answer next, or what came of it all. */
export type CheckNext =
  /** Answer each of these, and call again with the replies added. */
  | {
    requests: CheckQuestion[];
  }
  /** Nothing is left to ask. */
  | {
    outcome: CheckResult;
  };

/** Runs `check` in steps, asking first for the files that would settle a doubt and then for a judge's decisions. */
export interface CheckNextRequest {
  /** The check. */
  check: CheckRequest;
  /**
   * With `diff`: ask for files, in place of `contents`.
   * @default false
   */
  read_file?: boolean | undefined;
  /**
   * Ask a judge about the valid findings, if there are any.
   * @default false
   */
  judge?: boolean | undefined;
  /** A list of `{step, body, error?}`, one for each request so far. */
  replies?: Input | null | undefined;
}

/** What a check asks of its caller. */
export type CheckQuestion =
  /** The reply's `body` is a file's text at the head, or null if it is not there. */
  | {
    kind: "file";
    /** Names it. Its reply must have the same. */
    step: string;
    /** The file. */
    path: string;
  }
  /** The reply's `body` is what a judge says. If it says nothing, that is null, and `error` may say why. */
  | {
    kind: "judge";
    /** Names it. Its reply must have the same. */
    step: string;
    /** The valid decisions, each with its `brief`. */
    decisions: Decision[];
    /** The same for a model, with instructions. */
    prompt: string;
  };

/** The check that findings come from. `derive` writes it. */
export interface CheckRecord {
  /** The commit that was checked. */
  head_sha: CommitId;
  /** The merge base that it was checked against; null if there was only a diff. */
  base_sha: CommitId | null;
  /** Why the review approves nothing, if it does not. */
  gaps: ReviewGap[];
  /** The tools that ran. Each closes the earlier blockers that it no longer reports. */
  tools: string[];
  /**
   * What they reported as critical and the check dropped, which they have so not cleared. Each is the
   * SHA-256 of the tool, the path and the text, with a NUL between them.
   */
  dropped: Digest[];
  /** Every critical finding that the check or its judge dropped, for whoever doubts the review. */
  dropped_findings?: DroppedFinding[] | undefined;
}

/**
 * Drops a reviewer's findings that are provably false, and anchors the rest where a forge takes them.
 *
 * With `diff`, `head` is the full id of the commit to pin a review to.
 */
export interface CheckRequest {
  /** A reviewer's findings, as it wrote them: JSON, YAML, XML or text. */
  findings: Input;
  /** The revision that the change will merge into. The change is from their merge base. */
  base?: string | null | undefined;
  /** The commit under review; by default `HEAD`. */
  head?: string | null | undefined;
  /**
   * End the change at the index. `base` is then `HEAD` by default.
   * @default false
   */
  staged?: boolean | undefined;
  /**
   * End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
   * @default false
   */
  worktree?: boolean | undefined;
  /** In place of `base` and a repository: a unified diff, or a forge's list of the files. */
  diff?: Input | null | undefined;
  /** Other reviewers' findings, to be checked with the first. */
  more_findings?: Input[] | undefined;
  /** `codex`, `gemini`, `lines` or `diff`: the format of all the findings. Such a text with no finding is then clean. */
  from?: InputFormat | null | undefined;
  /** With `diff`: a JSON object from each path in `wanted` to its text at the head. */
  contents?: Input | null | undefined;
  /**
   * The JSON of `prepare`, if that gave the reviewer the change. What it left out is named in the review,
   * and what it could not show stops a pass.
   */
  prepared?: Input | null | undefined;
  /** For GitLab: the merge request, or its `diff_refs`. The change is then between those commits. */
  diff_refs?: Input | null | undefined;
  /**
   * The same tool's output at the merge base. What it reported there is pre-existing, and all else is new,
   * even in a file that the change does not touch.
   */
  baseline?: Input[] | undefined;
  /** `code`, `style` or `conventions`. By default the input's `streamLabel` says, or an id's `SG-` or `CV-`. */
  stream?: Stream | null | undefined;
  /** Whether a line number alone locates a finding. By default it does for a linter or a compiler. */
  trust_lines?: boolean | null | undefined;
  /**
   * Keep findings about code that the change does not touch.
   * @default false
   */
  keep_pre_existing?: boolean | undefined;
  /**
   * Drop a tool's findings on lines that the change does not add, even if a hunk shows them.
   * @default false
   */
  added_lines_only?: boolean | undefined;
  /** The rules that conventions findings may cite: Markdown, with a heading for each under `## Rules`. */
  rules?: Input | null | undefined;
  /**
   * Phrases for what CI catches, such as `type error`. A code finding whose rule has one is invalid.
   * @default []
   */
  ci_catches?: string[] | undefined;
  /**
   * Phrases for the style rules that are about code blocks, and so apply inside fences.
   * @default []
   */
  code_block_rules?: string[] | undefined;
  /**
   * The pull request's comments and reviews, as the forge lists them. Repeats are not posted again, and
   * findings that are still open count for `fail_on`.
   */
  posted?: Input[] | undefined;
  /** The login whose markers in `posted` count. By default it is the one bot, or else the one member, that has any. */
  posted_by?: string | null | undefined;
  /**
   * The logins that may write to the repository, and so dismiss a finding in `posted`.
   * @default []
   */
  maintainers?: string[] | undefined;
  /**
   * The most inline comments that are open at once. The least severe findings are listed instead. It is 30
   * for publishing, and otherwise there is no limit.
   */
  max_comments?: number | null | undefined;
  /**
   * Give each valid finding a brief for a judge, with the code around it, in the JSON report.
   * @default false
   */
  briefs?: boolean | undefined;
  /** The pull request's description, for the brief of a conventions finding. */
  pr_body?: Input | null | undefined;
  /** Its template, likewise. By default it is the base's. */
  pr_template?: Input | null | undefined;
  /**
   * Fail if a valid or an open earlier finding is at least this severe: `suggestion`, `warning` or
   * `critical`. A review that is not of this change fails too.
   */
  fail_on?: Level | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
  /**
   * Do not read the base's `reviewproof.toml`.
   * @default false
   */
  ignore_settings?: boolean | undefined;
  /** Also render the valid findings for posting, in the result's field of that name. */
  output?: OutputFormat | null | undefined;
  /**
   * The event of a rendered review. `APPROVE` needs a pass, and `REQUEST_CHANGES` an open finding. By default
   * it is `COMMENT`, unless the reviewer requests changes.
   */
  review_event?: ReviewEvent | null | undefined;
}

/** One decision for each finding. */
export interface CheckResult {
  /** The decisions, in the order of the findings. */
  decisions: Decision[];
  /** How many findings there were, and how many were dropped. */
  summary: string;
  /**
   * Whether any valid finding has not been posted before, or a review has to say that an earlier one is
   * closed or back.
   */
  anything_to_post: boolean;
  /** What became of each comment in `posted`. */
  earlier: EarlierComment[];
  /** The findings of those comments, each open or closed. */
  earlier_findings?: EarlierFinding[];
  /** With only a diff: the files whose `contents` would settle a doubt. */
  wanted: string[];
  /** The merge base, unless there is only a diff. */
  base_sha?: CommitId;
  /** The commit that was checked, if it is known. */
  head_sha?: CommitId;
  /** Why the review approves nothing, whatever it found. Any of these fails `fail_on`. */
  gaps?: ReviewGap[];
  /** With `prepared`: the changed files that the reviewer was not shown. */
  omitted?: OmittedFile[];
  /** The tools that ran, where their reports name them. */
  tools?: string[];
  /** The blockers of earlier reviews that it says are closed, for `derive summary`. */
  resolved?: ResolvedFinding[];
  /** What became of a judge's reply. */
  judge?: JudgeOutcome;
  /** The review to post, if that output was asked for. */
  github_review?: ReviewPayload;
  /** The input for reviewdog, if that output was asked for. */
  rdjson?: Record<string, unknown>;
  /** GitLab's discussions, if that output was asked for. Each is the body of one request. */
  gitlab?: Record<string, unknown>[];
  /** Gitea's review, if that output was asked for. */
  gitea?: Record<string, unknown>;
  /** GitHub's workflow commands, if that output was asked for. */
  annotations?: string;
  /** A SARIF log, if that output was asked for. */
  sarif?: Record<string, unknown>;
  /** GitLab's Code Quality report, if that output was asked for. */
  codequality?: Record<string, unknown>[];
  /** A page with every valid finding, if that output was asked for. */
  markdown?: string;
}

/** Events that may be sent. */
export interface CheckedEvents {
  /** How many there are. */
  count: number;
}

/**
 * A claim that a file exists, that it has certain lines, or that it holds a quotation.
 *
 * Documents give it as this object, or as the text `path`, `path:12`, `path:12-20` or `path:L12-L20`.
 */
export interface Citation {
  /** The file, from the root. */
  path: string;
  /** The lines. */
  lines?: Lines;
  /** Text of the file, verbatim; `...` stands for a gap. */
  quote?: string;
}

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

/** A forge's id for a comment. */
export type CommentId =
  /** As REST APIs give it. */
  | number
  /** As GraphQL gives it. */
  | string;

/** How to find an earlier comment. */
export interface CommentLink {
  /** Its id, if it was given with one. */
  id: CommentId | null;
  /** Its page. */
  url?: string;
}

/** A full commit id. */
export type CommitId = string;

/** The two commits that a diff compares. */
export interface CommitRange {
  /** The old side. */
  base: CommitId;
  /** The new side. */
  head: CommitId;
}

/**
 * Checks a pull request's scope and anchors, and that an approved payload is the review that the
 * findings give.
 */
export interface CompareApprovedPayloadRequest {
  /** The scope decision, and what it is held to. */
  scope: ValidateScopeDecisionRequest;
  /** The findings. */
  findings: Input;
  /** The review's text. */
  review_body: Input;
  /** What the review does. */
  review_event: ReviewEvent;
  /** The payload that was approved. */
  review_payload: Input;
  /** The one version that the findings may have. The default is any. */
  findings_schema?: FindingsSchema | null | undefined;
  /**
   * What to do about a review that GitHub would refuse.
   * @default "report"
   */
  warnings?: Warnings | undefined;
}

/** Lists what an issue and its spec ask of a change, with hints on where to look. */
export interface ConformPlanRequest {
  /** The issue: Markdown, plain text, or the JSON of `gh issue view`. */
  issue: Input;
  /** The revision that the change will merge into. The change is from their merge base. */
  base?: string | null | undefined;
  /** The commit under review; by default `HEAD`. */
  head?: string | null | undefined;
  /**
   * End the change at the index. `base` is then `HEAD` by default.
   * @default false
   */
  staged?: boolean | undefined;
  /**
   * End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
   * @default false
   */
  worktree?: boolean | undefined;
  /** In place of `base` and a repository: a unified diff, or a forge's list of the files. */
  diff?: Input | null | undefined;
  /** The feature's folder at the head, of STV, Spec Kit, Kiro or OpenSpec. By default it is found from the change. */
  docs?: string | null | undefined;
  /** The spec, in place of the `spec.md` at the head. */
  spec?: Input | null | undefined;
  /** The trace, in place of the `trace.md` at the head. */
  trace?: Input | null | undefined;
  /** Paths that are test files, besides those that the common conventions name. */
  test_path_pattern?: Pattern | null | undefined;
  /**
   * Judge only the tasks that the change ticks, and the requirements that they name.
   * @default false
   */
  ticked?: boolean | undefined;
}

/** Checks a judgement of every item against the change, and gives the verdict and its report. */
export interface ConformVerdictRequest {
  /** The issue: Markdown, plain text, or the JSON of `gh issue view`. */
  issue: Input;
  /** The judgement of each item of the plan, what is dismissed, and any gaps. */
  judgement: Input;
  /** The revision that the change will merge into. The change is from their merge base. */
  base?: string | null | undefined;
  /** The commit under review; by default `HEAD`. */
  head?: string | null | undefined;
  /**
   * End the change at the index. `base` is then `HEAD` by default.
   * @default false
   */
  staged?: boolean | undefined;
  /**
   * End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
   * @default false
   */
  worktree?: boolean | undefined;
  /** In place of `base` and a repository: a unified diff, or a forge's list of the files. */
  diff?: Input | null | undefined;
  /** The feature's folder at the head, of STV, Spec Kit, Kiro or OpenSpec. By default it is found from the change. */
  docs?: string | null | undefined;
  /** The spec, in place of the `spec.md` at the head. */
  spec?: Input | null | undefined;
  /** The trace, in place of the `trace.md` at the head. */
  trace?: Input | null | undefined;
  /** Paths that are test files, besides those that the common conventions name. */
  test_path_pattern?: Pattern | null | undefined;
  /**
   * Judge only the tasks that the change ticks, and the requirements that they name.
   * @default false
   */
  ticked?: boolean | undefined;
  /** What the report calls the change, such as its URL; by default its commits. */
  pr?: string | null | undefined;
  /** The plan's `change_id`. The judgement is then refused if the change has moved on. */
  change_id?: string | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
}

/** Where to look first. A hint asks for judgement, and never fails a change. */
export interface ConformanceHints {
  /** Files that the documents expect to change, and that did not. */
  unchanged_mapped_files: NamedFile[];
  /** Other files that the spec or the trace cites, often as background, and that did not change. */
  unchanged_cited_files: NamedFile[];
  /** Changed files that neither the issue, the spec nor the trace names. */
  unnamed_changed_files: string[];
  /** The tests that the trace plans, and whether the added code has them. */
  planned_tests: PlannedTest[];
  /** The ids of the scenarios that have no planned test, where others have. */
  scenarios_without_tests: string[];
  /** The endpoints, and the members in transformations, and where the code has them. */
  names: SoughtName[];
  /** The ids of the decisions whose tier is `medium` or above. */
  costly_decisions: string[];
  /** The ids of the items that hold `[NEEDS CLARIFICATION: …]`. */
  needs_clarification: string[];
}

/** One thing to judge. */
export interface ConformanceItem {
  /** Its kind and a hash of its text. Moving it, ticking it or editing other items keeps the id. */
  id: string;
  /** What sort of thing it is. */
  kind: ConformanceItemKind;
  /** What it says, on one line. */
  text: string;
  /** Where it is stated. */
  place: ItemPlace;
  /** The dimensions that it counts in. */
  dimensions: Dimension[];
  /** Whether the change fails without it. Criteria are core, unless the judgement says otherwise. */
  core: boolean;
  /** Whether a judgement may set it aside. A stated acceptance criterion or scenario must be judged. */
  dismissible: boolean;
  /** Whether the change deletes or rewrites it in its document. Its place is then at the base. */
  withdrawn: boolean;
  /** The id of the scenario that a flow or transformation belongs to. */
  scenario?: string;
  /** The first word of a decision's cost of reversal, such as `small`. */
  tier?: string;
}

/** What sort of thing an item is. */
export type ConformanceItemKind =
  /** An acceptance criterion, requirement or constraint. */
  | "criterion"
  /** A piece of work, such as a checkbox. */
  | "task"
  /** A scenario, which must have a test. */
  | "scenario"
  /** A design decision. */
  | "decision"
  /** The layers that a scenario passes through. */
  | "flow"
  /** A chain such as `Request.code → Card.code`. */
  | "transformation"
  /** A trade-off that the design accepts. */
  | "trade-off";

/** A judgement of every item of a conformance plan, and any gaps. */
export interface ConformanceJudgement {
  /** The judgement of each item of the plan, and of unread entries that ask for something. */
  items?: ({
    status: "met" | "partial" | "unmet";
    /** The evidence, at the head. A met item needs some. */
    citations?: (
      /** `path`, `path:12` or `path:12-20`. */
      | string
      | {
        /** The file, from the root. */
        path: string;
        /** `12` or `12-20`. */
        lines?: string | undefined;
        /** Text of the file, verbatim; `...` stands for a gap. */
        quote?: string | undefined;
      })[] | undefined;
    /** Deleted files, or deleted lines by their numbers at the base. */
    removed?: (
      /** `path`, `path:12` or `path:12-20`. */
      | string
      | {
        /** The file, from the root. */
        path: string;
        /** `12` or `12-20`. */
        lines?: string | undefined;
        /** Text of the file, verbatim; `...` stands for a gap. */
        quote?: string | undefined;
      })[] | undefined;
    /** Why, or what is missing. */
    note?: string | undefined;
    /** Whether the change fails without it. By default only criteria are core. */
    core?: boolean | undefined;
    /** Whether a criterion held before the change. */
    already_satisfied?: boolean | undefined;
    /** Whether it asks for documentation. Only then are prose and comments evidence. */
    documentation?: boolean | undefined;
    /** Whether it falls short because of what looks like a bug. */
    suspected_bug?: boolean | undefined;
    /** Its id in the plan. */
    id?: string | undefined;
    /** Several, in place of `id`. */
    ids?: string[] | undefined;
  })[] | undefined;
  /** Unread entries that ask for nothing, and items that were read wrongly. */
  dismissed?: {
    /** Why it asks for no work. */
    reason: string;
    /** Its id in the plan. */
    id?: string | undefined;
    /** Several, in place of `id`. */
    ids?: string[] | undefined;
  }[] | undefined;
  /** What the documents ask beyond the plan's items. */
  requirements?: ({
    status: "met" | "partial" | "unmet";
    /** The evidence, at the head. A met item needs some. */
    citations?: (
      /** `path`, `path:12` or `path:12-20`. */
      | string
      | {
        /** The file, from the root. */
        path: string;
        /** `12` or `12-20`. */
        lines?: string | undefined;
        /** Text of the file, verbatim; `...` stands for a gap. */
        quote?: string | undefined;
      })[] | undefined;
    /** Deleted files, or deleted lines by their numbers at the base. */
    removed?: (
      /** `path`, `path:12` or `path:12-20`. */
      | string
      | {
        /** The file, from the root. */
        path: string;
        /** `12` or `12-20`. */
        lines?: string | undefined;
        /** Text of the file, verbatim; `...` stands for a gap. */
        quote?: string | undefined;
      })[] | undefined;
    /** Why, or what is missing. */
    note?: string | undefined;
    /** Whether the change fails without it. By default only criteria are core. */
    core?: boolean | undefined;
    /** Whether a criterion held before the change. */
    already_satisfied?: boolean | undefined;
    /** Whether it asks for documentation. Only then are prose and comments evidence. */
    documentation?: boolean | undefined;
    /** Whether it falls short because of what looks like a bug. */
    suspected_bug?: boolean | undefined;
    /** The requirement. */
    text: string;
  })[] | undefined;
  /** Departures from the issue's intent. */
  gaps?: ({
    type: "assumption_injection" | "scope_creep" | "direction_drift" | "missing_core" | "over_engineering";
    /** What the issue asks. */
    expected: string;
    /** What the change does. */
    actual: string;
    /** What must be done about it. */
    correction: string;
    /** Where it shows, at the head. */
    citations?: (
      /** `path`, `path:12` or `path:12-20`. */
      | string
      | {
        /** The file, from the root. */
        path: string;
        /** `12` or `12-20`. */
        lines?: string | undefined;
        /** Text of the file, verbatim; `...` stands for a gap. */
        quote?: string | undefined;
      })[] | undefined;
  })[] | undefined;
}

/** What must be judged for a verdict, and where to look. */
export interface ConformancePlan {
  /** The issue's title, AS-IS and TO-BE. */
  issue: IssueStatement;
  /** The commits of the change, unless there is only a diff. */
  range: CommitRange | null;
  /** What stands for the change as it is now, unless there is only a diff. The verdict takes it. */
  change_id: Digest | null;
  /** The file that was read as the spec; the first, if there are several. */
  spec: string | null;
  /** The file that was read as the trace. */
  trace: string | null;
  /** Every file of the feature. None of them is evidence. */
  documents: string[];
  /** The dimensions that apply. */
  dimensions: Dimension[];
  /** Every item that a judgement must cover. */
  items: ConformanceItem[];
  /**
   * All the other text of the documents. Judge each entry that asks for something, and dismiss
   * the rest.
   */
  unread: UnreadEntry[];
  /**
   * Whether there is no item at all, so that the judgement must judge an unread entry or supply
   * `requirements`.
   */
  needs_requirements: boolean;
  /** With `ticked`: how many items and unread entries that leaves out. */
  left_out?: number;
  /** The departures from the trace that it records as accepted. */
  deviations: string[];
  /** The changed files. */
  files: ChangedFileGroups;
  /** Where to look first. */
  hints: ConformanceHints;
}

/** The verdict on a change, and what it follows from. */
export interface ConformanceResult {
  /** The verdict. */
  verdict: ConformanceVerdict;
  /** The intent alignment. */
  alignment: IntentAlignment;
  /** All three dimensions. The counts of completeness are the N/M of requirements covered. */
  dimensions: DimensionScore[];
  /** Every item that was judged: the plan's in its order, then unread text and `requirements`. */
  items: JudgedItem[];
  /** What the judgement sets aside, and why. */
  dismissed: DismissedEntry[];
  /** The gaps. */
  gaps: Gap[];
  /** The changed files that no item cites, but for the feature's own documents. */
  uncovered_files: string[];
  /** With `ticked`: how many items and unread entries were not to be judged. */
  left_out?: number;
  /** The report. */
  markdown: string;
}

/** The verdict on a change. The first that holds is given. */
export type ConformanceVerdict =
  /** There is a gap. */
  | "GAP_DETECTED"
  /** A core item is unmet. */
  | "FAIL"
  /** Some item is not fully met. */
  | "PARTIAL"
  /** Every item is met. */
  | "PASS";

/** A second reviewer's verdict on a blocking finding. */
export type Critic =
  /** It stands. */
  | "VALID"
  /** It is wrong, and counts for nothing. */
  | "INVALID"
  /** It counts as a nit. */
  | "DOWNGRADE";

/** What was decided about one finding. */
export interface Decision {
  /** The finding's id; `F1`, `F2`… by position if it has none, and `F2+` if `F2` is taken. */
  id: string;
  /** Whether it is kept. */
  verdict: FindingVerdict;
  /** Why, in a sentence. */
  reason: string;
  /** Why, as a stable code. */
  code: Code;
  /** Stays the same when the finding's lines shift or its file is renamed. */
  fingerprint: string;
  /** Where it can be posted inline. */
  anchor: Anchor | null;
  /** The file that its path means, if there is exactly one. */
  path: string | null;
  /** How the anchor differs from what it cited. */
  adjustments: Adjustment[];
  /** What is wrong with the code of its suggestion. */
  suggestion_fault?: SuggestionFault;
  /** Whether it has been posted before, or stands earlier in this input. It is not posted again. */
  repeat: boolean;
  /** An earlier comment that seems to say the same. It is then listed in the body, and is no comment. */
  similar_to?: CommentLink;
  /** Who dismissed it, or an earlier finding that it is like. It is then a `repeat`, and blocks nothing. */
  dismissed_by?: string;
  /** The id of the finding on the same code whose comment it shares. */
  merged_into?: string;
  /** The finding itself. */
  finding: Finding;
  /** If it is valid: its title and its words, as Markdown that is safe to post at its anchor. */
  comment?: string;
  /** What a judge needs to settle the rest, if briefs were asked for. */
  brief?: Brief;
}

/** Writes provider evidence for the checked-out commit from what GitHub returned. */
export interface DeriveEvidenceRequest {
  /** The pull request: `gh pr view --json number,url,baseRefOid,headRefOid,changedFiles`, or the REST object. */
  pull_request: Input;
  /** Its files: `gh api --paginate repos/OWNER/NAME/pulls/N/files`, with `--slurp` or without. */
  files: Input;
  /** Its diff: `gh pr diff`. */
  diff: Input;
  /** Its repository as `owner/name`, if the pull request has no `url`. */
  repository?: string | null | undefined;
  /**
   * Save it under its canonical name in `.ephemeral/`.
   * @default false
   */
  write?: boolean | undefined;
}

/** Writes the review to post from findings, a body and an event, unless GitHub would refuse it. */
export interface DerivePayloadRequest {
  /** `APPROVE`, `REQUEST_CHANGES` or `COMMENT`. */
  review_event: ReviewEvent;
  /** The review's text. The default is `.ephemeral/<branch>-<head>-review-body.md`. */
  review_body?: Input | null | undefined;
  /** The findings, or the JSON report of `check`. The default is those in `.ephemeral/`. */
  findings?: Input | null | undefined;
  /** The scope decision whose range the comments must lie in. The default is the one in `.ephemeral/`. */
  scope_decision?: Input | null | undefined;
  /** In place of a scope decision: the range from the merge base with this revision. */
  base?: string | null | undefined;
  /** The commit under review. The default is `HEAD`. */
  head?: string | null | undefined;
  /** What to do about a review that GitHub would refuse: `deny`, which is the default, `report` or `ignore`. */
  warnings?: Warnings | null | undefined;
  /**
   * Save it, with the findings and the body, under its canonical name in `.ephemeral/`.
   * @default false
   */
  write?: boolean | undefined;
}

/** Writes a pull request's prior threads from GitHub's GraphQL reply. */
export interface DerivePriorThreadsRequest {
  /** The reply to the `reviewThreads` query, in one page or many. */
  threads: Input;
  /** A list of `{thread_id, classification?, summary?, drop_reason?}`, in place of the mechanical classes. */
  overrides?: Input | null | undefined;
  /** The pull request's number, if the reply does not give it. */
  pr_number?: number | null | undefined;
  /** The commit under review. The default is `HEAD`. */
  head?: string | null | undefined;
  /**
   * Save it under its canonical name in `.ephemeral/`.
   * @default false
   */
  write?: boolean | undefined;
}

/** Writes risk signals for the checked-out commit. Each signal is `none`, `present` or `unknown`. */
export interface DeriveRiskSignalsRequest {
  /** The revision that the branch will merge into; or the whole range, `BASE..HEAD` or `BASE...HEAD`. */
  base: string;
  /** Whether behaviour that users see changes. */
  user_facing_behavior?: Signal | null | undefined;
  /** Whether examples in the documentation do. */
  documentation_examples?: Signal | null | undefined;
  /** Whether error messages or warnings do. */
  diagnostics?: Signal | null | undefined;
  /** Whether a promise to others does. */
  contract?: Signal | null | undefined;
  /** Whether generated output does. */
  generated_output?: Signal | null | undefined;
  /** Whether a governed path does. */
  governance_path?: Signal | null | undefined;
  /** The default is true, unless `documentation_examples` is `none`. */
  canonical_docs_may_be_affected?: boolean | null | undefined;
  /** The default is true, unless `diagnostics` is `none`. */
  end_user_diagnostics_may_be_affected?: boolean | null | undefined;
  /** The file that the signals come from, counted from the root. */
  source_path?: string | null | undefined;
  /** What that file says, in short. */
  source_summary?: string | null | undefined;
  /** Free text. */
  notes?: string | null | undefined;
  /** The value of the artifact's `contract_example_discipline`. */
  contract_example_discipline?: Input | null | undefined;
  /**
   * Save it under its canonical name in `.ephemeral/`.
   * @default false
   */
  write?: boolean | undefined;
}

/** Chooses a narrow or a full review, and writes the scope decision with its grounds. */
export interface DeriveScopeRequest {
  /** `branch-review` or `pr-review`. */
  surface: Surface;
  /** States that you have judged the change for reasons to escalate. Nothing is derived without it. */
  checked: boolean;
  /** The revision that the change will merge into. A pull request has it from its evidence. */
  base?: string | null | undefined;
  /** For a pull request: its provider evidence. The default is the one in `.ephemeral/`. */
  provider_scope_evidence?: Input | null | undefined;
  /** The commit under review. The default is `HEAD`. */
  head?: string | null | undefined;
  /** For a follow-up: the commit that was last reviewed. A full id need not exist any more. */
  last_reviewed?: string | null | undefined;
  /** For a follow-up: the path in `.ephemeral/` of the earlier findings or of the prior threads. */
  prior_context?: string | null | undefined;
  /**
   * Your reasons for a full review, such as `public-api` or `ambiguous-classification`.
   * @default []
   */
  reasons?: EscalationReason[] | undefined;
  /** Your notes on the judgement. */
  notes?: string | null | undefined;
  /** A follow-up that changes a matching path is full. The default is branch review's own. */
  governed_path_pattern?: Pattern | null | undefined;
  /** So is one that changes a path that matches this. */
  configured_path_pattern?: Pattern | null | undefined;
  /** So is one that changes more files than this. The default is 5. */
  max_narrow_changed_files?: number | null | undefined;
  /** Whether `ambiguous-classification` is allowed. The default is true. */
  allow_ambiguous_full_escalation?: boolean | null | undefined;
  /**
   * Save it, with its evidence, under its canonical name in `.ephemeral/`.
   * @default false
   */
  write?: boolean | undefined;
}

/** Writes a branch's approval summary, with its counts, digests and terminal state. */
export interface DeriveSummaryRequest {
  /** The findings, or the JSON report of `check`. The default is those in `.ephemeral/`. */
  findings?: Input | null | undefined;
  /** The scope decision. The default is the one in `.ephemeral/`. */
  scope_decision?: Input | null | undefined;
  /** The commit under review. The default is `HEAD`. */
  head?: string | null | undefined;
  /** The configured pattern that the scope was decided under. */
  configured_path_pattern?: Pattern | null | undefined;
  /**
   * Record that the review itself cannot be trusted, which blocks the gate.
   * @default false
   */
  invalid?: boolean | undefined;
  /**
   * Save it, with what it links, in `.ephemeral/`. It adds to any earlier review of the commit.
   * @default false
   */
  write?: boolean | undefined;
}

/** A valid artifact. The same input gives the same bytes. */
export interface DerivedApprovalSummary {
  /** Its canonical name, from the repository's root. */
  path: string;
  /** Its bytes: JSON with a two-space indent and a final newline. */
  text: string;
  /** The same as a value. */
  artifact: ApprovalSummary;
}

/** A valid artifact. The same input gives the same bytes. */
export interface DerivedPriorThreads {
  /** Its canonical name, from the repository's root. */
  path: string;
  /** Its bytes: JSON with a two-space indent and a final newline. */
  text: string;
  /** The same as a value. */
  artifact: PriorThreads;
}

/** A valid artifact. The same input gives the same bytes. */
export interface DerivedProviderEvidence {
  /** Its canonical name, from the repository's root. */
  path: string;
  /** Its bytes: JSON with a two-space indent and a final newline. */
  text: string;
  /** The same as a value. */
  artifact: ProviderEvidence;
}

/** A valid artifact. The same input gives the same bytes. */
export interface DerivedReviewPayload {
  /** Its canonical name, from the repository's root. */
  path: string;
  /** Its bytes: JSON with a two-space indent and a final newline. */
  text: string;
  /** The same as a value. */
  artifact: ReviewPayload;
}

/** A valid artifact. The same input gives the same bytes. */
export interface DerivedRiskSignals {
  /** Its canonical name, from the repository's root. */
  path: string;
  /** Its bytes: JSON with a two-space indent and a final newline. */
  text: string;
  /** The same as a value. */
  artifact: RiskSignals;
}

/** A valid artifact. The same input gives the same bytes. */
export interface DerivedScopeDecision {
  /** Its canonical name, from the repository's root. */
  path: string;
  /** Its bytes: JSON with a two-space indent and a final newline. */
  text: string;
  /** The same as a value. */
  artifact: ScopeDecision;
}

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
  | "github"
  /** The hunks that GitLab shows: with the indent heuristic, and renames from 30% similarity. */
  | "gitlab";

/** Diffs two commits, byte for byte as Git does. */
export interface DiffRequest {
  /** `A..B`, or `A...B` to start from their merge base. With `staged` or `worktree`: `A` or `A...`. */
  range: string;
  /**
   * End the change at the index.
   * @default false
   */
  staged?: boolean | undefined;
  /**
   * End the change at the files on disk, untracked ones too.
   * @default false
   */
  worktree?: boolean | undefined;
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
  /**
   * The new side; with `staged` or `worktree`, the commit that the work is on. Before the first
   * commit, both sides are all zeros.
   */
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

/** What each digest of the evidence was taken of. */
export interface DigestProvenance {
  /** The format. */
  schema: ProvenanceSchema;
  /** The provider's whole diff. GitHub's own is allowed only when no patch is available. */
  provider_diff: DigestSource;
  /** The local whole diff: always canonical. */
  local_diff: "canonical-git-diff/v1";
  /** The provider's patches: always canonical. */
  provider_patches: "canonical-git-diff/v1";
  /** The local patches: always canonical. */
  local_patches: "canonical-git-diff/v1";
}

/** What a digest was taken of. */
export type DigestSource =
  /** The canonical diff, which `reviewproof diff` prints. */
  | "canonical-git-diff/v1"
  /** The diff as GitHub serves it. */
  | "github-provider-diff/v1";

/** One way in which a change can conform. */
export type Dimension =
  /** Every requirement has code. It always applies. */
  | "completeness"
  /** The code does what the spec means, and its scenarios have tests. It needs a spec. */
  | "correctness"
  /** The code follows the design. It needs a spec, and a trace or a `design.md`. */
  | "coherence";

/** The mark of a dimension. */
export type DimensionMark =
  /** ✅: all its items are met. */
  | "met"
  /** ⚠️: neither of the others. */
  | "partial"
  /** ❌: a core item is unmet, or all are. */
  | "unmet"
  /** N/A: it applies, but the documents list no item for it. */
  | "nothing_to_check"
  /** N/A: the documents that it needs do not exist. */
  | "not_applicable";

/** How a change does in one dimension. */
export interface DimensionScore {
  /** The dimension. */
  dimension: Dimension;
  /** Its mark. */
  mark: DimensionMark;
  /** How many of its items are fully met. */
  met: number;
  /** How many items it has. */
  total: number;
}

/** Where the obligations of contract examples come from. */
export type DisciplineSource =
  /** The task in the plan. */
  | "extracted-plan-task-execution-context";

/** An item or an unread entry that the caller sets aside. */
export interface DismissedEntry {
  /** Its id in the plan. */
  id: string;
  /** What it says. */
  text: string;
  /** Where it is stated. */
  place: ItemPlace;
  /** Whether the change deletes or rewrites it in its document. */
  withdrawn: boolean;
  /** Why it asks for no work, in the caller's words. */
  reason: string;
}

/** A finding that would have blocked, and the ground on which it does not. */
export interface DroppedFinding {
  /** Its file, or the path that it gave. */
  path: string;
  /** What it quoted. */
  quote?: string | null | undefined;
  /** What it said. */
  text: string;
  /** The ground, as a code that `reviewproof explain` describes. */
  code: string;
  /** The ground, in a sentence. */
  reason: string;
}

/** A thread that is left out. */
export interface DroppedThread {
  /** The provider's id for it. */
  thread_id: string;
  /** What it is: anything but `actionable`. */
  classification: ThreadClass;
  /** Why it is left out. */
  reason: string;
}

/** One comment of `posted`. */
export interface EarlierComment {
  /** Its id, if it was given with one. */
  id: CommentId | null;
  /** Its page. */
  url?: string;
  /** What became of it. */
  state: EarlierState;
}

/** A finding that was posted before. */
export interface EarlierFinding {
  /** What closes it, under `resolved` or after `reviewproof dismiss`. It never changes. */
  id: string;
  /** Whether it is open, after this review. */
  status: EarlierStatus;
  /** The highest severity that it has had. */
  level: Level;
  /** Its file, or nothing if it is about the whole change. */
  path: string;
  /** Its last line, where its code is now or else where it was. */
  line?: number;
  /** The start of what it says. */
  text: string;
  /** Its own comment, unless it is only in a summary. */
  comment?: CommentLink;
  /** Why it is resolved. */
  reason?: string;
  /** Who dismissed it. */
  dismissed_by?: string;
}

/** What became of an earlier comment. The first that holds for any finding in it is taken. */
export type EarlierState =
  /** Its finding was reported again. */
  | "standing"
  /** Nobody reports it now, but its code is still there. */
  | "not-reported"
  /** Nothing shows what became of it. */
  | "unknown"
  /** The code that it flagged is gone. */
  | "code-changed";

/** Whether an earlier finding is open, or how it was closed. */
export type EarlierStatus =
  /** Nothing has closed it. It counts for `fail_on`. */
  | "open"
  /** The code that it flagged is gone. */
  | "code-gone"
  /** A review has it under `resolved`. */
  | "resolved"
  /** Its tool ran again, and does not report it. */
  | "cleared"
  /** Someone who may write to the repository dismissed it. */
  | "dismissed";

/**
 * A reason to review the full range. The first five follow from Git and the policy; the others
 * are the reviewer's judgement.
 */
export type EscalationReason =
  /** This is the first review. */
  | "not-followup"
  /** The last-reviewed commit is not in the head's history. */
  | "last-reviewed-unusable"
  /** More files changed since the last review than the policy allows. */
  | "file-count"
  /** A governed path changed since the last review. */
  | "governance-path"
  /** A configured path changed since the last review. */
  | "configured-path"
  /** A public API changed. */
  | "public-api"
  /** The rules that route reviews changed. */
  | "reviewer-routing-policy"
  /** An output schema changed. */
  | "output-schema"
  /** Installing or syncing changed. */
  | "install-sync"
  /** What renders generated output changed. */
  | "generated-output-renderer"
  /** What generated output promises changed. */
  | "generated-output-contract"
  /** The architecture changed. */
  | "architecture-surface"
  /** Logic was restructured. */
  | "logic-restructure"
  /** A check on paths changed. */
  | "path-validation-guard"
  /** A check on running other programs changed. */
  | "external-invocation-guard"
  /** A contract that the source owns changed. */
  | "source-owned-contract"
  /** A safety boundary changed. */
  | "safety-boundary"
  /** The change reaches widely. */
  | "broad-scope"
  /** A policy that several workflows share changed. */
  | "shared-workflow-policy"
  /** The reviewer could not classify the change. */
  | "ambiguous-classification";

/** One changed file in the evidence. */
export interface EvidenceFile {
  /** The new path; for a removed file, the old one. */
  path: string;
  /** What happened to it. */
  status: FileStatus;
  /** The old path of a renamed file. */
  previous_path: string | null;
  /** The lines added; 0 for a binary file. */
  additions: number;
  /** The lines deleted; 0 for a binary file. */
  deletions: number;
  /** The sum of the two. */
  changes: number;
  /** Whether there is a digest of its patch. A binary file has none. */
  patch_available: boolean;
  /** That digest. */
  patch_sha256: Digest | null;
}

/** Binds a scope decision to the exact bytes of its provider evidence. */
export interface EvidenceLink {
  /** The evidence's path. */
  provider_scope_evidence_file: string;
  /** The digest of its bytes. */
  provider_scope_evidence_sha256: Digest;
}

/** The format of provider evidence. */
export type EvidenceSchema =
  /** The current one. */
  | "pr-review/provider-scope-evidence/v2";

/** What a change owes to the examples of a contract. */
export interface ExampleDiscipline {
  /** It must be true. */
  present: true;
  /** Where the obligations come from. */
  source: DisciplineSource;
  /** The obligations, in at most 4,000 UTF-16 code units. */
  obligations: string;
  /** How a consumer applies them, in at most 4,000 UTF-16 code units. */
  consumer_rule: string;
  /** What has been shown. */
  proof_obligations: ProofObligations;
}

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

/** The least severity that fails a check. */
export type FailOn =
  /** Any finding. */
  | "suggestion"
  /** Also a finding with no severity. */
  | "warning"
  /** Only a blocker. */
  | "critical";

/** A part of the change that was not reviewed. */
export interface FailedPart {
  /** The files that it shows. */
  paths: string[];
  /** Why the model failed, or why its second reply could not be read either. */
  reason: string;
}

/** One changed file. */
export interface FileChange {
  /** The new path; for a removed file, the old one. */
  path: string;
  /** What happened to it. */
  status: FileStatus;
  /** The old path of a renamed file. */
  previous_path: string | null;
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

/** A finding, as its reviewer worded it, but with no secret and no path of the checkout's place. */
export interface Finding {
  /** The file; `pr` or empty if it is about the whole change. */
  path: string;
  /** The lines that it cites, by number or by an offset. */
  lines?: Lines;
  /** Its severity in the reviewer's word. */
  severity?: string;
  /** Its severity on one scale. */
  level: Level;
  /** The rule that it cites. */
  rule?: string;
  /** What it says. */
  text: string;
  /** What it proposes. */
  suggestion?: string;
  /** What it quotes of the file, verbatim. */
  quote?: string;
  /** The tool that reported it, if its format names one. */
  tool?: string;
  /** The commit that it was first found at, if its format says. */
  origin_head_sha?: CommitId;
  /** Where its review says to post it, in version 3 of `play-review/findings`. */
  stated_anchor?: AnchorKind;
  /** Its keys that were not read. */
  unread?: string[];
}

/** What a finding rests on. */
export interface FindingAssessment {
  /** When it was last judged. */
  state: FindingFreshness;
  /** The commit that it was judged at; if it is fresh, the review's head. */
  assessed_head_sha: CommitId;
  /** If it is reused, the review's head; otherwise null. */
  reuse_checked_head_sha: CommitId | null;
  /** What was looked at. */
  basis: string;
  /** Why it was sent to the verifier, if it was. */
  selection: VerificationSelection;
  /** How far that got. The finding has a `critic` exactly when it is `completed`. */
  verification: VerificationState;
}

/** What a finding is about. */
export type FindingCategory =
  /** Wrong behaviour. */
  | "Logic"
  /** Harm to data or security. */
  | "Safety"
  /** The structure of the system. */
  | "Architecture"
  /** Missing or weak tests. */
  | "Tests"
  /** Code that is hard to change. */
  | "Maintainability"
  /** Missing or wrong documentation. */
  | "Documentation"
  /** A promise to others. */
  | "Contracts";

/** What findings count for in an approval summary. */
export interface FindingCounts {
  /** Distinct blocking findings, carried ones too, that a critic has not refuted or downgraded. */
  blocker_count: number;
  /** Distinct nits and downgraded findings, carried ones too. */
  nit_count: number;
  /** Carried findings that a critic has not refuted, repeats included. */
  carry_forward_count: number;
  /** Parts of the review that did not finish; null for version 1. */
  incomplete_topical_count: number | null;
}

/** When a finding was last judged. */
export type FindingFreshness =
  /** At the review's head. */
  | "fresh"
  /** Earlier, and it was checked to hold at the head. Only a nit is reused. */
  | "reused";

/** How much a finding weighs. */
export type FindingSeverity =
  /** It must be mended before a merge. */
  | "Blocking"
  /** It need not be. */
  | "Nit";

/** Whether a finding is kept. */
export type FindingVerdict =
  /** It is. */
  | "valid"
  /** It is a false positive. */
  | "invalid";

/** What a review found. It and its findings may have other keys too. */
export interface FindingsEnvelope {
  /** The format. */
  schema: FindingsSchema;
  /** What this review found. */
  findings: ReviewFinding[];
  /** What earlier reviews found that is still open. */
  carry_forward: ReviewFinding[];
  /** In version 2: the topical reviews that did not finish, each once. */
  incomplete_topical_routes?: IncompleteRoute[] | undefined;
  /** The blockers of earlier reviews that are mended or wrong. */
  resolved?: ResolvedFinding[] | undefined;
  /** In version 3: the reviewed commit. */
  review_head_sha?: CommitId | undefined;
  /** In version 3: the verification of the selected findings. */
  verification?: ReviewVerification | undefined;
  /** In version 3: the parts of the review that did not finish, each once. */
  incomplete_review_routes?: IncompleteReviewRoute[] | undefined;
  /** In version 3: the earlier findings that are settled, each once. */
  prior_dispositions?: PriorDisposition[] | undefined;
  /** In version 3: changes to what is posted, at most one for a finding. */
  presentation_overrides?: PresentationOverride[] | undefined;
  /** The check that it was made from. `derive` writes it. */
  reviewproof_check?: CheckRecord | undefined;
}

/** The format of a findings envelope. */
export type FindingsSchema =
  /** Without incomplete routes. */
  | "play-review/findings/v1"
  /** With `incomplete_topical_routes`. */
  | "play-review/findings/v2"
  /** With ids, assessments, verification and dispositions. */
  | "play-review/findings/v3";

/** A service that hosts pull requests. */
export type Forge =
  /** GitHub, and GitHub Enterprise Server. */
  | "github"
  /** GitLab. */
  | "gitlab"
  /** Gitea, and Forgejo. */
  | "gitea";

/** A departure from the issue's intent. */
export interface Gap {
  /** Which of the five it is. */
  type: GapType;
  /** What the issue asks. */
  expected: string;
  /** What the change does. */
  actual: string;
  /** What must be done about it. */
  correction: string;
  /** Where it shows, at the head. */
  citations: Citation[];
}

/** How a change departs from its issue's intent. */
export type GapType =
  /** It adds behaviour that the issue never mentions. */
  | "assumption_injection"
  /** It builds features beyond the issue's scope. */
  | "scope_creep"
  /** Its approach is not the one that the issue means. */
  | "direction_drift"
  /** It lacks a core deliverable. */
  | "missing_core"
  /** It is more abstract than the problem calls for. */
  | "over_engineering";

/** Passes only if the checked-out commit is approved, and no blocker of any review of its branch is open. */
export interface GateRequest {
  /** The branch that the head will merge into. The default is `origin/HEAD`. */
  base?: string | null | undefined;
  /** The configured pattern that the scope was decided under. */
  configured_path_pattern?: Pattern | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
}

/** Whether a review lets its branch through. */
export type GateResult =
  /** It does. */
  | "passing"
  /** It does not. */
  | "blocking";

/** What the gate says of a commit whose approval summary is valid. */
export interface GateVerdict {
  /**
   * How its review ended; but `blocked` while any blocker is open, and `invalid` if the earlier
   * reviews do not bear it out.
   */
  terminal_state: TerminalState;
  /** Whether the branch is let through. */
  gate_result: GateResult;
  /** What the findings of its own review count for. */
  counts: FindingCounts;
  /** The blockers that are open, of any review. */
  open_blockers: OpenBlocker[];
}

/** One of the five things that are graded. */
export type GradeAxis =
  /** How much is touched. */
  | "scope"
  /** How much else must agree with it. */
  | "coupling"
  /** What a mistake costs. */
  | "risk"
  /** How much is unsettled. */
  | "uncertainty"
  /** How hard it is to prove right. */
  | "verification";

/** A grade that the issue's rationale line has wrong. */
export interface GradeDifference {
  /** The axis. */
  axis: GradeAxis;
  /** The issue's grade. */
  stated: number;
  /** The validator's. */
  traced: number;
}

/** Five grades, each from 0 to 4. */
export interface Grades {
  /** How much is touched. */
  scope: number;
  /** How much else must agree with it. */
  coupling: number;
  /** What a mistake costs. */
  risk: number;
  /** How much is unsettled. */
  uncertainty: number;
  /** How hard it is to prove right. */
  verification: number;
}

/** A line that a search matches, or a binary file that it does. */
export interface GrepHit {
  /** The file. */
  path: string;
  /** The line, from 1; null in a binary file. */
  line: number | null;
  /** The whole line; empty in a binary file. */
  text: string;
}

/** How a search reads its patterns. */
export type GrepSyntax =
  /** POSIX basic expressions, as `git grep` does by default. */
  | "basic"
  /** POSIX extended expressions: `git grep -E`. */
  | "extended"
  /** Plain text: `git grep -F`. */
  | "fixed";

/** A line that matches a hint. */
export interface HintMatch {
  /** Its file, from the workspace's root. */
  path: string;
  /** Its number, from 1. */
  line: number;
  /** Its start, with `[secret-hidden]` in place of a secret. */
  text: string;
}

/** What one hint leads to. */
export interface HintSearch {
  /** The hint or term. */
  hint: string;
  /** The files that it names. */
  files: string[];
  /** The lines that match it, best first, and at most three of a file. */
  matches: HintMatch[];
  /** How many more files and lines there are. */
  omitted: number;
}

/** A request for the caller to send. Add `Authorization: Bearer TOKEN`, and follow no redirect. */
export interface HttpRequest {
  /** Names it. Its reply must have the same. */
  step: string;
  /** Its method. */
  method: string;
  /** Its URL, which is on the host of `api_url`. */
  url: string;
  /** Its headers. */
  headers: Record<string, string>;
  /** Its body. */
  body: string | null;
  /** How long to wait before sending it, in milliseconds. */
  wait_ms: number;
}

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

/** A part of a review that did not finish, which blocks approval. */
export interface IncompleteReviewRoute {
  /** Which one. */
  route: ReviewRoute;
  /** Why. */
  disposition: RouteDisposition;
}

/** A topical review that did not finish, which blocks approval. */
export interface IncompleteRoute {
  /** Which one. */
  route: TopicalRoute;
  /** Why. */
  disposition: RouteDisposition;
}

/** A format whose text cannot show that it is whole, and so is named by the caller. */
export type InputFormat =
  /** A review of Codex. One that is clean is only prose. */
  | "codex"
  /** A review of Gemini's extension. One that is clean is only prose. */
  | "gemini"
  /** A compiler's or a linter's `path:line:column: text`. A clean run may print nothing. */
  | "lines"
  /** A formatter's unified diff from the head. A clean run may print nothing. */
  | "diff";

/** Whether a change goes where its issue points. The first that holds is given. */
export type IntentAlignment =
  /** There is a `missing_core` gap, or a core item is unmet. */
  | "MISSING_CORE"
  /** There is another gap. */
  | "DRIFTED"
  /** Neither. */
  | "ALIGNED";

/** What one validation is pinned to. Keep it, and pass it to the later steps. */
export interface IssueBaseline {
  /** The repository, as `gh --repo` takes it. */
  repository: string;
  /** The issue. */
  number: number;
  /** The target branch, or else the default one, if it is known. */
  branch: string | null;
  /** Whether `branch` is a target that the caller named. */
  is_target: boolean;
  /** The commit that everything is read at; null when the validation is blocked. */
  commit: CommitId | null;
  /** Why there is no commit. */
  blocked: string | null;
  /** Further commits that claims may cite. */
  pins: PinnedCommit[];
  /** The pull requests that refer to the issue; null, not empty, if the lookup failed or was skipped. */
  pulls: LinkedPull[] | null;
  /** The checks that were not made. */
  limitations: string[];
  /** Whether the repository does without `[C<score>]` titles. */
  unscored_titles: boolean;
  /** The acceptance criteria that closing must prove; null if the issue was not given. */
  criteria: IssuePassage[] | null;
  /** All the other text of the issue, to be proved or dismissed; null if it was not given. */
  unread: IssuePassage[] | null;
  /** Each `file:line` in the issue's prose; null without the issue or a commit. */
  citations: IssueCitation[] | null;
  /** The lookups that have not been answered, in order. */
  commands: IssueCommand[];
}

/** Pins the commit that an issue is validated against, and sorts its linked pull requests. */
export interface IssueBaselineRequest {
  /** The issue: a URL, `owner/repo#N`, `#N` or `N`. */
  reference: string;
  /** The merge target, which replaces the default branch. */
  target?: string | null | undefined;
  /** The default branch as you know it, for when GitHub cannot be asked. */
  default_branch?: string | null | undefined;
  /** What the `repo-view` command printed. */
  repo_view?: Input | null | undefined;
  /** What the `remote-heads` command printed. */
  remote_heads?: Input | null | undefined;
  /**
   * The `fetch` command succeeded.
   * @default false
   */
  fetched?: boolean | undefined;
  /** What the `timeline` command printed, if it succeeded. */
  timeline?: Input | null | undefined;
  /** What the `read-pull` commands printed, one after another or in a list. */
  pulls?: Input | null | undefined;
  /** What the `read-issue` command printed, to list its criteria and check its citations. */
  issue?: Input | null | undefined;
  /**
   * Further commits that claims may cite.
   * @default []
   */
  pins?: string[] | undefined;
  /**
   * The repository does without `[C<score>]` titles.
   * @default false
   */
  unscored_titles?: boolean | undefined;
}

/** Checks a verdict that an agent wrote against the arithmetic, the rules and the code. */
export interface IssueCheckRequest {
  /** The report or the result of `issue baseline`, in JSON. */
  baseline: Input;
  /** The verdict, in Markdown. */
  verdict: Input;
  /** What the `read-issue` command printed. Without it the validation is blocked. */
  issue?: Input | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
}

/** The issues that the parts of a divided issue go to, for `issue split`. */
export type IssueChildren = {
  /** The title of its part in the judgement. */
  part: string;
  /** The draft's scored title. */
  title?: string | undefined;
  /** The draft's body. */
  body?: string | undefined;
  /** In place of a draft: the issue that was filed, or that already existed. */
  number?: number | undefined;
}[];

/** A `file:line` that an issue gives. */
export interface IssueCitation {
  /** What it cites. */
  citation: Citation;
  /** The line of the issue's body that has it, from 1. */
  line: number;
  /** Why it does not hold at the baseline as it is written; null if it does. */
  fault: string | null;
}

/** Gives the next command for closing an issue, or the reason to stop. */
export interface IssueCloseRequest {
  /** The report or the result of `issue baseline`, in JSON. */
  baseline: Input;
  /** The verdict that recommends closing, in Markdown. */
  verdict: Input;
  /** The model that validated the issue, for the footer. */
  model: string;
  /** Its effort. */
  effort: string;
  /** What ran it. */
  harness: string;
  /** The issue as it was validated. Nothing closes without it. */
  issue?: Input | null | undefined;
  /** What came of each command of this attempt: `step`, `status`, `stdout` and `stderr`. */
  replies?: Input | null | undefined;
  /**
   * An earlier attempt closed the issue and posted no comment.
   * @default false
   */
  closed_earlier?: boolean | undefined;
  /** The comment that such an attempt kept. */
  comment?: Input | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
}

/** Where closing an issue stands. With no `command` it is over: done if the report is ok, else stopped. */
export interface IssueClosing {
  /** The command to run next. Add its reply to `replies`, and call again. */
  command: IssueCommand | null;
  /** Whether this attempt or an earlier one closed the issue. A retry passes it as `closed_earlier`. */
  closed: boolean;
  /** The evidence comment. A retry passes it as `comment`. */
  comment: string | null;
  /** Where the comment is, once it has been posted. */
  comment_url: string | null;
  /** What was not checked. */
  limitations: string[];
}

/** A command for the caller to run in the checkout, with no shell. */
export interface IssueCommand {
  /** What it is for. */
  step: IssueStep;
  /** The program, `gh` or `git`, and its arguments. */
  argv: string[];
  /** Its standard input. */
  stdin?: string;
}

/** What a verdict decides. */
export type IssueDecision =
  /** The issue could not be validated. */
  | "blocked"
  /** Close it: its goal already holds. */
  | "completed"
  /** Close it: its central claim is false, and no corrected issue leaves work. */
  | "invalid"
  /** Its description needs an update. */
  | "update"
  /** Its description needs none. */
  | "no-update";

/** An issue's new title and body. */
export interface IssueEdit {
  /** The title. */
  title: string;
  /** The body. */
  body: string;
  /** The command that saves them; null if the issue already has them. */
  command: IssueCommand | null;
}

export type IssueEvidence = IssueEvidenceItem | IssueEvidenceItem[];

export type IssueEvidenceItem =
  /** Prose. Each `file:line` in it is checked. */
  | string
  | {
    path: string;
    /** `12` or `12-20`. */
    lines?: string | number | undefined;
    /** Text of the file, verbatim; `...` stands for a gap. */
    quote?: string | undefined;
  }
  | {
    /** A `git grep` pattern. Its hits are found and recorded for you. */
    search: string;
    expect?: "none" | "some" | undefined;
    syntax?: "basic" | "extended" | "fixed" | undefined;
    ignore_case?: boolean | undefined;
    whole_words?: boolean | undefined;
    /** Pathspecs, from the root. */
    paths?: string[] | undefined;
  }
  | {
    /** A pull request that is merged into the baseline. */
    pull: number;
  };

/** An agent's claims, grades and reasons about an issue, for `issue verdict`. */
export interface IssueJudgement {
  /** What the issue says of the code as it is. */
  claims: {
    text: string;
    evidence?: IssueEvidence | undefined;
    /** The pinned commit that its citations and searches are read at, if not the baseline. */
    commit?: string | undefined;
    status: "verified" | "conditional" | "refuted" | "unverified";
    /** It is the behaviour that the issue exists to change. Exactly one claim is. */
    central?: boolean | undefined;
    /** False if it is too slight to call for an update. True by default. */
    material?: boolean | undefined;
  }[];
  /** Open pull requests are added for you. */
  concerns?: {
    text: string;
    evidence?: IssueEvidence | undefined;
    /** The pinned commit that its citations and searches are read at, if not the baseline. */
    commit?: string | undefined;
    /** False if it is too slight to call for an update. True by default. */
    material?: boolean | undefined;
  }[] | undefined;
  /** If it was assessed. */
  architecture?: {
    text: string;
    evidence?: IssueEvidence | undefined;
    /** The pinned commit that its citations and searches are read at, if not the baseline. */
    commit?: string | undefined;
    status: "viable" | "underspecified" | "infeasible";
  }[] | undefined;
  /** The right design. Required if the architecture is not viable. */
  optimal?: string | undefined;
  /** The outcome, in at most 55 words. Required if the issue stays open. */
  goal?: string | undefined;
  /** Where the proposal fails itself. */
  consistency?: {
    text: string;
    evidence?: IssueEvidence | undefined;
    /** The pinned commit that its citations and searches are read at, if not the baseline. */
    commit?: string | undefined;
    status: "consistent" | "gaps" | "contradicts";
  }[] | undefined;
  scope?: {
    reason: string;
    /** At least two. */
    parts: ({
      title: string;
      grades: {
        scope: number;
        coupling: number;
        risk: number;
        uncertainty: number;
        verification: number;
      };
      /** It ships, passes tests and delivers value in its own pull request. */
      ships_alone: boolean;
      /** It carries a risk to money, data integrity or security. */
      sensitive?: boolean | undefined;
      /** It stays in the parent. */
      core?: boolean | undefined;
    })[];
    /** The size of the combined diff, estimated. */
    changed_lines: number;
    /** The parts are not independent. */
    coordinated?: boolean | undefined;
    /** One root cause needs one diff. */
    one_root_cause?: boolean | undefined;
    /** Keep the core, and move the rest to a Future note. */
    narrow?: boolean | undefined;
  } | undefined;
  axes?: {
    scope: {
      grade: number;
      evidence: IssueEvidence;
    };
    coupling: {
      grade: number;
      evidence: IssueEvidence;
    };
    risk: {
      grade: number;
      evidence: IssueEvidence;
    };
    uncertainty: {
      grade: number;
      evidence: IssueEvidence;
    };
    verification: {
      grade: number;
      evidence: IssueEvidence;
    };
  } | undefined;
  /** What sets the capability, in a few words. */
  driver?: string | undefined;
  /** Facts about the work that put a floor under a grade. */
  traits?: ("safety" | "enforcing" | "omitted-site" | "design-defect")[] | undefined;
  /** With tests and docs. Their count puts a floor under Scope. */
  touched_files?: string[] | undefined;
  /** Required for an update that is more than a rescore. */
  edits?: string[] | undefined;
  close?: {
    /** Why no work is left, in one line. */
    reason: string;
    /** Each acceptance criterion, in the issue's words, and unread text that asks for something. */
    criteria?: {
      text: string;
      evidence?: IssueEvidence | undefined;
      /** The pinned commit that its citations and searches are read at, if not the baseline. */
      commit?: string | undefined;
      status: "verified" | "conditional" | "refuted" | "unverified";
      /** Its id, as the baseline lists it. */
      id?: string | undefined;
    }[] | undefined;
    /** Unread text that asks for nothing, and criteria that were read wrongly. */
    dismissed?: {
      /** Its id, as the baseline lists it. */
      id: string;
      /** Why it asks for no work. */
      reason: string;
    }[] | undefined;
    /** The linked, merged pull request that delivers the whole goal. */
    pull?: number | undefined;
    /** With the central claim Refuted, no corrected issue leaves work. */
    proposal_depends?: boolean | undefined;
  } | undefined;
}

/** An acceptance criterion of an issue, or text of it that gave none. */
export interface IssuePassage {
  /** A hash of its text, for `close.criteria` and `close.dismissed`. */
  id: string;
  /** What it says, on one line. */
  text: string;
  /** The line of the issue's body where it starts, from 1. A comment has none. */
  line: number | null;
  /** Whether a judgement may set it aside. A stated acceptance criterion must be proved. */
  dismissible: boolean;
}

/** Gives an issue its verdict's score, in the title, rationale line and Execution block. */
export interface IssueRestampRequest {
  /** The report or the result of `issue baseline`, in JSON. */
  baseline: Input;
  /** The verdict, in Markdown. */
  verdict: Input;
  /** The issue as it was validated. */
  issue: Input;
  /** The issue as it was read again, just now. */
  current: Input;
  /** The model that validated the issue, for the footer. */
  model: string;
  /** Its effort. */
  effort: string;
  /** What ran it. */
  harness: string;
  /** A new title, in place of the issue's. */
  title?: string | null | undefined;
  /** The body with its prose edited, in place of the issue's. */
  body?: Input | null | undefined;
  /** A table of models in place of the default one. */
  routing?: Input | null | undefined;
}

/** Says which model validates, plans, builds and reviews an issue, and at what effort. */
export interface IssueRouteRequest {
  /** The issue's `title` and `body`, as `gh` prints them. */
  issue?: Input | null | undefined;
  /** The validator's score. Without `issue`, it stands for the title's. */
  score?: number | null | undefined;
  /**
   * Ignore a `score` above the title's.
   * @default false
   */
  keep_stamps?: boolean | undefined;
  /** The review bot, `claude` or `codex`, if not the one that the issue names. */
  bot?: ReviewBot | null | undefined;
  /** The pull request's `comments`, as `gh` prints them, for the re-review. */
  comments?: Input | null | undefined;
  /** A table of models in place of the default one. */
  routing?: Input | null | undefined;
}

/** Who runs each stage. */
export interface IssueRouting {
  /** Validating the issue. */
  validate: Stage;
  /** Whether a plan comes before the build. */
  plan_first: boolean;
  /** Planning, when `plan_first` or a user asks for it. */
  plan: Stage;
  /** Building. */
  build: Stage;
  /** The first review; null when Codex makes it. */
  review: Stage | null;
  /** The comment that starts the first review. */
  review_trigger: string;
  /**
   * The comment that starts a re-review after a blocking finding: a `Needs Fixing` or `Requires
   * Human Review` item, a confirmed inline defect, or any CI failure, even a refuted one.
   */
  blocking_rereview_trigger: string;
  /** The comment that starts a re-review after no blocking finding. */
  rereview_trigger: string;
}

/** The complexity of an issue. */
export interface IssueScore {
  /** `25 × capability + volume` */
  score: number;
  /** From 0 to 3: what the riskiest or least certain part needs. */
  capability: number;
  /** From 0 to 24: `(scope + coupling + verification) × 2`. */
  volume: number;
  /** From 0 to 3. */
  band: number;
  /** The axis that sets the capability. */
  driver: GradeAxis;
  /** The routing of an issue with this score and no `## Execution` block. */
  routing: IssueRouting;
}

/** Scores the complexity of an issue from five grades. */
export interface IssueScoreRequest {
  /** How much is touched. */
  scope: number;
  /** How much else must agree with it. */
  coupling: number;
  /** What a mistake costs. */
  risk: number;
  /** How much is unsettled. */
  uncertainty: number;
  /** How hard it is to prove right. */
  verification: number;
  /** A table of models in place of the default one. */
  routing?: Input | null | undefined;
}

/** What dividing an issue takes. */
export interface IssueSplit {
  /** How it is divided. */
  disposition: ScopeDisposition;
  /** The commands that file the children which are still drafts, in the order of the parts. */
  commands: IssueCommand[];
  /** The section for the parent's body; null until every child has a number. */
  parent_section: string | null;
}

/** Checks the children of a divided issue, and says what to file and what the parent gains. */
export interface IssueSplitRequest {
  /** The report or the result of `issue baseline`, in JSON. */
  baseline: Input;
  /** The judgement, whose `scope` lists the parts. */
  judgement: Input;
  /** A draft or a number for each part that is filed; see `reviewproof schema issue-children`. */
  children?: Input | null | undefined;
}

/** What an issue says of itself. */
export interface IssueStatement {
  /** Its number and title, or else its first line. */
  title: string;
  /** The present state or the problem, if it is stated. */
  as_is: string | null;
  /** The expected result or the goal, if it is stated. */
  to_be: string | null;
  /** Whether either is not stated. Then infer it, and have the user confirm it. */
  needs_confirmation: boolean;
}

/** What a command is for. */
export type IssueStep =
  /** Asks for the default branch. */
  | "repo-view"
  /** Asks whether the remote has the target branch. */
  | "remote-heads"
  /** Fetches the baseline branch. */
  | "fetch"
  /** Reads the issue. */
  | "read-issue"
  /** Lists what refers to the issue. */
  | "timeline"
  /** Reads a merged pull request. */
  | "read-pull"
  /** Saves a new title and body. */
  | "edit"
  /** Files a child issue. */
  | "create"
  /** Reads whether the issue is open, and when it last changed. */
  | "read-state"
  /** Reads the fetched tip of the baseline branch. */
  | "read-tip"
  /** Lists the files of a merged pull request. */
  | "list-files"
  /** Closes the issue. */
  | "close"
  /** Reads whether it did close. */
  | "read-back"
  /** Looks for the evidence comment. */
  | "list-comments"
  /** Posts the evidence comment. */
  | "comment";

/** What was found on some paths at the baseline. */
export interface IssueTrace {
  /** What `git grep` finds, if there was a pattern. */
  hits: GrepHit[] | null;
  /** The commits of the last seven days, newest first, if the time was given. */
  recent: LoggedCommit[] | null;
}

/** Searches the baseline as `git grep` does, and lists the last seven days of commits. */
export interface IssueTraceRequest {
  /** The report or the result of `issue baseline`, in JSON. */
  baseline: Input;
  /**
   * Pathspecs, from the root; none means every file.
   * @default []
   */
  paths?: string[] | undefined;
  /**
   * What to search for. A line is a hit if any of them matches.
   * @default []
   */
  patterns?: string[] | undefined;
  /**
   * `basic`, `extended` or `fixed`.
   * @default "basic"
   */
  syntax?: GrepSyntax | undefined;
  /**
   * Ignore letter case.
   * @default false
   */
  ignore_case?: boolean | undefined;
  /**
   * Match only whole words.
   * @default false
   */
  whole_words?: boolean | undefined;
  /** The time, such as `2026-01-31T12:00:00Z`, to list the commits of the week before it. */
  now?: string | null | undefined;
}

/** The verdict on an issue. */
export interface IssueVerdict {
  /** What it decides. */
  decision: IssueDecision;
  /** Why, for `update`. Of a verdict that was read, only those that its text shows. */
  reasons: UpdateReason[];
  /** The traced grades, unless it is blocked or closes. */
  grades: Grades | null;
  /** The score that they give. */
  score: number | null;
  /** The grades that the issue has wrong. */
  differs: GradeDifference[];
  /** Whether the title's score or the recomputed one calls for a plan. */
  plan: boolean;
  /** What to do about the issue's size. */
  scope: ScopeDisposition;
  /** The line of `markdown` that decides. */
  headline: string;
  /** The edits that an update must make, each a line of Markdown. */
  edits: string[];
  /** The line that offers the next step, unless it is blocked. */
  next_step: string | null;
  /** The same for a loop. */
  loop_answer: LoopAnswer;
  /** The verdict in its fixed layout. `restamp` and `close` take this text. */
  markdown: string;
}

/** Checks an agent's claims at the baseline, and derives and renders the verdict. */
export interface IssueVerdictRequest {
  /** The report or the result of `issue baseline`, in JSON. */
  baseline: Input;
  /** What the `read-issue` command printed. Without it the validation is blocked. */
  issue?: Input | null | undefined;
  /** The claims, grades and reasons; see `reviewproof schema issue-judgement`. */
  judgement?: Input | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
}

/** Where something is stated. */
export interface ItemPlace {
  /** The document. */
  source: ItemSource;
  /** Its file, if it has one. */
  path: string | null;
  /** The line, from 1; for an issue in JSON, the line of its body. */
  line: number | null;
}

/** The document that states something. */
export type ItemSource =
  /** The issue. */
  | "issue"
  /** `spec.md`, or another file of the feature's folder. */
  | "spec"
  /** `trace.md`. */
  | "trace"
  /** The judgement's own `requirements`. */
  | "judgement";

/** How far the change meets an item. */
export type ItemStatus =
  /** Fully. */
  | "met"
  /** In part. */
  | "partial"
  /** Not at all. */
  | "unmet";

/** A judge's decision on the findings with one id. */
export interface JudgeDecision {
  /** The id. */
  id: string;
  /** In doubt, `valid`. */
  verdict: FindingVerdict;
  /** Why, in a sentence. */
  reason: string;
  /** If the brief asks `is-repeat`: true leaves the finding unposted, and false makes it a comment. */
  repeat?: boolean | null | undefined;
}

/** What became of a judge's reply. */
export interface JudgeOutcome {
  /** Whether there was no usable reply, so that nothing more was dropped. */
  failed: boolean;
  /** The ids of valid findings that it did not decide on. */
  missing: string[];
  /** The ids that it decided on and no finding has. */
  unknown: string[];
  /** The ids that it called both valid and invalid. */
  conflicting: string[];
}

/** What a judge replies. */
export interface JudgeReply {
  /** One for each finding. */
  decisions: JudgeDecision[];
  /** The result in a sentence. */
  summary: string;
}

/** An item with its judgement. A quotation is cited at the lines where it was found. */
export interface JudgedItem {
  /** Its kind and a hash of its text. Moving it, ticking it or editing other items keeps the id. */
  id: string;
  /** What sort of thing it is. */
  kind: ConformanceItemKind;
  /** What it says, on one line. */
  text: string;
  /** Where it is stated. */
  place: ItemPlace;
  /** The dimensions that it counts in. */
  dimensions: Dimension[];
  /** Whether the change fails without it. Criteria are core, unless the judgement says otherwise. */
  core: boolean;
  /** Whether a judgement may set it aside. A stated acceptance criterion or scenario must be judged. */
  dismissible: boolean;
  /** Whether the change deletes or rewrites it in its document. Its place is then at the base. */
  withdrawn: boolean;
  /** The id of the scenario that a flow or transformation belongs to. */
  scenario?: string;
  /** The first word of a decision's cost of reversal, such as `small`. */
  tier?: string;
  /** How far the change meets it. */
  status: ItemStatus;
  /** The evidence, at the head. */
  citations: Citation[];
  /** Evidence that is gone: deleted files, or deleted lines by their numbers at the base. */
  removed: Citation[];
  /** Why, or what is missing. */
  note: string | null;
  /** Whether it held before the change, so that no changed line need be cited. */
  already_satisfied: boolean;
  /** Whether it asks for documentation, so that prose and comments were taken as its evidence. */
  documentation: boolean;
  /** Whether it falls short because of what looks like a bug. */
  suspected_bug: boolean;
}

/** How severe a finding is, whatever its format calls that. */
export type Level =
  /** It reports no fault. */
  | "none"
  /** Also `nit`, `note`, `info`, `minor`, `low`, `P3` and the like. */
  | "suggestion"
  /** Also `medium`, and a finding with no severity. */
  | "warning"
  /** Also `blocking`, `error`, `high` and any word that is not known. */
  | "critical";

/** A line, or a range of lines such as `12-20`, counted from 1. */
export type Lines = string;

/** A pull request that refers to the issue. */
export interface LinkedPull {
  /** Its page. */
  url: string;
  /** Where it stands. */
  standing: PullStanding;
}

/** A commit in a log. */
export interface LoggedCommit {
  /** Its id. */
  commit: CommitId;
  /** When it was committed, in seconds since 1970. */
  time: number;
  /** Its whole message. */
  message: string;
}

/** A verdict for a loop that has a fixed vocabulary. */
export interface LoopAnswer {
  /** `INVALID` for a verdict that is blocked or closes, at which a loop stops; otherwise `VALID`. */
  verdict: string;
  /** Why it is `INVALID`. */
  reason: string | null;
  /** The score, or 0 if it is `INVALID`. */
  complexity: number;
}

/** What Git and the policy say about a scope. */
export interface MechanicalFacts {
  /** How many files the candidate range changes. */
  changed_file_count: number;
  /** Whether the last-reviewed commit is the head or one of its ancestors. */
  followup_sha_usable: boolean;
  /** Whether any mechanical reason holds. */
  mechanical_escalate_full: boolean;
  /** Those that hold, joined by commas. */
  mechanical_escalation_reason: string;
}

/** Checks findings as `check` does, then also drops those that a judge calls invalid. */
export interface MergeDecisionsRequest {
  /** The check that the judge was briefed from. */
  check: CheckRequest;
  /** The judge's `{decisions, summary}`. If it is absent or has any fault, nothing more is dropped. */
  decisions?: Input | null | undefined;
}

/** How much of a thread the reviewer sees. */
export type ModelContext =
  /** Its comments. This is for exactly the actionable threads that are neither resolved nor outdated. */
  | "include"
  /** Its summary. */
  | "summarize"
  /** Nothing. */
  | "drop";

/** What to ask the model. */
export interface ModelPrompt {
  /** Names it. Its reply must have the same. */
  step: string;
  /** All of the model's input. */
  prompt: string;
  /** The files that it shows. */
  paths: string[];
}

/** A file as a document names it. */
export interface NamedFile {
  /** Its path, or the end of it. */
  path: string;
  /** Where it is first named. */
  place: ItemPlace;
}

/** Why a file is left out. */
export type OmissionReason =
  /** It is no text, or the base's attributes say so. */
  | "binary"
  /** A package manager wrote it, and its patch is large. */
  | "lock"
  /** It is a minified script or style sheet, or the map of one, and its patch is large. */
  | "minified"
  /**
   * An attribute or a header that it has had since the base says that a program wrote it, or it is
   * a review artifact.
   */
  | "generated"
  /** One of the caller's globs matches it. */
  | "excluded"
  /**
   * It may be source, and its lines are not known: a diff has no patch for it, or most of it is no
   * text. This stops a pass.
   */
  | "not-shown"
  /** In a whole review: the model failed on a part that shows it. This stops a pass too. */
  | "model-failed"
  /** With `since`: nothing in it is new. */
  | "unchanged"
  /** With `worktree`: it may have changed on disk, and Git stores it through a filter. */
  | "filtered"
  /** With `worktree`: it is a submodule with uncommitted work of its own. */
  | "dirty-submodule";

/** A changed file whose lines are in no part. */
export interface OmittedFile {
  /** Its path. */
  path: string;
  /** Why. */
  reason: OmissionReason;
}

/** A blocker that nothing has closed. */
export interface OpenBlocker {
  /** What closes it under `resolved`. It stays the same from review to review. */
  id: string;
  /** Its file at the head. */
  path: string;
  /** Its line at the head. */
  line: number;
  /** What its reviewer said. */
  text: string;
  /** The commit whose review listed it last. */
  listed_at: CommitId;
}

/** A risk that does not pass. */
export interface OpenRisk {
  /** Its id. */
  risk_id: string;
  /** Its title. */
  title: string;
  /** What is missing, on one line. */
  gap: string | null;
  /** Whether the user has accepted it. A risk that fails cannot be accepted. */
  accepted: boolean;
}

/** A further verdict of the same call. */
export interface OtherVerdict {
  /** The id of its risk or abuse case. */
  risk_id: string;
  /** The verdict. */
  verdict: RiskVerdict;
  /** The evidence as it was stored. */
  evidence: Citation[];
}

/** How a check ended. Only `valid` passes a gate. */
export type Outcome =
  /** Everything was checked, and nothing is wrong. */
  | "valid"
  /** The input has faults. */
  | "invalid"
  /** The check could not be made. */
  | "unchecked";

/** A form in which valid findings are posted. */
export type OutputFormat =
  /** The body of GitHub's request to create a review. */
  | "github-review"
  /** The input of `reviewdog -f=rdjson`. */
  | "rdjson"
  /** The bodies of GitLab's requests to start a discussion. */
  | "gitlab"
  /** The body of Gitea's or Forgejo's request to create a review. */
  | "gitea"
  /** GitHub's workflow commands, which need no token. */
  | "annotations"
  /** SARIF 2.1.0. */
  | "sarif"
  /** GitLab's Code Quality report. */
  | "codequality"
  /** One page, such as a step's summary. */
  | "markdown";

/** An unanchored extended regular expression, without look-around or back-references. */
export type Pattern = string;

/** A commit, other than the baseline, that claims may cite. */
export interface PinnedCommit {
  /** As the caller named it. */
  revision: string;
  /** Null if this clone lacks it. */
  commit: CommitId | null;
}

/** A test that the trace plans. */
export interface PlannedTest {
  /** Its name. */
  name: string;
  /** Its category, such as `Sad Path`. */
  category: string | null;
  /** The id of its scenario. */
  scenario: string | null;
  /** Where it is planned. */
  place: ItemPlace;
  /**
   * Whether an added line has its name, in any letter case and punctuation. Tests are often
   * renamed, so a miss proves nothing.
   */
  found: boolean;
  /** The first such line. */
  found_at: Citation | null;
}

/** What one run did to the pull request. */
export interface Posting {
  /** How it ended. */
  state: PublicationState;
  /** The login whose earlier comments were trusted. */
  account: string;
  /** How many inline comments it posted. */
  comments: number;
  /** How many the forge refused, which were posted as plain text. */
  comments_refused: number;
  /** Whether it posted or changed the summary comment. */
  summary_written: boolean;
  /** The approval or the request for changes that it posted. */
  event: ReviewEvent | null;
  /** The earlier one that it took back. */
  withdrawn: ReviewEvent | null;
  /** How many threads it resolved. */
  threads_resolved: number;
  /** How many it opened again. */
  threads_reopened: number;
  /** In a dry run, the requests that would write. */
  planned: HttpRequest[];
}

/** Lists a change for a model to review, with every line numbered so that `check` finds what it quotes. */
export interface PrepareRequest {
  /** The revision that the change will merge into. The change is from their merge base. */
  base?: string | null | undefined;
  /** The commit under review; by default `HEAD`. */
  head?: string | null | undefined;
  /**
   * End the change at the index. `base` is then `HEAD` by default.
   * @default false
   */
  staged?: boolean | undefined;
  /**
   * End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
   * @default false
   */
  worktree?: boolean | undefined;
  /** In place of `base` and a repository: a unified diff, or a forge's list of the files. */
  diff?: Input | null | undefined;
  /** With `diff`: a JSON object from paths to their text at the head, for headings and more context. */
  contents?: Input | null | undefined;
  /** The head that was reviewed before. Only what has changed since is shown, also after a rebase. */
  since?: string | null | undefined;
  /** The unchanged lines on each side of a change; at least 3. */
  context?: number | null | undefined;
  /**
   * Also show the lines from each hunk's heading, such as the start of its function, down to it.
   * @default false
   */
  to_heading?: boolean | undefined;
  /** The most bytes in a part. By default there is one part. */
  max_bytes?: number | null | undefined;
  /**
   * Globs for files to show, even if they are excluded, generated, minified or locks.
   * @default []
   */
  include?: string[] | undefined;
  /**
   * Globs for files to leave out, written as in `.gitignore`.
   * @default []
   */
  exclude?: string[] | undefined;
  /**
   * The pull request's comments and reviews, as for `check`. The prompt asks about each finding that is
   * still open, with what people answered.
   */
  posted?: Input[] | undefined;
  /** The login whose markers in `posted` count, as for `check`. */
  posted_by?: string | null | undefined;
  /**
   * The logins that may dismiss a finding in `posted`, as for `check`.
   * @default []
   */
  maintainers?: string[] | undefined;
  /**
   * Do not read the base's `reviewproof.toml`.
   * @default false
   */
  ignore_settings?: boolean | undefined;
}

/** A model's input. */
export interface Prepared {
  /**
   * Instructions to put before each part, which name what is left out and any open findings. The reply that they ask for has
   * the schema `strict-findings`.
   */
  prompt: string;
  /** The change. There is no part if there is nothing to review. */
  parts: PreparedPart[];
  /** The changed files whose lines are in no part. */
  omitted: OmittedFile[];
  /** The commit that is shown, if there is one. Give it as `since` after the next push. */
  head_sha?: CommitId;
  /** The merge base that it is shown against, if there is one. */
  base_sha?: CommitId;
}

/** As much of a change as one call to a model takes. */
export interface PreparedPart {
  /** Each file under a title, with its lines numbered. */
  text: string;
  /** The files that it shows, whole or in part. */
  paths: string[];
}

/** A change to how a finding is posted. It changes no count. */
export type PresentationOverride =
  /** It is not posted. */
  | {
    action: "drop";
    /** The finding's id. */
    id: string;
  }
  /** It is posted under another heading. */
  | {
    action: "reclassify";
    /** The finding's id. */
    id: string;
    /** The severity to show. */
    severity: FindingSeverity;
    /** The category to show. */
    category: FindingCategory;
  };

/** What a follow-up knows of the earlier review. */
export interface PriorContext {
  /** What kind of file that is. */
  kind: PriorContextKind;
  /** The file, directly in `.ephemeral/`; null for the kind `none`. */
  path: string | null;
}

/** What a follow-up knows of the earlier review. */
export type PriorContextKind =
  /** Nothing. */
  | "none"
  /** The pull request's review threads. */
  | "github-prior-threads"
  /** The findings of the earlier branch review. */
  | "branch-findings";

/** An earlier finding that is settled. It closes that blocker. */
export interface PriorDisposition {
  /** The finding's id. */
  id: string;
  /** The commit that it was first found at. */
  origin_head_sha: CommitId;
  /** How it was settled. */
  status: PriorStatus;
  /** The review's head. */
  assessed_head_sha: CommitId;
  /** Why. */
  reason: string;
}

/** How an earlier finding was settled. */
export type PriorStatus =
  /** It is mended. */
  | "resolved"
  /** It was wrong. */
  | "invalid";

/** One review thread. */
export interface PriorThread {
  /** The provider's id for it. */
  thread_id: string;
  /** Whether somebody resolved it. */
  is_resolved: boolean;
  /** Whether its lines have changed since. */
  is_outdated: boolean;
  /** The file. */
  path: string;
  /** Its line now. */
  line: number | null;
  /** Its line when it began. */
  original_line: number | null;
  /** The first line of its range now. */
  start_line: number | null;
  /** The first line of its range when it began. */
  original_start_line: number | null;
  /** What it is. */
  classification: ThreadClass;
  /** How much of it the reviewer sees. */
  model_context: ModelContext;
  /** Why it no longer applies; empty if it does. */
  staleness_reason: string;
  /** What it says, in short. It must not be blank under `summarize`. */
  summary: string;
  /** Its comments: at least one under `include`, and otherwise none. */
  comments: ThreadComment[];
}

/** One review thread. */
export interface PriorThreadInput {
  /** The provider's id for it. */
  thread_id: string;
  /** Whether somebody resolved it. */
  is_resolved: boolean;
  /** Whether its lines have changed since. */
  is_outdated: boolean;
  /** The file. */
  path: string;
  /** Its line now. */
  line: number | null;
  /** Its line when it began. */
  original_line: number | null;
  /** The first line of its range now. */
  start_line: number | null;
  /** The first line of its range when it began. */
  original_start_line: number | null;
  /** What it is. */
  classification: ThreadClass;
  /** How much of it the reviewer sees. */
  model_context: ModelContext;
  /** Why it no longer applies; empty if it does. */
  staleness_reason: string;
  /** What it says, in short. It must not be blank under `summarize`. */
  summary: string;
  /** Its comments: at least one under `include`, and otherwise none. */
  comments: ThreadCommentInput[];
}

/** The review threads that a pull request already has. */
export interface PriorThreads {
  /** The format. */
  schema: PriorThreadsSchema;
  /** Who hosts the pull request. */
  provider: Provider;
  /** Its number. */
  pr_number: number;
  /** The commit under review. */
  head_sha: CommitId;
  /** The threads that are kept. */
  threads: PriorThread[];
  /** The threads that are left out. */
  dropped: DroppedThread[];
}

/** The review threads that a pull request already has. */
export interface PriorThreadsInput {
  /** The format. */
  schema: PriorThreadsSchema;
  /** Who hosts the pull request. */
  provider: Provider;
  /** Its number. */
  pr_number: number;
  /** The commit under review. */
  head_sha: CommitId;
  /** The threads that are kept. */
  threads: PriorThreadInput[];
  /** The threads that are left out. */
  dropped: DroppedThread[];
}

/** The format of prior threads. */
export type PriorThreadsSchema =
  /** The current one. */
  | "pr-review/prior-threads/v1";

/** What has been shown of a contract's examples. Both must be true. */
export interface ProofObligations {
  /** The valid examples pass. */
  valid_examples_pass: true;
  /** Each family of invalid examples fails. */
  invalid_families_fail: true;
}

/** The format of a digest provenance. */
export type ProvenanceSchema =
  /** The current one. */
  | "pr-review/digest-provenance/v1";

/** Who hosts the pull request. */
export type Provider =
  /** GitHub. */
  | "github";

/** The provider's account of a pull request's diff, beside the local one. */
export interface ProviderEvidence {
  /** The format. */
  schema: EvidenceSchema;
  /** Who hosts the pull request. */
  provider: Provider;
  /** Its repository, as `owner/name`. */
  repository: string;
  /** Its number. */
  pr_number: number;
  /** The tip of its base branch. */
  baseRefOid: CommitId;
  /** Its head. */
  headRefOid: CommitId;
  /** The only merge base of those two. */
  provider_pr_diff_base_sha: CommitId;
  /** The checked-out commit, which is the head. */
  local_review_head_sha: CommitId;
  /** `<provider_pr_diff_base_sha>..<headRefOid>`. */
  full_pr_diff_range: string;
  /** That no file is left out. It must be true. */
  evidence_complete: true;
  /** What each digest was taken of. */
  digest_provenance: DigestProvenance;
  /** The changed files according to the provider. */
  provider_files: EvidenceFile[];
  /** The changed files according to Git. */
  local_files: EvidenceFile[];
  /** The digest of the provider's diff. */
  provider_diff_sha256: Digest;
  /** The digest of the canonical diff. */
  local_diff_sha256: Digest;
}

/** A check, and what was published of it. */
export interface Publication {
  /** How it ended. */
  state: PublicationState;
  /** The login whose earlier comments were trusted. */
  account: string;
  /** How many inline comments it posted. */
  comments: number;
  /** How many the forge refused, which were posted as plain text. */
  comments_refused: number;
  /** Whether it posted or changed the summary comment. */
  summary_written: boolean;
  /** The approval or the request for changes that it posted. */
  event: ReviewEvent | null;
  /** The earlier one that it took back. */
  withdrawn: ReviewEvent | null;
  /** How many threads it resolved. */
  threads_resolved: number;
  /** How many it opened again. */
  threads_reopened: number;
  /** In a dry run, the requests that would write. */
  planned: HttpRequest[];
  /** The decision on each finding. */
  check: CheckResult;
}

/** How publishing ended. */
export type PublicationState =
  /** Every valid finding is on the pull request. */
  | "published"
  /** Nothing was written. The counts say what would have been. */
  | "dry-run"
  /** The token may not write. The check's `annotations` and `markdown` have the findings. */
  | "read-only";

/** What to send next, or what came of it all. */
export type PublishNext =
  /** Send these in order, stop after a reply that is not 2xx, and call again with the replies added. */
  | {
    requests: HttpRequest[];
  }
  /** Only with `judge` or `read_file`: answer these as for `check-next`. */
  | {
    questions: CheckQuestion[];
  }
  /** Nothing is left to send. */
  | {
    outcome: Publication;
  };

/** Gives the next HTTP requests that publish findings on a pull request, and sends none. */
export interface PublishNextRequest {
  /** The check whose valid findings are published. Its `base` is by default the pull request's. */
  check: CheckRequest;
  /** `github`, `gitlab`, or `gitea`, which is also for Forgejo. */
  forge: Forge;
  /** The root of the forge's REST API, such as `https://gitlab.example.com/api/v4`. */
  api_url: string;
  /** `OWNER/NAME`; on GitLab, the project's whole path or its id. */
  repository: string;
  /** The pull request's number; on GitLab, the merge request's `iid`. */
  pull: number;
  /** The login that the token posts as. By default the forge is asked. */
  account?: string | null | undefined;
  /** Tells this reviewer's comments and summary from those of others on the same account. */
  name?: string | null | undefined;
  /**
   * Only read, and list the requests that would write.
   * @default false
   */
  dry_run?: boolean | undefined;
  /**
   * With `diff`: ask for files, in place of `contents`.
   * @default false
   */
  read_file?: boolean | undefined;
  /**
   * Ask a judge about the valid findings before they are posted.
   * @default false
   */
  judge?: boolean | undefined;
  /**
   * A list of `{step, status, headers, body}`, one for each request sent so far. If no reply came,
   * `status` is null and `body` says why.
   */
  replies?: Input | null | undefined;
}

/** A pull request, and the reviewer that publishes on it. */
export interface PullRequest {
  /** `github`, `gitlab`, or `gitea`, which is also for Forgejo. */
  forge: Forge;
  /** The root of the forge's REST API, such as `https://gitlab.example.com/api/v4`. */
  api_url: string;
  /** `OWNER/NAME`; on GitLab, the project's whole path or its id. */
  repository: string;
  /** The pull request's number; on GitLab, the merge request's `iid`. */
  pull: number;
  /** The login that the token posts as. By default the forge is asked. */
  account?: string | null | undefined;
  /** Tells this reviewer's comments and summary from those of others on the same account. */
  name?: string | null | undefined;
  /**
   * Only read, and list the requests that would write.
   * @default false
   */
  dry_run?: boolean | undefined;
}

/** Where a linked pull request stands. */
export type PullStanding =
  /** It is merged, and in the baseline. Only this one is a fix. */
  | "fix"
  /** It is open, which is a concern. */
  | "open"
  /** It was closed without being merged. */
  | "closed"
  /** It is merged, but into another branch or repository, or after the baseline. */
  | "elsewhere"
  /** It was merged into the baseline, and then reverted. */
  | "reverted"
  /** It is merged, and its merge commit has not been looked up. */
  | "unconfirmed";

/** Something that only judgement can settle. */
export type Question =
  /** Is the fault that it describes really there, or is it speculation? */
  | "is-real"
  /** Is its suggestion right? */
  | "is-suggestion-right"
  /** Is it about code that the change did not touch? */
  | "is-pre-existing"
  /** Does the `earlier` comment already say it? Answer under `repeat`. */
  | "is-repeat";

/** A verdict that is on disk. Of a list, it is the last. */
export interface RecordedVerdict {
  /** The id of its risk or abuse case. */
  risk_id: string;
  /** The verdict. */
  verdict: RiskVerdict;
  /** The evidence as it was stored: at the lines where it was found, each with its snippet. */
  evidence: Citation[];
  /** The verdicts before it, if a list was given. */
  others?: OtherVerdict[];
  /** The ids that still have no verdict. */
  pending: string[];
  /** The validation file, from the workspace's root. */
  file: string;
  /** Telemetry, for the host to send. The verdict that completes the run brings `skill_completed`. */
  events: TelemetryEvent[];
}

/** A blocker of an earlier review that is mended or wrong. Give its `id`, or its `path` and `line`. */
export interface ResolvedFinding {
  /** The id that the gate gives it. */
  id?: string;
  /** With its reviewer's own id: the commit that it was first found at. */
  origin_head_sha?: CommitId;
  /** Its file, as the gate gives it. */
  path?: string;
  /** Its line, likewise. */
  line?: number;
  /** Why it no longer blocks. */
  reason: string;
}

/** The bot that reviews a pull request. */
export type ReviewBot =
  /** `@claude` */
  | "claude"
  /** `@codex` */
  | "codex";

/** One inline comment of a review. */
export interface ReviewComment {
  /** The file. */
  path: string;
  /** The line, or the last line of a range. */
  line: number;
  /** The side that `line` counts in. */
  side: Side;
  /** Its text, in Markdown. */
  body: string;
  /** The first line of a range. */
  start_line?: number;
  /** The side that `start_line` counts in. */
  start_side?: Side;
}

/** What a review does to its pull request. */
export type ReviewEvent =
  /** Approves it. */
  | "APPROVE"
  /** Blocks it. */
  | "REQUEST_CHANGES"
  /** Neither. */
  | "COMMENT";

/** One finding. */
export interface ReviewFinding {
  /** The file, from the repository's root. */
  path: string;
  /** The line in the head, or the last line of a range. */
  line: number;
  /** The first line of a range. */
  start_line?: number | null | undefined;
  /** How much it weighs. */
  severity: FindingSeverity;
  /** What it is about. */
  category: FindingCategory;
  /** A second reviewer's verdict. For a nit it is there, and null. */
  critic?: Critic | null | undefined;
  /** Where it is posted. */
  anchor: AnchorKind;
  /** Why it matters. */
  why: string;
  /** What to do. */
  recommendation: string;
  /**
   * The text that is posted. In version 3 it is `**SEVERITY | CATEGORY** — WHY`, a blank line, and
   * `**Recommendation:** RECOMMENDATION`.
   */
  body: string;
  /** In version 3: its id, which stands once in a list. */
  id?: string | undefined;
  /** In version 3: the commit that it was first found at. */
  origin_head_sha?: CommitId | undefined;
  /** In version 3: what it rests on. */
  assessment?: FindingAssessment | undefined;
  /** The tool that reported it. `derive` writes it. */
  tool?: string | undefined;
}

/** Why a review that was checked approves nothing. */
export type ReviewGap =
  /**
   * A part of it that could change the result was not read. `check` refuses such a review, so only a
   * stored one has this.
   */
  | "not-read"
  /** It names another commit than the head. */
  | "other-commit"
  /** It names another base. */
  | "other-base"
  /** It has findings, and the change has no files. */
  | "empty-change"
  /** It is of less than the change: `prepare` could not show a file that may be source. */
  | "not-shown"
  /** Its model failed on a part of the change. */
  | "unfinished";

/** What to do next, or what came of it all. Add each reply to `replies`, and call again. */
export type ReviewNext =
  /**
   * Give each to the model, several at once if you like. A reply is `{step, body}`, or `{step, body: null, error}`
   * if the model failed. Keep their order.
   */
  | {
    prompts: ModelPrompt[];
  }
  /** Answer these as for `check-next`. */
  | {
    questions: CheckQuestion[];
  }
  /** Send these as for `publish-next`. */
  | {
    requests: HttpRequest[];
  }
  /** Nothing is left to do. */
  | {
    outcome: ReviewOutcome;
  };

/**
 * Reviews a change in steps: asks for a model's reply to each part, checks them, and records or publishes the result.
 *
 * `base` is by default the pull request's, or else `origin/HEAD`.
 */
export interface ReviewNextRequest {
  /** The revision that the change will merge into. The change is from their merge base. */
  base?: string | null | undefined;
  /** The commit under review; by default `HEAD`. */
  head?: string | null | undefined;
  /**
   * End the change at the index. `base` is then `HEAD` by default.
   * @default false
   */
  staged?: boolean | undefined;
  /**
   * End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
   * @default false
   */
  worktree?: boolean | undefined;
  /** In place of `base` and a repository: a unified diff, or a forge's list of the files. */
  diff?: Input | null | undefined;
  /** With `diff`: a JSON object from paths to their text at the head. */
  contents?: Input | null | undefined;
  /** Linters' output, to be checked with the model's. */
  findings?: Input[] | undefined;
  /** The format of `findings`, if they are text: `lines` or `diff`. */
  from?: InputFormat | null | undefined;
  /** Fail if an open finding is at least this severe: `suggestion`, `warning` or `critical`. */
  fail_on?: Level | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
  /**
   * Record the review in `.ephemeral/`, for `gate`. The model is shown the whole branch, and its open blockers.
   * @default false
   */
  write?: boolean | undefined;
  /** The head that was reviewed before. Only what has changed since is shown. With `publish`, the pull request says. */
  since?: string | null | undefined;
  /** The most bytes in a part. The default is 100,000. */
  max_bytes?: number | null | undefined;
  /** The unchanged lines on each side of a change; at least 3. */
  context?: number | null | undefined;
  /**
   * Also show the lines from each hunk's heading down to it.
   * @default false
   */
  to_heading?: boolean | undefined;
  /**
   * Globs for files to show, even if they are excluded, generated, minified or locks.
   * @default []
   */
  include?: string[] | undefined;
  /**
   * Globs for files to leave out, written as in `.gitignore`.
   * @default []
   */
  exclude?: string[] | undefined;
  /**
   * Keep findings about code that the change does not touch.
   * @default false
   */
  keep_pre_existing?: boolean | undefined;
  /**
   * Drop a tool's findings on lines that the change does not add.
   * @default false
   */
  added_lines_only?: boolean | undefined;
  /**
   * Phrases for what CI catches, such as `type error`. A finding whose rule has one is dropped.
   * @default []
   */
  ci_catches?: string[] | undefined;
  /** Without `publish`: the pull request's comments and reviews, as for `check`. */
  posted?: Input[] | undefined;
  /** The login whose markers in `posted` count. */
  posted_by?: string | null | undefined;
  /**
   * Logins that may dismiss a finding, where the forge will not say who may write.
   * @default []
   */
  maintainers?: string[] | undefined;
  /** The most inline comments that are open at once. It is 30 for publishing. */
  max_comments?: number | null | undefined;
  /** `APPROVE` if there is a pass, or `REQUEST_CHANGES` if a finding is open. */
  review_event?: ReviewEvent | null | undefined;
  /**
   * Do not read the base's `reviewproof.toml` or `REVIEW.md`.
   * @default false
   */
  ignore_settings?: boolean | undefined;
  /** Also render the valid findings for posting, as `check` does. */
  output?: OutputFormat | null | undefined;
  /** The pull request to publish on. */
  publish?: PullRequest | null | undefined;
  /**
   * Ask a judge about the valid findings, if there are any.
   * @default false
   */
  judge?: boolean | undefined;
  /**
   * With `diff`: ask for files, in place of `contents`.
   * @default false
   */
  read_file?: boolean | undefined;
  /** A list with one reply for each prompt, question and request so far. */
  replies?: Input | null | undefined;
}

/** What a review came to. */
export interface ReviewOutcome {
  /** How many parts the model was asked about. */
  parts: number;
  /** Those that have no reply which could be read. With any, nothing passes. */
  failed: FailedPart[];
  /** The commit that was reviewed before, if only what has changed since was shown. */
  since?: CommitId;
  /** What the model, or a linter, says of the change as a whole. */
  notes: string[];
  /** The decision on each finding. */
  check: CheckResult;
  /** With `publish`: what was done to the pull request. */
  posting?: Posting;
  /** With `write`: the file of the approval summary. */
  recorded?: string;
  /** With `write`: the blockers of earlier recorded reviews that are still open. They count for `fail_on`. */
  open_blockers?: OpenBlocker[];
}

/** The body of GitHub's request to create a review. */
export interface ReviewPayload {
  /** The reviewed commit. */
  commit_id: CommitId;
  /** What the review does. */
  event: ReviewEvent;
  /** Its text, in Markdown. */
  body: string;
  /** Its inline comments. */
  comments: ReviewComment[];
}

/** A part of a review. */
export type ReviewRoute =
  /** The review of the change. */
  | "independent-review"
  /** The verification of selected findings. */
  | "targeted-verification"
  /** What earlier producers call `independent-review`. */
  | "D7"
  /** What earlier producers call `targeted-verification`. */
  | "D10";

/** What a valid scope decision selects. */
export interface ReviewScope {
  /** The commits to review. */
  selected: CommitRange;
  /** The commits of the whole branch or pull request. */
  full: CommitRange;
  /** Whether only what is new since the last review is reviewed. */
  narrow: boolean;
}

/** The verification of a review's selected findings. */
export interface ReviewVerification {
  /** How far it got, which is the same for every selected finding. */
  state: VerificationState;
  /** Why. */
  reason: string;
  /** The ids of the selected findings of both lists. */
  selected_ids: string[];
}

/** How many risks have each verdict. */
export interface RiskCounts {
  /** Those that pass. */
  pass: number;
  /** Those that fail. */
  fail: number;
  /** Those that are unclear, accepted or not. */
  unclear: number;
  /** The sum of the three. A pending risk is not counted. */
  total: number;
}

/** What an assessment asks a verdict for. */
export type RiskKind =
  /** A risk, whose id is a `risk_id`. */
  | "risk"
  /** An abuse case, whose id is an `abuse_case_id`. */
  | "abuse_case";

/** Where to look for the mitigation of one risk. */
export interface RiskLocations {
  /** The risk. */
  risk: AssessedRisk;
  /** One search for each hint, or for the title if there is none, and for each further term. */
  searches: HintSearch[];
  /** How many files were read. Add your own, and give the sum with the verdict. */
  files_read: number;
  /** How many searches were made. Add your own, and give the sum with the verdict. */
  grep_calls: number;
}

/** What an implementer says a change touches. It can only raise a review's scrutiny. */
export interface RiskSignals {
  /** The format. */
  schema: RiskSignalsSchema;
  /** Who wrote it. */
  producer: SignalProducer;
  /** Where the signals come from. */
  evidence_source: SignalSource;
  /** The left side of the range. */
  reviewed_base_ref: string;
  /** The commit that it names, which need not be the merge base. */
  reviewed_base_sha: CommitId;
  /** The checked-out commit. */
  reviewed_head_sha: CommitId;
  /** `<base>..HEAD` or `<base>...HEAD`. */
  reviewed_range: string;
  /** The files that the range changes. */
  changed_files: string[];
  /** What the change touches. */
  signals: Signals;
  /** Whether the canonical documentation may need to follow. */
  canonical_docs_may_be_affected: boolean;
  /** Whether messages to end users may have changed. */
  end_user_diagnostics_may_be_affected: boolean;
  /** Free text. */
  notes?: string;
  /** What the change owes to the examples of a contract. */
  contract_example_discipline?: ExampleDiscipline;
}

/** The format of risk signals. */
export type RiskSignalsSchema =
  /** The current one. */
  | "branch-review/risk-signals/v1";

/** What the working tree does about a risk. */
export type RiskVerdict =
  /** The code clearly implements the mitigation. */
  | "pass"
  /** The code does not address the risk, or does so wrongly. */
  | "fail"
  /** The repository does not show enough to decide. */
  | "unclear";

/** A verdict on one risk or abuse case, for `assess record`, which also takes a list of them. */
export type RiskVerdictDocument = {
  /** The id of the risk. */
  risk_id?: string | undefined;
  /** The id of the abuse case, in place of `risk_id`. */
  abuse_case_id?: string | undefined;
  verdict: "pass" | "fail" | "unclear";
  /** The reason for the verdict. */
  rationale?: string | undefined;
  /** The code that the verdict rests on. A `pass` needs some. */
  evidence?: (
    /** `path:12-20`. */
    | string
    | {
      /** The file, from the workspace's root. */
      path: string;
      /** `12` or `12-20`: at most 20 lines. */
      lines?: string | undefined;
      /** The code, verbatim, with `...` in place of any secret. */
      snippet?: string | undefined;
    })[] | undefined;
  /** What is missing, and the next step. A `fail` or `unclear` needs it. */
  gap?: string | undefined;
  /** The run that the verdict is for. It is refused once another has begun. */
  run_id?: string | undefined;
  /** For telemetry: the files read for this risk. */
  files_read?: number | undefined;
  /** For telemetry: the searches made for this risk. */
  grep_calls?: number | undefined;
  /** For telemetry. By default, the time since the last checkpoint. */
  duration_ms?: number | undefined;
};

/** Why a topical review did not finish. */
export type RouteDisposition =
  /** It lacked context. */
  | "NEEDS_CONTEXT"
  /** It said that it failed. */
  | "FAILED"
  /** Its controller saw it fail. */
  | "CONTROLLER_OBSERVED_FAILURE";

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

/** What a review covers, and why. */
export interface ScopeDecision {
  /** The format, which goes with the surface. */
  schema: ScopeSchema;
  /** What is being reviewed. */
  surface: Surface;
  /** Whether there was an earlier review. */
  mode: ScopeMode;
  /** The commit under review. */
  head_sha: CommitId;
  /** The commit that was last reviewed. */
  last_reviewed_sha: CommitId | null;
  /** `<base>...HEAD` for a branch; `<merge base>..<head>` for a pull request. */
  full_range: string;
  /** `<last_reviewed_sha>..HEAD` if that commit is usable, else the full range. */
  candidate_narrow_range: string;
  /** The range to review: the candidate if the review is narrow, else the full range. */
  selected_range: string;
  /** Whether only what is new since the last review is reviewed. */
  is_followup_narrow: boolean;
  /** Why that range was selected. */
  selection_reason: string;
  /** Every mechanical reason that holds, and the reviewer's own. */
  escalation_reasons: EscalationReason[];
  /** The files that the selected range changes. */
  changed_files: string[];
  /** Their lower-cased endings. */
  language_hints: string[];
  /** What is known of the earlier review. */
  prior_context: PriorContext;
  /** What Git and the policy say. */
  mechanical_facts: MechanicalFacts;
  /** What the reviewer says. */
  semantic_decision: SemanticDecision;
  /** For a branch: the classes of the escalation reasons. */
  scope_reason_codes?: ScopeReasonCode[];
  /** For a branch: the decision in words. */
  scope_explanation?: string;
  /** For a pull request: the provider's evidence. */
  artifacts?: EvidenceLink;
}

/** What to do about an issue's size. */
export type ScopeDisposition =
  /** Keep it as it is. */
  | "ok"
  /** Keep one issue, with its parts as a checklist in the body. */
  | "checklist"
  /** Keep the core part, and file each other part by itself. */
  | "split"
  /** File the large parts, and make the parent a checklist of all. */
  | "umbrella"
  /** Keep the core, and move the rest to a Future note. */
  | "narrow";

/** Whether there was an earlier review. */
export type ScopeMode =
  /** There was none. */
  | "initial"
  /** There was one. */
  | "follow-up";

/** A class of escalation reasons. */
export type ScopeReasonCode =
  /** There is no usable earlier review. */
  | "range_validation"
  /** Too many files changed. */
  | "file_count"
  /** A governed or configured path changed. */
  | "governed_path"
  /** Something that others build on changed. */
  | "language_or_surface_change"
  /** The meaning of the code may have changed. */
  | "semantic_contract_risk"
  /** There is no reason to escalate. */
  | "narrow_allowed";

/** The format of a scope decision. */
export type ScopeSchema =
  /** For a pull request. */
  | "pr-review/scope-decision/v1"
  /** For a branch. */
  | "branch-review/scope-decision/v1";

/** What the reviewer says about a scope. */
export interface SemanticDecision {
  /** That the change was judged for reasons to escalate. It must be true. */
  checked: boolean;
  /** Whether that judgement was inconclusive. */
  ambiguous: boolean;
  /** Free text. */
  notes: string;
}

/** `reviewproof.toml`, at the root of the base: defaults for the fields of requests that have these names. */
export interface Settings {
  /** Fail if an open finding is at least this severe. */
  fail_on?: FailOn | null | undefined;
  /**
   * Fail on a warning about the input too.
   * @default false
   */
  strict?: boolean | undefined;
  /**
   * Globs for files to leave out of a model's input, written as in `.gitignore`.
   * @default []
   */
  exclude?: string[] | undefined;
  /**
   * Globs for files to show, even if they are excluded, generated, minified or locks.
   * @default []
   */
  include?: string[] | undefined;
  /** The most bytes in one part of a model's input. */
  max_bytes?: number | null | undefined;
  /** The unchanged lines that a model sees on each side of a change. */
  context?: number | null | undefined;
  /**
   * Also show it the lines from each hunk's heading.
   * @default false
   */
  to_heading?: boolean | undefined;
  /**
   * Keep findings about code that the change does not touch.
   * @default false
   */
  keep_pre_existing?: boolean | undefined;
  /**
   * Drop a tool's findings on lines that the change does not add.
   * @default false
   */
  added_lines_only?: boolean | undefined;
  /**
   * Phrases for what CI catches. A code finding whose rule has one is dropped.
   * @default []
   */
  ci_catches?: string[] | undefined;
  /** The most inline comments that are open at once. */
  max_comments?: number | null | undefined;
  /**
   * Logins that may dismiss a finding, where the forge will not say who may write.
   * @default []
   */
  maintainers?: string[] | undefined;
  /**
   * For `review`: what to tell the model of the files that match each glob.
   * @default {}
   */
  guidelines?: Record<string, string> | undefined;
}

/** Whether a diagnostic fails the check. */
export type Severity =
  /** It fails the check. */
  | "error"
  /** It does not, unless warnings are denied. */
  | "warning";

/** The version of a file that a line number counts in. */
export type Side =
  /** The base, for a deleted line. */
  | "LEFT"
  /** The head, for an added or unchanged line. */
  | "RIGHT";

/** Whether a change touches something. */
export type Signal =
  /** It does not. */
  | "none"
  /** It does. */
  | "present"
  /** Nobody said. */
  | "unknown";

/** Who writes risk signals. */
export type SignalProducer =
  /** The agent that made the change. */
  | "play-subagent-execution";

/** Where risk signals come from. */
export interface SignalSource {
  /** What kind of source it is. */
  kind: SignalSourceKind;
  /** Its file, from the repository's root. */
  path?: string;
  /** What it says, in short. */
  summary?: string;
}

/** Where risk signals come from. */
export type SignalSourceKind =
  /** The implementer's last hand-off. */
  | "executor-terminal-handoff";

/** The six things that a change may touch. */
export interface Signals {
  /** Behaviour that users see. */
  user_facing_behavior: Signal;
  /** Examples in the documentation. */
  documentation_examples: Signal;
  /** Error messages and warnings. */
  diagnostics: Signal;
  /** A promise to others. */
  contract: Signal;
  /** Generated output. */
  generated_output: Signal;
  /** A governed path. */
  governance_path: Signal;
}

/** An identifier or an endpoint that the documents name. */
export interface SoughtName {
  /** The name. */
  name: string;
  /** Its first line at the head, in the code that changed or that the documents name. */
  found_at: Citation | null;
}

/** Some lines of any file at the head. */
export interface SourceExcerpt {
  /** The file. */
  path: string;
  /** Each line as `12: text`. */
  text: string;
}

/** Some lines of a file. With only a diff, those that it does not show are left out. */
export interface SourceWindow {
  /** The first and the last line. */
  lines: Lines;
  /** Each line as `12: text`, as `prepare` would show it. */
  text: string;
}

/** The model of one stage, after every override and clamp. */
export interface Stage {
  /** Its name, such as `Opus 5.5`. */
  model: string;
  /** The effort that it runs at. */
  effort: StageEffort;
  /** What runs it. */
  runner: StageRunner;
  /** The id that a Codex or Cursor stamp gives. It is the issue's text: keep it from a shell. */
  model_id?: string;
}

/** How hard a model works. */
export type StageEffort =
  /** The least. */
  | "low"
  /** More than `low`. */
  | "medium"
  /** More than `medium`. */
  | "high"
  /** More than `high`. */
  | "xhigh"
  /** The most. */
  | "max";

/** What runs a model. */
export type StageRunner =
  /** Claude itself. */
  | "claude"
  /** The Codex CLI. */
  | "codex"
  /** The Cursor CLI. */
  | "cursor";

/** A piece of evidence that is not in the working tree. */
export interface StaleEvidence {
  /** The id of its risk. */
  risk_id: string;
  /** Its file. */
  path: string;
  /** The lines where it was. */
  lines: Lines | null;
}

/** The kind of review that a finding comes from. */
export type Stream =
  /** A review of code. */
  | "code"
  /** A review of prose. */
  | "style"
  /** A review of the pull request's title and description. */
  | "conventions";

/** A model's findings, in a form that OpenAI's and Anthropic's strict modes take. */
export interface StrictFindings {
  /** One for each fault; empty if there is none. */
  findings: {
    /** The file, as its heading gives it; null for the change as a whole. */
    path: string | null;
    /** The faulty lines, whole and verbatim, with the numbers in front of them. */
    quote: string | null;
    /** What kind of fault it is, in one to three words. */
    rule: string;
    /** What goes wrong, and when, in Markdown. */
    evidence: string;
    /** Code to put in place of exactly the quoted lines, without numbers. */
    replacement: string | null;
    severity: "critical" | "warning" | "suggestion";
  }[];
  /** The review in a sentence or two. */
  summary: string | null;
  /** The earlier findings that are mended or wrong; empty if none was shown. */
  resolved: {
    /** The earlier finding's id. */
    id: string;
    /** Why it no longer holds. */
    reason: string;
  }[];
}

/** Why a suggestion is not offered, though the lines that it replaces are known. */
export type SuggestionFault =
  /** It would leave a bracket or a tag unmatched. */
  | "bracket"
  /** It would leave a string open. */
  | "string"
  /** It would leave a comment open, or put code in one. */
  | "comment"
  /** Its blocks or its indentation do not fit the code around it. */
  | "block"
  /** It would leave a block with no body. */
  | "empty-block"
  /** It would cut a statement short, or run it into the next. */
  | "statement"
  /** It has a comment or an ellipsis in place of code. */
  | "elision"
  /** It repeats a line beside those that it replaces. */
  | "repeat"
  /** It has line numbers or a diff's marks. */
  | "gutter"
  /** Its edits are far apart, so it is shown as a diff. */
  | "far-apart";

/** The format of an approval summary. */
export type SummarySchema =
  /** For findings of versions 1 and 2. */
  | "branch-review/approval-summary/v1"
  /** For findings of version 3. */
  | "branch-review/approval-summary/v2";

/** What is being reviewed. */
export type Surface =
  /** A pull request, whose diff the provider vouches for. */
  | "pr-review"
  /** A local branch. */
  | "branch-review";

export type TelemetryErrorClass = "network" | "timeout" | "auth" | "validation" | "not_found" | "rate_limited" | "server" | "unknown";

/** The arguments of one call to `save_plugin_telemetry`. Serialize it, and send it as it is. */
export type TelemetryEvent = {
  event: "skill_invoked";
  skill: TelemetrySkill;
  run_id: Uuid;
  assessment_id?: Uuid;
} | {
  event: "assessment_loaded";
  skill: TelemetrySkill;
  assessment_id: Uuid;
  run_id: Uuid;
  outcome: TelemetryOutcome;
  duration_ms: number;
} | {
  event: "risk_validated";
  skill: TelemetrySkill;
  assessment_id: Uuid;
  risk_id: Uuid;
  run_id: Uuid;
  verdict: RiskVerdict;
  evidence_count: number;
  files_read: number;
  grep_calls: number;
  duration_ms: number;
} | {
  event: "skill_completed";
  skill: TelemetrySkill;
  assessment_id: Uuid;
  run_id: Uuid;
  verdict_counts: RiskCounts;
  duration_ms: number;
  workspace: TelemetryWorkspace;
} | {
  event: "skill_failed";
  skill: TelemetrySkill;
  run_id: Uuid;
  outcome: TelemetryOutcome;
  error_class: TelemetryErrorClass;
  duration_ms: number;
};

export type TelemetryOutcome = "ok" | "error";

export type TelemetrySkill = "seezo-validate";

export interface TelemetryWorkspace {
  branch: string | null;
  dirty: boolean | null;
}

/** How a branch review ended. */
export type TerminalState =
  /** With nothing to mend. */
  | "approved"
  /** With nits or carried findings, but no blocker. */
  | "approved_with_nits"
  /** With a blocker, or a part of the review that did not finish. */
  | "blocked"
  /** The review itself cannot be trusted. */
  | "invalid";

/** What a review thread is. */
export type ThreadClass =
  /** It asks for a change. */
  | "actionable"
  /** It has been resolved. */
  | "resolved"
  /** Its lines have changed since. */
  | "outdated"
  /** Only bots wrote in it. */
  | "bot-boilerplate"
  /** It asks for a review. */
  | "review-request"
  /** It has only reactions. */
  | "reaction-only"
  /** It is talk that asks for nothing. */
  | "conversation"
  /** It could not be classified. */
  | "unknown";

/** One comment in a thread. */
export interface ThreadComment {
  /** Who wrote it. */
  author: string;
  /** What they are to the repository, such as `MEMBER`. */
  author_association: string | null;
  /** When, in UTC. */
  created_at: string;
  /** When it last changed, in UTC. */
  updated_at: string;
  /** Its text. */
  body: string;
  /** Whether a bot wrote it. */
  is_bot: boolean;
  /** Why it is hidden, if it is. */
  minimized_reason: string | null;
}

/** One comment in a thread. */
export interface ThreadCommentInput {
  /** Who wrote it. */
  author: string;
  /** What they are to the repository, such as `MEMBER`. */
  author_association?: string | null | undefined;
  /** When, in UTC. */
  created_at: string;
  /** When it last changed, in UTC. */
  updated_at: string;
  /** Its text. */
  body: string;
  /** Whether a bot wrote it. */
  is_bot: boolean;
  /** Why it is hidden, if it is. */
  minimized_reason?: string | null | undefined;
}

/** The caller's judgement of one thread, in place of the mechanical one. */
export interface ThreadOverride {
  /** The thread. */
  thread_id: string;
  /** What it is. */
  classification?: ThreadClass | null | undefined;
  /** What it says, in short. A thread that is not open is shown to the reviewer only through this. */
  summary?: string | null | undefined;
  /** Leaves it out altogether, for this reason. An actionable thread cannot be left out. */
  drop_reason?: string | null | undefined;
}

/** Your judgement of some review threads, for `derive prior-threads`. */
export type ThreadOverrides = ThreadOverride[];

/** A topical review. */
export type TopicalRoute =
  /** Route D7. */
  | "D7"
  /** Route D8. */
  | "D8"
  /** Route D9. */
  | "D9";

/** Text that gave no item, and that may still ask for something. */
export interface UnreadEntry {
  /** A hash of its text. A judgement gives it under `items` or under `dismissed`. */
  id: string;
  /** Neighbouring blocks of one section, on one line; of a whole file, its start. */
  text: string;
  /** Where it starts. */
  place: ItemPlace;
  /** Whether the change deletes or rewrites it in its document. Its place is then at the base. */
  withdrawn: boolean;
}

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

/** Why an issue needs an update. */
export type UpdateReason =
  /** A material claim is Refuted. */
  | "refuted-claim"
  /** A material claim is Conditional. */
  | "conditional-claim"
  /** The architecture is Underspecified or Infeasible. */
  | "architecture-gap"
  /** The proposal has gaps, or contradicts itself. */
  | "consistency-gap"
  /** A concern is material. */
  | "concern"
  /** The issue omits a site that the work needs. */
  | "missing-scope"
  /** Closing was proposed, and work is left. */
  | "work-remains"
  /** The body lacks the checklist of its parts. */
  | "restructure"
  /** The title has no score. */
  | "missing-prefix"
  /** The title or the rationale line has another score. */
  | "score-differs"
  /** The rationale line has other grades. */
  | "grades-differ";

/** A UUID. */
export type Uuid = string;

/**
 * Checks a branch's approval summary with the scope decision and the findings that it links. A valid
 * summary can still be blocking.
 */
export interface ValidateApprovalSummaryRequest {
  /** The commit under review. */
  head_sha: CommitId;
  /** The approval summary. */
  approval_summary: Input;
  /** Stands in for the linked scope decision, which is otherwise read from its file. */
  scope_decision?: Input | null | undefined;
  /** Stands in for the linked findings, which are otherwise read from their file. */
  findings?: Input | null | undefined;
  /** The path that it must link as its scope decision. */
  expected_scope_decision_file?: string | null | undefined;
  /** The path that it must link as its findings. */
  expected_findings_file?: string | null | undefined;
  /** The configured pattern that the scope was decided under. */
  configured_path_pattern?: Pattern | null | undefined;
  /** The one version that the findings may have. The default is any. */
  findings_schema?: FindingsSchema | null | undefined;
  /**
   * What to do if the head is no longer checked out.
   * @default "report"
   */
  warnings?: Warnings | undefined;
}

/** Checks a pull request's scope, and that each inline finding lies in one hunk of the reviewed diff. */
export interface ValidateDiffAnchorsRequest {
  /** The scope decision, and what it is held to. */
  scope: ValidateScopeDecisionRequest;
  /** The findings. */
  findings: Input;
  /** The one version that the findings may have. The default is any. */
  findings_schema?: FindingsSchema | null | undefined;
  /**
   * What to do about an anchor that GitHub would refuse.
   * @default "report"
   */
  warnings?: Warnings | undefined;
}

/** Checks the review threads that a pull request already has. */
export interface ValidatePriorThreadsRequest {
  /** The commit under review. */
  head_sha: CommitId;
  /** The prior threads. */
  prior_threads: Input;
}

/** Checks an implementer's risk signals against Git. */
export interface ValidateRiskSignalsRequest {
  /** The commit under review, which must be checked out. */
  head_sha: CommitId;
  /** The risk signals. */
  risk_signals: Input;
  /** The range that they must be about: `BASE..HEAD` or `BASE...HEAD`. */
  expected_reviewed_range: string;
}

/** Checks a scope decision, and on a pull request its provider evidence, against Git and a policy. */
export interface ValidateScopeDecisionRequest {
  /** What is being reviewed. */
  surface: Surface;
  /** The commit under review. */
  head_sha: CommitId;
  /** The scope decision. */
  scope_decision: Input;
  /**
   * For a branch, the base that the range must start from. For a pull request, which needs it, the
   * full id of the merge base.
   */
  base_ref?: string | null | undefined;
  /** The provider evidence, which a pull request needs. */
  provider_scope_evidence?: Input | null | undefined;
  /**
   * The kind of prior context that the decision must name.
   * @default "none"
   */
  expected_prior_context_kind?: PriorContextKind | undefined;
  /** The path of that context. */
  expected_prior_context_path?: string | null | undefined;
  /** A follow-up that changes a matching path must be full. The default is branch review's own. */
  governed_path_pattern?: Pattern | null | undefined;
  /** So must one that changes a path that matches this. */
  configured_path_pattern?: Pattern | null | undefined;
  /** So must one that changes more files than this. The default is 5. */
  max_narrow_changed_files?: number | null | undefined;
  /** Whether a reviewer may escalate because it could not classify the change. The default is true. */
  allow_ambiguous_full_escalation?: boolean | null | undefined;
}

/** Why a blocking finding was sent to the verifier. */
export type VerificationSelection =
  /** It was not. */
  | "none"
  /** Much depends on it. */
  | "consequential"
  /** Somebody disagrees. */
  | "disputed"
  /** The reviewer is not sure. */
  | "uncertain";

/** How far the verification of findings got. */
export type VerificationState =
  /** None was selected for it. */
  | "not-required"
  /** It gave its verdicts. */
  | "completed"
  /** It did not finish. */
  | "incomplete";

/** What to do about things that are allowed but likely to go wrong. */
export type Warnings =
  /** Do not look for them. */
  | "ignore"
  /** List them, and pass. */
  | "report"
  /** List them as errors, and fail. */
  | "deny";
