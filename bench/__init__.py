"""Benchmarks that time Parlens beside its peers. Run them with bench/run."""
