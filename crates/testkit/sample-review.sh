#!/usr/bin/env bash
# Makes the current folder, which is empty, a repository whose branch `topic` has been reviewed and
# approved with one nit. Prints the reviewed commit. The tests of the bindings share it.
set -euo pipefail

export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null
commit() { git add . && git -c user.name=Test -c user.email=test@example.com commit --quiet --message="$1"; }
digest() { { sha256sum 2>/dev/null || shasum -a 256; } <"$1" | cut -c1-64; }

git init --quiet --template= --initial-branch=main
mkdir src .ephemeral
echo .ephemeral/ >.gitignore
printf 'export function withTax(sum) {\n  return sum;\n}\n' >src/tax.js
commit "Start"
git checkout --quiet -b topic
printf 'export function withTax(sum) {\n  return sum * 1.2;\n}\n' >src/tax.js
commit "Add tax"
head=$(git rev-parse HEAD)

scope=.ephemeral/topic-scope-decision.json
cat >$scope <<END
{
  "schema": "branch-review/scope-decision/v1",
  "surface": "branch-review",
  "head_sha": "$head",
  "mode": "initial",
  "full_range": "main...HEAD",
  "selected_range": "main...HEAD",
  "candidate_narrow_range": "main...HEAD",
  "is_followup_narrow": false,
  "last_reviewed_sha": null,
  "selection_reason": "This is the first review.",
  "escalation_reasons": ["not-followup"],
  "changed_files": ["src/tax.js"],
  "language_hints": ["js"],
  "prior_context": { "kind": "none", "path": null },
  "mechanical_facts": {
    "changed_file_count": 1,
    "followup_sha_usable": false,
    "mechanical_escalate_full": true,
    "mechanical_escalation_reason": "not-followup"
  },
  "semantic_decision": { "checked": true, "ambiguous": false, "notes": "" },
  "scope_reason_codes": ["range_validation"],
  "scope_explanation": "This is the first review."
}
END

findings=.ephemeral/topic-$head-findings.json
cat >"$findings" <<END
{
  "schema": "play-review/findings/v1",
  "findings": [
    {
      "path": "src/tax.js",
      "line": 2,
      "start_line": null,
      "severity": "Nit",
      "category": "Maintainability",
      "critic": null,
      "anchor": "natural",
      "why": "The rate has no name.",
      "recommendation": "Name it.",
      "body": "Name the rate."
    }
  ],
  "carry_forward": []
}
END

cat >.ephemeral/topic-approval-summary.json <<END
{
  "schema": "branch-review/approval-summary/v1",
  "surface": "branch-review",
  "review_head_sha": "$head",
  "base_ref": "main",
  "full_range": "main...HEAD",
  "selected_range": "main...HEAD",
  "scope_decision_file": "$scope",
  "scope_decision_sha256": "$(digest $scope)",
  "findings_file": "$findings",
  "findings_sha256": "$(digest "$findings")",
  "terminal_state": "approved_with_nits",
  "blocker_count": 0,
  "nit_count": 1,
  "carry_forward_count": 0
}
END

echo "$head"
