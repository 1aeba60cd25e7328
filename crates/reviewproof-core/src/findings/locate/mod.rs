//! Where a finding is: its file, the lines that it cites, and what can be proved of them.

pub(crate) mod anchor;
pub(crate) mod case;
pub(crate) mod cited;
pub(crate) mod clues;
pub(crate) mod facts;
pub(crate) mod file;
pub(crate) mod guess;
pub(crate) mod offset;
pub(crate) mod place;
pub(crate) mod proof;
pub(crate) mod subject;
