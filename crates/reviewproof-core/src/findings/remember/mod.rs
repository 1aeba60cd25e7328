//! What was posted before, and the names by which a finding is known again. What is hashed or
//! written here may never change, since old comments stay.

pub(crate) mod fingerprint;
pub(crate) mod history;
pub(crate) mod mark;
pub(crate) mod posted;
pub(crate) mod wording;
