//! Scratch repositories and the real `git` as an oracle, for tests and benchmarks.

#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a failed set-up fails the test"
)]

mod import;
mod ledger;
mod oracle;
mod run;
mod sample;
mod scratch;

pub use import::{Files, Import, REGULAR};
pub use ledger::{note_code, note_report};
pub use oracle::{Oracle, diff_arguments};
pub use run::{Run, git, git_command, run};
pub use scratch::Scratch;
