/// \file
/// `parlens-mark` and `parlens-delta`, in a module or a function pipeline.

#ifndef PARLENS_SRC_MARKPASS_H
#define PARLENS_SRC_MARKPASS_H

#include "parlens/InstrDelta.h"

#include <string>

namespace parlens {

class MarkPass : public llvm::PassInfoMixin<MarkPass> {
public:
  MarkPass(bool IsDelta, llvm::StringRef Parameter)
      : IsDelta(IsDelta), Parameter(Parameter) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
  void printPipeline(llvm::raw_ostream &Out,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    Out << (IsDelta ? "parlens-delta<" : "parlens-mark<") << Parameter << ">";
  }
  static bool isRequired() { return true; }

private:
  void run(const llvm::Module &M, llvm::ArrayRef<const llvm::Function *> Bodies,
           bool IsWholeModule, InstrDeltas &Deltas);

  bool IsDelta;
  std::string Parameter;
};

} // namespace parlens

#endif
