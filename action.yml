name: reviewproof
description: Checks a reviewer's findings against Git, and publishes the valid ones on the pull request

inputs:
  findings:
    description: The files of findings, one on each line
    required: true
  from:
    description: The format of the findings, if they are text (codex, gemini, lines or diff)
  prepared:
    description: The JSON of `prepare`, if that gave the reviewer the change
  baseline:
    description: The same tool's output at the merge base; all that it lacks is then new
  token:
    description: A token that may write to pull requests
    default: ${{ github.token }}
  base:
    description: What the pull request merges into; by default, its base commit
  name:
    description: Tells this reviewer's comments and summary from those of others on the same account
  account:
    description: The token's login, if the forge will not say
  event:
    description: COMMENT, APPROVE or REQUEST_CHANGES
  fail-on:
    description: Fail if an open finding is at least this severe (suggestion, warning or critical)
  keep-pre-existing:
    description: Keep findings about code that the change does not touch
    default: "false"
  added-lines-only:
    description: Drop a tool's findings on lines that the change does not add
    default: "false"
  max-comments:
    description: The most inline comments that are open at once; by default, 30
  maintainers:
    description: Logins that may dismiss a finding, with commas between, if the forge will not say
  dry-run:
    description: Only read, and print the requests that would write
    default: "false"
  working-directory:
    description: The folder that the reviewer ran in
    default: .
  package:
    description: What npm installs; by default, the release that has this action's version

runs:
  using: composite
  steps:
    # Outside the checkout and without the token, so that no file of the pull request chooses what runs.
    - name: Install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        version=$(node --print 'require(process.env.GITHUB_ACTION_PATH + "/package.json").version')
        npm install --prefix reviewproof --ignore-scripts --no-audit --no-fund -- "${PACKAGE:-reviewproof@$version}"

    - name: Publish
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REVIEWPROOF_TOKEN: ${{ inputs.token }}
        FINDINGS: ${{ inputs.findings }}
        FROM: ${{ inputs.from }}
        PREPARED: ${{ inputs.prepared }}
        BASELINE: ${{ inputs.baseline }}
        BASE: ${{ inputs.base }}
        NAME: ${{ inputs.name }}
        ACCOUNT: ${{ inputs.account }}
        EVENT: ${{ inputs.event }}
        FAIL_ON: ${{ inputs.fail-on }}
        KEEP_PRE_EXISTING: ${{ inputs.keep-pre-existing }}
        ADDED_LINES_ONLY: ${{ inputs.added-lines-only }}
        MAX_COMMENTS: ${{ inputs.max-comments }}
        MAINTAINERS: ${{ inputs.maintainers }}
        DRY_RUN: ${{ inputs.dry-run }}
      run: |
        args=(${BASE:+"--base=$BASE"} ${NAME:+"--name=$NAME"} ${ACCOUNT:+"--account=$ACCOUNT"})
        args+=(${EVENT:+"--event=$EVENT"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${FROM:+"--from=$FROM"})
        args+=(${PREPARED:+"--prepared=$PREPARED"} ${BASELINE:+"--baseline=$BASELINE"})
        args+=(${MAX_COMMENTS:+"--max-comments=$MAX_COMMENTS"} ${MAINTAINERS:+"--maintainers=$MAINTAINERS"})
        switch() {
          case $2 in
            true) args+=("--$1") ;;
            false) ;;
            *) echo "error[invalid-argument]: the input $1 must be true or false" >&2 && exit 2 ;;
          esac
        }
        switch keep-pre-existing "$KEEP_PRE_EXISTING"
        switch added-lines-only "$ADDED_LINES_ONLY"
        switch dry-run "$DRY_RUN"
        args+=(--)
        while IFS= read -r file; do
          args+=(${file:+"$file"})
        done <<< "$FINDINGS"
        "$RUNNER_TEMP/reviewproof/node_modules/.bin/reviewproof-publish" "${args[@]}"
