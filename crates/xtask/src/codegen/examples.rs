//! The tested examples that the manual shows in full.

use anyhow::{Context, Result};
use xshell::Shell;

/// A page, and the file that is its first block in that language.
const SHOWN: [(&str, &str, &str); 2] = [
    ("docs/c.md", "c", crate::sample::C_EXAMPLE),
    ("docs/rust.md", "rust", crate::sample::RUST_EXAMPLE),
];

pub(super) fn pages(shell: &Shell) -> Result<Vec<(&'static str, String)>> {
    let page = |(path, language, example)| {
        let (page, opening) = (shell.read_file(path)?, format!("\n```{language}\n"));
        let (before, after) = page
            .split_once(&opening)
            .and_then(|(before, block)| Some((before, block.split_once("\n```\n")?.1)))
            .with_context(|| format!("{path} has no `{language}` block"))?;
        Ok((path, format!("{before}{opening}{}```\n{after}", shell.read_file(example)?)))
    };
    SHOWN.into_iter().map(page).collect()
}
