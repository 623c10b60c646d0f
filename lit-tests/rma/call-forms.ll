; RUN: %opt -passes='function(print<rma-statistics>)' %s 2>&1 | FileCheck %s
; RUN: %opt -passes='parlens<format=json>' %s 2>&1 | %json rma/put mpi/routines/MPI_Put/sites mpi/unclassified mpi/address_taken \
; RUN:   | FileCheck %s --check-prefix=JSON

; JSON: rma/put = 8
; JSON: mpi/routines/MPI_Put/sites = 8
; JSON: mpi/unclassified = {"MPIX_Comm_revoke": 1, "MPI_From_the_future": 1}
; JSON: mpi/address_taken = ["MPI_Get", "MPI_Win_fence"]

@table = constant [1 x ptr] [ptr @MPI_Win_fence]
@my_put = alias void (), ptr @PMPI_Put
@mpi_put__ = alias void (), ptr @implementation

; CHECK: function 'invoked': 1 MPI call, 1 RMA, 1 one-sided
define void @invoked() personality ptr @personality {
  invoke void @MPI_Put() to label %done unwind label %failed
done:
  ret void
failed:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; CHECK: function 'aliased': 2 MPI calls, 2 RMA, 2 one-sided
define void @aliased() {
  call void @my_put()
  call void @mpi_put__()
  ret void
}

; CHECK: function 'spelled': 3 MPI calls, 3 RMA, 3 one-sided
define void @spelled() {
  call void @mpi_put_()
  call void @mpi_put_f08ts_()
  call void @MPI_PUT()
  ret void
}

; CHECK: function 'miscalled': 2 MPI calls, 2 RMA, 2 one-sided
define void @miscalled() {
  %result = call i32 @MPI_Put(i32 1, double 2.0)
  call addrspace(1) void addrspacecast (ptr @MPI_Put to ptr addrspace(1))()
  ret void
}

; CHECK: function 'own_names': 0 MPI calls
define void @own_names() {
  call void @mpi_setup_(ptr @MPI_Get)
  call void @mpi_barrier(i32 0)
  call void @MPI_Helper()
  ret void
}

; CHECK: function 'unclassified': 2 MPI calls, 0 RMA
define void @unclassified() {
  call void @MPIX_Comm_revoke()
  call void @MPI_From_the_future()
  ret void
}

define void @PMPI_Put() {
  ret void
}
define void @implementation() {
  ret void
}
define void @MPI_Helper() {
  ret void
}

declare i32 @personality(...)
declare void @MPI_Put()
declare void @MPI_Get()
declare void @MPI_Win_fence()
declare void @MPI_PUT()
declare void @mpi_put_()
declare void @mpi_put_f08ts_()
declare void @mpi_setup_(ptr)
declare void @mpi_barrier(i32)
declare void @MPIX_Comm_revoke()
declare void @MPI_From_the_future()
