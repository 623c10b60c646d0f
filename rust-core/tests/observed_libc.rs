//! No write that the real C library is seen to make is missing from its model.

mod observed;

#[test]
fn observed_writes_are_in_the_models() {
    let coverage = observed::check_driver("libc.c", &["-lm", "-pthread"]);
    assert!(coverage.called.len() >= 150, "only {} functions were called", coverage.called.len());
    assert!(coverage.writing.len() >= 120, "only {} functions wrote", coverage.writing.len());
}

#[test]
fn writes_beyond_a_model_are_caught() {
    let panic = std::panic::catch_unwind(|| observed::check_driver("impostors.c", &[])).err().expect("no fault");
    let message = panic.downcast_ref::<String>().unwrap();
    for fault in [
        "puts: it wrote bytes 0..1 of argument 0, which has no `write`",
        "memset: it wrote bytes 4..5 of argument 0, whose extent is 4",
        "time: it wrote through a stored pointer",
    ] {
        assert!(message.contains(fault), "{message}");
    }
}
