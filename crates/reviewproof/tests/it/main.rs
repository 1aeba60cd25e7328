//! Tests of the whole product, through the binary and the public API. One binary links faster than many.

#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a failed set-up fails the test"
)]

mod artifacts;
mod assess;
mod assess_durability;
#[cfg(unix)]
mod bad_input;
mod check;
mod citations;
mod codes;
mod conform;
mod conform_revised;
mod diff;
mod docs;
mod hooks;
mod issue;
#[cfg(unix)]
mod limits;
mod reference;
mod requests;
#[cfg(all(unix, feature = "review"))]
mod review;
mod stored;

use reviewproof_testkit::{Run, Scratch};

/// A made-up token, put together here so that no scanner takes this file for a leak.
const TOKEN: &str = concat!("ghp", "_k3Vq8ZtLm2Xw9RbN", "4cYh7PdJ0aB1cD2eF3gH");
const BINARY: &str = env!("CARGO_BIN_EXE_reviewproof");

/// Runs the binary in `scratch` with the space-separated `args`.
fn reviewproof(scratch: &Scratch, args: &str) -> Run {
    scratch.run(BINARY, &args.split_whitespace().collect::<Vec<_>>())
}
