/// \file
/// Times each analysis beside its peer on one module, and prints the medians as
/// JSON. Every sample reads the module afresh, as a compile would find it.
///
///   parlens-time-analyses MODULE TABLE SAMPLES
///
/// TABLE has a name on each line, for the direct method's hash map.

#include "DirectMethods.h"
#include "parlens/Analyses.h"
#include "llvm/Analysis/FunctionPropertiesAnalysis.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

#include <chrono>

using namespace llvm;

namespace {

/// A module that no analysis has seen, and the managers for it.
struct Subject {
  Subject(MemoryBufferRef Input, ArrayRef<std::string> Table) {
    SMDiagnostic Error;
    M = parseIR(Input, Error, Context);
    if (!M) {
      Error.print("parlens-time-analyses", errs());
      std::exit(EXIT_FAILURE);
    }
    for (Function &F : *M)
      if (!F.isDeclaration())
        Bodies.push_back(&F);
    parlens::registerAnalyses(Builder);
    OfFunctions.registerPass([] { return DirectRMAAnalysis(); });
    OfModule.registerPass([&] { return DirectExtInfoAnalysis(Table); });
    OfFunctions.registerPass(
        [&] { return ModuleAnalysisManagerFunctionProxy(OfModule); });
    Builder.registerModuleAnalyses(OfModule);
    Builder.registerFunctionAnalyses(OfFunctions);
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  std::vector<Function *> Bodies;
  PassInstrumentationCallbacks Callbacks;
  PassBuilder Builder{nullptr, {}, std::nullopt, &Callbacks};
  FunctionAnalysisManager OfFunctions;
  ModuleAnalysisManager OfModule;
  std::tuple<parlens::RMAStatisticsAnalysis, DirectRMAAnalysis> Instances{
      parlens::RMAStatisticsAnalysis(nullptr, &Callbacks), {}};
};

struct Job {
  StringRef Name;
  void (*Run)(Subject &);
  std::vector<double> Microseconds;
};

} // namespace

/// The analysis's own work.
template <typename Analysis> static void runOnFunctions(Subject &S) {
  for (Function *F : S.Bodies)
    std::get<Analysis>(S.Instances).run(*F, S.OfFunctions);
}

/// That, and the manager's bookkeeping, which is the same for every analysis.
template <typename Analysis> static void getForFunctions(Subject &S) {
  for (Function *F : S.Bodies)
    S.OfFunctions.getResult<Analysis>(*F);
}

template <typename Analysis> static void getForModule(Subject &S) {
  S.OfModule.getResult<Analysis>(*S.M);
}

int main(int Count, char **Arguments) {
  const ExitOnError Check("parlens-time-analyses: ");
  if (Count != 4)
    Check(createStringError("give a module, a table and a number of samples"));
  const auto Input =
      Check(errorOrToExpected(MemoryBuffer::getFile(Arguments[1])));
  const auto Names =
      Check(errorOrToExpected(MemoryBuffer::getFile(Arguments[2])));
  std::vector<std::string> Table;
  for (line_iterator Line(*Names); !Line.is_at_end(); ++Line)
    Table.push_back(Line->str());

  Job Jobs[] = {
      {"rma", runOnFunctions<parlens::RMAStatisticsAnalysis>},
      {"rma-direct", runOnFunctions<DirectRMAAnalysis>},
      {"rma-managed", getForFunctions<parlens::RMAStatisticsAnalysis>},
      {"rma-managed-direct", getForFunctions<DirectRMAAnalysis>},
      {"ext-info", getForModule<parlens::ExtInfoAnalysis>},
      {"ext-info-direct", getForModule<DirectExtInfoAnalysis>},
      {"census", getForFunctions<parlens::InstrTypesAnalysis>},
      {"census-direct", getForFunctions<FunctionPropertiesAnalysis>},
  };
  const char *Flags[] = {Arguments[0], "-enable-detailed-function-properties"};
  cl::ParseCommandLineOptions(std::size(Flags), Flags);
  for (int Sample = std::stoi(Arguments[3]); Sample > 0; --Sample)
    for (Job &Next : Jobs) {
      Subject Fresh(*Input, Table);
      const auto Start = std::chrono::steady_clock::now();
      Next.Run(Fresh);
      const std::chrono::duration<double, std::micro> Elapsed =
          std::chrono::steady_clock::now() - Start;
      Next.Microseconds.push_back(Elapsed.count());
    }

  json::Object Medians{
      {"instructions", Subject(*Input, Table).M->getInstructionCount()}};
  for (Job &Done : Jobs) {
    sort(Done.Microseconds);
    Medians[Done.Name] = Done.Microseconds[Done.Microseconds.size() / 2];
  }
  outs() << json::Value(std::move(Medians)) << "\n";
}
