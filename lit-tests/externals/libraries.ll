; RUN: %opt -passes='print<ext-info>' %s 2>&1 | FileCheck %s

; CHECK-DAG: _stat$INODE64 table arity 2; writes 1
; CHECK-DAG: DSCAL table arity 4; writes 2
; CHECK-DAG: _FortranAPointerAllocate table arity 5; writes 0
; CHECK-DAG: _Znwm table arity 1; returns a pointer; writes no argument; the result is fresh
; CHECK-DAG: __isoc99_sscanf table arity 2+; writes ...; reads 0
; CHECK-DAG: __kmpc_fork_call table arity 3+; {{.*}}calls 2
; CHECK-DAG: dgemv_ table arity 12; writes 9
; CHECK-DAG: fgets table arity 3; returns a pointer; writes 0 ({{.*}}), 2 {{.*}}the result points into 0
; CHECK-DAG: of_numbers signature arity 1; writes no argument
; CHECK-DAG: printf table arity 1+; writes no argument; reads 0 ({{.*}}), ...
; CHECK-DAG: qsort table arity 4; writes 0 {{.*}}calls 3
; CHECK:     unknown, most-called first
; CHECK-NEXT: read 0 calls arity 1; its type does not fit the posix model of read: it has 1 parameters, not 3

declare i32 @"\01_stat$INODE64"(ptr, ptr)
declare void @DSCAL(ptr, ptr, ptr, ptr)
declare i32 @_FortranAPointerAllocate(ptr, i1, ptr, ptr, i32)
declare ptr @_Znwm(i64)
declare i32 @__isoc99_sscanf(ptr, ptr, ...)
declare void @__kmpc_fork_call(ptr, i32, ptr, ...)
declare void @dgemv_(ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, ptr, i64)
declare ptr @fgets(ptr, i32, ptr)
declare double @of_numbers(i32)
declare i32 @printf(ptr, ...)
declare void @qsort(ptr, i64, i64, ptr)
declare void @read(ptr)
