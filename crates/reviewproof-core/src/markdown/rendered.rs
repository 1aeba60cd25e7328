//! What we write, as a renderer of GitHub's Markdown reads it.

use comrak::nodes::NodeValue;
use comrak::{Arena, Options};

use super::contain::{self, Keep};
use super::{code_span, inline, table_row};
use crate::text::inert;

#[rustfmt::skip]
const PIECES: [&str; 48] = [
    "<img src=x>", "<img src=x>", "<b>", "<!--", "![a](x)", "@ann", "/@ann", "&#64;ann", "https://example.com/",
    "http://", "www.example.com", "a@example.com", "`", "`", "``", "```", "~~~", "\\", "\\", "[", "]", "[a](", "[a]: ",
    "(", ")", "\"", "|", "|", "\n-|-\n", "\n", "\n", "\n\n", "\r", " ", " ", "    ", "\t", "- ", "1. ", "> ", "a", "*",
    "_", "::error::", "##[error]", "/merge", "\u{a0}", "\u{c}",
];
const END: &str = "The end.";

/// All that `markdown` would set off, and whether it hides or takes in the paragraph after it.
fn effects(markdown: &str) -> Vec<String> {
    let (arena, mut options) = (Arena::new(), Options::default());
    let on = &mut options.extension;
    (on.autolink, on.table, on.strikethrough, on.tasklist, on.footnotes) =
        (true, true, true, true, true);
    let root = comrak::parse_document(&arena, &format!("{markdown}\n\n{END}"), &options);

    let mut effects = Vec::new();
    for node in root.descendants() {
        let is_linked = || node.ancestors().any(|it| matches!(it.data().value, NodeValue::Link(_)));
        match &node.data().value {
            NodeValue::HtmlInline(html) => effects.push(html.clone()),
            NodeValue::HtmlBlock(html) => effects.push(html.literal.clone()),
            NodeValue::Image(_) => effects.push("an image".into()),
            NodeValue::Text(text) if !is_linked() => {
                let is_mention =
                    |before: &str| !before.ends_with(|c: char| c.is_ascii_alphanumeric());
                let mentions =
                    text.match_indices("@ann").filter(|(at, _)| is_mention(&text[..*at]));
                effects.extend(mentions.map(|_| "a mention".to_owned()));
            }
            _ => {}
        }
    }
    let last = root.last_child().and_then(|it| it.first_child());
    if last.is_none_or(|it| it.data().value != NodeValue::Text(END.into())) {
        effects.push("no end".into());
    }
    effects
}

fn is_command(line: &str) -> bool {
    line.trim_start().starts_with("::") || line.contains("##[")
}

#[test]
fn the_renderer_shows_each_effect() {
    for markdown in
        ["https://example.com/\\<b>", "![a](x)", "@ann", "```", "`a|<b>`\n-|-", "[a](`)<b>`"]
    {
        assert_ne!(effects(markdown), [""; 0], "{markdown}");
    }
}

#[test]
fn no_text_has_an_effect_however_it_is_written() {
    type Writer = fn(&str) -> String;
    let writers: [(&str, Writer); 7] = [
        ("markdown", |text| contain::markdown(text, Keep::default())),
        ("again", |text| contain::again(&contain::markdown(text, Keep::default()))),
        ("plain", contain::plain),
        ("line", |text| format!("Closed: {}", contain::line(text))),
        ("inline", inline),
        ("span", |text| format!("In {}", code_span(text))),
        ("row", |text| format!("a|b\n-|-\n{}", table_row(&[text, text]))),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String =
            (0..random.usize(2..12)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        for (name, write) in writers {
            let written = write(&text);
            assert_eq!(effects(&written), [""; 0], "{name}: {text:?} as {written:?}");
            let page = inert(&written);
            assert_eq!(effects(&page), [""; 0], "{name}: {text:?} as {page:?}");
            assert!(!page.lines().any(is_command), "{name}: {page:?}");
        }
        let with_html = effects(&contain::markdown(&text, Keep { html: true, suggestion: None }));
        assert!(!with_html.iter().any(|it| it.contains("src=") || it == "an image"), "{text:?}");
    }
}

#[test]
fn ordinary_links_tables_and_code_stay_as_they_are() {
    for text in [
        "See https://example.com/a_b?c=1&d=2, or [the guide](https://example.com/guide).",
        "rows[0]: `a || b` is ~~never~~ true",
        "| a | b |\n|---|---|\n| `c \\| d` | `Vec<T>` |",
    ] {
        assert_eq!(contain::markdown(text, Keep::default()), text);
    }
    let folded = "<details><summary>Why</summary>\n\n<a href=\"https://example.com\">See</a> `Vec<T>`</details>";
    assert_eq!(contain::markdown(folded, Keep { html: true, suggestion: None }), folded);
}
