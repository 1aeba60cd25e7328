//! Beginning a run, or taking one up again.

use super::host::{Checkpoint, Host, Staged, elapsed, now, path_of};
use super::pick::{self, Obstacle};
use super::risks::Assessment;
use super::status::AssessmentStatus;
use super::telemetry::{self, Event, SKILL, TelemetryErrorClass, TelemetryOutcome, Uuid};
use super::validation::{self, Stored, Validation};
use crate::faults::Faults;
use crate::text::counted;
use crate::{Diagnostic, Result, codes};

/// What becomes of the verdicts that an assessment already has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Run {
    /// They are dropped, and the run gets a new id.
    Fresh,
    /// They are kept, and so is the run's id.
    Resume,
}

/// Begins or resumes a run on the assessment that [`status`](super::status) would pick.
///
/// A new run id is made of the 16 `random` bytes. A run that fails at once has one too, for its
/// `skill_failed` event. Where the user or the server must be asked first, nothing has begun or
/// failed, and there are no events.
pub fn start(
    host: &dyn Host,
    assessment_id: Option<&str>,
    run: Run,
    random: [u8; 16],
) -> Result<Staged<AssessmentStatus>> {
    let (began, new_id) = (now(host), Uuid::v4(random));
    let invoked = |run_id: &Uuid| Event::SkillInvoked {
        skill: SKILL,
        run_id: run_id.clone(),
        assessment_id: assessment_id.and_then(|id| id.parse().ok()),
    };
    Staged::of(|faults, checkpoint| {
        let stop = |obstacle, error_class: Option<TelemetryErrorClass>| {
            let failed = error_class.map(|error_class| Event::SkillFailed {
                skill: SKILL,
                run_id: new_id.clone(),
                outcome: TelemetryOutcome::Error,
                error_class,
                duration_ms: elapsed(host, Some(began)),
            });
            let events =
                failed.into_iter().flat_map(|failed| [Some(invoked(&new_id)), Some(failed)]);
            Ok(Some(AssessmentStatus::stopped(obstacle, telemetry::emit(host, faults, events))))
        };
        let assessment = match pick::load(host, assessment_id, faults)? {
            Ok(assessment) => assessment,
            Err(it @ Obstacle::Nothing) => return stop(it, Some(TelemetryErrorClass::NotFound)),
            Err(it @ Obstacle::Unusable) => return stop(it, Some(TelemetryErrorClass::Validation)),
            Err(it @ (Obstacle::Several(_) | Obstacle::NotLocal { .. })) => return stop(it, None),
        };
        let duration_ms = elapsed(host, Some(began));
        let go_on = |validation: Option<&Validation<'_>>, run_id: &Uuid| {
            let loaded = assessment.id.parse().ok().map(|assessment_id| Event::AssessmentLoaded {
                skill: SKILL,
                assessment_id,
                run_id: run_id.clone(),
                outcome: TelemetryOutcome::Ok,
                duration_ms,
            });
            let events = telemetry::emit(host, faults, [Some(invoked(run_id)), loaded]);
            Ok(Some(AssessmentStatus::loaded(
                &assessment,
                validation,
                Some(run_id.to_string()),
                events,
            )))
        };

        let name = validation::file_name(&assessment);
        if run == Run::Fresh {
            dropped(host, &assessment).into_iter().for_each(|warning| faults.report(warning));
            let text = validation::fresh(&assessment, &new_id, began, &host.workspace());
            *checkpoint = Some(Checkpoint { name, text });
            return go_on(None, &new_id);
        }
        validation::with_stored(host, &assessment, faults, |stored| match stored {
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

/// The warning that a fresh run drops verdicts, if there are any. A file that cannot be read must not
/// keep a fresh run from replacing it.
fn dropped(host: &dyn Host, assessment: &Assessment) -> Option<Diagnostic> {
    let what = validation::with_stored(host, assessment, &Faults::default(), |stored| {
        Ok(match stored {
            Stored::Present(old) if !old.blocks.is_empty() => {
                Some(counted(old.blocks.len(), "verdict"))
            }
            Stored::Unreadable => Some("the unreadable file".to_owned()),
            Stored::Present(_) | Stored::Absent => None,
        })
    });
    let message = format!("the fresh run drops {} of the last one", what.ok()??);
    let warning = Diagnostic::new(codes::VERDICTS_DROPPED, message)
        .file(path_of(&validation::file_name(assessment)));
    Some(warning.help("to go on with a run, start with `resume`"))
}
