//! `cargo xtask bench`, `differential`, `accuracy` and `masks`, which `benches/` carries out.

use xshell::{Shell, cmd};

use crate::{wasm, workspace};

pub(crate) fn run(shell: &Shell, task: &str, arguments: &[String]) -> anyhow::Result<()> {
    let packages = ["-previewproof", "-previewproof-node", "-previewproof-benches"];
    cmd!(shell, "cargo build --profile dist --locked {packages...}").run()?;
    let built = workspace::target(shell)?.join("dist");
    workspace::place_addon(shell, &built)?;
    if task == "bench" {
        wasm::build(shell, &["--optional"])?;
        cmd!(shell, "cargo build --release --locked -previewproof").run()?;
    }
    let benches = built.join("reviewproof-benches");
    // Paths in the arguments count from where the user is.
    let _folder = shell.push_dir(std::env::current_dir()?);
    Ok(cmd!(shell, "{benches} {task} {arguments...}").quiet().run()?)
}

/// It times nothing, so a debug build does.
pub(crate) fn accuracy(shell: &Shell, arguments: &[String]) -> anyhow::Result<()> {
    let _folder = shell.push_dir(std::env::current_dir()?);
    let run = cmd!(shell, "cargo run --locked -p reviewproof-benches -- accuracy {arguments...}");
    Ok(run.quiet().run()?)
}
