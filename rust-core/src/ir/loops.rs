//! Natural loops, as LLVM's `LoopInfo` defines them.
//!
//! They are found here because asking the host for `LoopInfo` would leave analyses in its cache, and some of its
//! transforms act differently when they find one there.

use super::dominators::Dominators;
use super::{Body, NONE};

#[derive(Default)]
pub struct Loops {
    /// Empty if there are no loops.
    depths: Vec<u32>,
    /// For each block, the header of the innermost loop around it. For a header, that is the next loop out.
    enclosing: Vec<u32>,
    /// The header block of each loop.
    pub headers: Vec<u32>,
}

impl Loops {
    pub fn of(body: &Body) -> Self {
        let goes_back = |block: u32| body.successors_of(block).iter().any(|&successor| successor <= block);
        if !(0..body.blocks.len() as u32).any(goes_back) {
            return Self::default();
        }
        let dominators = Dominators::of(body);
        let nodes = dominators.blocks.len();
        // The header of the innermost loop around each node. For a header, that is the next loop out.
        let mut enclosing = vec![NONE; nodes];
        let mut outermost: Vec<u32> = (0..nodes as u32).collect();
        let mut is_header = vec![false; nodes];
        let mut pending = Vec::new();
        for header in (0..nodes as u32).rev() {
            pending
                .extend(dominators.predecessors(header).iter().filter(|&&latch| dominators.dominates(header, latch)));
            is_header[header as usize] = !pending.is_empty();
            while let Some(node) = pending.pop() {
                let member = representative(&mut outermost, node);
                if member != header {
                    (enclosing[member as usize], outermost[member as usize]) = (header, header);
                    pending.extend(dominators.predecessors(member));
                }
            }
        }

        let mut loops =
            Self { depths: vec![0; body.blocks.len()], enclosing: vec![NONE; body.blocks.len()], headers: Vec::new() };
        for (node, &block) in dominators.blocks.iter().enumerate() {
            let header = dominators.blocks.get(enclosing[node] as usize).copied().unwrap_or(NONE);
            loops.enclosing[block as usize] = header;
            let outside = loops.depth_of(header);
            loops.depths[block as usize] = outside + u32::from(is_header[node]);
            loops.headers.extend(is_header[node].then_some(block));
        }
        loops
    }

    pub fn is_header(&self, block: u32) -> bool {
        self.depth_of(block) > 0 && self.depth_of(block) > self.depth_of(self.enclosing[block as usize])
    }

    pub fn contains(&self, header: u32, mut block: u32) -> bool {
        while block != header && self.depth_of(block) >= self.depth_of(header).max(1) {
            block = self.enclosing[block as usize];
        }
        block == header
    }

    /// The number of loops around a block.
    pub fn depth_of(&self, block: u32) -> u32 {
        self.depths.get(block as usize).copied().unwrap_or(0)
    }
}

fn representative(links: &mut [u32], mut node: u32) -> u32 {
    while links[node as usize] != node {
        links[node as usize] = links[links[node as usize] as usize];
        node = links[node as usize];
    }
    node
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::ir::builder::BodyBuilder;

    fn depths(graph: &[Vec<u32>]) -> Vec<u32> {
        let builder = BodyBuilder::from_graph(graph);
        let loops = Loops::of(&builder.body(0));
        (0..graph.len() as u32).map(|block| loops.depth_of(block)).collect()
    }

    fn reachable(graph: &[Vec<u32>], from: usize, avoiding: Option<usize>) -> Vec<bool> {
        let (mut seen, mut pending) = (vec![false; graph.len()], vec![from]);
        while let Some(block) = pending.pop() {
            if Some(block) != avoiding && !std::mem::replace(&mut seen[block], true) {
                pending.extend(graph[block].iter().map(|&successor| successor as usize));
            }
        }
        seen
    }

    fn depths_by_definition(graph: &[Vec<u32>]) -> Vec<u32> {
        let live = reachable(graph, 0, None);
        let in_loop = |block: usize, header: usize| {
            let bypassing = reachable(graph, 0, Some(header));
            let is_latch =
                |latch: &usize| live[*latch] && !bypassing[*latch] && graph[*latch].contains(&(header as u32));
            (0..graph.len())
                .filter(is_latch)
                .any(|latch| block == header || reachable(graph, block, Some(header))[latch])
        };
        let depth = |block: usize| (0..graph.len()).filter(|&header| live[block] && in_loop(block, header)).count();
        (0..graph.len()).map(|block| depth(block) as u32).collect()
    }

    #[test]
    fn nested_loops_have_their_depths() {
        assert_eq!(depths(&[vec![1], vec![2, 4], vec![2, 3], vec![1], vec![]]), [0, 1, 2, 1, 0]);
    }

    #[test]
    fn an_irreducible_cycle_is_no_loop() {
        assert_eq!(depths(&[vec![1, 2], vec![2], vec![1]]), [0, 0, 0]);
    }

    #[test]
    fn a_very_deep_nest_needs_no_stack() {
        let size = 200_000;
        let graph: Vec<_> = (0..size)
            .map(|at| if at < size / 2 { vec![at + 1] } else { vec![size - 1 - at, (at + 1) % size] })
            .collect();
        assert_eq!(depths(&graph).into_iter().max(), Some(size / 2));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn depths_follow_the_definition(
            graph in (1..12u32).prop_flat_map(|size| prop::collection::vec(prop::collection::vec(0..size, 0..4), size as usize))
        ) {
            prop_assert_eq!(depths(&graph), depths_by_definition(&graph));
        }
    }
}
