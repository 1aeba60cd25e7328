//! What one review lists as blocking.

use std::collections::HashSet;
use std::num::NonZeroU64;

use crate::artifacts::AnchorKind;
use crate::artifacts::findings::{Finding, PartialFindings, Weight};
use crate::citation::Lines;
use crate::findings_format::FindingSeverity;
use crate::flagged::Place;
use crate::git::CommitId;
use crate::json::At;
use crate::{Digest, limits};

/// A finding that a review lists as `Blocking`.
pub(super) struct Listing {
    pub(super) place: Place,
    /// How many lines it flags, down to its place; none if that only stands in for something else.
    flagged_lines: Option<u64>,
    pub(super) body: String,
    pub(super) why: String,
    /// The id and the origin that its reviewer gave it.
    pub(super) name: Option<(String, CommitId)>,
    /// The tool that reported it.
    pub(super) tool: Option<String>,
    pub(super) is_carried: bool,
    /// A critic has refuted or downgraded it.
    pub(super) is_overruled: bool,
}

impl Listing {
    fn of(At { value: finding, node }: &At<'_, Finding<'_>>, is_carried: bool) -> Option<Self> {
        if finding.severity != Some(FindingSeverity::Blocking) {
            return None;
        }
        let text = |key| node.get(key)?.as_str();
        let (line, start) = (finding.line?.value, finding.start_line?.map(|start| start.value));
        let is_stand_in = match finding.anchor? {
            AnchorKind::Natural => false,
            AnchorKind::MissingFile => true,
            // A finding must have a line, and gets the first when it is about none.
            AnchorKind::OutOfDiff => line == NonZeroU64::MIN,
        };
        let origin = text("origin_head_sha").and_then(|id| id.parse().ok());
        Some(Self {
            place: Place { path: finding.path?.value.0.to_owned(), line: line.get() },
            flagged_lines: (!is_stand_in).then(|| line.get() - start.unwrap_or(line).get() + 1),
            body: finding.body?.value.to_owned(),
            why: text("why")?.to_owned(),
            name: text("id").map(str::to_owned).zip(origin),
            tool: text("tool").map(str::to_owned),
            is_carried,
            is_overruled: finding.weight() != Some(Weight::Blocker),
        })
    }

    pub(super) fn identity(&self) -> Digest {
        let Self { place: Place { path, line }, flagged_lines, body, why, name, .. } = self;
        let (lines, id) = (flagged_lines.unwrap_or(0), name.as_ref().map_or("", |(id, _)| id));
        Digest::of(format!("{path}\0{line}\0{lines}\0{id}\0{why}\0{body}").as_bytes())
    }

    /// The lines that it flags, if the last of them is `line` and they can be followed.
    pub(super) fn lines_ending_at(&self, line: u64) -> Option<Lines> {
        let count = self.flagged_lines.filter(|count| *count <= limits::FLAGGED_LINES as u64)?;
        Lines::new(line.saturating_sub(count - 1).max(1), line)
    }
}

/// The `Blocking` entries of both lists, those that say the same of one place once.
pub(super) fn listings(draft: &PartialFindings<'_>) -> Vec<Listing> {
    let [findings, carried] = draft.whole_lists().unwrap_or_default();
    let entries = carried.iter().map(|it| (it, true)).chain(findings.iter().map(|it| (it, false)));
    let mut listings =
        Vec::from_iter(entries.filter_map(|(entry, is_carried)| Listing::of(entry, is_carried)));
    let mut seen = HashSet::new();
    listings.retain(|it| seen.insert((it.identity(), it.is_overruled)));
    listings
}
