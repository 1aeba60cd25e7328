//! Builds and tests the WebAssembly module, which needs a target that Rust may lack.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::workspace;

const BUILD: &str = "bindings/wasm/scripts/build.mjs";
const MODULE: &str = "bindings/wasm/dist/reviewproof.wasm";

/// Puts the module into the npm package. `flags` are those of the script.
pub(crate) fn build(shell: &Shell, flags: &[&str]) -> Result<()> {
    workspace::install_node_tools(shell, ".")?;
    Ok(cmd!(shell, "node {BUILD} {flags...}").run()?)
}

/// CI sets the variable, so that the tests fail where they would be left out.
pub(crate) fn prepare_tests(shell: &Shell) -> Result<()> {
    let is_required = shell.var_os("REVIEWPROOF_TEST_WASM").is_some();
    build(shell, if is_required { &["--debug"] } else { &["--debug", "--optional"] })?;
    if is_built(shell) {
        workspace::install_node_tools(shell, "bindings/wasm/tests/tools")?;
    }
    Ok(())
}

pub(crate) fn is_built(shell: &Shell) -> bool {
    shell.path_exists(MODULE)
}
