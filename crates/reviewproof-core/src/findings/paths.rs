//! The one repository path that a reviewer's path can mean.

use std::collections::{BTreeSet, HashMap};

use percent_encoding::percent_decode_str;

use super::CheckOptions;
use crate::git::FileStatus;
use crate::{Change, Result};

#[derive(Clone)]
pub(super) enum Meaning {
    /// A file at the head, or one that the change removes.
    File(String),
    Ambiguous(Vec<String>),
    /// No file that is known.
    Unknown,
}

impl Meaning {
    pub(super) fn file(&self) -> Option<&str> {
        match self {
            Self::File(path) => Some(path),
            Self::Ambiguous(_) | Self::Unknown => None,
        }
    }
}

pub(super) struct Paths<'a> {
    change: &'a Change<'a>,
    options: &'a CheckOptions<'a>,
    known: HashMap<String, Meaning>,
    /// Every path by its last segment. Listing them is left until a path does not resolve as it is.
    by_name: Option<HashMap<String, BTreeSet<String>>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(change: &'a Change<'a>, options: &'a CheckOptions<'a>) -> Self {
        Self { change, options, known: HashMap::new(), by_name: None }
    }

    pub(super) fn meaning(&mut self, written: &str) -> Result<Meaning> {
        if let Some(known) = self.known.get(written) {
            return Ok(known.clone());
        }
        let meaning = self.work_out(written)?;
        self.known.insert(written.to_owned(), meaning.clone());
        Ok(meaning)
    }

    /// The file that has exactly `path`, under its new name if it was renamed.
    fn exact(&self, path: &str) -> Result<Option<String>> {
        let changed = self.change.file(path);
        if changed.is_some_and(|file| file.path == path || file.status == FileStatus::Renamed) {
            return Ok(changed.map(|file| file.path.clone()));
        }
        Ok(self.change.new_text(path)?.filter(|text| text.is_whole()).map(|_| path.to_owned()))
    }

    fn work_out(&mut self, written: &str) -> Result<Meaning> {
        if let Some(path) = self.exact(written)? {
            return Ok(Meaning::File(path));
        }
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let slashed = decoded.trim().trim_matches('`').replace('\\', "/");
        let slashed = slashed.strip_prefix("file:").unwrap_or(&slashed);
        let is_absolute =
            slashed.starts_with('/') || matches!(slashed.as_bytes(), [_, b':', b'/', ..]);
        let path = normalized(slashed);
        let root = self.options.root.map(|root| normalized(&root.replace('\\', "/")) + "/");

        let readings: Vec<String> = match root
            .and_then(|root| path.strip_prefix(&root))
            .filter(|_| is_absolute)
        {
            Some(inside) => return Ok(self.exact(inside)?.map_or(Meaning::Unknown, Meaning::File)),
            // It was written on another machine, so the longest tail that is a path here is taken.
            None if is_absolute => tails(&path).map(str::to_owned).collect(),
            None => {
                let in_folder =
                    self.options.folder.map(|folder| normalized(&format!("{folder}/{slashed}")));
                let unprefixed =
                    path.strip_prefix("a/").or(path.strip_prefix("b/")).map(str::to_owned);
                [Some(path.clone()), in_folder, unprefixed].into_iter().flatten().collect()
            }
        };
        for reading in readings {
            if let Some(path) = self.exact(&reading)? {
                return Ok(Meaning::File(path));
            }
        }
        if is_absolute { Ok(Meaning::Unknown) } else { self.ending_in(&path) }
    }

    fn ending_in(&mut self, tail: &str) -> Result<Meaning> {
        let name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        if self.by_name.is_none() {
            let changed = self.change.files().iter().map(|file| file.path.clone());
            let by_name = self.by_name.insert(HashMap::new());
            for path in self.change.head_paths()?.into_iter().chain(changed) {
                by_name.entry(name(&path)).or_default().insert(path);
            }
        }
        let namesakes = self
            .by_name
            .as_ref()
            .and_then(|by_name| by_name.get(&name(tail)))
            .into_iter()
            .flatten();
        let mut matches: Vec<_> = namesakes
            .filter(|path| path.strip_suffix(tail).is_some_and(|rest| rest.ends_with('/')))
            .cloned()
            .collect();
        Ok(match matches.len() {
            0 | 1 => matches.pop().map_or(Meaning::Unknown, Meaning::File),
            _ => Meaning::Ambiguous(matches),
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

/// `a/b/c`, `b/c`, `c`. No checkout is deeper than this below the root of its disk.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    const MOST_FOLDERS: usize = 32;
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1)).take(MOST_FOLDERS)
}
