//! Chooses the numbers of ranks and the paths that are evaluated, and which of their findings count.

use rustc_hash::FxHashSet;

use super::World;
use crate::check::finding::{Evaluation, Level, Site, Traffic, Verdict};
use crate::check::machine::{Chooser, Machine, Stop};
use crate::check::program::{Program, Region};
use crate::check::reporter::Reporter;
use crate::check::rules;

const MAX_PATHS: u32 = 12;
/// Paths go on this often without a new side.
const SPARE_PATHS: u32 = 3;
/// Only paths of at most this many steps are worth following for a new combination of sides.
const SHORT_PATH: u64 = 5000;
/// The steps of each rank, for all paths of one size: a fixed part, and a part for each instruction of the program.
const STEPS: (u64, u64) = (25_000, 8);
const MAX_WEIGHT: u64 = 20_000;
/// For a program that refuses every size that was asked for. It is the least cube.
const LAST_RESORT: u32 = 8;

const UNDECIDED: &str = "what ranks do together is not decided from here on";
const NO_INPUT: &str = "no input that it accepts was found";

pub fn evaluate(program: &Program, sizes: &[u32], reporter: &mut Reporter) {
    for main in program.code.mains() {
        let mut search = Search { program, main, clean_sizes: Vec::new(), reporter };
        let mut is_refused = true;
        for &size in sizes {
            is_refused &= search.evaluate(size, sizes.iter().all(|&other| other <= size)) == Verdict::Refused;
        }
        if is_refused
            && sizes.iter().all(|&size| size < LAST_RESORT)
            && search.evaluate(LAST_RESORT, true) == Verdict::Refused
        {
            // So it is more likely the input that it refuses.
            let own = reporter.outcome.coverage.evaluations.iter_mut().rev().take(sizes.len() + 1);
            own.for_each(|evaluation| evaluation.verdict = Verdict::NotDecided);
            reporter.give_up(program, start_of(program, main), format!("{UNDECIDED}: {NO_INPUT}"));
        }
    }
    // Often the root alone aborts at another size, which a path of one process cannot see.
    let runs = &reporter.outcome.coverage.evaluations;
    let accepted: Vec<_> = runs.iter().filter(|run| run.verdict != Verdict::Refused).collect();
    if let ([only], [_]) = (&accepted[..], &program.code.mains()[..])
        && runs.iter().filter(|run| run.ranks > only.ranks).count() > 1
    {
        program.only_size.set(Some(only.ranks.into()));
    }
}

/// The first instruction that has a line.
fn start_of(program: &Program, body: u32) -> Site {
    let first = program.code.body(body).instructions.iter().position(|it| it.location != crate::ir::NONE);
    Site { body, instruction: first.unwrap_or(0) as u32 }
}

struct Search<'a> {
    program: &'a Program<'a>,
    main: u32,
    /// The sizes without a finding, and the calls that were reached at each.
    clean_sizes: Vec<(usize, FxHashSet<Site>)>,
    reporter: &'a mut Reporter,
}

impl Search<'_> {
    fn evaluate(&mut self, ranks: u32, is_largest: bool) -> Verdict {
        let (verdict, calls) = self.follow_paths(ranks as usize, is_largest);
        let file = self.program.code.file_of(self.main);
        self.reporter.outcome.coverage.evaluations.push(Evaluation { file, ranks, verdict, calls });
        verdict
    }

    /// Gives the verdict, and how many of the written calls were matched.
    fn follow_paths(&mut self, size: usize, is_largest: bool) -> (Verdict, usize) {
        let program = self.program;
        let weight = program.writes_of(self.main, Region::Function).weight.min(MAX_WEIGHT);
        let (mut chooser, mut steps) = (Chooser::default(), (STEPS.0 + STEPS.1 * weight) * size as u64);
        let (mut verdict, mut undecided, mut counted) = (Verdict::Refused, None, Reporter::default());
        let (mut paths, mut spare, mut was_refused) = (0, SPARE_PATHS, false);
        chooser.is_plain = true;
        while steps > 0 && paths < MAX_PATHS && spare > 0 {
            let (choices, new_choices, mut own) = (chooser.choices, chooser.new_choices, Reporter::default());
            program.effort.set(0);
            let mut machine = Machine::new(program, &mut own, &mut chooser, steps);
            let (stop, site) = machine.run_ranks(self.main, size);
            let used = machine.steps + program.effort.get();
            steps = steps.saturating_sub(used);
            let Some(world) = machine.world.take() else { break };
            if world.tests_absent_rank || (world.addresses_absent_rank && !is_largest) {
                return (Verdict::WrittenForMore, 0);
            }
            // A sample that a buffer or an argument cannot take is outside what the program was written for.
            let is_unfit = !world.samples.is_empty() && own.outcome.findings.iter().any(rules::is_about_a_limit);
            let is_refused = stop == Stop::Aborted || is_unfit;
            if chooser.end_path(is_refused) {
                was_refused = true;
                continue;
            }
            match stop {
                _ if is_refused && world.doubtful_branches.is_empty() => break,
                _ if is_refused => undecided = undecided.or(Some((site, "it aborts on a value that is not known"))),
                _ if world.has_dropped => {
                    undecided = undecided.or(Some((site, "it rests on values that are not known")))
                }
                Stop::Undecided(reason) => undecided = undecided.or(Some((site, reason))),
                Stop::OutOfSteps if verdict == Verdict::Decided => {}
                Stop::OutOfSteps => undecided = undecided.or(Some((site, "the step budget ran out"))),
                _ => verdict = Verdict::Decided,
            }
            let is_exact =
                chooser.choices - choices == u64::from(world.is_bare == Some(true)) && world.samples.is_empty();
            if stop == Stop::Finished && is_exact && paths == 0 && !was_refused && own.warning_count() == 0 {
                self.record_traffic(&world);
            }
            // A program that names just the ranks of a size at which it is right was written for that size.
            if let Some((_, reached)) = self.clean_sizes.iter().find(|it| it.0 == world.highest_named_rank + 1) {
                let passed = own.outcome.findings.iter_mut().filter(|finding| reached.contains(&finding.site));
                passed.for_each(|finding| finding.level = Level::Note);
            }
            counted.absorb(own);
            (paths, spare) = (paths + 1, spare - u32::from(chooser.new_choices == new_choices));
            chooser.is_plain = false;
            if chooser.choices == choices || used > steps || (used > SHORT_PATH && chooser.has_taken_every_side()) {
                break;
            }
        }
        if steps == 0 && verdict == Verdict::Refused {
            undecided.get_or_insert((start_of(program, self.main), NO_INPUT));
        }
        let calls = program.written_calls().filter(|site| counted.reached.contains(site)).count();
        self.clean_sizes.extend((counted.warning_count() == 0).then(|| (size, counted.reached.clone())));
        self.reporter.absorb(counted);
        let Some((site, reason)): Option<(Site, _)> = undecided else { return (verdict, calls) };
        self.reporter.give_up(program, site, format!("{UNDECIDED}: {reason}"));
        (Verdict::NotDecided, calls)
    }

    fn record_traffic(&mut self, world: &World) {
        let ((messages, bytes), file) = (world.messages.traffic(world.size()), self.program.code.file_of(self.main));
        let (ranks, is_bare) = (world.size() as u32, world.is_bare.is_some());
        if messages.iter().flatten().any(|&count| count > 0) {
            self.reporter.outcome.traffic.push(Traffic { file, ranks, is_bare, messages, bytes });
        }
    }
}
