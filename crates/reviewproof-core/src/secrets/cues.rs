//! The few lines of a text that could hold a secret. Finding them takes a fraction of the time that
//! the rules would.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use memchr::{memchr_iter, memrchr_iter};

use super::values::{SHORTEST_GENERATED, is_generated, looks_random};
use crate::order::Order;

/// A call may open on the line above a name, and its value may stand two lines below.
pub(super) const REACH_LINES: usize = 2;

#[rustfmt::skip]
const NAME_ENDINGS: [&str; 9] =
    ["password", "passwd", "passphrase", "pwd", "secret", "token", "_pass", "-pass", "key"];
/// What makes a `key` a secret one.
const KEY_KINDS: [&str; 9] =
    ["api", "access", "account", "auth", "private", "secret", "signing", "encryption", "master"];
#[rustfmt::skip]
const PREFIXES: [&str; 28] = [
    "age-secret", "aiza", "akia", "asia", "basic ", "bearer ", "dop_v1_", "eyj", "gho_", "ghp_", "ghr_",
    "ghs_", "ghu_", "github_pat_", "glpat-", "hf_", "hooks.slack", "npm_", "pypi-", "rk_", "sg.", "shpat_",
    "sk-", "sk_", "whsec_", "xapp-", "xox", "ya29.",
];

static LITERALS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the words are constants")]
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(NAME_ENDINGS.iter().chain(&PREFIXES))
        .expect("an automaton")
});

/// Something without which a rule cannot match.
#[derive(Clone, Copy)]
pub(super) enum Cue {
    /// A name such as `DB_PASSWORD`.
    Name,
    /// Such a name, and `=` right behind it.
    Setting,
    /// Such a name, and a quotation mark right behind it.
    QuotedName,
    /// The start of a token, such as `ghp_`.
    Prefix,
    /// A word with `:` and then `@`.
    Login,
    /// A long run of letters and digits.
    Generated,
    /// A word that looks random even with no name.
    Random,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cues(u8);

impl Cues {
    pub(super) fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u8 != 0
    }

    fn add(&mut self, cue: Cue) {
        self.0 |= 1 << cue as u8;
    }
}

/// The runs of whole lines around the cues of `text`, in order and apart.
pub(super) fn regions(text: &str) -> Vec<(Range<usize>, Cues)> {
    let mut found = Vec::new();
    add_literals(text, &mut found);
    add_logins(text.as_bytes(), &mut found);
    add_runs(text, &mut found);
    found.order_by_key(|(at, _)| *at);

    let mut regions: Vec<(Range<usize>, Cues)> = Vec::new();
    // Cues on one line share its lines, so that a long one is searched for its ends once.
    let (mut line_end, mut lines) = (0, 0..0);
    for (at, cue) in found {
        if at >= line_end {
            line_end = text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
            lines = widened(text, at..at + 1, REACH_LINES);
        }
        match regions.last_mut() {
            Some((last, _)) if lines.start < last.end => last.end = lines.end,
            _ => regions.push((lines.clone(), Cues::default())),
        }
        regions.last_mut().into_iter().for_each(|(_, cues)| cues.add(cue));
    }
    regions
}

/// The lines that the bytes `span` touch, and `more` on each side.
pub(super) fn widened(text: &str, span: Range<usize>, more: usize) -> Range<usize> {
    let (bytes, last) = (text.as_bytes(), span.end.saturating_sub(1).max(span.start));
    let start = memrchr_iter(b'\n', &bytes[..span.start]).nth(more).map_or(0, |at| at + 1);
    let end = memchr_iter(b'\n', &bytes[last..]).nth(more).map_or(bytes.len(), |at| last + at + 1);
    start..end
}

fn add_literals(text: &str, found: &mut Vec<(usize, Cue)>) {
    let lower = text.to_ascii_lowercase();
    let mut from = 0;
    while let Some(hit) = LITERALS.find(&lower[from..]) {
        let (at, end) = (from + hit.start(), from + hit.end());
        // One word can overlap the next, as in `db_password`.
        from = at + 1;
        let (before, after) = (&lower[..at], &lower[end..]);
        let Some(&ending) = NAME_ENDINGS.get(hit.pattern().as_usize()) else {
            if !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
                found.push((at, Cue::Prefix));
            }
            continue;
        };
        let kind = before.strip_suffix(['_', '-']).unwrap_or(before);
        let after = after.strip_prefix("_base").unwrap_or(after);
        if after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            || (ending == "key" && !KEY_KINDS.iter().any(|it| kind.ends_with(it)))
        {
            continue;
        }
        found.push((at, Cue::Name));
        match after.bytes().next() {
            Some(b'=') => found.push((at, Cue::Setting)),
            Some(b'"' | b'\'') => found.push((at, Cue::QuotedName)),
            _ => {}
        }
    }
}

fn add_logins(text: &[u8], found: &mut Vec<(usize, Cue)>) {
    let mut previous = 0;
    for at in memchr_iter(b'@', text) {
        let mut word = text[previous..at].iter().rev().take_while(|it| !it.is_ascii_whitespace());
        if word.any(|byte| *byte == b':') {
            found.push((at, Cue::Login));
        }
        previous = at;
    }
}

/// Every cue of this kind has a digit, and most code has few.
fn add_runs(text: &str, found: &mut Vec<(usize, Cue)>) {
    let (bytes, mut from) = (text.as_bytes(), 0);
    let is_apart = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"_+/-".contains(byte);
    while let Some(digit) = bytes[from..].iter().position(u8::is_ascii_digit).map(|at| from + at) {
        let start = bytes[from..digit].iter().rposition(is_apart).map_or(from, |at| from + at + 1);
        from = bytes[digit..].iter().position(is_apart).map_or(bytes.len(), |at| digit + at);
        let word = &text[start..from];
        if word.len() < SHORTEST_GENERATED {
            continue;
        }
        found.extend(is_generated("", word).then_some((start, Cue::Generated)));
        let padding = bytes[from..].iter().take_while(|byte| **byte == b'=').count();
        found
            .extend(looks_random("", &text[start..from + padding]).then_some((start, Cue::Random)));
    }
}
