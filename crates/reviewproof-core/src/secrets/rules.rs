//! Knowing a secret by its form, by the name that it is given, or by how generated it looks.

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_automata::util::captures::Captures;
use regex_automata::util::syntax;

use super::Edition::{First, Fourth, Second, Third};
use super::cues::{Cue, Cues};
use super::harmless::is_harmless;
use super::values::{
    is_declared, is_generated, is_literal, is_not_its_name, is_of_variable, is_placeholder,
    is_random, is_setting, looks_random,
};
use super::{Edition, Secret};
use crate::pattern::quick_to_compile;

/// A name that ends in a word for a secret, such as `DB_PASSWORD` or `apiKey`.
macro_rules! name {
    () => {
        r"(?P<name>(?i:[\w.-]*(?:password|passwd|passphrase|pwd|secret|token|[_-]pass|(?:api|access|account|auth|private|secret|signing|encryption|master)[_-]?key(?:_base)?)))"
    };
}

const TOKEN: &str = "an access token";
const PASSWORD: &str = "a password or key";
/// The kind that is known by its look alone.
pub(super) const RANDOM: &str = "a generated key";

struct Rule {
    kind: &'static str,
    /// Stored fingerprints depend on the rules of each edition, so a rule is never edited.
    editions: RangeInclusive<Edition>,
    /// Compiling a pattern costs more than most searches, so it waits for lines that have all of these
    cues: &'static [Cue],
    /// and one of these, if there are any.
    needs: &'static [&'static str],
    /// It captures the secret as `value`.
    pattern: &'static str,
    /// Tells a secret from a mention of one, given its name, if it has one, and its value.
    is_secret: fn(&str, &str) -> bool,
}

const RULES: [Rule; 23] = [
    // It takes any words after the header for the key. `private_key.rs` has taken its place.
    Rule {
        kind: "a private key",
        editions: First..=Third,
        cues: &[],
        needs: &[],
        pattern: r"(?P<value>(?:-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1)(?:[\w+/=\s]|\\[nr])*)",
        is_secret: |_, _| true,
    },
    Rule {
        kind: TOKEN,
        editions: First..=Fourth,
        cues: &[Cue::Prefix],
        needs: &[],
        pattern: concat!(
            r"\b(?P<value>(?:AKIA|ASIA)[0-9A-Z]{16}|gh[pousr]_[0-9A-Za-z]{20,}|github_pat_\w{20,}",
            r"|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}|[rs]k_(?:live|test)_\w{10,}",
            r"|whsec_\w{20,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|pypi-AgE[\w-]{20,}",
            r"|(?:npm|hf|shpat|dop_v1)_[0-9A-Za-z]{30,}|eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*",
            r"|hooks\.slack\.com/services/[\w/]{20,})",
        ),
        is_secret: |_, _| true,
    },
    Rule {
        kind: TOKEN,
        editions: First..=Fourth,
        cues: &[Cue::Prefix],
        needs: &["sk-"],
        pattern: r"\b(?P<value>sk-[\w-]{20,})",
        is_secret: is_random,
    },
    Rule {
        kind: TOKEN,
        editions: First..=Fourth,
        cues: &[Cue::Prefix],
        needs: &["Bearer ", "Basic "],
        pattern: r"\b(?:Bearer|Basic) +(?P<value>[\w.+/=~-]{12,})",
        is_secret: is_random,
    },
    Rule {
        kind: "a password in a URL",
        editions: First..=Fourth,
        cues: &[Cue::Login],
        needs: &["://"],
        pattern: r#"://[^\s/:@"']*:(?P<value>[^\s/"']+)@"#,
        is_secret: is_literal,
    },
    Rule {
        kind: "a token in a URL",
        editions: First..=Fourth,
        cues: &[Cue::Login],
        needs: &["://"],
        pattern: r"://(?P<value>[\w-]{20,})@",
        is_secret: is_random,
    },
    Rule {
        kind: PASSWORD,
        editions: First..=Fourth,
        cues: &[Cue::Name],
        needs: &["\"", "'", "`"],
        pattern: concat!(
            name!(),
            r#"["'\]]*(?: *: *[&\w' \[\]]+?)? *(?::=|=>|={1,3}|!==?|:) *(?:String::from\(|[bru@])?["'`](?P<value>[^\s"'`]{6,})["'`]"#
        ),
        is_secret: is_not_its_name,
    },
    Rule {
        kind: PASSWORD,
        editions: First..=Fourth,
        cues: &[Cue::Name],
        needs: &[],
        pattern: concat!(
            r"(?m)^[ \t-]*(?:export |ENV )?",
            name!(),
            r" *[:=] *(?P<value>[\w+/=!@#%^&*~-]{6,})[ \t]*(?: #.*)?\r?$"
        ),
        is_secret: is_setting,
    },
    Rule {
        kind: PASSWORD,
        editions: First..=Fourth,
        cues: &[Cue::Setting],
        needs: &[],
        pattern: concat!(name!(), r#"=(?P<value>[\w+/=!@#%^*~-]{6,})(?:[\s&;"'`]|\.(?:\s|$)|$)"#),
        is_secret: is_random,
    },
    // A variable's default: `env.SECRET || "…"`, `var("SECRET").unwrap_or("…")`, `${SECRET:-…}`.
    Rule {
        kind: PASSWORD,
        editions: Second..=Fourth,
        cues: &[Cue::Name],
        needs: &[":-", ":=", "||", "??", "?:", "or ", "unwrap_or", "rElse"],
        pattern: concat!(
            name!(),
            r#"(?::[-=]["']?|["'\])]*\s*(?:\|\|=?|\?\?=?|\?:|or |\.(?:unwrap_or\w*|orElse|getOrElse)\((?:\|_?\|)?)\s*["'`])(?P<value>[^\s"'`{}]{6,})["'`}]"#
        ),
        is_secret: is_of_variable,
    },
    // A variable and its value as arguments: `getenv("SECRET", "…")`.
    Rule {
        kind: PASSWORD,
        editions: Second..=Fourth,
        cues: &[Cue::QuotedName],
        needs: &["("],
        pattern: concat!(
            r#"\(\s*["']"#,
            name!(),
            r#"["'](?:\s*,\s*(?:\w+ *[=:] *)?|\) *\{ *)["'`](?P<value>[^\s"'`]{6,})["'`]"#
        ),
        is_secret: is_of_variable,
    },
    Rule {
        kind: PASSWORD,
        editions: Second..=Fourth,
        cues: &[Cue::Name],
        needs: &["ENV", "ARG", "SetEnv", "setenv", "setx"],
        pattern: concat!(
            r"(?m)^[ \t]*(?:ENV|ARG|SetEnv|setenv|setx)[ \t]+",
            name!(),
            r#"[ \t=]+["']?(?P<value>[\w+/=!@#%^&*~.-]{6,})(?:["'\s]|$)"#
        ),
        is_secret: is_of_variable,
    },
    Rule {
        kind: PASSWORD,
        editions: Second..=Fourth,
        cues: &[Cue::Name],
        needs: &["#define", ".put(", ".setProperty("],
        pattern: concat!(
            r#"(?:#define +|\.(?:put|setProperty)\(")"#,
            name!(),
            r#"(?:",)? *"(?P<value>[^\s"]{6,})""#
        ),
        is_secret: is_declared,
    },
    // A type or a `value` field between the two: `var apiKey string = "…"`, `key="pwd" value="…"`.
    Rule {
        kind: PASSWORD,
        editions: Second..=Fourth,
        cues: &[Cue::Name],
        needs: &["\"", "'", "`", "value"],
        pattern: concat!(
            name!(),
            r#"(?:(?: +(?i:\*?string|\[\]byte|text|n?varchar\w*(?:\(\d+\))?) +|\[\w*\] *):?= *(?:\[\]byte\()?["'`]"#,
            r#"|["']?,?\s+["']?value["']? *[:=] *["']?)(?P<value>[\w+/=!@#$%^&*~-]{6,})(?:["'`\s]|$)"#
        ),
        is_secret: is_declared,
    },
    Rule {
        kind: PASSWORD,
        editions: Second..=Fourth,
        cues: &[Cue::Name],
        needs: &["</"],
        pattern: concat!(
            r"<(?:\w+:)?",
            name!(),
            r"(?: [^<>]*)?>\s*(?:<!\[CDATA\[)?(?P<value>[\w+/=!@#$%^&*~-]{6,})(?:\]\]>)?\s*</"
        ),
        is_secret: is_declared,
    },
    // Whatever the syntax, a generated value right after such a name, or in quotes soon after it.
    Rule {
        kind: PASSWORD,
        editions: Second..=Fourth,
        cues: &[Cue::Name, Cue::Generated],
        needs: &[],
        pattern: concat!(
            name!(),
            r#"\b(?:[ \t]+|[^\n]{0,80}?[=(,:\[{|?>] *["'`])(?P<value>[\w+/=-]*\d[A-Za-z][\w+/=-]{8,})(?:["'`\s;]|$)"#
        ),
        is_secret: is_generated,
    },
    // A connection string with no scheme: `app:…@tcp(db)/shop`.
    Rule {
        kind: "a password in a connection string",
        editions: Third..=Fourth,
        cues: &[Cue::Login],
        needs: &[],
        pattern: r"\w:(?P<value>[\w+=!#%^&*~-]{8,})@(?:(?:tcp|unix)\(|[\w.-]+(?:/|:\d+\b))",
        is_secret: is_random,
    },
    // Hex, too, is a key where it is given to a call that takes one.
    Rule {
        kind: "a key",
        editions: Third..=Fourth,
        cues: &[Cue::Generated],
        needs: &["ign", "IGN", "mac", "Mac", "MAC", "ipher", "IPHER", "rypt", "RYPT"],
        pattern: r#"(?i:sign|hmac|cipher|crypt)\w*(?:\.new)?\((?:[^\n]{0,120}?[(, ])?b?["'`](?P<value>[0-9A-Fa-f]{16,})["'`]"#,
        is_secret: is_generated,
    },
    Rule {
        kind: RANDOM,
        editions: Third..=Fourth,
        cues: &[Cue::Random],
        needs: &[],
        pattern: r#"(?:^|[\s"'`=(])(?P<value>[\w+/-]{20,}=*)"#,
        is_secret: looks_random,
    },
    Rule {
        kind: "a private key",
        editions: Fourth..=Fourth,
        cues: &[Cue::Prefix],
        needs: &["AGE-SECRET-KEY-"],
        pattern: r"\b(?P<value>AGE-SECRET-KEY-1[0-9A-Z]{20,})",
        is_secret: |_, _| true,
    },
    // In a file of settings, a value may have any sign that does not make it code.
    Rule {
        kind: PASSWORD,
        editions: Fourth..=Fourth,
        cues: &[Cue::Setting],
        needs: &[],
        pattern: concat!(
            r"(?m)^(?:[ \t]*- |export |# ?|\xef\xbb\xbf)?",
            name!(),
            r#"=(?P<value>[^\s"'`$()\[\]{},;][^\s"'`()\[\]{},;]{5,})[ \t]*(?: #.*)?\r?$"#
        ),
        is_secret: is_random,
    },
    // A formatter may put the value on the next line.
    Rule {
        kind: PASSWORD,
        editions: Fourth..=Fourth,
        cues: &[Cue::Name],
        needs: &["=\n", "=\r", "(\n", "(\r", ":\n", ":\r", "\\\n"],
        pattern: concat!(
            name!(),
            r#"["']?(?:: *\w+)? *[=:] *[(\\]?\r?\n[ \t]*[bru]?["'`](?P<value>[^\s"'`]{6,})["'`][;,]?\r?(?:\n|$)"#
        ),
        is_secret: is_declared,
    },
    // A passphrase of several words.
    Rule {
        kind: PASSWORD,
        editions: Fourth..=Fourth,
        cues: &[Cue::Setting],
        needs: &["=\"", "='"],
        pattern: concat!(
            r"(?m)^(?:export )?",
            name!(),
            r#"=["'](?P<value>[^"'`$\n]{6,})["'][ \t]*(?: #.*)?\r?$"#
        ),
        is_secret: is_of_variable,
    },
];

static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];

impl Rule {
    fn may_match(&self, text: &str, cues: Cues) -> bool {
        self.cues.iter().all(|cue| cues.has(*cue))
            && (self.needs.is_empty() || self.needs.iter().any(|it| text.contains(it)))
    }

    fn compile(&self) -> Regex {
        let (mut builder, bytes) =
            (Regex::builder(), syntax::Config::new().unicode(false).utf8(false));
        builder.configure(quick_to_compile().utf8_empty(false)).syntax(bytes);
        #[expect(clippy::expect_used, reason = "the patterns are constants, and tested")]
        builder.build(self.pattern).expect("a pattern")
    }

    fn secret(&self, edition: Edition, text: &str, found: &Captures) -> Option<Range<usize>> {
        let span = found.get_group_by_name("value")?.range();
        let name = found
            .get_group_by_name("name")
            .and_then(|name| text.get(name.range()))
            .unwrap_or_default();
        let value = text.get(span.clone())?;
        let is_excused = (edition >= Third && is_placeholder(name, value))
            || (edition >= Fourth && is_harmless(text, span.clone()));
        let span = if edition >= Fourth { to_closing_quote(text, span) } else { span };
        ((self.is_secret)(name, value) && !is_excused).then_some(span)
    }
}

/// A value may hold the other kind of quote mark, at which a rule stops.
fn to_closing_quote(text: &str, span: Range<usize>) -> Range<usize> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    const MOST_BYTES: usize = 128;

    let opening = text[..span.start].chars().next_back().filter(|c| QUOTES.contains(c));
    let rest = &text[span.end..text.floor_char_boundary(span.end + MOST_BYTES)];
    let word = rest.split(char::is_whitespace).next().filter(|it| it.starts_with(QUOTES));
    let closing = word.zip(opening).and_then(|(word, opening)| word.find(opening));
    span.start..span.end + closing.unwrap_or(0)
}

/// What the rules of `edition` find in `text`. Where its `cues` are known, only those that can match run.
pub(super) fn find(edition: Edition, text: &str, cues: Option<Cues>) -> Vec<Secret> {
    let mut secrets = Vec::new();
    for (rule, pattern) in RULES.iter().zip(&PATTERNS) {
        if !rule.editions.contains(&edition) || cues.is_some_and(|it| !rule.may_match(text, it)) {
            continue;
        }
        let matches = pattern.get_or_init(|| rule.compile()).captures_iter(text);
        let spans = matches.filter_map(|found| rule.secret(edition, text, &found));
        secrets.extend(spans.map(|span| Secret { kind: rule.kind, span }));
    }
    secrets
}
