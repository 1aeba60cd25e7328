//! Asks `git` for the hunks that gix cannot give exactly.
//!
//! The texts are copied to a temporary folder and diffed there with `--no-index`, all in one process.
//! So the repository's configuration, attributes, owner and remotes play no part.

use std::fs;
use std::path::Path;

use gix::bstr::ByteSlice;
use reviewproof_core::Result;
use reviewproof_core::git::{Dialect, read_hunks};

use super::FilePatch;
use crate::Repo;
use crate::process::{hardened_git, unavailable};

const WHY: &str = "for a built-in diff driver or a very large file";

/// Two different texts, and the driver that names their hunks.
pub(super) struct Job {
    pub(super) old: Vec<u8>,
    pub(super) new: Vec<u8>,
    pub(super) driver: Option<&'static str>,
}

impl Job {
    pub(super) fn size(&self) -> usize {
        self.old.len() + self.new.len()
    }
}

impl Repo {
    /// Appends its hunks to each patch, which so far has only its header.
    pub(super) fn finish_with_git(
        &self,
        jobs: Vec<(&mut FilePatch, Job)>,
        dialect: Dialect,
    ) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        let folder = tempfile::tempdir().map_err(|error| unavailable(WHY, error))?;
        // The texts are freed before `git` reads them in.
        let (patches, jobs): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();
        lay_out(folder.path(), jobs).map_err(|error| unavailable(WHY, error))?;
        let shape = match dialect {
            Dialect::Github => ["--indent-heuristic", "--inter-hunk-context=1"],
            Dialect::Gitlab => ["--indent-heuristic", "--inter-hunk-context=0"],
            _ => ["--no-indent-heuristic", "--inter-hunk-context=0"],
        };
        let mut git = hardened_git();
        // A Git folder that does not exist keeps `git` from finding a repository further up.
        git.current_dir(folder.path())
            .env("GIT_DIR", "none")
            .args(["-c", "core.attributesFile=attributes"]);
        git.args([
            "diff",
            "--no-index",
            "--text",
            "--no-renames",
            "--diff-algorithm=myers",
            "--unified=3",
        ]);
        let output = self.run_git(WHY, git.args(shape).args(["old", "new"]))?.stdout;

        // Every line of a hunk starts with a marker, so no content can look like this.
        let mut sections = output.split_str("\ndiff --git ");
        for patch in patches {
            let body =
                sections.next().and_then(|section| Some(&section[section.find("\n@@ ")? + 1..]));
            let hunks = body.and_then(read_hunks);
            let (body, hunks) = body
                .zip(hunks)
                .ok_or_else(|| unavailable(WHY, "its output is not the patch asked for"))?;
            patch.text.extend_from_slice(body.strip_suffix(b"\n").unwrap_or(body));
            patch.text.push(b'\n');
            patch.lines = Some(super::counts(&hunks));
            patch.hunks = hunks;
        }
        Ok(())
    }
}

/// Names the files so that they sort in the order of `jobs`, and end in their driver's name.
fn lay_out(folder: &Path, jobs: Vec<Job>) -> std::io::Result<()> {
    let (old, new) = (folder.join("old"), folder.join("new"));
    fs::create_dir(&old)?;
    fs::create_dir(&new)?;
    let mut drivers = std::collections::BTreeSet::new();
    for (index, job) in jobs.into_iter().enumerate() {
        let name = format!("{index:09}.{}", job.driver.unwrap_or("plain"));
        fs::write(old.join(&name), &job.old)?;
        fs::write(new.join(&name), &job.new)?;
        drivers.extend(job.driver);
    }
    let rules: String =
        drivers.iter().map(|driver| format!("*.{driver} diff={driver}\n")).collect();
    fs::write(folder.join("attributes"), rules)
}
