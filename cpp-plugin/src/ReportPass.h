/// \file
/// The passes that print. The core decides what, and writes the text.

#ifndef PARLENS_SRC_REPORTPASS_H
#define PARLENS_SRC_REPORTPASS_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

#include <memory>
#include <string>

namespace parlens {

class PipelineWatcher;

/// `parlens<OPTIONS>`, and the printers in a module pipeline.
class ReportPass : public llvm::PassInfoMixin<ReportPass> {
public:
  ReportPass(std::string Parameter,
             llvm::PassInstrumentationCallbacks *Callbacks)
      : Parameter(std::move(Parameter)), Callbacks(Callbacks) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  void printPipeline(llvm::raw_ostream &Out,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>);
  static bool isRequired() { return true; }

private:
  std::string Parameter;
  llvm::PassInstrumentationCallbacks *Callbacks;
  std::shared_ptr<PipelineWatcher> Watcher;
};

/// The pass that a compiler runs for `-fpass-plugin`. It reports once, however
/// often the plugin was given.
class AutomaticReportPass : public llvm::PassInfoMixin<AutomaticReportPass> {
public:
  explicit AutomaticReportPass(llvm::PassInstrumentationCallbacks *Callbacks)
      : Report("", Callbacks) {}

  /// Its cached result is the mark that the report has been made.
  struct Done : llvm::AnalysisInfoMixin<Done> {
    struct Result {
      static bool invalidate(llvm::Module &, const llvm::PreservedAnalyses &,
                             llvm::ModuleAnalysisManager::Invalidator &) {
        return false;
      }
    };
    Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return {}; }
    static llvm::AnalysisKey Key;
  };

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  void printPipeline(llvm::raw_ostream &Out,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    Out << "parlens";
  }
  static bool isRequired() { return true; }

private:
  ReportPass Report;
};

/// `print<NAME>` in a function pipeline.
template <typename Analysis>
struct FunctionPrinterPass
    : llvm::PassInfoMixin<FunctionPrinterPass<Analysis>> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace parlens

#endif
