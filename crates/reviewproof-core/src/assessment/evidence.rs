//! Checking a piece of evidence against the working tree.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::fingerprint::{Marks, NO_ANCHOR};
use super::host::{FOLDER, Host};
use super::secrets;
use crate::citation::{Citation, FileText, Lines, Resolution, Resolver};
use crate::git::is_repository_path;
use crate::text::{printable, printable_line, quoted};
use crate::{Diagnostic, Error, Result, codes, limits};

/// Of a secret, a snippet may show no run of this many bytes.
const TELLING_BYTES: usize = 12;

pub(super) enum Finding {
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
    /// Where a later check will find the stored snippet.
    found: Lines,
    marks: Rc<Marks>,
}

impl Held {
    fn snippet(&self) -> &str {
        self.evidence.quote.as_deref().unwrap_or_default()
    }

    pub(super) fn fingerprint(&self) -> String {
        self.marks.fingerprint(self.found)
    }

    pub(super) fn anchor(&self) -> String {
        self.marks.anchor(self.snippet(), self.found)
    }

    /// The same, if it is what had `fingerprint` and `anchor` when it was `cited`.
    pub(super) fn if_unchanged(
        self,
        cited: &Citation,
        fingerprint: Option<&String>,
        anchor: Option<&String>,
    ) -> Option<Self> {
        let Some(anchor) = anchor.filter(|anchor| *anchor != NO_ANCHOR) else {
            let is_same = fingerprint.is_none_or(|it| self.marks.has_fingerprint(self.found, it));
            return is_same.then_some(self);
        };
        let places = self.marks.anchored(self.snippet(), self.found, anchor);
        let resolution = Resolution::among(&places, cited.lines);
        resolution.holds().then(|| Self { remark: resolution.diagnostic(cited), ..self })
    }
}

pub(super) struct Checker<'a> {
    host: &'a dyn Host,
    resolver: Resolver<'a>,
    /// By path and lines. A minified file is one line, which every piece of evidence in it shares.
    surveys: RefCell<HashMap<(String, Lines), Survey>>,
    marks: RefCell<HashMap<String, Rc<Marks>>>,
}

/// The secrets on the whole lines that hold a snippet.
type Survey = Rc<[secrets::Secret]>;

/// Each piece costs a search of its file.
pub(super) fn require_few(count: usize) -> Result<()> {
    if count > limits::RISK_EVIDENCE {
        let help = "cite only what the verdict rests on";
        return Err(Error::limit("the evidence for a risk", limits::RISK_EVIDENCE, "pieces", help));
    }
    Ok(())
}

impl<'a> Checker<'a> {
    pub(super) fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            resolver: Resolver::new(host),
            surveys: RefCell::default(),
            marks: RefCell::default(),
        }
    }

    fn survey(&self, path: &str, file: &FileText, lines: Lines) -> Survey {
        let survey = || secrets::find_in(file.text(), file.span(lines)).into();
        self.surveys.borrow_mut().entry((path.to_owned(), lines)).or_insert_with(survey).clone()
    }

    pub(super) fn check(&self, cited: &Citation) -> Result<Finding> {
        let quote = cited.quote.as_deref().map(storable);
        if let Some(fault) = refusal(&cited.path, cited.lines, quote.as_deref()) {
            return Ok(Finding::Refused(fault));
        }
        let Some(path) = self.host.real_path(&cited.path)?.filter(|path| is_source(path)) else {
            let message =
                format!("{} is not one of the workspace's own files", quoted(&cited.path));
            let help = format!("cite a file below the root, and outside `.git` and `{FOLDER}`");
            let fault = Diagnostic::new(codes::EVIDENCE_OUTSIDE_WORKSPACE, message).help(help);
            return Ok(Finding::Refused(fault));
        };
        let claim = Citation { path, lines: cited.lines, quote };
        let resolution = self.resolver.resolve(&claim)?;
        let remark = resolution.diagnostic(&claim);
        let (Some(lines), Some(file)) = (resolution.lines(), self.resolver.file(&claim.path)?)
        else {
            return Ok(remark.map_or_else(|| Finding::Refused(empty(&claim.path)), Finding::Absent));
        };

        let Citation { path, quote, .. } = claim;
        // Lines that are far too long are refused as they are, without a copy.
        let whole = file.slice(lines);
        if quote.is_none()
            && whole.len() > 2 * limits::SNIPPET_BYTES
            && let Some(fault) = refusal(&path, Some(lines), Some(whole))
        {
            return Ok(Finding::Refused(fault));
        }
        let snippet = quote.unwrap_or_else(|| storable(whole));
        let fault = refusal(&path, Some(lines), Some(&snippet))
            .or_else(|| (!snippet.contains(shows_code)).then(|| empty(&path)))
            .or_else(|| partial_secret(&path, &file, &self.survey(&path, &file, lines), &snippet));
        if let Some(fault) = fault {
            return Ok(Finding::Refused(fault));
        }
        let evidence = Citation { path, lines: Some(lines), quote: Some(snippet) };
        let found = self.resolver.resolve(&evidence)?.lines().unwrap_or(lines);
        let new = || Rc::new(Marks::new(&evidence.path, file));
        let marks =
            self.marks.borrow_mut().entry(evidence.path.clone()).or_insert_with(new).clone();
        Ok(Finding::Holds(Held { evidence, remark, found, marks }))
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

/// What can be said against a piece of evidence without looking at its file.
fn refusal(path: &str, lines: Option<Lines>, snippet: Option<&str>) -> Option<Diagnostic> {
    let (holder, snippet) =
        (format!("the evidence in {}", quoted(path)), snippet.unwrap_or_default());
    let line_count = lines.map_or(0, Lines::count).max(snippet.lines().count() as u64);
    let sizes = [
        (line_count, limits::SNIPPET_LINES, "lines"),
        (snippet.len() as u64, limits::SNIPPET_BYTES, "bytes"),
    ];
    if let Some((size, limit, unit)) =
        sizes.into_iter().find(|(size, most, _)| *size > *most as u64)
    {
        let fault =
            Diagnostic::new(codes::EVIDENCE_TOO_LONG, format!("{holder} has {size} {unit}"));
        let help = "cite only what matters, in several pieces if need be";
        return Some(fault.expected(format!("at most {limit}")).actual(size).help(help));
    }
    secrets::find(snippet).next().map(|secret| secret.fault(&holder))
}

/// A secret that shows as one only in its file, such as a value without its name.
fn partial_secret(
    path: &str,
    file: &FileText,
    survey: &Survey,
    snippet: &str,
) -> Option<Diagnostic> {
    let text = file.text();
    let runs: HashSet<_> = snippet.as_bytes().windows(TELLING_BYTES).collect();
    let shows = |secret: &&secrets::Secret| {
        let value = text[secret.span.clone()].trim();
        snippet.contains(value)
            || value.as_bytes().windows(TELLING_BYTES).any(|it| runs.contains(it))
    };
    let secret = survey.iter().find(shows)?;
    Some(secret.fault(&format!("the evidence in {}", quoted(path))))
}
