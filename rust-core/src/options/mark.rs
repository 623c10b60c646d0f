//! The options of `parlens-mark` and `parlens-delta`.

use strum::{EnumString, VariantNames};

use super::{Format, Setter, choice, set_all};
use crate::census::counters::{self, OPCODE_PREFIX};
use crate::ir::names;

#[derive(Default)]
pub struct MarkOptions {
    pub name: String,
    pub thresholds: Vec<Threshold>,
    pub format: Format,
}

/// Passed when the sum of some counters moves in one direction by more than a limit.
pub struct Threshold {
    pub counters: String,
    pub positions: Vec<usize>,
    /// 1 for a rise, -1 for a fall.
    pub direction: i64,
    pub limit: i64,
}

/// The two uses that Intel's graphics compiler makes of its statistics, with its limits.
#[derive(EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Preset {
    Sroa,
    Licm,
}

const OPTIONS: [(&str, Setter<MarkOptions>); 5] = [
    ("name=NAME", |options, value| {
        options.name = names::text(value);
        Ok(())
    }),
    ("falls=COUNTER+COUNTER:LIMIT", |options, value| options.add_threshold(&names::text(value), -1)),
    ("rises=COUNTER+COUNTER:LIMIT", |options, value| options.add_threshold(&names::text(value), 1)),
    ("preset=sroa|licm", |options, value| {
        if options.name.is_empty() {
            options.name = names::text(value);
        }
        match choice(value)? {
            Preset::Sroa => options.add_threshold("loads+stores:300", -1),
            Preset::Licm => options.add_threshold("in_loop_headers:70", -1),
        }
    }),
    ("format=text|json", |options, value| choice(value).map(|format| options.format = format)),
];

impl MarkOptions {
    pub fn read(text: &[u8]) -> Result<Self, String> {
        let mut options = Self::default();
        set_all(&mut options, &OPTIONS, text)?;
        if options.name.is_empty() { Err("a name is needed, as in <name=inlining>".to_owned()) } else { Ok(options) }
    }

    fn add_threshold(&mut self, text: &str, direction: i64) -> Result<(), String> {
        let parts =
            text.split_once(':').and_then(|(counters, limit)| Some((counters, limit.trim().parse::<u32>().ok()?)));
        let (counters, limit) = parts.ok_or("needs counters and a limit, as in loads+stores:300")?;
        let position = |name: &str| {
            counters::names().iter().position(|known| known == name.trim()).ok_or_else(|| {
                let valid: Vec<_> =
                    counters::names().iter().filter(|it| !it.starts_with(OPCODE_PREFIX)).cloned().collect();
                format!("has no counter '{name}'; the counters are: {}, {OPCODE_PREFIX}NAME", valid.join(", "))
            })
        };
        let positions = counters.split('+').map(position).collect::<Result<_, _>>()?;
        self.thresholds.push(Threshold { counters: counters.to_owned(), positions, direction, limit: limit.into() });
        Ok(())
    }
}
