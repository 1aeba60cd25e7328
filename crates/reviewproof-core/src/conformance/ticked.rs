//! Narrowing a plan to the tasks that a change ticks, and the requirements that they name.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Match, Regex};

use super::item::{ConformanceItem, ConformanceItemKind as Kind};
use super::read::Role;
use super::revised::Revisions;
use super::stated::StatedDocument;
use crate::markdown::{self, Line};
use crate::pattern::constant;
use crate::{Error, Result, codes};

/// An id such as `FR-001`, `REQ_UI_2` or `R3`, as a prefix and a number, alone or as the start of a range.
static IDS: LazyLock<Regex> = LazyLock::new(|| {
    constant(concat!(
        r"\b([A-Z](?:[A-Z0-9]*[A-Z])?(?:[-_][A-Z]+){0,3}[-_]|[A-Z]+)([A-Z]?[0-9]+[a-z]?)\b",
        r"(?:\s*(?:[-–—~]|\.\.+|to|through)\s*",
        r"([A-Z](?:[A-Z0-9]*[A-Z])?(?:[-_][A-Z]+){0,3}[-_]|[A-Z]+)??([A-Z]?[0-9]+[a-z]?)\b)?",
    ))
});
/// These are ids even if the spec has none, which tells them from a word like `UTF-8`.
const SPEC_KIT_PREFIXES: [&str; 3] = ["FR-", "NFR-", "SC-"];
/// Kiro's `_Requirements: 1.1, 2.3-2.5_`.
static LIST: LazyLock<Regex> =
    LazyLock::new(|| constant(r"(?i)(?:requirements?|要件)\**\s*[:：]([^_;]*)"));
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    constant(r"([0-9]+(?:\.[0-9]+)*)(?:\s*(?:[-–—~〜]|\.\.+|to)\s*([0-9]+(?:\.[0-9]+)*))?")
});
/// Spec Kit's `[US1]`.
static STORY: LazyLock<Regex> = LazyLock::new(|| constant(r"\[US[0-9]+\]"));
/// The name of a requirement of OpenSpec, set off in a task.
static TITLE: LazyLock<Regex> =
    LazyLock::new(|| constant(r#"(?i)requirement:\s*([^;)\]]+)|["“`]([^"”`]+)["”`]"#));

/// What is left of a plan.
#[derive(Default)]
pub(super) struct Selection {
    /// For each item, whether it stays.
    pub(super) kept: Vec<bool>,
    /// Each name that leads to no requirement, with the position of the task that gives it.
    pub(super) unfollowed: Vec<(usize, String)>,
}

pub(super) fn select(
    items: &[ConformanceItem],
    documents: &[StatedDocument],
    (revisions, before): (&Revisions, &[ConformanceItem]),
) -> Result<Selection> {
    let mut earlier = HashMap::<_, usize>::new();
    for position in revisions.before.iter().flat_map(|old| old.ticked(before)) {
        *earlier.entry(&before[position].text).or_default() += 1;
    }
    let touched = documents.iter().enumerate().filter(|(at, _)| revisions.touched.contains(at));
    let mut tasks = Vec::from_iter(touched.flat_map(|(_, stated)| stated.ticked(items)));
    tasks.retain(|position| match earlier.get_mut(&items[*position].text) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    });
    if tasks.is_empty() {
        let help = "tick the finished tasks in the feature's `tasks.md`, or leave out `ticked`; \
                    a diff must show all of that file";
        return Err(Error::new(codes::NOTHING_TICKED, "the change ticks no task", help));
    }

    let names = &names(items, documents);
    let own_prefixes = names.keys().filter_map(|name| name.get(..=name.rfind(['-', '_'])?));
    let mut selector = Selector {
        names,
        prefixes: own_prefixes.chain(SPEC_KIT_PREFIXES).collect(),
        open_stories: open_stories(items, documents),
        has_numbers: documents.iter().any(|stated| stated.role == Role::Requirements),
        named: HashSet::new(),
        spans: Vec::new(),
        unfollowed: Vec::new(),
    };
    tasks.into_iter().for_each(|position| selector.follow(position, &items[position].text));
    Ok(selector.finish(items.len()))
}

/// The positions of the items that each name stands for.
type Names = HashMap<String, Vec<usize>>;

struct Selector<'a> {
    names: &'a Names,
    prefixes: HashSet<&'a str>,
    open_stories: HashSet<&'a str>,
    has_numbers: bool,
    named: HashSet<String>,
    /// The first and the last position of each task and each range.
    spans: Vec<(usize, usize)>,
    unfollowed: Vec<(usize, String)>,
}

impl Selector<'_> {
    fn follow(&mut self, task: usize, text: &str) {
        self.spans.push((task, task));
        let mut at = 0;
        while let Some(found) = IDS.captures_at(text, at)
            && let Some((start, first)) = found.get(1).map(|it| it.start()).zip(found.get(2))
        {
            let prefix = &found[1];
            let id = |number: Match<'_>| {
                format!("{prefix}{}", number.as_str().trim_start_matches(prefix))
            };
            if !self.prefixes.contains(prefix) && !self.names.contains_key(&id(first)) {
                // An id may still start further on in this word, as in `TEST-FR-001`.
                at = start + 1;
                continue;
            }
            let last = found.get(4).filter(|_| found.get(3).is_none_or(|it| it.as_str() == prefix));
            self.add(task, id(first), last.map(id));
            at = last.unwrap_or(first).end();
        }
        for list in LIST.captures_iter(if self.has_numbers { text } else { "" }) {
            let numbers = Vec::from_iter(NUMBERS.captures_iter(&list[1]));
            if numbers.is_empty() {
                self.unfollowed.push((task, list[1].trim().to_owned()));
            }
            for found in numbers {
                self.add(task, found[1].to_owned(), found.get(2).map(|it| it.as_str().to_owned()));
            }
        }
        // A story's scenarios cannot hold before its last task is done.
        let done = stories(text).filter(|story| !self.open_stories.contains(story));
        let titles = TITLE.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
        self.named.extend(done.map(str::to_owned).chain(titles.map(|it| title_key(it.as_str()))));
    }

    fn add(&mut self, task: usize, first: String, last: Option<String>) {
        let start = self.names.get(&first).and_then(|it| it.first());
        let end = last.as_ref().and_then(|last| self.names.get(last)?.last());
        self.spans.extend(start.copied().zip(end.copied()));
        for name in [first].into_iter().chain(last) {
            if self.names.contains_key(&name) {
                self.named.insert(name);
            } else {
                self.unfollowed.push((task, name));
            }
        }
    }

    fn finish(mut self, count: usize) -> Selection {
        let (mut kept, mut marked) = (vec![false; count], 0);
        self.spans.sort_unstable();
        for (first, last) in self.spans {
            (first.max(marked)..=last).for_each(|position| kept[position] = true);
            marked = marked.max(last + 1);
        }
        let named = self.named.iter().filter_map(|name| self.names.get(name)).flatten();
        named.for_each(|position| kept[*position] = true);
        Selection { kept, unfollowed: self.unfollowed }
    }
}

fn stories(task: &str) -> impl Iterator<Item = &str> {
    STORY.find_iter(task).map(|found| found.as_str())
}

/// The stories that still have a task which is not ticked.
fn open_stories<'a>(
    items: &'a [ConformanceItem],
    documents: &[StatedDocument],
) -> HashSet<&'a str> {
    let done: HashSet<_> = documents.iter().flat_map(|stated| stated.ticked(items)).collect();
    let open =
        items.iter().enumerate().filter(|(at, it)| it.kind == Kind::Task && !done.contains(at));
    open.flat_map(|(_, task)| stories(&task.text)).collect()
}

fn title_key(title: &str) -> String {
    format!("requirement: {}", title.trim().to_lowercase())
}

fn first_number(text: &str) -> Option<&str> {
    Some(NUMBERS.captures(text)?.get(1)?.as_str())
}

fn names(items: &[ConformanceItem], documents: &[StatedDocument]) -> Names {
    let mut names = Names::new();
    for stated in documents.iter().filter(|stated| stated.role.is_spec()) {
        let lines: HashMap<_, _> =
            markdown::lines(&stated.text).map(|it| (it.number, it)).collect();
        let sections = markdown::lines(&stated.text).filter_map(Line::heading);
        let sections = Vec::from_iter(sections.filter(|heading| heading.level <= 3));
        for position in stated.items.clone() {
            let ConformanceItem { kind, text, place, .. } = &items[position];
            let line = place.line.unwrap_or_default();
            let above = sections.partition_point(|heading| heading.line.number <= line);
            let section = sections[..above].last().map_or("", |heading| heading.title);
            let own = lines.get(&line).map_or("", |line| line.text);
            for name in names_of(*kind, text, own, section, stated.role) {
                names.entry(name).or_default().push(position);
            }
        }
    }
    names
}

/// What a task may call the item that says `text`, starts on `line` and stands under `section`.
fn names_of(kind: Kind, text: &str, line: &str, section: &str, role: Role) -> Vec<String> {
    let is_first = |start: usize| !text[..start].contains(char::is_alphanumeric);
    let id = IDS.captures(text).filter(|found| found.get(0).is_some_and(|it| is_first(it.start())));
    let mut names = Vec::from_iter(id.map(|found| format!("{}{}", &found[1], &found[2])));
    let (label, title) = section.split_once(':').unwrap_or((section, ""));
    if label.eq_ignore_ascii_case("requirement") {
        names.push(title_key(title));
    }
    let Some(group) = first_number(section) else { return names };
    if role == Role::Requirements {
        // A criterion is numbered within its requirement, or else has that number in its own.
        let own = first_number(line).map(|own| match own.contains('.') {
            true => own.to_owned(),
            false => format!("{group}.{own}"),
        });
        names.extend([group.to_owned()].into_iter().chain(own));
    } else if kind == Kind::Scenario {
        names.push(format!("[US{group}]"));
    }
    names
}
