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
  Graph.import(F, [&](const BasicBlock &Block) {
    for (const Instruction &I : Block)
      Instructions.push_back({opcodeOf(I), 0, NoIndex, NoIndex, NoIndex, 0});
    return Instructions.size();
  });
}

ir::Body ImportedBody::view(uint32_t Symbol) const {
  return {Symbol, slice(Graph.Blocks), slice(Graph.Successors),
          slice(Instructions), slice(Operands)};
}

} // namespace parlens
