//! `libreviewproof`. These functions only convert, and their doc comments become the header, whose
//! opening comment (in `cbindgen.toml`) states the conventions that all of them follow.

#![allow(unsafe_code, reason = "this is the boundary with C")]
#![allow(non_camel_case_types, reason = "types have the names that C knows them by")]

mod boundary;
mod diagnostic;
mod error;
mod repo;
mod report;
mod run;

use std::ffi::c_char;

pub use diagnostic::*;
pub use error::*;
pub use repo::*;
pub use report::*;
pub use run::*;

/// The ABI that this header describes, which is also the number in the soname. It changes only if a
/// program has to be compiled again.
pub const REVIEWPROOF_ABI_VERSION: u32 = 1;

/// The version of the library, such as `0.1.0`. The text is static. Any thread may call this.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The ABI of the library that is loaded, to compare with `REVIEWPROOF_ABI_VERSION`. Any thread may
/// call this.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_abi_version() -> u32 {
    REVIEWPROOF_ABI_VERSION
}
