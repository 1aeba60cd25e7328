//! SARIF 2.1.0.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::{About, between, each, loose_number};
use crate::findings::model::{Finding, Traits};
use crate::findings::offset::{Offset, Unit};
use crate::json::{Node, Value};
use crate::text::shortened;
use crate::{Diagnostic, codes};

/// Base ids can refer to one another, in a circle too.
const MOST_BASES: usize = 16;
/// A message has no more placeholders filled than this.
const MOST_PLACEHOLDERS: usize = 64;
/// A text that results share by reference is cut to this, since each of them gets a copy.
const SHARED_CHARS: usize = 4096;

pub(super) fn log(node: Node<'_>, _: &mut About) -> Option<Vec<Finding>> {
    let runs = node.open(|log| log.member("runs"))??.list(|run| {
        let results = run.open(|run| run.optional_member("results"))?;
        let says = |success| {
            let mut outcomes =
                items(run, "invocations").filter_map(|it| it.get("executionSuccessful"));
            outcomes.find(|outcome| *outcome.value() == Value::Bool(success))
        };
        // A tool that looked and found nothing writes an empty list.
        let failure = match results {
            Some(results) => says(false).filter(|_| results.children().next().is_none()),
            None => says(false).or_else(|| says(true).is_none().then_some(run)),
        };
        if let Some(failure) = failure {
            failure.report(
                Diagnostic::new(
                    codes::TOOL_FAILED,
                    "the tool did not finish, and reported nothing",
                )
                .help("mend the cause, and run it again"),
            );
            return None;
        }
        let run = Run::new(run);
        results.map_or(Some(Vec::new()), |results| {
            each(results, |result| result.open(|_| run.finding(result)))
        })
    })?;
    Some(runs.into_whole()?.into_iter().flatten().collect())
}

fn at<'a>(node: Node<'a>, keys: &[&str]) -> Option<Node<'a>> {
    keys.iter().try_fold(node, |node, key| node.get(key))
}

fn text_at<'a>(node: Node<'a>, keys: &[&str]) -> Option<&'a str> {
    at(node, keys)?.as_str()
}

fn number_at(node: Node<'_>, keys: &[&str]) -> Option<u64> {
    loose_number(at(node, keys)?)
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
    unit: Unit,
}

impl<'a> Run<'a> {
    fn new(run: Node<'a>) -> Self {
        let by_key = |keys| {
            at(run, keys)
                .into_iter()
                .flat_map(Node::children)
                .filter_map(|member| Some((member.key()?, member)))
                .collect()
        };
        let extensions = run.get("tool").into_iter().flat_map(|tool| items(tool, "extensions"));
        let components = [at(run, &["tool", "driver"])].into_iter().chain(extensions.map(Some));
        let rules: Vec<Vec<_>> = components
            .map(|part| part.into_iter().flat_map(|part| items(part, "rules")).collect())
            .collect();
        let mut indexed = Self {
            rules_by_id: rules
                .iter()
                .flatten()
                .filter_map(|rule| Some((text_at(*rule, &["id"])?, *rule)))
                .collect(),
            rules,
            overrides: HashMap::new(),
            messages: by_key(&["tool", "driver", "globalMessageStrings"]),
            artifacts: items(run, "artifacts").collect(),
            bases: by_key(&["originalUriBaseIds"]),
            unit: if text_at(run, &["columnKind"]) == Some("unicodeCodePoints") {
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
            Some(((index, id), text_at(setting, &["configuration", "level"])?))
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
        let id = id.or_else(|| text_at(reference?, &["id"]));
        let index = index.or_else(|| index_at(reference?, &["index"]));
        let component = reference
            .and_then(|reference| index_at(reference, &["toolComponent", "index"]))
            .map_or(0, |index| index.saturating_add(1));
        let by_index = index.and_then(|index| self.rules.get(component)?.get(index));
        let descriptor = by_index.or_else(|| self.rules_by_id.get(id?)).copied();
        (id.or_else(|| text_at(descriptor?, &["id"])), descriptor)
    }

    fn finding(&self, result: Node<'a>) -> Finding {
        let (rule, descriptor) = self.rule(
            result.get("rule"),
            text_at(result, &["ruleId"]),
            index_at(result, &["ruleIndex"]),
        );
        let place =
            items(result, "locations").find_map(|location| location.get("physicalLocation"));
        let region = place.and_then(|place| place.get("region"));
        let number = |key| number_at(region?, &[key]);
        let first = number("startLine");
        // `endColumn` is exclusive, so an end at column 1 covers nothing of its line.
        let last = number("endLine").map(|last| {
            last - u64::from(number("endColumn") == Some(1) && Some(last) > first.or(Some(0)))
        });
        let offset = |start, length, unit| {
            Some(Offset::Text { start: number(start)?, length: number(length).unwrap_or(0), unit })
        };
        let is_accepted = |suppression| {
            text_at(suppression, &["status"])
                .is_none_or(|status| status.eq_ignore_ascii_case("accepted"))
        };
        let traits = Traits {
            id: text_at(result, &["guid"]).map(str::to_owned),
            is_from_tool: true,
            is_suppressed: items(result, "suppressions").any(is_accepted)
                || text_at(result, &["baselineState"]) == Some("absent"),
            offset: offset("charOffset", "charLength", self.unit)
                .or(offset("byteOffset", "byteLength", Unit::Byte))
                .filter(|_| first.is_none()),
            ..Traits::default()
        };
        let finding = Finding {
            path: place
                .and_then(|place| self.path(place.get("artifactLocation")?))
                .unwrap_or_default(),
            lines: between(first, last),
            rule: rule.map(|rule| shortened(rule, SHARED_CHARS).into_owned()),
            text: self.message(result, descriptor).unwrap_or_default(),
            quote: region
                .and_then(|region| text_at(region, &["snippet", "text"]))
                .filter(|text| !text.trim().is_empty())
                .map(str::to_owned),
            traits,
            ..Finding::default()
        };
        finding.with_severity(Some(self.level(result, rule, descriptor).to_owned()))
    }

    fn level(
        &self,
        result: Node<'a>,
        rule: Option<&'a str>,
        descriptor: Option<Node<'a>>,
    ) -> &'a str {
        if text_at(result, &["kind"]).is_some_and(|kind| !kind.eq_ignore_ascii_case("fail")) {
            return "none";
        }
        let invocation = index_at(result, &["provenance", "invocationIndex"]).unwrap_or(0);
        text_at(result, &["level"])
            .or_else(|| self.overrides.get(&(invocation, rule?)).copied())
            .or_else(|| text_at(descriptor?, &["defaultConfiguration", "level"]))
            .unwrap_or("warning")
    }

    fn message(&self, result: Node<'a>, descriptor: Option<Node<'a>>) -> Option<String> {
        let message = result.get("message")?;
        let by_id = || {
            let id = text_at(message, &["id"])?;
            let of_rule = descriptor.and_then(|rule| at(rule, &["messageStrings", id]));
            let shared = of_rule.or(self.messages.get(id).copied())?;
            Some(shortened(text_at(shared, &["text"])?, SHARED_CHARS))
        };
        let own = |key| text_at(message, &[key]).map(Into::into);
        let template = own("text").or_else(by_id).or_else(|| own("markdown"))?;
        let arguments: Vec<_> = items(message, "arguments").filter_map(Node::as_str).collect();
        Some(if arguments.is_empty() {
            template.into_owned()
        } else {
            filled(&template, &arguments)
        })
    }

    /// The path or `file:` address that an artifact location means.
    fn path(&self, location: Node<'a>) -> Option<String> {
        let listed = || self.artifacts.get(index_at(location, &["index"])?)?.get("location");
        let mut location = location.get("uri").map(|_| location).or_else(listed)?;
        let mut uri = shortened(text_at(location, &["uri"])?, SHARED_CHARS).into_owned();
        for _ in 0..MOST_BASES {
            let is_absolute = uri.starts_with('/') || uri.contains(":/");
            let base = text_at(location, &["uriBaseId"])
                .and_then(|id| self.bases.get(id))
                .filter(|_| !is_absolute);
            // A base with no address stands for the root of the sources.
            let Some((base, address)) =
                base.and_then(|base| Some((*base, text_at(*base, &["uri"])?)))
            else {
                break;
            };
            let address = shortened(address.strip_suffix('/').unwrap_or(address), SHARED_CHARS);
            (uri, location) = (format!("{address}/{uri}"), base);
        }
        Some(percent_decode_str(&uri).decode_utf8().map_or(uri.clone(), Into::into))
    }
}

/// `template` with `{0}`, `{1}`… filled in, and `{{` and `}}` undoubled.
fn filled(template: &str, arguments: &[&str]) -> String {
    let (mut text, mut rest, mut placeholders) = (String::new(), template, 0);
    while let Some(brace) = rest.find(['{', '}']) {
        let (before, from) = rest.split_at(brace);
        let (brace, after) = from.split_at(1);
        let (digits, after_digits) = after
            .split_at(after.len() - after.trim_start_matches(|c: char| c.is_ascii_digit()).len());
        let argument = digits
            .parse()
            .ok()
            .and_then(|index: usize| arguments.get(index))
            .zip(after_digits.strip_prefix('}'));
        let (piece, after) =
            match argument.filter(|_| brace == "{" && placeholders < MOST_PLACEHOLDERS) {
                Some((argument, after)) => {
                    placeholders += 1;
                    (*argument, after)
                }
                None => (brace, after.strip_prefix(brace).unwrap_or(after)),
            };
        text.extend([before, piece]);
        rest = after;
    }
    text + rest
}
