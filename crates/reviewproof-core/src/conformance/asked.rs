//! From the documents to the items to judge, and the ledger of their other text.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::Given;
use super::feature::Feature;
use super::item::{
    ConformanceItem, ConformanceItemKind as Kind, Dimension, ItemPlace, ItemSource, UnreadEntry,
};
use super::locate::locate;
use super::read::{Issue, IssueStatement, Reading, Role};
use crate::document::Source;
use crate::faults::Faults;
use crate::markdown::{all_lines, one_line};
use crate::prose::Amount;
use crate::prose::{Ids, Passage, UNREAD, digits_of};
use crate::text::{listed, quoted, shortened};
use crate::{Diagnostic, Digest, Result, codes};

/// How much of a file that is not read its entry shows.
const ATTACHMENT_CHARS: usize = 400;

/// One document, and where it came from.
pub(super) struct StatedDocument {
    pub(super) role: Role,
    source: ItemSource,
    pub(super) path: Option<String>,
    pub(super) text: String,
    pub(super) reading: Reading,
    /// The id of each scenario of `reading`.
    pub(super) scenario_ids: Vec<String>,
}

impl StatedDocument {
    fn new(
        (source, opened): (ItemSource, Source<'_>),
        role: Role,
        text: String,
        dimensions: &[Dimension],
    ) -> Self {
        let reading = Reading::new(&text, role, dimensions);
        if let Some(number) = reading.unclosed_fence {
            let message = format!("the code block that opens on line {number} is never closed");
            let fault = Diagnostic::new(codes::FENCE_NOT_CLOSED, message)
                .help("close it, or an earlier one, so that it hides no requirement");
            let line = all_lines(&text).find(|line| line.number == number);
            match line.filter(|_| role != Role::Issue { is_body: true }) {
                Some(line) => opened.report_in(&text, line.span(), fault),
                None => opened.report(fault),
            }
        }
        let path = opened.path().map(str::to_owned);
        Self { role, source, path, text, reading, scenario_ids: Vec::new() }
    }

    pub(super) fn place(&self, line: u32) -> ItemPlace {
        ItemPlace { source: self.source, path: self.path.clone(), line: Some(line) }
    }
}

/// What the documents ask of a change. The plan and the verdict both start here.
pub(super) struct Asked {
    pub(super) issue: IssueStatement,
    pub(super) feature: Feature,
    /// The issue, then the feature's documents.
    pub(super) documents: Vec<StatedDocument>,
    pub(super) dimensions: Vec<Dimension>,
    pub(super) items: Vec<ConformanceItem>,
    pub(super) unread: Vec<UnreadEntry>,
}

impl Asked {
    pub(super) fn read(given: &Given<'_>, faults: &Faults) -> Result<Option<Self>> {
        let opened = given.issue.open("issue", faults);
        let issue = Issue::read(opened)?;
        let feature = locate(given, issue.as_ref().map_or("", |issue| &issue.body), faults)?;
        let dimensions = dimensions(&feature);
        let mut documents = Vec::new();
        let statement = issue.map(|Issue { statement, body, is_json }| {
            let role = Role::Issue { is_body: is_json };
            documents.push(StatedDocument::new(
                (ItemSource::Issue, opened),
                role,
                body,
                &dimensions,
            ));
            statement
        });
        let mut amount = Amount::default();
        for (role, document) in &feature.documents {
            let source = if *role == Role::Trace { ItemSource::Trace } else { ItemSource::Spec };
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
        let Some(issue) = statement.filter(|_| faults.count() == 0) else { return Ok(None) };

        let mut list = ItemList::default();
        documents.iter_mut().for_each(|stated| stated.scenario_ids = list.add(stated));
        for (path, bytes) in &feature.attachments {
            list.add_attachment(path, bytes.as_deref());
        }
        let ItemList { items, unread, .. } = list;
        let asked = Self { issue, feature, documents, dimensions, items, unread };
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
        let has_items =
            |it: &&Dimension| self.items.iter().any(|item| item.dimensions.contains(it));
        for dimension in self.dimensions.iter().filter(|dimension| !has_items(dimension)) {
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
        [UnreadEntry { id, text, place }] => {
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

#[derive(Default)]
struct ItemList {
    ids: Ids,
    items: Vec<ConformanceItem>,
    unread: Vec<UnreadEntry>,
    /// A trace often repeats the decisions of its spec.
    decisions: HashSet<String>,
}

impl ItemList {
    /// Adds all that `stated` has, and gives the ids of its scenarios.
    fn add(&mut self, stated: &StatedDocument) -> Vec<String> {
        let reading = &stated.reading;
        for (kind, requirement) in &reading.requirements {
            self.add_item(stated, *kind, &requirement.passage, None).dismissible =
                !requirement.is_binding;
        }
        let mut scenario_ids = Vec::new();
        for scenario in &reading.scenarios {
            let id = self.add_item(stated, Kind::Scenario, &scenario.passage, None).id.clone();
            self.add_items(stated, Kind::Flow, scenario.flow.as_slice(), Some(&id));
            self.add_items(stated, Kind::Transformation, &scenario.transformations, Some(&id));
            scenario_ids.push(id);
        }
        self.add_items(stated, Kind::Transformation, &reading.transformations, None);
        for decision in &reading.decisions {
            if self.decisions.insert(decision.passage.text.clone()) {
                self.add_item(stated, Kind::Decision, &decision.passage, None).tier =
                    decision.tier.clone();
            }
        }
        self.add_items(stated, Kind::TradeOff, &reading.trade_offs, None);
        for Passage { text, line, .. } in reading.unread.iter().map(|unread| &unread.passage) {
            let id = self.ids.make(UNREAD, &digits_of(stated.source.as_str(), "", text));
            self.unread.push(UnreadEntry { id, text: text.clone(), place: stated.place(*line) });
        }
        scenario_ids
    }

    fn add_item(
        &mut self,
        stated: &StatedDocument,
        kind: Kind,
        Passage { text, line, .. }: &Passage,
        scenario: Option<&str>,
    ) -> &mut ConformanceItem {
        self.items.push_mut(ConformanceItem::new(
            &mut self.ids,
            kind,
            text,
            stated.place(*line),
            scenario,
        ))
    }

    fn add_items(
        &mut self,
        stated: &StatedDocument,
        kind: Kind,
        passages: &[Passage],
        scenario: Option<&str>,
    ) {
        for passage in passages {
            self.add_item(stated, kind, passage, scenario);
        }
    }

    /// The id follows all of the file, though the entry shows only its start.
    fn add_attachment(&mut self, path: &str, bytes: Option<&[u8]>) {
        let start = match bytes.map(str::from_utf8) {
            Some(Ok(text)) => {
                one_line(&shortened(text.trim_start_matches('\u{feff}'), ATTACHMENT_CHARS))
            }
            Some(Err(_)) => "it is not UTF-8 text".to_owned(),
            None => "the diff does not show all of it".to_owned(),
        };
        let (source, digest) = (ItemSource::Spec, Digest::of(bytes.unwrap_or_default()));
        self.unread.push(UnreadEntry {
            id: self.ids.make(UNREAD, &digits_of(source.as_str(), path, &digest.to_string())),
            text: format!("All of {}: {start}", one_line(path)),
            place: ItemPlace { source, path: Some(path.to_owned()), line: None },
        });
    }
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
            let UnreadEntry { text, place, .. } = unread.get(position - items.len())?;
            Some(ConformanceItem::with_id(id, Kind::Criterion, text, place.clone()))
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
