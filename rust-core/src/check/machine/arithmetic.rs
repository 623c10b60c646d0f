//! The instructions that only compute a value.

use super::Machine;
use crate::check::memory::{Cell, EVERYTHING, Fill, Storage, Val};
use crate::check::terms::{Operator, Term, Trust};
use crate::ir::{Category, Instruction, Opcode, Operand};

/// LLVM's numbers for the predicates of integers.
const EQUAL: u8 = 32;
const UNEQUAL: u8 = 33;
const FIRST_SIGNED: u8 = 38;

impl Machine<'_> {
    pub(super) fn compute(&mut self, instruction: &Instruction, operands: &[Operand]) -> Val {
        let left = self.evaluate(&operands[0]);
        let right = operands.get(1).map_or(Val::Int(0.into()), |operand| self.evaluate(operand));
        match (instruction.opcode, left) {
            (Opcode::Offset, _) => self.offset(left, operands),
            (Opcode::Copy, _) => left,
            (Opcode::Select, _) => self.select(left, right, &operands[2]),
            (Opcode::Extract, Val::Aggregate(object)) => {
                self.load(Val::Pointer(object, operands[1].value.into()), instruction.size, instruction.category)
            }
            (Opcode::Extract, _) => Val::Unset,
            (Opcode::Insert, _) => self.insert(left, right, instruction.size, operands),
            (Opcode::Truncate | Opcode::SignExtend | Opcode::ZeroExtend, Val::Handle(_)) => left,
            (Opcode::Compare, _) if instruction.category != Category::Float => {
                self.last_distance = match (left, right) {
                    (Val::Int(left), Val::Int(right)) | (Val::Pointer(_, left), Val::Pointer(_, right)) => {
                        (left.form == right.form).then_some(left.constant.wrapping_sub(right.constant))
                    }
                    _ => None,
                };
                Val::Int(self.compare(instruction.predicate, left, right))
            }
            // C++ marks a pointer to a virtual member in its lowest bit.
            (Opcode::And, _) if right == Val::Int(1.into()) && self.symbol_at(left).is_some() => Val::Int(0.into()),
            (Opcode::Add, Val::Pointer(object, offset)) if matches!(right, Val::Int(_)) => {
                let added = self.term_of(right);
                Val::Pointer(object, self.terms.combine(offset, 1, added))
            }
            _ if instruction.category == Category::Float || instruction.opcode == Opcode::ToInteger => {
                self.floating(instruction, left, right)
            }
            _ if instruction.category == Category::Other => Val::Unset,
            _ => {
                let (left, right) = (self.term_of(left), self.term_of(right));
                Val::Int(self.integer(instruction, left, right))
            }
        }
    }

    pub fn compare(&mut self, predicate: u8, left: Val, right: Val) -> Term {
        if predicate == EQUAL || predicate == UNEQUAL {
            let are_equal = self.are_equal(left, right);
            return if predicate == EQUAL { are_equal } else { self.terms.not(are_equal) };
        }
        let (mut left, mut right) = (self.term_of(left), self.term_of(right));
        if predicate < FIRST_SIGNED {
            // A negative constant is a large one. Symbols are taken not to be negative.
            let large = |term: Term| if term.form == 0 && term.constant < 0 { term.plus(1 << 60) } else { term };
            (left, right) = (large(left), large(right));
        }
        // They come in the order greater, greater or equal, less, less or equal.
        match (predicate - EQUAL - 2) % 4 {
            0 => self.terms.is_less(right, left),
            1 => self.terms.is_less(right, left.plus(1)),
            2 => self.terms.is_less(left, right),
            _ => self.terms.is_less(left, right.plus(1)),
        }
    }

    pub fn are_equal(&mut self, left: Val, right: Val) -> Term {
        if let (Some(world), Val::Int(left), Val::Int(right)) = (&mut self.world, left, right) {
            world.note_test(left, right);
            world.note_test(right, left);
        }
        let is_known = |object: u32| self.process.memory[object].storage != Storage::Foreign;
        match (left, right) {
            (Val::Handle(left), Val::Handle(right)) => i64::from(left == right).into(),
            (Val::Handle(handle), other) | (other, Val::Handle(handle)) => self.handle_equals(handle, other),
            (Val::Pointer(left, _), Val::Pointer(right, _)) if left != right && is_known(left) && is_known(right) => {
                0.into()
            }
            (Val::Pointer(object, _), Val::Int(Term { form: 0, .. })) if is_known(object) => 0.into(),
            _ => {
                let (left, right) = (self.term_of(left), self.term_of(right));
                let difference = self.terms.subtract(left, right);
                self.terms.is_zero(difference)
            }
        }
    }

    fn offset(&mut self, base: Val, operands: &[Operand]) -> Val {
        let mut bytes = Term::from(operands[1].value);
        for pair in operands[2..].chunks_exact(2) {
            let index = self.evaluate(&pair[0]);
            let index = self.term_of(index);
            let index = if self.terms.is_guessed(index) { index } else { self.terms.simplified(index) };
            bytes = self.terms.combine(bytes, pair[1].value, index);
        }
        let place = if let Val::Pointer(object, offset) = base { Some((object, offset)) } else { self.resolve(base) };
        match (place, self.number(base)) {
            (Some((object, offset)), _) => Val::Pointer(object, self.terms.combine(offset, 1, bytes)),
            (None, Some(address)) if bytes.form == 0 => Val::Int(bytes.plus(address)),
            _ => Val::Unset,
        }
    }

    fn select(&mut self, condition: Val, chosen: Val, other: &Operand) -> Val {
        let (condition, other) = (self.term_of(condition), self.evaluate(other));
        if self.world.is_some() && self.terms.truth(condition).is_none() && !matches!(chosen, Val::Float(_)) {
            self.decide_by_input(condition);
        }
        match (self.terms.truth(condition), chosen, other) {
            (Some(holds), ..) => {
                if holds {
                    chosen
                } else {
                    other
                }
            }
            _ if chosen == other => chosen,
            (_, Val::Int(chosen), Val::Int(other)) if chosen.form == other.form => {
                Val::Int(self.terms.combine(other, chosen.constant.wrapping_sub(other.constant), condition))
            }
            _ => {
                let (first, second) = (self.term_of(chosen), self.term_of(other));
                // A store through the result could change either.
                self.process.memory.forget_reachable(
                    [chosen, other].into_iter().filter(|it| matches!(it, Val::Pointer(..))),
                    EVERYTHING,
                );
                let both = self.terms.derive(Operator::Opaque(Opcode::Select.repr.into()), first, second, Trust::Lost);
                Val::Int(self.terms.derive(Operator::Opaque(Opcode::Phi.repr.into()), condition, both, Trust::Lost))
            }
        }
    }

    fn insert(&mut self, aggregate: Val, value: Val, size: u32, operands: &[Operand]) -> Val {
        let memory = &mut self.process.memory;
        let object = memory.allocate(Storage::Stack, None, Fill::Unknown(Trust::Lost));
        if let Val::Aggregate(old) = aggregate {
            memory.restore(object, 0.into(), size.into(), &memory.snapshot(old, 0.into(), size.into()));
        }
        let (offset, size) = (Term::from(operands[2].value), operands[3].value);
        match value {
            Val::Aggregate(part) => memory.restore(object, offset, size, &memory.snapshot(part, 0.into(), size)),
            _ => memory.store(object, Cell { offset, size: size as u32, mask: EVERYTHING, value }),
        }
        Val::Aggregate(object)
    }

    fn floating(&mut self, instruction: &Instruction, left: Val, right: Val) -> Val {
        if let (Opcode::ToFloat, Val::Int(integer)) = (instruction.opcode, left) {
            self.sample(integer);
        }
        let known = |value| if let Val::Float(bits) = value { Some(f64::from_bits(bits)) } else { None };
        let float =
            |number: f64| Val::Float(if instruction.size == 4 { f64::from(number as f32) } else { number }.to_bits());
        match (instruction.opcode, known(left), known(right), self.number(left)) {
            (Opcode::ToFloat, _, _, Some(integer)) => float(integer as f64),
            (Opcode::ToInteger, Some(number), ..) => Val::Int((number as i64).into()),
            (Opcode::Negate, Some(number), ..) => float(-number),
            (Opcode::Add, Some(left), Some(right), _) => float(left + right),
            (Opcode::Subtract, Some(left), Some(right), _) => float(left - right),
            (Opcode::Multiply, Some(left), Some(right), _) => float(left * right),
            (Opcode::Divide, Some(left), Some(right), _) => float(left / right),
            (Opcode::Compare, Some(left), Some(right), _) => {
                // The predicate has a bit for each of equal, greater, less and unordered.
                let outcome = left.partial_cmp(&right).map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
                Val::Int(i64::from(instruction.predicate & outcome != 0).into())
            }
            _ => {
                let (left, right) = (self.term_of(left), self.term_of(right));
                let operator =
                    Operator::Opaque(u32::from_le_bytes([instruction.opcode.repr, instruction.predicate, 1, 0]));
                let result = self.terms.derive(operator, left, right, Trust::Parameter);
                if instruction.opcode == Opcode::Compare {
                    self.terms.confine(result, 0, 1);
                }
                Val::Int(result)
            }
        }
    }

    fn integer(&mut self, instruction: &Instruction, left: Term, right: Term) -> Term {
        let divisions =
            [Opcode::Divide, Opcode::UnsignedDivide, Opcode::Remainder, Opcode::UnsignedRemainder, Opcode::ShiftRight];
        let is_product = instruction.opcode == Opcode::Multiply && left.form != 0 && right.form != 0;
        if is_product || divisions.contains(&instruction.opcode) {
            self.sample(left);
            self.sample(right);
        }
        let is_alone = self.world.is_none();
        let (opcode, bits, terms) = (instruction.opcode, u32::from(instruction.bits), &mut self.terms);
        let (whole_left, whole_right) = (left, right);
        // A term stays whole through what is linear, even where this path knows its value. So a test of the rank stays
        // one, and an amount shows whether it rests on a guess.
        let is_cast = matches!(opcode, Opcode::Truncate | Opcode::ZeroExtend | Opcode::SignExtend);
        let is_linear =
            is_cast || matches!(opcode, Opcode::Add | Opcode::Subtract | Opcode::Multiply | Opcode::ShiftLeft);
        let kept = |term: Term| {
            let is_passed_on = (is_cast || opcode == Opcode::Xor) && terms.source(term) != 0;
            if is_passed_on || (is_linear && is_alone && terms.is_guessed(term)) {
                term
            } else {
                terms.simplified(term)
            }
        };
        let (left, right) = (kept(left), kept(right));
        if let Some(value) =
            (left.form == 0 && right.form == 0).then(|| folded(opcode, bits, left.constant, right.constant)).flatten()
        {
            return value.into();
        }
        let is_truth = |term: Term| matches!(terms.bounds(term), (0 | 1, 0 | 1));
        match (opcode, (right.form == 0).then_some(right.constant)) {
            // A sum keeps its parts, so that each can be taken for a count.
            (Opcode::Add, _) => {
                [whole_left, whole_right].into_iter().for_each(|part| terms.take_for_count(part));
                terms.combine(whole_left, 1, whole_right)
            }
            (Opcode::Subtract, _) => terms.subtract(left, right),
            (Opcode::Multiply, _) => terms.multiply(left, right),
            (Opcode::ShiftLeft, Some(shift @ 0..32)) => terms.multiply(left, (1 << shift).into()),
            (Opcode::SignExtend, _) if bits == 1 => terms.subtract(0.into(), left),
            (Opcode::Truncate, _) if bits == 1 => {
                let is_zero = terms.is_zero(left);
                terms.not(is_zero)
            }
            (Opcode::Truncate | Opcode::SignExtend | Opcode::ZeroExtend, _) | (Opcode::Divide, Some(1)) => left,
            (Opcode::Xor, Some(1)) if is_truth(left) => terms.not(left),
            (Opcode::And, _) if is_truth(left) && is_truth(right) => {
                terms.derive(Operator::And, left, right, Trust::Input)
            }
            (Opcode::Or, _) if is_truth(left) && is_truth(right) => {
                terms.derive(Operator::Or, left, right, Trust::Input)
            }
            _ => {
                let result =
                    terms.derive(Operator::Opaque(u32::from(opcode.repr) | 1 << 24), left, right, Trust::Parameter);
                match (opcode, terms.bounds(left).0 >= 0, right.form == 0 && right.constant > 0) {
                    (Opcode::Remainder | Opcode::UnsignedRemainder, true, true) => {
                        terms.confine(result, 0, right.constant - 1)
                    }
                    (Opcode::And, _, true) => terms.confine(result, 0, right.constant),
                    _ => {}
                }
                result
            }
        }
    }
}

/// Values are kept sign-extended, but for one bit, which is 0 or 1.
fn folded(opcode: Opcode, bits: u32, left: i64, right: i64) -> Option<i64> {
    let spare = 64 - bits.clamp(1, 64);
    let unsigned = |value: i64| (value as u64) << spare >> spare;
    let value = match opcode {
        Opcode::Add => left.wrapping_add(right),
        Opcode::Subtract => left.wrapping_sub(right),
        Opcode::Multiply => left.wrapping_mul(right),
        Opcode::Divide => left.checked_div(right)?,
        Opcode::Remainder => left.checked_rem(right)?,
        Opcode::UnsignedDivide => unsigned(left).checked_div(unsigned(right))? as i64,
        Opcode::UnsignedRemainder => unsigned(left).checked_rem(unsigned(right))? as i64,
        Opcode::ShiftLeft => left.checked_shl(right.try_into().ok()?)?,
        Opcode::ShiftRight => left.checked_shr(right.try_into().ok()?)?,
        Opcode::UnsignedShiftRight => unsigned(left).checked_shr(right.try_into().ok()?)? as i64,
        Opcode::And => left & right,
        Opcode::Or => left | right,
        Opcode::Xor => left ^ right,
        Opcode::Truncate => left,
        Opcode::ZeroExtend => return Some(unsigned(left) as i64),
        Opcode::SignExtend => return Some(left << spare >> spare),
        _ => return None,
    };
    Some(if bits == 1 { value & 1 } else { value << spare >> spare })
}
