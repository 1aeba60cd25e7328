//! An issue, its spec and its trace, and a judgement of a change against them.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::conformance::{self, ConformanceInputs};
use reviewproof_fuzz::{Shop, documents, given, sound};

fuzz_target!(|input: &[u8]| {
    let [issue, spec, trace, judgement] = documents(input);
    let shop = Shop::default();
    let change = shop.change();
    let mut inputs = ConformanceInputs::new(&issue, &change);
    (inputs.spec, inputs.trace) = (given(&spec), given(&trace));
    sound(conformance::plan(&inputs));
    if let Some(judgement) = given(&judgement) {
        sound(conformance::verdict(&inputs, judgement, None));
    }
});
