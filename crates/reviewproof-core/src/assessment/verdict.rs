//! A verdict on one risk, and the rules that hold wherever it comes from.

use schemars::JsonSchema;
use serde::Serialize;

use crate::citation::Citation;
use crate::secrets::{self, Secret};
use crate::{Diagnostic, codes};

keywords! {
    /// What the working tree does about a risk.
    pub enum RiskVerdict {
        /// The code clearly implements the mitigation.
        Pass = "pass",
        /// The code does not address the risk, or does so wrongly.
        Fail = "fail",
        /// The repository does not show enough to decide.
        Unclear = "unclear",
    }
}

/// How many risks have each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RiskCounts {
    /// Those that pass.
    pub pass: usize,
    /// Those that fail.
    pub fail: usize,
    /// Those that are unclear, accepted or not.
    pub unclear: usize,
    /// The sum of the three. A pending risk is not counted.
    pub total: usize,
}

impl RiskCounts {
    pub(super) fn of(verdicts: impl IntoIterator<Item = RiskVerdict>) -> Self {
        let mut counts = Self::default();
        for verdict in verdicts {
            counts.total += 1;
            match verdict {
                RiskVerdict::Pass => counts.pass += 1,
                RiskVerdict::Fail => counts.fail += 1,
                RiskVerdict::Unclear => counts.unclear += 1,
            }
        }
        counts
    }

    pub(super) fn rows(self) -> [(&'static str, usize); 4] {
        [("pass", self.pass), ("fail", self.fail), ("unclear", self.unclear), ("total", self.total)]
    }
}

/// A verdict with its grounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct GroundedVerdict {
    pub(super) verdict: RiskVerdict,
    pub(super) rationale: Option<String>,
    pub(super) gap: Option<String>,
    pub(super) evidence: Vec<Citation>,
    /// One for each piece of evidence, or none in a block that an agent wrote.
    pub(super) fingerprints: Vec<String>,
    /// One for each piece of evidence, or none if no piece has one.
    pub(super) anchors: Vec<String>,
}

impl RiskVerdict {
    /// The key that this verdict needs and lacks, with its fault.
    pub(super) fn lack(
        self,
        has_evidence: bool,
        has_gap: bool,
    ) -> Option<(&'static str, Diagnostic)> {
        match self {
            Self::Pass if !has_evidence => {
                let fault =
                    Diagnostic::new(codes::PASS_WITHOUT_EVIDENCE, "a `pass` has no evidence");
                Some(("evidence", fault.help("cite the code that mitigates the risk")))
            }
            Self::Fail | Self::Unclear if !has_gap => {
                let message = format!("the verdict `{self}` has no gap");
                let help = "say in `gap` what is missing, and the next step";
                Some(("gap", Diagnostic::new(codes::GAP_MISSING, message).help(help)))
            }
            _ => None,
        }
    }
}

/// The fault of a rationale or a gap that holds a secret.
pub(super) fn leak(key: &str, text: &str) -> Option<Diagnostic> {
    secrets::find(text).first().map(|secret| secret_fault(secret, &format!("the {key}")))
}

/// Says that `holder` has `secret`, without repeating it.
pub(super) fn secret_fault(secret: &Secret, holder: &str) -> Diagnostic {
    let message = format!("{holder} holds what looks like {}", secret.kind);
    Diagnostic::new(codes::SECRET_IN_VERDICT, message)
        .help("write `...` in its place, and change it if it is real")
}
