/// \file
/// A plugin of your own that builds on Parlens's analyses.
///
///   opt -load-pass-plugin=libParlensExample.so -passes=describe-mpi file.ll

#include "parlens/Analyses.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

namespace {

struct DescribeMPIPass : PassInfoMixin<DescribeMPIPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    auto &OfFunctions =
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    for (Function &F : M) {
      if (F.isDeclaration())
        continue;
      const auto &RMA =
          OfFunctions.getResult<parlens::RMAStatisticsAnalysis>(F);
      if (RMA.total_one_sided != 0)
        outs() << F.getName() << " has " << RMA.total_one_sided
               << " one-sided transfers and " << RMA.fence << " fences\n";
    }

    const auto &Externals = Analyses.getResult<parlens::ExtInfoAnalysis>(M);
    for (const parlens::MPICallSite &Site :
         Analyses.getResult<parlens::MPIUsageAnalysis>(M).Sites) {
      const Function *Callee = Site.Call->getCalledFunction();
      const auto *Effects = Callee ? Externals.lookup(*Callee) : nullptr;
      if (!Effects ||
          !parlens::MPIFunctionClassifier::isCollectiveType(Callee->getName()))
        continue;
      outs() << Site.Routine << " is a collective at loop depth "
             << Site.LoopDepth;
      for (unsigned Argument = 0; Argument < Effects->arity(); ++Argument)
        if (Effects->mayWrite(Argument))
          outs() << ", and writes argument " << Argument;
      outs() << "\n";
    }
    return PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }
};

} // namespace

static void registerPlugin(PassBuilder &Builder) {
  parlens::registerAnalyses(Builder);
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes, auto) {
        if (Name != "describe-mpi")
          return false;
        Passes.addPass(DescribeMPIPass());
        return true;
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ParlensExample", "1", registerPlugin};
}
