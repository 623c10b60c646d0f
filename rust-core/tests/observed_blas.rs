//! Holds the models of BLAS and LAPACK against what the installed libraries write.

mod observed;

#[test]
fn no_observed_write_is_missing_from_a_model() {
    let coverage = observed::check_driver("blas.c", &["-llapacke", "-llapack", "-lblas"]);
    assert!(coverage.called.len() >= 226, "only {} functions were called", coverage.called.len());

    let only_returns = |name: &str| ["amax", "lange"].iter().any(|operation| name.contains(operation));
    let idle: Vec<_> = coverage.called.difference(&coverage.writing).filter(|name| !only_returns(name)).collect();
    assert!(idle.is_empty(), "these calls wrote nothing, so they show nothing: {idle:?}");
}
