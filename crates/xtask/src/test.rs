//! `cargo xtask test`

use xshell::{Shell, cmd};

pub(crate) fn run(shell: &Shell) -> anyhow::Result<()> {
    cmd!(shell, "cargo test --workspace --locked").run()?;
    Ok(())
}
