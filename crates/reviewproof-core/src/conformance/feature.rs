//! The documents of one feature.

use std::collections::BTreeSet;

use super::Given;
use super::layout::{Kit, Listing, SPEC, TRACE, is_merged_spec, join, role_of_given};
use super::read::Role;
use crate::faults::Faults;
use crate::order::Order;
use crate::text::quoted;
use crate::{Change, Diagnostic, Document, Error, Result, codes, limits};

#[derive(Default)]
pub(super) struct Feature {
    /// Those that are read, the specs first.
    pub(super) documents: Vec<(Role, Document)>,
    /// The other files, each with its content unless a diff does not show it.
    pub(super) attachments: Vec<(String, Option<Vec<u8>>)>,
    paths: BTreeSet<String>,
    /// Its kit, and the start of the paths in its folder.
    home: Option<(Kit, String)>,
}

impl Feature {
    /// The documents that `given` gives itself.
    pub(super) fn given(given: &Given<'_>) -> Self {
        let spec = given.spec.map(|spec| (role_of_given(spec.path()), spec.clone()));
        let trace = given.trace.map(|trace| (Role::Trace, trace.clone()));
        let documents: Vec<_> = spec.into_iter().chain(trace).collect();
        let paths = documents.iter().filter_map(|(_, it)| it.path()).map(str::to_owned).collect();
        Self { documents, paths, ..Self::default() }
    }

    /// Adds the files of `folder` that no given one replaces, and says whether any is read.
    pub(super) fn add_folder(
        &mut self,
        change: &Change<'_>,
        head: &Listing,
        folder: &str,
        faults: &Faults,
    ) -> Result<bool> {
        let kit = head.kit_of(folder);
        let names: Vec<_> = head.names_in(folder).filter(|it| kit.includes(folder, it)).collect();
        if names.len() > limits::FEATURE_FILES {
            let help = "name the folder of one feature with `docs`";
            return Err(Error::limit("the feature", limits::FEATURE_FILES, "files", help));
        }
        let (gives_spec, gives_trace) = (self.has(Role::is_spec), self.has(|it| it == Role::Trace));
        let is_given = |role: Role| {
            if role == Role::Trace { gives_trace } else { gives_spec && role.is_spec() }
        };
        let mut has_any = false;
        for name in names {
            let (path, role) = (join(folder, name), kit.role(name));
            self.paths.insert(path.clone());
            if role.is_some_and(is_given) {
                continue;
            }
            has_any |= role.is_some();
            match (role, change.new_bytes(&path)?) {
                (Some(role), Some(bytes)) => {
                    self.documents.push((role, Document::from_file(path, bytes)))
                }
                (Some(Role::Spec | Role::Trace), None) => return Err(not_shown(&path)),
                (_, bytes) => self.attachments.push((path, bytes)),
            }
        }
        self.documents.order_by_key(|(role, _)| !role.is_spec());
        self.home = Some((kit, join(folder, "")));
        if change.is_only_diff() {
            self.warn_of_unseen(change, kit, folder, faults);
        }
        Ok(has_any)
    }

    fn warn_of_unseen(&self, change: &Change<'_>, kit: Kit, folder: &str, faults: &Faults) {
        let is_unchanged = |name: &&str| change.file(&join(folder, name)).is_none();
        let lacks = [(SPEC, self.has(Role::is_spec)), (TRACE, self.has(|it| it == Role::Trace))];
        let unseen: Vec<_> = match kit {
            Kit::Stv => (lacks.into_iter().filter(|(_, is_read)| !is_read).map(|(name, _)| name))
                .filter(is_unchanged)
                .map(|name| format!("whether there is a {}", quoted(join(folder, name))))
                .collect(),
            _ if self.has(Role::is_spec) => Vec::new(),
            _ => vec![format!("the requirements in {}", quoted(folder))],
        };
        for what in unseen {
            let fault =
                Diagnostic::new(codes::DOCS_PERHAPS_UNSEEN, format!("the diff cannot show {what}"));
            faults.report(
                fault.help("give the file as `spec` or `trace`, or `base` in place of `diff`"),
            );
        }
    }

    pub(super) fn has(&self, is_wanted: fn(Role) -> bool) -> bool {
        self.documents.iter().any(|(role, _)| is_wanted(*role))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str)
    }

    /// What a file at `path` would be read as, though the head may lack it.
    pub(super) fn role_of(&self, path: &str) -> Option<Role> {
        let (kit, folder) = self.home.as_ref()?;
        kit.role(path.strip_prefix(folder)?)
    }

    /// Whether the file `path` says what the feature should be, and so cannot show that it is.
    pub(super) fn owns(&self, path: &str) -> bool {
        self.paths.contains(path)
            || (matches!(self.home, Some((Kit::OpenSpec, _))) && is_merged_spec(path))
    }
}

pub(super) fn not_shown(path: &str) -> Error {
    let message = format!("the diff does not show all of {}", quoted(path));
    let help = "give `base` in place of `diff`, or give the files as `spec` and `trace`";
    Diagnostic::new(codes::NOT_SHOWN_BY_DIFF, message).input("diff").help(help).into()
}
