/// \file
/// A function's instructions, counted by kind.

#ifndef PARLENS_INSTRTYPES_H
#define PARLENS_INSTRTYPES_H

#include "parlens/Results.h"
#include "llvm/IR/PassManager.h"

namespace parlens {

class InstrTypesAnalysis : public llvm::AnalysisInfoMixin<InstrTypesAnalysis> {
public:
  using Result = InstructionCounts;

  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

private:
  friend llvm::AnalysisInfoMixin<InstrTypesAnalysis>;
  static llvm::AnalysisKey Key;
};

} // namespace parlens

#endif
