//! Notes the codes that this crate's tests produce, as the testkit does for the others.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "only in tests")]

use std::io::Write;

pub(crate) fn note(code: crate::Code) {
    if let Some(ledger) = std::env::var_os("REVIEWPROOF_TEST_CODES") {
        let mut ledger = std::fs::File::options().append(true).open(ledger).unwrap();
        ledger.write_all(format!("{code}\n").as_bytes()).unwrap();
    }
}
