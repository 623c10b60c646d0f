// RUN: parlens check %s -- -DLEVEL=MPI_THREAD_SERIALIZED | grep "^0 warnings"
// RUN: not parlens check %s -- -DLEVEL=MPI_THREAD_FUNNELED | grep "^2 warnings"
// RUN: not parlens check %s -- -DLEVEL=MPI_THREAD_SERIALIZED -DBOTH | grep "needs MPI_THREAD_MULTIPLE"
#include <mpi.h>
#include <stdio.h>

int omp_get_thread_num(void);

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, LEVEL, &level);
#pragma omp parallel sections
  {
#pragma omp section
    MPI_Barrier(MPI_COMM_WORLD);
#pragma omp section
#ifdef BOTH
    MPI_Barrier(MPI_COMM_SELF);
#else
    puts("computing");
#endif
  }
#pragma omp parallel
  {
    printf("%d", omp_get_thread_num());
#pragma omp single
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
