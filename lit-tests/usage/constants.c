// RUN: %clang %mpich -DTYPE=MPI_INT -c %s -o %t.o 2>&1 | grep "needs MPI 2.0 (MPI_IN_PLACE)"
// RUN: %clang %openmpi -DTYPE=MPI_INT32_T -c %s -o %t.o 2>&1 | grep "needs MPI 2.2 (MPI_INT32_T)"
#include <mpi.h>

void add(int *values) { MPI_Allreduce(MPI_IN_PLACE, values, 1, TYPE, MPI_SUM, MPI_COMM_WORLD); }
