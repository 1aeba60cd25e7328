//! The workflow on a workspace that is held in memory.

mod events;
mod loading;
mod locating;
mod round_trip;
mod staleness;
mod verdicts;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde_json::{Value, json};

use super::*;
use crate::git::fake::FakeRepo;
use crate::{Error, Input, MemoryHost, Operation};

const ID: &str = "5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24";
const GUESSING: &str = "e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916";
const LOGGING: &str = "0f6d2c84-93ab-4e17-b5c0-7a41e8d29c53";
const DRAINING: &str = "7c25b1e9-40d6-4a8f-8e32-d19b6f0a5c74";
const ASSESSMENT_FILE: &str = ".seezo/5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24.md";
const VALIDATION_FILE: &str = ".seezo/5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24.validation.md";
const ASSESSMENT: &str = include_str!("assessment.md");
const GENERATE: &str = "\
/// ```
/// let code = generate();
/// ```
pub fn generate() -> Code {

    Code::from(OsRng.random::<[u8; 20]>())
}
";

#[derive(Default)]
struct Memory {
    files: RefCell<BTreeMap<String, Vec<u8>>>,
    seconds: Cell<u64>,
}

impl Memory {
    fn with(assessment: &str) -> Self {
        let memory = Self::default();
        memory.write(ASSESSMENT_FILE, assessment);
        memory.write("src/cards/generate.rs", GENERATE);
        memory
    }

    fn started() -> Self {
        let memory = Self::with(ASSESSMENT);
        assert!(memory.start().ok);
        memory
    }

    fn write(&self, path: &str, content: impl Into<Vec<u8>>) {
        self.files.borrow_mut().insert(path.to_owned(), content.into());
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.files.borrow()[path].clone()).unwrap()
    }

    /// The validation file as it was written before a verdict had the digest of its risk, and a run its end.
    fn without_digests(&self) -> String {
        let text = self.text(VALIDATION_FILE);
        let is_new =
            |line: &str| line.contains("**risk_digest**") || line.contains("**completed_at**");
        text.split_inclusive('\n').filter(|line| !is_new(line)).collect()
    }

    fn run<O: Operation>(&self, request: &O) -> Report<O::Output> {
        let mut git = FakeRepo::new(&[]);
        (git.branch, git.head, git.is_dirty) =
            ("gift-cards", "1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f1f", true);
        git.origin = Some("https://bot:pw@example.com/shop.git".into());
        let host = MemoryHost {
            files: self.files.take().into(),
            now: SystemTime::UNIX_EPOCH + Duration::from_secs(1_772_445_600 + self.seconds.get()),
            random: Some([self.seconds.get() as u8; 16]),
            ..git.host()
        };
        let report = request.run(&host).unwrap_or_else(Error::into_report);
        self.files.swap(&host.files);
        report
    }

    fn status(&self) -> Report<AssessmentStatus> {
        self.run(&AssessStatusRequest::new())
    }

    fn status_of(&self, id: &str) -> Report<AssessmentStatus> {
        self.run(&AssessStatusRequest { assessment_id: Some(id.into()), ..Default::default() })
    }

    fn start(&self) -> Report<AssessmentStatus> {
        self.run(&AssessStartRequest::new())
    }

    fn resume(&self) -> Report<AssessmentStatus> {
        self.run(&AssessStartRequest { resume: true, ..Default::default() })
    }

    fn locate(&self, risk: &str, terms: &[String]) -> Report<RiskLocations> {
        self.run(&AssessLocateRequest { terms: terms.into(), ..AssessLocateRequest::new(risk) })
    }

    fn record(&self, verdict: Value) -> Report<RecordedVerdict> {
        self.seconds.update(|seconds| seconds + 2);
        self.run(&AssessRecordRequest::new(Input::bytes(verdict.to_string())))
    }

    fn summary(&self, accepted: &[&str]) -> Report<AssessmentSummary> {
        let accept = accepted.iter().map(ToString::to_string).collect();
        self.run(&AssessSummaryRequest { accept, ..Default::default() })
    }
}

fn codes_of<T>(report: &Report<T>) -> Vec<&'static str> {
    report.diagnostics.iter().map(|fault| fault.code.as_str()).collect()
}

fn result(report: &Report<impl Serialize>) -> Value {
    json!(report.result)
}

fn pass(id: &str) -> Value {
    let evidence = ["src/cards/generate.rs:1-7"];
    json!({"risk_id": id, "verdict": "pass", "rationale": "160 random bits.", "evidence": evidence})
}

fn open(id: &str, verdict: &str) -> Value {
    json!({"risk_id": id, "verdict": verdict, "gap": "Nothing was found.\nAdd it."})
}
