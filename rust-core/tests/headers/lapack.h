// Some routines change a constant matrix and restore it: codegen/lapack.py
// lists them.
// writes through const: ((or|un)m(qr|lq|ql|rq|rz|br|hr|tr)|sytrs2)\w* a:|[ou]pmtr\w* ap:|hegst\w* b:

#include <lapacke.h>
#include <lapacke_utils.h>
