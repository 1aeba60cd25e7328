//! What must be proved before an issue is closed, and when a statement words it.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::rationale::rationale_line;
use crate::issue::gh::Snapshot;
use crate::markdown::{all_lines, unescaped};
use crate::order::Order;
use crate::prose::{
    self, Block, Genre, Grain, Ids, LABEL_LEVEL, Passage, Prose, Requirement, Topic, UNREAD, boxes,
    by_topic, chapters, digits_of, mentions_criteria, requirements,
};

/// An acceptance criterion of an issue, or text of it that gave none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssuePassage {
    /// A hash of its text, for `close.criteria` and `close.dismissed`.
    pub id: String,
    /// What it says, on one line.
    pub text: String,
    /// The line of the issue's body where it starts, from 1. A comment has none.
    pub line: Option<u32>,
    /// Whether a judgement may set it aside. A stated acceptance criterion must be proved.
    pub dismissible: bool,
}

/// All the text of an issue.
pub(in crate::issue) struct Demands {
    pub(in crate::issue) criteria: Vec<IssuePassage>,
    pub(in crate::issue) unread: Vec<IssuePassage>,
    /// The list entries and sentences of each unread entry.
    pieces: Vec<Vec<Passage>>,
    /// Whether any criterion stands under a name for criteria.
    lists_criteria: bool,
}

impl Demands {
    pub(in crate::issue) fn of(issue: &Snapshot) -> Self {
        let mut demands = Self::of_body(&issue.body);
        for (id, text) in prose::comment_entries(&issue.comments) {
            demands.unread.push(IssuePassage { id, text, line: None, dismissible: true });
            demands.pieces.push(Vec::new());
        }
        demands
    }

    fn of_body(body: &str) -> Self {
        let markdown = without_unclosed_fence(prose::as_markdown(body));
        let blocks = Prose::new(&markdown, Genre::Issue).labelled;
        let parts = by_topic(&blocks, &[]);
        let lists = parts.iter().filter(|part| part.kind.is_some_and(Topic::states_criteria));
        let mut criteria: Vec<_> = lists.flat_map(|it| requirements(it, Grain::Bullet)).collect();
        let lists_criteria = !criteria.is_empty();
        criteria
            .extend(open_boxes(&blocks).map(|passage| Requirement { passage, is_binding: false }));
        criteria.order_by_key(|criterion| criterion.passage.line);
        criteria.dedup_by(|next, kept| next.passage == kept.passage);

        // The rationale line is ours, and has a reader of its own.
        let rationale = rationale_line(&markdown).map(Passage::of_line);
        let taken = criteria.iter().map(|criterion| &criterion.passage).chain(&rationale);
        let unread = prose::unread(&blocks, taken, false);
        let mut ids = Ids::default();
        let mut list = |kind, Passage { text, line, .. }: &Passage, dismissible| IssuePassage {
            id: ids.make(kind, &digits_of("issue", "", text)),
            text: unescaped(text).into_owned(),
            line: Some(*line),
            dismissible,
        };
        Self {
            criteria: criteria
                .iter()
                .map(|it| list("criterion", &it.passage, !it.is_binding))
                .collect(),
            unread: unread.iter().map(|entry| list(UNREAD, &entry.passage, true)).collect(),
            pieces: unread.into_iter().map(|entry| entry.pieces).collect(),
            lists_criteria,
        }
    }

    pub(in crate::issue) fn by_id(&self) -> HashMap<&str, &IssuePassage> {
        self.criteria.iter().chain(&self.unread).map(|passage| (&*passage.id, passage)).collect()
    }

    /// The criteria that none of `statements` words. Where two have one wording, only their
    /// spelling tells them apart.
    pub(in crate::issue) fn criteria_beyond(&self, statements: &[&str]) -> Vec<&IssuePassage> {
        let (worded, spelled): (HashSet<_>, HashSet<_>) =
            statements.iter().map(|text| (wording(text), spelling(text))).unzip();
        let mut spellings = HashMap::<_, HashSet<_>>::new();
        for IssuePassage { text, .. } in &self.criteria {
            spellings.entry(wording(text)).or_default().insert(spelling(text));
        }
        let is_beyond = |it: &&IssuePassage| match spellings.get_key_value(&wording(&it.text)) {
            Some((words, alike)) if alike.len() == 1 => !worded.contains(words),
            _ => !spelled.contains(&spelling(&it.text)),
        };
        self.criteria.iter().filter(is_beyond).collect()
    }

    /// The unread entries that `statements` word neither as a whole nor piece by piece.
    pub(in crate::issue) fn unread_beyond(&self, statements: &[&str]) -> Vec<&IssuePassage> {
        let worded: HashSet<_> = statements.iter().map(|text| wording(text)).collect();
        let is_worded = |text: &str| worded.contains(&wording(text));
        let left = self.unread.iter().zip(&self.pieces).filter(|(entry, pieces)| {
            !is_worded(&entry.text)
                && (pieces.is_empty() || !pieces.iter().all(|it| is_worded(&it.text)))
        });
        left.map(|(entry, _)| entry).collect()
    }

    /// The entries of the body that speak of criteria although none could be read, with their lines. A section that was
    /// not filled in has none to read.
    pub(in crate::issue) fn missed_criteria(&self) -> impl Iterator<Item = (&IssuePassage, u32)> {
        let is_unfilled =
            |pieces: &[Passage]| !pieces.is_empty() && !pieces.iter().any(Passage::says_something);
        let entries = self.unread.iter().zip(&self.pieces).filter(move |(entry, pieces)| {
            !self.lists_criteria && mentions_criteria(&entry.text) && !is_unfilled(pieces)
        });
        entries.filter_map(|(entry, _)| Some((entry, entry.line?)))
    }
}

/// A verdict has no place to name the slip in, so it must hide nothing.
fn without_unclosed_fence(mut markdown: String) -> String {
    let number = prose::unclosed_fence(&prose::outline(&markdown)).map(|line| line.number);
    let opening = all_lines(&markdown).find(|line| Some(line.number) == number);
    if let Some(span) = opening.map(|line| line.span()) {
        markdown.replace_range(span, "");
    }
    markdown
}

/// The boxes that are not ticked under the goal, the tasks, or a label that follows the criteria.
fn open_boxes<'b>(blocks: &'b [Block<'_>]) -> impl Iterator<Item = Passage> + 'b {
    let parts = by_topic(blocks, &[Topic::ToBe]);
    let asking = parts.into_iter().filter(|it| matches!(it.kind, Some(Topic::ToBe | Topic::Tasks)));
    let later = chapters(blocks).scan(false, |follows_criteria, chapter| {
        let label = chapter[0].as_heading().filter(|heading| heading.level == LABEL_LEVEL);
        let topic = label.and_then(|label| Topic::of_label(label.title));
        *follows_criteria =
            label.is_some() && (*follows_criteria || topic.is_some_and(Topic::states_criteria));
        Some(if *follows_criteria && !topic.is_some_and(Topic::sets_scope) { chapter } else { &[] })
    });
    let boxes = asking.map(|part| part.body).chain(later).flat_map(boxes);
    boxes.filter(|(_, is_ticked)| !is_ticked).map(|(passage, _)| passage)
}

/// The letters, digits and operators of `text`, without its case, Markdown and punctuation.
pub(in crate::issue) fn wording(text: &str) -> String {
    let chars: Vec<_> = format!(" {} ", unescaped(text)).chars().collect();
    let counts = |before: char, c: char, after: char| match c {
        '!' => after == '=' || after.is_alphabetic(),
        '-' => after.is_ascii_digit() && !before.is_alphanumeric(),
        '.' => before.is_ascii_digit() && after.is_ascii_digit(),
        '*' => before == ' ' && after == ' ',
        '\u{2200}'..='\u{22ff}' => true,
        _ => c.is_alphanumeric() || "<>=+/%&|^$€£¥±×÷".contains(c),
    };
    let kept = chars.windows(3).filter(|three| counts(three[0], three[1], three[2]));
    kept.flat_map(|three| three[1].to_lowercase()).collect()
}

/// All of `text` that writing it into a verdict leaves alone.
fn spelling(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || "\\`—–".contains(c), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn criteria(body: &str) -> String {
        let mark = |it: &IssuePassage| it.text.clone() + if it.dismissible { "?" } else { "" };
        Vec::from_iter(Demands::of_body(body).criteria.iter().map(mark)).join(" | ")
    }

    #[test]
    fn criteria_are_every_bullet_of_their_section_and_the_open_boxes_that_ask() {
        let cases = [
            (
                "## Acceptance Criteria:\r\n- a\r\n  - detail\r\n1. [x] b\r\n\r\n---\r\nLLM: x\r\n- c",
                "a | detail | b",
            ),
            ("x\n\n---\nLLM: x\n\n**Acceptance criteria**\n- a\n- b", "a | b"),
            ("```\nlog\n## Acceptance criteria\n- a", "a"),
            ("## Requirements\n- a\n\nThanks.", "a?"),
            ("## Goal\n- [ ] a\n- [x] b\n- c\n## Tasks\n- [ ] d", "a? | d?"),
            ("Expected behaviour:\n- [ ] a", "a?"),
            (
                "Acceptance criteria:\n- [ ] a\n\nSecurity:\n- [ ] b\n\nNotes:\n- [ ] c",
                "a | b? | c?",
            ),
            ("Acceptance criteria:\n- a\n\nOut of scope:\n- [ ] b\n## Survey\n- [ ] c", "a"),
        ];
        for (body, expected) in cases {
            assert_eq!(criteria(body), expected, "{body}");
        }
    }

    #[test]
    fn a_mention_with_nothing_read_is_placed() {
        let cases = [
            ("## Notes\n\nSee the wiki for the acceptance criteria.", Some(3)),
            ("x\n\n---\nLLM: x\n\nOur definition of done is in the wiki.", Some(6)),
            ("See the acceptance criteria.\n## Acceptance criteria\n- a", None),
            ("### Acceptance criteria\n\n_No response_\n\n### Notes\nx", None),
            ("### Acceptance criteria\nTBD", None),
            ("<!-- Add acceptance criteria -->\nx", None),
            ("It is slow.", None),
        ];
        for (body, line) in cases {
            assert_eq!(
                Demands::of_body(body).missed_criteria().next().map(|(_, line)| line),
                line,
                "{body}"
            );
        }
    }

    #[test]
    fn a_statement_words_one_criterion() {
        let cases = [
            ("- `count` > 0 is **accepted**.", "Count > 0 is accepted", 0),
            ("- a < b — always!", r"a \< b – always", 0),
            ("- count = 0 is accepted", "count > 0 is accepted", 1),
            ("- a != b", "a = b", 1),
            ("- a ≤ b", "a ≥ b", 1),
            ("- -1 is refused", "1 is refused", 1),
            ("- 1.5 is refused", "15 is refused", 1),
            ("- `a_b` is set\n- `aB` is set", "a_b is set", 1),
            ("- a is set\n- a is set", "A is set.", 0),
        ];
        for (list, statement, left) in cases {
            let body = format!("## Acceptance criteria\n{list}");
            assert_eq!(Demands::of_body(&body).criteria_beyond(&[statement]).len(), left, "{list}");
        }
    }
}
