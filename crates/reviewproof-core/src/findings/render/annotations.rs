//! GitHub's workflow commands: one line for each finding, whatever its text holds.

use super::reported;
use crate::findings::Checked;
use crate::findings::result::{Decision, Level};
use crate::text::{counted, printable, shortened};

/// GitHub shows no more annotations of one level for one step.
const MOST_OF_A_LEVEL: usize = 10;
const MESSAGE_CHARS: usize = 4000;
const TITLE_CHARS: usize = 200;
/// In the list of those that have no annotation of their own.
const LISTED_CHARS: usize = 120;

pub(crate) fn commands(checked: &Checked<'_>) -> String {
    let mut commands = String::new();
    for kind in ["error", "warning", "notice"] {
        let all: Vec<_> = reported(&checked.result).filter(|it| kind_of(it) == kind).collect();
        let (own, listed) =
            all.split_at(if all.len() > MOST_OF_A_LEVEL { MOST_OF_A_LEVEL - 1 } else { all.len() });
        for decision in own {
            let lines = decision.head_lines(&checked.files);
            let properties = [
                ("file", decision.path.clone()),
                ("line", lines.map(|it| it.start().to_string())),
                ("endLine", lines.map(|it| it.end().to_string())),
                (
                    "title",
                    decision.finding.rule.as_deref().map(|it| shortened(it, TITLE_CHARS).into()),
                ),
            ];
            let properties = properties.into_iter().filter_map(|(key, value)| Some((key, value?)));
            commands +=
                &command(kind, properties, &shortened(&decision.plain_words(), MESSAGE_CHARS));
        }
        if !listed.is_empty() {
            let item = |it: &&Decision| {
                let line =
                    it.head_lines(&checked.files).map(|it| format!(":{it}")).unwrap_or_default();
                let words = it.plain_words().split_whitespace().collect::<Vec<_>>().join(" ");
                format!("{}{line}: {}", it.shown_path(), shortened(&words, LISTED_CHARS))
            };
            let title = [("title", format!("{} more", counted(listed.len(), "finding")))];
            commands += &command(
                kind,
                title.into_iter(),
                &Vec::from_iter(listed.iter().map(item)).join("\n"),
            );
        }
    }
    commands
}

fn kind_of(decision: &Decision) -> &'static str {
    match decision.finding.level {
        Level::Critical => "error",
        Level::Warning => "warning",
        Level::Suggestion | Level::None => "notice",
    }
}

fn command<'a>(
    kind: &str,
    properties: impl Iterator<Item = (&'a str, String)>,
    message: &str,
) -> String {
    let escaped =
        |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A");
    let property = |(key, value): (_, String)| {
        format!("{key}={}", escaped(&value).replace(':', "%3A").replace(',', "%2C"))
    };
    let name = format!("{kind} {}", Vec::from_iter(properties.map(property)).join(","));
    format!("::{}::{}\n", name.trim_end(), escaped(message))
}
