/// \file
/// What the `parlens-delta` passes that have run so far have found.

#ifndef PARLENS_INSTRDELTA_H
#define PARLENS_INSTRDELTA_H

#include "parlens/Results.h"
#include "llvm/IR/PassManager.h"

#include <memory>

namespace parlens {

namespace core {
struct Marks;
} // namespace core

/// Always current, and never invalidated. Without a function, a question is
/// about the whole module.
class InstrDeltas {
public:
  InstrDeltas();

  bool isRaised(llvm::StringRef Name, const llvm::Function *F = nullptr) const;
  int64_t change(llvm::StringRef Name, Counter Which,
                 const llvm::Function *F = nullptr) const;

  template <typename... Arguments> bool invalidate(Arguments &&...) {
    return false;
  }

private:
  friend class MarkPass;
  std::shared_ptr<core::Marks> Marks;
};

/// Can be asked of a module or of a function, and gives the same record.
class InstrDeltaAnalysis : public llvm::AnalysisInfoMixin<InstrDeltaAnalysis> {
public:
  using Result = InstrDeltas;

  Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return Shared; }
  Result run(llvm::Function &, llvm::FunctionAnalysisManager &) {
    return Shared;
  }

private:
  friend llvm::AnalysisInfoMixin<InstrDeltaAnalysis>;
  static llvm::AnalysisKey Key;

  InstrDeltas Shared;
};

} // namespace parlens

#endif
