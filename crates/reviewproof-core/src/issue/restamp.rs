//! Rewriting an issue's score: its title prefix, rationale line, Execution block and footer.

use schemars::JsonSchema;
use serde::Serialize;

use super::body::{
    Body, PLAIN_ENGLISH, PLAIN_ENGLISH_WORDS, appended, has_text, is_one_line, line_end,
    rationale_line, spliced, title_score, with_score, write_rationale,
};
use super::gh::Snapshot;
use super::pinned::Pinned;
use super::routing::Execution;
use super::routing::RoutingTable;
use super::verdict::differences;
use super::written::{Headline, VerdictText, WrittenVerdict, too_many_words};
use super::{Grades, IssueCommand, IssueStep, Signature};
use crate::faults::Faults;
use crate::prose;
use crate::prose::Footer;
use crate::text::quoted;
use crate::{Diagnostic, Error, Host, Input, Report, Result, Warnings, codes};

request! {
    /// Gives an issue its verdict's score, in the title, rationale line and Execution block.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueRestampRequest {
        /// The report or the result of `issue baseline`, in JSON.
        #[arg(long, value_name = "FILE")]
        pub baseline: Input,
        /// The verdict, in Markdown.
        #[arg(long, value_name = "FILE")]
        pub verdict: Input,
        /// The issue as it was validated.
        #[arg(long, value_name = "FILE")]
        pub issue: Input,
        /// The issue as it was read again, just now.
        #[arg(long, value_name = "FILE")]
        pub current: Input,
        /// The model that validated the issue, for the footer.
        #[arg(long)]
        pub model: String,
        /// Its effort.
        #[arg(long)]
        pub effort: String,
        /// What ran it.
        #[arg(long)]
        pub harness: String,
    } optional {
        /// A new title, in place of the issue's.
        #[arg(long)]
        pub title: Option<String>,
        /// The body with its prose edited, in place of the issue's.
        #[arg(long, value_name = "FILE")]
        pub body: Option<Input>,
        /// A table of models in place of the default one.
        #[arg(long, value_name = "FILE")]
        pub routing: Option<Input>,
    }
}

/// An issue's new title and body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueEdit {
    /// The title.
    pub title: String,
    /// The body.
    pub body: String,
    /// The command that saves them; null if the issue already has them.
    pub command: Option<IssueCommand>,
}

/// Runs `issue-restamp`. It leaves every other byte of the issue as it is.
pub fn restamp(request: &IssueRestampRequest, host: &dyn Host) -> Result<Report<IssueEdit>> {
    let baseline = &host.read("baseline", &request.baseline)?;
    let verdict = &host.read("verdict", &request.verdict)?;
    let validated = host.read("issue", &request.issue)?;
    let latest = host.read("current", &request.current)?;
    let new_body = host.read_optional("body", &request.body)?;
    let signature = Signature::new(&request.model, &request.effort, &request.harness)?;
    let routing = host.read_optional("routing", &request.routing)?;
    let (new_title, new_body) = (request.title.as_deref(), new_body.as_ref());
    if let Some(title) = new_title.filter(|title| !(has_text(title) && is_one_line(title))) {
        let message = format!("the title {} is not one line of text", quoted(title));
        return Err(Error::argument("title", message, "leave `title` out to keep the issue's"));
    }
    Faults::collect(Warnings::Report, |faults| {
        let (pinned, table) =
            (Pinned::read(baseline, faults)?, RoutingTable::load(routing.as_ref(), faults)?);
        let issue =
            Snapshot::read(validated.open("issue", faults), pinned.as_ref().map(Pinned::issue))?;
        let current =
            Snapshot::read(latest.open("current", faults), pinned.as_ref().map(Pinned::issue))?;
        let edited =
            new_body.map(|body| prose::text_of(body.open("body", faults))).transpose()?.flatten();
        let Some(page) = VerdictText::open(verdict, faults)? else { return Ok(None) };
        let (Some(written), Some(pinned), Some(table), Some(issue), Some(current)) =
            (page.read(), pinned, table, issue, current)
        else {
            return Ok(None);
        };
        written.require_subject(&page, &pinned);
        let Some(grades) = evidenced_grades(&written, &page, &issue) else { return Ok(None) };

        let edited = edited.filter(|edited| *edited != issue.body);
        let is_wiped = edited.as_ref().is_some_and(|edited| edited.trim().is_empty());
        if let Some(body) = new_body.filter(|_| is_wiped && !issue.body.trim().is_empty()) {
            let fault = Diagnostic::new(codes::EMPTY_TEXT, "the edited body is empty");
            body.open("body", faults).report(fault.help("leave `body` out to keep the issue's"));
        }
        let body = match edited {
            Some(edited) => with_plain_english(&edited, &written, &page),
            None => issue.body.clone(),
        };
        let (old, keeps_scores) = (title_score(&issue.title), !pinned.baseline.unscored_titles);
        let title = new_title.unwrap_or(&issue.title);
        let title = if keeps_scores || old.is_some() {
            with_score(title, grades.score())
        } else {
            title.to_owned()
        };

        if !is_one_line(&title) {
            let fault = Diagnostic::new(codes::INVALID_VALUE, "the title has a control character");
            validated.open("issue", faults).report(fault.help("give a new `title`"));
        }

        let execution = Execution::find(&body);
        let origin =
            new_body.map_or(validated.open("issue", faults), |body| body.open("body", faults));
        execution.iter().flat_map(|it| it.unread(&table)).for_each(|fault| origin.report(fault));
        let mut splices =
            execution.map(|block| block.restamp(&table, old, grades.score())).unwrap_or_default();
        let build = table.band(Some(grades.score())).build.stage();
        let rationale = write_rationale(
            grades,
            &written.headline.text,
            (&build.stamp(), build.effort.as_str()),
        );
        let start = body.len() - body.trim_start_matches('\u{feff}').len();
        match rationale_line(&body) {
            Some(line) => splices.push((line.start.max(start)..line.span().end, rationale)),
            None if keeps_scores => {
                splices.push((start..start, rationale + &line_end(&body).repeat(2)))
            }
            None => {}
        }
        let body = signature.sign(&spliced(&body, splices));

        // An edit that has already landed is no conflict, so a retry is safe.
        let is_saved = current.title == title && current.body == body;
        if !is_saved && (current.title != issue.title || current.body != issue.body) {
            let fault = Diagnostic::new(
                codes::ISSUE_CHANGED,
                "the issue's title or body changed after it was read",
            );
            let help = "merge that change into yours, then pass the new snapshot as `issue` too";
            latest
                .open("current", faults)
                .report(fault.expected(&issue.updated_at).actual(&current.updated_at).help(help));
        }
        let edit = IssueCommand::on(
            IssueStep::Edit,
            ["issue", "edit"],
            pinned.issue(),
            &[&format!("--title={title}")],
        );
        Ok(Some(IssueEdit { command: (!is_saved).then(|| edit.with_body(&body)), title, body }))
    })
}

/// The verdict's grades. One that is lower than the issue's must have its `Differs:` line.
fn evidenced_grades(
    written: &WrittenVerdict,
    page: &VerdictText<'_>,
    issue: &Snapshot,
) -> Option<Grades> {
    let contradiction = |message: String, help: String| {
        page.report(
            &written.headline.place,
            Diagnostic::new(codes::VERDICT_CONTRADICTION, message).help(help),
        );
    };
    if !matches!(written.headline.mark, Headline::Review { .. }) {
        contradiction(
            "a verdict that is blocked or closes has no score to stamp".to_owned(),
            "leave the issue as it is".to_owned(),
        );
        return None;
    }
    let grades = written.parts.grades()?;
    for lowered in
        differences(issue, grades).into_iter().filter(|differs| differs.traced < differs.stated)
    {
        if written.parts.differs.iter().all(|note| note.mark != lowered) {
            contradiction(
                format!("{} is lowered without its `Differs:` line", lowered.axis.title()),
                format!("add `{lowered}` under `Axes:`"),
            );
        }
    }
    Some(grades)
}

/// A prose edit adds the plain-English section if it is missing. The verdict's goal is its text.
fn with_plain_english(body: &str, written: &WrittenVerdict, page: &VerdictText<'_>) -> String {
    let goal =
        written.parts.goal.as_ref().filter(|_| Body::new(body).section(PLAIN_ENGLISH).is_none());
    let Some(goal) = goal else { return body.to_owned() };
    if let Some(fault) = too_many_words("the goal", &goal.text, PLAIN_ENGLISH_WORDS) {
        page.report(
            &goal.place,
            fault.help(format!("shorten it, or give the body its own `## {PLAIN_ENGLISH}`")),
        );
    }
    let end = line_end(body);
    let section = format!("## {PLAIN_ENGLISH}{end}{end}{}", goal.text);
    match Execution::find(body)
        .map(|block| block.start)
        .or(Footer::find(body).map(|footer| footer.start))
    {
        Some(at) => format!("{}{section}{end}{end}{}", &body[..at], &body[at..]),
        None => appended(body, &section),
    }
}
