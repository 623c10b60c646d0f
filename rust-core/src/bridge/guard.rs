//! Keeps a panic in the core from taking the compiler down.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Once;

thread_local! {
    static FAILURE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`. If it panics, gives an empty answer and keeps the cause for [`take_failure`].
#[inline]
pub fn guarded<T: Default>(work: impl FnOnce() -> T) -> T {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        panic::set_hook(Box::new(|info| {
            let message = format!("internal error, so the results for this file are incomplete: {}", cause_of(info));
            FAILURE.with_borrow_mut(|failure| _ = failure.get_or_insert(message));
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_default()
}

/// A panic's message and place.
pub fn cause_of(info: &PanicHookInfo) -> String {
    let place = info.location().map(ToString::to_string).unwrap_or_default();
    format!("{} ({place})", info.payload_as_str().unwrap_or("no message"))
}

/// The first panic on this thread since the last call, or an empty text.
pub fn take_failure() -> String {
    FAILURE.take().unwrap_or_default()
}
