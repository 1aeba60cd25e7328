//! The file names in the headers of a unified diff.

use crate::git::unquote;

/// One side's name, from what follows `--- `, `+++ ` or `rename to `; `None` for `/dev/null`.
pub(super) fn name(field: &str) -> Option<String> {
    let name = match unquote(field) {
        Some((name, _)) => name,
        None => field.split('\t').next().unwrap_or_default().to_owned(),
    };
    (name != "/dev/null").then_some(name)
}

/// Whether the note after a name says that there was no file: `diff -N` dates one at the epoch.
pub(super) fn is_marked_absent(field: &str) -> bool {
    const MARKS: [&str; 3] = ["1970-01-01 ", "1969-12-31 ", "(nonexistent)"];
    field.split_once('\t').is_some_and(|(_, note)| MARKS.iter().any(|mark| note.starts_with(mark)))
}

/// The two names after `diff --git `. Unquoted ones may hold spaces, but then they are equally
/// long, or later header lines give them again.
pub(super) fn git_pair(names: &str) -> Option<(String, String)> {
    if let Some((old, rest)) = unquote(names) {
        return Some((old, name(rest.trim_start())?));
    }
    let middle = names.split_at_checked(names.len() / 2);
    let halves = middle.and_then(|(old, rest)| Some((old, rest.strip_prefix(' ')?)));
    let (old, new) = halves.or_else(|| names.split_once(' '))?;
    Some((old.to_owned(), name(new)?))
}

/// The file's path, without the folder that only tells the two sides apart, such as `b/`.
pub(super) fn path(old: Option<&str>, new: Option<&str>) -> Option<String> {
    fn below_top(name: &str) -> Option<&str> {
        name.split_once('/').map(|(_, rest)| rest)
    }
    let [old, new] = [old, new].map(|name| name.map(|name| name.trim_start_matches("./")));
    let path = match (old, new) {
        (Some(old), Some(new)) if old == new => new,
        (Some(old), Some(new)) => {
            let has_prefix = below_top(old) == below_top(new)
                || (old.starts_with("a/") && new.starts_with("b/"));
            below_top(new).filter(|_| has_prefix).unwrap_or(new)
        }
        (Some(old), None) => old.strip_prefix("a/").unwrap_or(old),
        (None, new) => new?.strip_prefix("b/").or(new)?,
    };
    Some(path.to_owned())
}
