// flags: -I/usr/lib/llvm-22/include -std=c23
// Turns LLVM's list of runtime functions into C prototypes.
#include <stddef.h>
#include <stdint.h>

typedef void Void;
typedef _Bool Int1;
typedef int8_t Int8;
typedef int16_t Int16;
typedef int32_t Int32;
typedef int64_t Int64;
typedef size_t SizeTy;
typedef double Double;
typedef void *VoidPtr, *VoidPtrPtr, *VoidPtrPtrPtr, *Int8Ptr, *Int32Ptr, *Int64Ptr, *FuncPtrTy;

#define OMP_ARRAY_TYPE(name, ...) typedef void *name##PtrTy;
#define OMP_STRUCT_TYPE(name, ...) typedef void *name##Ptr;
#define OMP_FUNCTION_TYPE(name, ...) typedef void *name##Ptr;

// The list passes a function's own name only as a string, so it becomes the symbol of a prefixed name.
#define PARAMETERS_true(...) __VA_ARGS__, ...
#define PARAMETERS_false(...) __VA_ARGS__
#define OMP_RTL(name, symbol, is_variadic, result, ...) \
  result name(PARAMETERS_##is_variadic(__VA_ARGS__)) __asm__(symbol);

#include <llvm/Frontend/OpenMP/OMPKinds.def>
