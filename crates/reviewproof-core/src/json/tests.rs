use std::num::NonZeroU64;

use super::{Json, Node, read_lenient};
use crate::faults::Faults;
use crate::{Document, Report, Result, Severity, Warnings, limits};

type Sample = (u64, Severity);

fn sample(root: Node<'_>) -> Option<Sample> {
    root.closed(|object| {
        let line = object.value::<NonZeroU64>("start_line");
        let severity = object.value("severity");
        object.optional::<Vec<bool>>("flags");
        Some((line?.get(), severity?))
    })?
}

fn strict(bytes: impl Into<Vec<u8>>) -> Result<Report<Sample>> {
    let document = Document::new(bytes);
    Faults::collect(Warnings::Report, |faults| {
        let json = Json::exactly(document.open("sample", faults))?;
        Ok(json.as_ref().and_then(Json::root_object).and_then(sample))
    })
}

fn lenient(bytes: impl Into<Vec<u8>>) -> Report<Sample> {
    let document = Document::new(bytes);
    Faults::collect(Warnings::Report, |faults| {
        read_lenient(document.open("sample", faults), |json| {
            Ok(json.root_object().and_then(sample))
        })
    })
    .unwrap()
}

fn faults(report: &Report<Sample>) -> Vec<String> {
    let line = |fault: &crate::Diagnostic| {
        let (line, column) = (fault.line.unwrap_or(0), fault.column.unwrap_or(0));
        let pointer = fault.pointer.as_deref().unwrap_or_default();
        format!("{line}:{column} {} {pointer}", fault.code).trim_end().to_owned()
    };
    report.diagnostics.iter().map(line).collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

const CLEAN: &str = r#"{"start_line": 3, "severity": "error"}"#;

#[test]
fn strict_reading_accepts_every_spelling_of_the_same_json() {
    for text in [CLEAN, "\u{feff}{\r\n\"severity\":\"err\\u006fr\",\r\n\"start_line\":0.3e1}\r\n"] {
        assert_eq!(strict(text).unwrap().result, Some((3, Severity::Error)), "{text}");
    }
}

#[test]
fn strict_reading_names_each_fault_and_its_place() {
    let cases: &[(&[u8], &[&str])] = &[
        (b"Here:\n```json\n{}\n```", &["2:1 json-in-fence"]),
        (b"{\n  // why\n}", &["2:3 json-comment"]),
        (b"{\"a\": [1,\n]}", &["1:9 trailing-comma"]),
        (b"{\"a\": \"x\ty\"}", &["1:9 invalid-json"]),
        (b"{} {}", &["1:4 invalid-json"]),
        (b"{\"a\": [", &["1:8 invalid-json"]),
        (b"{\"\xc3\xa9\xff\"}", &["1:4 invalid-encoding"]),
        (&utf16(CLEAN, u16::to_le_bytes), &["1:1 utf-16"]),
        (b"[]", &["1:1 not-an-object"]),
        (
            br#"{"start_line":1,"severity":"error","start_line":2}"#,
            &["1:36 duplicate-key /start_line"],
        ),
        (
            br#"{"startLine":1,"severity":"Error"}"#,
            &["1:27 invalid-value /severity", "1:2 unknown-key /startLine"],
        ),
        (
            br#"{"start_line":1.5,"flags":[true,"true"],"a/b":0}"#,
            &[
                "1:15 invalid-value /start_line",
                "1:33 wrong-type /flags/1",
                "1:41 unknown-key /a~1b",
                "1:1 missing-key /severity",
            ],
        ),
    ];
    for (bytes, expected) in cases {
        assert_eq!(
            faults(&strict(*bytes).unwrap()),
            *expected,
            "{}",
            String::from_utf8_lossy(bytes)
        );
    }
}

#[test]
fn a_wrong_letter_case_gets_a_suggestion() {
    let report = strict(CLEAN.replace("error", "ERROR")).unwrap();
    assert_eq!(report.diagnostics[0].help.as_deref(), Some("did you mean `error`?"));
}

#[test]
fn lenient_reading_gives_the_clean_result() {
    let variants = [
        utf16(&format!("\u{feff}{CLEAN}"), u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
        format!("[Review] done:\r\n```sh\r\nls\r\n```\r\n```JSON\r\n{CLEAN}\r\n```\r\nBye").into(),
        r#"{"startLine": " 3", "severity": "ERROR", "flags": null}"#.into(),
    ];
    for bytes in variants {
        assert_eq!(lenient(bytes).result, Some((3, Severity::Error)));
    }
}

#[test]
fn lenient_reading_refuses_what_is_ambiguous() {
    assert_eq!(faults(&lenient("```json\n{}\n```\n```\n[]\n```")), ["4:1 several-json-blocks"]);
    assert_eq!(faults(&lenient("{}\n{}")), ["2:1 invalid-json"]);
    assert_eq!(
        faults(&lenient("a\n```json\n{\"start_line\":0}\n```"))[0],
        "3:15 invalid-value /start_line"
    );
}

#[test]
fn limits_are_refusals_and_not_faults() {
    let long = format!("[{}0]", "0,".repeat(limits::JSON_VALUES));
    for text in ["[".repeat(100_000), long, " ".repeat(limits::DOCUMENT_BYTES + 1)] {
        assert_eq!(strict(text).unwrap_err().code(), "limit-exceeded");
    }
}

#[test]
fn faults_past_the_cap_are_counted() {
    let report =
        strict(format!(r#"{{"start_line":1,"severity":"error","flags":[{}0]}}"#, "0,".repeat(249)))
            .unwrap();
    assert_eq!((report.diagnostics.len(), report.omitted), (100, 150));
}
