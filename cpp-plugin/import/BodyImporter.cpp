#include "BodyImporter.h"

#include "Slices.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace parlens {

static ir::Opcode opcodeOf(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Alloca:
    return ir::Opcode::Alloca;
  case Instruction::Load:
    return ir::Opcode::Load;
  case Instruction::Store:
    return ir::Opcode::Store;
  case Instruction::GetElementPtr:
    return ir::Opcode::Offset;
  case Instruction::Ret:
    return ir::Opcode::Return;
  case Instruction::Call:
  case Instruction::Invoke:
  case Instruction::CallBr:
    return I.isLifetimeStartOrEnd() || I.isDebugOrPseudoInst()
               ? ir::Opcode::Marker
               : ir::Opcode::Call;
  default:
    return ir::Opcode::Other;
  }
}

ImportedBody::ImportedBody(const Function &F) {
  DenseMap<const BasicBlock *, uint32_t> Numbers;
  for (const BasicBlock &Block : F)
    Numbers.try_emplace(&Block, Numbers.size());

  for (const BasicBlock &Block : F) {
    Blocks.push_back({static_cast<uint32_t>(Instructions.size()),
                      static_cast<uint32_t>(Successors.size())});
    for (const Instruction &I : Block)
      Instructions.push_back({opcodeOf(I), 0, NoIndex, NoIndex, NoIndex, 0});
    for (const BasicBlock *Successor : successors(&Block))
      Successors.push_back(Numbers.lookup(Successor));
  }
}

ir::Body ImportedBody::view(uint32_t Symbol) const {
  return {Symbol, slice(Blocks), slice(Successors), slice(Instructions),
          slice(Operands)};
}

} // namespace parlens
