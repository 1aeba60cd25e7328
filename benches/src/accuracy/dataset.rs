//! The pull requests of AACR-Bench that local clones have.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use reviewproof::findings::Decision;
use reviewproof::git::{CommitRange, Dialect, Diff, GitFacts, Tree, resolve_from_merge_base};
use reviewproof::operations::CheckRequest;
use reviewproof::{Input, Repository};
use reviewproof_git::Repo;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Sample {
    source_commit: String,
    target_commit: String,
    comments: Vec<Comment>,
}

#[derive(Deserialize)]
pub(super) struct Comment {
    pub(super) note: String,
    pub(super) path: String,
    side: String,
    pub(super) from_line: u64,
    pub(super) to_line: u64,
}

pub(super) struct AddedLine {
    pub(super) path: String,
    pub(super) number: u64,
    pub(super) text: String,
}

pub(super) struct PullRequest {
    handle: Repository,
    git: Repo,
    range: CommitRange,
    diff: Arc<Diff>,
    pub(super) comments: Vec<Comment>,
}

/// Comments that its annotators rejected count too: they are wrong in what they say, not in where.
pub(super) fn read(dataset: &Path, clones: &[PathBuf]) -> Result<Vec<PullRequest>> {
    let mut comments = BTreeMap::<_, Vec<_>>::new();
    for name in ["positive_samples.json", "negative_samples.json"] {
        let path = dataset.join(name);
        let bytes = std::fs::read(&path).with_context(|| path.display().to_string())?;
        for sample in serde_json::from_slice::<Vec<Sample>>(&bytes)? {
            let commits = (sample.source_commit, sample.target_commit);
            comments.entry(commits).or_default().extend(sample.comments);
        }
    }
    let mut pulls = Vec::new();
    for clone in clones {
        let open = || Repo::discover(clone, Default::default());
        let (git, mut found) = (open()?, Vec::new());
        for (base, head) in comments.keys() {
            if git.resolve(base)?.is_some() && git.resolve(head)?.is_some() {
                found.push((base.clone(), head.clone()));
            }
        }
        for commits in found {
            let range = resolve_from_merge_base(&git, &commits.0, &commits.1)?;
            pulls.push(PullRequest {
                handle: Repository::open(clone)?,
                git: open()?,
                diff: git.diff(&range, Dialect::Github)?,
                range,
                comments: comments.remove(&commits).unwrap_or_default(),
            });
        }
    }
    ensure!(!pulls.is_empty(), "no clone has a pull request; fetch `refs/pull/*/head` into them");
    Ok(pulls)
}

impl PullRequest {
    pub(super) fn check(&self, findings: Vec<Value>) -> Result<Vec<Decision>> {
        let mut request = CheckRequest::new(Input::from(Value::from(findings)));
        request.base = Some(self.range.base.to_string());
        request.head = Some(self.range.head.to_string());
        let report = self.handle.run(&request)?;
        Ok(report.result.with_context(|| format!("{:#?}", report.diagnostics))?.decisions)
    }

    pub(super) fn text(&self, path: &str) -> Result<String> {
        let bytes = self.git.tree(&self.range.head)?.read(path)?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The comments on the new side whose lines are in one hunk.
    pub(super) fn postable_comments(&self) -> impl Iterator<Item = &Comment> {
        self.comments.iter().filter(|comment| {
            let files = self.diff.files.iter().filter(|file| file.change.path == comment.path);
            let mut hunks = files.flat_map(|file| &file.hunks).map(|hunk| hunk.right());
            comment.side == "right"
                && comment.from_line <= comment.to_line
                && hunks.any(|it| it.contains(&comment.from_line) && it.contains(&comment.to_line))
        })
    }

    pub(super) fn added_lines(&self) -> Result<Vec<AddedLine>> {
        let mut added = Vec::new();
        for file in &self.diff.files {
            let (path, text) = (&file.change.path, self.text(&file.change.path)?);
            let lines: Vec<_> = text.lines().collect();
            let edits = file.hunks.iter().flat_map(|hunk| &hunk.edits);
            added.extend(edits.flat_map(|edit| edit.new.clone()).filter_map(|number| {
                let text = (*lines.get(number as usize - 1)?).to_owned();
                Some(AddedLine { path: path.clone(), number, text })
            }));
        }
        Ok(added)
    }
}
