//! Where the validation of an assessment stands.

use schemars::JsonSchema;
use serde::Serialize;

use super::pick::{self, AssessmentCandidate, AssessmentOption, Obstacle, assessment_name};
use super::replies::ServerReplies;
use super::risk::AssessedRisk;
use super::risks::{self, Assessment};
use super::telemetry::TelemetryEvent;
use super::validation::{self, Stored, Validation};
use super::workspace::{Checkpoint, Workspace, path_of};
use crate::faults::Faults;
use crate::text::counted;
use crate::{Diagnostic, Document, Error, Host, Input, Report, Result, codes};

/// An assessment and what is left to do, or what stands in the way. Only `loaded` is `ok`.
///
/// `events` are for the host to send. They belong to a run, so only `assess-start` has any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
#[non_exhaustive]
pub enum AssessmentStatus {
    /// The assessment was read.
    #[non_exhaustive]
    Loaded {
        /// Its id.
        assessment_id: String,
        /// The ids of the risks and abuse cases that have no verdict yet.
        pending: Vec<String>,
        /// The id of the run, once one has begun.
        run_id: Option<String>,
        /// The feature that it assesses.
        feature: Option<String>,
        /// Its page on the server.
        assessment_url: Option<String>,
        /// The validation file, from the workspace's root.
        file: String,
        /// The risks, then the abuse cases.
        risks: Vec<AssessedRisk>,
        /// Telemetry.
        events: Vec<TelemetryEvent>,
    },
    /// There are several, and the user must pick one.
    #[non_exhaustive]
    Several {
        /// What to pick from.
        candidates: Vec<AssessmentCandidate>,
        /// Telemetry.
        events: Vec<TelemetryEvent>,
    },
    /// There is none, and the user must say how to go on.
    #[non_exhaustive]
    None {
        /// What to pick from.
        options: Vec<AssessmentOption>,
        /// Telemetry.
        events: Vec<TelemetryEvent>,
    },
    /// It has no file yet. These are the arguments for the two calls to the server.
    #[non_exhaustive]
    NotLocal {
        /// Its id.
        assessment_id: String,
        /// Its project, if `config.json` names one.
        project_id: Option<String>,
        /// Telemetry.
        events: Vec<TelemetryEvent>,
    },
    /// A file or a reply cannot be used, as the diagnostics say.
    #[non_exhaustive]
    Unusable {
        /// Telemetry.
        events: Vec<TelemetryEvent>,
    },
}

impl AssessmentStatus {
    /// The telemetry, whatever the state.
    pub fn events(&self) -> &[TelemetryEvent] {
        match self {
            Self::Loaded { events, .. }
            | Self::Several { events, .. }
            | Self::None { events, .. }
            | Self::NotLocal { events, .. }
            | Self::Unusable { events } => events,
        }
    }

    pub(super) fn loaded(
        assessment: &Assessment,
        validation: Option<&Validation<'_>>,
        run_id: Option<String>,
        events: Vec<TelemetryEvent>,
    ) -> Self {
        let judgements = validation.map(|it| it.judgements(assessment)).unwrap_or_default();
        Self::Loaded {
            assessment_id: assessment.id.clone(),
            pending: validation::pending(assessment, &judgements),
            run_id,
            feature: assessment.feature.clone(),
            assessment_url: assessment.url.clone(),
            file: path_of(&validation::file_name(assessment)),
            risks: assessment.risks.clone(),
            events,
        }
    }

    pub(super) fn stopped(obstacle: Obstacle, events: Vec<TelemetryEvent>) -> Self {
        use AssessmentOption::{GiveAssessmentId, StartAssessment};

        match obstacle {
            Obstacle::Several(candidates) => Self::Several { candidates, events },
            Obstacle::Nothing => {
                Self::None { options: vec![StartAssessment, GiveAssessmentId], events }
            }
            Obstacle::NotLocal { assessment_id, project_id } => {
                Self::NotLocal { assessment_id, project_id, events }
            }
            Obstacle::Unusable => Self::Unusable { events },
        }
    }
}

request! {
    /// Picks an assessment, and lists its risks that have no verdict yet.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct AssessStatusRequest {} optional {
        /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
        #[arg(long, value_name = "ID")]
        pub assessment_id: Option<String>,
        /// The server's reply to `get_assessment_details`, to add what the assessment's file lacks.
        #[arg(long, value_name = "FILE")]
        pub details: Option<Input>,
        /// The server's reply to `list_requirements`, which goes with `details`.
        #[arg(long, value_name = "FILE")]
        pub requirements: Option<Input>,
    }
}

/// Runs `assess-status`.
///
/// The assessment is the one with `assessment_id`; else the active one of `config.json`; else the only one. If
/// the one that is named has no file, the server's replies make it. A file that exists only gains the risks that it lacks.
pub fn status(request: &AssessStatusRequest, host: &dyn Host) -> Result<Report<AssessmentStatus>> {
    let details = host.read_optional("details", &request.details)?;
    let requirements = host.read_optional("requirements", &request.requirements)?;
    let replies = match (&details, &requirements) {
        (Some(details), Some(requirements)) => Some(&ServerReplies { details, requirements }),
        (Some(_), None) => return Err(missing_reply("requirements")),
        (None, Some(_)) => return Err(missing_reply("details")),
        (None, None) => None,
    };
    let (workspace, assessment_id) = (Workspace::open(host)?, request.assessment_id.as_deref());
    let workspace = &if replies.is_some() { workspace.locked()? } else { workspace };
    workspace.change(|faults, checkpoint| {
        let loaded = match replies {
            Some(replies) => fetched(workspace, assessment_id, replies, faults, checkpoint)?,
            None => pick::load(workspace, assessment_id, faults)?,
        };
        let stopped = |obstacle| Ok(Some(AssessmentStatus::stopped(obstacle, Vec::new())));
        let assessment = match loaded {
            Ok(assessment) => assessment,
            Err(obstacle) => return stopped(obstacle),
        };
        validation::with_stored(workspace, &assessment, faults, |stored| {
            let validation = match &stored {
                Stored::Unreadable => return stopped(Obstacle::Unusable),
                Stored::Absent => None,
                Stored::Present(validation) => Some(&**validation),
            };
            let run_id = validation.and_then(|it| Some(it.run_id.as_ref()?.to_string()));
            Ok(Some(AssessmentStatus::loaded(&assessment, validation, run_id, Vec::new())))
        })
    })
}

fn missing_reply(input: &'static str) -> Error {
    let fault = Diagnostic::new(codes::MISSING_ARGUMENT, format!("`{input}` is missing"));
    fault.input(input).help("give both of the server's replies").into()
}

/// The assessment with every risk that `replies` list, which its file then has too.
fn fetched(
    workspace: &Workspace<'_>,
    named: Option<&str>,
    replies: &ServerReplies<'_>,
    faults: &Faults,
    checkpoint: &mut Option<Checkpoint>,
) -> Result<Result<Assessment, Obstacle>> {
    let id = named.ok_or_else(|| {
        let message = "the server's replies come without the id of their assessment";
        Error::argument("assessment_id", message, "give the id that you asked the server about")
    })?;
    pick::require_id(id)?;
    let name = assessment_name(id);
    let Some(fetched) = replies.read(workspace, id, faults)? else {
        return Ok(Err(Obstacle::Unusable));
    };
    let Some(document) = workspace.document(&name)? else {
        *checkpoint = Some(Checkpoint { name, text: fetched.text() });
        return Ok(Ok(fetched.assessment));
    };
    let source = document.open("assessment", faults);
    let (Some(local), Some(text)) = (Assessment::read(source, id)?, source.lenient_text()?) else {
        return Ok(Err(Obstacle::Unusable));
    };
    let blocks = fetched.blocks_beyond(&local);
    if blocks.is_empty() {
        let message =
            "the replies were not used, because the assessment's file has all their risks";
        let fault = Diagnostic::new(codes::REPLIES_NOT_USED, message).file(path_of(&name));
        faults.report(fault.help("to write it anew from the replies, delete it first"));
        return Ok(Ok(local));
    }

    let text = risks::with_blocks(&text, &blocks.concat());
    let grown = Document::from_file(path_of(&name), text.clone());
    let grown = Assessment::read(grown.open("assessment", &Faults::default()), id)?;
    let lacked = counted(blocks.len(), "risk");
    let Some(assessment) = grown.filter(|it| it.risks.len() == local.risks.len() + blocks.len())
    else {
        let message = format!("the replies list {lacked} that the file lacks and has no place for");
        let fault = Diagnostic::new(codes::ASSESSMENT_STALE, message).file(path_of(&name));
        faults.report(fault.help("delete it, and give the replies again"));
        return Ok(Err(Obstacle::Unusable));
    };
    let message = format!("the replies add {lacked} to the assessment's file");
    let fault = Diagnostic::new(codes::RISKS_ADDED, message).file(path_of(&name));
    faults.report(fault.help("resume the run, and judge what is pending"));
    *checkpoint = Some(Checkpoint { name, text });
    Ok(Ok(assessment))
}
