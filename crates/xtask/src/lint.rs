//! `cargo xtask lint`

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::workspace::{self, NPM, PRODUCT};

const FUZZ: &str = "--manifest-path=fuzz/Cargo.toml";

pub(crate) fn run(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo fmt {FUZZ} --check").run()?;
    cmd!(shell, "cargo deny --locked check licenses bans sources")
        .run()
        .context("cargo-deny refused a dependency, or is not installed")?;
    products_share_dependencies(shell)?;
    core_needs_no_unoptimised_crate(shell)?;
    crate::layers::check(shell)?;

    let clippy = |args: &[&str]| cmd!(shell, "cargo clippy {args...} -- -D warnings").run();
    clippy(&[PRODUCT, &["--all-targets", "--locked"]].concat())?;
    clippy(&["--package=xtask", "--all-targets", "--locked"])?;
    clippy(&["--package=reviewproof", "--no-default-features", "--no-deps", "--locked"])?;
    // With the product's versions and output folder, its dependencies are not checked again.
    shell.copy_file("Cargo.lock", "fuzz/Cargo.lock")?;
    let target = format!("--target-dir={}", workspace::target(shell)?.display());
    clippy(&[FUZZ, &target, "--no-default-features", "--features=c"])?;

    cmd!(shell, "cargo doc {PRODUCT...} --no-deps --locked")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    workspace::install_node_tools(shell, ".")?;
    Ok(cmd!(shell, "{NPM} run lint").run()?)
}

/// Cargo compiles a dependency once for each set of features that it is asked for.
fn products_share_dependencies(shell: &Shell) -> Result<()> {
    let dependencies = |package: &str| -> Result<BTreeSet<String>> {
        let format = "--format={p} |{f}";
        let tree =
            cmd!(shell, "cargo tree --locked --edges=no-dev --prefix=none {format} -p {package}");
        Ok(tree.read()?.lines().map(|line| line.trim_end_matches(" (*)").to_owned()).collect())
    };
    let name = |line: &String| line.split('|').next().map(str::to_owned);
    let binary = dependencies("reviewproof")?;
    for (binding, has_server) in [("reviewproof-c", false), ("reviewproof-node", true)] {
        let own = dependencies(binding)?;
        let names: BTreeSet<_> = own.iter().map(name).collect();
        let mut other = &binary - &own;
        other.retain(|line| names.contains(&name(line)) && !line.starts_with("reviewproof v"));
        ensure!(other.is_empty(), "{binding} needs other features than the binary's in {other:?}");
        let has_tokio = own.iter().any(|line| line.starts_with("tokio "));
        ensure!(has_tokio == has_server, "only what has the MCP server may need tokio: {binding}");
    }
    Ok(())
}

/// At level 1 a crate takes generic code from its dependencies, so one at level 0 would halve its speed.
fn core_needs_no_unoptimised_crate(shell: &Shell) -> Result<()> {
    let tree = "tree --locked --edges=normal --prefix=none --all-features -p reviewproof-core";
    let tree = cmd!(shell, "cargo").args(tree.split(' ')).read()?;
    let manifest = shell.read_file("Cargo.toml")?;
    for name in tree.lines().filter_map(|line| line.split(' ').next()) {
        let is_unoptimised = manifest.contains(&format!("\n{name}.opt-level = 0"));
        ensure!(!is_unoptimised, "the core needs `{name}`, so take it off level 0 in Cargo.toml");
    }
    Ok(())
}
