// Passes a value round a ring of ranks. It has a fault, which `parlens check` finds.
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  double mine[1000] = {0}, theirs[1000];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int right = (rank + 1) % size, left = (rank + size - 1) % size;
  MPI_Send(mine, 1000, MPI_DOUBLE, right, 0, MPI_COMM_WORLD);
  MPI_Recv(theirs, 1000, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
