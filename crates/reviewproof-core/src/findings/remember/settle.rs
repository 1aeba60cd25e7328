//! What one review does to the earlier findings: gathers the [`Facts`] of each, and records what they come to.

use std::collections::{HashMap, HashSet};

use super::echo::{Echo, lines_of};
use super::memory::{Memory, Remembered};
use super::posted::{CommentId, Discussion};
use super::status::{Event, Facts, Turn};
use super::whereabouts::Presence;
use super::wording::Wording;
use crate::faults::Faults;
use crate::findings::Overview;
use crate::findings::result::Decision;
use crate::findings_format::ResolvedFinding;
use crate::git::CommitId;
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// A review of one commit.
#[derive(Clone, Copy)]
pub(crate) struct Reviewed<'a> {
    pub(crate) head: Option<&'a CommitId>,
    pub(crate) overview: &'a Overview,
}

/// A tool's report: its words, its file, and one of its lines or none.
type Report<'a> = (u64, &'a str, Option<u64>);

impl Memory {
    /// Opens and closes the earlier findings, once a judge has had its say on `decisions`. Marks those of
    /// them that a person has dismissed.
    pub(crate) fn settle(
        &mut self,
        discussion: &Discussion,
        decisions: &mut [Decision],
        Reviewed { head, overview }: Reviewed<'_>,
        faults: &Faults,
    ) {
        if self.findings.is_empty() {
            return;
        }
        decisions.iter_mut().filter(|it| it.is_valid()).for_each(|it| self.note_echoes(it));
        let resolutions = self.named_by(&overview.resolved, discussion, faults);
        let dropped = dropped_reports(decisions);

        for (number, finding) in self.findings.iter_mut().enumerate() {
            let record = &finding.record;
            let is_listed_here = head.is_some_and(|head| {
                record.commit.as_ref() == Some(head)
                    || finding
                        .turn
                        .as_ref()
                        .is_some_and(|it| it.closure().is_none() && it.is_at(head))
            });
            let has_tool_run = record.tool.as_ref().is_some_and(|it| overview.tools.contains(it));
            // A tool's words may change with each run. Its comment stays for them, and a line of a list need not.
            let is_still_reported = match finding.echo {
                Echo::Same => true,
                Echo::Alike if finding.home.is_some() && !finding.was_gone() => true,
                _ => is_among(finding, &dropped),
            };
            let facts = Facts {
                recorded: finding.recorded_closure(),
                dismissed_by: finding.dismissed_by.as_deref(),
                is_code_gone: matches!(finding.code, Presence::Gone),
                is_reported: finding.is_reported(),
                is_sound: overview.gaps.is_empty(),
                resolution: resolutions.get(&number).copied(),
                is_cleared: has_tool_run
                    && (record.tally.is_some() || !(is_listed_here || is_still_reported)),
            };
            let event = match (facts.closure(), facts.recorded) {
                (Some(closure), recorded) if recorded != Some(&closure) => Event::Closed(closure),
                (None, Some(_)) => Event::Back,
                (None, None) if has_tool_run && is_still_reported && !is_listed_here => {
                    Event::Reported
                }
                _ => continue,
            };
            finding.turn = Some(Turn::after(finding.turn.as_ref(), &record.id, event, head));
            finding.has_turned = true;
        }
    }

    fn note_echoes(&mut self, decision: &mut Decision) {
        // A judge may have said that it is no repeat, or that it is one.
        let ties = &mut decision.ties;
        ties.like = ties.like.filter(|_| decision.similar_to.is_some());
        let repeated = ties.same.or(ties.like.filter(|_| decision.repeat));
        let alike =
            ties.alike.iter().filter(|_| decision.repeat || ties.like.is_some() || ties.is_raised);
        for (number, echo) in
            alike.map(|it| (*it, Echo::Alike)).chain(repeated.map(|it| (it, Echo::Same)))
        {
            let finding = &mut self.findings[number];
            finding.echo = finding.echo.max(echo);
        }
        let mut earlier = ties.same.into_iter().chain(ties.like);
        decision.dismissed_by = earlier.find_map(|it| self.findings[it].dismissed_by.clone());
        decision.repeat |= decision.dismissed_by.is_some();
    }

    /// The reason that `resolved` gives for each finding that it names: by its id, its comment's or its place.
    fn named_by<'r>(
        &self,
        resolved: &'r [ResolvedFinding],
        discussion: &Discussion,
        faults: &Faults,
    ) -> HashMap<usize, &'r str> {
        if resolved.is_empty() {
            return HashMap::new();
        }
        let mut by_name = HashMap::<String, Vec<usize>>::new();
        for (number, finding) in self.findings.iter().enumerate() {
            let comments =
                finding.comments.iter().filter_map(|it| discussion.comments[*it].link.id.as_ref());
            let place = finding.place().map(|it| format!("{}:{}", finding.path, it.lines.end()));
            let names =
                comments.map(CommentId::to_string).chain(place).chain([finding.record.id.clone()]);
            for name in HashSet::<String>::from_iter(names) {
                by_name.entry(name).or_default().extend(finding.is_open().then_some(number));
            }
        }
        let mut reasons = HashMap::new();
        for ResolvedFinding { id, path, line, reason, .. } in resolved {
            let place = path.as_ref().zip(*line).map(|(path, line)| format!("{path}:{line}"));
            let names = || id.iter().chain(&place);
            let problem = match names().find_map(|name| by_name.get(name)).map(Vec::as_slice) {
                Some([]) => continue,
                Some([only]) => {
                    reasons.insert(*only, reason.as_str());
                    continue;
                }
                Some(_) => "could mean different findings, so it closes none",
                None => "is no earlier finding of the comments",
            };
            let name = quoted(names().next().map_or("", String::as_str));
            let fault = Diagnostic::new(
                codes::INVALID_RESOLUTION,
                format!("{name} under `resolved` {problem}"),
            );
            faults.report(fault.input("findings").help("give an `id` from `earlier_findings`"));
        }
        reasons
    }
}

/// What tools report and `check` drops, as for a suppression. It is reported all the same.
fn dropped_reports(decisions: &[Decision]) -> HashSet<Report<'_>> {
    let mut reports = HashSet::new();
    for decision in decisions.iter().filter(|it| !it.is_valid() && it.finding.tool.is_some()) {
        let (words, path) = (Wording::of(&decision.finding).exact, decision.shown_path());
        reports.extend(
            [None, decision.finding.lines.map(|it| it.start())].map(|line| (words, path, line)),
        );
    }
    reports
}

fn is_among(finding: &Remembered, reports: &HashSet<Report<'_>>) -> bool {
    let has = |line| reports.contains(&(finding.record.wording().exact, &finding.path, line));
    match finding.code.places().first() {
        Some(place) => lines_of(*place).any(|(_, line)| has(Some(line))),
        None => has(None),
    }
}
