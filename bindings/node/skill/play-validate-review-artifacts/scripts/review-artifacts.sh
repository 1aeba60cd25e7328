#!/usr/bin/env bash
# Runs reviewproof for the review adapters: review-artifacts.sh COMMAND [FLAGS]
#
# The runtime is the npm package that holds this script, behind any symlinks. A copy of the script
# uses `reviewproof` from PATH. The folder under review is never searched.
set -euo pipefail

script=${BASH_SOURCE[0]}
[[ $script == /* ]] || script=$PWD/$script
while [[ -L $script ]]; do
  target=$(readlink "$script")
  [[ $target == /* ]] || target=${script%/*}/$target
  script=$target
done

# The system follows a linked folder before it applies `..`, which `cd -P` does too and Node does not.
package=$(cd -P "${script%/*}/../../.." && pwd)
bin=$package/bin/reviewproof.js

fail() {
  echo "$1" >&2
  exit 1
}

if [[ -f $bin ]] && command -v node >/dev/null; then
  runtime=(node "$bin")
elif command -v reviewproof >/dev/null; then
  runtime=(reviewproof)
elif [[ -f $bin ]]; then
  fail "play-validate-review-artifacts runtime missing: put Node.js 20 or later on PATH"
else
  fail "play-validate-review-artifacts runtime missing: link this skill to the one in the reviewproof npm package, or put reviewproof on PATH"
fi

commands="validate-scope-decision|validate-prior-threads|validate-diff-anchors|compare-approved-payload|validate-approval-summary|validate-risk-signals"

# The runtime's other commands work too. It has help for exactly those that it knows.
is_known() {
  [[ $1 =~ ^($commands|-C.*|help)$ ]] || "${runtime[@]}" "$1" --help >/dev/null 2>&1
}

if [[ $# -eq 0 ]] || ! is_known "$1"; then
  fail "usage: review-artifacts.sh $commands"
fi
exec "${runtime[@]}" "$@"
