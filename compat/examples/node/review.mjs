// Reviews a branch and a pull request, each twice. Every artifact stays in memory.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  compareApprovedPayload,
  deriveEvidence,
  derivePayload,
  derivePriorThreads,
  deriveScope,
  deriveSummary,
  validateApprovalSummary,
} from "reviewproof";

const cwd = mkdtempSync(join(tmpdir(), "shop-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
const identity = ["-c", "user.name=Shop", "-c", "user.email=shop@example.com"];
/** @param {string[]} args */
const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8" });

/** @param {string} line */
function commit(line) {
  writeFileSync(join(cwd, "tax.js"), `${line}\n`);
  git("add", ".");
  git("commit", "--quiet", "--message=Change");
  return git("rev-parse", "HEAD").trim();
}

/**
 * @template T
 * @param {Promise<import("reviewproof").Report<T>>} pending
 */
async function valid(pending) {
  const report = await pending;
  assert(report.ok, JSON.stringify(report.diagnostics));
  return report.result;
}

/** @param {object[]} findings */
const envelope = (findings) => ({ schema: "play-review/findings/v1", findings, carry_forward: [] });

/**
 * @param {string} head_sha
 * @param {object[]} found
 * @param {string | null} last_reviewed
 */
async function reviewBranch(head_sha, found, last_reviewed) {
  const scope = await valid(
    deriveScope({ surface: "branch-review", base: "main", checked: true, last_reviewed }, { cwd }),
  );
  const linked = { scope_decision: scope.text, findings: envelope(found) };
  const summary = await valid(deriveSummary(linked, { cwd }));
  const approval = await valid(
    validateApprovalSummary({ head_sha, approval_summary: summary.text, ...linked }, { cwd }),
  );
  return [scope.artifact.is_followup_narrow, approval.gate_result];
}

/**
 * What GitHub would return. In a real pipeline these come from Octokit or `gh`.
 * @param {string} head
 */
function fetchPullRequest(head) {
  const reviewThreads = { pageInfo: { hasNextPage: false }, nodes: [] };
  return {
    pull_request: {
      number: 7,
      base: { sha: base, repo: { full_name: "example/shop" } },
      head: { sha: head },
    },
    files: [{ filename: "tax.js", status: "modified", additions: 1, deletions: 1 }],
    diff: git("diff", "main...HEAD"),
    threads: { data: { repository: { pullRequest: { number: 7, reviewThreads } } } },
  };
}

/**
 * @param {string} head_sha
 * @param {object[]} found
 * @param {string | null} last_reviewed
 */
async function reviewPullRequest(head_sha, found, last_reviewed) {
  const { threads, ...replies } = fetchPullRequest(head_sha);
  const evidence = await valid(deriveEvidence(replies, { cwd }));
  const prior = last_reviewed ? await valid(derivePriorThreads({ threads }, { cwd })) : null;
  const proven = /** @type {const} */ ({
    surface: "pr-review",
    provider_scope_evidence: evidence.text,
  });
  const judgement = { checked: true, last_reviewed, prior_context: prior?.path ?? null };
  const decision = await valid(deriveScope({ ...proven, ...judgement }, { cwd }));
  const review = /** @type {const} */ ({
    findings: envelope(found),
    review_body: "Reviewed.",
    review_event: found.length > 0 ? "REQUEST_CHANGES" : "APPROVE",
  });
  const payload = await valid(derivePayload({ ...review, scope_decision: decision.text }, { cwd }));

  // Once somebody has approved the payload, check it again just before it is posted.
  const scope = {
    ...proven,
    head_sha,
    base_ref: evidence.artifact.provider_pr_diff_base_sha,
    scope_decision: decision.text,
    expected_prior_context_kind: decision.artifact.prior_context.kind,
    expected_prior_context_path: judgement.prior_context,
  };
  const posted = await valid(
    compareApprovedPayload({ scope, ...review, review_payload: payload.text }, { cwd }),
  );
  return [posted.event, posted.comments.length];
}

git("init", "--quiet", "--initial-branch=main");
const base = commit("export const withTax = (sum) => sum;");
git("checkout", "--quiet", "-b", "topic");

const first = commit("export const withTax = (sum) => sum * 1.2;");
const blocker = {
  path: "tax.js",
  line: 1,
  anchor: "natural",
  severity: "Blocking",
  category: "Logic",
  why: "The total is not rounded.",
  recommendation: "Round it.",
  body: "Round to whole cents.",
};
assert.deepEqual(await reviewBranch(first, [blocker], null), [false, "blocking"]);
assert.deepEqual(await reviewPullRequest(first, [blocker], null), ["REQUEST_CHANGES", 1]);

const second = commit("export const withTax = (sum) => Math.round(sum * 1.2);");
assert.deepEqual(await reviewBranch(second, [], first), [true, "passing"]);
assert.deepEqual(await reviewPullRequest(second, [], first), ["APPROVE", 0]);

assert(!existsSync(join(cwd, ".ephemeral")));
console.log("blocked, then approved");
