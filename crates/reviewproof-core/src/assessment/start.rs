//! Beginning a run, or taking one up again.

use super::pick::{self, Obstacle};
use super::replaced;
use super::status::AssessmentStatus;
use super::telemetry::{
    self, Event, SKILL, TelemetryErrorClass, TelemetryOutcome, TelemetryWorkspace, Uuid,
};
use super::validation::{self, Stored, Validation};
use super::verdict::RiskCounts;
use super::workspace::{Checkout, Checkpoint, Workspace};
use crate::{Host, Report, Result};

request! {
    /// Begins a fresh run, which sets any earlier verdicts aside, or resumes the last one.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct AssessStartRequest {} optional {
        /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
        #[arg(long, value_name = "ID")]
        pub assessment_id: Option<String>,
        /// Keep the verdicts and the id of the last run.
        #[arg(long)]
        pub resume: bool,
    }
}

/// Runs `assess-start`, on the assessment that [`status`](super::status) would pick.
///
/// A run that fails at once has an id too, for its `skill_failed` event. Where the user or the server
/// must be asked first, nothing has begun or failed, and there are no events.
pub fn start(request: &AssessStartRequest, host: &dyn Host) -> Result<Report<AssessmentStatus>> {
    let (new_id, assessment_id) = (Uuid::v4(host.random()?), request.assessment_id.as_deref());
    let workspace = &Workspace::for_change(host)?;
    let began = workspace.now();
    let invoked = |run_id: &Uuid| Event::SkillInvoked {
        skill: SKILL,
        run_id: run_id.clone(),
        assessment_id: assessment_id.and_then(|id| id.parse().ok()),
    };
    workspace.change(|faults, checkpoint| {
        let stop = |obstacle, error_class: Option<TelemetryErrorClass>| {
            let failed = error_class.map(|error_class| Event::SkillFailed {
                skill: SKILL,
                run_id: new_id.clone(),
                outcome: TelemetryOutcome::Error,
                error_class,
                duration_ms: workspace.elapsed(Some(began)),
            });
            let events =
                failed.into_iter().flat_map(|failed| [Some(invoked(&new_id)), Some(failed)]);
            Ok(Some(AssessmentStatus::stopped(
                obstacle,
                telemetry::emit(workspace, faults, events),
            )))
        };
        let assessment = match pick::load(workspace, assessment_id, faults)? {
            Ok(assessment) => assessment,
            Err(it @ Obstacle::Nothing) => return stop(it, Some(TelemetryErrorClass::NotFound)),
            Err(it @ Obstacle::Unusable) => return stop(it, Some(TelemetryErrorClass::Validation)),
            Err(it @ (Obstacle::Several(_) | Obstacle::NotLocal { .. })) => return stop(it, None),
        };
        let duration_ms = workspace.elapsed(Some(began));
        let go_on = |validation: Option<&Validation<'_>>, run_id: &Uuid| {
            let loaded = assessment.id.parse().ok().map(|assessment_id| Event::AssessmentLoaded {
                skill: SKILL,
                assessment_id,
                run_id: run_id.clone(),
                outcome: TelemetryOutcome::Ok,
                duration_ms,
            });
            let mut events = vec![Some(invoked(run_id)), loaded];
            // With no risk, no verdict is left to complete the run.
            if validation.is_none() && assessment.risks.is_empty() {
                let Checkout { branch, dirty, .. } = workspace.checkout();
                let state = TelemetryWorkspace::new(branch.as_deref(), dirty);
                let counts = RiskCounts::default();
                events.push(Event::completed(&assessment.id, run_id, counts, duration_ms, state));
            }
            let events = telemetry::emit(workspace, faults, events);
            Ok(Some(AssessmentStatus::loaded(
                &assessment,
                validation,
                Some(run_id.to_string()),
                events,
            )))
        };

        let name = validation::file_name(&assessment);
        if !request.resume {
            replaced::keep(workspace, &assessment)?
                .into_iter()
                .for_each(|warning| faults.report(warning));
            let text = validation::fresh(&assessment, &new_id, began, &workspace.checkout());
            *checkpoint = Some(Checkpoint { name, text });
            return go_on(None, &new_id);
        }
        validation::with_stored(workspace, &assessment, faults, |stored| match stored {
            Stored::Unreadable => stop(Obstacle::Unusable, Some(TelemetryErrorClass::Validation)),
            Stored::Absent => {
                faults.report(validation::not_started(&assessment));
                stop(Obstacle::Unusable, Some(TelemetryErrorClass::NotFound))
            }
            Stored::Present(validation) => {
                if validation.run_id.is_none() {
                    *checkpoint = Some(Checkpoint { name, text: validation.with_run_id(&new_id) });
                }
                go_on(Some(&validation), validation.run_id.as_ref().unwrap_or(&new_id))
            }
        })
    })
}
