//! Follows one path through the code, with symbols for what is not known.

mod arithmetic;
mod arrays;
mod calls;
mod chooser;
mod control;
mod libraries;
mod storage;
mod threads;

pub use chooser::Chooser;

use super::finding::Site;
use super::memory::{Fill, Storage, Val};
use super::process::{Frame, Process};
use super::program::Program;
use super::reporter::Reporter;
use super::terms::{Term, Terms, Trust};
use crate::ir::{Body, Category, NONE, Opcode, Operand, OperandKind};

pub struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub reporter: &'a mut Reporter,
    pub chooser: &'a mut Chooser,
    pub terms: Terms,
    pub process: Process,
    /// The other ranks, where a few are evaluated together.
    pub world: Option<Box<super::ranks::World>>,
    /// What makes values differ between ranks. A term names one by its position, counted from 1.
    pub sources: Vec<super::divergence::Source>,
    pub argument_count: Option<Term>,
    /// The difference of the operands of the last comparison, if that is a constant.
    last_distance: Option<i64>,
    pub steps: u64,
    pub limit: u64,
}

/// Why a path does not go on.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Finished,
    Aborted,
    /// It waits for another rank.
    Blocked,
    /// A finding leaves nothing to say of what follows.
    Faulty,
    OutOfSteps,
    Undecided(&'static str),
}

pub type Step = Result<(), Stop>;

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program<'a>, reporter: &'a mut Reporter, chooser: &'a mut Chooser, limit: u64) -> Self {
        Self {
            program,
            reporter,
            chooser,
            terms: Terms::default(),
            process: Process::default(),
            world: None,
            sources: Vec::new(),
            argument_count: None,
            last_distance: None,
            steps: 0,
            limit,
        }
    }

    /// Starts the process at a function. At `main`, the program's own start is known.
    pub fn start(&mut self, body: u32, is_main: bool) {
        let arity = self.program.code.module.symbol(self.program.code.body(body).symbol).arity;
        let argument = |position: u32| match is_main {
            true => self.terms.derive(super::terms::Operator::Opaque(position), 0.into(), 0.into(), Trust::Input),
            false => self.terms.fresh(Trust::Parameter, false),
        };
        let arguments: Vec<_> = (0..arity).map(argument).collect();
        if is_main {
            arguments.iter().for_each(|&argument| self.terms.confine(argument, 1, super::terms::FAR));
            arguments.iter().for_each(|&argument| self.terms.set_input(argument));
            self.argument_count = arguments.first().copied();
            self.process.knows_globals = true;
            self.process.mpi.phase = super::mpi::state::Phase::Before;
        }
        self.enter(body, arguments.into_iter().map(Val::Int).collect());
        if is_main {
            self.skip_static_constructors();
        }
    }

    pub fn run(&mut self) -> Stop {
        loop {
            if let Err(stop) = self.step() {
                return stop;
            }
        }
    }

    pub fn frame(&self) -> &Frame {
        self.process.frames.last().expect("a running process has a frame")
    }

    fn frame_mut(&mut self) -> &mut Frame {
        self.process.frames.last_mut().expect("a running process has a frame")
    }

    pub fn body(&self) -> &'a Body<'a> {
        self.program.code.body(self.frame().body)
    }

    pub fn site(&self) -> Site {
        Site { body: self.frame().body, instruction: self.frame().next }
    }

    /// Whether a load or a store can conflict with anything.
    fn is_watching(&self) -> bool {
        !self.process.mpi.pending.is_empty() || self.world.as_ref().is_some_and(|world| world.remote.has_windows())
    }

    /// Among ranks, code with MPI cannot be passed over.
    fn pass_over(&mut self, kinds: super::kinds::Kinds, reason: &'static str) -> Step {
        self.process.skip(kinds, super::process::FULL_DOUBT, false);
        let matters = kinds & (super::kinds::RELEVANT | super::kinds::UNKNOWN) & !super::kinds::EXITS != 0;
        if matters && self.world.is_some() { Err(Stop::Undecided(reason)) } else { Ok(()) }
    }

    pub fn lost(&mut self) -> Val {
        Val::Int(self.terms.fresh(Trust::Lost, false))
    }

    /// A value as a number. A handle that is used as one can no longer be followed.
    pub fn term_of(&mut self, value: Val) -> Term {
        match value {
            Val::Int(term) => term,
            Val::Float(bits) => (bits as i64).into(),
            Val::Pointer(object, offset) => {
                let address = self.process.memory.address_of(&mut self.terms, object);
                self.terms.combine(address, 1, offset)
            }
            _ => {
                self.lose(value);
                self.terms.fresh(Trust::Lost, false)
            }
        }
    }

    pub fn number(&self, value: Val) -> Option<i64> {
        if let Val::Int(term) = value { self.terms.value(term) } else { None }
    }

    pub fn evaluate(&mut self, operand: &Operand) -> Val {
        let value = match operand.kind {
            OperandKind::Instruction => self.frame().registers[operand.index as usize],
            OperandKind::Argument => self.frame().arguments.get(operand.index as usize).copied().unwrap_or(Val::Unset),
            OperandKind::Integer => Val::Int(operand.value.into()),
            OperandKind::Float => Val::Float(operand.value as u64),
            OperandKind::Symbol => Val::Pointer(self.global(operand.index), operand.value.into()),
            OperandKind::Aggregate => {
                let object = self.process.memory.allocate(Storage::Stack, None, Fill::Zero);
                self.initialise(object, *operand, 0);
                Val::Aggregate(object)
            }
            _ => Val::Unset,
        };
        if value != Val::Unset {
            return value;
        }
        let lost = self.lost();
        if operand.kind == OperandKind::Instruction {
            self.frame_mut().registers[operand.index as usize] = lost;
        }
        lost
    }

    fn step(&mut self) -> Step {
        self.steps += 1;
        if self.steps + self.program.effort.get() > self.limit {
            return Err(Stop::OutOfSteps);
        }
        let (body, at) = (self.body(), self.frame().next);
        let (instruction, operands) = (body.instruction(at), body.operands_of(at));
        let shape = self.program.shape(self.frame().body);
        let result = match instruction.opcode {
            Opcode::Alloca if shape.is_slot[at as usize] => Val::Undefined,
            Opcode::Alloca => self.allocate_local(instruction, &operands[0]),
            Opcode::Load => match shape.slot_in(operands[0].get()) {
                Some(_) => self.evaluate(&operands[0]),
                None => {
                    let address = self.evaluate(&operands[0]);
                    self.load(address, instruction.size, instruction.category)
                }
            },
            Opcode::Store => {
                let value = self.evaluate(&operands[0]);
                let slot = shape.slot_in(operands[1].get());
                let value = self.stored_under_branch(value, slot.map(|slot| self.frame().registers[slot as usize]));
                if let Some(slot) = slot {
                    self.frame_mut().registers[slot as usize] = value;
                    if instruction.category == Category::Pointer && body.instruction(slot).base_type != NONE {
                        self.learn_pointee(value, body.instruction(slot).base_type, 0);
                    }
                } else {
                    let address = self.evaluate(&operands[1]);
                    self.store(address, value, instruction.size, instruction.category);
                }
                Val::Unset
            }
            Opcode::Atomic => {
                let (address, value) = (self.evaluate(&operands[0]), self.lost());
                self.store(address, value, instruction.size.min(8), Category::Other);
                Val::Unset
            }
            Opcode::LifetimeStart | Opcode::LifetimeEnd => {
                let address = self.evaluate(&operands[0]);
                if let (Val::Pointer(object, _), None) = (address, shape.slot_in(operands[0].get())) {
                    self.set_alive(object, instruction.opcode == Opcode::LifetimeStart);
                }
                Val::Unset
            }
            Opcode::Call => return self.call(operands),
            Opcode::Return => return self.leave(operands.first()),
            Opcode::Branch | Opcode::Switch => return self.branch(instruction.opcode, operands),
            Opcode::Unreachable => return Err(Stop::Aborted),
            Opcode::Other if at == body.terminator_of(self.frame().block) => {
                return Err(Stop::Undecided("it has a computed jump"));
            }
            Opcode::Other | Opcode::Marker => Val::Unset,
            _ => self.compute(instruction, operands),
        };
        let frame = self.frame_mut();
        frame.registers[at as usize] = result;
        frame.next += 1;
        Ok(())
    }
}
