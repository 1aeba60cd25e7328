//! What a comment records of one finding: enough to know it again, to follow its code and to list it.

use std::fmt;

use super::mark::Mark;
use super::marker::{fields, hidden, push_field};
use super::wording::Wording;
use crate::findings::locate::file::OpenFiles;
use crate::findings::render::comment::PARAGRAPH;
use crate::findings::render::joined;
use crate::findings::result::{Decision, Level};
use crate::flagged::{Trace, telling_lines};
use crate::git::{CommitId, Side};
use crate::text::{abridged, shortened};
use crate::{Result, limits};

pub(super) const KIND: &str = "v3:";
/// A comment shows the words of its finding, so its marker has only enough of them for a list.
pub(crate) const EXCERPT_CHARS: usize = 160;
const NAME_CHARS: usize = 200;

/// The version of the marker that a record was read from.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    /// Of its mark, only the fingerprint is known.
    V1,
    /// It has only its mark.
    V2,
    #[default]
    V3,
}

#[derive(Clone, Default)]
pub(crate) struct Record {
    pub(crate) id: String,
    pub(crate) version: Version,
    pub(crate) mark: Mark,
    /// An older comment may not show it.
    pub(crate) level: Option<Level>,
    /// The commit that its place counts in.
    pub(crate) commit: Option<CommitId>,
    /// Its file in that commit, if the change had renamed that.
    pub(crate) renamed: Option<String>,
    /// The flagged lines of the head that can show whether its code stands, counted from the first.
    pub(crate) lines: Vec<(u64, Trace)>,
    pub(crate) tool: Option<String>,
    pub(crate) rule: Option<String>,
    pub(crate) words: String,
    /// Its words are no Markdown.
    pub(crate) is_plain: bool,
    /// It could be a comment on a line.
    pub(crate) has_anchor: bool,
    /// It flags lines that the change deletes.
    pub(crate) is_deletion: bool,
    /// It flags no lines, but a file that was there.
    pub(crate) is_on_file: bool,
    /// It was first posted before its commit, with an older marker.
    pub(crate) is_older: bool,
    /// It stands for this many findings, for whose records a summary had no room.
    pub(crate) tally: Option<usize>,
}

impl Record {
    pub(super) fn of(
        decision: &Decision,
        files: &OpenFiles<'_>,
        head: Option<&CommitId>,
    ) -> Result<Self> {
        let (mark, finding) = (Mark::of(decision, files)?, &decision.finding);
        let file = decision.path.as_deref().and_then(|path| files.get(path));
        let mut record = Self {
            id: mark.id(0),
            commit: head.cloned(),
            renamed: decision.path.clone().filter(|path| *path != mark.path),
            tool: finding.tool.clone(),
            rule: finding.rule.as_ref().map(|rule| shortened(rule, NAME_CHARS).into()),
            ..Self::default()
        };
        match file.zip(mark.code.and(mark.place)) {
            Some((file, place)) if place.side == Side::Left => {
                record.is_deletion = place.is_deleted(file.hunks());
            }
            Some((file, place)) if place.lines.count() <= limits::MARKED_LINES as u64 => {
                let traced = |(number, substance): (u64, String)| {
                    Some((number - place.lines.start(), Trace::of(&substance)?))
                };
                record
                    .lines
                    .extend(telling_lines(&file.text, place.lines).into_iter().filter_map(traced));
            }
            Some(_) => {}
            None => record.is_on_file = file.is_some_and(|file| !file.is_removed),
        }
        Ok(Self { mark, ..record }.reported_as(decision))
    }

    /// With what `decision` says of the same finding now. Its level never falls.
    pub(super) fn reported_as(self, decision: &Decision) -> Self {
        let finding = &decision.finding;
        let advice = finding.suggestion.as_deref().unwrap_or_default();
        let words = joined(
            &[&finding.text, advice, &Vec::from_iter(decision.notes()).join(" ")],
            PARAGRAPH,
        );
        Self {
            level: self.level.max(Some(finding.level)),
            words: abridged(&words, limits::REMEMBERED_CHARS).into(),
            is_plain: finding.details.is_from_tool,
            has_anchor: decision.anchor.is_some() && decision.similar_to.is_none(),
            ..self
        }
    }

    /// One record in place of `members`.
    pub(crate) fn tally_of(
        members: &[&Self],
        tool: Option<&str>,
        level: Level,
        head: &CommitId,
    ) -> Self {
        let mut ids = Vec::from_iter(members.iter().map(|it| it.id.as_str()));
        ids.sort_unstable();
        let fingerprint = blake3::hash(ids.concat().as_bytes()).to_hex()[..16].to_owned();
        let mark = Mark { fingerprint, ..Mark::default() };
        Self {
            id: mark.id(0),
            mark,
            level: Some(level),
            tool: tool.map(str::to_owned),
            commit: Some(head.clone()),
            words: "The summary had no room to record each of these.".to_owned(),
            tally: Some(members.iter().map(|it| it.count()).sum()),
            ..Self::default()
        }
    }

    /// A finding that shows no severity is a warning.
    pub(crate) fn level(&self) -> Level {
        self.level.unwrap_or_default()
    }

    /// Whether it has only the start of its words.
    pub(crate) fn is_abridged(&self) -> bool {
        self.words.ends_with('…')
    }

    /// How many findings it stands for.
    pub(crate) fn count(&self) -> usize {
        self.tally.unwrap_or(1)
    }

    pub(super) fn wording(&self) -> Wording {
        self.mark.wording
    }

    /// Its marker, with no more than `chars` of its words.
    pub(crate) fn marker(&self, chars: usize) -> String {
        hidden(Written(self, chars))
    }

    /// The marker of version 2, which is half as long. It must follow a heading that shows the severity.
    pub(crate) fn brief_marker(&self) -> String {
        hidden(format_args!("v2:{}", self.mark))
    }

    /// Reads the content of a marker, after its kind. Later versions may add fields.
    pub(super) fn parse(content: &str) -> Option<Self> {
        let (mark, fields) = fields(content);
        let mut record = Self { mark: Mark::parse(mark)?, ..Self::default() };
        let line = |text: &str| {
            let (offset, trace) = text.split_once(':')?;
            Some((offset.parse().ok()?, Trace::parse(trace)?))
        };
        for (key, value) in fields {
            match key {
                "id" => record.id = value.into(),
                // One that is not known counts as the highest.
                "level" => record.level = Some(value.parse().unwrap_or(Level::Critical)),
                "at" => record.commit = value.parse().ok(),
                "file" => record.renamed = Some(value.into()),
                "lines" => {
                    let lines = value.split(',').take(limits::MARKED_LINES).map(line);
                    record.lines = lines.collect::<Option<_>>().unwrap_or_default();
                }
                "tool" => record.tool = Some(value.into()),
                "rule" => record.rule = Some(value.into()),
                "words" => record.words = value.into(),
                "tally" => record.tally = value.parse::<u32>().ok().map(|it| it as usize),
                "is" => {
                    [
                        record.is_plain,
                        record.has_anchor,
                        record.is_deletion,
                        record.is_on_file,
                        record.is_older,
                    ] = FLAGS.map(|letter| value.contains(letter));
                }
                _ => {}
            }
        }
        (!record.id.is_empty()).then_some(record)
    }
}

const FLAGS: [char; 5] = ['p', 'a', 'd', 'f', 'o'];

struct Written<'a>(&'a Record, usize);

/// `v3:MARK;id=…;level=…`, and each other field that has a value.
impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(record, chars) = *self;
        let flags = [
            record.is_plain,
            record.has_anchor,
            record.is_deletion,
            record.is_on_file,
            record.is_older,
        ];
        let flags =
            FLAGS.into_iter().zip(flags).filter_map(|(letter, is_set)| is_set.then_some(letter));
        let lines = record.lines.iter().map(|(offset, trace)| format!("{offset}:{trace}"));
        let mut content = format!("{KIND}{}", record.mark);
        for (key, value) in [
            ("id", record.id.as_str()),
            ("level", record.level.map_or("", Level::as_str)),
            ("at", record.commit.as_ref().map_or("", CommitId::as_str)),
            ("file", record.renamed.as_deref().unwrap_or_default()),
            ("lines", &Vec::from_iter(lines).join(",")),
            ("is", &String::from_iter(flags)),
            ("tally", &record.tally.map(|it| it.to_string()).unwrap_or_default()),
            ("tool", record.tool.as_deref().unwrap_or_default()),
            ("rule", record.rule.as_deref().unwrap_or_default()),
            ("words", &abridged(&record.words, chars)),
        ] {
            push_field(&mut content, key, value);
        }
        f.write_str(&content)
    }
}
