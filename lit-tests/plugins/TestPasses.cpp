/// \file
/// Passes that use the public headers in ways that only C++ can.

#include "parlens/Analyses.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;
using namespace parlens;

static void classify(Module &M, ModuleAnalysisManager &) {
  using Classifier = MPIFunctionClassifier;
  const std::pair<StringRef, bool (*)(StringRef)> Questions[] = {
      {"mpi", Classifier::isMPIType},
      {"nonblocking", Classifier::isNonBlockingType},
      {"p2p", Classifier::isPointToPointType},
      {"collective", Classifier::isCollectiveType},
      {"point-to-coll", Classifier::isPointToColl},
      {"coll-to-point", Classifier::isCollToPoint},
      {"coll-to-coll", Classifier::isCollToColl},
      {"scatter", Classifier::isScatterType},
      {"gather", Classifier::isGatherType},
      {"allgather", Classifier::isAllgatherType},
      {"alltoall", Classifier::isAlltoallType},
      {"reduce", Classifier::isReduceType},
      {"bcast", Classifier::isBcastType},
      {"wait-type", Classifier::isWaitType},
      {"wait", Classifier::isMPI_Wait},
      {"waitall", Classifier::isMPI_Waitall}};
  for (const Function &F : M) {
    outs() << F.getName() << ":";
    for (const auto &[Name, Ask] : Questions)
      if (Ask(F.getName()))
        outs() << " " << Name;
    if (const auto Routine = classifyMPIFunction(F.getName())) {
      if (Routine->CollectiveOver)
        outs() << " over=" << *Routine->CollectiveOver;
      if (Routine->IsRemoved)
        outs() << " use=" << Routine->Replacement;
    }
    outs() << "\n";
  }
}

static void showEffects(Module &M, ModuleAnalysisManager &Analyses) {
  const ExtInfo &Info = Analyses.getResult<ExtInfoAnalysis>(M);
  for (const Function &F : M) {
    outs() << F.getName() << ":";
    if (const ExternalFunction *External = Info.lookup(F)) {
      outs() << " arity " << External->arity()
             << (External->returnsPointer() ? " pointer" : "") << " writes";
      for (unsigned Arg = 0; Arg <= External->arity(); ++Arg)
        if (External->mayWrite(Arg))
          outs() << " " << Arg;
    }
    if (const auto Model = Info.model(F)) {
      outs() << " -> " << Model->ResultKind;
      for (const ExternalModel::Parameter &It : Model->Parameters)
        if (!It.KeptUntil.empty())
          outs() << " [" << It.Written.Bytes << "] until " << It.KeptUntil
                 << (It.Written.Varies ? " varies" : "");
    }
    outs() << (is_contained(Info.unknown(), &F) ? " unknown\n" : "\n");
  }
}

static void showFlags(Module &M, ModuleAnalysisManager &Analyses) {
  const InstrDeltas &Deltas = Analyses.getResult<InstrDeltaAnalysis>(M);
  auto &OfFunctions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  outs() << "module: " << Deltas.isRaised("n") << " "
         << Deltas.change("n", Counter::Loads) << "\n";
  for (Function &F : M)
    if (!F.isDeclaration())
      outs() << F.getName() << ": " << Deltas.isRaised("n", &F) << " "
             << Deltas.change("n", Counter::Loads, &F) << " "
             << OfFunctions.getResult<InstrTypesAnalysis>(F).countOf(
                    Instruction::Ret)
             << "\n";
}

/// Changes each function just before the first query about it, as its name
/// says, so no result is there to be invalidated.
static void editAndQuery(Module &M, ModuleAnalysisManager &Analyses) {
  auto &OfFunctions =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    IRBuilder<> Builder(F.back().getTerminator());
    const auto [Edit, Routine] = F.getName().split('.');
    if (Edit == "move" || Edit == "delete")
      cast<Instruction>(M.getFunction(Routine)->user_back())->eraseFromParent();
    if (Edit == "delete")
      M.getFunction(Routine)->eraseFromParent();
    if (Edit == "move" || Edit == "add")
      Builder.CreateCall(M.getOrInsertFunction(Routine, Builder.getVoidTy()));
    const RMAStatistics &Counts =
        OfFunctions.getResult<RMAStatisticsAnalysis>(F);
    outs() << F.getName() << ": mpi " << Counts.mpi << "\n";
  }
}

namespace {

struct TestPass : PassInfoMixin<TestPass> {
  explicit TestPass(void (*Run)(Module &, ModuleAnalysisManager &))
      : Run(Run) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    Run(M, Analyses);
    return PreservedAnalyses::none();
  }
  void (*Run)(Module &, ModuleAnalysisManager &);
};

} // namespace

static void registerPlugin(PassBuilder &Builder) {
  registerAnalyses(Builder);
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes, auto) {
        const StringMap<decltype(TestPass::Run)> ByName = {
            {"test-classify", classify},
            {"test-flags", showFlags},
            {"test-effects", showEffects},
            {"test-edit-and-query", editAndQuery}};
        if (const auto Run = ByName.lookup(Name))
          Passes.addPass(TestPass(Run));
        return ByName.contains(Name);
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ParlensTestPasses", "1", registerPlugin};
}
