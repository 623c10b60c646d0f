//! Finds the scalar at an offset in an object of a given type.

use crate::ir::{Layout, Module, NONE, TypeKind};

/// The type of an object that pointers of different types lead to.
pub const SEVERAL: u32 = NONE - 1;
const MAX_DEPTH: usize = 32;

/// An object may be an array of its type. Gives nothing in padding, in a union, or within a scalar.
pub fn scalar_at<'a>(module: &Module<'a>, mut declared: u32, offset: i64) -> Option<&'a Layout> {
    let mut offset = u64::try_from(offset).ok()?;
    for depth in 0..MAX_DEPTH {
        let layout = module.layout(declared)?;
        if layout.size > 0 && (depth == 0 || layout.kind != TypeKind::Array) {
            offset %= layout.size;
        }
        match layout.kind {
            TypeKind::Variable | TypeKind::Array => declared = layout.element,
            // The IR gives a union the type of one member.
            TypeKind::Structure if module.types[declared as usize].name.starts_with(b"union.") => return None,
            TypeKind::Structure => {
                let fields = &module.fields[layout.first_field as usize..][..layout.field_count as usize];
                let field = fields.iter().rfind(|field| u64::from(field.offset) <= offset)?;
                (declared, offset) = (field.field_type, offset - u64::from(field.offset));
                module.layout(declared).filter(|inner| offset < inner.size || inner.size == 0)?;
            }
            TypeKind::Opaque => return None,
            TypeKind::Complex => return Some(layout).filter(|_| offset * 2 % layout.size.max(1) == 0),
            _ => return (offset == 0).then_some(layout),
        }
    }
    None
}

/// Each file has its own copy of a type.
pub fn are_alike(module: &Module, left: u32, right: u32) -> bool {
    let facts = |index| module.layout(index).map(|it| (it.kind, it.size, it.field_count));
    facts(left) == facts(right)
}

/// How a message names an object of this type.
pub fn name_of(module: &Module, declared: u32) -> String {
    match module.types.get(declared as usize).filter(|it| it.layout.kind == TypeKind::Variable && !it.name.is_empty()) {
        Some(variable) => format!("`{}`", crate::ir::names::text(variable.name)),
        None => "the buffer".to_owned(),
    }
}

/// Whether an object is scalars of one type and nothing else.
pub fn is_plain_array(module: &Module, declared: u32) -> bool {
    let mut layers = std::iter::successors(module.layout(declared), |it| module.layout(it.element)).take(MAX_DEPTH);
    layers
        .find(|it| !matches!(it.kind, TypeKind::Variable | TypeKind::Array))
        .is_some_and(|it| it.kind != TypeKind::Structure)
}
