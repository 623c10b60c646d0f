//! Which of the user's functions call, or take the address of, which others.

use super::code::Code;
use crate::ir::{Operand, OperandKind, SymbolKind};

pub struct CallGraph {
    /// By the position of a body. Each list is sorted.
    pub callees: Vec<Vec<u32>>,
    pub callers: Vec<Vec<u32>>,
}

impl CallGraph {
    pub fn of(code: &Code) -> Self {
        let count = code.module.bodies.len();
        let mut graph = Self { callees: vec![Vec::new(); count], callers: vec![Vec::new(); count] };
        for (caller, body) in code.bodies() {
            let mut callees: Vec<_> = body.operands.iter().flat_map(|operand| functions_in(code, operand)).collect();
            callees.sort_unstable();
            callees.dedup();
            callees.iter().for_each(|&callee| graph.callers[callee as usize].push(caller));
            graph.callees[caller as usize] = callees;
        }
        graph
    }

    /// Marks the starts, and all that they call.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = u32>) -> Vec<bool> {
        spread(&self.callees, starts)
    }

    /// Marks the ends, and all that call them.
    pub fn reaching(&self, ends: impl IntoIterator<Item = u32>) -> Vec<bool> {
        spread(&self.callers, ends)
    }
}

/// The function that an operand is, or those in the table that it is, such as a class's virtual methods.
fn functions_in<'a>(code: &'a Code, operand: &Operand) -> impl Iterator<Item = u32> + use<'a> {
    let symbol = (operand.kind == OperandKind::Symbol).then_some(operand.index);
    let table = symbol.map(|symbol| code.module.symbol(symbol));
    let table = table.filter(|it| it.kind == SymbolKind::Variable && it.initial.kind == OperandKind::Aggregate);
    let pieces = table.map_or(&[][..], |table| code.module.pieces_of(table.initial));
    let entries = pieces.iter().filter(|piece| piece.value.kind == OperandKind::Symbol).map(|piece| piece.value.index);
    symbol.into_iter().chain(entries).filter_map(|symbol| code.meaning(symbol).body)
}

pub fn spread(edges: &[Vec<u32>], starts: impl IntoIterator<Item = u32>) -> Vec<bool> {
    let (mut marked, mut pending) = (vec![false; edges.len()], Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut marked[node as usize], true) {
            pending.extend(&edges[node as usize]);
        }
    }
    marked
}
