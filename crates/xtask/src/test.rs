//! `cargo xtask test`

use xshell::{Shell, cmd};

use crate::catalog::Catalog;
use crate::ledger::Ledger;
use crate::sample::Sample;
use crate::workspace::{self, PRODUCT};
use crate::{c, codegen};

pub(crate) fn run(shell: &Shell) -> anyhow::Result<()> {
    cmd!(shell, "cargo build {PRODUCT...} --lib --bins --tests --examples --locked").run()?;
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
    c::test(shell, &built, &sample)?;

    workspace::prepare_node(shell, &built)?;
    shell.set_var("REVIEWPROOF_TEST_BINARY", built.join("reviewproof"));
    let _folder = shell.push_dir("bindings/node/tests");
    // Node would leave a core idle.
    let cores = std::thread::available_parallelism()?.to_string();
    Ok(cmd!(shell, "node --test --test-reporter=spec --test-concurrency={cores}").run()?)
}

/// The test that mounts a disk runs where it can. CI sets the variable, so that it fails where it cannot.
fn tests_mounts(shell: &Shell) -> bool {
    shell.var_os("REVIEWPROOF_TEST_MOUNTS").is_some()
        || cmd!(shell, "unshare -rm true").quiet().ignore_stderr().run().is_ok()
}
