//! Finding the folder of the feature that a change belongs to.

use std::collections::{BTreeSet, HashSet};

use super::Given;
use super::feature::{Feature, not_shown};
use super::layout::{
    Listing, SPEC, TRACE, folder_of_design, folder_of_feature, is_merged_spec, join, split,
};
use super::named_docs::NamedDocs;
use super::read::{Reading, Role, mentioned_paths, suffixes};
use crate::faults::Faults;
use crate::git::{FileChange, FileStatus, is_repository_path};
use crate::prose::is_documentation;
use crate::text::{listed, quoted};
use crate::{Change, Diagnostic, Error, Result, codes};

/// The documents that `given` gives, and the others of the feature's folder at the head.
pub(super) fn locate(given: &Given<'_>, issue: &str, faults: &Faults) -> Result<Feature> {
    let (change, mut feature) = (given.change, Feature::given(given));
    if given.spec.is_some() && given.trace.is_some() {
        return Ok(feature);
    }
    let head = Listing::new(change.head_paths()?);
    let folder = match given.docs {
        Some(docs) => Some(given_folder(docs)?),
        None => find_folder(given, &head, issue, faults)?,
    };
    let Some(folder) = folder else {
        if given.spec.is_none() && given.trace.is_none() {
            warn_of_unused(change, &head, faults)?;
        }
        return Ok(feature);
    };
    if feature.add_folder(change, &head, &folder, faults)? || given.docs.is_none() {
        return Ok(feature);
    }
    Err(match change.range() {
        Some(_) => {
            let message = format!("{} has no spec, trace or tasks at the head", quoted(&folder));
            let help = "name the feature's folder in the repository, and commit its files";
            Diagnostic::new(codes::DOCS_MISSING, message).input("docs").help(help).into()
        }
        None => not_shown(&join(&folder, SPEC)),
    })
}

fn given_folder(docs: &str) -> Result<String> {
    let names = docs.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | SPEC | TRACE));
    let folder = names.collect::<Vec<_>>().join("/");
    if folder.is_empty() || is_repository_path(&folder) {
        return Ok(folder_of_feature(&folder).unwrap_or(&folder).to_owned());
    }
    let message = format!("{} is not a folder of the repository", quoted(docs));
    Err(Error::argument("docs", message, "give its path from the root, such as `docs/gift-cards`"))
}

/// The folder of the change's documents. What the issue names is never passed over in silence.
fn find_folder(
    given: &Given<'_>,
    head: &Listing,
    issue: &str,
    faults: &Faults,
) -> Result<Option<String>> {
    let change = given.change;
    let docs = NamedDocs::find(change, head.paths(), issue);
    let specs = docs.present.iter().filter(|path| split(path).1 == SPEC);
    let stated: BTreeSet<&str> = specs.filter_map(|path| folder_of_design(path)).collect();
    let added = changed_folders(change, head, |file| file.status == FileStatus::Added);
    let written = changed_folders(change, head, |file| file.status != FileStatus::Renamed);
    let chosen = if stated.is_empty() {
        by_clues(change, head, issue, &docs, &written)?
    } else if let Some(both) = only(&(&stated & &written))? {
        Some(both)
    } else {
        // The issue may name an old spec only to compare it with the one that the change adds.
        only(&(&stated | &with_spec(head, &added)))?
    };

    let is_given =
        |name: &str| if name == SPEC { given.spec.is_some() } else { given.trace.is_some() };
    let is_needed = |path: &&String| match split(path) {
        _ if !docs.labelled.contains(*path) => false,
        (_, SPEC) => stated.is_empty() || change.file(path).is_some(),
        (folder, _) => chosen.as_deref() == Some(folder),
    };
    let absent = docs.absent.iter().filter(|path| !is_given(split(path).1));
    if let Some(path) = absent.clone().find(is_needed) {
        let message = format!("the issue names {}, which is not at the head", quoted(path));
        let help =
            "commit it, name the right folder with `docs`, or give the file as `spec` or `trace`";
        return Err(Diagnostic::new(codes::DOCS_MISSING, message).input("issue").help(help).into());
    }
    // Reading the chosen folder says what a diff cannot show of it.
    let is_told = |path: &str| change.is_only_diff() && chosen.as_deref() == Some(split(path).0);
    let missed: Vec<_> = absent.filter(|path| !is_told(path)).collect();
    if !missed.is_empty() {
        let message = format!("the issue mentions {}, which could not be found", listed(missed));
        let help = "if it belongs to this issue, commit it, or give it as `spec` or `trace`";
        faults.report(Diagnostic::new(codes::DOCS_NOT_USED, message).help(help));
    }
    let Some(chosen) = chosen else { return Ok(None) };
    let spec = join(&chosen, SPEC);
    if docs.present.contains(&spec) && !is_given(SPEC) && change.new_bytes(&spec)?.is_none() {
        return Err(not_shown(&spec));
    }

    let mut others = stated;
    if !written.contains(&*chosen) {
        others.extend(with_spec(head, &written));
    }
    others.remove(&*chosen);
    if !others.is_empty() {
        let message = format!(
            "the documents in {} are used, not those in {}",
            quoted(&chosen),
            listed(&others)
        );
        let help = "if others belong to this issue, name their folder with `docs`";
        faults.report(Diagnostic::new(codes::DOCS_NOT_USED, message).help(help));
    }
    Ok(Some(chosen))
}

/// The folders of features in which the change keeps a file that `is_wanted`.
fn changed_folders<'a>(
    change: &'a Change<'_>,
    head: &Listing,
    is_wanted: fn(&FileChange) -> bool,
) -> BTreeSet<&'a str> {
    let kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
    let paths = kept.filter(|file| is_wanted(file) && !is_merged_spec(&file.path));
    let mut folders: BTreeSet<_> = paths.filter_map(|file| folder_of_feature(&file.path)).collect();
    folders.retain(|folder| head.has_spec(folder) || head.has(&join(folder, TRACE)));
    folders
}

fn with_spec<'a>(head: &Listing, folders: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    folders.iter().copied().filter(|folder| head.has_spec(folder)).collect()
}

fn only(folders: &BTreeSet<&str>) -> Result<Option<String>> {
    if folders.len() > 1 {
        let message = format!("several folders have a spec: {}", listed(folders));
        let fault = Diagnostic::new(codes::DOCS_AMBIGUOUS, message).input("docs");
        return Err(fault.help("name the one for this issue with `docs`").into());
    }
    Ok(folders.first().map(|folder| (*folder).to_owned()))
}

/// The one folder with a spec that the strongest clue points to; failing that, one with only a trace.
fn by_clues(
    change: &Change<'_>,
    head: &Listing,
    issue: &str,
    docs: &NamedDocs,
    written: &BTreeSet<&str>,
) -> Result<Option<String>> {
    let moved = changed_folders(change, head, |file| file.status == FileStatus::Renamed);
    let named: BTreeSet<&str> = mentioned_paths(issue)
        .chain(docs.present.iter().map(String::as_str))
        .filter(|path| path.contains('/'))
        .map(|path| folder_of_feature(path).unwrap_or(path.trim_end_matches('/')))
        .filter(|folder| is_repository_path(folder))
        .collect();
    let kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
    let beside = kept.filter(|file| is_documentation(&file.path)).map(|file| split(&file.path).0);
    let beside = beside.filter(|folder| !folder.is_empty() && !is_merged_spec(folder)).collect();

    // A folder that the issue names and one that the change writes in have equal claims.
    for clue in [&(written & &named), &(written | &named), &moved, &beside] {
        if let Some(folder) = only(&with_spec(head, clue))? {
            return Ok(Some(folder));
        }
    }
    // A diff cannot show that the spec which the issue names is there; reading it will say so.
    let unseen =
        mentioned_paths(issue).filter(|_| change.is_only_diff()).find_map(folder_of_design);
    Ok(written.first().or(moved.first()).copied().or(unseen).map(str::to_owned))
}

/// A trace that maps a changed file may be this change's, or that of a feature long finished.
fn warn_of_unused(change: &Change<'_>, head: &Listing, faults: &Faults) -> Result<()> {
    let changed: HashSet<_> = change.files().iter().flat_map(|file| suffixes(&file.path)).collect();
    let mut folders = Vec::new();
    for path in head.paths().iter().filter(|path| split(path).1 == TRACE) {
        let text = change.new_bytes(path)?.unwrap_or_default();
        let mapped = Reading::new(&String::from_utf8_lossy(&text), Role::Trace, &[]).mapped_files;
        if mapped.iter().any(|file| changed.contains(file.text.as_str())) {
            folders.push(split(path).0.to_owned());
        }
    }
    if !folders.is_empty() {
        let message = format!("a changed file is mapped by the trace in {}", listed(folders));
        let help = "if it belongs to this issue, name its folder with `docs`";
        faults.report(Diagnostic::new(codes::DOCS_NOT_USED, message).help(help));
    }
    Ok(())
}
