/// \file
/// What a module needs from MPI, and where.

#ifndef PARLENS_MPIUSAGE_H
#define PARLENS_MPIUSAGE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/VersionTuple.h"

#include <memory>
#include <vector>

namespace llvm {
class CallBase;
} // namespace llvm

namespace parlens {

class Configuration;
namespace core {
struct MpiUsage;
} // namespace core

struct MPICallSite {
  const llvm::CallBase *Call;
  /// The standard's C name, or the symbol of an unclassified function.
  llvm::StringRef Routine;
  /// Empty for an unclassified function.
  llvm::StringRef MainClass;
  unsigned LoopDepth;
};

struct MPIUsage {
  /// In the order of the module.
  std::vector<MPICallSite> Sites;
  /// The lowest version of MPI that the code needs. Empty if it needs none.
  llvm::VersionTuple Version;
  /// The standard's name of the level requested, or "unknown". Empty if the
  /// module does not initialise MPI.
  llvm::StringRef ThreadLevel;
  /// Owns the text above.
  std::shared_ptr<const core::MpiUsage> Record;
};

class MPIUsageAnalysis : public llvm::AnalysisInfoMixin<MPIUsageAnalysis> {
public:
  using Result = MPIUsage;

  /// Without \p Config, the options are those of the process.
  explicit MPIUsageAnalysis(
      std::shared_ptr<const Configuration> Config = nullptr)
      : Config(std::move(Config)) {}

  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);

private:
  friend llvm::AnalysisInfoMixin<MPIUsageAnalysis>;
  static llvm::AnalysisKey Key;

  std::shared_ptr<const Configuration> Config;
};

} // namespace parlens

#endif
