// Calls to MPI's C++ bindings count once, at the user's line. The bindings' own bodies do not count.

// DEFINE: %{compile} = env PARLENS_OPTIONS='print=mpi-usage;print=rma-statistics' %clangxx -w -g -c %s -o %t.o
// RUN: %{compile} %mpich 2>&1 | FileCheck %s
// RUN: %{compile} %mpich -O2 2>&1 | FileCheck %s
// RUN: %{compile} %openmpi 2>&1 | FileCheck %s
// RUN: %{compile} %openmpi -O2 2>&1 | FileCheck %s

// CHECK: 9 MPI calls to 8 routines
// CHECK: thread level: MPI_THREAD_FUNNELED
// CHECK: the C++ binding of MPI_Send (in MPI 3.0; use MPI_Send) 2 calls
// CHECK: call sites:

#include <mpi.h>

void direct(double *data) {
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Init_thread
  MPI::Init_thread(MPI::THREAD_FUNNELED);
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Send point-to-point in direct
  MPI::COMM_WORLD.Send(data, 1, MPI::DOUBLE, 0, 0);
}

struct Shape {
  virtual ~Shape();
  virtual void draw();
  int size;
};

void virtually(Shape &shape, const MPI::Comm &comm, MPI::Win *window, double *data) {
  shape.draw();
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Send point-to-point in virtually
  comm.Send(data, 1, MPI::DOUBLE, 0, 0);
  MPI::Request requests[2];
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Irecv
  requests[1] = comm.Irecv(data, 1, MPI::DOUBLE, 0, 0);
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Wait
  requests[1].Wait();
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Win_fence
  window->Fence(0);
}

struct Solver {
  Solver(MPI::Intracomm &comm);
  void step();
  MPI::Intracomm &communicator() { return comm; }
  int steps;
  MPI::Intracomm &comm;
};

void Solver::step() {
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Barrier collective in Solver::step
  comm.Barrier();
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Comm_rank
  steps = communicator().Get_rank();
  // CHECK-NEXT: :[[@LINE+1]]:{{[0-9]+}} MPI_Finalize
  MPI_Finalize();
}

Solver::Solver(MPI::Intracomm &comm) : comm(comm) {}

struct Stranger {
  MPI::Comm *comm;
};

// CHECK-NEXT: not analysed:
// CHECK: :[[@LINE+1]]:{{[0-9]+}} a virtual call may be to MPI's C++ bindings
void unknown(Stranger &stranger) { stranger.comm->Barrier(); }

// CHECK: RMA statistics for function 'virtually': 4 MPI calls, 1 RMA
// CHECK: RMA statistics for module {{.*}}: 9 MPI calls, 1 RMA
