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
