//! Builds the C++ importer, which the plugin uses too, and links the parts of LLVM that read IR.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let version = if env::var_os("CARGO_FEATURE_LLVM_19").is_some() { "19" } else { "22" };
    let prefix = format!("LLVM_SYS_{version}1_PREFIX");
    let llvm_config = env::var(&prefix).map_or(format!("llvm-config-{version}"), |it| it + "/bin/llvm-config");
    let ask = |question: &str| match Command::new(&llvm_config).args(question.split(' ')).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned()),
        _ => Err(format!("`{llvm_config} {question}` failed; install llvm-{version}-dev, or set {prefix}")),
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
    println!("cargo::rustc-link-search=native={}", ask("--libdir")?);
    // Loading the shared library would take longer than checking a small program.
    for library in ask("--link-static --libs irreader analysis")?.split(' ').filter_map(|it| it.strip_prefix("-l")) {
        println!("cargo::rustc-link-lib=static:-bundle={library}");
    }
    println!("cargo::rustc-env=PARLENS_LLVM_VERSION={version}");
    println!("cargo::rerun-if-changed={}", root.join("cpp-plugin/import").display());
    println!("cargo::rerun-if-env-changed={prefix}");
    Ok(())
}
