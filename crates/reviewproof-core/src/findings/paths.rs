//! The one repository path that a reviewer's path can mean.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::CheckOptions;
use crate::change::unquote;
use crate::citation::Citation;
use crate::git::FileStatus;
use crate::text::listed;
use crate::{Change, Result};

/// The path of a finding about the pull request itself.
const PULL_REQUEST: &str = "pr";
/// No checkout is deeper than this below the root of its disk.
const MOST_FOLDERS: usize = 32;

#[derive(Clone)]
pub(super) enum Meaning {
    WholeChange,
    /// A file at the head, or one that the change removes.
    File(Rc<str>),
    /// A folder with a changed file below it.
    Folder,
    /// Several files, as a message lists them.
    Ambiguous(Rc<str>),
    /// No file that is known.
    Unknown,
}

impl Meaning {
    pub(super) fn file(&self) -> Option<&str> {
        match self {
            Self::File(path) => Some(path),
            Self::WholeChange | Self::Folder | Self::Ambiguous(_) | Self::Unknown => None,
        }
    }
}

pub(super) struct Paths<'a> {
    change: &'a Change<'a>,
    options: &'a CheckOptions<'a>,
    known: HashMap<String, Meaning>,
    /// Every path under its [`reversed`] self. They are listed only once a tail must be looked up.
    by_tail: Option<BTreeMap<String, String>>,
    /// The changed paths, sorted only once a path is no file.
    changed: OnceCell<BTreeSet<&'a str>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(change: &'a Change<'a>, options: &'a CheckOptions<'a>) -> Self {
        Self { change, options, known: HashMap::new(), by_tail: None, changed: OnceCell::new() }
    }

    pub(super) fn meaning(&mut self, written: &str) -> Result<Meaning> {
        if let Some(known) = self.known.get(written) {
            return Ok(known.clone());
        }
        let meaning = self.work_out(written)?;
        self.known.insert(written.to_owned(), meaning.clone());
        Ok(meaning)
    }

    fn work_out(&mut self, written: &str) -> Result<Meaning> {
        if written.is_empty() || (written == PULL_REQUEST && self.change.file(written).is_none()) {
            return Ok(Meaning::WholeChange);
        }
        if let Some(path) = self.exact(written)? {
            return Ok(self.unless_also_in_folder(path, written));
        }
        if let Some((name, "")) = unquote(written)
            && let Some(path) = self.exact(&name)?
        {
            return Ok(Meaning::File(path.into()));
        }
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let slashed = Citation::from_text(&decoded).path.replace('\\', "/");
        let path = slashed.strip_prefix("file:").unwrap_or(&slashed);
        match self.absolute_or_relative(path)? {
            // macOS can hand a tool a name with its accents apart, which Git has composed.
            Meaning::Unknown if !path.is_ascii() => {
                self.absolute_or_relative(&path.nfc().collect::<String>())
            }
            meaning => Ok(meaning),
        }
    }

    /// Whether a changed file is below `path`, which is empty for the root.
    fn is_changed_folder(&self, path: &str) -> bool {
        let changed = self
            .changed
            .get_or_init(|| self.change.files().iter().map(|file| &*file.path).collect());
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        changed.range(&*prefix..).next().is_some_and(|first| first.starts_with(&prefix))
    }

    fn absolute_or_relative(&mut self, path: &str) -> Result<Meaning> {
        match path.as_bytes() {
            [b'/', ..] | [_, b':', b'/', ..] => self.absolute(&normalized(path)),
            _ => self.relative(path),
        }
    }

    fn absolute(&self, path: &str) -> Result<Meaning> {
        let root = self.options.root.map(|root| normalized(&root.replace('\\', "/")) + "/");
        let readings: Vec<_> = match root.and_then(|root| path.strip_prefix(&root)) {
            Some(inside) => vec![inside],
            // It was written on another machine, so the longest tail that is a path here is taken.
            None => tails(path).take(MOST_FOLDERS).collect(),
        };
        Ok(match self.first_of(readings.iter().copied())? {
            Some(file) => Meaning::File(file.into()),
            None if readings.iter().any(|path| self.is_changed_folder(path)) => Meaning::Folder,
            None => Meaning::Unknown,
        })
    }

    fn relative(&mut self, written: &str) -> Result<Meaning> {
        let (path, in_folder) = (normalized(written), self.in_folder(written));
        let from_root = Some(&*path).filter(|_| !written.starts_with("../"));
        let unprefixed = path.strip_prefix("a/").or(path.strip_prefix("b/"));
        let readings =
            [from_root, in_folder.as_deref(), Some(&path), unprefixed].into_iter().flatten();
        match self.first_of(readings.clone())? {
            Some(file) => Ok(self.unless_also_in_folder(file, written)),
            None if readings.clone().any(|path| self.is_changed_folder(path)) => {
                Ok(Meaning::Folder)
            }
            None => self.ending_in(&path),
        }
    }

    fn in_folder(&self, written: &str) -> Option<String> {
        self.options.folder.map(|folder| normalized(&format!("{folder}/{written}")))
    }

    /// `file`, unless it is unchanged and `written` is also a changed file in the reviewer's folder.
    fn unless_also_in_folder(&self, file: String, written: &str) -> Meaning {
        let is_changed = |path: &String| self.change.file(path).is_some();
        match self.in_folder(written).filter(is_changed) {
            Some(other) if !is_changed(&file) => Meaning::Ambiguous(listed([file, other]).into()),
            _ => Meaning::File(file.into()),
        }
    }

    /// The file that has exactly `path`, under its new name if it was renamed.
    fn exact(&self, path: &str) -> Result<Option<String>> {
        let changed = self.change.file(path);
        if changed.is_some_and(|file| file.path == path || file.status == FileStatus::Renamed) {
            return Ok(changed.map(|file| file.path.clone()));
        }
        Ok(self.change.new_text(path)?.filter(|text| text.is_whole()).map(|_| path.to_owned()))
    }

    fn first_of<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<Option<String>> {
        paths.map(|path| self.exact(path)).find_map(Result::transpose).transpose()
    }

    fn ending_in(&mut self, tail: &str) -> Result<Meaning> {
        let by_tail = match &mut self.by_tail {
            Some(known) => known,
            empty => {
                let changed = self.change.files().iter().map(|file| file.path.clone());
                let paths = self.change.head_paths()?.into_iter().chain(changed);
                empty.insert(paths.map(|path| (reversed(&path), path)).collect())
            }
        };
        let start = reversed(tail) + "/";
        let matches = by_tail.range(start.clone()..).take_while(|(key, _)| key.starts_with(&start));
        let matches: Vec<_> = matches.map(|(_, path)| path).collect();
        Ok(match matches[..] {
            [] => Meaning::Unknown,
            [only] => Meaning::File(only.as_str().into()),
            _ => Meaning::Ambiguous(listed(matches).into()),
        })
    }
}

/// `path` without empty and `.` segments, and with each `..` applied.
fn normalized(path: &str) -> String {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// `c/b/a` for `a/b/c`.
fn reversed(path: &str) -> String {
    path.rsplit('/').collect::<Vec<_>>().join("/")
}

/// `a/b/c`, `b/c`, `c`.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}
