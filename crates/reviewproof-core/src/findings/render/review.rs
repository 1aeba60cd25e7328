//! A review before it takes one forge's form: which findings are comments, and which are in its body.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::body::{self, BodyEntry, Markers, Section};
use super::comment::{PARAGRAPH, fitted, label};
use super::row::{Row, remark};
use super::{joined, reported};
use crate::findings::remember::marker::without_markers;
use crate::findings::remember::record::{EXCERPT_CHARS, Record};
use crate::findings::result::{Anchor, Decision, Level};
use crate::findings::{Call, Checked, gate};
use crate::forge::Forge;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::markdown::contain::{self, Keep, SUGGESTION};
use crate::order::Order;
use crate::text::{counted, inert};
use crate::{Diagnostic, Result, codes, limits};

/// GitHub takes 1 MiB for a step's summary, and a character can take four bytes.
const PAGE_CHARS: usize = 250_000;

pub(crate) struct Review<'a> {
    pub(crate) checked: &'a Checked<'a>,
    pub(crate) call: Call<'a>,
    pub(crate) comments: Vec<Comment<'a>>,
    /// New findings that have no anchor.
    outside: Vec<&'a Decision>,
    /// New findings that resemble an earlier comment.
    alike: Vec<&'a Decision>,
    /// New findings for whose comments there is no room.
    overflow: Vec<&'a Decision>,
    /// A hidden line that ends each comment, or nothing.
    pub(crate) signature: &'a str,
}

/// One inline comment.
pub(crate) struct Comment<'a> {
    pub(crate) anchor: &'a Anchor,
    pub(crate) findings: Vec<&'a Decision>,
}

impl Comment<'_> {
    pub(crate) fn level(&self) -> Level {
        self.findings.iter().map(|it| it.finding.level).max().unwrap_or_default()
    }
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
        Self { checked, call, comments, outside, alike, overflow: Vec::new(), signature: "" }
    }

    /// Keeps only the `count` most severe comments, in their order.
    pub(crate) fn keep_comments(&mut self, count: usize) {
        let mut ranked = Vec::from_iter(std::mem::take(&mut self.comments).into_iter().enumerate());
        ranked.order_by_key(|(_, comment)| Reverse(comment.level()));
        let rest = ranked.split_off(count.min(ranked.len()));
        self.overflow.extend(rest.into_iter().flat_map(|(_, comment)| comment.findings));
        ranked.order_by_key(|(position, _)| *position);
        self.comments.extend(ranked.into_iter().map(|(_, comment)| comment));
    }

    /// Whether its body has any finding.
    pub(super) fn has_listed_findings(&self) -> bool {
        [&self.outside, &self.alike, &self.overflow].iter().any(|it| !it.is_empty())
            || self.checked.memory.news().next().is_some()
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

    /// Only the caller approves, and only with a pass. A request for changes needs an open finding.
    pub(crate) fn event(&self) -> ReviewEvent {
        let Self { checked: Checked { result, overview, .. }, call, .. } = self;
        match (call.request.review_event, overview.event) {
            (Some(ReviewEvent::Approve), _) => {
                let pass = gate::pass(call.request.blocks_from(), result).map_err(|cause| {
                    let message = format!("nothing is approved: {}", cause.message);
                    call.faults
                        .report(Diagnostic { message, ..cause.recoded(codes::EVENT_NOT_POSTED) });
                });
                pass.map_or(ReviewEvent::Comment, |_| ReviewEvent::Approve)
            }
            (Some(ReviewEvent::RequestChanges), _) | (None, Some(ReviewEvent::RequestChanges))
                if gate::worst(result) > Level::None =>
            {
                ReviewEvent::RequestChanges
            }
            _ => ReviewEvent::Comment,
        }
    }

    pub(crate) fn record(&self, decision: &Decision) -> Result<Record> {
        let Checked { result, files, memory, .. } = self.checked;
        memory.record_of(decision, files, result.head_sha.as_ref())
    }

    fn marker(&self, decision: &Decision) -> Result<String> {
        Ok(self.record(decision)?.marker(EXCERPT_CHARS))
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
            let speaks_for_itself = it.finding.details.is_comment && !it.ties.is_raised;
            let title = if speaks_for_itself { String::new() } else { it.title() };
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
        let entry = |decision: &&Decision| {
            let record = self.record(decision)?;
            let (whole, brief) = (record.marker(EXCERPT_CHARS), record.brief_marker());
            let is_needed = record.level() >= self.call.request.blocks_from();
            Ok(BodyEntry::new(decision, Markers { whole, brief, is_needed }))
        };
        decisions.iter().map(entry).collect()
    }

    /// The reviewers' own summaries, in at most `limit` characters. `is_alone` if no other text follows.
    pub(crate) fn summaries(&self, limit: usize, is_alone: bool) -> String {
        let summaries = &self.checked.overview.summaries;
        let keep = Keep { suggestion: None, html: is_alone && summaries.len() == 1 };
        let texts = Vec::from_iter(summaries.iter().map(|it| contain::markdown(it, keep)));
        fitted(without_markers(joined(&texts, PARAGRAPH)), limit)
    }

    /// Those summaries, or else `otherwise`; what was left out; and then `sections`.
    fn text(&self, otherwise: &str, sections: &[Section<'_>], limit: usize) -> Result<String> {
        let omitted = self.omitted();
        let is_alone = omitted.is_empty() && sections.iter().all(|(_, entries)| entries.is_empty());
        let opening = self.summaries(if is_alone { limit } else { limit / 2 }, is_alone);
        let opening = if opening.is_empty() { otherwise } else { &opening };
        body::compose(&joined(&[opening, &omitted], PARAGRAPH), sections, limit)
    }

    /// The paragraph that names what the reviewer was not shown, if there is any such file.
    pub(crate) fn omitted(&self) -> String {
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
        let turns = self.checked.memory.news().map(|(finding, turn)| {
            let markers = Markers { whole: turn.marker(), brief: turn.marker(), is_needed: true };
            BodyEntry::earlier(&Row::earlier(finding), remark(&turn.event), markers)
        });
        let sections = [
            ("Findings outside the diff", &*self.entries(&self.outside)?),
            ("Much like earlier comments", &*self.entries(&self.alike)?),
            ("More than there are comments for", &*self.entries(&self.overflow)?),
            ("Earlier findings", &*Vec::from_iter(turns)),
        ];
        self.text(&opening, &sections, self.call.forge.body_chars())
    }

    /// Every valid finding on one page, the most severe first.
    pub(crate) fn page(&self) -> Result<String> {
        let mut decisions: Vec<_> = reported(&self.checked.result).collect();
        decisions.order_by_key(|it| Reverse(it.finding.level));
        let entries =
            Vec::from_iter(decisions.into_iter().map(|it| BodyEntry::new(it, Markers::default())));
        let unreported =
            self.checked.memory.findings.iter().filter(|it| it.is_open() && !it.is_reported());
        let earlier = unreported
            .map(Row::earlier)
            .map(|row| BodyEntry::earlier(&row, row.prose(), Markers::default()));
        let earlier = Vec::from_iter(earlier);
        let opening = if entries.is_empty() {
            if earlier.is_empty() { "No findings." } else { "No new findings." }.to_owned()
        } else {
            format!("{}.", counted(entries.len(), "finding"))
        };
        let sections = [("Findings", &*entries), ("Still open", &*earlier)];
        Ok(inert(&self.text(&opening, &sections, PAGE_CHARS)?).into_owned() + "\n")
    }
}
