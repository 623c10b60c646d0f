; RUN: opt -load-pass-plugin=%lib/libParlensTestPasses.so -passes=test-effects -disable-output %s | FileCheck %s --match-full-lines

; CHECK: MPI_Irecv: arity 7 writes 0 6 -> value [count * sizeof(datatype)] until request varies
declare i32 @MPI_Irecv(ptr, i32, i32, i32, i32, i32, ptr)
; CHECK: MPI_Comm_f2c: arity 1 pointer writes -> handle
declare ptr @MPI_Comm_f2c(i32)
; An unknown function may write any pointer, and its variadic tail.
; CHECK: mystery: arity 2 writes 1 2 unknown
declare void @mystery(i32, ptr, ...)
; CHECK: defined:
define void @defined() {
  ret void
}
