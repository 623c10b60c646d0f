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
  Info.Config = Config;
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

std::optional<ExternalModel> ExtInfo::model(const Function &F) const {
  const rust::Vec<core::DetailView> Views = core::view_details(
      Configuration::orDefault(Config).settings(*F.getParent()),
      importDeclaration(F));
  if (Views.empty() || !lookup(F))
    return std::nullopt;
  const auto Output = [](const core::DetailView &View) {
    return ExternalModel::Output{text(View.bytes_written).str(), View.inputs,
                                 View.varies};
  };
  ExternalModel Model{{}, text(Views[0].word), std::nullopt, Output(Views[0])};
  if (Views[0].aliased >= 0)
    Model.AliasOf = Views[0].aliased;
  for (const core::DetailView &View : drop_begin(Views))
    Model.Parameters.push_back({text(View.bytes_read).str(), Output(View),
                                text(View.word), View.is_called});
  return Model;
}

const ExternalFunction *ExtInfo::lookup(const Function &F) const {
  const auto Entry = Positions.find(&F);
  return Entry == Positions.end() ? nullptr : &Functions[Entry->second];
}

} // namespace parlens
