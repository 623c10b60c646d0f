//! Calls to libraries other than MPI: through their exact meaning, or through their model.

use super::{Machine, Stop};
use crate::catalog::builtins::Builtin;
use crate::catalog::{self, Model, Returns, Spread};
use crate::check::memory::{EVERYTHING, Fill, Storage, Val};
use crate::check::terms::{Operator, Term, Trust};
use crate::ir::{Category, OperandKind};

impl Machine<'_> {
    pub(super) fn call_builtin(&mut self, builtin: Option<Builtin>, arguments: &[Val]) -> Result<Option<Val>, Stop> {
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
            Some(Builtin::EndOfProgram) => Val::Unset,
            Some(Builtin::Identity) => first,
            Some(Builtin::Real(function)) => {
                let number = |position: usize| match arguments.get(position) {
                    Some(Val::Float(bits)) => Some(f64::from_bits(*bits)),
                    Some(_) => None,
                    None => Some(0.0),
                };
                let (Some(first), Some(second), Some(third)) = (number(0), number(1), number(2)) else {
                    return Ok(None);
                };
                Val::Float(function.apply(first, second, third).to_bits())
            }
            Some(Builtin::AllocateThrough) => {
                let size = self.term_of(argument(2));
                let object = self.allocate(Some(size), Fill::Undefined);
                self.store(first, Val::Pointer(object, 0.into()), 8, Category::Pointer);
                Val::Int(0.into())
            }
            Some(Builtin::NextOption) if self.world.is_some() && self.is_bare_run() => Val::Int((-1).into()),
            Some(Builtin::Environment) if self.world.is_some() && self.is_bare_run() => Val::Int(0.into()),
            Some(Builtin::Minimum | Builtin::Maximum) => {
                [first, second].into_iter().for_each(|it| {
                    if let Val::Int(term) = it {
                        self.sample(term)
                    }
                });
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
            Some(Builtin::OnArrays(routine)) => return Ok(self.call_on_arrays(routine, arguments)),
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

    pub(super) fn call_model(&mut self, symbol: u32, model: &Model, arguments: &[Val]) -> Result<Val, Stop> {
        let builtin = self.program.code.meaning(symbol).builtin;
        if model.returns == Returns::Never {
            return Err(Stop::Aborted);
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
                    self.lone_reader().map_or_else(|| Fill::Shared(self.input()), Fill::Differing)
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
                // After a guess, a constant may be the least size that an allocator allows, and no more than that.
                let is_literal = self.body().call(self.frame().next).1.iter().all(|it| it.kind == OperandKind::Integer);
                let size = size.filter(|size| {
                    size.form != 0 || is_literal || self.process.assumptions == 0 || self.world.is_some()
                });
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
        let count = self.process.count_visit(site);
        let place = i64::from(site.body) << 32 | i64::from(site.instruction);
        let input = self.terms.derive(Operator::Opaque(1 << 25), place.into(), count.into(), Trust::Parameter);
        self.terms.set_input(input);
        input
    }

    pub(super) fn function_of(&mut self, symbol: u32, arguments: &[Val]) -> Val {
        let mut result = Term::from(i64::from(symbol));
        // What is read from the command line is input. What is computed from numbers is not free to take any value.
        let is_input = |&argument: &Val| {
            let object = self.process.memory.known_object(argument).and_then(|it| self.process.memory[it].address);
            object.is_some_and(|address| self.terms.is_input(address))
        };
        let is_input = arguments.iter().any(is_input);
        let trust = if is_input || self.world.is_none() { Trust::Parameter } else { Trust::Lost };
        for &argument in arguments.iter().chain([&Val::Int(0.into())]) {
            let argument =
                self.symbol_at(argument).map_or_else(|| self.term_of(argument), |constant| i64::from(constant).into());
            result = self.terms.derive(Operator::Opaque(1 << 26), result, argument, trust);
        }
        if is_input {
            self.terms.set_input(result);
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
