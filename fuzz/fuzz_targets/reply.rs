//! A reviewer's output in all its wrappings, alone and as each format that a caller can name.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Input;
use reviewproof_core::findings::CheckRequest;
use reviewproof_core::findings::InputFormat::{Codex, Diff, Lines};
use reviewproof_fuzz::{shop, sound};

fuzz_target!(|input: &[u8]| {
    let (mut request, host) = (CheckRequest::new(Input::bytes(input)), shop().host());
    request.base = Some("main".into());
    for from in [None, Some(Codex), Some(Lines), Some(Diff)] {
        request.from = from;
        sound(&request, &host);
    }
});
