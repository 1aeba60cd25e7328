//! A model's reply, out of what it comes in: a command's envelope, reasoning, fences and polite words.
//!
//! Each byte is reasoning, or in a block that answers, or among the lines that are left over, which the
//! caller gets. So no reader can take one part of a reply and never see the rest.

mod blocks;
mod command;
mod reasoning;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::document::Source;
use crate::json::{self, Json, Node};
use crate::pattern::constant;
use crate::text::{line_ends, quoted};
use crate::{Diagnostic, Document, Result, codes};
pub(crate) use blocks::{Block, Setting};
pub(crate) use reasoning::after_reasoning;

/// How the prompt of `prepare` starts. A command that is no model may only print that again.
pub(crate) const PROMPT_OPENING: &str = "Review the change below.";

/// A text of a model, after its reasoning.
pub(crate) struct Reply<'a> {
    pub(crate) source: Source<'a>,
    text: &'a str,
    /// The byte after the reasoning.
    start: usize,
    pub(crate) blocks: &'a [Block<'a>],
    role: Role<'a>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    /// The answer is in it.
    Answer,
    /// A command has given the answer as data, and this text came with it.
    Beside(Node<'a>),
    /// Its blocks are a command's envelopes, and the replies in them have been read. It has the texts
    /// that the model sent before those.
    Around(&'a [Node<'a>]),
}

/// The data that a reply gives.
pub(crate) struct Answer<'a> {
    /// None in the text around a command's envelopes.
    pub(crate) roots: Vec<Node<'a>>,
    /// The bytes that they, and copies of them, take up.
    used: Vec<Range<usize>>,
}

/// Hands `read` each reply in `source`: its text, or else those in a command's envelopes and then
/// the text around them.
pub(crate) fn unwrap(
    source: Source<'_>,
    read: &mut dyn FnMut(&Reply<'_>) -> Result<()>,
) -> Result<()> {
    let Some(text) = source.lenient_text()? else { return Ok(()) };
    open(source, &text, Role::Answer, &mut |outer| {
        let Some(runs) = command::replies(outer) else { return read(outer) };
        for command::Said { key, text, data } in runs.replies {
            // Its lines are not those of the file.
            let inner = Document::from_file(format!("{}#{key}", source.path().unwrap_or("")), []);
            open(source.with(&inner), text, data.map_or(Role::Answer, Role::Beside), read)?;
        }
        read(&Reply { role: Role::Around(&runs.earlier), ..*outer })
    })
}

fn open(
    source: Source<'_>,
    text: &str,
    role: Role<'_>,
    read: &mut dyn FnMut(&Reply<'_>) -> Result<()>,
) -> Result<()> {
    let text = &*without_colours(text);
    let Some(start) = after_reasoning(source, text) else { return Ok(()) };
    read(&Reply { source, text, start, blocks: &blocks::find(source, text, start)?, role })
}

/// Hands `read` the one value that a model gave as its judgement.
pub(crate) fn read_judgement<T>(
    source: Source<'_>,
    read: impl FnOnce(Node<'_>) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let (mut read, mut result) = (Some(read), None);
    unwrap(source, &mut |reply| {
        let roots = reply.answer(|_| true)?.map(|answer| answer.roots).unwrap_or_default();
        match (&roots[..], read.take_if(|_| !roots.is_empty())) {
            ([], _) => {}
            ([root], Some(read)) => result = read(*root)?,
            ([_, second, ..], _) | ([second], None) => {
                second.report(json::second_value());
                result = None;
            }
        }
        Ok(())
    })?;
    Ok(result)
}

impl<'a> Reply<'a> {
    /// All of it but the reasoning.
    pub(crate) fn body(&self) -> &'a str {
        &self.text[self.start..]
    }

    /// How many of its bytes are in no block.
    pub(crate) fn prose_bytes(&self) -> usize {
        self.body().len().saturating_sub(self.blocks.iter().map(|block| block.span.len()).sum())
    }

    /// Whether it may answer in words, and not only as data.
    pub(crate) fn may_be_prose(&self) -> bool {
        matches!(self.role, Role::Answer)
    }

    /// What the model said on its way to the replies, if this is the text around them.
    pub(crate) fn earlier(&self) -> &'a [Node<'a>] {
        if let Role::Around(texts) = self.role { texts } else { &[] }
    }

    /// The first block that `is_answer` takes. Any other must be the same, since nothing says which
    /// counts. Gives nothing if there is a fault.
    pub(crate) fn answer(&self, is_answer: fn(Node<'_>) -> bool) -> Result<Option<Answer<'a>>> {
        let mut answer = Answer { roots: Vec::new(), used: Vec::new() };
        match self.role {
            Role::Answer => {}
            Role::Beside(data) => answer.roots.push(data),
            Role::Around(_) => {
                answer.used.extend(self.blocks.iter().map(|block| block.span.clone()));
                return Ok(Some(answer));
            }
        }
        let mut first = None;
        for block in self.blocks {
            let json = match &block.json {
                Ok(json) => json,
                Err(malformed) => {
                    malformed.report(self.source, self.text);
                    return Ok(None);
                }
            };
            if !json.roots().any(is_answer) {
                continue;
            }
            // A stream's events can have lines of prose between them.
            let is_event = |root: &Node<'_>| root.get("type").is_some();
            let goes_on = block.setting == Setting::Bare
                && answer.roots.last().is_some_and(is_event)
                && json.roots().all(|root| is_event(&root));
            if answer.roots.is_empty() || goes_on {
                answer.roots.extend(json.roots());
            } else if *first.get_or_insert_with(|| identities(answer.roots.iter().copied()))
                != identities(json.roots())
            {
                self.report_second(block);
                return Ok(None);
            }
            answer.used.push(block.span.clone());
        }
        if answer.roots.is_empty() {
            // Its reader will say what it lacks.
            let Some(Block { span, json: Ok(json), .. }) = self.blocks.first() else {
                return self.report_no_data().map(|()| None);
            };
            answer = Answer { roots: json.roots().collect(), used: vec![span.clone()] };
        }
        if let Some(element) = self.possible_draft(&answer) {
            let fault = unfinished(Some("its only answer is in a tag that may hold reasoning"));
            let help = "have it answer after the tag, or inside `<answer>`";
            self.source.report_in(self.text, element, fault.help(help));
            return Ok(None);
        }
        Ok(Some(answer))
    }

    /// The unknown element that holds all of `answer`.
    fn possible_draft(&self, answer: &Answer<'_>) -> Option<Range<usize>> {
        let element = reasoning::unknown_element(self.text, self.start)?;
        let is_inside =
            |span: &Range<usize>| element.start < span.start && span.start < element.end;
        (self.may_be_prose() && answer.used.iter().all(is_inside)).then_some(element)
    }

    fn report_second(&self, block: &Block<'_>) {
        let message = "the reply has a second block, which is not the same as the first";
        let fault = Diagnostic::new(codes::SEVERAL_JSON_BLOCKS, message);
        self.source.report_in(
            self.text,
            block.span.clone(),
            fault.help("keep only the one that counts"),
        );
    }

    fn report_no_data(&self) -> Result<()> {
        let words = self.body().trim();
        let span = self.text.len() - self.body().trim_start().len()..self.text.len();
        if words.is_empty() && self.start > 0 {
            self.source.report_in(self.text, span, unfinished(Some("there is only reasoning")));
        } else if words.starts_with('<') {
            let fault = Diagnostic::new(
                codes::INVALID_JSON,
                "the document is markup, such as an error page",
            );
            self.source.report_in(self.text, span, fault.help("check the step that wrote it"));
        } else if let Err(malformed) = Json::leading(self.source, self.text, self.start, |_| true)?
        {
            malformed.report(self.source, self.text);
        } else {
            let fault =
                Diagnostic::new(codes::INVALID_JSON, "the document is no JSON object or list");
            self.source.report_in(self.text, span, fault.help("check the step that wrote it"));
        }
        Ok(())
    }

    /// The number of the line on which [`body`](Self::body) starts.
    pub(crate) fn first_line(&self) -> usize {
        1 + line_ends(&self.text[..self.start])
    }

    /// What is not part of `answer`, as pieces of text with the number of the line that each starts on.
    pub(crate) fn left_over(&self, answer: &Answer<'_>) -> Vec<(usize, &'a str)> {
        let starts = [self.start].into_iter().chain(answer.used.iter().map(|span| span.end));
        let ends = answer.used.iter().map(|span| span.start).chain([self.text.len()]);
        let gaps =
            starts.zip(ends).filter(|(start, end)| !self.text[*start..*end].trim().is_empty());
        let (mut line, mut counted) = (1, 0);
        let numbered = |(start, end)| {
            line += line_ends(&self.text[counted..start]);
            counted = start;
            (line, &self.text[start..end])
        };
        gaps.map(numbered).collect()
    }
}

fn identities<'a>(roots: impl Iterator<Item = Node<'a>>) -> blake3::Hash {
    let mut all = blake3::Hasher::new();
    roots.for_each(|root| _ = all.update(root.identity().as_bytes()));
    all.finalize()
}

/// Output that was saved from a terminal may still have its control sequences.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    static SEQUENCE: LazyLock<Regex> = LazyLock::new(|| constant(r"\x1b\[[0-?]*[ -/]*[@-~]"));

    if text.contains('\x1b') { SEQUENCE.replace_all(text, "") } else { text.into() }
}

/// The fault of a reviewer that failed, in its own words if it has any.
pub(crate) fn failure(said: Option<&str>) -> Diagnostic {
    let Some(said) = said else { return unfinished(None) };
    Diagnostic::new(codes::TOOL_FAILED, format!("the reviewer failed: {}", quoted(said)))
        .help(RUN_AGAIN)
}

/// The fault of a reviewer that did not get to its end, with the `sign` of that.
pub(crate) fn unfinished(sign: Option<&str>) -> Diagnostic {
    let sign = sign.map(|sign| format!(": {sign}")).unwrap_or_default();
    Diagnostic::new(codes::TOOL_FAILED, format!("the reviewer did not finish{sign}"))
        .help(RUN_AGAIN)
}

const RUN_AGAIN: &str = "mend the cause, and run it again";
