; DEFINE: %{all} = parlens,parlens<print=rma-statistics;print=mpi-usage;print=ext-info;print=instr-types>
; RUN: %opt -passes='%{all}' %s 2>&1 | FileCheck %s
; RUN: %opt -passes='parlens<format=json>' %s 2>&1 | %json rma/mpi unknown_externals mpi/thread_level | FileCheck %s --check-prefix=JSON

; An empty module, and one without MPI, print nothing by default.
; RUN: echo | %opt -passes=parlens 2>&1 | count 0
; RUN: echo | %opt -passes='%{all},parlens<format=json>' 2>&1 | grep 'no MPI calls'
; RUN: llvm-stress -seed=1 -size=2000 | %opt -passes='parlens,require<rma-statistics>,require<instr-types>' 2>&1 | count 0

; CHECK: 4 MPI calls to 3 routines
; CHECK: unclassified: MPI_\xff\xfe
; CHECK: function '(unnamed)': 3 MPI calls
; CHECK: function 'red\u{1b}[31m\n': 1 MPI call

; JSON: rma/mpi = 4
; JSON: unknown_externals = [{{.*}}"(unnamed 3)"{{.*}}"caf\\xe8", "caf\\xe9"]
; JSON: mpi/thread_level = "unknown"

declare void @"MPI_\FF\FE"(ptr)
declare void @"caf\E9"(ptr)
declare void @"caf\E8"(ptr)
declare void @0(ptr)
declare i32 @MPI_Init_thread()
declare i32 @MPI_Barrier(i32)
declare void @_ZN3MPI99999999999999999999999Comm4SendEv()
@resolved = ifunc void (), ptr @resolver

define void @1(ptr %callee, <2 x ptr> %many) {
  call void @"MPI_\FF\FE"(ptr null)
  call i32 @MPI_Init_thread()
  call i32 (...) @MPI_Barrier(i128 -1, <2 x ptr> %many, ptr blockaddress(@1, %target))
  call void asm sideeffect "nop", ""()
  callbr void asm "", "!i"() to label %next [label %target]
next:
  %vector = getelementptr i8, <2 x ptr> %many, <2 x i64> <i64 1, i64 2>
  %scalable = getelementptr <vscale x 2 x i64>, ptr %callee, i64 1
  call void %callee()
  call void null()
  call void @resolved()
  call void @0(ptr null)
  br label %target
target:
  ret void
unreachable:
  %self = getelementptr i8, ptr %self, i64 1
  br label %unreachable
}

define void @"red\1B[31m\0A"() {
  call i32 @MPI_Barrier(i32 0)
  ret void
}

define ptr @resolver() {
  ret ptr null
}
