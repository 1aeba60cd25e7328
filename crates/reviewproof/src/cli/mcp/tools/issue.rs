//! The tools that take an issue to its verdict.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use jiff::Timestamp;
use reviewproof_core::text::{printable_line, shell_word};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::issue_actions::Judged;
use crate::cli::mcp::call::{Call, Flow};
use crate::cli::mcp::schema;
use crate::cli::mcp::tool::Argument::{Handle, Optional, Plain, Required, Written};
use crate::cli::mcp::tool::{Effect, Tool};
use crate::host::{Caller, FolderHost};
use crate::issue::{self, IssueCommand, IssueDecision, ScopeDisposition};
use crate::operations::{IssueBaselineRequest, IssueTraceRequest, IssueVerdictRequest};
use crate::{Host, Input, Operation, Report, Repository, Result, codes};

pub(super) const BASELINE: Tool = Tool {
    name: "issue_baseline",
    about: "Starts to validate a GitHub issue: pins the commit to trace it at, and lists its \
            criteria. It runs nothing, and lists the commands whose output it still needs.",
    effect: Effect::Reads,
    arguments: &[
        Required(IssueBaselineRequest::NAME, &["reference"]),
        Plain(
            IssueBaselineRequest::NAME,
            &["issue", "repo_view", "fetched", "timeline", "pulls", "remote_heads"],
        ),
        Optional(
            IssueBaselineRequest::NAME,
            &["target", "default_branch", "pins", "unscored_titles"],
        ),
    ],
    run: baseline,
};

pub(super) const TRACE: Tool = Tool {
    name: "issue_trace",
    about: "Searches an issue's baseline as `git grep` does. Without `patterns`, lists the commits of \
            the last seven days on `paths`.",
    effect: Effect::Reads,
    arguments: &[
        Handle("baseline", "The handle that `issue_baseline` gave."),
        Plain(IssueTraceRequest::NAME, &["paths", "patterns", "syntax", "ignore_case"]),
    ],
    run: trace,
};

pub(super) const VERDICT: Tool = Tool {
    name: "issue_verdict",
    about: "Checks your claims about an issue at its baseline, scores it, and saves the verdict in \
            `.ephemeral/`.",
    effect: Effect::Adds,
    arguments: &[
        Handle("baseline", "The handle that `issue_baseline` gave."),
        Written(IssueVerdictRequest::NAME, "judgement", || {
            schema::of("object", "By the schema that `issue_baseline` gave.")
        }),
    ],
    run: verdict,
};

/// The repository that an issue is traced in: the served one, or a clone of another.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Checkout(Option<PathBuf>);

impl Checkout {
    /// Lends `then` its host, which reads documents where `call` does.
    pub(super) fn with<T>(
        &self,
        call: &Call<'_>,
        then: impl FnOnce(&dyn Host) -> Result<T>,
    ) -> Result<T> {
        let Some(folder) = &self.0 else { return then(call.host) };
        then(&FolderHost::new(&Repository::open(folder)?, Caller::Agent(call.host.folder())))
    }

    pub(super) fn run<O: Operation>(
        &self,
        call: &Call<'_>,
        request: &O,
    ) -> Result<Report<O::Output>> {
        self.with(call, |host| request.run(host))
    }

    /// Makes `command` work from the served folder.
    pub(super) fn direct(&self, command: &mut IssueCommand) {
        if let (Some(folder), Some("git")) = (&self.0, command.argv.first().map(String::as_str)) {
            command.argv.splice(1..1, ["-C".to_owned(), folder.to_string_lossy().into_owned()]);
        }
    }

    fn git(&self) -> String {
        self.0.as_deref().map_or("git".to_owned(), |folder| format!("git -C {}", word(folder)))
    }
}

fn word(path: &Path) -> String {
    shell_word(&path.to_string_lossy()).into_owned()
}

/// What `issue_baseline` keeps for the later steps.
#[derive(Serialize, Deserialize)]
pub(super) struct Pinned {
    pub(super) baseline: Value,
    /// The issue as it was read then, whatever becomes of its file.
    pub(super) issue: Option<Value>,
    pub(super) checkout: Checkout,
}

fn baseline(call: &mut Call<'_>) -> Flow<String> {
    let mut request = call.request::<IssueBaselineRequest>(json!({}))?;
    let issue = call.host.read_optional("issue", &request.issue)?;
    let issue = issue.as_ref().and_then(|it| it.bytes());
    request.issue = issue.map(Input::bytes);

    let (mut checkout, mut outcome) = (Checkout::default(), request.run(call.host));
    if let Err(error) = &outcome
        && error.code() == codes::WRONG_REPOSITORY
        && let Some(name) = &error.cause().expected
    {
        let folder = call.session.clones.folder_of(name)?;
        if !folder.join(".git").exists() {
            call.say(&printable_line(&format!(
                "clone: gh repo clone {} {}",
                shell_word(name),
                word(&folder)
            )));
            return Ok(
                "The issue is of another repository. Run this command, and call again.".into()
            );
        }
        checkout = Checkout(Some(folder));
        outcome = checkout.run(call, &request);
    }
    let mut report = outcome?;
    let commands = report.result.iter_mut().flat_map(|baseline| &mut baseline.commands);
    commands.for_each(|command| checkout.direct(command));
    call.print(&request, &report);
    let baseline = call.conclude(report)?;

    let git = checkout.git();
    let snapshot = issue.map(|bytes| json!({"base64": BASE64_STANDARD.encode(bytes)}));
    let handle =
        call.keep("baseline", &Pinned { baseline: json!(baseline), issue: snapshot, checkout });
    let verdict = format!("call `issue_verdict` with baseline \"{handle}\"");
    let (Some(commit), Some(_)) = (&baseline.commit, issue) else {
        return Ok(format!(
            "Run the commands above, and call again with what they print: `issue` takes that of \
             `read-issue`, and `fetched` says that `fetch` succeeded. If the issue or the branch \
             cannot be had, {verdict} and empty `claims`, which says that it is blocked."
        ));
    };
    call.say(&schema::told("`judgement`", issue::judgement_schema()));
    let lookups = match baseline.commands.is_empty() {
        true => "",
        false => {
            "Run any command above that you have not tried, and if it succeeds call again with \
             its output added (`pulls` takes that of each `read-pull`). Otherwise go on. "
        }
    };
    Ok(format!(
        "{lookups}Trace each claim of the issue with `issue_trace` and `{git} show {commit}:PATH`, \
         then {verdict}. Only for closing must each criterion be proved, and each unread entry, which \
         is any other text, be proved or dismissed."
    ))
}

fn trace(call: &mut Call<'_>) -> Flow<String> {
    let Pinned { baseline, checkout, .. } = call.kept()?;
    let mut request = call.request::<IssueTraceRequest>(json!({"baseline": baseline}))?;
    if request.patterns.is_empty() {
        request.now = Timestamp::try_from(call.host.now()).ok().map(|now| now.to_string());
    }
    let report = checkout.run(call, &request)?;
    call.print(&request, &report);
    call.conclude(report)?;
    Ok("Trace what is left, then call `issue_verdict` with the same baseline.".into())
}

fn verdict(call: &mut Call<'_>) -> Flow<String> {
    let pinned: Pinned = call.kept()?;
    let fixed = json!({"baseline": pinned.baseline, "issue": pinned.issue});
    let report = pinned.checkout.run(call, &call.request::<IssueVerdictRequest>(fixed)?)?;
    if let Some(verdict) = &report.result {
        let edits = verdict.edits.iter().map(|edit| format!("- {edit}"));
        let gist =
            [verdict.headline.clone()].into_iter().chain(edits).chain(verdict.next_step.clone());
        let stem = format!("issue-{}-verdict", pinned.baseline["number"]);
        call.file_report(&stem, &verdict.markdown, &Vec::from_iter(gist).join("\n"));
    }
    let verdict = call.conclude(report)?;

    let tell = "Give the user the lines above and the report's path. Do not retype the report.";
    let acts = match (verdict.decision, verdict.scope) {
        (IssueDecision::Blocked, _) => return Ok(tell.to_owned()),
        (IssueDecision::Completed | IssueDecision::Invalid, _) => {
            "\"close issue\", call `issue_close`"
        }
        (_, ScopeDisposition::Ok) => "\"update issue\", call `issue_update`",
        _ => "\"update issue\" or \"split issue\", call `issue_update` or `issue_split`",
    };
    let judgement = call.take("judgement").unwrap_or_default();
    let handle = call.keep("verdict", &Judged::new(pinned, judgement, verdict));
    Ok(format!("{tell} Only if they then say {acts} with verdict \"{handle}\"."))
}
