//! Reads the prototypes of real headers, through clang.

#![allow(dead_code, reason = "each test uses a part")]

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use serde::Deserialize;

pub struct Prototype {
    /// As the source spells it.
    pub name: String,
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
    name: Option<String>,
    mangled_name: Option<String>,
    #[serde(default)]
    is_implicit: bool,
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

/// The functions with C linkage that a text declares, by symbol. The flags can say that it is C++.
pub fn prototypes(source: &str, flags: &[String]) -> BTreeMap<String, Prototype> {
    let dump = ["-fsyntax-only", "-w", "-Xclang", "-ast-dump=json", "-x", "c"];
    let json = filter("clang-22", dump.into_iter().chain(flags.iter().map(String::as_str)), source);
    let mut reader = serde_json::Deserializer::from_str(&json);
    reader.disable_recursion_limit();
    let mut found = BTreeMap::new();
    // clang repeats a key in some nodes, which only a plain value allows.
    collect(Node::deserialize(serde_json::Value::deserialize(&mut reader).unwrap()).unwrap(), "", &mut found);
    found
}

fn collect(scope: Node, path: &str, found: &mut BTreeMap<String, Prototype>) {
    for node in scope.inner {
        match (&node.kind[..], node.name.clone(), node.mangled_name.clone()) {
            ("LinkageSpecDecl", ..) => collect(node, path, found),
            ("NamespaceDecl", Some(name), _) => collect(node, &format!("{path}{name}::"), found),
            ("FunctionDecl", Some(name), Some(symbol)) if !symbol.starts_with("_Z") && !node.is_implicit => {
                let parameters = node.inner.into_iter().filter(|node| node.kind == "ParmVarDecl");
                let parameters = parameters.map(|node| node.declared_type).collect();
                found.insert(
                    symbol,
                    Prototype { name: format!("{path}{name}"), parameters, is_variadic: node.variadic },
                );
            }
            _ => {}
        }
    }
}

/// What a program prints for this standard input.
pub fn filter<'a>(program: &str, arguments: impl IntoIterator<Item = &'a str>, input: &str) -> String {
    let mut child = Command::new(program)
        .args(arguments)
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap_or_else(|_| panic!("{program} is not installed; scripts/test installs it"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program} rejects:\n{input:.300}");
    String::from_utf8(output.stdout).unwrap()
}

/// The words that a command prints.
pub fn words_of(program: &str, arguments: &[&str]) -> Vec<String> {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{program} {arguments:?} fails");
    String::from_utf8(output.stdout).unwrap().split_whitespace().map(str::to_owned).collect()
}
