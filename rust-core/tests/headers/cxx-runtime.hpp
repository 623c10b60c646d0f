// flags: -std=c++14 -faligned-allocation -fsized-deallocation
#include <cxxabi.h>
#include <exception>
#include <new>
#include <unwind.h>

#define USE_OPERATORS(NEW, DELETE)                                                                                     \
  DELETE(NEW(size));                                                                                                   \
  DELETE(NEW(size), size);                                                                                             \
  DELETE(NEW(size, place), place);                                                                                     \
  DELETE(NEW(size, std::nothrow), std::nothrow);                                                                       \
  DELETE(NEW(size, alignment), alignment);                                                                             \
  DELETE(NEW(size, alignment), size, alignment);                                                                       \
  DELETE(NEW(size, alignment, std::nothrow), alignment, std::nothrow)

// Clang calls its own routines when an exception breaks either promise.
void useOperators(std::size_t size, std::align_val_t alignment, void *place) noexcept {
  USE_OPERATORS(operator new, operator delete);
  USE_OPERATORS(operator new[], operator delete[]);
}

void useUnexpected(void (*function)()) throw(int) { function(); }
