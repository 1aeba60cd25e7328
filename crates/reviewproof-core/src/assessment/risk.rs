//! One risk or abuse case.

use schemars::JsonSchema;
use serde::Serialize;

use crate::prose::is_nothing;
use crate::{Diagnostic, codes, markdown};

const DIGEST_DIGITS: usize = 12;
pub(super) const ABUSE_CASE_PREFIX: &str = "Abuse case:";
pub(super) const REFRESH: &str = "run start-assessment again to refresh the file";

keywords! {
    /// What an assessment asks a verdict for.
    pub enum RiskKind {
        /// A risk, whose id is a `risk_id`.
        Risk = "risk",
        /// An abuse case, whose id is an `abuse_case_id`.
        AbuseCase = "abuse_case",
    }
}

impl RiskKind {
    pub(super) fn id_key(self) -> &'static str {
        match self {
            Self::Risk => "risk_id",
            Self::AbuseCase => "abuse_case_id",
        }
    }

    /// The kind that `title` announces, and the rest of it.
    pub(super) fn of_title(title: &str) -> (Self, &str) {
        match title.split_at_checked(ABUSE_CASE_PREFIX.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(ABUSE_CASE_PREFIX) => {
                (Self::AbuseCase, rest.trim())
            }
            _ => (Self::Risk, title),
        }
    }
}

/// A risk or an abuse case of an assessment.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AssessedRisk {
    /// The id that the server gave it.
    pub id: String,
    /// Whether it is a risk or an abuse case.
    pub kind: RiskKind,
    /// Its title.
    pub title: String,
    /// Its severity, in the server's words.
    pub severity: Option<String>,
    /// Its category, in the server's words.
    pub category: Option<String>,
    /// Why it is a risk.
    pub rationale: Option<String>,
    /// How the server would mitigate it.
    pub recommended_mitigation: Option<String>,
    /// Where to look for the mitigation, each as a line of Markdown.
    pub hints: Vec<String>,
}

impl AssessedRisk {
    /// A hash of what it says, by which a verdict is known to be about it. Layout does not count.
    pub(super) fn digest(&self) -> String {
        let fields = [&self.severity, &self.rationale, &self.recommended_mitigation];
        let texts = [Some(&self.title)].into_iter().chain(fields.map(Option::as_ref));
        let words =
            texts.map(|text| markdown::one_line(&text.map_or("", |it| it).replace(['`', '*'], "")));
        let hash = blake3::hash(words.collect::<Vec<_>>().join("\n").to_lowercase().as_bytes());
        hash.to_hex()[..DIGEST_DIGITS].to_owned()
    }

    /// Its title with the prefix of its kind, as Markdown.
    pub(super) fn heading(&self) -> String {
        let title = markdown::inline(&self.title);
        match self.kind {
            RiskKind::Risk => title,
            RiskKind::AbuseCase => format!("{ABUSE_CASE_PREFIX} {title}"),
        }
    }
}

/// Splits `title (severity)` at its last group.
pub(super) fn split_severity(heading: &str) -> (&str, Option<&str>) {
    let group = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    match group.filter(|(_, severity)| !severity.contains(['(', ')'])) {
        Some((title, severity)) => {
            (title.trim_end(), Some(severity.trim_matches('*')).filter(|it| !is_nothing(it)))
        }
        None => (heading, None),
    }
}

pub(super) fn without_heading() -> Diagnostic {
    Diagnostic::new(codes::ASSESSMENT_MALFORMED, "a risk has no heading of its own")
        .help("give each risk a `### title (severity)` heading, or run start-assessment again")
}
