//! An assessment or the server's replies, a validation file, and a verdict or an event.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Input;
use reviewproof_core::assessment::*;
use reviewproof_fuzz::{parts, shop, sound};

const ID: &str = "5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24";
const RISK: &str = "e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916";

fuzz_target!(|input: &[u8]| {
    let [first, second, verdict] = parts(input);
    let (mut host, mut start) = (shop().host(), AssessStartRequest::new());
    host.random = Some([0; 16]);
    if first.starts_with(b"{") {
        let mut status = AssessStatusRequest::new();
        status.assessment_id = Some(ID.into());
        (status.details, status.requirements) =
            (Some(Input::bytes(first)), Some(Input::bytes(second)));
        sound(&status, &host);
        sound(&AssessTelemetryRequest::new(Input::bytes(verdict)), &host);
    } else {
        host.insert(format!("{FOLDER}/{ID}.md"), first);
        host.insert(format!("{FOLDER}/{ID}.validation.md"), second);
        start.resume = true;
    }
    sound(&start, &host);
    sound(&AssessLocateRequest::new(RISK), &host);
    sound(&AssessRecordRequest::new(Input::bytes(verdict)), &host);
    sound(&AssessSummaryRequest::new(), &host);
});
