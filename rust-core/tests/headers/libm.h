// flags: -D_GNU_SOURCE
#include <complex.h>
#include <fenv.h>
#include <math.h>
