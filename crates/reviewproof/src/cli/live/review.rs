//! `reviewproof review`

use std::num::{NonZeroU64, NonZeroUsize};
use std::time::Duration;

use clap::{ArgMatches, Args};
use serde_json::{Value, json};

use super::ci::Destination;
use super::publish::{IN_MERGE_QUEUE, TOKEN_HELP, fill_step_summary, headline, print_planned};
use super::sender::Sender;
use super::shell::Shell;
use super::token::Tokens;
use super::{Replies, parsed, progress, text, unexpected_step};
use crate::cli::command::{format_flag, with_example};
use crate::cli::{Output, check};
use crate::findings::CheckQuestion;
use crate::operations::ReviewNextRequest;
use crate::review::{ReviewNext, ReviewOutcome};
use crate::{Host, Operation, Report, Result};

pub(super) const NAME: &str = "review";

#[derive(Args)]
struct Flags {
    #[command(flatten)]
    commands: Commands,
    /// Post the result on the pull request, and review only what it has not had reviewed.
    #[arg(long)]
    publish: bool,
    #[command(flatten)]
    request: ReviewNextRequest,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Args)]
struct Commands {
    /// A shell command that reads a prompt on stdin and prints a model's reply. The change is sent to it.
    #[arg(long, value_name = "COMMAND")]
    model: String,
    /// Another such command, for a second opinion on the findings. It can only drop them.
    #[arg(long, value_name = "COMMAND")]
    judge: Option<String>,
    /// How many parts are reviewed at a time.
    #[arg(long, value_name = "COUNT", default_value = "4")]
    jobs: NonZeroUsize,
    /// How long a command may take for one prompt.
    #[arg(long, value_name = "SECONDS", default_value = "600")]
    timeout: NonZeroU64,
}

pub(super) fn command() -> clap::Command {
    let command = Flags::augment_args(clap::Command::new(NAME).arg(format_flag(check::FORMATS)));
    // Left out, it would be taken for an ordinary review, and nothing would be posted.
    let command = command.mut_args(|flag| match flag.get_id().as_str() {
        "replies" => flag.hide(true),
        name if Destination::FLAGS.contains(&name) => flag.requires("publish"),
        _ => flag,
    });
    let about = "Has your model review a change, checks what it says, and prints or publishes that";
    let command = command
        .about(about)
        .long_about(format!("{about}.\n\n{TOKEN_HELP} The model gets none of them."));
    with_example(command, "reviewproof review --model 'claude -p'")
}

pub(super) fn run(
    flags: &ArgMatches,
    host: &dyn Host,
    format: &str,
    output: &mut Output<'_>,
) -> Result<u8> {
    let Flags { commands, publish, mut request, destination } = parsed(flags)?;
    if publish {
        request.publish =
            destination.find(&mut request.base, &mut request.head, request.diff.is_some())?;
        output.complain(if request.publish.is_none() { IN_MERGE_QUEUE } else { "" });
    }
    (request.output, request.judge, request.replies) =
        (format.parse().ok(), commands.judge.is_some(), None);

    let report = commands.drive(request, host, output)?;
    if let Some(outcome @ ReviewOutcome { posting, check, .. }) = &report.result {
        posting.iter().try_for_each(|posting| fill_step_summary(posting, check))?;
        match format {
            "json" => {}
            "text" => {
                posting.iter().for_each(|posting| print_planned(posting, check, output));
                text::print(outcome, output);
                posting.iter().for_each(|posting| output.line(headline(posting)));
            }
            _ => check::print_rendered(check, output),
        }
    }
    Ok(output.conclude(&report, format == "json"))
}

impl Commands {
    fn drive(
        &self,
        mut request: ReviewNextRequest,
        host: &dyn Host,
        output: &mut Output<'_>,
    ) -> Result<Report<ReviewOutcome>> {
        let sender = request.publish.as_ref().map(|pull| Sender::new(pull.forge)).transpose()?;
        let tokens = Tokens::of_process();
        let timeout = Duration::from_secs(self.timeout.get());
        let shell = Shell { folder: host.folder(), timeout, withheld: tokens.variables() };
        let ask = |&(command, step, prompt): &(&String, &String, &String)| -> Value {
            match shell.run(command, tokens.masked(prompt)) {
                Ok(reply) => json!({"step": step, "body": tokens.masked(&reply)}),
                Err(cause) => json!({"step": step, "body": null, "error": tokens.masked(&cause)}),
            }
        };
        let mut replies = Replies::default();
        loop {
            let mut report = request.run(host)?;
            let answers = match (report.result.take(), &sender, &self.judge) {
                (None, ..) => return Ok(report.with_result(None)),
                (Some(ReviewNext::Outcome(done)), ..) => return Ok(report.with_result(Some(*done))),
                (Some(ReviewNext::Requests(due)), Some(sender), _) => sender.send_in_order(&due),
                (Some(ReviewNext::Prompts(due)), ..) => {
                    let due =
                        Vec::from_iter(due.iter().map(|it| (&self.model, &it.step, &it.prompt)));
                    progress::each(&due, self.jobs, "Reviewing", output, ask)
                }
                (Some(ReviewNext::Questions(due)), _, Some(judge)) => match &due[..] {
                    [CheckQuestion::Judge { step, prompt, .. }] => {
                        progress::each(&[(judge, step, prompt)], self.jobs, "Judging", output, ask)
                    }
                    _ => return Err(unexpected_step()),
                },
                _ => return Err(unexpected_step()),
            };
            request.replies = replies.add(answers);
        }
    }
}
