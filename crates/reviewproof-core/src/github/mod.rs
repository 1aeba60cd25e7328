//! The documents of GitHub's API.

pub(crate) mod files;
pub(crate) mod review;
