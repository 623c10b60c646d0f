//! The source files that findings point into, each read once.

use rustc_hash::FxHashMap;

use crate::census::code::Place;

/// A name from debug information can be that of anything.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Sources(FxHashMap<String, Option<SourceFile>>);

struct SourceFile {
    text: String,
    is_latin1: bool,
}

pub struct SourceLine<'a> {
    pub text: &'a str,
    /// Where the place's column is in `text`, if it has one and the line is still that long.
    pub offset: Option<usize>,
}

impl SourceFile {
    fn decode(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self { text, is_latin1: false },
            Err(error) => Self { text: error.into_bytes().into_iter().map(char::from).collect(), is_latin1: true },
        }
    }
}

impl Sources {
    pub fn text(&mut self, file: &str) -> Option<&str> {
        self.file(file).map(|file| &file.text[..])
    }

    pub fn line(&mut self, place: &Place) -> Option<SourceLine<'_>> {
        let file = self.file(place.file.as_ref()?)?;
        let whole = file.text.lines().nth(place.line?.checked_sub(1)? as usize)?;
        let text = whole.trim_start_matches('\u{feff}');
        // Compilers count the bytes of the file as it is on disk, from 1.
        let bytes_before = place.column.map(|column| (column as usize).saturating_sub(1 + whole.len() - text.len()));
        let offset = bytes_before.and_then(|count| match file.is_latin1 {
            true => text.char_indices().nth(count).map(|(offset, _)| offset),
            false => (count < text.len()).then(|| text.floor_char_boundary(count)),
        });
        Some(SourceLine { text, offset })
    }

    fn file(&mut self, name: &str) -> Option<&SourceFile> {
        let read = || {
            std::fs::metadata(name).ok().filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)?;
            std::fs::read(name).ok().map(SourceFile::decode)
        };
        self.0.entry(name.to_owned()).or_insert_with(read).as_ref()
    }
}

#[cfg(test)]
pub(crate) mod samples {
    use super::*;
    use crate::check::{Finding, Level, Note, RULES, Site};

    pub fn sources(file: &str, bytes: &[u8]) -> Sources {
        Sources([(file.to_owned(), Some(SourceFile::decode(bytes.to_vec())))].into_iter().collect())
    }

    /// A warning with a note on the first line. A 0 stands for a number that is not known.
    pub fn finding(file: &str, line: u32, column: u32) -> Finding {
        let known = |number| (number != 0).then_some(number);
        let place = |line, column| Place {
            file: Some(file.to_owned()),
            line: known(line),
            column: known(column),
            function: "main".to_owned(),
        };
        Finding {
            rule: RULES[0].name,
            level: Level::Warning,
            message: "it is lost".to_owned(),
            place: place(line, column),
            notes: vec![Note { message: "it starts here".to_owned(), place: place(1, 1), site: Site::default() }],
            site: Site::default(),
        }
    }
}
