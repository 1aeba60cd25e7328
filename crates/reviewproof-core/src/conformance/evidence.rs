//! Whether a judgement's citations hold, and whether they are enough to call an item met.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::feature::Feature;
use super::file_roles::inline_tests;
use super::{ConformanceItemKind, Given};
use crate::citation::{Absence, Citation, FileText, Lines, Resolution, repaired};
use crate::git::{Edit, FileStatus, Hunk};
use crate::json::{At, List, Node, Object};
use crate::prose::is_prose_file;
use crate::text::{counted, quoted};
use crate::{Change, Diagnostic, Document, Error, Result, codes};

/// The evidence that one entry of a judgement offers.
pub(super) struct Claim<'a> {
    node: Node<'a>,
    citations: Option<List<'a, Citation>>,
    removed: Option<List<'a, Citation>>,
    pub(super) already_satisfied: bool,
    pub(super) documentation: bool,
    /// Whether all of it could be read. If not, what it lacks has been reported.
    is_whole: bool,
}

impl<'a> Claim<'a> {
    pub(super) fn read(entry: &mut Object<'a>) -> Self {
        let mut is_whole = true;
        let [citations, removed] = ["citations", "removed"].map(|key| {
            let list = entry.optional_member(key)?.read::<List<'a, Citation>>();
            is_whole &= list.as_ref().is_some_and(|list| list.is_whole);
            list
        });
        let [already_satisfied, documentation] = ["already_satisfied", "documentation"]
            .map(|key| entry.optional_value(key).unwrap_or_default());
        Self { node: entry.node, citations, removed, already_satisfied, documentation, is_whole }
    }

    /// Puts each citation as its writer must have meant it.
    pub(super) fn repair(&mut self, change: &Change<'_>) -> Result<()> {
        repair(&mut self.citations, change, Change::new_text)?;
        repair(&mut self.removed, change, Change::old_text)
    }

    fn offered(&self) -> impl Iterator<Item = &Citation> {
        self.citations.iter().chain(&self.removed).flat_map(List::values)
    }
}

/// Repairs `citations` against the files of `change` that `text_of` gives.
pub(super) fn repair<'c>(
    citations: &mut Option<List<'_, Citation>>,
    change: &Change<'c>,
    text_of: fn(&Change<'c>, &str) -> Result<Option<Rc<FileText>>>,
) -> Result<()> {
    for At { value, .. } in citations.iter_mut().flat_map(|list| &mut list.items) {
        *value = repaired(value, change, |path| text_of(change, path))?;
    }
    Ok(())
}

/// The runs of lines that a change deletes from a file and adds to it, in order.
struct Edited {
    deleted: Vec<Range<u64>>,
    added: Vec<Range<u64>>,
}

impl Edited {
    fn new(hunks: &[Hunk]) -> Self {
        let side = |of: fn(&Edit) -> Range<u64>| {
            hunks.iter().flat_map(|hunk| &hunk.edits).map(of).filter(|it| !it.is_empty()).collect()
        };
        Self { deleted: side(|edit| edit.old.clone()), added: side(|edit| edit.new.clone()) }
    }
}

/// The parts of `runs` that lie within `lines`.
fn overlap(runs: &[Range<u64>], lines: Lines) -> impl Iterator<Item = Lines> {
    let later = &runs[runs.partition_point(|run| run.end <= lines.start())..];
    let within = later.iter().take_while(move |run| run.start <= lines.end());
    within.filter_map(move |run| {
        Lines::new(run.start.max(lines.start()), lines.end().min(run.end - 1))
    })
}

/// What counts as evidence.
#[derive(Clone, Copy)]
enum Bar {
    /// Whatever is not blank.
    Text,
    Code,
}

impl Bar {
    /// Whether `lines` of `text`, which `cited` names, clear it.
    fn is_cleared(self, cited: &Citation, text: &FileText, lines: Lines) -> bool {
        match self {
            Self::Text => !text.slice(lines).trim_start().is_empty(),
            Self::Code => text.shows_code(&cited.path, lines, cited.quote.as_deref()),
        }
    }

    fn admits(self, cited: &Citation, text: &FileText) -> bool {
        let lines = match self {
            Self::Code if is_prose_file(&cited.path) => return false,
            // A file with no lines to cite, such as an image, counts as a whole.
            Self::Code if text.is_whole() && text.is_legible() => {
                cited.lines.or(Lines::new(1, text.line_count()))
            }
            Self::Code | Self::Text => cited.lines,
        };
        lines.is_none_or(|lines| self.is_cleared(cited, text, lines))
    }
}

pub(super) struct EvidenceChecker<'a> {
    given: &'a Given<'a>,
    feature: &'a Feature,
    /// Whether the change has any file that is not the feature's own.
    changes_code: bool,
    /// By path, for the cited files whose hunks are known.
    edited: HashMap<&'a str, Edited>,
    inline_tests: RefCell<HashMap<String, Option<u64>>>,
    /// How many citations a diff could neither confirm nor refute.
    unseen: Cell<usize>,
}

impl<'a> EvidenceChecker<'a> {
    /// Diffs only the files that `claims` cite.
    pub(super) fn new<'c, 'j: 'c>(
        given: &'a Given<'a>,
        feature: &'a Feature,
        claims: impl Iterator<Item = &'c Claim<'j>>,
    ) -> Result<Self> {
        let cited = claims.flat_map(Claim::offered).filter_map(|it| given.change.file(&it.path));
        let mut paths: Vec<_> = cited.map(|file| file.path.as_str()).collect();
        paths.sort_unstable();
        paths.dedup();
        let hunks = given.change.hunks(&paths)?;
        let edited = paths
            .into_iter()
            .filter_map(|path| Some((path, Edited::new(hunks.get(path)?))))
            .collect();
        let changes_code = given.change.files().iter().any(|file| !feature.owns(&file.path));
        Ok(Self {
            given,
            feature,
            changes_code,
            edited,
            inline_tests: RefCell::default(),
            unseen: Cell::new(0),
        })
    }

    /// The citations and removals of `claim` that hold. They must suffice for each kind of item that it
    /// calls `met`.
    pub(super) fn check(
        &self,
        claim: &Claim<'_>,
        met: &BTreeSet<ConformanceItemKind>,
    ) -> Result<(Vec<Citation>, Vec<Citation>)> {
        let citations = self.at_head(claim.citations.as_ref())?;
        let removed = holding(claim.removed.as_ref(), |cited| self.removal(cited))?;
        let all_hold = claim.is_whole && citations.len() + removed.len() == claim.offered().count();
        for kind in met.iter().filter(|_| all_hold) {
            if let Some(fault) = self.shortfall(*kind, claim, &citations, &removed)? {
                claim.node.report(fault);
                break;
            }
        }
        Ok((citations, removed))
    }

    /// Those of `citations` that hold at the head, each at the lines where it was found.
    pub(super) fn at_head(&self, citations: Option<&List<'_, Citation>>) -> Result<Vec<Citation>> {
        holding(citations, |cited| {
            Ok(self.resolve(cited, self.given.change.new_text(&cited.value.path)?.as_deref()))
        })
    }

    /// What a diff could not confirm passes no gate.
    pub(super) fn require_all_seen(&self) -> Result<()> {
        if self.unseen.get() == 0 {
            return Ok(());
        }
        let message = format!("{} could not be checked", counted(self.unseen.get(), "citation"));
        Err(Error::new(codes::NOT_SHOWN_BY_DIFF, message, "give `base` in place of `diff`"))
    }

    fn resolve(&self, cited: &At<'_, Citation>, text: Option<&FileText>) -> Option<Citation> {
        let At { value: citation, node } = cited;
        // A diff says that a file exists only if it changes it.
        let is_known =
            |text: &FileText| text.is_whole() || self.given.change.file(&citation.path).is_some();
        let resolution = match text {
            Some(text) => text.resolve(citation).filter(|_| is_known(text)),
            None => Some(Resolution::Absent(Absence::File)),
        };
        let resolution = resolution.or_else(|| self.report_unseen(cited))?;
        resolution.diagnostic(citation).into_iter().for_each(|fault| node.report(fault));
        resolution.holds().then(|| Citation { lines: resolution.lines(), ..citation.clone() })
    }

    fn report_unseen<T>(&self, cited: &At<'_, Citation>) -> Option<T> {
        self.unseen.update(|count| count + 1);
        let message = format!("the diff does not show {}", quoted(&cited.value));
        let fault = Diagnostic::new(codes::NOT_SHOWN_BY_DIFF, message);
        cited
            .node
            .report(fault.help("cite lines that it shows, or give `base` in place of `diff`"));
        None
    }

    fn removal(&self, cited: &At<'_, Citation>) -> Result<Option<Citation>> {
        let (change, path) = (self.given.change, &cited.value.path);
        let Some(found) = self.resolve(cited, change.old_text(path)?.as_deref()) else {
            return Ok(None);
        };
        let is_removed = change.file(path).map_or(Some(false), |file| match found.lines {
            Some(lines) => {
                self.edited.get(&*file.path).map(|it| overlap(&it.deleted, lines).next().is_some())
            }
            None => Some(file.status == FileStatus::Removed || file.path != *path),
        });
        if is_removed.or_else(|| self.report_unseen(cited)) == Some(false) {
            let message = format!("the change does not remove {}", quoted(&found));
            let help = "cite a deleted file, or deleted lines by their numbers at the base";
            cited.node.report(Diagnostic::new(codes::CITED_TEXT_NOT_REMOVED, message).help(help));
        }
        Ok((is_removed == Some(true)).then_some(found))
    }

    /// Whether `citation` has an added line that clears `bar`, if that is known. A file with no
    /// lines to cite, such as an image, counts as a whole.
    fn is_changed(&self, citation: &Citation, bar: Bar) -> Result<Option<bool>> {
        let Some(file) = self.given.change.file(&citation.path) else { return Ok(Some(false)) };
        let Some(Edited { deleted, added }) = self.edited.get(&*file.path) else { return Ok(None) };
        Ok(Some(match citation.lines {
            Some(lines) => {
                let text = self.given.change.new_text(&file.path)?;
                text.is_some_and(|text| {
                    overlap(added, lines).any(|it| bar.is_cleared(citation, &text, it))
                })
            }
            None => deleted.is_empty() && added.is_empty() && file.previous_path.is_none(),
        }))
    }

    /// Those of `citations` that can prove something, where `text_of` gives a file's text.
    fn proofs<'c>(
        &self,
        citations: &'c [Citation],
        bar: Bar,
        text_of: impl Fn(&str) -> Result<Option<Rc<FileText>>>,
    ) -> Result<Vec<&'c Citation>> {
        let mut proofs = Vec::new();
        for cited in citations {
            let Some(text) = text_of(&cited.path)? else { continue };
            if bar.admits(cited, &text) && !self.states_the_goal(&cited.path, &text) {
                proofs.push(cited);
            }
        }
        Ok(proofs)
    }

    /// Whether any of `removed` proves something by what the change deletes of it.
    fn removes(&self, removed: &[Citation], bar: Bar) -> Result<bool> {
        let change = self.given.change;
        for cited in self.proofs(removed, bar, |path| change.old_text(path))? {
            let edited = change.file(&cited.path).and_then(|file| self.edited.get(&*file.path));
            let (Some(lines), Some(edited), Some(text)) =
                (cited.lines, edited, change.old_text(&cited.path)?)
            else {
                return Ok(true);
            };
            if overlap(&edited.deleted, lines).any(|it| bar.is_cleared(cited, &text, it)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a file is the issue or a document of the feature, whose boxes and statuses prove nothing.
    /// One that was given by another path, or by none, is known by its content.
    fn states_the_goal(&self, path: &str, text: &FileText) -> bool {
        let Given { issue, spec, trace, .. } = *self.given;
        let is_same = |given: &Document| {
            given.path().is_some_and(|it| it.trim_start_matches("./") == path)
                || given.bytes().is_some_and(|it| {
                    it.trim_ascii_end() == text.text().as_bytes().trim_ascii_end()
                })
        };
        self.feature.owns(path) || [Some(issue), spec, trace].into_iter().flatten().any(is_same)
    }

    fn is_test(&self, Citation { path, lines, .. }: &Citation) -> Result<bool> {
        if self.given.is_test_file(path) {
            return Ok(true);
        }
        let mut known = self.inline_tests.borrow_mut();
        if !known.contains_key(path) {
            let text = self.given.change.new_text(path)?;
            known.insert(path.clone(), text.and_then(|text| inline_tests(path, &text)));
        }
        Ok(known[path].zip(*lines).is_some_and(|(start, lines)| start <= lines.start()))
    }

    /// Why citations that hold are not enough to call an item of `kind` met.
    fn shortfall(
        &self,
        kind: ConformanceItemKind,
        claim: &Claim<'_>,
        citations: &[Citation],
        removed: &[Citation],
    ) -> Result<Option<Diagnostic>> {
        let change = self.given.change;
        let bar = if claim.documentation { Bar::Text } else { Bar::Code };
        let proofs = |bar| self.proofs(citations, bar, |path| change.new_text(path));
        let (citations, removes) = (proofs(bar)?, self.removes(removed, bar)?);
        let lacks = |code, what: &str, help: &str| {
            Some(Diagnostic::new(code, format!("this {kind} is met, but cites {what}")).help(help))
        };
        if citations.is_empty() && !removes {
            if !proofs(Bar::Text)?.is_empty() || self.removes(removed, Bar::Text)? {
                let help =
                    "cite the code that does it; if it asks for documentation, set `documentation`";
                let what = "only comments, brackets or documentation";
                return Ok(lacks(codes::MET_WITHOUT_CODE, what, help));
            }
            let help = "add `citations`, such as `src/cart.js:12-20`; blank lines, the issue and the feature's own documents do not count";
            return Ok(lacks(codes::MET_WITHOUT_CITATION, "no code", help));
        }
        if change.files().is_empty() {
            let help = "commit the work, or give the `base` that it started from";
            return Ok(lacks(codes::MET_WITHOUT_CHANGE, "a change that is empty", help));
        }
        if !claim.already_satisfied && !self.changes_code {
            let help = "commit the work, or set `already_satisfied` if it held before";
            return Ok(lacks(
                codes::MET_WITHOUT_CHANGE,
                "a change of only the feature's documents",
                help,
            ));
        }
        if kind == ConformanceItemKind::Scenario {
            let tests: Result<Vec<_>> = citations.iter().map(|cited| self.is_test(cited)).collect();
            let help = "cite its test, or judge it `partial`; `test_path_pattern` names unusual test paths";
            let has_test = tests?.contains(&true);
            return Ok(lacks(codes::NO_TEST_CITED, "no test file", help).filter(|_| !has_test));
        }
        let changed =
            citations.iter().map(|it| self.is_changed(it, bar)).collect::<Result<Vec<_>>>()?;
        let needs_change = kind == ConformanceItemKind::Criterion && !claim.already_satisfied;
        if !needs_change || removes || changed.contains(&Some(true)) {
            return Ok(None);
        }
        if changed.contains(&None) {
            self.unseen.update(|count| count + 1);
            let what = "a file whose changed lines the diff does not show";
            return Ok(lacks(codes::NOT_SHOWN_BY_DIFF, what, "give `base` in place of `diff`"));
        }
        let help = "cite a line of code that the change adds, or set `already_satisfied` if it held before";
        Ok(lacks(codes::NO_CHANGED_LINE_CITED, "no changed line", help))
    }
}

fn holding<'j>(
    citations: Option<&List<'j, Citation>>,
    check: impl Fn(&At<'j, Citation>) -> Result<Option<Citation>>,
) -> Result<Vec<Citation>> {
    let cited = citations.into_iter().flat_map(|list| &list.items);
    cited.map(check).filter_map(Result::transpose).collect()
}
