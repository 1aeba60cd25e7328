# A tag `vX.Y.Z` builds every platform, drafts a GitHub release and publishes to npm. Run by hand, it
# only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  installs:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - if: github.ref_type == 'tag'
        name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo xtask installs

  build:
    strategy:
      matrix:
        # The oldest Ubuntu on offer, because a build needs at least the glibc that it was linked with.
        include:
          - { os: ubuntu-22.04, platform: linux-x64-gnu }
          - { os: ubuntu-22.04-arm, platform: linux-arm64-gnu }
          - { os: macos-15, platform: darwin-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: windows-2025, platform: win32-x64-msvc }
    runs-on: ${{ matrix.os }}
    env:
      NAME: reviewproof-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo xtask dist --prefix "$NAME"
      - name: Try the binary and the addon
        run: |
          "$NAME/bin/reviewproof" --version
          node bindings/node/examples/diff.mjs
      - run: mkdir built && cp bindings/node/*.node built && tar -czf "built/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: built
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [installs, build]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      # npm trusts this workflow as the packages' publisher, so no token is stored.
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          path: built
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd built && sha256sum -- *.tar.gz >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes built/*.tar.gz built/SHA256SUMS
      - name: Publish the platforms' packages, then the one that needs them
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          node bindings/node/scripts/packages.js packages built
          for package in ./packages/reviewproof-* ./packages/reviewproof; do
            npm publish "$package" --access public --provenance
          done
