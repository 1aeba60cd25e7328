//! The files that a path can mean, when a reviewer did not write it as Git does.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::Citation;
use crate::Result;
use crate::git::unquote;
use crate::order::Order;

/// No checkout is deeper than this below the root of its disk.
const MOST_FOLDERS: usize = 32;
/// No more files of one name are told apart.
const MOST_NAMESAKES: usize = 32;
/// Package managers keep others' code in these. A file below one is never ours of the same name.
const DEPENDENCY_FOLDERS: [&str; 9] = [
    "node_modules",
    "site-packages",
    "dist-packages",
    "vendor",
    "third_party",
    "Pods",
    ".cargo/registry",
    "pkg/mod",
    "gems",
];

/// The files that paths are looked up among.
pub(crate) trait Files {
    /// The file that has exactly `path`, under the name that it has now.
    fn exact(&self, path: &str) -> Result<Option<String>>;

    /// Every path that is known.
    fn all(&self) -> Result<Vec<String>>;

    /// Where these files keep their index, so that it is made once.
    fn index(&self) -> &PathIndex;

    /// The paths that are under review.
    fn changed(&self) -> Vec<&str> {
        Vec::new()
    }
}

/// A path as a reviewer gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct WrittenPath {
    pub(crate) path: String,
    /// The folder that it is said to count from.
    pub(crate) base: Option<String>,
    /// It came from an address, whose percent signs have been decoded.
    pub(crate) is_decoded: bool,
}

impl WrittenPath {
    pub(crate) fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// How a path came to mean a file, from the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It counts from the root, or from a folder that was stated.
    Stated,
    /// It is the end of the file's path.
    Shortened,
    /// The file's path is its end, and nothing says where the root is.
    Lengthened,
    /// The two only end alike, as when a folder was mounted at another path.
    Mounted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub(crate) path: String,
    pub(crate) fit: Fit,
}

pub(crate) struct Paths<'a> {
    files: &'a dyn Files,
    /// The work tree's own path.
    root: Option<String>,
    /// The subfolder that the reviewer ran in.
    folder: Option<&'a str>,
}

/// It is filled when a path is not found as it is written.
#[derive(Default)]
pub(crate) struct PathIndex {
    changed: OnceCell<ByTail>,
    all: OnceCell<ByTail>,
}

/// A path in its plainest spelling.
struct Spelling {
    path: String,
    is_absolute: bool,
}

impl Spelling {
    fn of(text: &str) -> Self {
        let slashed = text.replace('\\', "/");
        let path = slashed.strip_prefix("file:").unwrap_or(&slashed);
        let is_absolute = matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..]);
        Self { path: path.to_owned(), is_absolute }
    }
}

impl<'a> Paths<'a> {
    pub(crate) fn new(files: &'a dyn Files, root: Option<&str>, folder: Option<&'a str>) -> Self {
        let root = root.map(|root| normalized(&Spelling::of(root).path) + "/");
        Self { files, root, folder }
    }

    /// The files that `written` can mean, surest first.
    pub(crate) fn candidates(&self, written: &WrittenPath) -> Result<Vec<Candidate>> {
        for spelling in spellings(written) {
            let found = self.candidates_of(&spelling, written.base.as_deref())?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    /// The paths from the root that `written` can stand for, whether or not they are files.
    pub(crate) fn readings(&self, written: &WrittenPath) -> Vec<String> {
        let base = written.base.as_deref();
        let readings = spellings(written).flat_map(|spelling| self.readings_of(&spelling, base));
        readings.map(|reading| reading.path).collect()
    }

    fn candidates_of(&self, spelling: &Spelling, base: Option<&str>) -> Result<Vec<Candidate>> {
        let mut found = Vec::new();
        let readings = self.readings_of(spelling, base);
        for &Candidate { ref path, fit } in &readings {
            let has_surer = found.first().is_some_and(|first: &Candidate| first.fit < fit);
            if !has_surer {
                found.extend(self.files.exact(path)?.map(|path| Candidate { path, fit }));
            }
        }
        if !spelling.is_absolute && !spelling.path.starts_with("../") {
            let tail = normalized(&spelling.path);
            let mut longer = self.changed().ending_in(&tail);
            if found.iter().all(|it| it.fit > Fit::Stated) {
                longer.extend(self.all()?.ending_in(&tail));
            }
            found.extend(longer.into_iter().map(|path| Candidate { path, fit: Fit::Shortened }));
        }
        if spelling.is_absolute || base.is_some() {
            found.extend(self.mounted(&readings, found.first())?);
        }
        found.order_by_key(|candidate| candidate.fit);
        let mut distinct: Vec<Candidate> = Vec::with_capacity(found.len());
        for candidate in found {
            if distinct.iter().all(|known| known.path != candidate.path) {
                distinct.push(candidate);
            }
        }
        Ok(distinct)
    }

    /// The files that end in the longest of the `readings` of a path from another machine. Where one of
    /// those is the file `exact`, only a changed file with more of the path rivals it.
    fn mounted(&self, readings: &[Candidate], exact: Option<&Candidate>) -> Result<Vec<Candidate>> {
        if readings.len() < 2 {
            return Ok(Vec::new());
        }
        let (files, fit) = match exact {
            Some(exact) => (self.changed(), exact.fit),
            None => (self.all()?, Fit::Mounted),
        };
        let longer = readings
            .iter()
            .take_while(|it| exact.is_none_or(|exact| it.path.len() > exact.path.len()));
        let paths = longer.map(|tail| files.ending_in(&tail.path)).find(|paths| !paths.is_empty());
        Ok(paths.into_iter().flatten().map(|path| Candidate { path, fit }).collect())
    }

    fn changed(&self) -> &ByTail {
        self.files.index().changed.get_or_init(|| ByTail::new(self.files.changed()))
    }

    fn all(&self) -> Result<&ByTail> {
        let known = &self.files.index().all;
        if let Some(all) = known.get() {
            return Ok(all);
        }
        let paths = self.files.all()?;
        Ok(known.get_or_init(|| ByTail::new(paths)))
    }

    fn readings_of(
        &self,
        Spelling { path, is_absolute }: &Spelling,
        base: Option<&str>,
    ) -> Vec<Candidate> {
        let stated = |path: &str| Candidate { path: normalized(path), fit: Fit::Stated };
        if *is_absolute {
            return self.below_some_root(&normalized(path), 0, Fit::Stated);
        }
        if let Some(base) = base {
            let own_folders = normalized(path).matches('/').count();
            let whole = normalized(&format!("{}/{path}", Spelling::of(base).path));
            return self.below_some_root(&whole, own_folders, Fit::Stated);
        }
        let in_folder =
            self.folder.filter(|it| !it.is_empty()).map(|it| stated(&format!("{it}/{path}")));
        let from_root = (in_folder.is_none() || !path.starts_with("../")).then(|| stated(path));
        let mut readings: Vec<_> = from_root.into_iter().chain(in_folder).collect();
        let path = normalized(path);
        // A folder may really be called `a` or `b`.
        let is_file = || self.files.exact(&path).is_ok_and(|file| file.is_some());
        readings.extend(
            path.strip_prefix("a/").or(path.strip_prefix("b/")).filter(|_| !is_file()).map(stated),
        );
        readings.extend(self.below_some_root(&path, 0, Fit::Lengthened));
        readings
    }

    /// `path` below our own root, or else below any folder of it that could be the root on another
    /// machine. Its last `own_folders` folders are known to be below that.
    fn below_some_root(&self, path: &str, own_folders: usize, fit: Fit) -> Vec<Candidate> {
        if let Some(inside) = self.root.as_ref().and_then(|root| path.strip_prefix(root)) {
            return vec![Candidate { path: inside.to_owned(), fit: Fit::Stated }];
        }
        let is_ours = |tail: &&str| {
            let above = format!("/{}", &path[..path.len() - tail.len()]);
            tail.matches('/').count() >= own_folders
                && !DEPENDENCY_FOLDERS.iter().any(|folder| above.contains(&format!("/{folder}/")))
        };
        let tails = std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1));
        let tails = tails.take(MOST_FOLDERS).take_while(is_ours);
        tails.map(|tail| Candidate { path: tail.to_owned(), fit }).collect()
    }
}

/// The path as written, then without each way of encoding it.
fn spellings(written: &WrittenPath) -> impl Iterator<Item = Spelling> {
    let text = &written.path;
    let as_written = Spelling { path: text.clone(), ..Spelling::of(text) };
    let as_written = Some(as_written).filter(|it| !it.is_absolute || it.path.starts_with('/'));
    let others = std::iter::once_with(move || {
        let unquoted = unquote(text).filter(|(_, rest)| rest.is_empty()).map(|(name, _)| name);
        let plain = Citation::from_text(unquoted.as_deref().unwrap_or(text)).path;
        let decoded = if written.is_decoded {
            plain.clone()
        } else {
            percent_decode_str(&plain).decode_utf8_lossy().into()
        };
        // macOS can hand a tool a name with its accents apart, which Git has composed.
        let composed = decoded.nfc().collect();
        let mut others = vec![plain, decoded, composed];
        others.dedup();
        others.into_iter().map(|other| Spelling::of(&other))
    });
    as_written.into_iter().chain(others.flatten())
}

/// Paths, to be found by their last segments.
struct ByTail(BTreeMap<String, String>);

impl ByTail {
    fn new(paths: Vec<impl Into<String>>) -> Self {
        Self(
            paths.into_iter().map(Into::into).map(|path: String| (reversed(&path), path)).collect(),
        )
    }

    fn ending_in(&self, tail: &str) -> Vec<String> {
        let start = reversed(tail) + "/";
        let matches = self.0.range(start.clone()..).take_while(|(key, _)| key.starts_with(&start));
        matches.take(MOST_NAMESAKES).map(|(_, path)| path.clone()).collect()
    }
}

/// `path` without empty and `.` segments, and with each `..` applied.
pub(crate) fn normalized(path: &str) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&str; 6] =
        ["index.js", "web/index.js", "ops/net/gate.tf", "a b.js", "a%20b.js", "größe.js"];

    impl Files for PathIndex {
        fn exact(&self, path: &str) -> Result<Option<String>> {
            Ok(FILES.contains(&path).then(|| path.to_owned()))
        }

        fn all(&self) -> Result<Vec<String>> {
            Ok(FILES.map(str::to_owned).into())
        }

        fn index(&self) -> &PathIndex {
            self
        }
    }

    fn meant(written: &WrittenPath) -> String {
        let files = PathIndex::default();
        let found = Paths::new(&files, Some("/here/shop"), None).candidates(written).unwrap();
        found.iter().map(|it| format!("{:?} {}", it.fit, it.path)).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_path_means_the_files_that_it_can() {
        for (path, expected) in [
            ("./web/index.js:3", "Stated web/index.js"),
            ("b/web\\index.js", "Stated web/index.js"),
            ("/here/shop/web/index.js", "Stated web/index.js"),
            ("/here/shop/lib/index.js", ""),
            ("file:///C:/ci/web/index.js", "Stated web/index.js, Stated index.js"),
            ("net/gate.tf", "Shortened ops/net/gate.tf"),
            ("builds/team/ops/net/gate.tf", "Lengthened ops/net/gate.tf"),
            ("/code/net/gate.tf", "Mounted ops/net/gate.tf"),
            ("node_modules/padder/index.js", ""),
            ("/usr/lib/node_modules/padder/index.js", ""),
            ("a%20b.js", "Stated a%20b.js"),
            ("a%2520b.js", "Stated a%20b.js"),
            ("gro\u{308}ße.js", "Stated größe.js"),
            (r#""gr\303\266\303\237e.js""#, "Stated größe.js"),
        ] {
            assert_eq!(meant(&WrittenPath::new(path)), expected, "{path}");
        }
    }

    #[test]
    fn a_stated_folder_is_not_cut_into_and_an_address_is_not_decoded_twice() {
        let from = |base: &str, path: &str| {
            meant(&WrittenPath { path: path.into(), base: Some(base.into()), is_decoded: true })
        };
        assert_eq!(from("file:///ci/repo/", "lib/index.js"), "");
        assert_eq!(from("file:///here/shop/web/", "index.js"), "Stated web/index.js");
        assert_eq!(from("file:///", "net/gate.tf"), "Shortened ops/net/gate.tf");
        assert_eq!(from("file:///ci/", "a%2520b.js"), "");
    }
}
