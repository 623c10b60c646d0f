// Some routines change a constant matrix and restore it: codegen/lapack.py
// lists them.
// writes through const: const (_Complex )?(float|double) \*

#include <lapacke.h>
#include <lapacke_utils.h>
