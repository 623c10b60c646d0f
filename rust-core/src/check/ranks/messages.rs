//! Point-to-point messages, and their matching.

use super::{Clock, Operation, World};
use crate::catalog::constants::{Kind, Library};
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, Role, Routine};
use crate::check::machine::{Machine, Stop};
use crate::check::memory::{Cell, Val};
use crate::check::mpi::call::{Call, Transfer};
use crate::check::mpi::datatype::{Class as Element, Datatype};
use crate::check::process::Event;
use crate::check::rules;
use crate::ir::Category;

#[derive(Default)]
pub struct Messages {
    pub all: Vec<Message>,
    /// Those without a partner, oldest first.
    pub open: Vec<usize>,
    /// The probes that have taken a send for a receive that is yet to come.
    matched: Vec<usize>,
}

/// A send, a receive or a probe. Ranks are those of the world.
#[derive(Clone)]
pub struct Message {
    pub rank: usize,
    pub is_send: bool,
    pub context: usize,
    /// This and the next are none for a wildcard.
    pub peer: Option<usize>,
    pub tag: Option<i64>,
    pub signature: Option<Signature>,
    pub routine: &'static Routine,
    pub event: Event,
    pub partner: Option<usize>,
    transfer: Option<Transfer>,
    payload: Vec<Cell>,
    pub clock: Clock,
    /// When it was posted.
    pub posted: super::Moment,
    takes_message: bool,
}

/// The elements that are sent, in order: runs of a class, a size and a count.
#[derive(Clone, PartialEq)]
pub struct Signature(pub Vec<(Element, i64, i64)>);

impl Signature {
    pub fn of(datatype: &Datatype, count: i64) -> Option<Self> {
        // Packed data matches anything, and need not have the same size.
        let count = Some(count).filter(|count| (0..1 << 31).contains(count) && datatype.name() != "MPI_PACKED")?;
        let is_uniform =
            datatype.runs.windows(2).all(|pair| (pair[0].class, pair[0].size) == (pair[1].class, pair[1].size));
        let runs = match datatype.runs.first() {
            Some(first) if is_uniform => vec![(
                first.class,
                first.size,
                (datatype.size() / first.size).checked_mul(count).filter(|&it| it < 1 << 48)?,
            )],
            _ => datatype.repeated(count)?.iter().map(|run| (run.class, run.size, run.count)).collect(),
        };
        Some(Self(runs.into_iter().filter(|run| run.2 > 0).collect()))
    }

    pub fn bytes(&self) -> i64 {
        self.0.iter().map(|(_, size, count)| size * count).sum()
    }
}

impl Message {
    pub fn is_done(&self) -> bool {
        self.partner.is_some() || Procedure::of(self.routine) == Procedure::BufferedSend
    }

    pub fn is_partitioned(&self) -> bool {
        self.routine.has_class(Class::Partitioned)
    }

    fn accepts(&self, send: &Self) -> bool {
        self.is_partitioned() == send.is_partitioned()
            && !self.is_send
            && send.is_send
            && (send.context, send.peer) == (self.context, Some(self.rank))
            && self.peer.is_none_or(|peer| peer == send.rank)
            && self.tag.is_none_or(|tag| Some(tag) == send.tag)
    }
}

impl Messages {
    /// The first send of each rank that a receive can take. An earlier receive has the first claim.
    fn candidates(&self, receive: usize) -> Vec<usize> {
        let mut sends: Vec<_> =
            self.open.iter().copied().filter(|&send| self.all[receive].accepts(&self.all[send])).collect();
        sends.sort_by_key(|&send| self.all[send].rank);
        sends.dedup_by_key(|send| self.all[*send].rank);
        sends.retain(|&send| {
            !self
                .open
                .iter()
                .take_while(|&&other| other != receive)
                .any(|&other| self.all[other].accepts(&self.all[send]))
        });
        sends
    }

    /// The messages and the bytes from each rank to each.
    pub fn traffic(&self, size: usize) -> (Vec<Vec<u64>>, Vec<Vec<Option<i64>>>) {
        let (mut messages, mut bytes) = (vec![vec![0; size]; size], vec![vec![Some(0); size]; size]);
        for (send, to) in self.all.iter().filter(|it| it.is_send).filter_map(|it| Some((it, it.peer?))) {
            messages[send.rank][to] += 1;
            bytes[send.rank][to] =
                bytes[send.rank][to].zip(send.signature.as_ref()).map(|(sum, more)| sum + more.bytes());
        }
        (messages, bytes)
    }
}

impl Machine<'_> {
    pub(super) fn messages_of(&mut self, call: &Call) -> Result<Vec<Message>, Stop> {
        let context = call
            .value(Role::Communicator)
            .and_then(|it| self.context_of(call.is_fortran, it))
            .ok_or(Stop::Undecided("a communicator is not known"))?;
        let mut messages = Vec::new();
        for (role, is_send) in [(Role::Destination, true), (Role::Source, false)] {
            let Some(peer) =
                call.value(role).filter(|&peer| !self.is_constant(call, peer, Kind::Rank, "MPI_PROC_NULL"))
            else {
                continue;
            };
            let tag = if is_send { call.positions(Role::Tag).next() } else { call.positions(Role::Tag).last() };
            let exact = |value: Val, kind| match self.constant(call, value, kind) {
                Some(_) => Ok(None),
                None => self.number(value).map(Some).ok_or(Stop::Undecided("a rank or a tag is not known")),
            };
            let (peer, tag) =
                (exact(peer, Kind::Rank)?, exact(tag.map_or(Val::Unset, |at| call.values[at]), Kind::Tag)?);
            let transfer =
                call.transfers.iter().find(|it| it.is_written != is_send || call.transfers.len() == 1).cloned();
            let signature = self.signature_of(transfer.as_ref());
            let world = self.world();
            let peer = peer
                .map(|peer| {
                    world.contexts[context]
                        .members
                        .get(peer as usize)
                        .copied()
                        .ok_or(Stop::Undecided("a rank does not exist"))
                })
                .transpose()?;
            let (routine, event, payload, clock) = (call.routine, call.event.clone(), Vec::new(), Clock::default());
            messages.push(Message {
                rank: world.rank,
                is_send,
                context,
                peer,
                tag,
                signature,
                routine,
                event,
                partner: None,
                transfer,
                payload,
                clock,
                posted: (0, 0),
                takes_message: call.value(Role::Message).is_some(),
            });
        }
        Ok(messages)
    }

    pub(super) fn post(&mut self, mut message: Message) -> Operation {
        message.payload = message
            .transfer
            .as_ref()
            .filter(|_| message.is_send && !message.is_partitioned())
            .map(|it| self.payload_of(it))
            .unwrap_or_default();
        let world = self.world();
        (message.clock, message.posted) = (world.clock().clone(), world.now());
        let posted = world.messages.all.len();
        world.messages.open.push(posted);
        world.messages.all.push(message);
        self.match_exact();
        Operation::Message(posted)
    }

    pub(super) fn receive_matched(&mut self, call: &Call) -> Result<Operation, Stop> {
        let transfer = call.transfers.first().cloned();
        let signature = self.signature_of(transfer.as_ref());
        let World { messages, rank, .. } = self.world();
        let probes: Vec<_> = messages.matched.extract_if(.., |probe| messages.all[*probe].rank == *rank).collect();
        let [probe] = probes[..] else { return Err(Stop::Undecided("a message is not known")) };
        let (probe, receive) = (messages.all[probe].clone(), messages.all.len());
        let send = probe.partner;
        messages.all.push(Message { routine: call.routine, event: call.event.clone(), transfer, signature, ..probe });
        send.into_iter().for_each(|send| self.pair(send, receive));
        Ok(Operation::Message(receive))
    }

    fn signature_of(&self, transfer: Option<&Transfer>) -> Option<Signature> {
        Signature::of(transfer?.datatype.as_ref()?, self.terms.value(transfer?.count?)?)
    }

    fn match_exact(&mut self) {
        loop {
            let messages = &self.world().messages;
            let mut exact = messages
                .open
                .iter()
                .filter(|&&receive| !messages.all[receive].is_send && messages.all[receive].peer.is_some());
            let (pair, cost) = (
                exact.find_map(|&receive| Some((*messages.candidates(receive).first()?, receive))),
                messages.open.len().pow(2) as u64 / 16,
            );
            self.steps += cost;
            let Some((send, receive)) = pair else { return };
            self.pair(send, receive);
        }
    }

    /// A wildcard waits until no rank can move, so that every send that it could take is there to choose from.
    pub(super) fn match_wildcard(&mut self) -> bool {
        let messages = &self.world().messages;
        let mut choices = messages.open.iter().map(|&receive| (receive, messages.candidates(receive)));
        let Some((receive, sends)) = choices.find(|(_, sends)| !sends.is_empty()) else { return false };
        let (site, ranks): (_, Vec<_>) =
            (messages.all[receive].event.chain[0], sends.iter().map(|&send| messages.all[send].rank).collect());
        let rank = if ranks.len() > 1 { self.chooser.choose(site, &ranks, true) } else { ranks[0] };
        self.pair(sends[ranks.iter().position(|&other| other == rank).unwrap_or_default()], receive);
        self.match_exact();
        true
    }

    fn pair(&mut self, send: usize, receive: usize) {
        let messages = &mut self.world().messages;
        let is_probe = messages.all[receive].routine.has_class(Class::Probe);
        messages.all[receive].partner = Some(send);
        let keeps_send = is_probe && !messages.all[receive].takes_message;
        messages.open.retain(|&open| open != receive && (open != send || keeps_send));
        messages.matched.extend((is_probe && !keeps_send).then_some(receive));
        if !is_probe {
            messages.all[send].partner = Some(receive);
            let (send, receive) = (messages.all[send].clone(), messages.all[receive].clone());
            rules::on_match(self, &send, &receive);
        }
    }

    pub(super) fn deliver_message(&mut self, call: &Call, position: usize) {
        let world = self.world();
        let own = world.messages.all[position].clone();
        let partner = own.partner.map(|partner| world.messages.all[partner].clone());
        if let Some(flag) = call.positions(Role::Flag).next().filter(|_| call.has(Class::Probe)) {
            self.put_numbers(call, flag, &[partner.is_some().into()]);
            self.world().messages.open.retain(|&open| open != position);
        }
        let Some(partner) =
            partner.filter(|_| !own.is_send || Procedure::of(own.routine) == Procedure::SynchronousSend)
        else {
            return;
        };
        self.world().learn(&partner.clock);
        if own.is_send {
            return;
        }
        own.transfer.iter().for_each(|transfer| self.put_payload(transfer, 0, &partner.payload));
        let status = call
            .positions(Role::Status)
            .next()
            .filter(|&at| !call.model.parameters[at].is_array)
            .map(|at| call.addresses[at]);
        let status = status
            .filter(|&status| self.constant(call, status, Kind::Status).is_none())
            .and_then(|status| self.resolve(status));
        if let (Some((object, start)), Some(fields)) = (status, self.status_fields(call)) {
            let source = self.world().contexts[own.context].rank_of(partner.rank) as i64;
            for (offset, value) in
                fields.into_iter().zip([Some(source), partner.tag, partner.signature.map(|it| it.bytes())])
            {
                value.into_iter().for_each(|value| {
                    self.store(Val::Pointer(object, start.plus(offset)), Val::Int(value.into()), 4, Category::Integer)
                });
            }
        }
    }

    /// Where a status has its source, its tag and, for these checks, its bytes.
    pub(super) fn status_fields(&self, call: &Call) -> Option<[i64; 3]> {
        Some(if self.program.code.library(call.is_fortran)? == Library::Mpich { [8, 12, 0] } else { [0, 4, 16] })
    }
}
