use super::*;

rule! {
    /// An argument has a value that the standard does not allow.
    ///
    /// This covers counts, ranks, roots, tags, displacements, sizes, lock types, null pointers and misplaced wildcards, by each
    /// parameter's role in the catalog. A tag above 32767 gets a note, since a library need not allow more.
    ///
    /// Bad:
    ///
    /// ```c
    /// MPI_Send(data, n, MPI_INT, size, MPI_ANY_TAG, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Send(data, n, MPI_INT, size - 1, 0, comm);
    /// ```
    "invalid-argument"
}

/// The greatest tag that every library allows.
const PORTABLE_TAG: i64 = 32767;

pub fn check(machine: &mut Machine, call: &Call) {
    for (position, _) in
        call.parameters().filter(|(position, _)| call.is_significant(machine, *position)).collect::<Vec<_>>()
    {
        let draft = |fault: &str| {
            Draft::new(&RULE, &call.event, format!("`{}` of {} {fault}", call.name_of(position), call.routine.name))
        };
        if let Some(fault) = pointer_fault(machine, call, position).or_else(|| number_fault(machine, call, position)) {
            if is_believable(machine, call, position) || is_the_size(machine, call, position) {
                machine.report(draft(&fault));
            }
        } else if call.role(position) == Role::Tag && machine.number(call.values[position]) > Some(PORTABLE_TAG) {
            machine.report(draft("is above 32767, which not every library allows").advice());
        }
    }
}

/// Whether a rank is the communicator's size, plus a constant, whatever was guessed.
fn is_the_size(machine: &mut Machine, call: &Call, position: usize) -> bool {
    let size = call.value(Role::Communicator).map(|communicator| machine.rank_and_size(call, communicator).1);
    matches!((call.values[position], size), (Val::Int(rank), Some(size)) if rank.form == size.form && size.form != 0)
}

/// It is in the last count before the array. A collective's arrays go by the size of its group instead.
fn length_of_array(machine: &Machine, call: &Call, position: usize) -> Option<i64> {
    let is_length =
        |&at: &usize| matches!(call.role(at), Role::Count | Role::Length) && !call.model.parameters[at].is_array;
    let length = (0..position).rfind(is_length).filter(|_| !call.has(Class::Collective))?;
    machine.number(call.values[length])
}

fn pointer_fault(machine: &mut Machine, call: &Call, position: usize) -> Option<String> {
    let (parameter, address) = (&call.model.parameters[position], call.addresses[position]);
    let is_in_place = call.role(position) == Role::Buffer
        && call.procedure != Procedure::GetAddress
        && machine.is_constant(call, address, Kind::Buffer, "MPI_IN_PLACE");
    // Only a root of a scatter receives in place, and only a root of a gather or reduction sends so.
    let may_be_in_place = call.has(Class::Collective)
        && parameter.name == if call.has(Class::Scatter) { "recvbuf" } else { "sendbuf" }
        && call.is_root != Some(false);
    if is_in_place && !may_be_in_place {
        return Some("cannot be MPI_IN_PLACE here".to_owned());
    }
    let is_freed =
        |object: u32| machine.process.memory[object].is_dead && machine.process.memory[object].storage == Storage::Heap;
    let transfer = call.transfers.iter().find(|transfer| transfer.position == position);
    let fault = match address {
        _ if parameter.passing != Passing::Pointer || call.has(Class::Initialize) => return None,
        Val::Undefined => "is a pointer that was never set",
        Val::Pointer(object, _)
            if is_freed(object) && transfer.is_some() && machine.process.is_certain_since(Mark::default(), 0) =>
        {
            "has been freed"
        }
        // An allocator may give null for a size that was only guessed to be zero.
        _ if machine.process.assumptions > 0 && !is_literal(machine, call, position) => return None,
        _ if machine.number(address) == Some(0) && !call.is_fortran => "is a null pointer",
        _ => return None,
    };
    let is_used = match call.role(position) {
        // A derived datatype can hold whole addresses.
        Role::Buffer => transfer.is_some_and(|it| {
            let is_plain = it.datatype.as_ref().is_some_and(|it| it.predefined.is_some() || it.is_dense());
            is_plain
                && it.count.is_some_and(|count| machine.terms.bounds(count).0 > 0)
                && (!parameter.is_root_only
                    || call.is_root == Some(true)
                    || (is_literal(machine, call, position) && machine.process.guard_count() == 0))
        }),
        Role::Status => {
            (!parameter.is_array || machine.number(call.values[0]) > Some(0))
                && machine.constant(call, address, Kind::Status).is_none()
                && machine.program.code.library(false).is_some()
        }
        _ if parameter.is_array => {
            length_of_array(machine, call, position) > Some(0)
                || (call.has(Class::Collective)
                    && (!parameter.is_root_only || call.is_root == Some(true))
                    && !call.has(Class::Neighbourhood))
        }
        Role::Other | Role::Attribute | Role::Callback | Role::String => false,
        _ => parameter.read.is_some() || parameter.write.is_some(),
    };
    is_used.then(|| fault.to_owned())
}

fn number_fault(machine: &mut Machine, call: &Call, position: usize) -> Option<String> {
    let (parameter, role) = (&call.model.parameters[position], call.role(position));
    if parameter.write.is_some() {
        return None;
    }
    let least = match role {
        Role::Count => parameter.minimum.as_ref().map_or(0, |&least| least.into()),
        Role::Size if call.counter() == Some(RmaCounter::Win) => i64::from(parameter.name == "disp_unit"),
        Role::Tag | Role::Root | Role::Source | Role::Destination | Role::Target | Role::Color => 0,
        _ => parameter.minimum.as_ref().map_or(i64::MIN, |&least| least.into()),
    };
    if parameter.is_array {
        let count = if call.has(Class::Collective) && !call.has(Class::Neighbourhood) {
            1
        } else {
            length_of_array(machine, call, position)?
        };
        let lowest = machine.numbers(call, position, count).filter(|_| least > i64::MIN)?.into_iter().min()?;
        return (lowest < least).then(|| format!("holds {lowest}, which is below {least}"));
    }
    let Val::Int(term) = call.values[position] else {
        return (call.values[position] == Val::Undefined && least > i64::MIN).then(|| "was never set".to_owned());
    };
    let special =
        Kind::of(role).and_then(|kind| machine.constant(call, Val::Int(term), kind)).map(|constant| constant.name);
    let is_receiving = call.has(Class::Probe) || (call.has(Class::Receive) && parameter.name != "sendtag");
    // Of two communicators, each comes before its rank.
    let before = call.positions(Role::Communicator).take_while(|&at| at < position).last();
    let communicator = before.map(|at| call.values[at]).or(call.value(Role::Communicator));
    let is_one_group = communicator.is_some_and(|it| machine.is_whole_group(call, it));
    let is_allowed = match (special, role) {
        (Some("MPI_ANY_TAG" | "MPI_ANY_SOURCE"), _) => is_receiving && matches!(role, Role::Tag | Role::Source),
        (Some(_), Role::Root) => !is_one_group,
        (Some(name), _) => name != "MPI_ROOT",
        // Without the library, a small negative number may be one of its special values.
        (None, _) => machine.program.code.library(call.is_fortran).is_none() && Kind::of(role).is_some(),
    };
    let highest = machine.terms.bounds(term).1;
    if is_allowed {
        return None;
    } else if highest < least {
        return Some(format!(
            "is {}, which is not allowed there",
            special.map_or(machine.terms.value(term).map_or("negative".to_owned(), |it| it.to_string()), str::to_owned)
        ));
    } else if role == Role::LockType {
        return machine.terms.value(term).map(|value| format!("is {value}, which is no lock type"));
    }
    let size =
        machine.rank_and_size(call, communicator.filter(|_| is_one_group && Kind::of(role) == Some(Kind::Rank))?).1;
    machine.terms.surely_less(size, term.plus(1)).then(|| "is not below the size of the communicator".to_owned())
}
