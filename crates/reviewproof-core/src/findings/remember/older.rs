//! Records for findings that were posted with a marker of version 1 or 2, or in a summary with none.
//! Those did not hold a finding's severity or its words, so they are taken from what the comment shows.

use super::mark::Mark;
use super::marker::markers;
use super::record::{Record, Version};
use super::wording::Wording;
use crate::citation::Lines;
use crate::findings::locate::place::Place;
use crate::findings::read::tag;
use crate::findings::result::{Finding, Level};
use crate::limits;
use crate::markdown::{fences, unescaped};
use crate::text::shortened;

const FINGERPRINT_DIGITS: usize = 16;
/// It stands between the findings of one comment.
const RULE: &str = "\n\n---\n\n";
/// It opens each finding of a list.
const HEADING: &str = "\n### `";
const SEPARATOR: &str = " · ";

/// What a comment shows of one finding.
#[derive(Default)]
struct Shown<'a> {
    place: Option<&'a str>,
    rule: Option<String>,
    level: Option<Level>,
    words: &'a str,
}

/// The records of the older markers in `body`, a comment that may be on the file `path`.
pub(super) fn of_markers(body: &str, path: Option<&str>) -> Vec<Record> {
    let mut marked = Vec::new();
    for marker in markers(body) {
        let (version, mark) = match marker.content.split_at_checked(3) {
            Some(("v1:", rest)) => {
                let fingerprint = rest.get(..FINGERPRINT_DIGITS).map(str::to_owned);
                (Version::V1, fingerprint.map(|it| Mark { fingerprint: it, ..Mark::default() }))
            }
            Some(("v2:", rest)) => (Version::V2, Mark::parse(rest)),
            _ => continue,
        };
        marked.extend(mark.map(|mark| (version, mark, marker.above)));
    }
    // A comment on a line has all its markers at its end, and a list has each after its finding.
    let is_list = marked.first().is_some_and(|(.., above)| listed(above).is_some());
    let texts = Vec::from_iter(marked.first().into_iter().flat_map(|(.., it)| it.split(RULE)));
    let worst = texts.iter().map(|text| Shown::in_comment(text).level).max().flatten();
    let is_parted = texts.len() == marked.len();

    let record = |(index, (version, mut mark, above)): (usize, (Version, Mark, &str))| {
        let shown = match listed(above) {
            Some(shown) if is_list => shown,
            _ if is_parted => Shown::in_comment(texts[index]),
            _ => Shown { level: worst, ..Shown::in_comment(texts[0]) },
        };
        if version == Version::V1 {
            mark.path = path.or(shown.place.map(|it| split_place(it).0)).unwrap_or_default().into();
        }
        Record { version, ..shown.record(mark) }
    };
    marked.into_iter().enumerate().map(record).collect()
}

/// The findings that a summary lists with no marker.
pub(super) fn of_summary(body: &str) -> Vec<Record> {
    let code = Vec::from_iter(fences(body).map(|fence| fence.span));
    let is_code = |at: usize| {
        code.get(code.partition_point(|it| it.end <= at)).is_some_and(|it| it.contains(&at))
    };
    let starts = body.match_indices(HEADING).map(|(at, _)| at).filter(|at| !is_code(at + 1));
    let starts = Vec::from_iter(starts.chain([body.len()]));
    let record = |ends: &[usize]| {
        let entry = &body[ends[0]..ends[1]];
        let (heading, words) = entry[1..].split_once('\n').unwrap_or((&entry[1..], ""));
        // The next section's heading may follow.
        let words = match words.trim_end().rsplit_once("\n## ") {
            Some((words, title)) if !title.contains('\n') => words,
            _ => words,
        };
        let shown = Shown::under(heading, words);
        let (path, lines) = shown.place.map(split_place).unwrap_or_default();
        let finding =
            Finding { text: shown.words.into(), rule: shown.rule.clone(), ..Finding::default() };
        let wording = Wording::of(&finding);
        let (fingerprint, place) = (format!("{:016x}", wording.exact), lines.map(Place::at_head));
        shown.record(Mark { fingerprint, wording, path: path.into(), place, code: None })
    };
    starts.windows(2).map(record).collect()
}

/// What an inline comment says, without its title and its markers.
pub(crate) fn words_of(body: &str) -> &str {
    markers(body).next().map_or(body, |it| Shown::in_comment(it.above).words)
}

/// The last finding that `text` lists, under a heading or as an item.
fn listed(text: &str) -> Option<Shown<'_>> {
    let start =
        text.rfind(HEADING).or_else(|| text.rfind("\n- `").filter(|_| text.ends_with(' ')))?;
    let entry = &text[start + 1..];
    let (heading, words) = entry.split_once('\n').unwrap_or((entry, ""));
    Some(Shown::under(heading, words))
}

/// `path:12-14` as its parts.
fn split_place(place: &str) -> (&str, Option<Lines>) {
    let parts = place.rsplit_once(':').and_then(|(path, lines)| Some((path, lines.parse().ok()?)));
    parts.map_or((place, None), |(path, lines)| (path, Some(lines)))
}

impl<'a> Shown<'a> {
    /// `heading` is a finding's id, and then any of its place and its title.
    fn under(heading: &'a str, words: &'a str) -> Self {
        let parts = || heading.trim_end().split(SEPARATOR).skip(1);
        let titled = parts().find_map(Self::titled).unwrap_or_default();
        let place = parts().find_map(|it| it.strip_prefix('`')?.strip_suffix('`'));
        Self { place, words: words.trim(), ..titled }
    }

    fn in_comment(text: &'a str) -> Self {
        let (first, rest) = text.trim().split_once("\n\n").unwrap_or((text.trim(), ""));
        match Self::titled(first).filter(|it| it.level.is_some() || tag::of_finding(text).is_none())
        {
            Some(titled) => Self { words: rest, ..titled },
            None => {
                let level = tag::of_finding(text).and_then(Level::from_word);
                Self { level, words: text.trim(), ..Self::default() }
            }
        }
    }

    /// That of a line which is `**rule** (severity)`, or one of the two.
    fn titled(line: &str) -> Option<Self> {
        let (rule, severity) = match line.strip_prefix("**") {
            Some(rest) => rest.split_once("**").map(|(rule, rest)| (Some(rule), rest.trim()))?,
            None => (None, line),
        };
        let word = severity.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let level = word.map(|it| Level::from_word(&unescaped(it)).unwrap_or(Level::Critical));
        let is_title = word.is_some() || (rule.is_some() && severity.is_empty());
        is_title.then(|| Self {
            rule: rule.map(|it| unescaped(it).into()),
            level,
            ..Self::default()
        })
    }

    fn record(self, mark: Mark) -> Record {
        let words = shortened(self.words, limits::REMEMBERED_CHARS).into();
        let Self { rule, level, .. } = self;
        Record { id: mark.id(0), mark, rule, level, words, is_older: true, ..Record::default() }
    }
}

#[test]
fn severity_and_words_are_taken_from_each_form_that_was_posted() {
    let (one, two) =
        ("<!-- reviewproof:v1:0000000000000001 -->", "<!-- reviewproof:v2:02:0:0:0:R3::b.js -->");
    let outline = |records: Vec<Record>| {
        let line =
            |it: Record| format!("{} {:?} {:?} {:?}\n", it.mark.path, it.level, it.rule, it.words);
        String::from_iter(records.into_iter().map(line))
    };
    let comments = [
        format!("**no\\_eval** (error)\n\nIt runs.\n\n---\n\n(nit)\n\nName it.\n\n{one}\n{two}"),
        format!("**Blocking | Logic** — It is wrong.\n\n{one}"),
        format!("(sev1)\n\nOne.\n\n---\n\nStill one.\n\n{one}"),
        format!("No title.\n\n{two}"),
        format!(
            "2 findings.\n\n### `F1` · `c.js:4` · **size** (low)\n\nLong.\n\n{one}\n\n### `F2`\n\nAll.\n\n{two}"
        ),
        format!("No room:\n\n- `F1` · `c.js` · (high) {one}\n- `F2` · `b.js:3` {two}"),
    ];
    let summary = "1 finding.\n\n## A\n\n### `F1` · (critical)\n\n```\n### `no`\n```\n\n## B\n\n### `F2` · `a.js:2`\n\nTwo.";

    let marked = comments
        .iter()
        .map(|it| outline(of_markers(it, it.find("`F1`").map_or(Some("a.js"), |_| None))));
    insta::assert_snapshot!(String::from_iter(marked) + &outline(of_summary(summary)), @r#"
    a.js Some(Critical) Some("no_eval") "It runs."
    b.js Some(Suggestion) None "Name it."
    a.js Some(Critical) None "**Blocking | Logic** — It is wrong."
    a.js Some(Critical) None "One."
    b.js None None "No title."
    c.js Some(Suggestion) Some("size") "Long."
    b.js None None "All."
    c.js Some(Critical) None ""
    b.js None None ""
     Some(Critical) None "```\n### `no`\n```"
    a.js None None "Two."
    "#);
}
