//! Links the binary at a fixed address on Linux.
//!
//! Otherwise the loader rewrites every pointer in the binary's tables at each start, which is a tenth of a small
//! check. The heap, the stack and the system's libraries are still placed at random.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_static = target("FEATURE").split(',').any(|feature| feature == "crt-static");
    if target("OS") == "linux" && target("ENV") == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
