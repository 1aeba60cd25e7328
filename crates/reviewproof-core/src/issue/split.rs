//! Dividing an issue, so that each of its parts lives in exactly one.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Serialize;

use super::body::{
    Body, CRITERIA, PLAIN_ENGLISH, PLAIN_ENGLISH_WORDS, Stated, has_text, is_one_line, title_score,
    write_rationale,
};
use super::grades::calls_for_plan;
use super::pinned::Pinned;
use super::scope::{Division, IssuePart};
use super::written::too_many_words;
use super::{IssueCommand, IssueStep, ScopeDisposition};
use crate::faults::Faults;
use crate::json::{At, List, Node, NonBlank, Read};
use crate::markdown::inline;
use crate::prose::{Amount, Block, Footer};
use crate::reply::read_judgement;
use crate::secrets::masked;
use crate::text::{listed, quoted};
use crate::{Diagnostic, Document, Host, Input, Report, Result, Warnings, codes};

const SECTIONS: [&str; 5] = ["Problem", "Goal", "Approach", CRITERIA, PLAIN_ENGLISH];

/// What dividing an issue takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueSplit {
    /// How it is divided.
    pub disposition: ScopeDisposition,
    /// The commands that file the children which are still drafts, in the order of the parts.
    pub commands: Vec<IssueCommand>,
    /// The section for the parent's body; null until every child has a number.
    pub parent_section: Option<String>,
}

/// The issue that a part goes to: one that exists, or a draft.
struct Child<'a> {
    part: At<'a, &'a str>,
    home: Home<'a>,
}

enum Home<'a> {
    Filed(At<'a, NonZeroU64>),
    Draft { title: At<'a, &'a str>, body: At<'a, &'a str> },
}

request! {
    /// Checks the children of a divided issue, and says what to file and what the parent gains.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueSplitRequest {
        /// The report or the result of `issue baseline`, in JSON.
        #[arg(long, value_name = "FILE")]
        pub baseline: Input,
        /// The judgement, whose `scope` lists the parts.
        #[arg(long, value_name = "FILE")]
        pub judgement: Input,
    } optional {
        /// A draft or a number for each part that is filed; see `reviewproof schema issue-children`.
        #[arg(long, value_name = "FILE")]
        pub children: Option<Input>,
    }
}

/// Runs `issue-split`. It checks `children` against the `scope` of `judgement`.
pub fn split(request: &IssueSplitRequest, host: &dyn Host) -> Result<Report<IssueSplit>> {
    let baseline = &host.read("baseline", &request.baseline)?;
    let judgement = host.read("judgement", &request.judgement)?;
    let children =
        host.read_optional("children", &request.children)?.unwrap_or(Document::new("[]"));
    Faults::collect(Warnings::Report, |faults| {
        let pinned = Pinned::read(baseline, faults)?;
        read_judgement(judgement.open("judgement", faults), |root| {
            let division = root
                .whole_object()
                .and_then(|root| root.open(|root| root.value::<Division<'_>>("scope"))?);
            read_judgement(children.open("children", faults), |root| {
                let mut amount = Amount::default();
                for body in root.children().filter_map(|child| child.text_at(&["body"])) {
                    amount.add(root.source(), body)?;
                }
                let children = root.read();
                Ok(division
                    .zip(children)
                    .zip(pinned)
                    .map(|((division, children), pinned)| divide(&pinned, &division, &children)))
            })
        })
    })
}

fn divide(pinned: &Pinned, division: &Division<'_>, children: &List<'_, Child<'_>>) -> IssueSplit {
    let disposition = division.decide();
    let is_filed =
        |part: &&IssuePart<'_>| disposition.files_children() && !part.is_folded() && !part.is_core;
    let filed: Vec<_> = division.parts.iter().filter(is_filed).collect();
    let misplaced = |message: String| Diagnostic::new(codes::PART_MISPLACED, message);
    let is_for = |child: &Child<'_>, part: &IssuePart<'_>| {
        child.part.value.trim().eq_ignore_ascii_case(part.title)
    };

    for child in children.values().filter(|child| !filed.iter().any(|part| is_for(child, part))) {
        let fault = misplaced(format!(
            "{} is not a part that is filed by itself",
            quoted(child.part.value)
        ));
        child.part.node.report(
            fault
                .expected(listed(filed.iter().map(|part| part.title)))
                .help("core and folded parts stay in the parent"),
        );
    }
    let (mut commands, mut numbers) = (Vec::new(), Vec::new());
    for part in &filed {
        let mut own = children.values().filter(|child| is_for(child, part));
        match own.next().map(|child| &child.home) {
            Some(Home::Filed(number)) => {
                let is_taken = number.value.get() == pinned.baseline.number
                    || numbers.iter().any(|(_, taken)| *taken == number.value);
                if is_taken {
                    number.node.report(
                        misplaced(format!("#{} already holds another part", number.value))
                            .help("give each part its own issue"),
                    );
                }
                numbers.push((part.title, number.value));
            }
            Some(Home::Draft { title, body }) => {
                check_draft(part, *title, *body);
                let create = [
                    "gh",
                    "issue",
                    "create",
                    "--repo",
                    &pinned.repo.with_host(),
                    &format!("--title={}", masked(title.value)),
                ];
                commands.push(
                    IssueCommand::new(IssueStep::Create, &create).with_body(&masked(body.value)),
                );
            }
            None if children.is_whole => {
                let help = format!(
                    "add the `number` of its issue, or a draft with the title prefix `[C{}]` and {}",
                    part.grades.score(),
                    wanted_rationale(part)
                );
                let fault = misplaced(format!("the part {} has no child", quoted(part.title)));
                children.node.report(fault.help(help));
            }
            None => {}
        }
        own.for_each(|second| {
            second.part.node.report(
                misplaced(format!("the part {} has a second child", quoted(part.title)))
                    .help("keep one"),
            )
        });
    }
    let parent_section =
        parent_section(division, disposition, &numbers).filter(|_| commands.is_empty());
    IssueSplit { disposition, commands, parent_section }
}

fn parent_section(
    division: &Division<'_>,
    disposition: ScopeDisposition,
    numbers: &[(&str, NonZeroU64)],
) -> Option<String> {
    let (heading, bullet, lists_core) = match disposition {
        ScopeDisposition::Ok => return None,
        ScopeDisposition::Checklist | ScopeDisposition::Umbrella => ("Parts", "- [ ]", true),
        ScopeDisposition::Split => ("Split off", "-", false),
        ScopeDisposition::Narrow => ("Future", "-", false),
    };
    let lines = division.parts.iter().filter(|part| lists_core || !part.is_core).map(|part| {
        let link = numbers
            .iter()
            .find(|(title, _)| *title == part.title)
            .map(|(_, number)| format!("#{number} "));
        format!("{bullet} {}{}\n", link.unwrap_or_default(), inline(&masked(part.title)))
    });
    Some(format!("## {heading}\n\n{}", lines.collect::<String>()))
}

fn wanted_rationale(part: &IssuePart<'_>) -> String {
    let line = write_rationale(part.grades, "DRIVER", ("BUILD MODEL", "EFFORT"));
    format!("the rationale line `{line}`")
}

fn check_draft(part: &IssuePart<'_>, title: At<'_, &str>, text: At<'_, &str>) {
    let lacks = |at: At<'_, &str>, what: String| {
        let message = format!("the child for {} lacks {what}", quoted(part.title));
        at.node.report(
            Diagnostic::new(codes::CHILD_INCOMPLETE, message)
                .help("a child is a complete issue, scored by its part's grades"),
        );
    };
    let (score, body) = (part.grades.score(), Body::new(text.value));
    if title_score(title.value) != Some(score) {
        lacks(title, format!("the title prefix `[C{score}]`"));
    }
    if !(has_text(title.value) && is_one_line(title.value)) {
        lacks(title, "a title of one line, with text after its score".to_owned());
    }
    if Stated::in_body(text.value) != Stated::of(part.grades, calls_for_plan(score)) {
        lacks(text, wanted_rationale(part));
    }
    for name in SECTIONS
        .into_iter()
        .filter(|name| body.section(name).is_none_or(|section| section.body.is_empty()))
    {
        lacks(text, format!("the section `## {name}`"));
    }
    if !Footer::find(text.value).is_some_and(|footer| footer.says_created()) {
        lacks(text, "the footer `Created with LLM: …`".to_owned());
    }
    let summary =
        body.section(PLAIN_ENGLISH).into_iter().flat_map(|section| section.body).map(Block::line);
    let summary = summary.map(|line| line.text).collect::<Vec<_>>().join(" ");
    too_many_words(&format!("`## {PLAIN_ENGLISH}`"), &summary, PLAIN_ENGLISH_WORDS)
        .into_iter()
        .for_each(|fault| text.node.report(fault));
}

impl<'a> Read<'a> for Child<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|child| {
            let part = child.required::<NonBlank<'_>>("part");
            let home = match child.optional_member("number") {
                Some(number) => {
                    // A draft that has been filed only gains its number.
                    let _draft = (child.optional_member("title"), child.optional_member("body"));
                    Home::Filed(number.at()?)
                }
                None => {
                    let (title, body) = (child.required("title"), child.required("body"));
                    Home::Draft { title: title?, body: body? }
                }
            };
            Some(Self { part: part?.map(|part| part.0), home })
        })?
    }
}
