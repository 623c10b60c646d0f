; RUN: %opt -passes='parlens-mark<name=n>,function(sroa),parlens-delta<name=n;falls=loads+stores:3>' \
; RUN:   -pass-remarks-analysis=parlens-delta %s 2>&1 | FileCheck %s --check-prefixes=CHECK,TOTAL,REMARK
; RUN: %opt -passes='function(parlens-mark<name=n>,sroa,parlens-delta<name=n;falls=loads+stores:3>)' %s 2>&1 | FileCheck %s
; CHECK:  Delta 'n' for changed function 'big': all -5, {{.*}}loads -2, {{.*}}stores -2
; TOTAL:  Delta 'n' in total: all -8
; CHECK:  Flag 'n' is raised for function 'big': loads+stores fell by 4, more than 3
; TOTAL:  Flag 'n' is raised in total: loads+stores fell by 6, more than 3
; REMARK: remark: {{.*}}Flag 'n' is raised for function 'big'

; RUN: %opt -load-pass-plugin=%lib/libParlensTestPasses.so %s 2>/dev/null \
; RUN:   -passes='function(parlens-mark<name=n>,sroa,parlens-delta<name=n;falls=loads:1>),globaldce,test-flags' | FileCheck %s --check-prefix=LATER
; LATER:      module: 1 -3
; LATER-NEXT: big: 1 -2 1
; LATER-NEXT: small: 0 -1 1

; RUN: %opt -passes='parlens-mark<name=n>,cgscc(inline),globaldce,loop-extract,parlens-delta<name=n;rises=opcodes.br:0>' %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FATE
; FATE-DAG: Delta 'n' for deleted function 'small': functions -1, all -4
; FATE-DAG: Delta 'n' for created function 'spin.{{.*}}': functions +1
; FATE-DAG: Flag 'n' is raised in total: opcodes.br rose

; The presets have limits of 300 and 70.
; RUN: python3 -c "print('void f(int *restrict p, int *restrict q, int n) { do {' + ''.join(f'p[n] += q[{i}] * {i + 3} ^ n;' for i in range(80)) + '} while (n--); }')" > %t.c
; RUN: clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %t.c -o %t.ll
; RUN: %opt %t.ll 2>&1 -passes='parlens-mark<preset=sroa>,function(sroa,simplifycfg),parlens-delta<preset=sroa>,parlens-mark<preset=licm>,function(loop-mssa(licm)),parlens-delta<preset=licm>' \
; RUN:   | FileCheck %s --check-prefix=PRESET
; PRESET: Flag 'sroa' is raised for function 'f': loads+stores fell by {{[0-9]+}}, more than 300
; PRESET: Flag 'licm' is raised for function 'f': in_loop_headers fell by {{[0-9]+}}, more than 70

; RUN: not %opt -passes='parlens-mark<name=a>,parlens-delta<name=b>' %s 2>&1 | FileCheck %s --check-prefix=UNMARKED
; RUN: not %opt -passes='parlens-delta<name=b;falls=laods:1>' %s 2>&1 | FileCheck %s --check-prefix=COUNTER
; UNMARKED: parlens-delta<name=b> has no parlens-mark<name=b> before it
; COUNTER: in parlens-delta: option 'falls' has no counter 'laods'; the counters are: functions,

define i32 @big(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %y = load i32, ptr %a
  store i32 %y, ptr %a
  %z = load i32, ptr %a
  %r = call i32 @small(i32 %z)
  ret i32 %r
}

define internal i32 @small(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %y = load i32, ptr %a
  ret i32 %y
}

define void @spin(ptr %p) {
  br label %first
first:
  %a = load volatile i1, ptr %p
  br i1 %a, label %first, label %between
between:
  br label %second
second:
  %b = load volatile i1, ptr %p
  br i1 %b, label %second, label %done
done:
  ret void
}
