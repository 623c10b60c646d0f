/// \file
/// The plugin's entry point, and the names of its passes.

#include "Registration.h"

#include "HostVersion.h"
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
  Builder.registerAnalysisRegistrationCallback(
      [Callbacks = Builder.getPassInstrumentationCallbacks()](
          FunctionAnalysisManager &Analyses) {
        registerAnalyses(Analyses, nullptr, Callbacks);
      });
  Builder.registerAnalysisRegistrationCallback(
      [](ModuleAnalysisManager &Analyses) {
        registerAnalyses(Analyses, nullptr);
      });
}

/// The text between the angle brackets of `Pass<...>`.
static std::optional<StringRef> parameterOf(StringRef Text, StringRef Pass) {
  if (Text.consume_front(Pass) &&
      (Text.empty() || (Text.consume_front("<") && Text.consume_back(">"))))
    return Text;
  return std::nullopt;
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
  return Inner.empty() && (parseFunctionAnalysis<RMAStatisticsAnalysis>(
                               "rma-statistics", Text, Passes) ||
                           parseFunctionAnalysis<InstrTypesAnalysis>(
                               "instr-types", Text, Passes));
}

static bool parseModulePass(StringRef Text, ModulePassManager &Passes,
                            ArrayRef<PassBuilder::PipelineElement> Inner) {
  if (!Inner.empty())
    return false;
  if (const std::optional<StringRef> Options = parameterOf(Text, "parlens")) {
    Passes.addPass(ReportPass(Options->str()));
    return true;
  }
  // `print<NAME;OPTIONS>` is short for `parlens<print=NAME;OPTIONS>`.
  const StringRef Printed = parameterOf(Text, "print").value_or("");
  if (is_contained({"rma-statistics", "instr-types", "ext-info", "mpi-usage"},
                   Printed.split(';').first)) {
    Passes.addPass(ReportPass(("print=" + Printed).str()));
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
  Builder.registerPipelineParsingCallback(parseModulePass);
  Builder.registerPipelineParsingCallback(parseFunctionPass);
  // At the start, the IR still has the calls that the source has.
  const auto AddReport = [](ModulePassManager &Passes, auto...) {
    Passes.addPass(AutomaticReportPass());
  };
  Builder.registerPipelineStartEPCallback(AddReport);
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(AddReport);
}

} // namespace parlens

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  parlens::requireHostOfOurVersion();
  return {LLVM_PLUGIN_API_VERSION, "Parlens", PARLENS_VERSION,
          parlens::registerPlugin};
}
