name: reviewproof
description: Has your model review a pull request, or takes a reviewer's findings, checks them against Git, and publishes the valid ones

inputs:
  model:
    description: A shell command that reads a prompt on stdin and prints a model's reply. The change is sent to it
  judge:
    description: With a model, another such command for a second opinion
  findings:
    description: The files of findings, one on each line. With a model they are optional
  from:
    description: The format of the findings, if they are text (codex, gemini, lines or diff)
  prepared:
    description: Without a model, the JSON of `prepare`, if that gave the reviewer the change
  baseline:
    description: Without a model, the same tool's output at the merge base; all that it lacks is then new
  token:
    description: A token that may write to pull requests
    default: ${{ github.token }}
  base:
    description: What the pull request merges into; by default, its base commit
  pull:
    description: The pull request's number, if the event does not give it
  head:
    description: The pull request's head, if that is not what is checked out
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

runs:
  using: composite
  steps:
    # Outside the checkout and without the token, so that no file of the pull request chooses what runs.
    - name: Install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh" "$RUNNER_TEMP/reviewproof"

    - name: Run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REVIEWPROOF_TOKEN: ${{ inputs.token }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_JUDGE: ${{ inputs.judge }}
        INPUT_PULL: ${{ inputs.pull }}
        INPUT_HEAD: ${{ inputs.head }}
        INPUT_FINDINGS: ${{ inputs.findings }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_PREPARED: ${{ inputs.prepared }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_ACCOUNT: ${{ inputs.account }}
        INPUT_EVENT: ${{ inputs.event }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_KEEP_PRE_EXISTING: ${{ inputs.keep-pre-existing }}
        INPUT_ADDED_LINES_ONLY: ${{ inputs.added-lines-only }}
        INPUT_MAX_COMMENTS: ${{ inputs.max-comments }}
        INPUT_MAINTAINERS: ${{ inputs.maintainers }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
      run: |
        args=(publish)
        [[ -z $INPUT_MODEL ]] || args=(review --publish "--model=$INPUT_MODEL")
        args+=(${INPUT_JUDGE:+"--judge=$INPUT_JUDGE"} ${INPUT_PULL:+"--pull=$INPUT_PULL"} ${INPUT_HEAD:+"--head=$INPUT_HEAD"})
        args+=(${INPUT_BASE:+"--base=$INPUT_BASE"} ${INPUT_NAME:+"--name=$INPUT_NAME"} ${INPUT_ACCOUNT:+"--account=$INPUT_ACCOUNT"})
        args+=(${INPUT_EVENT:+"--event=$INPUT_EVENT"} ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} ${INPUT_FROM:+"--from=$INPUT_FROM"})
        args+=(${INPUT_PREPARED:+"--prepared=$INPUT_PREPARED"} ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"})
        args+=(${INPUT_MAX_COMMENTS:+"--max-comments=$INPUT_MAX_COMMENTS"} ${INPUT_MAINTAINERS:+"--maintainers=$INPUT_MAINTAINERS"})
        switch() {
          case $2 in
            true) args+=("--$1") ;;
            false) ;;
            *) echo "error[invalid-argument]: the input $1 must be true or false" >&2 && exit 2 ;;
          esac
        }
        switch keep-pre-existing "$INPUT_KEEP_PRE_EXISTING"
        switch added-lines-only "$INPUT_ADDED_LINES_ONLY"
        switch dry-run "$INPUT_DRY_RUN"
        [[ -n $INPUT_MODEL ]] || args+=(--)
        while IFS= read -r file; do
          args+=(${file:+"${INPUT_MODEL:+--findings=}$file"})
        done <<< "$INPUT_FINDINGS"
        "$RUNNER_TEMP/reviewproof/bin/reviewproof" "${args[@]}"
