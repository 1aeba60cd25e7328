//! One finding, under whichever names its reviewer uses. Each key is used, is known to say nothing, or
//! is named to the caller.

use std::borrow::Cow;

use super::keys::{self, Part, Section};
use super::reported::{Details, Location, Reported, Version};
use super::{Reader, between, filled, has, loose_number, not_read, tag, unread};
use crate::citation::paths::WrittenPath;
use crate::citation::{Citation, Lines};
use crate::findings::decide::fix::Fix;
use crate::findings::locate::offset::Offset;
use crate::findings::result::{Finding, Level};
use crate::findings_format::Critic;
use crate::git::Side;
use crate::json::{Node, NonBlank, Value};
use crate::markdown::{fenced, fences};
use crate::order::Order;
use crate::text::{quoted, shortened};
use crate::{Diagnostic, codes};

/// Only a finding has one of these.
pub(super) const TELLING_KEYS: &[&str] = &["evidence", "line", "quote", "rule", "body"];
/// A finding has no more texts, and names no more keys as unread, than this.
const MOST_PARTS: usize = 32;
const KEY_CHARS: usize = 100;

/// Whether `node` names a file, and is not just the heading of a list of findings in it.
pub(super) fn has_place(node: Node<'_>) -> bool {
    let is_list_of_findings = |it: Node<'_>| {
        keys::section(it) == Some(Section::Findings)
            && it.is_list()
            && it.children().all(Node::is_object)
            && (it.children().next().is_some() || it.key() == Some("findings"))
    };
    let names_a_file = |member: Node<'_>| match keys::part(member) {
        Some(Part::Path) => true,
        Some(Part::Place) => {
            member.key() == Some("location")
                || member.children().any(|it| keys::part(it) == Some(Part::Path))
        }
        _ => false,
    };
    node.children().any(names_a_file)
        && (has(node, TELLING_KEYS) || !node.children().any(is_list_of_findings))
}

pub(super) fn single(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    Some(vec![read(reader, node, Version::CheckedOut)?])
}

/// The members of a finding, by what they hold.
#[derive(Default)]
struct Parts<'a> {
    known: Vec<(Part, Node<'a>)>,
    unread: Vec<Node<'a>>,
}

impl<'a> Parts<'a> {
    fn gather(&mut self, object: Node<'a>) {
        let mut merged = Vec::new();
        for member in object.children() {
            match keys::part(member) {
                Some(Part::Place) if member.is_object() => self.gather(member),
                Some(Part::Merged) => merged.extend(member.items().take(MOST_PARTS)),
                Some(Part::Assessment) if member.is_object() => {}
                Some(Part::Assessment) if !member.is_null() => self.unread.push(member),
                Some(Part::Aside | Part::Assessment) => {}
                Some(part) if self.known.len() < MOST_PARTS => self.known.push((part, member)),
                _ if member.is_null() => {}
                _ => self.unread.push(member),
            }
        }
        for defaults in merged {
            let mut parts = Self::default();
            parts.gather(defaults);
            parts.known.retain(|(part, _)| !self.has(*part));
            self.known.append(&mut parts.known);
            self.unread.append(&mut parts.unread);
        }
    }

    /// What `read` makes of the first `part` that it can read. Other values of it are left unread.
    fn take<T>(&mut self, part: Part, read: impl Fn(Node<'a>) -> Option<T>) -> Option<T> {
        let mut members = self
            .known
            .iter()
            .enumerate()
            .filter(|(_, (it, member))| *it == part && !member.is_null());
        let (index, value) =
            members.find_map(|(index, (_, member))| Some((index, read(*member)?)))?;
        self.known.remove(index);
        Some(value)
    }

    /// Every text that is a `wanted` part, in the order of the parts' numbers.
    fn take_texts(&mut self, wanted: impl Fn(Part) -> bool) -> Vec<Cow<'a, str>> {
        let rank = |part| if let Part::Text(rank) = part { rank } else { 0 };
        let mut texts = Vec::new();
        self.known.retain(|(part, member)| {
            let text = wanted(*part).then(|| prose(*member)).flatten();
            text.map(|text| texts.push((rank(*part), text))).is_none()
        });
        texts.order_by_key(|(rank, _)| *rank);
        texts.into_iter().map(|(_, text)| text).collect()
    }

    fn has(&self, part: Part) -> bool {
        self.known.iter().any(|(it, _)| *it == part)
    }
}

/// A text, or a list of texts. CodeRabbit's list of `suggestions` is code.
fn prose(node: Node<'_>) -> Option<Cow<'_, str>> {
    let is_code = |text: &str| {
        node.key() == Some("suggestions") && text.contains('\n') && fences(text).next().is_none()
    };
    let item =
        |it| filled(it).map(|text| if is_code(text) { fenced("", text) } else { text.to_owned() });
    let list = || {
        node.children()
            .map(item)
            .collect::<Option<Vec<_>>>()
            .filter(|it| node.is_list() && !it.is_empty())
    };
    filled(node).map(Cow::from).or_else(|| Some(list()?.join("\n").into()))
}

/// A number, `12-14`, `[12, 14]`, or an object with a `line`.
fn lines(node: Node<'_>) -> Option<Lines> {
    let numbers = || {
        node.children()
            .filter(|it| node.is_list() || it.key() == Some("line"))
            .filter_map(loose_number)
    };
    between(loose_number(node), None)
        .or_else(|| node.as_str()?.parse().ok())
        .or_else(|| between(numbers().min(), numbers().max()))
}

/// `version` is what the finding's review says, which the finding may override.
pub(super) fn read(reader: &mut Reader<'_>, node: Node<'_>, version: Version) -> Option<Reported> {
    if !node.is_object() {
        return node.wrong_type("an object");
    }
    let mut parts = Parts::default();
    parts.gather(node);
    // A text or a rule that is only a severity's word is used, but not as that.
    let worded = Vec::from_iter(parts.known.iter().filter_map(|(part, member)| {
        matches!(part, Part::Text(_) | Part::Rule(_)).then_some(*member)
    }));
    let mut location = location(node, &mut parts)?;
    let mut finding = words(&mut parts);

    let id = |id: Node<'_>| match id.value() {
        Value::Number(number) => Some(number.to_string()),
        _ => filled(id).map(str::to_owned),
    };
    finding.details.id = parts.take(Part::Id, id);
    finding.origin_head_sha = parts.take(Part::Origin, |it| it.as_str()?.parse().ok());
    finding.details.is_code_block_rule =
        parts.take(Part::CodeBlockRule, Node::read).unwrap_or(false);
    finding.details.version =
        parts.take(Part::Commit, Some).map_or(version, |it| reader.version(it));
    // GitHub gives an outdated comment no line, and a position that means nothing.
    if let Some(once) = parts.take(Part::OriginalLine, lines)
        && location.lines.is_none()
    {
        (location.lines, location.offset, finding.details.version) =
            (Some(once), None, Version::Other);
    }

    let critic = parts.take(Part::Critic, |critic| critic.as_str()?.parse().ok());
    let priority = parts.take(Part::Priority, |it| {
        loose_number(it).map(|it| format!("P{it}")).or(filled(it).map(str::to_owned))
    });
    let stated = parts.take(Part::Severity, filled).map(str::to_owned).or(priority);
    let severity = stated.or_else(|| tag::of_finding(&finding.text).map(str::to_owned));
    reader.rate(&mut finding, severity.as_deref()).into_iter().for_each(|fault| node.report(fault));
    if severity.is_none() {
        let is_severe =
            |it: &Node<'_>| it.as_str().and_then(Level::from_word) > Some(finding.level);
        parts.unread.extend(worded.into_iter().filter(is_severe));
    }
    account_for_rest(reader, &parts, &mut finding, &location);
    match critic {
        Some(Critic::Invalid) => finding.level = Level::None,
        Some(Critic::Downgrade) => finding.level = Level::Suggestion,
        Some(Critic::Valid) | None => {}
    }
    reader.admit(node.source(), Reported { finding, location, elsewhere: Vec::new() })
}

fn location(node: Node<'_>, parts: &mut Parts<'_>) -> Option<Location> {
    let is_about_whole_change = parts.has(Part::Path);
    let in_place = |it| if lines(it).is_none() { filled(it) } else { None };
    let path = match parts.take(Part::Path, Some) {
        // A block of YAML ends with a line feed.
        Some(path) => path.read::<NonBlank<'_>>()?.0.trim_end_matches('\n'),
        None if is_about_whole_change => "",
        None => {
            parts.take(Part::Place, in_place).or_else(|| node.open(|it| it.value("path"))?)?
        }
    };
    let (side, start_side) =
        (parts.take(Part::Side, Node::read), parts.take(Part::StartSide, Node::read::<Side>));
    let [start, line, end, range] =
        [Part::StartLine, Part::Line, Part::EndLine, Part::Place].map(|it| parts.take(it, lines));
    // A range from one side to the other is kept by its last line.
    let start =
        if start_side.is_some_and(|it| it != side.unwrap_or(Side::Right)) { None } else { start };
    let ends = if start.and(end).is_some() { [start, end, None] } else { [start, line, end] };
    let cited = ends
        .into_iter()
        .flatten()
        .reduce(Lines::joined)
        .or(range)
        .or_else(|| Citation::from_text(path).lines);
    Some(Location {
        path: WrittenPath::new(if is_placeholder(path) { "" } else { path }),
        lines: cited,
        offset: match (parts.take(Part::Position, loose_number), cited) {
            (Some(position), None) => Some(Offset::Patch(position)),
            _ => None,
        },
        quote: parts.take(Part::Quote, prose).filter(|it| !is_placeholder(it)).map(Cow::into_owned),
        fix: parts
            .take(
                Part::Replacement,
                |it| if keys::may_delete(it) { it.as_str() } else { filled(it) },
            )
            .filter(|code| !is_placeholder(code))
            .map(|code| Fix::Replacement(unfenced(code).to_owned())),
        is_left: side == Some(Side::Left),
        ..Location::default()
    })
}

/// What models write in a field that they have nothing for.
fn is_placeholder(text: &str) -> bool {
    ["n/a", "(none)", "<none>", "not applicable"]
        .iter()
        .any(|it| text.trim().eq_ignore_ascii_case(it))
}

fn unfenced(code: &str) -> &str {
    let only = fences(code).next().filter(|fence| code[fence.span.clone()].trim() == code.trim());
    only.map_or(code, |fence| &code[fence.content])
}

/// Every text of the finding, but none that another already holds.
fn words(parts: &mut Parts<'_>) -> Finding {
    let [titles, bodies, advice] =
        [Part::Title, Part::Body, Part::Advice].map(|part| parts.take_texts(|it| it == part));
    let texts = parts.take_texts(|it| matches!(it, Part::Text(_)));
    let rule = (0..=2).find_map(|rank| parts.take(Part::Rule(rank), filled));

    let lead = match (bodies.first(), titles.first(), texts.first()) {
        (None, Some(title), Some(text)) => format!("{title}\n\n{text}").into(),
        (body, title, text) => body.or(title).or(text).cloned().unwrap_or_default(),
    };
    let main = bodies.first().or(texts.first()).map_or("", |it| it);
    let add = |mut all: String, text: &Cow<'_, str>| {
        if !all.contains(text.trim()) {
            all.extend([if all.is_empty() { "" } else { "\n\n" }, text.trim_end()]);
        }
        all
    };
    let titles = titles.iter().filter(|title| !main.contains(title.trim()));
    let text = titles.chain(&bodies).chain(&texts).fold(String::new(), add);
    let advice = advice.iter().filter(|it| !text.contains(it.trim())).fold(String::new(), add);
    Finding {
        rule: rule.map(|rule| rule.trim_end_matches('\n').to_owned()),
        suggestion: Some(advice).filter(|advice| !advice.is_empty()),
        details: Details {
            lead: (lead != text).then(|| lead.into()),
            is_comment: !bodies.is_empty(),
            ..Details::default()
        },
        text,
        ..Finding::default()
    }
}

/// Refuses a member that may hold the text, the line or the severity which `finding` lacks, or more
/// findings. Any other is named in the result.
fn account_for_rest(
    reader: &mut Reader<'_>,
    parts: &Parts<'_>,
    finding: &mut Finding,
    location: &Location,
) {
    let says_something = |it: &Node<'_>| match it.value() {
        Value::Bool(is_set) => *is_set,
        _ => filled(*it).is_some() || it.children().next().is_some() || loose_number(*it) > Some(0),
    };
    let is_placed =
        location.lines.is_some() || location.offset.is_some() || location.quote.is_some();
    let unusable = parts.known.iter().map(|(part, member)| (*member, Some(*part)));
    let rest = unusable.chain(parts.unread.iter().map(|member| (*member, None)));
    for (member, part) in rest.filter(|(it, _)| says_something(it)) {
        let key = shortened(member.key().unwrap_or_default(), KEY_CHARS);
        let has_number = |it: Node<'_>| {
            loose_number(it).is_some()
                || it.as_str().is_some_and(|it| it.contains(|c: char| c.is_ascii_digit()))
        };
        let holds_text =
            matches!(part, Some(Part::Body | Part::Text(_))) && member.children().next().is_some();
        let is_text = finding.text.is_empty() && (prose(member).is_some() || holds_text);
        let is_line = !is_placed
            && (part == Some(Part::Place) || key.to_lowercase().contains("line"))
            && member.with_descendants().any(has_number);
        let is_severity = match part {
            Some(Part::Severity | Part::Priority) => {
                filled(member).and_then(Level::from_word).is_none_or(|it| it > finding.level)
            }
            _ => unread::may_raise(member, finding.level, finding.severity.is_some()),
        };
        let is_list = keys::section(member) == Some(Section::Findings)
            && part.is_none()
            && unread::holds_findings(member);

        let message = || format!("the key {} is not read", quoted(&key));
        let help = "give a finding's text as `evidence`, its lines as the numbers `line` and `end_line`, and its severity as `severity`";
        let fault = match part {
            _ if is_text || is_line || is_severity || is_list => Some(not_read(message(), help)),
            // A second name for the rule is no loss, but a known key with a value of another kind may be.
            None | Some(Part::Rule(_) | Part::Severity | Part::Priority) => None,
            Some(_) => Some(Diagnostic::new(codes::KEY_LEFT_OUT, message()).help(help)),
        };
        fault.and_then(|it| reader.once(it)).into_iter().for_each(|fault| member.report_key(fault));
        if finding.unread.len() < MOST_PARTS {
            finding.unread.push(key.into());
        }
    }
}
