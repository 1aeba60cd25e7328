//! Telling later whether the lines that were cited are still the same lines.
//!
//! A snippet is still found when its line has been commented out or has grown, so a *fingerprint*
//! hashes the whole lines. An *anchor* adds what that leaves out: which of several equal places was
//! meant, and how the lines are nested. Neither hashes a secret, which a hash would let one guess.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::citation::{FileText, Lines};
use crate::secrets::Edition;

const DIGITS: usize = 12;
/// The anchor of evidence that needs none.
pub(super) const NO_ANCHOR: &str = "0";
/// Languages in which indentation means nothing. In any other it may.
const FREE_FORM: &str = "c cc cjs cpp cs css dart ex go h hpp html java js json jsx kt lua mjs php \
    proto rb rs scss sh sql swift tf toml ts tsx xml";

/// The marks of the lines of one file.
pub(super) struct Marks {
    file: Rc<FileText>,
    is_free_form: bool,
    edition: Edition,
    /// A minified file is one line, which every piece of evidence in it shares.
    known: RefCell<HashMap<Lines, String>>,
}

impl Marks {
    pub(super) fn new(path: &str, file: Rc<FileText>, edition: Edition) -> Self {
        let extension = path.rsplit_once('.').map(|(_, extension)| extension);
        let is_free_form = FREE_FORM.split(' ').any(|known| Some(known) == extension);
        Self { file, is_free_form, edition, known: RefCell::default() }
    }

    fn text(&self, lines: Lines) -> &str {
        self.file.slice(lines).trim_start_matches('\u{feff}')
    }

    pub(super) fn fingerprint(&self, lines: Lines) -> String {
        let fingerprint = || hash_of_code(&self.edition.hashed(self.text(lines)));
        self.known.borrow_mut().entry(lines).or_insert_with(fingerprint).clone()
    }

    /// The anchor of `snippet` at `found`. If it has copies, that is `<hash>x<count>`: the hash takes
    /// in the lines beside it, and the count is of the places that even those do not tell apart.
    pub(super) fn anchor(&self, snippet: &str, found: Lines) -> String {
        let mut copies = self.places(snippet, found);
        // White space at the snippet's ends can reach lines that a later search leaves out.
        let lines = copies.iter().copied().find(|place| found.contains(*place)).unwrap_or(found);
        let own = self.fingerprint(lines);
        copies.retain(|place| self.fingerprint(*place) == own);
        if copies.len() > 1 {
            let hash = self.hash(lines, true);
            let count = copies.iter().filter(|place| self.hash(**place, true) == hash).count();
            format!("{hash}x{count}")
        } else if self.nesting(lines).len() > 1 {
            self.hash(lines, false)
        } else {
            NO_ANCHOR.to_owned()
        }
    }

    /// The places of `snippet`, which is `found` at least once, that have `anchor`. There are none
    /// if one is missing, because that may be the one that was cited.
    pub(super) fn anchored(&self, snippet: &str, found: Lines, anchor: &str) -> Vec<Lines> {
        let counted =
            anchor.split_once('x').and_then(|(it, count)| Some((it, count.parse().ok()?)));
        let (hash, count) = counted.unwrap_or((anchor, 1));
        let mut places = self.places(snippet, found);
        places.retain(|place| self.hash(*place, counted.is_some()) == hash);
        if places.len() < count { Vec::new() } else { places }
    }

    /// `found`, and every other place where a later search could find `snippet`, in order.
    fn places(&self, snippet: &str, found: Lines) -> Vec<Lines> {
        // An exact match would hide the copies that are indented otherwise.
        let mut places = self.file.loose_places(snippet);
        if !places.iter().any(|place| found.contains(*place)) {
            places.insert(places.partition_point(|place| place.start() < found.start()), found);
        }
        places
    }

    fn hash(&self, lines: Lines, with_neighbours: bool) -> String {
        let mut text = self.fingerprint(lines);
        text.extend(self.nesting(lines).iter().map(|level| format!(",{level}")));
        if with_neighbours {
            let above = self.first_filled((1..lines.start()).rev());
            let below = self.first_filled(lines.end() + 1..=self.file.line_count());
            text += &format!("<{above}>{below}");
        }
        hash_of_code(&text)
    }

    /// The fingerprint of the first of the lines `numbers` that is not blank.
    fn first_filled(&self, numbers: impl Iterator<Item = u64>) -> String {
        let mut lines = numbers.filter_map(|number| Lines::new(number, number));
        let line = lines.find(|line| !self.text(*line).trim_start().is_empty());
        line.map(|line| self.fingerprint(line)).unwrap_or_default()
    }

    /// The rank of each line's indentation, which survives a shift of all and a change of its width.
    fn nesting(&self, lines: Lines) -> Vec<usize> {
        if self.is_free_form {
            return Vec::new();
        }
        let filled = self.text(lines).lines().filter(|line| !line.trim_start().is_empty());
        let indents: Vec<_> = filled.map(|line| line.len() - line.trim_start().len()).collect();
        let levels: BTreeSet<_> = indents.iter().copied().collect();
        indents.iter().map(|indent| levels.range(..indent).count()).collect()
    }
}

fn hash_of_code(text: &str) -> String {
    let code: String = text.split_whitespace().collect();
    blake3::hash(code.as_bytes()).to_hex()[..DIGITS].to_owned()
}
