//! The text that no reader has made a finding of. What could be one must be among the findings.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::keys::{self, Part, Section};
use super::{compiler, status, tag, unread};
use crate::citation::Lines;
use crate::citation::scan::{FileLines, has_file_name};
use crate::document::Source;
use crate::faults::Faults;
use crate::findings::result::{Decision, Level};
use crate::json::Node;
use crate::order::Order;
use crate::pattern::constant;
use crate::reply::{PROMPT_OPENING, failure};
use crate::text::{is_any, quoted, words};
use crate::{Change, Diagnostic, Error, Result, codes, limits};

/// A key and its value, as JSON, YAML, XML or Markdown write them.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r#"(?:^[\s>*+-]*|["'{,]\s*|\s)[*`]*([A-Za-z_]{3,24})(?:["'*`]*\s*:|=["'])[\s*`"']*([^\s"'`,}*]+)"#,
    )
});
/// The reviewer says that it left out some of the change.
static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"(?i-u)\bI(?: (?:could|did|can|was) ?(?:not|n'?t|'t)(?: able to)?|(?: was| am|'m) unable to) (?:fully )?(?:review|read|access|open|see|finish|complete|analy[sz]e) (?:\w+ ){0,3}?(?:diff|changes?|patch|files?|review|pull request|repository)\b|\bI (?:have )?skipped (?:\w+ ){0,3}?files?\b",
    )
});
/// What a command prints when it fails. Beside findings, it may be quoted as their effect.
static FAILED: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"(?i-u)^(?:\[[!-~]+\] )?(?:(?:API |stream |fatal )?error(?: \w+)?(?::|$)|error (?:when|while|during)\b|fatal:|traceback |review was interrupted|reviewer failed)|: (?:command )?not found$|\b(?:hit|reached|exceeded) (?:\w+ ){0,2}(?:rate|usage) limit|\b(?:rate limit|usage limit|quota) (?:was |has been )?(?:hit|reached|exceeded)",
    )
});
/// The `gemini` command prints this where it stops, even in the middle of a review.
const GEMINI_ERROR: &str = "[API Error";
/// A file and its lines with fewer words than this only say what was read.
const SENTENCE_WORDS: usize = 6;

/// What a line says of a finding. It has at least one of these.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Mention {
    path: Option<String>,
    lines: Option<Lines>,
    level: Option<Level>,
}

/// What the inputs say beside their findings.
pub(crate) struct LeftOver<'a> {
    change: &'a Change<'a>,
    faults: &'a Faults,
    /// Each with the fault that it is if no finding has it.
    mentions: BTreeMap<Mention, Diagnostic>,
    /// A heading such as `## Critical`. It counts unless the next line says that there is nothing.
    heading: Option<(Mention, Diagnostic)>,
    /// The first sign that the present input is no review. It counts only if that has no finding.
    pub(super) trouble: Option<Diagnostic>,
    /// How much text there has been. Past the limit no more is looked at.
    bytes: usize,
}

/// Where a text stands, for a message.
#[derive(Clone, Copy)]
enum Whence<'a> {
    Line(Source<'a>, usize),
    Member(Node<'a>),
}

impl Whence<'_> {
    fn place(self, fault: Diagnostic) -> Diagnostic {
        match self {
            Self::Line(source, line) => source.name(Diagnostic { line: Some(line), ..fault }),
            Self::Member(member) => {
                let message =
                    format!("{}, under the key {}", fault.message, unread::key_of(member));
                member.source().name(Diagnostic { message, ..fault })
            }
        }
    }
}

impl<'a> LeftOver<'a> {
    pub(super) fn new(change: &'a Change<'a>, faults: &'a Faults) -> Self {
        Self { change, faults, mentions: BTreeMap::new(), heading: None, trouble: None, bytes: 0 }
    }

    fn has_room_for(&mut self, text: &str) -> bool {
        self.bytes += text.len() + 1;
        self.bytes <= limits::REPLY_TEXT_BYTES
    }

    /// Refuses the input `source` if its text so far, and `more` bytes, are past the limit.
    pub(super) fn require_room(&self, source: Source<'_>, more: usize) -> Result<()> {
        if self.bytes + more <= limits::REPLY_TEXT_BYTES {
            return Ok(());
        }
        let (what, help) = ("the text that is no data", "leave logs out of the findings");
        Err(source.named(Error::limit(what, limits::REPLY_TEXT_BYTES, "bytes", help)))
    }

    /// Takes in the line with that `number`, which is part of no finding.
    pub(super) fn line(&mut self, source: Source<'_>, number: usize, line: &str) {
        let (whence, line) = (Whence::Line(source, number), line.trim());
        if line.is_empty() || is_log(line) || !self.has_room_for(line) {
            return;
        }
        if self.trouble.is_none() && line.contains(PROMPT_OPENING) {
            let fault = Diagnostic::new(codes::TOOL_FAILED, "the reply is an echo of the prompt");
            self.trouble = Some(whence.place(fault.help("give only what the model answers")));
        } else if self.trouble.is_none() && FAILED.is_match(line) {
            self.trouble = Some(whence.place(failure(Some(line))));
        }
        self.unused(whence, line);
    }

    /// Takes in a text of `member`, which is not read.
    pub(super) fn member(&mut self, member: Node<'_>, text: &str) {
        if self.has_room_for(text) {
            text.lines().for_each(|line| self.unused(Whence::Member(member), line));
        }
    }

    /// Takes in `member`, which is not read, and says that there is a finding of `level` or above.
    pub(super) fn claim(&mut self, member: Node<'_>, said: &str, level: Level) {
        self.note(Whence::Member(member), said, rated(Some(level)));
    }

    /// Takes in a summary. It is posted and may speak of any place, but a blocker in it would not count.
    pub(super) fn summary(&mut self, member: Node<'_>) {
        let Some(text) = member.as_str().filter(|text| self.has_room_for(text)) else { return };
        let whence = Whence::Member(member);
        for line in text.lines() {
            self.require_no_skip(whence, line);
            let level = self.level(whence, line);
            self.note(whence, line, rated(level));
        }
    }

    /// Takes in what a model said before its reply. It may speak of any place, and change its mind on all
    /// but a severity.
    pub(super) fn earlier(&mut self, member: Node<'_>) {
        let Some(text) = member.as_str().filter(|text| self.has_room_for(text)) else { return };
        text.lines().for_each(|line| self.severities(Whence::Member(member), line));
    }

    /// Takes in a line of a finding's body, which may be the start of another that was not recognised.
    pub(super) fn body_line(&mut self, source: Source<'_>, number: usize, line: &str) {
        if line.starts_with(GEMINI_ERROR) {
            self.require_no_skip(Whence::Line(source, number), line);
        }
        self.severities(Whence::Line(source, number), line);
    }

    fn severities(&mut self, whence: Whence<'_>, line: &str) {
        let in_field = self.fields(line).into_iter().filter_map(|it| it.level).max();
        let level = self.level(whence, line).max(in_field);
        self.note(whence, line, rated(level));
    }

    /// The least level that some finding must have, if `line` gives a severity or objects.
    fn level(&mut self, whence: Whence<'_>, line: &str) -> Option<Level> {
        words(line).next()?;
        if let Some((mention, fault)) = self.heading.take().filter(|_| !tag::says_none(line)) {
            self.keep(mention, fault);
        }
        let clauses = tag::clauses(line);
        match tag::marked_among(line, &clauses) {
            Some(mark) if mark.is_heading => {
                self.heading = Some((rated(Some(mark.level)), not_read(whence, line)));
                None
            }
            Some(mark) => Some(mark.level),
            None => objects(&clauses).then_some(Level::Suggestion),
        }
    }

    fn unused(&mut self, whence: Whence<'_>, line: &str) {
        // JSON that is not read may have a whole reply in a string, and another in that.
        static ESCAPE: LazyLock<Regex> = LazyLock::new(|| constant(r#"\\+(?:(")|n)"#));

        if line.contains("\":") && line.contains('\\') {
            let unescaped = |it: &Captures<'_>| it.get(1).map_or("\n", |_| "\"");
            ESCAPE.replace_all(line, unescaped).lines().for_each(|it| self.plain(whence, it));
        } else {
            self.plain(whence, line);
        }
    }

    fn plain(&mut self, whence: Whence<'_>, line: &str) {
        self.require_no_skip(whence, line);
        let diagnostic = compiler::Message::read(line).filter(|it| self.is_file(it.path));
        let level =
            self.level(whence, line).or(diagnostic.as_ref().and_then(compiler::Message::level));
        let mut mentions = self.places(line);
        mentions.extend(diagnostic.map(|it| place(it.path, it.lines)));
        // Of several places, any may be the one that is meant.
        match &mut mentions[..] {
            [only] => only.level = level,
            _ => mentions.push(rated(level)),
        }
        mentions.extend(self.fields(line));
        mentions.into_iter().for_each(|mention| self.note(whence, line, mention));
    }

    fn require_no_skip(&self, whence: Whence<'_>, line: &str) {
        let speaks_of_itself = line.contains("I ") || line.contains("I'");
        if line.starts_with(GEMINI_ERROR) || speaks_of_itself && SKIPPED.is_match(line) {
            self.faults.report(whence.place(failure(Some(line.trim()))));
        }
    }

    fn is_file(&self, path: &str) -> bool {
        has_file_name(path) || self.change.file(path).is_some()
    }

    /// Each `path:line` of `line`, and a file that it names along with `line 20`.
    fn places(&self, line: &str) -> Vec<Mention> {
        let is_apart = |c: char| c.is_whitespace() || "`'\"*,;|<>{}()[]—“”".contains(c);
        let (mut places, mut file, mut number, mut last) = (Vec::new(), None, None, "");
        for word in line.split(is_apart).filter(|word| !word.is_empty()) {
            let word = word.trim_end_matches(['.', ':', '!', '?']);
            match FileLines::in_prose(word).filter(|it| self.is_file(it.path)) {
                Some(found) => {
                    places.extend(found.lines.parse().ok().map(|it| place(found.path, it)))
                }
                None if self.is_file(word) && !word.contains("://") => file = file.or(Some(word)),
                None if is_any(last, &["line", "lines"]) => {
                    number = number.or(word.parse().ok());
                }
                None => {}
            }
            last = word;
            if places.len() > limits::REPLY_MENTIONS {
                break;
            }
        }
        let is_sentence = line.split_whitespace().nth(SENTENCE_WORDS - 1).is_some();
        places.extend(
            file.zip(number).filter(|_| is_sentence).map(|(path, lines)| place(path, lines)),
        );
        places.dedup();
        places
    }

    /// The path, the line or the severity of an object that is written in `line`.
    fn fields(&self, line: &str) -> Vec<Mention> {
        let fields = FIELD.captures_iter(line).filter_map(|field| {
            let (_, [key, value]) = field.extract();
            let nothing = Mention::default();
            Some(match keys::part_named(key)? {
                Part::Path if self.is_file(value) => {
                    Mention { path: Some(value.into()), ..nothing }
                }
                Part::Line | Part::StartLine => {
                    Mention { lines: Some(value.parse().ok()?), ..nothing }
                }
                Part::Severity => Mention {
                    level: Level::from_word(value).filter(|it| *it > Level::Suggestion),
                    ..nothing
                },
                _ => return None,
            })
        });
        fields.take(limits::REPLY_MENTIONS + 1).collect()
    }

    fn note(&mut self, whence: Whence<'_>, line: &str, mention: Mention) {
        if mention != Mention::default() && !self.mentions.contains_key(&mention) {
            self.keep(mention, not_read(whence, line));
        }
    }

    fn keep(&mut self, mention: Mention, fault: Diagnostic) {
        if self.mentions.len() < limits::REPLY_MENTIONS {
            self.mentions.entry(mention).or_insert(fault);
        } else {
            self.faults.report(fault);
        }
    }

    /// Reports each mention that none of `decisions` has, now that they are placed.
    pub(crate) fn settle(mut self, decisions: &[Decision]) {
        self.mentions.extend(self.heading.take());
        if self.mentions.is_empty() {
            return;
        }
        let mut open: HashMap<Option<&str>, Vec<_>> = HashMap::new();
        for entry @ (mention, _) in &self.mentions {
            open.entry(mention.path.as_deref().map(file_name)).or_default().push(entry);
        }
        for decision in decisions {
            for name in [None, Some(file_name(decision.shown_path()))] {
                if let Some(mentions) = open.get_mut(&name) {
                    mentions.retain(|(mention, _)| !mention.is_of(decision));
                }
            }
        }
        let mut faults: Vec<_> = open.into_values().flatten().map(|(_, fault)| fault).collect();
        faults.order_by_key(|it| (&it.file, it.line, &it.message));
        faults.dedup();
        faults.into_iter().for_each(|fault| self.faults.report(fault.clone()));
    }
}

impl Mention {
    fn is_of(&self, decision: &Decision) -> bool {
        let placed = [decision.ties.flagged, decision.anchor.as_ref().map(|it| it.place())];
        let mut lines =
            placed.into_iter().flatten().map(|it| it.lines).chain(decision.finding.lines);
        // Either may be written from another folder.
        let is_same_file = |path: &String| {
            segments(path).zip(segments(decision.shown_path())).all(|(one, other)| one == other)
        };
        self.level <= Some(decision.finding.level)
            && self.lines.is_none_or(|own| lines.any(|it| it.overlaps(own)))
            && self.path.as_ref().is_none_or(is_same_file)
    }
}

fn not_read(whence: Whence<'_>, line: &str) -> Diagnostic {
    let message = format!("this text is not read, and could be a finding: {}", quoted(line.trim()));
    let fault = Diagnostic::new(codes::TEXT_NOT_READ, message);
    whence.place(fault.help("give each finding, with its severity, in the one list of findings"))
}

fn rated(level: Option<Level>) -> Mention {
    Mention { level, ..Mention::default() }
}

fn place(path: &str, lines: Lines) -> Mention {
    Mention { path: Some(path.to_owned()), lines: Some(lines), level: None }
}

/// The names in `path`, from the last.
fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\']).filter(|it| !["", ".", ".."].contains(it))
}

fn file_name(path: &str) -> &str {
    segments(path).next().unwrap_or_default()
}

/// Whether a verdict against the change is one of `clauses`, and the next does not take it back.
fn objects(clauses: &[&str]) -> bool {
    let is_verdict = |index: usize| {
        // One word, such as `rejected`, may be said of anything. `Issues found` opens any list.
        let is_plain = words(clauses[index]).count() > 1
            && !clauses[index].to_lowercase().starts_with("issues");
        let is_labelled =
            index > 0 && keys::section_named(clauses[index - 1]) == Some(Section::Verdict);
        (is_plain || is_labelled)
            && !clauses.get(index + 1).is_some_and(|next| tag::says_none(next))
    };
    (0..clauses.len()).any(|index| status::objects(clauses[index]) && is_verdict(index))
}

/// Whether `line` is of a command's own log: a time, a level and a module.
pub(super) fn is_log(line: &str) -> bool {
    static LOG: LazyLock<Regex> =
        LazyLock::new(|| constant(r"(?-u)^\d{4}-\d\d-\d\dT[\d:.+Z-]+ +[A-Z]+ [\w:]+"));

    line.starts_with(|c: char| c.is_ascii_digit()) && LOG.is_match(line)
}
