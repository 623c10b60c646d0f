//! Decides which file provides each Fortran module, and so what must be compiled before what.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;

use crate::fortran_scan::Modules;
use crate::paths::shared_depth;
use crate::{Input, Source};

#[derive(Clone, Default)]
pub struct Unit {
    pub needs: Vec<Need>,
    pub dependents: Vec<usize>,
    /// A use that was left out to break a cycle.
    pub circular_need: Option<Need>,
    /// The bytes of source on the longest chain that starts here. Starting heavy chains first keeps all cores busy.
    pub weight: u64,
}

#[derive(Clone)]
pub struct Need {
    pub module: String,
    pub provider: usize,
    is_certain: bool,
}

/// Gives a graph without cycles, with one unit for each input.
pub fn plan(inputs: &[&Input], modules: &[Modules]) -> Vec<Unit> {
    let mut definers: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, found) in modules.iter().enumerate() {
        found.defined.iter().for_each(|name| definers.entry(name).or_default().push(index));
    }
    let mut units = vec![Unit::default(); inputs.len()];
    for (index, found) in modules.iter().enumerate() {
        for (module, &is_certain) in &found.used {
            let candidates = definers.get(module.as_str()).into_iter().flatten().copied();
            let provider = candidates.min_by_key(|other| Reverse(closeness(inputs[index], inputs[*other])));
            units[index].needs.extend(provider.map(|provider| Need { module: module.clone(), provider, is_certain }));
        }
    }
    for index in order_and_break_cycles(&mut units).into_iter().rev() {
        units[index].weight += fs::metadata(inputs[index].path()).map_or(0, |metadata| metadata.len());
        for need in units[index].needs.clone() {
            units[need.provider].weight = units[need.provider].weight.max(units[index].weight);
            units[need.provider].dependents.push(index);
        }
    }
    units
}

/// Two programs may each have a module of one name. A build keeps each program's objects together.
fn closeness(user: &Input, definer: &Input) -> (usize, usize, usize, bool) {
    let (Input::Source(user), Input::Source(definer)) = (user, definer) else { return Default::default() };
    let outputs = |source: &Source| source.output.clone().unwrap_or_default();
    (
        shared_depth(&outputs(user), &outputs(definer)),
        shared_depth(&user.directory, &definer.directory),
        shared_depth(&user.path, &definer.path),
        user.flags == definer.flags,
    )
}

/// Gives providers before their users.
fn order_and_break_cycles(units: &mut [Unit]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_placed = vec![false; units.len()];
    for start in 0..units.len() {
        // Each step is a unit, and the position of the need by which the walk went on from it.
        let mut path: Vec<(usize, usize)> = Vec::new();
        let mut current = start;
        while !is_placed[start] {
            let Some(position) = units[current].needs.iter().position(|need| !is_placed[need.provider]) else {
                is_placed[current] = true;
                order.push(current);
                current = path.pop().map_or(start, |(unit, _)| unit);
                continue;
            };
            path.push((current, position));
            current = units[current].needs[position].provider;
            if let Some(first) = path.iter().position(|(unit, _)| *unit == current) {
                // A cycle through an `#if` is most likely not there once the file is preprocessed.
                let doubtful = path[first..].iter().find(|(unit, position)| !units[*unit].needs[*position].is_certain);
                let (unit, position) = *doubtful.unwrap_or(&path[first]);
                units[unit].circular_need = Some(units[unit].needs.remove(position));
                path.truncate(first);
            }
        }
    }
    order
}
