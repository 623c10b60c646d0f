"""Generators of the tables under rust-core/data."""
