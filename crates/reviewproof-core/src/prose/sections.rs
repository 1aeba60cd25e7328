//! Grouping blocks by the headings above them.

use super::outline::Block;
use super::vocabulary::Topic;
use crate::markdown::Heading;

/// `blocks` cut before each heading.
pub(crate) fn chapters<'b, 'a>(blocks: &'b [Block<'a>]) -> impl Iterator<Item = &'b [Block<'a>]> {
    blocks.chunk_by(|_, next| !matches!(next, Block::Heading(_)))
}

/// The [`chapters`] of `body`, without the headings that only hold deeper ones.
pub(crate) fn subsections<'b, 'a>(body: &'b [Block<'a>]) -> impl Iterator<Item = &'b [Block<'a>]> {
    let mut chapters = chapters(body).peekable();
    std::iter::from_fn(move || {
        loop {
            match (chapters.next()?, chapters.peek()) {
                ([Block::Heading(outer)], Some([Block::Heading(inner), ..]))
                    if inner.level > outer.level => {}
                (chapter, _) => return Some(chapter),
            }
        }
    })
}

/// A heading, and the blocks up to the next heading that is no deeper.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section<'b, 'a> {
    pub(crate) heading: Heading<'a>,
    pub(crate) body: &'b [Block<'a>],
}

/// The section of every heading among `blocks`, outer before inner.
pub(crate) fn sections<'b, 'a>(blocks: &'b [Block<'a>]) -> impl Iterator<Item = Section<'b, 'a>> {
    blocks.iter().enumerate().filter_map(|(index, block)| {
        let (heading, rest) = (block.as_heading()?, &blocks[index + 1..]);
        let ends = |next: &Block<'_>| next.as_heading().is_some_and(|it| it.level <= heading.level);
        Some(Section { heading, body: &rest[..rest.iter().position(ends).unwrap_or(rest.len())] })
    })
}

/// Consecutive blocks under one heading that was classified, or under none.
pub(crate) struct Part<'b, 'a, T = Topic> {
    pub(crate) kind: Option<T>,
    /// The heading, unless the part resumes after a subsection.
    pub(crate) heading: Option<Heading<'a>>,
    pub(crate) body: &'b [Block<'a>],
}

/// The classified headings that a block stands under, with their levels.
pub(super) struct Nesting<T>(Vec<(usize, T)>);

impl<T: Copy> Nesting<T> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn innermost(&self) -> Option<T> {
        self.0.last().map(|(_, kind)| *kind)
    }

    /// Ends the sections that a heading of `level` ends, and says whether there were any.
    pub(super) fn leave(&mut self, level: usize) -> bool {
        let depth = self.0.len();
        self.0.retain(|(open, _)| *open < level);
        self.0.len() < depth
    }

    pub(super) fn enter(&mut self, level: usize, kind: Option<T>) {
        self.0.extend(kind.map(|kind| (level, kind)));
    }
}

/// Splits `blocks` by the innermost heading above them that `classify` knows. It is also told the
/// kind of the part that the heading stands in.
pub(crate) fn parts<'b, 'a, T: Copy>(
    blocks: &'b [Block<'a>],
    classify: impl Fn(&Heading<'a>, Option<T>) -> Option<T>,
) -> Vec<Part<'b, 'a, T>> {
    let (mut nesting, mut parts) = (Nesting::new(), Vec::new());
    let (mut start, mut current) = (0, Part { kind: None, heading: None, body: blocks });
    for (index, block) in blocks.iter().enumerate() {
        let Block::Heading(heading) = block else { continue };
        let ends_one = nesting.leave(heading.level);
        let kind = classify(heading, nesting.innermost());
        if kind.is_some() || ends_one {
            parts.push(Part { body: &blocks[start..index], ..current });
            nesting.enter(heading.level, kind);
            start = index + usize::from(kind.is_some());
            current =
                Part { kind: nesting.innermost(), heading: kind.and(Some(*heading)), body: &[] };
        }
    }
    parts.push(Part { body: &blocks[start..], ..current });
    parts
}

/// The parts of `blocks` that are about `topic`.
pub(crate) fn about<'b, 'a>(
    blocks: &'b [Block<'a>],
    topic: Topic,
) -> impl Iterator<Item = Part<'b, 'a>> {
    let parts = parts(blocks, |heading, _| Topic::of(heading).filter(|found| *found == topic));
    parts.into_iter().filter(|part| part.kind.is_some())
}

/// Splits `blocks` by the headings that bear on what is asked, and by those of the topics `also`.
pub(crate) fn by_topic<'b, 'a>(blocks: &'b [Block<'a>], also: &[Topic]) -> Vec<Part<'b, 'a>> {
    let title = title(blocks);
    parts(blocks, |heading, outer| {
        let topic = topic_within(heading, title, outer)?;
        (topic.sets_scope() || topic.describes_design() || also.contains(&topic)).then_some(topic)
    })
}

/// The first heading, if it is of the first level.
pub(super) fn title<'a>(blocks: &[Block<'a>]) -> Option<Heading<'a>> {
    blocks.iter().find_map(Block::as_heading).filter(|heading| heading.level == 1)
}

/// The topic of `heading`, which stands in a section about `outer` of a document with `title`.
pub(super) fn topic_within(
    heading: &Heading<'_>,
    title: Option<Heading<'_>>,
    outer: Option<Topic>,
) -> Option<Topic> {
    if title.is_some_and(|title| title.line.start == heading.line.start) {
        return Topic::of_title(heading.title);
    }
    let is_scoped = outer.is_some_and(Topic::sets_scope);
    // Among requirements, a title that only resembles a name is one of them.
    let resembled =
        || Topic::resembled(heading.title).filter(|it| *it == Topic::Excluded || !is_scoped);
    let topic =
        Topic::of(&Heading { level: heading.level.max(2), ..*heading }).or_else(resembled)?;
    match (outer, topic) {
        (Some(Topic::Acceptance), Topic::Requirements) => Some(Topic::Acceptance),
        (Some(outer), Topic::Requirements) if outer.describes_design() => None,
        _ if is_scoped && topic.describes_design() => None,
        _ => Some(topic),
    }
}
