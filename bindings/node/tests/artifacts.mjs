// A valid document of each artifact format, with its optional keys, and the call that reads it.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Repository } from "reviewproof";
import { review, write } from "./scratch.mjs";

const CANONICAL = "canonical-git-diff/v1";
const TIME = "2026-01-01T00:00:00Z";

function providerEvidence({ base, head, sha256, files }) {
  const entries = files.map(
    ({ path, status, previous_path, additions, deletions, patch_sha256 }) => ({
      ...{ path, status, previous_path, additions, deletions, patch_sha256 },
      changes: additions + deletions,
      patch_available: true,
    }),
  );
  return {
    schema: "pr-review/provider-scope-evidence/v2",
    provider: "github",
    repository: "example/shop",
    pr_number: 1,
    evidence_complete: true,
    baseRefOid: base,
    headRefOid: head,
    local_review_head_sha: head,
    provider_pr_diff_base_sha: base,
    full_pr_diff_range: `${base}..${head}`,
    digest_provenance: {
      schema: "pr-review/digest-provenance/v1",
      provider_diff: CANONICAL,
      local_diff: CANONICAL,
      provider_patches: CANONICAL,
      local_patches: CANONICAL,
    },
    provider_files: entries,
    local_files: entries,
    provider_diff_sha256: sha256,
    local_diff_sha256: sha256,
  };
}

function priorThreads(head_sha) {
  const comment = { author: "reviewer", author_association: "MEMBER", body: "Why?", is_bot: false };
  return {
    schema: "pr-review/prior-threads/v1",
    provider: "github",
    pr_number: 1,
    head_sha,
    threads: [
      {
        ...{ thread_id: "T1", is_resolved: false, is_outdated: false, path: "src/tax.js" },
        ...{ line: 2, original_line: 2, start_line: null, original_start_line: 1 },
        ...{ classification: "actionable", model_context: "include" },
        ...{ staleness_reason: "", summary: "" },
        comments: [{ ...comment, created_at: TIME, updated_at: TIME, minimized_reason: null }],
      },
    ],
    dropped: [{ thread_id: "T2", classification: "resolved", reason: "It is resolved." }],
  };
}

function riskSignals({ base, head }) {
  return {
    schema: "branch-review/risk-signals/v1",
    producer: "play-subagent-execution",
    evidence_source: { kind: "executor-terminal-handoff", path: "plan.md", summary: "Done." },
    reviewed_base_ref: "main",
    reviewed_base_sha: base,
    reviewed_head_sha: head,
    reviewed_range: "main...HEAD",
    changed_files: ["src/tax.js"],
    signals: {
      ...{ user_facing_behavior: "present", documentation_examples: "none", diagnostics: "none" },
      ...{ contract: "unknown", generated_output: "none", governance_path: "none" },
    },
    canonical_docs_may_be_affected: false,
    end_user_diagnostics_may_be_affected: false,
    notes: "",
    contract_example_discipline: {
      present: true,
      source: "extracted-plan-task-execution-context",
      obligations: "Examples pass.",
      consumer_rule: "Run them.",
      proof_obligations: { valid_examples_pass: true, invalid_families_fail: true },
    },
  };
}

function targetedFindings(head, nit) {
  const assessed = (id, severity, critic, assessment) => ({
    ...{ ...nit, id, origin_head_sha: head, severity, critic },
    body: `**${severity} | ${nit.category}** — ${nit.why}\n\n**Recommendation:** ${nit.recommendation}`,
    assessment: { assessed_head_sha: head, basis: "It was read.", ...assessment },
  });
  const fresh = { state: "fresh", reuse_checked_head_sha: null };
  const reused = { state: "reused", reuse_checked_head_sha: head };
  return {
    schema: "play-review/findings/v3",
    review_head_sha: head,
    findings: [
      assessed("A", "Blocking", null, {
        ...fresh,
        selection: "disputed",
        verification: "incomplete",
      }),
    ],
    carry_forward: [
      assessed("B", "Nit", null, { ...reused, selection: "none", verification: "not-required" }),
    ],
    verification: { state: "incomplete", selected_ids: ["A"], reason: "It timed out." },
    incomplete_review_routes: [{ route: "targeted-verification", disposition: "FAILED" }],
    prior_dispositions: [
      {
        id: "C",
        origin_head_sha: head,
        status: "resolved",
        assessed_head_sha: head,
        reason: "So.",
      },
    ],
    presentation_overrides: [
      { id: "A", action: "reclassify", severity: "Nit", category: "Tests" },
      { id: "B", action: "drop" },
    ],
  };
}

/** Gives the repository, and rows of a format, a document, an operation and its request for one. */
export function artifacts(t) {
  const { cwd, head: head_sha, ...files } = review(t);
  const repo = new Repository(cwd);
  const read = (name) => JSON.parse(readFileSync(join(cwd, files[name])));
  const diff = repo.diffSync({ range: "main...HEAD" }).result;
  const range = `${diff.base}..${head_sha}`;

  const evidenceFile = `.ephemeral/topic-${head_sha}-provider-scope-evidence.json`;
  const { scope_reason_codes: _codes, scope_explanation: _explanation, ...common } = read("scope");
  /** Saves `evidence`, and gives a scope decision that links it. */
  const linking = (evidence) => {
    const text = JSON.stringify(evidence);
    write(cwd, evidenceFile, text);
    return {
      ...{ ...common, schema: "pr-review/scope-decision/v1", surface: "pr-review" },
      ...{ full_range: range, selected_range: range, candidate_narrow_range: range },
      artifacts: {
        provider_scope_evidence_file: evidenceFile,
        provider_scope_evidence_sha256: createHash("sha256").update(text).digest("hex"),
      },
    };
  };
  const policy = { head_sha, governed_path_pattern: "^docs/", max_narrow_changed_files: 5 };
  const onBranch = (scope_decision) => ({ ...policy, surface: "branch-review", scope_decision });
  const onPullRequest = (scope_decision) => ({
    ...{ ...policy, surface: "pr-review", scope_decision, base_ref: diff.base },
    provider_scope_evidence: { path: evidenceFile },
  });

  const evidence = providerEvidence(diff);
  const pullScope = linking(evidence);
  const [nit] = read("findings").findings;
  const findings = {
    schema: "play-review/findings/v2",
    findings: [{ ...nit, start_line: 1 }],
    carry_forward: [{ ...nit, severity: "Blocking", critic: "VALID" }],
    incomplete_topical_routes: [{ route: "D7", disposition: "FAILED" }],
  };
  const comment = { path: nit.path, line: 2, side: "RIGHT", body: nit.body };
  const payload = {
    ...{ commit_id: head_sha, event: "COMMENT", body: "Fine." },
    comments: [{ ...comment, start_line: 1, start_side: "RIGHT" }],
  };
  const posting = {
    scope: onPullRequest(pullScope),
    findings,
    review_body: "Fine.",
    review_event: "COMMENT",
  };

  const targeted = targetedFindings(head_sha, nit);
  const linked = { findings: targeted, scope_decision: read("scope") };
  const targetedSummary = repo.deriveSummarySync(linked).result.artifact;

  const rows = [
    ["scope-decision", read("scope"), "validate-scope-decision", onBranch],
    ["scope-decision", pullScope, "validate-scope-decision", onPullRequest],
    [
      "findings",
      read("findings"),
      "validate-diff-anchors",
      (it) => ({ scope: posting.scope, findings: it }),
    ],
    [
      "findings",
      findings,
      "validate-diff-anchors",
      (it) => ({ scope: posting.scope, findings: it }),
    ],
    [
      "findings",
      targeted,
      "validate-diff-anchors",
      (it) => ({ scope: posting.scope, findings: it }),
    ],
    [
      "approval-summary",
      targetedSummary,
      "validate-approval-summary",
      (it) => ({ head_sha, approval_summary: it, ...linked }),
    ],
    [
      "review-payload",
      payload,
      "compare-approved-payload",
      (it) => ({ ...posting, review_payload: it }),
    ],
    [
      "approval-summary",
      read("summary"),
      "validate-approval-summary",
      (it) => ({ head_sha, approval_summary: it }),
    ],
    [
      "prior-threads",
      priorThreads(head_sha),
      "validate-prior-threads",
      (it) => ({ head_sha, prior_threads: it }),
    ],
    [
      "risk-signals",
      riskSignals(diff),
      "validate-risk-signals",
      (it) => ({ head_sha, risk_signals: it, expected_reviewed_range: "main...HEAD" }),
    ],
    // Last, because it writes over the evidence that the others link.
    [
      "provider-scope-evidence",
      evidence,
      "validate-scope-decision",
      (it) => onPullRequest(linking(it)),
    ],
  ];
  return { repo, rows };
}
