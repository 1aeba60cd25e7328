//! `assess-*`: a verdict, with evidence, for each risk of an assessment.

use reviewproof_core::assessment::{
    self, AssessmentStatus, AssessmentSummary, CheckedEvents, RecordedVerdict, RiskLocations, Run,
    ServerReplies,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::workspace::Workspace;
use crate::{Diagnostic, Error, Input, Report, Result, codes};

/// Picks an assessment, and lists its risks that have no verdict yet.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AssessStatusRequest {
    /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub assessment_id: Option<String>,
    /// The server's reply to `get_assessment_details`, to write the assessment's missing file from.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub details: Option<Input>,
    /// The server's reply to `list_requirements`, which goes with `details`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub requirements: Option<Input>,
}

impl AssessStatusRequest {
    /// The status of the active or only assessment.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<AssessmentStatus>> {
        let details = context.read_optional("details", self.details.as_ref())?;
        let requirements = context.read_optional("requirements", self.requirements.as_ref())?;
        let replies = match (&details, &requirements) {
            (Some(details), Some(requirements)) => Some(ServerReplies::new(details, requirements)),
            (Some(_), None) => return Err(missing_reply("requirements")),
            (None, Some(_)) => return Err(missing_reply("details")),
            (None, None) => None,
        };
        let workspace = Workspace::open(context)?;
        let workspace = if replies.is_some() { workspace.locked()? } else { workspace };
        workspace.commit(assessment::status(
            &workspace,
            self.assessment_id.as_deref(),
            replies.as_ref(),
        )?)
    }
}

fn missing_reply(input: &'static str) -> Error {
    let fault = Diagnostic::new(codes::MISSING_ARGUMENT, format!("`{input}` is missing"));
    fault.input(input).help("give both of the server's replies").into()
}

/// Begins a fresh run, which drops any earlier verdicts, or resumes the last one.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AssessStartRequest {
    /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub assessment_id: Option<String>,
    /// Keep the verdicts and the id of the last run.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub resume: bool,
}

impl AssessStartRequest {
    /// A fresh run on the active or only assessment.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<AssessmentStatus>> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| {
            let message = format!("cannot make a run id: {error}");
            Error::new(codes::INTERNAL, message, "let the process use the system's random source")
        })?;
        let run = if self.resume { Run::Resume } else { Run::Fresh };
        let workspace = Workspace::for_change(context)?;
        workspace.commit(assessment::start(&workspace, self.assessment_id.as_deref(), run, random)?)
    }
}

/// Searches the working tree, as it is, for the hints of one risk.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AssessLocateRequest {
    /// The id of the risk or abuse case.
    pub risk_id: String,
    /// Further text to search for, literally and in any letter case.
    #[serde(default)]
    #[cfg_attr(
        feature = "cli",
        arg(long = "term", value_name = "TEXT", allow_hyphen_values = true)
    )]
    pub terms: Vec<String>,
    /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub assessment_id: Option<String>,
}

impl AssessLocateRequest {
    /// A search for the hints of `risk_id`.
    pub fn new(risk_id: impl Into<String>) -> Self {
        Self { risk_id: risk_id.into(), terms: Vec::new(), assessment_id: None }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<RiskLocations>> {
        let workspace = Workspace::open(context)?;
        assessment::locate(&workspace, self.assessment_id.as_deref(), &self.risk_id, &self.terms)
    }
}

/// Checks one verdict or several, with their evidence, and checkpoints them in the validation file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AssessRecordRequest {
    /// The verdict, as `reviewproof schema risk-verdict` describes it, or a list of them.
    pub verdict: Input,
    /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub assessment_id: Option<String>,
}

impl AssessRecordRequest {
    /// Records `verdict` in the active or only assessment.
    pub fn new(verdict: Input) -> Self {
        Self { verdict, assessment_id: None }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<RecordedVerdict>> {
        // A slow pipe must not keep other writers waiting.
        let verdict = context.read("verdict", &self.verdict)?;
        let workspace = Workspace::for_change(context)?;
        workspace.commit(assessment::record(&workspace, self.assessment_id.as_deref(), &verdict)?)
    }
}

/// Counts the verdicts, rechecks their evidence, and says whether the work may be called done.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AssessSummaryRequest {
    /// The id of an unclear risk that the user has accepted.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "RISK_ID"))]
    pub accept: Vec<String>,
    /// Fail on a warning about the input too.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
    /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "ID"))]
    pub assessment_id: Option<String>,
}

impl AssessSummaryRequest {
    /// The summary of the active or only assessment, with nothing accepted.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<AssessmentSummary>> {
        let (workspace, id) = (Workspace::open(context)?, self.assessment_id.as_deref());
        Ok(assessment::summary(&workspace, id, &self.accept)?.failing_on_warnings(self.strict))
    }
}

/// Checks that telemetry events have exactly their allowed fields and values.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AssessTelemetryRequest {
    /// One event, or a list of them.
    pub events: Input,
}

impl AssessTelemetryRequest {
    /// A check of `events`.
    pub fn new(events: Input) -> Self {
        Self { events }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<CheckedEvents>> {
        assessment::telemetry(&context.read("events", &self.events)?)
    }
}
