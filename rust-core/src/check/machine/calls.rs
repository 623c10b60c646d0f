//! Calls: into a body, past one that is too large, or on to a library.

use super::{Machine, Step, Stop};
use crate::catalog::{Action, MpiSymbol};
use crate::check::kinds::{self, RELEVANT};
use crate::check::memory::{EVERYTHING, Storage, Val};
use crate::check::process::{Frame, Outlined};
use crate::check::program::Region;
use crate::check::rules;
use crate::check::terms::Term;
use crate::ir::{Operand, OperandKind};

const MAX_FRAMES: usize = 64;
/// How often a function can be on the stack at once.
const MAX_RECURSION: usize = 2;
/// The weight up to which a function without MPI is entered, and that above which one with MPI is entered only near
/// the start. Each of the latter is also a start of its own.
const PLAIN_WEIGHT: u64 = 1500;
const MPI_WEIGHT: u64 = 30_000;
const NEAR_FRAMES: usize = 2;
/// From a start other than `main`, a function with MPI is entered only this deep.
const MPI_FRAMES: usize = 10;

impl Machine<'_> {
    pub(super) fn enter(&mut self, body: u32, arguments: Vec<Val>) {
        let registers = vec![Val::Unset; self.program.code.body(body).instructions.len()];
        self.steps += registers.len() as u64 / 64;
        self.process.frames.push(Frame { body, registers, arguments, ..Frame::default() });
    }

    pub(super) fn leave(&mut self, result: Option<&Operand>) -> Step {
        let result = result.map_or(Val::Unset, |operand| self.evaluate(operand));
        if self.process.frames.len() == 1 && self.process.knows_globals {
            // Fortran's main program returns nothing.
            return if result == Val::Unset || self.number(result) == Some(0) {
                self.end_program()
            } else {
                Err(Stop::Aborted)
            };
        }
        self.process.mpi.returned = Some(result);
        if let Some(join) = self.frame().joins.first() {
            self.process.end_guards(join.guards);
        }
        self.frame().objects.clone().into_iter().for_each(|object| self.set_alive(object, false));
        self.process.mpi.returned = None;
        match self.process.frames.pop().and_then(|frame| frame.outlined) {
            Some(Outlined::Team) => self.await_pieces(),
            Some(Outlined::Task) => self.end_piece(),
            None => {}
        }
        if self.process.frames.is_empty() { Err(Stop::Finished) } else { self.finish_call(result) }
    }

    pub(super) fn call(&mut self, operands: &[Operand]) -> Step {
        let mut arguments: Vec<_> = operands.iter().map(|operand| self.evaluate(operand)).collect();
        let symbol = arguments.pop().and_then(|callee| self.symbol_at(callee));
        let Some((symbol, meaning)) = symbol.map(|symbol| (symbol, self.program.code.meaning(symbol))) else {
            let site = self.site();
            match self.program.targets(site.body, site.instruction) {
                Some(targets) => targets.iter().try_for_each(|&target| self.skip_body(target, &arguments))?,
                None => self.call_unknown(&arguments)?,
            }
            return self.finish_call(Val::Unset);
        };
        let result = match (meaning.body, meaning.identity, meaning.model) {
            (Some(body), ..) => return self.call_body(body, arguments),
            (_, MpiSymbol::Routine(spelling), Some(model)) => {
                self.call_mpi(symbol, spelling.routine, model, &arguments)?
            }
            _ if let Some(result) = self.call_builtin(meaning.builtin, &arguments)? => result,
            (_, _, Some(model)) if model.action == Some(Action::Parallel) && model.is_variadic => {
                return self.fork(model, &arguments);
            }
            (_, _, Some(model))
                if model.action == Some(Action::Task)
                    && let Some(step) = self.spawn(model, &arguments) =>
            {
                return step;
            }
            (_, _, Some(model)) if let Some(result) = self.call_runtime(meaning.builtin, model, &arguments) => result,
            (_, _, Some(model)) => self.call_model(symbol, model, &arguments)?,
            _ if self.program.kinds_of_symbol(symbol) == 0 => self.function_of(symbol, &arguments),
            _ => self.call_unknown(&arguments).map(|()| Val::Unset)?,
        };
        self.finish_call(result)
    }

    pub(super) fn skip_static_constructors(&mut self) {
        let code = self.program.code;
        let lists = code
            .module
            .symbols
            .iter()
            .filter(|it| it.name == b"llvm.global_ctors" && it.initial.kind == OperandKind::Aggregate);
        let entries = lists
            .flat_map(|list| code.module.pieces_of(list.initial))
            .filter(|piece| piece.value.kind == OperandKind::Symbol);
        for body in entries.filter_map(|piece| code.meaning(piece.value.index).body) {
            _ = self.skip_body(body, &[]);
        }
    }

    pub(super) fn symbol_at(&self, address: Val) -> Option<u32> {
        match address {
            Val::Pointer(object, Term { form: 0, constant: 0 })
                if let Storage::Global(symbol) = self.process.memory[object].storage =>
            {
                Some(symbol)
            }
            _ => None,
        }
    }

    pub(super) fn finish_call(&mut self, result: Val) -> Step {
        let (body, frame) = (self.body(), self.frame_mut());
        frame.registers[frame.next as usize] = result;
        if frame.next != body.terminator_of(frame.block) {
            frame.next += 1;
            return Ok(());
        }
        let block = frame.block;
        self.jump(body.successors_of(block)[0])
    }

    pub(super) fn end_program(&mut self) -> Step {
        rules::on_exit(self);
        Err(Stop::Finished)
    }

    pub(super) fn call_body(&mut self, body: u32, arguments: Vec<Val>) -> Step {
        let writes = self.program.writes_of(body, Region::Function);
        let (weight, frames) = (writes.weight, &self.process.frames);
        let is_affordable = match self.program.kinds_of_body(body) & RELEVANT {
            0 => {
                weight <= PLAIN_WEIGHT
                    || ((self.world.is_some() || self.may_keep_rank(body, &arguments)) && !writes.is_only_numeric())
            }
            _ if frames.len() >= MPI_FRAMES && !self.process.knows_globals => false,
            _ => weight <= MPI_WEIGHT || frames.len() < NEAR_FRAMES || self.world.is_some(),
        };
        if is_affordable
            && frames.len() < MAX_FRAMES
            && frames.iter().filter(|frame| frame.body == body).count() < MAX_RECURSION
        {
            self.enter(body, arguments);
            return Ok(());
        }
        if self.program.aborting.always_aborts(body) {
            return Err(Stop::Aborted);
        }
        self.skip_body(body, &arguments)?;
        self.finish_call(Val::Unset)
    }

    /// A function that sets a program up is handed the rank, and shows which variables will hold it.
    fn may_keep_rank(&self, body: u32, arguments: &[Val]) -> bool {
        self.process.knows_globals
            && self.program.code.body(body).instructions.len() as u64 <= PLAIN_WEIGHT
            && arguments
                .iter()
                .any(|argument| matches!(argument, Val::Int(term) if term.form != 0 && self.terms.is_source(*term)))
    }

    pub(super) fn skip_body(&mut self, body: u32, arguments: &[Val]) -> Step {
        let kinds = self.program.kinds_of_body(body);
        self.pass_over(kinds, "a function that may communicate could not be followed")?;
        arguments.iter().filter(|_| kinds & !kinds::QUERIES != 0).for_each(|&argument| self.lose(argument));
        self.forget(&self.program.writes_of(body, Region::Function), arguments);
        Ok(())
    }

    pub(super) fn call_unknown(&mut self, arguments: &[Val]) -> Step {
        self.pass_over(kinds::UNKNOWN, "an unknown function may communicate")?;
        arguments.iter().for_each(|&argument| self.lose(argument));
        self.process.memory.forget_reachable(arguments.iter().copied(), EVERYTHING);
        self.forget_visible_globals();
        self.settle_handles();
        Ok(())
    }
}
