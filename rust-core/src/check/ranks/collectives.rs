//! Collectives: each rank joins the next of its context, and all leave together.

use super::contexts::{Context, FINALIZE};
use super::messages::Signature;
use super::{Clock, Operation};
use crate::catalog::constants::Kind;
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, RmaCounter, Role, Routine};
use crate::check::machine::{Machine, Stop};
use crate::check::memory::{Cell, EVERYTHING, Fill, Val};
use crate::check::mpi::call::{Call, Transfer};
use crate::check::process::Event;
use crate::check::rules;
use crate::check::terms::{Term, Trust};

pub struct Collective {
    pub context: usize,
    /// By rank in the context.
    pub entries: Vec<Option<Entry>>,
    /// Stands for a result that is not known, but is the same on all ranks.
    result: Term,
    /// The contexts that it has made, each with its colour.
    made: Vec<(Vec<usize>, usize)>,
}

#[derive(Clone)]
pub struct Entry {
    pub rank: usize,
    pub routine: &'static Routine,
    pub event: Event,
    pub root: Option<i64>,
    /// A predefined operation's name, or an empty text for the program's own.
    pub operation: Option<&'static str>,
    pub assertion: Option<i64>,
    /// What it sends to, and receives from, each rank.
    pub sends: Vec<Option<Signature>>,
    pub receives: Vec<Option<Signature>>,
    /// The colour and the key of a split.
    split: Option<(i64, i64)>,
    output: Option<Transfer>,
    payload: Vec<Cell>,
    clock: Clock,
}

impl Machine<'_> {
    pub(super) fn join_collective(&mut self, call: &Call) -> Result<Option<Operation>, Stop> {
        let over = call
            .routine
            .collective_over
            .as_ref()
            .and_then(|name| call.parameters().position(|(_, it)| it.name == *name));
        let is_modelled = !matches!(over.map(|at| call.role(at)), Some(Role::Group))
            && call.value(Role::Tag).is_none()
            && call.value(Role::Rank).is_none();
        let context = match over {
            _ if call.has(Class::Finalize) => FINALIZE,
            // No library waits in these.
            Some(at) if call.procedure == Procedure::Free && call.role(at) == Role::Communicator => return Ok(None),
            _ if !is_modelled => return Err(Stop::Undecided("this routine is not modelled")),
            _ => over
                .and_then(|at| self.context_of(call.is_fortran, call.values[at]))
                .ok_or(Stop::Undecided("a communicator is not known"))?,
        };
        let size = self.world().contexts[context].members.len();
        let (entry, result) = (self.entry_of(call, size), self.terms.fresh(Trust::Lost, true));
        let world = self.world();
        let own = &mut world.contexts[context];
        let rank = own.rank_of(world.rank);
        if own.joined[rank] == own.sequence.len() {
            own.sequence.push(world.collectives.len());
            world.collectives.push(Collective { context, entries: vec![None; size], result, made: Vec::new() });
        }
        let collective = own.sequence[own.joined[rank]];
        own.joined[rank] += 1;
        world.collectives[collective].entries[rank] = Some(entry);
        let entries = world.collectives[collective].entries.clone();
        if rules::on_collective(self, call, &entries, rank) {
            Err(Stop::Faulty)
        } else {
            Ok(Some(Operation::Collective(collective)))
        }
    }

    fn entry_of(&mut self, call: &Call, size: usize) -> Entry {
        let number = |machine: &Self, role| machine.number(call.value(role)?);
        let operation = call.value(Role::Operation).and_then(|it| {
            if let Val::Handle(_) = it { Some("") } else { Some(self.constant(call, it, Kind::Operation)?.name) }
        });
        let input = call.transfers.first().filter(|it| !it.is_written || call.transfers.len() == 1);
        Entry {
            rank: self.world().rank,
            routine: call.routine,
            event: call.event.clone(),
            root: number(self, Role::Root),
            assertion: number(self, Role::Assertion),
            sends: (0..size as i64).map(|peer| self.signature_for(call, "send", peer)).collect(),
            receives: (0..size as i64).map(|peer| self.signature_for(call, "recv", peer)).collect(),
            split: number(self, Role::Color)
                .or((call.procedure == Procedure::CommSplitType).then_some(0))
                .zip(number(self, Role::Key)),
            output: call.transfers.iter().find(|it| it.is_written && call.has(Class::Collective)).cloned(),
            payload: input.map(|it| self.payload_of(it)).unwrap_or_default(),
            clock: self.world.as_ref().map(|world| world.clocks[world.rank].clone()).unwrap_or_default(),
            operation,
        }
    }

    fn signature_for(&mut self, call: &Call, side: &str, peer: i64) -> Option<Signature> {
        let find = |names: [String; 3]| call.parameters().position(|(_, it)| names.iter().any(|name| it.name == *name));
        let count = find([format!("{side}count"), format!("{side}counts"), "count".to_owned()])
            .filter(|_| call.has(Class::Collective))?;
        let datatype = find([format!("{side}type"), format!("{side}types"), "datatype".to_owned()])?;
        if !call.is_significant(self, count) || (call.has(Class::Reduce) && call.name_of(count) == "recvcounts") {
            return None;
        }
        let [count, datatype] = [count, datatype]
            .map(|at| if call.model.parameters[at].is_array { self.element(call, at, peer) } else { call.values[at] });
        Signature::of(&*self.datatype_of(datatype, call.is_fortran)?, self.number(count)?)
    }

    pub(super) fn deliver_collective(&mut self, call: &Call, position: usize, made: u32) {
        let world = self.world();
        let collective = &world.collectives[position];
        let (entries, result): (Vec<_>, _) =
            (collective.entries.iter().flatten().cloned().collect(), collective.result);
        let rank = world.contexts[collective.context].rank_of(world.rank);
        let (own, has) = (&entries[rank], |class| entries[rank].routine.has_class(class));
        // Only the flow of data orders what ranks do.
        for (other, entry) in (0..).zip(&entries) {
            let is_heard = match own.root {
                Some(root) if has(Class::OneToAll) => other == root,
                Some(root) => root == rank as i64,
                None => !has(Class::Scan) || other < rank as i64,
            };
            is_heard.then(|| world.learn(&entry.clock));
        }
        if (made as usize) < self.process.mpi.handles.len() {
            self.make_context(call, position, &entries, made);
        }

        let Some(output) = &own.output else { return };
        let span = output.span.and_then(|span| self.terms.value(span));
        let is_uniform = has(Class::Bcast)
            || has(Class::Allgather)
            || (has(Class::Reduce) && own.root.is_none() && own.sends[0].is_some());
        if let (Some((object, start)), true) = (output.place, is_uniform && output.is_dense) {
            self.process.memory.refill(object, start, span, EVERYTHING, Fill::Shared(result));
        }
        if let (true, Some(root)) = (has(Class::Bcast), own.root.and_then(|root| entries.get(root as usize))) {
            self.put_payload(output, 0, &root.payload);
        } else if let (true, Some(span)) = (has(Class::Gather), span) {
            let senders = (0..).zip(&entries).filter(|(_, entry)| entry.sends[0].is_some());
            senders.for_each(|(other, entry)| {
                self.put_payload(output, other * (span / entries.len() as i64), &entry.payload)
            });
        } else if let Some(cell) = reduced(&entries).filter(|_| has(Class::Reduce) && own.sends[0].is_some()) {
            self.put_payload(output, 0, &[cell]);
        }
    }

    fn make_context(&mut self, call: &Call, position: usize, entries: &[Entry], made: u32) -> Option<()> {
        let (own, old) = (self.world().rank, self.world().collectives[position].context);
        let Context { mut members, mut grid, .. } = self.world().contexts[old].clone();
        match call.procedure {
            Procedure::CommSplit | Procedure::CommSplitType => {
                let mut all: Vec<_> =
                    entries.iter().map(|entry| Some((entry.split?, entry.rank))).collect::<Option<_>>()?;
                let colour = all.iter().find(|it| it.1 == own)?.0.0;
                all.sort_by_key(|it| it.0);
                (members, grid) =
                    (all.iter().filter(|it| it.0.0 == colour && colour >= 0).map(|it| it.1).collect(), Vec::new());
            }
            Procedure::CommCreate => members = self.group_of(call)?,
            Procedure::CartCreate => {
                let count = self.number(call.values[1])?;
                grid = self
                    .numbers(call, 2, count)?
                    .into_iter()
                    .zip(self.numbers(call, 3, count)?)
                    .map(|(size, wraps)| (size, wraps != 0))
                    .collect();
                members = members
                    .get(
                        ..grid.iter().try_fold(1usize, |all, it| {
                            all.checked_mul(usize::try_from(it.0).ok().filter(|&size| size > 0)?)
                        })?,
                    )?
                    .to_vec();
            }
            Procedure::CommDup => {}
            _ if call.counter() == Some(RmaCounter::Win) || call.has(Class::Io) => {}
            _ => return None,
        }
        self.process.mpi.handles[made as usize].is_null = i64::from(!members.contains(&own)).into();
        let world = self.world();
        let known = world.collectives[position].made.iter().find(|it| it.0 == members).map(|it| it.1);
        let context = known.unwrap_or(world.contexts.len());
        if known.is_none() {
            world.collectives[position].made.push((members.clone(), context));
            world.contexts.push(Context::of(members, grid));
        }
        world.context_of.insert((own, made), context);
        if call.counter() == Some(RmaCounter::Win) {
            self.expose(call, context, made);
        }
        None
    }
}

/// The reduction of the first integer, if every rank's is known.
fn reduced(entries: &[Entry]) -> Option<Cell> {
    let operation: fn(i64, i64) -> i64 = match entries[0].operation? {
        "MPI_SUM" => i64::wrapping_add,
        "MPI_MAX" => i64::max,
        "MPI_MIN" => i64::min,
        "MPI_LOR" => |left, right| (left != 0 || right != 0).into(),
        "MPI_LAND" => |left, right| (left != 0 && right != 0).into(),
        _ => return None,
    };
    let number = |entry: &Entry| match entry.payload.first()? {
        Cell { offset: Term { constant: 0, .. }, value: Val::Int(Term { form: 0, constant }), .. } => Some(*constant),
        _ => None,
    };
    let result = entries.iter().map(number).collect::<Option<Vec<_>>>()?.into_iter().reduce(operation)?;
    Some(Cell { value: Val::Int(result.into()), ..entries[0].payload[0] })
}
