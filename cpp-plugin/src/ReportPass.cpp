#include "ReportPass.h"

#include "Checks.h"
#include "Configuration.h"
#include "Diagnostics.h"
#include "MPISymbols.h"
#include "PipelineWatcher.h"
#include "Registration.h"
#include "Slices.h"
#include "SymbolImporter.h"
#include "parlens/Analyses.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace parlens {

/// One write keeps the output of parallel compiles from mixing.
static void print(const Module &M, const rust::String &Text) {
  errs() << text(Text);
  reportCoreFailure(M);
}

static void addFunctions(core::Report &Report, const core::Needs &Needs,
                         Module &M, FunctionAnalysisManager &Analyses) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // Another module owns the calls of a body that is here only for inlining.
    const bool CountsCalls =
        Needs.rma_statistics && !F.isDeclarationForLinker();
    core::report_function(
        Report, bytes(F.getName()),
        CountsCalls ? Analyses.getResult<RMAStatisticsAnalysis>(F)
                    : RMAStatistics{},
        Needs.instr_types ? Analyses.getResult<InstrTypesAnalysis>(F)
                          : InstrTypes{});
  }
}

static void addExternals(core::Report &Report, const core::Settings &Settings,
                         const Module &M, const ExtInfo &Info) {
  const MPISymbols Symbols(M, Settings);
  std::vector<uint32_t> Calls;
  std::vector<ir::Declaration> Declarations = ImportedDeclarations(M).Records;
  for (auto [External, Declaration] : zip(Info.functions(), Declarations)) {
    Declaration.attributes = importAttributes(*External.Declaration);
    uint32_t &Sites = Calls.emplace_back();
    forEachUse(*External.Declaration, [&](const Use &Use) {
      Sites += callThrough(Use) && Symbols.userOf(Use) ? 1 : 0;
    });
  }
  core::report_externals(Report, Settings, slice(Declarations), slice(Calls));
}

static void saveBitcode(const Module &M, const core::Settings &Settings) {
  SmallString<0> Bitcode;
  raw_svector_ostream Out(Bitcode);
  WriteBitcodeToFile(M, Out);
  const rust::String Error =
      core::save_module(Settings, bytes(M.getSourceFileName()), bytes(Bitcode));
  if (!Error.empty())
    reportError(M, text(Error));
}

static rust::Box<core::Report> report(Module &M, const core::Settings &Settings,
                                      ModuleAnalysisManager &Analyses) {
  const core::Needs Needs = core::needs(Settings);
  if (Needs.bitcode)
    saveBitcode(M, Settings);
  rust::Box<core::Report> Report =
      core::new_report(bytes(M.getSourceFileName()));
  if (Needs.rma_statistics || Needs.instr_types)
    addFunctions(
        *Report, Needs, M,
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  if (Needs.mpi_usage)
    core::report_mpi_usage(*Report,
                           *Analyses.getResult<MPIUsageAnalysis>(M).Record);
  if (Needs.ext_info)
    addExternals(*Report, Settings, M, Analyses.getResult<ExtInfoAnalysis>(M));
  if (Needs.whole_module) {
    ModuleImporter Importer(M);
    Importer.addEverything();
    core::report_calls(*Report, Settings, Importer.view());
  }
  return Report;
}

/// The host's cached results rest on the process's models, so a pass that has
/// others needs analyses of its own.
static rust::Box<core::Report>
reportWithOwnModels(Module &M,
                    const std::shared_ptr<const Configuration> &Config) {
  FunctionAnalysisManager OfFunctions;
  ModuleAnalysisManager OfModule;
  OfFunctions.registerPass([] { return PassInstrumentationAnalysis(); });
  OfModule.registerPass([] { return PassInstrumentationAnalysis(); });
  OfModule.registerPass(
      [&] { return FunctionAnalysisManagerModuleProxy(OfFunctions); });
  registerAnalyses(OfFunctions, Config, nullptr);
  registerAnalyses(OfModule, Config);
  return report(M, Config->settings(M), OfModule);
}

/// Spares a file without MPI a second search of its symbols, if the report has
/// just made one.
static bool mayCallMPI(Module &M, ModuleAnalysisManager &Analyses,
                       const Configuration &Config) {
  const MPIUsage *Usage = Config.hasDefaultModels()
                              ? Analyses.getCachedResult<MPIUsageAnalysis>(M)
                              : nullptr;
  return !Usage || !core::view_usage(*Usage->Record).sites.empty();
}

PreservedAnalyses ReportPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  const auto Own =
      Parameter.empty() ? nullptr : std::make_shared<Configuration>(Parameter);
  const Configuration &Config = Configuration::orDefault(Own);
  const core::Settings &Settings = Config.settings(M);
  if (!Config.isValid())
    return PreservedAnalyses::all();
  rust::Box<core::Report> Report = Config.hasDefaultModels()
                                       ? report(M, Settings, Analyses)
                                       : reportWithOwnModels(M, Own);
  const core::Needs Needs = core::needs(Settings);
  const core::Verdict Verdict =
      Needs.checks
          ? runChecks(M, Settings, *Report, mayCallMPI(M, Analyses, Config))
          : core::Verdict{};
  if (!Needs.pipeline_ends || !Callbacks || Verdict.fails) {
    print(M, core::render_report(*Report, Settings));
    if (Verdict.fails && Verdict.error.empty())
      exitWithFailure();
    if (Verdict.fails)
      reportError(M, text(Verdict.error));
    return PreservedAnalyses::all();
  }
  reportCoreFailure(M);
  Watcher = std::make_shared<PipelineWatcher>(
      M, [Own, &Settings, Needs,
          Report = std::move(Report)](const core::Tracker &Tracker) mutable {
        core::report_pipeline(*Report, Tracker, Needs.pipeline_passes);
        errs() << text(core::render_report(*Report, Settings));
      });
  Watcher->start(*Callbacks, Needs.pipeline_passes);
  return PreservedAnalyses::all();
}

void ReportPass::printPipeline(raw_ostream &Out,
                               function_ref<StringRef(StringRef)>) {
  Out << "parlens<" << Parameter << ">";
}

AnalysisKey AutomaticReportPass::Done::Key;

PreservedAnalyses AutomaticReportPass::run(Module &M,
                                           ModuleAnalysisManager &Analyses) {
  if (Analyses.getCachedResult<Done>(M))
    return PreservedAnalyses::all();
  Analyses.getResult<Done>(M);
  return Report.run(M, Analyses);
}

static rust::String render(const Function &F, const RMAStatistics &Counts) {
  return core::render_rma(bytes(F.getName()), Counts);
}

static rust::String render(const Function &F, const InstructionCounts &Counts) {
  return core::render_instructions(bytes(F.getName()), Counts);
}

template <typename Analysis>
PreservedAnalyses
FunctionPrinterPass<Analysis>::run(Function &F,
                                   FunctionAnalysisManager &Analyses) {
  print(*F.getParent(), render(F, Analyses.getResult<Analysis>(F)));
  return PreservedAnalyses::all();
}

template struct FunctionPrinterPass<RMAStatisticsAnalysis>;
template struct FunctionPrinterPass<InstrTypesAnalysis>;

} // namespace parlens
