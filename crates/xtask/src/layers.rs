//! Keeps circles out of the core: a folder names only those before it.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const CORE: &str = "crates/reviewproof-core/src";

/// From the bottom. What is not listed, such as `diagnostic.rs`, is below all of these.
const LAYERS: &[&str] = &[
    "json",
    "git",
    "host",
    "forge",
    "code",
    "citation",
    "flagged",
    "prose",
    "reply",
    "change",
    "settings",
    "findings_format",
    "findings",
    "publish",
    "artifacts",
    "prepare",
    "review",
    "issue",
    "conformance",
    "assessment",
    "operations",
];

pub(crate) fn check(shell: &Shell) -> Result<()> {
    for (level, layer) in LAYERS.iter().enumerate() {
        let folder = Path::new(CORE).join(layer);
        let files = cmd!(shell, "git ls-files {folder}").read()?;
        ensure!(!files.is_empty(), "the core has no folder `{layer}`; mend `LAYERS`");
        for file in files.lines().filter(|file| !file.contains("/tests")) {
            let source = shell.read_file(file)?;
            let above = imported(&source)
                .into_iter()
                .find(|name| LAYERS[level + 1..].contains(&name.as_str()));
            ensure!(
                above.is_none(),
                "{file} names `{}`, which is above it",
                above.unwrap_or_default()
            );
        }
    }
    Ok(())
}

/// What `source` names at the crate's root, outside its comments and tests. A type that stands there, such
/// as `Host`, counts as its folder.
fn imported(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|line| !matches!(*line, "mod tests {" | "#[test]"));
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let is_apart = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let named = match path.strip_prefix('{') {
            Some(group) => group.split('}').next(),
            None => path.split(is_apart).next(),
        };
        // `Code` is a diagnostic's, and not of `code/`.
        let named = named.unwrap_or_default().split(is_apart).filter(|name| *name != "Code");
        names.extend(named.map(str::to_lowercase));
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn names_are_found_in_paths_and_groups() {
    let source = "/// crate::prose\nuse crate::git::Tree;\nuse crate::{\n    Host, json,\n};\n\
                  mod tests {\n    use crate::issue;\n}";
    assert_eq!(imported(source), ["git", "host", "json"]);
}
