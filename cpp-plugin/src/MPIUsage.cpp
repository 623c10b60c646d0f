#include "parlens/MPIUsage.h"

#include "Configuration.h"
#include "Diagnostics.h"
#include "MPISymbols.h"
#include "Slices.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace parlens {

AnalysisKey MPIUsageAnalysis::Key;

MPIUsage MPIUsageAnalysis::run(Module &M, ModuleAnalysisManager &) {
  const core::Settings &Settings = Configuration::orDefault(Config).settings(M);
  const MPISymbols Symbols(M, Settings);
  ModuleImporter Importer(M);
  Symbols.importUsers(M, Importer);
  MPIUsage Usage;
  Usage.Record = share(core::find_mpi_usage(Settings, Importer.view()));
  reportCoreFailure(M);

  const core::UsageView View = core::view_usage(*Usage.Record);
  for (const core::SiteView &Site : View.sites)
    Usage.Sites.push_back(
        {cast<CallBase>(&Importer.original(Site.body, Site.instruction)),
         text(Site.routine), text(Site.main_class), Site.loop_depth});
  if (View.major_version != 0)
    Usage.Version = VersionTuple(View.major_version, View.minor_version);
  Usage.ThreadLevel = text(View.thread_level);
  return Usage;
}

} // namespace parlens
