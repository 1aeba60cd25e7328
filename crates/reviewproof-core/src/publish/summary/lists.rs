//! The findings that a summary shows, within its room. What has none is counted.

use std::collections::HashMap;

use super::entries::Entry;
use crate::findings::Level;
use crate::findings::render::comment::{PARAGRAPH, chars, fitted, label};
use crate::findings::render::joined;
use crate::findings::render::row::{linked, remark, title};
use crate::git::CommitId;
use crate::text::counted;

/// The characters that each list may add to what those above it have left.
const ROOMS: [usize; 5] = [9000, 3000, 2500, 4000, 3000];
/// A shorter cut of a finding's text says no more than its first words.
const LEAST_TEXT: usize = 300;
/// What follows it lines up with a tab stop, so an item's Markdown means what it would at the margin.
const BULLET: &str = "-   ";
const INDENT: &str = "    ";
const LISTED_LINES: usize = 10;

/// One item of a list: a finding, or a group of them.
struct Item {
    heading: String,
    texts: Vec<Text>,
    /// How many findings it is.
    count: usize,
}

/// What one finding says.
struct Text {
    /// What tells it from the others of its group.
    lead: String,
    /// All of it, unless a comment or its tool shows that.
    whole: Option<String>,
    excerpt: String,
}

impl Text {
    fn of(entry: &Entry<'_>, is_whole: bool) -> Self {
        let row = entry.row();
        Self { lead: String::new(), whole: is_whole.then(|| row.prose()), excerpt: row.excerpt() }
    }

    fn within(&self, share: Option<usize>) -> String {
        match self.whole.as_ref().zip(share) {
            Some((whole, share)) if *whole != self.excerpt => {
                joined(&[&self.lead, &fitted(whole.clone(), share)], PARAGRAPH)
            }
            _ => joined(&[&self.lead, &self.excerpt], " "),
        }
    }
}

pub(super) fn all(entries: &[Entry<'_>], least: Level, head: &CommitId) -> String {
    // They could be comments, but there are too many.
    let is_surplus = |it: &Entry<'_>| !it.has_comment && it.record.has_anchor && it.like.is_none();
    let open = entries.iter().filter(|it| it.is_open());
    let (blockers, others): (Vec<_>, Vec<_>) = open.partition(|it| it.blocks(least));
    let [blockers, others] = [blockers, others].map(|entries| {
        let (surplus, listed): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|it| is_surplus(it));
        (Vec::from_iter(listed.into_iter().map(|it| open_item(it, head))), groups(&surplus, head))
    });
    let closed = entries.iter().filter(|it| it.is_fixed(head) || it.is_dismissed(head));

    let mut room = 0;
    let lists = [
        ("Blockers", blockers.0),
        ("More blockers, by rule and file", blockers.1),
        ("Closed since the last push", closed.map(closed_item).collect()),
        ("Other findings", others.0),
        ("More findings, by rule and file", others.1),
    ];
    let section = |((heading, items), more): ((&str, Vec<Item>), usize)| {
        room += more;
        if items.is_empty() {
            return String::new();
        }
        let text = format!("### {heading}{PARAGRAPH}{}", list(&items, room));
        room = room.saturating_sub(chars(&text));
        text
    };
    joined(&Vec::from_iter(lists.into_iter().zip(ROOMS).map(section)), PARAGRAPH)
}

fn novelty(entry: &Entry<'_>, head: &CommitId) -> String {
    let word = [(entry.is_new(head), "**new**"), (entry.is_back(head), "**back**")];
    word.into_iter().find(|(holds, _)| *holds).map_or("", |(_, word)| word).to_owned()
}

fn open_item(entry: &Entry<'_>, head: &CommitId) -> Item {
    let row = entry.row();
    let like = entry.like.map(|it| {
        let url = it.home.as_ref().and_then(|home| home.link.url.as_deref());
        format!("like {}", linked(label(&it.record.id), url))
    });
    Item {
        heading: joined(&[row.heading(), novelty(entry, head), like.unwrap_or_default()], " · "),
        texts: vec![Text::of(entry, !entry.has_comment)],
        count: entry.record.count(),
    }
}

fn closed_item(entry: &Entry<'_>) -> Item {
    let (row, why) = (entry.row(), entry.turn.map(|turn| remark(&turn.event)).unwrap_or_default());
    let heading = format!("{}: {why}", row.heading());
    Item { heading, texts: vec![Text::of(entry, false)], count: entry.record.count() }
}

/// One item for each rule in each file, in the order of `entries`. A tool says much the same each time, so it
/// gets its lines listed, and a model each of its findings.
fn groups(entries: &[&Entry<'_>], head: &CommitId) -> Vec<Item> {
    let (mut groups, mut numbers) = (Vec::<Vec<&Entry<'_>>>::new(), HashMap::new());
    for entry in entries {
        let key: (Level, _, _, _) =
            (entry.record.level(), &entry.record.tool, &entry.record.rule, &entry.path);
        let number = *numbers.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(entry);
    }
    let line = |it: &Entry<'_>| it.place.map(|place| place.lines.to_string()).unwrap_or_default();
    let item = |members: Vec<&Entry<'_>>| {
        let (first, shown) = (members[0], &members[..members.len().min(LISTED_LINES)]);
        let lines = Vec::from_iter(shown.iter().map(|it| line(it))).join(", ");
        let lines = if shown.len() < members.len() { lines + ", …" } else { lines };
        let noun = if members.len() == 1 { "line" } else { "lines" };
        let count = counted(members.len(), "finding");
        let told_apart = |it: &&Entry<'_>| {
            let facts = [format!("Line {}", line(it)), label(&it.record.id), novelty(it, head)];
            Text { lead: joined(&facts, " · ") + ":", ..Text::of(it, true) }
        };
        let texts = match first.record.tool {
            Some(_) => vec![Text::of(first, false)],
            None => members.iter().map(told_apart).collect(),
        };
        Item {
            heading: format!(
                "{} in {}: {count}, at {noun} {lines}",
                title(&first.record),
                label(&first.path)
            ),
            texts,
            count: members.len(),
        }
    };
    groups.into_iter().map(item).collect()
}

/// `items` with their texts if there is `room`, else with their first words, else as many headings as fit.
fn list(items: &[Item], room: usize) -> String {
    let written = |item: &Item, text: &str| {
        let lines = text
            .lines()
            .map(|it| if it.is_empty() { "\n".to_owned() } else { format!("\n{INDENT}{it}") });
        let gap = if text.is_empty() { "" } else { "\n" };
        format!("{BULLET}{}{gap}{}\n", item.heading, String::from_iter(lines))
    };
    let all = |share: Option<usize>| {
        let (mut list, mut left) = (String::new(), room);
        for item in items {
            let texts = Vec::from_iter(item.texts.iter().map(|text| text.within(share)));
            let item = written(item, &joined(&texts, PARAGRAPH));
            left = left.checked_sub(chars(&item))?;
            list += &item;
        }
        Some(list)
    };
    let halved = |share: &usize| (share / 2 >= LEAST_TEXT).then_some(share / 2);
    let whole = std::iter::successors(Some(room), halved).map(Some).chain([None]).find_map(all);
    let list = whole.unwrap_or_else(|| {
        let (mut list, mut left, mut rest) = (String::new(), room, items);
        while let [item, later @ ..] = rest {
            let item = written(item, "");
            let Some(less) = left.checked_sub(chars(&item)) else { break };
            (list, left, rest) = (list + &item, less, later);
        }
        match rest.iter().map(|it| it.count).sum() {
            0 => list,
            count => format!("{list}{BULLET}and {}", counted(count, "more finding")),
        }
    });
    list.trim_end().to_owned()
}
