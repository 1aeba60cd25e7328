//! Where things are, and the set-up that several tasks share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

/// The packages of the product. Every build names the same ones, so that Cargo picks the same
/// features and compiles each dependency once.
pub(crate) const PRODUCT: &[&str] = if cfg!(windows) {
    // There the C library and the binary would both write `reviewproof.pdb`.
    &["--workspace", "--exclude=xtask", "--exclude=reviewproof-c"]
} else {
    &["--workspace", "--exclude=xtask"]
};

pub(crate) const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// The checkout that `cargo xtask` was run in.
pub(crate) fn root() -> Result<PathBuf> {
    let own = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    Ok(Path::new(&own).ancestors().nth(2).context("xtask is not in crates/")?.to_owned())
}

pub(crate) fn metadata(shell: &Shell) -> Result<Value> {
    Ok(serde_json::from_str(&cmd!(shell, "cargo metadata --format-version=1 --no-deps").read()?)?)
}

/// Cargo's output folder, which its configuration can move.
pub(crate) fn target(shell: &Shell) -> Result<PathBuf> {
    let metadata = metadata(shell)?;
    Ok(metadata["target_directory"].as_str().context("Cargo names no target folder")?.into())
}

/// The version that every package shares.
pub(crate) fn version(shell: &Shell) -> Result<String> {
    let id = cmd!(shell, "cargo pkgid --package reviewproof-core").read()?;
    Ok(id.rsplit(['#', '@']).next().context("Cargo names no version")?.to_owned())
}

/// Installs the JavaScript tools of the manifest in `folder`, unless those of its lock file are there.
pub(crate) fn install_node_tools(shell: &Shell, folder: &str) -> Result<()> {
    const INSTALLED: &str = "node_modules/.installed-lock.json";

    let _folder = shell.push_dir(folder);
    let wanted = shell.read_file("package-lock.json")?;
    if shell.read_file(INSTALLED).ok().as_ref() != Some(&wanted) {
        cmd!(shell, "{NPM} ci --ignore-scripts --include=dev --no-audit --no-fund").run()?;
        shell.write_file(INSTALLED, wanted)?;
    }
    Ok(())
}

/// Sets up what Node's tests need, with the addon that Cargo left in `built`.
pub(crate) fn prepare_node(shell: &Shell, built: &Path) -> Result<()> {
    install_node_tools(shell, ".")?;
    install_node_tools(shell, "bindings/node/tests/tools")?;
    place_addon(shell, built)
}

/// Puts the addon that Cargo left in `built` into the npm package.
pub(crate) fn place_addon(shell: &Shell, built: &Path) -> Result<()> {
    Ok(cmd!(shell, "node bindings/node/scripts/build.js --from {built}").run()?)
}
