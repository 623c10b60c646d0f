//! Lines and tables for a terminal.

use std::fmt::Display;

use crate::census::code::Place;

/// A column does not widen for one enormous cell.
const MAX_COLUMN_WIDTH: usize = 48;

#[derive(Default)]
pub struct Text(String);

impl Text {
    /// Adds a line. Names come from the user's code, so control characters are shown, not sent to the terminal.
    pub fn line(&mut self, line: impl AsRef<str>) {
        for character in line.as_ref().trim_end().chars() {
            if character.is_control() { self.0.extend(character.escape_default()) } else { self.0.push(character) }
        }
        self.0.push('\n');
    }

    /// Adds rows with their columns aligned.
    pub fn table<const COLUMNS: usize>(&mut self, indent: &str, rows: impl IntoIterator<Item = [String; COLUMNS]>) {
        let rows: Vec<_> = rows.into_iter().collect();
        let width = |column: usize| {
            rows.iter().map(|row| row[column].chars().count()).filter(|&it| it <= MAX_COLUMN_WIDTH).max()
        };
        let widths: [usize; COLUMNS] = std::array::from_fn(|column| width(column).unwrap_or(0));
        for row in &rows {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
            self.line(format!("{indent}{}", cells.collect::<Vec<_>>().join("  ")));
        }
    }

    /// Adds an empty line and a bold one. The command strips the style where its output is not a terminal.
    pub fn heading(&mut self, title: &str) {
        self.0.push_str("\n\x1b[1m");
        self.line(title);
        self.0.insert_str(self.0.len() - 1, "\x1b[0m");
    }

    /// Adds a title and its rows, if there are any.
    pub fn section<const COLUMNS: usize>(&mut self, title: &str, rows: impl IntoIterator<Item = [String; COLUMNS]>) {
        let mut rows = rows.into_iter().peekable();
        if rows.peek().is_some() {
            self.line(format!("  {title}:"));
            self.table("    ", rows);
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// `1 call`, `2 calls`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The first few items, and how many more there are.
pub fn short_list<T: Display>(items: &[T]) -> String {
    const SHOWN: usize = 3;
    match items.len() {
        length if length <= SHOWN + 1 => list(items),
        length => format!("{} and {} more", list(&items[..SHOWN]), length - SHOWN),
    }
}

/// `file:line:column`, as far as they are known.
pub fn location(place: &Place) -> Option<String> {
    let numbers = [place.line, place.column].into_iter().map_while(|number| Some(format!(":{}", number?)));
    Some(place.file.clone()? + &numbers.collect::<String>())
}
