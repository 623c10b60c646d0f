//! Communicators, groups and Cartesian grids, as lists of ranks.

use super::collectives::Entry;
use crate::catalog::constants::Kind;
use crate::catalog::procedure::Procedure;
use crate::catalog::{Class, RmaCounter, Role};
use crate::check::machine::Machine;
use crate::check::memory::Val;
use crate::check::mpi::call::Call;
use crate::ir::Category;

/// A communicator, or the group of a window or a file. Each has its own order of collectives.
#[derive(Clone, Default)]
pub struct Context {
    /// Ranks of the world.
    pub members: Vec<usize>,
    /// Its collectives, and how many of them each member has joined.
    pub sequence: Vec<usize>,
    pub joined: Vec<usize>,
    /// Each dimension's size, and whether it is periodic.
    pub grid: Vec<(i64, bool)>,
}

/// After these comes each rank's `MPI_COMM_SELF`.
const WORLD: usize = 0;
pub const FINALIZE: usize = 1;

impl Context {
    pub fn of(members: Vec<usize>, grid: Vec<(i64, bool)>) -> Self {
        Self { joined: vec![0; members.len()], members, sequence: Vec::new(), grid }
    }

    pub fn initial(size: usize) -> Vec<Self> {
        let groups = [(0..size).collect(), (0..size).collect()].into_iter().chain((0..size).map(|rank| vec![rank]));
        groups.map(|members| Self::of(members, Vec::new())).collect()
    }

    pub fn rank_of(&self, member: usize) -> usize {
        self.members.iter().position(|&other| other == member).unwrap_or_default()
    }

    fn coordinates(&self, rank: i64) -> Vec<i64> {
        let stride = |dimension: usize| self.grid[dimension + 1..].iter().map(|it| it.0).product::<i64>();
        (0..self.grid.len()).map(|dimension| rank / stride(dimension) % self.grid[dimension].0).collect()
    }

    fn rank_at(&self, coordinates: &[i64]) -> Option<i64> {
        let mut axes = self.grid.iter().zip(coordinates);
        axes.try_fold(0, |rank, (&(size, is_periodic), &at)| {
            (is_periodic || (0..size).contains(&at)).then(|| rank * size + at.rem_euclid(size))
        })
    }
}

impl Machine<'_> {
    pub fn context_of(&self, is_fortran: bool, value: Val) -> Option<usize> {
        let world = self.world.as_ref()?;
        match value {
            Val::Handle(handle) => world.context_of.get(&(world.rank, handle)).copied(),
            _ => match self.constant_in(is_fortran, value, Kind::Communicator)?.name {
                "MPI_COMM_WORLD" => Some(WORLD),
                "MPI_COMM_SELF" => Some(FINALIZE + 1 + world.rank),
                _ => None,
            },
        }
    }

    pub(super) fn make_context(&mut self, call: &Call, position: usize, entries: &[Entry], made: u32) -> Option<()> {
        let (own, old) = (self.world().rank, self.world().collectives[position].context);
        let Context { mut members, mut grid, .. } = self.world().contexts[old].clone();
        match call.procedure {
            Procedure::CommSplit | Procedure::CommSplitType | Procedure::CartSub => {
                let mut all: Vec<_> =
                    entries.iter().map(|entry| Some((entry.split?, entry.rank))).collect::<Option<_>>()?;
                let colour = all.iter().find(|it| it.1 == own)?.0.0;
                all.sort_by_key(|it| it.0);
                members = all.iter().filter(|it| it.0.0 == colour && colour >= 0).map(|it| it.1).collect();
                let kept = if call.procedure == Procedure::CartSub {
                    self.numbers(call, 1, grid.len() as i64)?
                } else {
                    Vec::new()
                };
                grid = grid.into_iter().zip(kept).filter(|(_, kept)| *kept != 0).map(|(axis, _)| axis).collect();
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

    /// The colour and the key with which a rank joins a split. A part of a grid is one too.
    pub(super) fn split_of(&mut self, call: &Call, context: usize) -> Option<(i64, i64)> {
        let number = |machine: &Self, role| machine.number(call.value(role)?);
        if call.procedure != Procedure::CartSub {
            return number(self, Role::Color)
                .or((call.procedure == Procedure::CommSplitType).then_some(0))
                .zip(number(self, Role::Key));
        }
        let (own, context) = (self.world().rank, self.world().contexts[context].clone());
        let (kept, rank) = (self.numbers(call, 1, context.grid.len() as i64)?, context.rank_of(own) as i64);
        let corner: Vec<_> =
            context.coordinates(rank).iter().zip(kept).map(|(&at, kept)| if kept != 0 { 0 } else { at }).collect();
        Some((context.rank_at(&corner)?, rank)).filter(|_| !context.grid.is_empty())
    }

    pub(super) fn group_of(&mut self, call: &Call) -> Option<Vec<usize>> {
        match call.value(Role::Group)? {
            Val::Handle(handle) => {
                let world = self.world();
                world.groups.get(&(world.rank, handle)).cloned()
            }
            value => self.is_constant(call, value, Kind::Group, "MPI_GROUP_EMPTY").then(Vec::new),
        }
    }

    /// Gives the exact answers of local routines. What is left out stays unknown.
    pub(super) fn answer_among_ranks(&mut self, call: &Call, made: u32) -> Option<()> {
        let own = self.world().rank;
        let context = call
            .values
            .first()
            .and_then(|&first| self.context_of(call.is_fortran, first))
            .map(|it| self.world().contexts[it].clone());
        let number = |machine: &Self, position: usize| machine.number(*call.values.get(position)?);
        let group = match call.procedure {
            Procedure::CommGroup | Procedure::WinGetGroup => context?.members,
            Procedure::GroupIncl | Procedure::GroupExcl => {
                let (old, named) = (self.group_of(call)?, self.numbers(call, 2, number(self, 1)?)?);
                match call.procedure {
                    Procedure::GroupIncl => {
                        named.iter().map(|&rank| old.get(rank as usize).copied()).collect::<Option<_>>()?
                    }
                    _ => (0..).zip(old).filter(|(rank, _)| !named.contains(rank)).map(|(_, member)| member).collect(),
                }
            }
            Procedure::CartShift => {
                let (context, dimension, step) = (context?, number(self, 1)? as usize, number(self, 2)?);
                for (position, step) in [(3, -step), (4, step)] {
                    let mut coordinates = context.coordinates(context.rank_of(own) as i64);
                    *coordinates.get_mut(dimension)? += step;
                    let neighbour = context
                        .rank_at(&coordinates)
                        .map_or(self.value_of(call, "MPI_PROC_NULL"), |rank| Val::Int(rank.into()));
                    self.put(call, position, neighbour);
                }
                return None;
            }
            Procedure::GroupSize => {
                let size = self.group_of(call)?.len();
                return self.put_numbers(call, 1, &[size as i64]);
            }
            Procedure::CartGet => {
                let context = context?;
                let (sizes, periods): (Vec<_>, Vec<_>) =
                    context.grid.iter().map(|&(size, wraps)| (size, i64::from(wraps))).unzip();
                self.put_numbers(call, 2, &sizes);
                self.put_numbers(call, 3, &periods);
                return self.put_numbers(call, 4, &context.coordinates(context.rank_of(own) as i64));
            }
            Procedure::CartCoords => return self.put_numbers(call, 3, &context?.coordinates(number(self, 1)?)),
            Procedure::CartRank => {
                let context = context?;
                let rank = context.rank_at(&self.numbers(call, 1, context.grid.len() as i64)?)?;
                return self.put_numbers(call, 2, &[rank]);
            }
            Procedure::GetCount => {
                let ((object, offset), size) =
                    (self.resolve(call.addresses[0])?, self.datatype_of(call.values[1], call.is_fortran)?.size());
                let bytes = self.peek(object, offset.plus(self.status_fields(call)?[2]), 4, Category::Integer);
                let bytes = self.number(bytes).filter(|bytes| bytes.checked_rem(size) == Some(0))?;
                return self.put_numbers(call, 2, &[bytes / size]);
            }
            _ => return None,
        };
        self.world().groups.insert((own, made), group).map(|_| ())
    }

    /// `MPI_Dims_create`, which must read its array before the call's effects forget it.
    pub fn balanced_dimensions(&mut self, call: &Call) -> Option<Vec<i64>> {
        let (nodes, count) =
            (self.number(call.values[0]).filter(|nodes| (1..=64).contains(nodes))?, self.number(call.values[1])?);
        let mut sizes = self.numbers(call, 2, count)?;
        let mut rest = nodes
            .checked_div(sizes.iter().filter(|&&size| size != 0).try_fold(1i64, |all, &size| all.checked_mul(size))?)?;
        let mut free = vec![1; sizes.iter().filter(|&&size| size == 0).count()];
        while let Some(prime) =
            (2..=rest).rfind(|&factor| rest % factor == 0 && (2..factor).all(|other| factor % other != 0))
        {
            *free.iter_mut().min()? *= prime;
            rest /= prime;
        }
        free.sort_unstable();
        sizes.iter_mut().filter(|size| **size == 0).for_each(|size| *size = free.pop().unwrap_or(1));
        Some(sizes)
    }

    pub fn put_numbers(&mut self, call: &Call, position: usize, numbers: &[i64]) -> Option<()> {
        (0..)
            .zip(numbers)
            .for_each(|(index, &number)| self.put_element(call, position, index, Val::Int(number.into())));
        Some(())
    }
}
