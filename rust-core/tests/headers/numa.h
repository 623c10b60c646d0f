// This file has the name of the header that it stands for.
#include_next <numa.h>
#include <numaif.h>
