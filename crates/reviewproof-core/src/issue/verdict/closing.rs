//! The bar for recommending that an issue be closed.

use super::judgement::Closing;
use super::statement::Proved;
use super::{Case, UpdateReason};
use crate::issue::body::Body;
use crate::issue::closure::{WHOLE_GOAL, shortfall};
use crate::issue::gh::Snapshot;
use crate::issue::sheet::{ClaimStatus, Closure, Headline, Note};
use crate::markdown::{code_span, inline};
use crate::text::quoted;
use crate::{Diagnostic, Result, codes};

impl Case<'_, '_> {
    /// The verdict line, if the judgement's case for closing holds.
    pub(super) fn close(&mut self, issue: &Snapshot) -> Result<Option<Note<Headline>>> {
        let Some(closing) = self.judgement.close.given() else { return Ok(None) };
        let criteria =
            closing.value.criteria.iter().map(|criterion| criterion.prove_claim(self.prover));
        let criteria = criteria.collect::<Result<Vec<_>>>()?;
        let body = Body::new(&issue.body);
        let sound = |closure, lines: Vec<String>| {
            let evidence: Vec<_> = lines.into_iter().map(|line| Note::new((), line)).collect();
            shortfall(closure, &self.parts.claims, &evidence, Some(&body))
                .map_or(Ok((closure, evidence)), |gap| Err(gap.cause))
        };
        let case = self
            .completed(&closing.value, &criteria)
            .and_then(|lines| sound(Closure::Completed, lines))
            .or_else(|why| sound(Closure::Invalid, vec![self.invalid(&closing.value).ok_or(why)?]));
        let (closure, evidence) = match case {
            Ok(case) => case,
            Err(why) => {
                let warning = Diagnostic::new(
                    codes::WORK_REMAINS,
                    format!("the issue cannot be closed: {why}"),
                );
                closing.node.report(warning.help("say in `edits` what is done and what is left"));
                self.parts.claims.extend(
                    criteria.into_iter().map(|proved| Note::new(proved.status, proved.line)),
                );
                self.reasons.push(UpdateReason::WorkRemains);
                return Ok(None);
            }
        };
        self.parts.evidence = evidence;
        for note in &self.parts.evidence {
            let complain = |fault| closing.node.report(fault);
            self.prover.require_fixes(note.evidence(), &complain);
            self.prover.require_files(note.evidence(), &complain)?;
        }
        let mut reason = inline(closing.value.reason);
        if let Some(target) = self.prover.pinned.target() {
            reason += &format!(
                " (on the target branch {}; the default branch was not checked)",
                code_span(target)
            );
        }
        Ok(Some(Note::new(Headline::Close(closure), reason)))
    }

    /// The evidence that the goal holds, or why it falls short.
    fn completed(&self, closing: &Closing<'_>, criteria: &[Proved]) -> Result<Vec<String>, String> {
        let holds =
            |proved: &Proved| proved.status == ClaimStatus::Verified && proved.support.can_close();
        if let Some((unmet, _)) =
            closing.criteria.iter().zip(criteria).find(|(_, proved)| !holds(proved))
        {
            return Err(format!("{} is not Verified at the baseline", quoted(unmet.text)));
        }
        let mut evidence: Vec<_> = criteria.iter().map(|proved| proved.line.clone()).collect();
        if let Some(pull) = closing.pull {
            let url = self.prover.pinned.repo.pull_url(pull.value.get());
            evidence.push(format!("{WHOLE_GOAL} — {url}"));
        }
        if evidence.is_empty() {
            return Err(match closing.proposal_depends {
                true => "the central claim is not Refuted at the baseline".to_owned(),
                false => "there are no `criteria`, no `pull` and no `proposal_depends`".to_owned(),
            });
        }
        Ok(evidence)
    }

    /// The evidence that the issue rests on a false claim.
    fn invalid(&self, closing: &Closing<'_>) -> Option<String> {
        let is_refuted =
            |claim: &&Proved| claim.status == ClaimStatus::Refuted && claim.support.can_close();
        self.central
            .iter()
            .find(is_refuted)
            .filter(|_| closing.proposal_depends)
            .map(|claim| claim.line.clone())
    }
}
