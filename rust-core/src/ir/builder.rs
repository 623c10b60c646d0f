//! Builds small bodies for tests, which run without LLVM.

use super::*;

#[derive(Default)]
pub struct BodyBuilder {
    blocks: Vec<Block>,
    successors: Vec<u32>,
}

impl BodyBuilder {
    /// Empty blocks with these successors.
    pub fn from_graph(graph: &[Vec<u32>]) -> Self {
        let mut builder = Self::default();
        for successors in graph {
            builder.blocks.push(Block { first_instruction: 0, first_successor: builder.successors.len() as u32 });
            builder.successors.extend(successors);
        }
        builder
    }

    pub fn body(&self, symbol: u32) -> Body<'_> {
        Body { symbol, blocks: &self.blocks, successors: &self.successors, instructions: &[], operands: &[] }
    }
}

pub fn function(name: &str, linkage: Linkage, arity: u32) -> Symbol<'_> {
    let facts = SymbolFacts { linkage, arity, aliasee: NONE, object_type: NONE, ..bytemuck::Zeroable::zeroed() };
    Symbol { name: name.as_bytes(), facts }
}
