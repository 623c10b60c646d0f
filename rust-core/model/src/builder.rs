//! Collects model files into one table.

use rustc_hash::FxHashMap;

use crate::error::{Result, fail};
use crate::model::Model;
use crate::routine::Routine;
use crate::syntax::{Entry, Item, Reader, Word};
use crate::table::{ArchivedTable, CompiledTable, Table};
use crate::vocabulary::Form;
use crate::words::Description;
use crate::wrapper;

/// Builds a table. Where two files describe one function the later wins; within a file that is an error.
#[derive(Default)]
pub struct TableBuilder {
    table: Table,
    /// The table whose routines a row can wrap. There is none while that table is itself being built.
    built_in: Option<&'static ArchivedTable>,
}

/// What holds while one file is read.
struct FileState<'a> {
    library: &'a str,
    library_words: Vec<Word<'a>>,
    line_by_name: FxHashMap<String, usize>,
}

impl TableBuilder {
    /// A builder for a user's files.
    pub fn over(built_in: &'static ArchivedTable) -> Self {
        Self { built_in: Some(built_in), ..Self::default() }
    }

    pub fn add_file(&mut self, text: &str) -> Result<()> {
        let mut file = FileState { library: "user", library_words: Vec::new(), line_by_name: FxHashMap::default() };
        let mut reader = Reader::new(text);
        while let Some(item) = reader.next_item()? {
            match item {
                Item::Library(name, words) => (file.library, file.library_words) = (name, words),
                Item::Function(entry) => self.add_entry(&entry, &mut file)?,
            }
        }
        Ok(())
    }

    /// Says which routine a function of MPI's C++ bindings binds. Returns whether the routine is known.
    pub fn add_method(&mut self, method: &str, class: &str, routine: &str) -> bool {
        let position = self.table.routine_by_stem.get(&stem_of(routine)).copied();
        let classes = self.table.routines_by_method.entry(method.into()).or_default();
        position.map(|position| classes.push((class.into(), position))).is_some()
    }

    pub fn finish(self) -> CompiledTable {
        CompiledTable::of(self.table)
    }

    fn add_entry(&mut self, entry: &Entry, file: &mut FileState) -> Result<()> {
        for name in &entry.names {
            if let Some(first) = file.line_by_name.insert(name.text.clone(), entry.line) {
                return fail(entry.line, format!("`{}` is already described on line {first}", name.text));
            }
        }
        if self.built_in.is_none() && Routine::is_described_by(entry) {
            return self.add_routine(entry, file.library);
        }
        let wraps = entry.words.iter().find(|word| word.name == "wraps");
        if entry.parameters.is_none() && wraps.is_none() {
            return fail(entry.line, format!("`{}` has no parameter list", entry.names[0].text));
        }
        for name in &entry.names {
            let description = Description {
                name: &name.text,
                library: file.library,
                alternative: name.alternative,
                parameters: entry.parameters.as_deref().unwrap_or_default(),
                result: entry.result.as_ref(),
                words: entry.words.iter().chain(&file.library_words).collect(),
            };
            let mut model = description.to_model()?;
            if let Some(wraps) = wraps {
                wrapper::inherit(&mut model, entry.parameters.as_deref(), wraps, self.built_in)?;
            }
            let fortran_stem = model.fortran_arity.map(|_| name.text.strip_suffix('_').unwrap_or(&name.text));
            let position = self.push(model);
            self.table.model_by_symbol.insert(name.text.clone().into_bytes(), position);
            if let Some(stem) = fortran_stem {
                self.table.model_by_fortran_stem.insert(stem.to_ascii_lowercase().into_bytes(), position);
            }
        }
        Ok(())
    }

    fn add_routine(&mut self, entry: &Entry, library: &str) -> Result<()> {
        let (mut routine, models) = Routine::read(entry, library)?;
        let routine_position = self.table.routines.len() as u16;
        for (form, model) in models {
            let position = self.push(Model { routine: Some(routine_position), ..model });
            routine.forms[form as usize] = Some(position);
            let suffix = match form {
                Form::C => "",
                Form::CLarge => "_c",
                Form::Fortran | Form::FortranLarge => continue,
            };
            self.table.model_by_symbol.insert(format!("{}{suffix}", routine.name).into_bytes(), position);
        }
        self.table.routine_by_stem.insert(stem_of(&routine.name), routine_position);
        self.table.routines.push(routine);
        Ok(())
    }

    fn push(&mut self, model: Model) -> u32 {
        self.table.models.push(model);
        self.table.models.len() as u32 - 1
    }
}

fn stem_of(routine: &str) -> Vec<u8> {
    routine.trim_start_matches("MPI_").to_ascii_lowercase().into_bytes()
}
