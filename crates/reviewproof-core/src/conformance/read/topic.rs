//! What a heading or a label announces, and the parts of a document under such headings.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::scenarios::numbered;
use crate::markdown::{Block, Field, Heading, Row};

/// No name in the table is longer, and prose need not be folded to see that.
pub(super) const LONGEST_TITLE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    AsIs,
    ToBe,
    Criteria,
    Tasks,
    /// What the change is not asked to do.
    Excluded,
    /// Other sections of an issue, which end the one before them.
    Background,
    Decisions,
    TradeOffs,
    Scenarios,
    LayerFlow,
    /// What stands for the layer flow where there is none.
    OtherFlow,
    Transformations,
    SideEffects,
    Tests,
    FileMap,
    Endpoints,
    Deviations,
    /// History and tables of contents, which repeat the headings of scenarios.
    Index,
}

/// The names of each topic, as [`folded`] gives them. A final `s` is optional.
const NAMES: &[(Topic, &str)] = &[
    (
        Topic::AsIs,
        "as is|asis|current state|current behavior|current behaviour|actual behavior|\
         actual behaviour|actual result|problem|problem statement|현재 상태|현재 동작|현황|문제|문제점",
    ),
    (
        Topic::ToBe,
        "to be|tobe|expected behavior|expected behaviour|expected result|expected outcome|\
         desired behavior|desired behaviour|desired state|goal|objective|기대 결과|기대 동작|목표",
    ),
    (
        Topic::Criteria,
        "acceptance criteria|acceptance criterion|acceptance|ac|criteria|success criteria|\
         success signal|definition of done|dod|done when|requirement|functional requirement|\
         technical requirement|constraint|implementation spec|수용 기준|인수 기준|인수 조건|\
         완료 기준|완료 조건|요구사항|요구 사항",
    ),
    (
        Topic::Tasks,
        "task|subtask|sub task|task list|tasklist|todo|to do|checklist|implementation task|\
         action item|작업|작업 목록|할 일|체크리스트",
    ),
    (
        Topic::Excluded,
        "out of scope|not in scope|non goal|future work|open question|code of conduct|\
         preflight checklist|is there an existing issue for this|범위 외|범위 밖",
    ),
    (
        Topic::Background,
        "description|summary|background|context|overview|note|detail|comment|activity|attachment|\
         link|linked issue|reference|environment|steps to reproduce|additional context|approach|\
         설명|배경|참고|비고",
    ),
    (
        Topic::Decisions,
        "auto decision|architecture decision|architectural decision|design decision|key decision|\
         decision|자동 결정|설계 결정",
    ),
    (Topic::TradeOffs, "trade off|tradeoff|트레이드오프"),
    (Topic::Scenarios, "scenario|test scenario|user scenario|acceptance scenario|시나리오"),
    (Topic::LayerFlow, "layer flow"),
    (Topic::OtherFlow, "trace|flow|callstack|call stack|parameter flow|ascii diagram"),
    (Topic::Transformations, "transformation|transformation rule|mapping|column mapping"),
    (Topic::SideEffects, "side effect"),
    (Topic::Tests, "contract test"),
    (
        Topic::FileMap,
        "persisted file|file map|file impact map|file manifest|affected file|files|file touches",
    ),
    (Topic::Endpoints, "api endpoint|endpoint"),
    (Topic::Deviations, "trace deviation"),
    (Topic::Index, "delta log|table of content|implementation status|next step|verified at"),
];

/// [`NAMES`] by name, because every heading is looked up once for each topic that is read.
static TOPICS: LazyLock<HashMap<&str, Topic>> = LazyLock::new(|| {
    NAMES.iter().flat_map(|(topic, names)| names.split('|').map(|name| (name, *topic))).collect()
});

/// Names that settle a heading's topic wherever they stand in it.
const TELLING_NAMES: &[(Topic, &str)] = &[
    (Topic::Criteria, "acceptance criteria"),
    (Topic::TradeOffs, "trade off"),
    (Topic::TradeOffs, "tradeoff"),
];

/// What ends the name of any kind of requirements.
const REQUIREMENT_WORDS: [&str; 3] = ["requirements", "요구사항", "요구 사항"];

/// The words of `text` in lower case, without punctuation, emphasis or a leading `3a.`.
pub(super) fn folded(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.skip_while(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_one_of(folded: &str, names: &str) -> bool {
    names.split('|').any(|name| matches!(folded.strip_prefix(name), Some("" | "s")))
}

/// The first column of `header` that has one of `names`, which are joined by `|`.
pub(super) fn column(header: &Row<'_>, names: &str) -> Option<usize> {
    header.cells.iter().position(|cell| is_named(cell, names))
}

/// Whether `text` is one of `names`, but for any note in parentheses.
pub(super) fn is_named(text: &str, names: &str) -> bool {
    text.len() <= LONGEST_TITLE && is_one_of(&folded(before_note(text)), names)
}

pub(super) fn before_note(text: &str) -> &str {
    text.split('(').next().unwrap_or_default()
}

impl Topic {
    pub(super) fn lists_requirements(self) -> bool {
        matches!(self, Self::Criteria | Self::Tasks)
    }

    /// The topic that `label` names, but for any note in parentheses.
    pub(super) fn named(label: &str) -> Option<Self> {
        let label = folded(before_note(Some(label).filter(|it| it.len() <= LONGEST_TITLE)?));
        TOPICS.get(&*label).or_else(|| TOPICS.get(label.strip_suffix('s')?)).copied()
    }

    /// The topic of a name such as `Security requirements`.
    pub(super) fn qualified(label: &str) -> Option<Self> {
        let label = folded(before_note(Some(label).filter(|it| it.len() <= LONGEST_TITLE)?));
        let qualifier = REQUIREMENT_WORDS.iter().find_map(|word| label.strip_suffix(word))?.trim();
        let is_excluded =
            matches!(qualifier, "non" | "future") || Self::named(qualifier) == Some(Self::Excluded);
        Some(if is_excluded { Self::Excluded } else { Self::Criteria })
    }

    /// The topic of a heading, which may add a remark or a translation to its name.
    pub(super) fn of(heading: &Heading<'_>) -> Option<Self> {
        let title = Some(heading.title).filter(|title| title.len() <= LONGEST_TITLE)?;
        if heading.level == 1 {
            // A document's own title may be about anything.
            return Self::named(title);
        }
        let translation = title.split_once('(').filter(|(name, _)| !name.is_ascii());
        let telling = || {
            let title = folded(title);
            TELLING_NAMES.iter().find(|(_, name)| title.contains(name)).map(|(topic, _)| *topic)
        };
        let name = title.split([':', '—', '–', '/']).next().unwrap_or_default();
        let qualified = || {
            let names = [Some(name), Some(title), translation.map(|(_, english)| english)];
            names
                .into_iter()
                .flatten()
                .find_map(Self::qualified)
                .filter(|_| numbered(title).is_none())
        };
        Self::named(name)
            .or_else(|| Self::named(translation?.1))
            .or_else(telling)
            .or_else(qualified)
    }
}

/// The key and the value of `Key: value`, with or without bold.
pub(super) fn labelled(text: &str) -> Option<(&str, &str)> {
    let field = Field::parse(text).map(|field| (field.key, field.value));
    field.or_else(|| text.split_once([':', '：']).map(|(key, value)| (key, value.trim())))
}

/// Consecutive blocks under one heading that was classified, or under none.
pub(super) struct Part<'b, 'a, T> {
    pub(super) kind: Option<T>,
    /// The heading, unless the part resumes after a subsection.
    pub(super) heading: Option<Heading<'a>>,
    pub(super) body: &'b [Block<'a>],
}

/// Splits `blocks` by the innermost heading above them that `classify` knows.
pub(super) fn parts<'b, 'a, T: Copy>(
    blocks: &'b [Block<'a>],
    classify: impl Fn(&Heading<'a>) -> Option<T>,
) -> Vec<Part<'b, 'a, T>> {
    parts_within(blocks, |heading, _| classify(heading))
}

/// Like [`parts`], and tells `classify` the kind of the part that the heading stands in.
pub(super) fn parts_within<'b, 'a, T: Copy>(
    blocks: &'b [Block<'a>],
    classify: impl Fn(&Heading<'a>, Option<T>) -> Option<T>,
) -> Vec<Part<'b, 'a, T>> {
    let mut open: Vec<(usize, T)> = Vec::new();
    let mut parts = Vec::new();
    let (mut start, mut current) = (0, Part { kind: None, heading: None, body: blocks });
    for (index, block) in blocks.iter().enumerate() {
        let Block::Heading(heading) = block else { continue };
        let depth = open.len();
        open.retain(|(level, _)| *level < heading.level);
        let kind = classify(heading, open.last().map(|(_, kind)| *kind));
        if kind.is_some() || open.len() < depth {
            parts.push(Part { body: &blocks[start..index], ..current });
            open.extend(kind.map(|kind| (heading.level, kind)));
            start = index + usize::from(kind.is_some());
            let innermost = open.last().map(|(_, kind)| *kind);
            current = Part { kind: innermost, heading: kind.and(Some(*heading)), body: &[] };
        }
    }
    parts.push(Part { body: &blocks[start..], ..current });
    parts
}

/// The parts of `blocks` that are about `topic`.
pub(super) fn about<'b, 'a>(
    blocks: &'b [Block<'a>],
    topic: Topic,
) -> impl Iterator<Item = Part<'b, 'a, Topic>> {
    let parts = parts(blocks, |heading| Topic::of(heading).filter(|found| *found == topic));
    parts.into_iter().filter(|part| part.kind.is_some())
}
