/// \file
/// A function's instructions, counted by kind.

#ifndef PARLENS_INSTRTYPES_H
#define PARLENS_INSTRTYPES_H

#include "parlens/Results.h"
#include "llvm/IR/PassManager.h"

namespace parlens {

struct InstrTypes : InstructionCounts {
  uint32_t get(Counter Which) const {
    return counters[static_cast<size_t>(Which)];
  }
  bool has(Counter Which) const { return get(Which) != 0; }

  /// Takes an opcode of LLVM's, such as `Instruction::FRem`.
  uint32_t countOf(unsigned Opcode) const { return opcodes[Opcode]; }
};

class InstrTypesAnalysis : public llvm::AnalysisInfoMixin<InstrTypesAnalysis> {
public:
  using Result = InstrTypes;

  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

private:
  friend llvm::AnalysisInfoMixin<InstrTypesAnalysis>;
  static llvm::AnalysisKey Key;
};

} // namespace parlens

#endif
