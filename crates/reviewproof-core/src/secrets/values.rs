//! Telling a secret from a mention of one, by its value and the name that it is given.

use crate::text::{is_any, words};

/// Fewer characters tell too little of how they were chosen.
pub(super) const SHORTEST_RANDOM: usize = 20;
/// The same for a value that its name or its place already points to.
pub(super) const SHORTEST_GENERATED: usize = 16;
/// Words that only hold the place of a value.
#[rustfmt::skip]
const PLACEHOLDERS: &[&str] =
    &["your", "here", "example", "placeholder", "changeme", "replace", "dummy", "sample", "fake", "todo"];

/// Plain words that ask for a value, as `your_api_key_here` does, or that only repeat a long name,
/// as the key of a translation does.
pub(super) fn is_placeholder(name: &str, value: &str) -> bool {
    let is_words = value.chars().all(|c| c.is_ascii_alphabetic() || "_-.".contains(c));
    let repeats_name = name.contains(['_', '-']) && value.contains(name);
    is_words && (words(value).any(|word| is_any(word, PLACEHOLDERS)) || repeats_name)
}

/// Capitals, small letters and digits, which follow one another as chance has it. A name changes
/// between them about once a word, random text about every other character, and a hash in hex has no
/// capitals. A digest that names its algorithm is public.
pub(super) fn looks_random(_name: &str, value: &str) -> bool {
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
pub(super) fn is_literal(_name: &str, value: &str) -> bool {
    let is_variable = value.starts_with('$') && !value.contains(|c: char| c.is_ascii_digit());
    let is_template = is_variable
        || ["${", "#{", "{{", "%(", "...", "…"].iter().any(|mark| value.contains(mark))
        || (value.starts_with(['{', '<', '[']) && value.ends_with(['}', '>', ']']))
        || matches!(value, "%s" | "%v");
    let is_mask = value.chars().all(|c| matches!(c, '*' | 'x' | 'X'));
    !(is_template || is_mask || value.eq_ignore_ascii_case("redacted"))
}

/// Letters and digits together, as in few words and identifiers.
pub(super) fn is_random(name: &str, value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    is_literal(name, value) && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
}

/// With a long run that changes between letters and digits more often than a name does. A UUID, a
/// path and the name of a cipher are cut into short ones.
pub(super) fn is_generated(_name: &str, value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
        let changes = run.as_bytes().windows(2);
        let changes = changes.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        run.len() >= SHORTEST_GENERATED && changes.count() >= 4
    })
}

/// What a person may choose for a password: no path, number or constant.
fn is_chosen(name: &str, value: &str) -> bool {
    value.starts_with(char::is_alphanumeric)
        && (is_random(name, value)
            || value.contains(char::is_lowercase) && is_not_its_name(name, value))
}

/// Where any two strings may stand together, only a name like `DB_PASSWORD` makes a word a secret.
pub(super) fn is_of_variable(name: &str, value: &str) -> bool {
    let name = name.rsplit('.').next().unwrap_or(name);
    let is_variable = !name.contains(|c: char| c.is_ascii_lowercase() || c == '-');
    is_generated(name, value) || is_variable && is_chosen(name, value)
}

/// A plain word needs a name that says nothing else, unlike `ResetPassword` or `headerToken`.
pub(super) fn is_declared(name: &str, value: &str) -> bool {
    let is_bare =
        ["password", "passwd", "secret", "apikey", "api_key"].contains(&&*name.to_lowercase());
    is_of_variable(name, value) || is_chosen(name, value) && (is_bare || is_random(name, value))
}

/// Not `ACCESS_TOKEN = "access_token"`, and not the name of a variable or a header.
pub(super) fn is_not_its_name(name: &str, value: &str) -> bool {
    let letters = |text: &str| text.to_ascii_lowercase().replace(['_', '-', '.'], "");
    let is_variable =
        value.contains('_') && value.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_header = value.starts_with(['x', 'X']) && value[1..].starts_with('-');
    is_random(name, value)
        || is_literal(name, value)
            && !(is_variable || is_header || letters(name).ends_with(&letters(value)))
}

/// Without quotes, a plain word may be a type or a variable, except in `NAME=value`.
pub(super) fn is_setting(name: &str, value: &str) -> bool {
    is_random(name, value)
        || !name.contains(|c: char| c.is_ascii_lowercase()) && is_not_its_name(name, value)
}
