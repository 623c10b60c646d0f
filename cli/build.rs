//! Builds the C++ importer, which the plugin uses too.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let version = if env::var_os("CARGO_FEATURE_LLVM_19").is_some() { "19" } else { "22" };
    // The importer must be compiled for the very LLVM that llvm-sys links.
    let llvm_config = env::var(format!("DEP_LLVM_{version}_CONFIG_PATH"))?;
    let ask = |question| {
        Command::new(&llvm_config)
            .arg(question)
            .output()
            .map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned())
    };
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..");
    let built = cmake::Config::new(&root)
        .profile("Release")
        .define("PARLENS_LLVM_VERSION", version)
        .define("LLVM_DIR", ask("--cmakedir")?)
        .define("PARLENS_BRIDGE_DIR", env::var("DEP_PARLENS_CORE_INCLUDE")?)
        .build_target("parlens-importer")
        .build();
    println!("cargo::rustc-link-search=native={}", built.join("build/lib").display());
    println!("cargo::rustc-link-lib=static=parlens-importer");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", ask("--libdir")?);
    println!("cargo::rustc-env=PARLENS_LLVM_VERSION={version}");
    println!("cargo::rerun-if-changed={}", root.join("cpp-plugin/import").display());
    Ok(())
}
