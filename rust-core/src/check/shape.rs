//! What the checks work out once about a function's variables and control flow.

use super::program::Program;
use crate::catalog::builtins::Builtin;
use crate::ir::{Block, Body, Category, Dominators, Loops, NONE, Opcode, Value};

pub struct Shape {
    /// The allocas that hold one scalar and whose address goes nowhere. They are treated as registers.
    pub is_slot: Vec<bool>,
    /// The instructions whose value another block uses.
    pub is_used_elsewhere: Vec<bool>,
    pub loops: Loops,
    /// The blocks from which a path ends well: not by aborting or throwing.
    pub is_live: Vec<bool>,
    /// For each block, the first that all such paths from it pass through, or `NONE`.
    pub joins: Vec<u32>,
}

impl Shape {
    pub fn of(program: &Program, position: u32) -> Self {
        let body = program.code.body(position);
        let is_scalar = |it: &crate::ir::Instruction| it.opcode == Opcode::Alloca && it.category != Category::Aggregate;
        let mut is_slot: Vec<_> = (0..)
            .zip(body.instructions)
            .map(|(at, it)| is_scalar(it) && body.operand(at, 0) == Value::Integer(1))
            .collect();
        let mut is_used_elsewhere = vec![false; is_slot.len()];
        for block in 0..body.blocks.len() as u32 {
            let range = body.instructions_of(block);
            for user in range.clone() {
                let instruction = &body.instructions[user];
                for (position, operand) in body.operands_of(user as u32).iter().enumerate() {
                    let Value::Instruction(used) = operand.get() else { continue };
                    is_used_elsewhere[used as usize] |= !range.contains(&(used as usize));
                    is_slot[used as usize] &= match (instruction.opcode, position) {
                        (Opcode::Load, _) | (Opcode::Store, 1) => instruction.size == body.instruction(used).size,
                        (opcode, _) => matches!(opcode, Opcode::LifetimeStart | Opcode::LifetimeEnd | Opcode::Marker),
                    };
                }
            }
        }
        let (is_live, joins) = joins_of(program, position, body);
        Self { is_slot, is_used_elsewhere, loops: Loops::of(body), is_live, joins }
    }

    pub fn slot_in(&self, address: Value) -> Option<u32> {
        match address {
            Value::Instruction(index) if self.is_slot[index as usize] => Some(index),
            _ => None,
        }
    }
}

/// These are the dominators of the reversed graph, in which node 0 is the exit and each block is one higher.
fn joins_of(program: &Program, position: u32, body: &Body) -> (Vec<bool>, Vec<u32>) {
    let count = body.blocks.len();
    let mut edges = Vec::new();
    for block in (0..count as u32).filter(|&block| !program.aborting.is_doomed(position, block)) {
        let end = body.terminator_of(block);
        let ends_well = |call: usize| {
            let callee = body.callee(call as u32).map(|callee| program.code.meaning(callee));
            callee.is_some_and(|it| {
                matches!(it.builtin, Some(Builtin::Exit | Builtin::Stop))
                    || (it.body.is_some() && call as u32 + 1 == end)
            })
        };
        let opcode = body.instruction(end).opcode;
        if opcode == Opcode::Return || (opcode == Opcode::Unreachable && body.instructions_of(block).any(ends_well)) {
            edges.push((0, block + 1));
        }
        edges.extend(body.normal_successors_of(block).iter().map(|&successor| (successor + 1, block + 1)));
    }
    edges.sort_unstable();
    let first =
        |node| Block { first_instruction: 0, first_successor: edges.partition_point(|edge| edge.0 < node) as u32 };
    let (blocks, successors): (Vec<_>, Vec<_>) =
        ((0..=count as u32).map(first).collect(), edges.iter().map(|edge| edge.1).collect());
    let tree =
        Dominators::of(&Body { symbol: 0, blocks: &blocks, successors: &successors, instructions: &[], operands: &[] });
    let (mut is_live, mut joins) = (vec![false; count], vec![NONE; count]);
    for (&node, &parent) in tree.blocks.iter().zip(&tree.parents).skip(1) {
        is_live[node as usize - 1] = true;
        joins[node as usize - 1] = tree.blocks[parent as usize].wrapping_sub(1);
    }
    (is_live, joins)
}
