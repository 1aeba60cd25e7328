//! Holds a source of Git facts to what the real `git` prints.

use std::path::Path;

use reviewproof_core::Digest;
use reviewproof_core::git::{CommitRange, Dialect, Diff, FileStatus, GitFacts};

use crate::{git_command, run};

/// The arguments of `git` that define a dialect's patch of `range`.
pub fn diff_arguments(range: &CommitRange, dialect: Dialect) -> Vec<String> {
    let (heuristic, gap, similarity) = match dialect {
        Dialect::Github => (true, 1, 50),
        Dialect::Gitlab => (true, 0, 30),
        _ => (false, 0, 50),
    };
    let arguments = format!(
        "--no-replace-objects --literal-pathspecs --attr-source={} -c core.attributesFile=/dev/null \
         -c core.bigFileThreshold=512m -c core.abbrev=40 -c core.quotePath=true -c diff.renameLimit=0 \
         -c diff.indentHeuristic={heuristic} -c diff.suppressBlankEmpty=false \
         diff --no-ext-diff --no-textconv --no-color --src-prefix=a/ --dst-prefix=b/ --find-renames={similarity}% -O/dev/null \
         --ignore-submodules=none --no-relative --diff-algorithm=myers --inter-hunk-context={gap} {range}",
        range.head
    );
    arguments.split_whitespace().map(str::to_owned).collect()
}

/// The real `git`, asked about one range of the repository at `folder`.
#[derive(Clone, Copy, Debug)]
pub struct Oracle<'a> {
    /// The repository.
    pub folder: &'a Path,
    /// The range.
    pub range: &'a CommitRange,
    /// The dialect.
    pub dialect: Dialect,
}

impl Oracle<'_> {
    fn ask(&self, more: &[&str]) -> Vec<u8> {
        run(git_command(self.folder).args(diff_arguments(self.range, self.dialect)).args(more), b"")
            .succeeded()
            .stdout
    }

    /// The whole patch.
    pub fn patch(&self) -> Vec<u8> {
        self.ask(&["--unified=3"])
    }

    /// Compares the whole `patch`, and the files, counts, hunks and digests that `facts` gives. Gives
    /// the number of files, or the first difference. One `git` runs for each file's own patch, so of
    /// more than `most_files` files an even sample is taken.
    pub fn compare(
        &self,
        facts: &dyn GitFacts,
        patch: &[u8],
        most_files: usize,
    ) -> Result<usize, String> {
        let expected = self.patch();
        same("the patch", &expected, patch)?;
        let diff = facts.diff(self.range, self.dialect).map_err(|error| error.to_string())?;
        same(
            "the digest",
            Digest::of(&expected).to_string().as_bytes(),
            diff.sha256.to_string().as_bytes(),
        )?;
        same("the counts", &self.ask(&["--numstat", "-z"]), numstat(&diff).as_bytes())?;
        let headers =
            expected.split(|byte| *byte == b'\n').filter(|line| line.starts_with(b"@@ -"));
        let hunks = diff.files.iter().flat_map(|file| &file.hunks);
        let new_starts = |starts: Vec<u64>| format!("{starts:#?}").into_bytes();
        same(
            "the hunks",
            &new_starts(headers.map(new_start).collect()),
            &new_starts(hunks.map(|hunk| hunk.new_start).collect()),
        )?;

        let paths: Vec<_> = diff.files.iter().map(|file| file.change.path.as_str()).collect();
        let alone =
            facts.hunks(self.range, self.dialect, &paths).map_err(|error| error.to_string())?;
        let names = facts
            .changed_files(self.range, self.dialect.renames())
            .map_err(|error| error.to_string())?;
        if !diff.files.iter().all(|file| alone.get(&file.change.path) == Some(&file.hunks))
            || !names.iter().eq(diff.files.iter().map(|file| &file.change))
        {
            return Err("the hunks or the names differ when they are asked for alone".to_owned());
        }
        for file in diff.files.iter().step_by(diff.files.len().div_ceil(most_files).max(1)) {
            let paths =
                file.change.previous_path.iter().chain([&file.change.path]).map(String::as_str);
            if Digest::of(
                &self.ask(&["--unified=3", "--"].into_iter().chain(paths).collect::<Vec<_>>()),
            ) != file.patch_sha256
            {
                return Err(format!("the patch of {:?} differs", file.change.path));
            }
        }
        Ok(diff.files.len())
    }
}

fn new_start(header: &[u8]) -> u64 {
    let header = String::from_utf8_lossy(header);
    header
        .split('+')
        .nth(1)
        .and_then(|side| side.split([',', ' ']).next()?.parse().ok())
        .expect("a hunk header")
}

/// What `git diff --numstat -z` prints.
fn numstat(diff: &Diff) -> String {
    let line = |file: &reviewproof_core::git::FileDiff| {
        let counts = if file.binary {
            "-\t-".to_owned()
        } else {
            format!("{}\t{}", file.additions, file.deletions)
        };
        match (file.change.status, &file.change.previous_path) {
            (FileStatus::Renamed, Some(previous)) => {
                format!("{counts}\t\0{previous}\0{}\0", file.change.path)
            }
            _ => format!("{counts}\t{}\0", file.change.path),
        }
    };
    diff.files.iter().map(line).collect()
}

fn same(what: &str, expected: &[u8], actual: &[u8]) -> Result<(), String> {
    if expected == actual {
        return Ok(());
    }
    let at = expected.iter().zip(actual).take_while(|(one, other)| one == other).count();
    let near = |bytes: &[u8]| {
        bytes[at.saturating_sub(300)..bytes.len().min(at + 120)].escape_ascii().to_string()
    };
    Err(format!("{what} differs at byte {at}:\n git: {}\nours: {}", near(expected), near(actual)))
}
