//! Lays the call graph out as a tree of linear size: a function is expanded once, and linked to from elsewhere.

use std::collections::VecDeque;

use serde::Serialize;
use serde_json::Value;

/// Browsers flatten deep nesting, and its indentation leaves the page. A longer chain goes on in a tree of its own.
const MAX_DEPTH: usize = 24;

/// The tree is a flat list, so that neither this code nor the template recurses.
#[derive(Serialize, Clone, Copy, Debug, PartialEq)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Entry {
    Open { node: usize, depth: usize, is_continuation: bool },
    Link { node: usize },
    Close,
}

pub fn entries(tree: &Value) -> Vec<Entry> {
    let nodes = tree["nodes"].as_array().map_or(&[][..], Vec::as_slice);
    let positions = |list: &Value| -> Vec<usize> {
        let numbers = list.as_array().into_iter().flatten().filter_map(Value::as_u64);
        numbers.map(|number| number as usize).filter(|&position| position < nodes.len()).collect()
    };
    let callees: Vec<_> = nodes.iter().map(|node| positions(&node["calls"])).collect();
    let (tops, mut owners) = nearest_callers(&positions(&tree["roots"]), &callees);

    let open = |node, depth, is_continuation| Entry::Open { node, depth, is_continuation };
    let mut entries = Vec::new();
    let mut pending: VecDeque<_> = tops.into_iter().map(|node| open(node, 0, false)).collect();
    while let Some(entry) = pending.pop_front() {
        entries.push(entry);
        let Entry::Open { node, depth, .. } = entry else { continue };
        pending.push_front(Entry::Close);
        for &callee in callees[node].iter().rev() {
            let is_owned = owners[callee].take_if(|owner| *owner == node).is_some();
            if is_owned && depth < MAX_DEPTH {
                pending.push_front(open(callee, depth + 1, false));
                continue;
            }
            pending.push_front(Entry::Link { node: callee });
            pending.extend(is_owned.then(|| open(callee, 0, true)));
        }
    }
    entries
}

/// The functions at the top, and for each other one the caller under which it is expanded. The search is breadth
/// first, so that a function appears on its shortest path from the first root that reaches it.
fn nearest_callers(roots: &[usize], callees: &[Vec<usize>]) -> (Vec<usize>, Vec<Option<usize>>) {
    let (mut tops, mut owners, mut is_seen) = (Vec::new(), vec![None; callees.len()], vec![false; callees.len()]);
    // A cycle that nothing enters has no root, so every function gets a turn.
    for top in roots.iter().copied().chain(0..callees.len()) {
        if std::mem::replace(&mut is_seen[top], true) {
            continue;
        }
        tops.push(top);
        let mut queue = VecDeque::from([top]);
        while let Some(caller) = queue.pop_front() {
            for &callee in &callees[caller] {
                if !std::mem::replace(&mut is_seen[callee], true) {
                    owners[callee] = Some(caller);
                    queue.push_back(callee);
                }
            }
        }
    }
    (tops, owners)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn shared_functions_and_cycles_become_links() {
        let nodes = json!([{"calls": [1, 2]}, {"calls": [2, 0]}, {"calls": []}, {"calls": [3]}]);
        let text = |entry: &Entry| match entry {
            Entry::Open { node, .. } => format!("{node}("),
            Entry::Link { node } => format!("^{node}"),
            Entry::Close => ")".to_owned(),
        };
        let outline: String = entries(&json!({"roots": [0], "nodes": nodes})).iter().map(text).collect();
        assert_eq!(outline, "0(1(^2^0)2())3(^3)");
    }

    #[test]
    fn a_long_ladder_stays_linear_and_shallow() {
        let nodes: Vec<_> = (0..100_000).map(|node| json!({"calls": [node + 1, node + 2]})).collect();
        let entries = entries(&json!({"roots": [0], "nodes": nodes}));
        assert_eq!(entries.iter().filter(|entry| matches!(entry, Entry::Open { .. })).count(), 100_000);
        assert!(entries.len() <= 400_000);
        assert!(!entries.iter().any(|entry| matches!(entry, Entry::Open { depth, .. } if *depth > MAX_DEPTH)));
    }
}
