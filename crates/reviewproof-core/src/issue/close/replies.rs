//! What came of the commands that the caller has run so far.

use serde::de::DeserializeOwned;

use crate::exchange::{Exchange, Halt, Step};
use crate::faults::Faults;
use crate::issue::{IssueCommand, IssueStep};
use crate::json::{self, Node, Read, Value, require_bounded};
use crate::text::quoted;
use crate::{Code, Diagnostic, Document, Error, Result};

/// Why the closing goes no further.
pub(super) enum Stop {
    Refused(Vec<Diagnostic>),
    Halt(Halt<IssueCommand>),
}

pub(super) type Flow<T> = Result<T, Stop>;

impl Stop {
    pub(super) fn because(code: Code, message: impl Into<String>, help: &str) -> Self {
        Self::Refused(vec![Diagnostic::new(code, message).help(help)])
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Halt(error.into())
    }
}

pub(super) struct Reply {
    step: IssueStep,
    /// What it printed, or why it failed.
    outcome: Result<String, String>,
}

impl Step for Reply {
    fn step(&self) -> &str {
        self.step.as_str()
    }
}

impl Step for IssueCommand {
    fn step(&self) -> &str {
        self.step.as_str()
    }
}

/// Reads a list of replies, or several one after another, as a shell appends them.
pub(super) fn read(document: Option<&Document>, faults: &Faults) -> Result<Option<Vec<Reply>>> {
    let Some(document) = document else { return Ok(Some(Vec::new())) };
    json::read_lenient(document.open("replies", faults), |json| {
        let read =
            |root: Node<'_>| if root.is_list() { root.read() } else { Some(vec![root.read()?]) };
        // All are read before any is given up on, so that each fault is reported.
        let lists: Option<Vec<Vec<Reply>>> =
            Vec::from_iter(json.roots().map(read)).into_iter().collect();
        Ok(lists.map(|lists| lists.into_iter().flatten().collect()))
    })
}

impl Exchange<'_, Reply> {
    /// What `command` printed, or why it failed.
    pub(super) fn run(&self, command: IssueCommand) -> Flow<Result<String, String>> {
        Ok(self.ask(command).map_err(Stop::Halt)?.outcome.clone())
    }

    pub(super) fn run_for_json<T: DeserializeOwned>(
        &self,
        command: IssueCommand,
    ) -> Flow<Result<T, String>> {
        Ok(self.run(command)?.and_then(|text| {
            require_bounded(&text).map_err(|error| error.to_string())?;
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
                format!("its output is not the JSON asked for ({})", quoted(error))
            })
        }))
    }
}

/// A status of null, as for a program that a signal ended, is a failure.
impl Read<'_> for Reply {
    fn read(node: Node<'_>) -> Option<Self> {
        node.closed(|reply| {
            let (step, status) = (reply.value("step"), reply.member("status"));
            let [stdout, stderr] = ["stdout", "stderr"]
                .map(|key| reply.optional_value::<&str>(key).unwrap_or_default());
            let status = status?;
            let has_succeeded = match status.value() {
                Value::Number(number) => *number == 0.0,
                _ => status.read::<Option<u64>>()? == Some(0),
            };
            let why = || {
                if stderr.trim().is_empty() {
                    "no reason was given".to_owned()
                } else {
                    quoted(stderr.trim())
                }
            };
            Some(Self {
                step: step?,
                outcome: if has_succeeded { Ok(stdout.to_owned()) } else { Err(why()) },
            })
        })?
    }
}
