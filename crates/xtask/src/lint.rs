//! `cargo xtask lint`

use xshell::{Shell, cmd};

use crate::workspace::{self, NPM};

pub(crate) fn run(shell: &Shell) -> anyhow::Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets --locked -- -D warnings").run()?;
    cmd!(shell, "cargo clippy --package reviewproof --no-default-features --locked -- -D warnings")
        .run()?;
    cmd!(shell, "cargo doc --workspace --no-deps --locked")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    workspace::install_node_tools(shell)?;
    Ok(cmd!(shell, "{NPM} run lint").run()?)
}
