//! `cargo xtask test`

use xshell::{Shell, cmd};

use crate::sample::Sample;
use crate::workspace::{self, PRODUCT};
use crate::{c, codegen};

pub(crate) fn run(shell: &Shell) -> anyhow::Result<()> {
    cmd!(shell, "cargo build {PRODUCT...} --lib --bins --tests --examples --locked").run()?;
    codegen::run(shell, true)?;
    cmd!(shell, "cargo test {PRODUCT...} --locked").run()?;
    cmd!(shell, "cargo test --package xtask --locked").run()?;

    let built = workspace::target(shell)?.join("debug");
    let sample = Sample::new(shell)?;
    sample.passes_gate(built.join("examples/gate"))?;
    c::test(shell, &built, &sample)?;

    workspace::install_node_tools(shell)?;
    workspace::place_addon(shell, &built)?;
    let _folder = shell.push_dir("bindings/node/tests");
    Ok(cmd!(shell, "node --test --test-reporter=spec").run()?)
}
