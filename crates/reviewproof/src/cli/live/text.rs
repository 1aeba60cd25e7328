//! A whole review, for a terminal.

use std::cmp::Reverse;

use reviewproof_core::text::{counted, printable_line};

use crate::artifacts::OpenBlocker;
use crate::cli::Output;
use crate::cli::check::place_of;
use crate::findings::{Decision, EarlierFinding, EarlierStatus};
use crate::review::ReviewOutcome;

/// The findings that are open, the most severe first, and then all that became of the rest.
pub(super) fn print(
    ReviewOutcome { parts, failed, since, notes, check, recorded, open_blockers, .. }: &ReviewOutcome,
    output: &mut Output<'_>,
) {
    let (mut kept, dropped): (Vec<_>, Vec<_>) = check.decisions.iter().partition(|it| it.stands());
    kept.sort_by_key(|it| Reverse(it.finding.level));
    for decision in &kept {
        let finding = &decision.finding;
        let rule = finding.rule.as_ref().map(|rule| format!(" [{rule}]")).unwrap_or_default();
        let words = [Some(&finding.text), finding.suggestion.as_ref()];
        print_finding(
            &format!("{} {}{rule}", finding.level, place_of(decision)),
            words.into_iter().flatten(),
            output,
        );
    }
    let earlier = Vec::from_iter(check.unreported().filter(|it| it.status == EarlierStatus::Open));
    for EarlierFinding { id, level, path, line, text, .. } in &earlier {
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        print_finding(&format!("{level} {path}{line} (still open: {id})"), [text], output);
    }
    for OpenBlocker { id, path, line, text, .. } in open_blockers {
        print_finding(&format!("critical {path}:{line} (still open: {id})"), [text], output);
    }
    if !notes.is_empty() {
        print_finding("The reviewer says:", notes, output);
    }

    output.fields("Dropped", dropped.iter().map(|it| why_dropped(it)));
    output.fields("Not reviewed", &check.omitted);
    output.fields("Recorded", recorded);
    let since = since.as_ref().map(|commit| format!(" since {commit:.7}")).unwrap_or_default();
    let asked = match (*parts, failed.len()) {
        (0, _) => "Nothing to review".to_owned(),
        (_, 0) => format!("{} reviewed", counted(*parts, "part")),
        (_, failed) => format!("{} of {} reviewed", parts - failed, counted(*parts, "part")),
    };
    let open = counted(kept.len() + earlier.len() + open_blockers.len(), "open finding");
    output.line(format!("{asked}{since}: {open}, {} dropped.", dropped.len()));
}

fn print_finding<'t>(
    heading: &str,
    texts: impl IntoIterator<Item = &'t String>,
    output: &mut Output<'_>,
) {
    let lines = texts.into_iter().flat_map(|text| text.lines());
    let lines =
        String::from_iter(lines.map(|line| format!("    {line}").trim_end().to_owned() + "\n"));
    output.text(&format!("{}\n{lines}\n", printable_line(heading)));
}

fn why_dropped(decision: &Decision) -> String {
    let dismissal = decision.dismissed_by.as_ref().map(|login| format!("Dismissed by {login}."));
    format!("{}. {}", place_of(decision), dismissal.as_ref().unwrap_or(&decision.reason))
}
