//! Whether a finding's rule is one that may be cited. Reviewers word rules freely, so words are
//! matched and not names.

use std::collections::HashSet;

use super::CheckOptions;
use crate::faults::Faults;
use crate::markdown;
use crate::{Change, Diagnostic, Result, codes};

/// Where the rules file is, if the caller gives none.
const RULES_PATH: &str = ".flue/.agents/skills/conventions-check/SKILL.md";
/// Findings call the usual three rules by these, whatever their headings say.
const KEYWORDS: [&str; 3] = ["title", "description", "scope"];
const FILLERS: &[&str] = &[
    "a", "an", "and", "be", "for", "in", "is", "must", "no", "not", "of", "on", "or", "pr", "the",
    "to", "with",
];

pub(super) struct Rules {
    /// The words of the rules file's headings, if there is one.
    conventions: Option<HashSet<String>>,
    ci_catches: Vec<Vec<String>>,
    code_block_rules: Vec<Vec<String>>,
}

impl Rules {
    pub(super) fn read(
        change: &Change<'_>,
        options: &CheckOptions<'_>,
        faults: &Faults,
    ) -> Result<Self> {
        let conventions = match options.rules.map(|rules| rules.open("rules", faults)) {
            Some(source) => source.lenient_text()?.and_then(|text| {
                let words = heading_words(&text);
                if words.is_none() {
                    source.report(
                        Diagnostic::new(codes::NO_RULES, "the rules file has no rules")
                            .help("put one `###` heading for each under `## Rules`"),
                    );
                }
                words
            }),
            // From the base, so that a change cannot rewrite the rules that it is held to.
            None => change
                .old_text(RULES_PATH)?
                .filter(|file| file.is_whole())
                .and_then(|file| heading_words(file.text())),
        };
        let phrases = |phrases: &[String]| {
            phrases.iter().map(|phrase| words(phrase)).filter(|words| !words.is_empty()).collect()
        };
        Ok(Self {
            conventions,
            ci_catches: phrases(options.ci_catches),
            code_block_rules: phrases(options.code_block_rules),
        })
    }

    pub(super) fn is_unknown_convention(&self, rule: &str) -> bool {
        let Some(known) = &self.conventions else { return false };
        let lower = rule.to_lowercase();
        !KEYWORDS.iter().any(|keyword| lower.contains(keyword))
            && !words(rule).iter().any(|word| known.contains(word))
    }

    pub(super) fn is_caught_by_ci(&self, rule: &str) -> bool {
        has_phrase(rule, &self.ci_catches)
    }

    pub(super) fn is_about_code_blocks(&self, rule: &str) -> bool {
        has_phrase(rule, &self.code_block_rules)
    }
}

/// The words of `text` in lower case, without a plural's `s`.
fn words(text: &str) -> Vec<String> {
    let singular = |word: &str| {
        word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).to_owned()
    };
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(singular)
        .collect()
}

fn has_phrase(rule: &str, phrases: &[Vec<String>]) -> bool {
    if phrases.is_empty() {
        return false;
    }
    let rule = words(rule);
    phrases.iter().any(|phrase| rule.windows(phrase.len()).any(|run| run == phrase))
}

/// The telling words of each `### 1. Name (severity) — …` under `## Rules`.
fn heading_words(text: &str) -> Option<HashSet<String>> {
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
    Some(names.flat_map(words).filter(is_telling).collect())
        .filter(|words: &HashSet<_>| !words.is_empty())
}
