/* Heat diffusion on a strip of rows per rank. Each step writes its edge rows
 * into the neighbours' halo rows with one-sided MPI. A second window on rank 0
 * counts the ranks that have converged. */

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 64, COLUMNS = 128, MAX_STEPS = 500 };

struct strip {
  double *cells; /* ROWS + 2 rows: the first and the last are halos. */
  MPI_Win window;
  MPI_Comm line;
  int above, below;
};

static double *row(const struct strip *strip, int index) {
  return strip->cells + (size_t)index * COLUMNS;
}

static void create_strip(struct strip *strip) {
  const MPI_Aint bytes = (MPI_Aint)(ROWS + 2) * COLUMNS * sizeof(double);
  int ranks, periodic = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &strip->line);
  MPI_Cart_shift(strip->line, 0, 1, &strip->above, &strip->below);
  MPI_Win_allocate(bytes, sizeof(double), MPI_INFO_NULL, strip->line,
                   &strip->cells, &strip->window);
  memset(strip->cells, 0, bytes);
  if (strip->above == MPI_PROC_NULL)
    for (int column = 0; column < COLUMNS; column++)
      row(strip, 0)[column] = 100.0;
}

static void exchange_halos(const struct strip *strip) {
  MPI_Win_fence(MPI_MODE_NOPRECEDE, strip->window);
  MPI_Put(row(strip, 1), COLUMNS, MPI_DOUBLE, strip->above,
          (MPI_Aint)(ROWS + 1) * COLUMNS, COLUMNS, MPI_DOUBLE, strip->window);
  MPI_Put(row(strip, ROWS), COLUMNS, MPI_DOUBLE, strip->below, 0, COLUMNS,
          MPI_DOUBLE, strip->window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, strip->window);
}

/* Returns the largest change of any cell. */
static double relax(const struct strip *strip, double *scratch) {
  double change = 0.0;
  for (int index = 1; index <= ROWS; index++) {
    const double *up = row(strip, index - 1), *here = row(strip, index),
                 *down = row(strip, index + 1);
    double *next = scratch + (size_t)(index - 1) * COLUMNS;
    for (int column = 1; column < COLUMNS - 1; column++) {
      next[column] = 0.25 * (up[column] + down[column] + here[column - 1] +
                             here[column + 1]);
      change = fmax(change, fabs(next[column] - here[column]));
    }
  }
  memcpy(row(strip, 1), scratch, sizeof(double) * ROWS * COLUMNS);
  return change;
}

/* Returns, on every rank, how many ranks have converged. */
static int count_converged(int converged, MPI_Comm line, int rank) {
  int *counter, total;
  MPI_Win window;
  MPI_Win_allocate(rank == 0 ? sizeof(int) : 0, sizeof(int), MPI_INFO_NULL,
                   line, &counter, &window);
  MPI_Win_lock_all(0, window);
  if (rank == 0)
    *counter = 0;
  MPI_Win_sync(window);
  MPI_Barrier(line);
  MPI_Accumulate(&converged, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_flush(0, window);
  MPI_Barrier(line);
  MPI_Get(&total, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return total;
}

int main(int argc, char **argv) {
  struct strip strip;
  double change = 0.0;
  int rank, step;

  MPI_Init(&argc, &argv);
  create_strip(&strip);
  MPI_Comm_rank(strip.line, &rank);
  double *scratch = calloc((size_t)ROWS * COLUMNS, sizeof(double));
  if (!scratch)
    MPI_Abort(MPI_COMM_WORLD, 1);

  for (step = 0; step < MAX_STEPS; step++) {
    double largest;
    exchange_halos(&strip);
    change = relax(&strip, scratch);
    MPI_Allreduce(&change, &largest, 1, MPI_DOUBLE, MPI_MAX, strip.line);
    if (largest < 1e-2)
      break;
  }
  const int converged = count_converged(change < 1e-2, strip.line, rank);
  if (rank == 0)
    printf("%d steps; %d ranks converged\n", step, converged);

  free(scratch);
  MPI_Win_free(&strip.window);
  MPI_Comm_free(&strip.line);
  MPI_Finalize();
  return 0;
}
