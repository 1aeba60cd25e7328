//! Reads all of a reviewer's output, or refuses it.
//!
//! [`reply`](crate::reply) unwraps it, and `formats.rs` finds the reader of what is inside. What that
//! does not use goes to `unread.rs` or `left_over.rs`, which refuse whatever could be a finding.

mod baseline;
mod clean;
mod compiler;
mod envelope;
mod events;
mod finding;
mod formats;
mod formatter;
mod keys;
mod left_over;
mod linters;
mod play_review;
mod prepared;
#[cfg(test)]
mod properties;
mod rdjson;
mod report_text;
pub(crate) mod reported;
mod sarif;
mod status;
pub(super) mod tag;
#[cfg(test)]
mod tests;
mod unread;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::result::{Finding, Level};
use super::{Call, Given, InputFormat};
use crate::change::OmittedFile;
use crate::citation::Lines;
use crate::document::Source;
use crate::findings_format::ResolvedFinding;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::json::{Node, Object, Value};
use crate::pass::ReviewGap;
use crate::text::{is_any, quoted, shortened};
use crate::{Change, Diagnostic, Document, Error, Result, codes, limits, reply};
pub(crate) use baseline::BaseRun;
use left_over::LeftOver;
use reported::{Reported, Version};

/// Git shows no shorter commit id.
const SHORTEST_ID: usize = 7;
/// Each finding has a copy of its tool's name.
const TOOL_CHARS: usize = 200;
/// The limits on all the findings of one check.
const HELD: [(usize, &str); 3] = [
    (limits::FINDINGS, "findings"),
    (limits::FINDING_PATH_BYTES, "bytes of paths"),
    (limits::DOCUMENT_BYTES, "bytes of words"),
];

pub(crate) struct Batch<'a> {
    pub(crate) findings: Vec<Reported>,
    pub(crate) overview: Overview,
    pub(crate) left_over: LeftOver<'a>,
}

/// What the inputs say of all their findings.
#[derive(Default)]
pub(crate) struct Overview {
    pub(crate) head: Option<CommitId>,
    pub(crate) event: Option<ReviewEvent>,
    /// The reviewers' own words on the whole change.
    pub(crate) summaries: Vec<String>,
    /// Why they approve nothing.
    pub(crate) gaps: BTreeSet<ReviewGap>,
    /// The tools that say that they ran.
    pub(crate) tools: BTreeSet<String>,
    /// The earlier blockers that they close.
    pub(crate) resolved: Vec<ResolvedFinding>,
    /// The files that their reviewer was not shown.
    pub(crate) omitted: Vec<OmittedFile>,
    /// The pull request's description, and its template.
    pub(crate) pr_body: Option<String>,
    pub(crate) pr_template: Option<String>,
}

/// What is gathered while the inputs are read.
struct Reader<'a> {
    overview: Overview,
    trial_merge: Option<&'a CommitId>,
    /// The ids of the bases that the inputs name.
    bases: BTreeSet<String>,
    /// What may be a commit's id under a key that is not read, with that key as it is shown.
    unread_ids: BTreeMap<String, String>,
    change: &'a Change<'a>,
    from: Option<InputFormat>,
    left_over: LeftOver<'a>,
    /// How much of each of [`HELD`] there is so far, and the input that took one past its limit.
    held: [usize; 3],
    excess: Option<Error>,
    /// Each warning is given once.
    warned: HashSet<String>,
}

/// Reads the call's findings, which should be about `head`.
pub(crate) fn read_all<'a>(head: Option<&CommitId>, call: Call<'a>) -> Result<Option<Batch<'a>>> {
    let head = match call.change.repository() {
        // A review of work that is not committed can name only the commit below it.
        Some((git, _)) if call.change.is_uncommitted() => git.resolve("HEAD")?,
        _ => head.cloned(),
    };
    let mut overview = Overview { head, ..Overview::default() };
    prepared::read(call, &mut overview)?;
    let mut reader = Reader::new(call, overview);
    let Given { replies, findings, more_findings, .. } = call.given;
    // A model replies as its prompt asks, whatever the format of the other inputs.
    let sources = (replies.iter().map(|it| (it, "model", None)))
        .chain(findings.iter().map(|it| (it, "findings", call.request.from)))
        .chain(more_findings.iter().map(|it| (it, "more_findings", call.request.from)));
    let read = |(document, input, from): (&'a Document, _, _)| {
        reader.from = from;
        let findings = formats::read(&mut reader, document.open(input, call.faults))?;
        reader.excess.take().map_or(Ok(findings), Err)
    };
    let inputs = sources.map(read).collect::<Result<Vec<_>>>()?;
    for base in &reader.bases {
        if !gives_same_change(base, call.change)? {
            let message =
                format!("the findings are against the base `{base}`, which is not this change's");
            let help = "check them against that base, and fetch it if this clone lacks it";
            call.faults
                .report(Diagnostic::new(codes::OTHER_COMMIT, message).input("findings").help(help));
            reader.overview.gaps.insert(ReviewGap::OtherBase);
        }
    }
    for (id, key) in std::mem::take(&mut reader.unread_ids) {
        if is_other_commit(&id, call.change)? {
            let message =
                format!("the key {key} is not read, and names `{id}`, which is not the head");
            let fault = not_read(message, "give the reviewed commit under `head_sha`");
            call.faults.report(fault.input("findings"));
        }
    }
    let inputs: Option<Vec<_>> = inputs.into_iter().collect();
    let Reader { overview, left_over, .. } = reader;
    Ok(inputs.map(|inputs| Batch { findings: with_ids(inputs), overview, left_over }))
}

/// Whether `id` is a commit of this clone, and no base of `change`. Any other may be no commit at all.
fn is_other_commit(id: &str, change: &Change<'_>) -> Result<bool> {
    let Some((git, _)) = change.repository() else { return Ok(false) };
    Ok(git.resolve(id)?.is_some() && !gives_same_change(id, change)?)
}

/// Whether the change from `base` is `change`. With only a diff, the caller's word stands.
fn gives_same_change(base: &str, change: &Change<'_>) -> Result<bool> {
    let Some((git, range)) = change.repository() else { return Ok(true) };
    let Some(base) = git.resolve(base)? else { return Ok(false) };
    Ok(git.merge_bases(&base, &range.head)?.contains(&range.base))
}

/// A judge drops by id. So a finding with no id is named by its position, and never as another is, and
/// two inputs share no id.
fn with_ids(inputs: Vec<Vec<Reported>>) -> Vec<Reported> {
    let mut renamed = HashMap::<String, usize>::new();
    let mut unused = |id: String, taken: &HashSet<String>| {
        let mut given = id.clone();
        while taken.contains(&given) {
            let count = renamed.entry(id.clone()).and_modify(|it| *it += 1).or_insert(1);
            given = if *count == 1 { format!("{id}+") } else { format!("{id}+{count}") };
        }
        given
    };
    let (mut findings, mut taken) = (Vec::<Reported>::new(), HashSet::new());
    for mut input in inputs {
        let mut ids: Vec<_> =
            input.iter_mut().filter_map(|it| it.finding.details.id.as_mut()).collect();
        // Those that share an id in one input go on sharing it.
        let mut own = HashMap::new();
        for id in &mut ids {
            let given = own.entry(std::mem::take(*id));
            id.clone_from(given.or_insert_with_key(|it| unused(it.clone(), &taken)));
        }
        taken.extend(ids.into_iter().map(|id| id.clone()));
        findings.append(&mut input);
    }
    for (number, reported) in (1_u64..).zip(&mut findings) {
        reported.finding.details.id.get_or_insert_with(|| unused(format!("F{number}"), &taken));
    }
    findings
}

impl<'a> Reader<'a> {
    fn new(call: Call<'a>, overview: Overview) -> Self {
        Self {
            overview,
            trial_merge: call.change.trial_merge(),
            bases: BTreeSet::new(),
            unread_ids: BTreeMap::new(),
            change: call.change,
            from: call.request.from,
            left_over: LeftOver::new(call.change, call.faults),
            held: [0; 3],
            excess: None,
            warned: HashSet::new(),
        }
    }

    /// The version that `commit`, a text with a commit's id, says the lines count in.
    fn version(&mut self, commit: Node<'_>) -> Version {
        let Some(id) = commit_id(commit) else { return Version::CheckedOut };
        self.overview.head = self.overview.head.take().or_else(|| id.parse().ok());
        let is_named = |commit: &CommitId| commit.as_str().starts_with(&id);
        match self.overview.head.clone() {
            _ if self.trial_merge.is_some_and(is_named) => Version::CheckedOut,
            Some(head) if !is_named(&head) => {
                self.overview.gaps.insert(ReviewGap::OtherCommit);
                let fault = Diagnostic::new(
                    codes::OTHER_COMMIT,
                    "the findings are about another commit than the head",
                );
                let fault = fault
                    .expected(head)
                    .actual(&id)
                    .help("check them against the commit that was reviewed");
                self.once(fault).into_iter().for_each(|fault| commit.report(fault));
                Version::Other
            }
            _ => Version::Head,
        }
    }

    /// Gives `finding` its severity, and the warning if that is not known.
    fn rate(&mut self, finding: &mut Finding, severity: Option<&str>) -> Option<Diagnostic> {
        let word = severity?.trim();
        let level = Level::from_word(word);
        // One that is not known counts as the highest, so that it cannot slip under a threshold.
        (finding.severity, finding.level) =
            (Some(word.to_owned()), level.unwrap_or(Level::Critical));
        level.is_none().then(|| {
            let message =
                format!("the severity {} is not known, so it counts as `critical`", quoted(word));
            self.once(
                Diagnostic::new(codes::UNKNOWN_SEVERITY, message)
                    .help("use `critical`, `warning` or `suggestion`"),
            )
        })?
    }

    /// Gives `found` back, unless it is past a limit. Findings can each copy one long path or text.
    fn admit(&mut self, source: Source<'_>, found: Reported) -> Option<Reported> {
        let Reported { finding, location, elsewhere } = &found;
        let paths = [location].into_iter().chain(elsewhere).map(|it| it.path.path.len()).sum();
        let words = finding.text.len() + finding.rule.as_ref().map_or(0, String::len);
        for ((held, more), (limit, unit)) in self.held.iter_mut().zip([1, paths, words]).zip(HELD) {
            *held += more;
            if *held > limit {
                let help = "have the tool read only the changed files";
                let excess = || source.named(Error::limit("the review", limit, unit, help));
                self.excess.get_or_insert_with(excess);
            }
        }
        if self.excess.is_none() { Some(found) } else { None }
    }

    /// Notes that the tool `name` ran, and gives that name as findings carry it.
    fn ran(&mut self, name: &str) -> String {
        let name = shortened(name.trim(), TOOL_CHARS).into_owned();
        self.overview.tools.insert(name.clone());
        name
    }

    fn once(&mut self, fault: Diagnostic) -> Option<Diagnostic> {
        self.warned.insert(fault.message.clone()).then_some(fault)
    }
}

/// The commit id here, whole or shortened.
fn commit_id(node: Node<'_>) -> Option<String> {
    let id = node.as_str()?.trim().to_ascii_lowercase();
    (id.len() >= SHORTEST_ID && id.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(id)
}

/// Reports that the reviewer failed, in its own words if it has any.
fn failed<T>(at: Node<'_>, said: Option<&str>) -> Option<T> {
    at.report(reply::failure(said));
    None
}

/// The fault of a part of the input that could change the result, and is not read.
fn not_read(message: String, help: &str) -> Diagnostic {
    Diagnostic::new(codes::KEY_NOT_READ, message).help(help)
}

fn is_among(member: Node<'_>, keys: &[&str]) -> bool {
    member.key().is_some_and(|own| is_any(own, keys))
}

/// Whether `object` has any of `keys`.
fn has(object: Node<'_>, keys: &[&str]) -> bool {
    object.children().any(|member| is_among(member, keys))
}

fn has_only(object: Node<'_>, keys: &[&str]) -> bool {
    object.children().all(|member| is_among(member, keys))
}

/// Whether no member but those of `keys` has members of its own.
fn nests_only(object: Node<'_>, keys: &[&str]) -> bool {
    object.children().all(|member| member.children().next().is_none() || is_among(member, keys))
}

/// A number that may be wrong. One that is no number at all is taken as absent.
fn loose_number(node: Node<'_>) -> Option<u64> {
    let number = match node.value() {
        Value::Number(number) => *number,
        Value::String(text) => text.trim().parse().ok()?,
        _ => return None,
    };
    (number >= 0.0).then_some(number as u64)
}

/// The lines between two numbers, either of which may be absent, 0 or the wrong way round.
fn between(one: Option<u64>, other: Option<u64>) -> Option<Lines> {
    let numbers = || [one, other].into_iter().flatten().filter(|number| *number > 0);
    Lines::new(numbers().min()?, numbers().max()?)
}

/// The text here, unless it is something else or blank.
fn filled(node: Node<'_>) -> Option<&str> {
    node.as_str().filter(|text| !text.trim().is_empty())
}

/// The text under `key`, unless it is absent or blank.
fn text(object: &mut Object<'_>, key: &'static str) -> Option<String> {
    object.optional_value::<&str>(key).filter(|text| !text.trim().is_empty()).map(str::to_owned)
}
