; RUN: %opt -passes='print<rma-statistics>,inline,print<rma-statistics>' %s 2>&1 | FileCheck %s --check-prefix=INLINE
; INLINE-NOT: function 'caller'
; INLINE:     module {{.*}}: 2 MPI calls
; INLINE:     function 'caller': 2 MPI calls
; INLINE:     module {{.*}}: 4 MPI calls

; RUN: %opt -passes='function(print<rma-statistics>,simplifycfg,print<rma-statistics>)' %s 2>&1 | FileCheck %s --check-prefix=FOLD
; FOLD: function 'dead': 1 MPI call
; FOLD: function 'dead': 0 MPI calls

; RUN: %opt -passes='print<rma-statistics>,metarenamer,invalidate<all>,print<rma-statistics>' %s 2>&1 | FileCheck %s --check-prefix=RENAME
; RENAME: module {{.*}}: 2 MPI calls
; RENAME: module {{.*}}: 0 MPI calls

; RUN: %opt -passes='print<mpi-usage>,print<ext-info>,function(simplifycfg),globaldce,print<mpi-usage>,print<ext-info>' %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MODULE
; MODULE: 2 MPI calls to 2 routines
; MODULE: 2 known
; MODULE: 1 MPI call to 1 routine
; MODULE: 1 known

; A result is computed once, until it is invalidated.
; DEFINE: %{name} =
; DEFINE: %{cycle} = %opt -debug-pass-manager -passes='require<%{name}>,print<%{name}>,invalidate<%{name}>,require<%{name}>' %s 2>&1
; REDEFINE: %{name} = rma-statistics
; RUN: %{cycle} | grep 'Running analysis: parlens::RMAStatisticsAnalysis on dead' | count 2
; REDEFINE: %{name} = instr-types
; RUN: %{cycle} | grep 'Running analysis: parlens::InstrTypesAnalysis on dead' | count 2
; REDEFINE: %{name} = ext-info
; RUN: %{cycle} | grep 'Running analysis: parlens::ExtInfoAnalysis' | count 2
; REDEFINE: %{name} = mpi-usage
; RUN: %{cycle} | grep 'Running analysis: parlens::MPIUsageAnalysis' | count 2

define void @leaf() {
  call i32 @MPI_Win_sync(i32 0)
  ret void
}

define void @caller() {
  call void @leaf()
  call void @leaf()
  ret void
}

define void @dead() {
  br i1 false, label %never, label %done
never:
  call i32 @MPI_Barrier(i32 0)
  br label %done
done:
  ret void
}

declare i32 @MPI_Win_sync(i32)
declare i32 @MPI_Barrier(i32)
