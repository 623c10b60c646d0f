#include <cblas-netlib.h>

// This one needs the macros of the first.
#include <cblas_f77.h>
