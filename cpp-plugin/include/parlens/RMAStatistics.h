/// \file
/// A function's calls to MPI's window and one-sided routines.

#ifndef PARLENS_RMASTATISTICS_H
#define PARLENS_RMASTATISTICS_H

#include "parlens/Results.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

#include <memory>

namespace parlens {

class Configuration;

class RMAStatisticsAnalysis
    : public llvm::AnalysisInfoMixin<RMAStatisticsAnalysis> {
public:
  using Result = RMAStatistics;

  /// Without \p Config, the options are those of the process. \p Callbacks
  /// tell the analysis when a module pass has run.
  explicit RMAStatisticsAnalysis(
      std::shared_ptr<const Configuration> Config = nullptr,
      llvm::PassInstrumentationCallbacks *Callbacks = nullptr);

  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

private:
  friend llvm::AnalysisInfoMixin<RMAStatisticsAnalysis>;
  static llvm::AnalysisKey Key;

  struct Cache;
  std::shared_ptr<Cache> Shared;
};

} // namespace parlens

#endif
