// flags: -std=c++17 -DFLANG_LITTLE_ENDIAN -I/usr/lib/llvm-22/include
// writes through const: Descriptor|NamelistGroup
// generated from these headers
#include <flang/Common/float80.h>

// Not here: assign.h, which clashes with derived-api.h.
#include <flang/Runtime/allocatable.h>
#include <flang/Runtime/array-constructor-consts.h>
#include <flang/Runtime/character.h>
#include <flang/Runtime/command.h>
#include <flang/Runtime/derived-api.h>
#include <flang/Runtime/exceptions.h>
#include <flang/Runtime/execute.h>
#include <flang/Runtime/extensions.h>
#include <flang/Runtime/inquiry.h>
#include <flang/Runtime/io-api.h>
#include <flang/Runtime/main.h>
#include <flang/Runtime/matmul-transpose.h>
#include <flang/Runtime/matmul.h>
#include <flang/Runtime/misc-intrinsic.h>
#include <flang/Runtime/numeric.h>
#include <flang/Runtime/pointer.h>
#include <flang/Runtime/ragged.h>
#include <flang/Runtime/random.h>
#include <flang/Runtime/reduce.h>
#include <flang/Runtime/reduction.h>
#include <flang/Runtime/stop.h>
#include <flang/Runtime/support.h>
#include <flang/Runtime/temporary-stack.h>
#include <flang/Runtime/time-intrinsic.h>
#include <flang/Runtime/transformational.h>
