//! What a rule takes for a secret, and is none. Each list names what is harmless, so a gap in one leaks nothing.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::private_key::{KEY_BYTES, base64_runs};
use crate::pattern::constant;
use crate::text::is_any;

/// A command's output, a number, a range of versions, or a key that says that it is made up.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    constant(concat!(
        r"(?-u)^(?:\$\([ -~]*\)|0[xX][0-9A-Fa-f]{1,16}[uUlL]+|[~^]\d+\.\d+\.\d+[\w.-]*",
        r"|(?i:(?:test(?:ing)?|dev(?:elopment)?|default|my[_-]|some[_-])(?:[_-]?(?:api|key|token|secret|password))*)",
        r"|test[_-](?:api[_-])?(?:key|token)[_-]\d{1,3})$"
    ))
});
/// Parameters of a URL that name a page.
const PUBLIC_PARAMETERS: &[&str] = &["list", "v"];
const FUNCTION_WORDS: [&str; 4] = ["def ", "fn ", "func ", "function "];
/// How an image, a sound, a font or a PDF starts in Base64.
const MEDIA_STARTS: [&str; 6] = ["iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "d09G", "JVBERi0"];
/// What stands before Base64 that is there to be seen.
const PUBLIC_HEADERS: [&str; 2] = ["BEGIN CERTIFICATE-----", "PUBLIC KEY-----"];
/// Base64 is wrapped at no fewer characters than this.
const WRAPPED_CHARS: usize = 60;

/// Whether the bytes `span` of `text`, which a rule took for a secret, are none after all.
pub(super) fn is_harmless(text: &str, span: Range<usize>) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let parameter = before.strip_suffix('=').and_then(|before| {
        let start = before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        start.ends_with(['?', '&']).then(|| &before[start.len()..])
    });
    let is_function =
        after.starts_with('(') && FUNCTION_WORDS.iter().any(|it| before.ends_with(it));
    is_function
        || parameter.is_some_and(|it| is_any(it, PUBLIC_PARAMETERS))
        || VALUE.is_match(&text[span])
}

/// The Base64 in `text` that is no key, in order: media, a certificate, or more than any key has.
pub(super) fn data(text: &str) -> Vec<Range<usize>> {
    let (mut data, mut runs) = (Vec::new(), base64_runs(text, 0).peekable());
    while let Some(mut last) = runs.next() {
        let start = last.start;
        while last.len() >= WRAPPED_CHARS
            && let Some(next) = runs.next_if(|next| text[last.end..next.start].trim().is_empty())
        {
            last = next;
        }
        let (before, blob) = (text[..start].trim_end(), &text[start..last.end]);
        // A list of keys has only letters and digits.
        if (blob.len() >= KEY_BYTES && blob.contains('+'))
            || MEDIA_STARTS.iter().any(|it| blob.starts_with(it))
            || PUBLIC_HEADERS.iter().any(|it| before.ends_with(it))
        {
            data.push(start..last.end);
        }
    }
    data
}
