/// \file
/// The plugin's entry point, and the names of its passes.

#include "Registration.h"

#include "HostVersion.h"
#include "MarkPass.h"
#include "ReportPass.h"
#include "parlens/Analyses.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Passes/PassBuilder.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

namespace parlens {

void registerAnalyses(FunctionAnalysisManager &Analyses,
                      const std::shared_ptr<const Configuration> &Config,
                      PassInstrumentationCallbacks *Callbacks) {
  Analyses.registerPass(
      [&] { return RMAStatisticsAnalysis(Config, Callbacks); });
  Analyses.registerPass([] { return InstrTypesAnalysis(); });
}

void registerAnalyses(ModuleAnalysisManager &Analyses,
                      const std::shared_ptr<const Configuration> &Config) {
  Analyses.registerPass([&] { return ExtInfoAnalysis(Config); });
  Analyses.registerPass([&] { return MPIUsageAnalysis(Config); });
  Analyses.registerPass([] { return AutomaticReportPass::Done(); });
}

void registerAnalyses(PassBuilder &Builder) {
  requireHostOfOurVersion();
  InstrDeltaAnalysis Deltas;
  Builder.registerAnalysisRegistrationCallback(
      [Deltas, Callbacks = Builder.getPassInstrumentationCallbacks()](
          FunctionAnalysisManager &Analyses) {
        registerAnalyses(Analyses, nullptr, Callbacks);
        Analyses.registerPass([&] { return Deltas; });
      });
  Builder.registerAnalysisRegistrationCallback(
      [Deltas](ModuleAnalysisManager &Analyses) {
        registerAnalyses(Analyses, nullptr);
        Analyses.registerPass([&] { return Deltas; });
      });
}

/// The text between the angle brackets of `Pass<...>`.
static std::optional<StringRef> parameterOf(StringRef Text, StringRef Pass) {
  if (Text.consume_front(Pass) &&
      (Text.empty() || (Text.consume_front("<") && Text.consume_back(">"))))
    return Text;
  return std::nullopt;
}

template <typename Manager>
static bool parseMark(StringRef Text, Manager &Passes) {
  if (const std::optional<StringRef> Mark = parameterOf(Text, "parlens-mark"))
    Passes.addPass(MarkPass(/*IsDelta=*/false, *Mark));
  else if (const std::optional<StringRef> Delta =
               parameterOf(Text, "parlens-delta"))
    Passes.addPass(MarkPass(/*IsDelta=*/true, *Delta));
  else
    return false;
  return true;
}

template <typename Analysis>
static bool parseFunctionAnalysis(StringRef Name, StringRef Text,
                                  FunctionPassManager &Passes) {
  if (parameterOf(Text, "print") != Name)
    return parseAnalysisUtilityPasses<Analysis>(Name, Text, Passes);
  Passes.addPass(FunctionPrinterPass<Analysis>());
  return true;
}

static bool parseFunctionPass(StringRef Text, FunctionPassManager &Passes,
                              ArrayRef<PassBuilder::PipelineElement> Inner) {
  return Inner.empty() && (parseMark(Text, Passes) ||
                           parseFunctionAnalysis<RMAStatisticsAnalysis>(
                               "rma-statistics", Text, Passes) ||
                           parseFunctionAnalysis<InstrTypesAnalysis>(
                               "instr-types", Text, Passes));
}

static bool parseModulePass(StringRef Text, ModulePassManager &Passes,
                            PassInstrumentationCallbacks *Callbacks) {
  if (parseMark(Text, Passes))
    return true;
  if (const std::optional<StringRef> Options = parameterOf(Text, "parlens")) {
    Passes.addPass(ReportPass(Options->str(), Callbacks));
    return true;
  }
  // `print<NAME;OPTIONS>` is short for `parlens<print=NAME;OPTIONS;check=off>`.
  const StringRef Printed = parameterOf(Text, "print").value_or("");
  if (is_contained(
          {"rma-statistics", "instr-types", "ext-info", "mpi-usage", "openmp"},
          Printed.split(';').first)) {
    Passes.addPass(
        ReportPass(("print=" + Printed + ";check=off").str(), Callbacks));
    return true;
  }
  if (FunctionPassManager OfFunctions;
      parseFunctionPass(Text, OfFunctions, {})) {
    Passes.addPass(createModuleToFunctionPassAdaptor(std::move(OfFunctions)));
    return true;
  }
  return parseAnalysisUtilityPasses<ExtInfoAnalysis>("ext-info", Text,
                                                     Passes) ||
         parseAnalysisUtilityPasses<MPIUsageAnalysis>("mpi-usage", Text,
                                                      Passes);
}

static void registerPlugin(PassBuilder &Builder) {
  registerAnalyses(Builder);
  PassInstrumentationCallbacks *Callbacks =
      Builder.getPassInstrumentationCallbacks();
  Builder.registerPipelineParsingCallback(
      [Callbacks](StringRef Text, ModulePassManager &Passes,
                  ArrayRef<PassBuilder::PipelineElement> Inner) {
        return Inner.empty() && parseModulePass(Text, Passes, Callbacks);
      });
  Builder.registerPipelineParsingCallback(parseFunctionPass);
  // At the start, the IR still has the calls that the source has.
  const auto AddReport = [Callbacks](ModulePassManager &Passes, auto...) {
    Passes.addPass(AutomaticReportPass(Callbacks));
  };
  Builder.registerPipelineStartEPCallback(AddReport);
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(AddReport);
  // This is the first point that the link of thin LTO reaches.
  Builder.registerPipelineEarlySimplificationEPCallback(AddReport);
}

} // namespace parlens

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  parlens::requireHostOfOurVersion();
  return {LLVM_PLUGIN_API_VERSION, "Parlens", PARLENS_VERSION,
          parlens::registerPlugin};
}
