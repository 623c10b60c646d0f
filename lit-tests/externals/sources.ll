; RUN: %opt -passes='print<ext-info>' %s 2>&1 | FileCheck %s
; RUN: %opt -passes='parlens<format=json>' %s 2>&1 \
; RUN:   | %json externals/MPI_Isend/source externals/MPI_Isend/writes externals/mystery externals/MPI_Free_mem/frees \
; RUN:           externals/MPI_Isend/parameters/0 unknown_externals | FileCheck %s --check-prefix=JSON

; CHECK:      MPI_Buffer_attach table arity 2; writes 0 (buffer); reads 0 (buffer); keeps 0 (buffer)
; CHECK:      MPI_Irecv table arity 7; writes 0 (buf), 6 (request); keeps 0 (buf)
; CHECK:      MPI_Type_f2c table arity 1; returns a pointer; writes no argument
; CHECK:      fills attributes arity 2; writes 0; reads 0, 1
; CHECK:      llvm.masked.scatter.v2f64.v2p0 attributes arity {{[34]}}; writes 1
; CHECK:      llvm.memmove.p1.p0.i32 attributes arity 4; writes 0; reads 1
; CHECK:      llvm.trap attributes arity 0; writes no argument; never returns
; CHECK:      mpi_comm_rank_f08_ table arity 3; writes 1 (rank), 2 (ierror); reads 0 (comm)
; CHECK:      unknown, most-called first
; CHECK-NEXT: popular 2 calls
; CHECK-NEXT: mystery 1 call
; CHECK-NEXT: MPI_Recv 0 calls arity 1; its type does not fit the mpi model of MPI_Recv: it has 1 parameters, not 7

; JSON: externals/MPI_Isend/source = "table"
; JSON: externals/MPI_Isend/writes = [6]
; JSON: externals/mystery = {"source": "unknown", "calls": 1, "arity": 1, "variadic": false, "returns_pointer": true}
; JSON: externals/MPI_Free_mem/frees = [0]
; JSON: {"name": "buf", "passing": "pointer", "role": "buffer", "read": {"bytes": "count * sizeof(datatype)"}, "kept": "request"}
; JSON: unknown_externals = ["popular", "mystery", "MPI_Recv"]

declare i32 @MPI_Isend(ptr, i32, i32, i32, i32, i32, ptr)
declare i32 @MPI_Irecv(ptr, i32, ptr, i32, i32, ptr, ptr)
declare i32 @MPI_Recv(ptr)
declare i32 @MPI_Free_mem(ptr)
declare i32 @MPI_Buffer_attach(ptr, i32)
declare ptr @MPI_Type_f2c(i32)
declare void @mpi_comm_rank_f08_(ptr, ptr, ptr)
declare void @llvm.memmove.p1.p0.i32(ptr addrspace(1), ptr, i32, i1)
declare void @llvm.masked.scatter.v2f64.v2p0(<2 x double>, <2 x ptr>, i32, <2 x i1>)
declare void @llvm.trap()
declare void @fills(ptr, ptr readonly) memory(argmem: readwrite)
declare ptr @mystery(ptr)
declare void @popular(ptr)

define void @user() {
  call ptr @mystery(ptr null)
  call void @popular(ptr null)
  call void @popular(ptr null)
  ret void
}
