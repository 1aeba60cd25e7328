//! The files that the caller leaves out, or forces in.

use globset::GlobSet;

use super::PrepareRequest;
use crate::{Result, globs};

pub(super) struct Globs {
    include: GlobSet,
    exclude: GlobSet,
}

impl Globs {
    pub(super) fn new(request: &PrepareRequest) -> Result<Self> {
        Ok(Self {
            include: globs::compile("include", &request.include)?,
            exclude: globs::compile("exclude", &request.exclude)?,
        })
    }

    pub(super) fn forces(&self, path: &str) -> bool {
        self.include.is_match(path)
    }

    pub(super) fn excludes(&self, path: &str) -> bool {
        self.exclude.is_match(path) && !self.forces(path)
    }
}
