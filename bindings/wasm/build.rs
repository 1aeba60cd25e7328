//! Bounds the module's memory, so that it fails by itself before a Worker is killed.

/// Half of a Worker's 128 MB. `lib/instance.mjs` tells users the same figure.
const MEMORY_BYTES: usize = 64 << 20;

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=--max-memory={MEMORY_BYTES}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
