; RUN: %opt -passes='print<instr-types>' %s 2>&1 | FileCheck %s --match-full-lines
; RUN: %opt -passes='function(print<instr-types>)' %s 2>&1 | FileCheck %s --check-prefix=FUNCTION
; With the counters of GPU code, which gpu.test covers, no counter is left at zero.
; RUN: %opt -passes='parlens<format=json>' %s 2>&1 \
; RUN:   | python3 -c "import json, sys; print([k for k, v in json.load(sys.stdin)['instructions'].items() if not v])" \
; RUN:   | FileCheck %s --check-prefix=ZERO
; ZERO: ['barriers', 'cross_lane_operations', 'image_accesses']
; FUNCTION: Instruction types for function 'loops':

target triple = "amdgcn-amd-amdhsa"
target datalayout = "A5"

; CHECK:      Instruction types for function 'loops':
; CHECK-NEXT: size: functions 1, address_taken_functions 1, functions_with_debug_info 1, all 8, blocks 6, used_in_other_blocks 2, not_used_in_other_blocks 6
; CHECK-NEXT: loops: loops 3, outer_loops 1, max_loop_depth 3, in_loops 6, in_loop_headers 3
; CHECK-NEXT: opcodes: ret 1, br 4, switch 1, frem 1, phi 1
define void @loops(i1 %c) !dbg !2 {
entry:
  br label %one
one:
  %x = phi float [ 1.0, %entry ], [ %y, %latch ]
  br label %two
two:
  br label %three
three:
  %y = frem float %x, %x
  br i1 %c, label %three, label %latch
latch:
  switch i1 %c, label %done [ i1 0, label %one
                              i1 1, label %two ]
done:
  ret void
}

; CHECK:      Instruction types for kernel 'calls':
; CHECK:      calls: calls 6, defined_calls 1, external_calls 1, indirect_calls 1, intrinsic_calls 1, assembly_calls 2, assembly_calls_with_pointers 1
; CHECK-NEXT: allocas: allocas 4, scalar_allocas 1, aggregate_allocas 3
; CHECK-NEXT: stores: stores 1, generic_stores 1
; CHECK-NEXT: other: generic_pointers 1, address_space_casts 1, fences 1
define amdgpu_kernel void @calls(ptr %f, i32 %n) personality ptr @external {
  %scalar = alloca i32, addrspace(5)
  %array = alloca [2 x i32], addrspace(5)
  %vector = alloca <2 x i32>, addrspace(5)
  %counted = alloca i32, i32 %n, addrspace(5)
  %generic = addrspacecast ptr addrspace(5) %scalar to ptr
  store ptr @loops, ptr %generic
  fence seq_cst
  call void @loops(i1 true)
  call void %f()
  call void @llvm.donothing()
  call void asm "nop", ""()
  call void asm "nop", "r"(ptr %f)
  invoke void @external() to label %done unwind label %caught
caught:
  %e = landingpad i32 cleanup
  ret void
done:
  ret void
}
declare void @external()

; CHECK:      Instruction types for function 'spaces':
; CHECK:      loads: loads 6, private_loads 1, global_loads 1, constant_loads 1, local_loads 1, generic_loads 1, other_loads 1
; CHECK-NEXT: stores: stores 6, private_stores 1, global_stores 1, constant_stores 1, local_stores 1, generic_stores 1, other_stores 1
; CHECK-NEXT: memory intrinsics: memory_intrinsics 6, private_memory_intrinsics 1, global_memory_intrinsics 1, constant_memory_intrinsics 1, local_memory_intrinsics 1, generic_memory_intrinsics 1, other_memory_intrinsics 1
; CHECK-NEXT: atomics: atomics 6, private_atomics 1, global_atomics 1, constant_atomics 1, local_atomics 1, generic_atomics 1, other_atomics 1
; CHECK-NEXT: other: stores_outside_private 5
define void @spaces(ptr %p0, ptr addrspace(1) %p1, ptr addrspace(2) %p2, ptr addrspace(3) %p3, ptr addrspace(4) %p4, ptr addrspace(5) %p5) {
  load i32, ptr addrspace(0) %p0
  store i32 0, ptr addrspace(0) %p0
  call void @llvm.memset.p0.i64(ptr addrspace(0) %p0, i8 0, i64 4, i1 false)
  atomicrmw add ptr addrspace(0) %p0, i32 1 monotonic
  load i32, ptr addrspace(1) %p1
  store i32 0, ptr addrspace(1) %p1
  call void @llvm.memset.p1.i64(ptr addrspace(1) %p1, i8 0, i64 4, i1 false)
  atomicrmw add ptr addrspace(1) %p1, i32 1 monotonic
  load i32, ptr addrspace(2) %p2
  store i32 0, ptr addrspace(2) %p2
  call void @llvm.memset.p2.i64(ptr addrspace(2) %p2, i8 0, i64 4, i1 false)
  atomicrmw add ptr addrspace(2) %p2, i32 1 monotonic
  load i32, ptr addrspace(3) %p3
  store i32 0, ptr addrspace(3) %p3
  call void @llvm.memset.p3.i64(ptr addrspace(3) %p3, i8 0, i64 4, i1 false)
  atomicrmw add ptr addrspace(3) %p3, i32 1 monotonic
  load atomic i32, ptr addrspace(4) %p4 monotonic, align 4
  store i32 0, ptr addrspace(4) %p4
  call void @llvm.memset.p4.i64(ptr addrspace(4) %p4, i8 0, i64 4, i1 false)
  load i32, ptr addrspace(5) %p5
  store i32 0, ptr addrspace(5) %p5
  call void @llvm.memset.p5.i64(ptr addrspace(5) %p5, i8 0, i64 4, i1 false)
  atomicrmw add ptr addrspace(5) %p5, i32 1 monotonic
  ret void
}

; CHECK:      Instruction types for module {{.*}}
; CHECK-NEXT: size: functions 3, kernels 1, {{.*}}

!llvm.module.flags = !{!3}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "loops", unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!3 = !{i32 2, !"Debug Info Version", i32 3}
