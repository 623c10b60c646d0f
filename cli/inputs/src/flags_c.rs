//! The C and C++ flags that change what a program means.

use crate::Language;
use crate::flags::is_listed;

const KEPT: &str = "-ansi -pthread -trigraphs -nostdinc++ -stdlib=libc++ -stdlib=libstdc++ -m32 -m64 -fopenmp-simd \
    -fsigned-char -funsigned-char -fno-signed-char -fshort-enums -fshort-wchar -fwrapv -fcommon -fno-common \
    -fgnu89-inline -fms-extensions -fdeclspec -fblocks -ffreestanding -fno-builtin -fexceptions -fno-exceptions \
    -frtti -fno-rtti -fchar8_t -fno-char8_t -fno-operator-names -fno-access-control -fPIC -fpic -nocudainc -nogpuinc";
const KEPT_WITH_VALUE: &str = "-ftemplate-depth -fconstexpr-depth -fpack-struct -fvisibility --cuda-path --rocm-path";
const STANDARD_YEARS: &str = "89 90 9x 98 99 03 0x 11 1x 14 1y 17 18 1z 20 2a 2x 23 2b 26 2c 2y";

/// Intrinsics compile only when their instruction set is on.
const X86_FEATURES: &str = "sse2 sse3 ssse3 sse4 sse4.1 sse4.2 avx avx2 avx512f avx512cd avx512dq avx512bw avx512vl \
    fma f16c bmi bmi2 popcnt lzcnt aes pclmul";
const X86_PROCESSORS: &str = "native x86-64 x86-64-v2 x86-64-v3 x86-64-v4 nehalem sandybridge ivybridge haswell \
    broadwell core-avx2 skylake skylake-avx512 cascadelake icelake-server sapphirerapids znver1 znver2 znver3 znver4";

/// Gives clang's flags, separated by spaces. `next` is the word after `flag`.
pub fn translate(flag: &str, next: &str, language: Language) -> Option<String> {
    let is_cxx = language == Language::Cxx;
    if let Some(dialect) = dialect_named_by(flag, next) {
        return is_listed(if is_cxx { "c++ cuda hip" } else { "c" }, dialect).then(|| format!("-x {dialect}"));
    }
    let standard = match flag {
        "-std" | "--std" => Some(next),
        "-c99" | "-c11" | "--c++11" | "--c++14" | "--c++17" | "--c++20" => Some(flag.trim_start_matches('-')),
        _ => ["-std=", "--std=", "-hstd="].into_iter().find_map(|prefix| flag.strip_prefix(prefix)),
    };
    if let Some(standard) = standard {
        let families = if is_cxx { ["c++", "gnu++"] } else { ["c", "gnu"] };
        let year = families.into_iter().find_map(|family| standard.strip_prefix(family))?;
        return is_listed(STANDARD_YEARS, year).then(|| format!("-std={standard}"));
    }
    let names = |prefix, list| flag.strip_prefix(prefix).is_some_and(|name| is_listed(list, name));
    let is_kept = is_listed(KEPT, flag)
        || flag.split_once('=').is_some_and(|(name, _)| is_listed(KEPT_WITH_VALUE, name) && !flag.contains(' '))
        || cfg!(target_arch = "x86_64") && (names("-m", X86_FEATURES) || names("-march=", X86_PROCESSORS));
    match flag {
        "-restrict" => Some("-Drestrict=__restrict".into()),
        _ => is_kept.then(|| flag.into()),
    }
}

/// The value of `-x`, in clang's spelling. Intel's compilers use the same flag for processors.
pub fn dialect_named_by<'flag>(flag: &'flag str, next: &'flag str) -> Option<&'flag str> {
    match flag.strip_prefix("-x")? {
        "" if next == "cu" => Some("cuda"),
        "" => Some(next),
        joined => Some(joined),
    }
}
