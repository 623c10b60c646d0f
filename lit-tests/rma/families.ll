; Each counter takes its whole family. Every printer gives the same numbers.

; RUN: %opt -passes='print<rma-statistics>' %s 2>&1 | FileCheck %s
; RUN: %opt -passes='function(print<rma-statistics>)' %s 2>&1 | FileCheck %s
; RUN: %opt -passes='parlens<print=rma-statistics>' %s 2>&1 | FileCheck %s
; RUN: %opt -passes='parlens' %s 2>&1 | FileCheck %s --check-prefix=SUMMARY

; CHECK:      RMA statistics for function 'all': 38 MPI calls, 35 RMA, 11 one-sided
; CHECK-NEXT:   transfers:       put 3, get 2, accumulate 6
; CHECK-NEXT:   windows:         win 4, free 1, other_window 4
; CHECK-NEXT:   active target:   fence 1, post 1, start 1, complete 1, wait 2
; CHECK-NEXT:   passive target:  flush 4, lock 1, unlock 1, lock_all 1, unlock_all 1, sync 1
; CHECK-NEXT:   barriers:        barrier 2

; SUMMARY: RMA: 35 calls, 11 one-sided (put 3, get 2, accumulate 6, win 4,

define void @all() {
  call void @MPI_Put()
  call void @MPI_Rput()
  call void @MPI_Put_c()
  call void @MPI_Get()
  call void @MPI_Rget()
  call void @MPI_Accumulate()
  call void @MPI_Raccumulate()
  call void @MPI_Get_accumulate()
  call void @MPI_Rget_accumulate()
  call void @MPI_Fetch_and_op()
  call void @MPI_Compare_and_swap()
  call void @MPI_Win_create()
  call void @MPI_Win_allocate()
  call void @MPI_Win_allocate_shared()
  call void @MPI_Win_create_dynamic()
  call void @MPI_Win_free()
  call void @MPI_Win_fence()
  call void @MPI_Win_flush()
  call void @MPI_Win_flush_all()
  call void @MPI_Win_flush_local()
  call void @MPI_Win_flush_local_all()
  call void @MPI_Win_lock()
  call void @MPI_Win_unlock()
  call void @MPI_Win_lock_all()
  call void @MPI_Win_unlock_all()
  call void @MPI_Win_post()
  call void @MPI_Win_start()
  call void @MPI_Win_complete()
  call void @MPI_Win_wait()
  call void @MPI_Win_test()
  call void @MPI_Win_sync()
  call void @MPI_Win_attach()
  call void @MPI_Win_detach()
  call void @MPI_Win_shared_query()
  call void @MPI_Win_get_attr()
  call void @MPI_Barrier()
  call void @MPI_Ibarrier()
  call void @MPI_Send()
  ret void
}

declare void @MPI_Put()
declare void @MPI_Rput()
declare void @MPI_Put_c()
declare void @MPI_Get()
declare void @MPI_Rget()
declare void @MPI_Accumulate()
declare void @MPI_Raccumulate()
declare void @MPI_Get_accumulate()
declare void @MPI_Rget_accumulate()
declare void @MPI_Fetch_and_op()
declare void @MPI_Compare_and_swap()
declare void @MPI_Win_create()
declare void @MPI_Win_allocate()
declare void @MPI_Win_allocate_shared()
declare void @MPI_Win_create_dynamic()
declare void @MPI_Win_free()
declare void @MPI_Win_fence()
declare void @MPI_Win_flush()
declare void @MPI_Win_flush_all()
declare void @MPI_Win_flush_local()
declare void @MPI_Win_flush_local_all()
declare void @MPI_Win_lock()
declare void @MPI_Win_unlock()
declare void @MPI_Win_lock_all()
declare void @MPI_Win_unlock_all()
declare void @MPI_Win_post()
declare void @MPI_Win_start()
declare void @MPI_Win_complete()
declare void @MPI_Win_wait()
declare void @MPI_Win_test()
declare void @MPI_Win_sync()
declare void @MPI_Win_attach()
declare void @MPI_Win_detach()
declare void @MPI_Win_shared_query()
declare void @MPI_Win_get_attr()
declare void @MPI_Barrier()
declare void @MPI_Ibarrier()
declare void @MPI_Send()
