//! A text that lists findings, within a limit. Each is there: whole if there is room, else cut, else
//! by its heading, else by its id alone.

use super::comment::{CUT_NOTE, PARAGRAPH, chars, fitted, label};
use super::joined;
use super::row::{Row, linked};
use crate::findings::remember::posted::{CommentId, CommentLink};
use crate::findings::result::Decision;
use crate::markdown::contain::Keep;
use crate::text::counted;
use crate::{Error, Result};

/// The most markers that are written where there is no room for all.
const NEEDED_MARKERS: usize = 50;

pub(crate) struct BodyEntry {
    id: String,
    heading: String,
    prose: String,
    markers: Markers,
}

/// How a later run knows an entry.
#[derive(Default)]
pub(super) struct Markers {
    pub(super) whole: String,
    /// For a list of headings.
    pub(super) brief: String,
    /// It is written even where there is room for no others.
    pub(super) is_needed: bool,
}

impl BodyEntry {
    pub(super) fn new(decision: &Decision, markers: Markers) -> Self {
        let earlier =
            decision.similar_to.as_ref().map(|it| format!("like {}", link(it))).unwrap_or_default();
        let heading = joined(&[decision.heading(), earlier], " · ");
        Self { id: label(&decision.id), heading, prose: decision.prose(Keep::default()), markers }
    }

    /// For an earlier finding, of which there is only `remark` to say.
    pub(super) fn earlier(row: &Row<'_>, remark: String, markers: Markers) -> Self {
        Self { id: label(&row.record.id), heading: row.heading(), prose: remark, markers }
    }

    /// The characters that it takes when it is whole.
    fn chars(&self) -> usize {
        "### ".len()
            + chars(&self.heading)
            + chars(&self.prose)
            + self.markers.whole.len()
            + 3 * PARAGRAPH.len()
    }
}

fn link(CommentLink { id, url }: &CommentLink) -> String {
    let name = match id {
        Some(CommentId::Number(id)) => format!("comment {id}"),
        Some(CommentId::Text(_)) | None => "an earlier comment".to_owned(),
    };
    linked(name, url.as_deref())
}

/// A heading, and the findings under it.
pub(crate) type Section<'a> = (&'a str, &'a [BodyEntry]);

/// `opening`, then each of `sections` that has anything, in at most `limit` characters.
pub(crate) fn compose(opening: &str, sections: &[Section<'_>], limit: usize) -> Result<String> {
    let entries = || sections.iter().flat_map(|(_, entries)| *entries);
    let write = |list: &dyn Fn(&[BodyEntry]) -> String| {
        let filled = sections.iter().filter(|(_, entries)| !entries.is_empty());
        let parts = filled.flat_map(|(heading, entries)| [format!("## {heading}"), list(entries)]);
        Some(joined(&Vec::from_iter([opening.to_owned()].into_iter().chain(parts)), PARAGRAPH))
            .filter(|it| chars(it) <= limit)
    };
    let in_full = |share: usize| {
        write(&|entries| {
            let parts = entries.iter().flat_map(|it| {
                [
                    format!("### {}", it.heading),
                    fitted(it.prose.clone(), share),
                    it.markers.whole.clone(),
                ]
            });
            joined(&Vec::from_iter(parts), PARAGRAPH)
        })
    };
    let by_heading = |has_markers: bool| {
        write(&|entries| {
            let item = |it: &BodyEntry| {
                format!(
                    "\n- {}",
                    joined(&[&*it.heading, if has_markers { &it.markers.brief } else { "" }], " ")
                )
            };
            format!(
                "There is no room for their texts:\n{}",
                String::from_iter(entries.iter().map(item))
            )
        })
    };
    let by_id = || {
        let ids =
            |entries: &[BodyEntry]| Vec::from_iter(entries.iter().map(|it| &*it.id)).join(" ");
        write(&|entries| format!("There is room only for their ids:{PARAGRAPH}{}", ids(entries)))
    };

    let with_needed = |text: String| {
        let needed = entries().filter(|it| it.markers.is_needed).take(NEEDED_MARKERS);
        let markers = joined(&Vec::from_iter(needed.map(|it| &it.markers.whole)), "\n");
        Some(joined(&[text, markers], PARAGRAPH)).filter(|it| chars(it) <= limit)
    };

    let headings =
        sections.iter().map(|(heading, _)| "## ".len() + heading.len() + 2 * PARAGRAPH.len());
    let frames = chars(opening)
        + headings.chain(entries().map(|it| it.chars() - chars(&it.prose))).sum::<usize>();
    let share =
        fair_share(entries().map(|it| chars(&it.prose)).collect(), limit.saturating_sub(frames));
    let whole = (share > 2 * CUT_NOTE.len()).then(|| in_full(share)).flatten();
    let marked = whole.or_else(|| by_heading(true));
    marked.or_else(|| with_needed(by_heading(false)?)).or_else(|| with_needed(by_id()?)).ok_or_else(
        || {
            let what = format!("a text that lists {}", counted(entries().count(), "finding"));
            Error::limit(
                what,
                limit,
                "characters",
                "check the findings in several batches, or post them as rdjson",
            )
        },
    )
}

/// The greatest length to which the longer of `lengths` can be cut so that all fit in `room`.
fn fair_share(mut lengths: Vec<usize>, mut room: usize) -> usize {
    lengths.sort_unstable();
    for (index, length) in lengths.iter().enumerate() {
        let share = room / (lengths.len() - index);
        if *length > share {
            return share;
        }
        room -= length;
    }
    usize::MAX
}
