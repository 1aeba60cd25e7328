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
      - if: github.ref_type == 'tag'
        name: Check that `cargo binstall` will look here
        run: grep --fixed-strings --line-regexp "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" crates/reviewproof/Cargo.toml
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo xtask installs

  build:
    strategy:
      matrix:
        # A build needs the glibc that it was linked with, so Linux builds in an image with the oldest.
        include:
          - { os: ubuntu-24.04, platform: linux-x64-gnu, image: "almalinux:8" }
          - { os: ubuntu-24.04-arm, platform: linux-arm64-gnu, image: "almalinux:8" }
          - { os: macos-15, platform: darwin-arm64 }
          - { os: macos-15-intel, platform: darwin-x64 }
          - { os: windows-2025, platform: win32-x64-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    env:
      NAME: reviewproof-${{ matrix.platform }}
      OLDEST_GLIBC: GLIBC_2.28
    steps:
      - if: matrix.image
        name: Install what the image lacks
        run: |
          dnf install --assumeyes binutils gcc git tar
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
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
      - if: matrix.image
        name: Check that nothing needs a later glibc
        run: |
          needed=$(objdump -T "$NAME/bin/reviewproof" "$NAME/lib/libreviewproof.so" bindings/node/*.node | grep -o 'GLIBC_[0-9.]*')
          test "$(printf '%s\n' "$needed" "$OLDEST_GLIBC" | sort -V | tail -1)" = "$OLDEST_GLIBC"
      - run: mkdir built && cp bindings/node/*.node target/packages/*.tar.gz built && tar -czf "built/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: built
          if-no-files-found: error

  wasm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal -t wasm32-unknown-unknown && rustup default 1.95
      - run: npm ci --ignore-scripts && npm run build:wasm
      - name: Try the module that is shipped
        run: npm ci --ignore-scripts --prefix tools && npm ci --ignore-scripts --prefix ../../node/tests/tools && node --test worker.test.mjs package.test.mjs
        working-directory: bindings/wasm/tests
      - run: mkdir built && cp -R bindings/wasm/dist built/wasm
      - uses: actions/upload-artifact@v4
        with:
          name: wasm
          path: built
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [installs, build, wasm]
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
          mv built/wasm bindings/wasm/dist
          node bindings/node/scripts/packages.js packages built
          for package in ./packages/reviewproof-* ./packages/reviewproof; do
            # npm has it already if it was published by hand, as a new package must be.
            name=$(basename "$package")@${GITHUB_REF_NAME#v}
            npm view "$name" version >/dev/null 2>&1 || npm publish "$package" --access public --provenance
          done
