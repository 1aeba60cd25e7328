//! The gate: is the checked-out commit approved, with no blocker of any review left open?

mod blocker;
mod blockers;
mod chain;
mod flagged_lines;
mod history;
mod listing;
mod relisted;
mod resolutions;
mod summaries;

use schemars::JsonSchema;
use serde::Serialize;

use super::summary::{Review, Rules};
use super::{ARTIFACT_FOLDER, ArtifactKind, FindingCounts, GateResult, TerminalState};
use crate::faults::Faults;
use crate::git::resolve_from_merge_base;
use crate::git::revision::default_base;
use crate::pass::{Conditions, Evidence, Pass};
use crate::text::counted;
use crate::{Diagnostic, Host, Pattern, Report, Result, Warnings, codes};
pub use blocker::OpenBlocker;
use blockers::Blockers;
use chain::Chain;
use history::History;
pub(super) use history::{NewReview, records_to_write};
use summaries::Summaries;

request! {
    /// Passes only if the checked-out commit is approved, and no blocker of any review of its branch is open.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct GateRequest {} optional {
        /// The branch that the head will merge into. The default is `origin/HEAD`.
        #[arg(long, value_name = "REV")]
        pub base: Option<String>,
        /// The configured pattern that the scope was decided under.
        #[arg(long, value_name = "REGEX")]
        pub configured_path_pattern: Option<Pattern>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
    }
}

/// What the gate says of a commit whose approval summary is valid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GateVerdict {
    /// How its review ended; but `blocked` while any blocker is open, and `invalid` if the earlier
    /// reviews do not bear it out.
    pub terminal_state: TerminalState,
    /// Whether the branch is let through.
    pub gate_result: GateResult,
    /// What the findings of its own review count for.
    pub counts: FindingCounts,
    /// The blockers that are open, of any review.
    pub open_blockers: Vec<OpenBlocker>,
}

impl GateVerdict {
    fn new(review: &Review, open_blockers: Vec<OpenBlocker>, pass: Option<Pass>) -> Self {
        let own = review.approval.terminal_state;
        let terminal_state = match (pass, own) {
            (Some(_), _) | (None, TerminalState::Blocked | TerminalState::Invalid) => own,
            (None, _) if open_blockers.is_empty() => TerminalState::Invalid,
            (None, _) => TerminalState::Blocked,
        };
        let (gate_result, counts) = (terminal_state.gate_result(), review.approval.counts);
        Self { terminal_state, gate_result, counts, open_blockers }
    }
}

/// Runs `gate`. It validates the approval summary of the checked-out commit with all that it links,
/// and judges it with the branch's earlier reviews. The report is valid only if the gate is passing.
pub fn gate(request: &GateRequest, host: &dyn Host) -> Result<Report<GateVerdict>> {
    let (git, names) = (host.git()?, &host.require_work_tree()?.names(ARTIFACT_FOLDER)?);
    let files = &|kind: ArtifactKind, path: &str| kind.read_at(host, path);
    // The base is the caller's. A review never chooses its own.
    let base = request.base.as_deref().map_or_else(|| default_base(git), Ok)?;
    let range = resolve_from_merge_base(git, base, "HEAD")?;
    let summaries = Summaries::new(git, names, files);
    let configured_path_pattern = request.configured_path_pattern.as_ref();
    let rules =
        Rules { git, linked: files, base_ref: Some(base), configured_path_pattern, caller: None };
    let chain = Chain { summaries: &summaries, rules };

    let gather = |faults: &Faults| {
        let latest = match summaries.of(&range.head, "the checked-out commit")? {
            Ok(summary) => rules.run(&summary, &range.head, faults)?,
            Err(missing) => {
                faults.report(*missing);
                None
            }
        };
        let history = History::read(git, &range, names, files, &summaries)?;
        let Blockers { open, doubts } = Blockers::follow(git, &range, &history, files, faults)?;
        let (Some(latest), 0) = (latest, faults.count()) else {
            // Whoever reviews it next needs to know what is open.
            open.into_iter().for_each(|(_, fault)| faults.report(fault));
            return Ok(None);
        };
        let (open, causes): (Vec<_>, Vec<_>) = open.into_iter().unzip();
        let conditions = Conditions {
            review: latest.soundness.clone(),
            given: chain.covers_the_branch(&latest)?,
            unblocked: Evidence::unless(
                own_blockers(&latest).into_iter().chain(causes).chain(doubts),
            ),
        };
        Ok(Some((latest, open, conditions)))
    };
    let report = Faults::collect_and_judge(
        Warnings::Report,
        gather,
        |(latest, open, conditions), faults| {
            GateVerdict::new(&latest, open, conditions.judge(faults))
        },
    )?;
    Ok(report.failing_on_warnings(request.strict))
}

/// The blockers of the branch's recorded reviews that are open at `head`, each with its refusal.
pub(crate) fn open_blockers(
    host: &dyn Host,
    base: &str,
    head: &str,
) -> Result<Vec<(OpenBlocker, Diagnostic)>> {
    let (git, names) = (host.git()?, &host.require_work_tree()?.names(ARTIFACT_FOLDER)?);
    let files = &|kind: ArtifactKind, path: &str| kind.read_at(host, path);
    let range = resolve_from_merge_base(git, base, head)?;
    let history = History::read(git, &range, names, files, &Summaries::new(git, names, files))?;
    let Blockers { open, .. } = Blockers::follow(git, &range, &history, files, &Faults::default())?;
    Ok(open)
}

/// No other review can speak for a commit whose own summary is blocked.
fn own_blockers(review: &Review) -> Option<Diagnostic> {
    let count = review.approval.counts.blocker_count as usize;
    (count > 0).then(|| {
        let message = format!("the review is blocked by {}", counted(count, "blocking finding"));
        Diagnostic::new(codes::GATE_BLOCKING, message)
            .help("mend what it found, commit, and review again")
    })
}
