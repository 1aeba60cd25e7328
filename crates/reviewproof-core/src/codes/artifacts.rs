//! x
codes! {
/// x
UNSAFE_FILE = "unsafe-file", Error;
}
