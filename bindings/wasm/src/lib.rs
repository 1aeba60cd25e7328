//! The table of operations for a runtime with no files, such as a Worker or a browser.
//!
//! A request and its report cross as JSON, in one buffer that the module owns. `lib/instance.mjs`
//! declares these exports. The module imports nothing, so it can reach nothing.

#![expect(unsafe_code, reason = "an export needs a fixed name")]

use std::cell::RefCell;

use reviewproof_core::operations::{self, *};
use reviewproof_core::{Error, Host, MemoryHost, Report, Result, codes};
use serde_json::value::RawValue;

type JsonReport = Report<Box<RawValue>>;
type Row = (&'static str, fn(&[u8], &dyn Host) -> Result<JsonReport>);

const fn row<O: Operation>() -> Row {
    (O::NAME, operations::call::<O>)
}

/// The operations that a diff and documents can serve. The others would only add to the size.
const SERVED: &[Row] = &[
    row::<PrepareRequest>(),
    row::<CheckRequest>(),
    row::<MergeDecisionsRequest>(),
    row::<CheckNextRequest>(),
    row::<PublishNextRequest>(),
    row::<ReviewNextRequest>(),
    row::<ConformPlanRequest>(),
    row::<ConformVerdictRequest>(),
    row::<IssueScoreRequest>(),
    row::<IssueRouteRequest>(),
    row::<IssueRestampRequest>(),
    row::<IssueSplitRequest>(),
    row::<AssessTelemetryRequest>(),
    row::<ExplainRequest>(),
];

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes the buffer so long, for an operation's name and then its request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) {
    drop(BUFFER.take());
    BUFFER.set(vec![0; length]);
}

/// Where the buffer is now.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

/// How long it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Runs the operation in the buffer, and leaves its report there, even if it could not check.
///
/// After a trap the buffer has the message of a panic, or nothing if an allocation failed.
#[unsafe(no_mangle)]
pub extern "C" fn call(name_length: usize) {
    std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into_bytes())));
    let given = BUFFER.take();
    let (name, request) = given.split_at(name_length.min(given.len()));
    let report = run(&String::from_utf8_lossy(name), request).unwrap_or_else(Error::into_report);
    drop(given);
    BUFFER.set(serde_json::to_vec(&report).unwrap_or_default());
}

fn run(name: &str, request: &[u8]) -> Result<JsonReport> {
    let needs_more = || {
        let message = format!("`{name}` cannot do this in WebAssembly, which has no repository");
        let help = "give `diff` in place of any revision, or run it in a checkout, with the addon";
        Error::new(codes::NOT_A_REPOSITORY, message, help)
    };
    let (_, call) = SERVED.iter().find(|(served, _)| *served == name).ok_or_else(needs_more)?;
    call(request, &MemoryHost::default())
        .map_err(|error| if error.code() == codes::NOT_A_REPOSITORY { needs_more() } else { error })
}
