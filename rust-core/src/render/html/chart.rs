//! The bars of a chart of call sites.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
pub struct Bar<'a> {
    label: &'a str,
    count: usize,
    /// The length, relative to the longest bar.
    percent: usize,
}

/// A bar for each value that the sites have under `key`, longest first.
pub fn bars<'a>(sites: &'a [Value], key: &str, label_if_missing: &'a str) -> Vec<Bar<'a>> {
    let mut counts = BTreeMap::<_, usize>::new();
    for site in sites {
        *counts.entry(site[key].as_str().unwrap_or(label_if_missing)).or_default() += 1;
    }
    let most = counts.values().copied().max().unwrap_or(1);
    let bar = |(label, count): (_, usize)| Bar { label, count, percent: (100 * count).div_ceil(most) };
    let mut bars: Vec<_> = counts.into_iter().map(bar).collect();
    bars.sort_by_key(|bar| Reverse(bar.count));
    bars
}
