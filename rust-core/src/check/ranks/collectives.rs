//! Collectives: each rank joins the next of its context, and all leave together.

use super::contexts::{Context, FINALIZE};
use super::messages::Signature;
use super::{Clock, Operation, World};
use crate::catalog::constants::Kind;
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, Role, Routine};
use crate::check::machine::{Machine, Stop};
use crate::check::memory::{Cell, Val};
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
    pub(super) made: Vec<(Vec<usize>, usize)>,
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
    pub(super) split: Option<(i64, i64)>,
    pub(super) output: Option<Transfer>,
    pub(super) payload: Vec<Cell>,
    clock: Clock,
}

impl World {
    /// The running rank joins the next collective of a context.
    fn enter(&mut self, context: usize, entry: Entry, result: Term) -> usize {
        let own = &mut self.contexts[context];
        let rank = own.rank_of(self.rank);
        if own.joined[rank] == own.sequence.len() {
            own.sequence.push(self.collectives.len());
            self.collectives.push(Collective {
                context,
                entries: vec![None; own.members.len()],
                result,
                made: Vec::new(),
            });
        }
        let collective = own.sequence[own.joined[rank]];
        own.joined[rank] += 1;
        self.collectives[collective].entries[rank] = Some(entry);
        collective
    }

    /// The starts of a persistent collective have an order of their own.
    pub(super) fn restart_collective(&mut self, first: usize) -> Operation {
        let members = self.contexts[self.collectives[first].context].members.clone();
        if self.collectives[first].made.is_empty() {
            self.collectives[first].made.push((members.clone(), self.contexts.len()));
            self.contexts.push(Context::of(members, Vec::new()));
        }
        let Collective { entries, made, result, .. } = &self.collectives[first];
        let own = entries.iter().flatten().find(|entry| entry.rank == self.rank).cloned();
        let own =
            Entry { output: None, clock: self.clock().clone(), ..own.expect("a rank starts only what it has made") };
        Operation::Collective(self.enter(made[0].1, own, *result))
    }
}

impl Machine<'_> {
    pub(super) fn join_collective(&mut self, call: &Call) -> Result<Option<Operation>, Stop> {
        let over = call
            .routine
            .collective_over
            .as_ref()
            .and_then(|name| call.parameters().position(|(_, it)| it.name == *name));
        let context = match over {
            _ if call.has(Class::Finalize) => FINALIZE,
            // No library waits in these.
            Some(at) if call.procedure == Procedure::Free && call.role(at) == Role::Communicator => return Ok(None),
            _ if call.procedure == Procedure::CommCreate && call.value(Role::Tag).is_some() => {
                let (members, world) =
                    (self.group_of(call).ok_or(Stop::Undecided("a group is not known"))?, self.world());
                if !members.contains(&world.rank) {
                    return Ok(None);
                }
                *world.group_contexts.entry(members.clone()).or_insert_with(|| {
                    world.contexts.push(Context::of(members, Vec::new()));
                    world.contexts.len() - 1
                })
            }
            _ if over.is_some_and(|at| call.role(at) == Role::Group)
                || call.value(Role::Tag).or(call.value(Role::Rank)).is_some() =>
            {
                return Err(Stop::Undecided("this routine is not modelled"));
            }
            _ => over
                .and_then(|at| self.context_of(call.is_fortran, call.values[at]))
                .ok_or(Stop::Undecided("a communicator is not known"))?,
        };
        let (entry, result) = (self.entry_of(call, context), self.terms.fresh(Trust::Lost, true));
        let world = self.world();
        let (collective, rank) = (world.enter(context, entry, result), world.contexts[context].rank_of(world.rank));
        let entries = world.collectives[collective].entries.clone();
        if rules::on_collective(self, call, &entries, rank) {
            Err(Stop::Faulty)
        } else {
            Ok(Some(Operation::Collective(collective)))
        }
    }

    fn entry_of(&mut self, call: &Call, context: usize) -> Entry {
        let size = self.world().contexts[context].members.len();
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
            split: self.split_of(call, context),
            output: call.transfers.iter().find(|it| it.is_written && call.has(Class::Collective)).cloned(),
            payload: input.map(|it| self.payload_of(it)).unwrap_or_default(),
            clock: self.world().clock().clone(),
            operation,
        }
    }

    fn signature_for(&mut self, call: &Call, side: &str, peer: i64) -> Option<Signature> {
        let find = |name: &str| {
            let is_sided = |own: &str| own.strip_prefix(side).is_some_and(|rest| rest.trim_end_matches('s') == name);
            call.parameters().position(|(_, it)| is_sided(&it.name) || it.name.trim_start_matches("data") == name)
        };
        let count = find("count").filter(|_| call.has(Class::Collective) && !call.has(Class::Neighbourhood))?;
        let datatype = find("type")?;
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

        self.deliver_data(&entries, rank, result);
    }
}
