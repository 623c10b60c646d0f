#include "parlens/ExtInfo.h"

#include "Configuration.h"
#include "Diagnostics.h"
#include "Slices.h"
#include "SymbolImporter.h"

using namespace llvm;

namespace parlens {

AnalysisKey ExtInfoAnalysis::Key;

ExtInfo ExtInfoAnalysis::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<const Function *, 128> Externals;
  SmallVector<ir::Declaration, 64> Declarations;
  for (const Function &F : M)
    if (F.isDeclarationForLinker()) {
      Externals.push_back(&F);
      Declarations.push_back(importDeclaration(F));
    }
  SmallVector<ExternalEffects, 64> Answers(Declarations.size());
  core::find_effects(Configuration::orDefault(Config).settings(M),
                     slice(Declarations), mutableSlice(Answers));
  reportCoreFailure(M);

  ExtInfo Info;
  Info.Functions.reserve(Externals.size());
  Info.Positions.reserve(Externals.size());
  for (const auto [F, Effects] : zip(Externals, Answers)) {
    Info.Positions.try_emplace(F, Info.Functions.size());
    Info.Functions.push_back({F, Effects});
    if (!Info.Functions.back().isKnown())
      Info.Unknown.push_back(F);
  }
  return Info;
}

const ExternalFunction *ExtInfo::lookup(const Function &F) const {
  const auto Entry = Positions.find(&F);
  return Entry == Positions.end() ? nullptr : &Functions[Entry->second];
}

} // namespace parlens
