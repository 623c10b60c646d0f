// The pass parameter wins over -parlens, which wins over the variable.
// RUN: clang -c -emit-llvm %s -o %t.bc
// RUN: env PARLENS_OPTIONS=print=ext-info %opt -passes=parlens %t.bc 2>&1 | grep '^External functions'
// RUN: env PARLENS_OPTIONS=print=ext-info %clang %early-clang -mllvm -parlens=print=mpi-usage -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=USAGE --implicit-check-not=External
// RUN: %opt -parlens=format=json -passes='parlens<format=text;print=mpi-usage;check=off;werror>' %t.bc 2>&1 \
// RUN:   | FileCheck %s --check-prefix=USAGE
// USAGE: MPI usage for module

// A wrong option fails the compile, with one message.
// RUN: not %opt -passes='parlens<fromat=json>' %t.bc 2>&1 | FileCheck %s --check-prefix=WRONG -DPLACE='the pass parameter'
// RUN: not %clang %early-clang -mllvm -parlens=fromat=json -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WRONG -DPLACE=-parlens
// RUN: echo end > %t.f90
// RUN: env PARLENS_OPTIONS=fromat=json not %flang -c %t.f90 -o %t.o 2>&1 | FileCheck %s --check-prefix=WRONG -DPLACE=PARLENS_OPTIONS
// WRONG:     error: parlens: in [[PLACE]]: unknown option 'fromat'; the options, separated by ';', are: print=NAME, format=text|json,
// WRONG-NOT: parlens

// RUN: not %opt -passes='parlens<print=rma>' %t.bc 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: option 'print' has no value 'rma'; its values are: rma-statistics, ext-info, mpi-usage, instr-types

int MPI_Finalize(void);

int main(void) { return MPI_Finalize(); }
