//! Rules that several artifacts have.

use std::collections::HashSet;
use std::fmt::Display;

use crate::git::revision::{self, Found, RangeText};
use crate::git::{CommitId, CommitRange, FileChange, GitFacts};
use crate::json::{At, List, Node};
use crate::text::{counted, listed, quoted};
use crate::{Diagnostic, Digest, Document, Error, Result, codes};

/// The field of every request that names the head under review.
const HEAD_INPUT: &str = "head_sha";

/// Nothing can be checked against a head that is not here.
pub(super) fn require_head(git: &dyn GitFacts, head: &CommitId) -> Result<()> {
    if !head.is_sha1() {
        let help = "use a SHA-1 repository: these formats have no place for longer ids";
        return Err(Error::argument(
            HEAD_INPUT,
            "review artifacts need commit ids of 40 digits",
            help,
        ));
    }
    revision::find_exact(git, head)?.map_err(|fault| fault.input(HEAD_INPUT).into())
}

/// A fault with `code` if `head` is not the checked-out commit.
pub(super) fn not_checked_out(
    git: &dyn GitFacts,
    head: &CommitId,
    code: crate::Code,
) -> Result<Option<Diagnostic>> {
    let current = git.resolve("HEAD")?;
    Ok((current.as_ref() != Some(head)).then(|| {
        Diagnostic::new(code, "the reviewed head is not the checked-out commit")
            .input(HEAD_INPUT)
            .expected(current.map_or("a commit".to_owned(), |current| current.to_string()))
            .actual(head)
            .help("review the checked-out commit, or check out the reviewed one")
    }))
}

pub(super) fn check_head(claimed: Option<&At<'_, CommitId>>, head: &CommitId) {
    if let Some(claimed) = claimed.filter(|claimed| claimed.value != head) {
        let fault = Diagnostic::new(
            codes::HEAD_MISMATCH,
            format!("{} is not the head under review", claimed.node.name()),
        );
        let help = "this was written for another commit; review the head and write it again";
        claimed.node.report(fault.expected(head).actual(&claimed.value).help(help));
    }
}

/// Reports that the value `actual` at `node` must be `expected`, because of a value beside it.
pub(super) fn unfit<T>(
    node: Node<'_>,
    actual: impl Display,
    expected: &str,
    because: &str,
) -> Option<T> {
    let fault = Diagnostic::new(
        codes::INVALID_VALUE,
        format!("{} must be {expected}: {because}", node.name()),
    );
    node.report(fault.expected(expected).actual(actual).help(format!("write {expected} here")));
    None
}

/// The fact, or `None` after its absence is reported at `node`.
pub(super) fn found_at<T>(node: Node<'_>, found: Found<T>) -> Result<Option<T>> {
    Ok(found?.map_err(|fault| node.report(*fault)).ok())
}

/// The commits of a range that an artifact writes, in which a trailing `HEAD` is `head`.
pub(super) fn resolve_range(
    git: &dyn GitFacts,
    range: At<'_, &str>,
    head: &CommitId,
) -> Result<Option<CommitRange>> {
    match RangeText::parse(range.value) {
        Some(text) => found_at(range.node, text.resolve(git, Some(head))),
        None => {
            range.node.report(invalid_range(range.value, "`BASE..HEAD` or `BASE...HEAD`"));
            Ok(None)
        }
    }
}

pub(super) fn invalid_range(range: &str, form: &str) -> Diagnostic {
    let fault = Diagnostic::new(
        codes::INVALID_RANGE,
        format!("{} is not a range of the right form", quoted(range)),
    );
    fault.expected(form).actual(range).help(format!("write it as {form}"))
}

/// Whether `base` is one revision. If not, reports that at `node`.
pub(super) fn check_base_form(node: Node<'_>, base: &str) -> bool {
    let is_revision = revision::is_revision(base);
    if !is_revision {
        let fault = Diagnostic::new(
            codes::INVALID_BASE,
            format!("the base {} is not one revision", quoted(base)),
        );
        node.report(fault.actual(base).help("name a branch, a tag or a commit"));
    }
    is_revision
}

/// "missing `a`; extra `b`", or `None` if the two are the same set.
pub(super) fn set_difference<'a>(
    claimed: impl Iterator<Item = &'a str> + Clone,
    truth: impl Iterator<Item = &'a str> + Clone,
    may_lack: bool,
) -> Option<String> {
    let (claimed_set, true_set): (HashSet<_>, HashSet<_>) =
        (claimed.clone().collect(), truth.clone().collect());
    let missing: Vec<_> = truth.filter(|item| !may_lack && !claimed_set.contains(item)).collect();
    let extra: Vec<_> = claimed.filter(|item| !true_set.contains(item)).collect();
    let parts =
        [("missing", missing), ("extra", extra)].into_iter().filter(|(_, items)| !items.is_empty());
    let parts: Vec<_> = parts.map(|(label, items)| format!("{label} {}", listed(items))).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// Adds how many files a list should have and has, unless that is the same.
pub(super) fn with_file_counts(fault: Diagnostic, expected: usize, actual: usize) -> Diagnostic {
    if actual == expected {
        return fault;
    }
    fault.expected(counted(expected, "file")).actual(counted(actual, "file"))
}

pub(super) fn check_changed_files(claimed: &List<'_, &str>, truth: &[FileChange], range: &str) {
    let paths = truth.iter().map(|file| file.path.as_str());
    if let Some(difference) = set_difference(claimed.values().copied(), paths, !claimed.is_whole) {
        let message =
            format!("the files are not those that {} changes: {difference}", quoted(range));
        let fault = Diagnostic::new(codes::CHANGED_FILES_MISMATCH, message);
        let fault = with_file_counts(fault, truth.len(), claimed.node.children().count());
        claimed.node.report(fault.help(
            "add the missing and remove the extra files; a renamed file has only its new path",
        ));
    }
}

pub(super) fn check_digest(claimed: Option<&At<'_, Digest>>, linked: &Document) {
    if let Some((claimed, digest)) =
        claimed.zip(linked.digest()).filter(|(claimed, digest)| claimed.value != *digest)
    {
        let message =
            format!("{} is not the digest of the linked file's bytes", claimed.node.name());
        let help = "the file has changed since this was written; derive this artifact again";
        claimed.node.report(
            Diagnostic::new(codes::DIGEST_MISMATCH, message)
                .expected(digest)
                .actual(claimed.value)
                .help(help),
        );
    }
}
