//! Calls: into a body, past one that is too large, or through the model of an external function.

use super::{Machine, Step, Stop};
use crate::catalog::builtins::Builtin;
use crate::catalog::{self, Action, Model, MpiSymbol, Returns, Spread};
use crate::check::kinds::{self, RELEVANT};
use crate::check::memory::{EVERYTHING, Fill, Storage, Val};
use crate::check::process::Frame;
use crate::check::program::Region;
use crate::check::rules;
use crate::check::terms::{Operator, Term, Trust};
use crate::ir::{Category, Operand, OperandKind};

const MAX_FRAMES: usize = 64;
/// How often a function can be on the stack at once.
const MAX_RECURSION: usize = 2;
/// The weight up to which a function without MPI is entered, and that above which one with MPI is entered only near
/// the start. Each of the latter is also a start of its own.
const PLAIN_WEIGHT: u64 = 1500;
const MPI_WEIGHT: u64 = 30_000;
const NEAR_FRAMES: usize = 2;

impl Machine<'_> {
    pub(super) fn enter(&mut self, body: u32, arguments: Vec<Val>) {
        let registers = vec![Val::Unset; self.program.code.body(body).instructions.len()];
        self.steps += registers.len() as u64 / 64;
        let (objects, loops, joins) = (Vec::new(), Vec::new(), Vec::new());
        self.process.frames.push(Frame { body, block: 0, next: 0, registers, arguments, objects, loops, joins });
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
        self.process.frames.pop();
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

    fn symbol_at(&self, address: Val) -> Option<u32> {
        match address {
            Val::Pointer(object, Term { form: 0, constant: 0 })
                if let Storage::Global(symbol) = self.process.memory[object].storage =>
            {
                Some(symbol)
            }
            _ => None,
        }
    }

    fn finish_call(&mut self, result: Val) -> Step {
        let (body, frame) = (self.body(), self.frame_mut());
        frame.registers[frame.next as usize] = result;
        if frame.next != body.terminator_of(frame.block) {
            frame.next += 1;
            return Ok(());
        }
        let block = frame.block;
        self.jump(body.successors_of(block)[0])
    }

    fn end_program(&mut self) -> Step {
        rules::on_exit(self);
        Err(Stop::Finished)
    }

    fn call_body(&mut self, body: u32, arguments: Vec<Val>) -> Step {
        let (weight, frames) = (self.program.writes_of(body, Region::Function).weight, &self.process.frames);
        let is_affordable = match self.program.kinds_of_body(body) & RELEVANT {
            0 => weight <= PLAIN_WEIGHT,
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

    fn skip_body(&mut self, body: u32, arguments: &[Val]) -> Step {
        let kinds = self.program.kinds_of_body(body);
        self.pass_over(kinds, "a function that may communicate could not be followed")?;
        arguments.iter().filter(|_| kinds & !kinds::QUERIES != 0).for_each(|&argument| self.lose(argument));
        self.forget(&self.program.writes_of(body, Region::Function), arguments);
        Ok(())
    }

    fn call_unknown(&mut self, arguments: &[Val]) -> Step {
        self.pass_over(kinds::UNKNOWN, "an unknown function may communicate")?;
        arguments.iter().for_each(|&argument| self.lose(argument));
        self.process.memory.forget_reachable(arguments.iter().copied(), EVERYTHING);
        self.forget_visible_globals();
        self.settle_handles();
        Ok(())
    }

    /// A parallel region runs as a team of one. What other threads would do in it is passed over.
    fn fork(&mut self, model: &Model, arguments: &[Val]) -> Step {
        let outlined = arguments.iter().find_map(|&argument| self.program.code.meaning(self.symbol_at(argument)?).body);
        let Some(outlined) = outlined else {
            return self.call_unknown(arguments).and_then(|()| self.finish_call(Val::Unset));
        };
        let passed: Vec<_> =
            [self.lost(), self.lost()].iter().chain(arguments.iter().skip(model.arity())).copied().collect();
        if self.program.kinds_of_body(outlined) & RELEVANT == 0 && !self.is_watching() {
            return self.skip_body(outlined, &passed).and_then(|()| self.finish_call(Val::Unset));
        }
        if let Some(world) = &mut self.world {
            world.has_threads |= self.program.kinds_of_body(outlined) & RELEVANT != 0;
        }
        self.call_body(outlined, passed)
    }

    fn call_builtin(&mut self, builtin: Option<Builtin>, arguments: &[Val]) -> Result<Option<Val>, Stop> {
        const IS_LESS: u8 = 40;
        let argument = |position: usize| arguments.get(position).copied().unwrap_or(Val::Undefined);
        let (first, second) = (argument(0), argument(1));
        Ok(Some(match builtin {
            Some(Builtin::Copy | Builtin::Fill) => {
                let (Some((object, offset)), length) = (self.resolve(first), self.term_of(argument(2))) else {
                    return Ok(Some(first));
                };
                let source = if builtin == Some(Builtin::Copy) { self.resolve(second) } else { None };
                source.into_iter().for_each(|(object, offset)| self.touch(object, offset, Some(length), false));
                self.touch(object, offset, Some(length), true);
                let fill = if builtin == Some(Builtin::Fill) && self.number(second) == Some(0) {
                    Fill::Zero
                } else {
                    Fill::Unknown(Trust::Lost)
                };
                match (source, self.terms.value(length)) {
                    (Some(source), Some(length)) => self.copy(object, offset, source, length),
                    (_, length) => {
                        // Handles may have been copied, unseen.
                        let cells =
                            source.into_iter().flat_map(|(source, _)| self.process.memory[source].cells.clone());
                        cells.collect::<Vec<_>>().into_iter().for_each(|cell| self.lose(cell.value));
                        self.process.memory.refill(object, offset, length, EVERYTHING, fill);
                    }
                }
                self.settle_handles();
                first
            }
            Some(Builtin::Exit) if self.number(first) == Some(0) => return self.end_program().map(|()| None),
            Some(Builtin::Exit | Builtin::Stop | Builtin::Throw) => return Err(Stop::Aborted),
            Some(Builtin::Identity) => first,
            Some(Builtin::Minimum | Builtin::Maximum) => {
                let is_less = self.compare(IS_LESS, first, second);
                let Some(is_less) = self.terms.truth(is_less) else { return Ok(None) };
                if is_less == (builtin == Some(Builtin::Minimum)) { first } else { second }
            }
            Some(Builtin::Absolute) if let Some(number) = self.number(first) => Val::Int(number.wrapping_abs().into()),
            Some(Builtin::AreEqual | Builtin::AreUnequal) => {
                let (left, right) = (self.load(first, 4, Category::Integer), self.load(second, 4, Category::Integer));
                let are_equal = self.are_equal(left, right);
                Val::Int(if builtin == Some(Builtin::AreEqual) { are_equal } else { self.terms.not(are_equal) })
            }
            // An array of unknown shape is given the benefit of the doubt.
            Some(Builtin::IsContiguous) => Val::Int(i64::from(self.has_gaps(first) != Some(true)).into()),
            Some(Builtin::CopyIn) => {
                let copy = self.allocate(None, Fill::Unknown(Trust::Lost));
                self.process.memory[copy].storage = Storage::Temporary;
                self.process
                    .memory
                    .forget_reachable(self.process.memory.known_object(first).map(|it| Val::Pointer(it, 0.into())), 1);
                self.store(first, Val::Pointer(copy, 0.into()), 8, Category::Pointer);
                Val::Unset
            }
            Some(Builtin::CopyOut) => {
                if let Val::Pointer(copy, _) = self.load(second, 8, Category::Pointer) {
                    self.set_alive(copy, false);
                }
                self.process.memory.forget_reachable([first], !4);
                Val::Unset
            }
            _ => return Ok(None),
        }))
    }

    /// Reads the element size, the rank, and each dimension's extent and stride from a Fortran descriptor.
    fn has_gaps(&mut self, descriptor: Val) -> Option<bool> {
        let (object, start) = self.resolve(descriptor)?;
        let mut field = |offset: i64, size: u32| {
            let value = self.peek(object, start.plus(offset), size, Category::Integer);
            self.number(value)
        };
        let mut dense_stride = field(8, 8)?;
        for dimension in 0..field(20, 1)?.min(15) {
            let (extent, stride) = (field(32 + 24 * dimension, 8), field(40 + 24 * dimension, 8)?);
            if stride != dense_stride && extent != Some(1) {
                return Some(true);
            }
            dense_stride = dense_stride.checked_mul(extent?)?;
        }
        Some(false)
    }

    fn call_model(&mut self, symbol: u32, model: &Model, arguments: &[Val]) -> Result<Val, Stop> {
        let builtin = self.program.code.meaning(symbol).builtin;
        match (model.action.as_ref(), model.returns) {
            (_, Returns::Never) => return Err(Stop::Aborted),
            (Some(Action::Single | Action::Master | Action::Reduce), _) => return Ok(Val::Int(1.into())),
            _ => {}
        }
        let is_input = model.result.spread == Spread::Varies;
        for (position, &argument) in arguments.iter().enumerate() {
            if let Some(callback) = self.symbol_at(argument).and_then(|symbol| self.program.code.meaning(symbol).body) {
                self.skip_body(callback, &[])?;
            }
            let Some(parameter) =
                model.parameters.get(position).or(model.parameters.last().filter(|_| model.is_variadic))
            else {
                break;
            };
            let is_accessed = parameter.write.is_some()
                || parameter.is_freed
                || (parameter.read.is_some() && position < model.arity());
            let Some((object, offset)) = is_accessed.then(|| self.resolve(argument)).flatten() else { continue };
            if let Some(extent) = parameter.read.as_ref().filter(|_| position < model.arity()) {
                let length = self.extent(extent, model, arguments);
                self.touch(object, offset, length, false);
            }
            if let Some(output) = parameter.write.as_ref() {
                let length = self.extent(&output.extent, model, arguments);
                self.touch(object, offset, length, true);
                let fill = if output.spread == Spread::Varies && builtin.is_none() {
                    Fill::Shared(self.input())
                } else {
                    Fill::Unknown(Trust::Lost)
                };
                match length.and_then(|length| self.terms.value(length)) {
                    None if output.extent.is_empty() && position < model.arity() => {
                        _ = self.process.memory.forget_reachable([argument], EVERYTHING)
                    }
                    // What a variadic argument points to is most often one number.
                    None if let Some(size) = self.process.memory[object].size.filter(|_| offset == 0.into()) => {
                        self.process.memory.refill(object, offset, self.terms.value(size), EVERYTHING, fill)
                    }
                    length => self.process.memory.refill(object, offset, length, EVERYTHING, fill),
                }
            }
            // To free a Fortran descriptor is to free its data.
            if parameter.is_freed
                && matches!(self.process.memory[object].storage, Storage::Heap | Storage::Foreign)
                && parameter.write.is_none()
            {
                if parameter.read.is_some() {
                    self.process.memory.forget_all(object, EVERYTHING);
                    self.settle_handles();
                }
                self.set_alive(object, false);
            }
        }
        self.settle_handles();
        Ok(match (model.returns, builtin) {
            (Returns::Nothing, _) => Val::Unset,
            (_, Some(Builtin::Local)) => Val::Int(self.clock()),
            _ if is_input && model.action.is_none() => Val::Int(self.input()),
            (Returns::Fresh, _) => {
                let size = self.extent(&model.result.extent, model, arguments).filter(|_| builtin.is_some());
                let fills = [(Builtin::Allocate, Fill::Undefined), (Builtin::AllocateZeroed, Fill::Zero)];
                let fill =
                    fills.into_iter().find(|it| Some(it.0) == builtin).map_or(Fill::Unknown(Trust::Lost), |it| it.1);
                Val::Pointer(self.allocate(size, fill), 0.into())
            }
            (Returns::Value, _) if model.action.is_none() && arguments.iter().all(|it| self.is_fixed(*it)) => {
                self.function_of(symbol, arguments)
            }
            _ => Val::Unset,
        })
    }

    /// Whether a value is a number, or points to what does not change: a constant, or the command line.
    fn is_fixed(&self, value: Val) -> bool {
        let object = self.process.memory.known_object(value).map(|object| &self.process.memory[object]);
        object.is_none_or(|it| it.is_constant || it.address.is_some_and(|address| self.terms.is_shared(address)))
    }

    /// What this call reads from outside. Every rank is taken to read the same at the same place.
    fn input(&mut self) -> Term {
        let site = self.site();
        let count = self.process.inputs.entry(site).and_modify(|count| *count += 1).or_default();
        let place = i64::from(site.body) << 32 | i64::from(site.instruction);
        self.terms.derive(Operator::Opaque(1 << 25), place.into(), (*count).into(), Trust::Parameter)
    }

    fn function_of(&mut self, symbol: u32, arguments: &[Val]) -> Val {
        let mut result = Term::from(i64::from(symbol));
        for &argument in arguments.iter().chain([&Val::Int(0.into())]) {
            let argument =
                self.symbol_at(argument).map_or_else(|| self.term_of(argument), |constant| i64::from(constant).into());
            result = self.terms.derive(Operator::Opaque(1 << 26), result, argument, Trust::Parameter);
        }
        Val::Int(result)
    }

    fn extent(&mut self, extent: &[catalog::Term], model: &Model, arguments: &[Val]) -> Option<Term> {
        // These extents are only upper bounds.
        let is_loose = |term: &catalog::Term| matches!(term, catalog::Term::Maximum | catalog::Term::Absolute);
        let mut stack: Vec<Term> = Vec::new();
        for term in extent.iter().take_while(|_| !extent.iter().any(is_loose)) {
            let top = match *term {
                catalog::Term::Number(bytes) => i64::from(u32::from_le_bytes(bytes)).into(),
                catalog::Term::Parameter(at) if model.parameters[usize::from(at)].read.is_none() => {
                    self.term_of(*arguments.get(usize::from(at))?)
                }
                catalog::Term::Add | catalog::Term::Subtract => {
                    let right = stack.pop()?;
                    self.terms.combine(stack.pop()?, if *term == catalog::Term::Add { 1 } else { -1 }, right)
                }
                catalog::Term::Multiply => self.terms.multiply(stack.pop()?, stack.pop()?),
                _ => return None,
            };
            stack.push(top);
        }
        stack.pop()
    }
}
