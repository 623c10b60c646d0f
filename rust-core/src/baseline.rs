//! The findings that a project has accepted for now, so that only new ones fail its CI.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::check::Finding;
use crate::sources::Sources;

const VERSION: u64 = 1;

/// What stays the same about a finding when its line moves or its message is reworded.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity {
    file: Option<String>,
    function: String,
    rule: String,
    /// Empty where the line cannot be read.
    source: String,
}

impl Identity {
    pub fn of(finding: &Finding, sources: &mut Sources) -> Self {
        Self {
            file: finding.place.file.clone(),
            function: finding.place.function.clone(),
            rule: finding.rule.to_owned(),
            source: sources.line(&finding.place).map_or("", |line| line.text.trim()).to_owned(),
        }
    }

    /// FNV-1a, since others store the value and the standard library's hash may change between releases.
    pub fn stable_hash(&self) -> u64 {
        let fields = [self.file.as_deref().unwrap_or_default(), &self.function, &self.rule, &self.source];
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        fields.join("\0").bytes().fold(0xcbf2_9ce4_8422_2325, mix)
    }
}

#[derive(Default)]
pub struct Baseline(BTreeMap<Identity, u32>);

#[derive(Serialize, Deserialize)]
struct Document {
    parlens_baseline: u64,
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    count: u32,
}

impl Baseline {
    pub fn of(findings: &[Finding], sources: &mut Sources) -> Self {
        let mut baseline = Self::default();
        findings.iter().for_each(|finding| baseline.add(Identity::of(finding, sources), 1));
        baseline
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let value: serde_json::Value =
            serde_json::from_str(&text).map_err(|error| format!("it is not JSON: {error}"))?;
        match value["parlens_baseline"].as_u64() {
            Some(VERSION) => {}
            Some(version) if version > VERSION => {
                return Err(format!("its version is {version}, and this Parlens reads {VERSION}; use a newer Parlens"));
            }
            _ => return Err("it is not a baseline; `parlens check --write-baseline FILE` makes one".to_owned()),
        }
        let document: Document = serde_json::from_str(&text).map_err(|error| format!("it is damaged: {error}"))?;
        let mut baseline = Self::default();
        document.findings.into_iter().for_each(|entry| baseline.add(entry.identity, entry.count));
        Ok(baseline)
    }

    pub fn to_json(&self) -> String {
        let findings = self.0.iter().map(|(identity, &count)| Entry { identity: identity.clone(), count }).collect();
        crate::render::json(&Document { parlens_baseline: VERSION, findings })
    }

    /// Leaves the new findings. Of several that look alike, the last ones count as new.
    pub fn remove_known(mut self, findings: &mut Vec<Finding>, sources: &mut Sources) {
        findings.retain(|finding| match self.0.get_mut(&Identity::of(finding, sources)) {
            None | Some(0) => true,
            Some(count) => {
                *count -= 1;
                false
            }
        });
    }

    fn add(&mut self, identity: Identity, count: u32) {
        let total = self.0.entry(identity).or_default();
        *total = total.saturating_add(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::samples::{finding, sources};

    #[test]
    fn moved_lines_stay_known_and_further_copies_are_new() {
        let saved = Baseline::of(&[finding("a.c", 1, 1)], &mut sources("a.c", b"\xef\xbb\xbff();\n")).to_json();
        let baseline = Baseline::parse(format!("\u{feff}{}", saved.replace('\n', "\r\n")).as_bytes()).unwrap();
        let mut findings = [1, 2, 3].map(|line| finding("a.c", line, 1)).to_vec();
        baseline.remove_known(&mut findings, &mut sources("a.c", b"g();\r\n\tf();\r\nf();\r\n"));
        assert_eq!(findings.iter().flat_map(|it| it.place.line).collect::<Vec<_>>(), [1, 3]);
    }

    #[test]
    fn a_bad_file_is_explained() {
        for (text, cause) in [
            ("", "not JSON"),
            ("[1]", "not a baseline"),
            (r#"{"parlens_baseline": 2}"#, "newer"),
            (r#"{"parlens_baseline": 1, "findings": [{}]}"#, "damaged"),
        ] {
            assert!(Baseline::parse(text.as_bytes()).is_err_and(|error| error.contains(cause)), "{text}");
        }
    }
}
