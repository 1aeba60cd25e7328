//! Finding the spec and the trace that belong to a change.

use std::collections::{BTreeSet, HashSet};

use super::ConformanceInputs;
use super::file_roles::is_documentation;
use super::named_docs::NamedDocs;
use super::read::{Design, mentioned_paths, suffixes};
use crate::faults::Faults;
use crate::git::{FileChange, FileStatus, is_repository_path};
use crate::text::{listed, quoted};
use crate::{Change, Diagnostic, Document, Error, Result, codes};

const SPEC: &str = "spec.md";
const TRACE: &str = "trace.md";

/// The documents that were read at the head.
#[derive(Default)]
pub(super) struct Located {
    pub(super) spec: Option<Document>,
    pub(super) trace: Option<Document>,
}

/// Reads those of the two documents that `inputs` does not give itself.
pub(super) fn locate(
    inputs: &ConformanceInputs<'_>,
    issue: &str,
    faults: &Faults,
) -> Result<Located> {
    let change = inputs.change;
    let folder = match inputs.docs {
        _ if inputs.spec.is_some() && inputs.trace.is_some() => return Ok(Located::default()),
        Some(docs) => given_folder(docs)?,
        None => match find_folder(inputs, issue, faults)? {
            Some(folder) => folder,
            None if inputs.spec.is_some() || inputs.trace.is_some() => {
                return Ok(Located::default());
            }
            None => return warn_of_unused(change, faults).map(|()| Located::default()),
        },
    };
    let read = |name, given: Option<&Document>| match given {
        Some(_) => Ok(None),
        None => read(change, &join(&folder, name), faults),
    };
    let located = Located { spec: read(SPEC, inputs.spec)?, trace: read(TRACE, inputs.trace)? };
    if located.spec.is_some() || located.trace.is_some() || inputs.docs.is_none() {
        return Ok(located);
    }
    Err(match change.range() {
        Some(_) => {
            let message = format!("{} has no `{SPEC}` or `{TRACE}` at the head", quoted(&folder));
            let help = "name a folder of the repository, and commit the two files";
            Diagnostic::new(codes::DOCS_MISSING, message).input("docs").help(help).into()
        }
        None => not_shown(&join(&folder, SPEC)),
    })
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub(super) fn folder_of_design(path: &str) -> Option<&str> {
    let (folder, name) = split(path);
    matches!(name, SPEC | TRACE).then_some(folder)
}

fn given_folder(docs: &str) -> Result<String> {
    let names = docs.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | SPEC | TRACE));
    let folder = names.collect::<Vec<_>>().join("/");
    if folder.is_empty() || is_repository_path(&folder) {
        return Ok(folder);
    }
    let message = format!("{} is not a folder of the repository", quoted(docs));
    Err(Error::argument("docs", message, "give its path from the root, such as `docs/gift-cards`"))
}

fn not_shown(path: &str) -> Error {
    let message = format!("the diff does not show all of {}", quoted(path));
    let help = "give `base` in place of `diff`, or give the files as `spec` and `trace`";
    Diagnostic::new(codes::NOT_SHOWN_BY_DIFF, message).input("diff").help(help).into()
}

fn read(change: &Change<'_>, path: &str, faults: &Faults) -> Result<Option<Document>> {
    if let Some(bytes) = change.new_bytes(path)? {
        return Ok(Some(Document::from_file(path, bytes)));
    }
    if change.new_text(path)?.is_some() {
        if change.file(path).is_some() {
            return Err(not_shown(path));
        }
        let message = format!("the diff cannot show whether there is a {}", quoted(path));
        let help = "if there is, give it as `spec` or `trace`, or give `base` in place of `diff`";
        faults.report(Diagnostic::new(codes::DOCS_PERHAPS_UNSEEN, message).help(help));
    }
    Ok(None)
}

/// The folder of the change's documents. What the issue names is never passed over in silence.
fn find_folder(
    inputs: &ConformanceInputs<'_>,
    issue: &str,
    faults: &Faults,
) -> Result<Option<String>> {
    let change = inputs.change;
    let docs = NamedDocs::find(change, issue)?;
    let specs = docs.present.iter().filter(|path| split(path).1 == SPEC);
    let stated: BTreeSet<&str> = specs.map(|path| split(path).0).collect();
    let added = changed_folders(change, |file| file.status == FileStatus::Added);
    let written = changed_folders(change, |file| file.status != FileStatus::Renamed);
    let chosen = if stated.is_empty() {
        by_clues(change, issue, &docs, &written)?
    } else if let Some(both) = only(&(&stated & &written))? {
        Some(both)
    } else {
        // The issue may name an old spec only to compare it with the one that the change adds.
        only(&(&stated | &with_spec(change, &added)?))?
    };

    let is_given =
        |name: &str| if name == SPEC { inputs.spec.is_some() } else { inputs.trace.is_some() };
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
    let is_told = |path: &str| change.range().is_none() && chosen.as_deref() == Some(split(path).0);
    let missed: Vec<_> = absent.filter(|path| !is_told(path)).collect();
    if !missed.is_empty() {
        let message = format!("the issue mentions {}, which could not be found", listed(missed));
        let help = "if it belongs to this issue, commit it, or give it as `spec` or `trace`";
        faults.report(Diagnostic::new(codes::DOCS_NOT_USED, message).help(help));
    }
    let Some(chosen) = chosen else { return Ok(None) };
    let spec = join(&chosen, SPEC);
    if stated.contains(&*chosen) && !is_given(SPEC) && change.new_bytes(&spec)?.is_none() {
        return Err(not_shown(&spec));
    }

    let mut others = stated;
    if !written.contains(&*chosen) {
        others.extend(with_spec(change, &written)?);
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

/// The folders in which the change keeps a spec or a trace that `is_wanted`.
fn changed_folders<'a>(
    change: &'a Change<'_>,
    is_wanted: fn(&FileChange) -> bool,
) -> BTreeSet<&'a str> {
    let kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
    kept.filter(|file| is_wanted(file)).filter_map(|file| folder_of_design(&file.path)).collect()
}

/// Those of `folders` that are known to have a spec.
fn with_spec<'a>(change: &Change<'_>, folders: &BTreeSet<&'a str>) -> Result<BTreeSet<&'a str>> {
    let mut found = BTreeSet::new();
    for folder in folders {
        let spec = join(folder, SPEC);
        if change.new_text(&spec)?.is_some_and(|it| it.is_whole() || change.file(&spec).is_some()) {
            found.insert(*folder);
        }
    }
    Ok(found)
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
    issue: &str,
    docs: &NamedDocs,
    written: &BTreeSet<&str>,
) -> Result<Option<String>> {
    let moved = changed_folders(change, |file| file.status == FileStatus::Renamed);
    let named: BTreeSet<&str> = mentioned_paths(issue)
        .chain(docs.present.iter().map(String::as_str))
        .filter(|path| path.contains('/'))
        .map(|path| folder_of_design(path).unwrap_or(path.trim_end_matches('/')))
        .filter(|folder| is_repository_path(folder))
        .collect();
    let kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
    let beside = kept.filter(|file| is_documentation(&file.path)).map(|file| split(&file.path).0);
    let beside = beside.filter(|folder| !folder.is_empty()).collect();

    // A folder that the issue names and one that the change writes in have equal claims.
    for clue in [&(written & &named), &(written | &named), &moved, &beside] {
        if let Some(folder) = only(&with_spec(change, clue)?)? {
            return Ok(Some(folder));
        }
    }
    // A diff cannot show that the spec which the issue names is there; reading it will say so.
    let unseen =
        mentioned_paths(issue).filter(|_| change.range().is_none()).find_map(folder_of_design);
    Ok(written.first().or(moved.first()).copied().or(unseen).map(str::to_owned))
}

/// A trace that maps a changed file may be this change's, or that of a feature long finished.
fn warn_of_unused(change: &Change<'_>, faults: &Faults) -> Result<()> {
    let changed: HashSet<_> = change.files().iter().flat_map(|file| suffixes(&file.path)).collect();
    let mut folders = Vec::new();
    for path in change.head_paths()?.iter().filter(|path| split(path).1 == TRACE) {
        let text = change.new_bytes(path)?.unwrap_or_default();
        let mapped = Design::parse(&String::from_utf8_lossy(&text)).mapped_files;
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
