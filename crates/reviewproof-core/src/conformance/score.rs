//! From a sound judgement to the marks, the alignment and the verdict.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::asked::Asked;
use super::item::Dimension;
use super::judgement::{DismissedEntry, Gap, GapType, ItemStatus, JudgedItem, SoundJudgement};
use crate::Change;
use crate::keyword::Keyword;

keywords! {
    /// The verdict on a change. The first that holds is given.
    pub enum ConformanceVerdict {
        /// There is a gap.
        GapDetected = "GAP_DETECTED",
        /// A core item is unmet.
        Fail = "FAIL",
        /// Some item is not fully met.
        Partial = "PARTIAL",
        /// Every item is met.
        Pass = "PASS",
    }
}

keywords! {
    /// Whether a change goes where its issue points. The first that holds is given.
    pub enum IntentAlignment {
        /// There is a `missing_core` gap, or a core item is unmet.
        MissingCore = "MISSING_CORE",
        /// There is another gap.
        Drifted = "DRIFTED",
        /// Neither.
        Aligned = "ALIGNED",
    }
}

keywords! {
    /// The mark of a dimension.
    pub enum DimensionMark {
        /// ✅: all its items are met.
        Met = "met",
        /// ⚠️: neither of the others.
        Partial = "partial",
        /// ❌: a core item is unmet, or all are.
        Unmet = "unmet",
        /// N/A: it applies, but the documents list no item for it.
        NothingToCheck = "nothing_to_check",
        /// N/A: the documents that it needs do not exist.
        NotApplicable = "not_applicable",
    }
}

/// How a change does in one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DimensionScore {
    /// The dimension.
    pub dimension: Dimension,
    /// Its mark.
    pub mark: DimensionMark,
    /// How many of its items are fully met.
    pub met: usize,
    /// How many items it has.
    pub total: usize,
}

/// The verdict on a change, and what it follows from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ConformanceResult {
    /// The verdict.
    pub verdict: ConformanceVerdict,
    /// The intent alignment.
    pub alignment: IntentAlignment,
    /// All three dimensions. The counts of completeness are the N/M of requirements covered.
    pub dimensions: Vec<DimensionScore>,
    /// Every item that was judged: the plan's in its order, then unread text and `requirements`.
    pub items: Vec<JudgedItem>,
    /// What the judgement sets aside, and why.
    pub dismissed: Vec<DismissedEntry>,
    /// The gaps.
    pub gaps: Vec<Gap>,
    /// The changed files that no item cites, but for the feature's own documents.
    pub uncovered_files: Vec<String>,
    /// With `ticked`: how many items and unread entries were not to be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<usize>,
    /// The report.
    pub markdown: String,
}

impl JudgedItem {
    fn is(&self, status: ItemStatus) -> bool {
        self.judgement.status == status
    }

    fn is_missing_core(&self) -> bool {
        self.item.core && self.is(ItemStatus::Unmet)
    }
}

impl ConformanceResult {
    /// Everything but the report.
    pub(super) fn derive(asked: &Asked, change: &Change<'_>, judgement: SoundJudgement) -> Self {
        let SoundJudgement { items, dismissed, gaps } = judgement;
        let misses_core = items.iter().any(JudgedItem::is_missing_core);
        let verdict = if !gaps.is_empty() {
            ConformanceVerdict::GapDetected
        } else if misses_core {
            ConformanceVerdict::Fail
        } else if items.iter().all(|item| item.is(ItemStatus::Met)) {
            ConformanceVerdict::Pass
        } else {
            ConformanceVerdict::Partial
        };
        let alignment = if misses_core || gaps.iter().any(|gap| gap.kind == GapType::MissingCore) {
            IntentAlignment::MissingCore
        } else if gaps.is_empty() {
            IntentAlignment::Aligned
        } else {
            IntentAlignment::Drifted
        };
        let score =
            |dimension: &Dimension| score(*dimension, asked.dimensions.contains(dimension), &items);
        let dimensions = Dimension::VALUES.iter().map(score).collect();
        Self {
            uncovered_files: uncovered_files(asked, change, &items),
            left_out: asked.left_out,
            markdown: String::new(),
            verdict,
            alignment,
            dimensions,
            items,
            dismissed,
            gaps,
        }
    }
}

fn uncovered_files(asked: &Asked, change: &Change<'_>, items: &[JudgedItem]) -> Vec<String> {
    let cited =
        items.iter().flat_map(|it| it.judgement.citations.iter().chain(&it.judgement.removed));
    let covered: HashSet<_> = cited.filter_map(|it| Some(&change.file(&it.path)?.path)).collect();
    let paths = change.files().iter().map(|file| &file.path);
    paths.filter(|path| !covered.contains(path) && !asked.feature.owns(path)).cloned().collect()
}

fn score(dimension: Dimension, applies: bool, items: &[JudgedItem]) -> DimensionScore {
    let items = || items.iter().filter(|judged| judged.item.dimensions.contains(&dimension));
    let count = |status| items().filter(|item| item.is(status)).count();
    let (met, total) = (count(ItemStatus::Met), items().count());
    let mark = match total {
        _ if !applies => DimensionMark::NotApplicable,
        0 => DimensionMark::NothingToCheck,
        _ if met == total => DimensionMark::Met,
        _ if count(ItemStatus::Unmet) == total => DimensionMark::Unmet,
        _ if items().any(JudgedItem::is_missing_core) => DimensionMark::Unmet,
        _ => DimensionMark::Partial,
    };
    DimensionScore { dimension, mark, met, total }
}
