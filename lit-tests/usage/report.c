// RUN: env PARLENS_OPTIONS=print=mpi-usage %clang %mpich -g -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: env PARLENS_OPTIONS=print=mpi-usage %clang %mpich -gline-tables-only -O2 -c %s -o %t.o 2>&1 | FileCheck %s

// CHECK:      MPI usage for module '{{.*}}report.c': 6 MPI calls to 5 routines; needs MPI 4.0 (MPI_Send_c)
// CHECK-NEXT:   thread level: MPI_THREAD_SERIALIZED
// CHECK:          MPI_Ibarrier 1 collective, nonblocking, barrier
// CHECK:          MPI_Send 2 point-to-point, send
// CHECK:        classes:
// CHECK-NEXT:     point-to-point 2
// CHECK:        removed:
// CHECK-NEXT:     MPI_Address (in MPI 3.0; use MPI_Get_address) 1 call
// CHECK:        deprecated:
// CHECK-NEXT:     MPI_Attr_put (in MPI 2.0; use MPI_Comm_set_attr) 1 call
// CHECK:        call sites:

#include <mpi.h>

void run(int *data, int n, MPI_Request *request, MPI_Aint *address) {
  int required = MPI_THREAD_SERIALIZED, provided;
  MPI_Init_thread(0, 0, required, &provided);
  MPI_Address(data, address);
  MPI_Attr_put(MPI_COMM_WORLD, 0, data);
  for (int i = 0; i < n; i++) {
    // CHECK: report.c:[[@LINE+1]]:5 MPI_Ibarrier collective in run loop depth 1{{$}}
    MPI_Ibarrier(MPI_COMM_WORLD, request);
    while (data[i]--)
      // CHECK: report.c:[[@LINE+1]]:7 MPI_Send point-to-point in run loop depth 2{{$}}
      MPI_Send(data, 1, MPI_INT, i, 0, MPI_COMM_WORLD);
  }
  // CHECK: report.c:[[@LINE+1]]:3 MPI_Send point-to-point in run loop depth 0 needs MPI 4.0
  MPI_Send_c(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
}
