//! What a pull request remembers. Its comments hold the state, in hidden markers, and each call works
//! out anew what became of each finding. What is hashed or written here may never change, since old
//! comments stay.

pub(crate) mod earlier;
mod echo;
pub(crate) mod fingerprint;
pub(crate) mod mark;
pub(crate) mod marker;
pub(crate) mod memory;
pub(crate) mod older;
pub(crate) mod people;
pub(crate) mod posted;
pub(crate) mod record;
pub(crate) mod settle;
pub(crate) mod status;
mod trust;
pub(crate) mod whereabouts;
pub(crate) mod wording;
