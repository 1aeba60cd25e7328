//! A unified diff or a forge's list of files: listed for a model, and with findings checked against it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::MemoryHost;
use reviewproof_core::operations::{CheckRequest, PrepareRequest};
use reviewproof_fuzz::{documents, sound};

fuzz_target!(|input: &[u8]| {
    let ([diff, findings], host) = (documents(input), MemoryHost::default());
    let mut check = CheckRequest::new(findings);
    (check.diff, check.briefs) = (Some(diff), true);
    sound(&check, &host);
    let mut prepare = PrepareRequest::new();
    (prepare.diff, prepare.context, prepare.max_bytes) = (check.diff, Some(5), Some(200));
    sound(&prepare, &host);
});
