//! The list of a pull request's files.

use crate::git::{FileChange, FileStatus, RepoPath};
use crate::json::{At, Json, Node, Read};

/// GitHub lists no more files than this, and does not say that it stopped.
pub(crate) const MOST_LISTED: usize = 3000;

keywords! {
    /// GitHub's word for what happened to a file.
    pub(crate) enum ListedStatus {
        Added = "added",
        Removed = "removed",
        Modified = "modified",
        Renamed = "renamed",
        Copied = "copied",
        Changed = "changed",
        Unchanged = "unchanged",
    }
}

/// One entry of the list.
pub(crate) struct ListedFile<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) filename: &'a str,
    pub(crate) status: At<'a, ListedStatus>,
    pub(crate) previous_filename: Option<&'a str>,
    pub(crate) additions: Option<At<'a, u64>>,
    pub(crate) deletions: Option<At<'a, u64>>,
    /// The hunks from the first `@@` on. Large files, binary files and pure renames have none.
    pub(crate) patch: Option<At<'a, &'a str>>,
}

impl ListedFile<'_> {
    /// The entry as Git would list it, if it would.
    pub(crate) fn change(&self) -> Option<FileChange> {
        let (status, previous) = match self.status.value {
            ListedStatus::Added | ListedStatus::Copied => (FileStatus::Added, None),
            ListedStatus::Removed => (FileStatus::Removed, None),
            ListedStatus::Modified | ListedStatus::Changed => (FileStatus::Modified, None),
            ListedStatus::Renamed => (FileStatus::Renamed, self.previous_filename),
            ListedStatus::Unchanged => return None,
        };
        Some(FileChange::new(self.filename, status, previous.map(str::to_owned)))
    }
}

impl<'a> Read<'a> for ListedFile<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.open(|entry| {
            let (filename, status) = (entry.value("filename"), entry.required("status"));
            let previous_filename = entry.optional_value("previous_filename");
            let (additions, deletions) = (entry.optional("additions"), entry.optional("deletions"));
            let patch = entry.optional("patch");
            Some(Self {
                node,
                filename: filename.map(|RepoPath(path)| path)?,
                status: status?,
                previous_filename: previous_filename.map(|RepoPath(path)| path),
                additions,
                deletions,
                patch,
            })
        })?
    }
}

/// Every entry, if all can be read. The document is one array, the joined arrays of `--paginate`,
/// the array of pages of `--slurp`, the entries one by one, or a comparison with its `files`.
pub(crate) fn listed_files<'a>(json: &'a Json<'a>) -> Option<Vec<ListedFile<'a>>> {
    let mut entries = Vec::new();
    json.roots().for_each(|root| read_page(root, &mut entries));
    entries.into_iter().collect()
}

fn read_page<'a>(node: Node<'a>, entries: &mut Vec<Option<ListedFile<'a>>>) {
    let page = node.get("files").unwrap_or(node);
    if page.is_list() {
        page.children().for_each(|child| read_page(child, entries));
    } else {
        entries.push(node.read());
    }
}
