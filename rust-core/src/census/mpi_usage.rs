//! What a module needs from MPI, and where.

use std::collections::BTreeMap;

use serde::Serialize;

use super::code::{Code, Place};
use super::mpi_calls::{MpiCall, MpiCalls};
use super::rma::{RMAStatistics, Tally};
use super::wrappers::direct_lead;
use crate::catalog::spelling::{Binding, Spelling};
use crate::catalog::{Chapter, Class, MpiSymbol, Role, Version, thread_level};
use crate::ir::{Loops, Module, Origin, names};

#[derive(Clone, Default, Serialize)]
pub struct MpiUsage {
    /// The lowest version of MPI that has all that the code uses.
    pub version: Option<Version>,
    /// The routines, constants and bindings that force that version.
    pub version_forced_by: Vec<String>,
    /// The strongest level requested, or `unknown`. None where the module does not initialise MPI.
    pub thread_level: Option<&'static str>,
    pub routines: BTreeMap<&'static str, RoutineUse>,
    /// Call sites by class. A routine counts in each of its classes.
    pub classes: BTreeMap<Class, u32>,
    pub deprecated: Vec<RetiredRoutine>,
    pub removed: Vec<RetiredRoutine>,
    /// Call sites by symbol.
    pub unclassified: BTreeMap<String, u32>,
    pub address_taken: Vec<String>,
    pub sites: Vec<Site>,
    #[serde(skip)]
    pub not_analysed: Vec<NotAnalysed>,
    #[serde(skip)]
    pub rma: RMAStatistics,
}

#[derive(Clone, Serialize)]
pub struct RoutineUse {
    pub sites: u32,
    pub class: Class,
    pub classes: &'static [Class],
    pub chapter: Chapter,
    pub since: Version,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collective_over: Option<&'static str>,
}

#[derive(Clone, Serialize)]
pub struct RetiredRoutine {
    pub routine: &'static str,
    pub binding: Binding,
    pub sites: u32,
    pub deprecated_in: Version,
    pub removed_in: Option<Version>,
    pub replacement: Option<&'static str>,
}

#[derive(Clone, Serialize)]
pub struct Site {
    /// The standard's C name, or the symbol of an unclassified function.
    pub routine: String,
    /// This and the next two are none for an unclassified function.
    pub class: Option<Class>,
    pub binding: Option<Binding>,
    pub since: Option<Version>,
    #[serde(flatten)]
    pub place: Place,
    pub loop_depth: u32,
    /// The positions of the body and the instruction in the imported module.
    #[serde(skip)]
    pub position: (u32, u32),
}

#[derive(Clone, Serialize)]
pub struct NotAnalysed {
    #[serde(flatten)]
    pub place: Place,
    pub reason: String,
}

impl MpiUsage {
    pub fn of(code: &Code, found: &MpiCalls) -> Self {
        let module = code.module;
        let mut usage =
            Self { rma: RMAStatistics::of(found.calls.iter().map(|call| Tally::of(call.callee))), ..Self::default() };
        for calls in found.calls.chunk_by(|left, right| left.body == right.body) {
            let body = &module.bodies[calls[0].body as usize];
            let (loops, origins) = (Loops::of(body), code.origins(body));
            for call in calls {
                let depth = loops.depth_of(body.block_of(call.instruction));
                usage.add_site(module, call, code.place(call.body, call.instruction), depth);
                for constant in direct_lead(code, &origins, call).constants(code) {
                    usage.require_version(constant.since(), || constant.name.to_owned());
                }
            }
        }
        for &symbol in &found.address_taken {
            let name = module.symbol(symbol).name;
            let spelling = Spelling::of(name);
            usage.address_taken.push(spelling.map_or_else(|| names::text(name), |it| it.routine.name.to_string()));
            spelling.into_iter().for_each(|spelling| usage.require(spelling, 0));
        }
        for call in &found.undecided {
            let reason =
                "a virtual call may be to MPI's C++ bindings, but its object's class is not known here".to_owned();
            usage.not_analysed.push(NotAnalysed { place: code.place(call.body, call.instruction), reason });
        }
        usage.thread_level = thread_level_of(code, &found.calls);

        for list in [&mut usage.version_forced_by, &mut usage.address_taken] {
            list.sort_unstable();
            list.dedup();
        }
        for list in [&mut usage.deprecated, &mut usage.removed] {
            list.sort_by_key(|retired| (retired.routine, retired.binding));
        }
        usage
    }

    /// Whether the module has nothing to do with MPI.
    pub fn is_empty(&self) -> bool {
        self.sites.is_empty() && self.address_taken.is_empty() && self.not_analysed.is_empty()
    }

    fn add_site(&mut self, module: &Module, call: &MpiCall, place: Place, loop_depth: u32) {
        let position = (call.body, call.instruction);
        let mut site =
            Site { routine: String::new(), class: None, binding: None, since: None, place, loop_depth, position };
        if let MpiSymbol::Routine(spelling @ Spelling { routine, binding, .. }) = call.callee {
            site.routine = routine.name.to_string();
            (site.class, site.binding, site.since) =
                (Some(routine.main_class()), Some(binding), Some(spelling.since()));
            let unused = RoutineUse {
                sites: 0,
                class: routine.main_class(),
                classes: &routine.classes,
                chapter: routine.chapter,
                since: routine.since,
                collective_over: routine.collective_over.as_deref(),
            };
            self.routines.entry(&routine.name).or_insert(unused).sites += 1;
            routine.classes.iter().for_each(|&class| *self.classes.entry(class).or_default() += 1);
            self.require(spelling, 1);
        } else if let Some(symbol) = call.symbol {
            site.routine = names::text(module.symbol(symbol).name);
            *self.unclassified.entry(site.routine.clone()).or_default() += 1;
        }
        self.sites.push(site);
    }

    fn require_version(&mut self, since: Option<Version>, cause: impl FnOnce() -> String) {
        if since > self.version {
            self.version = since;
            self.version_forced_by.clear();
        }
        if since.is_some() && since == self.version {
            self.version_forced_by.push(cause());
        }
    }

    /// Notes that the library must have this routine.
    fn require(&mut self, spelling: Spelling, sites: u32) {
        let (routine, binding, since) = (spelling.routine.name.as_str(), spelling.binding, Some(spelling.since()));
        self.require_version(since, || match binding {
            _ if spelling.is_large => format!("{routine}_c"),
            Binding::F08 if since > Some(spelling.routine.since) => <&str>::from(binding).to_owned(),
            _ => routine.to_owned(),
        });
        if let Some((deprecated_in, removed_in, replacement)) = spelling.retirement() {
            let list = if removed_in.is_some() { &mut self.removed } else { &mut self.deprecated };
            match list.iter_mut().find(|retired| (retired.routine, retired.binding) == (routine, binding)) {
                Some(retired) => retired.sites += sites,
                None => list.push(RetiredRoutine { routine, binding, sites, deprecated_in, removed_in, replacement }),
            }
        }
    }
}

pub fn thread_level_of(code: &Code, calls: &[MpiCall]) -> Option<&'static str> {
    let mut strongest = None;
    for call in calls {
        match call.callee {
            MpiSymbol::Routine(spelling) if spelling.routine.has_class(Class::Initialize) => {
                let Some(level) = requested_level(code, call, spelling) else { return Some("unknown") };
                strongest = strongest.max(Some(level));
            }
            _ => {}
        }
    }
    strongest.map(|level| thread_level::NAMES[level])
}

fn requested_level(code: &Code, call: &MpiCall, spelling: Spelling) -> Option<usize> {
    let body = code.body(call.body);
    let arguments = body.call(call.instruction).1;
    let of_standard = spelling.model().or_else(|| Spelling { binding: Binding::C, ..spelling }.model())?;
    // Initialising without a level requests the weakest.
    if of_standard.position_of(Role::ThreadLevel).is_none() {
        return Some(0);
    }
    let model = match spelling.binding {
        Binding::Wrapper => code.meaning(call.symbol?).model?,
        _ => of_standard,
    };
    let position = model.position_of(Role::ThreadLevel).filter(|&at| model.parameters[at].write.is_none())?;
    let argument = if spelling.binding == Binding::Cxx { arguments.last() } else { arguments.get(position) };
    let (origins, argument) = (code.origins(body), argument?.get());
    let values = match model.fortran_arity.is_some() {
        true => origins.at_address(argument, call.instruction),
        false => origins.of_value(argument),
    };
    thread_level::position_of(match values[..] {
        [Origin::Integer(value)] => value,
        [Origin::Content { symbol }] => thread_level::value_of_constant(code.module.symbol(symbol))?,
        _ => return None,
    })
}
