//! Reviewers word their rules freely, so words are matched and not names.

/// The caller's phrases, each as its words.
pub(super) struct Phrases(Vec<Vec<String>>);

impl Phrases {
    pub(super) fn new(phrases: &[String]) -> Self {
        Self(phrases.iter().map(|phrase| words(phrase)).filter(|words| !words.is_empty()).collect())
    }

    pub(super) fn are_in(&self, rule: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let rule = words(rule);
        self.0.iter().any(|phrase| rule.windows(phrase.len()).any(|run| run == phrase))
    }
}

/// The words of `text` in lower case, without a plural's `s`.
pub(super) fn words(text: &str) -> Vec<String> {
    let singular = |word: &str| {
        word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).to_owned()
    };
    crate::text::words(&text.to_lowercase()).map(singular).collect()
}
