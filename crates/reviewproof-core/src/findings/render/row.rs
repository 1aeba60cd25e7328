//! A finding as its record has it, for a list.

use super::comment::{LABEL_CHARS, label};
use super::joined;
use crate::findings::locate::place::Place;
use crate::findings::remember::marker::without_markers;
use crate::findings::remember::memory::Remembered;
use crate::findings::remember::record::{EXCERPT_CHARS, Record};
use crate::findings::remember::status::{Closure, Event};
use crate::markdown::contain::{self, Keep};
use crate::markdown::{fences, inline};
use crate::text::{abridged, counted};

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) record: &'a Record,
    /// Its file now, or nothing.
    pub(crate) path: &'a str,
    pub(crate) place: Option<Place>,
    /// The page of its comment.
    pub(crate) url: Option<&'a str>,
}

impl<'a> Row<'a> {
    pub(crate) fn earlier(finding: &'a Remembered) -> Self {
        let url = finding.home.as_ref().and_then(|home| home.link.url.as_deref());
        Self { record: &finding.record, path: &finding.path, place: finding.place(), url }
    }

    /// Its place, which links to its comment; its title; and its id.
    pub(crate) fn heading(&self) -> String {
        let place = match (self.record.tally, self.place) {
            (Some(count), _) => counted(count, "more finding"),
            _ if self.path.is_empty() => "The whole change".to_owned(),
            (None, Some(place)) => label(&format!("{}:{}", self.path, place.lines)),
            (None, None) => label(self.path),
        };
        joined(&[linked(place, self.url), title(self.record), label(&self.record.id)], " · ")
    }

    /// The start of its words, on one line.
    pub(crate) fn excerpt(&self) -> String {
        let words = abridged(&self.record.words, EXCERPT_CHARS);
        excerpt(words.split("\n\n").next().unwrap_or_default(), EXCERPT_CHARS)
    }

    /// All its words.
    pub(crate) fn prose(&self) -> String {
        let Record { words, is_plain, .. } = self.record;
        without_markers(if *is_plain {
            contain::plain(words)
        } else {
            demoted(&contain::markdown(words, Keep::default()))
        })
    }
}

/// "**rule** (level, tool)", as far as it has them.
pub(crate) fn title(record: &Record) -> String {
    let rule = record.rule.as_ref().map(|it| format!("**{}**", excerpt(it, LABEL_CHARS)));
    let tool = record.tool.as_ref().map(|it| format!(", {}", excerpt(it, LABEL_CHARS)));
    let level = format!("({}{})", record.level(), tool.unwrap_or_default());
    joined(&[rule.unwrap_or_default(), level], " ")
}

/// The start of somebody's `text`, safe on a line of ours.
pub(crate) fn excerpt(text: &str, chars: usize) -> String {
    without_markers(inline(&abridged(text, chars)))
}

/// A reviewer's `markdown` with only small headings, which cannot pass for ours.
pub(crate) fn demoted(markdown: &str) -> String {
    let mut code = fences(markdown).map(|fence| fence.span).peekable();
    let (mut out, mut at) = (String::new(), 0);
    for line in markdown.split_inclusive('\n') {
        while code.next_if(|span| span.end <= at).is_some() {}
        let is_code = code.peek().is_some_and(|span| span.contains(&at));
        let (text, marks) = (line.trim_start_matches(' '), line.trim());
        let title = text.trim_start_matches('#');
        let is_underline = |mark| !marks.is_empty() && marks.chars().all(|it| it == mark);
        match title.len() < text.len() && title.starts_with(' ') {
            _ if is_code => out += line,
            true => out.extend([&line[..line.len() - text.len()], "#####", title]),
            false if is_underline('=') || is_underline('-') => out.extend(["\n", line]),
            false => out += line,
        }
        at += line.len();
    }
    out
}

/// What happened to a finding, in a sentence.
pub(crate) fn remark(event: &Event) -> String {
    match event {
        Event::Closed(Closure::CodeGone) => "The code that it flagged is gone.".to_owned(),
        Event::Closed(Closure::Resolved(reason)) => {
            format!("The reviewer calls it resolved: {}", excerpt(reason, usize::MAX))
        }
        Event::Closed(Closure::Cleared) => "Its tool no longer reports it.".to_owned(),
        Event::Closed(Closure::Dismissed(login)) => format!("Dismissed by {}.", label(login)),
        Event::Back => "It is open again.".to_owned(),
        Event::Reported => "Its tool still reports it.".to_owned(),
    }
}

/// `text` as a link, if `url` can be nothing else.
pub(crate) fn linked(text: String, url: Option<&str>) -> String {
    let is_plain = |url: &&str| {
        ["https://", "http://"].iter().any(|it| url.starts_with(it))
            && url.chars().all(|c| c.is_ascii_alphanumeric() || ":/.#?=&_-%~+".contains(c))
    };
    match url.filter(is_plain) {
        Some(url) => format!("[{text}]({url})"),
        None => text,
    }
}

#[test]
fn headings_are_made_small_but_not_in_code() {
    let text = "## Nothing blocks\n#7 is old\nTitle\n===\n```\n# a remark\n```\n # Last";
    assert_eq!(
        demoted(text),
        "##### Nothing blocks\n#7 is old\nTitle\n\n===\n```\n# a remark\n```\n ##### Last"
    );
}
