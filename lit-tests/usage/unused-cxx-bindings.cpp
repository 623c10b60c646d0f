// Open MPI's header brings the bodies of its C++ bindings into every C++ file.

// RUN: env PARLENS_OPTIONS=format=json %clangxx -w %openmpi -c %s -o %t.o 2>&1 \
// RUN:   | %json rma/mpi rma/total_rma mpi/version mpi/address_taken not_analysed externals/MPI_Put/calls | FileCheck %s
// RUN: %clangxx -w %openmpi -DNO_CALLS -c %s -o %t.o 2>&1 | count 0

// CHECK: rma/mpi = 2
// CHECK: rma/total_rma = 0
// CHECK: mpi/version = "1.0"
// CHECK: mpi/address_taken = []
// CHECK: not_analysed = []
// CHECK: externals/MPI_Put/calls = 0

#include <mpi.h>

int main() {
#ifndef NO_CALLS
  MPI_Init(nullptr, nullptr);
  MPI_Finalize();
#endif
}
