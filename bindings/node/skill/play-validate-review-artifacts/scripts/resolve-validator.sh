# shellcheck shell=bash
# For adapters. Copy this file beside the adapter, since it must be there when this skill is not:
#
#   source "$(dirname "${BASH_SOURCE[0]}")/resolve-validator.sh"
#   validator=$(resolve_review_artifacts_validator "${BASH_SOURCE[0]}") || exit 1
#   bash "$validator" validate-scope-decision …

# Prints the validator of the adapter $1, by default the calling script: the one that
# PLAY_VALIDATE_REVIEW_ARTIFACTS_SCRIPT names, or else the sibling skill's, first beside the adapter as
# it was invoked and then beside the file that it really is.
resolve_review_artifacts_validator() {
  local adapter=${1:-${BASH_SOURCE[1]}}
  local sibling=play-validate-review-artifacts/scripts/review-artifacts.sh
  local validator=${PLAY_VALIDATE_REVIEW_ARTIFACTS_SCRIPT:-} target

  if [[ -z $validator ]]; then
    [[ $adapter == /* ]] || adapter=$PWD/$adapter
    validator=$(cd -L "${adapter%/*}/../.." 2>/dev/null && pwd -L)/$sibling || validator=
    if [[ ! -f $validator || ! -x $validator ]]; then
      while [[ -L $adapter && -e $adapter ]]; do
        target=$(readlink "$adapter")
        [[ $target == /* ]] || target=${adapter%/*}/$target
        adapter=$target
      done
      validator=$(cd -P "${adapter%/*}/../.." 2>/dev/null && pwd -P)/$sibling || validator=
    fi
  fi

  if [[ ! -f $validator || ! -x $validator ]]; then
    echo "play-validate-review-artifacts validator missing" >&2
    return 1
  fi
  printf '%s\n' "$validator"
}
