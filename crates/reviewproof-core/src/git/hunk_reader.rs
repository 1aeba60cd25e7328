//! Reads the hunks of a unified diff by counting their lines, so that content is never a header.

use std::iter::Peekable;
use std::ops::Range;

use super::{Edit, Hunk};

/// A line that a hunk shows, without its marker.
pub(crate) struct ShownLine<'a> {
    /// Its number in the old file, unless it was added.
    pub(crate) old: Option<u64>,
    /// Its number in the new file, unless it was deleted.
    pub(crate) new: Option<u64>,
    pub(crate) text: &'a [u8],
}

/// The hunks of one file's patch from its first `@@` on, or `None` if it is anything else.
pub fn read_hunks(patch: &[u8]) -> Option<Vec<Hunk>> {
    let mut lines = patch.split_inclusive(|byte| *byte == b'\n').peekable();
    let mut hunks = Vec::new();
    while let Some(header) = lines.next() {
        hunks.push(read_hunk(header, &mut lines, |_| ())?);
    }
    Some(hunks)
}

/// Reads the hunk under `header`, or gives `None` if its lines are not those that it announces.
pub(crate) fn read_hunk<'a>(
    header: &[u8],
    lines: &mut Peekable<impl Iterator<Item = &'a [u8]>>,
    mut show: impl FnMut(ShownLine<'a>),
) -> Option<Hunk> {
    let mut words = header.strip_prefix(b"@@ ")?.split(|byte| *byte == b' ');
    let (old, new) = (side(words.next()?, '-')?, side(words.next()?, '+')?);
    let (mut old_rest, mut new_rest) = (old.clone(), new.clone());
    let mut edits: Vec<Edit> = Vec::new();
    while !(old_rest.is_empty() && new_rest.is_empty()) {
        let start = (old_rest.start, new_rest.start);
        let (old, new, text) = match lines.next()? {
            [b'-', text @ ..] => (Some(old_rest.next()?), None, text),
            [b'+', text @ ..] => (None, Some(new_rest.next()?), text),
            // Editors and mail strip the space that marks an empty context line.
            [b' ', text @ ..] | text @ ([b'\n'] | [b'\r', b'\n']) => {
                (Some(old_rest.next()?), Some(new_rest.next()?), text)
            }
            _ => return None,
        };
        show(ShownLine { old, new, text });
        lines.next_if(|line| line.starts_with(b"\\"));
        match edits.last_mut() {
            _ if old.is_some() && new.is_some() => {}
            Some(edit) if (edit.old.end, edit.new.end) == start => {
                (edit.old.end, edit.new.end) = (old_rest.start, new_rest.start);
            }
            _ => edits.push(Edit { old: start.0..old_rest.start, new: start.1..new_rest.start }),
        }
    }
    Some(Hunk::new(old, new, edits))
}

/// The lines that `-12,3` or `+7` stands for.
fn side(word: &[u8], sign: char) -> Option<Range<u64>> {
    let numbers = str::from_utf8(word).ok()?.strip_prefix(sign)?;
    let (start, count) = numbers.split_once(',').unwrap_or((numbers, "1"));
    let (start, count) =
        (u64::from(start.parse::<u32>().ok()?), u64::from(count.parse::<u32>().ok()?));
    let start = start + u64::from(count == 0);
    (start > 0).then_some(start..start + count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_that_looks_like_a_header_is_content() {
        let patch =
            b"@@ -4,3 +4,3 @@ fn f\n a\n--- a/x\n+++ b/x\n\n@@ -20,0 +21 @@\n+z\n\\ No newline\n";
        let expected = [
            Hunk::new(4..7, 4..7, vec![Edit { old: 5..6, new: 5..6 }]),
            Hunk::new(21..21, 21..22, vec![Edit { old: 21..21, new: 21..22 }]),
        ];
        assert_eq!(read_hunks(patch).unwrap(), expected);
    }

    #[test]
    fn a_hunk_must_have_the_lines_that_it_announces() {
        for patch in
            ["@@ -1,2 +1,2 @@\n a\n", "@@ -1 +1 @@\n-a\n-b\n", "@@ -0,1 +1 @@\n a\n", "@@ x\n"]
        {
            assert_eq!(read_hunks(patch.as_bytes()), None, "{patch}");
        }
    }
}
