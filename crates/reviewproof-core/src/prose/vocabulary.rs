//! The names that readers know. A name only ever promotes a block: one that is missing here leaves
//! its section in the ledger.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::numbering::{is_numbered, scenario_number, states_requirement};
use super::words::{LONGEST_NAME, folded, has_word, is_named, name_of};
use crate::markdown::Heading;

/// What a heading or a label announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    AsIs,
    ToBe,
    /// Acceptance criteria, by a name that can mean nothing else.
    Acceptance,
    /// Requirements or constraints, which may also be those of an installation or a schema.
    Requirements,
    Tasks,
    /// What the change is not asked to do.
    Excluded,
    /// Other sections of an issue, whose bare names end the one before them.
    Background,
    Architecture,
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
        Topic::Acceptance,
        "acceptance criteria|acceptance criterion|acceptance|ac|success criteria|success signal|\
         definition of done|dod|done when|수용 기준|인수 기준|인수 조건|완료 기준|완료 조건|受け入れ基準",
    ),
    (
        Topic::Requirements,
        "criteria|requirement|functional requirement|technical requirement|constraint|\
         implementation spec|요구사항|요구 사항",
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
    (Topic::Architecture, "architecture"),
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

static TOPICS: LazyLock<HashMap<&str, Topic>> = LazyLock::new(|| {
    NAMES.iter().flat_map(|(topic, names)| names.split('|').map(|name| (name, *topic))).collect()
});

/// Names that settle a heading's topic wherever they stand in it.
const TELLING_NAMES: [(Topic, &str); 3] = [
    (Topic::Acceptance, "acceptance criteria"),
    (Topic::TradeOffs, "trade off"),
    (Topic::TradeOffs, "tradeoff"),
];
/// What stands between the name of a section and a remark on it.
const REMARKS: [&str; 8] = [":", "—", "–", " - ", "/", "(", " for ", " of this "];
/// What is written where there is no value.
const NO_VALUE: &str =
    "|none|n/a|na|null|tbd|todo|unknown|no response|not applicable|없음|해당 없음";
/// Verbs that make a sentence of a title.
const VERBS: &str = "is|are|must|should|shall|can|cannot|will|does";
/// Words that start a condition or a question, and so no requirement of its own.
const CONDITIONS: &str =
    "when|if|unless|while|given|then|and|but|also|scenario|what|why|how|where|who";
/// Other words of a label that more requirements follow.
const LEAD_INS: &str = "the|it|they|all|each|every|case|cases|경우|때";

impl Topic {
    /// Whether its section lists what a change must do.
    pub(crate) fn asks(self) -> bool {
        self.states_criteria() || self == Self::Tasks
    }

    pub(crate) fn states_criteria(self) -> bool {
        matches!(self, Self::Acceptance | Self::Requirements)
    }

    /// Whether it says what is asked for, or what is not.
    pub(crate) fn sets_scope(self) -> bool {
        self.asks() || self == Self::Excluded
    }

    /// Whether it describes a design, whose constraints ask for nothing.
    pub(super) fn describes_design(self) -> bool {
        matches!(self, Self::Architecture | Self::Decisions)
    }

    /// The topic that `label` names, but for any note in parentheses.
    pub(crate) fn named(label: &str) -> Option<Self> {
        let name = name_of(label)?;
        TOPICS.get(&*name).or_else(|| TOPICS.get(name.strip_suffix('s')?)).copied()
    }

    /// The topic of a name such as `Security requirements`.
    fn qualified(label: &str) -> Option<Self> {
        let name = name_of(label)?;
        let nouns = ["requirements", "요구사항", "요구 사항"];
        let qualifier = nouns.iter().find_map(|noun| name.strip_suffix(noun))?.trim();
        let is_excluded =
            matches!(qualifier, "non" | "future") || Self::named(qualifier) == Some(Self::Excluded);
        Some(if is_excluded { Self::Excluded } else { Self::Requirements })
    }

    /// The topic of a heading, which may add a remark or a translation to its name.
    pub(crate) fn of(heading: &Heading<'_>) -> Option<Self> {
        let title = Some(without_emoji(heading.title)).filter(|it| it.len() <= LONGEST_NAME)?;
        if heading.level == 1 {
            return Self::named(title);
        }
        let name = title.split([':', '—', '–', '/']).next().unwrap_or_default();
        let english = title.split_once('(').filter(|(name, _)| !name.is_ascii()).map(|it| it.1);
        let telling = || {
            let title = folded(title);
            TELLING_NAMES.iter().find(|(_, name)| title.contains(name)).map(|(topic, _)| *topic)
        };
        let qualified = || {
            let found = [name, title].into_iter().chain(english).find_map(Self::qualified);
            found.filter(|_| scenario_number(title).is_none())
        };
        Self::named(name).or_else(|| Self::named(english?)).or_else(telling).or_else(qualified)
    }

    /// The topic of a title that only resembles a name: `Requirements for v1`, `Legal constraints`.
    pub(super) fn resembled(title: &str) -> Option<Self> {
        let title = Some(without_emoji(title)).filter(|it| it.len() <= LONGEST_NAME)?;
        let title = title.to_lowercase();
        let end = REMARKS.iter().filter_map(|mark| title.find(mark)).min();
        let (name, remark) = title.split_at(end.unwrap_or(title.len()));
        let topic = |name: &str| {
            let name = folded(name);
            let name = name.strip_suffix(" checklist").unwrap_or(&name);
            let qualified = || Self::qualified(&name.replace("constraints", "requirements"));
            Self::named(name).or_else(qualified).filter(|topic| topic.sets_scope())
        };
        let mut joined = name.split('&').flat_map(|name| name.split(" and ")).filter_map(topic);
        let found = topic(name)
            .or_else(|| joined.find(|topic| topic.asks()))
            .or_else(|| states_requirement(&title).then_some(Self::Requirements))
            .filter(|_| scenario_number(&title).is_none())?;
        Some(Self::named(remark).filter(|topic| *topic == Self::Excluded).unwrap_or(found))
    }

    /// The topic of a text that is set off as a label.
    pub(crate) fn of_label(label: &str) -> Option<Self> {
        Self::named(label).or_else(|| Self::qualified(label)).or_else(|| Self::resembled(label))
    }

    /// The topic of what may be a document's title, and so about anything.
    pub(super) fn of_title(title: &str) -> Option<Self> {
        let title = without_emoji(title);
        let is_telling = |_: &Self| folded(title).starts_with("acceptance criteria");
        Self::named(title).or_else(|| Self::resembled(title).filter(is_telling))
    }
}

/// `title` without a leading `:dart:`.
fn without_emoji(title: &str) -> &str {
    let code = title.trim_start().strip_prefix(':').and_then(|rest| rest.split_once(':'));
    code.filter(|(name, _)| !name.contains(' ')).map_or(title, |(_, rest)| rest.trim_start())
}

/// Whether `text` only holds the place of a value, like `N/A` or a dash.
pub(crate) fn is_nothing(text: &str) -> bool {
    let word = text.trim_matches(|c: char| c.is_whitespace() || "-–—_*.()".contains(c));
    NO_VALUE.split('|').any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether `text` speaks of acceptance criteria anywhere.
pub(crate) fn mentions_criteria(text: &str) -> bool {
    let text = folded(text);
    ["acceptance criteri", "success criteria", "definition of done"]
        .iter()
        .any(|it| text.contains(it))
}

/// `Refunds are capped`, but not `Error handling and logging` or `When the cart is empty`.
pub(super) fn is_sentence(text: &str) -> bool {
    let folded = folded(text);
    let Some((first, rest)) = folded.split_once(' ') else { return false };
    text.trim_end_matches(['*', ' ']).ends_with(['.', '다'])
        || (has_word(rest, VERBS) && !has_word(first, CONDITIONS))
}

/// Whether more requirements follow `label`: `If it fails:`, `Edge cases`, `The API rejects:`.
pub(super) fn is_lead_in(label: &str) -> bool {
    let folded = folded(label);
    has_word(folded.split(' ').next().unwrap_or_default(), CONDITIONS)
        || has_word(label, LEAD_INS)
        || has_word(label, VERBS)
        || is_sentence(label)
        || is_numbered(label)
}

/// Whether the file `path` is documentation, and no program among it.
pub(crate) fn is_prose_file(path: &str) -> bool {
    is_documentation(path) && crate::code::Language::of(path, "").is_none()
}

/// Whether the file `path` is written for people.
pub(crate) fn is_documentation(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_notice = ["README", "LICENSE", "CHANGELOG", "NOTICE", "AUTHORS"]
        .iter()
        .any(|it| stem.starts_with(it));
    is_named(extension, "md|mdx|markdown|rst|adoc")
        || (matches!(extension, "" | "txt") && is_notice)
        || path.starts_with("docs/")
        || path.starts_with("doc/")
}
