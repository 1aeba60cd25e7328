//! `reviewproof_call` with any operation and request, in a scratch repository.

#![no_main]

use std::ffi::{CStr, c_char};
use std::{fs, ptr};

use c_library::*;
use libfuzzer_sys::{Corpus, fuzz_target};
use reviewproof_fuzz::{assert_printable, parts};
use reviewproof_testkit::Scratch;

const ASSESSMENT: &str = "\
# Seezo Assessment — Cart
- **assessment_id**: 5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24
- **state**: completed
## Risks
### Item count is ignored (high)
- **risk_id**: e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916
";

thread_local! {
    static SHOP: Scratch = Scratch::sample();
}

/// A request may name any file. One that has none of these has no absolute path and no `..`, even
/// in escapes, so it stays in the scratch repository.
fn may_lead_outside(request: &[u8]) -> bool {
    let request = String::from_utf8_lossy(request);
    ["\"/", "../", "..\"", "\\/", "\\u002"].iter().any(|mark| request.contains(mark))
}

/// Undoes what the last call wrote, so that a crash depends on one input alone.
fn reset(shop: &Scratch) {
    for folder in [".ephemeral", ".seezo"] {
        let _ = fs::remove_dir_all(shop.path().join(folder));
    }
    shop.write(".seezo/5b0e7c1a-2f43-4d8e-9a61-0c7d3e9f1b24.md", ASSESSMENT);
}

fn call(shop: &Scratch, operation: &[u8], request: &[u8]) {
    let text = |bytes: &[u8]| bytes.as_ptr().cast::<c_char>();
    let folder = shop.path().as_os_str().as_encoded_bytes();
    let (mut repo, mut report, mut error) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
    // SAFETY: each pointer spans its length, and each handle is freed once, after its last use.
    unsafe {
        let status = reviewproof_repo_open(text(folder), folder.len(), &mut repo, &mut error);
        assert_eq!(status, reviewproof_status::REVIEWPROOF_OK);
        let status = reviewproof_call(
            repo.as_ref(),
            text(operation),
            operation.len(),
            text(request),
            request.len(),
            &mut report,
            &mut error,
        );
        assert_ne!(status, reviewproof_status::REVIEWPROOF_INTERNAL);
        assert_eq!(status == reviewproof_status::REVIEWPROOF_OK, error.is_null());
        assert_ne!(report.is_null(), error.is_null());

        let json =
            reviewproof_report_json(report.as_ref().or(reviewproof_error_report(error.as_ref())));
        assert!(!json.is_null() && CStr::from_ptr(json).to_bytes().starts_with(b"{\"ok\":"));
        if let Some(error) = error.as_ref() {
            let message = CStr::from_ptr(reviewproof_error_message(Some(error)));
            assert_printable(message.to_str().unwrap());
        }
        reviewproof_report_free(owned(report));
        reviewproof_error_free(owned(error));
        reviewproof_repo_free(owned(repo));
    }
}

/// # Safety
/// `handle` is NULL, or came from the library and is not used again.
unsafe fn owned<T>(handle: *mut T) -> Option<Box<T>> {
    // SAFETY: the caller's promise.
    (!handle.is_null()).then(|| unsafe { Box::from_raw(handle) })
}

fuzz_target!(|input: &[u8]| -> Corpus {
    let [operation, request] = parts(input);
    if may_lead_outside(request) {
        return Corpus::Reject;
    }
    SHOP.with(|shop| {
        reset(shop);
        call(shop, operation, request);
    });
    Corpus::Keep
});
