#!/usr/bin/env bash
# install.sh FOLDER: puts the binary of the action's own ref at FOLDER/bin/reviewproof.
#
# A version's tag has a release, whose archive must match the release's digest. Any other ref is built from the
# action's source. Nothing is installed by name from a registry.
set -euo pipefail

folder=$1
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
setting() { sed -n "s/^$1 = \"\(.*\)\"\$/\1/p" "$source/Cargo.toml" | head -n 1; }

case ${RUNNER_OS:-}-${RUNNER_ARCH:-} in
  Linux-X64) target=x86_64-unknown-linux-gnu ;;
  Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
  macOS-X64) target=x86_64-apple-darwin ;;
  macOS-ARM64) target=aarch64-apple-darwin ;;
  Windows-X64) target=x86_64-pc-windows-msvc ;;
  *) target= ;;
esac
archive=reviewproof-$target.tar.gz

download() {
  local release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF
  curl --fail --silent --show-error --location --retry 3 --output "$1" "$release/$1"
}

digest() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum --algorithm 256; fi | cut -d ' ' -f 1
}

rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"

if [[ -n $target && ${ACTION_REF:-} == "v$(setting version)" ]] && download SHA256SUMS && download "$archive"; then
  if ! grep -qxF "$(digest <"$archive")  $archive" SHA256SUMS; then
    echo "error: $archive does not have the digest that its release lists, so it is not run" >&2
    exit 2
  fi
  tar -xzf "$archive" --strip-components=1
else
  cargo=(cargo)
  if command -v rustup >/dev/null; then
    rustup toolchain install "$(setting rust-version)" --profile minimal --no-self-update
    cargo+=("+$(setting rust-version)")
  fi
  "${cargo[@]}" install --locked --path "$source/crates/reviewproof" --root .
fi
