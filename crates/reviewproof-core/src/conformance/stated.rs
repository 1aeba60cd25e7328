//! One document, once it has been read.

use std::ops::Range;

use super::item::{ConformanceItem, Dimension, ItemPlace, ItemSource};
use super::read::{Reading, Role};
use crate::document::Source;
use crate::markdown::all_lines;
use crate::{Diagnostic, codes};

/// One document, and where it came from.
pub(super) struct StatedDocument {
    pub(super) role: Role,
    pub(super) source: ItemSource,
    pub(super) path: Option<String>,
    pub(super) text: String,
    pub(super) reading: Reading,
    /// The id of each scenario of `reading`.
    pub(super) scenario_ids: Vec<String>,
    /// The positions of its items in their list.
    pub(super) items: Range<usize>,
}

impl StatedDocument {
    pub(super) fn new(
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
        Self { role, source, path, text, reading, scenario_ids: Vec::new(), items: 0..0 }
    }

    /// Whether it is the feature's file `path`.
    pub(super) fn is_file(&self, path: &str) -> bool {
        self.source != ItemSource::Issue && self.path.as_deref() == Some(path)
    }

    /// The positions of those of its `items` whose box is ticked.
    pub(super) fn ticked(&self, items: &[ConformanceItem]) -> impl Iterator<Item = usize> {
        let is_ticked = |line| self.reading.ticked.contains(&line);
        self.items
            .clone()
            .filter(move |position| items[*position].place.line.is_some_and(is_ticked))
    }

    pub(super) fn place(&self, line: u32) -> ItemPlace {
        ItemPlace { source: self.source, path: self.path.clone(), line: Some(line) }
    }
}
