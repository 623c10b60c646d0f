//! Dominators, by the semi-NCA method of Georgiadis. Nothing here recurses, so a function of any size is safe.

use super::{Body, NONE};

/// The reachable blocks, numbered in the order of a depth-first walk. A dominator has a lower number than the rest.
pub struct Dominators {
    /// The block with each number.
    pub blocks: Vec<u32>,
    /// The number of each node's immediate dominator.
    pub parents: Vec<u32>,
    first_predecessor: Vec<u32>,
    predecessors: Vec<u32>,
    /// Where each node's subtree lies in a walk of the dominator tree: its start and its size.
    subtrees: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn of(body: &Body) -> Self {
        let (blocks, numbers, parents) = walk_depth_first(body);
        let mut first_predecessor = vec![0; blocks.len() + 1];
        let edges = || {
            (0..).zip(&blocks).flat_map(|(from, &block)| body.successors_of(block).iter().map(move |&to| (from, to)))
        };
        edges().for_each(|(_, to)| first_predecessor[numbers[to as usize] as usize] += 1);
        let mut total = 0;
        for entry in &mut first_predecessor {
            total += *entry;
            *entry = total;
        }
        let mut predecessors = vec![0; total as usize];
        edges().for_each(|(from, to)| {
            let first = &mut first_predecessor[numbers[to as usize] as usize];
            *first -= 1;
            predecessors[*first as usize] = from;
        });

        let mut dominators =
            Self { blocks, parents: Vec::new(), first_predecessor, predecessors, subtrees: Vec::new() };
        dominators.parents = dominators.immediate_dominators(parents);
        dominators.subtrees = subtrees(&dominators.parents);
        dominators
    }

    pub fn predecessors(&self, node: u32) -> &[u32] {
        let node = node as usize;
        &self.predecessors[self.first_predecessor[node] as usize..self.first_predecessor[node + 1] as usize]
    }

    pub fn dominates(&self, upper: u32, lower: u32) -> bool {
        let (start, size) = self.subtrees[upper as usize];
        self.subtrees[lower as usize].0.wrapping_sub(start) < size
    }

    fn immediate_dominators(&self, mut parents: Vec<u32>) -> Vec<u32> {
        // For each node: an ancestor, and the least semidominator on the path up to it.
        let mut links: Vec<(u32, u32)> = parents.iter().copied().zip(0..).collect();
        let mut semidominators = vec![0; parents.len()];
        let mut path = Vec::new();
        for node in (1..parents.len() as u32).rev() {
            let mut least = parents[node as usize];
            for &predecessor in self.predecessors(node) {
                let mut top = predecessor;
                while top > node && links[top as usize].0 > node {
                    path.push(top);
                    top = links[top as usize].0;
                }
                let mut above = links[top as usize];
                for lower in path.drain(..).rev() {
                    above.1 = above.1.min(links[lower as usize].1);
                    links[lower as usize] = above;
                }
                least = least.min(above.1);
            }
            (semidominators[node as usize], links[node as usize].1) = (least, least);
        }
        for node in 1..parents.len() {
            while parents[node] > semidominators[node] {
                parents[node] = parents[parents[node] as usize];
            }
        }
        parents
    }
}

/// The reachable blocks in order, each block's number, and each number's parent in the walk.
fn walk_depth_first(body: &Body) -> (Vec<u32>, Vec<u32>, Vec<u32>) {
    let size = body.blocks.len();
    let (mut blocks, mut numbers, mut parents) = (Vec::with_capacity(size), vec![NONE; size], Vec::with_capacity(size));
    let mut pending = Vec::with_capacity(size);
    pending.extend((size > 0).then_some((0, 0)));
    while let Some((block, parent)) = pending.pop() {
        if numbers[block as usize] == NONE {
            let number = blocks.len() as u32;
            numbers[block as usize] = number;
            blocks.push(block);
            parents.push(parent);
            pending.extend(body.successors_of(block).iter().rev().map(|&successor| (successor, number)));
        }
    }
    (blocks, numbers, parents)
}

fn subtrees(dominators: &[u32]) -> Vec<(u32, u32)> {
    let mut subtrees = vec![(0, 1); dominators.len()];
    // Each child takes the next free stretch of its parent's range, so its offset is the parent's size so far.
    for node in (1..dominators.len()).rev() {
        let parent = dominators[node] as usize;
        subtrees[node].0 = subtrees[parent].1;
        subtrees[parent].1 += subtrees[node].1;
    }
    for node in 1..dominators.len() {
        subtrees[node].0 += subtrees[dominators[node] as usize].0;
    }
    subtrees
}
