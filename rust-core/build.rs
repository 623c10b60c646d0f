//! Compiles the text under `data/` into one table, and the bridge to C++.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use parlens_model::TableBuilder;

const BRIDGES: [&str; 5] = [
    "src/ir/records.rs",
    "src/ir/kinds.rs",
    "src/bridge/instructions.rs",
    "src/bridge/results.rs",
    "src/bridge/mod.rs",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut builder = TableBuilder::default();
    for path in model_files(Path::new("data"))? {
        builder.add_file(&fs::read_to_string(&path)?).map_err(|error| format!("{}:{error}", path.display()))?;
    }
    for row in fs::read_to_string("data/mpi/cxx-methods.tsv")?.lines().filter(|line| !line.starts_with('#')) {
        match row.split('\t').collect::<Vec<_>>()[..] {
            [class, method, routine] if builder.add_method(method, class.trim_matches('-'), routine) => {}
            _ => return Err(format!("cxx-methods.tsv: `{row}` names no routine").into()),
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("catalog.bin"), builder.finish().bytes())?;
    println!("cargo::rerun-if-changed=data");

    cxx_build::bridges(BRIDGES).std("c++17").compile("parlens-bridge");
    println!("cargo::metadata=include={}/cxxbridge/include", env::var("OUT_DIR")?);
    BRIDGES.iter().for_each(|bridge| println!("cargo::rerun-if-changed={bridge}"));
    Ok(())
}

fn model_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(model_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "model") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
