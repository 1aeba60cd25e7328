//! An assessment or the server's replies, a validation file, and a verdict or an event.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::assessment::{self, FOLDER, Run, ServerReplies, Staged};
use reviewproof_core::{Document, Result};
use reviewproof_fuzz::{Files, Shop, parts, sound};

const ID: &str = "5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24";
const RISK: &str = "e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916";

fn commit<T>(host: &Files, staged: Result<Staged<T>>) {
    let write = |name: &str, text: &str| {
        host.write(&format!("{FOLDER}/{name}"), text);
        Ok(())
    };
    sound(staged.and_then(|staged| staged.commit(write)));
}

fuzz_target!(|input: &[u8]| {
    let [first, second, verdict] = parts(input);
    let (host, verdict) = (&Shop::default().head, &Document::new(verdict));
    if first.starts_with(b"{") {
        let (details, requirements) = (&Document::new(first), &Document::new(second));
        commit(
            host,
            assessment::status(host, Some(ID), Some(&ServerReplies::new(details, requirements))),
        );
        commit(host, assessment::start(host, None, Run::Fresh, [0; 16]));
        sound(assessment::telemetry(verdict));
    } else {
        host.write(&format!("{FOLDER}/{ID}.md"), first);
        host.write(&format!("{FOLDER}/{ID}.validation.md"), second);
        commit(host, assessment::start(host, None, Run::Resume, [0; 16]));
    }
    sound(assessment::locate(host, None, RISK, &[]));
    commit(host, assessment::record(host, None, verdict));
    sound(assessment::summary(host, None, &[]));
});
