//! `reviewproof publish`

use std::fs::OpenOptions;
use std::io::Write;

use clap::{ArgMatches, Args};
use reviewproof_core::text::quoted;

use super::ci::{Destination, variable};
use super::sender::Sender;
use super::token::Tokens;
use super::{Replies, parsed, unexpected_step};
use crate::cli::Output;
use crate::cli::command::{format_flag, run_and_print, with_example};
use crate::findings::CheckResult;
use crate::operations::{CheckRequest, PublishNextRequest};
use crate::publish::{Posting, Publication, PublicationState, PublishNext, PullRequest};
use crate::{Error, Host, Operation, Report, Result, codes};

pub(super) const NAME: &str = "publish";
pub(super) const TOKEN_HELP: &str = "The token is read from REVIEWPROOF_TOKEN, or else from the forge's own \
    variable: GITHUB_TOKEN, GH_TOKEN, GITLAB_TOKEN, GITEA_TOKEN or FORGEJO_TOKEN.";
pub(super) const IN_MERGE_QUEUE: &str = "This is a merge queue, so nothing is posted.\n";

#[derive(Args)]
struct Flags {
    #[command(flatten)]
    check: CheckRequest,
    /// The same as `--format json`.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn command() -> clap::Command {
    let command = Flags::augment_args(clap::Command::new(NAME).arg(format_flag(&[])));
    let about = "Checks findings, and publishes the valid ones on a pull request";
    let command = command.about(about).long_about(format!("{about}.\n\n{TOKEN_HELP}"));
    with_example(command, "reviewproof publish findings.sarif --fail-on critical")
}

pub(super) fn run(
    flags: &ArgMatches,
    host: &dyn Host,
    format: &str,
    output: &mut Output<'_>,
) -> Result<u8> {
    let Flags { mut check, destination, .. } = parsed(flags)?;
    let Some(pull) = destination.find(&mut check.base, &mut check.head, check.diff.is_some())?
    else {
        output.complain(IN_MERGE_QUEUE);
        return run_and_print(&check, host, format, output);
    };
    let report = publish(check, pull, host)?;
    if let Some(Publication { posting, check, .. }) = &report.result {
        fill_step_summary(posting, check)?;
        if format != "json" {
            print_planned(posting, check, output);
            output.line(&check.summary);
            output.line(headline(posting));
        }
    }
    Ok(output.conclude(&report, format == "json"))
}

fn publish(check: CheckRequest, pull: PullRequest, host: &dyn Host) -> Result<Report<Publication>> {
    let (sender, mut replies) = (Sender::new(pull.forge)?, Replies::default());
    let mut request =
        PublishNextRequest::new(check, pull.forge, pull.api_url, pull.repository, pull.pull);
    (request.account, request.name, request.dry_run) = (pull.account, pull.name, pull.dry_run);
    loop {
        let mut report = request.run(host)?;
        match report.result.take() {
            Some(PublishNext::Requests(due)) => {
                request.replies = replies.add(sender.send_in_order(&due))
            }
            Some(PublishNext::Outcome(done)) => return Ok(report.with_result(Some(*done))),
            Some(_) => return Err(unexpected_step()),
            None => return Ok(report.with_result(None)),
        }
    }
}

/// Where the token may not write, a job's own page shows the findings.
pub(super) fn fill_step_summary(posting: &Posting, check: &CheckResult) -> Result<()> {
    let (Some(path), Some(page), PublicationState::ReadOnly) =
        (variable("GITHUB_STEP_SUMMARY"), &check.markdown, posting.state)
    else {
        return Ok(());
    };
    let page = Tokens::of_process().masked(page);
    let file = OpenOptions::new().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(page.as_bytes())).map_err(|error| {
        let message = format!("cannot write to {}: {error}", quoted(&path));
        Error::new(
            codes::WRITE_FAILED,
            message,
            "let `GITHUB_STEP_SUMMARY` name a file that can be written",
        )
    })
}

/// What stands in for posting: annotations, or the requests of a dry run.
pub(super) fn print_planned(posting: &Posting, check: &CheckResult, output: &mut Output<'_>) {
    check.annotations.iter().for_each(|commands| output.exact(commands));
    for request in &posting.planned {
        output.line(format!(
            "{} {} {}",
            request.method,
            request.url,
            request.body.as_deref().unwrap_or_default()
        ));
    }
}

pub(super) fn headline(done: &Posting) -> String {
    let verb = match done.state {
        PublicationState::DryRun => "Would publish",
        PublicationState::ReadOnly => "May not write",
        _ => "Published",
    };
    let if_any = |count: usize| (count > 0).then(|| count.to_string());
    let counts = [
        ("comments", Some(done.comments.to_string())),
        ("in a body", if_any(done.comments_refused)),
        ("summary", Some(if done.summary_written { "written" } else { "unchanged" }.to_owned())),
        ("event", done.event.map(|it| it.to_string())),
        ("taken back", done.withdrawn.map(|it| it.to_string())),
        ("threads resolved", Some(done.threads_resolved.to_string())),
        ("opened again", if_any(done.threads_reopened)),
    ];
    let counts = counts.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?)));
    format!("{verb} as {} ({})", done.account, Vec::from_iter(counts).join(", "))
}
