//! `reviewproof/flagged-lines/v1`: the lines that a review's blockers flag, kept beside its record.
//!
//! After a force-push a fresh clone lacks the reviewed commit, and only these can show that they are gone.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::listing::Listing;
use crate::citation::{Excerpts, FileText, Resolver};
use crate::flagged::if_readable;
use crate::{Document, Result, json};

keywords! {
    enum Schema {
        V1 = "reviewproof/flagged-lines/v1",
    }
}

#[derive(Serialize, Deserialize)]
struct FlaggedLines {
    schema: Schema,
    /// The text of each line, by its file and its number.
    files: BTreeMap<String, BTreeMap<u64, String>>,
}

/// Where the lines of a reviewed commit are read.
pub(super) enum Sources<'a> {
    Commit(Resolver<'a>),
    Kept(HashMap<String, Rc<FileText>>),
}

impl Sources<'_> {
    /// The lines in `kept`. Without them a blocker stays open, so a file with a fault gives none.
    pub(super) fn kept(kept: Option<&Document>) -> Self {
        let kept = kept.and_then(|kept| serde_json::from_slice::<FlaggedLines>(kept.bytes()?).ok());
        let file = |(path, lines): (String, BTreeMap<u64, String>)| {
            let mut excerpts = Excerpts::default();
            for (number, line) in lines.range(1..u64::MAX) {
                excerpts.push(*number, &line.replace('\n', " "));
            }
            (path, Rc::new(excerpts.finish(false)))
        };
        Self::Kept(kept.into_iter().flat_map(|kept| kept.files).map(file).collect())
    }

    pub(super) fn file(&self, path: &str) -> Result<Option<Rc<FileText>>> {
        match self {
            Self::Commit(files) => Ok(if_readable(files.file(path))?.flatten()),
            Self::Kept(files) => Ok(files.get(path).cloned()),
        }
    }

    /// The document with the lines that `listings` flag, if they flag any.
    pub(super) fn keep(&self, listings: &[Listing]) -> Result<Option<Document>> {
        let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
        for listing in listings.iter().filter(|listing| !listing.is_overruled) {
            let Some(lines) = listing.lines_ending_at(listing.place.line) else { continue };
            let Some(text) = self.file(&listing.place.path)? else { continue };
            let kept = files.entry(listing.place.path.clone()).or_default();
            for (number, line) in text.numbered(lines) {
                kept.entry(number).or_insert_with(|| line.trim_end().to_owned());
            }
        }
        if files.is_empty() {
            return Ok(None);
        }
        Ok(Some(Document::new(json::pretty(&FlaggedLines { schema: Schema::V1, files })?)))
    }
}
