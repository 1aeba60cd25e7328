//! `reviewproof derive …` and `reviewproof gate`

use super::Output;
use super::command::Command;
use crate::artifacts::GateVerdict;
use crate::operations::{
    DeriveEvidenceRequest, DerivePayloadRequest, DerivePriorThreadsRequest,
    DeriveRiskSignalsRequest, DeriveScopeRequest, DeriveSummaryRequest, GateRequest,
};

/// Each prints its artifact, or with `--write` the name that it saved it under.
macro_rules! derive_commands {
    ($($request:ident: $example:literal,)+) => {$(
        impl Command for $request {
            const EXAMPLE: &str = concat!("reviewproof derive ", $example);

            fn print(&self, derived: &Self::Output, _: &str, output: &mut Output<'_>) {
                if self.write { output.text(&format!("{}\n", derived.path)) } else { output.exact(&derived.text) }
            }
        }
    )+};
}

derive_commands! {
    DeriveEvidenceRequest: "evidence --pull-request pr.json --files files.json --diff pr.diff --write",
    DeriveScopeRequest: "scope --surface branch-review --base main --checked --write",
    DerivePayloadRequest: "payload --findings findings.json --body review.md --event COMMENT --write",
    DeriveSummaryRequest: "summary --findings findings.json --write",
    DeriveRiskSignalsRequest: "risk-signals --base main --contract present --diagnostics none --write",
    DerivePriorThreadsRequest: "prior-threads --threads threads.json --write",
}

impl Command for GateRequest {
    const EXAMPLE: &str = "reviewproof gate --base origin/main";

    fn print(&self, verdict: &GateVerdict, _: &str, output: &mut Output<'_>) {
        output.text(&format!("{}: {}\n", verdict.gate_result, verdict.terminal_state));
    }
}
