//! Asks the model about each part, and once more where its reply cannot be read.

use schemars::JsonSchema;
use serde::Serialize;

use super::prompt::Context;
use crate::change::{OmissionReason, OmittedFile};
use crate::exchange::{Exchange, Halt, Reply, Step};
use crate::faults::Faults;
use crate::findings::remember::posted::Discussion;
use crate::findings::{Call, Judge};
use crate::prepare::Prepared;
use crate::prepare::earlier::push_row;
use crate::secrets::masked;
use crate::text::{brief, quoted};
use crate::{Diagnostic, Document, Error, Result, Warnings, codes, limits};

/// The head follows it, if there is one, and then a hash of the prompt.
const STEP: &str = "model:";
const STEP_DIGITS: usize = 12;
const TOLD_FAULTS: usize = 5;

/// What to ask the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelPrompt {
    /// Names it. Its reply must have the same.
    pub step: String,
    /// All of the model's input.
    pub prompt: String,
    /// The files that it shows.
    pub paths: Vec<String>,
}

/// A part of the change that was not reviewed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FailedPart {
    /// The files that it shows.
    pub paths: Vec<String>,
    /// Why the model failed, or why its second reply could not be read either.
    pub reason: String,
}

#[derive(Default)]
pub(super) struct Answers {
    /// Those that can be read, in the order of their parts.
    pub(super) replies: Vec<Document>,
    pub(super) failed: Vec<FailedPart>,
}

/// What came of one prompt.
enum Heard {
    Read(Document),
    /// With how it starts.
    Unreadable(Vec<Diagnostic>, String),
    Nothing(String),
}

impl Step for ModelPrompt {
    fn step(&self) -> &str {
        &self.step
    }
}

impl FailedPart {
    pub(super) fn omissions(&self) -> impl Iterator<Item = OmittedFile> {
        self.paths
            .iter()
            .map(|path| OmittedFile { path: path.clone(), reason: OmissionReason::ModelFailed })
    }
}

/// The commit that `replies` are about, if a model has given any.
pub(super) fn reviewed_head(replies: &[Reply]) -> Option<&str> {
    let (head, _) = replies.iter().find_map(|it| it.step.strip_prefix(STEP))?.split_once(':')?;
    (!head.is_empty()).then_some(head)
}

pub(super) fn ask(
    prepared: &Prepared,
    context: &Context,
    call: Call<'_>,
    exchange: &Exchange<'_, Reply>,
) -> Result<Answers, Halt<ModelPrompt>> {
    if prepared.parts.len() > limits::REVIEW_PARTS {
        let help = "raise `max_bytes`, or `exclude` some files";
        return Err(Error::limit("the change", limits::REVIEW_PARTS, "parts", help).into());
    }
    let head = call.change.head().map(ToString::to_string).unwrap_or_default();
    let prompt = |prompt: String, paths: &[String]| {
        let hash = blake3::hash(prompt.as_bytes()).to_hex();
        ModelPrompt {
            step: format!("{STEP}{head}:{}", &hash[..STEP_DIGITS]),
            prompt,
            paths: paths.to_vec(),
        }
    };
    let first = Vec::from_iter(
        prepared.parts.iter().map(|it| prompt(context.prompt(prepared, it), &it.paths)),
    );
    let mut heard = hear(&first, call, exchange)?;

    let again = first.iter().zip(&heard).filter_map(|(asked, heard)| match heard {
        Heard::Unreadable(faults, _) => {
            Some(prompt(format!("{}{}", asked.prompt, correction(faults)), &asked.paths))
        }
        Heard::Read(_) | Heard::Nothing(_) => None,
    });
    let second = hear(&Vec::from_iter(again), call, exchange)?;
    let unreadable = heard.iter_mut().filter(|it| matches!(it, Heard::Unreadable(..)));
    unreadable.zip(second).for_each(|(first, second)| *first = second);

    let mut answers = Answers::default();
    for (ModelPrompt { paths, .. }, heard) in first.into_iter().zip(heard) {
        match heard {
            Heard::Read(reply) => answers.replies.push(reply),
            Heard::Nothing(reason) => answers.failed.push(FailedPart { paths, reason }),
            Heard::Unreadable(faults, start) => {
                let fault = faults.first().map_or("", |it| &it.message);
                let said = if start.is_empty() { "nothing".to_owned() } else { quoted(start) };
                answers.failed.push(FailedPart {
                    paths,
                    reason: format!("twice, its reply could not be read: {fault}; it said {said}"),
                });
            }
        }
    }
    Ok(answers)
}

fn hear(
    prompts: &[ModelPrompt],
    call: Call<'_>,
    exchange: &Exchange<'_, Reply>,
) -> Result<Vec<Heard>, Halt<ModelPrompt>> {
    let mut heard = Vec::new();
    for (index, asked) in prompts.iter().enumerate() {
        let Some(reply) = exchange.take_if(|step| step == asked.step) else {
            if exchange.take_if(|step| step.starts_with(STEP)).is_some() {
                let message = "the model's reply is not to the change as it is now";
                let help = "review again, and let nobody write to the work tree meanwhile, the model included; a program must reply in the order of the prompts";
                return Err(Error::new(codes::CHANGE_EDITED, message, help).into());
            }
            exchange.end()?;
            return Err(Halt::Ask(prompts[index..].to_vec()));
        };
        heard.push(match reply.answer()? {
            Some(text) => {
                let (start, text) = (brief(masked(text.trim())), Document::new(text));
                let given = &call.given.with_only(text.clone());
                faults_of(Call { given, ..call })
                    .map_or_else(|faults| Heard::Unreadable(faults, start), |()| Heard::Read(text))
            }
            None => {
                Heard::Nothing(brief(masked(reply.error.as_deref().unwrap_or("it gave no reply"))))
            }
        });
    }
    Ok(heard)
}

/// What keeps the inputs of `call` from being checked.
pub(super) fn faults_of(call: Call<'_>) -> Result<(), Vec<Diagnostic>> {
    let check = |faults: &Faults| {
        let call = Call { faults, ..call };
        let discussion =
            if call.given.replies.is_empty() { call.discussion()? } else { Discussion::default() };
        Ok(call.check(&discussion, Judge::None)?.map(drop))
    };
    let report = Faults::collect(Warnings::Report, check).unwrap_or_else(Error::into_report);
    report.result.ok_or_else(|| report.errors().cloned().collect())
}

fn correction(faults: &[Diagnostic]) -> String {
    let mut text = "\nYour last reply to this could not be read:\n\n".to_owned();
    for Diagnostic { message, help, .. } in faults.iter().take(TOLD_FAULTS) {
        push_row(&mut text, "fault", message);
        help.iter().for_each(|help| push_row(&mut text, "cure", help));
    }
    text + "\nReply again, with all your findings, in the JSON that is described above and nothing else.\n"
}
