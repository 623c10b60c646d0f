//! The file format of `compile_commands.json`.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::os::unix::ffi::OsStrExt;

use serde::de::{Deserializer, Error, Visitor};

#[derive(serde::Deserialize)]
#[serde(expecting = "a compile command")]
pub struct Entry {
    pub file: Text,
    pub directory: Option<Text>,
    pub command: Option<Text>,
    pub arguments: Option<Vec<Text>>,
    pub output: Option<Text>,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Entry>, String> {
    // Windows PowerShell saves redirected output as UTF-16.
    let from_utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let entries = match bytes {
        [0xFF, 0xFE, rest @ ..] => serde_json::from_str(&from_utf16(rest, u16::from_le_bytes)),
        [0xFE, 0xFF, rest @ ..] => serde_json::from_str(&from_utf16(rest, u16::from_be_bytes)),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => serde_json::from_slice(rest),
    };
    entries.map_err(|error| format!("not a valid compilation database: {error}"))
}

/// A JSON string that need not be UTF-8, because build tools write file names as they find them.
pub struct Text(pub OsString);

impl<'de> serde::Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Text, E> {
        Ok(Text(OsStr::from_bytes(bytes).to_owned()))
    }
}
