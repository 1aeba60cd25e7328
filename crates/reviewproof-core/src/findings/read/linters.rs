//! Linters' own reports. Each is a row that says where the parts of a finding are.

use super::reported::{Details, Location, Reported, Retraction};
use super::{Reader, between, failed, filled, loose_number, unread};
use crate::citation::paths::WrittenPath;
use crate::findings::decide::fix::{Fix, Point, TextEdit};
use crate::findings::locate::offset::Unit;
use crate::findings::result::Finding;
use crate::json::{Node, Value};

/// The keys that lead to a value.
type Keys = &'static [&'static str];

pub(super) struct Linter {
    /// None for a format that many tools write.
    name: Option<&'static str>,
    /// Its report has all of these keys.
    marks: Keys,
    /// The lists that lead from the report to a finding.
    lists: Keys,
    /// The list beside the last of them, whose findings a comment suppresses.
    suppressed: Option<&'static str>,
    /// Members beside those lists that are known to hold no finding that counts.
    asides: Keys,
    /// In a finding, or in what holds it.
    path: Keys,
    line: Keys,
    end_line: Keys,
    text: Keys,
    rule: Keys,
    severity: Keys,
    /// Its own words for a severity, and the usual ones.
    words: &'static [(&'static str, &'static str)],
    /// Why a file or the run was not checked, if the report, a file or a finding says so.
    failure: fn(Node<'_>) -> Option<Node<'_>>,
    fix: fn(Node<'_>) -> Option<Fix>,
}

const NOWHERE: Keys = &[""];
const USUAL: Linter = Linter {
    name: None,
    marks: &[],
    lists: &[],
    suppressed: None,
    asides: &[],
    path: &["path"],
    line: &["line"],
    end_line: &["endLine"],
    text: &["message"],
    rule: NOWHERE,
    severity: &["severity"],
    words: &[],
    failure: |_| None,
    fix: |_| None,
};

const PYLINT: Linter = Linter {
    name: Some("pylint"),
    marks: &["type", "path", "symbol", "message-id"],
    rule: &["symbol"],
    severity: &["type"],
    words: &[("convention", "note"), ("refactor", "note")],
    failure: |it| (it.text_at(&["type"])? == "fatal").then(|| it.get("message"))?,
    ..USUAL
};

const LINTERS: &[Linter] = &[
    Linter {
        name: Some("eslint"),
        marks: &["filePath", "messages"],
        lists: &["messages"],
        suppressed: Some("suppressedMessages"),
        asides: &["usedDeprecatedRules", "source", "output"],
        path: &["filePath"],
        rule: &["ruleId"],
        words: &[("2", "error"), ("1", "warning")],
        failure: |it| {
            (*it.get("fatal")?.value() == Value::Bool(true)).then(|| it.get("message"))?
        },
        fix: eslint_fix,
        ..USUAL
    },
    PYLINT,
    Linter { marks: &["messages", "statistics"], lists: &["messages"], ..PYLINT },
    Linter {
        name: Some("ruff"),
        marks: &["filename", "location", "end_location", "code"],
        path: &["filename"],
        line: &["location", "row"],
        end_line: &["end_location", "row"],
        rule: &["code"],
        failure: |it| it.text_at(&["code"]).is_none_or(is_unparsed).then(|| it.get("message"))?,
        fix: ruff_fix,
        ..USUAL
    },
    Linter {
        name: Some("golangci-lint"),
        marks: &["Issues", "Report"],
        lists: &["Issues"],
        asides: &["Report"],
        path: &["Pos", "Filename"],
        line: &["Pos", "Line"],
        end_line: &["LineRange", "To"],
        text: &["Text"],
        rule: &["FromLinter"],
        severity: &["Severity"],
        failure: |it| it.below(&["Report", "Error"]).filter(|error| filled(*error).is_some()),
        ..USUAL
    },
    Linter {
        marks: &["checkstyle"],
        lists: &["checkstyle", "file", "error"],
        path: &["name"],
        rule: &["source"],
        words: &[("ignore", "none")],
        failure: |it| it.get("exception"),
        ..USUAL
    },
];

/// Whether `code` is how Ruff or Flake8 say that they could not check a file.
pub(super) fn is_unparsed(code: &str) -> bool {
    ["E902", "E999", "invalid-syntax", "SyntaxError"].contains(&code)
}

fn linter_of(report: Node<'_>) -> Option<&'static Linter> {
    LINTERS.iter().find(|linter| linter.marks.iter().all(|key| report.get(key).is_some()))
}

pub(super) fn is_report(node: Node<'_>) -> bool {
    linter_of(node).is_some()
}

pub(super) fn report(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    let linter = linter_of(node)?;
    let mut findings = Vec::new();
    if let Some(name) = linter.name {
        reader.ran(name);
    }
    linter.gather(reader, node, linter.lists, None, &mut findings)?;
    Some(findings)
}

impl Linter {
    /// Adds the findings that `lists` lead to from `node`, which is in the file `path` unless it names one.
    fn gather<'a>(
        &self,
        reader: &mut Reader<'_>,
        node: Node<'a>,
        lists: Keys,
        path: Option<&'a str>,
        findings: &mut Vec<Reported>,
    ) -> Option<()> {
        if !node.is_object() {
            return node.wrong_type("an object");
        }
        let path = node.text_at(self.path).or(path);
        if let Some(cause) = (self.failure)(node) {
            let said = cause.with_descendants().find_map(filled);
            let said = Vec::from_iter(path.into_iter().chain(said)).join(": ");
            return failed(cause, Some(&said));
        }
        let Some((list, inner)) = lists.split_first() else {
            findings.push(self.finding(reader, node, path)?);
            return Some(());
        };
        for member in node.children().filter(|member| !member.is_null()) {
            match member.key() {
                Some(key) if key == *list => {
                    member
                        .items()
                        .try_for_each(|it| self.gather(reader, it, inner, path, findings))?;
                }
                Some(key) if self.suppressed == Some(key) => {
                    for entry in member.items() {
                        let mut reported = self.finding(reader, entry, path)?;
                        reported.finding.details.retraction = Some(Retraction::InSource);
                        findings.push(reported);
                    }
                }
                Some(key) if self.asides.contains(&key) => {}
                _ => unread::member(reader, member),
            }
        }
        Some(())
    }

    fn finding(
        &self,
        reader: &mut Reader<'_>,
        node: Node<'_>,
        path: Option<&str>,
    ) -> Option<Reported> {
        let text = |keys| node.below(keys).and_then(filled);
        let number = |keys| node.below(keys).and_then(loose_number);
        let mut finding = Finding {
            rule: text(self.rule).map(str::to_owned),
            text: text(self.text).unwrap_or_default().to_owned(),
            tool: self.name.map(str::to_owned),
            details: Details { is_from_tool: true, ..Details::default() },
            ..Finding::default()
        };
        let own = number(self.severity).map(|it| it.to_string());
        let own = own.as_deref().or(text(self.severity));
        let usual = self.words.iter().find(|(word, _)| Some(*word) == own).map(|(_, usual)| *usual);
        reader.rate(&mut finding, usual.or(own)).into_iter().for_each(|fault| node.report(fault));
        let location = Location {
            path: WrittenPath::new(path.unwrap_or_default()),
            lines: between(number(self.line), number(self.end_line)),
            fix: (self.fix)(node),
            ..Location::default()
        };
        reader.admit(node.source(), Reported { finding, location, elsewhere: Vec::new() })
    }
}

/// `fix: {range: [start, end], text}`, counted as JavaScript does.
fn eslint_fix(message: Node<'_>) -> Option<Fix> {
    let fix = message.get("fix")?;
    let mut range = fix.get("range")?.children().map(|it| loose_number(it).map(Point::Offset));
    let (start, end, text) = (range.next()??, range.next()??, fix.text_at(&["text"])?.to_owned());
    Some(Fix::Edits(vec![TextEdit { start, end, text }], Unit::Utf16))
}

/// `fix: {applicability, edits: [{content, location, end_location}]}`. Only a safe one keeps the code's meaning.
fn ruff_fix(message: Node<'_>) -> Option<Fix> {
    let fix = message.get("fix").filter(|fix| fix.text_at(&["applicability"]) == Some("safe"))?;
    let edit = |edit: Node<'_>| {
        let point = |key| {
            let number = |part| loose_number(edit.below(&[key, part])?);
            Some(Point::At { line: number("row")?, column: number("column")? })
        };
        let text = edit.text_at(&["content"])?.to_owned();
        Some(TextEdit { start: point("location")?, end: point("end_location")?, text })
    };
    Some(Fix::Edits(
        fix.get("edits")?.children().map(edit).collect::<Option<_>>()?,
        Unit::CodePoint,
    ))
}
