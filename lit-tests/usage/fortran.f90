! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: %flang %mpich -c %s 2>&1 | FileCheck %s --check-prefix=SUMMARY
! RUN: %flang %mpich -O2 -c %s 2>&1 | FileCheck %s --check-prefix=SUMMARY
! RUN: %flang %early-flang %mpich -g -mllvm '-parlens=print=mpi-usage;print=ext-info' -c %s 2>&1 | FileCheck %s

! SUMMARY:      parlens: {{.*}}fortran.f90: 5 MPI calls to 5 routines; needs MPI 2.0
! SUMMARY:      RMA: 2 calls, 1 one-sided (put 1, fence 1)
! SUMMARY-NEXT: thread level: MPI_THREAD_FUNNELED

module grid
  implicit none
  include 'mpif.h'
contains
  subroutine exchange(cells, window)
    real(8) :: cells(8)
    integer :: window, ierror, step
    do step = 1, 2
      ! CHECK: fortran.f90:[[@LINE+1]]:{{[0-9]+}} MPI_Put one-sided in grid::exchange loop depth 1
      call mpi_put(cells, 8, MPI_REAL8, step, 0_8, 8, MPI_REAL8, window, ierror)
    end do
    call mpi_win_fence(0, window, ierror)
  end subroutine
end module

program main
  use grid
  character(len=MPI_MAX_PROCESSOR_NAME) :: name
  integer :: provided, length, ierror
  call mpi_init_thread(MPI_THREAD_FUNNELED, provided, ierror)
  call mpi_setup(provided)
  call mpi_get_processor_name(name, length, ierror)
  call mpi_bcast(name, length, MPI_CHARACTER, 0, MPI_COMM_WORLD, ierror)
end program

! Both a string and a character buffer add a hidden length.
! CHECK: mpi_bcast_ table arity 7; writes 0 (buffer), 5 (ierror);
! CHECK: mpi_get_processor_name_ table arity 4; writes 0 (name), 1 (resultlen), 2 (ierror)
! CHECK: unknown, most-called first
! CHECK: mpi_setup_ 1 call
