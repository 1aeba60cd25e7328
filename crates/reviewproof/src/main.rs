//! The `reviewproof` binary.

fn main() -> std::process::ExitCode {
    reviewproof::cli::main(std::env::args_os().skip(1)).into()
}
