#include "parlens/ExtInfo.h"

#include "Configuration.h"
#include "Diagnostics.h"
#include "Slices.h"
#include "SymbolImporter.h"

using namespace llvm;

namespace parlens {

AnalysisKey ExtInfoAnalysis::Key;

ExtInfo ExtInfoAnalysis::run(Module &M, ModuleAnalysisManager &) {
  const core::Settings &Settings = Configuration::orDefault(Config).settings(M);
  auto [Externals, Declarations] = ImportedDeclarations(M);
  SmallVector<ExternalEffects, 128> Answers(Declarations.size());
  core::find_modelled_effects(Settings, slice(Declarations),
                              mutableSlice(Answers));

  ExtInfo Info;
  Info.Functions.reserve(Externals.size());
  Info.Positions.reserve(Externals.size());
  for (auto [F, Declaration, Effects] : zip(Externals, Declarations, Answers)) {
    if (Effects.source == EffectSource::Unknown) {
      Declaration.attributes = importAttributes(*F);
      Effects = core::find_effects(Settings, Declaration);
    }
    Info.Positions.try_emplace(F, Info.Functions.size());
    if (!Info.Functions.emplace_back(ExternalFunction{F, Effects}).isKnown())
      Info.Unknown.push_back(F);
  }
  reportCoreFailure(M);
  return Info;
}

const ExternalFunction *ExtInfo::lookup(const Function &F) const {
  const auto Entry = Positions.find(&F);
  return Entry == Positions.end() ? nullptr : &Functions[Entry->second];
}

} // namespace parlens
