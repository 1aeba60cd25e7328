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

if [[ -f $bin ]] && command -v node >/dev/null; then
  exec node "$bin" "$@"
elif command -v reviewproof >/dev/null; then
  exec reviewproof "$@"
elif [[ -f $bin ]]; then
  cure="put Node.js 20 or later on PATH"
else
  cure="link this skill to the one in the reviewproof npm package, or put reviewproof on PATH"
fi
echo "play-validate-review-artifacts runtime missing: $cure" >&2
exit 1
