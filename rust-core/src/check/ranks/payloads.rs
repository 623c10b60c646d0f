//! Carries known numbers from rank to rank, so that control flow which depends on them folds.

use super::collectives::Entry;
use crate::catalog::Class;
use crate::check::machine::Machine;
use crate::check::memory::{Cell, EVERYTHING, Fill, Val};
use crate::check::mpi::call::Transfer;
use crate::check::terms::Term;

/// More values than this are not carried.
const MAX_PAYLOAD: usize = 256;

impl Machine<'_> {
    /// The numbers in a buffer that mean the same on any rank.
    pub(super) fn payload_of(&self, transfer: &Transfer) -> Vec<Cell> {
        let (Some((object, start)), Some(span)) =
            (transfer.place, transfer.span.and_then(|span| self.terms.value(span)).filter(|_| transfer.is_dense))
        else {
            return Vec::new();
        };
        let cells = self.process.memory.snapshot(object, start, span).0.into_iter().take(MAX_PAYLOAD);
        cells
            .filter_map(|cell| match cell.value {
                Val::Int(term) if self.terms.is_shared(term) => {
                    Some(Cell { value: Val::Int(self.terms.simplified(term)), ..cell })
                }
                Val::Float(_) => Some(cell),
                _ => None,
            })
            .collect()
    }

    pub(super) fn put_payload(&mut self, transfer: &Transfer, shift: i64, payload: &[Cell]) {
        if let Some((object, start)) = transfer.place.filter(|_| transfer.is_dense) {
            payload.iter().for_each(|cell| {
                self.process.memory.store(object, Cell { offset: start.plus(shift + cell.offset.constant), ..*cell })
            });
        }
    }

    /// Fills a rank's output of a collective. `result` stands for what is not known of it.
    pub(super) fn deliver_data(&mut self, entries: &[Entry], rank: usize, result: Term) {
        let (own, has) = (&entries[rank], |class| entries[rank].routine.has_class(class));
        let Some(output) = own.output.as_ref().filter(|_| !has(Class::Neighbourhood)) else { return };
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
            let senders = (0..).zip(entries).filter(|(_, entry)| entry.sends[0].is_some());
            senders.for_each(|(other, entry)| {
                self.put_payload(output, other * (span / entries.len() as i64), &entry.payload)
            });
        } else if let (true, Some(span)) = (has(Class::Scatter) || has(Class::Alltoall), span) {
            let senders =
                entries.iter().enumerate().filter(|(other, _)| own.root.is_none_or(|root| root == *other as i64));
            let block = if own.root.is_some() { span } else { span / entries.len() as i64 };
            for (at, (_, entry)) in (0..).zip(senders) {
                let start = rank as i64 * block;
                let part: Vec<_> = entry
                    .payload
                    .iter()
                    .filter(|cell| (start..start + block).contains(&cell.offset.constant))
                    .copied()
                    .collect();
                self.put_payload(output, at * block - start, &part);
            }
        } else if let Some(cell) = reduced(entries).filter(|_| has(Class::Reduce) && own.sends[0].is_some()) {
            self.put_payload(output, 0, &[cell]);
        }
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
