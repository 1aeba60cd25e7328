//! Labels that stand for headings, such as `Acceptance criteria:` or `**AS-IS**: text`.

use super::grammar::is_lead_in;
use super::sections::Headings;
use super::topic::{Topic, folded, is_named, labelled};
use crate::markdown::{Block, Heading, Item, Line};

/// A label stands below every real heading.
const LABEL_LEVEL: usize = 7;
const LONGEST_LABEL: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Genre {
    Issue,
    /// A spec has real headings, and many `key: value` lines that open no section.
    Spec,
}

/// `blocks` with each label as a heading, and a heading without a title where its section ends.
pub(super) fn with_labels_as_headings(blocks: Vec<Block<'_>>, genre: Genre) -> Vec<Block<'_>> {
    let headings = Headings::of(&blocks);
    let mut result: Vec<Block<'_>> = Vec::with_capacity(blocks.len());
    let mut context = Context::default();
    let mut blocks = blocks.into_iter().peekable();
    while let Some(block) = blocks.next() {
        let line = block.line();
        let heading = |title| Block::Heading(Heading { line, level: LABEL_LEVEL, title });
        if let Some(label) = Label::read(&block).filter(|label| context.admits(label, genre)) {
            result.push(heading(label.title));
            result.extend(label.value.map(|text| Block::Prose(Line { text, ..line })));
            context.open = Some(label);
            if let (Block::Item(item), true) = (&block, label.topic.sets_scope()) {
                result.extend(item.continuation.iter().copied().map(Block::Prose));
                while let Some(inner) = blocks.next_if(|next| is_nested(next, item)) {
                    result.push(lifted(inner, item.depth + 1));
                }
                result.push(heading(""));
                context.open = None;
            }
            continue;
        }
        if let Block::Heading(real) = &block {
            context.enter(real, headings);
        } else if let Some(open) = context.open {
            let follows_label = matches!(result.last(), Some(Block::Heading(_)));
            if open.topic.lists_requirements() {
                let next = blocks.peek();
                let is_other = introduces(&block, next) && !is_lead_in(line.text);
                let heads_list = matches!(next, Some(Block::Item(_) | Block::Table(_)));
                if is_other && follows_label {
                    context.open = Some(Label { is_grouped: true, ..open });
                } else if is_other && !(open.is_grouped && heads_list) {
                    result.push(heading(""));
                    context.open = None;
                }
            } else if follows_label && looks_like_label(&block) {
                // Such labels group this section, so the next one does not end it.
                context.open = None;
            } else if open.ends_at(&block, result.last()) {
                result.push(heading(""));
                context.open = None;
            }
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

/// The sections that a block stands in.
#[derive(Default)]
struct Context<'a> {
    /// The topic of the last real heading.
    heading: Option<Topic>,
    /// The open headings that set the scope, with their levels.
    scopes: Vec<(usize, Topic)>,
    open: Option<Label<'a>>,
}

impl Context<'_> {
    fn scope(&self) -> Option<Topic> {
        self.scopes.last().map(|(_, topic)| *topic)
    }

    fn enter(&mut self, heading: &Heading<'_>, headings: Headings) {
        self.scopes.retain(|(level, _)| *level < heading.level);
        (self.heading, self.open) = (headings.topic(heading, self.scope()), None);
        self.scopes.extend(self.heading.filter(|it| it.sets_scope()).map(|it| (heading.level, it)));
    }

    fn admits(&self, label: &Label<'_>, genre: Genre) -> bool {
        let open = self.open.map(|open| open.topic);
        let asks = |topic: Option<Topic>| topic.is_some_and(Topic::lists_requirements);
        let is_bare = label.value.is_none();
        let is_free = self.scope().is_none();
        match label.form {
            Form::Item => is_free && !open.is_some_and(Topic::sets_scope),
            Form::Resembling => is_free || label.topic == Topic::Excluded,
            _ if genre == Genre::Spec && !asks(open) => match label.topic {
                _ if label.form == Form::Bare => false,
                Topic::Excluded => is_bare,
                _ if label.is_telling() && !asks(self.scope()) => true,
                Topic::Criteria | Topic::Tasks if is_free => is_bare,
                Topic::Criteria | Topic::Tasks => is_bare && asks(self.scope()) && open.is_some(),
                _ => false,
            },
            _ if label.topic.lists_requirements() => true,
            _ if asks(self.heading) => is_bare && label.topic == Topic::Excluded,
            // `Expected result: …` among criteria is part of one.
            _ if asks(open) || (asks(self.scope()) && self.heading.is_none()) => {
                is_bare || label.is_literal()
            }
            _ => true,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A name with a colon, or in bold.
    Marked,
    /// A name alone on its line.
    Bare,
    /// Like `Acceptance criteria for this issue:`.
    Resembling,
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
        let (text, depth) = match block {
            Block::Prose(line) => (line.text, None),
            Block::Item(item) if item.checkbox.is_none() => (item.text, Some(item.depth)),
            _ => return None,
        };
        let (title, value) = labelled(text).unwrap_or((text, ""));
        let value = Some(value).filter(|value| value.contains(char::is_alphanumeric));
        let is_marked = looks_like_label(block) || (depth.is_some() && is_marked(text));
        let named = Topic::named(title).or_else(|| Topic::qualified(title).filter(|_| is_marked));
        let resembled = || Topic::resembled(title).filter(|_| is_marked && value.is_none());
        let topic = named.or_else(resembled)?;
        let form = match depth {
            Some(_) if topic.sets_scope() => Form::Item,
            _ if named.is_none() => Form::Resembling,
            _ if is_marked || value.is_some() => Form::Marked,
            _ => Form::Bare,
        };
        let label = Self { topic, form, title, value, is_grouped: false };
        let is_label = match (topic, depth) {
            (Topic::AsIs | Topic::ToBe, Some(depth)) => depth == 0 && label.is_literal(),
            (Topic::AsIs | Topic::ToBe, None) => true,
            (Topic::Background, _) => depth.is_none() && value.is_none(),
            (_, Some(_)) => label.is_telling() || (topic.sets_scope() && value.is_none()),
            (_, None) => topic.sets_scope(),
        };
        is_label.then_some(label)
    }

    /// Whether it is `AS-IS` or `TO-BE` itself, not a word that stands for one.
    fn is_literal(&self) -> bool {
        is_named(self.title, "as is|to be")
    }

    /// Whether its name can mean nothing else, unlike `Constraint: unique`.
    fn is_telling(&self) -> bool {
        self.topic == Topic::Criteria && folded(self.title).starts_with("acceptance criteri")
    }

    /// Another label ends its section. So does a blank line, if it has its text on its own line.
    fn ends_at(&self, block: &Block<'_>, previous: Option<&Block<'_>>) -> bool {
        let follows_gap =
            previous.is_some_and(|it| it.last_line().number + 1 < block.line().number);
        looks_like_label(block) || (follows_gap && self.value.is_some())
    }
}

/// Whether `block` is a label for what follows. A bold line with nothing below it is a statement.
pub(super) fn introduces(block: &Block<'_>, next: Option<&Block<'_>>) -> bool {
    let has_text = next.is_some_and(|it| !looks_like_label(it) && !matches!(it, Block::Heading(_)));
    looks_like_label(block)
        && (has_text || block.line().text.trim_end_matches(['*', ' ']).ends_with(':'))
}

pub(super) fn looks_like_label(block: &Block<'_>) -> bool {
    matches!(block, Block::Prose(line) if is_marked(line.text))
}

pub(super) fn is_marked(text: &str) -> bool {
    let text = text.trim();
    let is_bold = text.starts_with("**") && text.ends_with("**");
    text.len() <= LONGEST_LABEL && (text.ends_with(':') || is_bold)
}
