#include "KindImporter.h"

#include "BlockImporter.h"
#include "Slices.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace parlens {

static_assert(Instruction::OtherOpsEnd <= InstructionCounts{}.opcodes.size());

static uint8_t spaceOf(const Value &Pointer) {
  return std::min(Pointer.getType()->getPointerAddressSpace(), 255U);
}

static bool isPointer(const Value *V) { return V->getType()->isPointerTy(); }

static bool isOnStack(const Value *Address) {
  // Unreachable code can hold a cycle.
  constexpr int MaxSteps = 16;
  for (int Step = 0;
       Step < MaxSteps && isa<GetElementPtrInst, AddrSpaceCastInst>(Address);
       ++Step)
    Address = cast<Instruction>(Address)->getOperand(0);
  return isa<AllocaInst>(Address);
}

static ir::Family familyOf(const CallBase &Call) {
  if (Call.isInlineAsm())
    return any_of(Call.args(), isPointer) ? ir::Family::AssemblyWithPointers
                                          : ir::Family::Assembly;
  const Value *Called = Call.getCalledOperand();
  const auto *Callee = dyn_cast<Function>(
      isa<Function>(Called) ? Called : Called->stripPointerCastsAndAliases());
  if (!Callee)
    return ir::Family::IndirectCall;
  if (Callee->isIntrinsic())
    return isa<AnyMemIntrinsic>(Call) ? ir::Family::MemoryIntrinsic
                                      : ir::Family::Intrinsic;
  return Callee->isDeclaration() ? ir::Family::ExternalCall
                                 : ir::Family::DefinedCall;
}

static bool isScalar(const AllocaInst &Alloca) {
  const Type &Allocated = *Alloca.getAllocatedType();
  return !Alloca.isArrayAllocation() && !Allocated.isAggregateType() &&
         !Allocated.isVectorTy();
}

static ir::Kind kindOf(const Instruction &I) {
  ir::Kind Kind{};
  Kind.opcode = I.getOpcode();
  if (isPointer(&I)) {
    Kind.gives_pointer = true;
    Kind.result_space = spaceOf(I);
  }
  // A phi uses its value on the way in, and so always from another block.
  for (const User *Using : I.users())
    if (cast<Instruction>(Using)->getParent() != I.getParent() ||
        isa<PHINode>(Using)) {
      Kind.is_used_in_other_block = true;
      break;
    }

  const auto Access = [&](ir::Family Family, unsigned Address, bool IsAtomic) {
    Kind.family = Family;
    Kind.space = spaceOf(*I.getOperand(Address));
    Kind.is_atomic = IsAtomic;
  };
  switch (I.getOpcode()) {
  case Instruction::Load:
    Access(ir::Family::Load, 0,
           cast<LoadInst>(I).getOrdering() != AtomicOrdering::NotAtomic);
    break;
  case Instruction::Store:
    Access(ir::Family::Store, 1,
           cast<StoreInst>(I).getOrdering() != AtomicOrdering::NotAtomic);
    Kind.is_to_stack = isOnStack(I.getOperand(1));
    break;
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    Access(ir::Family::ReadModifyWrite, 0, true);
    break;
  case Instruction::Fence:
    Kind.family = ir::Family::Fence;
    break;
  case Instruction::Alloca:
    Kind.family = isScalar(cast<AllocaInst>(I)) ? ir::Family::ScalarAlloca
                                                : ir::Family::AggregateAlloca;
    break;
  case Instruction::AddrSpaceCast:
    Kind.family = ir::Family::AddressSpaceCast;
    break;
  case Instruction::Call:
  case Instruction::Invoke:
  case Instruction::CallBr:
    Kind.family = familyOf(cast<CallBase>(I));
    if (Kind.family == ir::Family::MemoryIntrinsic)
      Kind.space = spaceOf(*I.getOperand(0));
    break;
  default:
    break;
  }
  return Kind;
}

static std::vector<ir::NamedCall> namedCalls(const Function &F) {
  std::vector<ir::NamedCall> Calls;
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && !Call->isIndirectCall()) {
      const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand());
      const auto *Pointer = find_if(Call->args(), isPointer);
      Calls.push_back(
          {bytes(Assembly ? StringRef(Assembly->getAsmString())
                          : Call->getCalledOperand()->getName()),
           Pointer == Call->arg_end() ? uint8_t{0} : spaceOf(**Pointer)});
    }
  return Calls;
}

static bool isKernel(const Function &F) {
  if (is_contained({CallingConv::PTX_Kernel, CallingConv::AMDGPU_KERNEL,
                    CallingConv::SPIR_KERNEL},
                   F.getCallingConv()))
    return true;
  // Before 20, metadata marks CUDA's kernels.
  const NamedMDNode *Marks =
      F.getParent()->getNamedMetadata("nvvm.annotations");
  return Marks && F.isUsedByMetadata() &&
         any_of(Marks->operands(), [&](const MDNode *Mark) {
           return Mark->getNumOperands() > 1 &&
                  Mark->getOperand(1).equalsStr("kernel") &&
                  mdconst::dyn_extract_or_null<Function>(Mark->getOperand(0)) ==
                      &F;
         });
}

static StringRef tripleOf(const Module &M) {
#if LLVM_VERSION_MAJOR >= 21
  return M.getTargetTriple().str();
#else
  return M.getTargetTriple();
#endif
}

InstructionCounts countInstructions(const Function &F) {
  nameOpcodes();
  ImportedBlocks Graph;
  SmallVector<ir::Kind, 1024> Kinds;
  Graph.import(F, [&](const BasicBlock &Block) {
    for (const Instruction &I : Block)
      if (!isa<DbgInfoIntrinsic>(I))
        Kinds.push_back(kindOf(I));
    return Kinds.size();
  });

  const auto Triple = bytes(tripleOf(*F.getParent()));
  const bool IsGPU = core::is_gpu(Triple);
  const auto Calls = IsGPU ? namedCalls(F) : std::vector<ir::NamedCall>();
  const bool IsAddressTaken = any_of(F.materialized_uses(), [](const Use &Use) {
    const auto *Call = dyn_cast<CallBase>(Use.getUser());
    return Call ? !Call->isCallee(&Use) : !isa<BlockAddress>(Use.getUser());
  });
  return core::count_instructions(
      {Triple, slice(Graph.Blocks), slice(Graph.Successors), slice(Kinds),
       bytes(IsGPU ? F.getName() : ""), slice(Calls), IsGPU && isKernel(F),
       !F.materialized_use_empty(), IsAddressTaken,
       F.getSubprogram() != nullptr});
}

void nameOpcodes() {
  [[maybe_unused]] static const bool IsDone = [] {
    std::vector<rust::Str> Names;
    Names.reserve(Instruction::OtherOpsEnd);
    for (unsigned Opcode = 0; Opcode < Instruction::OtherOpsEnd; ++Opcode)
      Names.emplace_back(Instruction::getOpcodeName(Opcode));
    core::name_opcodes(slice(Names));
    return true;
  }();
}

} // namespace parlens
