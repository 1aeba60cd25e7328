//! The one file that a finding is about.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use crate::citation::Quotation;
use crate::citation::paths::{Candidate, Fit, Paths, WrittenPath};
use crate::findings::Call;
use crate::findings::read::reported::Location;
use crate::text::listed;
use crate::{Change, Result};

/// The path of a finding about the pull request itself.
const PULL_REQUEST: &str = "pr";

/// Whether a finding with this `path` is about the change as a whole.
pub(crate) fn is_whole_change(path: &str, change: &Change<'_>) -> bool {
    path.is_empty() || (path == PULL_REQUEST && change.file(PULL_REQUEST).is_none())
}

#[derive(Clone)]
pub(crate) enum Subject {
    WholeChange,
    /// A file at the head, or one that the change removes.
    File(Rc<str>),
    /// A folder with a changed file below it.
    Folder,
    /// A file of a submodule, whose content is not known.
    InSubmodule {
        /// The path can mean nothing else, and the submodule stays at its commit.
        is_untouched: bool,
    },
    /// One of some files, as a message lists them, or perhaps none of them.
    Doubtful(Rc<str>),
    /// No file that is known.
    Unknown,
}

impl Subject {
    pub(crate) fn file(&self) -> Option<&str> {
        match self {
            Self::File(path) => Some(path),
            Self::WholeChange
            | Self::Folder
            | Self::InSubmodule { .. }
            | Self::Doubtful(_)
            | Self::Unknown => None,
        }
    }
}

pub(crate) struct Subjects<'a> {
    change: &'a Change<'a>,
    paths: Paths<'a>,
    known: HashMap<&'a WrittenPath, Rc<[Candidate]>>,
    /// The changed paths, sorted only once a path is no file.
    changed: OnceCell<BTreeSet<&'a str>>,
}

impl<'a> Subjects<'a> {
    pub(crate) fn new(Call { change, given, .. }: Call<'a>) -> Self {
        let paths = Paths::new(change, given.root, given.folder);
        Self { change, paths, known: HashMap::new(), changed: OnceCell::new() }
    }

    pub(crate) fn of(&mut self, location: &'a Location, is_from_tool: bool) -> Result<Subject> {
        let written = &location.path;
        if is_whole_change(&written.path, self.change) {
            return Ok(Subject::WholeChange);
        }
        let candidates = match self.known.get(written) {
            Some(known) => known.clone(),
            None => {
                let found = self.paths.candidates(written)?.into();
                self.known.entry(written).or_insert(found).clone()
            }
        };
        if candidates.first().is_none_or(|first| first.path != written.path)
            && let Some(subject) = self.in_submodule(written, &candidates)?
        {
            return Ok(subject);
        }
        let presumed = self.presumed(&candidates, is_from_tool);
        let chosen = match &location.quote {
            Some(quote) if presumed.is_none() || candidates.len() > 1 => {
                self.by_quotation(&candidates, presumed, quote)?
            }
            _ => presumed,
        };
        Ok(match chosen {
            Some(candidate) => Subject::File(candidate.path.as_str().into()),
            None if self.is_changed_folder(written) => Subject::Folder,
            None if candidates.is_empty() => Subject::Unknown,
            None => Subject::Doubtful(listed(candidates.iter().map(|it| &it.path)).into()),
        })
    }

    /// The subject, if `written` leads into a submodule before it leads to one of the `candidates`.
    fn in_submodule(
        &self,
        written: &WrittenPath,
        candidates: &[Candidate],
    ) -> Result<Option<Subject>> {
        let readings = self.paths.readings(written);
        for path in readings.iter().take_while(|path| candidates.iter().all(|it| it.path != **path))
        {
            if let Some(folder) = self.change.submodule_around(path)? {
                let is_dirty = self.change.left_on_disk().iter().any(|it| it.path == folder);
                // On another machine, the checkout itself may have the submodule's name.
                let is_sure = candidates.iter().all(|it| it.fit > Fit::Stated);
                let is_untouched = is_sure && !is_dirty && self.change.file(folder).is_none();
                return Ok(Some(Subject::InSubmodule { is_untouched }));
            }
        }
        Ok(None)
    }

    /// The candidate that the path alone points to.
    fn presumed<'c>(
        &self,
        candidates: &'c [Candidate],
        is_from_tool: bool,
    ) -> Option<&'c Candidate> {
        let (first, others) = candidates.split_first()?;
        let is_changed = |candidate: &Candidate| self.change.file(&candidate.path).is_some();
        let mut rivals = others.iter().filter(|other| other.fit == first.fit);
        let is_sure = match first.fit {
            Fit::Stated => is_changed(first) || !rivals.any(is_changed),
            Fit::Shortened => rivals.next().is_none(),
            // A model may have made the path up, and a diff does not show that it is no file.
            Fit::Lengthened => is_from_tool && !self.change.is_only_diff(),
            Fit::Mounted if is_changed(first) => is_from_tool && rivals.next().is_none(),
            Fit::Mounted => !rivals.any(is_changed),
        };
        is_sure.then_some(first)
    }

    /// The `presumed` file if it has `quote`, or else the only candidate that has it.
    fn by_quotation<'c>(
        &self,
        candidates: &'c [Candidate],
        presumed: Option<&'c Candidate>,
        quote: &str,
    ) -> Result<Option<&'c Candidate>> {
        let quotation = Quotation::new(quote);
        let has_it = |candidate: &Candidate| -> Result<bool> {
            let text =
                self.change.new_text(&candidate.path)?.filter(|it| super::file::is_searched(it));
            Ok(text.is_some_and(|text| quotation.is_in(&text)))
        };
        if presumed.map(has_it).transpose()? == Some(true) {
            return Ok(presumed);
        }
        let mut having = Vec::new();
        for candidate in candidates {
            having.extend(has_it(candidate)?.then_some(candidate));
        }
        Ok(match having[..] {
            [] => presumed,
            [only] => Some(only),
            _ => None,
        })
    }

    fn is_changed_folder(&self, written: &WrittenPath) -> bool {
        let changed = self
            .changed
            .get_or_init(|| self.change.files().iter().map(|file| &*file.path).collect());
        self.paths.readings(written).into_iter().any(|path| {
            let prefix = if path.is_empty() { path } else { path + "/" };
            changed.range(&*prefix..).next().is_some_and(|first| first.starts_with(&prefix))
        })
    }
}

#[test]
fn a_likely_path_is_taken_only_on_its_quotation_s_word() {
    let files = [
        ("index.js", "old();\n"),
        ("web/index.js", "+web();\n"),
        ("pay.js", "+pay();\n"),
        ("web/ui/cart.js", "+add();\n"),
        ("web/ui/page.js", "+show();\n"),
        ("web/old/page.js", "show();\n"),
    ];
    crate::findings::tests::expect(
        &files,
        "
        {path: index.js, line: 1}            invalid pre-existing
        {path: index.js, quote: old()}       invalid pre-existing
        {path: index.js, quote: web()}       valid located 1 path
        {path: src/pay.js, line: 1}          valid ambiguous-path
        {path: src/pay.js, quote: pay()}     valid located 1 path
        {path: /ci/shop/pay.js, line: 1}     valid unconfirmed 1 path
        {location: {path: /code/cart.js, range: {start: {line: 1}}}}   valid located 1 path
        {location: {path: /code/page.js, range: {start: {line: 1}}}}   valid ambiguous-path
        {location: {path: /code/old/page.js, range: {start: {line: 1}}}}   invalid pre-existing path
        {path: node_modules/x/pay.js}        invalid file-missing
        {path: web/}                         valid unconfirmed
    ",
    );
}
