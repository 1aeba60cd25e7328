//! Holding a verdict that an agent wrote to the arithmetic, the rules and the repository.

use std::collections::HashSet;

use super::bar::{ClosingEvidence, refuse_dismissal, still_there};
use super::body::{Demands, title_score};
use super::evidence::{Prover, Support, proofs, uncited};
use super::gh::{Snapshot, is_same_time};
use super::pinned::Pinned;
use super::reference::is_commit_id;
use super::verdict::{differences, evident_reasons, missing_input};
use super::written::{
    ClaimStatus, CloseAs, Extent, Headline, Note, VerdictText, WrittenVerdict, first_word,
};
use super::{Grades, IssueVerdict, PullStanding, UpdateReason};
use crate::faults::Faults;
use crate::git::GitFacts;
use crate::text::listed;
use crate::{Code, Diagnostic, Host, Input, Report, Result, Warnings, codes};

request! {
    /// Checks a verdict that an agent wrote against the arithmetic, the rules and the code.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueCheckRequest {
        /// The report or the result of `issue baseline`, in JSON.
        #[arg(long, value_name = "FILE")]
        pub baseline: Input,
        /// The verdict, in Markdown.
        #[arg(long, value_name = "FILE")]
        pub verdict: Input,
    } optional {
        /// What the `read-issue` command printed. Without it the validation is blocked.
        #[arg(long, value_name = "FILE")]
        pub issue: Option<Input>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
    }
}

/// Runs `issue-check`. It reports each place where a verdict contradicts the arithmetic, the
/// rules, the issue or the code at the baseline. A blocked verdict fails the report even when sound.
///
/// A verdict that closes must say when the issue was read. Completed is refused while any text of the
/// issue is neither proved nor dismissed, or every claim still holds.
pub fn check(request: &IssueCheckRequest, host: &dyn Host) -> Result<Report<IssueVerdict>> {
    let (git, baseline) = (host.git()?, &host.read("baseline", &request.baseline)?);
    let issue = host.read_optional("issue", &request.issue)?;
    let verdict = &host.read("verdict", &request.verdict)?;
    let check = |faults: &Faults| {
        let pinned = Pinned::read_in(git, baseline, faults)?;
        let issue = Snapshot::look_up(issue.as_ref(), pinned.as_ref().map(Pinned::issue), faults)?;
        let Some(page) = VerdictText::open(verdict, faults)? else { return Ok(None) };
        let Some((written, pinned)) = page.read().zip(pinned) else { return Ok(None) };
        Prover::with(git, &pinned, |prover| {
            let checker = VerdictChecker { page: &page, written: &written, prover };
            written.require_subject(&page, &pinned);
            require_snapshot(&page, &written, issue.as_ref());
            let missing = missing_input(&pinned, issue.as_ref());
            Ok(Some(IssueVerdict::of(&written, checker.check(issue.as_ref(), missing)?)))
        })
    };
    let report = Faults::collect_with_gate(Warnings::Report, check, IssueVerdict::gate)?;
    Ok(report.failing_on_warnings(request.strict))
}

/// Holds a verdict that is about to be acted on to the rules of [`check`]. If `pinned` has moved on
/// from the verdict's commit, only those apply that need no commit.
pub(super) fn check_before_closing(
    git: &dyn GitFacts,
    pinned: &Pinned,
    page: &VerdictText<'_>,
    written: &WrittenVerdict,
    issue: &Snapshot,
) -> Result<()> {
    let mut commits = written.parts.baseline.iter().zip(&pinned.baseline.commit);
    if !commits.any(|(stated, commit)| commit.as_str().starts_with(&stated.text)) {
        check_case(page, written, Some(issue));
        return Ok(());
    }
    Prover::with(git, pinned, |prover| {
        VerdictChecker { page, written, prover }.check(Some(issue), None).map(drop)
    })
}

/// Reports a verdict that was made of another state of the issue than `issue`.
pub(super) fn require_snapshot(
    page: &VerdictText<'_>,
    written: &WrittenVerdict,
    issue: Option<&Snapshot>,
) {
    if let Some((read_at, issue)) = written.parts.read_at.as_ref().zip(issue)
        && !is_same_time(&read_at.text, &issue.updated_at)
    {
        let message = "the verdict was made of another state of the issue than this snapshot";
        let fault = Diagnostic::new(codes::ISSUE_CHANGED, message).expected(&read_at.text);
        page.report(
            &read_at.place,
            fault.actual(&issue.updated_at).help("validate the issue again"),
        );
    }
}

/// Reports a verdict that closes, and whose statements do not make the case for it.
fn check_case(page: &VerdictText<'_>, written: &WrittenVerdict, issue: Option<&Snapshot>) {
    let WrittenVerdict { headline, parts, .. } = written;
    let Headline::Close(close_as) = headline.mark else { return };
    let report = |fault| page.report(&headline.place, fault);
    if parts.read_at.is_none() {
        let fault = Diagnostic::new(
            codes::VERDICT_LAYOUT,
            "the verdict does not say when the issue was read",
        );
        report(fault.help("add `Issue updatedAt:` with the time in the snapshot that you read"));
    }
    // A verdict with no evidence has been told so.
    if parts.evidence.is_empty() {
        return;
    }
    let (offered, demands) = (ClosingEvidence::read(close_as, parts), issue.map(Demands::of));
    if let Some(shortfall) = offered.shortfall(demands.as_ref()) {
        return report(
            Diagnostic::new(codes::VERDICT_CONTRADICTION, shortfall.cause).help(shortfall.cure),
        );
    }
    if let Some(demands) = &demands {
        let passages = demands.by_id();
        for note in &parts.dismissed {
            let id = first_word(&note.text);
            refuse_dismissal(id, passages.get(id).copied())
                .into_iter()
                .for_each(|fault| page.report(&note.place, fault));
        }
        offered.unaccounted(demands).into_iter().for_each(report);
    }
    if offered.leaves_every_claim_standing() {
        report(still_there("every claim, and so the central one,"));
    }
}

struct VerdictChecker<'a> {
    page: &'a VerdictText<'a>,
    written: &'a WrittenVerdict,
    prover: &'a Prover<'a>,
}

impl VerdictChecker<'_> {
    /// `missing` is the input, if any, for lack of which the verdict must be blocked.
    fn check(
        &self,
        issue: Option<&Snapshot>,
        missing: Option<String>,
    ) -> Result<Vec<UpdateReason>> {
        let WrittenVerdict { headline, parts, .. } = self.written;
        self.check_baseline();
        self.check_findings()?;
        let is_untraced = !parts.claims.is_empty()
            && parts.claims.iter().all(|claim| claim.mark == ClaimStatus::Unverified);
        let missing = missing.or(is_untraced.then(|| "every claim is Unverified".to_owned()));
        if let Some(missing) = missing.filter(|_| headline.mark != Headline::Blocked) {
            self.fault(
                codes::VERDICT_CONTRADICTION,
                format!("the verdict must be blocked: {missing}"),
                "write `Validation blocked`, or pass what is missing",
            );
        }
        check_case(self.page, self.written, issue);
        match (&headline.mark, issue, parts.grades()) {
            (Headline::Close(close_as), ..) => self.check_close(*close_as)?,
            (Headline::Review { update, stated, .. }, Some(issue), Some(grades)) => {
                self.check_plan(stated.plan, grades, issue);
                self.check_differences(grades, issue);
                return Ok(self.check_update(*update, grades, issue));
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    /// Reports a fault of the verdict as a whole, at its verdict line.
    fn fault(&self, code: Code, message: impl Into<String>, help: impl Into<String>) {
        self.page.report(&self.written.headline.place, Diagnostic::new(code, message).help(help));
    }

    fn check_baseline(&self) {
        let (parts, baseline) = (&self.written.parts, &self.prover.pinned.baseline);
        if let Some((stated, commit)) = parts.baseline.as_ref().zip(baseline.commit.as_ref())
            && !(stated.text.len() >= 4 && commit.as_str().starts_with(&stated.text))
        {
            let (message, help) = if is_commit_id(&stated.text) {
                (
                    "the verdict names another commit than the baseline",
                    "read everything at the pinned commit",
                )
            } else {
                ("the `Baseline:` line has no commit id", "give the id: a branch can move")
            };
            let fault = Diagnostic::new(codes::VERDICT_OFF_BASELINE, message);
            self.page.report(&stated.place, fault.expected(commit).actual(&stated.text).help(help));
        }
        let off =
            |message: String, help: &str| self.fault(codes::VERDICT_OFF_BASELINE, message, help);
        if !baseline.limitations.is_empty() && !self.page.text.to_lowercase().contains("limitation")
        {
            off(
                format!(
                    "the verdict states no limitation, and has these: {}",
                    baseline.limitations.join("; ")
                ),
                "list them under `Limitations:`",
            );
        }
        let concerns = parts
            .concerns
            .iter()
            .map(|note| note.text.to_lowercase())
            .collect::<Vec<_>>()
            .join("\n");
        let Some(pulls) = &baseline.pulls else {
            if !["timeline", "lookup", "linked"].iter().any(|word| concerns.contains(word)) {
                off(
                    "the verdict does not say that the lookup of linked pull requests failed"
                        .to_owned(),
                    "say so under `Concerns:`, or pin the baseline with `timeline`",
                );
            }
            return;
        };
        let after_marks = concerns.split('#').skip(1).chain(concerns.split("/pull/").skip(1));
        let numbers = after_marks
            .filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let named: HashSet<u64> = numbers.collect();
        for (repo, number) in pulls
            .iter()
            .filter(|pull| pull.standing == PullStanding::Open)
            .filter_map(|pull| pull.name())
        {
            if !named.contains(&number) {
                off(
                    format!(
                        "the verdict leaves out the open pull request {}",
                        repo.pull_url(number)
                    ),
                    "list it under `Concerns:`",
                );
            }
        }
    }

    fn prove(&self, text: &str, place: &Extent) -> Result<Support> {
        self.prover.check(text, &|fault| self.page.report(place, fault))
    }

    fn prove_all<M>(&self, notes: &[Note<M>]) -> Result<()> {
        notes.iter().try_for_each(|note| self.prove(&note.text, &note.place).map(drop))
    }

    fn check_findings(&self) -> Result<()> {
        let parts = &self.written.parts;
        for claim in &parts.claims {
            match self.prove(claim.evidence(), &claim.place)? {
                _ if claim.mark == ClaimStatus::Unverified => {}
                Support::Nothing => self.page.report(&claim.place, uncited("the claim")),
                Support::Unavailable => {
                    let fault = Diagnostic::new(
                        codes::VERDICT_CONTRADICTION,
                        "the claim rests on a commit that is not in this clone",
                    );
                    self.page.report(&claim.place, fault.help("mark it Unverified"));
                }
                _ => {}
            }
        }
        self.prove_all(&parts.architecture)?;
        self.prove_all(&parts.concerns)?;
        self.prove_all(&parts.consistency)?;
        self.prove_all(&parts.axes)
    }

    fn check_close(&self, close_as: CloseAs) -> Result<()> {
        let WrittenVerdict { headline, parts, .. } = self.written;
        for note in &parts.evidence {
            let is_reported = std::cell::Cell::new(false);
            let proofs = proofs(note.evidence());
            self.prover.require_fixes(&proofs, &|fault| {
                is_reported.set(true);
                self.page.report(&note.place, fault);
            });
            // The layout has reported a search that lacks its hits.
            let lacks_hits = note.has_unrecorded_search();
            let support = self.prover.check(note.evidence(), &|fault| {
                if !(lacks_hits && fault.code == codes::SEARCH_HITS_DIFFER) {
                    self.page.report(&note.place, fault);
                }
            })?;
            if !support.can_close() && !is_reported.get() {
                self.page.report(&note.place, uncited("the evidence"));
            }
            let pin = self.prover.pin_among(&proofs);
            self.prover
                .require_files(&proofs, pin, &|fault| self.page.report(&note.place, fault))?;
        }
        if close_as == CloseAs::Invalid {
            return Ok(());
        }
        let names = |target: &str| {
            headline.text.contains(target) && headline.text.contains("default branch")
        };
        if !self.prover.pinned.target().is_none_or(names) {
            let help = "name the target, and say that the default branch was not checked";
            self.fault(
                codes::VERDICT_OFF_BASELINE,
                "the reason does not say which branch was checked",
                help,
            );
        }
        Ok(())
    }

    fn check_plan(&self, stated: Option<bool>, grades: Grades, issue: &Snapshot) {
        let plan = WrittenVerdict::plan_signal(title_score(&issue.title), grades);
        if stated != Some(plan) {
            let help = format!(
                "write `plan: {}`: it is yes when the title's score or the recomputed one is 75 or more",
                if plan { "yes" } else { "no" }
            );
            self.fault(
                codes::VERDICT_ARITHMETIC,
                "the plan signal does not follow from the scores",
                help,
            );
        }
    }

    fn check_differences(&self, grades: Grades, issue: &Snapshot) {
        let (expected, stated) = (differences(issue, grades), &self.written.parts.differs);
        for note in stated.iter().filter(|note| !expected.contains(&note.mark)) {
            let right = expected.iter().find(|differs| differs.axis == note.mark.axis);
            let fault = Diagnostic::new(
                codes::VERDICT_CONTRADICTION,
                "the `Differs:` line does not match the issue's rationale line and `Axes:`",
            );
            self.page.report(
                &note.place,
                fault
                    .help(right.map_or("remove it".to_owned(), |right| format!("write `{right}`"))),
            );
        }
        for differs in expected
            .iter()
            .filter(|differs| stated.iter().all(|note| note.mark.axis != differs.axis))
        {
            let message = format!("the issue states another grade for {}", differs.axis.title());
            self.fault(
                codes::VERDICT_CONTRADICTION,
                message,
                format!("add `{differs}` under `Axes:`"),
            );
        }
    }

    fn check_update(&self, update: bool, grades: Grades, issue: &Snapshot) -> Vec<UpdateReason> {
        let parts = &self.written.parts;
        let mut reasons = evident_reasons(parts, grades, issue, self.prover.pinned);
        if update {
            reasons.extend(
                parts.claims.iter().filter_map(|claim| UpdateReason::for_claim(claim.mark)),
            );
            return reasons;
        }
        if !reasons.is_empty() {
            self.fault(
                codes::VERDICT_CONTRADICTION,
                format!("the verdict says No despite {}", listed(&reasons)),
                "say Yes, and list the edits",
            );
        }
        for claim in
            parts.claims.iter().filter(|claim| UpdateReason::for_claim(claim.mark).is_some())
        {
            let warning = Diagnostic::new(
                codes::VERDICT_DOUBTFUL,
                format!("the verdict says No, and this claim is {}", claim.mark),
            );
            self.page
                .report(&claim.place, warning.help("say Yes unless the claim is not material"));
        }
        Vec::new()
    }
}
