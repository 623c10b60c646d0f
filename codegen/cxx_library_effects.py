"""The effects of a function of the C++ standard library: what its types say, and the facts that they leave out.

A pattern matches the whole of a function's path, such as `std::basic_ios::init`, in libstdc++ and libc++ alike.
"""

import re

from codegen.cxx_library_clang import Function, Lowered, Parameter, Piece, Shape, row_text


def _paths(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("FS::", "std::(__fs::)?filesystem::"), re.VERBOSE)


# These touch nothing but their arguments. Every other function is taken to touch hidden state, if only the heap's.
STATELESS = _paths(r"""
      std::(allocator|char_traits|type_info|__detail::_List_node_base|__detail::_Prime_rehash_policy)::.*
    | std::basic_string::(_M_(data|length|set_length|capacity|\w*local_data|get_allocator|is_local|limit|disjunct)
        |_S_(copy\w*|move|assign|compare)|_Alloc_hider::\w+|size|length|capacity|max_size|empty|data|c_str|c?r?(begin|end)
        |front|back|operator\[\]|r?find\w*|compare|copy|get_allocator)
    | std::(_Rb_tree_\w+|_\w+_bytes|__next_prime|__hash_memory|__sort|to_chars)
    | std::(\w+_error|exception|bad_\w+)::what
    | std::basic_ios::(rdstate|good|eof|fail|bad|tie|rdbuf|operator!|operator\ .*)
    | std::basic_streambuf::(eback|e?[gp]ptr|pbase|[gp]bump|set[gp])
    | std::(basic_\w*(stream|buf)|__basic_file)::(rdbuf|view|is_open|gcount|_M_high_mark)
""")

# What these write and return comes from outside the process, or from the timing of its threads.
VARIES = _paths(r"""
      std::basic_istream::(operator>>|_M_extract|get|getline|ignore|peek|read|readsome|putback|unget|sync|tellg|seekg
                          |sentry::sentry)
    | std::basic_ostream::(tellp|seekp)
    | std::(operator>>|getline|ws|__istream_extract|__copy_streambufs\w*)
    | std::istreambuf_iterator::.*
    | std::(num|money|time)_get::(get|do_get|_M_extract|__get)\w*
    | \w+::(basic_streambuf|basic_filebuf|stdio_sync_filebuf|__basic_file)::
        (in_avail|showmanyc|s(bump|get|next|unget|toss|putback)c|x?sgetn|u(nder)?flow|pbackfail|syncgetc
        |(pub|_M_)?seek\w*|(sys_|__)?open|close|fd|native_handle)
    | std::basic_[io]?fstream::(basic_[io]?fstream|open|close)
    | std::chrono::.* | FS::_FilesystemClock::now
    | std::(random_device|messages|__rs_default)::.*
    | std::thread::(hardware_concurrency|_M_start_thread)
    | .*::(try_lock\w*|_M_futex_wait_until\w*|__do_timed_wait|__libcpp_atomic_monitor|__atomic_monitor_global)
    | FS::((?!hash_value)\w+|\w*directory_(iterator|entry)::[^~].*)
""")
# A constructor of these takes the name of a locale, and the empty name selects that of the environment.
NAMED_LOCALE = _paths(r"std::(locale(::_Impl)?|\w+_byname)::.*")

# Constant methods that write mutable members.
WRITES_THIS = _paths(r"""
      std::ctype::(_M_(widen|narrow)_init|widen|narrow) | std::basic_ios::(fill|widen|narrow)
    | std::__detail::_Prime_rehash_policy::.* | std::locale::id::.* | .*::_M_(add|remove)_reference
    | __gnu_debug::_Error_formatter::.*
""")
# These do not declare the node constant, since they return a mutable one.
ONLY_READS = _paths(r"std::_Rb_tree_(in|de)crement")
FREES_THIS = _paths(r"""
    .*::(_Rep::_M_(destroy|dispose)|_M_remove_reference|__on_zero_shared\w*|__release_(weak|shared))
""")
# The parameter that points to plain memory or to a C locale is freed.
FREES = _paths(r"""
    .*::(deallocate|do_deallocate|_M_reclaim_block|_S_destroy_c_locale|__destroy_barrier_algorithm_base)
""")
FRESH = _paths(r"""
      std::basic_string::(_M_create|_Rep::(_S_create|_M_clone))
    | .*::(allocate|do_allocate|_M_alloc|_S_clone_c_locale|__construct_barrier_algorithm_base)
""")
STATIC = _paths(r"""
      std::(\w+_category|locale::(classic|__global|facet::_S_get_c_\w+)|ctype::classic_table)
    | std::pmr::(new_delete|null_memory)_resource | std::basic_string::(_Rep::)?_S_empty_rep
""")

# These retain every address that they are given, `this` too: they link objects to each other.
LINKS = _paths(r"""
      .*::_List_node_base::_?M?_?(hook|transfer|swap|reverse) | std::_Rb_tree_(insert_and_rebalance|rotate_\w+)
    | std::_Rb_tree_rebalance_for_erase
    | __gnu_debug::_Safe_\w+::_M_(attach\w*|swap) | .*::_Make_ready::_M_set
    | std::(notify_all_at_thread_exit|__thread_struct::\w+_at_thread_exit|__assoc_sub_state::\w+_at_thread_exit)
""")
# These retain every address but `this`.
RETAINS = _paths(r"""
      std::(basic_ios|ios_base)::(init|rdbuf|set_rdbuf|tie|register_callback)
    | .*::(setg|setp|(pub)?setbuf|_M_pbump|_M_sync|sys_open)
    | std::basic_string::(_M_data|_Alloc_hider::_Alloc_hider)
    | std::locale::(_Impl::_M_install_\w+|__install_ctor)
    | std::(set_\w+|pmr::set_default_resource) | std::thread::_M_start_thread
    | std::([io]?strstream|strstreambuf)::(\w*strstream\w*|_M_setup|__init)
    | std::ctype::ctype
""")
# A constructor retains the address of a mutable object, unless it belongs to one of these, which copy.
COPIES = _paths(r"std::(basic_string|allocator)::\w+")

# Here, an array of characters that is followed by its length is accessed no further.
COUNTED = _paths(r"std::(basic_(string|[io]stream|\w+buf)|__basic_file)::\w+|std::__ostream_insert")
LENGTHS = ("n", "n2", "len2")
# These do not read the characters or numbers that they store.
FILLS = _paths(r"""
      std::basic_istream::(operator>>|_M_extract|get|getline|read|readsome) | std::(operator>>|__istream_extract)
    | .*::x?sgetn | std::basic_string::(copy|_S_(copy|move|assign|copy_chars))
""")
# These print the address in a `const void *`.
PRINTS = _paths(r"std::basic_ostream::(operator<<|_M_insert) | std::num_put::(do_)?put")
# Not all of their headers say so.
NEVER_RETURNS = _paths(r".*::__throw_\w+")

# The result is a reference to the first argument of the same type.
CHAINS = _paths(r"""
      .*::operator(=|[-+*/]=|<<|>>|\+\+|--)
    | std::basic_(string|[io]stream|ios)::\w+ | std::basic_filebuf::(open|close) | std::__basic_file::\w+
    | std::(endl|ends|flush|ws|getline|__ostream_insert) | FS::path::\w+
""")
CALLBACK_ARGUMENTS = {
    "operator<<": ["this"],
    "operator>>": ["this"],
    "register_callback": ["_", "this", "_"],
    "__call_once": ["arg2"],
}
CONSTANT_VIEW = re.compile(
    r"(__normal_iterator|__wrap_iter)<const |basic_string_view<|__sv_wrapper|initializer_list<|error_code"
)


def row(function: Function, lowered: Lowered) -> str:
    varies = _varies(function)
    parameters = []
    for piece in lowered.pieces:
        words = _effects(function, piece) if piece.is_pointer else []
        if varies and any(word.startswith("write") for word in words):
            words.append("varies")
        parameters.append((piece.name, " ".join(words)))
    if function.is_variadic:
        parameters.append(("...", "read"))
    result = _result(function, lowered)
    words = [] if STATELESS.fullmatch(function.path) else ["state(read, write)"]
    # A stream returns itself whatever it reads, but `open` and `close` return null on failure.
    if varies and (result in ("value", "pointer") or function.result.shape == Shape.POINTER):
        words.append("varies")
    return row_text(parameters, result, words)


def _varies(function: Function) -> bool:
    if function.is_constructor and len(function.parameters) == 1 and "random_device" not in function.scope:
        return False
    if function.is_constructor and NAMED_LOCALE.fullmatch(function.path):
        return any(each.type.name == "char" or "basic_string<" in each.type.name for each in function.parameters)
    # Inserting a buffer reads from it.
    if function.name == "operator<<" and "basic_streambuf<" in function.parameters[-1].type.name.partition("(")[0]:
        return True
    return bool(VARIES.fullmatch(function.path))


def _effects(function: Function, piece: Piece) -> list[str]:
    if piece.position is None:
        return ["write"]
    parameter = function.parameters[piece.position]
    type_, path = parameter.type, function.path
    if parameter.name == "vtt":
        return ["read"]
    if parameter.name == "this":
        return _effects_on_this(function, type_.is_const)
    keep = ["keep(forever)"] if _is_retained(function, parameter) else []
    if type_.shape == Shape.CALLBACK:
        arguments = CALLBACK_ARGUMENTS.get(function.name, ["_"] * type_.arity)
        return [f"call({', '.join(arguments)})", *keep]
    if type_.name == "void" and PRINTS.fullmatch(path):
        return ["pointer"]
    if _is_source_range(function, piece.position):
        return ["read"]
    if not type_.is_address:
        is_constant = type_.shape == Shape.NUMBER or CONSTANT_VIEW.search(type_.name)
        return ["read", *keep] if is_constant else ["read", "write", *keep]
    extent = _extent(function, piece.position)
    if type_.is_const or ONLY_READS.fullmatch(path):
        return [f"read{extent}", *keep]
    if FREES.fullmatch(path) and (type_.shape == Shape.POINTER or "locale" in type_.name):
        return ["read", "write", "free"]
    if type_.size and FILLS.fullmatch(path):
        return [f"write{extent}"]
    return [f"read{extent}", f"write{extent}", *keep]


def _effects_on_this(function: Function, is_const: bool) -> list[str]:
    if function.is_constructor:
        return ["write"]
    # In libc++, asking a string buffer for its contents moves its high-water mark.
    is_marked = function.symbol.startswith("_ZNKSt3__1") and function.path == "std::basic_stringbuf::str"
    words = ["read"] if is_const and not (is_marked or WRITES_THIS.fullmatch(function.path)) else ["read", "write"]
    if function.deletes or FREES_THIS.fullmatch(function.path):
        words.append("free")
    if LINKS.fullmatch(function.path):
        words.append("keep(forever)")
    return words


def _is_source_range(function: Function, position: int) -> bool:
    """Whether it is a bound of characters that a string copies, which some overloads do not declare constant."""
    parameter = function.parameters[position]
    is_bound = parameter.name in ("k1", "k2", "beg", "end") and "istreambuf_iterator" not in parameter.type.name
    return is_bound and function.scope == "std::basic_string"


def _is_retained(function: Function, parameter: Parameter) -> bool:
    type_, path = parameter.type, function.path
    if type_.is_rvalue or re.match(r"[\w:]*(allocator|basic_string)<", type_.name):
        return False
    # A code holds the address of its category, and the address of a code is where to report a failure.
    if type_.name.endswith(("::error_code", "::error_category")):
        return function.is_constructor and (type_.shape == Shape.RECORD or type_.name.endswith("category"))
    if LINKS.fullmatch(path) or RETAINS.fullmatch(path):
        return True
    return function.is_constructor and type_.is_address and not type_.is_const and not COPIES.fullmatch(path)


def _extent(function: Function, position: int) -> str:
    parameter, *rest = function.parameters[position:]
    size = parameter.type.size
    if size and parameter.type.shape == Shape.REFERENCE:
        return f"[{size}]"
    is_counted = rest and rest[0].name in LENGTHS and rest[0].type.shape == Shape.NUMBER
    if size and parameter.name == "s" and is_counted and COUNTED.fullmatch(function.path):
        return f"[{rest[0].name}]" if size == 1 else f"[{rest[0].name} * {size}]"
    return ""


def _result(function: Function, lowered: Lowered) -> str:
    if function.never_returns or NEVER_RETURNS.fullmatch(function.path):
        return "never"
    if lowered.result != "ptr":
        return "" if lowered.result == "void" else "value"
    if FRESH.fullmatch(function.path):
        return "fresh"
    if STATIC.fullmatch(function.path):
        return "static"
    if function.result.is_address and not function.result.size and CHAINS.fullmatch(function.path):
        for parameter in function.parameters[:1]:
            if parameter.type.shape == Shape.REFERENCE and parameter.type.name == function.result.name:
                return f"alias({parameter.name})"
    if re.fullmatch(r"std::basic_\w+stream::rdbuf|std::basic_string::_M_(\w*local_data|get_allocator)", function.path):
        return "alias(this)"
    return "pointer"
