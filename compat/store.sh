#!/usr/bin/env bash
# store.sh BINARY FOLDER: has a released binary write one of each stored format into FOLDER.
# `history` there is the repository, for `git fast-import`; the rest is laid over its work tree.
set -euo pipefail

binary=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
here=$(realpath "$(dirname "$0")")
PATH=$here/../crates/testkit/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
for role in AUTHOR COMMITTER; do
  export "GIT_${role}_NAME=Test" "GIT_${role}_EMAIL=test@example.com" "GIT_${role}_DATE=2026-01-01T00:00:00Z"
done
reviewproof() { "$binary" "$@"; }

git init -q -b main && git remote add origin https://github.com/example/shop.git
mkdir src .ephemeral given stored
cat >src/cart.js <<'END'
export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function isEmpty(items) {
  return items.length === 0;
}
END
printf 'def count(item):\n    return item.count\n' >src/count.py
git add src && git commit -qm "Add the cart"
git update-ref refs/remotes/origin/main main
git checkout -qb topic
sed -i.old 's/item.price;/item.price * item.count;/; s/return sum;/return round(sum);/' src/cart.js && rm src/cart.js.old
printf 'export function withTax(sum) {\n  return sum * 1.2;\n}\n' >src/tax.js
git add src && git commit -qm "Count units, and add tax"

# Artifacts, of a pull request and of a branch. Their scope decisions have the same name.
cat >given/review.json <<'END'
{"schema": "play-review/findings/v1", "carry_forward": [], "findings": [{
  "path": "src/tax.js", "line": 2, "anchor": "natural", "severity": "Nit", "category": "Maintainability",
  "critic": null, "why": "The rate has no name.", "recommendation": "Name it.", "body": "Name the rate."}]}
END
reviewproof derive evidence --write --pull-request <(gh pr view 7 --json number) \
  --files <(gh api repos/example/shop/pulls/7/files) --diff <(gh pr diff 7)
reviewproof derive scope --surface pr-review --checked --write
reviewproof derive payload --findings given/review.json --body <(echo "One nit.") --event COMMENT --write
reviewproof derive prior-threads --threads <(gh api graphql --paginate) --write
mv .ephemeral stored/pull-request && mkdir .ephemeral
reviewproof derive scope --surface branch-review --base main --checked --write
reviewproof derive summary --findings given/review.json --write
reviewproof derive risk-signals --base main --write
mv .ephemeral stored/branch

# A posted review, with a marker of each kind.
cat >given/findings.json <<'END'
[{"id": "quoted", "path": "src/cart.js", "line": 4, "quote": "item.price * item.count", "body": "The count may be unset."},
 {"id": "in-prose", "path": "src/cart.js", "line": 6, "body": "`round(sum)` calls a function that is not imported."},
 {"id": "unlocated", "path": "src/cart.js", "line": 2, "rule": "naming", "body": "This name says too little."},
 {"id": "no-line", "path": "src/cart.js", "body": "This file has no test."},
 {"id": "added-file", "path": "src/tax.js", "line": 2, "body": "The rate has no name."},
 {"id": "added-file-quoted", "path": "src/tax.js", "line": 1, "quote": "function withTax(sum)", "body": "Say which tax."}]
END
reviewproof check given/findings.json --base main --format github-review >stored/review.json

# The same on a pull request, with a summary comment and a verdict, under a reviewer's name.
node "$here/pull-request.mjs" "$binary" given/findings.json --base main --event REQUEST_CHANGES --name style \
  --forge gitea --api-url https://git.example.com/api/v1 --repository example/shop --pull 7 >stored/gitea.json

# A judgement, under the ids of a plan.
cat >given/issue.md <<'END'
# Charge for every unit

## Acceptance criteria
- [ ] The total multiplies **price** by `count`
- [ ] An empty cart is still empty

## Tasks
- [ ] Add tax
END
reviewproof conform plan --issue given/issue.md --base main --format json | node -e '
  const { items } = JSON.parse(require("node:fs").readFileSync(0)).result;
  const judged = items.map(({ id }) => ({ id, status: "met", citations: ["src/cart.js:4"] }));
  console.log(JSON.stringify({ items: judged }, null, 2));' >stored/judgement.json

# An issue's baseline and verdict.
echo '{"title": "[C25] Totals ignore counts", "body": "", "updatedAt": "2026-01-02T10:00:00Z"}' >given/issue.json
reviewproof issue baseline 7 --repo-view <(echo '{"defaultBranchRef": {"name": "main"}}') --fetched \
  --timeline <(echo '[]') --format json >stored/baseline.json
reviewproof issue verdict --baseline stored/baseline.json --issue given/issue.json --judgement - >stored/verdict.md <<'END'
{"claims": [{"text": "The total ignores counts", "status": "verified", "central": true,
   "evidence": [{"path": "src/cart.js", "quote": "sum += item.price;"}, {"search": "count", "expect": "some", "paths": ["src"]}]}],
 "goal": "The total counts each item as often as it is in the cart.", "driver": "it charges money",
 "axes": {"scope": {"grade": 0, "evidence": "src/cart.js:4"}, "coupling": {"grade": 1, "evidence": "reads the item's shape"},
   "risk": {"grade": 4, "evidence": "sets what is charged"}, "uncertainty": {"grade": 0, "evidence": "all settled"},
   "verification": {"grade": 1, "evidence": "a small fixture"}}}
END
reviewproof issue check --baseline stored/baseline.json --issue given/issue.json --verdict stored/verdict.md \
  --format json >stored/verdict-as-read.json

# An assessment and its validation file.
risk=e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a91
reviewproof assess status --assessment-id 5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24 \
  --details <(echo '{"state": "completed", "feature": "Cart"}') --requirements - <<END
[{"id": "${risk}1", "title": "Item count is ignored", "severity": "high"},
 {"id": "${risk}2", "title": "A count can be negative", "severity": "medium"}]
END
reviewproof assess start
reviewproof assess record - <<END
{"risk_id": "${risk}1", "verdict": "pass", "rationale": "Each price is multiplied by its count.",
 "evidence": [{"path": "src/cart.js", "lines": "3-5"}, {"path": "src/count.py", "lines": "1-2"}]}
END
reviewproof assess record - <<END
{"risk_id": "${risk}2", "verdict": "fail", "rationale": "Nothing looks at the sign.", "gap": "Refuse a count below 1."}
END
mv .seezo stored/assessment

# A chain on a branch of its own: a blocker, then a narrow review that resolves it.
git checkout -qb chain && mkdir .ephemeral
reviewproof derive scope --surface branch-review --base main --checked --write
sed 's/"Nit"/"Blocking"/' given/review.json | reviewproof derive summary --findings - --write
echo "// The rate is the law's." >>src/tax.js && git commit -qam "Explain the rate"
reviewproof derive scope --surface branch-review --base main --last-reviewed HEAD~ --checked --write
reviewproof derive summary --findings - --write <<'END'
{"schema": "play-review/findings/v1", "findings": [], "carry_forward": [],
 "resolved": [{"path": "src/tax.js", "line": 2, "reason": "A comment names it."}]}
END
mv .ephemeral stored/chain

git fast-export --all >"$out/history"
cp -R given stored/. "$out"
