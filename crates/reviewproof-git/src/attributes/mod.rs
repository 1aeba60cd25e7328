//! The attributes of changed files, from one commit's `.gitattributes` files alone.

mod rules;

use std::collections::{HashMap, HashSet};

use gix::ObjectId;
use gix::attrs::StateRef;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::glob::pattern::Case;
use gix::objs::Kind;
use reviewproof_core::Result;
use reviewproof_core::git::FileAttributes;

use crate::changes::Side;
use crate::objects;
use crate::store::Objects;
use rules::{Macros, Rules};

const DIFF: &[&str] = &["diff"];
/// GitHub's name and GitLab's.
const GENERATED: &[&str] = &["linguist-generated", "gitlab-generated"];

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

impl From<StateRef<'_>> for DiffAttribute {
    fn from(state: StateRef<'_>) -> Self {
        match state {
            StateRef::Set => Self::Text,
            StateRef::Unset => Self::Binary,
            StateRef::Value(name) => BUILT_IN_DRIVERS
                .iter()
                .find(|driver| name.as_bstr() == **driver)
                .map_or(Self::Unspecified, |driver| Self::Driver(driver)),
            StateRef::Unspecified => Self::Unspecified,
        }
    }
}

/// The `.gitattributes` files that can apply to a change.
#[derive(Debug)]
pub(crate) struct AttributeFiles {
    /// The folder of each, which is empty or ends in `/`, and its blob.
    pub(crate) files: Vec<(BString, ObjectId)>,
    pub(crate) ignore_case: bool,
}

impl AttributeFiles {
    /// Sets the attribute of each regular file. Git gives links and submodules none.
    pub(crate) fn assign<'a>(
        &self,
        objects: &Objects,
        sides: impl Iterator<Item = &'a mut Side>,
    ) -> Result<()> {
        let mut sides = sides.filter(|side| side.is_regular()).peekable();
        if sides.peek().is_none() {
            return Ok(());
        }
        self.read(objects, DIFF, |attributes| {
            for side in sides {
                side.attribute = attributes.of(side.path.as_bstr()).into();
            }
        })
    }

    /// What is said of each of `paths` that bears on a review.
    pub(crate) fn of_review<'a>(
        &self,
        objects: &Objects,
        paths: impl Iterator<Item = &'a BStr> + Clone,
    ) -> Result<HashMap<&'a BStr, FileAttributes>> {
        let mut said = HashMap::<_, FileAttributes>::new();
        self.read(objects, GENERATED, |attribute| {
            for path in paths.clone() {
                said.entry(path).or_default().generated = match attribute.of(path) {
                    StateRef::Unspecified => None,
                    StateRef::Value(value) => Some(value.as_bstr() != "false"),
                    state => Some(state.is_set()),
                };
            }
        })?;
        self.read(objects, DIFF, |attribute| {
            for path in paths {
                said.entry(path).or_default().is_binary = attribute.of(path).is_unset();
            }
        })?;
        Ok(said)
    }

    /// Lends `ask` the attribute that goes by `names`, unless there is no file.
    fn read(
        &self,
        objects: &Objects,
        names: &[&str],
        ask: impl FnOnce(&Attribute<'_>),
    ) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        let mut texts = HashMap::new();
        for (folder, id) in &self.files {
            objects::read(objects, id, Kind::Blob, texts.entry(folder.as_bytes()).or_default())?;
        }
        let macros = Macros::of(texts.get(&[][..]).map_or(&[], Vec::as_slice));
        let mut by_folder = HashMap::new();
        for (folder, text) in &texts {
            by_folder.extend(Rules::of(text, &macros, names)?.map(|rules| (*folder, rules)));
        }
        let case = if self.ignore_case { Case::Fold } else { Case::Sensitive };
        ask(&Attribute { names, macros, by_folder, case });
        Ok(())
    }
}

struct Attribute<'a> {
    names: &'a [&'a str],
    macros: Macros<'a>,
    by_folder: HashMap<&'a [u8], Rules<'a>>,
    case: Case,
}

impl<'a> Attribute<'a> {
    /// Of all assignments to a name, only the strongest counts: that of the deepest folder, on its
    /// last line. A macro is expanded where it stands.
    fn of(&self, path: &BStr) -> StateRef<'a> {
        let mut pending = Vec::new();
        for start in [0].into_iter().chain(memchr::memchr_iter(b'/', path).map(|slash| slash + 1)) {
            let (folder, rest) = path.split_at(start);
            if let Some(rules) = self.by_folder.get(folder) {
                pending.extend(rules.assigned_to(rest.as_bstr(), self.case));
            }
        }
        let mut decided = HashSet::new();
        while let Some(assignment) = pending.pop() {
            if self.names.contains(&assignment.name.as_str()) {
                return assignment.state;
            }
            if decided.insert(assignment.name) {
                pending.extend(self.macros.expand(&assignment));
            }
        }
        StateRef::Unspecified
    }
}
