; RUN: opt -load-pass-plugin=%lib/libParlensTestPasses.so -passes=test-classify -disable-output %s | FileCheck %s

; The 29 routines that Clang's classifier knows.

; CHECK: MPI_Send: mpi p2p{{$}}
declare void @MPI_Send()
; CHECK: MPI_Ssend: mpi p2p{{$}}
declare void @MPI_Ssend()
; CHECK: MPI_Bsend: mpi p2p{{$}}
declare void @MPI_Bsend()
; CHECK: MPI_Rsend: mpi p2p{{$}}
declare void @MPI_Rsend()
; CHECK: MPI_Recv: mpi p2p{{$}}
declare void @MPI_Recv()
; CHECK: MPI_Isend: mpi nonblocking p2p{{$}}
declare void @MPI_Isend()
; CHECK: MPI_Issend: mpi nonblocking p2p{{$}}
declare void @MPI_Issend()
; CHECK: MPI_Ibsend: mpi nonblocking p2p{{$}}
declare void @MPI_Ibsend()
; CHECK: MPI_Irsend: mpi nonblocking p2p{{$}}
declare void @MPI_Irsend()
; CHECK: MPI_Irecv: mpi nonblocking p2p{{$}}
declare void @MPI_Irecv()
; CHECK: MPI_Scatter: mpi collective point-to-coll scatter over=7{{$}}
declare void @MPI_Scatter()
; CHECK: MPI_Iscatter: mpi nonblocking collective point-to-coll scatter over=7{{$}}
declare void @MPI_Iscatter()
; CHECK: MPI_Gather: mpi collective coll-to-point gather over=7{{$}}
declare void @MPI_Gather()
; CHECK: MPI_Igather: mpi nonblocking collective coll-to-point gather over=7{{$}}
declare void @MPI_Igather()
; CHECK: MPI_Allgather: mpi collective coll-to-coll gather allgather over=6{{$}}
declare void @MPI_Allgather()
; CHECK: MPI_Iallgather: mpi nonblocking collective coll-to-coll gather allgather over=6{{$}}
declare void @MPI_Iallgather()
; CHECK: MPI_Bcast: mpi collective point-to-coll bcast over=4{{$}}
declare void @MPI_Bcast()
; CHECK: MPI_Ibcast: mpi nonblocking collective point-to-coll bcast over=4{{$}}
declare void @MPI_Ibcast()
; CHECK: MPI_Reduce: mpi collective coll-to-point reduce over=6{{$}}
declare void @MPI_Reduce()
; CHECK: MPI_Ireduce: mpi nonblocking collective coll-to-point reduce over=6{{$}}
declare void @MPI_Ireduce()
; CHECK: MPI_Allreduce: mpi collective coll-to-coll reduce over=5{{$}}
declare void @MPI_Allreduce()
; CHECK: MPI_Iallreduce: mpi nonblocking collective coll-to-coll reduce over=5{{$}}
declare void @MPI_Iallreduce()
; CHECK: MPI_Alltoall: mpi collective coll-to-coll alltoall over=6{{$}}
declare void @MPI_Alltoall()
; CHECK: MPI_Ialltoall: mpi nonblocking collective coll-to-coll alltoall over=6{{$}}
declare void @MPI_Ialltoall()
; CHECK: MPI_Barrier: mpi collective over=0{{$}}
declare void @MPI_Barrier()
; CHECK: MPI_Comm_rank: mpi{{$}}
declare void @MPI_Comm_rank()
; CHECK: MPI_Comm_size: mpi{{$}}
declare void @MPI_Comm_size()
; CHECK: MPI_Wait: mpi wait-type wait{{$}}
declare void @MPI_Wait()
; CHECK: MPI_Waitall: mpi wait-type waitall{{$}}
declare void @MPI_Waitall()

; Beyond them.

; CHECK: MPI_Gatherv: mpi collective coll-to-point gather over=8{{$}}
declare void @MPI_Gatherv()
; CHECK: mpi_ialltoallw_f08ts_: mpi nonblocking collective coll-to-coll alltoall over=8{{$}}
declare void @mpi_ialltoallw_f08ts_()
; CHECK: PMPI_Bcast_init_c: mpi collective point-to-coll bcast over=4{{$}}
declare void @PMPI_Bcast_init_c()
; CHECK: MPI_Win_fence: mpi over=1{{$}}
declare void @MPI_Win_fence()
; CHECK: MPI_File_write_all: mpi over=0{{$}}
declare void @MPI_File_write_all()
; CHECK: MPI_Address: mpi use=MPI_Get_address{{$}}
declare void @MPI_Address()
; CHECK: _ZNK3MPI4Comm7BarrierEv: mpi collective use=MPI_Barrier{{$}}
declare void @_ZNK3MPI4Comm7BarrierEv()
; CHECK: mpi_setup_:{{$}}
declare void @mpi_setup_()
