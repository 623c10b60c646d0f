#include "parlens/RMAStatistics.h"

#include "Configuration.h"
#include "Diagnostics.h"
#include "MPISymbols.h"
#include "Slices.h"
#include "llvm/IR/PassInstrumentation.h"

#include <optional>

using namespace llvm;

namespace parlens {

AnalysisKey RMAStatisticsAnalysis::Key;

/// What the queries about one module's functions share.
struct RMAStatisticsAnalysis::Cache {
  std::shared_ptr<const Configuration> Config;
  /// Null once the cache is listening to them.
  PassInstrumentationCallbacks *Callbacks;
  std::optional<MPISymbols> Symbols;
  /// The virtual calls to the C++ bindings, which are in no use list.
  DenseMap<const Function *, SmallVector<std::pair<WeakVH, uint8_t>>>
      VirtualCalls;

  const MPISymbols &refresh(const Module &M) {
    if (Symbols && Symbols->isCurrent(M))
      return *Symbols;
    const core::Settings &Settings =
        Configuration::orDefault(Config).settings(M);
    const MPISymbols &Fresh = Symbols.emplace(M, Settings);
    VirtualCalls.clear();
    if (Fresh.usesBindings()) {
      ModuleImporter Importer(M);
      Fresh.importUsers(M, Importer);
      for (const core::VirtualCall &Found :
           core::find_virtual_calls(Settings, Importer.view())) {
        const Instruction &Call =
            Importer.original(Found.body, Found.instruction);
        VirtualCalls[Call.getFunction()].emplace_back(
            const_cast<Instruction *>(&Call), Found.tally);
      }
    }
    reportCoreFailure(M);
    return Fresh;
  }
};

RMAStatisticsAnalysis::RMAStatisticsAnalysis(
    std::shared_ptr<const Configuration> Config,
    PassInstrumentationCallbacks *Callbacks)
    : Shared(std::make_shared<Cache>()) {
  Shared->Config = std::move(Config);
  Shared->Callbacks = Callbacks;
}

RMAStatistics RMAStatisticsAnalysis::run(Function &F,
                                         FunctionAnalysisManager &) {
  // A module pass may rename any symbol, which no value handle notices. The
  // callback waits until now, so that other compiles do not pay for it.
  if (auto *Callbacks = std::exchange(Shared->Callbacks, nullptr))
    Callbacks->registerAfterPassCallback(
        [Weak = std::weak_ptr(Shared)](StringRef, const Any &Unit,
                                       const PreservedAnalyses &Preserved) {
          if (any_cast<const Module *>(&Unit) && !Preserved.areAllPreserved())
            if (const std::shared_ptr<Cache> Live = Weak.lock())
              Live->Symbols.reset();
        });

  SmallVector<uint8_t, 64> Tallies;
  Shared->refresh(*F.getParent()).collectCalls(F, Tallies);
  if (const auto Virtual = Shared->VirtualCalls.find(&F);
      Virtual != Shared->VirtualCalls.end())
    for (const auto &[Call, Tally] : Virtual->second)
      if (Call && cast<CallBase>(Call)->isIndirectCall())
        Tallies.push_back(Tally);
  return Tallies.empty() ? RMAStatistics{} : core::count_rma(slice(Tallies));
}

} // namespace parlens
