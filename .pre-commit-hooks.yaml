# The gate is about the checked-out commit, so a push of any other is refused.
- id: reviewproof-gate
  name: reviewproof gate
  description: Refuses to push a commit that has no passing review. Builds reviewproof, which needs Rust.
  entry: &gate >-
    sh -c 'pushed=${PRE_COMMIT_TO_REF:-${PRE_COMMIT_LOCAL_BRANCH:-HEAD}};
    [ "$(git rev-parse "$pushed^{commit}")" = "$(git rev-parse HEAD)" ] ||
    { echo "check out $pushed to push it" >&2; exit 1; };
    exec reviewproof gate "$@"' gate
  args: [--base, origin/main]
  language: node
  stages: [pre-push]
  always_run: true
  pass_filenames: false

- id: reviewproof-gate-system
  name: reviewproof gate
  description: The same, with the reviewproof that is on PATH.
  entry: *gate
  args: [--base, origin/main]
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
