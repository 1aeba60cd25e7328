//! The JSON Schemas of the documents that an agent writes.

use schemars::Schema;
use serde_json::{Map, Value, json};

use super::grades::TOP_GRADE;
use super::verdict::{Expectation, Trait};
use super::written::{ClaimStatus, Consistency, Viability};
use super::{GradeAxis, GrepSyntax};
use crate::json::schema::{closed, flag, integer, list, root, text, word};
use crate::keyword::Keyword;

fn per_axis(value: &Value) -> Value {
    let properties: Map<_, _> =
        GradeAxis::all().map(|axis| (axis.to_string(), value.clone())).collect();
    closed(properties.into(), GradeAxis::WORDS)
}

fn grade() -> Value {
    json!({"type": "integer", "minimum": 0, "maximum": TOP_GRADE})
}

/// A text and its evidence, with the further properties `own`.
fn statement(own: Value) -> Value {
    let required: &[&str] =
        if own.get("status").is_some() { &["text", "status"] } else { &["text"] };
    let shared = json!({
        "text": {"type": "string"},
        "evidence": {"$ref": "#/$defs/IssueEvidence"},
        "commit": text("The pinned commit that its citations and searches are read at, if not the baseline."),
    });
    let properties =
        [shared, own].into_iter().filter_map(|part| part.as_object().cloned()).flatten();
    closed(properties.collect::<Map<_, _>>().into(), required)
}

fn evidence_item() -> Value {
    let citation = json!({
        "path": {"type": "string"},
        "lines": {"type": ["string", "integer"], "description": "`12` or `12-20`."},
        "quote": text("Text of the file, verbatim; `...` stands for a gap."),
    });
    let search = json!({
        "search": text("A `git grep` pattern. Its hits are found and recorded for you."),
        "expect": word::<Expectation>(),
        "syntax": word::<GrepSyntax>(),
        "ignore_case": {"type": "boolean"},
        "whole_words": {"type": "boolean"},
        "paths": list(json!({"type": "string"}), "Pathspecs, from the root."),
    });
    json!({"anyOf": [
        text("Prose. Each `file:line` in it is checked."),
        closed(citation, &["path"]),
        closed(search, &["search"]),
        closed(json!({"pull": integer("A pull request that is merged into the baseline.")}), &["pull"]),
    ]})
}

fn scope() -> Value {
    let part = json!({
        "title": {"type": "string"},
        "grades": per_axis(&grade()),
        "ships_alone": flag("It ships, passes tests and delivers value in its own pull request."),
        "sensitive": flag("It carries a risk to money, data integrity or security."),
        "core": flag("It stays in the parent."),
    });
    let properties = json!({
        "reason": {"type": "string"},
        "parts": list(closed(part, &["title", "grades", "ships_alone"]), "At least two."),
        "changed_lines": integer("The size of the combined diff, estimated."),
        "coordinated": flag("The parts are not independent."),
        "one_root_cause": flag("One root cause needs one diff."),
        "narrow": flag("Keep the core, and move the rest to a Future note."),
    });
    closed(properties, &["reason", "parts", "changed_lines"])
}

/// The schema of the `judgement` that [`verdict`](super::verdict()) takes.
pub fn judgement_schema() -> Schema {
    let material = flag("False if it is too slight to call for an update. True by default.");
    let claim = json!({
        "status": word::<ClaimStatus>(),
        "central": flag("It is the behaviour that the issue exists to change. Exactly one claim is."),
        "material": material,
    });
    let graded = closed(
        json!({"grade": grade(), "evidence": {"$ref": "#/$defs/IssueEvidence"}}),
        &["grade", "evidence"],
    );
    let id = text("Its id, as the baseline lists it.");
    let criterion = json!({"status": word::<ClaimStatus>(), "id": id});
    let dismissal = json!({"id": id, "reason": text("Why it asks for no work.")});
    let close = json!({
        "reason": text("Why no work is left, in one line."),
        "criteria": list(statement(criterion), "Each acceptance criterion, in the issue's words, and unread text that asks for something."),
        "dismissed": list(closed(dismissal, &["id", "reason"]), "Unread text that asks for nothing, and criteria that were read wrongly."),
        "pull": integer("The linked, merged pull request that delivers the whole goal."),
        "proposal_depends": flag("With the central claim Refuted, no corrected issue leaves work."),
    });
    let body = json!({
        "type": "object",
        "properties": {
            "claims": list(statement(claim), "What the issue says of the code as it is."),
            "concerns": list(statement(json!({"material": material})), "Open pull requests are added for you."),
            "architecture": list(statement(json!({"status": word::<Viability>()})), "If it was assessed."),
            "optimal": text("The right design. Required if the architecture is not viable."),
            "goal": text("The outcome, in at most 55 words. Required if the issue stays open."),
            "consistency": list(statement(json!({"status": word::<Consistency>()})), "Where the proposal fails itself."),
            "scope": scope(),
            "axes": per_axis(&graded),
            "driver": text("What sets the capability, in a few words."),
            "traits": list(word::<Trait>(), "Facts about the work that put a floor under a grade."),
            "touched_files": list(json!({"type": "string"}), "With tests and docs. Their count puts a floor under Scope."),
            "edits": list(json!({"type": "string"}), "Required for an update that is more than a rescore."),
            "close": closed(close, &["reason"]),
        },
        "required": ["claims"],
        "additionalProperties": false,
        "$defs": {
            "IssueEvidenceItem": evidence_item(),
            "IssueEvidence": {"anyOf": [{"$ref": "#/$defs/IssueEvidenceItem"}, {"type": "array", "items": {"$ref": "#/$defs/IssueEvidenceItem"}}]},
        },
    });
    root(
        "IssueJudgement",
        "An agent's claims, grades and reasons about an issue, for `issue verdict`.",
        body,
    )
}

/// The schema of the `children` that [`split`](super::split()) takes.
pub fn children_schema() -> Schema {
    let child = json!({
        "part": text("The title of its part in the judgement."),
        "title": text("The draft's scored title."),
        "body": text("The draft's body."),
        "number": integer("In place of a draft: the issue that was filed, or that already existed."),
    });
    let body = json!({
        "type": "array",
        "items": closed(child, &["part"]),
    });
    root(
        "IssueChildren",
        "The issues that the parts of a divided issue go to, for `issue split`.",
        body,
    )
}
