//! The variables through which Git tells a hook where its repository is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;

const LIST_SEPARATOR: u8 = if cfg!(windows) { b';' } else { b':' };

/// Where the parts of a repository are. The default names none, so all are found from the folder.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub(crate) git_dir: Option<PathBuf>,
    pub(crate) work_tree: Option<PathBuf>,
    pub(crate) index_file: Option<PathBuf>,
    pub(crate) objects: Option<PathBuf>,
    pub(crate) alternates: Vec<PathBuf>,
}

impl Environment {
    /// What this process was started with. Relative paths count from `folder`.
    pub fn of_process(folder: &Path) -> Self {
        let path = |name| std::env::var_os(name).map(|path| folder.join(path));
        let alternates = std::env::var_os("GIT_ALTERNATE_OBJECT_DIRECTORIES").unwrap_or_default();
        Self {
            git_dir: path("GIT_DIR"),
            work_tree: path("GIT_WORK_TREE"),
            index_file: path("GIT_INDEX_FILE"),
            objects: path("GIT_OBJECT_DIRECTORY"),
            alternates: split_list(&alternates).iter().map(|path| folder.join(path)).collect(),
        }
    }
}

/// Git quotes an entry as a C string if it holds the separator.
fn split_list(list: &OsStr) -> Vec<PathBuf> {
    let (mut rest, mut paths) = (list.as_encoded_bytes(), Vec::new());
    while !rest.is_empty() {
        let quoted = rest.starts_with(b"\"").then(|| gix::quote::ansi_c::undo(rest.into()).ok());
        let (entry, length) = quoted.flatten().unwrap_or_else(|| {
            let length = rest.find_byte(LIST_SEPARATOR).unwrap_or(rest.len());
            (rest[..length].as_bstr().into(), length)
        });
        paths.extend(entry.to_path().ok().filter(|_| !entry.is_empty()).map(Path::to_owned));
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    paths
}

/// `paths` as the value of `GIT_ALTERNATE_OBJECT_DIRECTORIES`.
pub(crate) fn join_list<'a>(paths: impl Iterator<Item = &'a Path>) -> String {
    let entries = paths.map(|path| {
        // Quoting leaves only ASCII.
        let entry = gix::quote::ansi_c::quote(path.as_os_str().as_encoded_bytes().into());
        if entry.starts_with(b"\"") { entry.to_string() } else { format!("\"{entry}\"") }
    });
    entries.collect::<Vec<_>>().join(&char::from(LIST_SEPARATOR).to_string())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_list_may_quote_its_entries() {
        let paths = ["/a", "/b:c", "é \"d\""].map(PathBuf::from);
        assert_eq!(split_list(r#"/a::"/b:c":"\303\251 \"d\"":"#.as_ref()), paths);
        assert_eq!(split_list(join_list(paths.iter().map(|path| &**path)).as_ref()), paths);
    }
}
