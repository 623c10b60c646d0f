// Each rule, through the plugin and through the command, under both libraries.
// RUN: %clang %mpich -g -fno-caret-diagnostics -c %s -o %t.o 2>&1 | grep -o 'rules.c.*parlens:[a-z-]*]' | sort -t: -k2n | FileCheck %s
// RUN: %clang %openmpi -O2 -g -fno-caret-diagnostics -c %s -o %t.o 2>&1 | grep -o 'rules.c.*parlens:[a-z-]*]' | sort -t: -k2n | FileCheck %s
// RUN: not parlens check %s --format sarif | grep -c '"ruleId"' | grep -x 19
// RUN: parlens check %s --write-baseline %t.json && parlens check %s --baseline %t.json

#include <mpi.h>
#include <stdlib.h>
#define W MPI_COMM_WORLD
#define I MPI_STATUS_IGNORE

// CHECK: rules.c:[[@LINE+1]]:{{.*}}request-never-completed
void request_never_completed(int *p, MPI_Win w) { MPI_Request r; MPI_Ibarrier(W, &r); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}request-overwritten
void request_overwritten(int *p, MPI_Win w) { MPI_Request r; MPI_Ibarrier(W, &r); MPI_Ibarrier(W, &r); MPI_Wait(&r, I); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}request-not-started
void request_not_started(int *p, MPI_Win w) { MPI_Request r; MPI_Wait(&r, I); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}persistent-request-misuse
void persistent_request_misuse(int *p, MPI_Win w) { MPI_Request r; MPI_Send_init(p, 1, MPI_INT, 0, 0, W, &r); MPI_Start(&r); MPI_Start(&r); MPI_Wait(&r, I); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}pending-buffer-conflict
void pending_buffer_conflict(int *p, MPI_Win w) { MPI_Request r; MPI_Isend(p, 2, MPI_INT, 0, 0, W, &r); p[1] = 0; MPI_Wait(&r, I); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}buffer-released-early
void buffer_released_early(int *p, MPI_Win w) { MPI_Request r; MPI_Isend(p, 1, MPI_INT, 0, 0, W, &r); free(p); MPI_Wait(&r, I); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}transfer-outside-epoch
void transfer_outside_epoch(int *p, MPI_Win w) { MPI_Win_fence(0, w); MPI_Win_flush(0, w); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}unbalanced-epoch
void unbalanced_epoch(int *p, MPI_Win w) { MPI_Win_lock_all(0, w); MPI_Win_fence(0, w); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}false-fence-assertion
void false_fence_assertion(int *p, MPI_Win w) { MPI_Win_fence(0, w); MPI_Put(p, 1, MPI_INT, 0, 0, 1, MPI_INT, w); MPI_Win_fence(MPI_MODE_NOPRECEDE, w); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}datatype-mismatch
void datatype_mismatch(int *p, MPI_Win w) { unsigned u; MPI_Bcast(&u, 1, MPI_INT, 0, W); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}buffer-is-pointer
void buffer_is_pointer(int *p, MPI_Win w) { MPI_Bcast(&p, 1, MPI_INT, 0, W); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}buffer-overrun
void buffer_overrun(int *p, MPI_Win w) { int a[2]; MPI_Bcast(a, 3, MPI_INT, 0, W); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}overlapping-buffers
void overlapping_buffers(int *p, MPI_Win w) { MPI_Allreduce(p, p + 1, 2, MPI_INT, MPI_SUM, W); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}invalid-argument
void invalid_argument(int *p, MPI_Win w) { MPI_Send(p, 1, MPI_INT, 0, MPI_ANY_TAG, W); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}undefined-operation
void undefined_operation(int *p, MPI_Win w) { MPI_Allreduce(MPI_IN_PLACE, p, 1, MPI_INT, MPI_MAXLOC, W); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}uncommitted-datatype
void uncommitted_datatype(int *p, MPI_Win w) { MPI_Datatype t; MPI_Type_contiguous(2, MPI_INT, &t); MPI_Bcast(p, 1, t, 0, W); MPI_Type_free(&t); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}invalid-handle
void invalid_handle(int *p, MPI_Win w) { MPI_Comm c; MPI_Comm_dup(W, &c); MPI_Comm_free(&c); MPI_Barrier(c); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}handle-leak
void handle_leak(int *p, MPI_Win w) { MPI_Comm c; MPI_Comm_dup(W, &c); }

// CHECK: rules.c:[[@LINE+1]]:{{.*}}call-outside-mpi
void call_outside_mpi(int *p, MPI_Win w) { MPI_Finalize(); MPI_Barrier(W); }

// CHECK-NOT: rules.c
void silenced(void) { MPI_Request r; MPI_Wait(&r, I); } // parlens: allow(request-not-started)
