//! A unified diff or a forge's list of files: listed for a model, and with findings checked against it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Change;
use reviewproof_core::findings::{CheckOptions, check};
use reviewproof_core::prepare::{PrepareOptions, prepare};
use reviewproof_fuzz::{documents, sound, sound_step};

fuzz_target!(|input: &[u8]| {
    let [diff, findings] = documents(input);
    let Some(change) = sound_step(Change::from_diff(&diff)) else { return };
    let mut options = CheckOptions::default();
    options.briefs = true;
    sound(check(&change, &findings, &options));
    let mut options = PrepareOptions::default();
    (options.context, options.max_bytes) = (5, Some(200));
    sound(prepare(&change, &options));
});
