//! The key `resolved`: the earlier blockers that a follow-up says are mended.
//!
//! An envelope may have any other key, so one that has this key in another shape is still valid. It
//! gets a warning, and resolves nothing.

use std::collections::HashSet;
use std::num::NonZeroU64;

use super::INPUT;
use crate::faults::Faults;
use crate::git::RepoPath;
use crate::json::{Json, NonBlank, Object};
use crate::{Document, Result, Warnings, codes};

/// The path and line of each entry of the valid envelope `findings`.
pub(in crate::artifacts) fn places(
    findings: &Document,
    faults: &Faults,
) -> Result<HashSet<(String, u64)>> {
    let mut places = HashSet::new();
    let report = Faults::collect(Warnings::Ignore, |own_faults| {
        let json = Json::strict(findings.open(INPUT, own_faults))?;
        let list = json.as_ref().and_then(Json::root_object).and_then(|root| root.get("resolved"));
        let entries = list.and_then(|list| list.list(|entry| entry.open(place)?));
        places.extend(entries.iter().flat_map(|entries| entries.values().cloned()));
        Ok(Some(()))
    })?;
    for fault in report.diagnostics {
        faults.report(fault.recoded(codes::INVALID_RESOLUTION));
    }
    Ok(places)
}

fn place(entry: &mut Object<'_>) -> Option<(String, u64)> {
    let (path, line) = (entry.value::<RepoPath<'_>>("path"), entry.value::<NonZeroU64>("line"));
    entry.value::<NonBlank<'_>>("reason")?;
    Some((path?.0.to_owned(), line?.get()))
}
