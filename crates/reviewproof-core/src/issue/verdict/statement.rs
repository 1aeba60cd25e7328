//! A claim, concern or finding with its evidence, and the line that it becomes.

use super::backing::{Backing, Evidence};
use crate::Result;
use crate::issue::PinnedCommit;
use crate::issue::evidence::{Cited, Prover, Support, proofs, uncited};
use crate::issue::written::{ClaimStatus, Consistency, Viability};
use crate::json::{At, Node, NonBlank, Object, Read, malformed};
use crate::markdown::{inline, one_line};
use crate::text::listed;

pub(super) struct Statement<'a, S> {
    pub(super) node: Node<'a>,
    pub(super) status: S,
    pub(super) text: &'a str,
    /// The criterion or unread entry that it is about, where it says so.
    pub(super) id: Option<At<'a, &'a str>>,
    pub(super) is_central: bool,
    pub(super) is_material: bool,
    evidence: Evidence<'a>,
    commit: Option<At<'a, &'a str>>,
}

/// A claim once its evidence has been checked.
pub(super) struct Proved<'a> {
    pub(super) status: ClaimStatus,
    pub(super) text: &'a str,
    pub(super) id: Option<&'a str>,
    pub(super) is_central: bool,
    pub(super) backing: Backing,
}

impl Proved<'_> {
    /// Whether it has `status` on evidence that can close an issue.
    pub(super) fn shows(&self, status: ClaimStatus) -> bool {
        self.status == status && self.backing.support.can_close()
    }

    /// `<claim> — <evidence>`
    pub(super) fn line(&self) -> String {
        let id = self.id.map(|id| format!("{}: ", inline(id))).unwrap_or_default();
        let evidence = Some(&*self.backing.markdown).filter(|it| !it.is_empty());
        // The first long dash of the line is what sets the evidence apart.
        let text = inline(self.text).replace('—', "–");
        format!("{id}{text} — {}", evidence.unwrap_or("no evidence"))
    }
}

impl<'a> Statement<'a, ClaimStatus> {
    /// An entry of `close.criteria`, which may have an `id`.
    pub(super) fn read_criterion(node: Node<'a>) -> Option<Self> {
        node.closed(|object| {
            let id = object.optional("id");
            Some(Self { id, ..Self::from_object(object)? })
        })?
    }

    /// A claim that rests on a commit which is not here is Unverified, whatever the agent says.
    pub(super) fn prove_claim(&self, prover: &Prover<'_>) -> Result<Proved<'a>> {
        let backing = self.evidence.prove(prover, self.pin(prover), &[])?;
        let is_unavailable = backing.support == Support::Unavailable;
        let status = if is_unavailable { ClaimStatus::Unverified } else { self.status };
        if status != ClaimStatus::Unverified && backing.support == Support::Nothing {
            self.node.report(uncited("the claim"));
        }
        let (text, id, is_central) = (self.text, self.id.map(|id| id.value), self.is_central);
        Ok(Proved { status, text, id, is_central, backing })
    }
}

impl<S> Statement<'_, S> {
    /// `<text> (<evidence>)`, where the text may cite too.
    pub(super) fn prove_in_brackets(&self, prover: &Prover<'_>) -> Result<(String, Support)> {
        let (own, pin) = (proofs(&one_line(self.text)), self.pin(prover));
        let Backing { markdown, support, proofs, .. } = self.evidence.prove(prover, pin, &own)?;
        let cited = Cited::among(own.iter().chain(&proofs));
        let own = prover.check_at(&own, pin, &cited, &|fault| self.node.report(fault))?;
        let text = inline(self.text);
        Ok((
            if markdown.is_empty() { text } else { format!("{text} ({markdown})") },
            support.max(own),
        ))
    }

    fn pin<'p>(&self, prover: &'p Prover<'_>) -> Option<&'p PinnedCommit> {
        let commit = self.commit?;
        prover.pin(commit.value).or_else(|| {
            let pins = listed(prover.pinned.baseline.pins.iter().map(|pin| &pin.revision));
            malformed(
                commit.node,
                commit.value,
                &format!("one of the baseline's pinned commits ({pins})"),
            )
        })
    }
}

/// The status of a statement, and which other keys it may have.
pub(super) trait Status: for<'a> Read<'a> {
    const FLAGS: &[&str] = &[];

    fn of(object: &mut Object<'_>) -> Option<Self> {
        object.value("status")
    }
}

impl Status for Viability {}

impl Status for Consistency {}

impl Status for ClaimStatus {
    const FLAGS: &[&str] = &["central", "material"];
}

/// A concern has no status.
pub(super) struct Concern;

impl Read<'_> for Concern {
    fn read(_: Node<'_>) -> Option<Self> {
        Some(Self)
    }
}

impl Status for Concern {
    const FLAGS: &[&str] = &["material"];

    fn of(object: &mut Object<'_>) -> Option<Self> {
        object.node.read()
    }
}

impl<'a, S: Status> Statement<'a, S> {
    fn from_object(object: &mut Object<'a>) -> Option<Self> {
        let (text, status) = (object.value::<NonBlank<'_>>("text"), S::of(object));
        let mut flag = |key| S::FLAGS.contains(&key).then(|| object.optional_value(key)).flatten();
        let (is_central, is_material) =
            (flag("central").unwrap_or(false), flag("material").unwrap_or(true));
        let (evidence, commit) =
            (object.optional_value("evidence").unwrap_or_default(), object.optional("commit"));
        let (node, status, text) = (object.node, status?, text?.0);
        Some(Self { node, status, text, id: None, is_central, is_material, evidence, commit })
    }
}

impl<'a, S: Status> Read<'a> for Statement<'a, S> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.closed(Self::from_object)?
    }
}
