//! An issue's acceptance criteria, and when a statement words one.

use std::collections::{HashMap, HashSet};

use super::{Body, letters};
use crate::conformance::acceptance_criteria;
use crate::markdown::{self, Block, unescaped};

/// The names that mean criteria wherever they stand, as [`letters`] gives them.
const NAMES: [&str; 4] =
    ["acceptancecriteria", "acceptancecriterion", "successcriteria", "definitionofdone"];
/// What a template has in a section that was not filled in.
const PLACEHOLDERS: [&str; 5] = ["", "none", "na", "tbd", "noresponse"];

impl Body<'_> {
    pub(in crate::issue) fn criteria(&self) -> &[String] {
        self.criteria.get_or_init(|| {
            let found = [self.text, self.below_footer].into_iter().flat_map(acceptance_criteria);
            found.map(|text| unescaped(&text).into_owned()).collect()
        })
    }

    /// The line that mentions criteria although none could be read. An empty section has none to read.
    pub(in crate::issue) fn unread_criteria(&self) -> Option<u32> {
        if !self.criteria().is_empty() {
            return None;
        }
        let blocks = markdown::blocks(self.whole);
        let text_of = |block: &Block<'_>| {
            letters(&self.whole[block.line().start..block.last_line().span().end])
        };
        let is_unfilled = |block: &Block<'_>| PLACEHOLDERS.contains(&&*text_of(block));
        let empty: HashSet<_> = markdown::sections(&self.blocks)
            .filter(|section| section.body.iter().all(is_unfilled))
            .map(|section| section.heading.line.number)
            .collect();
        let mentions = blocks.iter().filter(|block| {
            let text = text_of(block);
            NAMES.iter().any(|name| text.contains(name))
        });
        mentions.map(|block| block.line().number).find(|line| !empty.contains(line))
    }

    /// The criteria that none of `statements` words. Where two have one wording, only their
    /// spelling tells them apart.
    pub(in crate::issue) fn criteria_beyond<'s>(
        &self,
        statements: impl Iterator<Item = &'s str>,
    ) -> Vec<String> {
        let (worded, spelled): (HashSet<_>, HashSet<_>) =
            statements.map(|text| (wording(text), spelling(text))).unzip();
        let mut criteria = self.criteria().to_vec();
        let mut spellings = HashMap::<_, HashSet<_>>::new();
        for text in &criteria {
            spellings.entry(wording(text)).or_default().insert(spelling(text));
        }
        criteria.retain(|text| match spellings.get_key_value(&wording(text)) {
            Some((words, alike)) if alike.len() == 1 => !worded.contains(words),
            _ => !spelled.contains(&spelling(text)),
        });
        criteria
    }
}

/// The letters, digits and operators of `text`, without its case, Markdown and punctuation.
pub(in crate::issue) fn wording(text: &str) -> String {
    let chars: Vec<_> = format!(" {} ", unescaped(text)).chars().collect();
    let counts = |before: char, c: char, after: char| match c {
        '!' => after == '=' || after.is_alphabetic(),
        '-' => after.is_ascii_digit() && !before.is_alphanumeric(),
        '.' => before.is_ascii_digit() && after.is_ascii_digit(),
        '*' => before == ' ' && after == ' ',
        '\u{2200}'..='\u{22ff}' => true,
        _ => c.is_alphanumeric() || "<>=+/%&|^$€£¥±×÷".contains(c),
    };
    let kept = chars.windows(3).filter(|three| counts(three[0], three[1], three[2]));
    kept.flat_map(|three| three[1].to_lowercase()).collect()
}

/// All of `text` that writing it into a verdict leaves alone.
fn spelling(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || "\\`—–".contains(c), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn criteria_need_no_checkbox_and_may_stand_below_the_footer() {
        let body =
            "## Acceptance Criteria:\r\n- a\r\n  - detail\r\n1. [x] b\r\n\r\n---\r\nLLM: x\r\n- c";
        assert_eq!(Body::new(body).criteria(), ["a", "detail", "b"]);
        let below = "x\n\n---\nLLM: x\n\n**Acceptance criteria**\n- a\n- b";
        assert_eq!(Body::new(below).criteria(), ["a", "b"]);
    }

    #[test]
    fn a_mention_with_nothing_read_is_placed() {
        let cases = [
            ("x\n\nSee the wiki for the acceptance criteria.", Some(3)),
            ("x\n\n---\nLLM: x\n\nOur definition of done is in the wiki.", Some(6)),
            ("See the acceptance criteria.\n## Acceptance criteria\n- a", None),
            ("### Acceptance criteria\n\n_No response_\n\n### Notes\nx", None),
            ("<!-- Add acceptance criteria -->\nx", None),
            ("It is slow.", None),
        ];
        for (body, line) in cases {
            assert_eq!(Body::new(body).unread_criteria(), line, "{body}");
        }
    }

    #[test]
    fn a_statement_words_one_criterion() {
        let cases = [
            ("- `count` > 0 is **accepted**.", "Count > 0 is accepted", 0),
            ("- a < b — always!", r"a \< b – always", 0),
            ("- count = 0 is accepted", "count > 0 is accepted", 1),
            ("- a != b", "a = b", 1),
            ("- a ≤ b", "a ≥ b", 1),
            ("- -1 is refused", "1 is refused", 1),
            ("- 1.5 is refused", "15 is refused", 1),
            ("- `a_b` is set\n- `aB` is set", "a_b is set", 1),
            ("- a is set\n- a is set", "A is set.", 0),
        ];
        for (list, statement, left) in cases {
            let body = format!("## Acceptance criteria\n{list}");
            assert_eq!(
                Body::new(&body).criteria_beyond([statement].into_iter()).len(),
                left,
                "{list}"
            );
        }
    }
}
