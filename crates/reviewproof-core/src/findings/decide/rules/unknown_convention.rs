//! A conventions finding cites a rule that the project's rules file does not have.

use std::collections::HashSet;
use std::fmt;

use super::phrases::words;
use crate::findings::Call;
use crate::findings::locate::case::Case;
use crate::findings::result::Stream;
use crate::text::quoted;
use crate::{Diagnostic, Result, codes, markdown};

/// Where the rules file is, if the caller gives none.
const RULES_PATH: &str = ".flue/.agents/skills/conventions-check/SKILL.md";
/// Findings call the usual three rules by these, whatever their headings say.
const KEYWORDS: [&str; 3] = ["title", "description", "scope"];
const FILLERS: &[&str] = &[
    "a", "an", "and", "be", "for", "in", "is", "must", "no", "not", "of", "on", "or", "pr", "the",
    "to", "with",
];

/// The telling words of the rules' names.
pub(super) struct Conventions(HashSet<String>);

pub(crate) struct UnknownRule {
    rule: String,
}

impl UnknownRule {
    pub(super) fn of(case: &Case<'_>, Conventions(known): &Conventions) -> Option<Self> {
        let (Some(rule), Stream::Conventions) = (&case.finding.rule, case.stream) else {
            return None;
        };
        let is_known = KEYWORDS.iter().any(|keyword| rule.to_lowercase().contains(keyword))
            || words(rule).iter().any(|word| known.contains(word));
        (!is_known).then(|| Self { rule: rule.clone() })
    }
}

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Its rule {} is not in the rules file.", quoted(&self.rule))
    }
}

impl Conventions {
    pub(super) fn read(call: Call<'_>) -> Result<Option<Self>> {
        let Some(source) = call.given.rules.as_ref().map(|rules| rules.open("rules", call.faults))
        else {
            // From the base, so that a change cannot rewrite the rules that it is held to.
            let file = call.change.old_text(RULES_PATH)?.filter(|file| file.is_whole());
            return Ok(file.and_then(|file| Self::of(file.text())));
        };
        Ok(source.lenient_text()?.and_then(|text| {
            Self::of(&text).or_else(|| {
                let fault = Diagnostic::new(codes::NO_RULES, "the rules file has no rules");
                source.report(fault.help("put one `###` heading for each under `## Rules`"));
                None
            })
        }))
    }

    /// From each `### 1. Name (severity) — …` under `## Rules`.
    fn of(text: &str) -> Option<Self> {
        let headings = markdown::lines(text).filter_map(markdown::Line::heading);
        let mut from_rules = headings.skip_while(|heading| {
            !words(heading.title).ends_with(&["rule".to_owned()]) || heading.level == 1
        });
        let level = from_rules.next()?.level;
        let names = from_rules
            .take_while(|heading| heading.level > level)
            .filter_map(|heading| heading.title.split(['(', '—']).next());
        let is_telling =
            |word: &String| !FILLERS.contains(&word.as_str()) && word.contains(char::is_alphabetic);
        Some(Self(names.flat_map(words).filter(is_telling).collect())).filter(|it| !it.0.is_empty())
    }
}

#[test]
fn the_rules_are_those_of_the_base() {
    let rules =
        "## Rules\n### 1. Product identified (warning)\n+### 2. Emoji\n## Severities\n### Tone\n";
    crate::findings::tests::expect(
        &[(RULES_PATH, rules)],
        "
        {id: CV-1, path: pr, rule: Name the product}   valid whole-change
        {id: CV-1, path: pr, rule: PR title format}    valid whole-change
        {id: CV-1, path: pr, rule: No emoji}           invalid unknown-rule
        {id: CV-1, path: pr, rule: Tone}               invalid unknown-rule
        {id: V-1, path: pr, rule: Tone}                valid whole-change
        {id: CR-1, path: pr, rule: Tone}               valid whole-change
    ",
    );
}
