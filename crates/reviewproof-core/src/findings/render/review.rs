//! A review before it takes one forge's form: which findings are comments, and which are in its body.

use std::collections::BTreeMap;

use super::body::{self, BodyEntry, Section};
use super::comment::{PARAGRAPH, fitted, label};
use super::{joined, reported};
use crate::findings::remember::mark::Mark;
use crate::findings::remember::posted::{marker, without_markers};
use crate::findings::result::{Anchor, Decision};
use crate::findings::{Call, Checked};
use crate::forge::Forge;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::markdown::contain::{self, Keep, SUGGESTION};
use crate::text::{counted, inert};
use crate::{Diagnostic, Result, codes, limits};

pub(crate) const OUTSIDE: &str = "Findings outside the diff";
pub(crate) const ALIKE: &str = "Much like earlier comments";
/// GitHub takes 1 MiB for a step's summary, and a character can take four bytes.
const PAGE_CHARS: usize = 250_000;

pub(crate) struct Review<'a> {
    pub(crate) checked: &'a Checked<'a>,
    pub(crate) call: Call<'a>,
    pub(crate) comments: Vec<Comment<'a>>,
    /// New findings that have no anchor.
    pub(crate) outside: Vec<&'a Decision>,
    /// New findings that resemble an earlier comment.
    pub(crate) alike: Vec<&'a Decision>,
    /// A hidden line that ends each comment, or nothing.
    pub(crate) signature: &'a str,
}

/// One inline comment.
pub(crate) struct Comment<'a> {
    pub(crate) anchor: &'a Anchor,
    pub(crate) findings: Vec<&'a Decision>,
}

impl<'a> Review<'a> {
    pub(crate) fn new(checked: &'a Checked<'a>, call: Call<'a>) -> Self {
        let decisions = &checked.result.decisions;
        let (mut comments, mut outside, mut alike) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (index, decision) in decisions.iter().enumerate().filter(|(_, it)| it.is_news()) {
            let lead = decision.ties.lead.unwrap_or(index);
            match &decisions[lead].anchor {
                _ if decision.similar_to.is_some() => alike.push(decision),
                Some(anchor) => comments
                    .entry(lead)
                    .or_insert(Comment { anchor, findings: Vec::new() })
                    .findings
                    .push(decision),
                None => outside.push(decision),
            }
        }
        let comments = comments.into_values().collect();
        Self { checked, call, comments, outside, alike, signature: "" }
    }

    /// The commit that it is pinned to.
    pub(crate) fn head(&self) -> Result<CommitId> {
        self.checked.result.head_sha.clone().ok_or_else(|| {
            let fault = Diagnostic::new(
                codes::MISSING_ARGUMENT,
                "a review must be pinned to a commit, and this change has none",
            );
            fault
                .input("head")
                .help("with a diff, give `head`, the full id of the pull request's head")
                .into()
        })
    }

    /// A review with a gap, such as one that was written for another commit, approves nothing.
    pub(crate) fn event(&self) -> ReviewEvent {
        let overview = &self.checked.overview;
        let event = self.call.request.review_event.or(overview.event);
        match event {
            Some(ReviewEvent::Approve) if !overview.gaps.is_empty() => ReviewEvent::Comment,
            event => event.unwrap_or(ReviewEvent::Comment),
        }
    }

    fn marker(&self, decision: &Decision) -> Result<String> {
        Ok(marker(&Mark::of(decision, &self.checked.files)?))
    }

    pub(crate) fn text_of(&self, comment: &Comment<'_>) -> Result<String> {
        let opening = match self.call.forge {
            Forge::Gitlab => {
                format!("{SUGGESTION}:-{}+0", comment.anchor.place().lines.count() - 1)
            }
            _ => SUGGESTION.to_owned(),
        };
        let keep = Keep { suggestion: Some(&opening), html: comment.findings.len() == 1 };
        let words = |it: &&Decision| {
            let title = if it.finding.details.is_comment { String::new() } else { it.title() };
            Some(joined(&[title, it.prose(keep)], PARAGRAPH))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| label(&it.id))
        };
        let text = Vec::from_iter(comment.findings.iter().map(words)).join("\n\n---\n\n");
        let markers = comment.findings.iter().map(|it| self.marker(it));
        let markers = markers.chain([Ok(self.signature.to_owned())]).collect::<Result<Vec<_>>>()?;
        let markers = joined(&markers, "\n");
        let room = self.call.forge.body_chars().saturating_sub(markers.len() + PARAGRAPH.len());
        Ok(joined(&[fitted(text, room), markers], PARAGRAPH))
    }

    /// `decisions` for a list, each with its marker.
    pub(crate) fn entries(&self, decisions: &[&Decision]) -> Result<Vec<BodyEntry>> {
        decisions.iter().map(|it| Ok(BodyEntry::new(it, self.marker(it)?))).collect()
    }

    /// The reviewers' own summaries, or else `otherwise`; what was left out; and then `sections`.
    pub(crate) fn text(
        &self,
        otherwise: &str,
        sections: &[Section<'_>],
        limit: usize,
    ) -> Result<String> {
        let summaries = &self.checked.overview.summaries;
        let omitted = self.omitted();
        let stands_alone =
            omitted.is_empty() && sections.iter().all(|(_, entries)| entries.is_empty());
        let keep = Keep { suggestion: None, html: stands_alone && summaries.len() == 1 };
        let opening = joined(
            &Vec::from_iter(summaries.iter().map(|it| contain::markdown(it, keep))),
            PARAGRAPH,
        );
        let opening =
            fitted(without_markers(opening), if stands_alone { limit } else { limit / 2 });
        let opening = if opening.is_empty() { otherwise } else { &opening };
        body::compose(&joined(&[opening, &omitted], PARAGRAPH), sections, limit)
    }

    /// The paragraph that names what the reviewer was not shown, if there is any such file.
    fn omitted(&self) -> String {
        let files = &self.checked.overview.omitted;
        let named = files.iter().take(limits::NAMED_OMISSIONS);
        let mut named =
            Vec::from_iter(named.map(|it| format!("{} ({})", label(&it.path), it.reason)));
        if files.len() > named.len() {
            named.push(format!("and {}", counted(files.len() - named.len(), "other")));
        }
        if named.is_empty() {
            String::new()
        } else {
            format!("Not reviewed: {}.", named.join(", "))
        }
    }

    /// The review's own text, with every new finding that is no comment.
    pub(super) fn body(&self) -> Result<String> {
        let opening = match self.checked.result.decisions.iter().filter(|it| it.is_news()).count() {
            0 => "No new findings.".to_owned(),
            count => format!("{}.", counted(count, "finding")),
        };
        let (outside, alike) = (self.entries(&self.outside)?, self.entries(&self.alike)?);
        self.text(&opening, &[(OUTSIDE, &outside), (ALIKE, &alike)], self.call.forge.body_chars())
    }

    /// Every valid finding on one page, the most severe first.
    pub(crate) fn page(&self) -> Result<String> {
        let mut decisions: Vec<_> = reported(&self.checked.result).collect();
        decisions.sort_by_key(|it| std::cmp::Reverse(it.finding.level));
        let entries: Vec<_> = decisions.into_iter().map(BodyEntry::unmarked).collect();
        let opening = if entries.is_empty() {
            "No findings.".to_owned()
        } else {
            format!("{}.", counted(entries.len(), "finding"))
        };
        Ok(inert(&self.text(&opening, &[("Findings", &entries)], PAGE_CHARS)?).into_owned() + "\n")
    }
}
