//! What came of the commands that the caller has run so far.

use serde::de::DeserializeOwned;

use crate::faults::Faults;
use crate::issue::{IssueCommand, IssueStep};
use crate::json::{self, Node, Read, Value};
use crate::text::quoted;
use crate::{Code, Diagnostic, Document, Error, Result};

/// Why the procedure goes no further.
pub(super) enum Halt {
    /// This command has no reply yet.
    Run(IssueCommand),
    Stop(Vec<Diagnostic>),
    Unchecked(Error),
}

pub(super) type Flow<T> = Result<T, Halt>;

impl Halt {
    pub(super) fn stop(code: Code, message: impl Into<String>, help: &str) -> Self {
        Self::Stop(vec![Diagnostic::new(code, message).help(help)])
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Unchecked(error)
    }
}

struct Reply {
    step: IssueStep,
    /// What it printed, or why it failed.
    outcome: Result<String, String>,
}

pub(super) struct Replies(std::vec::IntoIter<Reply>);

impl Replies {
    /// Reads a list of replies, or several one after another, as a shell appends them.
    pub(super) fn read(document: Option<&Document>, faults: &Faults) -> Result<Option<Self>> {
        let Some(document) = document else { return Ok(Some(Self(Vec::new().into_iter()))) };
        json::read_lenient(document.open("replies", faults), |json| {
            let replies: Vec<Option<Vec<Reply>>> = json
                .roots()
                .map(|root| {
                    if root.is_list() { root.read() } else { root.read().map(|reply| vec![reply]) }
                })
                .collect();
            let replies: Option<Vec<_>> = replies.into_iter().collect();
            Ok(replies
                .map(|replies| Self(replies.into_iter().flatten().collect::<Vec<_>>().into_iter())))
        })
    }

    /// What `command` printed, or why it failed.
    pub(super) fn ask(&mut self, command: IssueCommand) -> Flow<Result<String, String>> {
        match self.0.next() {
            None => Err(Halt::Run(command)),
            Some(reply) if reply.step == command.step => Ok(reply.outcome),
            Some(reply) => {
                let message = format!(
                    "the reply to `{}` comes where that to `{}` is due",
                    reply.step, command.step
                );
                Err(Error::argument(
                    "replies",
                    message,
                    "give one for each command, in order; a retry starts with none",
                )
                .into())
            }
        }
    }

    pub(super) fn ask_json<T: DeserializeOwned>(
        &mut self,
        command: IssueCommand,
    ) -> Flow<Result<T, String>> {
        Ok(self.ask(command)?.and_then(|text| {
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
