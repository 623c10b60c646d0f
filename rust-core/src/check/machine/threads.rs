//! OpenMP's runtime, for a team of one thread that runs each task as soon as it is made.

use super::{Machine, Step};
use crate::catalog::builtins::Builtin;
use crate::catalog::{Action, Model};
use crate::check::kinds::RELEVANT;
use crate::check::memory::{Fill, Val};
use crate::check::process::Outlined;
use crate::check::terms::Trust;
use crate::ir::Category;

/// The runtime's number for a static schedule with a chunk size, whose iterations are in a second loop.
const CHUNKED: i64 = 33;
/// Where a task has its function. The pointer to its shared variables comes first.
const TASK_ENTRY: i64 = 8;

impl Machine<'_> {
    pub(super) fn fork(&mut self, model: &Model, arguments: &[Val]) -> Step {
        let passed = [self.lost(), self.lost()].iter().chain(arguments.iter().skip(model.arity())).copied().collect();
        let outlined = arguments.iter().find(|&&argument| self.body_at(argument).is_some());
        self.call_outlined(outlined.copied().unwrap_or(Val::Unset), passed, Outlined::Team)
    }

    /// Runs a task, if the call is one that starts it.
    pub(super) fn spawn(&mut self, model: &Model, arguments: &[Val]) -> Option<Step> {
        let position = model.parameters.iter().position(|it| it.name == "task" && it.is_freed)?;
        let (object, start) = self.resolve(*arguments.get(position)?)?;
        let (entry, passed) =
            (self.peek(object, start.plus(TASK_ENTRY), 8, Category::Pointer), vec![self.lost(), arguments[position]]);
        // Further arguments are its dependences, or the bounds of a loop of tasks.
        if arguments.len() > position + 1 {
            self.await_pieces();
        }
        Some(self.call_outlined(entry, passed, Outlined::Task))
    }

    fn body_at(&self, address: Val) -> Option<u32> {
        self.program.code.meaning(self.symbol_at(address)?).body
    }

    fn call_outlined(&mut self, function: Val, passed: Vec<Val>, kind: Outlined) -> Step {
        let Some(body) = self.body_at(function) else {
            return self.call_unknown(&passed).and_then(|()| self.finish_call(Val::Unset));
        };
        let (has_mpi, is_watching) = (self.program.kinds_of_body(body) & RELEVANT != 0, self.is_watching());
        match &mut self.world {
            Some(world) => world.has_threads |= has_mpi,
            None if has_mpi || is_watching => {}
            None => return self.skip_body(body, &passed).and_then(|()| self.finish_call(Val::Unset)),
        }
        let depth = self.process.frames.len();
        self.call_body(body, passed)?;
        if self.process.frames.len() > depth {
            self.frame_mut().outlined = Some(kind);
            (kind == Outlined::Task).then(|| self.begin_piece());
        }
        Ok(())
    }

    /// Among ranks the one thread gets all the work. A path of one process leaves its share unknown.
    pub(super) fn call_runtime(&mut self, builtin: Option<Builtin>, model: &Model, arguments: &[Val]) -> Option<Val> {
        let named = |name: &str| Some(*arguments.get(model.parameters.iter().position(|it| it.name == name)?)?);
        let (action, width) = (model.action.as_ref().copied(), if model.name.contains("_8") { 8 } else { 4 });
        // Which thread comes first is not known, so exclusion is taken for order.
        let is_unordered = matches!(action, None | Some(Action::CreateTask | Action::EndExclusive | Action::NextChunk));
        if !is_unordered || builtin == Some(Builtin::Flush) {
            self.await_pieces();
        }
        let result = match action? {
            Action::Single | Action::Master => {
                self.begin_piece();
                self.process.exclusive.push(true);
                1
            }
            Action::Critical | Action::Ordered => {
                self.process.exclusive.push(false);
                0
            }
            Action::EndExclusive => {
                self.process.exclusive.pop().filter(|&is_piece| is_piece).into_iter().for_each(|_| self.end_piece());
                0
            }
            Action::Reduce => 1,
            Action::CreateTask => {
                let [task, shared] = [(); 2].map(|()| self.allocate(None, Fill::Unknown(Trust::Lost)));
                self.store(Val::Pointer(task, 0.into()), Val::Pointer(shared, 0.into()), 8, Category::Pointer);
                self.store(Val::Pointer(task, TASK_ENTRY.into()), named("entry")?, 8, Category::Pointer);
                return Some(Val::Pointer(task, 0.into()));
            }
            _ if self.world.is_none() => return None,
            Action::ThreadId => {
                self.world().timeline().knows_thread = true;
                0
            }
            Action::ThreadCount => 1,
            Action::Worksharing if let Some(stride) = named("stride") => {
                // The next chunk would begin after the end.
                self.store(stride, Val::Int((1 << 30).into()), width, Category::Integer);
                self.store(named("is_last")?, Val::Int(1.into()), 4, Category::Integer);
                self.frame_mut().loops_to_shared = if self.number(named("schedule")?) == Some(CHUNKED) { 2 } else { 1 };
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
                self.frame_mut().loops_to_shared = 1;
                1
            }
            _ => return None,
        };
        Some(Val::Int(result.into()))
    }

    pub(super) fn begin_piece(&mut self) {
        self.world.iter_mut().for_each(|world| world.begin_piece());
    }

    pub(super) fn end_piece(&mut self) {
        self.world.iter_mut().for_each(|world| world.timeline().end_piece());
    }

    pub(super) fn await_pieces(&mut self) {
        self.world.iter_mut().for_each(|world| world.timeline().await_pieces());
    }
}
