//! The repository of the manual's examples, in memory. The seeds cite its files and commits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use reviewproof_core::assessment::{FOLDER, Host, Workspace};
use reviewproof_core::git::{
    CommitId, CommitRange, Dialect, Diff, FileChange, FileDiff, FileStatus, GitFacts, Tree,
    read_hunks,
};
use reviewproof_core::issue::{GrepHit, IssueFacts, LoggedCommit, Scan};
use reviewproof_core::{Change, Digest, Document, Result};

const BASE: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
const HEAD: &str = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";
const CART: &str = "\
export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
// 합계 — 💶\r
";

/// Files by path. They are a commit's tree, or a workspace with assessments.
#[derive(Clone, Debug, Default)]
pub struct Files(RefCell<BTreeMap<String, Vec<u8>>>);

impl Files {
    /// Adds or replaces a file.
    pub fn write(&self, path: &str, content: impl Into<Vec<u8>>) {
        self.0.borrow_mut().insert(path.to_owned(), content.into());
    }
}

impl Tree for Files {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.0.borrow().get(path).cloned())
    }

    fn paths(&self) -> Result<Vec<String>> {
        Ok(self.0.borrow().keys().cloned().collect())
    }
}

impl Host for Files {
    fn names(&self) -> Result<Vec<String>> {
        let name = |path: &String| Some(path.strip_prefix(FOLDER)?.strip_prefix('/')?.to_owned());
        Ok(self.0.borrow().keys().filter_map(name).collect())
    }

    fn document(&self, name: &str) -> Result<Option<Document>> {
        let path = format!("{FOLDER}/{name}");
        Ok(self.read(&path)?.map(|bytes| Document::from_file(path, bytes)))
    }

    fn real_path(&self, path: &str) -> Result<Option<String>> {
        Ok(Some(path.to_owned()))
    }

    fn workspace(&self) -> Workspace {
        Workspace::default()
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH
    }

    fn wants_events(&self) -> bool {
        true
    }
}

/// The branch `topic`, one commit after `main`.
#[derive(Debug)]
pub struct Shop {
    /// From `main` to `topic`.
    pub range: CommitRange,
    /// The files of `topic`.
    pub head: Files,
    base: Files,
    changed: Vec<FileDiff>,
}

impl Default for Shop {
    fn default() -> Self {
        let range = CommitRange { base: BASE.parse().unwrap(), head: HEAD.parse().unwrap() };
        let mut shop =
            Self { range, head: Files::default(), base: Files::default(), changed: Vec::new() };
        shop.base.write("src/cart.js", CART);
        shop.head.write("src/cart.js", CART.replace("price;", "price * item.count;"));
        shop.record("src/cart.js", FileStatus::Modified, (1, 1), "@@ -3,3 +3,3 @@\n \n-\n+\n \n");
        shop.add("src/tax.js", b"export function withTax(sum) {\n  return sum * 1.2;\n}\n");
        shop
    }
}

impl Shop {
    /// Makes `topic` add a file.
    pub fn add(&mut self, path: &str, content: &[u8]) {
        let lines = content.split_inclusive(|&byte| byte == b'\n').count();
        let patch = format!("@@ -0,0 +1,{lines} @@\n{}", "+\n".repeat(lines));
        self.head.write(path, content);
        self.record(path, FileStatus::Added, (lines as u64, 0), &patch);
    }

    /// What `topic` changes.
    pub fn change(&self) -> Change<'_> {
        Change::in_repository(self, self.range.clone(), &self.base, &self.head).unwrap()
    }

    fn record(&mut self, path: &str, status: FileStatus, lines: (u64, u64), patch: &str) {
        let hunks = read_hunks(patch.as_bytes()).unwrap_or_default();
        let change = FileChange::new(path, status, None);
        self.changed.push(FileDiff::new(change, Some(lines), Digest::of(b""), hunks));
    }

    fn tree(&self, commit: &CommitId) -> &Files {
        if *commit == self.range.head { &self.head } else { &self.base }
    }
}

impl GitFacts for Shop {
    fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        Ok(match revision {
            "HEAD" | "topic" | HEAD => Some(self.range.head.clone()),
            _ if revision.ends_with("main")
                || (revision.len() > 6 && BASE.starts_with(revision)) =>
            {
                Some(self.range.base.clone())
            }
            _ => None,
        })
    }

    fn branch(&self) -> Result<Option<String>> {
        Ok(Some("topic".to_owned()))
    }

    fn merge_bases(&self, one: &CommitId, other: &CommitId) -> Result<Vec<CommitId>> {
        Ok(vec![if one == other { one } else { &self.range.base }.clone()])
    }

    fn diff(&self, range: &CommitRange, _: Dialect) -> Result<Arc<Diff>> {
        let files = if *range == self.range { self.changed.clone() } else { Vec::new() };
        Ok(Arc::new(Diff::new(Digest::of(b""), files)))
    }
}

impl IssueFacts for Shop {
    fn origin_url(&self) -> Option<String> {
        Some("https://github.com/example/shop.git".to_owned())
    }

    fn origin_head(&self) -> Result<Option<String>> {
        Ok(Some("main".to_owned()))
    }

    fn abbreviate(&self, commit: &CommitId) -> Result<String> {
        Ok(format!("{commit:.7}"))
    }

    fn files(&self, commit: &CommitId) -> Result<Box<dyn Tree + '_>> {
        Ok(Box::new(self.tree(commit).clone()))
    }

    fn scan(&self, commit: &CommitId, _: &[String], scan: &Scan<'_>) -> Result<Vec<Vec<GrepHit>>> {
        let files = self.tree(commit).0.borrow();
        files.iter().map(|(path, content)| scan(path, content, false)).collect()
    }

    fn log(&self, _: &CommitId, _: i64, _: &[String]) -> Result<Vec<LoggedCommit>> {
        Ok(vec![LoggedCommit::new(self.range.base.clone(), 0, "Add a cart".to_owned())])
    }
}
