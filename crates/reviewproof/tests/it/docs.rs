//! Runs the manual. A page's `sh` blocks run in order in the sample repository and must succeed; a
//! `text` block after one must be in what it printed, where `…` stands for anything.

use std::path::{Path, PathBuf};

use reviewproof_testkit::{Scratch, git_command, run};

use crate::BINARY;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const SEPARATOR: &str = "--- next block ---";

/// The language and content of each block that starts at the margin.
fn blocks(page: &str) -> Vec<(&str, String)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(opening) = lines.find(|line| line.starts_with("```")) {
        let language = opening.trim_start_matches('`');
        let marks = &opening[..opening.len() - language.len()];
        blocks.push((
            language,
            lines
                .by_ref()
                .take_while(|line| *line != marks)
                .flat_map(|line| [line, "\n"])
                .collect(),
        ));
    }
    blocks
}

fn shows(output: &str, expected: &str) -> bool {
    expected
        .trim_end()
        .split('…')
        .try_fold(output, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some()
}

/// Gives the number of blocks that ran.
fn run_page(path: &Path) -> usize {
    let page = std::fs::read_to_string(path).unwrap();
    let blocks = blocks(&page);
    let commands = || blocks.iter().enumerate().filter(|(_, (language, _))| *language == "sh");
    let script: String =
        commands().flat_map(|(_, (_, block))| [block, "echo ", SEPARATOR, "\n"]).collect();

    let shop = Scratch::sample();
    let own_programs = [
        Path::new(BINARY).parent().unwrap().to_owned(),
        Path::new(ROOT).join("crates/testkit/bin"),
    ];
    let search_path = own_programs.into_iter().chain(std::env::split_paths(env!("PATH")));
    let mut bash = shop.command("bash");
    bash.envs(git_command(shop.path()).get_envs().filter_map(|(name, value)| Some((name, value?))));
    bash.env("PATH", std::env::join_paths(search_path).unwrap());
    let ran = run(bash.args(["-euo", "pipefail", "-c", &format!("exec 2>&1\n{script}")]), b"");

    assert_eq!(ran.status, 0, "{}:\n{}", path.display(), ran.text());
    for ((index, _), output) in commands().zip(ran.text().split(SEPARATOR)) {
        if let Some(("text", expected)) = blocks.get(index + 1) {
            assert!(
                shows(output, expected),
                "{} shows\n{expected}\nbut this was printed:\n{output}",
                path.display()
            );
        }
    }
    commands().count()
}

#[test]
fn every_shell_example_works_as_shown() {
    // `cargo xtask compat` names a release's.
    let manual = PathBuf::from(std::env::var_os("REVIEWPROOF_TEST_MANUAL").unwrap_or(ROOT.into()));
    let docs = std::fs::read_dir(manual.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = docs.chain([manual.join("README.md")]).collect();
    assert_ne!(pages.iter().map(|page| run_page(page)).sum::<usize>(), 0);
}
