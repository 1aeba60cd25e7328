//! The citation engine: is this quotation in that file, at those lines?
//!
//! A quotation is matched exactly first; then ignoring indentation, line ends and other white
//! space; then with `...` standing for any gap. Only a line feed ends a line. Every workflow first
//! repairs what a reviewer changes in copying: the spelling of a path, and the looks of a quotation.

mod doubt;
mod file_text;
mod haystack;
mod lines;
mod listing;
mod masked;
pub(crate) mod paths;
mod quotation;
mod read;
mod repair;
pub(crate) mod scan;
mod substance;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use doubt::WholeLines;
pub(crate) use file_text::{Excerpts, FileText};
pub use lines::Lines;
pub(crate) use masked::{MaskedLines, may_be_masked};
pub(crate) use quotation::{Needle, Quotation};
pub(crate) use read::inverted;
pub(crate) use repair::repaired;
pub(crate) use substance::continues_expression;

use crate::git::Tree;
use crate::text::{counted, quoted};
use crate::{Diagnostic, Result, codes};

/// A claim that a file exists, that it has certain lines, or that it holds a quotation.
///
/// Documents give it as this object, or as the text `path`, `path:12`, `path:12-20` or `path:L12-L20`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Citation {
    /// The file, from the root.
    pub path: String,
    /// The lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
    /// Text of the file, verbatim; `...` stands for a gap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
}

impl Citation {
    /// The claim that the file `path` exists. Set `lines` or `quote` to claim more.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), lines: None, quote: None }
    }
}

/// What became of a [`Citation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// The file is there, and nothing more was claimed.
    File,
    /// It holds as cited, at these lines.
    Exact(Lines),
    /// The quotation is at other lines: these are the nearest.
    Moved(Lines),
    /// The quotation is at several equally near places: this is the first.
    Ambiguous(Lines),
    /// It does not hold.
    Absent(Absence),
}

/// Why a citation does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Absence {
    /// There is no such file.
    File,
    /// The file has only so many lines.
    Line {
        /// The number of its last line.
        last: u64,
    },
    /// The quotation is nowhere in the file.
    Quotation,
}

impl Resolution {
    /// Where the cited text is, if it was found.
    pub(crate) fn lines(self) -> Option<Lines> {
        match self {
            Self::Exact(lines) | Self::Moved(lines) | Self::Ambiguous(lines) => Some(lines),
            Self::File | Self::Absent(_) => None,
        }
    }

    /// Whether the citation holds, at its own lines or at others.
    pub(crate) fn holds(self) -> bool {
        !matches!(self, Self::Absent(_))
    }

    /// Chooses among the `places` of a quotation, which are in order.
    pub(crate) fn among(places: &[Lines], cited: Option<Lines>) -> Self {
        let Some(cited) = cited else {
            return match *places {
                [] => Self::Absent(Absence::Quotation),
                [only] => Self::Exact(only),
                [first, ..] => Self::Ambiguous(first),
            };
        };
        let (before, after) =
            places.split_at(places.partition_point(|place| place.start() < cited.start()));
        let near = [before.last().copied(), after.first().copied()];
        let agrees = |place: &Lines| place.contains(cited) || cited.contains(*place);
        if let Some(place) = near.into_iter().flatten().rfind(agrees) {
            return Self::Exact(place);
        }
        match near {
            [Some(one), Some(other)] => match one.distance(cited).cmp(&other.distance(cited)) {
                std::cmp::Ordering::Less => Self::Moved(one),
                std::cmp::Ordering::Equal => Self::Ambiguous(one),
                std::cmp::Ordering::Greater => Self::Moved(other),
            },
            [Some(only), None] | [None, Some(only)] => Self::Moved(only),
            [None, None] => Self::Absent(Absence::Quotation),
        }
    }

    /// The error or warning for `citation`, unless it holds as cited. It never repeats the quotation.
    pub(crate) fn diagnostic(self, citation: &Citation) -> Option<Diagnostic> {
        let path = quoted(&citation.path);
        let fault = match self {
            Self::File | Self::Exact(_) => return None,
            Self::Moved(lines) => Diagnostic::new(
                codes::QUOTATION_MOVED,
                format!("the quotation is at other lines of {path}"),
            )
            .expected(lines)
            .help(format!("cite `{lines}`")),
            Self::Ambiguous(_) => Diagnostic::new(
                codes::QUOTATION_AMBIGUOUS,
                format!("the quotation is in {path} more than once"),
            )
            .help("cite its lines, or quote more"),
            Self::Absent(Absence::File) => {
                Diagnostic::new(codes::CITED_FILE_MISSING, format!("there is no file {path}"))
                    .help("give the path from the root, as it is in the version being checked")
            }
            Self::Absent(Absence::Line { last }) => Diagnostic::new(
                codes::CITED_LINE_MISSING,
                format!("{path} has only {}", counted(last as usize, "line")),
            )
            .expected(format!("at most {last}"))
            .help("count lines in the version being checked"),
            Self::Absent(Absence::Quotation) => Diagnostic::new(
                codes::QUOTATION_ABSENT,
                format!("the quotation is nowhere in {path}"),
            )
            .help("copy it from the file, with `...` for what you leave out"),
        };
        Some(match citation.lines.filter(|_| fault.expected.is_some()) {
            Some(lines) => fault.actual(lines),
            None => fault,
        })
    }
}

/// The names, values and operators of one line of code, without any remark behind it.
pub(crate) fn code_substance(line: &str) -> String {
    substance::of(crate::code::without_remark(line))
}

/// Resolves citations against one [`Tree`], reading each file once.
pub(crate) struct Resolver<'a> {
    tree: &'a dyn Tree,
    files: RefCell<HashMap<String, Option<Rc<FileText>>>>,
    path_index: paths::PathIndex,
}

impl<'a> Resolver<'a> {
    /// A resolver for the files of `tree`.
    pub(crate) fn new(tree: &'a dyn Tree) -> Self {
        Self { tree, files: RefCell::default(), path_index: Default::default() }
    }

    /// Checks one citation.
    pub(crate) fn resolve(&self, citation: &Citation) -> Result<Resolution> {
        let resolution = self.file(&citation.path)?.and_then(|file| file.resolve(citation));
        Ok(resolution.unwrap_or(Resolution::Absent(Absence::File)))
    }

    /// `citation` as its writer must have meant it, and what became of that.
    pub(crate) fn resolve_repaired(&self, citation: &Citation) -> Result<(Citation, Resolution)> {
        let meant = repaired(citation, self, |path| self.file(path))?;
        self.resolve(&meant).map(|resolution| (meant, resolution))
    }

    pub(crate) fn paths(&self) -> Result<Vec<String>> {
        self.tree.paths()
    }

    pub(crate) fn is_submodule(&self, path: &str) -> Result<bool> {
        Ok(crate::git::is_repository_path(path) && self.tree.is_submodule(path)?)
    }

    pub(crate) fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if crate::git::is_repository_path(path) { self.tree.read(path) } else { Ok(None) }
    }

    pub(crate) fn file(&self, path: &str) -> Result<Option<Rc<FileText>>> {
        if let Some(known) = self.files.borrow().get(path) {
            return Ok(known.clone());
        }
        let file = self.bytes(path)?.map(|bytes| Rc::new(FileText::new(bytes)));
        self.files.borrow_mut().insert(path.to_owned(), file.clone());
        Ok(file)
    }
}

impl fmt::Debug for Resolver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resolver").finish_non_exhaustive()
    }
}

/// `path`, `path:12` or `path:12-20`.
impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.path)?;
        self.lines.iter().try_for_each(|lines| write!(f, ":{lines}"))
    }
}

#[cfg(test)]
mod tests;
