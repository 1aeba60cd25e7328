//! SARIF 2.1.0.

mod location;
mod message;

use std::collections::HashMap;

use super::reported::{Details, Novelty, Reported, Retraction, Version};
use super::{Reader, failed, loose_number};
use crate::findings::locate::offset::Unit;
use crate::findings::result::Finding;
use crate::json::{Node, Value};
use crate::text::shortened;

/// A text that results share by reference is cut to this, since each of them gets a copy.
const SHARED_CHARS: usize = 4096;
/// These kinds of result report that nothing is wrong.
const PASSED: [&str; 2] = ["pass", "notApplicable"];

pub(super) fn log(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    let runs = node.open(|log| log.member("runs"))??;
    if runs.is_null() || (runs.is_list() && runs.children().next().is_none()) {
        return failed(runs, None);
    }
    let runs = runs.list(|node| {
        let results = node.open(|run| run.optional_member("results"))?;
        require_success(node, results.is_some())?;
        // With several repositories, nothing says which commit is ours.
        let sources = node.get("versionControlProvenance").filter(|it| it.children().count() == 1);
        let commit = sources.and_then(|it| it.children().next()?.get("revisionId"));
        let (run, version) =
            (Run::new(node), commit.map_or(Version::CheckedOut, |it| reader.version(it)));
        let tool = tool_name(node).map(|name| reader.ran(&name));
        let Some(results) = results else { return Some(Vec::new()) };
        let is_finding =
            |result: Node<'_>| result.text_at(&["kind"]).is_none_or(|kind| !PASSED.contains(&kind));
        let mut finding = |result| {
            let mut reported = run.finding(reader, result, version);
            reported.finding.tool.clone_from(&tool);
            reader.admit(node.source(), reported)
        };
        results
            .list(|it| {
                it.open(|_| if is_finding(it) { finding(it).map(Some) } else { Some(None) })?
            })?
            .into_whole()
    })?;
    Some(runs.into_whole()?.into_iter().flatten().flatten().collect())
}

/// One tool can run once for each language or folder, and then each run has a category.
fn tool_name(run: Node<'_>) -> Option<String> {
    let name = run.text_at(&["tool", "driver", "name"])?;
    let category = run.text_at(&["automationDetails", "id"]).and_then(|id| id.rsplit_once('/'));
    Some(category.map_or(name.to_owned(), |(category, _)| format!("{name} {category}")))
}

/// A tool that looked and found nothing writes an empty list. One that could not read a file may say
/// so only in a notification.
fn require_success(run: Node<'_>, has_results: bool) -> Option<()> {
    let outcomes = || items(run, "invocations").filter_map(|it| it.get("executionSuccessful"));
    let says = |success| outcomes().find(|outcome| *outcome.value() == Value::Bool(success));
    let lists = ["toolExecutionNotifications", "toolConfigurationNotifications"];
    // Qodana tells of its sanity checks so, in a run that has succeeded.
    let driver = run.text_at(&["tool", "driver", "name"]).unwrap_or_default();
    let is_sanity = |note: Node<'_>| {
        is_qodana(driver)
            && note.text_at(&["properties", "qodanaKind"]).is_none_or(|it| it.starts_with("sanity"))
    };
    let is_failure =
        |note: &Node<'_>| note.text_at(&["level"]) == Some("error") && !is_sanity(*note);
    let mut notes = items(run, "invocations")
        .flat_map(|it| lists.into_iter().flat_map(move |key| items(it, key)));
    match (notes.find(is_failure), says(false)) {
        (Some(note), _) => failed(note, note.text_at(&["message", "text"])),
        (None, Some(outcome)) => failed(outcome, None),
        (None, None) if !has_results && says(true).is_none() => failed(run, None),
        (None, None) => Some(()),
    }
}

/// Its drivers are named for their editions, such as `QDJVM` and `QDPY`.
fn is_qodana(driver: &str) -> bool {
    let is_edition =
        |rest: &str| !rest.is_empty() && rest.bytes().all(|it| it.is_ascii_uppercase());
    driver.strip_prefix("QD").is_some_and(is_edition)
        || driver.to_ascii_lowercase().starts_with("qodana")
}

fn number_at(node: Node<'_>, keys: &[&str]) -> Option<u64> {
    loose_number(node.below(keys)?)
}

fn index_at(node: Node<'_>, keys: &[&str]) -> Option<usize> {
    number_at(node, keys)?.try_into().ok()
}

fn items<'a>(node: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    node.get(key).into_iter().flat_map(Node::children)
}

/// What the results of one run refer to, indexed.
struct Run<'a> {
    /// The rules of the driver, then those of each extension.
    rules: Vec<Vec<Node<'a>>>,
    rules_by_id: HashMap<&'a str, Node<'a>>,
    /// The level that an invocation, by index, gives a rule.
    overrides: HashMap<(usize, &'a str), &'a str>,
    messages: HashMap<&'a str, Node<'a>>,
    artifacts: Vec<Node<'a>>,
    bases: HashMap<&'a str, Node<'a>>,
    /// The folder that the tool ran in.
    working_directory: Option<Node<'a>>,
    unit: Unit,
}

impl<'a> Run<'a> {
    fn new(run: Node<'a>) -> Self {
        let by_key = |keys| {
            run.below(keys)
                .into_iter()
                .flat_map(Node::children)
                .filter_map(|member| Some((member.key()?, member)))
                .collect()
        };
        let extensions = run.get("tool").into_iter().flat_map(|tool| items(tool, "extensions"));
        let components = [run.below(&["tool", "driver"])].into_iter().chain(extensions.map(Some));
        let rules: Vec<Vec<_>> = components
            .map(|part| part.into_iter().flat_map(|part| items(part, "rules")).collect())
            .collect();
        let mut indexed = Self {
            rules_by_id: rules
                .iter()
                .flatten()
                .filter_map(|rule| Some((rule.text_at(&["id"])?, *rule)))
                .collect(),
            rules,
            overrides: HashMap::new(),
            messages: by_key(&["tool", "driver", "globalMessageStrings"]),
            artifacts: items(run, "artifacts").collect(),
            bases: by_key(&["originalUriBaseIds"]),
            working_directory: items(run, "invocations").find_map(|it| it.get("workingDirectory")),
            unit: if run.text_at(&["columnKind"]) == Some("unicodeCodePoints") {
                Unit::CodePoint
            } else {
                Unit::Utf16
            },
        };
        let settings = items(run, "invocations").enumerate().flat_map(|(index, call)| {
            items(call, "ruleConfigurationOverrides").map(move |setting| (index, setting))
        });
        let overrides = settings.filter_map(|(index, setting)| {
            let id = indexed.rule(setting.get("descriptor"), None, None).0?;
            Some(((index, id), setting.text_at(&["configuration", "level"])?))
        });
        indexed.overrides = overrides.collect();
        indexed
    }

    /// The id and the descriptor of the rule that a `reference`, an `id` or an `index` names.
    fn rule(
        &self,
        reference: Option<Node<'a>>,
        id: Option<&'a str>,
        index: Option<usize>,
    ) -> (Option<&'a str>, Option<Node<'a>>) {
        let id = id.or_else(|| reference?.text_at(&["id"]));
        let index = index.or_else(|| index_at(reference?, &["index"]));
        let component = reference
            .and_then(|reference| index_at(reference, &["toolComponent", "index"]))
            .map_or(0, |index| index.saturating_add(1));
        let by_index = index.and_then(|index| self.rules.get(component)?.get(index));
        let descriptor = by_index.or_else(|| self.rules_by_id.get(id?)).copied();
        (id.or_else(|| descriptor?.text_at(&["id"])), descriptor)
    }

    fn finding(&self, reader: &mut Reader<'_>, result: Node<'a>, version: Version) -> Reported {
        let (id, index) = (result.text_at(&["ruleId"]), index_at(result, &["ruleIndex"]));
        let (rule, descriptor) = self.rule(result.get("rule"), id, index);
        let is_accepted = |suppression: Node<'_>| {
            suppression
                .text_at(&["status"])
                .is_none_or(|status| status.eq_ignore_ascii_case("accepted"))
        };
        let (text, lead) = self.message(result, descriptor).unwrap_or_default();
        let state = result.text_at(&["baselineState"]);
        let mut suppressions =
            items(result, "suppressions").filter(|it| is_accepted(*it)).peekable();
        let in_source = suppressions.peek().map(|_| Retraction::InSource);
        let is_external = suppressions.any(|it| it.text_at(&["kind"]) == Some("external"));
        let details = Details {
            id: result.text_at(&["guid"]).map(str::to_owned),
            version,
            lead: Some(lead).filter(|lead| *lead != text),
            is_from_tool: true,
            retraction: if is_external || state == Some("absent") {
                Some(Retraction::ByTool)
            } else {
                in_source
            },
            novelty: if state == Some("new") { Novelty::New } else { Novelty::Unknown },
            ..Details::default()
        };
        let mut finding = Finding {
            rule: rule.map(|rule| shortened(rule, SHARED_CHARS).into_owned()),
            text,
            details,
            ..Finding::default()
        };
        let level = self.level(result, rule, descriptor);
        reader.rate(&mut finding, Some(level)).into_iter().for_each(|fault| result.report(fault));
        let mut locations = self.locations(result).into_iter().peekable();
        let location = locations.next_if(|it| !it.is_related).unwrap_or_default();
        Reported { finding, location, elsewhere: locations.collect() }
    }

    fn level(
        &self,
        result: Node<'a>,
        rule: Option<&'a str>,
        descriptor: Option<Node<'a>>,
    ) -> &'a str {
        if result.text_at(&["kind"]).is_some_and(|kind| !kind.eq_ignore_ascii_case("fail")) {
            return "none";
        }
        let invocation = index_at(result, &["provenance", "invocationIndex"]).unwrap_or(0);
        result
            .text_at(&["level"])
            .or_else(|| self.overrides.get(&(invocation, rule?)).copied())
            .or_else(|| descriptor?.text_at(&["defaultConfiguration", "level"]))
            .unwrap_or("warning")
    }
}
