//! Holds each file of `data/libraries` against its header in `tests/headers`, and against LLVM's `inferattrs`.
//!
//! A header can have these comment lines:
//!
//! - `// flags: ...` adds flags for clang.
//! - `// writes through const: REGEX` excuses the parameters whose `FUNCTION PARAMETER: TYPE` matches.
//! - `// generated from these headers` says that `scripts/codegen --check` holds the rows that clang does not emit here.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use parlens_core::catalog::{Catalog, Model, Returns, TableBuilder};
use parlens_core::census::externals::Answer;
use parlens_core::ir::{Attributes, Declaration};
use regex::Regex;
use support::{Prototype, filter, prototypes};

#[test]
fn every_row_agrees_with_its_header_and_with_llvm() {
    let paths: Vec<_> = fs::read_dir("data/libraries").unwrap().map(|entry| entry.unwrap().path()).collect();
    let faults: Vec<_> = std::thread::scope(|scope| {
        let jobs: Vec<_> = paths.iter().map(|path| scope.spawn(|| faults_of(path))).collect();
        jobs.into_iter().flat_map(|job| job.join().unwrap()).collect()
    });
    assert!(!paths.is_empty() && faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn faults_of(path: &Path) -> Vec<String> {
    let library = path.file_stem().unwrap().to_str().unwrap();
    let compile = || {
        let mut builder = TableBuilder::default();
        builder.add_file(&fs::read_to_string(path).unwrap()).unwrap_or_else(|error| panic!("{library}.model:{error}"));
        builder.finish()
    };
    let (table, catalog) = (compile(), Catalog::with_user_models(compile()));
    let rows: BTreeMap<_, _> =
        table.table().named_models().map(|(name, model)| (str::from_utf8(name).unwrap(), model)).collect();
    let header = Header::read(library, &rows);

    let (mut faults, mut held, mut known_to_llvm) = (Vec::new(), 0, 0);
    for (&name, model) in &rows {
        let mut fault = |cause: &str| faults.push(format!("{library}: {name} {cause}"));
        let Some(function) = header.functions.get(name) else {
            if !model.is_unconfirmed && !header.has_line("// generated from these headers") {
                fault("is not in the header, and is not marked unconfirmed");
            }
            continue;
        };
        held += 1;
        known_to_llvm += usize::from(function.is_inferred);
        if model.is_unconfirmed {
            fault("is in the header, but is marked unconfirmed");
        }
        if Answer::about(&function.declaration(name), &catalog).model.is_none() {
            fault(&format!("does not fit {} ({})", function.result, function.parameters.join(", ")));
            continue;
        }
        let written_const = header.prototypes.get(name).and_then(|it| header.written_const(it, function, model));
        written_const.into_iter().chain(function.contradictions(model)).for_each(|cause| fault(&cause));
    }
    let unconfirmed = rows.values().filter(|model| model.is_unconfirmed).count();
    println!(
        "{library}: {} rows, {held} compared, {known_to_llvm} known to LLVM, {unconfirmed} unconfirmed",
        rows.len()
    );
    faults
}

#[derive(Default)]
struct Header {
    text: String,
    prototypes: BTreeMap<String, Prototype>,
    functions: BTreeMap<String, Function>,
}

impl Header {
    fn read(library: &str, rows: &BTreeMap<&str, &Model>) -> Self {
        let read = |(suffix, language)| {
            Some((fs::read_to_string(format!("tests/headers/{library}.{suffix}")).ok()?, language))
        };
        let Some((text, language)) = [("h", "c"), ("hpp", "c++")].into_iter().find_map(read) else {
            return Self::default();
        };
        let mut header = Self { text, ..Self::default() };
        let own_flags = header.setting("// flags:").unwrap_or_default().split_whitespace();
        let flags: Vec<_> =
            ["-x", language, "-Itests/headers"].into_iter().chain(own_flags).map(str::to_owned).collect();
        // The syntax tree of the whole C++ library is enormous, and has no function with C linkage that is modelled.
        if rows.keys().any(|name| !name.starts_with("_Z")) {
            header.prototypes = prototypes(&header.text, &flags);
        }

        let mut source = header.text.clone();
        let wanted = header.prototypes.iter().filter(|(symbol, _)| rows.contains_key(&symbol[..]));
        for (index, (_, Prototype { name, .. })) in wanted.enumerate() {
            let plain = name.rsplit(':').next().unwrap();
            source += &format!("\n#undef {plain}\nvoid *address{index} = (void *)&{name};");
        }
        let emit = ["-w", "-S", "-emit-llvm", "-o", "-", "-O1", "-Xclang", "-disable-llvm-passes"];
        let module = filter("clang-22", emit.into_iter().chain(flags.iter().map(String::as_str)), &source);
        let plain = Function::all_in(&module);
        header.functions = Function::all_in(&filter("opt-22", ["-S", "-passes=inferattrs"], &module));
        for (name, function) in &mut header.functions {
            function.is_inferred = plain[name].attributes != function.attributes;
        }
        header
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix(key)).map(str::trim)
    }

    fn has_line(&self, line: &str) -> bool {
        self.setting(line).is_some()
    }

    fn written_const(&self, prototype: &Prototype, function: &Function, model: &Model) -> Option<String> {
        // Structures passed in pieces and hidden results shift the positions, so only the pointers are paired.
        let is_own_pointer = |text: &str| is_pointer(text) && !text.contains(" sret(") && !text.contains(" byval(");
        let pointers = model.parameters.iter().zip(&function.parameters).filter(|(_, text)| is_own_pointer(text));
        let declared = prototype.parameters.iter().filter(|declared| declared.is_pointer());
        let is_excused = |text: &str| {
            self.setting("// writes through const:").is_some_and(|pattern| Regex::new(pattern).unwrap().is_match(text))
        };
        let ((parameter, _), declared) = pointers.zip(declared).find(|((parameter, _), declared)| {
            parameter.write.is_some()
                && declared.points_to_const()
                && !is_excused(&format!("{} {}: {}", model.name, parameter.name, declared.qual_type))
        })?;
        Some(format!("writes `{}`, which is {}", parameter.name, declared.qual_type))
    }
}

/// A function of a module's text.
struct Function {
    result: String,
    parameters: Vec<String>,
    attributes: String,
    is_inferred: bool,
}

fn is_pointer(text: &str) -> bool {
    text.split(' ').next() == Some("ptr")
}

impl Function {
    fn all_in(module: &str) -> BTreeMap<String, Self> {
        let groups: BTreeMap<_, _> =
            module.lines().filter_map(|line| line.strip_prefix("attributes ")?.split_once(" = ")).collect();
        let read = |line: &str| {
            let (result, rest) = line.strip_prefix("declare ").or(line.strip_prefix("define "))?.split_once(" @")?;
            let (name, rest) = rest.split_once('(')?;
            let (mut parameters, mut depth, mut is_quoted) = (vec![String::new()], 0, false);
            let end = rest.find(|mark| {
                is_quoted ^= mark == '"';
                depth +=
                    if is_quoted { 0 } else { i32::from("(<{[".contains(mark)) - i32::from(")>}]".contains(mark)) };
                match mark {
                    ',' if depth == 0 && !is_quoted => parameters.push(String::new()),
                    _ if depth >= 0 => parameters.last_mut().unwrap().push(mark),
                    _ => {}
                }
                depth < 0
            })?;
            let parameters = parameters.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect();
            let attributes = rest[end..].split(' ').filter_map(|word| groups.get(word).copied()).collect();
            let function = Self { result: result.to_owned(), parameters, attributes, is_inferred: false };
            Some((name.trim_matches('"').trim_start_matches("\\01").to_owned(), function))
        };
        module.lines().filter_map(read).collect()
    }

    fn declaration<'a>(&self, name: &'a str) -> Declaration<'a> {
        let is_variadic = self.parameters.last().is_some_and(|last| last == "...");
        Declaration {
            name: name.as_bytes(),
            arity: self.parameters.len() as u32 - u32::from(is_variadic),
            pointers: (0..64).zip(&self.parameters).fold(0, |set, (at, text)| set | u64::from(is_pointer(text)) << at),
            is_variadic,
            returns_value: !self.result.ends_with("void"),
            returns_pointer: self.result.ends_with("ptr"),
            is_intrinsic: false,
            attributes: Attributes::default(),
        }
    }

    /// Where the model says what the attributes rule out, or lacks what they promise.
    fn contradictions(&self, model: &Model) -> Vec<String> {
        let has = |attribute: &str| self.attributes.contains(attribute);
        let only_reads = has("memory(none)") || has("memory(read)") || has("memory(argmem: read)");
        let mut claims = vec![
            (has("noreturn") && model.returns != Returns::Never, "never returns".to_owned()),
            (has("willreturn") && model.returns == Returns::Never, "returns".to_owned()),
            (has("allockind(\"alloc") && model.returns != Returns::Fresh, "allocates".to_owned()),
            (has("allockind(\"free") && model.summary.frees == 0, "frees".to_owned()),
            (model.is_variadic != self.declaration("").is_variadic, "differs in its variadic tail".to_owned()),
        ];
        for (position, (parameter, text)) in model.parameters.iter().zip(&self.parameters).enumerate() {
            let says = |attribute: &str| text.split(' ').any(|word| word == attribute);
            let (name, is_written) = (&parameter.name, parameter.write.is_some());
            let is_result = model.aliased.as_ref().is_some_and(|&aliased| usize::from(aliased) == position);
            claims.extend([
                (
                    is_written && (only_reads || says("readonly") || says("readnone")),
                    format!("does not write `{name}`"),
                ),
                (!is_written && says("writeonly"), format!("writes `{name}`")),
                (!is_result && says("returned") && is_pointer(text), format!("returns `{name}`")),
                (parameter.keep.is_some() && says("captures(none)"), format!("does not keep `{name}`")),
            ]);
        }
        claims.into_iter().filter(|(is_broken, _)| *is_broken).map(|(_, claim)| format!("{claim}, LLVM says")).collect()
    }
}
