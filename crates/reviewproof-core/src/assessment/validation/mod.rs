//! `.seezo/<id>.validation.md`, the one record of a run's verdicts.
//!
//! An agent may have written the file, or added notes to it. So it is read as leniently as an
//! assessment, and changed by replacing only the lines concerned.

mod pointers;
mod read;
mod write;

use std::ops::Range;

use jiff::Timestamp;

pub(super) use write::fresh;

use super::form::FormText;
use super::risks::Assessment;
use super::telemetry::{TelemetryWorkspace, Uuid};
use super::verdict::{GroundedVerdict, RiskCounts};
use super::workspace::Workspace;
use crate::faults::Faults;
use crate::{Diagnostic, Result, codes};

pub(super) struct Validation<'a> {
    pub(super) page: FormText<'a>,
    pub(super) run_id: Option<Uuid>,
    pub(super) ran_at: Option<Timestamp>,
    /// Whether every risk has had a verdict at some time in this run.
    pub(super) is_completed: bool,
    pub(super) workspace: TelemetryWorkspace,
    /// In the file's order.
    pub(super) blocks: Vec<VerdictBlock>,
    pub(super) table: Option<CountTable>,
    /// The line of the `run_id` field; without one, the white space that ends the header.
    run_field: Range<usize>,
    /// Where the header's part ends.
    header_end: usize,
    /// The bytes of the `Summary` and `Verdicts` parts.
    summary_part: Option<Range<usize>>,
    verdicts_part: Option<Range<usize>>,
}

pub(super) struct VerdictBlock {
    /// Its position among the assessment's risks, if it is one of them.
    pub(super) risk: Option<usize>,
    /// `None` if its heading gives no verdict that can be read.
    pub(super) judgement: Option<GroundedVerdict>,
    pub(super) freshness: Freshness,
    pub(super) heading: Range<usize>,
    /// The line of each piece of evidence.
    pub(super) evidence_lines: Vec<Range<usize>>,
    recorded_at: Option<Timestamp>,
    span: Range<usize>,
}

/// Whether a verdict is about its risk as that now reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Freshness {
    Current,
    /// The risk has been rewritten since, so the verdict does not count.
    Stale,
    /// An agent wrote the block itself, so there is nothing to compare.
    Unknown,
}

pub(super) struct CountTable {
    pub(super) span: Range<usize>,
    /// Each verdict and its count, as they are stated.
    pub(super) rows: Vec<(String, String)>,
}

pub(super) enum Stored<'a> {
    Absent,
    /// The fault has been reported.
    Unreadable,
    Present(Box<Validation<'a>>),
}

pub(super) fn file_name(assessment: &Assessment) -> String {
    format!("{}.validation.md", assessment.id)
}

/// Hands `then` the validation file of `assessment`.
pub(super) fn with_stored<T>(
    workspace: &Workspace<'_>,
    assessment: &Assessment,
    faults: &Faults,
    then: impl FnOnce(Stored<'_>) -> Result<T>,
) -> Result<T> {
    let Some(document) = workspace.document(&file_name(assessment))? else {
        return then(Stored::Absent);
    };
    let source = document.open("validation", faults);
    let Some(text) = source.lenient_text()? else { return then(Stored::Unreadable) };
    let validation = Validation::read(FormText { source, text: &text }, assessment);
    then(validation.map_or(Stored::Unreadable, |it| Stored::Present(Box::new(it))))
}

pub(super) fn not_started(assessment: &Assessment) -> Diagnostic {
    Diagnostic::new(codes::RUN_NOT_STARTED, "the assessment has no run")
        .file(super::workspace::path_of(&file_name(assessment)))
        .help("begin one with `assess start`")
}

impl Validation<'_> {
    /// For each risk of `assessment`, its last verdict that is not stale.
    pub(super) fn judgements(&self, assessment: &Assessment) -> Vec<Option<&GroundedVerdict>> {
        let mut judgements = vec![None; assessment.risks.len()];
        for block in self.blocks.iter().filter(|block| block.freshness != Freshness::Stale) {
            if let Some((risk, judgement)) = block.risk.zip(block.judgement.as_ref()) {
                judgements[risk] = Some(judgement);
            }
        }
        judgements
    }

    /// When the run last made progress.
    pub(super) fn last_written(&self) -> Option<Timestamp> {
        self.blocks.iter().filter_map(|block| block.recorded_at).chain(self.ran_at).max()
    }
}

/// The ids of the risks that have none of `judgements`.
pub(super) fn pending(
    assessment: &Assessment,
    judgements: &[Option<&GroundedVerdict>],
) -> Vec<String> {
    let risks = assessment.risks.iter().enumerate();
    let open = risks.filter(|(index, _)| judgements.get(*index).is_none_or(Option::is_none));
    open.map(|(_, risk)| risk.id.clone()).collect()
}

pub(super) fn counts(judgements: &[Option<&GroundedVerdict>]) -> RiskCounts {
    RiskCounts::of(judgements.iter().flatten().map(|judgement| judgement.verdict))
}
