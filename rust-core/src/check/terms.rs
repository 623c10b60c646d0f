//! Integers that are constant or affine in symbols, and what the path so far says about them.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Stands for no bound. It leaves room to add without overflow.
pub const FAR: i64 = 1 << 61;
/// How deep the definitions of symbols are followed.
const MAX_DEPTH: u32 = 5;
const MAX_PARTS: usize = 8;

/// A constant plus a sum of multiples of symbols. Form 0 is the empty sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    pub form: u32,
    pub constant: i64,
}

/// Why a value is not known, and so how far a guess about it can be believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// It comes from outside the program, so any value can occur.
    Input,
    /// A caller chooses it, and may keep rules that are not seen here.
    Parameter,
    /// The analysis lost it.
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    IsZero,
    IsNegative,
    And,
    Or,
    /// Any other function of two values, by a number of its own.
    Opaque(u32),
}

type Parts = SmallVec<[(u32, i64); 2]>;

struct Form {
    /// Each symbol is named by the form that is it alone.
    parts: Parts,
    /// This form is `scale` times the form `unit`, which holds the facts.
    unit: u32,
    scale: i64,
    trust: Trust,
    /// Whether it has one value on all ranks.
    is_shared: bool,
    /// Whether it is a symbol that the outside is free to give any value.
    is_input: bool,
    /// What makes a symbol differ between ranks, or zero.
    source: u32,
    definition: Option<(Operator, Term, Term)>,
    bounds: (i64, i64),
    /// Values that it does not have, in order.
    excluded: SmallVec<[i64; 1]>,
}

#[derive(Default)]
pub struct Terms {
    forms: Vec<Form>,
    by_parts: FxHashMap<Parts, u32>,
    derived: FxHashMap<(Operator, Term, Term), Term>,
}

impl From<i64> for Term {
    fn from(constant: i64) -> Self {
        Self { form: 0, constant }
    }
}

impl Term {
    pub fn plus(self, constant: i64) -> Self {
        Self { constant: self.constant.wrapping_add(constant), ..self }
    }
}

impl Terms {
    pub fn fresh(&mut self, trust: Trust, is_shared: bool) -> Term {
        let form = self.forms.len() as u32 + 1;
        self.push(smallvec![(form, 1)], form, 1, trust, is_shared);
        Term { form, constant: 0 }
    }

    /// The same symbol each time for the same operands.
    pub fn derive(&mut self, operator: Operator, left: Term, right: Term, least: Trust) -> Term {
        if let Some(&known) = self.derived.get(&(operator, left, right)) {
            return known;
        }
        let term = self
            .fresh(self.trust(left).max(self.trust(right)).max(least), self.is_shared(left) && self.is_shared(right));
        let source = self.source(left).max(self.source(right));
        let form = self.form_mut(term.form);
        form.source = source;
        form.definition = Some((operator, left, right));
        form.bounds = if matches!(operator, Operator::Opaque(_)) { form.bounds } else { (0, 1) };
        self.derived.insert((operator, left, right), term);
        term
    }

    pub fn trust(&self, term: Term) -> Trust {
        if term.form == 0 { Trust::Input } else { self.form(term.form).trust }
    }

    pub fn source(&self, term: Term) -> u32 {
        self.symbols_of(term).map(|symbol| self.form(symbol.form).source).max().unwrap_or(0)
    }

    pub fn set_source(&mut self, symbol: Term, source: u32) {
        self.form_mut(symbol.form).source = source;
    }

    pub fn is_input(&self, term: Term) -> bool {
        term.form != 0 && self.form(term.form).is_input
    }

    pub fn set_input(&mut self, symbol: Term) {
        self.form_mut(symbol.form).is_input = true;
    }

    /// An input without a value that a term is a sum or an ordering of.
    pub fn open_input_of(&self, term: Term) -> Option<Term> {
        let mut open = self.symbols_of(term).filter(|it| self.value(*it).is_none());
        open.find_map(|symbol| match self.form(symbol.form).definition {
            Some((Operator::IsNegative, difference, _)) => self.open_input_of(difference),
            _ => self.is_input(symbol).then_some(symbol),
        })
    }

    /// Whether a term follows from constants, and from symbols that pass a test.
    pub fn depends_only_on(&self, term: Term, passes: impl Fn(Term) -> bool) -> bool {
        let mut pending = vec![term];
        for _ in 0..64 {
            let Some(term) = pending.pop() else { return true };
            for symbol in self.symbols_of(term).filter(|&symbol| !passes(symbol)) {
                match self.form(symbol.form) {
                    Form { definition: Some((_, left, right)), is_input: false, .. }
                        if (left.form, right.form) != (0, 0) =>
                    {
                        pending.extend([left, right])
                    }
                    Form { bounds: (low, high), .. } if low == high => {}
                    _ => return false,
                }
            }
        }
        false
    }

    /// What a condition compares with zero, if it is an ordering.
    pub fn ordered_by(&self, condition: Term) -> impl Iterator<Item = Term> {
        let difference = |symbol: Term| match self.form(symbol.form).definition {
            Some((Operator::IsNegative, difference, _)) => Some(difference),
            _ => None,
        };
        self.symbols_of(condition).filter_map(difference).flat_map(|difference| self.symbols_of(difference))
    }

    pub fn is_equality(&self, term: Term) -> bool {
        self.symbols_of(term).all(|it| matches!(self.form(it.form).definition, Some((Operator::IsZero, ..))))
    }

    /// Whether it is a symbol that differs between ranks, and not by being computed from another.
    pub fn is_source(&self, symbol: Term) -> bool {
        let operands =
            self.form(symbol.form).definition.map_or(0, |(_, left, right)| self.source(left) | self.source(right));
        self.source(symbol) != 0 && operands == 0 && self.symbols_of(symbol).eq([symbol])
    }

    fn symbols_of(&self, term: Term) -> impl Iterator<Item = Term> {
        let parts = if term.form == 0 { &[][..] } else { &self.form(term.form).parts };
        parts.iter().map(|&(form, _)| Term { form, constant: 0 })
    }

    pub fn is_shared(&self, term: Term) -> bool {
        term.form == 0 || self.form(term.form).is_shared
    }

    /// `left + factor * right`.
    pub fn combine(&mut self, left: Term, factor: i64, right: Term) -> Term {
        let constant = left.constant.wrapping_add(right.constant.wrapping_mul(factor));
        if right.form == 0 || factor == 0 || (left.form == 0 && factor == 1) {
            return Term { form: if left.form == 0 && factor != 0 { right.form } else { left.form }, constant };
        }
        let mut parts = if left.form == 0 { Parts::new() } else { self.form(left.form).parts.clone() };
        for &(symbol, coefficient) in &self.form(right.form).parts {
            let added = coefficient.saturating_mul(factor).clamp(-FAR, FAR);
            match parts.binary_search_by_key(&symbol, |part| part.0) {
                Ok(at) => parts[at].1 = (parts[at].1 + added).clamp(-FAR, FAR),
                Err(at) => parts.insert(at, (symbol, added)),
            }
        }
        parts.retain(|part| part.1 != 0);
        if parts.len() > MAX_PARTS {
            return self.derive(Operator::Opaque(factor as u32), left, right, Trust::Lost);
        }
        Term { form: self.intern(parts), constant }
    }

    pub fn subtract(&mut self, left: Term, right: Term) -> Term {
        self.combine(left, -1, right)
    }

    pub fn multiply(&mut self, left: Term, right: Term) -> Term {
        match (self.value(left), self.value(right)) {
            (Some(0), _) => left,
            (_, Some(0)) => right,
            (Some(factor), _) if left.form == 0 || right.form != 0 => self.combine(0.into(), factor, right),
            (_, Some(factor)) => self.combine(0.into(), factor, left),
            // The constants are multiplied out, so that `(a + 1) * b - a * b` is `b`.
            _ => {
                let (first, second) = (Term { constant: 0, ..left }, Term { constant: 0, ..right });
                let product =
                    self.derive(Operator::Opaque(u32::MAX), first.min(second), first.max(second), Trust::Parameter);
                let partial = self.combine(product, right.constant, first);
                self.combine(partial, left.constant, right)
            }
        }
    }

    pub fn not(&mut self, truth: Term) -> Term {
        self.subtract(1.into(), truth)
    }

    pub fn is_zero(&mut self, term: Term) -> Term {
        match self.bounds(term) {
            (0, 1) => self.not(term),
            _ => self.test(Operator::IsZero, term),
        }
    }

    pub fn is_less(&mut self, left: Term, right: Term) -> Term {
        let difference = self.subtract(left, right);
        self.test(Operator::IsNegative, difference)
    }

    /// Whether `left < right` on every continuation of the path.
    pub fn surely_less(&mut self, left: Term, right: Term) -> bool {
        let difference = self.subtract(left, right);
        self.bounds(difference).1 < 0
    }

    pub fn value(&self, term: Term) -> Option<i64> {
        if term.form == 0 {
            return Some(term.constant);
        }
        Some(self.bounds(term)).filter(|(low, high)| low == high && low.abs() < FAR).map(|(low, _)| low)
    }

    /// Whether it has a value only because the path has guessed at conditions on it.
    pub fn is_guessed(&self, term: Term) -> bool {
        self.trust(term) != Trust::Input && self.value(term).is_some()
    }

    /// The same, or whether a part of it is zero only by a guess.
    pub fn has_guessed_part(&self, term: Term) -> bool {
        self.is_guessed(term) || self.symbols_of(term).any(|it| self.is_guessed(it) && self.value(it) == Some(0))
    }

    pub fn simplified(&self, term: Term) -> Term {
        self.value(term).map_or(term, Term::from)
    }

    pub fn truth(&self, term: Term) -> Option<bool> {
        self.outcome(Operator::IsZero, term, MAX_DEPTH).map(|is_zero| !is_zero)
    }

    pub fn bounds(&self, term: Term) -> (i64, i64) {
        self.bounds_within(term, MAX_DEPTH)
    }

    /// What is added up is nearly always a count. A path may take it so, and had better, or later guesses contradict.
    pub fn take_for_count(&mut self, term: Term) {
        let parts = if term.form == 0 { Parts::new() } else { self.form(term.form).parts.clone() };
        for symbol in parts.into_iter().map(|(form, _)| Term { form, constant: 0 }) {
            if self.trust(symbol) != Trust::Input && self.bounds(symbol).1 >= 0 {
                self.confine(symbol, 0, FAR);
            }
        }
    }

    pub fn assume(&mut self, term: Term, is_true: bool) {
        if !is_true {
            return self.confine(term, 0, 0);
        }
        match self.bounds(term) {
            _ if term.form == 0 => {}
            (0, _) => self.confine(term, 1, FAR),
            (_, 0) => self.confine(term, -FAR, -1),
            _ => {
                let Some(root) = self.root(term) else { return };
                let excluded = &mut self.form_mut(self.form(term.form).unit).excluded;
                if let Err(position) = excluded.binary_search(&root) {
                    excluded.insert(position, root);
                }
            }
        }
    }

    pub fn confine(&mut self, term: Term, low: i64, high: i64) {
        if term.form == 0 {
            return;
        }
        let Form { unit, scale, .. } = *self.form(term.form);
        let shifted = |bound: i64| {
            if bound.abs() >= FAR {
                None
            } else {
                Some(bound.saturating_sub(term.constant).clamp(-FAR, FAR) * scale.signum())
            }
        };
        let (low, high) = if scale < 0 { (shifted(high), shifted(low)) } else { (shifted(low), shifted(high)) };
        let form = self.form_mut(unit);
        let before = form.bounds;
        form.bounds.0 = low.map_or(before.0, |low| before.0.max(-(-low).div_euclid(scale.abs())));
        form.bounds.1 = high.map_or(before.1, |high| before.1.min(high.div_euclid(scale.abs())));
        // Where zero will do, a path takes it for a count and for each part of a sum, and never a negative number.
        if form.bounds.1 == 0 && before.1 > 0 && form.bounds.0 <= 0 && form.parts.iter().all(|part| part.1 > 0) {
            form.bounds.0 = 0;
            let parts = form.parts.clone();
            parts
                .iter()
                .filter(|_| parts.len() > 1)
                .for_each(|&(form, _)| self.confine(Term { form, constant: 0 }, -FAR, 0));
        }
        let form = self.form(unit);
        let (Some((operator, left, right)), true) =
            (form.definition, form.bounds != before && form.bounds.0 == form.bounds.1)
        else {
            return;
        };
        match (operator, form.bounds.0 != 0) {
            (Operator::IsZero, is_zero) => self.assume(left, !is_zero),
            (Operator::IsNegative, true) => self.confine(left, -FAR, -1),
            (Operator::IsNegative, false) => self.confine(left, 0, FAR),
            (Operator::And, both @ true) | (Operator::Or, both @ false) => {
                [left, right].into_iter().for_each(|it| self.assume(it, both))
            }
            // One of them must be so, and a path may choose which.
            (Operator::And | Operator::Or, one) => {
                self.assume(if self.truth(left) == Some(!one) { right } else { left }, one)
            }
            (Operator::Opaque(_), _) => {}
        }
    }

    fn test(&mut self, operator: Operator, term: Term) -> Term {
        // A test of the rank stays one, even where this path knows its outcome. `rank < size` is none.
        let splits_ranks = self.source(term) != 0 && {
            let Form { unit, scale, .. } = *self.form(term.form);
            let can_vary = match operator {
                Operator::IsZero => self.root(term).is_some_and(|root| root >= 0),
                _ => (term.constant < 0) == (scale > 0),
            };
            (can_vary && self.is_source(Term { form: unit, constant: 0 }))
                || self.derived.contains_key(&(operator, term, 0.into()))
        };
        match self.outcome(operator, term, MAX_DEPTH).filter(|_| !splits_ranks) {
            Some(holds) => i64::from(holds).into(),
            _ => self.derive(operator, term, 0.into(), Trust::Input),
        }
    }

    fn outcome(&self, operator: Operator, term: Term, depth: u32) -> Option<bool> {
        let (low, high) = self.bounds_within(term, depth);
        match operator {
            Operator::IsNegative => (high < 0 || low >= 0).then_some(high < 0),
            _ if low == high || low > 0 || high < 0 => Some(low == 0),
            _ => self
                .root(term)
                .is_none_or(|root| self.form(self.form(term.form).unit).excluded.binary_search(&root).is_ok())
                .then_some(false),
        }
    }

    /// The value of its unit form at which a term is zero.
    fn root(&self, term: Term) -> Option<i64> {
        let scale = self.form(term.form).scale;
        (term.constant.checked_rem(scale)? == 0).then(|| term.constant.wrapping_neg().wrapping_div(scale))
    }

    fn bounds_within(&self, term: Term, depth: u32) -> (i64, i64) {
        if term.form == 0 {
            return (term.constant, term.constant);
        }
        let Form { unit, scale, .. } = *self.form(term.form);
        let (form, deeper) = (self.form(unit), depth.saturating_sub(1));
        let decided = |holds: Option<bool>| holds.map_or((0, 1), |holds| (holds.into(), holds.into()));
        let implied = match form.definition {
            _ if depth == 0 || form.bounds.0 == form.bounds.1 => form.bounds,
            Some((test @ (Operator::IsZero | Operator::IsNegative), left, _)) => {
                decided(self.outcome(test, left, deeper))
            }
            Some((operator @ (Operator::And | Operator::Or), left, right)) => {
                let (left, right) = (self.bounds_within(left, deeper), self.bounds_within(right, deeper));
                let join = if operator == Operator::And { i64::min } else { i64::max };
                (join(left.0, right.0), join(left.1, right.1))
            }
            _ if form.parts.len() == 1 => form.bounds,
            _ => form.parts.iter().fold((0, 0), |sum, &(form, factor)| {
                sum_of(sum, scaled(self.bounds_within(Term { form, constant: 0 }, deeper), factor))
            }),
        };
        let (mut low, mut high) = (implied.0.max(form.bounds.0), implied.1.min(form.bounds.1));
        while form.excluded.binary_search(&low).is_ok() {
            low += 1;
        }
        while form.excluded.binary_search(&high).is_ok() {
            high -= 1;
        }
        let constant = term.constant.clamp(-FAR, FAR);
        sum_of(scaled((low, high.max(low)), scale), (constant, constant))
    }

    fn intern(&mut self, parts: Parts) -> u32 {
        match parts[..] {
            [] => return 0,
            [(symbol, 1)] => return symbol,
            _ => {}
        }
        if let Some(&known) = self.by_parts.get(&parts) {
            return known;
        }
        let divisor = parts.iter().fold(0, |divisor, part| greatest_common_divisor(divisor, part.1.abs()));
        let scale = divisor * parts[0].1.signum();
        let unit =
            (scale != 1).then(|| self.intern(parts.iter().map(|&(symbol, factor)| (symbol, factor / scale)).collect()));
        let trust = parts.iter().map(|part| self.form(part.0).trust).max().unwrap_or(Trust::Input);
        let is_shared = parts.iter().all(|part| self.form(part.0).is_shared);
        let form = self.forms.len() as u32 + 1;
        // Facts about different sums are not combined, so a guess about one can contradict another.
        let trust = if parts.len() > 1 { trust.max(Trust::Parameter) } else { trust };
        self.push(parts.clone(), unit.unwrap_or(form), scale, trust, is_shared);
        self.by_parts.insert(parts, form);
        form
    }

    fn push(&mut self, parts: Parts, unit: u32, scale: i64, trust: Trust, is_shared: bool) {
        self.forms.push(Form {
            parts,
            unit,
            scale,
            trust,
            is_shared,
            source: 0,
            is_input: false,
            definition: None,
            bounds: (-FAR, FAR),
            excluded: SmallVec::new(),
        });
    }

    fn form(&self, form: u32) -> &Form {
        &self.forms[form as usize - 1]
    }

    fn form_mut(&mut self, form: u32) -> &mut Form {
        &mut self.forms[form as usize - 1]
    }
}

fn scaled((low, high): (i64, i64), factor: i64) -> (i64, i64) {
    let (low, high) = (low.saturating_mul(factor).clamp(-FAR, FAR), high.saturating_mul(factor).clamp(-FAR, FAR));
    (low.min(high), low.max(high))
}

fn sum_of(left: (i64, i64), right: (i64, i64)) -> (i64, i64) {
    let add = |left: i64, right: i64, far: i64| {
        if left == far || right == far { far } else { (left + right).clamp(-FAR, FAR) }
    };
    (add(left.0, right.0, -FAR), add(left.1, right.1, FAR))
}

fn greatest_common_divisor(left: i64, right: i64) -> i64 {
    if right == 0 { left } else { greatest_common_divisor(right, left % right) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_decides_the_conditions_that_follow_from_it() {
        let mut terms = Terms::default();
        let count = terms.fresh(Trust::Input, true);
        let twice = terms.multiply(count, 2.into());
        let (is_positive, is_small) = (terms.is_less(0.into(), count), terms.is_less(twice, 4.into()));
        terms.assume(is_positive, true);
        assert_eq!((terms.truth(count), terms.truth(is_small)), (Some(true), None));
        terms.assume(is_small, true);
        assert_eq!(terms.value(twice), Some(2));
    }
}
