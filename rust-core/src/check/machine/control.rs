//! Branches and loops.
//!
//! Where a condition is not known and its sides matter to MPI, the path guesses one, and remembers how doubtful that
//! is. Where they do not matter, it forgets what they may write. A loop that cannot be run to its end is left by
//! forgetting what it writes.

use super::{Machine, Step, Stop};
use crate::check::kinds::{COLLECTIVE, Kinds, RELEVANT};
use crate::check::memory::Val;
use crate::check::process::{ActiveLoop, FULL_DOUBT, Join};
use crate::check::program::Region;
use crate::check::terms::{Term, Trust};
use crate::ir::{NONE, Opcode, Operand, Value};

/// The steps after which a loop is left: one without MPI, and one with it.
const PLAIN_LOOP_STEPS: u64 = 900;
const MPI_LOOP_STEPS: u64 = 3000;
/// The same among ranks, for a loop that only computes floating-point numbers.
const NUMERIC_LOOP_STEPS: u64 = 150;
/// A loop with MPI goes on by a guess this often, which shows what one pass does to the next.
const MAX_GUESSED_PASSES: u32 = 2;
/// Instructions.
const MAX_COMPLAINT: u64 = 30;
const MAX_ESCAPES: u32 = 4;

impl Machine<'_> {
    pub(super) fn branch(&mut self, opcode: Opcode, operands: &[Operand]) -> Step {
        let successors = self.body().successors_of(self.frame().block);
        let Some(first) = operands.first() else { return self.jump(successors[0]) };
        let value = self.evaluate(first);
        if opcode == Opcode::Branch {
            let condition = self.term_of(value);
            let tested = self.tested_loop();
            // What it tests is written by another thread, or is known again on each pass. It is taken to end.
            if let Some((exit, _)) = tested.filter(|(_, active)| active.escapes > 1) {
                self.process.assumptions += 1;
                return self.jump(exit);
            }
            let tests_plain_loop = tested.is_some_and(|(_, active)| active.kinds & RELEVANT == 0);
            if self.world.is_some() && self.terms.truth(condition).is_none() {
                self.before_guess(condition, tests_plain_loop);
            }
            if tests_plain_loop {
                self.count_passes_left();
            }
            if self.world.is_some() && self.terms.truth(condition) == Some(true) && self.complains_of_size(first) {
                return Err(Stop::Aborted);
            }
            return match self.terms.truth(condition) {
                Some(holds) => self
                    .take((successors[usize::from(!holds)], if holds { condition } else { Term::from(1) }), condition),
                None => {
                    let opposite = self.terms.not(condition);
                    self.guess(&[(successors[0], condition), (successors[1], opposite)])
                }
            };
        }
        let (mut sides, mut is_default, mut tested) = (Vec::new(), Term::from(1), Term::from(0));
        for (case, &successor) in operands[1..].iter().zip(&successors[1..]) {
            let fits = self.are_equal(value, Val::Int(case.value.into()));
            match self.terms.truth(fits) {
                Some(true) => return self.take((successor, fits), fits),
                Some(false) => {
                    tested = fits;
                    continue;
                }
                None => sides.push((successor, fits)),
            }
            let misses = self.terms.not(fits);
            is_default = self.terms.derive(crate::check::terms::Operator::And, misses, is_default, Trust::Input);
        }
        if sides.is_empty() {
            return self.take((successors[0], 1.into()), tested);
        }
        sides.push((successors[0], is_default));
        self.guess(&sides)
    }

    /// Whether the branch finds the size too small or wrong, and only prints that. Such a size is as good as refused.
    fn complains_of_size(&mut self, condition: &Operand) -> bool {
        /// LLVM's predicates for unequal, and for signed less and less or equal.
        const IS_WRONG: [u8; 3] = [33, 40, 41];
        let (body, position, block) = (self.body(), self.frame().body, self.frame().block);
        let Some(test) = body.defined_by(condition.get(), Opcode::Compare) else { return false };
        let is_with_literal = matches!(body.operand(test, 1), Value::Integer(2..));
        if !is_with_literal
            || !IS_WRONG.contains(&body.instruction(test).predicate)
            || self.evaluate(&body.operands_of(test)[0]) != Val::Int(self.world().size_symbol)
        {
            return false;
        }
        let (sides, join) = (body.successors_of(block), self.program.shape(position).joins[block as usize]);
        let writes = self.program.writes_of(position, Region::Branch(block));
        let inside = self.program.blocks_of(position, Region::Branch(block));
        let mut opcodes =
            inside.into_iter().flat_map(|block| body.instructions_of(block)).map(|at| body.instructions[at].opcode);
        sides[1] == join
            && writes.registers.is_empty()
            && self.program.kinds_between(position, sides[0], join) == 0
            && opcodes.clone().all(|opcode| opcode != Opcode::Store)
            && opcodes.any(|opcode| opcode == Opcode::Call)
            && writes.weight < MAX_COMPLAINT
    }

    /// Tells from two of a loop's tests how long it will go on, so that a long one need not be run to its limit.
    fn count_passes_left(&mut self) {
        let (distance, block) = (self.last_distance.take(), self.frame().block);
        let Some(active) = self.frame_mut().loops.last_mut().filter(|it| it.header == block) else { return };
        if let (Some(now), Some(before)) = (distance, std::mem::replace(&mut active.distance, distance)) {
            active.passes_left = now
                .unsigned_abs()
                .checked_div(before.abs_diff(now))
                .filter(|_| now.unsigned_abs() < before.unsigned_abs())
                .unwrap_or(0);
        }
    }

    /// The innermost loop, if the present branch can leave it without aborting, and the block that this leads to.
    fn tested_loop(&self) -> Option<(u32, &ActiveLoop)> {
        let (active, shape) = (self.frame().loops.last()?, self.program.shape(self.frame().body));
        let is_exit = |&&next: &&u32| !shape.loops.contains(active.header, next) && shape.is_live[next as usize];
        Some((*self.body().successors_of(self.frame().block).iter().find(is_exit)?, active))
    }

    /// Each side is a block, and what must be true to go there.
    fn guess(&mut self, sides: &[(u32, Term)]) -> Step {
        let (program, body, block) = (self.program, self.frame().body, self.frame().block);
        let shape = program.shape(body);
        let join = shape.joins[block as usize];
        let mut open: Vec<_> = (0..sides.len()).filter(|&side| shape.is_live[sides[side].0 as usize]).collect();
        if open.is_empty() {
            open = (0..sides.len()).filter(|&side| !program.aborting.is_doomed(body, sides[side].0)).collect();
        }
        match open[..] {
            [] => return Err(Stop::Aborted),
            [only] => return self.take(sides[only], 0.into()),
            _ => {}
        }

        let kinds: Vec<Kinds> = sides.iter().map(|side| program.kinds_between(body, side.0, join)).collect();
        let matters = open.iter().any(|&side| kinds[side] & RELEVANT != 0) || join == NONE;
        let header = self.frame().loops.last().map(|active| active.header);
        let stays = |side: usize| header.is_some_and(|header| shape.loops.contains(header, sides[side].0));
        let is_loop_test = header.is_some() && open.iter().any(|&side| !stays(side));
        let trust = self.terms.trust(sides[open[0]].1);
        let is_private = self.world.is_some() && !self.terms.is_shared(sides[open[0]].1);
        let is_agreed = is_private && matters && trust == Trust::Lost;
        let with_collective = open.iter().filter(|&&side| kinds[side] & COLLECTIVE != 0).count();
        if is_agreed && (with_collective != 1 || self.world().has_subgroups()) {
            return Err(Stop::Undecided("a condition depends on a value that is not known"));
        }
        // Among ranks, what one forgets another may still know. So a shared condition is guessed, and a loop ended at once.
        let is_shared = self.world.is_some() && !is_private && !(is_loop_test && trust == Trust::Lost);
        let ends_loop = is_shared && is_loop_test && !matters;
        let forgets = !matters && !is_shared && (trust == Trust::Lost || is_loop_test || is_private);
        if forgets && !self.is_watching() {
            self.process.skip(open.iter().fold(0, |all, &side| all | kinds[side]), FULL_DOUBT, false);
            self.forget_region(Region::Branch(block));
            self.frame_mut().block = NONE;
            return self.jump(join);
        }

        open.sort_by_key(|&side| (kinds[side] & RELEVANT == 0, !stays(side)));
        if let (Some(active), true) = (self.frame().loops.last(), is_loop_test) {
            let is_plain = active.kinds & RELEVANT == 0;
            let must_leave = active.escapes > 0 || active.guesses >= MAX_GUESSED_PASSES || ends_loop;
            let must_stay = is_plain && active.guesses == 0 && open.iter().any(|&side| stays(side));
            open.retain(|&side| if must_leave { !stays(side) } else { stays(side) || !must_stay });
        }
        let side = if is_agreed { self.agree(&open) } else { self.chooser.choose(self.site(), &open, !forgets) };
        if let Some(active) = self.frame_mut().loops.last_mut().filter(|_| is_loop_test) {
            active.guesses += 1;
        }
        if matters || forgets {
            let guards = self.process.guard_count();
            self.frame_mut().joins.push(Join {
                block: join,
                forgets: forgets.then_some(block),
                guards,
                divergence: None,
            });
        }
        let doubt = match trust {
            Trust::Input => 0,
            Trust::Parameter if !is_loop_test || stays(side) => 1,
            _ => FULL_DOUBT,
        };
        if let (Some(world), Trust::Lost, true, false) = (&mut self.world, trust, matters, is_loop_test) {
            world.doubtful_branches.insert((body, block));
        }
        self.process.assumptions += u32::from(doubt > 0 && !forgets);
        // What a loop's exit leads to, staying in it leads to as well.
        let skipped = (0..sides.len())
            .filter(|&other| other != side && !(is_loop_test && stays(side)))
            .fold(0, |all, other| all | kinds[other]);
        self.process.skip(skipped, doubt, matters || forgets);
        self.take(sides[side], sides[side].1)
    }

    fn take(&mut self, (block, condition): (u32, Term), tested: Term) -> Step {
        self.note_divergence(tested, block);
        self.terms.assume(condition, true);
        self.jump(block)
    }

    pub(super) fn jump(&mut self, target: u32) -> Step {
        let (body, position, mut from) = (self.body(), self.frame().body, self.frame().block);
        let loops = &self.program.shape(position).loops;
        while self.frame().loops.last().is_some_and(|active| !loops.contains(active.header, target)) {
            self.frame_mut()
                .loops
                .pop()
                .filter(|active| active.is_shared_out)
                .into_iter()
                .for_each(|_| self.end_piece());
        }
        if let Some(first) = self.frame().joins.iter().position(|join| join.block == target) {
            let mut joins = self.frame_mut().joins.split_off(first);
            self.process.end_guards(joins[0].guards);
            joins.dedup_by_key(|join| join.forgets);
            // The outermost region holds the others.
            if let Some(branch) = joins.iter().find_map(|join| join.forgets) {
                self.forget_region(Region::Branch(branch));
                from = NONE;
            }
        }
        if self.frame().loops.last().is_some_and(|active| active.header == target) {
            if self.frame().loops.last().is_some_and(|active| active.is_shared_out) {
                self.end_piece();
                self.begin_piece();
            }
            from = if self.leaves_loop(target)? { NONE } else { from };
        } else if loops.is_header(target) {
            let (first_step, kinds) = (self.steps, self.program.kinds_of_loop(position, target));
            let is_shared_out = self.frame().loops_to_shared == 1;
            self.frame_mut().loops_to_shared = self.frame().loops_to_shared.saturating_sub(1);
            is_shared_out.then(|| self.begin_piece());
            let active = ActiveLoop { header: target, kinds, first_step, is_shared_out, ..ActiveLoop::default() };
            self.frame_mut().loops.push(active);
        }

        let first = body.instructions_of(target).start as u32;
        let phis = (first..).take_while(|&at| body.instruction(at).opcode == Opcode::Phi);
        let incoming =
            |at| body.operands_of(at).chunks_exact(2).find(|pair| pair[1].get() == Value::Integer(from.into()));
        let values: Vec<_> = phis.map(|at| incoming(at).map_or(Val::Unset, |pair| self.evaluate(&pair[0]))).collect();
        let frame = self.frame_mut();
        frame.registers[first as usize..][..values.len()].copy_from_slice(&values);
        (frame.block, frame.next) = (target, first + values.len() as u32);
        Ok(())
    }

    /// Decides at the end of a pass whether to pass over the rest of the loop.
    fn leaves_loop(&mut self, header: u32) -> Result<bool, Stop> {
        let Some(&ActiveLoop { kinds, first_step, passes, passes_left, guesses, .. }) = self.frame().loops.last()
        else {
            return Ok(false);
        };
        let used = self.steps - first_step;
        // Each access may matter while a buffer is watched.
        let ahead = if kinds & RELEVANT == 0 && !self.is_watching() { passes_left } else { 0 };
        let used = used.saturating_add((used / u64::from(passes + 1)).saturating_mul(ahead));
        let is_due = match (kinds & RELEVANT, self.world.is_some()) {
            (0, false) => guesses > 0 || used > PLAIN_LOOP_STEPS,
            (0, true) => {
                let is_numeric = || self.program.writes_of(self.frame().body, Region::Loop(header)).is_only_numeric();
                guesses > 0 || used > MPI_LOOP_STEPS || (used > NUMERIC_LOOP_STEPS && is_numeric())
            }
            (_, is_among_ranks) => used > MPI_LOOP_STEPS && passes > 0 && !is_among_ranks,
        };
        let Some(active) = self.frame_mut().loops.last_mut() else { return Ok(false) };
        active.passes += 1;
        if !is_due {
            return Ok(false);
        }
        active.escapes += 1;
        if active.escapes > MAX_ESCAPES {
            return Err(Stop::Undecided("no way out of a loop was found"));
        }
        self.pass_over(kinds & RELEVANT | if self.world.is_some() { 0 } else { kinds }, "a loop is too long")?;
        self.forget_region(Region::Loop(header));
        Ok(true)
    }
}
