//! A reviewer's words as Markdown that can be posted: it ends where it ends, and sets nothing off.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser};

use super::write::{NO_MENTION, mentions};
use super::{Fence, Span, fenced, fences, inline, spans};
use crate::text::printable_line;

pub(crate) const SUGGESTION: &str = "suggestion";

/// What is left as its writer meant it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Keep<'a> {
    /// How the forge wants a `suggestion` block opened. With nothing here, such a block is plain code.
    pub(crate) suggestion: Option<&'a str>,
    /// HTML works, which is safe only if nobody else's text follows.
    pub(crate) html: bool,
}

fn is_suggestion(fence: &Fence<'_>) -> bool {
    let start = fence.language().get(..SUGGESTION.len());
    start.is_some_and(|word| word.eq_ignore_ascii_case(SUGGESTION))
}

/// The code of each `suggestion` block in `text`.
pub(crate) fn suggestions(text: &str) -> Vec<String> {
    if !text.contains("```") && !text.contains("~~~") {
        return Vec::new();
    }
    let text = without_returns(text);
    fences(&text).filter(is_suggestion).map(|fence| unindented(&text, &fence)).collect()
}

/// A lone CR ends a line of Markdown, so it could open a fence unseen.
fn without_returns(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Markdown in which no fence stays open, no HTML hides what follows, nobody is mentioned, no image is
/// fetched, and no line is a command.
pub(crate) fn markdown(text: &str, keep: Keep<'_>) -> String {
    let text = without_returns(text);
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for fence in fences(&text) {
        push_prose(&mut out, &text[done..fence.span.start], keep);
        // Written anew at the margin, where nothing around it can change what it means.
        push_code(&mut out, info(&fence, keep), &unindented(&text, &fence));
        done = fence.span.end;
    }
    push_prose(&mut out, &text[done..], keep);
    out.truncate(out.trim_end().len());
    out
}

/// What [`markdown`] gave, made safe again after it was cut.
pub(crate) fn again(cut: &str) -> String {
    markdown(&cut.replace(&format!("@{NO_MENTION}"), "@"), Keep::default())
}

/// A line of a document that has been checked as it stands, in which nobody is mentioned.
pub(crate) fn unmentioned(line: &str) -> String {
    let code = Parser::new(line).into_offset_iter().filter(|(it, _)| matches!(it, Event::Code(_)));
    let mut code = code.map(|(_, span)| span).peekable();
    let (mut safe, mut mentions) = (String::with_capacity(line.len()), mentions(line).peekable());
    for (at, c) in line.char_indices() {
        while code.next_if(|span| span.end <= at).is_some() {}
        safe.push(c);
        let is_code = code.peek().is_some_and(|span| span.contains(&at));
        if mentions.next_if_eq(&at).is_some() && !is_code && !line[at + 1..].starts_with(NO_MENTION)
        {
            safe.push_str(NO_MENTION);
        }
    }
    printable_line(&safe).into_owned()
}

/// Plain text as Markdown that shows it. From a line that is indented on, it is shown as code.
pub(crate) fn plain(text: &str) -> String {
    let text = without_returns(text);
    let lines: Vec<_> = text.trim().lines().collect();
    let is_laid_out = |line: &&str| line.starts_with([' ', '\t']) && !line.trim().is_empty();
    let (prose, code) = lines.split_at(lines.iter().position(is_laid_out).unwrap_or(lines.len()));
    let mut out = prose.iter().map(|line| inline(line) + "\n").collect::<String>();
    if !code.is_empty() {
        push_code(&mut out, "", &code.join("\n"));
    }
    out.truncate(out.trim_end().len());
    out
}

/// What to open `fence` with. An odd language is left out: tidied, it might read `suggestion`.
fn info<'a>(fence: &'a Fence<'_>, keep: Keep<'a>) -> &'a str {
    let is_plain = fence.language().chars().all(|c| c.is_alphanumeric() || "+-#".contains(c));
    match is_suggestion(fence) {
        true => keep.suggestion.unwrap_or_default(),
        false if is_plain => fence.language(),
        false => "",
    }
}

/// The code in `fence`, without the indentation or the quotation marks of its opening line.
fn unindented(text: &str, fence: &Fence<'_>) -> String {
    let indent = text[fence.span.clone()].find(['`', '~']).unwrap_or_default();
    let margin =
        |line: &str| line.bytes().take(indent).take_while(|it| b" \t>".contains(it)).count();
    text[fence.content.clone()].split_inclusive('\n').map(|line| &line[margin(line)..]).collect()
}

/// Some bots run a line that starts with `/` even in a fence. Indenting the whole block stops that,
/// and Markdown takes the indentation off again.
fn push_code(out: &mut String, info: &str, code: &str) {
    let is_command =
        |line: &str| line.strip_prefix('/').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let margin = if code.lines().any(is_command) { " " } else { "" };
    let block = fenced("", code).replacen('\n', &format!("{info}\n"), 1);
    block.split_inclusive('\n').for_each(|line| out.extend([margin, line]));
}

fn push_prose(out: &mut String, prose: &str, keep: Keep<'_>) {
    for line in prose.split_inclusive('\n') {
        let mut done = 0;
        for span in spans(line) {
            let Span::Text(text) = span else { continue };
            let start = text.as_ptr().addr() - line.as_ptr().addr();
            out.push_str(&line[done..start]);
            done = start + text.len();
            push_text(out, text, start == 0, keep);
        }
    }
}

/// Stray backticks are escaped too, so that a span ends on its line for every reader.
fn push_text(out: &mut String, text: &str, starts_line: bool, keep: Keep<'_>) {
    if !text.bytes().fold(false, |any, byte| {
        any | matches!(byte, b'`' | b'<' | b'/' | b'!' | b'&' | b'@' | b'\\')
    }) {
        return out.push_str(text);
    }
    let indent = text.len() - text.trim_start().len();
    let (mut is_escaped, mut mentions) = (false, mentions(text).peekable());
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let is_live = match c {
            '`' => true,
            '<' => !keep.html,
            '/' => starts_line && at == indent,
            '!' => rest.starts_with('['),
            // These can spell `@`.
            '&' => rest.starts_with('#') || rest.starts_with("commat;"),
            _ => false,
        };
        out.extend((is_live && !is_escaped).then_some('\\'));
        out.push(c);
        if mentions.next_if_eq(&at).is_some() {
            out.push_str(NO_MENTION);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    // A backslash before a span would undo it.
    out.extend(is_escaped.then_some('\\'));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_its_form_and_loses_its_effects() {
        for (written, posted) in [
            ("**Ask** @ann, not `@bob`", "**Ask** @&#8203;ann, not `@bob`"),
            ("a@example.com https://example.com/@ann", "a@example.com https://example.com/@ann"),
            ("\\@ann _@ann_ &#64;ann", "\\@&#8203;ann _@&#8203;ann_ \\&#64;ann"),
            ("Fine.\n/approve\n  /merge a/b", "Fine.\n\\/approve\n  \\/merge a/b"),
            ("```\n/merge\n```", " ```\n /merge\n ```"),
            ("![](https://example.com/?secret)", "\\![](https://example.com/?secret)"),
            ("```js\nopen", "```js\nopen\n```"),
            ("a\r~~~\ropen", "a\n```\nopen\n```"),
            ("- ```\n  `````x", "``````\n`````x\n``````"),
            ("```sug*gestion\nx\n```", "```\nx\n```"),
            ("<details> `Vec<T>` \\<b> \\\\<b>", "\\<details> `Vec<T>` \\<b> \\\\\\<b>"),
            ("\\`<details>`", "\\\\`<details>`"),
            ("`a\n`<details>`", "\\`a\n`<details>`"),
            ("`a``<details>", "\\`a\\`\\`\\<details>"),
        ] {
            assert_eq!(markdown(written, Keep::default()), posted);
        }
    }

    #[test]
    fn plain_text_is_shown_as_it_is() {
        let text = "No @param for __init__ in `a*b`\n# [x](1)\n  ^^^ *here*";
        let posted = "No @&#8203;param for \\_\\_init\\_\\_ in `a*b`\n\\# \\[x\\](1)\n```\n  ^^^ *here*\n```";
        assert_eq!(plain(text), posted);
    }
}
