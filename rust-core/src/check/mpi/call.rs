//! One call to MPI, with its arguments read by their roles.

use std::rc::Rc;

use super::datatype::Datatype;
use super::state::is_handle;
use crate::catalog::constants::{Constant, Kind, Library};
use crate::catalog::procedure::Procedure;
use crate::catalog::{self, Class, Keep, Model, Parameter, Passing, RmaCounter, Role, Routine};
use crate::check::machine::Machine;
use crate::check::memory::{Storage, Val};
use crate::check::process::Event;
use crate::check::terms::Term;
use crate::ir::Category;

pub struct Call<'a> {
    pub routine: &'static Routine,
    pub procedure: Procedure,
    pub model: &'a Model,
    pub is_fortran: bool,
    is_large: bool,
    pub event: Event,
    /// The arguments as they are passed.
    pub addresses: Vec<Val>,
    /// The same, but that a scalar which is passed by address and read is here itself.
    pub values: Vec<Val>,
    /// Whether this process is the root, where the routine has one and that is known.
    pub is_root: Option<bool>,
    pub transfers: Vec<Transfer>,
}

/// A buffer that a call really uses.
#[derive(Clone)]
pub struct Transfer {
    pub position: usize,
    pub place: Option<(u32, Term)>,
    /// In all. For a vector collective, this is up to the end of the last block.
    pub count: Option<Term>,
    pub datatype: Option<Rc<Datatype>>,
    /// The bytes from its start to the end of its last element.
    pub span: Option<Term>,
    /// Whether it uses every byte of that.
    pub is_dense: bool,
    /// Whether its place in its object follows from a guess, such as that a stride is zero.
    pub is_guessed: bool,
    pub is_written: bool,
    pub keep: Option<Keep>,
}

impl<'a> Call<'a> {
    pub fn read(
        machine: &mut Machine,
        symbol: u32,
        routine: &'static Routine,
        model: &'a Model,
        arguments: &[Val],
    ) -> Self {
        let name = machine.program.code.module.symbol(symbol).name;
        let mut call = Self {
            procedure: machine.program.procedures[symbol as usize],
            is_fortran: model.fortran_arity.is_some(),
            is_large: catalog::spelling::Spelling::of(name).is_some_and(|it| it.is_large),
            event: machine.process.event(),
            addresses: arguments.to_vec(),
            values: arguments.to_vec(),
            is_root: None,
            transfers: Vec::new(),
            routine,
            model,
        };
        for (position, parameter) in call.parameters() {
            let role = call.role(position);
            let is_scalar =
                !parameter.is_array && parameter.read.as_ref().is_some_and(|it| it[..] == [catalog::Term::Element]);
            if role == Role::Buffer && name.ends_with(b"_f08ts_") {
                call.addresses[position] = machine.load(arguments[position], 8, Category::Pointer);
                call.values[position] = call.addresses[position];
            } else if parameter.passing == Passing::Pointer && is_scalar && role != Role::Status && role != Role::Buffer
            {
                call.values[position] = machine.element(&call, position, 0);
            }
        }
        if let (Some(root), Some(communicator)) = (call.value(Role::Root), call.value(Role::Communicator)) {
            let rank = machine.rank_and_size(&call, communicator).0;
            let is_root = machine.are_equal(root, Val::Int(machine.terms.simplified(rank)));
            call.is_root = machine.terms.truth(is_root);
        }
        let buffers: Vec<_> = call.positions(Role::Buffer).collect();
        call.transfers = buffers.into_iter().filter_map(|position| call.transfer(machine, position)).collect();
        call
    }

    /// Those that the call gives.
    pub fn parameters(&self) -> impl Iterator<Item = (usize, &'a Parameter)> + use<'a> {
        self.model.parameters.iter().enumerate().take(self.addresses.len())
    }

    pub fn role(&self, position: usize) -> Role {
        self.model.parameters[position].role.as_ref().copied().unwrap_or(Role::Other)
    }

    pub fn positions(&self, role: Role) -> impl Iterator<Item = usize> + use<'a> {
        self.parameters().filter(move |(_, it)| it.role == Some(role)).map(|(position, _)| position)
    }

    pub fn value(&self, role: Role) -> Option<Val> {
        self.positions(role).next().map(|position| self.values[position])
    }

    /// The first parameter whose name ends in one of these.
    pub fn named(&self, endings: &[&str]) -> Option<usize> {
        self.parameters().position(|(_, it)| endings.iter().any(|ending| it.name.ends_with(ending)))
    }

    pub fn name_of(&self, position: usize) -> &'a str {
        &self.model.parameters[position].name
    }

    pub fn has(&self, class: Class) -> bool {
        self.routine.has_class(class)
    }

    pub fn counter(&self) -> Option<RmaCounter> {
        self.routine.counter.as_ref().copied()
    }

    pub fn is_one_sided_transfer(&self) -> bool {
        matches!(self.counter(), Some(RmaCounter::Put | RmaCounter::Get | RmaCounter::Accumulate))
    }

    /// Whether MPI looks at an argument. That of a root is taken to matter if some rank may be the root.
    pub fn is_significant(&self, machine: &Machine, position: usize) -> bool {
        let is_in_place =
            |buffer: usize| machine.is_constant(self, self.addresses[buffer], Kind::Buffer, "MPI_IN_PLACE");
        let buffer = match self.name_of(position) {
            name if name.starts_with("send") || name == "sdispls" => Some("sendbuf"),
            name if name.starts_with("recv") || name == "rdispls" => Some("recvbuf"),
            _ => None,
        };
        let is_ignored =
            buffer.and_then(|it| self.named(&[it])).is_some_and(is_in_place) && self.named(&["datatype"]).is_none();
        let is_unused_origin = self.name_of(position).starts_with("origin")
            && self
                .value(Role::Operation)
                .is_some_and(|it| machine.is_constant(self, it, Kind::Operation, "MPI_NO_OP"));
        // Across two groups the root is a special rank, and most arguments mean nothing to it.
        let is_across = self
            .value(Role::Root)
            .is_some_and(|root| machine.constant(self, root, Kind::Rank).is_some_and(|it| it.name != "MPI_ANY_SOURCE"));
        !is_ignored
            && !is_unused_origin
            && !is_across
            && (!self.model.parameters[position].is_root_only || self.is_root != Some(false))
    }

    fn transfer(&self, machine: &mut Machine, position: usize) -> Option<Transfer> {
        let parameter = &self.model.parameters[position];
        let peer = self
            .value(if parameter.write.is_some() { Role::Source } else { Role::Destination })
            .or(self.value(Role::Target));
        let is_special = machine
            .constant(self, self.addresses[position], Kind::Buffer)
            .is_some_and(|it| it.name == "MPI_IN_PLACE" || self.is_fortran);
        let has_no_peer = peer.is_some_and(|peer| machine.is_constant(self, peer, Kind::Rank, "MPI_PROC_NULL"))
            || self
                .value(Role::Message)
                .is_some_and(|it| machine.is_constant(self, it, Kind::Message, "MPI_MESSAGE_NO_PROC"));
        if is_special || has_no_peer || !self.is_significant(machine, position) {
            return None;
        }
        let extent =
            parameter.write.as_ref().map(|it| &it.extent).filter(|it| !it.is_empty()).or(parameter.read.as_ref())?;
        let (mut count, mut datatype_at) = ((!extent.is_empty()).then_some(Term::from(1)), None);
        for term in extent.iter() {
            let factor = match *term {
                catalog::Term::Parameter(at) => machine.term_of(self.values[usize::from(at)]),
                // A neighbourhood or a remote group has another size, but not less than one.
                catalog::Term::Ranks(at) if machine.is_whole_group(self, self.values[usize::from(at)]) => {
                    machine.rank_and_size(self, self.values[usize::from(at)]).1
                }
                catalog::Term::SizeOf(at) => {
                    datatype_at = Some(usize::from(at));
                    continue;
                }
                _ => continue,
            };
            count = count.map(|count| machine.terms.multiply(count, factor));
        }
        let is_vector = extent.is_empty();
        if is_vector {
            let side = parameter.name.get(..4).unwrap_or_default();
            datatype_at = self.named(&[&format!("{side}type"), "datatype"]);
            count = self.end_of_blocks(machine, side);
        }
        let datatype = match datatype_at {
            Some(at) => machine.datatype_of(self.values[at], self.is_fortran),
            None => (!is_vector).then(|| Datatype::bytes().into()),
        };
        let span = count.zip(datatype.as_ref()).map(|(count, datatype)| {
            let stride = machine.terms.multiply(count.plus(-1), datatype.extent.into());
            if machine.terms.bounds(count).1 <= 0 { 0.into() } else { stride.plus(datatype.end()) }
        });
        Some(Transfer {
            position,
            place: machine.resolve(self.addresses[position]),
            is_dense: !is_vector && datatype.as_ref().is_some_and(|it| it.is_dense()),
            is_guessed: matches!(self.addresses[position], Val::Pointer(_, offset) if machine.terms.has_guessed_part(offset)),
            is_written: parameter.write.is_some(),
            keep: parameter.keep.as_ref().copied(),
            count,
            datatype,
            span,
        })
    }

    /// For a vector collective, the elements up to the end of its last block.
    fn end_of_blocks(&self, machine: &mut Machine, side: &str) -> Option<Term> {
        let communicator = self
            .value(Role::Communicator)
            .filter(|&it| machine.is_whole_group(self, it) && !self.has(Class::Neighbourhood))?;
        let size = machine.rank_and_size(self, communicator).1;
        let (counts, displacements) = (
            self.named(&[&format!("{side}counts")])?,
            self.named(&[&format!("{}displs", &side[..1])])
                .or(self.parameters().position(|(_, it)| it.name == "displs"))?,
        );
        let size = machine.terms.value(size)?;
        let blocks =
            machine.numbers(self, counts, size)?.into_iter().zip(machine.numbers(self, displacements, size)?);
        Some(
            blocks
                .filter(|block| block.0 > 0)
                .map(|(count, start)| count.saturating_add(start))
                .max()
                .unwrap_or(0)
                .into(),
        )
    }
}

impl Machine<'_> {
    /// The size of what a parameter points to.
    pub fn width_of(&self, call: &Call, position: usize) -> u32 {
        let (role, name) = (call.role(position), call.name_of(position));
        let is_address_sized = match role {
            _ if is_handle(role) => {
                !call.is_fortran && (role == Role::File || self.program.code.library(false) != Some(Library::Mpich))
            }
            Role::Displacement if name.starts_with("array_of") || name == "stride" => {
                call.is_large || !matches!(call.procedure, Procedure::TypeIndexed | Procedure::TypeVector)
            }
            Role::Displacement => call.is_large || !name.ends_with("displs") && name != "disp",
            Role::Size => {
                name != "disp_unit"
                    && call.procedure != Procedure::TypeSize
                    && (name == "extent" || call.has(Class::OneSided) || call.procedure == Procedure::AllocMem)
            }
            Role::Count => call.is_large,
            _ => matches!(role, Role::Address | Role::Attribute),
        };
        if is_address_sized { 8 } else { 4 }
    }

    fn slot_of(&mut self, call: &Call, position: usize, index: i64) -> Option<(Val, u32, Category)> {
        let ((object, offset), width) = (self.resolve(call.addresses[position])?, self.width_of(call, position));
        let is_pointer = width == 8 && (is_handle(call.role(position)) || call.name_of(position) == "baseptr");
        Some((
            Val::Pointer(object, offset.plus(index * i64::from(width))),
            width,
            if is_pointer { Category::Pointer } else { Category::Integer },
        ))
    }

    pub fn element(&mut self, call: &Call, position: usize, index: i64) -> Val {
        match self.slot_of(call, position, index) {
            Some((Val::Pointer(object, offset), width, category)) => self.peek(object, offset, width, category),
            _ => self.lost(),
        }
    }

    pub fn numbers(&mut self, call: &Call, position: usize, count: i64) -> Option<Vec<i64>> {
        const MAX_COUNT: i64 = 256;
        let number = |index| {
            let value = self.element(call, position, index);
            self.number(value)
        };
        (0..Some(count).filter(|&count| count <= MAX_COUNT)?).map(number).collect()
    }

    pub fn put(&mut self, call: &Call, position: usize, value: Val) {
        self.put_element(call, position, 0, value);
    }

    pub fn put_element(&mut self, call: &Call, position: usize, index: i64, value: Val) {
        match self.slot_of(call, position, index) {
            Some((address, width, category)) => self.store(address, value, width, category),
            None => self.lose(value),
        }
    }

    /// The predefined constant that a value is. An address is one of its own kind, whatever is asked for.
    pub fn constant(&self, call: &Call, value: Val, kind: Kind) -> Option<&'static Constant> {
        self.constant_in(call.is_fortran, value, kind)
    }

    pub fn constant_in(&self, is_fortran: bool, value: Val, kind: Kind) -> Option<&'static Constant> {
        match value {
            Val::Pointer(object, Term { form: 0, constant })
                if let Storage::Global(symbol) = self.process.memory[object].storage =>
            {
                Constant::of_address(self.program.code.module.symbol(symbol).name, constant)
            }
            _ => self.program.code.constant_of_integer(kind, is_fortran, self.number(value)?),
        }
    }

    pub fn is_constant(&self, call: &Call, value: Val, kind: Kind, name: &str) -> bool {
        self.constant(call, value, kind).is_some_and(|constant| constant.name == name)
    }

    /// Whether a communicator is sure to be one group, of which a collective has a block for each rank.
    pub fn is_whole_group(&self, call: &Call, communicator: Val) -> bool {
        (self.constant(call, communicator, Kind::Communicator).is_some()
            || self.context_of(call.is_fortran, communicator).is_some())
            && !call.has(Class::Neighbourhood)
    }

    /// The value that the library gives a constant.
    pub fn value_of(&mut self, call: &Call, name: &str) -> Val {
        let (code, Some(constant)) = (self.program.code, Constant::named(name)) else { return self.lost() };
        match code.library(call.is_fortran).and_then(|library| constant.integer(library, call.is_fortran)) {
            Some(integer) => Val::Int(integer.into()),
            None if constant.details == "null" => Val::Handle(self.null_handle(call)),
            None => self.lost(),
        }
    }
}
