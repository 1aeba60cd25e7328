//! The evidence comment, which is posted after the issue has closed, and once.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;

use super::{Closer, Flow, Stop};
use crate::issue::evidence::split_statement;
use crate::issue::written::{Note, Parts, after_word, first_word};
use crate::issue::{IssuePassage, IssueStep};
use crate::markdown::{code_span, contain, inline, one_line, unescaped};
use crate::pattern::constant;
use crate::text::shortened;
use crate::{Diagnostic, codes, secrets};

/// How much is quoted of a text that is proved, and of one that is only dismissed or mentioned.
const LONG_CHARS: usize = 1000;
const SHORT_CHARS: usize = 120;

static ID: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"`(?:criterion|unread)-[0-9a-f]{8}(?:-[0-9]+)?`|(?:criterion|unread)-[0-9a-f]{8}(?:-[0-9]+)?",
    )
});

#[derive(Deserialize)]
struct Comments {
    comments: Vec<Comment>,
}

#[derive(Deserialize)]
struct Comment {
    body: String,
    url: Option<String>,
}

fn missing(why: &str) -> Diagnostic {
    Diagnostic::new(
        codes::EVIDENCE_COMMENT_MISSING,
        format!("the issue is closed with no evidence comment: {why}"),
    )
    .help("try again with `closed_earlier`, the kept `comment` and no replies")
}

/// A line of the verdict, with no secret and no effect.
fn postable(line: &str) -> String {
    // An escape in the middle of a token would keep it from being found.
    secrets::masked_with(&unescaped(line), &[])
        .map_or_else(|| contain::line(line), |it| inline(&it))
}

/// Puts the issue's own words where a verdict has our ids, which mean nothing to its readers.
struct Wording<'a>(HashMap<&'a str, &'a IssuePassage>);

impl Wording<'_> {
    fn words(&self, id: &str, chars: usize) -> Option<String> {
        // A secret that is cut would not be found.
        let text = secrets::masked(&self.0.get(id)?.text);
        Some(format!("“{}”", inline(&shortened(&text, chars))))
    }

    /// `line`, whose statement may be an id, with or without the verdict's own words for it.
    fn of_note(&self, line: &str, chars: usize) -> String {
        let (statement, evidence) = split_statement(line);
        let id = first_word(after_word(statement, "Verified").unwrap_or(statement));
        match self.words(id, chars) {
            Some(words) if statement != line => format!("{words} — {}", self.of_text(evidence)),
            _ => self.of_text(line),
        }
    }

    fn of_text(&self, text: &str) -> String {
        let words = |id: &Captures<'_>| {
            self.words(id[0].trim_matches('`'), SHORT_CHARS).unwrap_or_else(|| id[0].to_owned())
        };
        ID.replace_all(&postable(text), words).into_owned()
    }
}

impl Closer<'_> {
    /// The part that the verdict and the issue decide, by which the comment is known again.
    fn opening(&self) -> String {
        let wording = Wording(self.demands.by_id());
        let reason = wording.of_text(&self.written.headline.text);
        let list = |title: &str, notes: &[Note], chars| {
            let line = |note: &Note| format!("- {}\n", wording.of_note(note.text.trim(), chars));
            let lines: String = notes.iter().map(line).collect();
            if lines.is_empty() { lines } else { format!("\n{title}:\n{lines}") }
        };
        let Parts { evidence, dismissed, .. } = &self.written.parts;
        let evidence = list("Evidence", evidence, LONG_CHARS);
        let dismissed = list("Dismissed", dismissed, SHORT_CHARS);
        format!("Closed as {}: {reason}\n{evidence}{dismissed}", self.close_as)
    }

    /// Checks the evidence again, and writes the comment.
    pub(super) fn prepare_comment(&mut self) -> Flow<()> {
        let tip = self.recheck()?;
        let target = self.pinned.target().map(|target| {
            format!(
                "The target branch is {}; the default branch was not checked.",
                code_span(target)
            )
        });
        self.state.limitations.extend(target);
        let notes: String = self.state.limitations.iter().map(|note| format!(" {note}")).collect();
        let (opening, commit) = (self.opening(), self.git.abbreviate(&tip)?);
        self.state.comment = Some(format!(
            "{opening}\nChecked at {commit}.{notes}\n\n---\n{}\n",
            self.signature.line()
        ));
        Ok(())
    }

    /// A post that seemed to fail may have landed, so the comment is looked for first.
    pub(super) fn retry_comment(&mut self) -> Flow<()> {
        let listed: Comments = self.view(IssueStep::ListComments, "comments")?.map_err(|why| {
            Stop::Refused(vec![missing(&format!("cannot list its comments: {why}"))])
        })?;
        let (opening, kept) =
            (one_line(&self.opening()), self.state.comment.as_deref().map(one_line));
        let is_ours = |body: String| body.starts_with(&opening) || Some(body) == kept;
        if let Some(posted) =
            listed.comments.into_iter().find(|comment| is_ours(one_line(&comment.body)))
        {
            self.state.comment_url = posted.url;
            return Ok(());
        }
        if self.state.comment.is_none() {
            self.prepare_comment().map_err(|halt| match halt {
                Stop::Refused(mut reasons) => {
                    reasons.push(
                        missing("the evidence could not be confirmed again")
                            .help("look at the issue"),
                    );
                    Stop::Refused(reasons)
                }
                other => other,
            })?;
        }
        self.post_comment()
    }

    pub(super) fn post_comment(&mut self) -> Flow<()> {
        let post = self.command(IssueStep::Comment, "comment", &[]);
        let post = post.with_body(self.state.comment.as_deref().unwrap_or_default());
        let url = self
            .exchange
            .run(post)?
            .map_err(|why| Stop::Refused(vec![missing(&format!("posting it failed: {why}"))]))?;
        self.state.comment_url = Some(url.trim().to_owned());
        Ok(())
    }
}
