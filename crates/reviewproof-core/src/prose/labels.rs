//! Labels that stand for headings, such as `Acceptance criteria:` or `**AS-IS**: text`.

use super::outline::Block;
use super::sections::{Nesting, title, topic_within};
use super::vocabulary::{Topic, is_lead_in};
use super::words::{ends_in_colon, folded, is_marked, is_named, labelled};
use crate::markdown::{Heading, Item};

/// A label stands below every real heading.
pub(crate) const LABEL_LEVEL: usize = 7;
/// A longer text before a colon is a clause, not a key.
const KEY_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Genre {
    Issue,
    /// A spec has real headings, and many `key: value` lines that open no section.
    Spec,
}

/// `blocks` with each item's unindented next lines joined to it, as CommonMark has it. A label
/// stays apart, since whoever pastes one under a list means it to start something new.
pub(super) fn rejoined(blocks: Vec<Block<'_>>) -> Vec<Block<'_>> {
    let stands_alone = |text: &str| {
        let key = labelled(text).filter(|(_, value)| !value.starts_with("//"));
        is_marked(text)
            || text.starts_with(['>', '<', '|'])
            || Topic::named(text).is_some()
            || key.is_some_and(|(key, _)| key.split_whitespace().count() <= KEY_WORDS)
    };
    let mut result: Vec<Block<'_>> = Vec::with_capacity(blocks.len());
    for block in blocks {
        let follows =
            result.last().map(|it| it.last_line().number + 1) == Some(block.line().number);
        match (result.last_mut(), block) {
            (Some(Block::Item(item)), Block::Prose(line))
                if follows && !line.is_rule() && !stands_alone(line.text) =>
            {
                item.continuation.push(line);
            }
            (_, block) => result.push(block),
        }
    }
    result
}

/// `blocks` with each label as a heading, and a heading without a title where its section ends.
pub(super) fn as_headings(blocks: Vec<Block<'_>>, genre: Genre) -> Vec<Block<'_>> {
    let title = title(&blocks);
    let mut result: Vec<Block<'_>> = Vec::with_capacity(blocks.len());
    let (mut scopes, mut open) = (Nesting::<Topic>::new(), None::<Label<'_>>);
    let mut blocks = blocks.into_iter().peekable();
    while let Some(block) = blocks.next() {
        let line = block.line();
        let setting = Setting::new(genre, scopes.innermost(), open);
        if let Some(label) = Label::read(&block).filter(|label| setting.admits(label)) {
            result.push(Block::Heading(Heading { line, level: LABEL_LEVEL, title: label.title }));
            result.extend(label.value.map(|value| Block::Prose(line.part(value))));
            open = Some(label);
            if let Block::Item(item) = &block {
                result.extend(item.continuation.iter().copied().map(Block::Prose));
                while let Some(inner) = blocks.next_if(|next| is_nested(next, item)) {
                    result.push(lifted(inner, item.depth + 1));
                }
                result.push(Block::end_of(LABEL_LEVEL, line));
                open = None;
            }
            continue;
        }
        if let Block::Heading(heading) = &block {
            scopes.leave(heading.level);
            let topic = topic_within(heading, title, scopes.innermost());
            scopes
                .enter(heading.level, topic.filter(|it| it.sets_scope() || it.describes_design()));
            open = None;
        } else if let (Some(label), Some(previous)) = (&mut open, result.last())
            && label.ends_at(&block, previous, blocks.peek())
        {
            result.push(Block::end_of(LABEL_LEVEL, line));
            open = None;
        }
        result.push(block);
    }
    result
}

fn is_nested(block: &Block<'_>, outer: &Item<'_>) -> bool {
    match block {
        Block::Item(item) => item.depth > outer.depth,
        Block::Heading(_) => false,
        _ => block.line().is_blank() || block.line().indent() > outer.line.indent(),
    }
}

fn lifted(block: Block<'_>, levels: usize) -> Block<'_> {
    match block {
        Block::Item(item) => Block::Item(Item { depth: item.depth - levels, ..item }),
        other => other,
    }
}

/// Where a line stands, which decides how plainly it must be a label to count as one.
#[derive(Clone, Copy)]
enum Setting {
    /// Among the requirements under a label, where `Expected result: …` is part of one.
    UnderLabel,
    /// Among the requirements under a heading, which only their own names interrupt.
    UnderHeading,
    /// Under a heading of the design, or of what is out of scope.
    AskingNothing,
    Elsewhere(Genre),
}

impl Setting {
    fn new(genre: Genre, heading: Option<Topic>, label: Option<Label<'_>>) -> Self {
        match heading {
            Some(topic) if topic.asks() => Self::UnderHeading,
            _ if label.is_some_and(|label| label.topic.asks()) => Self::UnderLabel,
            Some(_) => Self::AskingNothing,
            None => Self::Elsewhere(genre),
        }
    }

    fn admits(self, label: &Label<'_>) -> bool {
        let Label { topic, form, .. } = *label;
        let names_scope = topic.sets_scope() && label.value.is_none();
        match self {
            Self::UnderLabel | Self::UnderHeading if form == Form::Item => false,
            Self::UnderLabel => label.value.is_none() || topic.asks() || label.is_literal(),
            Self::UnderHeading => names_scope || label.is_telling(),
            Self::AskingNothing => label.is_telling(),
            Self::Elsewhere(Genre::Spec) => {
                label.is_telling() || (names_scope && form != Form::Bare)
            }
            Self::Elsewhere(Genre::Issue) => topic != Topic::Scenarios,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A name with a colon, or in bold.
    Marked,
    /// A name alone on its line.
    Bare,
    /// A list item, whose section is what is nested in it.
    Item,
}

#[derive(Clone, Copy)]
struct Label<'a> {
    topic: Topic,
    form: Form,
    title: &'a str,
    /// The rest of its line.
    value: Option<&'a str>,
    /// Whether its section starts with another label, as with `Backend:` and then `Frontend:`.
    is_grouped: bool,
}

impl<'a> Label<'a> {
    fn read(block: &Block<'a>) -> Option<Self> {
        let text = match block {
            Block::Prose(line) => line.text,
            Block::Item(item) if item.checkbox.is_none() => item.text,
            _ => return None,
        };
        let (title, value) = labelled(text).unwrap_or((text, ""));
        let value = Some(value).filter(|value| value.contains(char::is_alphanumeric));
        let is_title = is_marked(text) && value.is_none();
        let topic = if is_title { Topic::of_label(title) } else { Topic::named(title) }?;
        let form = match block {
            Block::Item(_) => Form::Item,
            _ if is_title || value.is_some() => Form::Marked,
            _ => Form::Bare,
        };
        let label = Self { topic, form, title, value, is_grouped: false };
        let is_label = match (topic, form) {
            (Topic::AsIs | Topic::ToBe, Form::Item) => label.is_literal(),
            (Topic::AsIs | Topic::ToBe, _) => true,
            (Topic::Background, _) => form != Form::Item && value.is_none(),
            (_, Form::Item) => label.is_telling() || (topic.sets_scope() && value.is_none()),
            _ => label.is_telling() || topic.sets_scope(),
        };
        is_label.then_some(label)
    }

    /// Whether it is `AS-IS` or `TO-BE` itself, not a word that stands for one.
    fn is_literal(&self) -> bool {
        is_named(self.title, "as is|to be")
    }

    /// Whether its name can mean nothing else, unlike `Constraint: unique`.
    fn is_telling(&self) -> bool {
        let name = folded(self.title);
        name.starts_with("acceptance criteri") || name == "acceptance scenarios"
    }

    /// Whether its section ends before `block`, which is no label of a known topic.
    fn ends_at(
        &mut self,
        block: &Block<'_>,
        previous: &Block<'_>,
        next: Option<&Block<'_>>,
    ) -> bool {
        let is_other = match self.topic.asks() {
            true => introduces(block, next) && !is_lead_in(block.line().text),
            false => looks_like_label(block),
        };
        self.is_grouped |= is_other && matches!(previous, Block::Heading(_));
        let heads_group = matches!(previous, Block::Heading(_))
            || matches!(next, Some(Block::Item(_) | Block::Table(_)))
            || !self.topic.asks();
        // `AS-IS: text` is one paragraph.
        let follows_gap = previous.last_line().number + 1 < block.line().number;
        (is_other && !(self.is_grouped && heads_group))
            || (follows_gap && self.value.is_some() && !self.topic.asks())
    }
}

/// Whether `block` is a label for what follows. A bold line with nothing below it is a statement.
pub(super) fn introduces(block: &Block<'_>, next: Option<&Block<'_>>) -> bool {
    let has_text = next.is_some_and(|it| !looks_like_label(it) && !matches!(it, Block::Heading(_)));
    looks_like_label(block) && (has_text || ends_in_colon(block.line().text))
}

pub(super) fn looks_like_label(block: &Block<'_>) -> bool {
    matches!(block, Block::Prose(line) if is_marked(line.text))
}
