//! Which assessment is meant: the one named, else the active one, else the only one.

use schemars::JsonSchema;
use serde::Serialize;

use super::risks::{self, Assessment};
use super::workspace::{FOLDER, Workspace, path_of};
use crate::faults::Faults;
use crate::json::{self, malformed};
use crate::text::{listed, quoted};
use crate::{Diagnostic, Error, Host, Result, codes};

const ID_RULE: &str = "an id with no `/`, `\\` or `..` that does not end in `.validation`";

/// One of several assessments that the user may mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AssessmentCandidate {
    /// Its id.
    pub assessment_id: String,
    /// The feature that it assesses.
    pub feature: Option<String>,
}

keywords! {
    /// What the user can do when there is no assessment.
    pub enum AssessmentOption {
        /// Run start-assessment on the feature's spec.
        StartAssessment = "start_assessment",
        /// Give the id of an assessment to fetch from the server.
        GiveAssessmentId = "give_assessment_id",
    }
}

/// Why no assessment was loaded. The fault has been reported.
pub(super) enum Obstacle {
    Several(Vec<AssessmentCandidate>),
    Nothing,
    NotLocal { assessment_id: String, project_id: Option<String> },
    Unusable,
}

pub(super) fn assessment_name(id: &str) -> String {
    format!("{id}.md")
}

/// An id becomes a file name, which must be in the folder and be no validation file's.
fn is_id(id: &str) -> bool {
    let is_unsafe = |c: char| matches!(c, '/' | '\\') || c.is_control();
    !(id.is_empty()
        || id.contains(is_unsafe)
        || id.contains("..")
        || id.to_ascii_lowercase().ends_with(".validation"))
}

pub(super) fn require_id(id: &str) -> Result<()> {
    if is_id(id) {
        return Ok(());
    }
    let message = format!("{} cannot be the id of an assessment", quoted(id));
    Err(Error::argument("assessment_id", message, format!("give {ID_RULE}")))
}

/// Whether `config.json` names an active assessment, or has a fault that could hide one.
pub fn has_active(host: &dyn Host) -> Result<bool> {
    let workspace = &Workspace::open(host)?;
    Ok(Config::read(workspace, &Faults::default())?.is_none_or(|config| config.active.is_some()))
}

/// Picks an assessment and reads it.
pub(super) fn load(
    workspace: &Workspace<'_>,
    named: Option<&str>,
    faults: &Faults,
) -> Result<Result<Assessment, Obstacle>> {
    let id = match pick(workspace, named, faults)? {
        Ok(id) => id,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    let name = assessment_name(&id);
    let Some(document) = workspace.document(&name)? else {
        let message = format!("the assessment {} has no file here", quoted(&id));
        let help = "wait for it to finish, or give `assess status` its id with the server's replies to `get_assessment_details` and `list_requirements`";
        faults.report(
            Diagnostic::new(codes::ASSESSMENT_NOT_LOCAL, message).file(path_of(&name)).help(help),
        );
        let project_id = Config::read(workspace, faults)?.and_then(|config| config.project_id);
        return Ok(Err(Obstacle::NotLocal { assessment_id: id, project_id }));
    };
    Ok(Assessment::read(document.open("assessment", faults), &id)?.ok_or(Obstacle::Unusable))
}

fn pick(
    workspace: &Workspace<'_>,
    named: Option<&str>,
    faults: &Faults,
) -> Result<Result<String, Obstacle>> {
    if let Some(id) = named {
        require_id(id)?;
        return Ok(Ok(id.to_owned()));
    }
    let Some(config) = Config::read(workspace, faults)? else { return Ok(Err(Obstacle::Unusable)) };
    if let Some(id) = config.active {
        return Ok(Ok(id));
    }
    let mut candidates = candidates(workspace)?;
    if candidates.len() > 1 {
        let ids = listed(candidates.iter().map(|candidate| &candidate.assessment_id));
        let message = format!("`{FOLDER}` has several assessments: {ids}");
        let help = "ask the user which is meant, and give its id with `--assessment-id`";
        faults.report(Diagnostic::new(codes::SEVERAL_ASSESSMENTS, message).help(help));
        return Ok(Err(Obstacle::Several(candidates)));
    }
    Ok(candidates.pop().map(|only| only.assessment_id).ok_or_else(|| {
        let message = format!("`{FOLDER}` has no assessment to validate against");
        let help = "run start-assessment, or give the id of an assessment to fetch from the server";
        faults.report(Diagnostic::new(codes::NO_ASSESSMENT, message).help(help));
        Obstacle::Nothing
    }))
}

fn candidates(workspace: &Workspace<'_>) -> Result<Vec<AssessmentCandidate>> {
    let mut candidates = Vec::new();
    // The faults of a candidate matter only once it is picked.
    let ignored = Faults::default();
    for name in &workspace.names {
        if let Some(id) = name.strip_suffix(".md").filter(|id| is_id(id) && !id.starts_with('.'))
            && let Some(document) = workspace.document(name)?
        {
            let text = document.open("assessment", &ignored).lenient_text()?;
            let feature = text.and_then(|text| risks::feature(&text));
            candidates.push(AssessmentCandidate { assessment_id: id.to_owned(), feature });
        }
    }
    Ok(candidates)
}

/// `.seezo/config.json`, which is never written here.
#[derive(Default)]
pub(super) struct Config {
    active: Option<String>,
    pub(super) project_id: Option<String>,
}

impl Config {
    pub(super) fn read(workspace: &Workspace<'_>, faults: &Faults) -> Result<Option<Self>> {
        let Some(document) = workspace.document("config.json")? else {
            return Ok(Some(Self::default()));
        };
        let before = faults.count();
        let config = json::read_lenient(document.open("config", faults), |json| {
            Ok(json.root_object().and_then(|root| {
                root.open(|object| {
                    let active = object.optional::<&str>("active_assessment_id");
                    let active = active.and_then(|at| match at.value.trim() {
                        "" => None,
                        id if is_id(id) => Some(id.to_owned()),
                        id => malformed(at.node, id, ID_RULE),
                    });
                    Self { active, project_id: object.optional_value("project_id") }
                })
            }))
        })?;
        Ok(config.filter(|_| faults.count() == before))
    }
}
