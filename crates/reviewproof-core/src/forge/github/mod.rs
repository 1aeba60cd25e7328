//! The documents of GitHub's API.

pub(crate) mod files;
pub(crate) mod pull_request;
pub(crate) mod review;
