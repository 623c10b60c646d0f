//! Where a line comes from.

use std::rc::Rc;

#[derive(Clone)]
pub struct Position {
    pub file: Rc<str>,
    pub line: u32,
    /// The directives of the system's own headers are not the user's.
    pub is_system: bool,
}

impl Position {
    pub fn start_of(file: &str) -> Self {
        Self { file: file.into(), line: 1, is_system: false }
    }

    /// Follows `# 12 "file" 3`, `#line 12` or flang's `#line "file" 12`, which give the position of the next line.
    pub fn follow_marker(&mut self, after_hash: &str) {
        let text = after_hash.trim_start();
        let text = text.strip_prefix("line").unwrap_or(text).trim();
        let (before, name, after) =
            match text.split_once('"').and_then(|(before, rest)| Some((before, rest.rsplit_once('"')?))) {
                Some((before, (name, after))) => (before, Some(name), after),
                None => (text, None, ""),
            };
        let Ok(line) = if before.is_empty() { after } else { before }.trim().parse::<u32>() else { return };
        self.line = line.wrapping_sub(1);
        if let Some(name) = name {
            self.is_system = !before.is_empty() && after.contains('3');
            self.file = if name.contains('\\') { unescape(name).into() } else { name.into() };
        }
    }

    pub fn advance(&mut self, lines: usize) {
        self.line = self.line.wrapping_add(lines as u32);
    }

    pub fn refusal(&self, what: &str, limit: usize) -> String {
        format!("{}:{}: {what}; the limit is {limit}", self.file, self.line)
    }
}

/// clang writes the bytes of an accented name in octal.
fn unescape(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let octal = escaped.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let length = if octal.is_some() { 3 } else { usize::from(escaped.starts_with(['\\', '"'])) };
        bytes.push(octal.unwrap_or(if length == 1 { escaped.as_bytes()[0] } else { b'\\' }));
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
