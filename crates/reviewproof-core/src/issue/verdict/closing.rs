//! Deriving the verdict that closes an issue.

use super::judgement::CloseProposal;
use super::statement::Proved;
use super::{Case, UpdateReason};
use crate::issue::bar::{ClosingEvidence, delivers_all, refuse_dismissal, still_there, unknown_id};
use crate::issue::body::Demands;
use crate::issue::gh::Snapshot;
use crate::issue::written::{ClaimStatus, CloseAs, Headline, Note};
use crate::json::{At, Node};
use crate::markdown::{code_span, inline};
use crate::secrets::masked;
use crate::text::{quoted, shortened};
use crate::{Diagnostic, Result, codes};

/// How a derived verdict says that a merged pull request stands for every criterion.
const WHOLE_GOAL: &str = "The whole goal is delivered";
/// How much of a dismissed text the verdict repeats.
const DISMISSED_CHARS: usize = 120;

impl<'a> Case<'_, 'a> {
    /// The verdict line, if the judgement's case for closing holds.
    pub(super) fn close(&mut self, issue: &Snapshot) -> Result<Option<Note<Headline>>> {
        let Some(At { value: closing, node }) = self.judgement.close.given() else {
            return Ok(None);
        };
        let criteria = closing.criteria.iter().map(|criterion| criterion.prove_claim(self.prover));
        let criteria = criteria.collect::<Result<Vec<_>>>()?;
        let demands = Demands::of(issue);
        let dismissed = dismissals(closing, &demands);
        let sound = |offered: ClosingEvidence<'_>| match offered.shortfall(Some(&demands)) {
            Some(shortfall) => Err(shortfall.cause),
            None => Ok((offered.close_as, offered.unaccounted(&demands))),
        };
        let case = (self.completed(closing, &criteria).and_then(sound))
            .or_else(|why| sound(self.invalid(closing).ok_or(why)?));
        let (close_as, unaccounted) = match case {
            Ok(case) => case,
            Err(why) => {
                let message = format!("the issue cannot be closed: {why}");
                let warning = Diagnostic::new(codes::WORK_REMAINS, message);
                node.report(warning.help("say in `edits` what is done and what is left"));
                self.parts.claims.extend(criteria.iter().map(|it| Note::new(it.status, it.line())));
                self.reasons.push(UpdateReason::WorkRemains);
                return Ok(None);
            }
        };
        unaccounted.into_iter().for_each(|fault| node.report(fault));
        let grounds: Vec<_> = match close_as {
            CloseAs::Completed => criteria.iter().collect(),
            CloseAs::Invalid => self.refuted_central().into_iter().collect(),
        };
        for proved in &grounds {
            proved.backing.require_fit_for_closing(self.prover, *node)?;
        }
        let mut evidence: Vec<_> = grounds.iter().map(|it| Note::new((), it.line())).collect();
        if close_as == CloseAs::Completed {
            evidence.extend(self.whole_goal(closing, *node));
            if let Some(claim) = self.central().find(|claim| claim.status.holds()) {
                let claim = format!("its central claim {}", quoted(claim.text));
                node.report(still_there(&claim));
            }
            self.parts.dismissed = dismissed;
        }
        self.parts.evidence = evidence;
        let mut reason = inline(closing.reason);
        if let Some(target) = self.prover.pinned.target() {
            let target = code_span(target);
            reason +=
                &format!(" (on the target branch {target}; the default branch was not checked)");
        }
        Ok(Some(Note::new(Headline::Close(close_as), reason)))
    }

    fn offered<'p>(&'p self, close_as: CloseAs, grounds: &'p [Proved<'a>]) -> ClosingEvidence<'p> {
        ClosingEvidence {
            close_as,
            claims: self.claims.iter().map(|claim| (claim.status, vec![claim.text])).collect(),
            statements: grounds.iter().map(|proved| proved.text).collect(),
            ids: grounds.iter().filter_map(|proved| proved.id).collect(),
            is_delivered_whole: grounds.iter().any(|it| delivers_all(it.text, &it.backing.proofs)),
        }
    }

    /// The plea that the goal holds, or why it falls short.
    fn completed<'p>(
        &'p self,
        closing: &'p CloseProposal<'a>,
        criteria: &'p [Proved<'a>],
    ) -> Result<ClosingEvidence<'p>, String> {
        if let Some(unmet) = criteria.iter().find(|proved| !proved.shows(ClaimStatus::Verified)) {
            return Err(format!("{} is not Verified at the baseline", quoted(unmet.text)));
        }
        if criteria.is_empty() && closing.pull.is_none() {
            return Err(match closing.proposal_depends {
                true => "the central claim is not Refuted at the baseline".to_owned(),
                false => "there are no `criteria`, no `pull` and no `proposal_depends`".to_owned(),
            });
        }
        let mut offered = self.offered(CloseAs::Completed, criteria);
        offered.ids.extend(closing.dismissed.iter().map(|dismissal| dismissal.id.value));
        offered.is_delivered_whole |= closing.pull.is_some();
        Ok(offered)
    }

    /// The plea that the issue rests on a false claim.
    fn invalid(&self, closing: &CloseProposal<'_>) -> Option<ClosingEvidence<'_>> {
        let claim = self.refuted_central().filter(|_| closing.proposal_depends)?;
        Some(self.offered(CloseAs::Invalid, std::slice::from_ref(claim)))
    }

    fn refuted_central(&self) -> Option<&Proved<'a>> {
        self.central().find(|claim| claim.shows(ClaimStatus::Refuted))
    }

    /// The line of evidence for `close.pull`.
    fn whole_goal(&self, closing: &CloseProposal<'_>, node: Node<'_>) -> Option<Note> {
        let (repo, number) = (&self.prover.pinned.repo, closing.pull?.value.get());
        self.prover.not_a_fix(repo, number).into_iter().for_each(|fault| node.report(fault));
        Some(Note::new((), format!("{WHOLE_GOAL} — {}", repo.pull_url(number))))
    }
}

/// The lines under `Dismissed:`. It reports each id that the issue lacks, or that must be proved.
fn dismissals(closing: &CloseProposal<'_>, demands: &Demands) -> Vec<Note> {
    let passages = demands.by_id();
    let proved = closing.criteria.iter().filter_map(|criterion| criterion.id);
    for id in proved.filter(|id| !passages.contains_key(id.value)) {
        id.node.report(unknown_id(id.value));
    }
    let lines = closing.dismissed.iter().filter_map(|dismissal| {
        let At { value: id, node } = dismissal.id;
        let passage = passages.get(id).copied();
        refuse_dismissal(id, passage).into_iter().for_each(|fault| node.report(fault));
        let text = inline(&shortened(&masked(&passage?.text), DISMISSED_CHARS)).replace('—', "–");
        Some(Note::new((), format!("{id}: {text} — {}", inline(dismissal.reason))))
    });
    lines.collect()
}
