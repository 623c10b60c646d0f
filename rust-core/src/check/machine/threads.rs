//! OpenMP's runtime, for a team of one thread.

use super::{Machine, Step};
use crate::catalog::{Action, Model};
use crate::check::kinds::RELEVANT;
use crate::check::memory::Val;
use crate::ir::Category;

impl Machine<'_> {
    pub(super) fn fork(&mut self, model: &Model, arguments: &[Val]) -> Step {
        let outlined = arguments.iter().find_map(|&argument| self.program.code.meaning(self.symbol_at(argument)?).body);
        let Some(outlined) = outlined else {
            return self.call_unknown(arguments).and_then(|()| self.finish_call(Val::Unset));
        };
        let passed: Vec<_> =
            [self.lost(), self.lost()].iter().chain(arguments.iter().skip(model.arity())).copied().collect();
        let has_mpi = self.program.kinds_of_body(outlined) & RELEVANT != 0;
        let is_watching = self.is_watching();
        match &mut self.world {
            Some(world) => world.has_threads |= has_mpi,
            None if has_mpi || is_watching => {}
            None => return self.skip_body(outlined, &passed).and_then(|()| self.finish_call(Val::Unset)),
        }
        self.call_body(outlined, passed)
    }

    /// Among ranks the one thread gets all the work. A path of one process leaves its share unknown.
    pub(super) fn call_runtime(&mut self, model: &Model, arguments: &[Val]) -> Option<Val> {
        let named = |name: &str| Some(*arguments.get(model.parameters.iter().position(|it| it.name == name)?)?);
        let width = if model.name.contains("_8") { 8 } else { 4 };
        let result = match model.action.as_ref()? {
            Action::Single | Action::Master | Action::Reduce => 1,
            _ if self.world.is_none() => return None,
            Action::ThreadId => 0,
            Action::ThreadCount => 1,
            Action::Worksharing if let Some(stride) = named("stride") => {
                // The next chunk would begin after the end.
                self.store(stride, Val::Int((1 << 30).into()), width, Category::Integer);
                self.store(named("is_last")?, Val::Int(1.into()), 4, Category::Integer);
                0
            }
            Action::Worksharing => {
                self.process.chunk = Some([named("lower")?, named("upper")?, named("step")?]);
                0
            }
            Action::NextChunk => {
                let Some(chunk) = self.process.chunk.take() else { return Some(Val::Int(0.into())) };
                for (name, value) in ["lower", "upper", "stride"].into_iter().zip(chunk) {
                    self.store(named(name)?, value, width, Category::Integer);
                }
                1
            }
            _ => return None,
        };
        Some(Val::Int(result.into()))
    }
}
