"""Models of flang's runtime, from its headers and the facts that they leave out.

A descriptor stands for itself and for the data that it describes. Its `const` covers only the former, so the routines
that write data through a constant descriptor are listed here. A pattern matches the whole of `ROUTINE`, or of
`ROUTINE.PARAMETER`, without the prefix `_FortranA`. A parameter that the header does not name is `arg1`, `arg2`...
"""

import re
from pathlib import Path

from codegen.cxx_library_clang import (
    LLVM,
    Function,
    Lowered,
    Piece,
    Shape,
    declarations,
    families,
    lower,
    row_text,
    run,
)

PREFIX = "_FortranA"
# assign.h precedes derived-api.h, which declares Assign again with a constant destination.
HEADERS = """
    allocatable array-constructor-consts assign character command derived-api exceptions execute extensions inquiry
    io-api main matmul matmul-transpose misc-intrinsic numeric pointer ragged random reduce reduction stop support
    temporary-stack time-intrinsic transformational
"""
FLAGS = ("-std=c++17", "-DFLANG_LITTLE_ENDIAN", f"-I{LLVM}/include")


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.VERBOSE)


WRITTEN_THOUGH_CONST = _pattern(r"""
      \w+\.(errMsg|errmsg|result|harvest)
    | (Initialize|InitializeClone|Destroy\w*|Finalize|Matmul\w*Direct|ioBeginInternalArray\w+Output)\.arg1
    | ioInput(Descriptor|DerivedType|Namelist)\.arg2
    | (GetCommand\w*\.(command|argument|length)) | GetEnvVariable\.(value|length) | GetCwd\.cwd | Hostnm\.res
    | ExecuteCommandLine\.(exitstat|cmdstat|cmdmsg) | Rename\.status
    | RandomSeed\w*\.(size|get) | (DateAndTime|Etime)\.(values|time)
""")
ONLY_READ = _pattern(r"""
      (PushArrayConstructorSimpleScalar\.from) | getarg_\.n | ([DS]?[sS]ecnds_?|dsecnds_)\.refTime | (Irand|Rand)\.i
    | srand_\.seed | (Value|Descriptor)At\.opaquePtr | ProgramStart\.\w+ | Selected\w+Kind\w*\.\w+
    | CFI_(section|select_part|setpointer)\.source
""")
ONLY_WRITTEN = _pattern(r"""
      io(Input(Integer|Real\d+|Complex\d+|Character|Ascii|Logical)|GetNewUnit|GetIoMsg)\.arg2 | ioInquire\w+\.arg3
    | ioBeginInternal\w+Output\.internal | ioCheckUnit\w+\.ioMsg
    | Cpp\w+\.(arg1|result) | ([LU]bound|Shape)\.result | DateAndTime\.(date|time|zone)
    | fdate_\.string | getarg_\.arg | getlog_\.name | hostnm_\.hn
""")
NOT_FOLLOWED = _pattern(r"PointerAssociateScalar\.arg2|CFI_establish\.base_addr")
FREED = _pattern(r"""
      (Allocatable|Pointer)Deallocate\w*\.arg1 | CFI_deallocate\.\w+ | CopyOutAssign\.temp | RaggedArrayDeallocate\.\w+
    | Destroy(Value|Descriptor)Stack\.opaquePtr | ioEndIoStatement\.arg1
""")
KEPT = _pattern(r"""
      ioBegin(?!InquireFile\.arg1)\w+\.\w+ | ProgramStart\.\w+ | Signal\.handler
    | PointerAssociate\w*\.target | PointerAssociateScalar\.arg2 | (MoveAlloc|CopyAndUpdateDescriptor)\.from
    | InitArrayConstructorVector\.(to|sourceFile) | Create\w+Stack\.sourceFile | PushDescriptor\.value
    | RaggedArrayAllocate\.extentVector
    | CFI_establish\.base_addr | CFI_(section|select_part|setpointer)\.source
""")
# The length of a string is otherwise the size that follows it.
EXTENTS = {
    r"CharacterCompareScalar1\.([xy])": r"\1Chars",
    r"CharacterCompareScalar([24])\.([xy])": r"\2Chars * \1",
    r"io(In|Out)putCharacter\.arg2": "arg3 * kind",
    r"(ioInputInteger|ioGetNewUnit)\.arg2|ioInquireInteger64\.arg3": "kind",
    r"ioInputComplex32\.arg2": "8",
    r"ioInputComplex64\.arg2": "16",
    r"hostnm_\.hn": "length",
}
RESULTS = {
    # The state of an I/O statement lives from its beginning to its end.
    r"ioBegin\w+|Create\w+Stack": "fresh",
    r"RaggedArrayAllocate": "alias(header)",
    r"Malloc": "handle",
}

# Everything that these write and return can differ between processes. The state of the random generator is among
# those things, since a seed can come from a clock.
VARIES = _pattern(r"""
      io(Input|Inquire|Get(?!IoLength))\w+ | ioEndIoStatement
    | ArgumentCount | Get(PID|GID|UID|Command\w*|EnvVariable|Cwd) | Hostnm | PutEnv | Unlink | Rename | Chdir
    | ExecuteCommandLine | Fseek | Ftell | Signal | Malloc
    | CpuTime | SystemClockCount | DateAndTime | Etime | time | Dsecnds | Secnds
    | RandomNumber | RandomSeed(Get)? | Irand | Rand | fetestexcept
    | (d?secnds|fdate|fnum|iargc|getarg|getlog|hostnm|access|ierrno|mclock)_
""")
# An internal unit gets the items of the calls that follow, which are not inputs of this one.
VARYING_OUTPUTS = _pattern(r"ioBeginInternal\w+Output\.(internal|arg1)")
# With those that vary. The routines that finalize or assign can call procedures of the program.
HAS_STATE = _pattern(r"""
      io\w+ | \w+_ | Random\w+ | \w+Statement\w* | ProgramStart | ByteswapOption | Exit | Abort | ReportFatalUserError
    | Free | Initialize\w* | Push\w+ | Create\w+ | RaggedArrayAllocate | CFI_(de)?allocate
    | Flush | Sleep | Perror | ShowDescriptor | fe\w+ | [GS]etUnderflowMode | SupportHalting
    | Assign(Polymorphic|ExplicitLengthCharacter)? | Destroy\w* | Finalize | MoveAlloc | \w+Deallocate(Polymorphic)?
""")
# Other routines that change a descriptor are taken to allocate or free, and so to touch the heap's state.
ONLY_DESCRIBES = _pattern(r"""
      (Allocatable|Pointer)(Init|Nullify|Set|Apply|Check|Associate)\w* | CopyAndUpdateDescriptor | \w+Direct\w*
""")

HEADER = """\
# The runtime of flang 22 (the LLVM Project), from its headers for x86-64.
# A descriptor stands for the data that it describes too: `free` means that the data is freed.
# Generated by scripts/codegen; do not edit.
library flang

"""
REDUCTION = "x: read, source: read, line, dim, mask: read"
DOT_PRODUCT = "x: read, y: read, source: read, line"
REDUCE = "array: read, operation: call(array, array), source: read, line, dim, mask: read, identity: read, ordered"
UNDECLARED = f"""
# The compiler calls these too, but no installed header declares them.
library flang unconfirmed

_FortranA{{Sum,Product}}Complex{{4,8,10}}({REDUCTION}) -> value
_FortranA{{Sum,Product}}Complex16(sret: write[32], {REDUCTION})
_FortranADotProductComplex{{4,8,10}}({DOT_PRODUCT}) -> value
_FortranADotProductComplex16(sret: write[32], {DOT_PRODUCT})
_FortranAReduceComplex{{4,8,10}}{{Ref,Value}}({REDUCE}) -> value
_FortranAReduceComplex16{{Ref,Value}}(sret: write[32], {REDUCE})
_FortranAcpow{{i,k}}(base, exponent) -> value
_FortranAzpow{{i,k}}(real, imaginary, exponent) -> value
_FortranAcqpow{{i,k}}(sret: write[32], base: read[32], exponent)
_FortranAIsFinite{{4,8,10,16}}(x) -> value
_FortranA{{Abs,Acos,Acosh,Asin,Asinh,Atan,Atanh,Ceil,Cos,Cosh,Erf,Erfc,Exp,Floor,J0,J1,Lgamma}}F128(x) -> value
_FortranA{{Llround,Log,Log10,Lround,Nearbyint,Round,Sin,Sinh,Sqrt,Tan,Tanh,Tgamma,Trunc,Y0,Y1}}F128(x) -> value
_FortranA{{Atan2,Hypot,Jn,Nextafter,Pow,Remainder,Yn}}F128(x, y) -> value
_FortranAFMAF128(x, y, z) -> value
_FortranACAbsF128(z: read[32]) -> value
_FortranAC{{Acos,Acosh,Asin,Asinh,Atan,Atanh,Cos,Cosh,Exp,Log,Sin,Sinh,Sqrt,Tan,Tanh}}F128(sret: write[32], z: read[32])
_FortranACPowF128(sret: write[32], base: read[32], exponent: read[32])
qsort_(array: read write, count: read[4], size: read[4], compare: call(array, array))
"""


def generate() -> dict[str, str]:
    # Some headers test for the 80-bit type without including what defines the macro.
    source = '#include "flang/Common/float80.h"\n'
    source += "".join(f'#include "flang/Runtime/{name}.h"\n' for name in HEADERS.split())
    names = set(re.findall(r"\w+", run("clang++-22", "-xc++", "-E", "-P", *FLAGS, "-", text=source)))
    extensions = "".join(Path(f"{LLVM}/include/flang/Runtime/{name}.h").read_text() for name in ("extensions", "stop"))
    wanted = {name for name in names if name.startswith((PREFIX, "CFI_"))}
    wanted |= {f"{name}_" for name in re.findall(r"FORTRAN_PROCEDURE_NAME\((\w+)\)\(", extensions)}
    functions = declarations(source, FLAGS, wanted)
    lowered = lower(functions.values(), "#include <complex>\n", FLAGS)
    rows = [(_family(symbol), symbol, _row(function, lowered[symbol])) for symbol, function in functions.items()]
    return {"libraries/flang.model": HEADER + families(rows) + UNDECLARED}


def _family(symbol: str) -> str:
    """The symbol up to the end of its first word."""
    return re.split(r"(?<=[a-z])(?<!_Fortran)(?<!_FortranAio)[A-Z0-9]", symbol)[0]


def _row(function: Function, lowered: Lowered) -> str:
    routine = function.symbol.removeprefix(PREFIX)
    parameters = [(piece.name, " ".join(_effects(function, piece))) for piece in lowered.pieces]
    result = {"void": "", "ptr": "pointer"}.get(lowered.result, "value")
    result = next((word for pattern, word in RESULTS.items() if re.fullmatch(pattern, routine)), result)
    varies = VARIES.fullmatch(routine)
    changes = any(each.type.name.endswith("::Descriptor") and not each.type.is_const for each in function.parameters)
    allocates = changes and not ONLY_DESCRIBES.fullmatch(routine)
    words = ["state(read, write)"] if varies or allocates or HAS_STATE.fullmatch(routine) else []
    if varies and result:
        words.append("varies")
    return row_text(parameters, "never" if function.never_returns else result, words)


def _effects(function: Function, piece: Piece) -> list[str]:
    routine = function.symbol.removeprefix(PREFIX)
    key = f"{routine}.{piece.name}"
    if key == "Free.ptr":
        return ["handle", "free"]
    if not piece.is_pointer:
        return []
    if piece.position is None:
        return ["write"]
    type_ = function.parameters[piece.position].type
    extent = _extent(function, piece.position, key)
    if type_.shape == Shape.CALLBACK:
        words = [f"call({', '.join(_callback_arguments(function, type_.name))})"]
    elif NOT_FOLLOWED.fullmatch(key):
        words = []
    elif ONLY_WRITTEN.fullmatch(key):
        words = [f"write{extent}"]
    elif piece.is_copy or ONLY_READ.fullmatch(key) or (type_.is_const and not WRITTEN_THOUGH_CONST.fullmatch(key)):
        words = [f"read{extent}"]
    else:
        words = [f"read{extent}", f"write{extent}"]
    if words and words[-1].startswith("write") and (VARIES.fullmatch(routine) or VARYING_OUTPUTS.fullmatch(key)):
        words.append("varies")
    if FREED.fullmatch(key):
        words.append("free")
    # A descriptor holds the address of its type's description.
    if KEPT.fullmatch(key) or (type_.name.endswith("::DerivedType") and routine != "ClassIs"):
        words.append("keep(forever)")
    return words


def _callback_arguments(function: Function, signature: str) -> list[str]:
    """The operation of REDUCE gets elements of the array wherever it takes a constant address."""
    arrays = [each.name for each in function.parameters if each.type.is_const and "Descriptor" in each.type.name]
    types = signature[signature.index("(") + 1 : signature.rindex(")")].split(", ")
    return [arrays[0] if "Reduce" in function.symbol and type_.startswith("const ") else "_" for type_ in types]


def _extent(function: Function, position: int, key: str) -> str:
    for pattern, extent in EXTENTS.items():
        if match := re.fullmatch(pattern, key):
            return f"[{match.expand(extent)}]"
    parameter, *rest = function.parameters[position:]
    size = parameter.type.size
    if size and parameter.type.shape == Shape.REFERENCE:
        return f"[{size}]"
    if parameter.type.name.startswith("char") and size and rest and rest[0].type.shape == Shape.NUMBER:
        length = rest[0].name if size == 1 else f"{rest[0].name} * {size}"
        return f"[{length}]" if rest[0].type.size == 8 else ""
    return ""
