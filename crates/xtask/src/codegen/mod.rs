//! `cargo xtask codegen`: writes the files that follow from the Rust code.

mod diagnostics;
mod examples;
mod header;
mod node;
mod typescript;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::catalog::Catalog;

const NOTICE: &str = "Written by `cargo xtask codegen`. Do not edit.";

pub(crate) fn run(shell: &Shell, catalog: &Catalog, check: bool) -> Result<()> {
    let mut files = node::files(catalog)?;
    files.push(("docs/diagnostics.md", diagnostics::page(&catalog.codes)));
    files.push(("include/reviewproof.h", header::text(shell)?));
    files.extend(examples::pages(shell)?);

    files.retain(|(path, content)| shell.read_file(path).ok().as_ref() != Some(content));
    let stale: Vec<_> = files.iter().map(|(path, _)| *path).collect();
    ensure!(
        !check || stale.is_empty(),
        "out of date: {}; run `cargo xtask codegen` and commit what it writes",
        stale.join(", ")
    );
    for (path, content) in files {
        shell.write_file(path, content)?;
        eprintln!("wrote {path}");
    }
    Ok(())
}
