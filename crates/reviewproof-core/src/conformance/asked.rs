//! From the documents to the items to judge, and the ledger of their other text.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::feature::Feature;
use super::item::{
    ConformanceItem, ConformanceItemKind as Kind, Dimension, ItemSource, UnreadEntry,
};
use super::item_list::ItemList;
use super::locate::locate;
use super::read::{Issue, IssueStatement, Role};
use super::revised::Revisions;
use super::stated::StatedDocument;
use super::{Given, ticked};
use crate::faults::Faults;
use crate::prose::{Amount, Passage, digits_of};
use crate::text::{listed, quoted};
use crate::{Diagnostic, Result, codes};

/// What the documents ask of a change. The plan and the verdict both start here.
pub(super) struct Asked {
    pub(super) issue: IssueStatement,
    pub(super) feature: Feature,
    /// The issue, then the feature's documents.
    pub(super) documents: Vec<StatedDocument>,
    pub(super) dimensions: Vec<Dimension>,
    pub(super) items: Vec<ConformanceItem>,
    pub(super) unread: Vec<UnreadEntry>,
    /// With `ticked`: how many items and unread entries that leaves out.
    pub(super) left_out: Option<usize>,
}

impl Asked {
    pub(super) fn read(given: &Given<'_>, faults: &Faults) -> Result<Option<Self>> {
        let opened = given.issue.open("issue", faults);
        let issue = Issue::read(opened)?;
        let feature = locate(given, issue.as_ref().map_or("", |issue| &issue.body), faults)?;
        let dimensions = dimensions(&feature);
        let mut documents = Vec::new();
        let statement = issue.map(|Issue { statement, body, comments, is_json }| {
            let role = Role::Issue { is_body: is_json };
            documents.push(StatedDocument::new(
                (ItemSource::Issue, opened),
                role,
                body,
                &dimensions,
            ));
            (statement, comments)
        });
        let mut amount = Amount::default();
        for (role, document) in &feature.documents {
            let source = ItemSource::of(*role);
            let opened = document.open(source.as_str(), faults);
            let Some(text) = opened.lenient_text()? else { continue };
            amount.add(opened, &text)?;
            documents.push(StatedDocument::new(
                (source, opened),
                *role,
                text.into_owned(),
                &dimensions,
            ));
        }
        let (Some((issue, comments)), 0) = (statement, faults.count()) else { return Ok(None) };

        let mut list = ItemList::of(&mut documents);
        list.add_comments(&comments, opened.path());
        for (path, bytes) in &feature.attachments {
            list.add_attachment(path, bytes.as_deref());
        }
        let mut revisions = Revisions::find(given, &feature, &documents, &dimensions)?;
        let before = ItemList::of(&mut revisions.before).items;
        let withdrawn = list.withdrawn(&before);
        let mut left_out = None;
        if given.ticked {
            let selection = ticked::select(&list.items, &documents, (&revisions, &before))?;
            left_out = Some(list.narrow(selection));
        }
        list.items.extend(withdrawn);
        for (old, lost) in revisions.lost_text(&documents) {
            list.add_lost_text(old, &lost);
        }
        let ItemList { items, unread, .. } = list;
        let asked = Self { issue, feature, documents, dimensions, items, unread, left_out };
        asked.warn(faults);
        Ok(Some(asked))
    }

    fn warn(&self, faults: &Faults) {
        let trace = self.documents.iter().find(|stated| stated.role == Role::Trace);
        if let Some(trace) = trace.filter(|_| !self.feature.has(Role::is_spec)) {
            let message = "the trace has no spec beside it, so only completeness is checked";
            let fault = Diagnostic::new(codes::TRACE_WITHOUT_SPEC, message);
            let help = "add `spec.md`, or name the right folder with `docs`";
            faults.report(Diagnostic { file: trace.path.clone(), ..fault.help(help) });
        }
        let has_items = |it: &&Dimension| {
            self.items.iter().any(|item| !item.withdrawn && item.dimensions.contains(it))
        };
        let expected = if self.left_out.is_some() { &[][..] } else { &self.dimensions };
        for dimension in expected.iter().filter(|dimension| !has_items(dimension)) {
            let help = match dimension {
                Dimension::Completeness => {
                    "judge the unread entries, or state the judgement's own `requirements`"
                }
                Dimension::Correctness => {
                    "list acceptance criteria in the spec, or scenarios in the trace"
                }
                Dimension::Coherence => "record decisions in the spec, or layer flows in the trace",
            };
            let message = format!("the documents list nothing to check for {dimension}");
            faults.report(Diagnostic::new(codes::NOTHING_TO_CHECK, message).help(help));
        }
    }

    pub(super) fn index(&self) -> Index<'_> {
        let ids = self.items.iter().map(|it| &*it.id).chain(self.unread.iter().map(|it| &*it.id));
        Index { asked: self, positions: ids.zip(0..).collect(), pieces: OnceCell::new() }
    }
}

fn dimensions(feature: &Feature) -> Vec<Dimension> {
    let has_spec = feature.has(Role::is_spec);
    let is_traced = has_spec && feature.has(|role| role == Role::Trace);
    let applies = [
        (Dimension::Completeness, true),
        (Dimension::Correctness, has_spec),
        (Dimension::Coherence, is_traced || feature.has(|role| role == Role::Design)),
    ];
    applies.into_iter().filter(|(_, applies)| *applies).map(|(dimension, _)| dimension).collect()
}

/// The warning that `entries` are in no item, if there are any.
pub(super) fn not_read(entries: &[UnreadEntry]) -> Option<Diagnostic> {
    let fault = |message| Diagnostic::new(codes::SECTION_NOT_READ, message);
    let fault = match entries {
        [] => return None,
        [UnreadEntry { id, text, place, .. }] => {
            fault(format!("`{id}` at {} is not read: {}", place.describe(), quoted(text)))
                .expected(id)
        }
        _ => {
            let places = listed(entries.iter().map(|entry| entry.place.describe()));
            fault(format!("{} entries are not read, at {places}", entries.len()))
        }
    };
    Some(fault.help("give the id of each unread entry under `items` or `dismissed`"))
}

/// Finds what an id of a judgement stands for.
pub(super) struct Index<'p> {
    asked: &'p Asked,
    /// Among the items, then among the unread entries.
    positions: HashMap<&'p str, usize>,
    /// The single blocks of the unread entries, by the digits that their ids would have as items.
    pieces: OnceCell<HashMap<String, (&'p StatedDocument, &'p Passage)>>,
}

impl Index<'_> {
    pub(super) fn position(&self, id: &str) -> usize {
        self.positions.get(id).copied().unwrap_or(usize::MAX)
    }

    /// The item `id`. An unread entry that is judged becomes a criterion.
    pub(super) fn find(&self, id: &str) -> Option<ConformanceItem> {
        let Asked { items, unread, .. } = self.asked;
        let Some(&position) = self.positions.get(id) else { return self.piece(id) };
        items.get(position).cloned().or_else(|| {
            let UnreadEntry { text, place, withdrawn, .. } = unread.get(position - items.len())?;
            let item = ConformanceItem::with_id(id, Kind::Criterion, text, place.clone());
            Some(ConformanceItem { withdrawn: *withdrawn, ..item })
        })
    }

    /// A block of an unread entry, by the id that it would have as an item. So a stored judgement
    /// does not depend on which blocks a release promotes.
    fn piece(&self, id: &str) -> Option<ConformanceItem> {
        let pieces = self.pieces.get_or_init(|| {
            let blocks = self.asked.documents.iter().flat_map(|stated| {
                let unread = stated.reading.unread.iter();
                unread.flat_map(|it| it.pieces.iter().chain(&it.titled)).map(move |it| (stated, it))
            });
            blocks.map(|it| (digits_of(it.0.source.as_str(), "", &it.1.text), it)).collect()
        });
        let (kind, rest) = id.split_once('-')?;
        let (stated, passage) = pieces.get(rest.split('-').next()?)?;
        Some(ConformanceItem::with_id(
            id,
            kind.parse().ok()?,
            &passage.text,
            stated.place(passage.line),
        ))
    }
}
