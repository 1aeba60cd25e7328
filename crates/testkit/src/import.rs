//! Making commits of any paths, modes and bytes, quickly, with `git fast-import`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use crate::{git_command, run};

/// The mode of a regular file.
pub const REGULAR: &str = "100644";

/// The files of a commit: each path's mode and content. A submodule's content is its commit's id.
pub type Files = BTreeMap<Vec<u8>, (&'static str, Vec<u8>)>;

/// Commits that are yet to be written.
#[derive(Debug, Default)]
pub struct Import {
    stream: Vec<u8>,
    commits: u64,
}

impl Import {
    /// Adds to `branch` a commit that has exactly `files`. A new branch starts from `parent`.
    pub fn commit(&mut self, branch: &str, parent: Option<&str>, files: &Files) {
        self.commits += 1;
        let out = &mut self.stream;
        writeln!(
            out,
            "commit refs/heads/{branch}\ncommitter Test <test@example.com> {} +0000\ndata 0",
            1_700_000_000 + self.commits
        )
        .unwrap();
        parent.iter().for_each(|parent| writeln!(out, "from refs/heads/{parent}").unwrap());
        writeln!(out, "deleteall").unwrap();
        for (path, (mode, content)) in files {
            let path: String = path.iter().map(|byte| format!("\\{byte:03o}")).collect();
            if *mode == "160000" {
                writeln!(out, "M {mode} {} \"{path}\"", str::from_utf8(content).unwrap()).unwrap();
            } else {
                writeln!(out, "M {mode} inline \"{path}\"\ndata {}", content.len()).unwrap();
                out.extend(content.iter().chain(b"\n"));
            }
        }
    }

    /// Writes the commits into the repository at `folder`.
    pub fn finish(self, folder: &Path) {
        let _ = run(git_command(folder).args(["fast-import", "--quiet"]), &self.stream).succeeded();
    }
}
