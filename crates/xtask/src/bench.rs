//! `cargo xtask bench` and `cargo xtask differential`, which `benches/` carries out.

use xshell::{Shell, cmd};

use crate::workspace::{self, PRODUCT};

pub(crate) fn run(shell: &Shell, task: &str, arguments: &[String]) -> anyhow::Result<()> {
    cmd!(shell, "cargo build {PRODUCT...} --exclude reviewproof-c --release --locked").run()?;
    let built = workspace::target(shell)?.join("release");
    workspace::place_addon(shell, &built)?;
    let benches = built.join("reviewproof-benches");
    // Paths in the arguments count from where the user is.
    let _folder = shell.push_dir(std::env::current_dir()?);
    Ok(cmd!(shell, "{benches} {task} {arguments...}").quiet().run()?)
}
