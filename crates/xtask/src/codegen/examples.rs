//! The tested examples that the manual shows in full.

use anyhow::{Context, Result};
use xshell::Shell;

/// A page, and the files that are its blocks in that language, in order.
const SHOWN: [(&str, &str, &[&str]); 2] = [
    ("docs/c.md", "c", &[crate::sample::C_EXAMPLE]),
    (
        "docs/rust.md",
        "rust",
        &[crate::sample::RUST_EXAMPLE, "crates/reviewproof-core/examples/diff_only.rs"],
    ),
];

pub(super) fn pages(shell: &Shell) -> Result<Vec<(&'static str, String)>> {
    let page = |(path, language, examples): (_, _, &[&str])| {
        let (mut rest, opening) = (&*shell.read_file(path)?, format!("\n```{language}\n"));
        let mut page = String::new();
        for example in examples {
            let (before, after) = rest
                .split_once(&opening)
                .and_then(|(before, block)| Some((before, block.split_once("\n```\n")?.1)))
                .with_context(|| format!("{path} has no `{language}` block for {example}"))?;
            page.extend([before, &opening, &shell.read_file(example)?, "```\n"]);
            rest = after;
        }
        Ok((path, page + rest))
    };
    SHOWN.into_iter().map(page).collect()
}
