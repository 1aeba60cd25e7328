//! Knowing a secret by its form, by the name that it is given, or by how generated it looks.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::{Edition, Secret};
use crate::prose::has_word;

/// A name that ends in a word for a secret, such as `DB_PASSWORD` or `apiKey`.
macro_rules! name {
    () => {
        r"(?P<name>(?i:[\w.-]*(?:password|passwd|passphrase|pwd|secret|token|[_-]pass|(?:api|access|account|auth|private|secret|signing|encryption|master)[_-]?key(?:_base)?)))"
    };
}

/// Tells a secret from a mention of one, given its name, if it has one, and its value.
type SecretTest = fn(&str, &str) -> bool;

/// Fewer characters tell too little of how they were chosen.
const SHORTEST_RANDOM: usize = 20;
/// Words that only hold the place of a value.
const PLACEHOLDERS: &str = "your|here|example|placeholder|changeme|replace|dummy|sample|fake|todo";

/// What a secret is called, a pattern that captures it as `value`, and its test. Stored fingerprints
/// depend on the rules of each [`Edition`], so add a rule at the end, and never edit one.
const RULES: &[(&str, &str, SecretTest)] = &[
    (
        "a private key",
        r"(?P<value>(?:-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1)(?:[\w+/=\s]|\\[nr])*)",
        |_, _| true,
    ),
    (
        "an access token",
        concat!(
            r"\b(?P<value>(?:AKIA|ASIA)[0-9A-Z]{16}|gh[pousr]_[0-9A-Za-z]{20,}|github_pat_\w{20,}",
            r"|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}|[rs]k_(?:live|test)_\w{10,}",
            r"|whsec_\w{20,}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|pypi-AgE[\w-]{20,}",
            r"|(?:npm|hf|shpat|dop_v1)_[0-9A-Za-z]{30,}|eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*",
            r"|hooks\.slack\.com/services/[\w/]{20,})",
        ),
        |_, _| true,
    ),
    ("an access token", r"\b(?P<value>sk-[\w-]{20,})", is_random),
    ("an access token", r"\b(?:Bearer|Basic) +(?P<value>[\w.+/=~-]{12,})", is_random),
    ("a password in a URL", r#"://[^\s/:@"']*:(?P<value>[^\s/"']+)@"#, is_literal),
    ("a token in a URL", r"://(?P<value>[\w-]{20,})@", is_random),
    (
        "a password or key",
        concat!(
            name!(),
            r#"["'\]]*(?: *: *[&\w' \[\]]+?)? *(?::=|=>|={1,3}|!==?|:) *(?:String::from\(|[bru@])?["'`](?P<value>[^\s"'`]{6,})["'`]"#
        ),
        is_not_its_name,
    ),
    (
        "a password or key",
        concat!(
            r"(?m)^[ \t-]*(?:export |ENV )?",
            name!(),
            r" *[:=] *(?P<value>[\w+/=!@#%^&*~-]{6,})[ \t]*(?: #.*)?\r?$"
        ),
        is_setting,
    ),
    (
        "a password or key",
        concat!(name!(), r#"=(?P<value>[\w+/=!@#%^*~-]{6,})(?:[\s&;"'`]|\.(?:\s|$)|$)"#),
        is_random,
    ),
    // A variable's default: `env.SECRET || "…"`, `var("SECRET").unwrap_or("…")`, `${SECRET:-…}`.
    (
        "a password or key",
        concat!(
            name!(),
            r#"(?::[-=]["']?|["'\])]*\s*(?:\|\|=?|\?\?=?|\?:|or |\.(?:unwrap_or\w*|orElse|getOrElse)\((?:\|_?\|)?)\s*["'`])(?P<value>[^\s"'`{}]{6,})["'`}]"#
        ),
        is_of_variable,
    ),
    // A variable and its value as arguments: `getenv("SECRET", "…")`.
    (
        "a password or key",
        concat!(
            r#"\(\s*["']"#,
            name!(),
            r#"["'](?:\s*,\s*(?:\w+ *[=:] *)?|\) *\{ *)["'`](?P<value>[^\s"'`]{6,})["'`]"#
        ),
        is_of_variable,
    ),
    (
        "a password or key",
        concat!(
            r"(?m)^[ \t]*(?:ENV|ARG|SetEnv|setenv|setx)[ \t]+",
            name!(),
            r#"[ \t=]+["']?(?P<value>[\w+/=!@#%^&*~.-]{6,})(?:["'\s]|$)"#
        ),
        is_of_variable,
    ),
    (
        "a password or key",
        concat!(
            r#"(?:#define +|\.(?:put|setProperty)\(")"#,
            name!(),
            r#"(?:",)? *"(?P<value>[^\s"]{6,})""#
        ),
        is_declared,
    ),
    // A type or a `value` field between the two: `var apiKey string = "…"`, `key="pwd" value="…"`.
    (
        "a password or key",
        concat!(
            name!(),
            r#"(?:(?: +(?i:\*?string|\[\]byte|text|n?varchar\w*(?:\(\d+\))?) +|\[\w*\] *):?= *(?:\[\]byte\()?["'`]"#,
            r#"|["']?,?\s+["']?value["']? *[:=] *["']?)(?P<value>[\w+/=!@#$%^&*~-]{6,})(?:["'`\s]|$)"#
        ),
        is_declared,
    ),
    (
        "a password or key",
        concat!(
            r"<(?:\w+:)?",
            name!(),
            r"(?: [^<>]*)?>\s*(?:<!\[CDATA\[)?(?P<value>[\w+/=!@#$%^&*~-]{6,})(?:\]\]>)?\s*</"
        ),
        is_declared,
    ),
    // Whatever the syntax, a generated value right after such a name, or in quotes soon after it.
    (
        "a password or key",
        concat!(
            name!(),
            r#"\b(?:[ \t]+|[^\n]{0,80}?[=(,:\[{|?>] *["'`])(?P<value>[\w+/=-]*\d[A-Za-z][\w+/=-]{8,})(?:["'`\s;]|$)"#
        ),
        is_generated,
    ),
    // A connection string with no scheme: `app:…@tcp(db)/shop`.
    (
        "a password in a connection string",
        r"\w:(?P<value>[\w+=!#%^&*~-]{8,})@(?:(?:tcp|unix)\(|[\w.-]+(?:/|:\d+\b))",
        is_random,
    ),
    // Hex, too, is a key where it is given to a call that takes one.
    (
        "a key",
        r#"(?i:sign|hmac|cipher|crypt)\w*(?:\.new)?\((?:[^\n]{0,120}?[(, ])?b?["'`](?P<value>[0-9A-Fa-f]{16,})["'`]"#,
        is_generated,
    ),
    ("a generated key", r#"(?:^|[\s"'`=(])(?P<value>[\w+/-]{20,}=*)"#, looks_random),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the patterns are constants, and tested")]
    let compile = |pattern| RegexBuilder::new(pattern).unicode(false).build().expect("a pattern");
    RULES.iter().map(|(_, pattern, _)| compile(pattern)).collect()
});

/// The secrets that the rules of `edition` find in `text`, rule by rule.
pub(super) fn find_by(edition: Edition, text: &str) -> impl Iterator<Item = Secret> {
    let (rules, passes_placeholders) = match edition {
        Edition::First => (9, false),
        Edition::Second => (16, false),
        Edition::Current => (RULES.len(), true),
    };
    let secret = move |found: Captures<'_>, kind, is_secret: SecretTest| {
        let part = |name| text.get(found.name(name)?.range());
        let (name, value) = (part("name").unwrap_or_default(), part("value")?);
        let span = found.name("value")?.range();
        (is_secret(name, value) && !(passes_placeholders && is_placeholder(name, value)))
            .then_some(Secret { kind, span })
    };
    RULES.iter().zip(&*PATTERNS).take(rules).flat_map(move |(&(kind, _, is_secret), pattern)| {
        pattern.captures_iter(text.as_bytes()).filter_map(move |it| secret(it, kind, is_secret))
    })
}

/// Plain words that ask for a value, as `your_api_key_here` does, or that only repeat a long name,
/// as the key of a translation does.
fn is_placeholder(name: &str, value: &str) -> bool {
    let is_words = value.chars().all(|c| c.is_ascii_alphabetic() || "_-.".contains(c));
    let repeats_name = name.contains(['_', '-']) && value.contains(name);
    is_words && (has_word(value, PLACEHOLDERS) || repeats_name)
}

/// Capitals, small letters and digits, which follow one another as chance has it. A name changes
/// between them about once a word, random text about every other character, and a hash in hex has no
/// capitals. A digest that names its algorithm is public.
fn looks_random(_name: &str, value: &str) -> bool {
    let classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    let kinds: Vec<_> =
        value.bytes().filter_map(|byte| classes.iter().position(|is| is(&byte))).collect();
    // A capital that starts a word is no change.
    let changes = kinds.windows(2).filter(|pair| pair[0] != pair[1] && *pair != [0, 1]).count();
    let is_digest =
        ["sha1-", "sha256-", "sha384-", "sha512-"].iter().any(|it| value.starts_with(it));
    let longest_run = value.split(['/', '_', '-']).map(str::len).max().unwrap_or_default();
    longest_run >= SHORTEST_RANDOM
        && (0..classes.len()).all(|kind| kinds.contains(&kind))
        && changes * 10 >= kinds.len() * 3
        && !is_digest
}

/// Not `${PASSWORD}`, `<password>`, `%s`, `****` or `...`.
fn is_literal(_name: &str, value: &str) -> bool {
    let is_variable = value.starts_with('$') && !value.contains(|c: char| c.is_ascii_digit());
    let is_template = is_variable
        || ["${", "#{", "{{", "%(", "...", "…"].iter().any(|mark| value.contains(mark))
        || (value.starts_with(['{', '<', '[']) && value.ends_with(['}', '>', ']']))
        || matches!(value, "%s" | "%v");
    let is_mask = value.chars().all(|c| matches!(c, '*' | 'x' | 'X'));
    !(is_template || is_mask || value.eq_ignore_ascii_case("redacted"))
}

/// Letters and digits together, as in few words and identifiers.
fn is_random(name: &str, value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    is_literal(name, value) && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
}

/// With a long run that changes between letters and digits more often than a name does. A UUID, a
/// path and the name of a cipher are cut into short ones.
fn is_generated(_name: &str, value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
        let changes = run.as_bytes().windows(2);
        let changes = changes.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        run.len() >= 16 && changes.count() >= 4
    })
}

/// What a person may choose for a password: no path, number or constant.
fn is_chosen(name: &str, value: &str) -> bool {
    value.starts_with(char::is_alphanumeric)
        && (is_random(name, value)
            || value.contains(char::is_lowercase) && is_not_its_name(name, value))
}

/// Where any two strings may stand together, only a name like `DB_PASSWORD` makes a word a secret.
fn is_of_variable(name: &str, value: &str) -> bool {
    let name = name.rsplit('.').next().unwrap_or(name);
    let is_variable = !name.contains(|c: char| c.is_ascii_lowercase() || c == '-');
    is_generated(name, value) || is_variable && is_chosen(name, value)
}

/// A plain word needs a name that says nothing else, unlike `ResetPassword` or `headerToken`.
fn is_declared(name: &str, value: &str) -> bool {
    let is_bare =
        ["password", "passwd", "secret", "apikey", "api_key"].contains(&&*name.to_lowercase());
    is_of_variable(name, value) || is_chosen(name, value) && (is_bare || is_random(name, value))
}

/// Not `ACCESS_TOKEN = "access_token"`, and not the name of a variable or a header.
fn is_not_its_name(name: &str, value: &str) -> bool {
    let letters = |text: &str| text.to_ascii_lowercase().replace(['_', '-', '.'], "");
    let is_variable =
        value.contains('_') && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_header = value.starts_with(['x', 'X']) && value[1..].starts_with('-');
    is_random(name, value)
        || is_literal(name, value)
            && !(is_variable || is_header || letters(name).ends_with(&letters(value)))
}

/// Without quotes, a plain word may be a type or a variable, except in `NAME=value`.
fn is_setting(name: &str, value: &str) -> bool {
    is_random(name, value)
        || !name.contains(|c: char| c.is_ascii_lowercase()) && is_not_its_name(name, value)
}
