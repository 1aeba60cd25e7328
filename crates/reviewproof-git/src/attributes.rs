//! The `diff` attribute, from the head commit's `.gitattributes` files alone.

use gix::ObjectId;
use gix::attrs::StateRef;
use gix::bstr::{BString, ByteSlice};
use gix::glob::pattern::Case;
use gix::worktree::stack::State;
use gix::worktree::stack::state::{Attributes, attributes::Source};
use reviewproof_core::Result;

use crate::changes::Side;
use crate::objects::{Objects, Watched, internal};

/// Drivers for which some release of Git has its own patterns for hunk headers. Any other name acts
/// as no driver does.
const BUILT_IN_DRIVERS: &[&str] = &[
    "ada", "bash", "bibtex", "cpp", "csharp", "css", "dts", "elixir", "fortran", "fountain",
    "golang", "html", "ini", "java", "kotlin", "markdown", "matlab", "objc", "pascal", "perl",
    "php", "python", "r", "ruby", "rust", "scheme", "swift", "tex",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DiffAttribute {
    /// The content decides whether it is binary.
    Unspecified,
    /// `diff`
    Text,
    /// `-diff`, or `binary`
    Binary,
    /// `diff=<built-in driver>`
    Driver(&'static str),
}

#[derive(Debug)]
pub(crate) struct AttributeFiles {
    /// Paths and blobs, sorted by path.
    files: Vec<(BString, ObjectId)>,
    case: Case,
}

impl AttributeFiles {
    pub(crate) fn new(mut files: Vec<(BString, ObjectId)>, ignore_case: bool) -> Self {
        files.sort();
        Self { files, case: if ignore_case { Case::Fold } else { Case::Sensitive } }
    }

    fn stack(&self) -> Result<gix::worktree::Stack> {
        let (mut buffer, mut names) = (Vec::new(), Default::default());
        let no_files: [&str; 0] = [];
        let built_in =
            gix::attrs::Search::new_globals(no_files, &mut buffer, &mut names).map_err(internal)?;
        let state =
            State::AttributesStack(Attributes::new(built_in, None, Source::IdMapping, names));
        Ok(gix::worktree::Stack::new("", state, self.case, buffer, self.files.clone()))
    }

    /// Sets the attribute of each regular file. Git gives links and submodules none.
    pub(crate) fn assign<'a>(
        &self,
        objects: &Objects,
        sides: impl Iterator<Item = &'a mut Side>,
    ) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        let objects = Watched::new(objects);
        let mut stack = self.stack()?;
        let mut matches = stack.selected_attribute_matches(["diff"]);
        for side in sides.filter(|side| side.is_regular()) {
            let entry =
                stack.at_entry(side.path.as_bstr(), None, &objects).map_err(gix::Error::from_error);
            objects.conclude("`.gitattributes`", entry)?.matching_attributes(&mut matches);
            side.attribute =
                match matches.iter_selected().next().map(|found| found.assignment.state) {
                    Some(StateRef::Set) => DiffAttribute::Text,
                    Some(StateRef::Unset) => DiffAttribute::Binary,
                    Some(StateRef::Value(name)) => BUILT_IN_DRIVERS
                        .iter()
                        .find(|driver| name.as_bstr() == **driver)
                        .map_or(DiffAttribute::Unspecified, |driver| DiffAttribute::Driver(driver)),
                    Some(StateRef::Unspecified) | None => DiffAttribute::Unspecified,
                };
        }
        Ok(())
    }
}
