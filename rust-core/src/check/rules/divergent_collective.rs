use super::*;

rule! {
    /// Only some ranks reach a collective.
    ///
    /// Whether or when it is called depends on the rank, a clock, a result that only the root has, or input that only some ranks
    /// read. The others then wait for ever. Nothing is said where the other side aborts, or of a communicator that the condition
    /// may have split.
    ///
    /// Bad:
    ///
    /// ```c
    /// if (rank == 0) MPI_Bcast(&n, 1, MPI_INT, 0, comm);
    /// ```
    ///
    /// Good:
    ///
    /// ```c
    /// MPI_Bcast(&n, 1, MPI_INT, 0, comm);
    /// ```
    "divergent-collective"
}

use crate::check::divergence::Divergence;
use crate::check::program::Region;
use crate::ir::{Opcode, Value};

const MANY_RANKS: i64 = 8;

/// A collective on one side of a branch only. It is judged when all paths have been followed.
pub struct Suspect {
    branch: Site,
    routine: &'static str,
    /// The least and the greatest rank on that side, if the path narrows them.
    ranks: Option<(i64, i64)>,
    draft: Draft,
}

pub fn check(machine: &mut Machine, call: &Call) {
    let Some(over) = call.routine.collective_over.as_ref().and_then(|name| call.named(&[name])) else { return };
    // No library waits in these.
    if call.procedure == Procedure::Free && call.role(over) == Role::Communicator {
        return;
    }
    let communicator = match machine.process.mpi.handle(call.values[over]).map(|handle| &handle.data) {
        Some(Data::Window(window)) => window.communicator.unwrap_or(Val::Unset),
        Some(Data::File { communicator }) => *communicator,
        _ => call.values[over],
    };
    let is_world = machine.is_constant(call, communicator, Kind::Communicator, "MPI_COMM_WORLD");
    let branches = machine.process.frames.iter().flat_map(|frame| {
        frame.joins.iter().filter_map(move |join| Some((frame.body, join.block, join.divergence.as_ref()?)))
    });
    // Where the outermost condition has the call on both sides, the inner ones only share out the ranks.
    let mut branches = branches.filter(|(_, _, it)| is_world || it.source.communicator == Some(communicator));
    let is_balanced = |(body, join, it): &(u32, u32, &Divergence)| {
        let sequence = |side: u32| machine.program.sequence_between(*body, side, *join);
        it.others.iter().any(|&other| {
            machine.program.may_call(*body, other, *join, &call.routine.name)
                && sequence(it.side).zip(sequence(other)).is_none_or(|(ours, theirs)| ours == theirs)
        })
    };
    let Some(outermost @ (body, join, divergence)) = branches.next() else { return };
    if is_balanced(&outermost) {
        let draft = partner_mismatch::of_sides(machine, call, divergence, join);
        return draft.into_iter().for_each(|draft| machine.report(draft));
    }
    let (branch, condition, is_indirect) =
        (divergence.branch.chain[0], divergence.condition, divergence.source.is_indirect);
    let is_order =
        divergence.others.iter().any(|&other| machine.program.may_call(body, other, join, &call.routine.name));
    let is_loop_test =
        machine.program.shape(body).loops.is_header(machine.program.code.body(body).block_of(branch.instruction));
    let is_error_return = divergence.others.iter().all(|&other| is_error_return(machine.program, body, other, join));
    let draft = Draft::new(
        &RULE,
        &call.event,
        format!(
            "not every rank reaches this {}{}",
            call.routine.name,
            if is_order { " at the same point" } else { "" }
        ),
    )
    .note(&divergence.branch, format!("this condition depends on {}", divergence.source.what))
    .note(&divergence.source.event, "that value comes from here");
    let (rank, size) = machine.rank_and_size(call, communicator);
    let terms = &machine.terms;
    let is_rank_or_size = |symbol: Term| (terms.is_source(symbol) && !is_indirect) || symbol == size;
    let may_hold_for_all = match is_error_return {
        // A check of what is computed from the rank is there to pass.
        true => !terms.depends_only_on(condition, is_rank_or_size) || !terms.ordered_by(condition).all(is_rank_or_size),
        // An unknown bound may be the size.
        false => {
            !is_loop_test
                && !terms.is_equality(condition)
                && !terms.depends_only_on(condition, |it| is_rank_or_size(it) || (is_world && terms.is_input(it)))
        }
    };
    // A program knows how large it has made a communicator.
    let may_be_own_size =
        !is_world && !is_loop_test && !terms.is_equality(condition) && !tests_literal(machine.program, branch);
    if may_hold_for_all || may_be_own_size {
        return;
    }
    // The program may know that it is never run with so many.
    let draft = if machine.terms.bounds(size).0 > MANY_RANKS { draft.advice() } else { draft };
    let ranks = Some(machine.terms.bounds(rank)).filter(|(low, high)| low == high || *low > 0);
    let is_known = |it: &Suspect| {
        (is_order && it.branch == branch)
            || (it.branch, it.draft.at.chain[0], it.draft.level) == (branch, call.event.chain[0], draft.level)
    };
    if !machine.reporter.suspects.iter().any(is_known) {
        machine.reporter.suspects.push(Suspect { branch, routine: &call.routine.name, ranks, draft });
    }
}

fn tests_literal(program: &Program, branch: Site) -> bool {
    let body = program.code.body(branch.body);
    let test = body.defined_by(body.operand(branch.instruction, 0), Opcode::Compare);
    test.is_some_and(|test| matches!(body.operand(test, 1), Value::Integer(_)))
}

/// Whether a side does nothing but call something, as to print a message, and leave the function.
fn is_error_return(program: &Program, position: u32, side: u32, join: u32) -> bool {
    let body = program.code.body(position);
    let has_call = |block: u32| {
        body.instructions_of(block).any(|at| {
            body.callee(at as u32).is_some_and(|it| !program.code.module.symbol(it).name.starts_with(b"llvm."))
        })
    };
    let blocks = program.blocks_between(position, &[side], join);
    let returns = join == crate::ir::NONE || body.successors_of(join).is_empty();
    returns && blocks.len() <= 4 && blocks.into_iter().any(has_call)
}

/// Reports the suspects, unless another condition of the same function may lead the other ranks to the same routine.
pub fn judge(program: &Program, reporter: &mut Reporter) {
    let suspects = std::mem::take(&mut reporter.suspects);
    let is_partner = |own: &Suspect, other: &Suspect| {
        (own.branch.body, own.routine) == (other.branch.body, other.routine)
            && own.branch != other.branch
            && (own.ranks.is_none() || own.ranks != other.ranks)
    };
    let mut judged = std::collections::BTreeSet::new();
    let has_partner: Vec<_> = suspects.iter().map(|own| suspects.iter().any(|other| is_partner(own, other))).collect();
    for (Suspect { draft, branch, .. }, _) in
        suspects.into_iter().zip(has_partner).filter(|(_, has_partner)| !has_partner)
    {
        // The evaluation of ranks may have shown the same fault.
        let covers = |site: Site| {
            let body = program.code.body(branch.body);
            let region = program.blocks_of(branch.body, Region::Branch(body.block_of(branch.instruction)));
            site.body == branch.body && region.contains(&body.block_of(site.instruction))
        };
        let is_same = |it: &Finding| {
            let mut sites = it.notes.iter().map(|note| note.site).chain([it.site]);
            it.level == Level::Warning
                && [mismatched_collective::RULE.name, deadlock::RULE.name].contains(&it.rule)
                && sites.any(|site| draft.at.chain.contains(&site) || covers(site))
        };
        // One condition is one cause, however many collectives it guards.
        if !reporter.outcome.findings.iter().any(is_same) && judged.insert((branch, draft.level)) {
            reporter.report(program, draft);
        }
    }
}
