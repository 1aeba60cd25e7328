//! Which parts of a document state requirements, and which rule them out.

use super::scenarios::numbered;
use super::topic::{LONGEST_TITLE, Part, Topic, folded, is_named, labelled, parts_within};
use crate::markdown::{Block, Heading};

/// What stands between the name of a section and a remark on it.
const REMARKS: [&str; 8] = [":", "—", "–", " - ", "/", "(", " for ", " of this "];
/// What one requirement is called, before any number.
const SINGULARS: &str = "ac|acceptance criterion|criterion|requirement|req|fr|nfr|constraint";

impl Topic {
    /// Whether it says what is asked for, or what is not.
    pub(super) fn sets_scope(self) -> bool {
        self.lists_requirements() || self == Self::Excluded
    }

    /// The topic of a title that only resembles a name: `Requirements for v1`, `Legal constraints`.
    pub(super) fn resembled(title: &str) -> Option<Self> {
        let title = Some(without_emoji(title)).filter(|it| it.len() <= LONGEST_TITLE)?;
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
            .or_else(|| joined.find(|topic| topic.lists_requirements()))
            .or_else(|| titles_one(&title).then_some(Self::Criteria))
            .filter(|_| numbered(&title).is_none())?;
        Some(Self::named(remark).filter(|topic| *topic == Self::Excluded).unwrap_or(found))
    }
}

/// `title` without a leading `:dart:`.
fn without_emoji(title: &str) -> &str {
    let code = title.trim_start().strip_prefix(':').and_then(|rest| rest.split_once(':'));
    code.filter(|(name, _)| !name.contains(' ')).map_or(title, |(_, rest)| rest.trim_start())
}

/// Whether `title` is itself a requirement, like `AC1: Refunds are capped`.
pub(super) fn titles_one(title: &str) -> bool {
    labelled(title).or_else(|| title.split_once(['—', '–'])).is_some_and(|(label, text)| {
        let label = folded(label);
        let name = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        SINGULARS.split('|').any(|it| it == name) && text.split_whitespace().nth(1).is_some()
    })
}

/// Whether `title` starts with the number of a requirement: `AC-1`, `FR2.` or `3.`
pub(super) fn numbers_one(title: &str) -> bool {
    let word = title.trim_start_matches(['*', ' ']).split(' ').next().unwrap_or_default();
    word.split_once(|c: char| c.is_ascii_digit()).is_some_and(|(name, _)| match name {
        "" => word.ends_with(['.', ')']),
        _ => is_named(name, SINGULARS),
    })
}

/// The topic of what may be a document's title, if it can be nothing but the name of a section.
pub(super) fn title_topic(title: &str) -> Option<Topic> {
    let title = without_emoji(title);
    let tells = |_: &Topic| folded(title).starts_with("acceptance criteria");
    Topic::named(title).or_else(|| Topic::resembled(title).filter(tells))
}

/// Tells the topic of each heading of one document.
#[derive(Clone, Copy)]
pub(super) struct Headings {
    /// The line of the first, which may be the document's title, and so about anything.
    first: Option<u32>,
}

impl Headings {
    pub(super) fn of(blocks: &[Block<'_>]) -> Self {
        let first = blocks.iter().find(|block| matches!(block, Block::Heading(_)));
        Self { first: first.map(|block| block.line().number) }
    }

    /// The topic of `heading` in a section about `outer`. Where that sets the scope, a title that
    /// only resembles a name is part of it.
    pub(super) fn topic(self, heading: &Heading<'_>, outer: Option<Topic>) -> Option<Topic> {
        Topic::of(heading).or_else(|| {
            let title = without_emoji(heading.title);
            if heading.level == 1 && self.first == Some(heading.line.number) {
                return title_topic(title);
            }
            let topic = Topic::of(&Heading { level: 2, title, ..*heading });
            let topic =
                topic.filter(|topic| topic.sets_scope()).or_else(|| Topic::resembled(title));
            topic.filter(|it| *it == Topic::Excluded || !outer.is_some_and(Topic::sets_scope))
        })
    }
}

/// Splits `blocks` by the headings whose topic `is_wanted`.
pub(super) fn by_topic<'b, 'a>(
    blocks: &'b [Block<'a>],
    is_wanted: fn(Topic) -> bool,
) -> Vec<Part<'b, 'a, Topic>> {
    let headings = Headings::of(blocks);
    parts_within(blocks, |heading, outer| {
        headings.topic(heading, outer).filter(|it| is_wanted(*it))
    })
}
