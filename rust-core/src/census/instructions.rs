//! The instruction census.

pub use crate::bridge::results::InstructionCounts;
use crate::ir::{Body, Loops, Opcode};

impl InstructionCounts {
    pub fn of(body: &Body) -> Self {
        let loops = Loops::of(body);
        Self {
            all: body.instructions.len() as u64,
            blocks: body.blocks.len() as u64,
            loads: body.find(Opcode::Load).count() as u64,
            stores: body.find(Opcode::Store).count() as u64,
            loops: loops.headers.len() as u64,
            outer_loops: loops.headers.iter().filter(|&&header| loops.depth_of(header) == 1).count() as u64,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.all += other.all;
        self.blocks += other.blocks;
        self.loads += other.loads;
        self.stores += other.stores;
        self.loops += other.loops;
        self.outer_loops += other.outer_loops;
    }
}
