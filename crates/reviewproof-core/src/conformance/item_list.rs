//! The items and the unread entries of some documents, each with its id.

use std::collections::{HashMap, HashSet};

use super::item::{
    ConformanceItem, ConformanceItemKind as Kind, ItemPlace, ItemSource, UnreadEntry,
};
use super::stated::StatedDocument;
use super::ticked::Selection;
use crate::Digest;
use crate::markdown::one_line;
use crate::prose::{Ids, Passage, UNREAD, comment_entries, digits_of};
use crate::text::shortened;

/// How much of a file that is not read its entry shows.
const ATTACHMENT_CHARS: usize = 400;

#[derive(Default)]
pub(super) struct ItemList {
    ids: Ids,
    pub(super) items: Vec<ConformanceItem>,
    pub(super) unread: Vec<UnreadEntry>,
    /// A trace often repeats the decisions of its spec.
    decisions: HashSet<String>,
}

impl ItemList {
    /// The list of `documents`, each of which is told where it stands there.
    pub(super) fn of(documents: &mut [StatedDocument]) -> Self {
        let mut list = Self::default();
        for stated in documents {
            let first = list.items.len();
            stated.scenario_ids = list.add(stated);
            stated.items = first..list.items.len();
        }
        list
    }

    /// Adds all that `stated` has, and gives the ids of its scenarios.
    fn add(&mut self, stated: &StatedDocument) -> Vec<String> {
        let reading = &stated.reading;
        for (kind, requirement) in &reading.requirements {
            self.add_item(stated, *kind, &requirement.passage, None).dismissible =
                !requirement.is_binding;
        }
        let mut scenario_ids = Vec::new();
        for scenario in &reading.scenarios {
            let item = self.add_item(stated, Kind::Scenario, &scenario.passage, None);
            item.dismissible = !scenario.is_stated;
            let id = item.id.clone();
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
            self.add_unread(("", text), text.clone(), stated.place(*line));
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

    /// Adds an entry whose id is made of an owner and a content.
    fn add_unread(
        &mut self,
        (owner, content): (&str, &str),
        text: String,
        place: ItemPlace,
    ) -> &mut UnreadEntry {
        let id = self.ids.make(UNREAD, &digits_of(place.source.as_str(), owner, content));
        self.unread.push_mut(UnreadEntry { id, text, place, withdrawn: false })
    }

    /// Adds the `comments` on the issue that is the file `path`.
    pub(super) fn add_comments(&mut self, comments: &[String], path: Option<&str>) {
        let place = ItemPlace { source: ItemSource::Issue, path: path.map(Into::into), line: None };
        let entry = |(id, text)| UnreadEntry { id, text, place: place.clone(), withdrawn: false };
        self.unread.extend(comment_entries(comments).map(entry));
    }

    /// The items that were there `before` the change, and are not among these. One that is still
    /// here stays as binding as it was.
    pub(super) fn withdrawn(&mut self, before: &[ConformanceItem]) -> Vec<ConformanceItem> {
        let own = self.items.iter_mut().filter(|item| item.place.source != ItemSource::Issue);
        let mut kept: HashMap<_, _> =
            own.map(|item| ((item.kind, &item.text), &mut item.dismissible)).collect();
        let mut withdrawn = Vec::new();
        for old in before {
            match kept.get_mut(&(old.kind, &old.text)) {
                Some(dismissible) => **dismissible &= old.dismissible,
                None => withdrawn.push(ConformanceItem {
                    dismissible: true,
                    withdrawn: true,
                    ..old.clone()
                }),
            }
        }
        withdrawn
    }

    /// Adds text that `old` had beside its items, and that the change takes out.
    pub(super) fn add_lost_text(&mut self, old: &StatedDocument, lost: &Passage) {
        let place = old.place(lost.line);
        self.add_unread(("withdrawn", &lost.text), lost.text.clone(), place).withdrawn = true;
    }

    /// Keeps only `selection`, and gives the number of items and entries that this leaves out.
    pub(super) fn narrow(&mut self, Selection { kept, unfollowed }: Selection) -> usize {
        let left_out = self.unread.len() + kept.iter().filter(|is_kept| !**is_kept).count();
        self.unread.clear();
        for (task, name) in unfollowed {
            let ConformanceItem { id, place, .. } = self.items[task].clone();
            let text = format!("{id} names “{name}”, which is no numbered requirement of the spec");
            self.add_unread((&id, &name), text, place);
        }
        let mut kept = kept.into_iter();
        self.items.retain(|_| kept.next() == Some(true));
        left_out
    }

    /// The id follows all of the file, though the entry shows only its start.
    pub(super) fn add_attachment(&mut self, path: &str, bytes: Option<&[u8]>) {
        let start = match bytes.map(str::from_utf8) {
            Some(Ok(text)) => {
                one_line(&shortened(text.trim_start_matches('\u{feff}'), ATTACHMENT_CHARS))
            }
            Some(Err(_)) => "it is not UTF-8 text".to_owned(),
            None => "the diff does not show all of it".to_owned(),
        };
        let digest = Digest::of(bytes.unwrap_or_default()).to_string();
        let place = ItemPlace { source: ItemSource::Spec, path: Some(path.to_owned()), line: None };
        self.add_unread((path, &digest), format!("All of {}: {start}", one_line(path)), place);
    }
}
