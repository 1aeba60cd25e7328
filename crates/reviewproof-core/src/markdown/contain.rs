//! A reviewer's words as Markdown that can be posted: it ends where it ends, and sets nothing off.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::autolink::push_contained;
use super::write::{NO_MENTION, mentions};
use super::{Fence, Span, fenced, fences, inline, spans};
use crate::pattern::constant;
use crate::text::printable_line;

pub(crate) const SUGGESTION: &str = "suggestion";

/// What is left as its writer meant it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Keep<'a> {
    /// How the forge wants a `suggestion` block opened. With nothing here, such a block is plain code.
    pub(crate) suggestion: Option<&'a str>,
    /// HTML with no attributes works, which is safe only if nobody else's text follows.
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
    let keep = Keep { html: keep.html && !has_attributes(&text), ..keep };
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

/// The same for one line of a document of ours, which may have been edited by hand.
pub(crate) fn line(line: &str) -> String {
    let mut safe = String::with_capacity(line.len());
    push_prose(
        &mut safe,
        &printable_line(line).replace(&format!("@{NO_MENTION}"), "@"),
        Keep::default(),
    );
    safe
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

/// Some bots run a line that starts with `/` even in a fence, and a CI runner one that starts with `::`.
/// A margin on the whole block stops that, and Markdown takes it off again.
fn push_code(out: &mut String, info: &str, code: &str) {
    let is_command =
        |line: &str| line.strip_prefix('/').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let margin = if !info.starts_with(SUGGESTION)
        && code.lines().any(|it| it.trim_start().starts_with("::"))
    {
        "> "
    } else if code.lines().any(is_command) {
        " "
    } else {
        ""
    };
    let block = fenced("", code).replacen('\n', &format!("{info}\n"), 1);
    block.split_inclusive('\n').for_each(|line| out.extend([margin, line]));
}

fn push_prose(out: &mut String, prose: &str, keep: Keep<'_>) {
    let (mut lines, mut is_in_table) = (prose.split_inclusive('\n').peekable(), false);
    // Inside brackets a forge makes no link of an address, so a name in it counts.
    let mut open_brackets = 0_usize;
    while let Some(line) = lines.next() {
        is_in_table = (is_in_table && !line.trim_ascii().is_empty())
            || lines.peek().is_some_and(|it| is_under_header(it));
        let mut done = 0;
        for span in spans(line) {
            let Span::Text(text) = span else { continue };
            let start = text.as_ptr().addr() - line.as_ptr().addr();
            push_span(out, &line[done..start], is_in_table);
            done = start + text.len();
            push_contained(
                out,
                &escaped(text, start == 0, keep, &mut open_brackets),
                done < line.len(),
            );
        }
    }
}

/// Whether `line` could make a table of the one above it.
fn is_under_header(line: &str) -> bool {
    line.contains(['|', ':'])
        && line.contains('-')
        && line.chars().all(|c| c.is_whitespace() || "|:->".contains(c))
}

/// A table is cut into cells before its code spans are found.
fn push_span(out: &mut String, span: &str, is_in_table: bool) {
    match is_in_table {
        true => out.push_str(&span.replace("\\|", "|").replace('|', "\\|")),
        false => out.push_str(span),
    }
}

/// Stray backticks are escaped too, so that a span ends on its line for every reader.
fn escaped<'a>(
    text: &'a str,
    starts_line: bool,
    keep: Keep<'_>,
    open_brackets: &mut usize,
) -> Cow<'a, str> {
    if !text.bytes().fold(false, |any, byte| {
        any | matches!(byte, b'`' | b'<' | b'/' | b'!' | b'&' | b'@' | b'\\' | b'[' | b']' | b'~')
    }) {
        return text.into();
    }
    let (mut out, indent) =
        (String::with_capacity(text.len()), text.len() - text.trim_start().len());
    let (mut is_escaped, mut mentions) = (false, mentions(text).peekable());
    // A bracket right after a word, as in `rows[0]`, opens no label.
    let mut is_in_index = false;
    for (at, c) in text.char_indices() {
        let (before, rest) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_live = match c {
            '`' => true,
            '~' => rest.starts_with("~~"),
            '<' => !keep.html,
            '/' => starts_line && at == indent,
            '!' => rest.starts_with('['),
            // These can spell `@`.
            '&' => rest.starts_with('#') || rest.starts_with("commat;"),
            // The target of a link, or of a definition, could swallow the start of a span.
            '(' => before.ends_with(']') && !is_plain_target(rest),
            ':' => before.ends_with(']') && !is_in_index,
            _ => false,
        };
        out.extend((is_live && !is_escaped).then_some('\\'));
        out.push(c);
        if mentions.next_if_eq(&at).is_some()
            || (c == '@' && *open_brackets > 0 && before.ends_with('/'))
        {
            out.push_str(NO_MENTION);
        }
        match c {
            '[' => {
                is_in_index = before.ends_with(char::is_alphanumeric);
                *open_brackets += usize::from(!is_escaped);
            }
            ']' if !is_escaped => *open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    // A backslash before a span would undo it.
    out.extend(is_escaped.then_some('\\'));
    out.into()
}

/// Whether `rest`, which follows `](`, has an end before anything that could put that off.
fn is_plain_target(rest: &str) -> bool {
    rest.bytes().find(|byte| b"()<\"'`\\".contains(byte)) == Some(b')')
}

/// Whether any tag in `text` gives a value to an attribute, as it must to fetch anything. A link may.
fn has_attributes(text: &str) -> bool {
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| constant(r"<[A-Za-z][^>=]*="));
    static LINK: LazyLock<Regex> = LazyLock::new(|| constant(r#"<a href="https?://[^"<>]*">"#));

    text.contains('<') && text.contains('=') && ATTRIBUTE.is_match(&LINK.replace_all(text, "a"))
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
