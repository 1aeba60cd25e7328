//! What crosses the boundary: pointers in, owned objects and text out, and no panic.

use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use crate::error::Failure;
use crate::{reviewproof_error, reviewproof_status};

/// Runs the body of a function that can fail, and hands over what it makes, or why it could not.
///
/// # Safety
/// `out` and `error` are each NULL or writable.
pub(crate) unsafe fn deliver<T>(
    out: *mut *mut T,
    error: *mut *mut reviewproof_error,
    make: impl FnOnce() -> Result<T, Failure>,
) -> reviewproof_status {
    let made = if out.is_null() {
        Err(Failure::null("out"))
    } else {
        catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|_| Err(Failure::panic()))
    };
    let (status, made, failure) = match made {
        Ok(made) => (reviewproof_status::REVIEWPROOF_OK, Some(made), None),
        Err(failure) => (failure.status, None, Some(failure.into())),
    };
    // SAFETY: the caller's promise.
    unsafe {
        hand_over(out, made);
        hand_over(error, failure);
    }
    status
}

/// # Safety
/// `place` is NULL or writable. It need not be initialized.
unsafe fn hand_over<T>(place: *mut *mut T, value: Option<T>) {
    if !place.is_null() {
        let owned = value.map_or(ptr::null_mut(), |value| Box::into_raw(Box::new(value)));
        // SAFETY: the caller's promise.
        unsafe { place.write(owned) }
    }
}

/// # Safety
/// `data` is NULL, or `len` values can be read there for `'a`.
pub(crate) unsafe fn slice<'a, T>(
    name: &'static str,
    data: *const T,
    len: usize,
) -> Result<&'a [T], Failure> {
    if data.is_null() {
        return Err(Failure::null(name));
    }
    if std::alloc::Layout::array::<T>(len).is_err() {
        return Err(Failure::negative_length(name));
    }
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { std::slice::from_raw_parts(data, len) })
}

/// # Safety
/// As for [`slice()`].
pub(crate) unsafe fn text<'a>(
    name: &'static str,
    data: *const c_char,
    len: usize,
) -> Result<&'a str, Failure> {
    // SAFETY: the caller's promise.
    let bytes = unsafe { slice(name, data.cast(), len) }?;
    str::from_utf8(bytes).map_err(|error| Failure::not_utf8(name, error))
}

/// `text` for C. A NUL in it, which would cut it short, is spelled `\0`.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// A borrowed pointer to `text`, or NULL.
pub(crate) fn lend(text: Option<&CString>) -> *const c_char {
    text.map_or(ptr::null(), |text| text.as_ptr())
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::{reviewproof_error_code, reviewproof_error_free};

    #[test]
    fn a_panic_becomes_a_status() {
        let (mut out, mut error) = (ptr::dangling_mut::<u8>(), ptr::null_mut());
        // SAFETY: both places are writable, and `error` is then set to a box.
        unsafe {
            let status = deliver(&raw mut out, &raw mut error, || panic!("boom"));
            assert_eq!((status, out), (reviewproof_status::REVIEWPROOF_INTERNAL, ptr::null_mut()));
            assert_eq!(CStr::from_ptr(reviewproof_error_code(error.as_ref())), c"internal");
            reviewproof_error_free(Some(Box::from_raw(error)));
        }
    }

    #[test]
    fn a_nul_does_not_cut_text_short() {
        assert_eq!(c_text("/a\0b").as_c_str(), c"/a\\0b");
    }
}
