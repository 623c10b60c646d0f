//! Chooses the numbers of ranks and the paths that are evaluated, and which of their findings count.

use super::World;
use crate::check::finding::{Evaluation, Level, Site, Traffic, Verdict};
use crate::check::machine::{Chooser, Machine, Stop};
use crate::check::program::{Program, Region};
use crate::check::reporter::Reporter;
use crate::check::rules;

const MAX_PATHS: u32 = 12;
/// Paths go on this often without a new side.
const SPARE_PATHS: u32 = 3;
/// The steps of each rank, for all paths of one size: a fixed part, and a part for each instruction of the program.
const STEPS: (u64, u64) = (30_000, 4);
const MAX_WEIGHT: u64 = 20_000;
/// For a program that refuses every size that was asked for. It is the least cube.
const LAST_RESORT: u32 = 8;

pub fn evaluate(program: &Program, sizes: &[u32], reporter: &mut Reporter) {
    for main in program.code.mains() {
        let mut search = Search { program, main, clean_sizes: Vec::new(), reporter };
        let mut is_refused = true;
        for &size in sizes {
            is_refused &= search.evaluate(size, sizes.iter().all(|&other| other <= size)) == Verdict::Refused;
        }
        if is_refused && sizes.iter().all(|&size| size < LAST_RESORT) {
            search.evaluate(LAST_RESORT, true);
        }
    }
}

struct Search<'a> {
    program: &'a Program<'a>,
    main: u32,
    clean_sizes: Vec<usize>,
    reporter: &'a mut Reporter,
}

impl Search<'_> {
    fn evaluate(&mut self, ranks: u32, is_largest: bool) -> Verdict {
        let known = self.reporter.warning_count();
        let (verdict, calls) = self.follow_paths(ranks as usize, is_largest);
        if verdict == Verdict::Decided && self.reporter.warning_count() == known {
            self.clean_sizes.push(ranks as usize);
        }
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
        let (mut paths, mut spare) = (0, SPARE_PATHS);
        chooser.is_plain = true;
        while steps > 0 && paths < MAX_PATHS && spare > 0 {
            let (choices, new_choices, mut own) = (chooser.choices, chooser.new_choices, Reporter::default());
            program.effort.set(0);
            let mut machine = Machine::new(program, &mut own, &mut chooser, steps);
            let (stop, site) = machine.run_ranks(self.main, size);
            steps = steps.saturating_sub(machine.steps + program.effort.get());
            let Some(world) = machine.world.take() else { break };
            if world.tests_absent_rank || (world.addresses_absent_rank && !is_largest) {
                return (Verdict::WrittenForMore, 0);
            }
            // A sample that a buffer or an argument cannot take is outside what the program was written for.
            let is_unfit = !world.samples.is_empty() && own.outcome.findings.iter().any(rules::is_about_a_limit);
            let is_refused = stop == Stop::Aborted || is_unfit;
            if chooser.end_path(is_refused) {
                continue;
            }
            match stop {
                _ if is_refused => break,
                Stop::Undecided(reason) => undecided = undecided.or(Some((site, reason))),
                Stop::OutOfSteps if verdict == Verdict::Decided => {}
                Stop::OutOfSteps => undecided = undecided.or(Some((site, "the step budget ran out"))),
                _ => verdict = Verdict::Decided,
            }
            if stop == Stop::Finished && chooser.choices == 0 && world.samples.is_empty() && own.warning_count() == 0 {
                self.record_traffic(&world);
            }
            if self.clean_sizes.contains(&(world.highest_named_rank + 1)) {
                // It names just the ranks of a size at which it is right, so it was written for that.
                own.outcome.findings.iter_mut().for_each(|finding| finding.level = Level::Note);
            }
            counted.absorb(own);
            (paths, spare) = (paths + 1, spare - u32::from(chooser.new_choices == new_choices));
            chooser.is_plain = false;
            if chooser.choices == choices {
                break;
            }
        }
        let calls = program.written_calls().filter(|site| counted.reached.contains(site)).count();
        self.reporter.absorb(counted);
        let Some((site, reason)): Option<(Site, _)> = undecided else { return (verdict, calls) };
        self.reporter.give_up(program, site, format!("what ranks do together is not decided from here on: {reason}"));
        (Verdict::NotDecided, calls)
    }

    fn record_traffic(&mut self, world: &World) {
        let ((messages, bytes), file) = (world.messages.traffic(world.size()), self.program.code.file_of(self.main));
        let (ranks, has_no_arguments) = (world.size() as u32, world.has_no_arguments);
        self.reporter.outcome.traffic.push(Traffic { file, ranks, has_no_arguments, messages, bytes });
    }
}
