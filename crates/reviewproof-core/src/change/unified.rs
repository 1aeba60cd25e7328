//! A change from a unified diff: Git's, a mailed patch, or that of `diff -u`.

use std::iter::Peekable;

use super::names;
use super::shown::{Body, FileEdits, Patches, byte_lines};
use crate::document::Source;
use crate::git::{FileChange, FileStatus};
use crate::text::line_ends;
use crate::{Diagnostic, codes};

/// Lines of Git's extended header that say nothing about names, modes or existence.
const OTHER_HEADERS: [&str; 3] = ["similarity index ", "dissimilarity index ", "copy from "];

/// The line at which a diff stops making sense, and why.
struct Fault<'a>(&'a [u8], &'static str);

impl Fault<'_> {
    fn report<T>(self, source: Source<'_>, text: &str, help: &str) -> Option<T> {
        let Self(line, message) = self;
        let start = offset(text, line);
        let fault = Diagnostic::new(codes::INVALID_DIFF, message).help(help);
        source.report_in(text, start..start + line.len(), fault);
        None
    }
}

fn offset(text: &str, line: &[u8]) -> usize {
    line.first().and_then(|first| text.as_bytes().element_offset(first)).unwrap_or(0)
}

pub(super) fn read(source: Source<'_>, text: &str) -> Option<Patches> {
    let whole = |message| Fault(text.as_bytes(), message);
    let fault = match patches(text, &mut |_| ()) {
        // A command that failed leaves an empty file too, and nothing would be checked.
        Ok(_) if text.trim().is_empty() => whole("the diff is empty"),
        Ok(patches) if patches.is_empty() => {
            whole("the document is neither a unified diff nor GitHub's list of files")
        }
        Ok(patches) => return Some(patches),
        Err(fault) => fault,
    };
    let help = "give the whole, unedited output of `git diff --no-color BASE...HEAD` or `gh pr diff`, without `--patch`";
    fault.report(source, text, help)
}

/// What the diff `text` does to each file. `other` gets each line outside the patches, and its number.
pub(crate) fn edits_of<'a>(
    source: Source<'_>,
    text: &'a str,
    other: &mut dyn FnMut(usize, &'a str),
) -> Option<Vec<FileEdits>> {
    let (mut number, mut counted) = (1, 0);
    let mut numbered = |line: &'a [u8]| {
        let start = offset(text, line);
        number += line_ends(&text[counted..start]);
        counted = start;
        other(number, content(line));
    };
    let help = "give the whole output of one run, as a unified diff with no colours";
    match patches(text, &mut numbered) {
        Ok(patches) => patches.bounded(source).map(Patches::into_edits),
        Err(fault) => fault.report(source, text, help),
    }
}

fn patches<'a>(text: &'a str, other: &mut dyn FnMut(&'a [u8])) -> Result<Patches, Fault<'a>> {
    let mut lines = byte_lines(text);
    let mut patches = Patches::default();
    // A commit's message may quote a hunk; it ends at the `---` above the diff.
    let mut is_in_message = false;
    while let Some(line) = lines.next() {
        let content = content(line);
        let header = if let Some(pair) = content.strip_prefix("diff --git ") {
            git_header(pair, &mut lines)
                .ok_or(Fault(line, "Git's header lines do not follow this one"))?
        } else if let Some(header) = plain_header(content, &mut lines).filter(|_| !is_in_message) {
            header
        } else if content.starts_with("diff --cc ") || content.starts_with("diff --combined ") {
            return Err(Fault(line, "the combined diff of a merge has no single old side"));
        } else if content.starts_with("@@ -") && !is_in_message {
            return Err(Fault(line, "this hunk follows neither a file header nor another hunk"));
        } else {
            is_in_message = content.starts_with("Subject: ") || (is_in_message && content != "---");
            patches.is_cut_short |= content.starts_with("Only in ");
            other(line);
            continue;
        };
        is_in_message = false;
        let body = body(&mut lines)?;
        let is_cut = header.announces_hunks && body.hunks.is_empty();
        let (is_binary, modes) = (header.is_binary, header.modes);
        let change = header.change().filter(|_| !is_cut);
        let change = change.ok_or(Fault(line, "this file's patch is cut short"))?;
        if patches.goes_on(&change) {
            return Err(Fault(line, "the diff is a series of patches, and two change this file"));
        }
        patches.binary.extend(is_binary.then(|| change.path.clone()));
        patches.note_modes(&change.path, modes);
        patches.push(change, Some(body));
    }
    Ok(patches)
}

fn content(line: &[u8]) -> &str {
    str::from_utf8(line).unwrap_or_default().trim_end_matches(['\n', '\r'])
}

#[derive(Default)]
struct Header<'a> {
    /// The two names as written, with any prefix.
    old: Option<String>,
    new: Option<String>,
    /// The exact paths of a rename or a copy.
    from: Option<String>,
    to: Option<String>,
    status: Option<FileStatus>,
    /// The old and the new one.
    modes: [Option<&'a str>; 2],
    announces_hunks: bool,
    is_binary: bool,
}

impl Header<'_> {
    fn change(self) -> Option<FileChange> {
        let path = self.to.or_else(|| names::path(self.old.as_deref(), self.new.as_deref()))?;
        Some(FileChange::new(path, self.status.unwrap_or(FileStatus::Modified), self.from))
    }

    /// Takes in a `---` or `+++` line, which is `absence` if it names no file.
    fn side(&mut self, field: &str, absence: FileStatus) {
        // A name that ends in a space has a tab after it, so other spaces there are stray.
        let name = names::name(field.trim_end_matches(' '));
        if name.is_none() || names::is_marked_absent(field) {
            self.status = Some(absence);
        }
        let known = if absence == FileStatus::Added { &mut self.old } else { &mut self.new };
        *known = name.or(known.take());
        self.announces_hunks = true;
    }
}

fn git_header<'a>(
    pair: &str,
    lines: &mut Peekable<impl Iterator<Item = &'a [u8]>>,
) -> Option<Header<'a>> {
    let (old, new) = names::git_pair(pair).unzip();
    let mut header = Header { old, new, ..Header::default() };
    let mut has_lines = false;
    while let Some(line) = lines.peek().map(|line| content(line)) {
        let after = |start| line.strip_prefix(start);
        if let Some(field) = after("--- ") {
            header.side(field, FileStatus::Added);
        } else if let Some(field) = after("+++ ") {
            header.side(field, FileStatus::Removed);
        } else if let Some(field) = after("rename from ") {
            header.from = names::name(field);
        } else if let Some(field) = after("rename to ") {
            (header.to, header.status) = (names::name(field), Some(FileStatus::Renamed));
        } else if let Some(field) = after("copy to ") {
            (header.to, header.status) = (names::name(field), Some(FileStatus::Added));
        } else if let Some(mode) = after("new file mode ") {
            (header.modes[1], header.status) = (Some(mode), Some(FileStatus::Added));
        } else if let Some(mode) = after("deleted file mode ") {
            (header.modes[0], header.status) = (Some(mode), Some(FileStatus::Removed));
        } else if let Some(mode) = after("old mode ") {
            header.modes[0] = Some(mode);
        } else if let Some(mode) = after("new mode ") {
            header.modes[1] = Some(mode);
        } else if let Some(ids) = after("index ") {
            let shared = ids.split_once(' ').map(|(_, mode)| mode);
            header.modes = header.modes.map(|mode| mode.or(shared));
        } else if !OTHER_HEADERS.iter().any(|start| line.starts_with(start)) {
            break;
        }
        lines.next();
        has_lines = true;
    }
    let is_notice =
        |line: &&[u8]| line.starts_with(b"Binary files ") || line.starts_with(b"GIT binary");
    header.is_binary = lines.next_if(is_notice).is_some();
    (has_lines || header.is_binary).then_some(header)
}

/// The header that `line` starts in the output of `diff -u`, if it starts one.
fn plain_header<'a>(
    line: &str,
    lines: &mut Peekable<impl Iterator<Item = &'a [u8]>>,
) -> Option<Header<'a>> {
    let mut header = Header::default();
    if let Some(pair) = line.strip_prefix("Binary files ") {
        let (old, new) = pair.strip_suffix(" differ")?.split_once(" and ")?;
        return Some(Header {
            old: names::name(old),
            new: names::name(new),
            is_binary: true,
            ..header
        });
    }
    header.side(line.strip_prefix("--- ")?, FileStatus::Added);
    let next = lines.next_if(|next| next.starts_with(b"+++ "))?;
    header.side(content(next).strip_prefix("+++ ")?, FileStatus::Removed);
    Some(header)
}

fn body<'a>(lines: &mut Peekable<impl Iterator<Item = &'a [u8]>>) -> Result<Body, Fault<'a>> {
    let mut body = Body::default();
    while let Some(header) = lines.next_if(|line| line.starts_with(b"@@ ")) {
        let read = body.read_hunk(header, lines);
        // Two dashes start the next header, or the signature of a mail.
        let goes_on = lines
            .peek()
            .is_some_and(|next| matches!(next, [b'+' | b'-', ..]) && !next.starts_with(b"--"));
        if read.is_none() || goes_on {
            return Err(Fault(header, "this hunk does not have the lines that it announces"));
        }
    }
    Ok(body)
}
