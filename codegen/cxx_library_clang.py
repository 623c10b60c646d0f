"""What clang knows of the functions in a header: their declarations from libclang, their parameters from the IR.

It calls libclang directly, because the Python bindings lack the symbols of constructors and destructors.
"""

import ctypes
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from ctypes import POINTER, c_char_p, c_int, c_longlong, c_uint, c_void_p
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cache
from typing import Any

LLVM = "/usr/lib/llvm-22"
TARGET = "--target=x86_64-pc-linux-gnu"
# The declarations whose names start with this exist only to make clang instantiate something.
PROBE = "parlens_probe"


class Shape(Enum):
    VOID = auto()
    NUMBER = auto()
    RECORD = auto()
    POINTER = auto()
    REFERENCE = auto()
    CALLBACK = auto()


@dataclass(frozen=True)
class Type:
    shape: Shape
    # For a pointer or reference, these describe what it points to. The name has no qualifiers.
    name: str
    is_const: bool = False
    # In bytes, for a number; 0 for anything else.
    size: int = 0
    # For a callback.
    arity: int = 0
    is_rvalue: bool = False

    @property
    def is_address(self) -> bool:
        return self.shape in (Shape.POINTER, Shape.REFERENCE, Shape.CALLBACK)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type


@dataclass(frozen=True)
class Function:
    symbol: str
    # The enclosing namespaces and classes, without template arguments or the namespaces that version an ABI.
    scope: str
    name: str
    # With `this` and `vtt`.
    parameters: tuple[Parameter, ...]
    result: Type
    is_variadic: bool
    never_returns: bool
    is_constructor: bool = False
    # Whether it is the destructor that also deletes the object.
    deletes: bool = False

    @property
    def path(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name


@dataclass(frozen=True)
class Piece:
    """A parameter of the IR."""

    name: str
    # The position of the declared parameter that it comes from; None for the hidden result.
    position: int | None
    is_pointer: bool
    # Whether it is the address of a copy that the caller makes of plain bytes.
    is_copy: bool


@dataclass
class Lowered:
    result: str
    pieces: list[Piece] = field(default_factory=list)


class _Cursor(ctypes.Structure):
    _fields_ = (("kind", c_int), ("extra", c_int), ("data", c_void_p * 3))


class _Type(ctypes.Structure):
    _fields_ = (("kind", c_int), ("data", c_void_p * 2))


class _String(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _Strings(ctypes.Structure):
    _fields_ = (("strings", POINTER(_String)), ("count", c_uint))


class _File(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("text", c_char_p), ("length", ctypes.c_ulong))


class _Kind(IntEnum):
    FUNCTION = 8
    VARIABLE = 9
    TYPEDEF = 20
    METHOD = 21
    NAMESPACE = 22
    LINKAGE = 23
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    CONVERSION = 26
    CALL = 103
    UNIT = 350


class _TypeKind(IntEnum):
    VOID = 2
    POINTER = 101
    LVALUE = 103
    RVALUE = 104
    RECORD = 105
    ENUM = 106
    FUNCTION = 111
    ARRAY = 112
    OPEN_ARRAY = 114


_FUNCTIONS = (_Kind.FUNCTION, _Kind.METHOD, _Kind.CONSTRUCTOR, _Kind.DESTRUCTOR, _Kind.CONVERSION)
_CONTINUE = 1
_SKIP_BODIES_AND_KEEP_GOING = 0x40 | 0x200
_ChildVisitor = ctypes.CFUNCTYPE(c_int, _Cursor, _Cursor, c_void_p)
_MemberVisitor = ctypes.CFUNCTYPE(c_int, _Cursor, c_void_p)
_RESULTS: dict[Any, str] = {
    c_void_p: "createIndex parseTranslationUnit",
    c_char_p: "getCString",
    c_longlong: "Type_getSizeOf",
    POINTER(_Strings): "Cursor_getCXXManglings",
    _String: "getCursorSpelling getTypeSpelling Cursor_getMangling getCursorPrettyPrinted",
    _Cursor: "getTranslationUnitCursor getCursorSemanticParent getCursorReferenced Cursor_getArgument",
    _Type: "getCursorType getCanonicalType getPointeeType getArrayElementType getUnqualifiedType getCursorResultType",
}


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(f"{LLVM}/lib/libclang-22.so.1")
    for result, names in _RESULTS.items():
        for name in names.split():
            getattr(library, f"clang_{name}").restype = result
    return library


def _call(name: str, *arguments: Any) -> Any:
    result = getattr(_library(), f"clang_{name}")(*arguments)
    return _text(result) if isinstance(result, _String) else result


def _text(string: _String) -> str:
    return str((_call("getCString", string) or b"").decode())


def _visit(name: str, parent: _Cursor | _Type) -> list[_Cursor]:
    found = []

    def add(cursor: _Cursor, *_: Any) -> int:
        found.append(_Cursor.from_buffer_copy(cursor))
        return _CONTINUE

    _call(name, parent, (_ChildVisitor if name == "visitChildren" else _MemberVisitor)(add), None)
    return found


def _type_of(cursor: _Cursor) -> Any:
    return _call("getCanonicalType", _call("getCursorType", cursor))


def _describe(declared: _Type) -> Type:
    outer = inner = _call("getCanonicalType", declared)
    match outer.kind:
        case _TypeKind.VOID:
            return Type(Shape.VOID, "void")
        case _TypeKind.ENUM:
            return Type(Shape.NUMBER, "int")
        case _TypeKind.ARRAY | _TypeKind.OPEN_ARRAY:
            shape, inner = Shape.POINTER, _call("getArrayElementType", outer)
        case _TypeKind.POINTER | _TypeKind.LVALUE | _TypeKind.RVALUE:
            shape = Shape.POINTER if outer.kind == _TypeKind.POINTER else Shape.REFERENCE
            inner = _call("getPointeeType", outer)
        case _:
            shape = Shape.RECORD if outer.kind == _TypeKind.RECORD else Shape.NUMBER
    name = _call("getTypeSpelling", _call("getUnqualifiedType", inner))
    if inner.kind == _TypeKind.FUNCTION:
        return Type(Shape.CALLBACK, name, arity=_call("getNumArgTypes", inner))
    is_number = _TypeKind.VOID < inner.kind < _TypeKind.POINTER or inner.kind == _TypeKind.ENUM
    # The qualifier of an array's elements sits on the array.
    is_array = outer.kind in (_TypeKind.ARRAY, _TypeKind.OPEN_ARRAY)
    is_const = bool(_call("isConstQualifiedType", outer if is_array else inner))
    size = _call("Type_getSizeOf", inner) if is_number else 0
    return Type(shape, name, is_const, size, is_rvalue=outer.kind == _TypeKind.RVALUE)


def _has_virtual_base(record: _Type) -> bool:
    bases = _visit("visitCXXBaseClasses", record)
    return any(_call("isVirtualBase", base) or _has_virtual_base(_type_of(base)) for base in bases)


def _scope_of(cursor: _Cursor) -> str:
    names = []
    while (cursor := _call("getCursorSemanticParent", cursor)).kind != _Kind.UNIT:
        if cursor.kind != _Kind.LINKAGE and not _call("Cursor_isInlineNamespace", cursor):
            names.append(_call("getCursorSpelling", cursor))
    return "::".join(reversed(names))


def _symbols_of(cursor: _Cursor) -> list[str]:
    """For a constructor or destructor: that of a base, then that of a complete object, then the deleting one."""
    if cursor.kind not in (_Kind.CONSTRUCTOR, _Kind.DESTRUCTOR):
        return [_call("Cursor_getMangling", cursor)]
    strings = _call("Cursor_getCXXManglings", cursor).contents
    return [_text(strings.strings[index]) for index in range(strings.count)]


def _functions_of(cursor: _Cursor, symbols: list[str]) -> Iterator[Function]:
    parameters: list[Parameter] = []
    for index in range(_call("Cursor_getNumArguments", cursor)):
        argument = _call("Cursor_getArgument", cursor, index)
        name = _call("getCursorSpelling", argument).strip("_")
        if name in ("", "element", "this", "vtt", "sret", *(parameter.name for parameter in parameters)):
            name = f"arg{index + 1}"
        parameters.append(Parameter(name, _describe(_call("getCursorType", argument))))
    takes_vtt = False
    if cursor.kind != _Kind.FUNCTION and not _call("CXXMethod_isStatic", cursor):
        record = _type_of(_call("getCursorSemanticParent", cursor))
        this = Type(Shape.REFERENCE, _call("getTypeSpelling", record), bool(_call("CXXMethod_isConst", cursor)))
        parameters.insert(0, Parameter("this", this))
        takes_vtt = cursor.kind in (_Kind.CONSTRUCTOR, _Kind.DESTRUCTOR) and _has_virtual_base(record)
    declaration = _call("getCursorPrettyPrinted", cursor, None).partition("{")[0]
    # GNU's attribute is part of the type, and the standard's is not.
    declaration += _call("getTypeSpelling", _type_of(cursor))
    function = Function(
        symbol="",
        scope=_scope_of(cursor),
        name=_call("getCursorSpelling", cursor),
        parameters=tuple(parameters),
        result=_describe(_call("getCursorResultType", cursor)),
        is_variadic=bool(_call("Cursor_isVariadic", cursor)),
        never_returns="noreturn" in declaration.lower(),
        is_constructor=cursor.kind == _Kind.CONSTRUCTOR,
    )
    for variant, symbol in enumerate(symbols):
        vtt = [Parameter("vtt", Type(Shape.POINTER, "void *", is_const=True))] if takes_vtt and variant == 0 else []
        yield replace(
            function, symbol=symbol, deletes=variant == 2, parameters=(*parameters[:1], *vtt, *parameters[1:])
        )


def _calls_under(cursor: _Cursor) -> Iterator[_Cursor]:
    for child in _visit("visitChildren", cursor):
        if child.kind == _Kind.CALL and (callee := _call("getCursorReferenced", child)).kind in _FUNCTIONS:
            yield callee
        yield from _calls_under(child)


def _declarations_under(cursor: _Cursor) -> Iterator[_Cursor]:
    for child in _visit("visitChildren", cursor):
        if child.kind in (_Kind.NAMESPACE, _Kind.LINKAGE):
            yield from _declarations_under(child)
        elif child.kind == _Kind.FUNCTION:
            yield child
        elif child.kind in (_Kind.TYPEDEF, _Kind.VARIABLE) and _call("getCursorSpelling", child).startswith(PROBE):
            yield from (
                _visit("visitCXXMethods", _type_of(child)) if child.kind == _Kind.TYPEDEF else _calls_under(child)
            )


def declarations(source: str, flags: Sequence[str], wanted: set[str]) -> dict[str, Function]:
    """The wanted ones, by symbol, among the free functions, the methods of probed types and the callees of probes.

    Errors in the source are ignored: a probe that does not compile finds nothing.
    """
    flags = [TARGET, f"-resource-dir={LLVM}/lib/clang/22", "-fno-access-control", "-ferror-limit=0", "-w", *flags]
    arguments = (c_char_p * len(flags))(*(flag.encode() for flag in flags))
    file = _File(b"probe.cpp", source.encode(), len(source))
    index = c_void_p(_call("createIndex", 0, 0))
    options = _SKIP_BODIES_AND_KEEP_GOING
    unit = c_void_p(
        _call("parseTranslationUnit", index, file.name, arguments, len(flags), ctypes.byref(file), 1, options)
    )
    if not unit:
        raise RuntimeError(f"libclang cannot parse with the flags {flags}")
    found: dict[str, Function] = {}
    for cursor in _declarations_under(_call("getTranslationUnitCursor", unit)):
        if _call("isInvalidDeclaration", cursor):
            continue
        symbols = _symbols_of(cursor)
        if any(symbol in wanted and symbol not in found for symbol in symbols):
            found |= {each.symbol: each for each in _functions_of(cursor, symbols) if each.symbol in wanted}
    _call("disposeTranslationUnit", unit)
    return found


def run(*command: str, text: str = "") -> str:
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{result.stderr[:4000]}")
    return result.stdout


def exported_functions(library: str) -> set[str]:
    listing = run("readelf", "--syms", "--wide", library)
    return set(re.findall(r"FUNC +(?:GLOBAL|WEAK) +DEFAULT +\d+ ([^@\s]+)", listing))


def lower(functions: Iterable[Function], prelude: str, flags: Sequence[str]) -> dict[str, Lowered]:
    """How the IR passes the parameters of each function, by symbol: clang compiles a function of the same types."""

    def spell(type_: Type) -> str:
        return "void *" if type_.is_address else f"__typeof__({type_.name})"

    groups = defaultdict(list)
    for function in functions:
        types = ", ".join(f"{spell(each.type)} p{index}" for index, each in enumerate(function.parameters))
        groups[spell(function.result), types].append(function)
    probes = "".join(
        f'extern "C" {result} {PROBE}{index}({types}) {{ __builtin_unreachable(); }}\n'
        for index, (result, types) in enumerate(groups)
    )
    command = ["clang++-22", TARGET, "-xc++", "-S", "-emit-llvm", "-fno-discard-value-names", "-fno-access-control"]
    ir = run(*command, "-w", *flags, "-o-", "-", text=prelude + probes)
    signatures = re.findall(rf"^define (.*) @{PROBE}(\d+)\((.*)\) #", ir, re.MULTILINE)
    members = list(groups.values())
    lowered = {}
    for result, index, parameters in signatures:
        for function in members[int(index)]:
            lowered[function.symbol] = Lowered(result.split()[-1], _pieces(parameters, function))
    return lowered


def _pieces(parameters: str, function: Function) -> list[Piece]:
    pieces = []
    for text in filter(None, re.sub(r'"[^"]*"', "", parameters).split(", ")):
        is_pointer = text.startswith("ptr")
        if "sret(" in text:
            pieces.append(Piece("sret", None, is_pointer, is_copy=False))
        elif match := re.search(r"%p(\d+)(?:\.coerce(\d*))?$", text):
            name = function.parameters[int(match[1])].name + (f"_{match[2]}" if match[2] else "")
            pieces.append(Piece(name, int(match[1]), is_pointer, "byval(" in text))
        else:
            # Clang leaves a copy unnamed if it has to move it to align it.
            position = next((piece.position + 1 for piece in reversed(pieces) if piece.position is not None), 0)
            pieces.append(Piece(function.parameters[position].name, position, is_pointer, "byval(" in text))
    return pieces


def row_text(parameters: Iterable[tuple[str, str]], result: str, words: Iterable[str]) -> str:
    """A row without its name."""
    listed = ", ".join(f"{name}: {effects}" if effects else name for name, effects in parameters)
    return " ".join(filter(None, [f"({listed})", result and f"-> {result}", *words]))


def families(rows: Iterable[tuple[str, str, str]]) -> str:
    """One line for all the symbols of a group that have the same row. Each item is a group, a symbol and a row."""
    groups = defaultdict(list)
    for group, symbol, row in sorted(rows):
        groups[group, row].append(symbol)
    lines = []
    for (_, row), symbols in groups.items():
        prefix = os.path.commonprefix(symbols)
        endings = ",".join(symbol.removeprefix(prefix) for symbol in symbols)
        lines.append(f"{prefix}{{{endings}}}{row}\n" if endings else f"{prefix}{row}\n")
    return "".join(lines)
