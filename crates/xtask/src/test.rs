//! `cargo xtask test`

use anyhow::{Result, anyhow};
use xshell::{Shell, cmd};

use crate::catalog::Catalog;
use crate::ledger::Ledger;
use crate::sample::Sample;
use crate::workspace::{self, PRODUCT};
use crate::{c, codegen, wasm};

pub(crate) fn run(shell: &Shell) -> Result<()> {
    build(shell)?;
    let built = workspace::target(shell)?.join("debug");
    let catalog = Catalog::ask(shell, &built.join("reviewproof"))?;
    codegen::run(shell, &catalog, true)?;

    let ledger = Ledger::open(shell)?;
    cmd!(shell, "cargo test {PRODUCT...} --locked").run()?;
    if tests_mounts(shell) {
        cmd!(shell, "cargo test {PRODUCT...} --locked --test=it -- --ignored").run()?;
    }
    ledger.has_every_code(shell, &catalog)?;
    cmd!(shell, "cargo test --package xtask --locked").run()?;

    let sample = Sample::new(shell)?;
    sample.passes_gate(built.join("examples/gate"))?;
    sample.passes_gate(built.join("examples/core_gate"))?;
    c::test(shell, &built, &sample)?;

    workspace::place_addon(shell, &built)?;
    shell.set_var("REVIEWPROOF_TEST_BINARY", built.join("reviewproof"));
    node_tests(shell, "bindings/node/tests")?;
    if wasm::is_built(shell) {
        return node_tests(shell, "bindings/wasm/tests");
    }
    eprintln!("left out: the tests of WebAssembly, since Rust lacks `wasm32-unknown-unknown`");
    Ok(())
}

/// Cargo leaves a core idle while it compiles the largest crates, and what Node needs takes that.
fn build(shell: &Shell) -> Result<()> {
    let other = shell.clone();
    let for_node = std::thread::spawn(move || {
        workspace::install_node_tools(&other, "bindings/node/tests/tools")?;
        wasm::prepare_tests(&other)
    });
    let built =
        cmd!(shell, "cargo build {PRODUCT...} --lib --bins --tests --examples --locked").run();
    for_node.join().map_err(|_| anyhow!("setting up Node's tests panicked"))??;
    Ok(built?)
}

fn node_tests(shell: &Shell, folder: &str) -> Result<()> {
    let _folder = shell.push_dir(folder);
    // Node would leave a core idle.
    let cores = std::thread::available_parallelism()?.to_string();
    Ok(cmd!(shell, "node --test --test-reporter=spec --test-concurrency={cores}").run()?)
}

/// The test that mounts a disk runs where it can. CI sets the variable, so that it fails where it cannot.
fn tests_mounts(shell: &Shell) -> bool {
    shell.var_os("REVIEWPROOF_TEST_MOUNTS").is_some()
        || cmd!(shell, "unshare -rm true").quiet().ignore_stderr().run().is_ok()
}
