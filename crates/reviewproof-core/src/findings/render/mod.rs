//! The valid findings, in the forms in which they are posted.

pub(crate) mod annotations;
pub(crate) mod body;
mod codequality;
pub(crate) mod comment;
pub(crate) mod gitea;
pub(crate) mod github;
pub(crate) mod gitlab;
mod rdjson;
pub(crate) mod review;
pub(crate) mod row;
mod sarif;

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::locate::file::OpenFiles;
use super::result::{Anchor, CheckResult, Decision, OutputFormat};
use super::{Call, Checked};
use crate::Result;
use crate::citation::Lines;
use crate::git::{FileStatus, Side};
use review::Review;

/// The result, with the output that the call asks for.
pub(crate) fn result(mut checked: Checked<'_>, call: Call<'_>) -> Result<CheckResult> {
    let Some(format) = call.request.output else { return Ok(checked.result) };
    let review = || {
        let mut review = Review::new(&checked, call);
        if let Some(most) = call.request.max_comments {
            review.keep_comments(most.saturating_sub(checked.memory.open_comments().len()));
        }
        review
    };
    match format {
        OutputFormat::GithubReview => {
            checked.result.github_review = Some(github::review(&review())?)
        }
        OutputFormat::Gitlab => checked.result.gitlab = Some(gitlab::discussions(&review())?),
        OutputFormat::Gitea => {
            checked.result.gitea = Some(gitea::review(&github::review(&review())?))
        }
        OutputFormat::Rdjson => checked.result.rdjson = Some(rdjson::diagnostics(&checked.result)),
        OutputFormat::Annotations => {
            checked.result.annotations = Some(annotations::commands(&checked))
        }
        OutputFormat::Sarif => checked.result.sarif = Some(sarif::log(&checked, call.faults)),
        OutputFormat::Codequality => {
            checked.result.codequality = Some(codequality::report(&checked))
        }
        OutputFormat::Markdown => checked.result.markdown = Some(review().page()?),
    }
    Ok(checked.result)
}

/// Every valid finding, once. A report replaces the one before, so it has those that were posted too.
pub(crate) fn reported(result: &CheckResult) -> impl Iterator<Item = &Decision> {
    let mut seen = HashSet::new();
    result.decisions.iter().filter(move |it| it.is_shown() && seen.insert(&it.fingerprint))
}

impl Decision {
    /// Its lines at the head. Deleted lines stand for those that took their place.
    fn head_lines(&self, files: &OpenFiles<'_>) -> Option<Lines> {
        let file = files.get(self.path.as_deref()?).filter(|file| !file.is_removed)?;
        let lines = self
            .anchor
            .as_ref()
            .map(Anchor::place)
            .or(self.ties.flagged)?
            .on(Side::Right, file.hunks())?
            .lines;
        let last = if file.text.is_whole() { file.text.line_count() } else { u64::MAX };
        Lines::new(lines.start().min(last), lines.end().min(last))
    }

    /// Its file, for a format that needs one: a finding about the whole change goes on the first.
    fn some_path<'a>(&'a self, files: &'a OpenFiles<'_>) -> &'a str {
        let first = || files.change.files().iter().find(|it| it.status != FileStatus::Removed);
        self.path.as_deref().or_else(|| Some(&first()?.path)).unwrap_or(".")
    }

    /// All that it says, for a reader that shows no Markdown.
    fn plain_words(&self) -> String {
        let words = joined(
            &[
                &self.finding.text,
                self.finding.suggestion.as_deref().unwrap_or_default(),
                &Vec::from_iter(self.notes()).join(" "),
            ],
            "\n\n",
        );
        if words.is_empty() {
            self.finding.rule.as_ref().unwrap_or(&self.id).clone()
        } else {
            words
        }
    }
}

/// Those of `parts` that are not empty.
pub(crate) fn joined(parts: &[impl AsRef<str>], separator: &str) -> String {
    let parts = parts.iter().map(AsRef::as_ref).filter(|part| !part.is_empty());
    let mut text = String::with_capacity(parts.clone().map(|it| it.len() + separator.len()).sum());
    for part in parts {
        text.extend([if text.is_empty() { "" } else { separator }, part]);
    }
    text
}

/// The members of an object that `json!` made.
fn members(object: Value) -> Map<String, Value> {
    match object {
        Value::Object(members) => members,
        _ => Map::new(),
    }
}
