//! Checking a piece of evidence against the working tree.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::fingerprint::{Marks, NO_ANCHOR};
use super::verdict::secret_fault;
use super::workspace::{FOLDER, Workspace};
use crate::citation::{Citation, FileText, Lines, Resolution, Resolver};
use crate::git::is_repository_path;
use crate::prose::is_prose_file;
use crate::secrets::{self, Edition, Secret};
use crate::text::{line_ends, printable, printable_line, quoted};
use crate::{Diagnostic, Error, Result, codes, limits};

/// Of a secret, a snippet may show no run of this many bytes.
const TELLING_BYTES: usize = 12;

pub(super) enum Standing {
    Holds(Held),
    /// The working tree does not have it.
    Absent(Diagnostic),
    /// It is not allowed as evidence.
    Refused(Diagnostic),
}

/// Evidence that is in the working tree.
pub(super) struct Held {
    /// As it is stored, with its real path, its lines and its snippet.
    pub(super) evidence: Citation,
    pub(super) remark: Option<Diagnostic>,
    /// Whether it is more than comments and brackets. A document has none of those.
    pub(super) is_code: bool,
    /// Where a later check will find the stored snippet.
    found: Lines,
    /// The marks of its file in each edition, the current one first.
    marks: Rc<[Marks]>,
}

impl Held {
    fn snippet(&self) -> &str {
        self.evidence.quote.as_deref().unwrap_or_default()
    }

    pub(super) fn fingerprint(&self) -> String {
        self.marks[0].fingerprint(self.found)
    }

    pub(super) fn anchor(&self) -> String {
        self.marks[0].anchor(self.snippet(), self.found)
    }

    /// The same, if it is what had `fingerprint` and `anchor` when it was `cited`.
    pub(super) fn if_unchanged(
        self,
        cited: &Citation,
        fingerprint: Option<&String>,
        anchor: Option<&String>,
    ) -> Option<Self> {
        let Some(anchor) = anchor.filter(|anchor| *anchor != NO_ANCHOR) else {
            let is_same = fingerprint.is_none_or(|it| {
                self.marks.iter().any(|marks| marks.fingerprint(self.found) == *it)
            });
            return is_same.then_some(self);
        };
        let mut places =
            self.marks.iter().map(|it| it.anchored(self.snippet(), self.found, anchor));
        let places = places.find(|places| !places.is_empty())?;
        let resolution = Resolution::among(&places, cited.lines);
        resolution.holds().then(|| Self { remark: resolution.diagnostic(cited), ..self })
    }
}

pub(super) struct SnippetChecker<'a> {
    workspace: &'a Workspace<'a>,
    resolver: Resolver<'a>,
    /// By path and lines. A minified file is one line, which every piece of evidence in it shares.
    surveys: RefCell<HashMap<(String, Lines), Survey>>,
    marks: RefCell<HashMap<String, Rc<[Marks]>>>,
}

/// The secrets on the whole lines that hold a snippet.
type Survey = Rc<[Secret]>;

/// Each piece costs a search of its file.
pub(super) fn require_few(count: usize) -> Result<()> {
    if count > limits::RISK_EVIDENCE {
        let help = "cite only what the verdict rests on";
        return Err(Error::limit("the evidence for a risk", limits::RISK_EVIDENCE, "pieces", help));
    }
    Ok(())
}

impl<'a> SnippetChecker<'a> {
    pub(super) fn new(workspace: &'a Workspace<'a>) -> Self {
        Self {
            workspace,
            resolver: Resolver::new(workspace.files),
            surveys: RefCell::default(),
            marks: RefCell::default(),
        }
    }

    fn survey(&self, path: &str, file: &FileText, lines: Lines) -> Survey {
        let survey = || secrets::find_in(file.text(), file.span(lines)).into();
        self.surveys.borrow_mut().entry((path.to_owned(), lines)).or_insert_with(survey).clone()
    }

    /// Checks new evidence. What is stored has been repaired, and is held to the letter.
    pub(super) fn accept(&self, cited: &Citation) -> Result<Standing> {
        let as_written = self.check(cited)?;
        if !matches!(as_written, Standing::Absent(_)) {
            return Ok(as_written);
        }
        match self.resolver.resolve_repaired(cited)? {
            (meant, found) if found.holds() => self.check(&meant),
            _ => Ok(as_written),
        }
    }

    pub(super) fn check(&self, cited: &Citation) -> Result<Standing> {
        let quote = cited.quote.as_deref().map(storable);
        if let Some(fault) = oversize(&cited.path, cited.lines, quote.as_deref()) {
            return Ok(Standing::Refused(fault));
        }
        let Some(path) = self.workspace.real_path(&cited.path)?.filter(|path| is_source(path))
        else {
            let message =
                format!("{} is not one of the workspace's own files", quoted(&cited.path));
            let help = format!("cite a file below the root, and outside `.git` and `{FOLDER}`");
            let fault = Diagnostic::new(codes::EVIDENCE_OUTSIDE_WORKSPACE, message).help(help);
            return Ok(Standing::Refused(fault));
        };
        if self.workspace.files.is_ignored(&path)? {
            let message = format!("Git ignores {}, so it will not be shipped", quoted(&path));
            let help = "cite the source that it is made from, or add the file to Git";
            return Ok(Standing::Absent(
                Diagnostic::new(codes::EVIDENCE_IGNORED, message).help(help),
            ));
        }
        let claim = Citation { path, lines: cited.lines, quote };
        let resolution = self.resolver.resolve(&claim)?;
        let remark = resolution.diagnostic(&claim);
        let (Some(lines), Some(file)) = (resolution.lines(), self.resolver.file(&claim.path)?)
        else {
            if let Some(fault) =
                claim.quote.as_deref().and_then(|it| quoted_secret(&claim.path, it))
            {
                return Ok(Standing::Refused(fault));
            }
            return Ok(
                remark.map_or_else(|| Standing::Refused(empty(&claim.path)), Standing::Absent)
            );
        };

        let Citation { path, quote, .. } = claim;
        // Lines that are far too long are refused as they are, without a copy.
        let whole = file.slice(lines);
        if quote.is_none()
            && whole.len() > 2 * limits::SNIPPET_BYTES
            && let Some(fault) = oversize(&path, Some(lines), Some(whole))
        {
            return Ok(Standing::Refused(fault));
        }
        let snippet = quote.unwrap_or_else(|| storable(whole));
        let fault = oversize(&path, Some(lines), Some(&snippet))
            .or_else(|| (!snippet.contains(shows_code)).then(|| empty(&path)))
            .or_else(|| filed_secret(&path, &file, &self.survey(&path, &file, lines), &snippet))
            .or_else(|| quoted_secret(&path, &snippet));
        if let Some(fault) = fault {
            return Ok(Standing::Refused(fault));
        }
        let evidence = Citation { path, lines: Some(lines), quote: Some(snippet) };
        let found = self.resolver.resolve(&evidence)?.lines().unwrap_or(lines);
        let new = || Rc::from(Edition::ALL.map(|it| Marks::new(&evidence.path, file.clone(), it)));
        let marks =
            self.marks.borrow_mut().entry(evidence.path.clone()).or_insert_with(new).clone();
        let is_code = is_prose_file(&evidence.path)
            || file.shows_code(&evidence.path, found, evidence.quote.as_deref());
        Ok(Standing::Holds(Held { evidence, remark, is_code, found, marks }))
    }
}

/// A path with a control character could not be written down and read back.
fn is_source(path: &str) -> bool {
    let is_reserved = |name: &str| [".git", FOLDER].iter().any(|it| it.eq_ignore_ascii_case(name));
    is_repository_path(path) && !path.split('/').any(is_reserved) && printable_line(path) == path
}

fn shows_code(c: char) -> bool {
    !c.is_whitespace() && c != '…'
}

/// `snippet` as a fenced block gives it back: with line feeds only, no blank line at either end,
/// and the mark for a gap in place of a control character.
fn storable(snippet: &str) -> String {
    let lines: Vec<_> = snippet.trim_start_matches('\u{feff}').lines().collect();
    let text = lines.join("\n");
    let is_control = |c: char| printable(c.encode_utf8(&mut [0; 4])).len() != c.len_utf8();
    text.trim_end_matches('\r').trim_matches('\n').replace(is_control, "…")
}

fn empty(path: &str) -> Diagnostic {
    Diagnostic::new(
        codes::EVIDENCE_EMPTY,
        format!("the evidence in {} shows no code", quoted(path)),
    )
    .help("give the lines of the code, a snippet of it, or both")
}

/// The fault of a pass that rests on what does not run.
pub(super) fn no_code(path: &str) -> Diagnostic {
    let message = format!("the evidence in {} is only comments or brackets", quoted(path));
    Diagnostic::new(codes::EVIDENCE_EMPTY, message).help("cite the lines of the code that runs")
}

fn oversize(path: &str, lines: Option<Lines>, snippet: Option<&str>) -> Option<Diagnostic> {
    let (holder, snippet) =
        (format!("the evidence in {}", quoted(path)), snippet.unwrap_or_default());
    let line_count = lines.map_or(0, Lines::count).max(snippet.lines().count() as u64);
    let sizes = [
        (line_count, limits::SNIPPET_LINES, "lines"),
        (snippet.len() as u64, limits::SNIPPET_BYTES, "bytes"),
    ];
    let (size, limit, unit) = sizes.into_iter().find(|(size, most, _)| *size > *most as u64)?;
    let fault = Diagnostic::new(codes::EVIDENCE_TOO_LONG, format!("{holder} has {size} {unit}"));
    let help = "cite only what matters, in several pieces if need be";
    Some(fault.expected(format!("at most {limit}")).actual(size).help(help))
}

fn quoted_secret(path: &str, snippet: &str) -> Option<Diagnostic> {
    let secret = secrets::find(snippet).into_iter().next()?;
    let holder = format!("line {} of the snippet of {}", line_of(&secret, snippet), quoted(path));
    Some(secret_fault(&secret, &holder))
}

fn line_of(secret: &Secret, text: &str) -> usize {
    line_ends(&text[..secret.span.start]) + 1
}

/// A secret of the file that `snippet` shows, be it only a part, or a value without its name.
fn filed_secret(path: &str, file: &FileText, survey: &Survey, snippet: &str) -> Option<Diagnostic> {
    let text = file.text();
    let runs: HashSet<_> = snippet.as_bytes().windows(TELLING_BYTES).collect();
    let shows = |secret: &&Secret| {
        let value = text[secret.span.clone()].trim();
        snippet.contains(value)
            || value.as_bytes().windows(TELLING_BYTES).any(|it| runs.contains(it))
    };
    let secret = survey.iter().find(shows)?;
    let holder = format!("the evidence at line {} of {}", line_of(secret, text), quoted(path));
    Some(secret_fault(secret, &holder))
}
