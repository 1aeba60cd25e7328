//! The lines of one `.gitattributes` file, indexed so that a path meets only those that may match it.

use std::collections::HashMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use gix::attrs::parse::Kind;
use gix::attrs::{AssignmentRef, StateRef};
use gix::bstr::{BStr, ByteSlice};
use gix::glob::pattern::Case;
use gix::glob::{Pattern, wildmatch};
use reviewproof_core::Result;

use crate::objects::internal;

/// Git passes over a line that is this long.
const LINE_BYTES: usize = 2048;

pub(super) type Assignments<'a> = Vec<AssignmentRef<'a>>;

/// What each macro, such as `binary`, stands for.
pub(super) struct Macros<'a>(HashMap<String, Assignments<'a>>);

impl<'a> Macros<'a> {
    /// Git's own, and those of the file at the root. No other file may define one.
    pub(super) fn of(root_file: &'a [u8]) -> Self {
        let lines = lines(b"[attr]binary -diff -merge -text").chain(lines(root_file));
        let macros = lines.filter_map(|(kind, assignments)| match kind {
            Kind::Macro(name) => Some((name.as_str().to_owned(), assignments)),
            Kind::Pattern(_) => None,
        });
        Self(macros.collect())
    }

    /// What `assignment` also assigns.
    pub(super) fn expand(&self, assignment: &AssignmentRef<'_>) -> &[AssignmentRef<'a>] {
        let is_set = assignment.state == StateRef::Set;
        self.0.get(assignment.name.as_str()).filter(|_| is_set).map_or(&[], Vec::as_slice)
    }

    fn may_decide(&self, names: &[&str], assignment: &AssignmentRef<'_>) -> bool {
        names.contains(&assignment.name.as_str()) || self.0.contains_key(assignment.name.as_str())
    }
}

/// The lines that can have a say in some attributes.
pub(super) struct Rules<'a> {
    lines: Vec<(Pattern, Assignments<'a>)>,
    /// Finds the [`literal`] of each line in a path.
    literals: AhoCorasick,
}

impl<'a> Rules<'a> {
    pub(super) fn of(file: &'a [u8], macros: &Macros<'_>, names: &[&str]) -> Result<Option<Self>> {
        let lines = lines(file).filter_map(|(kind, mut assignments)| {
            let Kind::Pattern(pattern) = kind else { return None };
            assignments.retain(|assignment| macros.may_decide(names, assignment));
            (!assignments.is_empty()).then_some((pattern, assignments))
        });
        let lines: Vec<_> = lines.collect();
        if lines.is_empty() {
            return Ok(None);
        }
        let literals = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .prefilter(false)
            .build(lines.iter().map(|(pattern, _)| literal(pattern)))
            .map_err(internal)?;
        Ok(Some(Self { lines, literals }))
    }

    /// What the lines that match `path` assign, the strongest last. `path` counts from this file's folder.
    pub(super) fn assigned_to(&self, path: &BStr, case: Case) -> Assignments<'a> {
        let found = self.literals.find_overlapping_iter(path.as_bytes());
        let mut candidates: Vec<_> = found.map(|found| found.pattern().as_usize()).collect();
        candidates.sort_unstable();
        candidates.dedup();
        let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        let matching =
            candidates.into_iter().map(|line| &self.lines[line]).filter(|(pattern, _)| {
                pattern.matches_repo_relative_path(path, name_start, Some(false), case, mode)
            });
        matching.flat_map(|(_, assignments)| assignments).copied().collect()
    }
}

/// As Git reads a file from a commit: up to any NUL, and without the lines that have a fault.
fn lines(file: &[u8]) -> impl Iterator<Item = (Kind, Assignments<'_>)> {
    let text = file.split(|byte| *byte == 0).next().unwrap_or_default();
    // gix would skip a byte order mark, which Git takes for a part of the pattern.
    let is_read =
        |line: &&[u8]| line.len() < LINE_BYTES && !line.starts_with("\u{feff}".as_bytes());
    let parsed = text.split(|byte| *byte == b'\n').filter(is_read).flat_map(gix::attrs::parse);
    parsed.filter_map(|line| {
        let (kind, assignments, _) = line.ok()?;
        Some((kind, assignments.collect::<gix::Result<_>>().ok()?))
    })
}

/// Text that is in every path that `pattern` matches: the longest between its wildcards.
fn literal(pattern: &Pattern) -> &[u8] {
    let text = pattern.text.as_bytes();
    // What is between brackets is no text, and need not be parsed to be left out.
    let (before, after) = match text.find_byte(b'[') {
        Some(open) => (&text[..open], &text[text.rfind_byte(b']').unwrap_or(open) + 1..]),
        None => (text, &[][..]),
    };
    let pieces =
        [before, after].into_iter().flat_map(|part| part.split(|it| b"*?[\\".contains(it)));
    // `**/` also matches no folder at all.
    let pieces = pieces.map(|piece| piece.strip_prefix(b"/").unwrap_or(piece));
    pieces.max_by_key(|piece| piece.len()).unwrap_or_default()
}
