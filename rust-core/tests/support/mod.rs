//! Reads the prototypes of real headers, through clang.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use serde::Deserialize;

pub struct Prototype {
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

#[derive(Deserialize, Clone, Default)]
#[serde(rename_all = "camelCase")]
pub struct Type {
    pub qual_type: String,
    desugared_qual_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    #[serde(default)]
    kind: String,
    mangled_name: Option<String>,
    #[serde(default, rename = "type")]
    declared_type: Type,
    #[serde(default)]
    variadic: bool,
    #[serde(default)]
    inner: Vec<Node>,
}

impl Type {
    fn text(&self) -> &str {
        self.desugared_qual_type.as_ref().unwrap_or(&self.qual_type)
    }

    pub fn is_pointer(&self) -> bool {
        self.text().contains(['*', '&'])
    }

    /// Whether the memory that it points to directly is const.
    pub fn points_to_const(&self) -> bool {
        let Some((pointee, _)) = self.text().rsplit_once(['*', '&']).filter(|_| !self.text().ends_with(')')) else {
            return false;
        };
        pointee.rsplit('*').next().unwrap().split_whitespace().any(|word| word == "const")
    }
}

/// The functions that a C text declares, by symbol.
pub fn prototypes(source: &str, flags: &[String]) -> BTreeMap<String, Prototype> {
    let mut clang = Command::new("clang-22")
        .args(["-fsyntax-only", "-w", "-Xclang", "-ast-dump=json", "-x", "c"])
        .args(flags)
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("clang-22 is not installed; scripts/test installs it");
    clang.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = clang.wait_with_output().unwrap();
    assert!(output.status.success(), "clang rejects:\n{source}");

    let unit: Node = serde_json::from_slice(&output.stdout).unwrap();
    let functions = unit.inner.into_iter().filter(|node| node.kind == "FunctionDecl");
    functions
        .map(|function| {
            let parameters = function.inner.into_iter().filter(|node| node.kind == "ParmVarDecl");
            let parameters = parameters.map(|node| node.declared_type).collect();
            (function.mangled_name.unwrap(), Prototype { parameters, is_variadic: function.variadic })
        })
        .collect()
}

/// The words that a command prints.
pub fn words_of(program: &str, arguments: &[&str]) -> Vec<String> {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{program} {arguments:?} fails");
    String::from_utf8(output.stdout).unwrap().split_whitespace().map(str::to_owned).collect()
}
