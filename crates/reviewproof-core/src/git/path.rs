//! Paths as Git has them.

use crate::json::{Node, Read};
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// Whether `path` counts from a repository's root: no NUL, and no empty, `.` or `..` segment.
/// Every other character is literal.
pub fn is_repository_path(path: &str) -> bool {
    !path.contains('\0') && path.split('/').all(|segment| !matches!(segment, "" | "." | ".."))
}

/// [`is_repository_path`] for schemas, but for the NUL, which not every engine can spell.
pub(crate) const PATH_PATTERN: &str = r"^(\.?[^./]|\.\.[^/])[^/]*(/(\.?[^./]|\.\.[^/])[^/]*)*$";

/// A string for which [`is_repository_path`] holds.
#[derive(Clone, Copy)]
pub(crate) struct RepoPath<'a>(pub(crate) &'a str);

impl<'a> Read<'a> for RepoPath<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        let path: &str = node.read()?;
        if is_repository_path(path) {
            return Some(Self(path));
        }
        let fault = Diagnostic::new(
            codes::INVALID_PATH,
            format!("{} is not a repository path", quoted(path)),
        );
        let help =
            "write it as Git does: from the root, with no leading `/` and no `.` or `..` segment";
        node.report(fault.expected("a path from the repository's root").actual(path).help(help));
        None
    }
}

/// The C-style quoted string that starts `text`, and the rest.
pub(crate) fn unquote(text: &str) -> Option<(String, &str)> {
    const ESCAPES: (&[u8], &[u8]) = (b"abtnvfr\"\\", b"\x07\x08\t\n\x0b\x0c\r\"\\");

    let mut rest = text.strip_prefix('"')?.as_bytes();
    let mut name = Vec::new();
    loop {
        let (byte, after) = match rest {
            [b'"', after @ ..] => {
                let name = String::from_utf8_lossy(&name).into_owned();
                return Some((name, &text[text.len() - after.len()..]));
            }
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', letter, after @ ..] => {
                (ESCAPES.1[ESCAPES.0.iter().position(|known| known == letter)?], after)
            }
            [byte, after @ ..] => (*byte, after),
            [] => return None,
        };
        name.push(byte);
        rest = after;
    }
}
