//! What reviewers call the parts of a finding and of a review. Letter case and separators do not count.

use crate::json::Node;
use crate::text::folded;

/// What a key of a finding holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Id,
    Path,
    /// An object, a list or a text with the path or the lines in it.
    Place,
    Line,
    StartLine,
    EndLine,
    Side,
    StartSide,
    /// A line of the patch.
    Position,
    /// Where an outdated comment once was.
    OriginalLine,
    Commit,
    /// The commit that it was first found at.
    Origin,
    /// An object with what it rests on.
    Assessment,
    Quote,
    /// Code for the place of the quotation.
    Replacement,
    Title,
    /// The whole comment.
    Body,
    /// What is wrong. Of several texts, the one with the lowest number leads.
    Text(u8),
    Advice,
    /// Of several, the one with the lowest number is taken.
    Rule(u8),
    Severity,
    /// 0 is the worst.
    Priority,
    Critic,
    CodeBlockRule,
    /// YAML's merge key: an object with the parts that the finding does not give itself.
    Merged,
    /// It says nothing about the fault or its place.
    Aside,
}

/// What a key of a review holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Findings,
    /// An object with the review in it.
    Wrapper,
    Summary,
    Commit,
    Base,
    Event,
    Stream,
    /// The pull request's description.
    PrBody,
    PrTemplate,
    /// A word for whether it ran to its end.
    Status,
    Error,
    /// False if it did not run to its end.
    Finished,
    /// True if it did not, or the parts of it that did not.
    Unfinished,
    /// An object that may say either.
    Progress,
    /// A word or a flag for whether the change may merge.
    Verdict,
    /// `No`, or else an objection.
    Concern,
    /// The earlier findings that it closes.
    Resolved,
    /// It may have paths and lines, but no findings.
    Aside,
}

pub(super) fn part(member: Node<'_>) -> Option<Part> {
    part_named(member.key()?)
}

#[rustfmt::skip]
pub(super) fn part_named(name: &str) -> Option<Part> {
    folded(name, |key| Some(match key {
        "id" => Part::Id,
        "path" | "file" | "filepath" | "filename" | "relevantfile" | "absolutefilepath" => Part::Path,
        "location" | "codelocation" | "linerange" | "range" | "lines" | "linenumbers" => Part::Place,
        "line" | "linenumber" | "lineno" | "row" => Part::Line,
        "startline" | "linestart" | "fromline" | "relevantlinesstart" | "start" | "begin" => Part::StartLine,
        "endline" | "lineend" | "toline" | "relevantlinesend" | "end" => Part::EndLine,
        "side" => Part::Side,
        "startside" => Part::StartSide,
        "position" => Part::Position,
        "originalline" => Part::OriginalLine,
        "commitid" => Part::Commit,
        "originheadsha" => Part::Origin,
        "assessment" => Part::Assessment,
        "quote" | "snippet" | "codesnippet" | "existingcode" | "originalcode" | "oldcode" => Part::Quote,
        "replacement" | "improvedcode" | "suggestioncode" | "suggestedcode" | "fixedcode" | "newcode" => Part::Replacement,
        "title" | "issueheader" | "shortsummary" | "onesentencesummary" => Part::Title,
        "body" => Part::Body,
        "evidence" => Part::Text(0),
        "message" => Part::Text(1),
        "description" => Part::Text(2),
        "why" => Part::Text(3),
        "comment" => Part::Text(4),
        "text" => Part::Text(5),
        "explanation" => Part::Text(6),
        "problem" => Part::Text(7),
        "issue" => Part::Text(8),
        "details" => Part::Text(9),
        "summary" => Part::Text(10),
        "content" | "issuecontent" | "suggestioncontent" | "codegeninstructions" => Part::Text(11),
        "exploitscenario" | "failurescenario" | "impact" | "reason" | "rationale" => Part::Text(12),
        "suggestion" | "suggestions" | "recommendation" | "fix" | "suggestedfix" => Part::Advice,
        "rule" => Part::Rule(0),
        "category" => Part::Rule(1),
        "ruleid" | "checkname" | "label" => Part::Rule(2),
        "severity" | "level" => Part::Severity,
        "priority" => Part::Priority,
        "critic" => Part::Critic,
        "codeblockrule" => Part::CodeBlockRule,
        "anchor" | "column" | "confidence" | "confidencescore" | "certainty" | "likelihood" | "effort"
        | "language" | "suggestionscore" => Part::Aside,
        "<<" => Part::Merged,
        _ => return None,
    }))
}

/// Whether an empty text under this key of a replacement deletes the quoted lines. Under the others, it is
/// how a program writes that there is no suggestion.
pub(super) fn may_delete(member: Node<'_>) -> bool {
    let deletes = |key: &str| Some(["replacement", "improvedcode", "newcode"].contains(&key));
    member.key().and_then(|key| folded(key, deletes)) == Some(true)
}

pub(super) fn section(member: Node<'_>) -> Option<Section> {
    section_named(member.key()?)
}

#[rustfmt::skip]
pub(super) fn section_named(name: &str) -> Option<Section> {
    folded(name, |key| Some(match key {
        "findings" | "carryforward" | "comments" | "reviewcomments" | "issues" | "problems" | "violations"
        | "suggestions" | "codesuggestions" | "keyissuestoreview" => Section::Findings,
        "args" | "review" => Section::Wrapper,
        "body" | "summary" | "overallexplanation" => Section::Summary,
        "securityconcerns" => Section::Concern,
        "verdict" | "decision" | "overallcorrectness" | "approved" | "passed" | "ok" => Section::Verdict,
        "commitid" | "headsha" | "reviewheadsha" => Section::Commit,
        "basesha" => Section::Base,
        "event" => Section::Event,
        "streamlabel" => Section::Stream,
        "prbody" => Section::PrBody,
        "prtemplate" => Section::PrTemplate,
        "status" | "outcome" | "state" | "finishreason" | "stopreason" => Section::Status,
        "error" | "errors" => Section::Error,
        "success" | "finished" | "complete" | "completed" | "reviewcompleted" => Section::Finished,
        "iserror" | "failed" | "aborted" | "timedout" | "truncated" | "partial" | "incomplete" | "skipped"
        | "skippedfiles" | "filesskipped" | "failedfiles" | "unreviewedfiles" | "unreviewedfilecount"
        | "incompletereviewroutes" | "incompletetopicalroutes" => Section::Unfinished,
        "analysissummary" | "meta" | "metadata" => Section::Progress,
        "resolved" | "priordispositions" => Section::Resolved,
        "changedfiles" | "todosections" | "reasoning" | "thinking" | "verification" | "presentationoverrides"
        | "reviewproofcheck" => Section::Aside,
        _ => return None,
    }))
}
