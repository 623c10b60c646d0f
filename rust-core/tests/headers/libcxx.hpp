// flags: -std=c++17 -stdlib=libc++
// generated from these headers
// The same standard code serves both libraries.
#include "libstdcxx.hpp"
