//! The guard replaces the process's panic hook, so it is tested in a process of its own.

use parlens_core::bridge::guard::{guarded, take_failure};

#[test]
fn a_panic_becomes_one_message() {
    let answers: [u32; 2] = [guarded(|| panic!("first")), guarded(|| panic!("second"))];
    assert_eq!(answers, [0, 0]);
    assert!(take_failure().starts_with("internal error, so the results for this file are incomplete: first"));
    assert_eq!(take_failure(), "");
}
