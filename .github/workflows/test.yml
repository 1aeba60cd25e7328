name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, node: 20 }
          - { os: ubuntu-24.04, node: 24 }
          - { os: macos-15, node: 22 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: rustup toolchain install 1.95 --profile minimal -t wasm32-unknown-unknown && rustup default 1.95
      - run: echo REVIEWPROOF_TEST_WASM=1 >> "$GITHUB_ENV"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes valgrind
          # Ubuntu keeps a user from mounting in a namespace, which the test of a full disk does.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo REVIEWPROOF_TEST_MOUNTS=1 >> "$GITHUB_ENV"
      - run: cargo xtask test

  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # `compat` reads the released commit
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal -c clippy -c rustfmt && rustup default 1.95
      - run: cargo install --locked cargo-deny@0.19.0
      - run: cargo xtask lint
      - run: cargo xtask compat
      - run: git ls-files -z '*.sh' | xargs -0 shellcheck

  action:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: read
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: |
          echo '[{"path": null, "evidence": "A finding about the whole change."}]' > findings.json
      - uses: ./
        with:
          findings: findings.json
          dry-run: true
