//! The examples as they were released, run against today's library.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::c::{self, C99};
use crate::sample::Sample;
use crate::workspace;

pub(super) fn run(shell: &Shell, built: &Path) -> Result<()> {
    let sample = Sample::new(shell)?;
    sample.passes_gate(built.join("released-gate"))?;
    cmd!(shell, "{built}/released-review").ignore_stdout().run()?;
    sample.passes_gate(c::compile(shell, built, C99, "compat/examples/c/gate.c", "released")?)?;

    for file in shell.read_dir("compat/examples/node")? {
        if file.extension().is_some_and(|extension| extension == "mjs") {
            let home = shell.create_temp_dir()?;
            cmd!(shell, "node {file}").env("HOME", home.path()).ignore_stdout().run()?;
        }
    }
    workspace::install_node_tools(shell, ".")?;
    Ok(cmd!(shell, "node_modules/.bin/tsc --project compat").run()?)
}
