// A finding is a warning at its line, and the options decide whether it shows and whether it fails the compile.

// DEFINE: %{compile} = %clang %mpich -g -c %s -o %t.o
// DEFINE: %{none} = FileCheck %s --check-prefix=NONE --allow-empty
// RUN: %{compile} 2>&1 | FileCheck %s
// RUN: %{compile} -O2 2>&1 | FileCheck %s
// RUN: not %{compile} -Werror 2>&1 | FileCheck %s
// RUN: %{compile} -Werror -Wno-pass-failed 2>&1 | %{none}
// RUN: env PARLENS_OPTIONS=werror not %{compile} 2>&1 | FileCheck %s
// RUN: env PARLENS_OPTIONS='werror;check=off' %{compile} 2>&1 | %{none}
// RUN: env PARLENS_OPTIONS='werror;allow=request-never-completed' %{compile} 2>&1 | %{none}
// RUN: env PARLENS_OPTIONS=allow=nothing not %{compile} 2>&1 | FileCheck %s --check-prefix=RULES
// RUN: env PARLENS_OPTIONS='werror;format=json' not %{compile} 2>&1 | python3 -m json.tool > %t.json
// RUN: %clang %mpich -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BARE

// RUN: clang %mpich -g -c -emit-llvm %s -o %t.bc
// RUN: %opt -passes=parlens %t.bc 2>&1 | FileCheck %s
// RUN: not %opt -passes='parlens<werror>' %t.bc 2>&1 | FileCheck %s
// RUN: %opt -passes='print<mpi-usage;werror>' %t.bc 2>&1 | %{none}

// NONE-NOT: [parlens:
// RULES: option 'allow' has no value 'nothing'; its values are: {{.*}}request-never-completed
// BARE: in function 'main': {{.*}} [parlens:request-never-completed]

#include <mpi.h>

int main(int argc, char **argv) {
  int value = 0;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  // CHECK: plugin.c:[[@LINE+1]]:3: {{.*}} [parlens:request-never-completed]
  MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  MPI_Finalize();
  return 0;
}
