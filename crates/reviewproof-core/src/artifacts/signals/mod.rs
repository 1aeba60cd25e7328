//! Risk signals: their shape, and the Git facts around them.

pub(super) mod format;

use super::{ArtifactKind, shared};
use crate::faults::Faults;
use crate::git::revision::{self, RangeText};
use crate::git::{CommitId, CommitRange, GitFacts, Renames, RepoPath};
use crate::json::{At, Json, List, Node, Object, malformed};
use crate::{Diagnostic, Document, Host, Input, Report, Result, Warnings, codes};
use format::{
    ExampleDiscipline, ProofObligations, RiskSignalsSchema, Signal, SignalProducer,
    SignalSourceKind,
};

const SIGNALS: [&str; 6] = [
    "user_facing_behavior",
    "documentation_examples",
    "diagnostics",
    "contract",
    "generated_output",
    "governance_path",
];
pub(super) const RANGE_FORMS: &str = "`BASE..HEAD` or `BASE...HEAD`";
const DISCIPLINE_UNITS: usize = 4000;

request! {
    /// Checks an implementer's risk signals against Git.
    pub struct ValidateRiskSignalsRequest {
        /// The commit under review, which must be checked out.
        pub head_sha: CommitId,
        /// The risk signals.
        pub risk_signals: Input,
        /// The range that they must be about: `BASE..HEAD` or `BASE...HEAD`.
        pub expected_reviewed_range: String,
    }
}

/// Runs `validate-risk-signals`. The result is the commits of the reviewed range.
pub fn validate_risk_signals(
    request: &ValidateRiskSignalsRequest,
    host: &dyn Host,
) -> Result<Report<CommitRange>> {
    let signals = ArtifactKind::RiskSignals.read(host, &request.risk_signals)?;
    let (head, range) = (&request.head_sha, &request.expected_reviewed_range);
    Faults::collect(Warnings::Report, |faults| check(host.git()?, faults, &signals, head, range))
}

pub(super) fn check(
    git: &dyn GitFacts,
    faults: &Faults,
    signals: &Document,
    head: &CommitId,
    range: &str,
) -> Result<Option<CommitRange>> {
    shared::require_head(git, head)?;
    shared::not_checked_out(git, head, codes::HEAD_NOT_CHECKED_OUT)?
        .into_iter()
        .for_each(|fault| faults.report(fault));
    let json = Json::exactly(signals.open("risk_signals", faults))?;
    let Some(draft) = json
        .as_ref()
        .and_then(Json::root_object)
        .and_then(|root| root.closed(PartialSignals::read))
    else {
        return Ok(None);
    };
    shared::check_head(draft.head.as_ref(), head);
    let place = draft.range.map_or(draft.node, |claimed| claimed.node);
    if let Some(claimed) = draft.range {
        claimed.must_be(range, codes::RANGE_MISMATCH, "the range that the caller expects");
    }
    let Some(text) = RangeText::parse(range).filter(|text| text.head == "HEAD") else {
        place.report(shared::invalid_range(range, RANGE_FORMS));
        return Ok(None);
    };
    let Some(commits) = shared::found_at(place, text.resolve(git, Some(head)))? else {
        return Ok(None);
    };
    if let Some(claimed) = draft.base_ref {
        claimed.must_be(text.base, codes::BASE_MISMATCH, "the left side of the range");
    }
    if let Some(claimed) = &draft.base {
        let base = revision::resolve_commit(git, text.base)?;
        if claimed.value != base
            && shared::found_at(claimed.node, revision::find_exact(git, &claimed.value))?.is_some()
        {
            claimed.must_be(
                base,
                codes::BASE_MISMATCH,
                "the commit that the base names, which need not be the merge base",
            );
        }
    }
    if let Some(claimed) = &draft.files {
        claimed.forbid_repeats(Some);
        shared::check_changed_files(
            claimed,
            &git.changed_files(&commits, Renames::Configured)?,
            range,
        );
    }
    Ok(Some(commits))
}

struct PartialSignals<'a> {
    node: Node<'a>,
    base_ref: Option<At<'a, &'a str>>,
    base: Option<At<'a, CommitId>>,
    head: Option<At<'a, CommitId>>,
    range: Option<At<'a, &'a str>>,
    files: Option<List<'a, &'a str>>,
}

impl<'a> PartialSignals<'a> {
    fn read(object: &mut Object<'a>) -> Self {
        object.value::<RiskSignalsSchema>("schema");
        object.value::<SignalProducer>("producer");
        object.closed_member("evidence_source", |source| {
            source.value::<SignalSourceKind>("kind");
            source.optional_member("path").and_then(portable_path);
            source.optional::<&str>("summary");
        });
        object.closed_member("signals", |signals| SIGNALS.map(|key| signals.value::<Signal>(key)));
        object.value::<bool>("canonical_docs_may_be_affected");
        object.value::<bool>("end_user_diagnostics_may_be_affected");
        object.optional::<&str>("notes");
        object
            .optional_member("contract_example_discipline")
            .and_then(|node| node.closed(read_discipline));
        Self {
            node: object.node,
            base_ref: object.filled("reviewed_base_ref"),
            base: object.required("reviewed_base_sha"),
            head: object.required("reviewed_head_sha"),
            range: object.filled("reviewed_range"),
            files: object.member("changed_files").and_then(|files| files.list(portable_path)),
        }
    }
}

/// A repository path that Windows would not read as another.
fn portable_path<'a>(node: Node<'a>) -> Option<&'a str> {
    let RepoPath(path) = node.read()?;
    if path.contains('\\')
        || matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
    {
        let fault =
            Diagnostic::new(codes::INVALID_PATH, "a path here has no `\\` and no drive letter");
        node.report(fault.actual(path).help("write it from the repository's root, with `/`"));
        return None;
    }
    Some(path)
}

pub(super) fn read_discipline(object: &mut Object<'_>) -> Option<ExampleDiscipline> {
    object.affirmed("present");
    let source = object.value("source");
    let [obligations, consumer_rule] = ["obligations", "consumer_rule"].map(|key| {
        let text = object.filled(key)?;
        if text.value.contains('\0') || text.value.encode_utf16().count() > DISCIPLINE_UNITS {
            return malformed(
                text.node,
                text.value,
                &format!("a text of at most {DISCIPLINE_UNITS} UTF-16 code units, without NUL"),
            );
        }
        Some(text.value.to_owned())
    });
    object.closed_member("proof_obligations", |proof| {
        ["valid_examples_pass", "invalid_families_fail"].map(|key| proof.affirmed(key))
    });
    let proof_obligations =
        ProofObligations { valid_examples_pass: true, invalid_families_fail: true };
    Some(ExampleDiscipline {
        present: true,
        source: source?,
        obligations: obligations?,
        consumer_rule: consumer_rule?,
        proof_obligations,
    })
}
