//! A check as a gate. Its blockers are its own findings and the open earlier ones, from some level up.

use std::collections::HashSet;

use super::{CheckResult, EarlierFinding, EarlierStatus, Level};
use crate::faults::Faults;
use crate::markdown::one_line;
use crate::pass::{Conditions, Evidence, Pass, Soundness};
use crate::text::{brief, counted, listed, quoted};
use crate::{Diagnostic, codes};

/// With `fail_on`, reports all that stands in the way of a pass.
pub(crate) fn require_pass(fail_on: Option<Level>, result: &CheckResult, faults: &Faults) {
    if let Some(least) = fail_on {
        conditions(least, result).judge(faults);
    }
}

/// The pass, or else the first thing in its way.
pub(crate) fn pass(least: Level, result: &CheckResult) -> Result<Pass, Box<Diagnostic>> {
    conditions(least, result).pass().map_err(|mut causes| causes.swap_remove(0).into())
}

/// The highest level of any finding that is open.
pub(crate) fn worst(result: &CheckResult) -> Level {
    let own = result.decisions.iter().filter(|it| it.stands()).map(|it| it.finding.level);
    let earlier = result.earlier_findings.iter().filter(|it| it.status == EarlierStatus::Open);
    own.chain(earlier.map(|it| it.level)).max().unwrap_or(Level::None)
}

fn conditions(least: Level, result: &CheckResult) -> Conditions {
    let severe = Vec::from_iter(
        result.decisions.iter().filter(|it| it.stands() && it.finding.level >= least),
    );
    let own = (!severe.is_empty()).then(|| {
        let (count, ids) =
            (counted(severe.len(), "valid finding"), listed(severe.iter().map(|it| &it.id)));
        let message = format!("{count} of level `{least}` or above: {ids}");
        Diagnostic::new(codes::SEVERITY_REACHED, message).help("mend what they describe")
    });
    let counted: HashSet<_> = severe.iter().filter_map(|it| it.ties.same).collect();
    let earlier = result.earlier_findings.iter().enumerate().filter(|(number, it)| {
        it.status == EarlierStatus::Open && it.level >= least && !counted.contains(number)
    });
    let blockers = own.into_iter().chain(earlier.map(|(_, finding)| still_open(finding)));
    // A reviewer that did not finish has been refused. What `prepared` did not show is among the gaps, and
    // without that it was the caller who gave it the change.
    Conditions {
        review: Soundness::of(&result.gaps),
        given: Evidence::Shown,
        unblocked: Evidence::unless(blockers),
    }
}

fn still_open(EarlierFinding { id, path, line, text, .. }: &EarlierFinding) -> Diagnostic {
    let place = match line {
        _ if path.is_empty() => String::new(),
        Some(line) => format!(" at {}", quoted(format_args!("{path}:{line}"))),
        None => format!(" in {}", quoted(path)),
    };
    let message = format!("an earlier blocker is open{place}: {}", brief(one_line(text)));
    let help = format!(
        r#"mend it; or have a review list `{{"id": "{id}", "reason": "…"}}` under `resolved`; or have a maintainer comment `reviewproof dismiss {id}`"#
    );
    Diagnostic::new(codes::BLOCKER_FORGOTTEN, message).help(help)
}
