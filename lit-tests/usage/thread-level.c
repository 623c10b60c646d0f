// DEFINE: %{level} = %clang %openmpi -c %s -o %t.o
// RUN: %{level} -DCASE=1 2>&1 | grep 'thread level: MPI_THREAD_SINGLE'
// RUN: %{level} -DCASE=2 2>&1 | grep 'thread level: MPI_THREAD_MULTIPLE'
// RUN: %{level} -DCASE=3 2>&1 | grep 'thread level: unknown'
// RUN: %{level} -DCASE=4 2>&1 | grep 'thread level: unknown'
// RUN: %{level} -DCASE=5 2>&1 | grep 'thread level: MPI_THREAD_SERIALIZED'

#include <mpi.h>

void choose(int *level);

void start(int hybrid) {
  int level = MPI_THREAD_FUNNELED, provided;
#if CASE == 1
  MPI_Init(0, 0);
#elif CASE == 2
  if (hybrid)
    MPI_Init_thread(0, 0, MPI_THREAD_MULTIPLE, &provided);
  else
    MPI_Init(0, 0);
#elif CASE == 3
  if (hybrid)
    level = MPI_THREAD_MULTIPLE;
  MPI_Init_thread(0, 0, level, &provided);
#elif CASE == 4
  choose(&level);
  MPI_Init_thread(0, 0, level, &provided);
#elif CASE == 5
  // The value of the standard ABI.
  MPI_Init_thread(0, 0, 2048, &provided);
#endif
}
