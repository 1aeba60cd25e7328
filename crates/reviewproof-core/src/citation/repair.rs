//! Turns a citation as a reviewer wrote it into the one that it must mean, for the checks that then
//! hold it to the letter.

use std::rc::Rc;

use super::paths::{Files, Fit, PathIndex, Paths, WrittenPath};
use super::quotation::GAP;
use super::{Citation, FileText, Quotation, Resolution};
use crate::Result;
use crate::secrets::MASK;

/// `citation` with the path and the quotation as its file has them. One that holds as it is written, or
/// whose meaning cannot be told for sure, is left as it is. `text_of` gives the text of a file.
pub(crate) fn repaired(
    citation: &Citation,
    files: &dyn Files,
    text_of: impl Fn(&str) -> Result<Option<Rc<FileText>>>,
) -> Result<Citation> {
    let as_written = text_of(&citation.path)?.and_then(|text| text.resolve(citation));
    if as_written.is_some_and(Resolution::holds) && files.exact(&citation.path)?.is_some() {
        return Ok(citation.clone());
    }
    let candidates = Paths::new(files, None, None).candidates(&WrittenPath::new(&citation.path))?;
    let mut meant = Vec::new();
    for candidate in &candidates {
        let is_only_stated = candidate.fit == Fit::Stated
            && candidates.iter().filter(|it| it.fit == Fit::Stated).count() == 1;
        let cited = Citation { path: candidate.path.clone(), ..citation.clone() };
        match text_of(&candidate.path)?.and_then(|text| requoted(&cited, &text)) {
            Some(quoted) if is_only_stated => return Ok(quoted),
            None if is_only_stated => return Ok(cited),
            // A likely path is a guess until the quotation is found there.
            Some(quoted) => meant.push(quoted),
            None => {}
        }
    }
    Ok(<[Citation; 1]>::try_from(meant).map_or_else(|_| citation.clone(), |[only]| only))
}

/// `citation`, if `text` has its quotation, in words that need no repair.
fn requoted(citation: &Citation, text: &FileText) -> Option<Citation> {
    let written = citation.quote.as_deref()?;
    let quotation = Quotation::new(written);
    let near = citation.lines.or_else(|| super::Lines::one(quotation.numbered()?.1));
    quotation.needles().iter().find_map(|needle| {
        let lines = Resolution::among(&text.find(needle), near).lines()?;
        // What is repaired is reported, so a mask stays one, as a gap.
        let gapped = needle
            .text()
            .contains(MASK)
            .then(|| text.masked().slice(lines).trim_end().replace(MASK, GAP));
        let is_literal = needle.is_literal() && !text.places(needle.text()).is_empty();
        let plain = if is_literal { needle.text() } else { text.slice(lines).trim_end() };
        let quote = gapped.as_deref().unwrap_or(plain);
        let is_as_written = quote == written;
        Some(Citation {
            quote: Some(quote.to_owned()),
            lines: if is_as_written { citation.lines } else { near },
            ..citation.clone()
        })
    })
}

impl super::Resolver<'_> {
    /// `citation` in the only file whose path it could have shortened, if there is one. It is a guess.
    pub(crate) fn in_likely_file(&self, citation: Citation) -> Result<Citation> {
        let candidates =
            Paths::new(self, None, None).candidates(&WrittenPath::new(&citation.path))?;
        Ok(match <[_; 1]>::try_from(candidates) {
            Ok([only]) if only.fit == Fit::Shortened => Citation { path: only.path, ..citation },
            _ => citation,
        })
    }
}

impl Files for super::Resolver<'_> {
    fn exact(&self, path: &str) -> Result<Option<String>> {
        Ok(self.file(path)?.map(|_| path.to_owned()))
    }

    fn all(&self) -> Result<Vec<String>> {
        self.paths()
    }

    fn index(&self) -> &PathIndex {
        &self.path_index
    }
}
