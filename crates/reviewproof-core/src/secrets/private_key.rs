//! The body of a private key, in PEM's form or PuTTY's, on lines of its own or in a string.
//!
//! Only Base64 is taken for the key, so a header in a comment hides no code below it.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;

use super::Secret;
use crate::pattern::constant;

/// More than the longest key.
pub(super) const KEY_BYTES: usize = 16 << 10;
/// Every line of a key but the last is longer.
const LINE_CHARS: usize = 32;
/// A key ends after this many bytes that are no part of it. A few fields, such as its cipher, take fewer.
const GAP_BYTES: usize = 256;

static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    constant(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-")
});
static MARKS: LazyLock<[memmem::Finder<'static>; 2]> =
    LazyLock::new(|| ["PRIVATE KEY", "PuTTY-User"].map(memmem::Finder::new));

/// Whether any key can start in `text`.
pub(super) fn may_start_in(text: &str) -> bool {
    MARKS.iter().any(|mark| mark.find(text.as_bytes()).is_some())
}

/// Each line of each key that starts in `text`.
pub(super) fn find(text: &str) -> Vec<Secret> {
    let (mut lines, mut from) = (Vec::new(), 0);
    if may_start_in(text) {
        while let Some(header) = HEADER.find_at(text, from) {
            from = add_body(text, header.end(), &mut lines);
        }
    }
    lines.into_iter().map(|span| Secret { kind: "a private key", span }).collect()
}

/// Adds the lines of the key at `start`, and gives where it ends.
fn add_body(text: &str, start: usize, lines: &mut Vec<Range<usize>>) -> usize {
    let (mut end, mut short) = (start, Vec::new());
    for run in base64_runs(text, start) {
        let is_last = ["-----END", "Private-MAC"]
            .iter()
            .any(|mark| text[end..run.end].ends_with(mark) || text[run.start..].starts_with(mark));
        if is_last {
            // The last line may be short, and PGP has a checksum after it.
            lines.extend(if short.len() <= 2 { short } else { Vec::new() });
            break;
        }
        if run.start - end > GAP_BYTES || text[..run.end].ends_with("-----BEGIN") {
            break;
        }
        if run.len() >= LINE_CHARS {
            (end, short) = (run.end, Vec::new());
            lines.push(run);
        } else if run.len().is_multiple_of(4) {
            short.push(run);
        }
    }
    end
}

/// An escape such as `\n` is in none.
pub(super) fn base64_runs(text: &str, mut from: usize) -> impl Iterator<Item = Range<usize>> {
    let (bytes, is_base64) =
        (text.as_bytes(), |it: &u8| it.is_ascii_alphanumeric() || b"+/=".contains(it));
    std::iter::from_fn(move || {
        let start = from + bytes[from..].iter().position(is_base64)?;
        from = bytes[start..]
            .iter()
            .position(|it| !is_base64(it))
            .map_or(bytes.len(), |at| start + at);
        let is_escape = bytes[..start].ends_with(b"\\") && b"nr".contains(&bytes[start]);
        Some(start + usize::from(is_escape)..from)
    })
    .filter(|run| !run.is_empty())
}
