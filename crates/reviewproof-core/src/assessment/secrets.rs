//! Finding keys, tokens and passwords in text, by their form or by the name that they are given.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use crate::{Diagnostic, codes};

const HIDDEN: &str = "[hidden]";
/// More than the longest private key in PEM form.
const KEY_BYTES: usize = 16 << 10;

/// A name that ends in a word for a secret, such as `DB_PASSWORD` or `apiKey`.
macro_rules! name {
    () => {
        r"(?P<name>(?i:[\w.-]*(?:password|passwd|passphrase|pwd|secret|token|[_-]pass|(?:api|access|account|auth|private|secret|signing|encryption|master)[_-]?key(?:_base)?)))"
    };
}

/// Tells a secret from a mention of one, given its name, if it has one, and its value.
type Test = fn(&str, &str) -> bool;

/// How many of the rules the first format had. Stored fingerprints depend on them: never edit one.
const FORMAT_1_RULES: usize = 9;

/// What a secret is called, a pattern that captures it as `value`, and its test.
const RULES: &[(&str, &str, Test)] = &[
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
    // A fallback: `env.SECRET || "…"`, `var("SECRET").unwrap_or("…")`.
    (
        "a password or key",
        concat!(
            name!(),
            r#"["'\])]*\s*(?:\|\|=?|\?\?=?|\?:|or |\.(?:unwrap_or\w*|orElse|getOrElse)\((?:\|_?\|)?)\s*["'`](?P<value>[^\s"'`]{6,})["'`]"#
        ),
        |name, value| is_setting(name.rsplit('.').next().unwrap_or(name), value),
    ),
    (
        "a password or key",
        concat!(r"\$\{", name!(), r#":[-=]?["']?(?P<value>[^\s"'{}$?]{6,})["']?\}"#),
        is_setting,
    ),
    // A name and its value as arguments: `getenv("SECRET", "…")`.
    (
        "a password or key",
        concat!(
            r#"\(\s*["']"#,
            name!(),
            r#"["'](?:\s*,\s*(?:\w+ *[=:] *)?|\) *\{ *)["'`](?P<value>[^\s"'`]{6,})["'`]"#
        ),
        is_setting,
    ),
    // A type between the name and its value: `var apiKey string = "…"`, `char password[9] = "…"`.
    (
        "a password or key",
        concat!(
            name!(),
            r#"(?: +(?i:\*?string|\[\]byte|text|n?varchar\w*(?:\(\d+\))?) +|\[\w*\] *):?= *(?:\[\]byte\()?["'`](?P<value>[^\s"'`]{6,})["'`]"#
        ),
        is_not_its_name,
    ),
    (
        "a password or key",
        concat!(
            r"(?m)^[ \t]*(?:ENV|ARG|SetEnv|setenv|setx|#define)[ \t]+",
            name!(),
            r#"[ \t=]+["']?(?P<value>[\w+/=!@#%^&*~.-]{6,})(?:["'\s]|$)"#
        ),
        is_setting,
    ),
    (
        "a password or key",
        concat!(
            r"<(?:\w+:)?",
            name!(),
            r"(?: [^<>]*)?>\s*(?:<!\[CDATA\[)?(?P<value>[^\s<>\]]{6,})(?:\]\]>)?\s*</"
        ),
        is_not_its_name,
    ),
    // A name and its value as two fields, in XML or in a manifest.
    (
        "a password or key",
        concat!(
            name!(),
            r#"["']?,?\s+["']?value["']? *[:=] *["']?(?P<value>[\w+/=!@#%^&*~-]{6,})(?:["'\s]|$)"#
        ),
        is_setting,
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
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the patterns are constants, and tested")]
    let compile = |pattern| RegexBuilder::new(pattern).unicode(false).build().expect("a pattern");
    RULES.iter().map(|(_, pattern, _)| compile(pattern)).collect()
});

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

/// Long, and changing between letters and digits more often than a name does.
fn is_generated(_name: &str, value: &str) -> bool {
    let changes = value.as_bytes().windows(2).filter(|pair| {
        pair.iter().any(u8::is_ascii_digit) && pair.iter().any(u8::is_ascii_alphabetic)
    });
    value.len() >= 16 && changes.count() >= 4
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

pub(super) struct Secret {
    kind: &'static str,
    pub(super) span: Range<usize>,
}

impl Secret {
    /// Says that `holder` has it, without repeating it.
    pub(super) fn fault(&self, holder: &str) -> Diagnostic {
        let message = format!("{holder} holds what looks like {}", self.kind);
        Diagnostic::new(codes::SECRET_IN_VERDICT, message)
            .help("write `...` in its place, and change it if it is real")
    }
}

/// The secrets in `text`, rule by rule.
pub(super) fn find(text: &str) -> impl Iterator<Item = Secret> {
    find_by(RULES.len(), text)
}

fn find_by(rules: usize, text: &str) -> impl Iterator<Item = Secret> {
    let secret = move |found: Captures<'_>, kind, is_secret: Test| {
        let part = |name| text.get(found.name(name)?.range());
        let span = found.name("value")?.range();
        is_secret(part("name").unwrap_or_default(), part("value")?).then_some(Secret { kind, span })
    };
    RULES.iter().zip(&*PATTERNS).take(rules).flat_map(move |(&(kind, _, is_secret), pattern)| {
        pattern.captures_iter(text.as_bytes()).filter_map(move |it| secret(it, kind, is_secret))
    })
}

/// The secrets that touch the bytes `span` of `file`: the middle of a private key shows only by
/// what comes before it.
pub(super) fn find_in(file: &str, span: Range<usize>) -> Vec<Secret> {
    let start = file.floor_char_boundary(span.start.saturating_sub(KEY_BYTES));
    let end = file.ceil_char_boundary(span.end.saturating_add(KEY_BYTES));
    find(&file[start..end])
        .map(|found| Secret { span: start + found.span.start..start + found.span.end, ..found })
        .filter(|found| found.span.start < span.end && span.start < found.span.end)
        .collect()
}

/// The bytes `span` of `text`, with a mark in place of each of `secrets`.
pub(super) fn without(text: &str, span: Range<usize>, mut secrets: Vec<Secret>) -> String {
    secrets.sort_by_key(|secret| secret.span.start);
    let (mut shown, mut at) = (String::new(), span.start);
    for secret in secrets {
        if secret.span.end > at {
            shown.extend([&text[at..secret.span.start.max(at)], HIDDEN]);
            at = secret.span.end.min(span.end);
        }
    }
    shown + &text[at..span.end]
}

pub(super) fn hidden(text: &str) -> Cow<'_, str> {
    let secrets: Vec<_> = find(text).collect();
    if secrets.is_empty() { text.into() } else { without(text, 0..text.len(), secrets).into() }
}

/// [`hidden`] as it was for the fingerprints of the first format.
pub(super) fn hidden_in_format_1(text: &str) -> String {
    without(text, 0..text.len(), find_by(FORMAT_1_RULES, text).collect())
}

/// An excerpt may show any part of a secret that is beside the fault, so it goes.
pub(super) fn conceal(fault: Diagnostic) -> Diagnostic {
    let hide = |text: String| hidden(&text).into_owned();
    Diagnostic {
        message: hide(fault.message),
        pointer: fault.pointer.map(hide),
        actual: fault.actual.map(hide),
        help: fault.help.map(hide),
        excerpt: None,
        ..fault
    }
}

/// A remote's URL without its user, password and query, or `None` if that cannot be told apart.
pub(super) fn without_credentials(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    let (user, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    let url = format!("{scheme}{}", place.split(['?', '#']).next()?);
    let is_plain = !user.contains(['?', '#'])
        && !scheme.contains('@')
        && !url.contains(char::is_whitespace)
        && find(&url).next().is_none();
    is_plain.then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample is put together here, so that no scanner takes this file for a leak.
    #[test]
    fn secrets_are_found_and_hidden() {
        let random = "a1B2c3D4e5".repeat(4);
        let mut cases = vec![
            ("id = {}", format!("AKIA{}", "Q7".repeat(8))),
            ("jwt({})", format!("eyJ{random}.eyJ{random}.{random}")),
            ("{}", format!("-----BEGIN RSA {} KEY-----\n{random}\n", "PRIVATE")),
            ("Authorization: Bearer {}", random.clone()),
            ("https://{}@example.com/a.git", random.clone()),
            ("aws_secret_access_key = {}", random.clone()),
        ];
        let prefixes =
            ["ghp_", "github_pat_", "glpat-", "xoxb-", "sk_live_", "sk-", "AIza", "npm_"];
        cases.extend(prefixes.map(|prefix| ("use('{}')", format!("{prefix}{random}"))));
        let passwords = [
            ("postgres://app:{}@db/shop", "pw"),
            ("redis://:{}@db", "p@ss"),
            ("const DB_PASSWORD: &str = \"{}\";", "swordfish"),
            ("{\"apiKey\": \"{}\"}", "sésame-ouvre"),
            ("if (password === '{}') {", "letmein"),
            ("a: 1\r\n  password: {}\r\nb: 2", "hunter22"),
            ("export DB_PASS={}", "swordfish"),
            ("Server=db;Password={};", "hunter22"),
            ("it logs ?token={}.", "abc123def"),
            ("const key = process.env.JWT_SECRET || \"{}\";", "swordfish"),
            ("env[\"API_KEY\"] ?? '{}'", "swordfish"),
            ("env::var(\"SECRET\").unwrap_or(\"{}\".into())", "swordfish"),
            ("url: ${DB_PASSWORD:-{}}", "swordfish"),
            ("SECRET = os.getenv(\"SECRET\", \"{}\")", "swordfish"),
            ("config('SECRET_KEY', default='{}')", "swordfish"),
            ("ENV.fetch('API_KEY') { '{}' }", "swordfish"),
            ("define('DB_PASSWORD', '{}');", "swordfish"),
            ("props.put(\"password\", \"{}\")", "hunter22"),
            ("var apiKey string = \"{}\"", "swordfish"),
            ("char password[16] = \"{}\";", "swordfish"),
            ("ENV API_KEY {}", "swordfish"),
            ("#define API_KEY \"{}\"", "swordfish"),
            ("<password>{}</password>", "swordfish"),
            ("<add key=\"ApiKey\" value=\"{}\"/>", "hunter22"),
            ("- name: DB_PASSWORD\n  value: {}\n", "swordfish"),
            ("client.setApiKey(region, \"{}\")", &random),
            ("login --token {} --quiet", &random),
        ];
        cases.extend(passwords.map(|(text, secret)| (text, secret.to_owned())));
        for (text, secret) in cases {
            assert_eq!(hidden(&text.replace("{}", &secret)), text.replace("{}", HIDDEN));
        }
    }

    #[test]
    fn code_that_handles_secrets_holds_none() {
        let code = [
            "let token = request.headers.get(\"authorization\");",
            "const password = process.env.DB_PASSWORD;",
            "password = hash_password(raw, salt)",
            "    pub token: Sha256Token,",
            "    password: string",
            "login(password=password, token=token)",
            "secret = os.environ[\"APP_SECRET\"]",
            "ACCESS_TOKEN = \"access_token\"",
            "csrfToken: 'x-csrf-token', apiKey: \"API_KEY\"",
            "token_type = \"Bearer\"",
            "password: \"must have 12 characters\"",
            "password: ${DB_PASSWORD}",
            "password = \"...\"",
            "`Bearer ${token}` or Basic authentication",
            "postgres://app:${PASSWORD}@db postgres://app:...@db postgres://%s:%s@db",
            "https://example.com:8443/a@b ssh://git@example.com/a",
            "class=\"task-list-item-checkbox-wrapper\" sk-learn-compatible-estimator",
            "const secret = process.env.JWT_SECRET || fallback;",
            "os.getenv(\"SECRET\", \"\") or token or \"missing\"",
            "Buffer.from(token, \"base64\"); omit(\"password\", \"username\")",
            "encrypt(secret, \"ECDHE-RSA-AES128-GCM-SHA256\")",
            "ENV API_KEY ${API_KEY}",
            "password: ${DB_PASSWORD:?required}",
            "<password>${env.PASSWORD}</password> <Token>{token}</Token>",
            "<input type=password name=\"current\">",
            "- name: DB_PASSWORD\n  valueFrom: secretKeyRef",
            "The token is checked since `3fb7999d2ece739bfd21ec524448aaaabbbbcccc`.",
            "commit 3fb7999d2ece739bfd21ec524448aaaabbbbcccc",
        ];
        for line in code {
            assert_eq!(hidden(line), line);
        }
    }

    #[test]
    fn a_remote_loses_its_credentials() {
        let cases = [
            ("https://me:p@s/s@example.com/a.git", Some("https://example.com/a.git")),
            ("https://token@example.com/a.git?key=1#x", Some("https://example.com/a.git")),
            ("git@example.com:a/b.git", Some("example.com:a/b.git")),
            ("https://example.com/a?key=b@c", None),
            ("ext::sshpass -p secret ssh example.com", None),
        ];
        for (url, expected) in cases {
            assert_eq!(without_credentials(url).as_deref(), expected, "{url}");
        }
    }
}
