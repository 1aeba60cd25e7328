//! The `reviewproof` binary.

/// A run is so short that taking memory from the system page by page would be a fifth of it.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    reviewproof::cli::main(std::env::args_os().skip(1)).into()
}
