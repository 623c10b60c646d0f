#include "parlens/RMAStatistics.h"

#include "Configuration.h"
#include "Diagnostics.h"
#include "MPICallIndex.h"
#include "Slices.h"

#include <optional>

using namespace llvm;

namespace parlens {

AnalysisKey RMAStatisticsAnalysis::Key;

/// What the queries about one module's functions share.
struct RMAStatisticsAnalysis::Cache : std::enable_shared_from_this<Cache> {
  Cache(std::shared_ptr<const Configuration> Config,
        PassInstrumentationCallbacks *Callbacks)
      : Config(std::move(Config)), Callbacks(Callbacks) {}

  MPICallIndex &indexOf(const Module &M) {
    return Index && Index->isCurrent(M) ? *Index : rebuild(M);
  }

  MPICallIndex &rebuild(const Module &M) {
    MPICallIndex &New =
        Index.emplace(M, Configuration::orDefault(Config).settings(M));
    reportCoreFailure(M);
    if (!Callbacks)
      New.distrustCallers();
    // This waits until now, so that other compiles do not pay for each pass.
    else if (!std::exchange(IsListening, true))
      Callbacks->registerAfterPassCallback(
          [Weak = weak_from_this()](StringRef, const Any &Unit,
                                    const PreservedAnalyses &Preserved) {
            if (const auto Self = Weak.lock())
              Self->afterPass(Unit, Preserved);
          });
    return New;
  }

  void afterPass(const Any &Unit, const PreservedAnalyses &Preserved) {
    if (Preserved.areAllPreserved() || !Index)
      return;
    Index->distrustCallers();
    // A module pass may rename any symbol, which no value handle notices.
    if (any_cast<const Module *>(&Unit))
      Index.reset();
  }

  std::shared_ptr<const Configuration> Config;
  PassInstrumentationCallbacks *Callbacks;
  bool IsListening = false;
  std::optional<MPICallIndex> Index;
};

RMAStatisticsAnalysis::RMAStatisticsAnalysis(
    std::shared_ptr<const Configuration> Config,
    PassInstrumentationCallbacks *Callbacks)
    : Shared(std::make_shared<Cache>(std::move(Config), Callbacks)) {}

RMAStatistics RMAStatisticsAnalysis::run(Function &F,
                                         FunctionAnalysisManager &) {
  SmallVector<uint8_t, 64> Tallies;
  Shared->indexOf(*F.getParent()).collectCalls(F, Tallies);
  return Tallies.empty() ? RMAStatistics{} : core::count_rma(slice(Tallies));
}

} // namespace parlens
