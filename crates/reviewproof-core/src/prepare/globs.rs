//! The files that the caller leaves out, or forces in.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::PrepareRequest;
use crate::text::quoted;
use crate::{Error, Result};

pub(super) struct Globs {
    include: GlobSet,
    exclude: GlobSet,
}

impl Globs {
    pub(super) fn new(request: &PrepareRequest) -> Result<Self> {
        Ok(Self {
            include: globs("include", &request.include)?,
            exclude: globs("exclude", &request.exclude)?,
        })
    }

    pub(super) fn forces(&self, path: &str) -> bool {
        self.include.is_match(path)
    }

    pub(super) fn excludes(&self, path: &str) -> bool {
        self.exclude.is_match(path) && !self.forces(path)
    }
}

/// As in `.gitignore`: a glob with no `/` inside matches at any depth, and a folder stands for its files.
fn globs(input: &'static str, written: &[String]) -> Result<GlobSet> {
    let wrong = |error: globset::Error| {
        let glob = quoted(error.glob().unwrap_or(input));
        let help = "write it as in `.gitignore`, such as `docs/` or `*.snap`";
        Error::argument(input, format!("{glob} is no glob: {}", error.kind()), help)
    };
    let mut set = GlobSetBuilder::new();
    for glob in written {
        let glob = glob.trim_end_matches('/');
        let depth = if glob.contains('/') { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        for below in ["", "/**"] {
            let whole = format!("{depth}{glob}{below}");
            set.add(GlobBuilder::new(&whole).literal_separator(true).build().map_err(wrong)?);
        }
    }
    set.build().map_err(wrong)
}
