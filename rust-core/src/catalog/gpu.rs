//! GPU targets: how each numbers its address spaces, and what its intrinsics and built-in functions do.

use std::sync::LazyLock;

use super::Action;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Nvptx,
    Amdgpu,
    Spir,
    Cpu,
}

/// In OpenCL's words, and in the order of the census's counters. CUDA calls local memory shared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
    Generic,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Operation {
    None,
    Fence,
    Barrier,
    CrossLane,
    Image,
    Atomic,
    ThreadId,
}

impl Target {
    pub fn of(triple: &[u8]) -> Self {
        match triple {
            [b'n', b'v', b'p', b't', b'x', ..] => Self::Nvptx,
            [b'a', b'm', b'd', b'g', ..] | [b'r', b'6', b'0', b'0', ..] => Self::Amdgpu,
            [b's', b'p', b'i', b'r', ..] => Self::Spir,
            _ => Self::Cpu,
        }
    }

    pub fn space(self, number: u8) -> Space {
        match (self, number) {
            (Self::Spir, 0) | (Self::Nvptx | Self::Amdgpu, 5) => Space::Private,
            (Self::Spir, 4) | (_, 0) => Space::Generic,
            (Self::Cpu, _) => Space::Other,
            (_, 1) | (Self::Amdgpu, 7..=9) | (Self::Spir, 5 | 6) => Space::Global,
            (Self::Spir, 2) | (_, 4) | (Self::Amdgpu, 6) => Space::Constant,
            (_, 3) | (Self::Nvptx, 7) => Space::Local,
            _ => Space::Other,
        }
    }
}

impl Operation {
    /// What a declared function is to a team of threads, in OpenMP or on any GPU.
    pub fn in_team(symbol: &[u8]) -> Self {
        let is_openmp = symbol.starts_with(b"omp_") || symbol.starts_with(b"__kmpc_");
        match is_openmp.then(|| super::built_in_model(symbol)?.action.as_ref()).flatten() {
            Some(Action::ThreadId | Action::Master) => Self::ThreadId,
            Some(Action::Barrier | Action::Worksharing | Action::Single) => Self::Barrier,
            _ if !is_openmp && may_be_builtin(symbol) => Self::of(symbol),
            _ => Self::None,
        }
    }

    pub fn of(symbol: &[u8]) -> Self {
        static STARTS: LazyLock<Vec<(&str, Operation)>> = LazyLock::new(|| {
            let rows = include_str!("../../data/gpu/operations.tsv").lines().filter_map(|row| row.split_once('\t'));
            let starts = |(kind, starts): (&str, &'static str)| {
                let operation = kind.parse().expect("operations.tsv names only known kinds");
                starts.split(' ').map(move |start| (start, operation))
            };
            rows.flat_map(starts).collect()
        });
        let name = match symbol.strip_prefix(b"_Z") {
            Some(mangled) => &mangled[mangled.iter().take_while(|byte| byte.is_ascii_digit()).count()..],
            None => symbol.trim_ascii_start(),
        };
        STARTS.iter().find(|(start, _)| name.starts_with(start.as_bytes())).map_or(Self::None, |(_, found)| *found)
    }
}

/// clang 22 moves an OpenCL kernel's code into a twin, which the kernel calls. This gives the twin's kernel.
pub fn kernel_of_twin(symbol: &[u8]) -> Option<&[u8]> {
    symbol.strip_prefix(b"__clang_ocl_kern_imp_")
}

/// Whether a name can be a built-in on a target that is not known. A program may well have a `barrier` of its own.
fn may_be_builtin(symbol: &[u8]) -> bool {
    [
        "llvm.nvvm.",
        "llvm.amdgcn.",
        "llvm.spv.",
        "__",
        "_Z7barrierj",
        "_Z18work_group_",
        "_Z12get_local_id",
        "_Z13get_global_id",
    ]
    .iter()
    .any(|start| symbol.starts_with(start.as_bytes()))
}
