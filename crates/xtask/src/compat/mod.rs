//! `cargo xtask compat`: holds today's code to what the last release promised.

mod c;
mod examples;
mod flags;
mod json;
mod node;
mod rust;
mod surface;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::catalog::{Catalog, text};
use crate::workspace::{self, PRODUCT};
use surface::Surface;

/// With `record`, today's surface becomes the released one, provided that it breaks nothing.
pub(crate) fn run(shell: &Shell, record: bool) -> Result<()> {
    cmd!(shell, "cargo build {PRODUCT...} --locked").run()?;
    let built = workspace::target(shell)?.join("debug");
    let binary = built.join("reviewproof");
    let catalog = Catalog::ask(shell, &binary)?;
    let surfaces = [
        ("c", c::surface(&shell.read_file(crate::c::HEADER)?)),
        ("codes", codes(&catalog)),
        ("flags", flags::surface(shell, &binary)?),
        ("json", json::surface(&catalog)),
        ("node", node::surface(shell, &built)?),
        ("rust", rust::surface(shell)?),
    ];

    let path = |name| format!("compat/surface/{name}.txt");
    let mut breaks = Vec::new();
    for (name, today) in &surfaces {
        let released = Surface::parse(&shell.read_file(path(name))?);
        breaks.extend(
            today.breaks(&released).iter().map(|broken| format!("{}: {broken}", path(name))),
        );
    }
    ensure!(
        breaks.is_empty(),
        "programs written against the release would break:\n{}\n\
         keep the old name beside the new one, and make what you add optional",
        breaks.join("\n")
    );
    if record {
        for (name, today) in &surfaces {
            shell.write_file(path(name), today.to_string())?;
        }
    }
    examples::run(shell, &built)
}

fn codes(catalog: &Catalog) -> Surface {
    let mut surface = Surface::default();
    for code in &catalog.codes {
        surface.offer(format!("{} {}", text(&code["severity"]), text(&code["code"])));
    }
    surface
}
