//! Discussions that GitLab will take.

use serde_json::{Map, Value, json};
use sha1::{Digest, Sha1};

use super::members;
use super::review::{Comment, Review};
use crate::findings::Call;
use crate::findings::locate::place::{changed, counterpart, shown};
use crate::forge::gitlab::DiffRefs;
use crate::git::{Hunk, Side};
use crate::{Diagnostic, Result, codes};

/// One for each comment, and a last one with no position if there is more to say.
pub(super) fn discussions(review: &Review<'_>) -> Result<Vec<Map<String, Value>>> {
    let refs = refs(review)?;
    let mut discussions = review
        .comments
        .iter()
        .map(|it| discussion(review, it, &refs))
        .collect::<Result<Vec<_>>>()?;
    let has_summary = !review.checked.overview.summaries.is_empty();
    if has_summary || review.has_listed_findings() {
        discussions.push(members(json!({"body": review.body()?})));
    }
    Ok(discussions)
}

fn refs(review: &Review<'_>) -> Result<DiffRefs> {
    let Call { change, given, .. } = review.call;
    let own = change.range().map(|range| DiffRefs::new(range, range.base.clone()));
    let refs = given.diff_refs.clone().or(own);
    refs.ok_or_else(|| {
        let fault = Diagnostic::new(
            codes::MISSING_ARGUMENT,
            "a position names three commits, and this change has none",
        );
        fault
            .input("diff_refs")
            .help("with a diff, give `diff_refs`, the merge request as the API gives it")
            .into()
    })
}

pub(crate) fn discussion(
    review: &Review<'_>,
    comment: &Comment<'_>,
    refs: &DiffRefs,
) -> Result<Map<String, Value>> {
    let (path, place) = (&comment.anchor.path, comment.anchor.place());
    let hunks = review.checked.files.get(path).map_or(&[][..], |file| file.hunks());
    let [first, last] =
        [place.lines.start(), place.lines.end()].map(|line| Row::at(line, place.side, hunks));
    let mut position = members(json!({
        "position_type": "text",
        "base_sha": refs.base_sha,
        "start_sha": refs.start_sha,
        "head_sha": refs.head_sha,
        "old_path": review.call.change.file(path).and_then(|file| file.old_path()).unwrap_or(path),
        "new_path": path,
    }));
    position.extend(last.numbers());
    if place.lines.count() > 1 {
        position.insert(
            "line_range".into(),
            json!({"start": first.end_of_range(path), "end": last.end_of_range(path)}),
        );
    }
    Ok(members(json!({"body": review.text_of(comment)?, "position": position})))
}

/// One line of a patch, with the two counters that run down it.
#[derive(Clone, Copy)]
struct Row {
    old: u64,
    new: u64,
    /// The one version that has it, unless it is context.
    only_in: Option<Side>,
}

impl Row {
    fn at(line: u64, side: Side, hunks: &[Hunk]) -> Self {
        let hunk = hunks.get(hunks.partition_point(|it| shown(it, side).end <= line));
        let edit = hunk.and_then(|hunk| {
            let edit =
                hunk.edits.get(hunk.edits.partition_point(|it| changed(it, side).end <= line))?;
            changed(edit, side).contains(&line).then_some((hunk, edit))
        });
        match (edit, side) {
            (Some((_, edit)), Side::Left) => {
                Self { old: line, new: edit.new.start, only_in: Some(side) }
            }
            (Some((hunk, edit)), Side::Right) => Self {
                old: if hunk.old_lines == 0 { hunk.old_start } else { edit.old.end },
                new: line,
                only_in: Some(side),
            },
            (None, Side::Left) => {
                Self { old: line, new: counterpart(line, side, hunks), only_in: None }
            }
            (None, Side::Right) => {
                Self { old: counterpart(line, side, hunks), new: line, only_in: None }
            }
        }
    }

    /// GitLab refuses a position that has a number which its line lacks.
    fn numbers(self) -> impl Iterator<Item = (String, Value)> {
        let numbers = [("old_line", self.old, Side::Left), ("new_line", self.new, Side::Right)];
        let own =
            numbers.into_iter().filter(move |(.., side)| self.only_in.is_none_or(|it| it == *side));
        own.map(|(key, number, _)| (key.to_owned(), number.into()))
    }

    fn end_of_range(self, path: &str) -> Map<String, Value> {
        let file: String = Sha1::digest(path).iter().map(|byte| format!("{byte:02x}")).collect();
        let kind = if self.only_in == Some(Side::Right) { "new" } else { "old" };
        let mut end = members(
            json!({"line_code": format!("{file}_{}_{}", self.old, self.new), "type": kind}),
        );
        end.extend(self.numbers());
        end
    }
}
