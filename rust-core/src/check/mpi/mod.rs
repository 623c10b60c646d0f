//! MPI's objects on a path, and what each routine does to them.

pub mod call;
pub mod datatype;
mod handles;
mod requests;
pub mod state;
mod windows;

use super::machine::{Machine, Stop};
use super::memory::{EVERYTHING, Fill, Storage, Val};
use super::rules;
use super::terms::{FAR, Operator, Term, Trust};
use crate::catalog::constants::Kind;
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, Model, Returns, Role, Routine};
use call::Call;
use state::Phase;

impl<'a> Machine<'a> {
    pub fn call_mpi(
        &mut self,
        symbol: u32,
        routine: &'static Routine,
        model: &'a Model,
        arguments: &[Val],
    ) -> Result<Val, Stop> {
        self.steps += 20;
        if model.returns == Returns::Never
            || arguments.len() < model.fortran_arity.as_ref().map_or(model.arity(), |&it| it.into())
        {
            return Err(Stop::Aborted);
        }
        let mut call = Call::read(self, symbol, routine, model, arguments);
        if self.world.is_some() && self.sample_amounts(&call) {
            call = Call::read(self, symbol, routine, model, arguments);
        }
        let operations = match self.world {
            Some(_) => Some(self.wait_for_partners(&call)?),
            None => {
                rules::on_call(self, &call);
                None
            }
        };
        self.process.unsent.take_if(|_| !call.transfers.is_empty() || call.has(Class::OneSided));
        let made = self.process.mpi.handles.len() as u32;
        let dimensions = (call.procedure == Procedure::DimsCreate).then(|| self.balanced_dimensions(&call)).flatten();
        self.forget_outputs(&call);
        self.update_handles(&call);
        self.update_requests(&call);
        self.update_windows(&call);
        self.free_memory(&call);
        self.answer_query(&call);
        self.answer_empty_probe(&call);
        dimensions.and_then(|sizes| self.put_numbers(&call, 2, &sizes));
        operations.into_iter().for_each(|operations| self.finish_among_ranks(&call, operations, made));
        self.settle_handles();
        if routine.has_class(Class::Initialize) {
            self.process.mpi.phase = Phase::Running(call.event.clone());
        } else if routine.has_class(Class::Finalize) {
            self.process.mpi.phase = Phase::After(call.event.clone());
        } else if call.procedure == Procedure::SessionInit {
            self.process.mpi.phase = Phase::Unknown;
        }
        self.process.mpi.tolerates_errors |= call.procedure == Procedure::SetErrorHandler;
        Ok(match model.returns {
            _ if call.procedure == Procedure::Wtime => Val::Int(self.clock()),
            Returns::Value | Returns::Handle => self.status_code(&call),
            _ => Val::Unset,
        })
    }

    /// A routine that returns has succeeded. Those whose result is no error code convert a handle or an address.
    fn status_code(&mut self, call: &Call) -> Val {
        if crate::catalog::procedure::gives_error_code(call.routine) {
            return Val::Int(0.into());
        }
        call.values.iter().for_each(|&value| self.lose(value));
        Val::Unset
    }

    fn forget_outputs(&mut self, call: &Call) {
        for (position, parameter) in call.parameters().filter(|(_, it)| it.write.is_some()) {
            let Some((object, offset)) = self.resolve(call.addresses[position]) else { continue };
            let length = match call.role(position) {
                Role::Buffer => match call.transfers.iter().find(|it| it.position == position) {
                    Some(transfer) => transfer.span.and_then(|span| self.terms.value(span)),
                    None => continue,
                },
                Role::ErrorCode if call.is_fortran => {
                    self.put(call, position, Val::Int(0.into()));
                    continue;
                }
                Role::Length | Role::Other if call.has(Class::Initialize) => continue,
                // These are set exactly, and what they held matters.
                role if state::is_handle(role) && (!parameter.is_array || role == Role::Request) => continue,
                Role::Status if !parameter.is_array => Some(
                    if self.program.code.library(call.is_fortran) == Some(crate::catalog::constants::Library::Mpich) {
                        20
                    } else {
                        24
                    },
                ),
                _ if parameter.is_array
                    || parameter.write.as_ref().is_some_and(|it| it.extent[..] != [crate::catalog::Term::Element]) =>
                {
                    None
                }
                _ => Some(self.width_of(call, position).into()),
            };
            let fill = self.fill_of_output(call, position, object);
            self.process.memory.refill(object, offset, length, EVERYTHING, fill);
        }
    }

    fn free_memory(&mut self, call: &Call) {
        for (position, _) in call.parameters().filter(|(_, it)| it.is_freed) {
            if let Val::Pointer(object, _) = call.addresses[position]
                && self.process.memory[object].storage == Storage::Heap
                && !state::is_handle(call.role(position))
            {
                self.set_alive(object, false);
            }
        }
    }

    fn answer_query(&mut self, call: &Call) {
        let answer = match call.procedure {
            Procedure::CommRank => Val::Int(self.asked_rank(call)),
            Procedure::CommSize => Val::Int(self.rank_and_size(call, call.values[0]).1),
            Procedure::GetAddress => Val::Int(self.term_of(call.addresses[0])),
            Procedure::TypeSize if let Some(datatype) = self.datatype_of(call.values[0], call.is_fortran) => {
                Val::Int(datatype.size().into())
            }
            Procedure::AllocMem => {
                let size = self.term_of(call.values[0]);
                Val::Pointer(self.allocate(Some(size), Fill::Undefined), 0.into())
            }
            Procedure::Initialized | Procedure::Finalized => Val::Int(
                i64::from(match self.process.mpi.phase {
                    Phase::Unknown => return,
                    Phase::Before => false,
                    Phase::Running(_) => call.procedure == Procedure::Initialized,
                    Phase::After(_) => true,
                })
                .into(),
            ),
            _ => return,
        };
        if let Some((position, _)) = call.parameters().find(|(_, parameter)| parameter.write.is_some()) {
            self.put(call, position, answer);
        }
    }

    /// A matching probe of no process gives a message whose receive touches no buffer.
    fn answer_empty_probe(&mut self, call: &Call) {
        let is_empty = |source| self.is_constant(call, source, Kind::Rank, "MPI_PROC_NULL");
        if let Some(position) = call.positions(Role::Message).next()
            && call.value(Role::Source).is_some_and(is_empty)
        {
            let message = self.value_of(call, "MPI_MESSAGE_NO_PROC");
            self.put(call, position, message);
        }
    }

    pub fn rank_and_size(&mut self, call: &Call, communicator: Val) -> (Term, Term) {
        if let (Some(context), Some(world)) = (self.context_of(call.is_fortran, communicator), &self.world) {
            let (rank, size) = (world.contexts[context].rank_of(world.rank), world.contexts[context].members.len());
            let is_as_in_world = size == world.size() && rank == world.rank;
            return match is_as_in_world {
                true => (world.rank_symbols[rank], world.size_symbol),
                false => ((rank as i64).into(), (size as i64).into()),
            };
        } else if self.world.is_some() {
            return (self.terms.fresh(Trust::Lost, false), self.terms.fresh(Trust::Lost, false));
        }
        let key = match communicator {
            Val::Handle(handle) => Term::from(i64::from(handle) + FAR / 2),
            Val::Pointer(object, _) if self.constant(call, communicator, Kind::Communicator).is_some() => {
                Term::from(i64::from(object) + FAR / 4)
            }
            _ => self.term_of(communicator),
        };
        // A program is seldom meant for every size, so these are not believed as its input is.
        let [rank, size] =
            [0, 1].map(|which| self.terms.derive(Operator::Opaque(1 << 27 | which), key, 0.into(), Trust::Parameter));
        let spare = self.terms.subtract(size, rank);
        for (term, least) in [(rank, 0), (size, 1), (spare, 1)] {
            self.terms.confine(term, least, FAR);
        }
        if let Some(only) = self.program.only_size.get()
            && self.is_constant(call, communicator, Kind::Communicator, "MPI_COMM_WORLD")
        {
            self.terms.confine(size, only, only);
            self.terms.confine(rank, 0, only - 1);
        }
        (rank, size)
    }
}
