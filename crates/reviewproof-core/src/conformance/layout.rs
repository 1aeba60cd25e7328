//! Where each kit keeps the documents of a feature, and what it calls them.

use super::read::Role;

pub(super) const SPEC: &str = "spec.md";
pub(super) const TRACE: &str = "trace.md";
const PROPOSAL: &str = "proposal.md";
const REQUIREMENTS: &str = "requirements.md";
const TASKS: &str = "tasks.md";
const DESIGN: &str = "design.md";

#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "Spec Kit is its name")]
pub(super) enum Kit {
    /// `spec.md` and `trace.md`, in any folder.
    Stv,
    SpecKit,
    Kiro,
    OpenSpec,
}

/// The folders that hold one folder for each feature, most specific first.
const HOMES: [(&str, Kit); 4] = [
    (".kiro/specs/", Kit::Kiro),
    ("openspec/changes/archive/", Kit::OpenSpec),
    ("openspec/changes/", Kit::OpenSpec),
    ("specs/", Kit::SpecKit),
];

impl Kit {
    /// What the file `name`, from the feature's folder, is read as.
    pub(super) fn role(self, name: &str) -> Option<Role> {
        match (self, name) {
            (Self::Stv | Self::SpecKit, SPEC) => Some(Role::Spec),
            (Self::Stv, TRACE) => Some(Role::Trace),
            (Self::Kiro, REQUIREMENTS) => Some(Role::Requirements),
            (Self::OpenSpec, PROPOSAL) => Some(Role::Issue { is_body: false }),
            (Self::OpenSpec, _) if name.starts_with("specs/") && split(name).1 == SPEC => {
                Some(Role::Delta)
            }
            (Self::SpecKit | Self::Kiro | Self::OpenSpec, TASKS) => Some(Role::Tasks),
            (Self::Kiro | Self::OpenSpec, DESIGN) => Some(Role::Design),
            _ => None,
        }
    }

    /// Whether the file `name` in `folder` is a document of the feature. A spec may lie among code
    /// or beside the manual, so outside a kit's own folders not every file is.
    pub(super) fn includes(self, folder: &str, name: &str) -> bool {
        let is_planning = [PROPOSAL, REQUIREMENTS, TASKS, DESIGN, "plan.md"].contains(&name);
        let is_note = folder.starts_with("docs/") && name.ends_with(".md") && !name.contains('/');
        self.role(name).is_some()
            || home_of(&join(folder, name)).is_some()
            || (!folder.is_empty() && (is_planning || is_note))
    }
}

/// The role of a spec that the caller gives.
pub(super) fn role_of_given(path: Option<&str>) -> Role {
    let name = path.and_then(|path| path.rsplit(['/', '\\']).next());
    let is_kiro = name == Some(REQUIREMENTS) && path.is_some_and(|path| path.contains(".kiro"));
    if is_kiro { Role::Requirements } else { Role::Spec }
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// What follows the folders `home` in `path`.
fn below<'p>(path: &'p str, home: &str) -> Option<&'p str> {
    let mut starts = path.match_indices(home).map(|(at, _)| at);
    let start = starts.find(|at| *at == 0 || path[..*at].ends_with('/'))?;
    Some(&path[start + home.len()..])
}

/// Whether `path` is among the specs that OpenSpec merges finished changes into.
pub(super) fn is_merged_spec(path: &str) -> bool {
    below(path, "openspec/specs/").is_some()
}

/// The kit and the folder of the feature that `path` lies in, if a kit keeps one there.
fn home_of(path: &str) -> Option<(Kit, &str)> {
    let (rest, kit) = HOMES.iter().find_map(|(home, kit)| Some((below(path, home)?, *kit)))?;
    let (name, inner) = rest.split_once('/')?;
    // Tests are kept in `specs/` too, but Spec Kit numbers its features.
    let is_feature = kit != Kit::SpecKit || name.starts_with(|c: char| c.is_ascii_digit());
    (is_feature && !is_merged_spec(path)).then(|| (kit, &path[..path.len() - inner.len() - 1]))
}

/// The folder of the feature, if `path` is a `spec.md` or a `trace.md`.
pub(super) fn folder_of_design(path: &str) -> Option<&str> {
    let (folder, name) = split(path);
    let home = home_of(path).filter(|(kit, _)| *kit == Kit::OpenSpec);
    matches!(name, SPEC | TRACE).then(|| home.map_or(folder, |(_, folder)| folder))
}

/// The folder of the feature that the file `path` may belong to.
pub(super) fn folder_of_feature(path: &str) -> Option<&str> {
    folder_of_design(path).or_else(|| Some(home_of(path)?.1))
}

/// The paths that are known at the head.
pub(super) struct Listing(Vec<String>);

impl Listing {
    pub(super) fn new(mut paths: Vec<String>) -> Self {
        paths.sort_unstable();
        Self(paths)
    }

    pub(super) fn paths(&self) -> &[String] {
        &self.0
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.0.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    /// The files at any depth below `folder`, by their names from there.
    pub(super) fn names_in(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = join(folder, "");
        let first = self.0.partition_point(|path| *path < prefix);
        self.0[first..].iter().map_while(move |path| path.strip_prefix(&prefix))
    }

    /// The kit of `folder`, by where it is or else by what it holds.
    pub(super) fn kit_of(&self, folder: &str) -> Kit {
        let has = |name| self.has(&join(folder, name));
        let is_under_specs = split(split(folder).0).1 == "specs" && !is_merged_spec(folder);
        let home = home_of(&join(folder, "")).map(|(kit, _)| kit);
        let signs = [
            (has(TRACE), Kit::Stv),
            (home == Some(Kit::Kiro), Kit::Kiro),
            (home == Some(Kit::OpenSpec) && !has(SPEC), Kit::OpenSpec),
            (is_under_specs && (has(SPEC) || home.is_some()), Kit::SpecKit),
            (has(SPEC), Kit::Stv),
            (has(PROPOSAL), Kit::OpenSpec),
            (has(REQUIREMENTS), Kit::Kiro),
        ];
        signs.into_iter().find(|(holds, _)| *holds).map_or(Kit::Stv, |(_, kit)| kit)
    }

    /// Whether `folder` says what a feature must do.
    pub(super) fn has_spec(&self, folder: &str) -> bool {
        let is_read = |name| self.kit_of(folder).role(name).is_some_and(|it| it != Role::Trace);
        self.has(&join(folder, SPEC))
            || (home_of(&join(folder, "")).is_some() && self.names_in(folder).any(is_read))
    }
}
