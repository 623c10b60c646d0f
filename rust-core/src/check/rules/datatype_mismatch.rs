use super::*;

rule! {
    /// The datatype does not describe the elements of its buffer.
    ///
    /// Types are compared as flat sequences of elements, by kind, size and sign, and not by name. `MPI_BYTE` and `MPI_PACKED`
    /// fit anything, and a `char` array may hold anything. Whole elements that are sent as `MPI_CHAR` get a note. Signs,
    /// and the types behind pointers, need `-g`.
    ///
    /// Bad:
    ///
    /// ```c
    /// long n;
    /// MPI_Bcast(&n, 1, MPI_INT, 0, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// long n;
    /// MPI_Bcast(&n, 1, MPI_LONG, 0, comm);
    /// ```
    "datatype-mismatch"
}

/// A mismatch shows in the first few.
const MAX_ELEMENTS: usize = 24;

/// Says whether it has reported the buffer.
pub fn check(machine: &mut Machine, call: &Call, transfer: &Transfer) -> bool {
    let (module, Some((object, start)), Some(datatype)) =
        (machine.program.code.module, transfer.place, &transfer.datatype)
    else {
        return false;
    };
    let (own, count) =
        (&machine.process.memory[object], transfer.count.map_or(1, |count| machine.terms.value(count).unwrap_or(1)));
    let is_uniform = || {
        layout::scalar_at(module, own.declared, 0)
            .zip(layout::scalar_at(module, own.declared, 1 << 10))
            .is_some_and(|(first, later)| std::ptr::eq(first, later))
            && layout::is_plain_array(module, own.declared)
    };
    if start.form != 0 && !is_uniform() {
        return false;
    }
    let size = own.size.and_then(|size| machine.terms.value(size)).unwrap_or(i64::MAX);
    let runs = (0..count.min(MAX_ELEMENTS as i64))
        .flat_map(|index| datatype.runs.iter().map(move |run| (index * datatype.extent, run)));
    let elements = runs.flat_map(|(base, run)| {
        (0..run.count.min(4)).map(move |index| (start.constant + base + run.offset + index * run.size, run))
    });
    let found = elements.take(MAX_ELEMENTS).filter(|(offset, _)| *offset < size).find_map(|(offset, run)| {
        Some((layout::scalar_at(module, own.declared, offset).filter(|scalar| !fits(run, scalar))?, run))
    });
    let Some((scalar, run)) = found else { return false };
    let name = layout::name_of(module, own.declared);
    let draft = match scalar.kind {
        TypeKind::Pointer => return buffer_is_pointer::report(machine, call, &name, datatype),
        kind => {
            let theirs = format!("{}-byte {}", scalar.size, format!("{kind:?}").to_lowercase());
            Draft::new(
                &RULE,
                &call.event,
                format!(
                    "{} has {}-byte {} elements, but {name} has {theirs} ones",
                    datatype.name(),
                    run.size,
                    run.class
                ),
            )
        }
    };
    // Sending whole elements as characters copies them, as `MPI_BYTE` would.
    let is_raw_copy = matches!(run.class, Element::Char | Element::Signed | Element::Unsigned)
        && run.size == 1
        && transfer.count.and_then(|it| machine.terms.value(it)).is_none_or(|it| it % scalar.size.max(1) as i64 == 0);
    machine.report(if is_raw_copy { draft.advice() } else { draft });
    !is_raw_copy
}

fn fits(run: &Run, scalar: &Layout) -> bool {
    let has_size = scalar.size as i64 == run.size;
    match (run.class, scalar.kind) {
        (Element::Byte, _) | (_, TypeKind::Character) => true,
        // An address may be sent as an integer. Without debug information, bytes are the only sign of raw storage.
        (Element::Signed | Element::Unsigned, TypeKind::Pointer) => has_size,
        (_, TypeKind::Integer) => {
            scalar.size == 1 || (has_size && !matches!(run.class, Element::Float | Element::Complex))
        }
        (Element::Signed, TypeKind::Signed)
        | (Element::Unsigned, TypeKind::Unsigned)
        | (Element::Float, TypeKind::Float) => has_size,
        (Element::Bool | Element::Char, TypeKind::Boolean | TypeKind::Signed | TypeKind::Unsigned) => has_size,
        (Element::Signed | Element::Unsigned, TypeKind::Boolean) | (Element::Complex, TypeKind::Complex) => has_size,
        (Element::Complex, TypeKind::Float) => scalar.size as i64 * 2 == run.size,
        (Element::Float, TypeKind::Complex) => scalar.size as i64 == run.size * 2,
        _ => false,
    }
}
