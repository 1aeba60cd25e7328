//! Tells the formats of findings apart.

use super::report_text::Grammar;
use super::reported::Reported;
use super::{
    Reader, compiler, envelope, events, finding, formatter, has, has_only, is_among, linters,
    rdjson, sarif, status, unread,
};
use crate::document::{Source, with_line_feeds};
use crate::findings::InputFormat;
use crate::json::{Node, is_bare};
use crate::reply::{self, Block, Reply, Setting, unfinished, without_colours};
use crate::text::line_ends;
use crate::{Diagnostic, Error, Result, codes, limits};

type Test = fn(Node<'_>) -> bool;
type Read = fn(&mut Reader<'_>, Node<'_>) -> Option<Vec<Reported>>;
/// The keys that a reader uses, unless it accounts for the others itself.
type Uses = Option<&'static [&'static str]>;

const RDJSON: Uses = Some(&["source", "severity", "diagnostics"]);

/// The marks of each format of data. The first that fits decides.
const FORMATS: &[(Test, Read, Uses)] = &[
    (linters::is_report, linters::report, None),
    (events::is_event, events::read, None),
    (rdjson::is_diagnostic, rdjson::single, None),
    (finding::has_place, finding::single, None),
    (|it| has(it, &["runs"]), sarif::log, Some(&["runs"])),
    (|it| has(it, &["diagnostics"]), rdjson::result, RDJSON),
    (envelope::is_envelope, envelope::read, None),
    // Protobuf JSON leaves an empty location or list out.
    (rdjson::is_remark, rdjson::single, None),
    (
        |it| it.get("source").is_some_and(Node::is_object) && has_only(it, &["source", "severity"]),
        rdjson::result,
        RDJSON,
    ),
    // A finding that lacks its path, or one of GitHub's errors.
    (|it| has(it, finding::TELLING_KEYS) || has(it, &["documentation_url"]), finding::single, None),
];

/// Whether `value` is findings, a review or an empty list, and not other data that a reply quotes.
fn is_review(value: Node<'_>) -> bool {
    let mut items = value.items().peekable();
    items.peek().is_none() || items.any(|item| FORMATS.iter().any(|(fits, ..)| fits(item)))
}

/// The findings of one input. Gives nothing if it has a fault.
pub(super) fn read(reader: &mut Reader<'_>, source: Source<'_>) -> Result<Option<Vec<Reported>>> {
    let errors = source.faults.count();
    let findings = match reader.from {
        Some(InputFormat::Lines) => tool_output(source)?
            .and_then(|text| compiler::read(reader, source, &without_colours(&text))),
        Some(InputFormat::Diff) => {
            tool_output(source)?.and_then(|text| formatter::read(reader, source, &text))
        }
        Some(InputFormat::Codex | InputFormat::Gemini) | None => {
            let mut findings = Vec::new();
            reply::unwrap(source, &mut |reply| {
                findings.extend(read_reply(reader, reply)?.into_iter().flatten());
                Ok(())
            })?;
            Some(findings)
        }
    };
    reader.left_over.require_room(source, 0)?;
    if let Some(trouble) = reader.left_over.trouble.take()
        && findings.as_ref().is_some_and(Vec::is_empty)
    {
        source.faults.report(trouble);
    }
    Ok(if source.faults.count() == errors { findings } else { None })
}

/// The text of a tool that prints no data. It quotes code, which may be in any encoding.
fn tool_output(source: Source<'_>) -> Result<Option<String>> {
    let Some(text) = source.lossy_text()? else { return Ok(None) };
    let text = with_line_feeds(&text).into_owned();
    if line_ends(&text) > limits::TOOL_LINES {
        let help = "have the tool read only the changed files";
        return Err(source.named(Error::limit("the output", limits::TOOL_LINES, "lines", help)));
    }
    let is_data = text.trim_start().starts_with(['{', '<'])
        || is_bare(&text) && serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
    if is_data && !text.starts_with("<stdin>") {
        let fault = Diagnostic::new(
            codes::UNKNOWN_FORMAT,
            "the findings are JSON or markup, and not what `from` names",
        );
        source.report(
            fault.help(
                "leave `from` out; to check both kinds at once, first make rdjson of the text",
            ),
        );
        return Ok(None);
    }
    Ok(Some(text))
}

fn read_reply(reader: &mut Reader<'_>, reply: &Reply<'_>) -> Result<Option<Vec<Reported>>> {
    reader.left_over.require_room(reply.source, reply.prose_bytes())?;
    reply.earlier().iter().for_each(|text| reader.left_over.earlier(*text));
    let is_only_data = || {
        reply.blocks.first().is_some_and(|it| it.setting == Setting::Bare) && is_bare(reply.body())
    };
    if reply.may_be_prose() && !is_only_data() {
        let (grammar, has_findings) = Grammar::of(reply).unzip();
        let has_data = || {
            reply
                .blocks
                .iter()
                .any(|it| it.json.as_ref().map_or(true, |json| json.roots().any(is_review)))
        };
        if has_findings == Some(true) && !reply.blocks.iter().any(outweighs_text)
            || reader.from.is_some() && !has_data() && !reply.body().trim_start().starts_with('<')
        {
            return Ok(grammar.unwrap_or(Grammar::NONE).read(reader, reply));
        }
        // A line such as `warning: …` is taken for the start of YAML.
        let is_no_data = |it: &Block<'_>| it.setting == Setting::Bare && it.json.is_err();
        if reply.blocks.iter().all(is_no_data)
            && (grammar.is_some() || compiler::starts(reply.body()))
        {
            let fault = unfinished(Some("nothing shows that its text is a whole review"));
            reply.source.report(fault.help(
                "if it is, name its format with `--from`: `codex`, `gemini`, `lines` or `diff`",
            ));
            return Ok(None);
        }
    }
    let Some(answer) = reply.answer(is_review)? else { return Ok(None) };
    for (first, text) in reply.left_over(&answer) {
        (first..)
            .zip(text.lines())
            .for_each(|(number, line)| reader.left_over.line(reply.source, number, line));
    }
    let items: Vec<_> = answer.roots.iter().flat_map(|root| root.items()).collect();
    let parts: Vec<_> = items.iter().map(|item| read_item(reader, *item)).collect();
    let Some(parts) = parts.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
    let findings: Vec<_> = parts.into_iter().flatten().collect();
    Ok(events::require_end(&items, findings.len()).map(|()| findings))
}

/// Whether `block` is the review, and no code in the body of a finding that is written as text.
fn outweighs_text(block: &Block<'_>) -> bool {
    match (block.setting, &block.json) {
        (Setting::Bare, Ok(json)) => json.roots().any(is_review),
        (Setting::Bare, Err(_)) => true,
        (Setting::Fenced, Ok(json)) => {
            json.roots().any(|root| is_review(root) && unread::holds_findings(root))
        }
        (Setting::Fenced, Err(_)) | (Setting::Nested, _) => false,
    }
}

fn read_item(reader: &mut Reader<'_>, item: Node<'_>) -> Option<Vec<Reported>> {
    let Some((_, read, uses)) = FORMATS.iter().find(|(fits, ..)| fits(item)) else {
        let message = format!("{} is not a finding, or a known format of findings", item.name());
        let help = "give findings that have a `path`, a GitHub review, SARIF 2.1.0 or rdjson";
        item.report(Diagnostic::new(codes::UNKNOWN_FORMAT, message).help(help));
        return None;
    };
    if let Some(uses) = uses {
        status::require_finished(item)?;
        item.children().filter(|it| !is_among(*it, uses)).for_each(|it| unread::member(reader, it));
    }
    read(reader, item)
}
