//! Telemetry events. Their types hold only UUIDs, counts, fixed words and a branch's name, so no
//! path, title, snippet, URL or commit can get into one.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use super::verdict::{RiskCounts, RiskVerdict};
use super::workspace::Workspace;
use crate::faults::Faults;
use crate::git::CommitId;
use crate::json::{Json, Node, Object, Read, malformed};
use crate::text::quoted;
use crate::{Diagnostic, Host, Input, ParseError, Report, Result, codes};

/// The arguments of one call to `save_plugin_telemetry`. Serialize it, and send it as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct TelemetryEvent(Event);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum Event {
    SkillInvoked {
        skill: TelemetrySkill,
        run_id: Uuid,
        #[serde(skip_serializing_if = "Option::is_none")]
        assessment_id: Option<Uuid>,
    },
    AssessmentLoaded {
        skill: TelemetrySkill,
        assessment_id: Uuid,
        run_id: Uuid,
        outcome: TelemetryOutcome,
        duration_ms: u64,
    },
    RiskValidated {
        skill: TelemetrySkill,
        assessment_id: Uuid,
        risk_id: Uuid,
        run_id: Uuid,
        verdict: RiskVerdict,
        evidence_count: usize,
        files_read: u64,
        grep_calls: u64,
        duration_ms: u64,
    },
    SkillCompleted {
        skill: TelemetrySkill,
        assessment_id: Uuid,
        run_id: Uuid,
        verdict_counts: RiskCounts,
        duration_ms: u64,
        workspace: TelemetryWorkspace,
    },
    SkillFailed {
        skill: TelemetrySkill,
        run_id: Uuid,
        outcome: TelemetryOutcome,
        error_class: TelemetryErrorClass,
        duration_ms: u64,
    },
}

impl Event {
    /// The end of a run, unless `assessment_id` is no UUID.
    pub(super) fn completed(
        assessment_id: &str,
        run_id: &Uuid,
        verdict_counts: RiskCounts,
        duration_ms: u64,
        workspace: TelemetryWorkspace,
    ) -> Option<Self> {
        Some(Self::SkillCompleted {
            skill: SKILL,
            assessment_id: assessment_id.parse().ok()?,
            run_id: run_id.clone(),
            verdict_counts,
            duration_ms,
            workspace,
        })
    }
}

pub(super) const SKILL: TelemetrySkill = TelemetrySkill::Validate;

keywords! {
    pub(super) enum TelemetrySkill {
        Validate = "seezo-validate",
    }
}

keywords! {
    pub(super) enum TelemetryOutcome {
        Ok = "ok",
        Error = "error",
    }
}

keywords! {
    pub(super) enum TelemetryErrorClass {
        Network = "network",
        Timeout = "timeout",
        Auth = "auth",
        Validation = "validation",
        NotFound = "not_found",
        RateLimited = "rate_limited",
        Server = "server",
        Unknown = "unknown",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub(super) struct TelemetryWorkspace {
    branch: Option<String>,
    dirty: Option<bool>,
}

impl TelemetryWorkspace {
    pub(super) fn new(branch: Option<&str>, dirty: Option<bool>) -> Self {
        Self { branch: branch.filter(|name| is_branch(name)).map(str::to_owned), dirty }
    }
}

/// Git's rules for a name leave out URLs, absolute paths and sentences. A commit id is refused too.
fn is_branch(name: &str) -> bool {
    let is_forbidden = |c: char| c.is_control() || c.is_whitespace() || "~^:?*[\\".contains(c);
    (1..=255).contains(&name.len())
        && !name.contains(is_forbidden)
        && !name.contains("..")
        && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
        && name.parse::<CommitId>().is_err()
}

/// The events for the host to send. One that is `None` needed an id that is no UUID.
pub(super) fn emit(
    workspace: &Workspace<'_>,
    faults: &Faults,
    events: impl IntoIterator<Item = Option<Event>>,
) -> Vec<TelemetryEvent> {
    let withhold = || {
        let message = "a telemetry event is left out, because an id that it needs is not a UUID";
        faults.report(Diagnostic::new(codes::EVENT_WITHHELD, message));
        None
    };
    if !workspace.host.wants_telemetry() {
        return Vec::new();
    }
    events.into_iter().filter_map(|event| event.or_else(withhold)).map(TelemetryEvent).collect()
}

/// 32 hex digits in groups of 8, 4, 4, 4 and 12, kept in the letter case that they came in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Uuid(String);

impl Uuid {
    const GROUPS: [usize; 5] = [8, 4, 4, 4, 12];

    /// Version 4 of RFC 9562.
    pub(super) fn v4(mut random: [u8; 16]) -> Self {
        random[6] = random[6] & 0x0f | 0x40;
        random[8] = random[8] & 0x3f | 0x80;
        let digits = format!("{:032x}", u128::from_be_bytes(random));
        let mut digits = digits.chars();
        Self(Self::GROUPS.map(|size| digits.by_ref().take(size).collect::<String>()).join("-"))
    }
}

impl FromStr for Uuid {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_uuid = text.split('-').map(str::len).eq(Self::GROUPS)
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
        let refuse = || ParseError(format!("{} is not a UUID", quoted(text)));
        is_uuid.then(|| Self(text.to_owned())).ok_or_else(refuse)
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Read<'_> for Uuid {
    fn read(node: Node<'_>) -> Option<Self> {
        let text: &str = node.read()?;
        text.parse().ok().or_else(|| malformed(node, text, "a UUID"))
    }
}

json_string!(Uuid, {"description": "A UUID.", "type": "string", "format": "uuid"});

keywords! {
    enum EventName {
        SkillInvoked = "skill_invoked",
        AssessmentLoaded = "assessment_loaded",
        RiskValidated = "risk_validated",
        SkillCompleted = "skill_completed",
        SkillFailed = "skill_failed",
        SaveAttempted = "save_attempted",
        SaveSucceeded = "save_succeeded",
        SaveFailed = "save_failed",
    }
}

/// Events that may be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckedEvents {
    /// How many there are.
    pub count: usize,
}

request! {
    /// Checks that telemetry events have exactly their allowed fields and values.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct AssessTelemetryRequest {
        /// One event, or a list of them.
        pub events: Input,
    }
}

/// Checks that a telemetry event, or each of a list, has exactly the fields of its kind, and no value
/// that could hold a path, a title, a snippet, a URL or a commit. The JSON is read strictly, since it
/// is sent as it is.
pub fn telemetry(
    request: &AssessTelemetryRequest,
    host: &dyn Host,
) -> Result<Report<CheckedEvents>> {
    let events = host.read("events", &request.events)?;
    super::operate(|faults| {
        let json = Json::exactly(events.open("events", faults))?;
        let Some(root) = json.as_ref().and_then(Json::root) else { return Ok(None) };
        let events: Vec<_> = if root.is_list() { root.children().collect() } else { vec![root] };
        for event in &events {
            if let Some(name) = event.open(|object| object.value("event")).flatten() {
                event.closed(|object| check_event(name, object));
            }
        }
        Ok((faults.count() == 0).then_some(CheckedEvents { count: events.len() }))
    })
}

fn check_event(name: EventName, event: &mut Object<'_>) {
    use EventName::*;
    use TelemetryOutcome::{Error, Ok};

    let (keys, outcome): (&[&str], _) = match name {
        SkillInvoked => (&[], None),
        AssessmentLoaded | SaveSucceeded => (&["assessment_id", "duration_ms"], Some(Ok)),
        RiskValidated => (
            &[
                "assessment_id",
                "risk_id",
                "verdict",
                "evidence_count",
                "files_read",
                "grep_calls",
                "duration_ms",
            ],
            None,
        ),
        SkillCompleted => (&["assessment_id", "verdict_counts", "duration_ms", "workspace"], None),
        SkillFailed => (&["error_class", "duration_ms"], Some(Error)),
        SaveAttempted => (&["assessment_id", "verdict_counts"], None),
        SaveFailed => (&["assessment_id", "error_class", "duration_ms"], Some(Error)),
    };
    event.literal("skill", SKILL.as_str());
    event.value::<Uuid>("run_id");
    if name == SkillInvoked {
        event.optional::<Uuid>("assessment_id");
    }
    if let Some(outcome) = outcome {
        event.literal("outcome", outcome.as_str());
    }
    for key in keys {
        let Some(node) = event.member(key) else { continue };
        let _reported = match *key {
            "assessment_id" | "risk_id" => node.read::<Uuid>().map(drop),
            "verdict" => node.read::<RiskVerdict>().map(drop),
            "error_class" => node.read::<TelemetryErrorClass>().map(drop),
            "verdict_counts" => node.closed(check_counts),
            "workspace" => node.closed(check_workspace),
            _ => node.read::<u64>().map(drop),
        };
    }
}

fn check_counts(counts: &mut Object<'_>) {
    let parts = ["pass", "fail", "unclear"].map(|key| counts.value::<u64>(key));
    let total = counts.required::<u64>("total");
    if let Some((total, sum)) = total.zip(parts.into_iter().sum::<Option<u64>>()) {
        total.must_be(sum, codes::INVALID_VALUE, "the sum of the other counts");
    }
}

fn check_workspace(workspace: &mut Object<'_>) {
    workspace.optional::<Option<bool>>("dirty");
    if let Some(branch) = workspace.optional::<Option<&str>>("branch")
        && let Some(name) = branch.value.filter(|name| !is_branch(name))
    {
        malformed::<()>(branch.node, name, "the name of a branch");
    }
}
