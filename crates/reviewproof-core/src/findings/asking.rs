//! What a check asks of its caller: the files that would settle a doubt, and then a judge's word.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::remember::posted::Discussion;
use super::{Call, CheckRequest, CheckResult, Decision, Judge};
use crate::exchange::{Exchange, Halt, Reply};
use crate::faults::Faults;
use crate::text::quoted;
use crate::{Change, Document, Error, Input, Result, codes, json};

/// A path follows it.
const FILE_STEP: &str = "file:";
/// The change's commits follow it, if it has any.
const JUDGE_STEP: &str = "judge:";

/// What a check asks of its caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum CheckQuestion {
    /// The reply's `body` is a file's text at the head, or null if it is not there.
    File {
        /// Names it. Its reply must have the same.
        step: String,
        /// The file.
        path: String,
    },
    /// The reply's `body` is what a judge says. If it says nothing, that is null, and `error` may say why.
    Judge {
        /// Names it. Its reply must have the same.
        step: String,
        /// The valid decisions, each with its `brief`.
        decisions: Vec<Decision>,
        /// The same for a model, with instructions.
        prompt: String,
    },
}

/// What may be asked, and the files that have been given.
pub(crate) struct Asking {
    read_file: bool,
    judge: bool,
    files: Vec<Reply>,
}

/// What a judge has said.
pub(crate) enum Opinion<'r> {
    NotAsked,
    Given(Document),
    Withheld(Option<&'r str>),
}

impl Opinion<'_> {
    pub(crate) fn judge(&self) -> Judge<'_> {
        match self {
            Self::NotAsked => Judge::None,
            Self::Given(reply) => Judge::Replied(reply),
            Self::Withheld(cause) => Judge::Silent(*cause),
        }
    }
}

impl Asking {
    /// Takes the files out of `replies`: the change needs them before anything is replayed.
    pub(crate) fn new(
        contents: &Option<Input>,
        [read_file, judge]: [bool; 2],
        replies: &mut Vec<Reply>,
    ) -> Result<Self> {
        if read_file && contents.is_some() {
            return Err(Error::argument(
                "contents",
                "`contents` and `read_file` are both given",
                "give one",
            ));
        }
        let judged = replies.iter().position(|it| it.step.starts_with(JUDGE_STEP));
        let is_file = |it: &mut Reply| read_file && it.step.starts_with(FILE_STEP);
        let files = replies.extract_if(..judged.unwrap_or(replies.len()), is_file).collect();
        Ok(Self { read_file, judge, files })
    }

    /// `request` at the commits that a judge was asked about. One that is made meanwhile must change nothing.
    pub(crate) fn pinned(mut request: CheckRequest, replies: &[Reply]) -> CheckRequest {
        let judged =
            replies.iter().find_map(|it| it.step.strip_prefix(JUDGE_STEP)?.split_once(".."));
        if let Some((base, head)) = judged {
            (request.base, request.head) = (Some(base.into()), Some(head.into()));
        }
        request
    }

    pub(crate) fn add_files(&self, change: &mut Change<'_>) -> Result<()> {
        for reply in &self.files {
            let path = &reply.step[FILE_STEP.len()..];
            if let Some(cause) = &reply.error {
                let message = format!("cannot read {}: {}", quoted(path), quoted(cause));
                return Err(Error::new(
                    codes::UNREADABLE_FILE,
                    message,
                    "mend the cause, and ask again",
                ));
            }
            change.add_file(path, reply.answer()?)?;
        }
        Ok(())
    }

    /// Asks all that is left to ask before `call` is checked. Faults in its input are for that check to report.
    pub(crate) fn consult<'r>(
        &self,
        call: Call<'_>,
        discussion: &Discussion,
        exchange: &Exchange<'r, Reply>,
    ) -> Result<Opinion<'r>, Halt<CheckQuestion>> {
        let commits = call.change.range().map(ToString::to_string).unwrap_or_default();
        let step = format!("{JUDGE_STEP}{commits}");
        if let Some(reply) = exchange.take_if(|it| self.judge && it == step) {
            let said = reply.answer()?.map(Document::new);
            return Ok(said.map_or(Opinion::Withheld(reply.error.as_deref()), Opinion::Given));
        }
        if !self.judge && !self.read_file {
            return Ok(Opinion::NotAsked);
        }
        let request = &CheckRequest { briefs: self.judge, ..call.request.clone() };
        let trial = Call { request, faults: &Faults::default(), ..call };
        let Some(checked) = trial.check(discussion, Judge::None)? else {
            return Ok(Opinion::NotAsked);
        };
        let CheckResult { mut wanted, mut decisions, .. } = checked.result;

        // One file can show that another is wanted. Each is asked for once, so this ends.
        let answered: HashSet<_> =
            self.files.iter().map(|it| &it.step[FILE_STEP.len()..]).collect();
        wanted.retain(|path| !answered.contains(path.as_str()));
        decisions.retain(Decision::stands);
        let questions = if self.read_file && !wanted.is_empty() {
            let ask = |path| CheckQuestion::File { step: format!("{FILE_STEP}{path}"), path };
            wanted.into_iter().map(ask).collect()
        } else if self.judge && !decisions.is_empty() {
            vec![CheckQuestion::Judge { step, prompt: prompt(&decisions)?, decisions }]
        } else {
            return Ok(Opinion::NotAsked);
        };
        exchange.end()?;
        Err(Halt::Ask(questions))
    }
}

fn prompt(decisions: &[Decision]) -> Result<String> {
    let case = |it: &Decision| json!({"id": it.id, "finding": it.finding, "brief": it.brief});
    let cases = json::pretty(&Vec::from_iter(decisions.iter().map(case)))?;
    Ok(format!("{}\n{cases}", include_str!("judge.md")))
}
